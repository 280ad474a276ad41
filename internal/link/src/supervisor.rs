//! Keeps a [`Link`] connected: when to ask for a sign of life, when to dial, and when to give the peer up.
//!
//! An outage that is [`SilenceLimits::MARGIN`] shorter than `dead_after` never makes the peer dead. The margin covers:
//!
//! | time | spent on |
//! |---|---|
//! | 1.5 s | the silence of a healthy idle link, before the outage |
//! | 2 s | the wait for the next SYN, after it |
//! | 1.5 s | the round trips of the dial, the resume records and a heartbeat |
//!
//! The old connection is no help, since TCP's pauses between retransmissions grow to the length of the outage.

use std::time::Duration;

use crate::{Dialler, Link, LivenessEvent, LivenessMonitor, SilenceLimits, Time};

/// How long a connection that replaces a silent one has to bring a sign of life. Without it, on a path that is slow
/// for the heartbeat, each connection would be replaced before it had answered.
const TRIAL_TIME: Duration = Duration::from_secs(1);

/// The timers of one end of a link. Its owner makes the dials that `dialler` starts, and reports what becomes of them.
#[derive(Default)]
pub struct LinkSupervisor {
    pub dialler: Dialler,
    silence_limits: SilenceLimits,
    /// `Some` while the peer is needed.
    liveness: Option<LivenessMonitor>,
    last_error: Option<String>,
    /// The connection has been overdue. It is replaced even if the peer is heard on it again, since TCP retransmits
    /// in each direction on a timer of its own, and this end's may be a minute from running out.
    needs_replacing: bool,
    on_trial_until: Time,
}

impl LinkSupervisor {
    /// If both ends may dial, just one of them `leads`.
    pub fn new(leads: bool, silence_limits: SilenceLimits) -> Self {
        Self { dialler: Dialler::new(leads, silence_limits), silence_limits, ..Self::default() }
    }

    /// Starts to time the peer's silence, unless that is being done.
    pub fn watch(&mut self, now: Time) {
        self.liveness.get_or_insert_with(|| LivenessMonitor::new(self.silence_limits, now));
    }

    /// The peer is needed no more.
    pub fn unwatch(&mut self) {
        (self.liveness, self.needs_replacing) = (None, false);
        self.dialler.cancel();
    }

    /// `None` unless the peer is being watched.
    #[inline]
    pub fn liveness(&self) -> Option<&LivenessMonitor> {
        self.liveness.as_ref()
    }

    pub fn is_silent(&self) -> bool {
        self.liveness().is_some_and(LivenessMonitor::is_silent)
    }

    /// Whether a request for a sign of life has gone unanswered for so long that the connection is in doubt.
    pub fn is_overdue(&self) -> bool {
        self.liveness().is_some_and(LivenessMonitor::is_overdue)
    }

    /// Why the last dial or connection failed, until the peer is heard again.
    pub fn last_error(&self) -> Option<&str> {
        self.last_error.as_deref()
    }

    #[inline]
    pub fn deadline(&self) -> Option<Time> {
        let liveness = self.liveness().map(LivenessMonitor::deadline);
        [liveness, self.dialler.deadline()].into_iter().flatten().min()
    }

    /// Judges the peer's silence if that is due, and asks for a heartbeat or a dial as needed.
    pub fn check(&mut self, link: &mut Link, now: Time) -> Option<LivenessEvent> {
        let event = self.liveness.as_mut()?.check(now)?;
        link.queue.shrink();
        link.request_ack();
        // A connection can die without either end being told, so a new one is dialled beside a silent one.
        self.needs_replacing |= self.is_overdue() && now >= self.on_trial_until;
        if link.is_down() || self.needs_replacing {
            self.dialler.want(now);
        }
        Some(event)
    }

    /// Starts the link on a new connection, whichever end dialled it.
    pub fn connected(&mut self, link: &mut Link, now: Time) {
        link.connected();
        self.needs_replacing = false;
        // A resume record is no sign of life: a path may pass small packets and drop every large one.
        if self.last_error.is_some() || self.is_overdue() {
            link.request_ack();
            self.on_trial_until = now + TRIAL_TIME;
        }
    }

    pub fn connection_lost(&mut self, link: &mut Link, cause: String, now: Time) {
        self.last_error = Some(cause);
        link.disconnected();
        self.dialler.connection_lost(now);
        if link.queue.frames() > 0 {
            self.dialler.want(now);
        }
    }

    pub fn dial_failed(&mut self, cause: String, now: Time) {
        self.last_error = Some(cause);
        self.dialler.dial_failed(now);
    }

    /// Notes that more than a resume record has come, and says whether the peer had been reported silent.
    #[inline]
    pub fn heard(&mut self, at: Time) -> bool {
        if !self.needs_replacing {
            self.dialler.connection_confirmed();
        }
        self.last_error = None;
        self.liveness.as_mut().is_some_and(|liveness| liveness.heard(at))
    }
}
