//! What the data loop does between rounds. It polls only where that takes no time from a rank that computes.
//!
//! A loop that yields its core to such a rank gets it back only when that rank's time slice ends, and a message lies in
//! its ring until then. A loop that sleeps is woken by the message, and preempts the rank. But a wake-up costs several
//! times a message, so the loop does poll on a spare core, and while its ranks do nothing but communicate.

use std::time::Duration;

use rankwire_link::Time;

/// How long the loop goes on polling after the last thing that moved.
const POLLING_TIME: Duration = Duration::from_micros(500);
/// A longer pause means that a rank has computed. After such a yield, the loop does not poll for [`CONTENDED_TIME`].
const LONG_PAUSE: Duration = Duration::from_micros(150);
const CONTENDED_TIME: Duration = Duration::from_millis(50);
/// This many shorter sleeps in a row show that the ranks only communicate.
const SHORT_SLEEPS: u32 = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Idle {
    Yield,
    Sleep,
}

#[derive(Default)]
pub struct Idling {
    polling_until: Time,
    contended_until: Time,
    short_sleeps: u32,
    /// When the last long yield ended.
    long_yield_at: Option<Time>,
}

impl Idling {
    pub fn choose(&mut self, has_moved: bool, has_spare_core: bool, now: Time) -> Idle {
        if has_moved {
            self.polling_until = now + POLLING_TIME;
        }
        let may_poll = has_spare_core || self.short_sleeps >= SHORT_SLEEPS;
        let is_due = (self.contended_until..self.polling_until).contains(&now);
        if may_poll && is_due { Idle::Yield } else { Idle::Sleep }
    }

    pub fn note(&mut self, idle: Idle, start: Time, end: Time) {
        if end - start < LONG_PAUSE {
            self.short_sleeps = self.short_sleeps.saturating_add(u32::from(idle == Idle::Sleep));
            return;
        }
        self.short_sleeps = 0;
        // A single long yield may be the kernel's own work.
        if idle == Idle::Yield
            && self.long_yield_at.replace(end).is_some_and(|last| start - last < CONTENDED_TIME)
        {
            self.contended_until = end + CONTENDED_TIME;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const START: Time = Duration::from_secs(1);

    #[test]
    fn the_loop_polls_on_a_spare_core_until_that_proves_to_be_shared() {
        let mut idling = Idling::default();
        assert_eq!(idling.choose(true, false, START), Idle::Sleep);
        assert_eq!(idling.choose(false, true, START + POLLING_TIME), Idle::Sleep);
        let chosen = [1, 2].map(|count| {
            let end = START + count * LONG_PAUSE;
            idling.note(Idle::Yield, end - LONG_PAUSE, end);
            idling.choose(true, true, end)
        });
        assert_eq!(chosen, [Idle::Yield, Idle::Sleep]);
    }

    #[test]
    fn on_a_shared_core_the_loop_polls_only_while_no_rank_computes() {
        let mut idling = Idling::default();
        for _ in 0..SHORT_SLEEPS {
            assert_eq!(idling.choose(true, false, START), Idle::Sleep);
            idling.note(Idle::Sleep, START, START + LONG_PAUSE / 2);
        }
        assert_eq!(idling.choose(true, false, START), Idle::Yield);
        idling.note(Idle::Yield, START, START + LONG_PAUSE);
        assert_eq!(idling.choose(true, false, START + LONG_PAUSE), Idle::Sleep);
    }
}
