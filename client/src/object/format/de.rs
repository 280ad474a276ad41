//! Reads a value as the type that asks for it.
//!
//! Each method deals in line with what its own type writes, and leaves the rest to [conversions](super::convert).

use std::ops::Not;

use serde::de::{self, Visitor};

use super::access::{Entries, NamedFields, OwnStruct};
use super::convert::Source;
use super::enums::{KnownIndex, SentVariant, Variant};
use super::matching::Wanted;
use super::problem::{Problem, Result};
use super::reader::{Reader, Run, utf8};
use super::records;
use super::tags::*;

/// A value whose tag has been read.
pub(super) struct Value<'a, 'de> {
    pub reader: &'a mut Reader<'de>,
    pub tag: u8,
}

impl<'de> Value<'_, 'de> {
    /// Unwraps the value until `read` can make something of it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn read<T>(
        &mut self,
        expected: &dyn de::Expected,
        read: impl Fn(&mut Reader<'de>, u8) -> Result<Option<T>>,
    ) -> Result<T> {
        match read(self.reader, self.tag)? {
            Some(value) => Ok(value),
            None => {
                // A copy, so that the usual way can keep the tag in a register.
                let mut inner = Value { reader: self.reader, tag: self.tag };
                inner.read_unwrapped(expected, read)
            }
        }
    }

    #[inline]
    fn unsigned<T: TryFrom<u64> + TryFrom<i128> + TryFrom<u128>>(self) -> Result<T> {
        let value = match self.tag {
            tag @ 0..=LAST_SMALL => T::try_from(u64::from(tag)).ok(),
            tag @ UNSIGNED..=LAST_UNSIGNED => self.reader.take_wide(tag, |it| it.try_into().ok()),
            _ => None,
        };
        value.map_or_else(|| self.other_integer(), Ok)
    }

    #[inline]
    fn signed<T: From<i8> + TryFrom<u64> + TryFrom<i128> + TryFrom<u128> + Not<Output = T>>(
        self,
    ) -> Result<T> {
        let value = match self.tag {
            tag @ 0..=LAST_SMALL => Some((tag as i8).into()),
            tag @ SMALL_NEGATIVE..=LAST_SMALL_NEGATIVE => {
                Some((!(tag - SMALL_NEGATIVE) as i8).into())
            }
            tag @ UNSIGNED..=LAST_NEGATIVE => self.reader.take_wide(tag, |it| {
                T::try_from(it).ok().map(|value| if tag < NEGATIVE { value } else { !value })
            }),
            _ => None,
        };
        value.map_or_else(|| self.other_integer(), Ok)
    }

    /// The bytes of a string, of bytes, or of a sequence of `u8`.
    #[inline]
    fn bytes(mut self, expected: &'static str) -> Result<&'de [u8]> {
        self.read(&expected, |reader, tag| match tag {
            PACKED | SEQUENCE => match reader.run(tag)? {
                Some(Run { len: len @ 0, .. } | Run { len, packed: U8 }) => {
                    reader.slice(len).map(Some)
                }
                _ => Ok(None),
            },
            _ => reader.text(tag),
        })
    }

    #[inline]
    fn any_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: Wanted,
        visitor: V,
    ) -> Result<V::Value> {
        if matches!(self.tag, VARIANT | UNIT_VARIANT)
            && let Some(index) = self.reader.take_known_variant(name, variants)
        {
            return Variant::visit(self.reader, self.tag == VARIANT, KnownIndex(index), visitor);
        }
        self.other_variant(name, variants, visitor)
    }

    /// Reads a variant that is new to the receiver's enum, or that goes by its name.
    #[cold]
    #[inline(never)]
    fn other_variant<V: Visitor<'de>>(
        mut self,
        name: &'static str,
        variants: Wanted,
        visitor: V,
    ) -> Result<V::Value> {
        let read = |_: &mut Reader, tag| Ok(matches!(tag, VARIANT | UNIT_VARIANT).then_some(tag));
        let has_content = self.read(&"an enum", read)? == VARIANT;
        let variant =
            SentVariant { number: self.reader.unsigned()?, own_enum: name, wanted: variants };
        let unread_before = self.reader.unread_contents;
        let value = Variant::visit(self.reader, has_content, variant, visitor);
        if self.reader.unread_contents > unread_before {
            self.reader.leave_content_unread(variant.number);
        }
        value
    }

    /// Reads a tuple or a struct that was not sent as just that.
    #[cold]
    #[inline(never)]
    fn convert_fields<V: Visitor<'de>>(
        mut self,
        len: usize,
        own: OwnStruct,
        visitor: V,
    ) -> Result<V::Value> {
        match self.source(len, own.map(|(_, wanted)| wanted), &visitor)? {
            Source::Items(run) => visitor.visit_seq(self.reader.items(run, len)?),
            Source::Named { last, has_unknown } => {
                NamedFields::visit(self.reader, last, own.filter(|_| has_unknown), visitor)
            }
            Source::Map => Entries::visit(self.reader, MAP, own, visitor),
        }
    }

    #[inline]
    fn any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let Self { reader, tag } = self;
        match tag {
            TUPLE..=LAST_TUPLE | SEQUENCE | PACKED | ENTRY => {
                let run = reader.run(tag)?.ok_or_else(Problem::damaged)?;
                visitor.visit_seq(reader.items(run, 0)?)
            }
            MAP => Entries::visit(reader, tag, None, visitor),
            STRUCT => {
                let (last, _) = reader.struct_header()?;
                NamedFields::visit(reader, last, None, visitor)
            }
            VARIANT => {
                let number = reader.unsigned()?;
                reader.names.variant_name(number)?;
                NamedFields::visit(reader, number, None, visitor)
            }
            SOME => {
                reader.stack.check()?;
                visitor.visit_some(reader.value())
            }
            _ => Value { reader, tag }.any_leaf(visitor),
        }
    }

    #[inline(never)]
    fn any_leaf<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let Self { reader, tag } = self;
        match tag {
            FALSE | TRUE => visitor.visit_bool(tag == TRUE),
            UNIT => visitor.visit_unit(),
            NONE => visitor.visit_none(),
            F32 => visitor.visit_f32(f32::from_le_bytes(reader.array()?)),
            F64 => visitor.visit_f64(f64::from_le_bytes(reader.array()?)),
            U128 => visitor.visit_u128(u128::from_le_bytes(reader.array()?)),
            BYTES => visitor.visit_borrowed_bytes(Value { reader, tag }.bytes("bytes")?),
            SHORT_STRING..=LAST_SHORT_STRING | STRING => {
                visitor.visit_borrowed_str(utf8(Value { reader, tag }.bytes("a string")?)?)
            }
            UNIT_VARIANT => {
                let number = reader.unsigned()?;
                visitor.visit_borrowed_str(reader.names.variant_name(number)?)
            }
            _ => {
                let value = reader.integer(tag)?.ok_or_else(|| reader.mismatch(tag, &visitor))?;
                match (u64::try_from(value), i64::try_from(value)) {
                    (Ok(value), _) => visitor.visit_u64(value),
                    (_, Ok(value)) => visitor.visit_i64(value),
                    _ => visitor.visit_i128(value),
                }
            }
        }
    }
}

