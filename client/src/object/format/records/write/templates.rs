//! The templates of a message that is being written, and which of them each type is expected to have.

use std::any::type_name;
use std::cell::Cell;

use rustc_hash::FxHashMap;

use crate::object::format::problem::{Problem, Result};
use crate::object::format::signature::mix;
use crate::object::format::tags::BROKEN_RUN;
use crate::object::format::writer::{MAX_NUMBER, write_unsigned};

/// The low byte of a key says which.
const BUCKETS: usize = 1 << u8::BITS;
const MAX_SPARE_BYTES: usize = 16 << 10;

thread_local! {
    /// Setting a table up would take longer than writing a short list does.
    static SPARE: Cell<Option<Box<Templates>>> = const { Cell::new(None) };
}

/// Stands for a type before any of its value is written. Two types may share one, and one type may have several, so it is
/// only a guess at a shape.
#[inline]
pub fn key_of<T: ?Sized>() -> u64 {
    type_name::<T>().as_ptr().addr() as u64
}

/// The template that a record with this key has had.
#[derive(Clone, Copy, Default)]
pub struct Expected {
    /// It is 0 in an empty bucket.
    key: u64,
    pub signature: u64,
    pub number: u32,
}

pub struct Templates {
    /// How many lists have records.
    pub lists: usize,
    /// How many items of lists could have been records, and were not.
    pub ordinary_items: usize,
    /// The templates as the trailer has them. Each starts with its length.
    pub bytes: Vec<u8>,
    /// The templates that are being taken from records. An inner one follows the one around it.
    pub(super) unfinished: Vec<u8>,
    /// Whether a value is being serialised again, only for its template. The lists inside it are then left out.
    pub is_probing: bool,
    /// By signature.
    numbers: FxHashMap<u64, u32>,
    buckets: [Expected; BUCKETS],
    used_buckets: Vec<u8>,
    /// For the keys whose buckets were taken.
    overflow: FxHashMap<u64, Expected>,
    /// The place of the header of a choice that lacks its template, and its signature.
    pub(super) odd_choice: (usize, u64),
}

impl Templates {
    #[inline]
    pub fn take_spare() -> Box<Self> {
        SPARE.try_with(Cell::take).ok().flatten().unwrap_or_else(Self::new)
    }

    #[cold]
    #[inline(never)]
    fn new() -> Box<Self> {
        let (bytes, unfinished, numbers, used_buckets, overflow, odd_choice) = Default::default();
        Box::new(Self {
            lists: 0,
            ordinary_items: 0,
            bytes,
            unfinished,
            is_probing: false,
            numbers,
            buckets: [Expected::default(); _],
            used_buckets,
            overflow,
            odd_choice,
        })
    }

    /// Keeps the table for the thread's next message, unless it has grown large.
    #[inline]
    pub fn put_back(mut self: Box<Self>) {
        if self.bytes.len() + self.unfinished.capacity() > MAX_SPARE_BYTES {
            return;
        }
        if !self.bytes.is_empty() {
            self.clear_templates();
        }
        // A `Serialize` that has ignored an error leaves a template unfinished.
        self.unfinished.clear();
        (self.lists, self.ordinary_items) = (0, 0);
        _ = SPARE.try_with(|spare| spare.set(Some(self)));
    }

    fn clear_templates(&mut self) {
        self.forget_expected();
        self.bytes.clear();
        self.numbers.clear();
    }

    /// The next record of each type will give its template.
    pub(super) fn forget_expected(&mut self) {
        for bucket in self.used_buckets.drain(..) {
            self.buckets[usize::from(bucket)] = Expected::default();
        }
        self.overflow.clear();
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn expected(&self, key: u64) -> Option<&Expected> {
        let bucket = &self.buckets[usize::from(key as u8)];
        if bucket.key == key {
            Some(bucket)
        } else if bucket.key == 0 {
            None
        } else {
            self.expected_in_overflow(key)
        }
    }

    #[cold]
    #[inline(never)]
    fn expected_in_overflow(&self, key: u64) -> Option<&Expected> {
        self.overflow.get(&key)
    }

    pub(super) fn expect(&mut self, key: u64, signature: u64, number: u32) -> Expected {
        let expected = Expected { key, signature, number };
        let bucket = &mut self.buckets[usize::from(key as u8)];
        if bucket.key == 0 {
            self.used_buckets.push(key as u8);
        }
        if bucket.key == 0 || bucket.key == key {
            *bucket = expected;
        } else {
            self.overflow.insert(key, expected);
        }
        expected
    }

    pub(super) fn number(&self, signature: u64) -> Option<u32> {
        self.numbers.get(&signature).copied()
    }

    /// Gives the number of the entry for a run of so many `records` with the `usual` template, and an `odd` one.
    pub(super) fn add_break(&mut self, usual: u32, records: usize, odd: u32) -> Result<u32> {
        let (start, numbers) = (self.unfinished.len(), [usual.into(), records as u64, odd.into()]);
        numbers.iter().for_each(|&number| write_unsigned(&mut self.unfinished, number));
        self.finish(start, numbers.into_iter().fold(BROKEN_RUN.into(), mix))
    }

    /// Ends the unfinished template that begins at `start`, and gives its number.
    pub(super) fn finish(&mut self, start: usize, signature: u64) -> Result<u32> {
        let new = self.numbers.len();
        if new > MAX_NUMBER {
            let text = format_args!("the items of its lists have more than {new} different shapes");
            return Err(Problem::new(text));
        }
        let number = *self.numbers.entry(signature).or_insert_with(|| {
            write_unsigned(&mut self.bytes, (self.unfinished.len() - start) as u64);
            self.bytes.extend_from_slice(&self.unfinished[start..]);
            new as u32
        });
        self.unfinished.truncate(start);
        Ok(number)
    }
}
