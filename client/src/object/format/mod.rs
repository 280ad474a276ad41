//! The format of objects. It describes itself, so a value is either read as what it is or refused.
//!
//! Each value in a [`message`] starts with one of the [`tags`]. The [`names`] of fields and variants are written once a
//! message, and values refer to them by number. Long lists leave most of that out: see [`records`] and [`variants`].
//!
//! Inlining is forced only in optimised builds, since in the others it makes each level of a value take more stack.

mod access;
mod compound;
mod convert;
mod de;
mod enums;
mod matching;
mod message;
mod names;
mod problem;
mod reader;
mod records;
mod sent_names;
mod ser;
mod signature;
mod stack;
mod tags;
mod variants;
mod writer;

use std::any::type_name;
use std::fmt;

use serde::Serialize;
use serde::de::{DeserializeOwned, Deserializer, SeqAccess, Visitor};

use message::{MessageParts, UNIT_TYPE, add_trailer};
use problem::{Ignored, Problem};
use reader::Reader;
use records::expand::expand;
use writer::Writer;

/// Gives the bytes of `value`, or the reason why there are none.
pub(crate) fn encode<T: Serialize + ?Sized>(value: &T) -> Result<Vec<u8>, String> {
    encode_into(value, Vec::new())
}

/// As [`encode`], in the memory of an empty `buffer`.
pub(crate) fn encode_into<T: Serialize + ?Sized>(
    value: &T,
    buffer: Vec<u8>,
) -> Result<Vec<u8>, String> {
    match type_name::<T>() {
        UNIT_TYPE => Ok(buffer),
        name => encode_named(value, name, buffer),
    }
}

/// As [`encode`], for a list whose items are what errors should name.
pub(crate) fn encode_list<T: Serialize>(items: &[T]) -> Result<Vec<u8>, String> {
    encode_named(items, type_name::<T>(), Vec::new())
}

fn encode_named<T: Serialize + ?Sized>(
    value: &T,
    name: &str,
    mut buffer: Vec<u8>,
) -> Result<Vec<u8>, String> {
    let outcome = stack::guarded(|stack| {
        let mut writer = Writer::new(std::mem::take(&mut buffer), stack);
        writer.write(value)?;
        add_trailer(&mut writer, name)?;
        writer.names.put_back();
        writer.templates.put_back();
        Ok(writer.bytes)
    });
    outcome.map_err(|problem| problem.to_string())
}

/// Gives the value in `bytes`, or a reason that names the type that was sent.
pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, String> {
    read_message(bytes, type_name::<T>(), |reader| T::deserialize(reader.value()))
}

/// Fills `items` from an [`encode_list`], up to any that cannot be read.
pub(crate) fn decode_list<T: DeserializeOwned>(
    bytes: &[u8],
    items: &mut Vec<T>,
) -> Result<(), String> {
    struct Filling<'a, T>(&'a mut Vec<T>);

    impl<'de, T: DeserializeOwned> Visitor<'de> for Filling<'_, T> {
        type Value = ();

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str("a sequence")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
            while let Some(item) = list.next_element()? {
                self.0.push(item);
            }
            Ok(())
        }
    }

    read_message(bytes, type_name::<T>(), |reader| {
        items.clear();
        reader.value().deserialize_seq(Filling(items))
    })
}

fn read_message<T>(
    bytes: &[u8],
    own_type: &'static str,
    mut read: impl FnMut(&mut Reader) -> Result<T, Problem>,
) -> Result<T, String> {
    let message =
        MessageParts::split(bytes).ok_or_else(|| "it was not sent as an object".to_owned())?;
    // Gives nothing if the receiver's type needs the records expanded.
    let mut attempt = |reader: &mut Reader| {
        let has_records = reader.record_lists != Some(0);
        let shown = Ignored::times_shown();
        let outcome = read(reader);
        let is_whole =
            reader.record_lists == Some(0) && (!has_records || Ignored::times_shown() == shown);
        if is_whole { reader.finish(outcome).map(Some) } else { Ok(None) }
    };
    let outcome = message.read(own_type, &mut attempt).transpose().unwrap_or_else(|| {
        let value = message.read(own_type, &mut expand)?;
        let expanded = MessageParts { value: &value, record_lists: 0, ..message };
        expanded.read(own_type, &mut attempt)?.ok_or_else(Problem::damaged)
    });
    outcome.map_err(|problem| {
        format!("it was sent as {}: {problem}", String::from_utf8_lossy(message.sent_type))
    })
}
