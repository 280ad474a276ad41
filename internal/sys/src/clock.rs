//! The clocks that `Instant` does not expose.

use std::time::Duration;

/// The clock that a node's processes share, in nanoseconds.
pub fn monotonic_nanos() -> u64 {
    query(libc::clock_gettime, libc::CLOCK_MONOTONIC).as_nanos() as u64
}

pub fn monotonic_resolution() -> Duration {
    query(libc::clock_getres, libc::CLOCK_MONOTONIC)
}

/// The processor time that all of this process's threads have used.
pub fn process_cpu_time() -> Duration {
    query(libc::clock_gettime, libc::CLOCK_PROCESS_CPUTIME_ID)
}

/// The calls are glibc's, because rustix's use the vDSO even where valgrind has unmapped it.
fn query(
    call: unsafe extern "C" fn(libc::clockid_t, *mut libc::timespec) -> i32,
    clock: libc::clockid_t,
) -> Duration {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: both calls only write to `time`.
    unsafe { call(clock, &mut time) };
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}
