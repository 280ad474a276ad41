//! A backtrace for a process that dies of SIGSEGV, SIGBUS, SIGFPE or SIGILL.
//!
//! The process may have crashed inside `malloc`, with any lock held, and with little stack left. So the handler allocates
//! nothing and moves to a stack of its own. It only collects addresses, and another process turns them into names.

mod report;
mod rust_runtime;
pub(crate) mod signal;
mod stack;
mod unwind;

use std::ffi::{CString, c_int};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicI32, Ordering::SeqCst};

use self::report::PythonTraceback;
use self::rust_runtime::Author;
use self::signal::{Delivery, Handler};
pub use self::unwind::MAX_FRAMES;
use crate::checkers::{ThreadSanitizer, is_under_valgrind};

/// The signals that an instruction can raise, and their names.
pub(crate) const FAULTS: [(c_int, &str); 4] = [
    (libc::SIGSEGV, "SIGSEGV"),
    (libc::SIGBUS, "SIGBUS"),
    (libc::SIGFPE, "SIGFPE"),
    (libc::SIGILL, "SIGILL"),
];

/// All that the handler needs, made beforehand.
struct Setup {
    rank: u32,
    command: CString,
    /// For each of the [`FAULTS`].
    displaced: [Option<Displaced>; FAULTS.len()],
    python: Option<PythonTraceback>,
}

/// A handler that was there before, and may be that of Rust's runtime.
struct Displaced {
    handler: Handler,
    /// Found at the first fault, by the [`OWNER`].
    author: OnceLock<Author>,
}

static SETUP: OnceLock<Setup> = OnceLock::new();
/// The thread that has the handler's stack, or 0.
static OWNER: AtomicI32 = AtomicI32::new(0);

/// Catches each of the four signals that the program does not handle itself. Only the first call has any effect.
///
/// After a crash, `COMMAND backtrace PID HEADING ADDRESS...` is run to print the frames.
pub fn print_backtraces(rank: u32, command: &Path) {
    // Both print a backtrace of their own, and hide the handlers with which they do it.
    if is_under_valgrind() || ThreadSanitizer::find().is_some() {
        return;
    }
    let actions = FAULTS.map(|(signal, _)| signal::action(signal));
    let handlers = actions.each_ref().map(rust_runtime::possible_handler);
    let displaced =
        handlers.map(|it| it.map(|handler| Displaced { handler, author: OnceLock::new() }));
    let command = CString::new(command.as_os_str().as_bytes()).unwrap_or_default();
    if SETUP.set(Setup { rank, command, displaced, python: PythonTraceback::find() }).is_err() {
        return;
    }
    for (index, (signal, _)) in FAULTS.into_iter().enumerate() {
        if actions[index].sa_sigaction == libc::SIG_DFL || handlers[index].is_some() {
            signal::catch(signal, on_fault, libc::SA_ONSTACK);
            if signal == libc::SIGSEGV {
                stack::ensure_alternate();
            }
        }
    }
}

impl Setup {
    fn displaced(&self, signal: c_int) -> Option<&Displaced> {
        self.displaced[FAULTS.iter().position(|fault| fault.0 == signal)?].as_ref()
    }
}

extern "C" fn on_fault(signal: c_int, info: *mut libc::siginfo_t, context: *mut libc::c_void) {
    // SAFETY: the kernel calls this handler, or else a later one that passes on what the kernel gave it.
    let delivery = unsafe { Delivery::new(signal, info, context) };
    let (Some(setup), Some(delivery)) = (SETUP.get(), delivery) else {
        return signal::raise_with_default_action(signal);
    };
    let Some(displaced) = setup.displaced(signal) else {
        return on_own_stack(&mut || report::run(setup, delivery, None));
    };
    if displaced.author.get().is_none() {
        on_own_stack(&mut || {
            _ = displaced.author.get_or_init(|| rust_runtime::author_of(displaced.handler))
        });
    }
    match displaced.author.get() {
        Some(Author::Runtime) => {
            on_own_stack(&mut || report::run(setup, delivery, Some(displaced.handler)))
        }
        Some(Author::Program) => delivery.pass_to(displaced.handler),
        // In a stripped program, the runtime's handler shows itself only by giving up.
        Some(Author::Unknown) | None => {
            delivery.pass_to(displaced.handler);
            if signal::action(signal).sa_sigaction == libc::SIG_DFL {
                on_own_stack(&mut || report::run(setup, delivery, None));
            }
        }
    }
}

/// Runs `work` with every signal blocked, on one thread at a time. After a report, no other thread gets its turn.
fn on_own_stack(work: &mut dyn FnMut()) {
    let mask = signal::block_all();
    while OWNER.compare_exchange(0, signal::thread_id(), SeqCst, SeqCst).is_err() {
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    // SAFETY: only the `OWNER` gets here, and it takes no signal that would run on its alternate stack.
    unsafe { stack::run_on_reserve(work) };
    if !report::has_begun() {
        OWNER.store(0, SeqCst);
        crate::thread::set_signal_mask(&mask);
    }
}
