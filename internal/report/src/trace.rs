//! A rank's trace on its way to the daemon. It lies in shared memory, so it outlives a killed rank.
//!
//! ```text
//! word 0      words written, ever (the rank's)
//! word 1      non-zero once the rank has given up waiting for room
//! word 8      words taken, ever (the daemon's)
//! word 16...  a ring of records: a length in bytes, then that many bytes of postcard, padded
//! ```

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

pub use rankwire_sys::clock::monotonic_nanos as clock_nanos;
use serde::{Deserialize, Serialize};

/// The longest name or file name in a [`TraceEvent`].
pub const MAX_TEXT_BYTES: usize = 200;

const MAX_RECORD_BYTES: usize = 2 * MAX_TEXT_BYTES + 48;
const WRITTEN: usize = 0;
const ABANDONED: usize = 1;
const TAKEN: usize = 8;
const HEADER_WORDS: usize = 16;

/// Something that a rank did.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct TraceRecord<'a> {
    /// When, by the node's [`clock_nanos`].
    pub at_nanos: u64,
    /// Which of the rank's threads, numbered as they first call the library.
    pub thread: u32,
    #[serde(borrow)]
    pub event: TraceEvent<'a>,
}

/// The kinds of [`TraceRecord`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum TraceEvent<'a> {
    /// A call began.
    Enter {
        /// The name that the program used.
        name: &'a str,
        /// The caller's file and line, in Rust.
        location: Option<(&'a str, u32)>,
    },
    /// The thread's innermost call returned.
    Leave,
    /// A send began.
    Sent(TracedMessage),
    /// A message met its receive.
    Matched(TracedMessage),
    /// A put, a get or an accumulate began. The offset is in the target's displacement units.
    Accessed { target: u32, offset: i64, bytes: u64 },
}

/// A message, as its sender or its receiver sees it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct TracedMessage {
    /// The destination of a send, or the source of a match.
    pub peer: u32,
    pub context: u64,
    pub tag: i32,
    pub bytes: u64,
}

/// A queue of [`TraceRecord`]s with one writer and one reader. Neither trusts what the other stores.
#[derive(Clone, Copy)]
pub struct TraceRing<'a> {
    header: &'a [AtomicU64],
    ring: &'a [AtomicU64],
}

impl<'a> TraceRing<'a> {
    /// Views `words`, which began as zeros.
    pub fn new(words: &'a [AtomicU64]) -> Self {
        let (header, ring) = words.split_at(HEADER_WORDS);
        Self { header, ring }
    }

    fn words_from(&self, position: u64) -> impl Iterator<Item = &AtomicU64> {
        let (before, after) = self.ring.split_at((position % self.ring.len() as u64) as usize);
        after.iter().chain(before)
    }

    /// Appends `record`, or returns false if there is no room.
    pub fn push(&self, record: &TraceRecord<'_>) -> bool {
        let mut words = [0u64; 1 + MAX_RECORD_BYTES / 8];
        let length = postcard::to_slice(record, bytemuck::cast_slice_mut(&mut words[1..]))
            .expect("the texts of a record are limited")
            .len();
        words[0] = length as u64;
        let words = &words[..1 + length.div_ceil(8)];
        let written = self.header[WRITTEN].load(Relaxed);
        let used = written.wrapping_sub(self.header[TAKEN].load(Acquire));
        if used > (self.ring.len() - words.len()) as u64 {
            return false;
        }
        self.words_from(written).zip(words).for_each(|(slot, word)| slot.store(*word, Relaxed));
        self.header[WRITTEN].store(written.wrapping_add(words.len() as u64), Release);
        true
    }

    /// Takes all that has been written, for [`records`] to read.
    pub fn take(&self) -> Vec<u8> {
        let (taken, written) =
            (self.header[TAKEN].load(Relaxed), self.header[WRITTEN].load(Acquire));
        let count = written.wrapping_sub(taken).min(self.ring.len() as u64) as usize;
        let mut bytes = Vec::with_capacity(8 * count);
        for word in self.words_from(taken).take(count) {
            bytes.extend_from_slice(&word.load(Relaxed).to_le_bytes());
        }
        self.header[TAKEN].store(written, Release);
        bytes
    }

    /// Says that the writer will write no more, although its rank goes on.
    pub fn abandon(&self) {
        self.header[ABANDONED].store(1, Relaxed);
    }

    /// Whether the writer has given up.
    pub fn is_abandoned(&self) -> bool {
        self.header[ABANDONED].load(Relaxed) != 0
    }
}

/// The records in what [`TraceRing::take`] gave, up to the first that is damaged.
pub fn records(mut bytes: &[u8]) -> impl Iterator<Item = TraceRecord<'_>> {
    std::iter::from_fn(move || {
        let (length, rest) = bytes.split_first_chunk()?;
        let length = usize::try_from(u64::from_le_bytes(*length)).ok()?;
        let (record, rest) = rest.split_at_checked(length.checked_next_multiple_of(8)?)?;
        bytes = rest;
        postcard::from_bytes(record).ok()
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn memory(words: impl IntoIterator<Item = u64>) -> Vec<AtomicU64> {
        words.into_iter().map(AtomicU64::new).collect()
    }

    #[test]
    fn records_come_out_whole_and_in_order_around_the_ring() {
        let (words, text) = (memory([0; 160]), "x".repeat(MAX_TEXT_BYTES));
        let ring = TraceRing::new(&words);
        for round in 0..=MAX_TEXT_BYTES {
            let event =
                TraceEvent::Enter { name: &text[..round], location: Some((&text, u32::MAX)) };
            let record = |n| TraceRecord { at_nanos: u64::MAX - n, thread: u32::MAX, event };
            let pushed: Vec<_> = (0..).map(record).take_while(|r| ring.push(r)).collect();
            assert!(pushed.len() >= 2);
            assert_eq!(records(&ring.take()).collect::<Vec<_>>(), pushed);
        }
    }

    proptest! {
        #[test]
        fn a_scribbled_ring_is_read_within_its_bounds(
            words in prop::collection::vec(prop_oneof![0..64u64, any::<u64>()], 80)
        ) {
            let words = memory(words);
            let bytes = TraceRing::new(&words).take();
            prop_assert!(bytes.len() <= 8 * 64 && records(&bytes).count() <= 64);
        }
    }
}
