//! Sleeping, waking and memory barriers.

use std::sync::atomic::AtomicU32;
use std::time::Duration;

use rustix::io::Errno;
use rustix::thread::{MembarrierCommand, futex, membarrier};

use crate::descriptor::CheckedFd;

/// Sleeps while `word`, which may be in shared memory, holds `expected`. It may return early.
pub fn futex_wait(word: &AtomicU32, expected: u32, timeout: Option<Duration>) {
    let timeout = timeout.and_then(|timeout| futex::Timespec::try_from(timeout).ok());
    // Every error (changed, interrupted, timed out) means the same to the caller: check again.
    let _ = futex::wait(word, futex::Flags::empty(), expected, timeout.as_ref());
}

/// Wakes every thread that sleeps on `word`.
#[cold]
pub fn futex_wake(word: &AtomicU32) {
    // The call fails only for a bad address.
    let _ = futex::wake(word, futex::Flags::empty(), i32::MAX as u32);
}

/// As [`futex_wake`], for only one of the sleepers.
pub fn futex_wake_one(word: &AtomicU32) {
    let _ = futex::wake(word, futex::Flags::empty(), 1);
}

pub fn signal_eventfd(eventfd: &CheckedFd) {
    let Ok(eventfd) = eventfd.get() else { return };
    // The call fails only when the count is full, and then the reader is already due to wake.
    let _ = rustix::io::write(eventfd, &1u64.to_ne_bytes());
}

/// Says whether [`process_barrier`] may be used. This takes the kernel milliseconds once there are several threads.
pub fn register_process_barrier() -> bool {
    membarrier(MembarrierCommand::RegisterPrivateExpedited).is_ok()
}

/// Has every running thread of this process execute a full memory barrier.
pub fn process_barrier() {
    while let Err(error) = membarrier(MembarrierCommand::PrivateExpedited) {
        if error != Errno::NOMEM {
            // A panic would leave the caller's mutex locked, and every later call would hang.
            eprintln!("rankwire: membarrier was allowed at start-up, and is now refused: {error}");
            std::process::abort();
        }
        std::thread::yield_now();
    }
}
