//! Keeps a node's ranks spread over its cores without binding them.
//!
//! The scheduler wakes a thread on its waker's core, and is slow to part two that keep yielding to each other. So a rank
//! that finds itself taking turns goes to a core of its own choosing, and is then free to be moved again.

use std::time::{Duration, Instant};

use rankwire_device::Segment;
use rankwire_sys::affinity::{CpuMask, current_cpu};

/// A yield that takes longer than this has let another thread run.
const LONE_YIELD: Duration = Duration::from_nanos(1_500);
/// This many of those in a row are no accident.
const SHARED_YIELDS: u32 = 8;
/// The pause between moves doubles while the scheduler keeps undoing them, since it may know better.
const MIN_PAUSE: Duration = Duration::from_millis(1);
const MAX_PAUSE: Duration = Duration::from_millis(256);

#[derive(Default)]
pub(super) struct CoreSpreader {
    /// Ranks of one node have consecutive seats, and each job starts elsewhere.
    seat: usize,
    /// The core that the seat came to when it was last looked up.
    core: Option<u32>,
    shared_yields: u32,
    pause: Duration,
    moved_at: Option<Instant>,
}

impl CoreSpreader {
    pub fn new(segment: &Segment, rank: u32) -> Self {
        let placement = segment.placement();
        let first_seat = usize::from(placement.shape().id.as_bytes()[0]);
        Self { seat: first_seat + placement.local_index(rank), ..Self::default() }
    }

    /// Takes note of a yield that gave the core to no thread that computes.
    pub fn note_yield(&mut self, took: Duration, now: Instant) {
        if self.is_due(took, now) && self.go() {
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

    /// Says whether this thread was elsewhere.
    fn go(&mut self) -> bool {
        let here = current_cpu();
        if self.core == Some(here) {
            return false;
        }
        let Ok(allowed) = CpuMask::of_this_thread() else { return false };
        self.core = Some(allowed.cpus()[self.seat % allowed.count()]);
        let Some(core) = self.core.filter(|&core| core != here) else { return false };
        // The first call returns on that core. If it fails, the thread stays as it was.
        CpuMask::of(&[core]).apply().and_then(|()| allowed.apply()).is_ok()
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
    fn a_move_leaves_the_thread_free_to_run_where_it_could() {
        let allowed = CpuMask::of_this_thread().unwrap();
        for seat in 0..4 {
            let mut core_spreader = CoreSpreader { seat, ..CoreSpreader::default() };
            core_spreader.go();
            assert!(allowed.cpus().contains(&core_spreader.core.unwrap()));
            assert_eq!(CpuMask::of_this_thread().unwrap(), allowed);
        }
    }
}
