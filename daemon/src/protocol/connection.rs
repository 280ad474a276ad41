//! A job's connection between its launcher and one daemon: a [`MessageLink`] on a socket that may be replaced.
//!
//! A [`DiallingEnd`](super::DiallingEnd) and an [`AcceptingEnd`](super::AcceptingEnd) do the replacing, and time the
//! other end's silence.
//!
//! A process that lives and still wants the job never closes a socket in the ordinary way, but resets it. So an
//! ordinary close means that the other end has gone, while a reset may as well be a firewall's. An [`IdleSocket`]
//! tells the reset of a killed process from that.

use std::io::{self, ErrorKind};
use std::os::fd::AsFd;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use mio::net::TcpStream;
use rankwire_link::{Link, MessageLink, SecureError, Session, Time};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_bytes::{ByteBuf, Bytes};

use super::idle_socket::IdleSocket;
use crate::closing::{ShutdownOnDrop, reset_on_close};

/// How much of the link goes in one message of the session. Each that arrives is a sign of life.
const RUN_BYTES: usize = 32 << 10;

/// How long there is for a new connection once the peer has closed one. A relay between the two may have done that.
pub(super) const AFTER_CLOSE_TIME: Duration = Duration::from_secs(2);

/// Where the [`Time`] of all these connections starts.
static ORIGIN: LazyLock<Instant> = LazyLock::new(Instant::now);

pub(super) fn link_time(instant: Instant) -> Time {
    instant.saturating_duration_since(*ORIGIN)
}

pub(super) fn instant_of(time: Time) -> Instant {
    *ORIGIN + time
}

/// Whether a failed read or write shows that the other end has closed the connection in the ordinary way.
pub fn is_ordinary_close(error: &SecureError) -> bool {
    match error {
        SecureError::Io(error) => error.kind() == ErrorKind::BrokenPipe,
        other => matches!(other, SecureError::Closed),
    }
}

struct AttachedSocket {
    stream: ShutdownOnDrop<TcpStream>,
    session: Session,
    /// The start of a record whose end has not come.
    input: Vec<u8>,
    is_readable: bool,
    /// Both ends are on one machine, so no network can have broken it.
    is_local: bool,
}

/// Why a socket is gone.
pub(super) struct SocketLoss {
    pub cause: SecureError,
    /// It was the other end's doing, and not the network's.
    pub is_from_peer: bool,
}

/// One end of the connection. Its user bounds what it sends, by credit or by [`JobConnection::backlog_bytes`].
#[derive(Default)]
pub struct JobConnection {
    messages: MessageLink,
    socket: Option<AttachedSocket>,
    idle_socket: IdleSocket,
    /// These two are news for the end's timers, which take them.
    pub(super) has_heard: bool,
    pub(super) loss: Option<SocketLoss>,
}

impl JobConnection {
    /// Continues on this socket, which the caller has registered with its poll.
    pub fn attach(&mut self, stream: TcpStream, session: Session) {
        self.reset();
        let [near, far] = [stream.local_addr(), stream.peer_addr()]
            .map(|address| Some(address.ok()?.ip().to_canonical()));
        let is_local = near.is_some_and(|near| near.is_loopback() || Some(near) == far);
        // The session may already hold what came behind the request or its reply.
        let (stream, input, is_readable) = (ShutdownOnDrop::new(stream), Vec::new(), true);
        self.socket = Some(AttachedSocket { stream, session, input, is_readable, is_local });
        self.loss = None;
        self.messages.link.connected();
    }

    /// Takes the idle socket, which the caller has registered with its poll under the same token.
    pub fn attach_idle(&mut self, stream: TcpStream) {
        self.idle_socket.replace(Some(stream));
    }

    /// Closes the sockets, which tells the other end that this one has gone.
    pub fn close(&mut self) {
        self.detach();
        self.idle_socket = IdleSocket::default();
    }

    fn reset(&mut self) {
        self.socket.iter().for_each(|socket| reset_on_close(&*socket.stream, true));
        self.detach();
    }

    fn detach(&mut self) {
        self.socket = None;
        self.messages.link.disconnected();
    }

    fn lose(&mut self, cause: SecureError) {
        let is_from_peer = self.is_local()
            || is_ordinary_close(&cause)
            || self.idle_socket.has_just_closed(Instant::now());
        self.loss = Some(SocketLoss { is_from_peer, cause });
        self.reset();
    }

