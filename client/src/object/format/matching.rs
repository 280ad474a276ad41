//! Matches the names in a message with those of the receiver's types. Each is compared once a message, and the outcome
//! is remembered.

use std::ops::Range;
use std::ptr;

use super::names::read_name;
use super::problem::{Problem, Result};
use super::reader::{read_unsigned, utf8};

/// Keeps a message with millions of variants from taking quadratic time.
const COMPARED_VARIANTS: usize = 1024;

/// The fields or variants of the receiver's type. Serde lists aliases among them.
pub(super) type Wanted = &'static [&'static str];

/// How a name that was sent finds its place in the receiver's type. A struct's last field answers for all its fields.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Matching {
    /// The names are the same, or are other names with none out of its place.
    Position,
    /// The receiver has all the names, but in another order or among others.
    Name,
    /// Some name is out of its place, and the receiver lacks another.
    Conflict,
}

/// Which of the receiver's variants one that was sent becomes.
#[derive(Clone, Copy)]
pub(super) struct VariantMatch<'de> {
    /// `None` if it goes by its index.
    pub name: Option<&'de str>,
    pub index: u32,
}

struct SentName<'de> {
    text: &'de [u8],
    /// `None` for a field.
    enum_name: Option<&'de [u8]>,
    /// A variant's index, or the number of the field before this one.
    place: u32,
    /// How many fields there are up to this one. It is 0 for a variant.
    fields: u32,
    /// The last type that this was compared with, and the outcome.
    compared: Option<(Wanted, Matching)>,
    /// Where its [list](SentNames::list) starts, once it has one.
    listed_at: Option<usize>,
}

/// The names in a message that is being read.
pub(super) struct SentNames<'de> {
    names: Vec<SentName<'de>>,
    lists: Vec<&'de str>,
    /// The names of the sender's type and the receiver's.
    types: [&'de [u8]; 2],
}

