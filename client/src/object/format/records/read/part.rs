//! Reads one record.

use std::marker::PhantomData;
use std::slice::Iter;

use serde::de::{self, Deserialize, DeserializeSeed, Visitor};

use super::choice::{read_enum, read_option};
use crate::object::format::de::Value;
use crate::object::format::matching::Wanted;
use crate::object::format::problem::{Ignored, Result};
use crate::object::format::reader::{Reader, read_unsigned};
use crate::object::format::records::TAGGED;
use crate::object::format::ser::Text;
use crate::object::format::signature::{mix, name_signature};
use crate::object::format::tags::*;
use crate::object::format::writer::is_short_tuple;

/// Reads a record and checks the receiver's type against its template. Gives that type's signature too.
pub(super) fn read_first_record<'de, T>(
    reader: &mut Reader<'de>,
    template: &'de [u8],
    read: impl FnOnce(Part<'_, 'de, true>) -> Result<T, Ignored>,
) -> Result<(T, u64), Ignored> {
    // Later records check the stack only in the quick way, which needs to know where it ends.
    reader.stack.is_own();
    reader.stack.check().map_err(|_| reader.give_up())?;
    let mut shape = Shape { template, signature: 0 };
    let record =
        read(Part { reader, shape: &mut shape }).ok().filter(|_| shape.template.is_empty());
    Ok((record.ok_or_else(|| reader.give_up())?, shape.signature))
}

/// Reads a record whose template has been checked against a type with this signature.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn read_later_record<'de, T>(
    reader: &mut Reader<'de>,
    signature: u64,
    read: impl FnOnce(Part<'_, 'de, false>) -> Result<T, Ignored>,
) -> Result<T, Ignored> {
    let mut shape = Shape { template: &[], signature: 0 };
    match read(Part { reader, shape: &mut shape }) {
        Ok(record) if shape.signature == signature => Ok(record),
        _ => Err(reader.give_up()),
    }
}

pub(super) struct Shape<'de> {
    /// What the first record's type has yet to ask for.
    template: &'de [u8],
    /// That of the part that was read last.
    pub signature: u64,
}

/// A record or a part of one. Only the first record is compared with the template.
pub(super) struct Part<'a, 'de, const IS_FIRST: bool> {
    pub reader: &'a mut Reader<'de>,
    pub shape: &'a mut Shape<'de>,
}

impl<'a, 'de, const IS_FIRST: bool> Part<'a, 'de, IS_FIRST> {
    #[inline]
    fn expect(&mut self, tag: u8) -> Result<(), Ignored> {
        if IS_FIRST {
            let rest = self.shape.template.strip_prefix(&[tag]);
            self.shape.template = rest.ok_or_else(|| self.reader.give_up())?;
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
    pub fn parts(
        self,
        len: usize,
        wanted: Option<Wanted>,
    ) -> Result<Parts<'a, 'de, IS_FIRST>, Ignored> {
        let left = if IS_FIRST {
            self.reader
                .stack
                .check()
                .ok()
                .and_then(|()| sent_len(self.reader, self.shape, len, wanted))
        } else {
            self.reader.stack.has_room().then_some(len)
        };
        let left = left.ok_or_else(|| self.reader.give_up())?;
        let (names, signature) = (wanted.unwrap_or_default().iter(), mix(TUPLE.into(), len as u64));
        Ok(Parts { whole: self, left, has_aliases: left < len, names, signature })
    }
}

/// Takes the header of a struct or a tuple from the template, and gives its length if its parts go by position.
fn sent_len(
    reader: &mut Reader,
    shape: &mut Shape,
    len: usize,
    wanted: Option<Wanted>,
) -> Option<usize> {
    let sent = match *shape.template.split_off_first()? {
        tag @ TUPLE..=LAST_TUPLE => usize::from(tag - TUPLE),
        SEQUENCE => read_unsigned(&mut shape.template)? as usize,
        STRUCT => {
            let &[low, middle, high] = shape.template.split_off(..3)?.as_array()?;
            let (last, names) = (u32::from_le_bytes([low, middle, high, 0]), &mut reader.names);
            let sent = names.field_count(last)?;
            if let Some(wanted) = wanted {
                let fits =
                    names.are_in_place(last, wanted) || names.are_among_aliases(last, wanted);
                return fits.then_some(sent);
            }
            sent
        }
        _ => return None,
    };
    (sent == len).then_some(len)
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
        deserialize_seq deserialize_map deserialize_unit deserialize_unit_struct(name: Text)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deserialize_option<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value, Ignored> {
        self.expect(TAGGED)?;
        read_option(self.reader, visitor)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deserialize_enum<V: Visitor<'de>>(
        mut self,
        name: Text,
        variants: Wanted,
        visitor: V,
    ) -> Result<V::Value, Ignored> {
        self.expect(TAGGED)?;
        read_enum(self.reader, name, variants, visitor)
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

/// A struct or a tuple in a record.
pub(super) struct Parts<'a, 'de, const IS_FIRST: bool> {
    whole: Part<'a, 'de, IS_FIRST>,
    left: usize,
    /// Whether the first record has fewer fields than the receiver has names. If the receiver asks for more than there
    /// are, the other names were no aliases.
    has_aliases: bool,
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
            return if self.has_aliases { Err(self.whole.reader.give_up()) } else { Ok(None) };
        }
        self.left -= 1;
        let Part { reader, shape } = &mut self.whole;
        shape.signature = 0;
        let part = seed
            .deserialize(Part::<IS_FIRST> { reader, shape })
            .map_err(|Ignored| reader.give_up())?;
        let name = self.names.next().map_or(0, |name| name_signature(name));
        self.signature = mix(self.signature, name ^ shape.signature);
        shape.signature = self.signature;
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
