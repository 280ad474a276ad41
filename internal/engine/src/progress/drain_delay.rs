//! Lets a full ring hold its writer back, for as long as the application keeps taking that writer's messages.
//!
//! Emptying a full ring into unmatched memory frees a writer whose reader computes. But where the reader is merely the
//! slower of the two, it adds a copy to the slower side, and the writer fills the ring again at once.

use std::time::{Duration, Instant};

use crate::transport::Endpoint;

/// An application that takes no message for a whole period is computing. Each period costs the helper a look, so they
/// double while a stream lasts.
const FIRST_PERIOD: Duration = Duration::from_micros(200);
const LONGEST_PERIOD: Duration = Duration::from_micros(1_600);

#[derive(Default)]
pub(super) struct DrainDelay {
    /// Until then a stalled writer wakes nobody, unless a collective is in progress. Then the helper looks.
    until: Option<Instant>,
    /// The length of the last period, or zero if the rings have been emptied since.
    period: Duration,
}

impl DrainDelay {
    #[inline(always)]
    pub fn is_running(&self) -> bool {
        self.until.is_some()
    }

    pub fn time_left(&self) -> Option<Duration> {
        self.until.map(|until| until.saturating_duration_since(Instant::now()))
    }

    /// Begins a period if all that waits is from neighbours that the application listens to, and says whether it did.
    pub fn begin(&mut self, endpoint: &mut Endpoint) -> bool {
        if !endpoint.has_records_only_from_heard() {
            self.period = Duration::ZERO;
            return false;
        }
        endpoint.protocol.receiver.budget.forget_heard();
        self.period = (self.period * 2).clamp(FIRST_PERIOD, LONGEST_PERIOD);
        self.until = Some(Instant::now() + self.period);
        true
    }

    pub fn end_when_due(&mut self) -> bool {
        self.until.take_if(|until| *until <= Instant::now()).is_some()
    }
}
