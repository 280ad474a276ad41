//! Tells a rank on a crowded node who had its core while it yielded: the job's other ranks, or an unrelated process.
//!
//! Each rank adds the time for which it has run to a sum for its CPU whenever it pauses. A rank that computes for
//! longer than a time slice has added nothing yet, and so counts as unrelated. Sleeping is better beside it too.

use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use rankwire_device::{Board, BoardField, Segment};
use rankwire_sys::affinity::current_cpu;

pub(super) struct CpuLedger {
    boards: Vec<Board>,
    running_since: Instant,
    /// The board of the CPU on which the rank last paused, and its sum at that time.
    paused_at: (usize, u64),
}

impl CpuLedger {
    pub fn new(segment: &Segment) -> Self {
        let boards = (0..segment.ranks().len()).map(|local| segment.board(local)).collect();
        Self { boards, running_since: Instant::now(), paused_at: (0, 0) }
    }

    pub fn stop_running(&mut self, now: Instant) {
        let index = current_cpu() as usize % self.boards.len();
        let ran = (now - std::mem::replace(&mut self.running_since, now)).as_nanos() as u64;
        let before = self.boards[index].word(BoardField::CpuTime).fetch_add(ran, Relaxed);
        self.paused_at = (index, before.wrapping_add(ran));
    }

    /// Gives the time for which other ranks have run on that CPU since [`CpuLedger::stop_running`].
    pub fn start_running(&mut self, now: Instant) -> Duration {
        self.running_since = now;
        let (index, before) = self.paused_at;
        Duration::from_nanos(self.boards[index].get(BoardField::CpuTime).wrapping_sub(before))
    }
}
