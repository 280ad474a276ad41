//! A job's connection between its launcher and one daemon, which survives the loss of its socket.
//!
//! Messages are numbered, and kept until they are acknowledged. On a new socket each end first says how many it
//! has had, and the other goes on from there.

use std::collections::VecDeque;
use std::io;
use std::os::fd::AsRawFd;
use std::time::{Duration, Instant};

use mio::net::TcpStream;
use rankwire_link::{SecureError, Session};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_bytes::{ByteBuf, Bytes};

const ACKNOWLEDGE_EVERY_BYTES: usize = 128 << 10;

#[derive(Serialize, Deserialize)]
enum Packet<Body> {
    Message { number: u64, body: Body },
    Acknowledgement { received: u64, wants_answer: bool },
}

/// One end of the connection. Its user bounds what it sends, by credit or by [`JobConnection::backlog_bytes`].
#[derive(Default)]
pub struct JobConnection {
    socket: Option<(TcpStream, Session)>,
    kept: VecDeque<Vec<u8>>,
    kept_bytes: usize,
    /// The number of the first kept message.
    acknowledged: u64,
    /// The number of the next message to go on this socket.
    written: u64,
    /// Whether the socket is new, and the other end has yet to say how many messages the last one delivered.
    in_doubt: bool,
    received: u64,
    unacknowledged_bytes: usize,
    unanswered_since: Option<Instant>,
}

impl JobConnection {
    /// How long a daemon keeps a job whose launcher's socket has broken, in case the launcher dials again.
    pub const RESUME_WITHIN: Duration = Duration::from_secs(2);

    /// Continues on this socket, which the caller has registered with its poll.
    pub fn attach(&mut self, stream: TcpStream, session: Session) {
        self.socket = Some((stream, session));
        self.in_doubt |= self.written > self.acknowledged;
        self.unanswered_since = None;
        self.acknowledge(false);
    }

    /// Closes the socket, and keeps the messages.
    pub fn detach(&mut self) {
        self.socket = None;
    }

    pub fn is_attached(&self) -> bool {
        self.socket.is_some()
    }

    /// Queues a message for the next [`JobConnection::flush`].
    pub fn send(&mut self, message: &impl Serialize) {
        let body = postcard::to_stdvec(message).expect("commands and events are plain data");
        self.kept_bytes += body.len();
        self.kept.push_back(body);
    }

    /// Writes until all is sent or the socket would block.
    pub fn flush(&mut self) -> Result<(), SecureError> {
        let Some((stream, session)) = &mut self.socket else { return Ok(()) };
        if !self.in_doubt {
            for body in self.kept.range((self.written - self.acknowledged) as usize..) {
                session.push(&Packet::Message { number: self.written, body: Bytes::new(body) })?;
                self.written += 1;
            }
        }
        session.flush(stream).map(drop)
    }

    /// The next message, or `None` once the socket would block.
    pub fn receive<T: DeserializeOwned>(&mut self) -> Result<Option<T>, SecureError> {
        loop {
            let Some((stream, session)) = &mut self.socket else { return Ok(None) };
            let Some(packet) = session.receive::<Packet<ByteBuf>>(stream)? else { return Ok(None) };
            self.unanswered_since = None;
            match packet {
                Packet::Message { number, body } if number == self.received => {
                    self.received += 1;
                    self.unacknowledged_bytes += body.len();
                    if self.unacknowledged_bytes >= ACKNOWLEDGE_EVERY_BYTES {
                        self.acknowledge(false);
                    }
                    return Ok(Some(postcard::from_bytes(&body)?));
                }
                Packet::Message { .. } => {
                    return Err(io::Error::other("a message is out of order").into());
                }
                Packet::Acknowledgement { received, wants_answer } => {
                    while self.acknowledged < received.min(self.written)
                        && let Some(body) = self.kept.pop_front()
                    {
                        self.kept_bytes -= body.len();
                        self.acknowledged += 1;
                    }
                    if std::mem::take(&mut self.in_doubt) {
                        self.written = self.acknowledged;
                    }
                    if wants_answer {
                        self.acknowledge(false);
                    }
                }
            }
        }
    }

    /// Asks for a sign of life, unless one is already awaited.
    pub fn ping(&mut self, now: Instant) {
        if self.unanswered_since.is_none() {
            self.unanswered_since = Some(now);
            self.acknowledge(true);
        }
    }

    /// How long a ping has gone unanswered. Time in which this process was stopped and asked nothing does not count.
    pub fn silence(&self, now: Instant) -> Duration {
        self.unanswered_since.map_or(Duration::ZERO, |since| now - since)
    }

    /// While the kernel sends data again, how long ago the other machine last acknowledged any; otherwise zero.
    pub(crate) fn undelivered_for(&self) -> Duration {
        let Some((stream, _)) = &self.socket else { return Duration::ZERO };
        let mut size = size_of::<libc::tcp_info>() as libc::socklen_t;
        // SAFETY: the structure is all integers, and the kernel writes at most `size` bytes of it.
        let info = unsafe {
            let mut info: libc::tcp_info = std::mem::zeroed();
            let (socket, place) = (stream.as_raw_fd(), (&raw mut info).cast());
            libc::getsockopt(socket, libc::IPPROTO_TCP, libc::TCP_INFO, place, &mut size);
            info
        };
        match info.tcpi_retransmits {
            0 => Duration::ZERO,
            _ => Duration::from_millis(info.tcpi_last_ack_recv.into()),
        }
    }

    /// How much is kept because the other end has not acknowledged it.
    pub fn backlog_bytes(&self) -> usize {
        self.kept_bytes
    }

    fn acknowledge(&mut self, wants_answer: bool) {
        if let Some((_, session)) = &mut self.socket {
            let packet = Packet::<()>::Acknowledgement { received: self.received, wants_answer };
            session.push(&packet).expect("an acknowledgement is a few bytes");
            self.unacknowledged_bytes = 0;
        }
    }
}
