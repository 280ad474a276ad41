//! Writes one record.

use serde::ser::{self, Serialize};

use super::TAGGED;
use crate::object::format::compound::{Fields, Items, struct_header};
use crate::object::format::problem::{Problem, Result};
use crate::object::format::ser::{Slot, Text, forward, forward_tagged_values};
use crate::object::format::signature::{mix, name_signature};
use crate::object::format::tags::*;
use crate::object::format::writer::{
    NOT_PACKABLE, SIGNATURE, Writer, Written, is_short_tuple, write_header,
};

/// Writes a record or a part of one, and gives its signature.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn write_part<const IS_FIRST: bool>(
    writer: &mut Writer,
    template: &mut Vec<u8>,
    value: &(impl Serialize + ?Sized),
) -> Result<u64> {
    let written = value.serialize(Part::<IS_FIRST> { writer, template })?;
    Ok(if written >= SIGNATURE {
        written
    } else {
        Part::<IS_FIRST> { writer, template }.note(TAGGED)
    })
}

/// The place for a record or a part of one. Only the first record adds to the template.
struct Part<'a, const IS_FIRST: bool> {
    writer: &'a mut Writer,
    template: &'a mut Vec<u8>,
}

impl<'a, const IS_FIRST: bool> Part<'a, IS_FIRST> {
    #[inline]
    fn note(&mut self, tag: u8) -> u64 {
        if IS_FIRST {
            self.template.push(tag);
        }
        tag.into()
    }

    #[inline]
    fn untagged<const N: usize>(mut self, tag: u8, value: [u8; N]) -> Result<Written> {
        self.writer.bytes.extend_from_slice(&value);
        Ok(SIGNATURE | self.note(tag))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn begin(self, tag: u8) -> Result<Parts<'a, IS_FIRST>> {
        if !self.writer.stack.has_room() {
            return Err(Problem::too_deep());
        }
        let start = if IS_FIRST { self.template.len() } else { 0 };
        Ok(Parts { whole: self, start, signature: tag.into(), count: 0, last: 0 })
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
    type SerializeTuple = Tuple<'a, IS_FIRST>;
    type SerializeTupleStruct = Tuple<'a, IS_FIRST>;
    type SerializeTupleVariant = Items<'a>;
    type SerializeMap = Items<'a>;
    type SerializeStruct = Parts<'a, IS_FIRST>;
    type SerializeStructVariant = Fields<'a>;

    #[inline]
    fn is_human_readable(&self) -> bool {
        false
    }

    untagged!(serialize_u8 u8: U8, serialize_i8 i8: I8, serialize_f32 f32: F32, serialize_f64 f64: F64);

    forward_tagged_values!();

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

/// A struct or a short tuple in a record.
struct Parts<'a, const IS_FIRST: bool> {
    whole: Part<'a, IS_FIRST>,
    /// Where its header goes in the template.
    start: usize,
    signature: u64,
    count: usize,
    /// The number of the latest field's name.
    last: u32,
}

impl<const IS_FIRST: bool> Parts<'_, IS_FIRST> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn add<T: Serialize + ?Sized>(&mut self, name_signature: u64, value: &T) -> Result<()> {
        let part = write_part::<IS_FIRST>(self.whole.writer, self.whole.template, value)?;
        self.signature = mix(mix(self.signature, name_signature), part);
        self.count += 1;
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn finish(self, write_header: impl FnOnce(&mut Vec<u8>)) -> Result<Written> {
        let Part { writer, template } = self.whole;
        // The receiver counts on a byte for each item, so one with no parts is a value like any other.
        if self.count == 0 {
            write_header(&mut writer.bytes);
            return Ok(NOT_PACKABLE);
        }
        if IS_FIRST {
            let end = template.len();
            write_header(template);
            let header_len = template.len() - end;
            template[self.start..].rotate_right(header_len);
        }
        Ok(SIGNATURE | mix(self.signature, self.count as u64))
    }
}

impl<const IS_FIRST: bool> ser::SerializeStruct for Parts<'_, IS_FIRST> {
    type Ok = Written;
    type Error = Problem;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_field<T: Serialize + ?Sized>(&mut self, name: Text, value: &T) -> Result<()> {
        if IS_FIRST {
            self.last = self.whole.writer.names.field(self.last, name);
        }
        self.add(name_signature(name), value)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn end(self) -> Result<Written> {
        let header = struct_header(self.last);
        self.finish(|bytes| bytes.extend_from_slice(&header))
    }
}

/// A long tuple is a value like any other, since it has its own way to leave tags out.
enum Tuple<'a, const IS_FIRST: bool> {
    Short(Parts<'a, IS_FIRST>),
    Long(Items<'a>),
}

macro_rules! tuples {
    ($($trait:ident $method:ident),*) => {$(
        impl<const IS_FIRST: bool> ser::$trait for Tuple<'_, IS_FIRST> {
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
                    Self::Short(parts) => {
                        let count = parts.count;
                        parts.finish(|bytes| write_header(bytes, TUPLE, count))
                    }
                    Self::Long(items) => ser::$trait::end(items),
                }
            }
        }
    )*};
}

tuples!(SerializeTuple serialize_element, SerializeTupleStruct serialize_field);
