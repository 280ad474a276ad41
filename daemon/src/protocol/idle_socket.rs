//! A second socket between two machines, beside that of a [`JobConnection`](super::JobConnection), which carries nothing.
//!
//! Linux resets the socket of a process that is killed with data unread, just as a firewall does in an outage. This one
//! never has data unread, so a process that ends always closes it in the ordinary way.

use std::io::ErrorKind;
use std::time::{Duration, Instant};

use mio::net::TcpStream;
use socket2::{SockRef, TcpKeepalive};

use super::connection::AFTER_CLOSE_TIME;
use crate::closing::reset_on_close;

/// Shorter than the minutes after which a NAT forgets a connection that carries nothing.
const KEEPALIVE_TIME: Duration = Duration::from_secs(120);

#[derive(Default)]
pub(super) struct IdleSocket {
    stream: Option<TcpStream>,
    is_ready: bool,
    closed_at: Option<Instant>,
}

impl IdleSocket {
    /// The old socket is reset, so that the other end does not take this one for gone.
    pub fn replace(&mut self, stream: Option<TcpStream>) {
        self.stream.iter().for_each(|old| reset_on_close(old, true));
        if let Some(new) = &stream {
            let _ = SockRef::from(new)
                .set_tcp_keepalive(&TcpKeepalive::new().with_time(KEEPALIVE_TIME));
        }
        *self = IdleSocket { is_ready: stream.is_some(), stream, closed_at: None };
    }

    pub fn is_open(&self) -> bool {
        self.stream.is_some()
    }

    /// The poll may have reported it.
    pub fn wake(&mut self) {
        self.is_ready = self.is_open();
    }

    /// Whether a check is due.
    pub fn is_ready(&self) -> bool {
        self.is_ready
    }

    /// Says whether the other end has closed it since the last call.
    pub fn check(&mut self, now: Instant) -> bool {
        self.is_ready = false;
        let Some(stream) = &self.stream else { return false };
        let is_closed = match stream.peek(&mut [0]) {
            Err(error) if error.kind() == ErrorKind::WouldBlock => return false,
            outcome => matches!(outcome, Ok(0)),
        };
        // A socket that has been reset says so only once, and then reads as closed.
        self.replace(None);
        self.closed_at = is_closed.then_some(now);
        is_closed
    }

    /// An older close says nothing of the other end, since a proxy may close a connection for being idle.
    pub fn has_just_closed(&mut self, now: Instant) -> bool {
        self.check(now);
        self.closed_at.is_some_and(|at| now < at + AFTER_CLOSE_TIME)
    }
}

#[cfg(test)]
mod tests {
    use std::net::TcpListener;

    use mio::{Events, Interest, Poll, Token};

    use super::*;

    /// The near one of two connected ends, once it has had news of what `act` does to the far one.
    fn after(act: impl FnOnce(IdleSocket)) -> IdleSocket {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mut near = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
        let far = TcpStream::from_std(listener.accept().unwrap().0);
        let (mut poll, mut events) = (Poll::new().unwrap(), Events::with_capacity(1));
        poll.registry().register(&mut near, Token(0), Interest::READABLE).unwrap();
        let [mut near, far] =
            [near, far].map(|it| IdleSocket { stream: Some(it), ..IdleSocket::default() });
        assert!(!near.has_just_closed(Instant::now()));
        act(far);
        poll.poll(&mut events, Some(Duration::from_secs(60))).unwrap();
        assert!(!events.is_empty());
        near
    }

    #[test]
    fn a_close_counts_only_for_a_while() {
        let (mut near, now) = (after(drop), Instant::now());
        assert_eq!([near.check(now), near.check(now)], [true, false]);
        assert!(near.has_just_closed(now + AFTER_CLOSE_TIME / 2));
        assert!(!near.has_just_closed(now + AFTER_CLOSE_TIME));
    }

    #[test]
    fn a_socket_that_was_replaced_never_reads_as_closed() {
        let (mut near, now) = (after(|mut far| far.replace(None)), Instant::now());
        assert_eq!([near.check(now), near.check(now), near.has_just_closed(now)], [false; 3]);
    }
}
