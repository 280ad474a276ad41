//! The steps from a fault to the death of the process.
//!
//! Any step may crash on damaged memory, or wait for a lock that will never be free. So each has a time limit, and
//! a fault or the limit calls a nested handler, which goes on with the next step and never returns to the old one.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::io::Write;
use std::mem::MaybeUninit;
use std::ptr;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

use rustix::fs::{Mode, OFlags, RawDir};
use rustix::process::{Pid, Signal, WaitOptions, kill_process, waitpid};

use super::signal::{self, Delivery, Handler, Watchdog};
use super::unwind::{self, MAX_FRAMES};
use super::{FAULTS, OWNER, Setup, stack};
use crate::namespace::{NestedIds, listed_id};

const STEP_TIME: Duration = Duration::from_secs(2);
/// The debug information of a large program may have to come from a network file system.
const NAMING_TIME: Duration = Duration::from_secs(20);
/// Each with its time limit.
const STEPS: [(Step, Duration); 5] = [
    (|crash| unwind::collect(crash.delivery), STEP_TIME),
    (|_| stop_other_threads(), STEP_TIME),
    (print_with_names, NAMING_TIME),
    (print_without_names, STEP_TIME),
    (|crash| crash.setup.python.iter().for_each(PythonTraceback::print), STEP_TIME),
];
/// What a step's fault raises. The watchdog sends the first, and so do we to stop a thread.
const INTERRUPTIONS: [c_int; 2] = [libc::SIGSEGV, libc::SIGBUS];
/// A fault this close to the stack pointer is taken for an overflow.
const NEAR_STACK_BYTES: usize = 64 << 10;
const STANDARD_ERROR: c_int = 2;

type Step = fn(&Crash);

struct Crash {
    setup: &'static Setup,
    delivery: Delivery,
    /// As they were at the fault.
    registers: libc::mcontext_t,
    /// The handler of Rust's runtime, if it has yet to see the signal.
    chained: Option<Handler>,
    watchdog: Option<Watchdog>,
}

// SAFETY: the pointer among the registers is only copied.
unsafe impl Send for Crash {}
// SAFETY: as above.
unsafe impl Sync for Crash {}

static CRASH: OnceLock<Crash> = OnceLock::new();
static NEXT_STEP: AtomicUsize = AtomicUsize::new(0);
/// The process that looks the names up, while it runs.
static NAMER: AtomicI32 = AtomicI32::new(0);
static HAS_PRINTED: AtomicBool = AtomicBool::new(false);

pub fn has_begun() -> bool {
    CRASH.get().is_some()
}

/// For the [`OWNER`], which dies of the signal when its handler returns.
pub fn run(setup: &'static Setup, delivery: Delivery, chained: Option<Handler>) {
    stack::disable_alternate();
    for signal in INTERRUPTIONS {
        signal::catch(signal, on_interruption, libc::SA_ONSTACK);
    }
    // SAFETY: the registers are valid while the handler runs.
    let registers = unsafe { delivery.registers().read() };
    let watchdog = Watchdog::new(INTERRUPTIONS[0]);
    CRASH.get_or_init(|| Crash { setup, delivery, registers, chained, watchdog }).finish(delivery);
}

extern "C" fn on_interruption(signal: c_int, info: *mut libc::siginfo_t, context: *mut c_void) {
    signal::block_all();
    // SAFETY: the kernel calls this handler.
    let delivery = unsafe { Delivery::new(signal, info, context) };
    match CRASH.get().zip(delivery).filter(|_| OWNER.load(SeqCst) == signal::thread_id()) {
        Some((crash, delivery)) => crash.finish(delivery),
        None => loop {
            std::thread::sleep(NAMING_TIME);
        },
    }
}

