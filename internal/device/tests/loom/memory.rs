//! Shared memory as loom sees it. Plain bytes are relaxed atomics, so that a read which is not ordered after its write
//! can return the old value and fail the test.

use std::rc::Rc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

pub use loom::sync::atomic::{AtomicU32, AtomicU64, fence};
use loom::sync::{Condvar, Mutex};

use crate::{HEADER_BYTES, Header};

struct Cells {
    words: Vec<AtomicU64>,
    /// No place is used both as a word and as half words.
    half_words: Vec<AtomicU32>,
    futex: (Mutex<()>, Condvar),
}

#[derive(Clone)]
pub struct Memory(Rc<Cells>);

impl Memory {
    pub fn new(len: usize) -> Self {
        let words = (0..len / 8).map(|_| AtomicU64::new(0)).collect();
        let half_words = (0..len / 4).map(|_| AtomicU32::new(0)).collect();
        Self(Rc::new(Cells { words, half_words, futex: Default::default() }))
    }

    pub fn len(&self) -> usize {
        self.0.words.len() * 8
    }

    pub fn word(&self, offset: usize) -> &AtomicU64 {
        &self.0.words[offset / 8]
    }

    pub fn half_word(&self, offset: usize) -> &AtomicU32 {
        &self.0.half_words[offset / 4]
    }

    pub fn read_header(&self, line: usize) -> Header {
        bytemuck::pod_read_unaligned(&self.span(line + 8, HEADER_BYTES).to_vec())
    }

    pub fn write_header(&self, line: usize, header: &Header) {
        self.span(line + 8, HEADER_BYTES).write(bytemuck::bytes_of(header));
    }

    pub fn span(&self, offset: usize, len: usize) -> Span<'_> {
        Span(&self.0.words[offset / 8..(offset + len) / 8])
    }

    pub fn futex_wait(&self, offset: usize, expected: u32, _timeout: Option<Duration>) {
        let guard = self.0.futex.0.lock().unwrap();
        if self.half_word(offset).load(Relaxed) == expected {
            drop(self.0.futex.1.wait(guard));
        }
    }

    pub fn futex_wake(&self, _offset: usize) {
        let _guard = self.0.futex.0.lock().unwrap();
        self.0.futex.1.notify_all();
    }

    pub fn dirty_lines(&self, offset: usize, len: usize) {
        (offset..offset + len).step_by(64).for_each(|line| self.word(line + 56).store(0, Relaxed));
    }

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
