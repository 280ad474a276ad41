//! Writes the parts of a sequence, a tuple, a map or a struct, and puts its header right once they are known.

use serde::ser::{self, Serialize};

use super::problem::{Problem, Result};
use super::records::write::{LEAST_ITEMS, key_of, write_run};
use super::ser::Slot;
use super::tags::*;
use super::variants::KnownVariants;
use super::writer::{
    FIELDS, NOT_PACKABLE, SIGNATURE, Writer, Written, is_short_tuple, numbered_header,
    reserve_with_trailer, write_header,
};

/// A sequence, a tuple or a map that is being written.
pub(super) struct Items<'a> {
    writer: &'a mut Writer,
    /// Where the header starts.
    header: usize,
    /// Where the items start.
    start: usize,
    /// The length in the header.
    promised: usize,
    count: usize,
    tag: u8,
    /// The tag that all items so far share.
    packed: u8,
    /// Once two items have differed, nobody compares the rest.
    may_pack: bool,
}

impl<'a> Items<'a> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn begin(writer: &'a mut Writer, tag: u8, promised: usize) -> Result<Self> {
        writer.stack.check()?;
        let header = writer.bytes.len();
        write_header(&mut writer.bytes, tag, promised);
        let may_pack = !is_short_tuple(tag, promised);
        Ok(Self {
            start: writer.bytes.len(),
            writer,
            header,
            promised,
            count: 0,
            tag,
            packed: UNPACKED,
            may_pack,
        })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn add<T: Serialize + ?Sized>(&mut self, item: &T) -> Result<Written> {
        let written = item.serialize(Slot { writer: self.writer, packed: self.packed })?;
        self.note(written as u8);
        Ok(written)
    }

    /// Writes a whole sequence, and as records if it can.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn add_all<I: Iterator<Item: Serialize>>(mut self, mut items: I) -> Result<Written> {
        if self.writer.templates.is_probing {
            return self.finish();
        }
        let key = key_of::<I::Item>();
        if self.promised > 0 && self.writer.templates.expected(key).is_some() {
            return self.finish_with_records(key, items);
        }
        let Some(first) = items.next() else { return self.finish() };
        let mut written = first.serialize(Slot::new(self.writer))?;
        (self.count, self.packed) = (1, written as u8);
        self.may_pack = self.packed != UNPACKED;
        if self.may_pack && self.promised >= LEAST_ITEMS {
            reserve_for_packed(&mut self.writer.bytes, self.promised, self.packed);
        }
        let is_of_variants = written == Written::from(UNIT_VARIANT) && self.promised >= LEAST_ITEMS;
        if is_of_variants && self.add_unit_variants(&mut items)? {
            return self.finish();
        }
        while written != FIELDS || !self.repays_records() {
            let Some(item) = items.next() else { return self.finish() };
            written = self.add(&item)?;
        }
        self.finish_with_records(key, items)
    }

    /// After an item that could have been a record.
    #[inline]
    fn repays_records(&mut self) -> bool {
        self.writer.templates.ordinary_items += 1;
        let promised = self.promised.saturating_sub(self.count);
        let items = self.writer.templates.ordinary_items.saturating_add(promised);
        // Records take more stack, and check it only in the quick way.
        items >= LEAST_ITEMS && self.writer.stack.is_own()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn finish_with_records(
        mut self,
        key: u64,
        items: impl Iterator<Item: Serialize>,
    ) -> Result<Written> {
        let records = write_run(self.writer, key, items)?;
        self.count += records;
        self.finish_as(if records > 0 { RECORDS } else { SEQUENCE })
    }

    /// Goes on for as long as the items are packed variants, and says whether all of them were.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn add_unit_variants(&mut self, mut items: impl Iterator<Item: Serialize>) -> Result<bool> {
        let mut known = KnownVariants::new();
        while let Some((item, written)) =
            known.write_run(self.writer, &mut items, &mut self.count)?
        {
            if written < SIGNATURE {
                self.note(written as u8);
                return Ok(false);
            }
            self.add(&item)?;
            match (self.packed, self.writer.bytes.last()) {
                (UNIT_VARIANT, Some(&number)) => known.insert(written, number),
                _ => return Ok(false),
            }
        }
        Ok(true)
    }

    /// Counts an item that has been written.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn note(&mut self, tag: u8) {
        if self.may_pack && tag != self.packed {
            let (start, tags) = (self.start, [self.packed, tag]);
            self.packed = repack(&mut self.writer.bytes, start, self.count, self.promised, tags);
            self.may_pack = self.packed != UNPACKED;
        }
        self.count += 1;
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn finish(self) -> Result<Written> {
        let tag = if self.packed == UNPACKED { self.tag } else { PACKED };
        self.finish_as(tag)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn finish_as(self, tag: u8) -> Result<Written> {
        let bytes = &mut self.writer.bytes;
        if self.count != self.promised {
            let header = self.header..self.start;
            replace_header(bytes, header, tag, self.count);
        } else if tag != self.tag {
            bytes[self.header] = tag;
        }
        Ok(if is_short_tuple(tag, self.count) { FIELDS } else { NOT_PACKABLE })
    }
}

/// After the first of `promised` items with this tag.
fn reserve_for_packed(bytes: &mut Vec<u8>, promised: usize, tag: u8) {
    let width = packed_width(tag).unwrap_or(0);
    reserve_with_trailer(bytes, promised.saturating_sub(1).saturating_mul(width));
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
        reserve_for_packed(bytes, promised, new);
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
    ($($trait:ident $method:ident),*) => {$(
        impl ser::$trait for Items<'_> {
            type Ok = Written;
            type Error = Problem;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn $method<T: Serialize + ?Sized>(&mut self, item: &T) -> Result<()> {
                self.add(item).map(drop)
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn end(self) -> Result<Written> {
                self.finish()
            }
        }
    )*};
}

items! {
    SerializeSeq serialize_element,
    SerializeTuple serialize_element,
    SerializeTupleStruct serialize_field,
    SerializeTupleVariant serialize_field
}

impl ser::SerializeMap for Items<'_> {
    type Ok = Written;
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
    fn end(self) -> Result<Written> {
        self.finish()
    }
}

/// A struct that is being written.
pub(super) struct Fields<'a> {
    writer: &'a mut Writer,
    header: usize,
    /// The number of the latest field's name.
    last: u32,
}

impl<'a> Fields<'a> {
    #[inline]
    pub fn begin(writer: &'a mut Writer) -> Result<Self> {
        writer.stack.check()?;
        let header = writer.bytes.len();
        writer.bytes.extend_from_slice(&numbered_header(STRUCT, 0));
        Ok(Self { writer, header, last: 0 })
    }
}

macro_rules! fields {
    ($($trait:ident),*) => {$(
        impl ser::$trait for Fields<'_> {
            type Ok = Written;
            type Error = Problem;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn serialize_field<T: Serialize + ?Sized>(&mut self, text: &'static str, value: &T) -> Result<()> {
                self.last = self.writer.names.field(self.last, text);
                self.writer.write(value)
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn end(self) -> Result<Written> {
                self.writer.bytes[self.header..][..4].copy_from_slice(&numbered_header(STRUCT, self.last));
                Ok(FIELDS)
            }
        }
    )*};
}

fields!(SerializeStruct, SerializeStructVariant);
