//! When to dial a peer, and which connection to keep when both ends dial at once.
//!
//! The end with the lower incarnation leads, and its connection wins. The follower takes whatever comes in, and cancels
//! its own dial. The leader refuses a connection only while its own connection is new and has not been answered.
//! A wrong choice costs one more dial and nothing else, since any connection can resume the link.

use std::time::Duration;

use crate::{SilenceLimits, Time};

const FIRST_RETRY: Duration = Duration::from_millis(2);
const LAST_RETRY: Duration = Duration::from_secs(1);
/// How long the leader's new connection may wait for its answer. If this were less than the round trip, two dials that
/// cross would each replace the other, again and again.
const ANSWER_TIME: Duration = Duration::from_secs(1);
/// The least time that a dial is given, however short the cluster's `warn_after`.
const LEAST_DIAL_TIME: Duration = Duration::from_secs(2);
/// TCP sends a SYN after 0, 1, 3, 7 and 15 s. Dials that are given up sooner leave at most 2 s between two SYNs.
const LONGEST_DIAL_TIME: Duration = Duration::from_secs(5);

#[derive(Default)]
pub struct Dialler {
    leads: bool,
    dial_time: Duration,
    longest_retry: Duration,
    retry: Duration,
    /// When a connection is wanted, if one is.
    wanted_at: Option<Time>,
    not_before: Time,
    /// When the dial under way is given up.
    dialling_until: Option<Time>,
    /// Until when incoming connections are refused in favour of the one that this end dialled.
    unanswered_until: Time,
}

impl Dialler {
    pub fn new(leads: bool, silence_limits: SilenceLimits) -> Self {
        Self {
            leads,
            dial_time: silence_limits.warn_after.clamp(LEAST_DIAL_TIME, LONGEST_DIAL_TIME),
            longest_retry: silence_limits.heartbeat().min(LAST_RETRY),
            ..Self::default()
        }
    }

    #[inline]
    pub fn is_dialling(&self) -> bool {
        self.dialling_until.is_some()
    }

    /// A new connection is wanted by this time.
    pub fn want(&mut self, at: Time) {
        self.wanted_at = Some(self.wanted_at.map_or(at, |before| before.min(at)));
    }

    /// No new connection is wanted any more.
    pub fn cancel(&mut self) {
        self.wanted_at = None;
    }

    #[inline]
    pub fn deadline(&self) -> Option<Time> {
        self.dialling_until.or(self.wanted_at.map(|at| at.max(self.not_before)))
    }

    /// Says whether to dial now.
    #[inline]
    pub fn starts(&mut self, now: Time) -> bool {
        let starts = !self.is_dialling() && self.deadline().is_some_and(|at| at <= now);
        if starts {
            self.dialling_until = Some(now + self.dial_time);
        }
        starts
    }

    pub fn has_timed_out(&self, now: Time) -> bool {
        self.dialling_until.is_some_and(|until| until <= now)
    }

    /// The pause counts from the dial's start, so a dial that was slow to fail is followed at once.
    pub fn dial_failed(&mut self, now: Time) {
        let started = self.dialling_until.take().map_or(now, |until| until - self.dial_time);
        self.back_off(started);
    }

    /// The dial gave a connection, which replaces any other.
    pub fn dial_succeeded(&mut self, now: Time) {
        (self.dialling_until, self.wanted_at) = (None, None);
        self.unanswered_until = if self.leads { now + ANSWER_TIME } else { Time::ZERO };
    }

    /// Says whether a connection that came in replaces the current one. If so, [`Dialler::is_dialling`] then says
    /// whether this end's own dial goes on.
    pub fn accepts(&mut self, now: Time) -> bool {
        if now < self.unanswered_until {
            return false;
        }
        self.wanted_at = None;
        self.dialling_until = self.dialling_until.filter(|_| self.leads);
        true
    }

    /// The peer has resumed on the current connection.
    pub fn answered(&mut self) {
        self.unanswered_until = Time::ZERO;
    }

    /// The current connection has carried more than a resume record, so it needs no successor.
    #[inline]
    pub fn connection_confirmed(&mut self) {
        (self.retry, self.wanted_at) = (Duration::ZERO, None);
    }

    pub fn connection_lost(&mut self, now: Time) {
        self.unanswered_until = Time::ZERO;
        self.back_off(now);
    }

    /// The follower waits a little longer, so that the two seldom dial at once.
    fn back_off(&mut self, from: Time) {
        self.not_before = from + self.retry + if self.leads { Duration::ZERO } else { FIRST_RETRY };
        self.retry = (2 * self.retry).max(FIRST_RETRY).min(self.longest_retry);
    }
}
