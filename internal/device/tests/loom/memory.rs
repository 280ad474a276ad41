//! Shared memory as loom sees it. Plain bytes are relaxed atomics, so that a read which is not ordered after its write
//! can return the old value and fail the test.

use std::rc::Rc;
use std::sync::atomic::Ordering::Relaxed;

use loom::sync::atomic::AtomicU64;

use crate::sync::Futex;

struct Cells {
    words: Vec<AtomicU64>,
    /// No place is used both as a word and as half words.
    half_words: Vec<Futex>,
}

#[derive(Clone)]
pub struct SharedMemory(Rc<Cells>);

impl SharedMemory {
    pub fn new(len: usize) -> Self {
        let words = (0..len / 8).map(|_| AtomicU64::new(0)).collect();
        let half_words = (0..len / 4).map(|_| Futex::default()).collect();
        Self(Rc::new(Cells { words, half_words }))
    }

    pub fn size(&self) -> usize {
        self.0.words.len() * 8
    }

    pub fn word(&self, offset: usize) -> &AtomicU64 {
        &self.0.words[offset / 8]
    }

    pub fn half_word(&self, offset: usize) -> &Futex {
        &self.0.half_words[offset / 4]
    }

    pub fn read_after_first_word<const N: usize>(&self, line: usize) -> [u64; N] {
        std::array::from_fn(|index| self.word(line + 8 + index * 8).load(Relaxed))
    }

    pub fn write_after_first_word<const N: usize>(&self, line: usize, values: [u64; N]) {
        self.span(line + 8, N * 8).write(bytemuck::cast_slice(&values));
    }

    pub fn span(&self, offset: usize, len: usize) -> Span<'_> {
        Span(&self.0.words[offset / 8..(offset + len) / 8])
    }

    pub fn dirty_lines(&self, offset: usize, len: usize) {
        (offset..offset + len).step_by(64).for_each(|line| self.word(line + 56).store(0, Relaxed));
    }

    pub fn mark_initialised(&self, _offset: usize, _len: usize) {}

    pub fn populate(&self) {}

    pub fn prefetch_for_write(&self, _offset: usize) {}
}

pub struct Span<'a>(&'a [AtomicU64]);

impl Span<'_> {
    pub fn write(&self, bytes: &[u8]) {
        for (word, bytes) in self.0.iter().zip(bytes.chunks(8)) {
            word.store(bytemuck::pod_read_unaligned(bytes), Relaxed);
        }
    }

    pub fn to_vec(&self) -> Vec<u8> {
        self.0.iter().flat_map(|word| word.load(Relaxed).to_le_bytes()).collect()
    }
}
