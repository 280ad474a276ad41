//! Writes a value.

use serde::ser::{self, Serialize};

use super::compound::{Fields, Items};
use super::problem::{Problem, Result};
use super::tags::*;
use super::writer::{
    FIELDS, NOT_PACKABLE, Writer, Written, reserve_with_trailer, write_fixed, write_header,
    write_unsigned, write_wide,
};

/// The place for one value.
pub(super) struct Slot<'a> {
    pub writer: &'a mut Writer,
    /// A value with this tag leaves it out.
    pub packed: u8,
}

impl<'a> Slot<'a> {
    #[inline]
    pub fn new(writer: &'a mut Writer) -> Self {
        Self { writer, packed: UNPACKED }
    }

    #[inline]
    fn tag(self, tag: u8) -> Result<Written> {
        self.writer.bytes.push(tag);
        Ok(NOT_PACKABLE)
    }

    #[inline]
    fn fixed<const N: usize>(self, tag: u8, value: [u8; N]) -> Result<Written> {
        write_fixed(&mut self.writer.bytes, tag, value, self.packed);
        Ok(if packed_width(tag).is_some() { tag.into() } else { NOT_PACKABLE })
    }
}

macro_rules! widen {
    ($wide:ident: $($method:ident $type:ty),*) => {$(
        #[inline]
        fn $method(self, value: $type) -> Result<Written> {
            self.$wide(value.into())
        }
    )*};
}

impl<'a> ser::Serializer for Slot<'a> {
    type Ok = Written;
    type Error = Problem;
    type SerializeSeq = Items<'a>;
    type SerializeTuple = Items<'a>;
    type SerializeTupleStruct = Items<'a>;
    type SerializeTupleVariant = Items<'a>;
    type SerializeMap = Items<'a>;
    type SerializeStruct = Fields<'a>;
    type SerializeStructVariant = Fields<'a>;

    #[inline]
    fn is_human_readable(&self) -> bool {
        false
    }

    #[inline]
    fn serialize_bool(self, value: bool) -> Result<Written> {
        self.tag(if value { TRUE } else { FALSE })
    }

    #[inline]
    fn serialize_u8(self, value: u8) -> Result<Written> {
        self.fixed(U8, [value])
    }

    #[inline]
    fn serialize_i8(self, value: i8) -> Result<Written> {
        self.fixed(I8, value.to_le_bytes())
    }

    #[inline]
    fn serialize_f32(self, value: f32) -> Result<Written> {
        self.fixed(F32, value.to_le_bytes())
    }

    #[inline]
    fn serialize_f64(self, value: f64) -> Result<Written> {
        self.fixed(F64, value.to_le_bytes())
    }

    widen!(serialize_u64: serialize_u16 u16, serialize_u32 u32);
    widen!(serialize_i64: serialize_i16 i16, serialize_i32 i32);

    #[inline]
    fn serialize_u64(self, value: u64) -> Result<Written> {
        write_unsigned(&mut self.writer.bytes, value);
        Ok(NOT_PACKABLE)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_i64(self, value: i64) -> Result<Written> {
        if value >= 0 {
            self.serialize_u64(value as u64)
        } else if !value <= (LAST_SMALL_NEGATIVE - SMALL_NEGATIVE).into() {
            self.tag(SMALL_NEGATIVE + !value as u8)
        } else {
            write_wide(&mut self.writer.bytes, NEGATIVE, !value as u64);
            Ok(NOT_PACKABLE)
        }
    }

    fn serialize_u128(self, value: u128) -> Result<Written> {
        match u64::try_from(value) {
            Ok(value) => self.serialize_u64(value),
            Err(_) => self.fixed(U128, value.to_le_bytes()),
        }
    }

    fn serialize_i128(self, value: i128) -> Result<Written> {
        match (i64::try_from(value), u128::try_from(value)) {
            (Ok(value), _) => self.serialize_i64(value),
            (_, Ok(value)) => self.serialize_u128(value),
            _ => self.fixed(I128, value.to_le_bytes()),
        }
    }

    #[inline]
    fn serialize_char(self, value: char) -> Result<Written> {
        self.serialize_str(value.encode_utf8(&mut [0; 4]))
    }

    #[inline]
    fn serialize_str(self, value: &str) -> Result<Written> {
        let bytes = &mut self.writer.bytes;
        if value.len() <= usize::from(LAST_SHORT_STRING - SHORT_STRING) {
            bytes.push(SHORT_STRING + value.len() as u8);
        } else {
            write_header(bytes, STRING, value.len());
            reserve_with_trailer(bytes, value.len());
        }
        bytes.extend_from_slice(value.as_bytes());
        Ok(NOT_PACKABLE)
    }

    #[inline]
    fn serialize_bytes(self, value: &[u8]) -> Result<Written> {
        let bytes = &mut self.writer.bytes;
        write_header(bytes, BYTES, value.len());
        reserve_with_trailer(bytes, value.len());
        bytes.extend_from_slice(value);
        Ok(NOT_PACKABLE)
    }

    #[inline]
    fn serialize_unit(self) -> Result<Written> {
        self.tag(UNIT)
    }

    #[inline]
    fn serialize_unit_struct(self, _: &'static str) -> Result<Written> {
        self.tag(UNIT)
    }

    #[inline]
    fn serialize_none(self) -> Result<Written> {
        self.tag(NONE)
    }

    #[inline]
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<Written> {
        self.writer.stack.check()?;
        self.writer.bytes.push(SOME);
        let written = value.serialize(Slot::new(self.writer))?;
        Ok(if written == FIELDS { FIELDS } else { NOT_PACKABLE })
    }

    #[inline]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        value: &T,
    ) -> Result<Written> {
        value.serialize(self)
    }

