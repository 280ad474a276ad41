//! The templates of a message that is being read, and what the receiver's types have been found to make of them.

use crate::object::format::matching::OwnType;
use crate::object::format::problem::{Problem, Result};
use crate::object::format::reader::{Reader, read_unsigned};
use crate::object::format::writer::split_numbered_header;

/// By number.
#[derive(Default)]
pub struct SentTemplates<'de>(Vec<SentTemplate<'de>>);

struct SentTemplate<'de> {
    bytes: &'de [u8],
    /// The last type that has been found to fit it.
    own: OwnType,
    checked: Checked,
}

#[derive(Clone, Copy, Default)]
pub struct Checked {
    /// That of the receiver's type.
    pub signature: u64,
    /// For a variant, its index in the receiver's enum.
    pub index: u32,
}

impl<'de> SentTemplates<'de> {
    pub fn parse(mut bytes: &'de [u8]) -> Option<Self> {
        let mut templates = Vec::new();
        while !bytes.is_empty() {
            let len = read_unsigned(&mut bytes)? as usize;
            let (own, checked) = Default::default();
            templates.push(SentTemplate { bytes: bytes.split_off(..len)?, own, checked });
        }
        Some(Self(templates))
    }

    pub fn get(&self, number: usize) -> Result<&'de [u8]> {
        self.0.get(number).map(|template| template.bytes).ok_or_else(Problem::damaged)
    }

    /// For a number that [`Reader::template`] has given.
    pub(super) fn set_checked(&mut self, number: usize, own: OwnType, signature: u64, index: u32) {
        let template = &mut self.0[number];
        (template.own, template.checked) = (own, Checked { signature, index });
    }
}

impl<'de> Reader<'de> {
    /// Reads a header with this tag, and gives its template with its number.
    pub fn template(&mut self, tag: u8) -> Result<(usize, &'de [u8])> {
        let (sent_tag, number) = split_numbered_header(self.array()?);
        if sent_tag == tag {
            Ok((number, self.templates.get(number)?))
        } else {
            Err(Problem::damaged())
        }
    }

    /// Takes a header with this tag, if its template has been checked against the receiver's `own` type.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn take_checked_template(&mut self, tag: u8, own: OwnType) -> Option<Checked> {
        let (sent_tag, number) = split_numbered_header(*self.rest().first_chunk()?);
        if sent_tag != tag || !self.stack.has_room() {
            return None;
        }
        let checked = self.templates.0.get(number).filter(|template| template.own == own)?.checked;
        self.take::<4>().map(|_| checked)
    }
}
