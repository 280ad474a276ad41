//! Writes the parts of a sequence, a tuple, a map or a struct, and puts its header right once they are known.

use serde::ser::{self, Serialize};

use super::problem::{Problem, Result};
use super::ser::{NOT_PACKABLE, Slot, Writer, Written, reserve_with_trailer, write_header};
use super::tags::*;

/// A sequence, a tuple or a map that is being written.
pub(super) struct Items<'a> {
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

impl<'a> Items<'a> {
    #[inline]
    pub fn begin(writer: &'a mut Writer, tag: u8, promised: usize) -> Result<Self> {
        writer.stack.check()?;
        let header = writer.bytes.len();
        write_header(&mut writer.bytes, tag, promised);
        let header_len = (writer.bytes.len() - header) as u8;
        Ok(Self { writer, header, header_len, promised, count: 0, tag, packed: UNPACKED })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn add_to_sequence<T: Serialize + ?Sized>(&mut self, item: &T) -> Result<()> {
        let tag = item.serialize(Slot { writer: self.writer, packed: self.packed })? as u8;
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
    fn finish(self) -> Result<Written> {
        let bytes = &mut self.writer.bytes;
        let tag = if self.packed == UNPACKED { self.tag } else { PACKED };
        if self.count != self.promised {
            let header = self.header..self.header + usize::from(self.header_len);
            replace_header(bytes, header, tag, self.count);
        } else if tag == PACKED {
            bytes[self.header] = PACKED;
        }
        Ok(NOT_PACKABLE)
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
            type Ok = Written;
            type Error = Problem;

            #[inline]
            fn $method<T: Serialize + ?Sized>(&mut self, item: &T) -> Result<()> {
                self.$add(item)
            }

            #[inline]
            fn end(self) -> Result<Written> {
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
        writer.bytes.extend_from_slice(&[STRUCT, 0, 0, 0]);
        Ok(Self { writer, header, last: 0 })
    }
}

macro_rules! fields {
    ($($trait:ident),*) => {$(
        impl ser::$trait for Fields<'_> {
            type Ok = Written;
            type Error = Problem;

            #[inline]
            fn serialize_field<T: Serialize + ?Sized>(&mut self, text: &'static str, value: &T) -> Result<()> {
                self.last = self.writer.names.field(self.last, text)?;
                self.writer.write(value)
            }

            #[inline]
            fn end(self) -> Result<Written> {
                let header = u32::from(STRUCT) | self.last << 8;
                self.writer.bytes[self.header..][..4].copy_from_slice(&header.to_le_bytes());
                Ok(NOT_PACKABLE)
            }
        }
    )*};
}

fields!(SerializeStruct, SerializeStructVariant);
