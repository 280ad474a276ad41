//! Rewrites a message's records as ordinary values.

use super::TAGGED;
use crate::object::format::problem::{Problem, Result};
use crate::object::format::reader::{Reader, Run, read_unsigned};
use crate::object::format::tags::*;
use crate::object::format::writer::{write_header, write_unsigned};

/// A record may be far shorter than its template, but only a made-up one by this much.
const MAX_GROWTH: usize = 1024;

/// The bytes of the reader's value, with no list of records.
pub fn expand(reader: &mut Reader) -> Result<Vec<u8>> {
    let len = reader.rest().len();
    let mut expansion =
        Expansion { bytes: Vec::with_capacity(2 * len), max_len: len.saturating_mul(MAX_GROWTH) };
    let outcome = expansion.copy_values(reader, 1);
    reader.finish(outcome.map(|()| expansion.bytes))
}

struct Expansion {
    bytes: Vec<u8>,
    max_len: usize,
}

impl Expansion {
    fn copy_values(&mut self, reader: &mut Reader, mut left: usize) -> Result<()> {
        while left > 0 {
            left -= 1;
            if let [CHOICE, ..] = reader.rest() {
                reader.stack.check()?;
                let (_, template) = reader.template(CHOICE)?;
                self.copy_record(reader, template)?;
                continue;
            }
            let (start, tag) = (reader.rest(), reader.byte()?);
            if tag == RECORDS {
                self.copy_records(reader)?;
            } else {
                left += skip_to_parts(reader, tag)?;
                self.bytes.extend_from_slice(&start[..start.len() - reader.rest().len()]);
            }
        }
        Ok(())
    }

    fn copy_records(&mut self, reader: &mut Reader) -> Result<()> {
        reader.stack.check()?;
        let mut left = reader.count()?;
        write_header(&mut self.bytes, SEQUENCE, left);
        while !matches!(reader.rest(), [RUN | BROKEN_RUN, ..]) {
            left = left.checked_sub(1).ok_or_else(Problem::damaged)?;
            self.copy_values(reader, 1)?;
        }
        if let [RUN, ..] = reader.rest() {
            let (_, template) = reader.template(RUN)?;
            return (0..left).try_for_each(|_| self.copy_record(reader, template));
        }
        let (_, mut numbers) = reader.template(BROKEN_RUN)?;
        let mut next =
            || read_unsigned(&mut numbers).map(|it| it as usize).ok_or_else(Problem::damaged);
        let (usual, records, odd) = (next()?, next()?, next()?);
        let (usual, odd) = (reader.templates.get(usual)?, reader.templates.get(odd)?);
        let others = left.checked_sub(records).and_then(|left| left.checked_sub(1));
        let others = others.ok_or_else(Problem::damaged)?;
        (0..records).try_for_each(|_| self.copy_record(reader, usual))?;
        self.copy_record(reader, odd)?;
        self.copy_values(reader, others)
    }

    fn copy_record(&mut self, reader: &mut Reader, mut template: &[u8]) -> Result<()> {
        if self.bytes.len() > self.max_len {
            return Err(Problem::new(format_args!(
                "it stands for over {MAX_GROWTH} times its size"
            )));
        }
        while let Some(&tag) = template.split_off_first() {
            if tag == TAGGED {
                self.copy_values(reader, 1)?;
                continue;
            }
            self.bytes.push(tag);
            match tag {
                STRUCT => self.bytes.extend(template.split_off(..3).ok_or_else(Problem::damaged)?),
                // The length of a long tuple, or the number of a name.
                SEQUENCE | VARIANT => write_unsigned(
                    &mut self.bytes,
                    read_unsigned(&mut template).ok_or_else(Problem::damaged)?,
                ),
                _ => self.bytes.extend(reader.slice(packed_width(tag).unwrap_or(0))?),
            }
        }
        Ok(())
    }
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