impl<'de> SentNames<'de> {
    #[inline]
    pub fn read(mut bytes: &'de [u8], types: [&'de [u8]; 2]) -> Result<Self> {
        let names = Vec::with_capacity(bytes.len().min(12));
        let mut table = Self { names, lists: Vec::new(), types };
        while !bytes.is_empty() {
            let name = table.read_one(&mut bytes).ok_or_else(Problem::damaged)?;
            table.names.push(name);
        }
        Ok(table)
    }

    #[inline]
    fn read_one(&self, bytes: &mut &'de [u8]) -> Option<SentName<'de>> {
        let (text, code) = (read_name(bytes)?, read_unsigned(bytes)?);
        let place = u32::try_from(code / 2).ok()?;
        let (enum_name, fields) = match code % 2 {
            0 => (None, self.field_count(place)? as u32 + 1),
            _ => (Some(read_name(bytes)?), 0),
        };
        Some(SentName { text, enum_name, place, fields, compared: None, listed_at: None })
    }

    #[inline]
    fn get(&self, number: u32) -> Option<&SentName<'de>> {
        self.names.get((number as usize).wrapping_sub(1))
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
    fn backwards(&self, last: u32) -> impl Iterator<Item = &'de [u8]> {
        let before = |name: &&SentName| self.get(name.place).filter(|_| name.enum_name.is_none());
        std::iter::successors(self.get(last), before).map(|name| name.text)
    }

    /// The places at which [`SentNames::listed`] has a variant's name, or all the names up to a struct's last.
    #[inline]
    pub fn list(&mut self, last: u32) -> Result<Range<usize>> {
        let Some(name) = self.get(last) else { return Ok(0..0) };
        let len = name.fields.max(1) as usize;
        let start = name.listed_at.map_or_else(|| self.add_list(last), Ok)?;
        Ok(start..start + len)
    }

    #[inline(never)]
    fn add_list(&mut self, last: u32) -> Result<usize> {
        let (start, list) =
            (self.lists.len(), self.backwards(last).map(utf8).collect::<Result<Vec<_>>>()?);
        self.lists.extend(list.into_iter().rev());
        self.names[last as usize - 1].listed_at = Some(start);
        Ok(start)
    }

    #[inline]
    pub fn listed(&self, place: usize) -> &'de str {
        self.lists[place]
    }

    /// The name of the variant with this number.
    pub fn variant_name(&mut self, number: u32) -> Result<&'de str> {
        self.get(number).and_then(|name| name.enum_name).ok_or_else(Problem::damaged)?;
        self.list(number).map(|list| self.listed(list.start))
    }

    #[inline]
    fn recall(&self, number: u32, wanted: Wanted) -> Option<Matching> {
        let (compared, matching) = self.get(number)?.compared?;
        ptr::eq(compared, wanted).then_some(matching)
    }

    /// Whether a struct has as many fields as are `wanted`, which match by position.
    #[inline]
    pub fn are_in_place(&mut self, last: u32, wanted: Wanted) -> bool {
        self.get(last).is_some_and(|name| name.fields as usize == wanted.len())
            && !wanted.is_empty()
            && self.match_fields(last, wanted) == Matching::Position
    }

    /// For a struct that has a [`field_count`](Self::field_count).
    #[inline]
    pub fn match_fields(&mut self, last: u32, wanted: Wanted) -> Matching {
        self.recall(last, wanted).unwrap_or_else(|| self.compare_fields(last, wanted))
    }

    #[inline(never)]
    fn compare_fields(&mut self, last: u32, wanted: Wanted) -> Matching {
        let Some(count) = self.get(last).map(|name| name.fields as usize) else {
            return if wanted.is_empty() { Matching::Position } else { Matching::Name };
        };
        let own = || wanted.iter().map(|name| name.as_bytes());
        let mut matching = Matching::Position;
        if !self.backwards(last).eq(own().rev()) {
            let (mut is_any_unknown, mut is_any_moved) = (false, false);
            for (place, name) in (0..count).rev().zip(self.backwards(last)) {
                let own_place = own().position(|own| own == name);
                is_any_unknown |= own_place.is_none();
                is_any_moved |= own_place.is_some_and(|own_place| own_place != place);
            }
            matching = match (is_any_unknown, is_any_moved) {
                (false, _) => Matching::Name,
                (true, false) => Matching::Position,
                (true, true) => Matching::Conflict,
            };
        }
        self.names[last as usize - 1].compared = Some((wanted, matching));
        matching
    }

    /// The index of a variant that has been found to go by it.
    #[inline]
    pub fn known_index(&self, number: u32, wanted: Wanted) -> Option<u32> {
        let name = self.get(number).filter(|name| name.fields == 0)?;
        (self.recall(number, wanted) == Some(Matching::Position)).then_some(name.place)
    }

    pub fn match_variant(
        &mut self,
        number: u32,
        own_enum: &str,
        wanted: Wanted,
    ) -> Result<VariantMatch<'de>> {
        match (self.get(number), self.recall(number, wanted)) {
            (Some(&SentName { fields: 0, place, .. }), Some(Matching::Position)) => {
                Ok(VariantMatch { name: None, index: place })
            }
            (Some(&SentName { fields: 0, place, listed_at: Some(at), .. }), Some(_)) => {
                Ok(VariantMatch { name: Some(self.listed(at)), index: place })
            }
            _ => self.compare_variant(number, own_enum, wanted),
        }
    }

    /// A variant whose name the receiver lacks goes by its index, unless the two enums seem to be versions of one.
    #[inline(never)]
    fn compare_variant(
        &mut self,
        number: u32,
        own_enum: &str,
        wanted: Wanted,
    ) -> Result<VariantMatch<'de>> {
        let Some(&SentName { text, enum_name: enum_name @ Some(_), place: index, .. }) =
            self.get(number)
        else {
            return Err(Problem::damaged());
        };
        let [sent_type, own_type] = self.types;
        let is_same_type = sent_type == own_type || item_type(sent_type) == item_type(own_type);
        let is_renamed_to = |own: &[u8]| {
            let is_own = |it: &SentName| it.enum_name == enum_name && it.text == own;
            // One type may have other names for writing than for reading.
            let is_one_type = is_same_type || letters(own).eq(letters(text));
            (enum_name != Some(own_enum.as_bytes()) || is_one_type)
                && !self.names.iter().take(COMPARED_VARIANTS).any(is_own)
        };
        let is_by_index = match wanted.get(index as usize).map(|own| own.as_bytes()) {
            // An index is quicker than a name, but another type's aliases may stand among its variants.
            Some(own) if own == text => is_same_type,
            own => wanted.iter().all(|it| it.as_bytes() != text) && own.is_some_and(is_renamed_to),
        };
        let name = if is_by_index { None } else { Some(self.variant_name(number)?) };
        let matching = if is_by_index { Matching::Position } else { Matching::Name };
        self.names[number as usize - 1].compared = Some((wanted, matching));
        Ok(VariantMatch { name, index })
    }
}

/// The name of a type without any reference, slice or vector around it.
fn item_type(name: &[u8]) -> &[u8] {
    const WRAPPERS: [(&str, &str); 3] = [("&", ""), ("[", "]"), ("alloc::vec::Vec<", ">")];
    let inside = |(start, end): (&str, &str)| {
        name.strip_prefix(start.as_bytes())?.strip_suffix(end.as_bytes())
    };
    WRAPPERS.into_iter().find_map(inside).map_or(name, item_type)
}

/// What the spellings of one name have in common, such as `NotFound` and `not_found`.
fn letters(name: &[u8]) -> impl Iterator<Item = u8> {
    name.iter().filter(|byte| !b"_-".contains(byte)).map(u8::to_ascii_lowercase)
}
