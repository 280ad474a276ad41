//! The format of objects. It describes itself, so a value is either read as what it is or refused.
//!
//! ```text
//! | value | the sender's type | names | the length of those two: u32 | MAGIC |
//! ```
//!
//! Each value starts with one of the [`tags`]. The [`names`] of fields and variants are written once a message, and
//! values refer to them by number. A message of no bytes is `()`.
//!
//! Inlining is forced only in optimised builds, since in the others it makes each level of a value take more stack.

mod access;
mod compound;
mod convert;
mod de;
mod matching;
mod names;
mod problem;
mod reader;
mod ser;
mod stack;
mod tags;

use std::any::type_name;

use serde::Serialize;
use serde::de::{DeserializeOwned, SeqAccess};

use problem::Problem;
use reader::Reader;
use ser::Writer;

/// Tells an object from other bytes. The second byte is the version of the format.
const MAGIC: [u8; 2] = [0xB7, 1];
/// A longer name of a type is cut short, since only errors show it.
const MAX_TYPE_NAME_BYTES: usize = 255;
const UNIT_TYPE: &str = "()";

/// Gives the bytes of `value`, or the reason why there are none.
pub(crate) fn encode<T: Serialize + ?Sized>(value: &T) -> Result<Vec<u8>, String> {
    match type_name::<T>() {
        UNIT_TYPE => Ok(Vec::new()),
        name => encode_named(value, name),
    }
}

/// As [`encode`], for a list whose items are what errors should name.
pub(crate) fn encode_list<T: Serialize>(items: &[T]) -> Result<Vec<u8>, String> {
    encode_named(items, type_name::<T>())
}

fn encode_named<T: Serialize + ?Sized>(value: &T, name: &str) -> Result<Vec<u8>, String> {
    let outcome = stack::guarded(|stack| {
        let mut writer = Writer::new(stack);
        writer.write(value)?;
        add_trailer(writer, name)
    });
    outcome.map_err(|problem| problem.to_string())
}

fn add_trailer(writer: Writer, name: &str) -> Result<Vec<u8>, Problem> {
    let Writer { mut bytes, names, .. } = writer;
    let start = bytes.len();
    names::write_name(&mut bytes, shortened(name))?;
    names.write(&mut bytes)?;
    let len = u32::try_from(bytes.len() - start).map_err(|_| names::too_many())?;
    bytes.extend_from_slice(&len.to_le_bytes());
    bytes.extend_from_slice(&MAGIC);
    Ok(bytes)
}

#[inline]
fn shortened(name: &str) -> &str {
    &name[..name.floor_char_boundary(MAX_TYPE_NAME_BYTES)]
}

/// Gives the value in `bytes`, or a reason that names the type that was sent.
pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, String> {
    read_message(bytes, type_name::<T>(), |reader| T::deserialize(reader.value()?))
}

/// Fills `items` from an [`encode_list`], up to any that cannot be read.
pub(crate) fn decode_list<T: DeserializeOwned>(
    bytes: &[u8],
    items: &mut Vec<T>,
) -> Result<(), String> {
    read_message(bytes, type_name::<T>(), |reader| {
        let tag = reader.byte()?;
        let run = reader.run(tag)?.ok_or_else(Problem::damaged)?;
        let mut list = reader.items(run, 0)?;
        items.clear();
        while let Some(item) = list.next_element()? {
            items.push(item);
        }
        Ok(())
    })
}

fn read_message<T>(
    bytes: &[u8],
    own_type: &str,
    mut read: impl FnMut(&mut Reader) -> Result<T, Problem>,
) -> Result<T, String> {
    let (value, sent_type, names) =
        split(bytes).ok_or_else(|| "it was not sent as an object".to_owned())?;
    let types = [sent_type, shortened(own_type).as_bytes()];
    let outcome = stack::guarded(|stack| {
        let mut reader = Reader::new(value, names, types, stack)?;
        let outcome = read(&mut reader);
        reader.finish(outcome)
    });
    outcome.map_err(|problem| {
        format!("it was sent as {}: {problem}", String::from_utf8_lossy(sent_type))
    })
}

/// A message's value, the sender's type, and the names.
#[inline]
fn split(bytes: &[u8]) -> Option<(&[u8], &[u8], &[u8])> {
    if bytes.is_empty() {
        return Some((&[tags::UNIT], UNIT_TYPE.as_bytes(), &[]));
    }
    let (rest, len) = bytes.strip_suffix(&MAGIC)?.split_last_chunk()?;
    let value_len = rest.len().checked_sub(u32::from_le_bytes(*len) as usize)?;
    let (value, mut trailer) = rest.split_at(value_len);
    Some((value, names::read_name(&mut trailer)?, trailer))
}
