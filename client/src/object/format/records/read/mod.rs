//! Reads a list of records as a type of just their shape.
//!
//! Errors need no text, since the expanded message will give them again.

mod choice;
mod part;
mod templates;

use std::marker::PhantomData;

use serde::de::{self, Deserialize, DeserializeSeed, Visitor};

use crate::object::format::matching::OwnType;
use crate::object::format::problem::{Ignored, Problem, Result};
use crate::object::format::reader::Reader;
use crate::object::format::tags::*;
use part::{read_first_record, read_later_record};
pub use templates::SentTemplates;

/// Reads what follows the tag [`RECORDS`].
#[inline(never)]
pub fn visit<'de, V: Visitor<'de>>(reader: &mut Reader<'de>, visitor: V) -> Result<V::Value> {
    reader.stack.check()?;
    reader.record_lists = reader.record_lists.and_then(|lists| lists.checked_sub(1));
    let len = reader.count()?;
    let records = match reader.take_checked_template(RUN, OwnType::ITEM) {
        Some(checked) => Records { reader, others: 0, alike: len, signature: checked.signature },
        None => Records { reader, others: len, alike: 0, signature: 0 },
    };
    visitor.visit_seq(records).map_err(|Ignored| {
        reader.give_up();
        Problem::damaged()
    })
}

struct Records<'a, 'de> {
    reader: &'a mut Reader<'de>,
    /// The items that are left, until the template of the run has been checked.
    others: usize,
    /// The items that are left after that, which need only have its signature.
    alike: usize,
    signature: u64,
}

impl<'de> Records<'_, 'de> {
    /// Reads an ordinary item or the first record.
    #[cold]
    #[inline(never)]
    fn next_other<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Ignored> {
        // After a failure no items are left, since a visitor may skip errors until the list ends.
        let left = std::mem::take(&mut self.others) - 1;
        if !matches!(self.reader.rest(), [RUN | BROKEN_RUN, ..]) {
            let item = seed.deserialize(self.reader.value()).map_err(|_| self.reader.give_up())?;
            self.others = left;
            return Ok(item);
        }
        let (number, template) = self.reader.template(RUN).map_err(|_| self.reader.give_up())?;
        let (item, signature) =
            read_first_record(self.reader, template, |part| seed.deserialize(part))?;
        self.reader.templates.set_checked(number, OwnType::ITEM, signature, 0);
        (self.alike, self.signature) = (left, signature);
        Ok(item)
    }
}

impl Drop for Records<'_, '_> {
    #[inline]
    fn drop(&mut self) {
        if self.alike + self.others != 0 {
            self.reader.give_up();
        }
    }
}

impl<'de> de::SeqAccess<'de> for Records<'_, 'de> {
    type Error = Ignored;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Ignored> {
        if self.alike == 0 {
            return if self.others == 0 { Ok(None) } else { self.next_other(seed).map(Some) };
        }
        self.alike -= 1;
        read_later_record(self.reader, self.signature, |part| seed.deserialize(part)).map(Some)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_element<T: Deserialize<'de>>(&mut self) -> Result<Option<T>, Ignored> {
        self.next_element_seed(PhantomData)
    }

    #[inline]
    fn size_hint(&self) -> Option<usize> {
        Some(self.alike + self.others)
    }
}
