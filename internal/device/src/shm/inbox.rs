//! All the rings that lead to one participant. The few busy rings are polled, and the rest wait for the doorbell.

use super::bell::Bell;
use super::processor;
use super::ring::RingReader;

pub struct Inbox {
    bell: Bell,
    /// By participant. Making a reader touches no shared memory.
    readers: Vec<RingReader>,
    /// Where the next search starts, so that no writer starves the others.
    next: usize,
    /// Beyond this many polled rings in one doorbell word, an empty ring is not polled until its writer rings again.
    max_watched: u32,
}

impl Inbox {
    pub(super) fn new(bell: Bell, readers: Vec<RingReader>, max_watched: u32) -> Self {
        Self { bell, readers, next: 0, max_watched }
    }

    /// Tunes the first `writers` rings for writers that run on other cores than the reader.
    pub fn expect_other_cores(&mut self, writers: usize) {
        if processor::returns_dirty_lines_sooner() {
            self.readers.iter_mut().take(writers).for_each(RingReader::dirty_freed_lines);
        }
    }

    /// A participant whose ring holds a record, taking them in turn. `None` means that every ring was seen empty.
    #[inline(always)]
    pub fn next_ready(&mut self) -> Option<usize> {
        if self.readers.len() > self.max_watched as usize {
            return self.search();
        }
        // With so few rings, each is polled for good once its writer has rung.
        let mut bits = self.bell.watched(0).rotate_right(self.next as u32);
        while bits != 0 {
            let from = (bits.trailing_zeros() as usize + self.next) % 64;
            bits &= bits - 1;
            if self.readers.get_mut(from).is_some_and(RingReader::has_record) {
                self.next = from + 1;
                return Some(from);
            }
        }
        None
    }

    /// Whether some ring holds a record, and all that do are from `wanted` participants. The polling order is kept.
    pub fn has_records_only_from(&mut self, wanted: impl Fn(usize) -> bool) -> bool {
        let Some(first) = self.next_ready() else { return false };
        let rings = self.readers.len();
        let others = std::iter::from_fn(|| self.next_ready()).take(rings);
        let answer = wanted(first) && others.take_while(|&from| from != first).all(wanted);
        self.return_to(first);
        answer
    }

    /// Gives the turn back to a participant that [`Inbox::next_ready`] named, and whose record was not taken.
    #[inline]
    pub fn return_to(&mut self, from: usize) {
        self.next = from;
    }

    fn search(&mut self) -> Option<usize> {
        let words = self.readers.len().div_ceil(64);
        let (mut word, from_next) = (self.next / 64, u64::MAX << (self.next % 64));
        for step in 0..=words {
            let watched = self.bell.watched(word);
            let mask = match step {
                0 => from_next,
                _ if step == words => !from_next,
                _ => u64::MAX,
            };
            let mut bits = watched & mask;
            while bits != 0 {
                let from = word * 64 + bits.trailing_zeros() as usize;
                bits &= bits - 1;
                if self.is_ready(from, watched) {
                    self.next = if from + 1 == self.readers.len() { 0 } else { from + 1 };
                    return Some(from);
                }
            }
            word = if word + 1 == words { 0 } else { word + 1 };
        }
        None
    }

    #[inline]
    fn is_ready(&mut self, from: usize, watched: u64) -> bool {
        let Some(reader) = self.readers.get_mut(from) else { return false };
        if reader.has_record() {
            return true;
        }
        if watched.count_ones() <= self.max_watched {
            return false;
        }
        self.bell.unwatch(from);
        let ready = reader.has_record();
        if ready {
            self.bell.rewatch(from);
        }
        ready
    }

    /// The ring from participant `from`.
    #[inline]
    pub fn reader(&mut self, from: usize) -> &mut RingReader {
        &mut self.readers[from]
    }

    /// Records consumed so far, from all rings.
    pub fn records(&self) -> u64 {
        self.readers.iter().map(RingReader::records).sum()
    }
}
