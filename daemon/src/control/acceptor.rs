//! The daemon's TCP port, and the connections on it that have not proved the key yet.
//!
//! Anybody can connect, so the number of handshakes, the time for each, and the log lines about them are all bounded.

use std::fmt::Display;
use std::io::{self, ErrorKind};
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use mio::net::{TcpListener, TcpStream};
use mio::{Interest, Registry};
use rankwire_link::{ClusterKey, Handshake, Hello, Session};
use slab::Slab;

use super::source::PollSource;

const HANDSHAKE_TIME: Duration = Duration::from_secs(10);
/// Few enough that a flood of connections leaves room in each turn of the loop for jobs.
const ACCEPTS_A_TURN: usize = 32;
const BACKLOG: i32 = 4096;
/// The pause before accepting again, after the system ran out of descriptors or memory.
pub(super) const ACCEPT_RETRY: Duration = Duration::from_millis(100);
const LOG_PERIOD: Duration = Duration::from_secs(10);
const LOG_LINES_A_PERIOD: u64 = 5;

pub(super) struct TcpAcceptor {
    listener: TcpListener,
    key: ClusterKey,
    hello: Hello,
    handshakes: Slab<PendingHandshake>,
    capacity: usize,
    accept_at: Option<Instant>,
    log: RateLimitedLog,
}

struct PendingHandshake {
    stream: TcpStream,
    address: SocketAddr,
    since: Instant,
    /// `None` until the peer sends its first bytes.
    handshake: Option<Handshake>,
}

impl TcpAcceptor {
    pub fn new(
        listener: std::net::TcpListener,
        key: ClusterKey,
        hello: Hello,
        capacity: usize,
        registry: &Registry,
    ) -> io::Result<TcpAcceptor> {
        rustix::net::listen(&listener, BACKLOG)?;
        listener.set_nonblocking(true)?;
        let mut listener = TcpListener::from_std(listener);
        registry.register(&mut listener, PollSource::TcpAcceptor.into(), Interest::READABLE)?;
        let (handshakes, log) = Default::default();
        Ok(TcpAcceptor { listener, key, hello, handshakes, capacity, accept_at: None, log })
    }

    /// Has [`TcpAcceptor::advance`] accept. That comes once a turn, so there is a poll between any two batches.
    pub fn wake(&mut self, now: Instant) {
        self.accept_at = Some(now);
    }

    fn accept(&mut self, registry: &Registry, now: Instant) {
        self.accept_at = Some(now);
        for _ in 0..ACCEPTS_A_TURN.min(self.capacity / 2) {
            match self.listener.accept() {
                Ok(accepted) => self.admit(accepted, registry, now),
                Err(error) if error.kind() == ErrorKind::ConnectionAborted => {}
                Err(error) if error.kind() == ErrorKind::WouldBlock => {
                    return self.accept_at = None;
                }
                Err(error) => {
                    self.log.note(now, format_args!("cannot accept a connection: {error}"));
                    return self.accept_at = Some(now + ACCEPT_RETRY);
                }
            }
        }
    }

    fn admit(&mut self, accepted: (TcpStream, SocketAddr), registry: &Registry, now: Instant) {
        let (mut stream, address) = accepted;
        if self.handshakes.len() >= self.capacity {
            // A real peer sends at once, so connections that have sent nothing are dropped first. Those accepted in
            // this turn, at most half of the table, are spared, since they have not been read yet.
            let older = self.handshakes.iter().filter(|(_, other)| other.since < now);
            let least = older.min_by_key(|(_, other)| (other.handshake.is_some(), other.since));
            if let Some((key, _)) = least {
                self.drop_connection(key, now, "too many handshakes are under way");
            }
        }
        let entry = self.handshakes.vacant_entry();
        let token = PollSource::Handshake(entry.key()).into();
        if stream.set_nodelay(true).is_ok()
            && registry.register(&mut stream, token, Interest::READABLE).is_ok()
        {
            entry.insert(PendingHandshake { stream, address, since: now, handshake: None });
        }
    }

    /// Goes on with a handshake, and returns the connection, deregistered, once the peer has proved the key.
    ///
    /// The daemon's part of a handshake is far smaller than a socket's buffer, so only reading can block.
    pub fn advance_handshake(
        &mut self,
        key: usize,
        registry: &Registry,
        now: Instant,
    ) -> Option<(TcpStream, Session, Hello)> {
        let pending = self.handshakes.get_mut(key)?;
        let handshake = pending
            .handshake
            .get_or_insert_with(|| Handshake::respond(&self.key, self.hello.clone()));
        let (session, hello) = match handshake.drive(&mut pending.stream) {
            Ok(proved) => proved?,
            Err(error) => {
                self.drop_connection(key, now, error);
                return None;
            }
        };
        let mut stream = self.handshakes.remove(key).stream;
        registry.deregister(&mut stream).ok()?;
        Some((stream, session, hello))
    }

    /// Does what has fallen due, and says when there is more.
    pub fn advance(&mut self, registry: &Registry, now: Instant) -> Option<Instant> {
        if self.accept_at.is_some_and(|at| at <= now) {
            self.accept(registry, now);
        }
        let overdue =
            self.handshakes.iter().filter(|(_, pending)| pending.since + HANDSHAKE_TIME <= now);
        for key in overdue.map(|(key, _)| key).collect::<Vec<_>>() {
            self.drop_connection(key, now, "it did not finish the handshake in time");
        }
        let deadlines = self.handshakes.iter().map(|(_, pending)| pending.since + HANDSHAKE_TIME);
        deadlines.chain(self.accept_at).chain(self.log.advance(now)).min()
    }

    fn drop_connection(&mut self, key: usize, now: Instant, cause: impl Display) {
        let address = self.handshakes.remove(key).address;
        self.log.note(now, format_args!("dropped a connection from {address}: {cause}"));
    }
}

/// Logs the first few dropped connections of each period, and counts the rest.
#[derive(Default)]
pub(super) struct RateLimitedLog {
    period_end: Option<Instant>,
    count: u64,
}

impl RateLimitedLog {
    pub fn note(&mut self, now: Instant, line: impl Display) {
        self.period_end.get_or_insert(now + LOG_PERIOD);
        self.count += 1;
        if self.count <= LOG_LINES_A_PERIOD {
            log::warn!("{line}");
        }
    }

    fn advance(&mut self, now: Instant) -> Option<Instant> {
        if self.period_end.take_if(|end| *end <= now).is_some() {
            let unlogged = std::mem::take(&mut self.count).saturating_sub(LOG_LINES_A_PERIOD);
            if unlogged > 0 {
                log::warn!("dropped {unlogged} more connections in {} s", LOG_PERIOD.as_secs());
            }
        }
        self.period_end
    }
}
