//! Process ids where the processes, or `/proc`, belong to different PID namespaces.
//!
//! A process has one id in its own namespace, and another in each namespace around that. `/proc` lists the ids of the
//! namespace in which it was mounted, which after `unshare --pid` without `--mount-proc` is not the caller's.

use std::ffi::c_int;
use std::io::{self, Write};
use std::os::fd::{AsFd, AsRawFd};

use rustix::fs::{CWD, Mode, OFlags};
use rustix::process::{Pid, Uid};

use crate::crash::signal;

/// The signals that usually end a process, apart from faults. Those that a job's end sends to every rank have no name,
/// since they need no explaining.
const FATAL_SIGNALS: [(c_int, Option<&str>); 11] = [
    (libc::SIGHUP, None),
    (libc::SIGINT, None),
    (libc::SIGQUIT, None),
    (libc::SIGTERM, None),
    (libc::SIGABRT, Some("SIGABRT")),
    (libc::SIGALRM, Some("SIGALRM")),
    (libc::SIGPIPE, Some("SIGPIPE")),
    (libc::SIGUSR1, Some("SIGUSR1")),
    (libc::SIGUSR2, Some("SIGUSR2")),
    (libc::SIGXCPU, Some("SIGXCPU")),
    (libc::SIGXFSZ, Some("SIGXFSZ")),
];

/// The process that made the other end of a Unix socket, by the ids that it has in the caller's namespaces.
#[derive(Clone, Copy, Debug)]
pub struct PeerProcess {
    /// `None` if it is outside the caller's PID namespace.
    pub pid: Option<Pid>,
    pub user: Uid,
}

impl PeerProcess {
    /// rustix's form of this call cannot hold the 0 that the kernel gives for a process with no id here.
    pub fn of(socket: impl AsFd) -> io::Result<Self> {
        let mut peer = libc::ucred { pid: 0, uid: 0, gid: 0 };
        let (fd, mut length) = (socket.as_fd().as_raw_fd(), size_of_val(&peer) as libc::socklen_t);
        // SAFETY: the kernel writes at most `length` bytes to `peer`.
        let failed = unsafe {
            let value = (&raw mut peer).cast();
            libc::getsockopt(fd, libc::SOL_SOCKET, libc::SO_PEERCRED, value, &mut length)
        };
        if failed != 0 {
            return Err(io::Error::last_os_error());
        }
        Ok(Self { pid: Pid::from_raw(peer.pid), user: Uid::from_raw_unchecked(peer.uid) })
    }
}

/// The id under which `/proc` lists this process, if it does. A signal handler may call this.
pub fn listed_id() -> Option<u32> {
    let mut link = [std::mem::MaybeUninit::uninit(); 16];
    let (link, _) = rustix::fs::readlinkat_raw(CWD, c"/proc/self", &mut link).ok()?;
    str::from_utf8(link).ok()?.parse().ok()
}

/// The ids of a process, a thread or a group: first the one that `/proc` lists, and last the innermost namespace's.
pub struct NestedIds {
    /// The kernel nests at most 32 namespaces in the first.
    ids: [u32; 33],
    count: usize,
}

impl NestedIds {
    /// `entry` is a folder under `/proc`, such as `self`. A signal handler may call this.
    pub fn of(entry: impl std::fmt::Display) -> Option<Self> {
        Self::read(entry, b"NSpid:")
    }

    pub fn of_group_of(entry: impl std::fmt::Display) -> Option<Self> {
        Self::read(entry, b"NSpgid:")
    }

    fn read(entry: impl std::fmt::Display, label: &[u8]) -> Option<Self> {
        let (mut path, mut status) = ([0; 64], [0; 8 << 10]);
        write!(&mut path[..], "/proc/{entry}/status").ok()?;
        let path = std::ffi::CStr::from_bytes_until_nul(&path).ok()?;
        let file = rustix::fs::open(path, OFlags::RDONLY | OFlags::CLOEXEC, Mode::empty()).ok()?;
        let length = rustix::io::read(file, &mut status).ok()?;
        let mut lines = status[..length].split(|&byte| byte == b'\n');
        let line = str::from_utf8(lines.find_map(|line| line.strip_prefix(label))?).ok()?;
        let mut nested = Self { ids: [0; _], count: 0 };
        for (id, word) in nested.ids.iter_mut().zip(line.split_whitespace()) {
            (*id, nested.count) = (word.parse().ok()?, nested.count + 1);
        }
        Some(nested).filter(|nested| nested.count > 0)
    }

    /// By how many namespaces the innermost lies within that of `/proc`.
    pub fn depth(&self) -> usize {
        self.count - 1
    }

    pub fn at_depth(&self, depth: usize) -> Option<u32> {
        self.ids[..self.count].get(depth).copied()
    }

    pub fn innermost(&self) -> u32 {
        self.ids[self.depth()]
    }
}

/// The id under which `/proc` lists the process that the caller knows as `pid`, which must be one of its descendants.
pub fn listed_id_of(pid: u32) -> Option<u32> {
    let depth = NestedIds::of("self").map_or(0, |own| own.depth());
    if depth == 0 {
        return Some(pid);
    }
    // Other namespaces at this depth use the same numbers, so only a process below this one counts.
    let own = listed_id()?;
    let parent = |id: &u32| Some(crate::process::ProcessStat::read(id)?.parent);
    let entries = std::fs::read_dir("/proc").ok()?.flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).find(|&listed| {
        NestedIds::of(listed).and_then(|ids| ids.at_depth(depth)) == Some(pid)
            && std::iter::successors(Some(listed), parent).any(|ancestor| ancestor == own)
    })
}

/// Whether this is the first process of its PID namespace, for which the kernel drops any signal that has no handler.
pub fn is_first_process() -> bool {
    std::process::id() == 1
}

/// Has the first process of a namespace end on the signals that would end any other. It cannot die of them, so it exits
/// with the code that a shell would report. Signals that the program handles or ignores are left alone.
pub fn exit_on_fatal_signals() {
    extern "C" fn exit(number: c_int, _: *mut libc::siginfo_t, _: *mut libc::c_void) {
        // The program has since installed a handler of its own, which calls the one before it.
        if signal::action(number).sa_sigaction != exit as *const () as usize {
            return;
        }
        // A forked child has inherited the handler.
        if !is_first_process() {
            return signal::raise_with_default_action(number);
        }
        if let Some((_, Some(name))) = FATAL_SIGNALS.iter().find(|fatal| fatal.0 == number) {
            let line = ["rankwire: the rank got ", name, ", and exits, since it is process 1\n"];
            let _ = rustix::io::writev(
                rustix::stdio::stderr(),
                &line.map(|part| io::IoSlice::new(part.as_bytes())),
            );
        }
        crate::process::exit_at_once(128 + number)
    }
    for (number, _) in FATAL_SIGNALS {
        if is_first_process() && signal::action(number).sa_sigaction == libc::SIG_DFL {
            signal::catch(number, exit, 0);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::os::unix::net::UnixStream;

    use super::*;

    #[test]
    fn each_way_to_ask_finds_this_process() {
        let (own, listed) = (NestedIds::of("self").unwrap(), listed_id());
        assert_eq!((own.at_depth(0), own.innermost()), (listed, std::process::id()));
        assert_eq!(listed_id_of(std::process::id()), listed);
        let peer = PeerProcess::of(UnixStream::pair().unwrap().0).unwrap();
        assert_eq!(peer.pid, Some(rustix::process::getpid()));
        assert_eq!(peer.user, rustix::process::geteuid());
    }
}
