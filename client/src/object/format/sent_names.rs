//! The names in a message that is being read.
//!
//! Taking them apart and [matching](super::matching) them takes longer than reading a small value does. So each thread
//! keeps what it has learnt of its latest few sets of names.

use std::cell::Cell;
use std::hash::BuildHasher;
use std::ops::Range;
use std::ptr;

use rustc_hash::FxBuildHasher;

use super::matching::{Matching, OwnType};
use super::message::MessageParts;
use super::names::read_name;
use super::problem::{Problem, Result};
use super::reader::{read_unsigned, utf8};

const KEPT_TABLES: usize = 16;
const MAX_KEPT_TRAILER_BYTES: usize = 1024;

thread_local! {
    /// By a hash of their trailers.
    static KEPT: [Cell<Option<Box<Table>>>; KEPT_TABLES] = const { [const { Cell::new(None) }; _] };
}

pub(super) struct SentName {
    /// Where the name starts among the message's names.
    text: u32,
    /// The same for its enum's name. It is 0 for a field.
    enum_name: u32,
    /// A variant's index, or the number of the field before this one.
    pub place: u32,
    /// How many fields there are up to this one. It is 0 for a variant.
    pub fields: u32,
    /// The last type that this was compared with, and the outcome.
    pub compared: Option<(OwnType, Matching)>,
    /// The last type in which it may take the short cut of [`SentNames::known_place`].
    pub in_place: OwnType,
}

/// The names of an earlier message, and all that their matching depended on.
#[derive(Default)]
struct Table {
    trailer: Vec<u8>,
    own_type: &'static str,
    names: Vec<SentName>,
}

pub(super) struct SentNames<'de> {
    bytes: &'de [u8],
    /// By number, less one.
    names: Vec<SentName>,
    /// Where the names go after this message, and the place of that in [`KEPT`].
    kept: Option<(Box<Table>, usize)>,
    lists: Vec<&'de str>,
    /// Where each name's [list](SentNames::list) starts, once it has one.
    listed_at: Vec<Option<usize>>,
    pub sent_type: &'de [u8],
    pub own_type: &'static str,
}

impl<'de> SentNames<'de> {
    /// Has no names until they are [read](Self::read).
    #[inline]
    pub fn new(message: &MessageParts<'de>, own_type: &'static str) -> Self {
        let (bytes, sent_type) = (message.names, message.sent_type);
        let (names, lists, listed_at) = Default::default();
        Self { bytes, names, kept: None, lists, listed_at, sent_type, own_type }
    }

    #[inline]
    pub fn read(&mut self, trailer: &[u8]) -> Result<()> {
        if self.bytes.is_empty() {
            return Ok(());
        }
        if trailer.len() > MAX_KEPT_TRAILER_BYTES {
            return self.parse();
        }
        let place = FxBuildHasher.hash_one(trailer) as usize % KEPT_TABLES;
        let mut table = KEPT.try_with(|kept| kept[place].take()).ok().flatten().unwrap_or_default();
        std::mem::swap(&mut self.names, &mut table.names);
        if table.trailer != trailer || !ptr::eq(table.own_type, self.own_type) {
            self.parse()?;
            trailer.clone_into(&mut table.trailer);
            table.own_type = self.own_type;
        }
        self.kept = Some((table, place));
        Ok(())
    }

    fn parse(&mut self) -> Result<()> {
        self.names.clear();
        let mut rest = self.bytes;
        while !rest.is_empty() {
            let name = self.parse_one(&mut rest).ok_or_else(Problem::damaged)?;
            self.names.push(name);
        }
        Ok(())
    }

