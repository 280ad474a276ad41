//! The lock on one rank's part of a window, as it lies in the node's shared memory.
//!
//! ```text
//! | the exclusive holder's rank + 1 | whether ranks are queued | a bit for each rank that holds it shared ... |
//! ```
//!
//! Every hold names its rank, so the part's owner can take back what a dead rank held, at whatever step it died. A
//! taker marks itself and then looks for the others, so of two that conflict at least one gives way.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::SeqCst;

use rankwire_sys::memory::SharedMemory;
use serde::{Deserialize, Serialize};

const WRITER: usize = 0;
const QUEUED: usize = 8;
const READERS: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum LockKind {
    Shared,
    Exclusive,
}

/// Ranks here are ranks of the window.
pub(crate) struct LockWords {
    memory: SharedMemory,
    ranks: usize,
}

impl LockWords {
    /// The room for one lock in a window of this many ranks. It keeps two locks off one cache line.
    pub fn bytes(ranks: usize) -> usize {
        (READERS + ranks.div_ceil(64) * 8).next_multiple_of(128)
    }

    pub fn at(memory: &SharedMemory, offset: usize, ranks: usize) -> Self {
        Self { memory: memory.window(offset, Self::bytes(ranks)), ranks }
    }

    fn readers(&self) -> &[AtomicU64] {
        self.memory.words(READERS, self.ranks.div_ceil(64))
    }

    /// A failure may have made another taker fail too, so the part's owner must hear of it.
    pub(super) fn try_take(&self, rank: usize, kind: LockKind) -> bool {
        let writer = self.memory.word(WRITER);
        let is_taken = match kind {
            LockKind::Shared => {
                self.readers()[rank / 64].fetch_or(1 << (rank % 64), SeqCst);
                writer.load(SeqCst) == 0
            }
            LockKind::Exclusive => {
                writer.compare_exchange(0, rank as u64 + 1, SeqCst, SeqCst).is_ok()
                    && self.readers().iter().all(|word| word.load(SeqCst) == 0)
            }
        };
        if !is_taken {
            self.release(rank);
        }
        is_taken
    }

    /// Gives back whatever `rank` holds.
    pub(super) fn release(&self, rank: usize) {
        let writer = self.memory.word(WRITER);
        if writer.load(SeqCst) == rank as u64 + 1 {
            writer.store(0, SeqCst);
        } else {
            self.readers()[rank / 64].fetch_and(!(1 << (rank % 64)), SeqCst);
        }
    }

    /// While this holds, only the part's owner hands the lock out, and it must hear of each release.
    pub(super) fn has_queue(&self) -> bool {
        self.memory.word(QUEUED).load(SeqCst) != 0
    }

    pub(super) fn set_queue(&self, has_queue: bool) {
        self.memory.word(QUEUED).store(has_queue.into(), SeqCst);
    }

    pub(super) fn holders(&self) -> (LockKind, Vec<usize>) {
        let writer = (self.memory.word(WRITER).load(SeqCst) as usize).checked_sub(1);
        let reads = |rank: &usize| self.readers()[rank / 64].load(SeqCst) >> (rank % 64) & 1 == 1;
        match writer.filter(|&rank| rank < self.ranks) {
            Some(rank) => (LockKind::Exclusive, vec![rank]),
            None => (LockKind::Shared, (0..self.ranks).filter(reads).collect()),
        }
    }
}
