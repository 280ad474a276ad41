//! Starts a rank's process so that it cannot outlive its daemon.
//!
//! The child shares the daemon's memory until it executes, as under `posix_spawn`. A fork would write-protect every
//! page of the data loop, and it doubles the cost of a start; `std` falls back to a fork for any set-up of our own.

use std::collections::BTreeMap;
use std::ffi::{CString, OsStr, OsString, c_char, c_int, c_void};
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd, RawFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::ptr;

use rankwire_sys::affinity::CpuMask;
use rankwire_sys::thread::with_signals_blocked;
use rustix::process::{Pid, Resource, Rlimit, Signal, WaitOptions};

use super::kill_sockets::{self, KillSockets};
use super::limits::RankLimits;
use super::signals::is_ignored;
use super::streams::{self, DaemonEnds, RankInput};

/// For the child's few calls. The C library needs more only to copy the arguments of a script.
const STACK_BYTES: usize = 64 << 10;

/// How to start one rank.
pub(crate) struct RankCommand<'a> {
    /// The program's file, with a `/` in it, and from `directory` if it is relative.
    pub(crate) file: &'a Path,
    /// Its name and its arguments.
    pub(crate) words: Vec<&'a OsStr>,
    pub(crate) environment: BTreeMap<&'a OsStr, OsString>,
    pub(crate) directory: &'a Path,
    pub(crate) input: RankInput,
    pub(crate) limits: RankLimits,
}

/// A running rank, and the daemon's ends of its standard streams. The caller reaps it.
pub(crate) struct RankChild {
    pub(crate) pid: Pid,
    pub(crate) streams: DaemonEnds,
}

/// All that the child needs, made beforehand because it may not allocate.
struct ChildSetup {
    file: CString,
    words: StringArray,
    environment: StringArray,
    directory: CString,
    streams: [OwnedFd; 3],
    has_terminal: bool,
    kill_socket: OwnedFd,
    inherited: RawFd,
    cpus: Option<CpuMask>,
    descriptor_limit: Rlimit,
    launchers_limits: [(Resource, Rlimit); 2],
    failure: Option<io::Error>,
}

/// Pointers to C strings, ending in a null one.
struct StringArray {
    pointers: Vec<*const c_char>,
    _strings: Vec<CString>,
}

impl StringArray {
    fn new(strings: impl Iterator<Item = Vec<u8>>) -> io::Result<StringArray> {
        let _strings = strings.map(CString::new).collect::<Result<Vec<_>, _>>()?;
        let pointers = _strings.iter().map(|string| string.as_ptr()).chain([ptr::null()]).collect();
        Ok(StringArray { pointers, _strings })
    }
}

/// Starts a rank as the leader of a new process group. It keeps the descriptor `inherited`, under the same number.
///
/// The ranks stay in the daemon's session: the kernel schedules each session as a group of its own, and yielding would
/// not pass the core from one rank to another. Only a rank with a terminal needs a session of its own.
pub(crate) fn spawn_rank(
    command: &RankCommand,
    kill_sockets: &KillSockets,
    inherited: BorrowedFd,
    cpus: Option<CpuMask>,
    descriptor_limit: Rlimit,
) -> io::Result<RankChild> {
    let (ours, theirs) = streams::open(command.input)?;
    let assignment =
        |(name, value): (&&OsStr, &OsString)| [name.as_bytes(), b"=", value.as_bytes()].concat();
    let mut setup = ChildSetup {
        file: CString::new(command.file.as_os_str().as_bytes())?,
        words: StringArray::new(command.words.iter().map(|word| word.as_bytes().into()))?,
        environment: StringArray::new(command.environment.iter().map(assignment))?,
        directory: CString::new(command.directory.as_os_str().as_bytes())?,
        streams: theirs,
        has_terminal: matches!(command.input, RankInput::Terminal(_)),
        kill_socket: kill_sockets.connect()?,
        inherited: inherited.as_raw_fd(),
        cpus,
        descriptor_limit,
        launchers_limits: command.limits.attainable(),
        failure: None,
    };
    let pid = start_child(&mut setup)?;
    if let Some(failure) = setup.failure {
        let _ =
            rustix::io::retry_on_intr(|| rustix::process::waitpid(Some(pid), WaitOptions::empty()));
        return Err(failure);
    }
    Ok(RankChild { pid, streams: ours })
}

