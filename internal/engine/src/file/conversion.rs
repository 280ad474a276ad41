//! Transfers whose items have another form in the file than in memory.
//!
//! They pass through one buffer, a piece at a time, so their memory is bounded. Conversions run on the thread that
//! makes the file calls, and so never under the engine's lock.

use std::ops::Range;

use super::shared::{FileTransfer, OpenFile};
use super::{Direction, Disk, independent, two_phase};
use crate::buffer::{Footprint, Region};
use crate::error::{Result, out_of_memory};
use crate::protocol::fingerprint::Fingerprint;

/// The most that is converted at once, unless the file's hints ask for less.
const PIECE_BYTES: usize = 4 << 20;

type MovePiece = unsafe fn(&Disk, &FileTransfer, &Footprint) -> Result<usize>;

/// The items of one transfer, and their memory. Offsets count bytes of the items' packed form in the file.
pub trait Conversion: Send {
    fn file_bytes(&self) -> usize;

    /// The size in the file of the largest item.
    fn largest_item_bytes(&self) -> usize;

    /// Where the item begins that `offset` lies in: in the file's packed form, and in that of memory.
    fn item_start(&self, offset: usize) -> (usize, usize);

    /// Fills `piece` with the whole items from `offset` on.
    fn encode(&mut self, offset: usize, piece: &mut [u8]) -> Result<()>;

    /// Stores the whole items of `piece`, which begin at `offset`.
    fn decode(&mut self, offset: usize, piece: &mut [u8]) -> Result<()>;
}

/// A transfer's progress through its pieces.
pub(super) struct Pieces<'a> {
    file: &'a OpenFile,
    transfer: &'a FileTransfer,
    conversion: &'a mut dyn Conversion,
    footprint: Footprint,
    buffer: Vec<u8>,
    /// What is still to move. A read that meets the end of the file empties it.
    rest: Range<usize>,
}

impl<'a> Pieces<'a> {
    pub fn new(
        file: &'a OpenFile,
        transfer: &'a FileTransfer,
        conversion: &'a mut dyn Conversion,
        offset: u64,
    ) -> Result<Self> {
        let rest = 0..conversion.file_bytes();
        let footprint = transfer.locate_bytes(file, offset, rest.end)?;
        let limit = transfer.hints.bounce_bytes().min(PIECE_BYTES);
        let (len, mut buffer) =
            (limit.max(conversion.largest_item_bytes()).min(rest.end), Vec::new());
        let reserved = buffer.try_reserve_exact(len);
        reserved.map_err(|_| out_of_memory("converting a file's data", len as u64))?;
        buffer.resize(len, 0);
        Ok(Self { file, transfer, conversion, footprint, buffer, rest })
    }

    /// Gives the number of bytes of memory that moved.
    pub fn move_alone(mut self) -> Result<usize> {
        let (disk, FileTransfer { atomic, direction, .. }) = (&self.file.disk, self.transfer);
        if *atomic && !self.rest.is_empty() {
            let span = self.footprint.span();
            disk.access(span, *direction, true, || self.move_each(independent::move_bytes))
        } else {
            self.move_each(independent::transfer)
        }
    }

    fn move_each(&mut self, move_piece: MovePiece) -> Result<usize> {
        while !self.rest.is_empty() {
            let footprint = self.begin_piece()?;
            let piece = self.transfer.through(Region::of_mut(&mut self.buffer));
            // SAFETY: the buffer is not used meanwhile, and holds any piece.
            let moved = unsafe { move_piece(&self.file.disk, &piece, &footprint) }?;
            self.end_piece(footprint.size(), moved)?;
        }
        Ok(self.memory_bytes_moved())
    }

    /// As [`Pieces::move_alone`], with a collective transfer for each piece of the rank that has most. Whatever fails
    /// on one rank fails the call on all.
    pub fn move_together(
        pieces: Result<Self>,
        file: &OpenFile,
        transfer: &FileTransfer,
        step: Fingerprint,
    ) -> Result<usize> {
        let (ranks, call) = (&file.ranks, transfer.call);
        let mut pieces = ranks.confirm(step, pieces, call)?;
        // In atomic mode a rank must lock all its bytes at once.
        if transfer.atomic {
            return ranks.confirm(step, pieces.move_alone(), call);
        }
        loop {
            let footprint = pieces.begin_piece();
            let len = footprint.as_ref().map_or(0, Footprint::size);
            let piece = transfer.through(Region::of_mut(&mut pieces.buffer));
            // SAFETY: the buffer is not used meanwhile, and holds any piece.
            let moved = unsafe { two_phase::transfer(file, &piece, footprint, step) }?;
            let has_more = pieces.end_piece(len, moved).map(|()| !pieces.rest.is_empty());
            if !ranks.exchange(step, has_more, call)?.contains(&true) {
                return Ok(pieces.memory_bytes_moved());
            }
        }
    }

    /// Gives the next piece's place in the file. A write's piece is in the buffer then.
    fn begin_piece(&mut self) -> Result<Footprint> {
        let Range { start, end } = self.rest;
        if start == end {
            return Ok(Footprint::EMPTY);
        }
        let (end, _) = self.conversion.item_start(end.min(start + self.buffer.len()));
        if self.transfer.direction == Direction::Write {
            self.conversion.encode(start, &mut self.buffer[..end - start])?;
        }
        Ok(self.footprint.clip(start..end))
    }

    fn end_piece(&mut self, len: usize, moved: usize) -> Result<()> {
        let start = self.rest.start;
        let (end, _) = self.conversion.item_start(start + moved);
        self.rest = end..if moved < len { end } else { self.rest.end };
        if self.transfer.direction == Direction::Read && end > start {
            self.conversion.decode(start, &mut self.buffer[..end - start])?;
        }
        Ok(())
    }

    fn memory_bytes_moved(&self) -> usize {
        self.conversion.item_start(self.rest.start).1
    }
}