macro_rules! integers {
    ($read:ident: $($method:ident $visit:ident),*) => {$(
        #[inline]
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            visitor.$visit(self.$read()?)
        }
    )*};
}

macro_rules! same_as {
    ($other:ident: $($method:ident($($ignored:ty)?)),*) => {$(
        #[inline]
        fn $method<V: Visitor<'de>>(self, $(_: $ignored,)? visitor: V) -> Result<V::Value> {
            self.$other(visitor)
        }
    )*};
}

impl<'de> de::Deserializer<'de> for Value<'_, 'de> {
    type Error = Problem;

    #[inline]
    fn is_human_readable(&self) -> bool {
        false
    }

    /// Serde's derived code expects enums as JSON has them: a name, or a map from the name to the content.
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let Self { reader, tag } = self;
        reader.stack.reserve_level();
        let result = Value { reader, tag }.any(visitor);
        reader.stack.release_level();
        result
    }

    same_as!(deserialize_any: deserialize_identifier(), deserialize_ignored_any());
    same_as!(deserialize_str: deserialize_string());
    same_as!(deserialize_bytes: deserialize_byte_buf());
    same_as!(deserialize_unit: deserialize_unit_struct(&'static str));

    integers!(unsigned: deserialize_u16 visit_u16, deserialize_u32 visit_u32, deserialize_u64 visit_u64);
    integers!(unsigned: deserialize_u128 visit_u128);
    integers!(signed: deserialize_i16 visit_i16, deserialize_i32 visit_i32, deserialize_i64 visit_i64);
    integers!(signed: deserialize_i128 visit_i128);

    #[inline]
    fn deserialize_u8<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let value = if matches!(self.tag, U8 | STRING_BYTE) { self.reader.take() } else { None };
        visitor.visit_u8(value.map_or_else(|| self.other_integer(), |[byte]| Ok(byte))?)
    }

    #[inline]
    fn deserialize_i8<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let value = if self.tag == I8 { self.reader.take().map(i8::from_le_bytes) } else { None };
        visitor.visit_i8(value.map_or_else(|| self.other_integer(), Ok)?)
    }

    #[inline]
    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_bool(match self.tag {
            FALSE | TRUE => self.tag == TRUE,
            _ => self.other_bool()?,
        })
    }

    #[inline]
    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let value = if self.tag == F32 { self.reader.take().map(f32::from_le_bytes) } else { None };
        visitor.visit_f32(value.map_or_else(|| self.other_f32(), Ok)?)
    }

    #[inline]
    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let value = if self.tag == F64 { self.reader.take().map(f64::from_le_bytes) } else { None };
        visitor.visit_f64(value.map_or_else(|| self.other_f64(), Ok)?)
    }

    fn deserialize_char<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let mut chars = utf8(self.bytes("a char")?)?.chars();
        match (chars.next(), chars.next()) {
            (Some(only), None) => visitor.visit_char(only),
            _ => Err(Problem::mismatch(STRING, &"a char")),
        }
    }

    #[inline]
    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_borrowed_str(utf8(self.bytes("a string")?)?)
    }

    #[inline]
    fn deserialize_bytes<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_borrowed_bytes(self.bytes("bytes")?)
    }

    #[inline]
    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if self.tag != UNIT {
            self.unit()?;
        }
        visitor.visit_unit()
    }

    #[inline]
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let Self { reader, tag } = self;
        let is_usual = tag == NONE || (tag == SOME && reader.stack.has_room());
        let tag = if is_usual { tag } else { Value { reader, tag }.other_option()? };
        if tag == SOME { visitor.visit_some(reader.value()) } else { visitor.visit_none() }
    }

    #[inline]
    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    #[inline]
    fn deserialize_seq<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value> {
        if self.tag == RECORDS {
            return records::read::visit(self.reader, visitor);
        }
        let run = self.read(&"a sequence", Reader::run)?;
        visitor.visit_seq(self.reader.items(run, 0)?)
    }

    #[inline]
    fn deserialize_tuple<V: Visitor<'de>>(self, len: usize, visitor: V) -> Result<V::Value> {
        if (TUPLE..=LAST_TUPLE).contains(&self.tag) && usize::from(self.tag - TUPLE) == len {
            return visitor.visit_seq(self.reader.fields(len)?);
        }
        self.convert_fields(len, None, visitor)
    }

    #[inline]
    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        len: usize,
        visitor: V,
    ) -> Result<V::Value> {
        self.deserialize_tuple(len, visitor)
    }

    #[inline]
    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: Wanted,
        visitor: V,
    ) -> Result<V::Value> {
        if self.tag == STRUCT && self.reader.skip_header_of(fields) {
            return visitor.visit_seq(self.reader.fields(fields.len())?);
        }
        self.convert_fields(fields.len(), Some((name, fields)), visitor)
    }

    #[inline]
    fn deserialize_map<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value> {
        if self.tag != MAP && self.convert_map()? {
            let (last, _) = self.reader.struct_header()?;
            return NamedFields::visit(self.reader, last, None, visitor);
        }
        Entries::visit(self.reader, self.tag, None, visitor)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: Wanted,
        visitor: V,
    ) -> Result<V::Value> {
        if const { size_of::<V::Value>() > 1 } {
            return self.any_enum(name, variants, visitor);
        }
        // An enum of one byte seldom has data, and without the code for that it is small enough to be inlined.
        let known =
            (self.tag == UNIT_VARIANT).then(|| self.reader.take_known_variant(name, variants));
        // With results of their own, the arms of the derived `match` merge, and none returns through memory.
        Ok(match known.flatten() {
            Some(index) => Variant::visit(self.reader, false, KnownIndex(index), visitor)?,
            None => self.other_variant(name, variants, visitor)?,
        })
    }
}
