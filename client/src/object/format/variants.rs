//! Writes a long list of variants without data, such as the bases of a genome, with no look at their names.

use serde::ser::{self, Impossible, Serialize};

use super::problem::Ignored;
use super::signature::{mix, name_signature};

/// The variants that a list has had, by their indexes: each one's signature, with its number for the low byte. They are on
/// the heap so that nested lists do not fill the stack.
pub(super) struct KnownVariants(Box<[u64; 256]>);

/// A hash of a variant's names, whose low byte is that of its index.
///
/// The compiler turns the derived `match` into a table of these. So no branch depends on the variant, which a processor
/// could not predict.
#[derive(Clone, Copy)]
pub(super) struct Signature(u64);

impl Signature {
    /// `None` unless the value is a variant without data.
    #[inline]
    pub fn of(value: &impl Serialize) -> Option<Self> {
        value.serialize(Signer).ok()
    }
}

impl KnownVariants {
    #[inline]
    pub fn new() -> Self {
        Self(Box::new([0; _]))
    }

    #[inline]
    pub fn number(&self, Signature(signature): Signature) -> Option<u8> {
        let entry = self.0[usize::from(signature as u8)];
        (entry ^ signature <= 0xFF).then_some(entry as u8)
    }

    #[inline]
    pub fn insert(&mut self, Signature(signature): Signature, number: u8) {
        self.0[usize::from(signature as u8)] = signature & !0xFF | u64::from(number);
    }
}

struct Signer;

type Text = &'static str;
type Never = Impossible<Signature, Ignored>;

macro_rules! refused {
    ($result:ty: $($method:ident $(<$value:ident>)? ($($type:ty),*))*) => {$(
        #[inline]
        fn $method $(<$value: Serialize + ?Sized>)? (self, $(_: $type),*) -> Result<$result, Ignored> {
            Err(Ignored)
        }
    )*};
}

impl ser::Serializer for Signer {
    type Ok = Signature;
    type Error = Ignored;
    type SerializeSeq = Never;
    type SerializeTuple = Never;
    type SerializeTupleStruct = Never;
    type SerializeTupleVariant = Never;
    type SerializeMap = Never;
    type SerializeStruct = Never;
    type SerializeStructVariant = Never;

    #[inline]
    fn is_human_readable(&self) -> bool {
        false
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_unit_variant(
        self,
        name: Text,
        index: u32,
        variant: Text,
    ) -> Result<Signature, Ignored> {
        let hash = mix(mix(name_signature(name), index.into()), name_signature(variant));
        Ok(Signature(hash & !0xFF | u64::from(index as u8)))
    }

    #[inline]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        _: Text,
        value: &T,
    ) -> Result<Signature, Ignored> {
        value.serialize(self)
    }

    refused! { Signature:
        serialize_bool(bool) serialize_char(char) serialize_f32(f32) serialize_f64(f64)
        serialize_u8(u8) serialize_u16(u16) serialize_u32(u32) serialize_u64(u64)
        serialize_i8(i8) serialize_i16(i16) serialize_i32(i32) serialize_i64(i64)
        serialize_str(&str) serialize_bytes(&[u8]) serialize_unit() serialize_unit_struct(Text)
        serialize_none() serialize_some<T>(&T) serialize_newtype_variant<T>(Text, u32, Text, &T)
    }

    refused! { Never:
        serialize_seq(Option<usize>) serialize_map(Option<usize>) serialize_tuple(usize)
        serialize_tuple_struct(Text, usize) serialize_tuple_variant(Text, u32, Text, usize)
        serialize_struct(Text, usize) serialize_struct_variant(Text, u32, Text, usize)
    }
}
