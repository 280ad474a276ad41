//! The names of a message's fields and variants, as the sender numbers and writes them.
//!
//! ```text
//! a field:    | length: u8 | name | twice the number of the field before it, or 0 |
//! a variant:  | length: u8 | name | twice its index, plus one | length: u8 | its enum's name |
//! ```
//!
//! Names are numbered from 1. Since each field points to the one before it, one number stands for all the fields of a
//! struct, whichever of them it has skipped.

use std::cell::Cell;

use rustc_hash::FxHashMap;

use super::problem::{Problem, Result};
use super::writer::{MAX_NUMBER, write_unsigned};

/// Enough that few of a message's names meet in one. A byte says which.
const BUCKETS: usize = 1 << u8::BITS;

thread_local! {
    /// Setting a table up would take longer than writing a small message does.
    static SPARE_TABLE: Cell<Option<Box<NameTable>>> = const { Cell::new(None) };
}

pub(super) fn too_many() -> Problem {
    Problem::new(format_args!("it has more than {MAX_NUMBER} different fields and variants"))
}

#[inline]
pub(super) fn write_name(bytes: &mut Vec<u8>, name: &str) -> Result<()> {
    let too_long = |_| Problem::new(format_args!("the name `{name}` is longer than 255 bytes"));
    bytes.push(u8::try_from(name.len()).map_err(too_long)?);
    bytes.extend_from_slice(name.as_bytes());
    Ok(())
}

#[inline]
pub(super) fn read_name<'de>(bytes: &mut &'de [u8]) -> Option<&'de [u8]> {
    let len = *bytes.split_off_first()?;
    bytes.split_off(..usize::from(len))
}

/// A name as serde gives it.
#[derive(Clone, Copy)]
pub(super) struct Name {
    pub text: &'static str,
    /// `None` for a field.
    pub enum_name: Option<&'static str>,
    /// A variant's index, or the number of the field before this one.
    pub place: u32,
}

/// Two names are the same if their addresses are, which is quick, and at worst writes one twice.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Key {
    text: usize,
    len: u32,
    enum_name: usize,
    place: u32,
}

impl Name {
    #[inline]
    fn key(self) -> Key {
        let (text, len) = (self.text.as_ptr().addr(), self.text.len() as u32);
        let enum_name = self.enum_name.map_or(0, |name| name.as_ptr().addr());
        Key { text, len, enum_name, place: self.place }
    }

    #[inline]
    fn bucket(self) -> usize {
        let place = self.place as usize;
        let hash = match self.enum_name {
            // The variants of one enum get buckets that follow each other, so they never share one.
            Some(name) => name.as_ptr().addr().wrapping_mul(37).wrapping_add(place),
            None => self.text.as_ptr().addr().wrapping_add(place.wrapping_mul(9)),
        };
        hash % BUCKETS
    }
}

/// An empty one has the number 0.
#[derive(Clone, Copy, Default)]
struct Bucket {
    key: Key,
    number: u32,
}

/// The sender's names. A bucket holds the first that falls into it, so that most are found with one comparison.
pub(super) struct NameTable {
    buckets: [Bucket; BUCKETS],
    overflow: FxHashMap<Key, u32>,
    /// The bucket of each name, in the order of their numbers.
    used: Vec<u8>,
    /// The names as the trailer has them.
    bytes: Vec<u8>,
    /// Kept for the end, so that the usual way cannot fail.
    problem: Option<Problem>,
}

impl NameTable {
    #[inline]
    pub fn take_spare() -> Box<Self> {
        SPARE_TABLE.try_with(Cell::take).ok().flatten().unwrap_or_else(Self::new)
    }

    #[cold]
    #[inline(never)]
    fn new() -> Box<Self> {
        let buckets = [Bucket::default(); BUCKETS];
        let (overflow, used, bytes) = Default::default();
        Box::new(Self { buckets, overflow, used, bytes, problem: None })
    }

    /// Keeps the table for the thread's next message, unless it has grown large.
    #[inline]
    pub fn put_back(mut self: Box<Self>) {
        if self.used.len() <= BUCKETS {
            for &bucket in &self.used {
                self.buckets[usize::from(bucket)] = Bucket::default();
            }
            self.used.clear();
            self.bytes.clear();
            self.overflow.clear();
            _ = SPARE_TABLE.try_with(|spare| spare.set(Some(self)));
        }
    }

    /// The number of a name that has its bucket to itself, as nearly all have.
    #[inline]
    pub fn known_number(&self, name: Name) -> Option<u32> {
        let bucket = &self.buckets[name.bucket()];
        (bucket.key == name.key()).then_some(bucket.number)
    }

    #[inline]
    pub fn field(&mut self, before: u32, text: &'static str) -> u32 {
        let name = Name { text, enum_name: None, place: before };
        self.known_number(name).unwrap_or_else(|| self.other_field(before, text))
    }

    #[cold]
    #[inline(never)]
    pub fn other_field(&mut self, before: u32, text: &'static str) -> u32 {
        self.number(Name { text, enum_name: None, place: before })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn number(&mut self, name: Name) -> u32 {
        let (bucket, new) = (&mut self.buckets[name.bucket()], self.used.len() as u32 + 1);
        if bucket.number == 0 {
            *bucket = Bucket { key: name.key(), number: new };
        } else if bucket.key == name.key() {
            return bucket.number;
        } else if let number = *self.overflow.entry(name.key()).or_insert(new)
            && number != new
        {
            return number;
        }
        if let Err(problem) = self.add(name) {
            self.problem = Some(problem);
        }
        new
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn add(&mut self, name: Name) -> Result<()> {
        if self.used.len() == MAX_NUMBER {
            return Err(too_many());
        }
        self.used.push(name.bucket() as u8);
        write_name(&mut self.bytes, name.text)?;
        write_unsigned(
            &mut self.bytes,
            2 * u64::from(name.place) + u64::from(name.enum_name.is_some()),
        );
        name.enum_name.map_or(Ok(()), |enum_name| write_name(&mut self.bytes, enum_name))
    }

    /// The names as the trailer has them, unless one was too long or they were too many.
    #[inline]
    pub fn bytes(&mut self) -> Result<&[u8]> {
        self.problem.take().map_or(Ok(&self.bytes), Err)
    }
}
