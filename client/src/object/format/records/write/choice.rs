//! Writes a `Some` or a variant with data inside a record.

use serde::ser::{self, Serialize};

use super::number_of_odd;
use super::part::{Parts, write_either_part};
use super::templates::key_of;
use crate::object::format::names::Name;
use crate::object::format::problem::{Problem, Result};
use crate::object::format::ser::Text;
use crate::object::format::signature::{mix, name_signature};
use crate::object::format::tags::*;
use crate::object::format::writer::{
    NOT_PACKABLE, Writer, Written, numbered_header, write_unsigned,
};

/// A choice has had a shape that is new to the message. Whoever has the whole value must [`mend`] it.
pub const ODD: Written = 0x200 | NOT_PACKABLE;

/// What a choice is, apart from its content.
#[derive(Clone, Copy)]
pub enum Head {
    Some,
    Variant { enum_name: Text, index: u32, name: Text },
}

impl Head {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn signature(self) -> u64 {
        let Self::Variant { enum_name, index, name } = self else { return SOME.into() };
        let of_enum = name_signature(enum_name);
        // With such a low byte, the variants of one enum never share a bucket.
        let bucket = (of_enum >> 56).wrapping_add(index.into()) & 0xFF;
        mix(mix(of_enum, index.into()), name_signature(name)) & !0xFF | bucket
    }

    /// Begins a template, and gives its start.
    #[cold]
    #[inline(never)]
    fn begin_template(self, writer: &mut Writer) -> usize {
        let template = &mut writer.templates.unfinished;
        let start = template.len();
        if let Self::Variant { enum_name, index, name } = self {
            let name = Name { text: name, enum_name: Some(enum_name), place: index };
            template.push(VARIANT);
            write_unsigned(template, writer.names.number(name).into());
        } else {
            template.push(SOME);
        }
        start
    }
}

/// A choice whose header has been written.
#[derive(Clone, Copy)]
struct Choice {
    header: usize,
    key: u64,
    head: u64,
    template: Template,
}

#[derive(Clone, Copy)]
enum Template {
    Expected { signature: u64 },
    Unfinished { start: usize },
}

impl Choice {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn begin(writer: &mut Writer, head: Head, content_key: u64) -> Result<Self> {
        if !writer.stack.has_room() {
            return Err(Problem::too_deep());
        }
        let (header, key) = (writer.bytes.len(), head.signature().wrapping_add(content_key));
        let (template, number) = match writer.templates.expected(key) {
            Some(expected) => {
                (Template::Expected { signature: expected.signature }, expected.number)
            }
            None => (Template::Unfinished { start: head.begin_template(writer) }, 0),
        };
        writer.bytes.extend_from_slice(&numbered_header(CHOICE, number));
        Ok(Self { header, key, head: head.signature(), template })
    }

    #[inline]
    fn is_first(self) -> bool {
        matches!(self.template, Template::Unfinished { .. })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn finish(self, writer: &mut Writer, content: u64) -> Result<Written> {
        let Self { header, key, .. } = self;
        match (self.template, mix(self.head, content)) {
            (Template::Expected { signature }, own) if own == signature => Ok(NOT_PACKABLE),
            (Template::Expected { .. }, own) => Ok(finish_odd(writer, header, own)),
            (Template::Unfinished { start }, own) => finish_first(writer, header, key, own, start),
        }
    }
}

fn set_number(writer: &mut Writer, header: usize, number: u32) {
    writer.bytes[header..][..4].copy_from_slice(&numbered_header(CHOICE, number));
}

#[cold]
#[inline(never)]
fn finish_first(
    writer: &mut Writer,
    header: usize,
    key: u64,
    signature: u64,
    start: usize,
) -> Result<Written> {
    let number = writer.templates.finish(start, signature)?;
    writer.templates.expect(key, signature, number);
    set_number(writer, header, number);
    Ok(NOT_PACKABLE)
}

#[cold]
#[inline(never)]
fn finish_odd(writer: &mut Writer, header: usize, signature: u64) -> Written {
    match writer.templates.number(signature) {
        Some(number) => set_number(writer, header, number),
        // These bytes are dropped, and another probe inside this one might never end.
        None if writer.templates.is_probing => {}
        None => {
            writer.templates.odd_choice = (header, signature);
            return ODD;
        }
    }
    NOT_PACKABLE
}

/// Gives the choice that was [`ODD`] its template, for which the value has to be written again.
#[cold]
#[inline(never)]
pub fn mend(
    writer: &mut Writer,
    write_again: impl FnOnce(&mut Writer) -> Result<Written>,
) -> Result<()> {
    let (header, signature) = writer.templates.odd_choice;
    let number = number_of_odd(writer, signature, |writer| write_again(writer).map(drop))?;
    set_number(writer, header, number);
    Ok(())
}

/// Writes a choice whose content is one value.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn write_choice<T: Serialize + ?Sized>(
    writer: &mut Writer,
    head: Head,
    content: &T,
) -> Result<Written> {
    let choice = Choice::begin(writer, head, key_of::<T>())?;
    let content = write_either_part(writer, choice.is_first(), content)?;
    choice.finish(writer, content)
}

/// A variant whose content is a tuple or a struct.
pub(super) struct VariantParts<'a> {
    choice: Choice,
    parts: Parts<'a>,
}

impl<'a> VariantParts<'a> {
    /// `tag` is that of its content.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn begin(writer: &'a mut Writer, head: Head, tag: u8) -> Result<Self> {
        let choice = Choice::begin(writer, head, 0)?;
        Ok(Self { choice, parts: Parts::new(writer, choice.is_first(), tag) })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn finish(mut self) -> Result<Written> {
        let content = self.parts.finish();
        self.choice.finish(self.parts.writer, content)
    }
}

impl ser::SerializeTupleVariant for VariantParts<'_> {
    type Ok = Written;
    type Error = Problem;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_field<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        self.parts.add(0, value)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn end(self) -> Result<Written> {
        self.finish()
    }
}

impl ser::SerializeStructVariant for VariantParts<'_> {
    type Ok = Written;
    type Error = Problem;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_field<T: Serialize + ?Sized>(&mut self, name: Text, value: &T) -> Result<()> {
        self.parts.add_field(name, value)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn end(self) -> Result<Written> {
        self.finish()
    }
}
