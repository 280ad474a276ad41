//! What the data loop does between rounds. It polls only where that takes no time from a rank.
//!
//! A loop that yields its core to a rank gets it back only when that rank's time slice ends, and a message lies in its
//! ring until then. A loop that sleeps is woken by the message, and preempts the rank.

use std::time::Duration;

use rankwire_link::Time;

/// How long the loop goes on polling after the last thing that moved. A wake-up costs several times a message.
const POLLING_TIME: Duration = Duration::from_micros(500);
/// A yield this long means that the core is not spare after all. For [`CONTENDED_TIME`] the loop then does not poll.
const LONG_YIELD: Duration = Duration::from_micros(100);
const CONTENDED_TIME: Duration = Duration::from_millis(200);
/// A rank that rings again within this time is sending a burst, and this many such sleeps in a row show it.
const SHORT_SLEEP: Duration = Duration::from_micros(8);
const SHORT_SLEEPS: u32 = 3;
/// How long the rest of a burst is left to collect in its ring.
pub const BATCHING_TIME: Duration = Duration::from_micros(20);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Idle {
    Yield,
    /// Wait for the sockets for [`BATCHING_TIME`], and let no rank wake the loop.
    Batch,
    Sleep,
}

#[derive(Default)]
pub struct Idling {
    polling_until: Time,
    contended_until: Time,
    short_sleeps: u32,
}

impl Idling {
    /// `has_sent` and `has_received` say what the last round did.
    pub fn choose(
        &mut self,
        has_sent: bool,
        has_received: bool,
        has_spare_core: bool,
        now: Time,
    ) -> Idle {
        if has_sent || has_received {
            self.polling_until = now + POLLING_TIME;
        }
        if !has_sent || has_received {
            self.short_sleeps = 0;
        }
        if has_spare_core && (self.contended_until..self.polling_until).contains(&now) {
            Idle::Yield
        } else if self.short_sleeps >= SHORT_SLEEPS {
            Idle::Batch
        } else {
            Idle::Sleep
        }
    }

    pub fn note(&mut self, idle: Idle, start: Time, end: Time) {
        match idle {
            Idle::Yield if end - start >= LONG_YIELD => self.contended_until = end + CONTENDED_TIME,
            Idle::Sleep if end - start < SHORT_SLEEP => self.short_sleeps += 1,
            Idle::Sleep => self.short_sleeps = 0,
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const START: Time = Duration::from_secs(1);

    #[test]
    fn the_loop_polls_only_on_a_core_that_proves_to_be_spare() {
        let mut idling = Idling::default();
        assert_eq!(idling.choose(true, false, false, START), Idle::Sleep);
        assert_eq!(idling.choose(false, false, true, START), Idle::Yield);
        assert_eq!(idling.choose(false, false, true, START + POLLING_TIME), Idle::Sleep);
        idling.note(Idle::Yield, START, START + LONG_YIELD);
        assert_eq!(idling.choose(true, false, true, START + POLLING_TIME), Idle::Sleep);
    }

    #[test]
    fn the_first_messages_of_a_burst_wake_the_loop_and_the_rest_are_batched() {
        let mut idling = Idling::default();
        let mut after_round = |has_sent| {
            let idle = idling.choose(has_sent, false, false, START);
            idling.note(idle, START, START + SHORT_SLEEP / 2);
            idle
        };
        let chosen = [true, true, true, true, true, false].map(&mut after_round);
        let (sleep, batch) = (Idle::Sleep, Idle::Batch);
        assert_eq!(chosen, [sleep, sleep, sleep, batch, batch, sleep]);
    }
}
