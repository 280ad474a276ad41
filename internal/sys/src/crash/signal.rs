//! The calls about signals that a handler may make.

use std::ffi::{c_int, c_void};
use std::time::Duration;
use std::{mem, ptr};

use crate::namespace::is_first_process;

pub type Handler = extern "C" fn(c_int, *mut libc::siginfo_t, *mut c_void);

/// A signal that is being handled, and the state of the thread that it interrupted.
#[derive(Clone, Copy)]
pub struct Delivery {
    pub signal: c_int,
    info: *mut libc::siginfo_t,
    context: *mut libc::ucontext_t,
}

// SAFETY: only the thread that handles the signal follows the pointers. A static holds them for its nested handlers.
unsafe impl Send for Delivery {}
// SAFETY: as above.
unsafe impl Sync for Delivery {}

impl Delivery {
    /// # Safety
    /// These are the arguments of a handler, or null, and the result is used only until that handler returns.
    pub unsafe fn new(
        signal: c_int,
        info: *mut libc::siginfo_t,
        context: *mut c_void,
    ) -> Option<Self> {
        (!info.is_null() && !context.is_null()).then_some(Self {
            signal,
            info,
            context: context.cast(),
        })
    }

    /// What the kernel found wrong. It is not positive if a process sent the signal.
    pub fn code(self) -> c_int {
        // SAFETY: the pointer is valid while the handler runs.
        unsafe { (*self.info).si_code }
    }

    /// The memory that could not be used, for a SIGSEGV or SIGBUS from the kernel.
    pub fn address(self) -> usize {
        // SAFETY: the pointer is valid while the handler runs, and the kernel has written all of the union.
        unsafe { (*self.info).si_addr().addr() }
    }

    /// The thread goes on with these when the handler returns.
    pub fn registers(self) -> *mut libc::mcontext_t {
        // SAFETY: the pointer is valid while the handler runs.
        unsafe { &raw mut (*self.context).uc_mcontext }
    }

    pub fn pass_to(self, handler: Handler) {
        handler(self.signal, self.info, self.context.cast());
    }

    /// Has the process die of this signal as the handler of `latest` returns, with the registers and the details
    /// that this signal came with, so that a core file shows the fault and not the handler.
    pub fn repeat_after(self, latest: Delivery) {
        block_all();
        reset(self.signal);
        // The kernel drops what the first process of a namespace sends itself. A fault is raised again, and that kills.
        if is_first_process() && self.code() <= 0 {
            crate::process::exit_at_once(128 + self.signal);
        }
        // SAFETY: both contexts are live. The kernel's mask is the first word of the C library's, where every fault has
        // its bit, and the kernel only reads `info`.
        unsafe {
            ptr::copy(self.registers(), latest.registers(), 1);
            libc::sigdelset(&raw mut (*latest.context).uc_sigmask, self.signal);
            let (process, thread) = (libc::getpid(), thread_id());
            if libc::syscall(libc::SYS_rt_tgsigqueueinfo, process, thread, self.signal, self.info)
                != 0
            {
                send(thread, self.signal);
            }
        }
    }
}

pub fn action(signal: c_int) -> libc::sigaction {
    // SAFETY: all zeroes is a valid `sigaction`, and with no new action the call only writes to it.
    unsafe {
        let mut action = mem::zeroed();
        libc::sigaction(signal, ptr::null(), &mut action);
        action
    }
}

pub fn catch(signal: c_int, handler: Handler, flags: c_int) {
    // SAFETY: all zeroes is a valid `sigaction` with an empty mask, and the handler has the form that the flag names.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        (action.sa_sigaction, action.sa_flags) = (handler as usize, flags | libc::SA_SIGINFO);
        libc::sigaction(signal, &action, ptr::null_mut());
    }
}

pub fn reset(signal: c_int) {
    // SAFETY: the default action is valid for any signal.
    unsafe { libc::signal(signal, libc::SIG_DFL) };
}

pub fn raise_with_default_action(signal: c_int) {
    reset(signal);
    send(thread_id(), signal);
}

pub fn send(thread: c_int, signal: c_int) {
    // SAFETY: the call takes only numbers.
    unsafe { libc::syscall(libc::SYS_tgkill, libc::getpid(), thread, signal) };
}

pub fn thread_id() -> c_int {
    rustix::thread::gettid().as_raw_pid()
}

/// Gives the mask as it was.
pub fn block_all() -> libc::sigset_t {
    crate::thread::block_signals_except(&[])
}

/// A timer that sends a signal to the thread that made it. It is never deleted.
#[derive(Clone, Copy)]
pub struct Watchdog(c_int);

impl Watchdog {
    /// The kernel is called directly, since an older glibc allocates here.
    pub fn new(signal: c_int) -> Option<Watchdog> {
        let mut timer: c_int = 0;
        // SAFETY: all zeroes is a valid `sigevent`. The kernel reads it, and writes an `int`.
        let failed = unsafe {
            let mut event: libc::sigevent = mem::zeroed();
            (event.sigev_notify, event.sigev_signo) = (libc::SIGEV_THREAD_ID, signal);
            event.sigev_notify_thread_id = thread_id();
            libc::syscall(
                libc::SYS_timer_create,
                libc::CLOCK_MONOTONIC,
                &raw mut event,
                &raw mut timer,
            )
        };
        (failed == 0).then_some(Watchdog(timer))
    }

    /// Replaces the earlier limit, with whole seconds. Zero stops the timer.
    pub fn set(self, limit: Duration) {
        let seconds = |tv_sec| libc::timespec { tv_sec, tv_nsec: 0 };
        let time =
            libc::itimerspec { it_interval: seconds(0), it_value: seconds(limit.as_secs() as _) };
        // SAFETY: the kernel only reads `time`.
        unsafe { libc::syscall(libc::SYS_timer_settime, self.0, 0, &raw const time, 0usize) };
    }
}
