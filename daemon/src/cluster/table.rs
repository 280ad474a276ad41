//! Typed values out of TOML tables, with faults that know their place in the file.

use std::path::Path;
use std::time::Duration;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::FileError;
use super::text::line_at;

/// A fault, and the byte of the file where it starts.
pub(super) struct ParseError {
    pub offset: Option<usize>,
    pub cause: String,
}

impl ParseError {
    pub fn at(offset: usize, cause: String) -> ParseError {
        ParseError { offset: Some(offset), cause }
    }

    pub fn located(self, text: &str, path: &Path) -> FileError {
        let line = self.offset.map(|offset| line_at(text.as_bytes(), offset));
        FileError { path: path.into(), line, cause: self.cause }
    }
}

/// One `key = value`.
#[derive(Clone, Copy)]
pub(super) struct TomlEntry<'a> {
    pub key: &'a str,
    pub offset: usize,
    pub value: &'a DeValue<'a>,
}

/// A table's entries in the order of the file, so that the first fault is the one reported.
pub(super) fn entries<'a>(table: &'a DeTable<'a>) -> Vec<TomlEntry<'a>> {
    let entry = |(key, value): (&'a Spanned<_>, &'a Spanned<_>)| TomlEntry {
        key: AsRef::<str>::as_ref(key.get_ref()),
        offset: key.span().start,
        value: value.get_ref(),
    };
    let mut entries: Vec<TomlEntry> = table.iter().map(entry).collect();
    entries.sort_by_key(|entry| entry.offset);
    entries
}

impl<'a> TomlEntry<'a> {
    pub fn fault(self, cause: impl std::fmt::Display) -> ParseError {
        ParseError::at(self.offset, format!("`{}` {cause}", self.key.escape_debug()))
    }

    /// The fault for a key that is not among `known`.
    pub fn unknown(self, known: &[&str]) -> ParseError {
        let typed = self.key.to_lowercase().replace('-', "_");
        let nearest = (known.iter().map(|key| (strsim::jaro_winkler(&typed, key), key)))
            .filter(|(likeness, _)| *likeness > 0.8)
            .max_by(|a, b| a.0.total_cmp(&b.0));
        let help = match nearest {
            Some((_, key)) => format!("did you mean `{key}`?"),
            None => format!("the keys here are: {}", known.join(", ")),
        };
        ParseError::at(self.offset, format!("unknown key `{}`\n  {help}", self.key.escape_debug()))
    }

    pub fn text(self) -> Result<&'a str, ParseError> {
        match self.value.as_str().map(str::trim) {
            Some("") => Err(self.fault("is empty")),
            Some(text) => Ok(text),
            None => Err(self.fault("must be text in quotes")),
        }
    }

    pub fn flag(self) -> Result<bool, ParseError> {
        self.value.as_bool().ok_or_else(|| self.must_be("true or false, without quotes"))
    }

    pub fn whole_number(self) -> Option<u64> {
        match self.value {
            DeValue::Integer(number) => u64::from_str_radix(number.as_str(), number.radix()).ok(),
            DeValue::String(text) => text.trim().parse().ok(),
            _ => None,
        }
    }

    pub fn bytes(self) -> Result<u64, ParseError> {
        let with_unit = |text| parse_size::Config::new().with_binary().parse_size(text).ok();
        (self.whole_number().or_else(|| with_unit(self.quantity()?)))
            .ok_or_else(|| self.must_be("a number of bytes, or a size such as \"64 KiB\""))
    }

    pub fn duration(self) -> Result<Duration, ParseError> {
        let from_seconds = |text: &str| Duration::try_from_secs_f64(text.parse().ok()?).ok();
        let duration = match (self.value, self.quantity()) {
            (DeValue::Float(seconds), _) => from_seconds(seconds.as_str()),
            (_, Some(text)) => {
                from_seconds(&text).or_else(|| humantime::parse_duration(&text).ok())
            }
            _ => self.whole_number().map(Duration::from_secs),
        };
        duration.ok_or_else(|| self.must_be("a number of seconds, or a time such as \"2min\""))
    }

    /// Text with plain spaces. A figure that was pasted from a page often has a no-break space before its unit.
    fn quantity(self) -> Option<String> {
        Some(self.value.as_str()?.split_whitespace().collect::<Vec<_>>().join(" "))
    }

    pub fn must_be(self, expected: &str) -> ParseError {
        match self.value.as_str() {
            Some(text) => self.fault(format!("is {text:?}, but must be {expected}")),
            None => self.fault(format!("must be {expected}")),
        }
    }
}
