//! The numbers and keywords that options take.

use std::ffi::OsStr;

use rankwire_report::text::printable;

use crate::failure::{Failure, Result, failure};

pub fn text(value: &OsStr) -> Result<&str> {
    value.to_str().ok_or_else(|| failure!("this is not UTF-8 text"))
}

/// A whole number from 1 to `most`.
pub fn count(text: &str, most: usize) -> Result<u32> {
    let number = text.trim().parse().ok().filter(|number| (1..=most as u32).contains(number));
    number.ok_or_else(|| failure!("{} is not a number from 1 to {most}", quoted(text)))
}

/// What `text` stands for among `keywords`. As in Open MPI, letter case is free, and the start of one is enough.
pub fn keyword<T: Copy + PartialEq>(text: &str, keywords: &[(&str, T)]) -> Result<T> {
    let wanted = text.trim().to_ascii_lowercase().replace('_', "-");
    if let Some((_, meaning)) = keywords.iter().find(|(name, _)| *name == wanted) {
        return Ok(*meaning);
    }
    let mut meanings = keywords.iter().filter(|(name, _)| name.starts_with(&wanted)).map(|it| it.1);
    let first = meanings.next().filter(|_| !wanted.is_empty());
    first.filter(|first| meanings.all(|other| other == *first)).ok_or_else(|| {
        let names: Vec<&str> = keywords.iter().map(|(name, _)| *name).collect();
        failure!("{} is not one of {}", quoted(text), names.join(", "))
    })
}

/// As [`keyword`], for the one of `names` that `text` stands for. The names have spaces between them.
pub fn full_name(text: &str, names: &'static str) -> Result<&'static str> {
    keyword(text, &Vec::from_iter(names.split(' ').map(|name| (name, name))))
}

/// Splits `NAME=VALUE`. Without `=`, the value is empty.
pub fn assignment(text: &str) -> (&str, &str) {
    text.split_once('=').unwrap_or((text, ""))
}

pub fn quoted(text: &str) -> String {
    format!("`{}`", printable(&format!("{text:.200}")))
}

/// The error for what Rankwire cannot do, with what to do instead.
pub fn refusal(instead: &str) -> Failure {
    failure!("not supported; {instead}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_keyword_may_be_shortened_while_it_has_one_meaning() {
        let keywords = [("tag", 0), ("tag-detailed", 1), ("timestamp", 2), ("time-stamp", 2)];
        let meaning = |text| keyword(text, &keywords).ok();
        assert_eq!(["TAG", "tag_d", "ti"].map(meaning), [Some(0), Some(1), Some(2)]);
        assert_eq!(["t", "", "tags"].map(meaning), [None; 3]);
    }
}
