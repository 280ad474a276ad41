//! Payloads that wait in the daemon's own memory, because their rank has neither ring room nor a free piece.
//!
//! Credit bounds their total. They are kept in chunks, so that memory is freed as the queue drains.

use std::collections::VecDeque;

const CHUNK_BYTES: usize = 64 << 10;

/// A queue of bytes in which each pushed run stays contiguous.
#[derive(Default)]
pub struct Spill {
    chunks: VecDeque<Vec<u8>>,
    /// How many bytes of the first chunk have been popped.
    taken: usize,
}

impl Spill {
    pub fn push(&mut self, bytes: &[u8]) {
        if self.chunks.back().is_none_or(|last| last.capacity() - last.len() < bytes.len()) {
            self.chunks.push_back(Vec::with_capacity(bytes.len().max(CHUNK_BYTES)));
        }
        self.chunks.back_mut().expect("a chunk has room").extend_from_slice(bytes);
    }

    /// The next `length` bytes, which must all belong to one run.
    pub fn front(&self, length: usize) -> &[u8] {
        &self.chunks[0][self.taken..][..length]
    }

    pub fn pop(&mut self, length: usize) {
        self.taken += length;
        if self.taken == self.chunks[0].len() {
            self.chunks.pop_front();
            self.taken = 0;
        }
    }

    pub fn bytes(&self) -> usize {
        self.chunks.iter().map(Vec::len).sum::<usize>() - self.taken
    }
}
