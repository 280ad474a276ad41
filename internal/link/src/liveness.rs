//! Deciding that a peer is silent, or dead.

use std::time::Duration;

use crate::Time;

/// A healthy peer's silence counts towards `dead_after` too, so it is kept short however long `warn_after` is.
const LONGEST_HEARTBEAT: Duration = Duration::from_secs(1);
/// A busy machine may take this long to answer, so a connection is not doubted sooner, unless `warn_after` is shorter.
const LEAST_OVERDUE: Duration = Duration::from_secs(1);

/// How long a peer may say nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct SilenceLimits {
    pub warn_after: Duration,
    pub dead_after: Duration,
}

impl SilenceLimits {
    /// Every outage that is this much shorter than `dead_after` is survived.
    pub const MARGIN: Duration = Duration::from_secs(5);

    /// How often a quiet peer is asked for a sign of life. Several requests fit within either limit.
    pub fn heartbeat(&self) -> Duration {
        (self.warn_after.min(self.dead_after) / 4)
            .clamp(Duration::from_millis(1), LONGEST_HEARTBEAT)
    }

    /// A silence this long means that a request for a sign of life has had no answer.
    fn overdue_after(&self) -> Duration {
        (2 * self.heartbeat()).max(LEAST_OVERDUE).min(self.warn_after)
    }
}

/// What a [`LivenessMonitor`] has concluded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LivenessEvent {
    /// The peer should be asked for a sign of life.
    Quiet,
    Silent(Duration),
    Dead(Duration),
}

/// Times one peer's silence. It exists only while a job needs that peer.
pub struct LivenessMonitor {
    silence_limits: SilenceLimits,
    heard_at: Time,
    checked_at: Time,
    check_at: Time,
    warned: bool,
}

impl LivenessMonitor {
    pub fn new(silence_limits: SilenceLimits, now: Time) -> Self {
        let check_at = now + silence_limits.heartbeat();
        Self { silence_limits, heard_at: now, checked_at: now, check_at, warned: false }
    }

    pub fn is_silent(&self) -> bool {
        self.warned
    }

    /// How long the peer had been silent at the last check, or zero if it has been heard since.
    pub fn silence(&self) -> Duration {
        self.checked_at.saturating_sub(self.heard_at)
    }

    pub fn is_overdue(&self) -> bool {
        self.silence() >= self.silence_limits.overdue_after()
    }

    pub fn heard_at(&self) -> Time {
        self.heard_at
    }

    #[inline]
    pub fn deadline(&self) -> Time {
        self.check_at
    }

    /// Notes that the peer has sent something, and says whether it had been reported silent.
    #[inline]
    pub fn heard(&mut self, now: Time) -> bool {
        self.heard_at = now;
        std::mem::take(&mut self.warned)
    }

    pub fn check(&mut self, now: Time) -> Option<LivenessEvent> {
        if now < self.check_at {
            return None;
        }
        let (SilenceLimits { warn_after, dead_after }, heartbeat) =
            (self.silence_limits, self.silence_limits.heartbeat());
        // While this process was stopped or starved it sent no heartbeat, so that time does not count as silence.
        let absence = (now - self.checked_at).saturating_sub(2 * heartbeat);
        self.heard_at = now.min(self.heard_at + absence);
        self.checked_at = now;

        let silence = now - self.heard_at;
        let is_late = self.warned || silence >= warn_after;
        let limit = if is_late { dead_after } else { warn_after.min(dead_after) };
        self.check_at = now + heartbeat.min(limit.saturating_sub(silence));
        if silence >= dead_after {
            Some(LivenessEvent::Dead(silence))
        } else if silence >= warn_after && !std::mem::replace(&mut self.warned, true) {
            Some(LivenessEvent::Silent(silence))
        } else {
            (silence >= heartbeat / 2).then_some(LivenessEvent::Quiet)
        }
    }
}
