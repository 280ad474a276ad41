//! Takes a message's bytes apart. Nothing here trusts them.

use std::slice::Iter;

use serde::de::Expected;

use super::de::Value;
use super::matching::{OwnType, Wanted};
use super::message::MessageParts;
use super::problem::{Ignored, Problem, Result};
use super::records::read::SentTemplates;
use super::sent_names::SentNames;
use super::stack::StackGuard;
use super::tags::*;

pub(super) struct Reader<'de> {
    /// Unlike a slice, an iterator changes only one word as it goes on.
    rest: Iter<'de, u8>,
    /// How many more items the message can have. Each has a byte to itself, so the lengths of all sequences together
    /// cannot make the receiver set aside room for more items than the message has bytes.
    unclaimed: usize,
    /// Why a value has been left half read. That ends the reading, even if the receiver's type ignores the error.
    unread: Option<Problem>,
    /// How many variants have a content that nobody has asked for.
    pub unread_contents: usize,
    /// How many lists of records have yet to be read as such, unless that has failed. The outcome counts only at 0.
    pub record_lists: Option<usize>,
    pub templates: SentTemplates<'de>,
    pub names: SentNames<'de>,
    pub stack: StackGuard,
}

/// Items that follow one another.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub len: usize,
    /// The tag that they share and leave out, or [`UNPACKED`].
    pub packed: u8,
}

impl Run {
    #[inline]
    pub fn tagged(len: usize) -> Self {
        Self { len, packed: UNPACKED }
    }
}

#[inline]
pub(super) fn utf8(bytes: &[u8]) -> Result<&str> {
    str::from_utf8(bytes)
        .map_err(|_| Problem::new("expected a string, found bytes that are not UTF-8"))
}

#[inline]
pub(super) fn read_unsigned(bytes: &mut &[u8]) -> Option<u64> {
    match *bytes.split_off_first()? {
        tag @ 0..=LAST_SMALL => Some(tag.into()),
        tag @ UNSIGNED..=LAST_UNSIGNED => {
            bytes.split_off(..=usize::from(tag - UNSIGNED)).map(little_endian)
        }
        _ => None,
    }
}

fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte))
}

impl<'de> Reader<'de> {
    #[inline]
    pub fn new(message: &MessageParts<'de>, own_type: &'static str, stack: StackGuard) -> Self {
        let MessageParts { value, record_lists, .. } = *message;
        let (rest, unclaimed, names) =
            (value.iter(), value.len(), SentNames::new(message, own_type));
        Self {
            rest,
            unclaimed,
            unread: None,
            unread_contents: 0,
            record_lists: Some(record_lists),
            templates: SentTemplates::default(),
            names,
            stack,
        }
    }

