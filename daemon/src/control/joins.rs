//! The daemon's Unix socket, where processes of its own user claim to be ranks.

use std::io::{self, ErrorKind, Read, Write};
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::SocketAddr;
use std::time::Instant;

use mio::net::{UnixListener, UnixStream};
use mio::{Interest, Registry};
use rankwire_device::PROTOCOL_VERSION;
use rankwire_device::join::{JoinReply, JoinRequest, decode_frame, encode_frame};
use rustix::process::Pid;
use slab::Slab;

use super::acceptor::ACCEPT_RETRY;
use super::source::PollSource;

/// A version, a length, a job id and a rank fit with room to spare.
const MAX_REQUEST_BYTES: u64 = 64;

pub(super) struct JoinSocket {
    listener: UnixListener,
    pending: Slab<PendingJoin>,
    accept_at: Option<Instant>,
}

/// A process that has connected, and is not a rank yet.
pub(super) struct PendingJoin {
    pub stream: UnixStream,
    pub pid: Pid,
    received: Vec<u8>,
}

impl JoinSocket {
    /// Listens on an abstract name, which leaves no file behind however the daemon ends.
    pub fn bind(name: &str, registry: &Registry) -> io::Result<JoinSocket> {
        let mut listener = UnixListener::bind_addr(&SocketAddr::from_abstract_name(name)?)?;
        registry.register(&mut listener, PollSource::JoinSocket.into(), Interest::READABLE)?;
        Ok(JoinSocket { listener, pending: Slab::new(), accept_at: None })
    }

    pub fn accept(&mut self, registry: &Registry, now: Instant) {
        self.accept_at = None;
        loop {
            let mut stream = match self.listener.accept() {
                Ok((stream, _)) => stream,
                Err(error) if error.kind() == ErrorKind::WouldBlock => return,
                Err(_) => return self.accept_at = Some(now + ACCEPT_RETRY),
            };
            let Ok(peer) = rustix::net::sockopt::socket_peercred(&stream) else { continue };
            let joining = self.pending.vacant_entry();
            let token = PollSource::Join(joining.key()).into();
            if peer.uid != rustix::process::geteuid() {
                refuse(stream, "its daemon belongs to another user".into());
            } else if registry.register(&mut stream, token, Interest::READABLE).is_ok() {
                joining.insert(PendingJoin { stream, pid: peer.pid, received: Vec::new() });
            }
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
