//! Private memory that a socket is read into.

use std::ops::{Deref, DerefMut};

use rankwire_sys::processor::LINE;

/// Zeroed bytes that start at a cache line.
///
/// The kernel's data tends to start at a page, and a large allocation 16 bytes into one. On AMD's Zen 3, the kernel's
/// copy takes ten times as long when its destination is 1 to 31 bytes further into a page than its source.
#[derive(Default)]
pub struct ReadBuffer {
    /// An aligned allocation would be zeroed by hand, and so take its memory before any of it is used.
    memory: Vec<u8>,
    start: usize,
}

impl ReadBuffer {
    pub fn new(len: usize) -> Self {
        let mut memory = vec![0; len + LINE];
        let start = memory.as_ptr().addr().wrapping_neg() % LINE;
        memory.truncate(start + len);
        Self { memory, start }
    }
}

impl Deref for ReadBuffer {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        &self.memory[self.start..]
    }
}

impl DerefMut for ReadBuffer {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.memory[self.start..]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_buffer_of_any_length_starts_at_a_cache_line() {
        for len in [1, 63, 4 << 10, 128 << 10, 64 << 20] {
            let buffer = ReadBuffer::new(len);
            assert_eq!((buffer.len(), buffer.as_ptr().addr() % LINE), (len, 0));
        }
    }
}
