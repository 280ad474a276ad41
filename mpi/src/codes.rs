//! Error codes, classes and their strings.
//!
//! A call returns the bare class, so that programs may compare it with `MPI_ERR_*` directly. The
//! class's string then carries the details of its latest failure.

use std::collections::BTreeMap;

use parking_lot::Mutex;

use crate::abi::{CLASS_TEXTS, abi};
use crate::args::{Ptr, Text};
use crate::error::{Result, ensure, error};

/// A class or a code that the program added. For a class, `class` is its own number.
struct Added {
    class: i32,
    text: Option<Vec<u8>>,
}

static ADDED: Mutex<BTreeMap<i32, Added>> = Mutex::new(BTreeMap::new());
static LATEST: Mutex<BTreeMap<i32, String>> = Mutex::new(BTreeMap::new());

pub fn remember(code: i32, message: &str) {
    if predefined_text(code).is_some() {
        LATEST.lock().insert(code, message.to_owned());
    }
}

fn predefined_text(code: i32) -> Option<&'static str> {
    match abi().classes.iter().position(|&class| class == code) {
        Some(index) => Some(CLASS_TEXTS[index]),
        None => (code == abi().success).then_some("no error"),
    }
}

pub fn class_of(code: i32) -> Option<i32> {
    if (0..=abi().err_lastcode).contains(&code) {
        return Some(code);
    }
    ADDED.lock().get(&code).map(|added| added.class)
}

/// The value of the attribute `MPI_LASTUSEDCODE`.
pub fn last_class() -> i32 {
    let added = ADDED.lock();
    let class = added.iter().rev().find(|(code, added)| **code == added.class);
    class.map_or(abi().err_lastcode, |(code, _)| *code)
}

fn text(code: i32) -> Option<Vec<u8>> {
    match ADDED.lock().get(&code) {
        Some(added) => Some(added.text.clone().unwrap_or_default()),
        None if (0..=abi().err_lastcode).contains(&code) => {
            Some(predefined_text(code).unwrap_or("unknown error").into())
        }
        None => None,
    }
}

/// What a fatal failure prints.
pub fn explain(code: i32, message: &str) -> String {
    match text(code).filter(|text| !text.is_empty()) {
        Some(text) => format!("{message} ({})", String::from_utf8_lossy(&text)),
        None => format!("{message} (error code {code})"),
    }
}

pub fn class(code: i32, class: Ptr<i32>) -> Result {
    class.set(class_of(code).ok_or_else(|| error!(Arg, "{code} is not an error code"))?)
}

pub fn string(code: i32, string: Text, len: Ptr<i32>) -> Result {
    let mut text = text(code).ok_or_else(|| error!(Arg, "{code} is not an error code"))?;
    if let Some(latest) = LATEST.lock().get(&code) {
        text.extend(format!(", most recently in {latest}").bytes());
    }
    len.set_len(string.set(&text, abi().max_error_string)?)
}

/// Adds a code of the given class, or else a class.
pub fn add(class: Option<i32>, new: Ptr<i32>) -> Result {
    if let Some(class) = class {
        ensure!(class_of(class) == Some(class), Arg, "{class} is not an error class");
    }
    let mut added = ADDED.lock();
    let code = added.last_key_value().map_or(abi().err_lastcode, |(code, _)| *code) + 1;
    new.set(code)?;
    added.insert(code, Added { class: class.unwrap_or(code), text: None });
    Ok(())
}

fn find_added(added: &mut BTreeMap<i32, Added>, code: i32) -> Result<&mut Added> {
    added.get_mut(&code).ok_or_else(|| error!(Arg, "the program has not added error code {code}"))
}

pub fn add_string(code: i32, string: Text) -> Result {
    let (text, limit) = (string.bytes()?, abi().max_error_string);
    ensure!(text.len() <= limit as usize, Arg, "the string is longer than {limit} bytes");
    find_added(&mut ADDED.lock(), code)?.text = Some(text.to_vec());
    Ok(())
}

pub fn remove_string(code: i32) -> Result {
    let removed = find_added(&mut ADDED.lock(), code)?.text.take();
    ensure!(removed.is_some(), Arg, "error code {code} has no string");
    Ok(())
}

pub fn remove(is_class: bool, code: i32) -> Result {
    let mut added = ADDED.lock();
    let Added { class, text } = find_added(&mut added, code)?;
    let noun = if is_class { "class" } else { "code" };
    ensure!((*class == code) == is_class, Arg, "{code} was not added as an error {noun}");
    ensure!(text.is_none(), Arg, "error {noun} {code} still has a string");
    let has_codes = added.iter().any(|(other, added)| *other != code && added.class == code);
    ensure!(!has_codes, Arg, "error class {code} still has codes");
    added.remove(&code);
    Ok(())
}
