//! What a rank publishes about itself, for its daemon to read without interrupting the rank.

use std::sync::atomic::Ordering::SeqCst;

use super::{AtomicU64, SharedMemory};

pub(super) const BOARD_BYTES: usize = 256;

/// One word of a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BoardField {
    /// The number of the daemon's latest request for a report. The daemon then wakes the helper, which answers.
    ReportWanted,
    /// Not 0 while the rank has finalized and waits for the others to leave too.
    AwaitsPeers,
    /// Not 0 once that wait is over. The daemon sets it, and then wakes the rank.
    FinalizeWaitEnded,
    /// On a crowded node, the nanoseconds for which the job's ranks have run on one CPU. Each CPU's sum is on the board
    /// of the rank with its number.
    CpuTime,
    /// Not 0 while a future of the rank is pending, and different after each thing that happens to the rank.
    FuturesStamp,
    /// Not 0 once the rank's process has ended or closed its socket, so that its locks may be taken. The daemon sets it.
    HasEnded,
    /// Not 0 once the program may close the library's descriptors, since it has finalized.
    MayCloseDescriptors,
    /// [`Board::CLOSED_DESCRIPTORS`] if the rank exits because the program closed one earlier.
    ClosedDescriptors,
    /// One more than the code with which a task of `srun` is to exit. The daemon sets it before it closes the socket.
    TaskExit,
}

#[derive(Clone)]
pub struct Board(pub(super) SharedMemory);

impl Board {
    /// A value that a stray write is unlikely to leave, so that the program is not blamed for the wrong fault.
    pub const CLOSED_DESCRIPTORS: u64 = u64::from_le_bytes(*b"closedfd");

    #[inline]
    pub fn word(&self, field: BoardField) -> &AtomicU64 {
        self.0.word(field as usize * 8)
    }

    pub fn get(&self, field: BoardField) -> u64 {
        self.word(field).load(SeqCst)
    }

    pub fn set(&self, field: BoardField, value: u64) {
        self.word(field).store(value, SeqCst);
    }
}
