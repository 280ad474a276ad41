//! Pieces of shared memory for bulk data between a rank and its daemon, which sockets read and write in place.

use super::{SharedMemory, Span};
use crate::Violation;
use crate::limits::{PIECE_BYTES, PIECES_PER_LINK, POOL_PIECES};

pub(super) const POOL_BYTES: usize = POOL_PIECES * PIECE_BYTES;

#[derive(Clone)]
pub struct Pool {
    memory: SharedMemory,
}

impl Pool {
    pub(super) fn new(segment: &SharedMemory, offset: usize) -> Self {
        Self { memory: segment.window(offset, POOL_BYTES) }
    }

    /// The first `len` bytes of a piece. Both numbers may come from a header.
    #[inline]
    pub fn piece(&self, piece: usize, len: usize) -> Result<Span<'_>, Violation> {
        if piece >= POOL_PIECES || len > PIECE_BYTES {
            return Err(Violation("a piece that the pool does not have"));
        }
        Ok(self.memory.span(piece * PIECE_BYTES, len))
    }
}

/// The pool owner's private record of which node each piece is in use for.
pub struct PieceHolders([Option<u32>; POOL_PIECES]);

impl Default for PieceHolders {
    fn default() -> Self {
        Self([None; POOL_PIECES])
    }
}

impl PieceHolders {
    /// The lowest free piece, which is the likeliest to be in cache, unless `node` has its share.
    pub fn take(&mut self, node: u32) -> Option<usize> {
        let free = self.0.iter().position(Option::is_none);
        let piece = free.filter(|_| self.held_for(node) < PIECES_PER_LINK)?;
        self.0[piece] = Some(node);
        Some(piece)
    }

    pub fn give_back(&mut self, piece: usize) -> Result<(), Violation> {
        let holder = self.0.get_mut(piece).and_then(Option::take);
        holder.map(drop).ok_or(Violation("a piece freed that was not in use"))
    }

    pub fn held(&self) -> usize {
        self.0.iter().flatten().count()
    }

    pub fn held_for(&self, node: u32) -> usize {
        self.0.iter().filter(|&&holder| holder == Some(node)).count()
    }
}
