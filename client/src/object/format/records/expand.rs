//! Rewrites a message's records as ordinary values.

use super::TAGGED;
use crate::object::format::problem::{Problem, Result};
use crate::object::format::reader::{Reader, Run};
use crate::object::format::tags::*;
use crate::object::format::writer::write_header;

/// The bytes of the reader's value, with no list of records.
pub fn expand(reader: &mut Reader) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(2 * reader.rest().len());
    let outcome = copy_values(reader, &mut bytes, 1);
    reader.finish(outcome.map(|()| bytes))
}

fn copy_values(reader: &mut Reader, bytes: &mut Vec<u8>, mut left: usize) -> Result<()> {
    while left > 0 {
        left -= 1;
        let (start, tag) = (reader.rest(), reader.byte()?);
        if tag == RECORDS {
            copy_records(reader, bytes)?;
        } else {
            left += skip_to_parts(reader, tag)?;
            bytes.extend_from_slice(&start[..start.len() - reader.rest().len()]);
        }
    }
    Ok(())
}

/// Skips a value with this tag up to the values inside it, and says how many they are.
fn skip_to_parts(reader: &mut Reader, tag: u8) -> Result<usize> {
    match tag {
        FALSE | TRUE | UNIT | NONE => Ok(0),
        SOME => Ok(1),
        F32 => reader.slice(size_of::<f32>()).map(|_| 0),
        F64 => reader.slice(size_of::<f64>()).map(|_| 0),
        U128 => reader.slice(size_of::<u128>()).map(|_| 0),
        SHORT_STRING..=LAST_SHORT_STRING | STRING | BYTES => reader.text(tag).map(|_| 0),
        STRUCT => Ok(reader.struct_header()?.1),
        MAP => Ok(2 * reader.count()?),
        VARIANT | UNIT_VARIANT => reader.unsigned::<u32>().map(|_| usize::from(tag == VARIANT)),
        TUPLE..=LAST_TUPLE | SEQUENCE | PACKED => {
            let Run { len, packed } = reader.run(tag)?.ok_or_else(Problem::damaged)?;
            packed_width(packed).map_or(Ok(len), |width| reader.slice(len * width).map(|_| 0))
        }
        _ => reader.integer(tag)?.map(|_| 0).ok_or_else(Problem::damaged),
    }
}

fn copy_records(reader: &mut Reader, bytes: &mut Vec<u8>) -> Result<()> {
    reader.stack.check()?;
    let len = reader.count()?;
    write_header(bytes, SEQUENCE, len);
    copy_values(reader, bytes, 1)?;
    let (records, template) = reader.record_header(len.saturating_sub(1))?;
    (0..records).try_for_each(|_| copy_record(reader, bytes, template))?;
    copy_values(reader, bytes, len - 1 - records)
}

fn copy_record(reader: &mut Reader, bytes: &mut Vec<u8>, mut template: &[u8]) -> Result<()> {
    while let Some(&tag) = template.split_off_first() {
        if tag == TAGGED {
            copy_values(reader, bytes, 1)?;
            continue;
        }
        bytes.push(tag);
        bytes.extend_from_slice(match tag {
            STRUCT => template.split_off(..3).ok_or_else(Problem::damaged)?,
            _ => reader.slice(packed_width(tag).unwrap_or(0))?,
        });
    }
    Ok(())
}
