//! Reads a list of records as a type of just their shape.

use std::marker::PhantomData;
use std::slice::Iter;

use serde::de::{self, Deserialize, DeserializeSeed, Visitor};

use super::TAGGED;
use crate::object::format::de::Value;
use crate::object::format::matching::Wanted;
use crate::object::format::problem::{Ignored, Problem, Result};
use crate::object::format::reader::Reader;
use crate::object::format::ser::Text;
use crate::object::format::signature::{mix, name_signature};
use crate::object::format::tags::*;
use crate::object::format::writer::is_short_tuple;

/// Reads what follows the tag [`RECORDS`]. Errors need no text, since the expanded message will give them again.
#[inline(never)]
pub fn visit<'de, V: Visitor<'de>>(reader: &mut Reader<'de>, visitor: V) -> Result<V::Value> {
    reader.stack.check()?;
    reader.record_lists = reader.record_lists.and_then(|lists| lists.checked_sub(1));
    let others = reader.count()?;
    let records = Records { reader, has_begun: false, others, alike: 0, signature: 0 };
    visitor.visit_seq(records).map_err(|Ignored| {
        reader.give_up();
        Problem::damaged()
    })
}

struct Records<'a, 'de> {
    reader: &'a mut Reader<'de>,
    has_begun: bool,
    /// The items that are left, until the first record has been read.
    others: usize,
    /// The items that are left after that, which need only have its signature.
    alike: usize,
    signature: u64,
}

impl<'de> Records<'_, 'de> {
    /// Reads the first item or the first record.
    #[cold]
    #[inline(never)]
    fn next_other<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Ignored> {
        if !std::mem::replace(&mut self.has_begun, true) {
            self.others -= 1;
            return seed.deserialize(self.reader.value()).map_err(|_| self.reader.give_up());
        }
        // After a failure no items are left, since a visitor may skip errors until the list ends.
        let others = std::mem::take(&mut self.others);
        let header =
            self.reader.record_header(others).ok().filter(|&(records, _)| records == others);
        let (_, [template, _]) = header.ok_or_else(|| self.reader.give_up())?;
        self.alike = others - 1;
        let mut shape = Shape { template, ..Shape::default() };
        let record = seed.deserialize(Part::<true> { reader: self.reader, shape: &mut shape });
        self.signature = shape.signature;
        record.ok().filter(|_| shape.template.is_empty()).ok_or_else(|| self.reader.give_up())
    }
}

impl Drop for Records<'_, '_> {
    #[inline]
    fn drop(&mut self) {
        if self.alike + self.others != 0 {
            self.reader.give_up();
        }
    }
}

impl<'de> de::SeqAccess<'de> for Records<'_, 'de> {
    type Error = Ignored;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Ignored> {
        if self.alike == 0 {
            return if self.others == 0 { Ok(None) } else { self.next_other(seed).map(Some) };
        }
        self.alike -= 1;
        let mut shape = Shape::default();
        let record = seed.deserialize(Part::<false> { reader: self.reader, shape: &mut shape });
        match record {
            Ok(record) if shape.signature == self.signature => Ok(Some(record)),
            _ => Err(self.reader.give_up()),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_element<T: Deserialize<'de>>(&mut self) -> Result<Option<T>, Ignored> {
        self.next_element_seed(PhantomData)
    }

    #[inline]
    fn size_hint(&self) -> Option<usize> {
        Some(self.alike + self.others)
    }
}

#[derive(Default)]
struct Shape<'de> {
    /// What the first record's type has yet to ask for.
    template: &'de [u8],
    /// That of the part that was read last.
    signature: u64,
}

/// A record or a part of one. Only the first record is compared with the template.
struct Part<'a, 'de, const IS_FIRST: bool> {
    reader: &'a mut Reader<'de>,
    shape: &'a mut Shape<'de>,
}

impl<'a, 'de, const IS_FIRST: bool> Part<'a, 'de, IS_FIRST> {
    #[inline]
    fn expect(&mut self, tag: u8) -> Result<(), Ignored> {
        if IS_FIRST {
            let rest = self.shape.template.strip_prefix(&[tag]);
            self.shape.template = rest.ok_or(Ignored)?;
        }
        self.shape.signature = tag.into();
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn tagged<T>(mut self, read: impl FnOnce(Value<'_, 'de>) -> Result<T>) -> Result<T, Ignored> {
        self.expect(TAGGED)?;
        read(self.reader.value()).map_err(|_| self.reader.give_up())
    }

    /// The parts of a tuple of `len` items, or of a struct with the `wanted` fields.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn parts(
        self,
        len: usize,
        wanted: Option<Wanted>,
    ) -> Result<Parts<'a, 'de, IS_FIRST>, Ignored> {
        if IS_FIRST {
            self.reader.stack.check().map_err(|_| Ignored)?;
            expect_header(self.reader, self.shape, len, wanted)?;
        } else if !self.reader.stack.has_room() {
            return Err(Ignored);
        }
        let names = wanted.unwrap_or_default().iter();
        Ok(Parts { whole: self, left: len, names, signature: mix(TUPLE.into(), len as u64) })
    }
}

