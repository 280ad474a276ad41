//! Reads a value that was sent as another type than the receiver's, where it is the same value all the same.
//!
//! None of this is compiled for each of a program's types, or stays on the stack while a nested value is read.

use serde::de;

use super::de::Value;
use super::matching::{Matching, Wanted};
use super::problem::{Problem, Result};
use super::reader::{Reader, Run};
use super::tags::*;

/// Where the receiver's tuple or struct gets its fields.
pub(super) enum Source {
    Items(Run),
    /// From a struct by name. `last` is the number of its last field's name.
    Named {
        last: u32,
        has_unknown: bool,
    },
    Map,
}

#[cold]
fn out_of_range<T>(value: impl std::fmt::Display) -> Problem {
    Problem::new(format_args!("{value} is out of the range of {}", std::any::type_name::<T>()))
}

impl<'de> Value<'_, 'de> {
    /// Steps into a tuple or a struct of one field, which is as good as that field. Any other value is a mismatch.
    #[cold]
    fn unwrap(&mut self, expected: &dyn de::Expected) -> Result<()> {
        if self.tag == TUPLE + 1 || (self.tag == STRUCT && self.reader.struct_header()?.1 == 1) {
            self.tag = self.reader.byte()?;
            return Ok(());
        }
        Err(self.reader.mismatch(self.tag, expected))
    }

    #[cold]
    #[inline(never)]
    pub fn read_unwrapped<T>(
        &mut self,
        expected: &dyn de::Expected,
        read: impl Fn(&mut Reader<'de>, u8) -> Result<Option<T>>,
    ) -> Result<T> {
        loop {
            self.unwrap(expected)?;
            if let Some(value) = read(self.reader, self.tag)? {
                return Ok(value);
            }
        }
    }

    #[cold]
    #[inline(never)]
    pub fn other_integer<T: TryFrom<i128> + TryFrom<u128>>(mut self) -> Result<T> {
        self.read(&std::any::type_name::<T>(), |reader, tag| {
            if tag == U128 {
                let value = u128::from_le_bytes(reader.array()?);
                return T::try_from(value).map(Some).map_err(|_| out_of_range::<T>(value));
            }
            // As `From` has it. The reverse is refused, since it would hold for only some numbers.
            let truth = matches!(tag, FALSE | TRUE).then(|| i128::from(tag == TRUE));
            let convert = |value| T::try_from(value).map_err(|_| out_of_range::<T>(value));
            reader.integer(tag)?.or(truth).map(convert).transpose()
        })
    }

    #[cold]
    #[inline(never)]
    pub fn other_bool(mut self) -> Result<bool> {
        self.read(&"a bool", |_, tag| Ok(matches!(tag, FALSE | TRUE).then_some(tag == TRUE)))
    }

    /// Reads an `Option` up to its content, and gives its tag.
    #[cold]
    #[inline(never)]
    pub fn other_option(mut self) -> Result<u8> {
        self.reader.stack.check()?;
        self.read(&"an Option", |_, tag| Ok(matches!(tag, NONE | SOME).then_some(tag)))
    }

    #[cold]
    #[inline(never)]
    pub fn other_f32(mut self) -> Result<f32> {
        self.read(&"an f32", |reader, tag| match tag {
            F32 => Ok(Some(f32::from_le_bytes(reader.array()?))),
            _ => Ok(None),
        })
    }

    #[cold]
    #[inline(never)]
    pub fn other_f64(mut self) -> Result<f64> {
        self.read(&"an f64", |reader, tag| match tag {
            F64 => Ok(Some(f64::from_le_bytes(reader.array()?))),
            F32 => Ok(Some(f32::from_le_bytes(reader.array()?).into())),
            _ => Ok(None),
        })
    }

    /// Reads a value that holds nothing.
    #[cold]
    #[inline(never)]
    pub fn unit(mut self) -> Result<()> {
        self.read(&"no data", |reader, tag| {
            let mark = reader.mark();
            if matches!(tag, UNIT | TUPLE) || (tag == STRUCT && reader.struct_header()?.1 == 0) {
                return Ok(Some(()));
            }
            reader.rewind(mark);
            Ok(None)
        })
    }

    /// Goes on to something that can be read as a map, and says whether that is a struct.
    #[inline(never)]
    pub fn convert_map(&mut self) -> Result<bool> {
        loop {
            match self.tag {
                MAP | SEQUENCE => return Ok(false),
                STRUCT => return Ok(true),
                tag @ TUPLE..=LAST_TUPLE if tag != TUPLE + 1 || self.reader.is_at_fields() => {
                    return Ok(false);
                }
                _ => self.unwrap(&"a map")?,
            }
        }
    }

    /// For a tuple of `len` items, or a struct with the `wanted` fields.
    #[inline(never)]
    pub fn source(
        &mut self,
        len: usize,
        wanted: Option<Wanted>,
        expected: &dyn de::Expected,
    ) -> Result<Source> {
        loop {
            let (tag, mark) = (self.tag, self.reader.mark());
            let is_sequence = matches!(tag, SEQUENCE | PACKED | BYTES);
            let run = match (tag, wanted) {
                (STRUCT, _) => {
                    let (last, count) = self.reader.struct_header()?;
                    match wanted.map(|wanted| self.reader.names.match_fields(last, wanted)) {
                        None | Some(Matching::Position) => Some(Run::tagged(count)),
                        Some(matching) => {
                            return Ok(Source::Named {
                                last,
                                has_unknown: matching == Matching::Conflict,
                            });
                        }
                    }
                }
                (MAP, Some(wanted)) if len != 1 || self.has_only_key(wanted[0])? => {
                    return Ok(Source::Map);
                }
                (UNIT, _) if len == 0 => Some(Run::tagged(0)),
                (TUPLE..=LAST_TUPLE | ENTRY, _) => self.reader.run(tag)?,
                _ if is_sequence && len != 1 => self.reader.run(tag)?,
                _ => None,
            };
            // A list of fields with aliases is longer than its struct, which may have only one.
            let may_be_only_field = wanted.is_some() && !self.reader.is_at_fields();
            match run {
                Some(run) if run.len == len => return Ok(Source::Items(run)),
                Some(run) if len != 1 && (run.len != 1 || is_sequence || may_be_only_field) => {
                    return Ok(Source::Items(run));
                }
                _ => self.reader.rewind(mark),
            }
            if len == 1 {
                // The value as a whole is the receiver's only field.
                return Ok(Source::Items(Run { len, packed: tag }));
            }
            self.unwrap(expected)?;
        }
    }

    /// Whether this map's only key is `key`.
    fn has_only_key(&mut self, key: &str) -> Result<bool> {
        let mark = self.reader.mark();
        let is_key = self.reader.count()? == 1 && self.reader.peek_text() == Some(key.as_bytes());
        self.reader.rewind(mark);
        Ok(is_key)
    }
}
