//! Writes a value.

use serde::ser::{self, Serialize};

use super::names::{Name, NameTable};
use super::problem::{Problem, Result};
use super::stack::StackGuard;
use super::tags::*;

/// Room for a small value with its names.
const FIRST_CAPACITY: usize = 256;

pub(super) struct Writer {
    pub bytes: Vec<u8>,
    pub names: NameTable,
    stack: StackGuard,
}

impl Writer {
    #[inline]
    pub fn new(stack: StackGuard) -> Self {
        let bytes = Vec::with_capacity(FIRST_CAPACITY);
        Self { bytes, names: NameTable::default(), stack }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn write<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        value.serialize(Slot { writer: self, packed: UNPACKED }).map(drop)
    }

    #[inline(never)]
    fn variant(
        &mut self,
        tag: u8,
        enum_name: &'static str,
        place: u32,
        text: &'static str,
    ) -> Result<()> {
        let number = self.names.number(Name { text, enum_name: Some(enum_name), place })?;
        if number <= LAST_SMALL.into() {
            self.bytes.extend_from_slice(&[tag, number as u8]);
        } else {
            self.bytes.push(tag);
            write_unsigned(&mut self.bytes, number.into());
        }
        Ok(())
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
fn write_header(bytes: &mut Vec<u8>, tag: u8, len: usize) {
    if tag == TUPLE && len <= usize::from(LAST_TUPLE - TUPLE) {
        return bytes.push(TUPLE + len as u8);
    }
    bytes.push(if tag == TUPLE { SEQUENCE } else { tag });
    write_unsigned(bytes, len as u64);
}

/// The place for one value. Writing it gives its tag if it could be packed, and else [`UNPACKED`].
struct Slot<'a> {
    writer: &'a mut Writer,
    /// A value with this tag leaves it out.
    packed: u8,
}

impl<'a> Slot<'a> {
    #[inline]
    fn tag(self, tag: u8) -> Result<u8> {
        self.writer.bytes.push(tag);
        Ok(UNPACKED)
    }

    #[inline]
    fn fixed<const N: usize>(self, tag: u8, value: [u8; N]) -> Result<u8> {
        let bytes = &mut self.writer.bytes;
        if self.packed == tag {
            bytes.extend_from_slice(&value)
        } else {
            write_tagged(bytes, tag, value)
        }
        Ok(if packed_width(tag).is_some() { tag } else { UNPACKED })
    }

    #[inline]
    fn items(self, tag: u8, promised: usize) -> Result<Items<'a>> {
        let Self { writer, .. } = self;
        writer.stack.check()?;
        let header = writer.bytes.len();
        write_header(&mut writer.bytes, tag, promised);
        let header_len = (writer.bytes.len() - header) as u8;
        Ok(Items { writer, header, header_len, promised, count: 0, tag, packed: UNPACKED })
    }
}

macro_rules! widen {
    ($wide:ident: $($method:ident $type:ty),*) => {$(
        #[inline]
        fn $method(self, value: $type) -> Result<u8> {
            self.$wide(value.into())
        }
    )*};
}

impl<'a> ser::Serializer for Slot<'a> {
    type Ok = u8;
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
    fn serialize_bool(self, value: bool) -> Result<u8> {
        self.tag(if value { TRUE } else { FALSE })
    }

    #[inline]
    fn serialize_u8(self, value: u8) -> Result<u8> {
        self.fixed(U8, [value])
    }

    #[inline]
    fn serialize_i8(self, value: i8) -> Result<u8> {
        self.fixed(I8, value.to_le_bytes())
    }

    #[inline]
    fn serialize_f32(self, value: f32) -> Result<u8> {
        self.fixed(F32, value.to_le_bytes())
    }

    #[inline]
    fn serialize_f64(self, value: f64) -> Result<u8> {
        self.fixed(F64, value.to_le_bytes())
    }

    widen!(serialize_u64: serialize_u16 u16, serialize_u32 u32);
    widen!(serialize_i64: serialize_i16 i16, serialize_i32 i32);

    #[inline]
    fn serialize_u64(self, value: u64) -> Result<u8> {
        write_unsigned(&mut self.writer.bytes, value);
        Ok(UNPACKED)
    }

    #[inline]
    fn serialize_i64(self, value: i64) -> Result<u8> {
        if value >= 0 {
            self.serialize_u64(value as u64)
        } else if !value <= (LAST_SMALL_NEGATIVE - SMALL_NEGATIVE).into() {
            self.tag(SMALL_NEGATIVE + !value as u8)
        } else {
            write_wide(&mut self.writer.bytes, NEGATIVE, !value as u64);
            Ok(UNPACKED)
        }
    }