fn expect_header(
    reader: &mut Reader,
    shape: &mut Shape,
    len: usize,
    wanted: Option<Wanted>,
) -> Result<(), Ignored> {
    let (fits, rest) = match *shape.template {
        [tag @ TUPLE..=LAST_TUPLE, ref rest @ ..] => (usize::from(tag - TUPLE) == len, rest),
        [STRUCT, low, middle, high, ref rest @ ..] => {
            let (last, names) = (u32::from_le_bytes([low, middle, high, 0]), &mut reader.names);
            let is_as_long = names.field_count(last) == Some(len);
            (is_as_long && wanted.is_none_or(|wanted| names.are_in_place(last, wanted)), rest)
        }
        _ => (false, shape.template),
    };
    shape.template = if fits { rest } else { return Err(Ignored) };
    Ok(())
}

macro_rules! untagged {
    ($($method:ident $visit:ident $type:ty: $tag:ident),*) => {$(
        #[inline]
        fn $method<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value, Ignored> {
            self.expect($tag)?;
            visitor.$visit(<$type>::from_le_bytes(self.reader.take().ok_or(Ignored)?))
        }
    )*};
}

macro_rules! tagged {
    ($($method:ident $(($($argument:ident: $type:ty),*))?)*) => {$(
        #[inline]
        fn $method<V: Visitor<'de>>(self, $($($argument: $type,)*)? visitor: V) -> Result<V::Value, Ignored> {
            self.tagged(|value| value.$method($($($argument,)*)? visitor))
        }
    )*};
}

impl<'de, const IS_FIRST: bool> de::Deserializer<'de> for Part<'_, 'de, IS_FIRST> {
    type Error = Ignored;

    #[inline]
    fn is_human_readable(&self) -> bool {
        false
    }

    untagged!(deserialize_u8 visit_u8 u8: U8, deserialize_i8 visit_i8 i8: I8);
    untagged!(deserialize_f32 visit_f32 f32: F32, deserialize_f64 visit_f64 f64: F64);

    tagged! {
        deserialize_any deserialize_ignored_any deserialize_identifier deserialize_bool deserialize_char
        deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128
        deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128
        deserialize_str deserialize_string deserialize_bytes deserialize_byte_buf
        deserialize_option deserialize_seq deserialize_map
        deserialize_unit deserialize_unit_struct(name: Text) deserialize_enum(name: Text, variants: Wanted)
    }

    #[inline]
    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: Text,
        visitor: V,
    ) -> Result<V::Value, Ignored> {
        visitor.visit_newtype_struct(self)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deserialize_tuple<V: Visitor<'de>>(
        self,
        len: usize,
        visitor: V,
    ) -> Result<V::Value, Ignored> {
        if is_short_tuple(TUPLE, len) {
            visitor.visit_seq(self.parts(len, None)?)
        } else {
            self.tagged(|value| value.deserialize_tuple(len, visitor))
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: Text,
        len: usize,
        visitor: V,
    ) -> Result<V::Value, Ignored> {
        self.deserialize_tuple(len, visitor)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: Text,
        fields: Wanted,
        visitor: V,
    ) -> Result<V::Value, Ignored> {
        visitor.visit_seq(self.parts(fields.len(), Some(fields))?)
    }
}

/// A struct or a short tuple in a record.
struct Parts<'a, 'de, const IS_FIRST: bool> {
    whole: Part<'a, 'de, IS_FIRST>,
    left: usize,
    names: Iter<'static, Text>,
    signature: u64,
}

impl<'de, const IS_FIRST: bool> de::SeqAccess<'de> for Parts<'_, 'de, IS_FIRST> {
    type Error = Ignored;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Ignored> {
        if self.left == 0 {
            return Ok(None);
        }
        self.left -= 1;
        let Part { reader, shape } = &mut self.whole;
        shape.signature = 0;
        let part = seed.deserialize(Part::<IS_FIRST> { reader, shape })?;
        let name = self.names.next().map_or(0, |name| name_signature(name));
        self.signature = mix(mix(self.signature, name), shape.signature);
        if self.left == 0 {
            shape.signature = self.signature;
        }
        Ok(Some(part))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_element<T: Deserialize<'de>>(&mut self) -> Result<Option<T>, Ignored> {
        self.next_element_seed(PhantomData)
    }

    #[inline]
    fn size_hint(&self) -> Option<usize> {
        Some(self.left)
    }
}