    #[inline]
    fn parse_one(&self, rest: &mut &[u8]) -> Option<SentName> {
        let skip_name = |rest: &mut &[u8]| {
            let start = (self.bytes.len() - rest.len()) as u32;
            read_name(rest).map(|_| start)
        };
        let (text, code) = (skip_name(rest)?, read_unsigned(rest)?);
        let place = u32::try_from(code / 2).ok()?;
        let (enum_name, fields) = match code % 2 {
            0 => (0, self.field_count(place)? as u32 + 1),
            _ => (skip_name(rest)?, 0),
        };
        Some(SentName {
            text,
            enum_name,
            place,
            fields,
            compared: None,
            in_place: OwnType::default(),
        })
    }

    #[inline]
    pub fn get(&self, number: u32) -> Option<&SentName> {
        self.names.get((number as usize).wrapping_sub(1))
    }

    /// For a number that [`SentNames::get`] knows.
    pub fn get_mut(&mut self, number: u32) -> &mut SentName {
        &mut self.names[number as usize - 1]
    }

    pub fn iter(&self) -> impl Iterator<Item = &SentName> {
        self.names.iter()
    }

    pub fn text(&self, name: &SentName) -> &'de [u8] {
        self.text_at(name.text)
    }

    /// `None` for a field.
    pub fn enum_name(&self, name: &SentName) -> Option<&'de [u8]> {
        (name.fields == 0).then(|| self.text_at(name.enum_name))
    }

    fn text_at(&self, start: u32) -> &'de [u8] {
        read_name(&mut &self.bytes[start as usize..]).unwrap_or_default()
    }

    /// Something if the name has been found to go by position in the receiver's `own` type: for a variant, its index.
    #[inline]
    pub fn known_place(&self, number: u32, own: OwnType) -> Option<u32> {
        self.get(number).filter(|name| name.in_place == own).map(|name| name.place)
    }

    pub fn forget_place(&mut self, number: u32) {
        if self.get(number).is_some() {
            self.get_mut(number).in_place = OwnType::default();
        }
    }

    /// The number of fields in a struct whose last field has this number, if that is a field's.
    #[inline]
    pub fn field_count(&self, last: u32) -> Option<usize> {
        match self.get(last) {
            Some(name) => (name.fields != 0).then_some(name.fields as usize),
            None => (last == 0).then_some(0),
        }
    }

    /// A variant's name, or a field's and those of the fields before it.
    pub fn backwards(&self, last: u32) -> impl Iterator<Item = &'de [u8]> {
        let before = |name: &&SentName| self.get(name.place).filter(|_| name.fields != 0);
        std::iter::successors(self.get(last), before).map(|name| self.text(name))
    }

    /// The places at which [`SentNames::listed`] has a variant's name, or all the names up to a struct's last.
    #[inline]
    pub fn list(&mut self, last: u32) -> Result<Range<usize>> {
        let Some(name) = self.get(last) else { return Ok(0..0) };
        let len = name.fields.max(1) as usize;
        let start = self.listed_at.get(last as usize).copied().flatten();
        let start = start.map_or_else(|| self.add_list(last), Ok)?;
        Ok(start..start + len)
    }

    #[inline(never)]
    fn add_list(&mut self, last: u32) -> Result<usize> {
        let (start, list) =
            (self.lists.len(), self.backwards(last).map(utf8).collect::<Result<Vec<_>>>()?);
        self.lists.extend(list.into_iter().rev());
        self.listed_at.resize(1 + self.names.len(), None);
        self.listed_at[last as usize] = Some(start);
        Ok(start)
    }

    #[inline]
    pub fn listed(&self, place: usize) -> &'de str {
        self.lists[place]
    }

    /// The name of the variant with this number.
    pub fn variant_name(&mut self, number: u32) -> Result<&'de str> {
        self.get(number).filter(|name| name.fields == 0).ok_or_else(Problem::damaged)?;
        self.list(number).map(|list| self.listed(list.start))
    }
}

impl Drop for SentNames<'_> {
    #[inline]
    fn drop(&mut self) {
        if let Some((mut table, place)) = self.kept.take() {
            std::mem::swap(&mut self.names, &mut table.names);
            _ = KEPT.try_with(|kept| kept[place].set(Some(table)));
        }
    }
}
