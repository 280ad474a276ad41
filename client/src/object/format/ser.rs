//! Writes a value.

use serde::ser::{self, Serialize};

use super::compound::{Fields, Items};
use super::names::{Name, NameTable};
use super::problem::{Problem, Result};
use super::stack::StackGuard;
use super::tags::*;

/// Room for a small value with its names.
const FIRST_CAPACITY: usize = 256;

/// The tag of a value that could be packed. It is as wide as a [`Problem`], so that a result is returned in registers.
pub(super) type Written = usize;
pub(super) const NOT_PACKABLE: Written = UNPACKED as Written;

pub(super) struct Writer {
    pub bytes: Vec<u8>,
    pub names: NameTable,
    pub stack: StackGuard,
    /// The name of the variant that is being written.
    variant_name: &'static str,
}

impl Writer {
    #[inline]
    pub fn new(stack: StackGuard) -> Self {
        let bytes = Vec::with_capacity(FIRST_CAPACITY);
        Self { bytes, names: NameTable::default(), stack, variant_name: "" }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn write<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        value.serialize(Slot { writer: self, packed: UNPACKED }).map(drop)
    }

    /// The name goes through memory so that the calls for an enum's variants differ in one argument only. The compiler
    /// then merges them, and looks the name up in a table in place of a branch that no processor can predict.
    #[inline(always)]
    fn variant(
        &mut self,
        tag: u8,
        enum_name: &'static str,
        place: u32,
        text: &'static str,
    ) -> Result<Written> {
        self.variant_name = text;
        self.write_variant(tag, enum_name, place)
    }

    #[inline(never)]
    fn write_variant(&mut self, tag: u8, enum_name: &'static str, place: u32) -> Result<Written> {
        let name = Name { text: self.variant_name, enum_name: Some(enum_name), place };
        let has_room = self.bytes.capacity() - self.bytes.len() >= 2;
        match self.names.first_in_bucket(name) {
            Some(number) if number <= LAST_SMALL.into() && has_room => {
                self.bytes.extend_from_slice(&[tag, number as u8]);
                Ok(NOT_PACKABLE)
            }
            _ => self.write_other_variant(tag, enum_name, place),
        }
    }

    /// Apart, so that the usual way saves no registers.
    #[inline(never)]
    fn write_other_variant(
        &mut self,
        tag: u8,
        enum_name: &'static str,
        place: u32,
    ) -> Result<Written> {
        let name = Name { text: self.variant_name, enum_name: Some(enum_name), place };
        let number = self.names.number(name)?;
        self.bytes.push(tag);
        write_unsigned(&mut self.bytes, number.into());
        Ok(NOT_PACKABLE)
    }
}

#[inline]
pub(super) fn write_unsigned(bytes: &mut Vec<u8>, value: u64) {
    if value <= LAST_SMALL.into() {
        bytes.push(value as u8)
    } else {
        write_wide(bytes, UNSIGNED, value)
    }
}

/// Writes all eight bytes and takes back the zeros, which needs no loop. `value` is not 0.
#[inline]
fn write_wide(bytes: &mut Vec<u8>, first_tag: u8, value: u64) {
    let more_bytes = value.ilog2() / 8;
    let end = bytes.len() + 2 + more_bytes as usize;
    write_tagged(bytes, first_tag + more_bytes as u8, value.to_le_bytes());
    bytes.truncate(end);
}

/// Looks for room only once.
#[inline]
fn write_tagged<const N: usize>(bytes: &mut Vec<u8>, tag: u8, value: [u8; N]) {
    let mut whole = [tag; 1 + size_of::<u128>()];
    whole[1..=N].copy_from_slice(&value);
    bytes.extend_from_slice(&whole[..=N]);
}

/// Writes the tag and the length of a sequence, a map, a long string or a tuple.
#[inline]
pub(super) fn write_header(bytes: &mut Vec<u8>, tag: u8, len: usize) {
    if tag == TUPLE && len <= usize::from(LAST_TUPLE - TUPLE) {
        return bytes.push(TUPLE + len as u8);
    }
    bytes.push(if tag == TUPLE { SEQUENCE } else { tag });
    write_unsigned(bytes, len as u64);
}

/// The place for one value.
pub(super) struct Slot<'a> {
    pub writer: &'a mut Writer,
    /// A value with this tag leaves it out.
    pub packed: u8,
}

impl Slot<'_> {
    #[inline]
    fn tag(self, tag: u8) -> Result<Written> {
        self.writer.bytes.push(tag);
        Ok(NOT_PACKABLE)
    }

    #[inline]
    fn fixed<const N: usize>(self, tag: u8, value: [u8; N]) -> Result<Written> {
        let bytes = &mut self.writer.bytes;
        if self.packed == tag {
            bytes.extend_from_slice(&value)
        } else {
            write_tagged(bytes, tag, value)
        }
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

    #[inline]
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
        self.writer.write(value).map(|()| NOT_PACKABLE)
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
        self.writer.variant(UNIT_VARIANT, name, index, variant)
    }

    #[inline]
    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        name: &'static str,
        index: u32,
        variant: &'static str,
        value: &T,
    ) -> Result<Written> {
        self.writer.stack.check()?;
        self.writer.variant(VARIANT, name, index, variant)?;
        self.writer.write(value).map(|()| NOT_PACKABLE)
    }

    #[inline]
    fn serialize_tuple_variant(
        self,
        name: &'static str,
        index: u32,
        variant: &'static str,
        len: usize,
    ) -> Result<Items<'a>> {
        self.writer.variant(VARIANT, name, index, variant)?;
        Items::begin(self.writer, TUPLE, len)
    }

    #[inline]
    fn serialize_struct_variant(
        self,
        name: &'static str,
        index: u32,
        variant: &'static str,
        len: usize,
    ) -> Result<Fields<'a>> {
        self.writer.variant(VARIANT, name, index, variant)?;
        self.serialize_struct(name, len)
    }

    #[inline]
    fn serialize_seq(self, len: Option<usize>) -> Result<Items<'a>> {
        Items::begin(self.writer, SEQUENCE, len.unwrap_or(0))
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

/// Without the extra room, the trailer would double the buffer of a value that is one long run of bytes.
///
/// A power of two costs only addresses. With an exact size, glibc gives the pages back after each long message, and
/// faulting them in again takes longer than all the rest.
#[inline]
pub(super) fn reserve_with_trailer(bytes: &mut Vec<u8>, more: usize) {
    if bytes.capacity() - bytes.len() < more {
        // A sequence may promise more items than it has, so this may fail.
        let needed = more.saturating_add(bytes.len() + FIRST_CAPACITY);
        let capacity = needed.checked_next_power_of_two().unwrap_or(needed);
        _ = bytes.try_reserve(capacity - bytes.len());
    }
}