    /// A killed process's sockets close one by one, so this may show only after the other has been reset.
    fn check_idle_socket(&mut self, now: Instant) {
        if self.idle_socket.is_ready() && self.idle_socket.check(now) && !self.is_attached() {
            self.loss = Some(SocketLoss { is_from_peer: true, cause: SecureError::Closed });
        }
    }

    pub(super) fn has_idle_socket(&self) -> bool {
        self.idle_socket.is_open()
    }

    pub(super) fn is_local(&self) -> bool {
        self.socket.as_ref().is_some_and(|socket| socket.is_local)
    }

    pub fn is_attached(&self) -> bool {
        self.socket.is_some()
    }

    /// The poll has reported one of the sockets.
    pub fn wake(&mut self) {
        self.idle_socket.wake();
        self.socket.iter_mut().for_each(|socket| socket.is_readable = true);
    }

    /// Queues a message for the next [`JobConnection::flush`].
    pub fn send(&mut self, message: &impl Serialize) {
        let bytes = postcard::to_stdvec(message).expect("commands and events are plain data");
        self.messages.send(&bytes);
    }

    /// Has the other end acknowledge what has been queued without its usual delay.
    pub fn request_ack(&mut self) {
        self.messages.link.request_ack();
    }

    /// Writes until all is sent or the socket would block. A socket that fails is left to the end's timers.
    pub fn flush(&mut self) {
        let now = link_time(Instant::now());
        if let Err(error) = self.write(now) {
            // What the other end said before it hung up may explain why.
            self.wake();
            while let Ok(true) = self.read(now) {}
            self.lose(error);
        }
    }

    fn write(&mut self, now: Time) -> Result<(), SecureError> {
        let Some(AttachedSocket { stream, session, .. }) = &mut self.socket else { return Ok(()) };
        while session.flush(&mut **stream)?
            && let Some(bytes) = self.messages.poll_output(RUN_BYTES, now)
        {
            session.push(&Bytes::new(&bytes))?;
        }
        Ok(())
    }

    /// The next message, or `None` if no more has come.
    pub fn receive<T: DeserializeOwned>(&mut self, now: Instant) -> Option<T> {
        self.check_idle_socket(now);
        loop {
            let outcome = match self.messages.poll_message().map(|it| postcard::from_bytes(&it)) {
                Some(Ok(message)) => return Some(message),
                Some(Err(error)) => Err(error.into()),
                None => self.read(link_time(now)),
            };
            match outcome {
                Ok(true) => {}
                Ok(false) => return None,
                Err(error) => self.lose(error),
            }
        }
    }

    /// Says whether anything came.
    fn read(&mut self, now: Time) -> Result<bool, SecureError> {
        let Some(socket) = self.socket.as_mut().filter(|it| it.is_readable) else {
            return Ok(false);
        };
        let bytes = socket.session.receive::<ByteBuf>(&mut *socket.stream)?;
        socket.is_readable = bytes.is_some();
        socket.input.extend_from_slice(&bytes.unwrap_or_default());
        let heard = self.messages.take_input(&mut socket.input, now).map_err(io::Error::other)?;
        self.has_heard |= heard;
        Ok(socket.is_readable)
    }

    /// How much is kept because the other end has not acknowledged it.
    pub fn backlog_bytes(&self) -> usize {
        self.messages.link.queue.held_bytes()
    }

    pub(super) fn link(&mut self) -> &mut Link {
        &mut self.messages.link
    }

    /// When there is something to do even if the poll reports nothing.
    pub(super) fn deadline(&self) -> Option<Time> {
        let is_readable = self.socket.as_ref().is_some_and(|socket| socket.is_readable);
        if is_readable
            || self.idle_socket.is_ready()
            || self.loss.is_some()
            || self.messages.has_message()
        {
            return Some(Time::ZERO);
        }
        let can_answer = self.socket.as_ref().is_some_and(|socket| socket.session.is_flushed());
        self.messages.link.deadline().filter(|_| can_answer)
    }

    /// When the other end's kernel was last heard. It answers for a process that is only stopped.
    pub(super) fn machine_heard_at(&self, now: Time) -> Option<Time> {
        let silence = rankwire_sys::socket::machine_silence(self.socket.as_ref()?.stream.as_fd());
        Some(now.saturating_sub(silence))
    }
}
