//! Hands the parts of a sequence, a map or a struct to a visitor, and sees to it that none is dropped.

use std::marker::PhantomData;
use std::ops::Range;

use serde::de::value::BorrowedStrDeserializer;
use serde::de::{self, Deserialize, DeserializeSeed, Visitor};

use super::matching::Wanted;
use super::problem::{Problem, Result};
use super::reader::{Reader, Run};
use super::tags::*;

/// The name and the fields of the receiver's struct, which every field that was sent must be among.
pub(super) type OwnStruct = Option<(&'static str, Wanted)>;

/// The items of a sequence, or the fields of a tuple or a struct.
///
/// Fields as their own type writes them are never packed, and without that question they fit in two registers.
pub(super) struct Items<'a, 'de, P: Packing> {
    reader: &'a mut Reader<'de>,
    left: usize,
    packing: P,
}

pub(super) trait Packing: Copy {
    /// The tag that all items share, or [`UNPACKED`].
    fn tag(self) -> u8;

    /// Whether it is an error to ask for more items than there are.
    fn is_short(self) -> bool;
}

impl Packing for (u8, bool) {
    #[inline]
    fn tag(self) -> u8 {
        self.0
    }

    #[inline]
    fn is_short(self) -> bool {
        self.1
    }
}

impl Packing for () {
    #[inline]
    fn tag(self) -> u8 {
        UNPACKED
    }

    #[inline]
    fn is_short(self) -> bool {
        false
    }
}

impl<'de> Reader<'de> {
    /// For a receiver that expects at least `least` items. It may not make up the missing ones with defaults, since
    /// without names nobody knows which they are.
    #[inline]
    pub fn items(&mut self, run: Run, least: usize) -> Result<Items<'_, 'de, (u8, bool)>> {
        let packing = (run.packed, run.len < least);
        self.stack.check().map(|()| Items { reader: self, left: run.len, packing })
    }

    /// Adds to a visitor's outcome that it must have `left` no entries.
    #[inline]
    fn end_map<T>(&mut self, left: usize, outcome: Result<T>) -> Result<T> {
        if left == 0 {
            return outcome;
        }
        Err(self.stop(outcome.err().unwrap_or_else(|| Problem::left_over(left))))
    }

    #[inline]
    pub fn fields(&mut self, left: usize) -> Result<Items<'_, 'de, ()>> {
        self.stack.check().map(|()| Items { reader: self, left, packing: () })
    }
}

impl<P: Packing> Drop for Items<'_, '_, P> {
    #[inline]
    fn drop(&mut self) {
        if self.left != 0 {
            self.reader.leave_unread(self.left, self.packing.tag() == UNPACKED);
        }
    }
}

impl<'de, P: Packing> de::SeqAccess<'de> for Items<'_, 'de, P> {
    type Error = Problem;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        if self.left == 0 {
            return if self.packing.is_short() {
                Err(Problem::new("it has too few items"))
            } else {
                Ok(None)
            };
        }
        self.left -= 1;
        seed.deserialize(self.reader.item(self.packing.tag())).map(Some)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_element<T: Deserialize<'de>>(&mut self) -> Result<Option<T>> {
        self.next_element_seed(PhantomData)
    }

    #[inline]
    fn size_hint(&self) -> Option<usize> {
        Some(self.left)
    }
}

/// A map, or a sequence of pairs that is read as one.
pub(super) struct Entries<'a, 'de> {
    reader: &'a mut Reader<'de>,
    left: usize,
    /// Whether an entry has been begun, and its value not.
    is_at_value: bool,
    is_of_pairs: bool,
    /// The tag that the current pair's value shares with its key, or [`UNPACKED`].
    packed: u8,
    own: OwnStruct,
}

