//! Writes the items of a list as records, for as long as they have one shape.

mod choice;
mod part;
mod templates;

use serde::Serialize;

use crate::object::format::problem::{Problem, Result};
use crate::object::format::tags::{BROKEN_RUN, RUN};
use crate::object::format::writer::{Writer, numbered_header, reserve_with_trailer};
use part::write_part;
use templates::Expected;
pub use templates::{Templates, key_of};

/// Fewer items in a message do not repay the work on their template.
pub const LEAST_ITEMS: usize = 16;

/// Writes the items that are left of a list, and gives their number. The caller gives their [`key_of`], since this function
/// might get another one.
#[inline(never)]
pub fn write_run<I: Iterator<Item: Serialize>>(
    writer: &mut Writer,
    key: u64,
    mut items: I,
) -> Result<usize> {
    let header = writer.bytes.len();
    let (expected, mut records) = match writer.templates.expected(key) {
        Some(&expected) => {
            writer.bytes.extend_from_slice(&numbered_header(RUN, expected.number));
            (expected, 0)
        }
        None => {
            let Some(first) = items.next() else { return Ok(0) };
            (begin_new_run(writer, key, &first, items.size_hint().0)?, 1)
        }
    };
    while let Some(item) = items.next() {
        let signature = write_part::<false>(writer, &item)?;
        if signature != expected.signature {
            break_run(writer, header, expected.number, records, &item, signature)?;
            records = items
                .try_fold(records + 1, |count, item| writer.write(&item).map(|()| count + 1))?;
            break;
        }
        records += 1;
    }
    if records == 0 {
        writer.bytes.truncate(header);
    } else {
        writer.templates.lists += 1;
    }
    Ok(records)
}

/// Writes the header and the first record, after which `more` are promised.
#[cold]
#[inline(never)]
fn begin_new_run(
    writer: &mut Writer,
    key: u64,
    first: &impl Serialize,
    more: usize,
) -> Result<Expected> {
    let (header, template) = (writer.bytes.len(), writer.templates.unfinished.len());
    writer.bytes.extend_from_slice(&numbered_header(RUN, 0));
    let start = writer.bytes.len();
    let signature = write_part::<true>(writer, first)?;
    // A string or a list may make the first record far longer than the others.
    let parts = writer.templates.unfinished.len() - template;
    let usual_len = (writer.bytes.len() - start).min(size_of::<f64>() * parts);
    reserve_with_trailer(&mut writer.bytes, more.saturating_mul(usual_len));
    let number = writer.templates.finish(template, signature)?;
    writer.bytes[header..start].copy_from_slice(&numbered_header(RUN, number));
    Ok(writer.templates.expect(key, signature, number))
}

/// For an odd item that has been written after so many `records` with the `usual` template, in the run at `header`.
#[cold]
#[inline(never)]
fn break_run(
    writer: &mut Writer,
    header: usize,
    usual: u32,
    records: usize,
    item: &impl Serialize,
    signature: u64,
) -> Result<()> {
    let odd = number_of_odd(writer, signature, |writer| {
        let start = writer.templates.unfinished.len();
        let signature = write_part::<true>(writer, item)?;
        writer.templates.finish(start, signature).map(drop)
    })?;
    let number = writer.templates.add_break(usual, records, odd)?;
    writer.bytes[header..][..4].copy_from_slice(&numbered_header(BROKEN_RUN, number));
    Ok(())
}

/// The template of a record that has not given one. If it is new, `probe` writes the value again to add it. The first
/// bytes stay, since the value may not give the same ones again.
fn number_of_odd(
    writer: &mut Writer,
    signature: u64,
    probe: impl FnOnce(&mut Writer) -> Result<()>,
) -> Result<u32> {
    if writer.templates.number(signature).is_none() {
        let end = writer.bytes.len();
        // The probe may have another key than the first attempt had.
        writer.templates.forget_expected();
        writer.templates.is_probing = true;
        let outcome = probe(writer);
        writer.templates.is_probing = false;
        writer.bytes.truncate(end);
        outcome?;
    }
    let unstable =
        || Problem::new("an item of a list has other fields each time that it is serialised");
    writer.templates.number(signature).ok_or_else(unstable)
}
