//! Where a rank's unacknowledged records lie in a loan's memory.

use std::collections::VecDeque;

use bytemuck::Zeroable;
use rankwire_device::Span;

use super::end::Refusal;
use super::memory::{FrameCount, LoanMemory};
use super::{HEAD_BYTES, MAX_RECORD_BYTES, RecordHead, WRAP};

/// Only acknowledgements may use the last of a log, so that two full logs do not wait for each other.
pub(super) const RESERVED_BYTES: usize = 32 << 10;

/// How much is logged before an acknowledgement is asked for, if none comes with a frame that goes the other way.
#[inline]
pub(super) fn acknowledgement_bytes(memory: &LoanMemory) -> usize {
    (memory.log_bytes() / 32).max(256 << 10)
}

#[derive(Default)]
pub(super) struct Log {
    first: FrameCount,
    /// Of each unacknowledged record.
    offsets: VecDeque<u32>,
    /// Where the newest record ends.
    end: usize,
    /// Where the records ended before the last wrap.
    wrapped_at: usize,
}

impl Log {
    /// The number that the next frame gets.
    #[inline]
    pub fn next(&self) -> FrameCount {
        self.first.plus(self.offsets.len())
    }

    /// What the unacknowledged records take.
    #[inline]
    pub fn bytes(&self) -> usize {
        match self.offsets.front().map(|&it| it as usize) {
            None => 0,
            Some(oldest) if oldest < self.end => self.end - oldest,
            Some(oldest) => self.wrapped_at - oldest + self.end,
        }
    }

    /// Logs a record if that leaves `spare` bytes free, and gives its offset. `fill` writes its payload.
    #[inline]
    pub fn append(
        &mut self,
        memory: &LoanMemory,
        head: &RecordHead,
        spare: usize,
        fill: impl FnOnce(Span<'_>),
    ) -> Result<usize, Refusal> {
        if memory.is_sealed() {
            return Err(Refusal::Sealed);
        }
        let payload_bytes = head.header.payload_len();
        let bytes = HEAD_BYTES + payload_bytes;
        let offset = self.place(memory, bytes + spare).ok_or(Refusal::Full)?;
        memory.log(offset, HEAD_BYTES).write(bytemuck::bytes_of(head));
        fill(memory.log(offset + HEAD_BYTES, payload_bytes));
        memory.mark_initialised(offset, bytes);
        if !memory.commit_logged(head.number) {
            return Err(Refusal::Sealed);
        }
        self.offsets.push_back(offset as u32);
        if offset == 0 {
            self.wrapped_at = self.end;
        }
        self.end = offset + bytes;
        Ok(offset)
    }

    #[inline]
    fn place(&self, memory: &LoanMemory, bytes: usize) -> Option<usize> {
        let Some(oldest) = self.offsets.front().map(|&it| it as usize) else { return Some(0) };
        if self.end < oldest {
            return (self.end + bytes < oldest).then_some(self.end);
        }
        // There is always room left for the mark of a wrap.
        let fits = self.end + bytes + HEAD_BYTES <= memory.log_bytes();
        // The log starts again as soon as its front has ample room, so that it touches little more memory than is in
        // flight. An acknowledgement has been asked for before that room is used up.
        let ample = acknowledgement_bytes(memory) + MAX_RECORD_BYTES + 2 * RESERVED_BYTES;
        if bytes < oldest && (!fits || oldest >= ample + 2 * (self.end - oldest)) {
            let mark = RecordHead { flags: WRAP, ..RecordHead::zeroed() };
            memory.log(self.end, HEAD_BYTES).write(bytemuck::bytes_of(&mark));
            return Some(0);
        }
        fits.then_some(self.end)
    }

    /// Frees the records below `count`. False if some of those were never logged.
    #[inline]
    pub fn acknowledge(&mut self, memory: &LoanMemory, count: FrameCount) -> bool {
        match count.since(self.first) {
            Some(0) => true,
            Some(frames) if frames <= self.offsets.len() => {
                self.offsets.drain(..frames);
                self.first = count;
                memory.set_oldest(count, self.offsets.front().map_or(0, |&it| it as usize));
                true
            }
            _ => false,
        }
    }
}
