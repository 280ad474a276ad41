//! The few things that the library asks of the process itself, for which there is no safe call.

use std::ffi::{c_int, c_void};
use std::mem::MaybeUninit;
use std::ptr;
use std::sync::Once;
use std::sync::atomic::{AtomicU32, Ordering};

static FORKS: AtomicU32 = AtomicU32::new(0);

/// Differs between a process and each child that it has forked since [`watch_forks`].
#[inline]
pub fn fork_generation() -> u32 {
    FORKS.load(Ordering::Relaxed)
}

pub fn watch_forks() -> u32 {
    extern "C" fn in_child() {
        FORKS.fetch_add(1, Ordering::Relaxed);
    }
    static REGISTERED: Once = Once::new();
    // SAFETY: the handler only changes an atomic, which is allowed in a forked child.
    REGISTERED.call_once(|| _ = unsafe { libc::pthread_atfork(None, None, Some(in_child)) });
    fork_generation()
}

/// The address of this thread's control block. From a shared library, a thread-local would cost a call.
#[inline(always)]
pub fn thread_pointer() -> usize {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: by the ABI, the first word of the block points to the block.
    unsafe {
        let pointer;
        std::arch::asm!("mov {}, fs:0", out(reg) pointer, options(nostack, readonly, pure, preserves_flags));
        pointer
    }
    #[cfg(not(target_arch = "x86_64"))]
    // SAFETY: it has no precondition.
    unsafe {
        libc::pthread_self() as usize
    }
}

pub fn host_name() -> String {
    rustix::system::uname().nodename().to_string_lossy().into_owned()
}

/// Runs `run` with the exit code when the process exits in an orderly way.
pub fn on_exit(run: fn(i32)) {
    extern "C" fn trampoline(code: c_int, run: *mut c_void) {
        // SAFETY: `run` is the function pointer that was registered below.
        unsafe { std::mem::transmute::<*mut c_void, fn(i32)>(run)(code) }
    }
    unsafe extern "C" {
        #[link_name = "on_exit"]
        fn register(function: extern "C" fn(c_int, *mut c_void), argument: *mut c_void) -> c_int;
    }
    // SAFETY: the declaration is glibc's, and the function and its argument live as long as the process.
    unsafe { register(trampoline, run as *mut c_void) };
}

/// Exits with no destructor or exit handler, any of which might wait for a peer.
pub fn exit_at_once(code: i32) -> ! {
    // SAFETY: `_exit` has no precondition.
    unsafe { libc::_exit(code) }
}

/// Runs `run` with every signal blocked on this thread, so that threads which it starts take none.
pub fn with_signals_blocked<T>(run: impl FnOnce() -> T) -> T {
    let (mut all, mut before) = (MaybeUninit::uninit(), MaybeUninit::uninit());
    // SAFETY: `sigfillset` initialises `all`, and `pthread_sigmask`, which cannot fail with these arguments, `before`.
    unsafe {
        libc::sigfillset(all.as_mut_ptr());
        libc::pthread_sigmask(libc::SIG_SETMASK, all.as_ptr(), before.as_mut_ptr());
    }
    let result = run();
    // SAFETY: `before` was initialised above.
    unsafe { libc::pthread_sigmask(libc::SIG_SETMASK, before.as_ptr(), ptr::null_mut()) };
    result
}

/// Keeps this thread from taking the core of whoever wakes it. It still gets its fair share.
pub fn never_preempt() {
    let parameters = libc::sched_param { sched_priority: 0 };
    // SAFETY: the parameters outlive the call. If it fails, the thread only stays as it was.
    unsafe { libc::sched_setscheduler(0, libc::SCHED_BATCH, &parameters) };
}

/// How many hardware threads this node's ranks share.
pub fn cores() -> usize {
    let told = std::env::var(rankwire_device::join::SHARED_CPUS_VARIABLE);
    if let Some(count) = told.ok().and_then(|count| count.parse().ok()) {
        return count;
    }
    let count = |process| rustix::thread::sched_getaffinity(process).map_or(1, |cpus| cpus.count());
    let own = count(None);
    // A rank that a wrapper such as `taskset` bound to one core has been given its share of what its parent has.
    (if own <= threads_of_this_core() { count(rustix::process::getppid()) } else { own }) as usize
}

fn threads_of_this_core() -> u32 {
    let cpu = rustix::thread::sched_getcpu();
    let path = format!("/sys/devices/system/cpu/cpu{cpu}/topology/thread_siblings");
    let mask = std::fs::read_to_string(path).unwrap_or_default();
    mask.chars().filter_map(|digit| digit.to_digit(16)).map(u32::count_ones).sum::<u32>().max(1)
}
