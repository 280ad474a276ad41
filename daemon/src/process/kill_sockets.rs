//! Has the kernel kill the process groups of a job's ranks when the job or its daemon ends.
//!
//! Each rank inherits a socket that is set to send SIGKILL to its group in place of SIGIO. Unlike the parent-death signal,
//! this reaches the children of a wrapper script, and it needs no help from a daemon that was itself killed.
//!
//! Each socket is connected to a listener that never accepts, so the daemon holds no descriptor for each rank, and closing
//! the listener hangs them all up. The read ends of one pipe would not do: before Linux 5.6, closing any of them signals
//! all the others, so the first rank to exit would kill the rest.

use std::cell::RefCell;
use std::io;
use std::os::fd::{AsRawFd, BorrowedFd, OwnedFd};

use rustix::process::Pid;
use socket2::{Domain, SockAddr, Socket, Type};

/// From `<fcntl.h>`; the `libc` crate lacks it on some targets.
const F_SETSIG: i32 = 10;

/// Dropping this kills every group that has [armed](arm) one of its connections.
pub(crate) struct KillSockets {
    /// All but the last are full. The kernel lets each hold `somaxconn` connections, which was 128 before Linux 5.4.
    listeners: RefCell<Vec<Socket>>,
    backlog: i32,
}

impl KillSockets {
    pub(crate) fn new() -> io::Result<Self> {
        Self::with_backlog(i32::MAX)
    }

    fn with_backlog(backlog: i32) -> io::Result<Self> {
        Ok(Self { listeners: vec![listen(backlog)?].into(), backlog })
    }

    /// A socket for one rank.
    pub(super) fn connect(&self) -> io::Result<OwnedFd> {
        let mut listeners = self.listeners.borrow_mut();
        match listeners.last().map(connect_to) {
            Some(Err(full)) if full.kind() == io::ErrorKind::WouldBlock => {}
            Some(connected) => return connected,
            None => {}
        }
        let listener = listen(self.backlog)?;
        connect_to(&listener).inspect(|_| listeners.push(listener))
    }
}

fn listen(backlog: i32) -> io::Result<Socket> {
    let listener = Socket::new(Domain::UNIX, Type::STREAM, None)?;
    // For an empty name, the kernel chooses a free abstract one.
    listener.bind(&SockAddr::unix("")?)?;
    listener.listen(backlog).map(|()| listener)
}

fn connect_to(listener: &Socket) -> io::Result<OwnedFd> {
    let socket = Socket::new(Domain::UNIX, Type::STREAM.nonblocking(), None)?;
    socket.connect(&listener.local_addr()?).map(|()| socket.into())
}

/// Has the socket outlast an `exec`, and kill `group` when it is hung up. This only makes system calls.
pub(super) fn arm(socket: BorrowedFd<'_>, group: Pid) {
    let socket = socket.as_raw_fd();
    // SAFETY: the descriptor is open, and the calls take only numbers.
    unsafe {
        libc::fcntl(socket, libc::F_SETFD, 0);
        libc::fcntl(socket, libc::F_SETOWN, -group.as_raw_pid());
        if libc::fcntl(socket, F_SETSIG, libc::SIGKILL) == 0 {
            libc::fcntl(socket, libc::F_SETFL, libc::O_ASYNC);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::os::fd::AsFd;
    use std::os::unix::process::{CommandExt, ExitStatusExt};
    use std::process::{Child, Command};

    use super::*;

    #[test]
    fn groups_are_killed_by_the_drop_and_not_by_one_another_also_beyond_one_backlog() {
        let sockets = KillSockets::with_backlog(1).unwrap();
        let start = |_| {
            let socket = sockets.connect().unwrap();
            let mut sleep = Command::new("sleep");
            let arm_own_group = move || {
                arm(socket.as_fd(), rustix::process::getpid());
                Ok(())
            };
            // SAFETY: both functions only make system calls.
            unsafe { sleep.arg("60").process_group(0).pre_exec(arm_own_group) }.spawn().unwrap()
        };
        let mut groups: Vec<Child> = (0..7).map(start).collect();
        assert!(sockets.listeners.borrow().len() > 2);
        for mut group in groups.drain(..3) {
            rustix::process::kill_process(Pid::from_child(&group), rustix::process::Signal::TERM)
                .unwrap();
            assert_eq!(group.wait().unwrap().signal(), Some(libc::SIGTERM));
        }
        drop(sockets);
        for mut group in groups {
            assert_eq!(group.wait().unwrap().signal(), Some(libc::SIGKILL));
        }
    }
}