    fn serialize_u128(self, value: u128) -> Result<u8> {
        match u64::try_from(value) {
            Ok(value) => self.serialize_u64(value),
            Err(_) => self.fixed(U128, value.to_le_bytes()),
        }
    }

    fn serialize_i128(self, value: i128) -> Result<u8> {
        match (i64::try_from(value), u128::try_from(value)) {
            (Ok(value), _) => self.serialize_i64(value),
            (_, Ok(value)) => self.serialize_u128(value),
            _ => self.fixed(I128, value.to_le_bytes()),
        }
    }

    #[inline]
    fn serialize_char(self, value: char) -> Result<u8> {
        self.serialize_str(value.encode_utf8(&mut [0; 4]))
    }

    #[inline]
    fn serialize_str(self, value: &str) -> Result<u8> {
        let bytes = &mut self.writer.bytes;
        if value.len() <= usize::from(LAST_SHORT_STRING - SHORT_STRING) {
            bytes.push(SHORT_STRING + value.len() as u8);
        } else {
            write_header(bytes, STRING, value.len());
            reserve_with_trailer(bytes, value.len());
        }
        bytes.extend_from_slice(value.as_bytes());
        Ok(UNPACKED)
    }

    #[inline]
    fn serialize_bytes(self, value: &[u8]) -> Result<u8> {
        let bytes = &mut self.writer.bytes;
        write_header(bytes, BYTES, value.len());
        reserve_with_trailer(bytes, value.len());
        bytes.extend_from_slice(value);
        Ok(UNPACKED)
    }

    #[inline]
    fn serialize_unit(self) -> Result<u8> {
        self.tag(UNIT)
    }

    #[inline]
    fn serialize_unit_struct(self, _: &'static str) -> Result<u8> {
        self.tag(UNIT)
    }

    #[inline]
    fn serialize_none(self) -> Result<u8> {
        self.tag(NONE)
    }

    #[inline]
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<u8> {
        self.writer.stack.check()?;
        self.writer.bytes.push(SOME);
        self.writer.write(value).map(|()| UNPACKED)
    }

    #[inline]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        value: &T,
    ) -> Result<u8> {
        value.serialize(self)
    }

    #[inline]
    fn serialize_unit_variant(
        self,
        name: &'static str,
        index: u32,
        variant: &'static str,
    ) -> Result<u8> {
        self.writer.variant(UNIT_VARIANT, name, index, variant).map(|()| UNPACKED)
    }

    #[inline]
    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        name: &'static str,
        index: u32,
        variant: &'static str,
        value: &T,
    ) -> Result<u8> {
        self.writer.stack.check()?;
        self.writer.variant(VARIANT, name, index, variant)?;
        self.writer.write(value).map(|()| UNPACKED)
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
        self.items(TUPLE, len)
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
        self.items(SEQUENCE, len.unwrap_or(0))
    }

    #[inline]
    fn serialize_tuple(self, len: usize) -> Result<Items<'a>> {
        self.items(TUPLE, len)
    }

    #[inline]
    fn serialize_tuple_struct(self, _: &'static str, len: usize) -> Result<Items<'a>> {
        self.items(TUPLE, len)
    }

    #[inline]
    fn serialize_map(self, len: Option<usize>) -> Result<Items<'a>> {
        self.items(MAP, len.unwrap_or(0))
    }

    #[inline]
    fn serialize_struct(self, _: &'static str, _: usize) -> Result<Fields<'a>> {
        let Self { writer, .. } = self;
        writer.stack.check()?;
        let header = writer.bytes.len();
        writer.bytes.extend_from_slice(&[STRUCT, 0, 0, 0]);
        Ok(Fields { writer, header, last: 0 })
    }
}

/// Without the extra room, the trailer would double the buffer of a value that is one long run of bytes.
#[inline]
fn reserve_with_trailer(bytes: &mut Vec<u8>, more: usize) {
    if bytes.capacity() - bytes.len() < more {
        // A sequence may promise more items than it has, so this may fail.
        _ = bytes.try_reserve(more.saturating_add(FIRST_CAPACITY));
    }
}

