//! Writes one record.

use serde::ser::{self, Serialize};

use super::choice::{Head, ODD, VariantParts, mend, write_choice};
use crate::object::format::compound::Items;
use crate::object::format::problem::{Problem, Result};
use crate::object::format::records::TAGGED;
use crate::object::format::ser::{Slot, Text, forward, forward_tagged_values};
use crate::object::format::signature::{mix, name_signature};
use crate::object::format::tags::*;
use crate::object::format::writer::{
    NOT_PACKABLE, SIGNATURE, Writer, Written, is_short_tuple, numbered_header, write_header,
};

/// Writes a record or a part of one, and gives its signature.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn write_part<const IS_FIRST: bool>(
    writer: &mut Writer,
    value: &(impl Serialize + ?Sized),
) -> Result<u64> {
    let written = value.serialize(Part::<IS_FIRST> { writer })?;
    if written >= SIGNATURE {
        return Ok(written);
    }
    if written == ODD {
        mend(writer, |writer| value.serialize(Part::<true> { writer }))?;
    }
    Ok(note(writer, IS_FIRST, TAGGED))
}

/// As [`write_part`], where only the running program knows whether the record is the first.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn write_either_part<T: Serialize + ?Sized>(
    writer: &mut Writer,
    is_first: bool,
    value: &T,
) -> Result<u64> {
    if is_first { write_first_part(writer, value) } else { write_part::<false>(writer, value) }
}

#[cold]
#[inline(never)]
fn write_first_part<T: Serialize + ?Sized>(writer: &mut Writer, value: &T) -> Result<u64> {
    write_part::<true>(writer, value)
}

/// Gives the signature of a part that has this tag in the template.
#[inline]
fn note(writer: &mut Writer, is_first: bool, tag: u8) -> u64 {
    if is_first {
        writer.templates.unfinished.push(tag);
    }
    tag.into()
}

/// The place for a record or a part of one. Only the first record adds to the template.
struct Part<'a, const IS_FIRST: bool> {
    writer: &'a mut Writer,
}

impl<'a, const IS_FIRST: bool> Part<'a, IS_FIRST> {
    #[inline]
    fn untagged<const N: usize>(self, tag: u8, value: [u8; N]) -> Result<Written> {
        self.writer.bytes.extend_from_slice(&value);
        Ok(SIGNATURE | note(self.writer, IS_FIRST, tag))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn begin(self, tag: u8) -> Result<Parts<'a>> {
        if !self.writer.stack.has_room() {
            return Err(Problem::too_deep());
        }
        Ok(Parts::new(self.writer, IS_FIRST, tag))
    }
}

macro_rules! untagged {
    ($($method:ident $type:ty: $tag:ident),*) => {$(
        #[inline]
        fn $method(self, value: $type) -> Result<Written> {
            self.untagged($tag, value.to_le_bytes())
        }
    )*};
}

impl<'a, const IS_FIRST: bool> ser::Serializer for Part<'a, IS_FIRST> {
    type Ok = Written;
    type Error = Problem;
    type SerializeSeq = Items<'a>;
    type SerializeTuple = Tuple<'a>;
    type SerializeTupleStruct = Tuple<'a>;
    type SerializeTupleVariant = VariantParts<'a>;
    type SerializeMap = Items<'a>;
    type SerializeStruct = Parts<'a>;
    type SerializeStructVariant = VariantParts<'a>;

    #[inline]
    fn is_human_readable(&self) -> bool {
        false
    }

    untagged!(serialize_u8 u8: U8, serialize_i8 i8: I8, serialize_f32 f32: F32, serialize_f64 f64: F64);

    forward_tagged_values!();

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<Written> {
        write_choice(self.writer, Head::Some, value)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        enum_name: Text,
        index: u32,
        name: Text,
        value: &T,
    ) -> Result<Written> {
        write_choice(self.writer, Head::Variant { enum_name, index, name }, value)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_tuple_variant(
        self,
        enum_name: Text,
        index: u32,
        name: Text,
        _: usize,
    ) -> Result<VariantParts<'a>> {
        VariantParts::begin(self.writer, Head::Variant { enum_name, index, name }, TUPLE)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_struct_variant(
        self,
        enum_name: Text,
        index: u32,
        name: Text,
        _: usize,
    ) -> Result<VariantParts<'a>> {
        VariantParts::begin(self.writer, Head::Variant { enum_name, index, name }, STRUCT)
    }