/// Returns once the child has executed its program, or has failed and said why.
fn start_child(setup: &mut ChildSetup) -> io::Result<Pid> {
    extern "C" fn child(setup: *mut c_void) -> c_int {
        // SAFETY: this is the exclusive reference that was passed to `clone`, whose caller is suspended.
        let setup = unsafe { &mut *setup.cast::<ChildSetup>() };
        setup.failure = become_rank(setup).err();
        127
    }
    let mut stack = Vec::<u128>::with_capacity(STACK_BYTES / 16 + setup.words.pointers.len());
    let stack_top = stack.spare_capacity_mut().as_mut_ptr_range().end.cast();
    let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
    with_signals_blocked(|| {
        // SAFETY: the stack is aligned and the child's alone, and CLONE_VFORK holds this thread until it has done
        // with the stack and with `setup`. With its signals blocked, no handler of the daemon runs in the child.
        let pid = unsafe { libc::clone(child, stack_top, flags, ptr::from_mut(setup).cast()) };
        Pid::from_raw(pid.max(0)).ok_or_else(io::Error::last_os_error)
    })
}

/// Runs in the child, beside the daemon's other threads, so it only makes system calls.
fn become_rank(setup: &ChildSetup) -> io::Result<std::convert::Infallible> {
    if setup.has_terminal {
        rustix::process::setsid()?;
        rustix::process::ioctl_tiocsctty(&setup.streams[0])?;
    } else {
        rustix::process::setpgid(None, None)?;
    }
    rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?;
    // Rust keeps descriptors 0 to 2 open, so none of the new streams is among them.
    rustix::stdio::dup2_stdin(&setup.streams[0])?;
    rustix::stdio::dup2_stdout(&setup.streams[1])?;
    rustix::stdio::dup2_stderr(&setup.streams[2])?;
    rustix::process::chdir(&*setup.directory)?;
    // Programs that call `select` break under the high limit that the daemon has given itself.
    rustix::process::setrlimit(Resource::Nofile, setup.descriptor_limit)?;
    for (resource, limit) in setup.launchers_limits {
        rustix::process::setrlimit(resource, limit)?;
    }
    if let Some(cpus) = &setup.cpus {
        cpus.apply()?;
    }
    kill_sockets::arm(setup.kill_socket.as_fd(), rustix::process::getpid());
    let ChildSetup { file, words, environment, .. } = setup;
    let mut none = MaybeUninit::uninit();
    // SAFETY: `setup` keeps the descriptor open, and the strings and arrays alive and terminated. The child has
    // handlers and a mask of its own, so the daemon's stay as they are.
    unsafe {
        libc::fcntl(setup.inherited, libc::F_SETFD, 0);
        // Rust ignores SIGPIPE, and a shell starts a background daemon with more ignored. Only `nohup` should last.
        for signal in (1..32).filter(|&signal| signal != libc::SIGHUP || !is_ignored(signal)) {
            libc::signal(signal, libc::SIG_DFL);
        }
        libc::sigemptyset(none.as_mut_ptr());
        libc::pthread_sigmask(libc::SIG_SETMASK, none.as_ptr(), ptr::null_mut());
        // The `p` form searches nothing for a name with a `/`, but hands a script with no `#!` line to the shell.
        libc::execvpe(file.as_ptr(), words.pointers.as_ptr(), environment.pointers.as_ptr());
    }
    Err(io::Error::last_os_error())
}