    #[inline]
    fn serialize_unit_variant(
        self,
        name: &'static str,
        index: u32,
        variant: &'static str,
    ) -> Result<Written> {
        self.writer.unit_variant(name, index, variant, self.packed)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        name: &'static str,
        index: u32,
        variant: &'static str,
        value: &T,
    ) -> Result<Written> {
        self.writer.stack.check()?;
        self.writer.begin_variant(name, index, variant);
        self.writer.write(value).map(|()| FIELDS)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_tuple_variant(
        self,
        name: &'static str,
        index: u32,
        variant: &'static str,
        len: usize,
    ) -> Result<Items<'a>> {
        self.writer.begin_variant(name, index, variant);
        Items::begin(self.writer, TUPLE, len)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_struct_variant(
        self,
        name: &'static str,
        index: u32,
        variant: &'static str,
        len: usize,
    ) -> Result<Fields<'a>> {
        self.writer.begin_variant(name, index, variant);
        self.serialize_struct(name, len)
    }

    #[inline]
    fn serialize_seq(self, len: Option<usize>) -> Result<Items<'a>> {
        Items::begin(self.writer, SEQUENCE, len.unwrap_or(0))
    }

    #[inline]
    fn collect_seq<I: IntoIterator<Item: Serialize>>(self, items: I) -> Result<Written> {
        let items = items.into_iter();
        Items::begin(self.writer, SEQUENCE, items.size_hint().0)?.add_all(items)
    }

    #[inline]
    fn serialize_tuple(self, len: usize) -> Result<Items<'a>> {
        Items::begin(self.writer, TUPLE, len)
    }

    #[inline]
    fn serialize_tuple_struct(self, _: &'static str, len: usize) -> Result<Items<'a>> {
        Items::begin(self.writer, TUPLE, len)
    }

    #[inline]
    fn serialize_map(self, len: Option<usize>) -> Result<Items<'a>> {
        Items::begin(self.writer, MAP, len.unwrap_or(0))
    }

    #[inline]
    fn serialize_struct(self, _: &'static str, _: usize) -> Result<Fields<'a>> {
        Fields::begin(self.writer)
    }
}

pub(super) type Text = &'static str;

/// For another serializer with a `writer`: methods that do what a [`Slot`]'s do.
macro_rules! forward {
    ($($method:ident $(<$value:ident>)? ($($argument:ident: $type:ty),*) -> $result:ty;)*) => {$(
        #[inline]
        fn $method $(<$value: Serialize + ?Sized>)? (self, $($argument: $type),*) -> Result<$result> {
            Slot::new(self.writer).$method($($argument),*)
        }
    )*};
}

/// [`forward`]s the methods for the values that never leave their tags out.
macro_rules! forward_tagged_values {
    () => {
        forward! {
            serialize_bool(value: bool) -> Written;
            serialize_u16(value: u16) -> Written;
            serialize_u32(value: u32) -> Written;
            serialize_u64(value: u64) -> Written;
            serialize_u128(value: u128) -> Written;
            serialize_i16(value: i16) -> Written;
            serialize_i32(value: i32) -> Written;
            serialize_i64(value: i64) -> Written;
            serialize_i128(value: i128) -> Written;
            serialize_char(value: char) -> Written;
            serialize_str(value: &str) -> Written;
            serialize_bytes(value: &[u8]) -> Written;
            serialize_unit() -> Written;
            serialize_unit_struct(name: Text) -> Written;
            serialize_none() -> Written;
            serialize_seq(len: Option<usize>) -> Items<'a>;
            serialize_map(len: Option<usize>) -> Items<'a>;
        }

        #[inline]
        fn collect_seq<I: IntoIterator<Item: Serialize>>(self, items: I) -> Result<Written> {
            Slot::new(self.writer).collect_seq(items)
        }
    };
}

pub(super) use {forward, forward_tagged_values};