impl<'de> Entries<'_, 'de> {
    #[inline]
    pub fn visit<V: Visitor<'de>>(
        reader: &mut Reader<'de>,
        tag: u8,
        own: OwnStruct,
        visitor: V,
    ) -> Result<V::Value> {
        reader.stack.check()?;
        let left = match tag {
            TUPLE..=LAST_TUPLE => usize::from(tag - TUPLE),
            _ => reader.count()?,
        };
        let (is_of_pairs, is_at_value) = (tag != MAP, false);
        let mut entries = Entries { reader, left, is_at_value, is_of_pairs, packed: UNPACKED, own };
        let value = visitor.visit_map(&mut entries);
        entries.reader.end_map(entries.left + usize::from(entries.is_at_value), value)
    }

    /// Goes to the key of a pair, or checks that of a struct.
    #[inline(never)]
    fn convert_entry(&mut self) -> Result<()> {
        if let Some((_, fields)) = self.own {
            return match self.reader.peek_text() {
                Some(key) if fields.iter().any(|field| field.as_bytes() == key) => Ok(()),
                Some(key) => Err(no_such_field(&String::from_utf8_lossy(key))),
                None => Err(Problem::mismatch(MAP, &"a struct")),
            };
        }
        let tag = self.reader.byte()?;
        let pair = match tag {
            STRUCT => Some(Run::tagged(self.reader.struct_header()?.1)),
            TUPLE..=LAST_TUPLE | SEQUENCE | PACKED => self.reader.run(tag)?,
            _ => None,
        };
        let pair = pair.filter(|pair| pair.len == 2);
        self.packed = pair.ok_or_else(|| Problem::mismatch(tag, &"a key and its value"))?.packed;
        Ok(())
    }
}

fn no_such_field(name: &str) -> Problem {
    Problem::new(format_args!("the receiver's type has no field `{name}`"))
}

impl<'de> de::MapAccess<'de> for Entries<'_, 'de> {
    type Error = Problem;

    #[inline]
    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        if self.left == 0 {
            return Ok(None);
        }
        (self.left, self.is_at_value) = (self.left - 1, true);
        if self.is_of_pairs || self.own.is_some() {
            self.convert_entry()?;
        }
        seed.deserialize(self.reader.item(self.packed)).map(Some)
    }

    #[inline]
    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        self.is_at_value = false;
        seed.deserialize(self.reader.item(self.packed))
    }

    #[inline]
    fn size_hint(&self) -> Option<usize> {
        Some(self.left)
    }
}

/// A struct or a variant, as a map from names to values.
pub(super) struct NamedFields<'a, 'de> {
    reader: &'a mut Reader<'de>,
    /// The places of the names that are left, in the reader's list.
    names: Range<usize>,
    is_at_value: bool,
    own: OwnStruct,
}

impl<'de> NamedFields<'_, 'de> {
    /// `last` is the number of the variant's name, or of the last field's.
    pub fn visit<V: Visitor<'de>>(
        reader: &mut Reader<'de>,
        last: u32,
        own: OwnStruct,
        visitor: V,
    ) -> Result<V::Value> {
        reader.stack.check()?;
        let mut fields =
            NamedFields { names: reader.names.list(last)?, reader, is_at_value: false, own };
        let value = visitor.visit_map(&mut fields);
        fields.reader.end_map(fields.names.len() + usize::from(fields.is_at_value), value)
    }

    fn next_name(&mut self) -> Result<Option<&'de str>> {
        let Some(name) = self.names.next().map(|place| self.reader.names.listed(place)) else {
            return Ok(None);
        };
        self.is_at_value = true;
        match self.own {
            // `#[serde(tag = "...")]` gives a struct a field with its name, which it does not read back.
            Some((own_name, fields))
                if !fields.contains(&name)
                    && self.reader.peek_text() != Some(own_name.as_bytes()) =>
            {
                Err(no_such_field(name))
            }
            _ => Ok(Some(name)),
        }
    }
}

impl<'de> de::MapAccess<'de> for NamedFields<'_, 'de> {
    type Error = Problem;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        self.next_name()?
            .map(|name| seed.deserialize(BorrowedStrDeserializer::new(name)))
            .transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        self.is_at_value = false;
        seed.deserialize(self.reader.value())
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.names.len())
    }
}
