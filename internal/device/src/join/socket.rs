//! The two ways from a process to its daemon: an abstract name, and a socket that every rank inherits.
//!
//! Abstract names belong to a network namespace. A process in another one makes a pair of sockets, and sends one of them
//! over the inherited socket. The daemon takes that as it would a new connection.

use std::io::{self, ErrorKind, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixDatagram, UnixStream};

use rankwire_sys::descriptor::duplicate_inherited;
use rankwire_sys::namespace::PeerProcess;
use rustix::io::retry_on_intr;
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags,
};

use super::JoinError;

/// The variable that holds the inherited socket's number and, after a `:`, its inode, which tells it from a later file
/// with that number.
pub const INHERITED_SOCKET_VARIABLE: &str = "RANKWIRE_SOCKET_FD";

/// The end that ranks inherit. It is displayed as the value of [`INHERITED_SOCKET_VARIABLE`].
pub struct InheritedSocket {
    socket: OwnedFd,
    inode: u64,
}

impl InheritedSocket {
    /// Also gives the daemon's end, which does not block.
    pub fn pair() -> io::Result<(Self, UnixDatagram)> {
        let (of_ranks, of_daemon) = UnixDatagram::pair()?;
        of_daemon.set_nonblocking(true)?;
        let inode = rustix::fs::fstat(&of_ranks)?.st_ino;
        Ok((Self { socket: of_ranks.into(), inode }, of_daemon))
    }

    /// Takes the next connection from the daemon's end. It does not block either.
    pub fn accept(of_daemon: impl AsFd) -> io::Result<UnixStream> {
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
        let mut ancillary = RecvAncillaryBuffer::new(&mut space);
        let (mut byte, flags) = ([0], RecvFlags::CMSG_CLOEXEC);
        rustix::net::recvmsg(of_daemon, &mut [IoSliceMut::new(&mut byte)], &mut ancillary, flags)?;
        let sent = ancillary.drain().find_map(|message| match message {
            RecvAncillaryMessage::ScmRights(mut rights) => rights.next(),
            _ => None,
        });
        let stream = UnixStream::from(sent.ok_or(ErrorKind::ConnectionAborted)?);
        stream.set_nonblocking(true).map(|()| stream)
    }

    /// The one that this process has inherited, or why it has none.
    fn of_this_process() -> Result<Self, String> {
        let value = std::env::var(INHERITED_SOCKET_VARIABLE).map_err(|_| "that is not set")?;
        let (number, inode) = (value.split_once(':'))
            .and_then(|(number, inode)| number.parse().ok().zip(inode.parse().ok()))
            .ok_or("that was changed")?;
        let is_same = |socket: &OwnedFd| {
            rustix::fs::fstat(socket).is_ok_and(|stat| stat.st_ino == inode)
                && rustix::net::sockopt::socket_type(socket).is_ok()
        };
        let socket = duplicate_inherited(number).ok().filter(is_same);
        Ok(Self { socket: socket.ok_or(format!("descriptor {number} was closed"))?, inode })
    }

    fn connect(&self) -> io::Result<UnixStream> {
        let (ours, theirs) = UnixStream::pair()?;
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
        let (mut ancillary, sent) = (SendAncillaryBuffer::new(&mut space), [theirs.as_fd()]);
        ancillary.push(SendAncillaryMessage::ScmRights(&sent));
        retry_on_intr(|| {
            rustix::net::sendmsg(self, &[IoSlice::new(&[0])], &mut ancillary, SendFlags::NOSIGNAL)
        })?;
        Ok(ours)
    }
}

impl AsFd for InheritedSocket {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.socket.as_fd()
    }
}

impl std::fmt::Display for InheritedSocket {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}:{}", self.socket.as_raw_fd(), self.inode)
    }
}

/// Gives a connection, and the process that is at its other end.
pub(super) fn connect(name: &str) -> Result<(UnixStream, PeerProcess), JoinError> {
    match UnixStream::connect_addr(&SocketAddr::from_abstract_name(name)?) {
        Ok(socket) => Ok(PeerProcess::of(&socket).map(|daemon| (socket, daemon))?),
        Err(error) if error.kind() == ErrorKind::ConnectionRefused => {
            let inherited = InheritedSocket::of_this_process().map_err(JoinError::Unreachable)?;
            Ok((inherited.connect()?, PeerProcess::of(&inherited)?))
        }
        Err(error) => Err(error.into()),
    }
}
