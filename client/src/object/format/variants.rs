//! Writes a long list of variants without data, such as the bases of a genome, with no look at their names.

use serde::ser::{self, Serialize};

use super::compound::{Fields, Items};
use super::problem::{Problem, Result};
use super::ser::{Slot, Text, forward, forward_tagged_values};
use super::signature::{mix, name_signature};
use super::writer::{SIGNATURE, Writer, Written};

/// The variants that a list has had, by their indexes: each one's signature, with its number for the low byte. They are
/// on the heap so that nested lists do not fill the stack.
pub(super) struct KnownVariants(Box<[u64; 256]>);

impl KnownVariants {
    #[inline]
    pub fn new() -> Self {
        // This is neither a signature nor anything else that is written.
        Self(Box::new([SIGNATURE >> 1; _]))
    }

    /// Writes the numbers of known variants, and counts them, up to an item that is none. That comes with what a
    /// [`Signer`] has made of it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn write_run<I: Iterator<Item: Serialize>>(
        &self,
        writer: &mut Writer,
        items: &mut I,
        count: &mut usize,
    ) -> Result<Option<(I::Item, Written)>> {
        // Gathering the numbers here takes half the time that pushing each one does.
        let mut numbers = [0; 128];
        loop {
            let (start, mut len, mut unknown) = (writer.bytes.len(), 0, None);
            while len < numbers.len()
                && let Some(item) = items.next()
            {
                let written = item.serialize(Signer { writer })?;
                let Some(number) = self.number(written) else {
                    unknown = Some((item, written));
                    break;
                };
                numbers[len] = number;
                len += 1;
            }
            // They go before any value that the signer has written.
            writer.bytes.extend_from_slice(&numbers[..len]);
            writer.bytes[start..].rotate_right(len);
            *count += len;
            if len < numbers.len() {
                return Ok(unknown);
            }
        }
    }

    #[inline]
    fn number(&self, signature: u64) -> Option<u8> {
        let entry = self.0[usize::from(signature as u8)];
        (entry ^ signature <= 0xFF).then_some(entry as u8)
    }

    #[inline]
    pub fn insert(&mut self, signature: u64, number: u8) {
        self.0[usize::from(signature as u8)] = signature & !0xFF | u64::from(number);
    }
}

/// Writes any value but a variant without data. For that it gives a signature, whose low byte is that of the index.
///
/// The compiler turns the derived `match` into a table of signatures. So no branch depends on the variant, which a
/// processor could not predict.
struct Signer<'a> {
    writer: &'a mut Writer,
}

impl<'a> ser::Serializer for Signer<'a> {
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

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_unit_variant(self, name: Text, index: u32, variant: Text) -> Result<Written> {
        let hash = mix(mix(name_signature(name), index.into()), name_signature(variant));
        Ok(SIGNATURE | hash & !0xFF | u64::from(index as u8))
    }

    #[inline]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        _: Text,
        value: &T,
    ) -> Result<Written> {
        value.serialize(self)
    }

    forward_tagged_values!();

    forward! {
        serialize_u8(value: u8) -> Written;
        serialize_i8(value: i8) -> Written;
        serialize_f32(value: f32) -> Written;
        serialize_f64(value: f64) -> Written;
        serialize_tuple(len: usize) -> Items<'a>;
        serialize_tuple_struct(name: Text, len: usize) -> Items<'a>;
        serialize_struct(name: Text, len: usize) -> Fields<'a>;
        serialize_some<T>(value: &T) -> Written;
        serialize_newtype_variant<T>(name: Text, index: u32, variant: Text, value: &T) -> Written;
        serialize_tuple_variant(name: Text, index: u32, variant: Text, len: usize) -> Items<'a>;
        serialize_struct_variant(name: Text, index: u32, variant: Text, len: usize) -> Fields<'a>;
    }
}
