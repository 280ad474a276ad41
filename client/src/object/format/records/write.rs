//! Writes the items of a list as records, for as long as they have one shape.

use serde::Serialize;

use super::part::write_part;
use crate::object::format::names::too_many;
use crate::object::format::problem::{Problem, Result};
use crate::object::format::writer::{Writer, reserve_with_trailer, write_unsigned};

/// A shorter list does not repay the work on its template.
pub const LEAST_ITEMS: usize = 16;

/// What a message's trailer says of its lists of records.
#[derive(Default)]
pub struct Templates {
    pub lists: usize,
    /// Each starts with its length.
    pub bytes: Vec<u8>,
    /// Where the latest one starts.
    latest: usize,
    /// Whether an item is being serialised again, only for its template. The lists inside it are then left out.
    pub is_probing: bool,
}

impl Templates {
    /// Gives the template's place. Lists that follow each other often have the same one, and share it.
    fn add(&mut self, template: &[u8]) -> Result<u32> {
        let end = self.bytes.len();
        write_unsigned(&mut self.bytes, template.len() as u64);
        self.bytes.extend_from_slice(template);
        if self.bytes[self.latest..end] == self.bytes[end..] {
            self.bytes.truncate(end);
        } else {
            self.latest = end;
        }
        self.latest.try_into().map_err(|_| too_many())
    }
}

/// Writes all that follows a list's first item, and gives the number of those items.
#[inline(never)]
pub fn write_rest(writer: &mut Writer, mut items: impl Iterator<Item: Serialize>) -> Result<usize> {
    let Some(first) = items.next() else { return Ok(0) };
    writer.templates.lists += 1;
    let (header, template) = (writer.bytes.len(), &mut Vec::new());
    writer.bytes.extend_from_slice(&records_header(0, [0, 0]));
    let start = writer.bytes.len();
    let signature = write_part::<true>(writer, template, &first)?;
    let mut places = [writer.templates.add(template)?, 0];

    // A string or a list may make the first record far longer than the others.
    let usual_len = (writer.bytes.len() - start).min(size_of::<f64>() * template.len());
    reserve_with_trailer(&mut writer.bytes, items.size_hint().0.saturating_mul(usual_len));
    let (mut records, mut others) = (1, 0);
    while let Some(item) = items.next() {
        let own_signature = write_part::<false>(writer, template, &item)?;
        if own_signature != signature {
            places[1] = add_template_of(writer, &item, own_signature)?;
            others = items.try_fold(1, |count, item| writer.write(&item).map(|()| count + 1))?;
            break;
        }
        records += 1;
    }
    writer.bytes[header..start].copy_from_slice(&records_header(records, places));
    Ok(records + others)
}

fn records_header(records: usize, [template, odd_template]: [u32; 2]) -> [u8; 16] {
    (records as u128 | u128::from(template) << 64 | u128::from(odd_template) << 96).to_le_bytes()
}

/// For an item that has been written as a record. Its bytes stay, since it may not give the same ones again.
#[cold]
#[inline(never)]
fn add_template_of(writer: &mut Writer, item: &impl Serialize, signature: u64) -> Result<u32> {
    let (end, template) = (writer.bytes.len(), &mut Vec::new());
    writer.templates.is_probing = true;
    let again = write_part::<true>(writer, template, item);
    writer.templates.is_probing = false;
    writer.bytes.truncate(end);
    if again? != signature {
        return Err(Problem::new(
            "an item of a list has other fields each time that it is serialised",
        ));
    }
    writer.templates.add(template)
}
