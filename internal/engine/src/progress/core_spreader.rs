//! Keeps a node's ranks spread over its cores without binding them.
//!
//! The scheduler wakes a thread on its waker's core, and is slow to separate two threads that keep yielding to each
//! other. So a thread that finds itself sharing a core moves to another within its mask, by narrowing the mask for one
//! call. A thread whose mask the program has set is left alone.

use std::time::{Duration, Instant};

use rankwire_device::Segment;
use rankwire_sys::affinity::{CpuMask, current_cpu};

/// A yield that takes longer than this has let another thread run.
pub(super) const LONE_YIELD: Duration = Duration::from_nanos(1_500);
/// This many such yields in a row mean that the core is shared.
const SHARED_YIELDS: u32 = 8;
/// The pause between moves doubles while the scheduler keeps undoing them, since the scheduler may have a reason.
const MIN_PAUSE: Duration = Duration::from_millis(1);
const MAX_PAUSE: Duration = Duration::from_millis(256);

#[derive(Default)]
pub(super) struct CoreSpreader {
    /// The mask that the process was given.
    given: Option<CpuMask>,
    /// This rank's CPU within that mask. Ranks of one node take consecutive CPUs, and each job starts at another.
    target: u32,
    shared_yields: u32,
    pause: Duration,
    moved_at: Option<Instant>,
}

impl CoreSpreader {
    pub fn new(segment: &Segment, rank: u32) -> Self {
        let placement = segment.placement();
        let given = CpuMask::at_load();
        let index = usize::from(placement.shape().id.as_bytes()[0]) + placement.local_index(rank);
        let target = given.map_or(0, |mask| mask.cpus()[index % mask.count()]);
        Self { given, target, ..Self::default() }
    }

    /// Takes note of a yield that gave the core to no thread that computes.
    pub fn note_yield(&mut self, took: Duration, now: Instant) {
        if self.is_due(took, now) && self.move_to_target() {
            self.note_move(now);
        }
    }

    fn is_due(&mut self, took: Duration, now: Instant) -> bool {
        self.shared_yields = if took > LONE_YIELD { self.shared_yields + 1 } else { 0 };
        if self.shared_yields < SHARED_YIELDS {
            return false;
        }
        self.shared_yields = 0;
        self.moved_at.is_none_or(|moved| now - moved >= self.pause)
    }

    fn note_move(&mut self, now: Instant) {
        let was_undone =
            self.moved_at.replace(now).is_some_and(|moved| now - moved < 4 * self.pause);
        self.pause = if was_undone { MAX_PAUSE.min(2 * self.pause) } else { MIN_PAUSE };
    }

    /// Says whether this thread moved.
    fn move_to_target(&self) -> bool {
        let has_mask = |mask| CpuMask::of_this_thread().is_ok_and(|own| own == mask);
        let only_target = CpuMask::of(&[self.target]);
        let Some(given) = self.given else { return false };
        current_cpu() != self.target
            && has_mask(given)
            && only_target.apply().is_ok()
            // The move can take a time slice, in which another thread may have set this thread's mask.
            && has_mask(only_target)
            && given.apply().is_ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SHARED: Duration = Duration::from_micros(3);

    #[test]
    fn only_a_run_of_shared_yields_calls_for_a_move() {
        let (mut core_spreader, now) = (CoreSpreader::default(), Instant::now());
        for _ in 0..3 {
            assert!((1..SHARED_YIELDS).all(|_| !core_spreader.is_due(SHARED, now)));
            assert!(!core_spreader.is_due(Duration::ZERO, now));
        }
        assert_eq!((0..SHARED_YIELDS).filter(|_| core_spreader.is_due(SHARED, now)).count(), 1);
    }

    #[test]
    fn moves_that_are_always_undone_become_rare() {
        let (mut core_spreader, start, mut moves) = (CoreSpreader::default(), Instant::now(), 0);
        for now in (0..100_000).map(|step| start + step * Duration::from_micros(10)) {
            if core_spreader.is_due(SHARED, now) {
                core_spreader.note_move(now);
                moves += 1;
            }
        }
        assert_eq!(moves, 11, "in one second");
    }

    #[test]
    fn a_thread_is_moved_only_under_the_given_mask_and_keeps_that_mask() {
        let given = CpuMask::of_this_thread().unwrap();
        assert_eq!(CpuMask::at_load(), Some(given));
        let spreader = |target| CoreSpreader { given: Some(given), target, ..Default::default() };
        let (first, last) = (given.cpus()[0], given.cpus()[given.count() - 1]);
        let has_moved = (0..100).any(|turn| spreader([first, last][turn % 2]).move_to_target());
        assert_eq!((has_moved, CpuMask::of_this_thread().unwrap()), (first != last, given));

        let own = CpuMask::of(&[first]);
        own.apply().unwrap();
        assert!(!spreader(last).move_to_target());
        assert_eq!((CpuMask::of_this_thread().unwrap(), CpuMask::at_load()), (own, Some(given)));
    }
}
