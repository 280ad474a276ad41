//! The timers at the end of a [`JobConnection`] that is dialled: a daemon's, or that of node 0 of `--join`.
//!
//! This end asks for no heartbeat. A launcher that is merely stopped is not gone, so the kernel's probes ask instead.

use std::time::{Duration, Instant};

use mio::net::TcpStream;
use rankwire_link::{LivenessEvent, LivenessMonitor, Session, SilenceLimits};
use socket2::{SockRef, TcpKeepalive};

use super::JobConnection;
use super::connection::{AFTER_CLOSE_TIME, instant_of, link_time};

/// Keepalive counts in whole seconds, so a shorter silence says little.
const LEAST_DEAD_AFTER: Duration = Duration::from_secs(4);
/// The kernel's limits on the number of keepalive probes, and on the time between two.
const MAX_PROBES: u32 = 127;
const MAX_PROBE_PERIOD: Duration = Duration::from_secs(32_767);
/// A peer that runs asks for a heartbeat more often than this.
const LISTENING_TIME: Duration = Duration::from_secs(2);

/// Decides when the dialling end has gone for good.
pub struct AcceptingEnd {
    liveness: LivenessMonitor,
    probe_period: Duration,
    /// When the peer itself, and not just its kernel, was last heard.
    answered_at: Instant,
    /// When a peer that has closed its socket is given up.
    resume_by: Option<Instant>,
}

impl AcceptingEnd {
    pub fn new(limits: SilenceLimits, now: Instant) -> AcceptingEnd {
        let dead_after = limits.dead_after.max(LEAST_DEAD_AFTER);
        let limits = SilenceLimits { warn_after: dead_after, dead_after };
        let probe_period = Duration::from_secs((dead_after / MAX_PROBES).as_secs() + 1);
        AcceptingEnd {
            liveness: LivenessMonitor::new(limits, link_time(now)),
            probe_period: probe_period.min(MAX_PROBE_PERIOD),
            answered_at: now,
            resume_by: None,
        }
    }

    /// Gives the connection a socket, first or new, which the caller has registered with its poll.
    pub fn attach(&mut self, connection: &mut JobConnection, stream: TcpStream, session: Session) {
        // The probes outlast `dead_after`, so that the kernel never gives up first.
        let probes = TcpKeepalive::new().with_time(self.probe_period);
        let probes = probes.with_interval(self.probe_period).with_retries(MAX_PROBES);
        let _ = SockRef::from(&stream).set_tcp_keepalive(&probes);
        connection.attach(stream, session);
        (connection.has_heard, self.resume_by) = (true, None);
    }

    /// Whether the peer is neither stopped nor cut off.
    pub fn is_listening(&self, now: Instant) -> bool {
        now < self.answered_at + LISTENING_TIME
    }

    /// Says whether the peer has gone for good. Call it when all that has come has been received.
    pub fn has_gone(&mut self, connection: &mut JobConnection, now: Instant) -> bool {
        let time = link_time(now);
        if std::mem::take(&mut connection.has_heard) {
            self.answered_at = now;
            self.liveness.heard(time);
        }
        if let Some(loss) = connection.loss.take() {
            log::debug!("lost the connection to a launcher: {}", loss.cause);
            self.resume_by = loss.is_from_peer.then_some(now + AFTER_CLOSE_TIME);
        }
        if self.liveness.deadline() <= time {
            connection.link().queue.shrink();
            if let Some(at) = connection.machine_heard_at(time) {
                self.liveness.heard(at.max(self.liveness.heard_at()));
            }
        }
        matches!(self.liveness.check(time), Some(LivenessEvent::Dead(_)))
            || self.resume_by.is_some_and(|by| by <= now)
    }

    /// When the connection or this end next needs a turn, even if the poll reports nothing.
    pub fn deadline(&self, connection: &JobConnection) -> Instant {
        let timers = connection.deadline().into_iter().map(instant_of).chain(self.resume_by);
        timers.fold(instant_of(self.liveness.deadline()), Instant::min)
    }
}
