//! A lock in shared memory that outlives a holder's death.
//!
//! The lock names its holder by its index on the node, and the daemon says when a rank has ended. A robust mutex would
//! hold a thread id, which ranks in different PID namespaces have in common: the kernel would then free the lock of a
//! live holder when a rank with the same id died while waiting for it.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::time::Duration;

use rankwire_sys::sync::{futex_wait, futex_wake_one};

use super::{BoardField, Segment};

/// The room that one lock takes, which keeps two of them off one cache line.
pub(super) const ACCUMULATE_LOCK_BYTES: usize = 128;
const FREE: u32 = 0;
/// Set beside the holder, which is its participant's number plus one, while some thread may be asleep.
const HAS_WAITERS: u32 = 1 << 31;
/// How often a waiter looks whether the holder has ended.
const CHECK_INTERVAL: Duration = Duration::from_millis(20);

/// Guards the items in a rank's windows that no one instruction can update.
pub struct AccumulateLock<'a> {
    pub(super) word: &'a AtomicU32,
    pub(super) segment: &'a Segment,
}

impl AccumulateLock<'_> {
    /// Calls `run`, which must not panic, under the lock. What a dead holder left half done stays so.
    #[inline]
    pub fn hold<T>(&self, run: impl FnOnce() -> T) -> T {
        let own = self.segment.participant() as u32 + 1;
        if self.word.compare_exchange(FREE, own, Acquire, Relaxed).is_err() {
            self.wait_and_take(own);
        }
        let result = run();
        if self.word.swap(FREE, Release) & HAS_WAITERS != 0 {
            futex_wake_one(self.word);
        }
        result
    }

    /// A release wakes one waiter. That cannot know whether others sleep, so it keeps [`HAS_WAITERS`] set. If it dies first,
    /// they wake by themselves.
    #[cold]
    fn wait_and_take(&self, mut own: u32) {
        loop {
            let seen = self.word.load(Relaxed);
            let replace = |new| self.word.compare_exchange(seen, new, Acquire, Relaxed).is_ok();
            if seen == FREE || self.has_ended(seen & !HAS_WAITERS) {
                if replace(own | seen & HAS_WAITERS) {
                    return;
                }
            } else if replace(seen | HAS_WAITERS) {
                futex_wait(self.word, seen | HAS_WAITERS, Some(CHECK_INTERVAL));
                own |= HAS_WAITERS;
            }
        }
    }

    fn has_ended(&self, holder: u32) -> bool {
        let local = holder.wrapping_sub(1) as usize;
        local < self.segment.ranks().len()
            && self.segment.board(local).get(BoardField::HasEnded) != 0
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use super::*;
    use crate::{JobShape, Settings};

    fn views_of_three_ranks() -> [Segment; 3] {
        let shape = JobShape {
            id: uuid::Uuid::nil(),
            node_names: vec!["a".into()],
            node_of_rank: vec![0; 3],
            settings: Settings::default(),
        };
        let segment = Segment::create(&shape, 0).unwrap();
        [0, 1, 2].map(|rank| segment.clone().for_process_of(rank))
    }

    #[test]
    fn a_lock_is_taken_from_its_holder_only_once_that_rank_has_ended() {
        let ([holder, bystander, waiter], (taken, takings)) =
            (views_of_three_ranks(), mpsc::channel());
        let lock = holder.accumulate_lock(0);
        lock.word.store(lock.hold(|| lock.word.load(Relaxed)), Relaxed);
        std::thread::spawn(move || {
            (0..2).try_for_each(|turn| waiter.accumulate_lock(0).hold(|| taken.send(turn)))
        });
        bystander.board(1).set(BoardField::HasEnded, 1);
        assert!(takings.recv_timeout(5 * CHECK_INTERVAL).is_err());
        holder.board(0).set(BoardField::HasEnded, 1);
        for turn in 0..2 {
            assert_eq!(takings.recv_timeout(Duration::from_secs(60)), Ok(turn));
        }
    }

    #[test]
    fn no_two_ranks_hold_a_lock_at_once() {
        let (views, count) = (views_of_three_ranks(), AtomicU32::new(0));
        let add = || {
            let before = count.load(Relaxed);
            std::thread::yield_now();
            count.store(before + 1, Relaxed);
        };
        std::thread::scope(|scope| {
            for view in &views {
                scope.spawn(move || (0..100).for_each(|_| view.accumulate_lock(1).hold(add)));
            }
        });
        assert_eq!(count.into_inner(), 300);
    }
}