impl Crash {
    /// Takes the steps that remain. `latest` is the signal whose handler this is.
    fn finish(&self, latest: Delivery) {
        // Dying with no backtrace is better than the risk of not dying.
        if let Some(watchdog) = self.watchdog {
            crate::thread::block_signals_except(&INTERRUPTIONS);
            while let Some((step, limit)) = STEPS.get(NEXT_STEP.fetch_add(1, SeqCst)) {
                watchdog.set(*limit);
                step(self);
            }
            // It prints a line and aborts if the stack has overflowed. Otherwise it restores the default action.
            if let Some(chained) =
                self.chained.filter(|_| NEXT_STEP.load(SeqCst) == STEPS.len() + 1)
            {
                watchdog.set(STEP_TIME);
                self.delivery.pass_to(chained);
            }
            watchdog.set(Duration::ZERO);
        }
        // SAFETY: the first handler has not returned, so its registers are valid.
        unsafe { self.delivery.registers().write(self.registers) };
        self.delivery.repeat_after(latest);
    }

    /// As in `rank 3 (pid 4121) got SIGSEGV in thread "solver": nothing is mapped at 0x0`.
    fn write_heading(&self, out: &mut impl Write) -> std::io::Result<()> {
        const KERNEL: c_int = 0x80;
        let (signal, address) = (self.delivery.signal, self.delivery.address());
        let name =
            FAULTS.iter().find(|fault| fault.0 == signal).map_or("a signal", |fault| fault.1);
        write!(out, "rank {} (pid {}) got {name}", self.setup.rank, std::process::id())?;
        let mut thread = [0u8; 17];
        // SAFETY: the kernel writes at most 16 bytes.
        unsafe { libc::prctl(libc::PR_GET_NAME, thread.as_mut_ptr()) };
        if let Ok(thread) = CStr::from_bytes_until_nul(&thread)
            && signal::thread_id() as u32 != std::process::id()
        {
            write!(out, " in thread {thread:?}")?;
        }
        let (instruction, stack) = unwind::instruction_and_stack(&self.registers);
        // The codes are those of sigaction(2).
        match (signal, self.delivery.code()) {
            (_, ..=0) => write!(out, ", which was sent to it"),
            (libc::SIGSEGV, KERNEL) => write!(out, ": an address is invalid or misaligned"),
            (libc::SIGSEGV, _)
                if address != instruction && address.abs_diff(stack) < NEAR_STACK_BYTES =>
            {
                write!(out, ": its stack has probably overflowed")
            }
            (libc::SIGSEGV, 1) => write!(out, ": nothing is mapped at {address:#x}"),
            (libc::SIGSEGV, _) => write!(out, ": the access to {address:#x} is not permitted"),
            (libc::SIGBUS, 2) => write!(
                out,
                ": the file that is mapped at {address:#x} is too short, or has no room"
            ),
            (libc::SIGBUS, _) => write!(out, " at {address:#x}"),
            (libc::SIGFPE, 1) => {
                write!(out, ": an integer division by zero, or one that overflows")
            }
            (libc::SIGFPE, 3) => write!(out, ": a floating-point division by zero"),
            (libc::SIGFPE, 4) => write!(out, ": a floating-point overflow"),
            (libc::SIGFPE, 7) => write!(out, ": an invalid floating-point operation"),
            _ => Ok(()),
        }
    }
}

/// Left running, they might exit with 0 while the names are looked up, or change what the core file is to show.
fn stop_other_threads() {
    let flags = OFlags::RDONLY | OFlags::DIRECTORY | OFlags::CLOEXEC;
    let Ok(folder) = rustix::fs::open(c"/proc/self/task", flags, Mode::empty()) else { return };
    let is_foreign = NestedIds::of("self").is_some_and(|own| own.depth() > 0);
    let mut buffer = [MaybeUninit::uninit(); 4096];
    let mut entries = RawDir::new(folder, &mut buffer);
    while let Some(Ok(entry)) = entries.next() {
        let listed = entry.file_name().to_str().ok().and_then(|name| name.parse::<u32>().ok());
        let thread = listed.map(|listed| {
            let ids = is_foreign.then(|| NestedIds::of(format_args!("self/task/{listed}")));
            ids.flatten().map_or(listed, |ids| ids.innermost()) as c_int
        });
        if let Some(thread) = thread.filter(|&thread| thread != signal::thread_id()) {
            signal::send(thread, INTERRUPTIONS[0]);
        }
    }
}