/// A sequence, a tuple or a map that is being written.
struct Items<'a> {
    writer: &'a mut Writer,
    /// Where the header starts.
    header: usize,
    /// The length in the header.
    promised: usize,
    count: usize,
    header_len: u8,
    tag: u8,
    /// The tag that all items so far share.
    packed: u8,
}

impl Items<'_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn add_to_sequence<T: Serialize + ?Sized>(&mut self, item: &T) -> Result<()> {
        let tag = item.serialize(Slot { writer: self.writer, packed: self.packed })?;
        if tag != self.packed {
            let start = self.header + usize::from(self.header_len);
            self.packed = repack(
                &mut self.writer.bytes,
                start,
                self.count,
                self.promised,
                [self.packed, tag],
            );
        }
        self.count += 1;
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn add_to_tuple<T: Serialize + ?Sized>(&mut self, item: &T) -> Result<()> {
        // The header of a short tuple is one byte, and cannot say that it is packed.
        if self.header_len > 1 {
            return self.add_to_sequence(item);
        }
        self.count += 1;
        self.writer.write(item)
    }

    #[inline]
    fn finish(self) -> Result<u8> {
        let bytes = &mut self.writer.bytes;
        let tag = if self.packed == UNPACKED { self.tag } else { PACKED };
        if self.count != self.promised {
            let header = self.header..self.header + usize::from(self.header_len);
            replace_header(bytes, header, tag, self.count);
        } else if tag == PACKED {
            bytes[self.header] = PACKED;
        }
        Ok(UNPACKED)
    }
}

/// Deals with an item whose tag is not that of the `count` items before it, and gives the tag that all items now share.
#[inline(never)]
fn repack(
    bytes: &mut Vec<u8>,
    start: usize,
    count: usize,
    promised: usize,
    [old, new]: [u8; 2],
) -> u8 {
    if count == 0 {
        let width = packed_width(new).unwrap_or(0);
        reserve_with_trailer(bytes, promised.saturating_sub(1).saturating_mul(width));
        return new;
    }
    if let Some(width) = packed_width(old) {
        let untagged = start + 1 + width..start + 1 + count * width;
        let items = bytes[untagged.clone()].chunks(width);
        let tagged = Vec::from_iter(items.flat_map(|item| [&old].into_iter().chain(item).copied()));
        bytes.splice(untagged, tagged);
    }
    UNPACKED
}

#[inline(never)]
fn replace_header(bytes: &mut Vec<u8>, old: std::ops::Range<usize>, tag: u8, len: usize) {
    let mut header = Vec::new();
    write_header(&mut header, tag, len);
    bytes.splice(old, header);
}

macro_rules! items {
    ($($trait:ident $method:ident $add:ident),*) => {$(
        impl ser::$trait for Items<'_> {
            type Ok = u8;
            type Error = Problem;

            #[inline]
            fn $method<T: Serialize + ?Sized>(&mut self, item: &T) -> Result<()> {
                self.$add(item)
            }

            #[inline]
            fn end(self) -> Result<u8> {
                self.finish()
            }
        }
    )*};
}

items! {
    SerializeSeq serialize_element add_to_sequence,
    SerializeTuple serialize_element add_to_tuple,
    SerializeTupleStruct serialize_field add_to_tuple,
    SerializeTupleVariant serialize_field add_to_tuple
}

impl ser::SerializeMap for Items<'_> {
    type Ok = u8;
    type Error = Problem;

    #[inline]
    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<()> {
        self.count += 1;
        self.writer.write(key)
    }

    #[inline]
    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        self.writer.write(value)
    }

    #[inline]
    fn end(self) -> Result<u8> {
        self.finish()
    }
}

/// A struct that is being written.
struct Fields<'a> {
    writer: &'a mut Writer,
    header: usize,
    /// The number of the latest field's name.
    last: u32,
}

macro_rules! fields {
    ($($trait:ident),*) => {$(
        impl ser::$trait for Fields<'_> {
            type Ok = u8;
            type Error = Problem;

            #[inline]
            fn serialize_field<T: Serialize + ?Sized>(&mut self, text: &'static str, value: &T) -> Result<()> {
                self.last = self.writer.names.field(self.last, text)?;
                self.writer.write(value)
            }

            #[inline]
            fn end(self) -> Result<u8> {
                let header = u32::from(STRUCT) | self.last << 8;
                self.writer.bytes[self.header..][..4].copy_from_slice(&header.to_le_bytes());
                Ok(UNPACKED)
            }
        }
    )*};
}

fields!(SerializeStruct, SerializeStructVariant);
