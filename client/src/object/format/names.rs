//! The names of a message's fields and variants, as the sender numbers and writes them.
//!
//! ```text
//! a field:    | length: u8 | name | twice the number of the field before it, or 0 |
//! a variant:  | length: u8 | name | twice its index, plus one | length: u8 | its enum's name |
//! ```
//!
//! Names are numbered from 1. Since each field points to the one before it, one number stands for all the fields of a
//! struct, whichever of them it has skipped.

use std::ptr;

use super::problem::{Problem, Result};
use super::ser::write_unsigned;

/// A struct has three bytes for the number.
const MAX_NAMES: usize = (1 << 24) - 1;
const FIRST_BUCKETS: usize = 32;

pub(super) fn too_many() -> Problem {
    Problem::new(format_args!("it has more than {MAX_NAMES} different fields and variants"))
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

/// A name as serde gives it. Two are the same if their addresses are, which is quick, and at worst writes one twice.
#[derive(Clone, Copy)]
pub(super) struct Name {
    pub text: &'static str,
    /// `None` for a field.
    pub enum_name: Option<&'static str>,
    /// A variant's index, or the number of the field before this one.
    pub place: u32,
}

impl Name {
    #[inline]
    fn is(&self, other: &Name) -> bool {
        let enum_of = |name: &Name| name.enum_name.map_or(ptr::null(), str::as_ptr);
        ptr::eq(self.text, other.text)
            && self.place == other.place
            && enum_of(self) == enum_of(other)
    }

    #[inline]
    fn bucket(&self, buckets: usize) -> usize {
        // The variants of one enum get buckets that follow each other, so they never share one.
        let address = self.enum_name.unwrap_or(self.text).as_ptr().addr() as u64;
        let hash = (address.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) as usize;
        (hash + self.place as usize) & buckets.wrapping_sub(1)
    }
}

/// The field that last came after another, which the next struct of that type will have too.
#[derive(Clone, Copy)]
struct Successor {
    text: &'static [u8],
    number: u32,
}

struct Entry {
    name: Name,
    successor: Successor,
    /// The number of the next name in its bucket, or 0.
    next: u32,
}

/// Has an address that no field's name has.
static NO_TEXT: [u8; 1] = [0];
const START: Entry = Entry {
    name: Name { text: "", enum_name: None, place: 0 },
    successor: Successor { text: &NO_TEXT, number: 0 },
    next: 0,
};

/// The sender's names, in a hash table with chains.
#[derive(Default)]
pub(super) struct NameTable {
    /// By number. The first, once there is any, stands for the start of a struct.
    entries: Vec<Entry>,
    /// The number of each bucket's first name, or 0.
    buckets: Vec<u32>,
}

impl NameTable {
    /// The number of a field that follows the one numbered `before`.
    #[inline]
    pub fn field(&mut self, before: u32, text: &'static str) -> Result<u32> {
        match self.entries.get(before as usize) {
            Some(Entry { successor, .. }) if ptr::eq(successor.text, text.as_bytes()) => {
                Ok(successor.number)
            }
            _ => self.other_field(before, text),
        }
    }

    #[inline(never)]
    fn other_field(&mut self, before: u32, text: &'static str) -> Result<u32> {
        let number = self.number(Name { text, enum_name: None, place: before })?;
        self.entries[before as usize].successor = Successor { text: text.as_bytes(), number };
        Ok(number)
    }

    /// The number of a name that is found at the first try, as nearly all are.
    #[inline]
    pub fn first_in_bucket(&self, name: Name) -> Option<u32> {
        let number = *self.buckets.get(name.bucket(self.buckets.len()))?;
        self.entries.get(number as usize)?.name.is(&name).then_some(number)
    }

    #[inline]
    pub fn number(&mut self, name: Name) -> Result<u32> {
        let mut number = self.buckets.get(name.bucket(self.buckets.len())).map_or(0, |&it| it);
        while number != 0 {
            let entry = &self.entries[number as usize];
            if entry.name.is(&name) {
                return Ok(number);
            }
            number = entry.next;
        }
        self.add(name)
    }

    #[inline]
    fn add(&mut self, name: Name) -> Result<u32> {
        if 2 * self.entries.len() >= self.buckets.len() {
            self.grow()?;
        }
        let (number, bucket) = (self.entries.len() as u32, name.bucket(self.buckets.len()));
        let next = std::mem::replace(&mut self.buckets[bucket], number);
        self.entries.push(Entry { name, next, ..START });
        Ok(number)
    }

    #[inline(never)]
    fn grow(&mut self) -> Result<()> {
        if self.entries.len() > MAX_NAMES {
            return Err(too_many());
        }
        let buckets = FIRST_BUCKETS.max(2 * self.buckets.len());
        if self.entries.is_empty() {
            self.entries = Vec::with_capacity(buckets / 2);
            self.entries.push(START);
        }
        self.buckets = Vec::with_capacity(buckets);
        self.buckets.resize(buckets, 0);
        for (number, entry) in (1..).zip(&mut self.entries[1..]) {
            entry.next = std::mem::replace(&mut self.buckets[entry.name.bucket(buckets)], number);
        }
        Ok(())
    }

    #[inline]
    pub fn write(&self, bytes: &mut Vec<u8>) -> Result<()> {
        for Entry { name, .. } in self.entries.iter().skip(1) {
            write_name(bytes, name.text)?;
            write_unsigned(bytes, 2 * u64::from(name.place) + u64::from(name.enum_name.is_some()));
            name.enum_name.map_or(Ok(()), |enum_name| write_name(bytes, enum_name))?;
        }
        Ok(())
    }
}
