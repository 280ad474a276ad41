//! Sets another node's clock against the launcher's.

use std::time::Duration;

/// Two clocks drift apart by at most one part in this many.
const DRIFT: u64 = 5000;

/// How far a node's clock is ahead of ours, as bounds that every exchange narrows and time widens.
#[derive(Clone, Default)]
pub(super) struct Offset {
    bounds: Option<OffsetBounds>,
    nanos: i64,
}

#[derive(Clone, Copy)]
struct OffsetBounds {
    low: i64,
    high: i64,
    at_nanos: u64,
}

impl Offset {
    /// The node's clock read `theirs` at some time in the `round_trip` after ours read `asked`.
    pub fn observe(&mut self, asked: u64, theirs: u64, round_trip: Duration) {
        let mut high = theirs.wrapping_sub(asked) as i64;
        let mut low = high.saturating_sub(round_trip.as_nanos() as i64);
        if let Some(old) = self.bounds {
            let drift = (asked.saturating_sub(old.at_nanos) / DRIFT) as i64;
            let both = (low.max(old.low - drift), high.min(old.high + drift));
            // Bounds that exclude each other mean that a clock has jumped.
            if both.0 <= both.1 {
                (low, high) = both;
            }
        }
        self.bounds = Some(OffsetBounds { low, high, at_nanos: asked });
        // Daemons on the launcher's own machine share its clock, and so keep an exact zero.
        self.nanos = if (low..=high).contains(&0) { 0 } else { low.midpoint(high) };
    }

    /// Our reading at the time when theirs was `theirs`.
    pub fn to_local(&self, theirs: u64) -> u64 {
        theirs.saturating_sub_signed(self.nanos)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The error after exchanges whose legs take 20 to 520 us, with a clock that is `theirs`.
    fn error_nanos(theirs: impl Fn(u64) -> u64) -> u64 {
        let (mut offset, mut now) = (Offset::default(), 1_000_000_000_000);
        for round in 0..5000u64 {
            let leg = |prime: u64| 20_000 + round * prime % 11 * 50_000;
            let (out, back) = (leg(3), leg(7));
            offset.observe(now, theirs(now + out), Duration::from_nanos(out + back));
            now += 10_000_000;
        }
        offset.to_local(theirs(now)).abs_diff(now)
    }

    #[test]
    fn a_shared_clock_is_left_exact() {
        assert_eq!(error_nanos(|now| now), 0);
    }

    #[test]
    fn a_distant_and_drifting_clock_is_followed() {
        assert!(error_nanos(|now| now + 77_000_000_000 + now / 20_000) < 20_000);
        assert!(error_nanos(|now| now - 900_000_000_000 - now / 20_000) < 20_000);
    }
}
