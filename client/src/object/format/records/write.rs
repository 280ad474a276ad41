//! Writes the items of a list as records, for as long as they have one shape.

use serde::ser::{self, Serialize};

use super::TAGGED;
use crate::object::format::compound::{Fields, Items, struct_header};
use crate::object::format::problem::{Problem, Result};
use crate::object::format::ser::Slot;
use crate::object::format::signature::{mix, name_signature};
use crate::object::format::tags::*;
use crate::object::format::writer::{Writer, Written, is_short_tuple, reserve_with_trailer};

/// A shorter list does not repay the work on its template.
pub const LEAST_ITEMS: usize = 16;

/// The number of records, and the place of their template.
const HEADER_BYTES: usize = 2 * size_of::<u64>();
/// Tells a signature from whatever else may be [`Written`].
const UNTAGGED: Written = 1 << 63;

/// What a message's trailer says of its lists of records.
#[derive(Default)]
pub struct Templates {
    pub lists: usize,
    /// Each starts with its length, as one byte.
    pub bytes: Vec<u8>,
    /// An item of another shape is serialised twice. If the lists inside it were tried as records both times, the work
    /// could double with each level.
    pub has_met_other_shape: bool,
}

impl Templates {
    /// Gives the template's place, unless it is too long or of no use.
    fn add(&mut self, template: &[u8]) -> Option<usize> {
        let len = u8::try_from(template.len()).ok().filter(|_| !self.has_met_other_shape)?;
        if self.bytes.strip_suffix(template).and_then(<[u8]>::last) != Some(&len) {
            self.bytes.push(len);
            self.bytes.extend_from_slice(template);
        }
        self.lists += 1;
        Some(self.bytes.len() - 1 - template.len())
    }
}

/// Writes all that follows a list's first item. Gives the number of those items, and whether any is a record.
#[inline(never)]
pub fn write_rest(
    writer: &mut Writer,
    mut items: impl Iterator<Item: Serialize>,
) -> Result<(usize, bool)> {
    let (records, unlike) = write_records(writer, &mut items)?;
    let Some(unlike) = unlike else { return Ok((records, records > 0)) };
    writer.templates.has_met_other_shape = true;
    let mut others = std::iter::once(unlike).chain(items);
    let count = others.try_fold(records, |count, item| writer.write(&item).map(|()| count + 1))?;
    Ok((count, records > 0))
}

/// Gives the number of records, and the item that ended them, which is still to be written.
#[inline]
fn write_records<I: Iterator<Item: Serialize>>(
    writer: &mut Writer,
    items: &mut I,
) -> Result<(usize, Option<I::Item>)> {
    let Some(first) = items.next() else { return Ok((0, None)) };
    let (header, template) = (writer.bytes.len(), &mut Vec::new());
    writer.bytes.extend_from_slice(&[0; HEADER_BYTES]);
    let signature = write_part::<true>(writer, template, &first)?;
    let first_len = writer.bytes.len() - header - HEADER_BYTES;
    // The receiver counts on a byte for each item.
    let Some(place) = (first_len > 0).then(|| writer.templates.add(template)).flatten() else {
        writer.bytes.truncate(header);
        return Ok((0, Some(first)));
    };
    // A string or a list may make the first record far longer than the others.
    let usual_len = first_len.min(size_of::<f64>() * template.len());
    reserve_with_trailer(&mut writer.bytes, items.size_hint().0.saturating_mul(usual_len));
    let (mut records, mut unlike) = (1, None);
    for item in items {
        let start = writer.bytes.len();
        if write_part::<false>(writer, template, &item)? != signature {
            writer.bytes.truncate(start);
            unlike = Some(item);
            break;
        }
        records += 1;
    }
    let numbers = [records, place].map(|number| (number as u64).to_le_bytes());
    writer.bytes[header..][..HEADER_BYTES].copy_from_slice(numbers.as_flattened());
    Ok((records, unlike))
}

/// Writes a record or a part of one, and gives its signature.
#[cfg_attr(not(debug_assertions), inline(always))]
fn write_part<const IS_FIRST: bool>(
    writer: &mut Writer,
    template: &mut Vec<u8>,
    value: &(impl Serialize + ?Sized),
) -> Result<u64> {
    let written = value.serialize(Part::<IS_FIRST> { writer, template })?;
    Ok(if written >= UNTAGGED {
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
        Ok(UNTAGGED | self.note(tag))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn begin(self, header: &[u8]) -> Result<Parts<'a, IS_FIRST>> {
        self.writer.stack.check()?;
        let start = if IS_FIRST { self.template.len() } else { 0 };
        if IS_FIRST {
            self.template.extend_from_slice(header);
        }
        Ok(Parts { whole: self, start, signature: header[0].into(), count: 0, last: 0 })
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

macro_rules! tagged {
    ($($method:ident $(<$value:ident>)? ($($argument:ident: $type:ty),*) -> $result:ty;)*) => {$(
        #[inline]
        fn $method $(<$value: Serialize + ?Sized>)? (self, $($argument: $type),*) -> Result<$result> {
            Slot::new(self.writer).$method($($argument),*)
        }
    )*};
}

type Text = &'static str;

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

    tagged! {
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
        serialize_some<T>(value: &T) -> Written;
        serialize_unit_variant(name: Text, index: u32, variant: Text) -> Written;
        serialize_newtype_variant<T>(name: Text, index: u32, variant: Text, value: &T) -> Written;
        serialize_tuple_variant(name: Text, index: u32, variant: Text, len: usize) -> Items<'a>;
        serialize_struct_variant(name: Text, index: u32, variant: Text, len: usize) -> Fields<'a>;
        serialize_seq(len: Option<usize>) -> Items<'a>;
        serialize_map(len: Option<usize>) -> Items<'a>;
    }

    #[inline]
    fn collect_seq<I: IntoIterator<Item: Serialize>>(self, items: I) -> Result<Written> {
        Slot::new(self.writer).collect_seq(items)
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
            self.begin(&[TUPLE]).map(Tuple::Short)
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
        self.begin(&struct_header(0))
    }
}

/// A struct or a short tuple in a record.
struct Parts<'a, const IS_FIRST: bool> {
    whole: Part<'a, IS_FIRST>,
    /// Where its header is in the template.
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
    fn finish(self, header: &[u8]) -> Result<Written> {
        if IS_FIRST {
            self.whole.template[self.start..][..header.len()].copy_from_slice(header);
        }
        Ok(UNTAGGED | mix(self.signature, self.count as u64))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn finish_tuple(self) -> Result<Written> {
        // It may have more items than it announced, and then the header is never used.
        if !is_short_tuple(TUPLE, self.count) {
            self.whole.writer.templates.has_met_other_shape = true;
        }
        let header = TUPLE.wrapping_add(self.count as u8);
        self.finish(&[header])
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
        self.finish(&header)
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
                    Self::Short(parts) => parts.finish_tuple(),
                    Self::Long(items) => ser::$trait::end(items),
                }
            }
        }
    )*};
}

tuples!(SerializeTuple serialize_element, SerializeTupleStruct serialize_field);
