//! The parts of a message: a value, and a trailer with what the value refers to.
//!
//! ```text
//! a message:  | value | trailer | the trailer's length: u32 | MAGIC |
//! a trailer:  | the sender's type | how many lists have records | length | their templates | names |
//! ```
//!
//! A message of no bytes is `()`.

use super::problem::Problem;
use super::reader::{Reader, read_unsigned};
use super::records::read::SentTemplates;
use super::writer::{Writer, write_unsigned};
use super::{names, stack, tags};

/// Tells an object from other bytes. The second byte is the version of the format.
const MAGIC: [u8; 2] = [0xB7, 1];
/// A longer name of a type is cut short, since only errors show it.
const MAX_TYPE_NAME_BYTES: usize = 255;
pub(super) const UNIT_TYPE: &str = "()";

pub(super) fn add_trailer(writer: &mut Writer, name: &str) -> Result<(), Problem> {
    let Writer { bytes, names, templates, .. } = writer;
    let start = bytes.len();
    names::write_name(bytes, shortened(name))?;
    write_unsigned(bytes, templates.lists as u64);
    write_unsigned(bytes, templates.bytes.len() as u64);
    bytes.extend_from_slice(&templates.bytes);
    bytes.extend_from_slice(names.bytes()?);
    let len = u32::try_from(bytes.len() - start).map_err(|_| names::too_many())?;
    bytes.extend_from_slice(&len.to_le_bytes());
    bytes.extend_from_slice(&MAGIC);
    Ok(())
}

#[inline]
pub(super) fn shortened(name: &str) -> &str {
    &name[..name.floor_char_boundary(MAX_TYPE_NAME_BYTES)]
}

#[derive(Clone, Copy, Default)]
pub(super) struct MessageParts<'de> {
    pub value: &'de [u8],
    /// Holds all the rest.
    pub trailer: &'de [u8],
    pub sent_type: &'de [u8],
    pub record_lists: usize,
    pub templates: &'de [u8],
    pub names: &'de [u8],
}

impl<'de> MessageParts<'de> {
    #[inline]
    pub fn split(bytes: &'de [u8]) -> Option<Self> {
        if bytes.is_empty() {
            let (value, sent_type) = (&[tags::UNIT], UNIT_TYPE.as_bytes());
            return Some(Self { value, sent_type, ..Self::default() });
        }
        let (rest, len) = bytes.strip_suffix(&MAGIC)?.split_last_chunk()?;
        let value_len = rest.len().checked_sub(u32::from_le_bytes(*len) as usize)?;
        let (value, trailer) = rest.split_at(value_len);
        let mut rest = trailer;
        let sent_type = names::read_name(&mut rest)?;
        let record_lists = read_unsigned(&mut rest)? as usize;
        let templates_len = read_unsigned(&mut rest)? as usize;
        let (templates, names) = rest.split_at_checked(templates_len)?;
        Some(Self { value, trailer, sent_type, record_lists, templates, names })
    }

    #[inline]
    pub fn read<T>(
        &self,
        own_type: &'static str,
        pass: &mut impl FnMut(&mut Reader) -> Result<T, Problem>,
    ) -> Result<T, Problem> {
        stack::guarded(|stack| {
            let mut reader = Reader::new(self, own_type, stack);
            reader.names.read(self.trailer)?;
            if self.record_lists > 0 {
                reader.templates =
                    SentTemplates::parse(self.templates).ok_or_else(Problem::damaged)?;
            }
            pass(&mut reader)
        })
    }
}
