//! Lets a full ring hold its writer back, for as long as the application keeps taking that writer's messages.
//!
//! Emptying a full ring into unmatched memory frees a writer whose reader computes. But where the reader is merely the
//! slower of the two, it adds a copy to the slower side, and the writer fills the ring again at once.

use std::time::{Duration, Instant};

use rankwire_device::Urgency;

use super::State;

/// An application that takes no message for a whole period is computing. Each period costs the helper a look, so they
/// double while a stream lasts.
const FIRST_PERIOD: Duration = Duration::from_micros(200);
const LONGEST_PERIOD: Duration = Duration::from_micros(1_600);

#[derive(Default)]
pub(crate) struct DrainDelay {
    /// Until then a stalled writer wakes nobody, unless a collective is in progress. Then the helper looks.
    until: Option<Instant>,
    /// The length of the last period, or zero if the rings have been emptied since.
    period: Duration,
    /// The neighbours whose eager messages receives have taken since the last period began, by [`mark`].
    heard: u64,
}

/// Ranks that share a mark may hold each other back.
#[inline(always)]
fn mark(rank: u32) -> u64 {
    1 << (rank % 64)
}

impl DrainDelay {
    #[inline(always)]
    pub fn note_taken(&mut self, neighbour: u32) {
        self.heard |= mark(neighbour);
    }

    #[inline]
    pub fn is_running(&self) -> bool {
        self.until.is_some()
    }

    pub fn time_left(&self) -> Option<Duration> {
        self.until.map(|until| until.saturating_duration_since(Instant::now()))
    }
}

impl State {
    /// Whether the records in rings may wait for the application's next receives.
    #[inline]
    pub(super) fn is_excused(&self) -> bool {
        self.grace.is_running() && self.has_only_stalls_to_answer()
    }

    fn has_only_stalls_to_answer(&self) -> bool {
        self.helper_threshold() == Urgency::Stalled && self.device.peek_event().is_none()
    }

    /// Begins a period if all that waits is from neighbours that the application listens to, and says whether it did.
    /// The helper must hear of it.
    pub(super) fn begin_grace(&mut self) -> bool {
        if self.grace.is_running() || !self.has_only_stalls_to_answer() {
            return false;
        }
        let Self { intake, neighbours, grace, .. } = self;
        let is_heard =
            |from| neighbours.get(from).is_some_and(|&rank| grace.heard & mark(rank) != 0);
        if !intake.as_mut().is_some_and(|intake| intake.inbox.has_records_only_from(is_heard)) {
            grace.period = Duration::ZERO;
            return false;
        }
        let period = (grace.period * 2).clamp(FIRST_PERIOD, LONGEST_PERIOD);
        *grace = DrainDelay { until: Some(Instant::now() + period), period, heard: 0 };
        true
    }

    pub(super) fn end_grace_when_due(&mut self) {
        self.owes_look |= self.grace.until.take_if(|until| *until <= Instant::now()).is_some();
    }
}
