//! Reads an `Option` or an enum inside a record.

use serde::de::{self, DeserializeSeed, Deserializer, Visitor};

use super::part::{Part, read_first_record, read_later_record};
use super::templates::Checked;
use crate::object::format::enums::{Identifier, KnownIndex, SentVariant};
use crate::object::format::matching::{OwnType, Wanted};
use crate::object::format::problem::Ignored;
use crate::object::format::reader::{Reader, read_unsigned};
use crate::object::format::ser::Text;
use crate::object::format::tags::*;

/// The signature of the content of a variant without data.
const NO_CONTENT: u64 = UNIT_VARIANT as u64;

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn read_option<'de, V: Visitor<'de>>(
    reader: &mut Reader<'de>,
    visitor: V,
) -> Result<V::Value, Ignored> {
    if reader.take_tag(NONE) {
        return visitor.visit_none();
    }
    // With results of their own, neither arm returns through memory.
    Ok(match reader.take_checked_template(CHOICE, OwnType::SOME) {
        Some(checked) => {
            read_later_record(reader, checked.signature, |part| visitor.visit_some(part))?
        }
        None => read_first_some(reader, visitor)?,
    })
}

#[cold]
#[inline(never)]
fn read_first_some<'de, V: Visitor<'de>>(
    reader: &mut Reader<'de>,
    visitor: V,
) -> Result<V::Value, Ignored> {
    let Ok((number, [SOME, content @ ..])) = reader.template(CHOICE) else {
        return Err(reader.give_up());
    };
    let (value, signature) = read_first_record(reader, content, |part| visitor.visit_some(part))?;
    reader.templates.set_checked(number, OwnType::SOME, signature, 0);
    Ok(value)
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn read_enum<'de, V: Visitor<'de>>(
    reader: &mut Reader<'de>,
    name: Text,
    variants: Wanted,
    visitor: V,
) -> Result<V::Value, Ignored> {
    let checked = match reader.take_known_unit_variant(name, variants) {
        Some(index) => Some(Checked { signature: NO_CONTENT, index }),
        None => reader.take_checked_template(CHOICE, OwnType::of_enum(name, variants)),
    };
    Ok(match checked {
        Some(Checked { signature, index }) => read_later_record(reader, signature, |content| {
            visitor.visit_enum(Variant { identifier: KnownIndex(index), content })
        })?,
        None => read_other_variant(reader, name, variants, visitor)?,
    })
}

/// Reads a variant that is new to the receiver's enum, or that goes by its name.
#[cold]
#[inline(never)]
fn read_other_variant<'de, V: Visitor<'de>>(
    reader: &mut Reader<'de>,
    own_enum: Text,
    wanted: Wanted,
    visitor: V,
) -> Result<V::Value, Ignored> {
    if reader.rest().first() != Some(&CHOICE) {
        return reader
            .value()
            .deserialize_enum(own_enum, wanted, visitor)
            .map_err(|_| reader.give_up());
    }
    let Ok((template, [VARIANT, rest @ ..])) = reader.template(CHOICE) else {
        return Err(reader.give_up());
    };
    let mut content = rest;
    let number = read_unsigned(&mut content).and_then(|number| number.try_into().ok());
    let number = number.ok_or_else(|| reader.give_up())?;
    let identifier = SentVariant { number, own_enum, wanted };
    let (value, signature) = read_first_record(reader, content, |content| {
        visitor.visit_enum(Variant { identifier, content })
    })
    // The receiver may have wanted no content. Only a variant that takes no short cut is checked for that.
    .inspect_err(|_| reader.names.forget_place(number))?;
    let own = OwnType::of_enum(own_enum, wanted);
    if let Some(index) = reader.names.known_place(number, own) {
        reader.templates.set_checked(template, own, signature, index);
    }
    Ok(value)
}

struct Variant<'a, 'de, I, const IS_FIRST: bool> {
    identifier: I,
    content: Part<'a, 'de, IS_FIRST>,
}

impl<'a, 'de, I: Identifier, const IS_FIRST: bool> de::EnumAccess<'de>
    for Variant<'a, 'de, I, IS_FIRST>
{
    type Error = Ignored;
    type Variant = Part<'a, 'de, IS_FIRST>;

    #[inline]
    fn variant_seed<S: DeserializeSeed<'de>>(
        self,
        seed: S,
    ) -> Result<(S::Value, Self::Variant), Ignored> {
        let variant = self.identifier.identify(&mut self.content.reader.names, seed);
        Ok((variant.map_err(|_| Ignored)?, self.content))
    }
}

impl<'de, const IS_FIRST: bool> de::VariantAccess<'de> for Part<'_, 'de, IS_FIRST> {
    type Error = Ignored;

    #[inline]
    fn unit_variant(self) -> Result<(), Ignored> {
        self.shape.signature = NO_CONTENT;
        Ok(())
    }

    #[inline]
    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Ignored> {
        seed.deserialize(self)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn tuple_variant<V: Visitor<'de>>(self, len: usize, visitor: V) -> Result<V::Value, Ignored> {
        visitor.visit_seq(self.parts(len, None)?)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: Wanted,
        visitor: V,
    ) -> Result<V::Value, Ignored> {
        self.deserialize_struct("", fields, visitor)
    }
}
