//! The daemon's Unix socket, where processes of its own user claim to be ranks.

use std::io::{self, ErrorKind, Read, Write};
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::SocketAddr;
use std::time::Instant;

use mio::net::{UnixDatagram, UnixListener, UnixStream};
use mio::{Interest, Registry};
use rankwire_device::PROTOCOL_VERSION;
use rankwire_device::join::{
    InheritedSocket, JoinReply, JoinRequest, decode_frame, encode_frame, user_refusal,
};
use rankwire_sys::namespace::PeerProcess;
use rustix::process::Pid;
use slab::Slab;

use super::acceptor::ACCEPT_RETRY;
use super::source::PollSource;

/// A version, a length, a job id and a rank fit with room to spare.
const MAX_REQUEST_BYTES: u64 = 64;

pub(super) struct JoinSocket {
    listener: UnixListener,
    /// The other end of the socket that ranks inherit.
    from_other_namespaces: UnixDatagram,
    pending: Slab<PendingJoin>,
    accept_at: Option<Instant>,
}

/// A process that has connected, and is not a rank yet.
pub(super) struct PendingJoin {
    pub stream: UnixStream,
    /// `None` if it is outside the daemon's PID namespace.
    pub pid: Option<Pid>,
    received: Vec<u8>,
}

impl JoinSocket {
    /// Listens on an abstract name, which leaves no file behind however the daemon ends.
    pub fn bind(name: &str, registry: &Registry) -> io::Result<(JoinSocket, InheritedSocket)> {
        let mut listener = UnixListener::bind_addr(&SocketAddr::from_abstract_name(name)?)?;
        registry.register(&mut listener, PollSource::JoinSocket.into(), Interest::READABLE)?;
        let (inherited, own_end) = InheritedSocket::pair()?;
        let mut from_other_namespaces = UnixDatagram::from_std(own_end);
        let token = PollSource::JoinSocket.into();
        registry.register(&mut from_other_namespaces, token, Interest::READABLE)?;
        let pending = Slab::new();
        Ok((JoinSocket { listener, from_other_namespaces, pending, accept_at: None }, inherited))
    }

    pub fn accept(&mut self, registry: &Registry, now: Instant) {
        self.accept_at = None;
        loop {
            let mut stream = match self.next_connection() {
                Ok(stream) => stream,
                Err(error) if error.kind() == ErrorKind::WouldBlock => return,
                Err(_) => return self.accept_at = Some(now + ACCEPT_RETRY),
            };
            let Ok(peer) = PeerProcess::of(&stream) else { continue };
            let joining = self.pending.vacant_entry();
            let token = PollSource::Join(joining.key()).into();
            if let Some(reason) = user_refusal(peer, "as its daemon sees it, this process") {
                refuse(stream, reason);
            } else if registry.register(&mut stream, token, Interest::READABLE).is_ok() {
                joining.insert(PendingJoin { stream, pid: peer.pid, received: Vec::new() });
            }
        }
    }

    fn next_connection(&self) -> io::Result<UnixStream> {
        match self.listener.accept() {
            Err(error) if error.kind() == ErrorKind::WouldBlock => {
                InheritedSocket::accept(&self.from_other_namespaces).map(UnixStream::from_std)
            }
            accepted => accepted.map(|(stream, _)| stream),
        }
    }

    /// Reads from a joining process, and returns it once its whole request has arrived.
    pub fn read_from(&mut self, key: usize) -> Option<(PendingJoin, JoinRequest)> {
        let joining = self.pending.get_mut(key)?;
        let room = MAX_REQUEST_BYTES - joining.received.len() as u64;
        let read = (&joining.stream).take(room).read_to_end(&mut joining.received);
        let may_say_more = read.is_err_and(|error| error.kind() == ErrorKind::WouldBlock);
        let reason = match parse_request(&joining.received) {
            Ok(Some(request)) => return Some((self.pending.remove(key), request)),
            Ok(None) if may_say_more => return None,
            Ok(None) => "the request is malformed".into(),
            Err(reason) => reason,
        };
        refuse(self.pending.remove(key).stream, reason);
        None
    }

    /// Does what has fallen due, and says when there is more.
    pub fn advance(&mut self, registry: &Registry, now: Instant) -> Option<Instant> {
        if self.accept_at.is_some_and(|at| at <= now) {
            self.accept(registry, now);
        }
        self.accept_at
    }
}

fn parse_request(received: &[u8]) -> Result<Option<JoinRequest>, String> {
    let Some((version, frame)) = received.split_first_chunk() else { return Ok(None) };
    match u32::from_le_bytes(*version) {
        PROTOCOL_VERSION => {
            Ok(decode_frame(frame).map_err(|error| error.to_string())?.map(|(request, _)| request))
        }
        theirs => Err(format!(
            "this program speaks protocol version {theirs}, and its daemon version {PROTOCOL_VERSION}; \
             build it with the same release of Rankwire as the command, which is {}",
            rankwire_link::RELEASE
        )),
    }
}

/// Sends the reason, if the process still listens, and closes the socket.
pub(super) fn refuse(mut stream: UnixStream, reason: String) {
    let _ = encode_frame(&JoinReply::Refused(reason)).and_then(|frame| stream.write_all(&frame));
}