    #[inline]
    fn serialize_unit_variant(self, name: Text, index: u32, variant: Text) -> Result<Written> {
        // With a constant for a result, the record's signature stays one too.
        self.writer.unit_variant(name, index, variant, UNPACKED).map(|_| NOT_PACKABLE)
    }

    #[inline]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        _: Text,
        value: &T,
    ) -> Result<Written> {
        value.serialize(self)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_tuple(self, len: usize) -> Result<Self::SerializeTuple> {
        if is_short_tuple(TUPLE, len) {
            self.begin(TUPLE).map(Tuple::Short)
        } else {
            Items::begin(self.writer, TUPLE, len).map(Tuple::Long)
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_tuple_struct(self, _: Text, len: usize) -> Result<Self::SerializeTuple> {
        self.serialize_tuple(len)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_struct(self, _: Text, _: usize) -> Result<Self::SerializeStruct> {
        self.begin(STRUCT)
    }
}

/// A struct or a tuple in a record.
pub(super) struct Parts<'a> {
    pub writer: &'a mut Writer,
    is_first: bool,
    /// [`STRUCT`] or [`TUPLE`].
    tag: u8,
    /// Where its header goes in the template.
    start: usize,
    signature: u64,
    count: usize,
    /// The number of the latest field's name.
    last: u32,
}

impl<'a> Parts<'a> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(writer: &'a mut Writer, is_first: bool, tag: u8) -> Self {
        let start = if is_first { writer.templates.unfinished.len() } else { 0 };
        Self { writer, is_first, tag, start, signature: tag.into(), count: 0, last: 0 }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn add<T: Serialize + ?Sized>(&mut self, name_signature: u64, value: &T) -> Result<()> {
        let part = write_either_part(self.writer, self.is_first, value)?;
        self.signature = mix(self.signature, name_signature ^ part);
        self.count += 1;
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn add_field<T: Serialize + ?Sized>(&mut self, name: Text, value: &T) -> Result<()> {
        if self.is_first {
            self.last = self.writer.names.other_field(self.last, name);
        }
        self.add(name_signature(name), value)
    }

    /// Gives its signature.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn finish(&mut self) -> u64 {
        // The receiver counts on a byte for each item, so one with no parts is a value like any other.
        if self.count == 0 {
            let end = self.writer.bytes.len();
            insert_header(&mut self.writer.bytes, end, self.tag, 0, 0);
            return SIGNATURE | note(self.writer, self.is_first, TAGGED);
        }
        if self.is_first {
            let template = &mut self.writer.templates.unfinished;
            insert_header(template, self.start, self.tag, self.count, self.last);
        }
        SIGNATURE | mix(self.signature, self.count as u64)
    }
}

#[cold]
#[inline(never)]
fn insert_header(bytes: &mut Vec<u8>, start: usize, tag: u8, count: usize, last_field: u32) {
    let end = bytes.len();
    match tag {
        STRUCT => bytes.extend_from_slice(&numbered_header(STRUCT, last_field)),
        _ => write_header(bytes, tag, count),
    }
    let header_len = bytes.len() - end;
    bytes[start..].rotate_right(header_len);
}

impl ser::SerializeStruct for Parts<'_> {
    type Ok = Written;
    type Error = Problem;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_field<T: Serialize + ?Sized>(&mut self, name: Text, value: &T) -> Result<()> {
        self.add_field(name, value)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn end(mut self) -> Result<Written> {
        Ok(self.finish())
    }
}

/// A long tuple is a value like any other, since it has its own way to leave tags out.
enum Tuple<'a> {
    Short(Parts<'a>),
    Long(Items<'a>),
}

macro_rules! tuples {
    ($($trait:ident $method:ident),*) => {$(
        impl ser::$trait for Tuple<'_> {
            type Ok = Written;
            type Error = Problem;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn $method<T: Serialize + ?Sized>(&mut self, item: &T) -> Result<()> {
                match self {
                    Self::Short(parts) => parts.add(0, item),
                    Self::Long(items) => ser::$trait::$method(items, item),
                }
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn end(self) -> Result<Written> {
                match self {
                    Self::Short(mut parts) => Ok(parts.finish()),
                    Self::Long(items) => ser::$trait::end(items),
                }
            }
        }
    )*};
}

tuples!(SerializeTuple serialize_element, SerializeTupleStruct serialize_field);