fn print_with_names(crash: &Crash) {
    let Some(process) = listed_id() else { return };
    let mut text = [0u8; 512 + 20 * MAX_FRAMES];
    let mut out = &mut text[..];
    let _ = write!(out, "rankwire\0backtrace\0{process}\0");
    let _ = crash.write_heading(&mut out);
    unwind::frames().for_each(|address| _ = write!(out, "\0{address}"));
    let mut words = [ptr::null_mut::<c_char>(); 5 + MAX_FRAMES];
    let parts = text.split(|&byte| byte == 0).take_while(|word| !word.is_empty());
    words.iter_mut().zip(parts).for_each(|(slot, word)| *slot = word.as_ptr().cast_mut().cast());

    // Were SIGCHLD ignored, the child's exit code would be lost.
    signal::reset(libc::SIGCHLD);
    // With no environment, the command loads nothing that was preloaded into this program.
    let (mut child, environment) = (0, [ptr::null_mut()]);
    let command = crash.setup.command.as_ptr();
    // SAFETY: both arrays end with a null pointer, and each word ends within `text`. With no attributes and no file
    // actions, glibc allocates nothing, and runs no handler of `fork`.
    let failed = unsafe {
        libc::posix_spawnp(
            &mut child,
            command,
            ptr::null(),
            ptr::null(),
            words.as_ptr(),
            environment.as_ptr(),
        )
    };
    let Some(child) = Pid::from_raw(child).filter(|_| failed == 0) else { return };
    NAMER.store(child.as_raw_pid(), SeqCst);
    let ended = waitpid(Some(child), WaitOptions::empty());
    NAMER.store(0, SeqCst);
    if let Ok(Some((_, status))) = ended {
        HAS_PRINTED.store(status.exit_status() == Some(0), SeqCst);
    }
}

/// Gives each frame's file and offset, and a name if the loader knows one.
fn print_without_names(crash: &Crash) {
    if HAS_PRINTED.load(SeqCst) {
        return;
    }
    // One that has run out of time would keep the rank's output open, and might yet write into what follows.
    if let Some(child) = Pid::from_raw(NAMER.load(SeqCst)) {
        _ = kill_process(child, Signal::KILL);
    }
    let mut text = [0u8; 512];
    let mut out = std::io::Cursor::new(&mut text[..]);
    let _ = crash.write_heading(&mut out).and_then(|()| writeln!(out));
    let _ = rustix::io::write(rustix::stdio::stderr(), &out.get_ref()[..out.position() as usize]);
    for address in unwind::frames() {
        // SAFETY: the address is only looked up, and glibc documents that this form allocates nothing.
        unsafe { libc::backtrace_symbols_fd(&(address as *mut c_void), 1, STANDARD_ERROR) };
    }
}

/// The functions with which CPython's own `faulthandler` prints a thread's Python frames from a signal handler.
pub struct PythonTraceback {
    this_thread: unsafe extern "C" fn() -> *mut c_void,
    dump: unsafe extern "C" fn(c_int, *mut c_void),
}

impl PythonTraceback {
    /// `None` unless this process is a CPython that exports them.
    pub fn find() -> Option<Self> {
        use crate::process::exported_function;
        // SAFETY: these are the functions' types in every release that has them.
        unsafe {
            let dump = exported_function(c"_Py_DumpTraceback")?;
            Some(Self { dump, this_thread: exported_function(c"PyGILState_GetThisThreadState")? })
        }
    }

    fn print(&self) {
        // SAFETY: neither function needs the interpreter's lock, and a thread that Python does not know has no state.
        unsafe {
            let thread = (self.this_thread)();
            if !thread.is_null() {
                (self.dump)(STANDARD_ERROR, thread);
            }
        }
    }
}
