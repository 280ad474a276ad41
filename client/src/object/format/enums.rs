//! Hands a variant to a visitor: which one it is, and its content.

use std::any::type_name;
use std::hash::{Hash, Hasher};

use serde::de::value::U32Deserializer;
use serde::de::{self, DeserializeSeed, Deserializer, Visitor};

use super::de::Value;
use super::matching::{Matching, OwnType, Wanted};
use super::problem::{Ignored, Problem, Result};
use super::reader::Reader;
use super::sent_names::SentNames;
use super::tags::*;

/// Says which of the receiver's variants one is.
pub(super) trait Identifier: Copy {
    fn identify<'de, S: DeserializeSeed<'de>>(
        self,
        names: &mut SentNames<'de>,
        seed: S,
    ) -> Result<S::Value>;
}

/// An index that the receiver's enum has been found to have for this variant.
#[derive(Clone, Copy)]
pub(super) struct KnownIndex(pub u32);

impl Identifier for KnownIndex {
    #[inline]
    fn identify<'de, S: DeserializeSeed<'de>>(
        self,
        _: &mut SentNames<'de>,
        seed: S,
    ) -> Result<S::Value> {
        seed.deserialize(U32Deserializer::new(self.0)).map_err(|Ignored| Problem::damaged())
    }
}

/// A variant whose index is not known to be the receiver's too.
#[derive(Clone, Copy)]
pub(super) struct SentVariant {
    pub number: u32,
    pub own_enum: &'static str,
    pub wanted: Wanted,
}

impl Identifier for SentVariant {
    fn identify<'de, S: DeserializeSeed<'de>>(
        self,
        names: &mut SentNames<'de>,
        seed: S,
    ) -> Result<S::Value> {
        // Derived code counts a skipped variant when it writes but not when it reads, and lists aliases among the
        // variants. So only the variant that it picks for a name shows its index.
        let is_derived = type_name::<S::Value>().ends_with("::__Field");
        let sent @ NameOrIndex { name, index } = self.name_or_index(names, is_derived)?;
        let own = seed.deserialize(sent)?;
        if name.is_none() || (is_derived && discriminant(&own) == index as usize) {
            names.get_mut(self.number).in_place = OwnType::of_enum(self.own_enum, self.wanted);
        }
        Ok(own)
    }
}

impl SentVariant {
    fn name_or_index<'de>(
        self,
        names: &mut SentNames<'de>,
        is_derived: bool,
    ) -> Result<NameOrIndex<'de>> {
        let sent =
            names.get(self.number).filter(|name| name.fields == 0).ok_or_else(Problem::damaged)?;
        let (text, index) = (names.text(sent), sent.place);
        let is_in_place = self.wanted.get(index as usize).is_some_and(|own| own.as_bytes() == text);
        // Hand-written code may know no names.
        let is_by_index = (!is_derived && is_in_place && names.is_same_type())
            || names.match_variant(self.number, self.own_enum, self.wanted) == Matching::Position;
        let name = if is_by_index { None } else { Some(names.variant_name(self.number)?) };
        Ok(NameOrIndex { name, index })
    }
}

/// A `Discriminant` shows its number only to a hasher.
fn discriminant<T>(value: &T) -> usize {
    struct Number(usize);

    impl Hasher for Number {
        fn write(&mut self, bytes: &[u8]) {
            self.0 = bytes.try_into().map_or(usize::MAX, usize::from_ne_bytes);
        }

        fn finish(&self) -> u64 {
            self.0 as u64
        }
    }

    let mut number = Number(usize::MAX);
    std::mem::discriminant(value).hash(&mut number);
    number.0
}

pub(super) struct Variant<'a, 'de, I> {
    reader: &'a mut Reader<'de>,
    identifier: I,
    has_content: bool,
}

impl<'a, 'de, I: Identifier> Variant<'a, 'de, I> {
    /// Reads the rest of a variant. A receiver that expects no content leaves it among the reader's unread ones. So an enum
    /// without data is read without a branch for each variant, and nothing needs doing after the visit.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn visit<V: Visitor<'de>>(
        reader: &mut Reader<'de>,
        has_content: bool,
        identifier: I,
        visitor: V,
    ) -> Result<V::Value> {
        reader.unread_contents += usize::from(has_content);
        visitor.visit_enum(Variant { reader, identifier, has_content })
    }

    #[inline]
    fn content(self) -> Value<'a, 'de> {
        self.reader.unread_contents -= usize::from(self.has_content);
        self.reader.item(if self.has_content { UNPACKED } else { UNIT })
    }
}

impl<'de, I: Identifier> de::EnumAccess<'de> for Variant<'_, 'de, I> {
    type Error = Problem;
    type Variant = Self;

    #[inline]
    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self)> {
        Ok((self.identifier.identify(&mut self.reader.names, seed)?, self))
    }
}

impl<'de, I: Identifier> de::VariantAccess<'de> for Variant<'_, 'de, I> {
    type Error = Problem;

    #[inline]
    fn unit_variant(self) -> Result<()> {
        Ok(())
    }

    #[inline]
    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value> {
        self.reader.stack.check()?;
        seed.deserialize(self.content())
    }

    #[inline]
    fn tuple_variant<V: Visitor<'de>>(self, len: usize, visitor: V) -> Result<V::Value> {
        self.content().deserialize_tuple(len, visitor)
    }

    #[inline]
    fn struct_variant<V: Visitor<'de>>(self, fields: Wanted, visitor: V) -> Result<V::Value> {
        self.content().deserialize_struct("", fields, visitor)
    }
}

macro_rules! as_index {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            U32Deserializer::new(self.index).$method(visitor)
        }
    )*};
}

/// Gives the name if there is one, but the index to a type that asks for a number.
#[derive(Clone, Copy)]
struct NameOrIndex<'de> {
    name: Option<&'de str>,
    index: u32,
}

impl<'de> Deserializer<'de> for NameOrIndex<'de> {
    type Error = Problem;

    #[inline]
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.name {
            Some(name) => visitor.visit_borrowed_str(name),
            None => visitor.visit_u32(self.index),
        }
    }

    as_index!(deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64);
    as_index!(deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64);

    serde::forward_to_deserialize_any! {
        bool i128 u128 f32 f64 char str string bytes byte_buf option unit unit_struct newtype_struct seq tuple
        tuple_struct map struct enum identifier ignored_any
    }
}
