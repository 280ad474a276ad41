//! A message that is being written, and the pieces that its values are made of.

use serde::Serialize;

use super::names::{Name, NameTable};
use super::problem::Result;
use super::records::write::Templates;
use super::ser::Slot;
use super::stack::StackGuard;
use super::tags::*;

/// Room for a small value with its names.
const FIRST_CAPACITY: usize = 256;

/// What has become of a value: its tag if that has a [`packed_width`], or else as the constants below say. It is as wide
/// as an error, so that a result is returned in registers.
pub(super) type Written = u64;
pub(super) const NOT_PACKABLE: Written = UNPACKED as Written;
/// A value that is quicker as a [record](super::records), and is not packable either: a struct, a short tuple, a `Some` of
/// these, or a variant with data.
pub(super) const FIELDS: Written = 0x100 | NOT_PACKABLE;

/// The bit that marks a [signature](super::signature).
pub(super) const SIGNATURE: Written = 1 << 63;

pub(super) struct Writer {
    pub bytes: Vec<u8>,
    pub names: Box<NameTable>,
    pub templates: Box<Templates>,
    pub stack: StackGuard,
    /// The name of the variant that is being written.
    variant_name: &'static str,
}

impl Writer {
    #[inline]
    pub fn new(mut bytes: Vec<u8>, stack: StackGuard) -> Self {
        let (names, templates) = (NameTable::take_spare(), Templates::take_spare());
        bytes.reserve(FIRST_CAPACITY);
        Self { bytes, names, templates, stack, variant_name: "" }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn write<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        value.serialize(Slot::new(self)).map(drop)
    }

    /// Writes what comes before a variant's content. Gives its tag if the number takes one byte.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn variant(&mut self, tag: u8, name: Name, packed: u8) -> Written {
        match self.names.known_number(name) {
            Some(number) if number <= LAST_SMALL.into() => self.short_variant(tag, number, packed),
            _ => {
                self.variant_name = name.text;
                self.other_variant(name.enum_name, name.place, tag, packed)
            }
        }
    }

    #[inline]
    fn short_variant(&mut self, tag: u8, number: u32, packed: u8) -> Written {
        write_fixed(&mut self.bytes, tag, [number as u8], packed);
        tag.into()
    }

    #[cold]
    #[inline(never)]
    fn other_variant(
        &mut self,
        enum_name: Option<&'static str>,
        place: u32,
        tag: u8,
        packed: u8,
    ) -> Written {
        let number = self.names.number(Name { text: self.variant_name, enum_name, place });
        if number <= LAST_SMALL.into() {
            return self.short_variant(tag, number, packed);
        }
        self.bytes.push(tag);
        write_unsigned(&mut self.bytes, number.into());
        NOT_PACKABLE
    }

    /// The name goes through memory so that the calls for an enum's variants differ in one argument only. The compiler
    /// then merges them, and looks the name up in a table in place of a branch that no processor can predict.
    #[inline(always)]
    pub fn unit_variant(
        &mut self,
        enum_name: &'static str,
        place: u32,
        text: &'static str,
        packed: u8,
    ) -> Result<Written> {
        self.variant_name = text;
        self.named_unit_variant(enum_name, place, packed)
    }

    #[inline(never)]
    fn named_unit_variant(
        &mut self,
        enum_name: &'static str,
        place: u32,
        packed: u8,
    ) -> Result<Written> {
        let name = Name { text: self.variant_name, enum_name: Some(enum_name), place };
        Ok(self.variant(UNIT_VARIANT, name, packed))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn begin_variant(&mut self, enum_name: &'static str, place: u32, text: &'static str) {
        self.variant(VARIANT, Name { text, enum_name: Some(enum_name), place }, UNPACKED);
    }
}

/// The most that the three bytes of a [`numbered_header`] hold.
pub(super) const MAX_NUMBER: usize = (1 << 24) - 1;

/// A tag, and the number of a name or a template.
#[inline]
pub(super) fn numbered_header(tag: u8, number: u32) -> [u8; 4] {
    (u32::from(tag) | number << 8).to_le_bytes()
}

#[inline]
pub(super) fn split_numbered_header(header: [u8; 4]) -> (u8, usize) {
    (header[0], (u32::from_le_bytes(header) >> 8) as usize)
}

/// Leaves the tag out if it is `packed`.
#[inline]
pub(super) fn write_fixed<const N: usize>(
    bytes: &mut Vec<u8>,
    tag: u8,
    value: [u8; N],
    packed: u8,
) {
    if packed == tag { bytes.extend_from_slice(&value) } else { write_tagged(bytes, tag, value) }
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
pub(super) fn write_wide(bytes: &mut Vec<u8>, first_tag: u8, value: u64) {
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

/// The header of a short tuple is one byte, and cannot say that it is packed.
#[inline]
pub(super) fn is_short_tuple(tag: u8, len: usize) -> bool {
    tag == TUPLE && len <= usize::from(LAST_TUPLE - TUPLE)
}

/// Writes the tag and the length of a sequence, a map, a long string or a tuple.
#[inline]
pub(super) fn write_header(bytes: &mut Vec<u8>, tag: u8, len: usize) {
    if is_short_tuple(tag, len) {
        return bytes.push(TUPLE + len as u8);
    }
    bytes.push(if tag == TUPLE { SEQUENCE } else { tag });
    write_unsigned(bytes, len as u64);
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
