//! The calling thread's identity, signal mask and scheduling.

use std::ptr;

/// Tells apart the threads that are alive. Unlike `ThreadId`, it costs nothing to get, on any thread.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ThreadMark(usize);

impl ThreadMark {
    #[inline(always)]
    pub fn current() -> Self {
        Self(thread_pointer())
    }
}

/// The address of this thread's control block, which is never 0. From a shared library, a thread-local costs a call.
#[inline(always)]
pub fn thread_pointer() -> usize {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: by the ABI, the first word of the block points to the block.
    unsafe {
        let pointer;
        std::arch::asm!("mov {}, fs:0", out(reg) pointer, options(nostack, readonly, pure, preserves_flags));
        pointer
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: this only reads a register.
    unsafe {
        let pointer;
        std::arch::asm!("mrs {}, tpidr_el0", out(reg) pointer, options(nostack, readonly, pure, preserves_flags));
        pointer
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    // SAFETY: the call has no precondition.
    unsafe {
        libc::pthread_self() as usize
    }
}

/// Calls `run` with every signal blocked but those of a crash, which would kill without calling their handler. A thread
/// or process that `run` starts inherits that mask.
pub fn with_signals_blocked<T>(run: impl FnOnce() -> T) -> T {
    let before = block_signals_except(&crate::crash::FAULTS.map(|(signal, _)| signal));
    let result = run();
    set_signal_mask(&before);
    result
}

/// Gives the mask as it was.
pub(crate) fn block_signals_except(open: &[libc::c_int]) -> libc::sigset_t {
    // SAFETY: all zeroes is a valid set, and the calls touch only the two sets.
    unsafe {
        let (mut blocked, mut before) = std::mem::zeroed();
        libc::sigfillset(&mut blocked);
        open.iter().for_each(|&signal| _ = libc::sigdelset(&mut blocked, signal));
        libc::pthread_sigmask(libc::SIG_SETMASK, &blocked, &mut before);
        before
    }
}

pub(crate) fn set_signal_mask(mask: &libc::sigset_t) {
    // SAFETY: the call only reads the mask.
    unsafe { libc::pthread_sigmask(libc::SIG_SETMASK, mask, ptr::null_mut()) };
}

/// Keeps this thread from preempting the thread that wakes it. Its share of processor time stays the same.
pub fn never_preempt() {
    let parameters = libc::sched_param { sched_priority: 0 };
    // SAFETY: the parameters outlive the call. A failure leaves the thread as it was.
    unsafe { libc::sched_setscheduler(0, libc::SCHED_BATCH, &parameters) };
}

/// Undoes [`never_preempt`], and then does as [`preempt_promptly`].
pub fn resume_preempting() {
    let parameters = libc::sched_param { sched_priority: 0 };
    // SAFETY: the parameters outlive the call. A failure leaves the thread as it was.
    unsafe { libc::sched_setscheduler(0, libc::SCHED_OTHER, &parameters) };
    preempt_promptly();
}

/// Has this thread, which runs only briefly, preempt a thread that computes as soon as it is woken. Its share of
/// processor time stays the same. Kernels before 6.12 ignore the request.
pub fn preempt_promptly() {
    // Any slice below the usual one preempts. A much shorter one has the kernel set a timer at every switch.
    const SLICE_NANOS: u64 = 1_000_000;
    // SAFETY: a `sched_attr` is integers, for which zero is valid.
    let mut attributes: libc::sched_attr = unsafe { std::mem::zeroed() };
    let size = size_of_val(&attributes);
    // SAFETY: the kernel touches at most `size` bytes of the attributes. A failure leaves the thread as it was.
    unsafe {
        if libc::syscall(libc::SYS_sched_getattr, 0, &raw mut attributes, size, 0) == 0
            && attributes.sched_policy == libc::SCHED_OTHER as u32
        {
            attributes.sched_runtime = SLICE_NANOS;
            libc::syscall(libc::SYS_sched_setattr, 0, &raw const attributes, 0);
        }
    }
}
