//! Matches the names in a message with those of the receiver's types. Each is compared once, and the outcome is
//! remembered.

use super::message::shortened;
use super::sent_names::{SentName, SentNames};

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

/// Tells the receiver's types apart by the addresses of what serde says of them.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct OwnType(usize, usize);

impl OwnType {
    /// Any type as the item of a list. Only its signature tells it from others.
    pub const ITEM: Self = Self(0, 1);
    /// The same for the content of an `Option`.
    pub const SOME: Self = Self(0, 2);

    #[inline]
    pub fn of_struct(fields: Wanted) -> Self {
        Self(fields.as_ptr().addr(), fields.len())
    }

    /// Enums with the same variants may share their list.
    #[inline]
    pub fn of_enum(name: &str, variants: Wanted) -> Self {
        Self(variants.as_ptr().addr(), name.as_ptr().addr())
    }
}

impl SentNames<'_> {
    #[inline]
    fn recall(&self, number: u32, own: OwnType) -> Option<Matching> {
        self.get(number)?
            .compared
            .filter(|&(compared, _)| compared == own)
            .map(|(_, matching)| matching)
    }

    /// Whether a struct has as many fields as are `wanted`, which match by position.
    #[inline]
    pub fn are_in_place(&mut self, last: u32, wanted: Wanted) -> bool {
        self.get(last).is_some_and(|name| name.fields as usize == wanted.len())
            && !wanted.is_empty()
            && self.match_fields(last, wanted) == Matching::Position
    }

    /// Whether a struct seems to be the receiver's own, whose `wanted` names include aliases.
    pub fn are_among_aliases(&self, last: u32, wanted: Wanted) -> bool {
        let mut own = wanted.iter().rev();
        self.is_same_type()
            && self.backwards(last).all(|name| own.any(|own| own.as_bytes() == name))
    }

    /// For a struct that has a [`field_count`](Self::field_count).
    #[inline]
    pub fn match_fields(&mut self, last: u32, wanted: Wanted) -> Matching {
        self.recall(last, OwnType::of_struct(wanted))
            .unwrap_or_else(|| self.compare_fields(last, wanted))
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
        let name = self.get_mut(last);
        name.compared = Some((OwnType::of_struct(wanted), matching));
        if matching == Matching::Position && count == wanted.len() {
            name.in_place = OwnType::of_struct(wanted);
        }
        matching
    }

    /// For a variant's number.
    pub fn match_variant(&mut self, number: u32, own_enum: &str, wanted: Wanted) -> Matching {
        let own = OwnType::of_enum(own_enum, wanted);
        self.recall(number, own).unwrap_or_else(|| {
            let is_renamed =
                self.get(number).is_some_and(|sent| self.is_renamed(sent, own_enum, wanted));
            let matching = if is_renamed { Matching::Position } else { Matching::Name };
            self.get_mut(number).compared = Some((own, matching));
            matching
        })
    }

    /// A variant whose name the receiver lacks goes by its index, unless the two enums seem to be versions of one.
    fn is_renamed(&self, sent: &SentName, own_enum: &str, wanted: Wanted) -> bool {
        let (text, enum_name) = (self.text(sent), self.enum_name(sent));
        let is_renamed_to = |own: &[u8]| {
            let is_own = |it: &SentName| self.enum_name(it) == enum_name && self.text(it) == own;
            // One type may have other names for writing than for reading.
            let is_one_type = || self.is_same_type() || letters(own).eq(letters(text));
            (enum_name != Some(own_enum.as_bytes()) || is_one_type())
                && !self.iter().take(COMPARED_VARIANTS).any(is_own)
        };
        wanted.iter().all(|own| own.as_bytes() != text)
            && wanted.get(sent.place as usize).is_some_and(|own| is_renamed_to(own.as_bytes()))
    }

    /// Whether the whole message was sent as the type that it is read as, or as a list of the same items.
    pub fn is_same_type(&self) -> bool {
        item_type(self.sent_type) == item_type(shortened(self.own_type).as_bytes())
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
