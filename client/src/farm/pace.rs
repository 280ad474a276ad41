//! How many tasks a worker gets at a time.
//!
//! A message costs microseconds, so short tasks travel in batches. But a task that waits in one worker's batch cannot go
//! to another that is free, so a batch is meant to last only milliseconds, and a worker hands back the rest of one that
//! lasts much longer.

use std::time::Duration;

/// The root deals on a core that it shares with its own worker, so an answer can take a time slice.
const BATCH_TIME: Duration = Duration::from_millis(4);
/// A worker begins no more tasks of a batch after this.
pub(super) const BATCH_TIME_LIMIT: Duration = Duration::from_millis(10);
const MAX_BATCH_TASKS: usize = 256;
/// Of a batch's tasks and results together. Beyond this, the cost of a message no longer counts.
const BATCH_BYTES: usize = 64 << 10;
/// A worker whose tasks are shorter than this has its next batch in advance.
const SHORT_TASK: Duration = Duration::from_millis(20);

#[derive(Clone, Copy)]
pub(super) struct Pace {
    pub batch_tasks: usize,
    /// How many batches the worker may have in flight.
    pub batches: usize,
}

impl Pace {
    pub const FIRST: Self = Self { batch_tasks: 1, batches: 1 };

    /// Learns from `tasks` that have been done. A batch at most doubles, since a few short tasks prove little.
    pub fn update(&mut self, tasks: usize, time: Duration, bytes: usize) {
        let tasks = tasks.clamp(1, MAX_BATCH_TASKS);
        let by_time = BATCH_TIME.as_nanos() * tasks as u128 / time.as_nanos().max(1);
        let by_bytes = BATCH_BYTES * tasks / bytes.max(1);
        let most = (2 * self.batch_tasks).min(MAX_BATCH_TASKS);
        self.batch_tasks = (by_time as usize).min(by_bytes).clamp(1, most);
        self.batches = if time < SHORT_TASK * tasks as u32 { 2 } else { 1 };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn settled(task_time: Duration, task_bytes: usize) -> (usize, usize) {
        let mut pace = Pace::FIRST;
        for _ in 0..20 {
            let tasks = pace.batch_tasks;
            pace.update(tasks, task_time * tasks as u32, task_bytes * tasks);
            assert!(pace.batch_tasks <= 2 * tasks);
        }
        (pace.batch_tasks, pace.batches)
    }

    #[test]
    fn only_short_and_small_tasks_are_batched() {
        assert_eq!(settled(Duration::ZERO, 8), (MAX_BATCH_TASKS, 2));
        assert_eq!(settled(Duration::from_micros(100), 8), (40, 2));
        assert_eq!(settled(Duration::ZERO, 1 << 20), (1, 2));
        assert_eq!(settled(Duration::from_secs(1), 8), (1, 1));
    }
}