    #[inline]
    pub fn rest(&self) -> &'de [u8] {
        self.rest.as_slice()
    }

    /// Ends an attempt to read records as such, even if the caller's type should ignore the error.
    #[inline]
    pub fn give_up(&mut self) -> Ignored {
        self.record_lists = None;
        Ignored
    }

    /// Adds to the outcome of reading the value that all of it must have been read.
    #[inline]
    pub fn finish<T>(&self, outcome: Result<T>) -> Result<T> {
        if outcome.is_ok()
            && (self.unread.is_some()
                || self.unread_contents != 0
                || self.stack.has_failed
                || self.rest.len() != 0)
        {
            Err(self.wrong_end())
        } else {
            outcome
        }
    }

    /// Why the message ends elsewhere than its value does.
    #[cold]
    #[inline(never)]
    fn wrong_end(&self) -> Problem {
        if self.stack.has_failed {
            return Problem::too_deep();
        }
        self.unread.clone().unwrap_or_else(Problem::damaged)
    }

    /// For a problem in the middle of a value.
    #[cold]
    #[inline(never)]
    pub fn stop(&mut self, problem: Problem) -> Problem {
        self.rest = [].iter();
        self.unread.get_or_insert_with(|| problem.clone());
        problem
    }

    /// For a value whose tag has been read, and which is not what was `expected`.
    #[cold]
    pub fn mismatch(&mut self, tag: u8, expected: &dyn Expected) -> Problem {
        if tag == END { self.wrong_end() } else { self.stop(Problem::mismatch(tag, expected)) }
    }

    /// The receiver may do without fields that hold nothing, such as a `PhantomData`, but no others.
    #[cold]
    #[inline(never)]
    pub fn leave_unread(&mut self, items: usize, have_tags: bool) {
        if self.unread.is_none()
            && !(have_tags && (0..items).all(|_| self.rest.next() == Some(&UNIT)))
        {
            self.stop(Problem::left_over(items));
        }
    }

    /// The same for the content of the variant with this number, which then takes no short cut.
    #[cold]
    #[inline(never)]
    pub fn leave_content_unread(&mut self, number: u32) {
        self.unread_contents -= 1;
        self.names.forget_place(number);
        if let Err(problem) = self.value().unit() {
            self.stop(problem);
        }
    }

    /// The next value, whose tag this reads.
    #[inline]
    pub fn value(&mut self) -> Value<'_, 'de> {
        self.item(UNPACKED)
    }

    /// The next of some values that may share the tag `packed`.
    #[inline]
    pub fn item(&mut self, packed: u8) -> Value<'_, 'de> {
        Value { tag: if packed == UNPACKED { self.tag() } else { packed }, reader: self }
    }

    /// Cannot fail, so that the usual way through a value has only one way out.
    #[inline]
    pub fn tag(&mut self) -> u8 {
        self.rest.next().copied().unwrap_or(END)
    }

    #[inline]
    pub fn byte(&mut self) -> Result<u8> {
        self.rest.next().copied().ok_or_else(|| self.wrong_end())
    }

    #[inline]
    pub fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        self.take().ok_or_else(|| self.wrong_end())
    }

    #[inline]
    pub fn take<const N: usize>(&mut self) -> Option<[u8; N]> {
        let &array = self.rest().first_chunk()?;
        self.rest.nth(N - 1);
        Some(array)
    }

    #[inline]
    pub fn slice(&mut self, len: usize) -> Result<&'de [u8]> {
        let (slice, rest) = self.rest().split_at_checked(len).ok_or_else(|| self.wrong_end())?;
        self.rest = rest.iter();
        Ok(slice)
    }

    /// The bytes of an integer, after its tag.
    #[inline]
    pub fn wide(&mut self, more_bytes: u8) -> Result<u64> {
        self.slice(usize::from(more_bytes) + 1).map(little_endian)
    }

    /// As [`Reader::wide`] with no loop, if `convert` takes the value and the message goes on. Else it takes nothing.
    #[inline]
    pub fn take_wide<T>(
        &mut self,
        more_bytes: u8,
        convert: impl FnOnce(u64) -> Option<T>,
    ) -> Option<T> {
        const MASKS: [u64; 8] =
            [0xFF, 0xFFFF, 0xFF_FFFF, !0 >> 32, !0 >> 24, !0 >> 16, !0 >> 8, !0];
        let more_bytes = usize::from(more_bytes & 7);
        let value = convert(u64::from_le_bytes(*self.rest().first_chunk()?) & MASKS[more_bytes])?;
        self.rest.nth(more_bytes);
        Some(value)
    }

    /// A length, or the number of a name.
    #[inline]
    pub fn unsigned<T: TryFrom<u64>>(&mut self) -> Result<T> {
        let value = match self.byte()? {
            tag @ 0..=LAST_SMALL => tag.into(),
            tag @ UNSIGNED..=LAST_UNSIGNED => self.wide(tag - UNSIGNED)?,
            _ => return Err(Problem::damaged()),
        };
        value.try_into().map_err(|_| Problem::damaged())
    }

    /// The integer with this tag, if it is one that `i128` holds.
    pub fn integer(&mut self, tag: u8) -> Result<Option<i128>> {
        Ok(Some(match tag {
            0..=LAST_SMALL => tag.into(),
            SMALL_NEGATIVE..=LAST_SMALL_NEGATIVE => !i128::from(tag - SMALL_NEGATIVE),
            UNSIGNED..=LAST_UNSIGNED => self.wide(tag - UNSIGNED)?.into(),
            NEGATIVE..=LAST_NEGATIVE => !i128::from(self.wide(tag - NEGATIVE)?),
            I8 => i8::from_le_bytes(self.array()?).into(),
            I128 => i128::from_le_bytes(self.array()?),
            _ => return Ok(None),
        }))
    }

    /// The bytes of the value with this tag, if it is a string or bytes.
    #[inline]
    pub fn text(&mut self, tag: u8) -> Result<Option<&'de [u8]>> {
        let len = match tag {
            SHORT_STRING..=LAST_SHORT_STRING => usize::from(tag - SHORT_STRING),
            STRING | BYTES => self.unsigned()?,
            _ => return Ok(None),
        };
        self.slice(len).map(Some)
    }

    /// The items of the value with this tag, if it can be read as a sequence.
    #[inline]
    pub fn run(&mut self, tag: u8) -> Result<Option<Run>> {
        Ok(Some(match tag {
            TUPLE..=LAST_TUPLE => Run::tagged(usize::from(tag - TUPLE)),
            SEQUENCE => Run::tagged(self.count()?),
            _ => return self.packed_run(tag),
        }))
    }

    fn packed_run(&mut self, tag: u8) -> Result<Option<Run>> {
        Ok(Some(match tag {
            PACKED => match (self.count()?, self.byte()?) {
                (len, packed) if packed_width(packed).is_some() => Run { len, packed },
                _ => return Err(Problem::damaged()),
            },
            SHORT_STRING..=LAST_SHORT_STRING => {
                Run { len: usize::from(tag - SHORT_STRING), packed: STRING_BYTE }
            }
            STRING => Run { len: self.count()?, packed: STRING_BYTE },
            BYTES => Run { len: self.count()?, packed: U8 },
            MAP => Run { len: self.count()?, packed: ENTRY },
            ENTRY => Run::tagged(2),
            _ => return Ok(None),
        }))
    }

    /// The length of a sequence or a map.
    #[inline]
    pub fn count(&mut self) -> Result<usize> {
        let count = self.unsigned()?;
        self.claim(count)
    }

    #[inline]
    fn claim(&mut self, items: usize) -> Result<usize> {
        self.unclaimed = self.unclaimed.checked_sub(items).ok_or_else(Problem::damaged)?;
        Ok(items)
    }

    /// After the tag of a struct, the number of its last field's name, and how many fields it has.
    #[inline]
    pub fn struct_header(&mut self) -> Result<(u32, usize)> {
        let [low, middle, high] = self.array()?;
        let last = u32::from_le_bytes([low, middle, high, 0]);
        let count = self.names.field_count(last).ok_or_else(Problem::damaged)?;
        Ok((last, self.claim(count)?))
    }

    /// After the tag of a struct, takes its header if its fields are just the `wanted` ones, in their order.
    #[inline]
    pub fn skip_header_of(&mut self, wanted: Wanted) -> bool {
        let [low, middle, high, ..] = *self.rest() else { return false };
        let is_wanted = self
            .names
            .known_place(u32::from_le_bytes([low, middle, high, 0]), OwnType::of_struct(wanted))
            .is_some();
        if is_wanted {
            self.rest.nth(2);
        }
        is_wanted
    }

    /// After the tag of a variant, takes its number if it is known to go by its index among the `wanted` ones.
    #[inline]
    pub fn take_known_variant(&mut self, name: &str, wanted: Wanted) -> Option<u32> {
        // The tag of a longer number becomes one that no name has.
        let number = self.rest().first()?.cast_signed() as u32;
        let index = self.names.known_place(number, OwnType::of_enum(name, wanted))?;
        self.rest.next();
        Some(index)
    }

    /// The same for the next value, if that is a variant without data.
    #[inline]
    pub fn take_known_unit_variant(&mut self, name: &str, wanted: Wanted) -> Option<u32> {
        let [UNIT_VARIANT, number, ..] = *self.rest() else { return None };
        // The receiver's variant may have a content, and that may be its enum again.
        if !self.stack.has_room() {
            return None;
        }
        let index =
            self.names.known_place(number.cast_signed() as u32, OwnType::of_enum(name, wanted))?;
        self.rest.nth(1);
        Some(index)
    }

    /// Takes the next value's tag if it is this one.
    #[inline]
    pub fn take_tag(&mut self, tag: u8) -> bool {
        self.rest().first() == Some(&tag) && self.rest.next().is_some()
    }

    /// Whether the next value is a struct or a short tuple.
    pub fn is_at_fields(&self) -> bool {
        matches!(self.rest(), [STRUCT | TUPLE..=LAST_TUPLE, ..])
    }

    /// The next value if it is a string, without taking it.
    pub fn peek_text(&mut self) -> Option<&'de [u8]> {
        let mark = self.mark();
        let text = self.byte().and_then(|tag| self.text(tag));
        self.rewind(mark);
        text.ok().flatten()
    }

    /// Notes the place in the message, for [`Reader::rewind`].
    #[inline]
    pub fn mark(&self) -> (&'de [u8], usize) {
        (self.rest(), self.unclaimed)
    }

    #[inline]
    pub fn rewind(&mut self, mark: (&'de [u8], usize)) {
        (self.rest, self.unclaimed) = (mark.0.iter(), mark.1);
    }
}
