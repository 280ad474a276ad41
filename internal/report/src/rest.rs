//! Whether a rank is worth asking for a report, as far as its shared memory shows.

use std::time::{Duration, Instant};

/// A rank with pending futures may be computing, or waiting for a timer. So it is taken for waiting, and disturbed by
/// requests for reports, only once nothing has happened to it for this long.
const QUIET_TIME: Duration = Duration::from_secs(4);

/// Follows one rank from look to look.
#[derive(Clone, Default)]
pub struct RestObserver {
    /// The rank's stamp for its futures, and when that was first seen.
    last: Option<(u64, Instant)>,
}

impl RestObserver {
    /// If a thread of the rank sleeps in the library, or its futures have long been pending: a number that changes when
    /// that ends. The first two arguments are from the rank's bell and its board.
    pub fn look(&mut self, sleep_count: u32, futures_stamp: u64, now: Instant) -> Option<u64> {
        self.last.take_if(|(stamp, _)| *stamp != futures_stamp);
        let (_, since) = *self.last.get_or_insert((futures_stamp, now));
        let is_quiet = futures_stamp != 0 && now - since >= QUIET_TIME;
        (sleep_count % 2 == 1 || is_quiet).then(|| futures_stamp.wrapping_add(sleep_count.into()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn futures_count_as_waiting_only_after_a_quiet_time() {
        let (mut observer, start) = (RestObserver::default(), Instant::now());
        let looks = [(0, 0), (0, 2), (7, 2), (7, 3), (8, 4), (8, 5), (0, 6)];
        let rests = looks.map(|(stamp, at)| observer.look(2, stamp, start + QUIET_TIME * at));
        assert_eq!(rests, [None, None, None, Some(9), None, Some(10), None]);
        assert_eq!(observer.look(3, 0, start + QUIET_TIME * 6), Some(3));
    }
}
