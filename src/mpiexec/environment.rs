//! The options that set variables for a program, or keep the launcher's from it.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;

use super::values::text;
use crate::failure::{Result, failure};

/// What a rank keeps when it is to get only some variables. Under Hydra its login on the node would supply these.
const LOGIN_VARIABLES: &str = "PATH,HOME,USER,LOGNAME,SHELL,PWD,TMPDIR,RANKWIRE_*";

/// Lists of names have commas between them, and a name that ends in `*` stands for all that start so.
pub enum Change {
    /// A name and its value.
    Set(OsString, OsString),
    /// Puts `value` before or after the variable's present value, if it has one.
    Join {
        name: OsString,
        value: OsString,
        separator: char,
        in_front: bool,
    },
    Unset(String),
    Pass(String),
    PassOnly(String),
    PassAll,
}

impl Change {
    /// From `NAME=VALUE`, or from a bare `NAME`, which keeps the launcher's value.
    pub fn assignment(word: &OsStr) -> Change {
        let mut parts = word.as_bytes().splitn(2, |&byte| byte == b'=').map(OsStr::from_bytes);
        match (parts.next().unwrap_or_default(), parts.next()) {
            (name, None) if !name.is_empty() => Change::Pass(name.to_string_lossy().into()),
            (name, value) => Change::Set(name.into(), value.unwrap_or_default().into()),
        }
    }

    /// From `NAME VALUE` or `NAME=VALUE`.
    pub fn set(values: &[OsString]) -> Result<Change> {
        match Change::assignment(&values.join(OsStr::new("="))) {
            Change::Set(name, _) if name.is_empty() => Err(failure!("it names no variable")),
            change => Ok(change),
        }
    }

    /// From `NAME[SEPARATOR] VALUE`.
    pub fn joined(values: &[OsString], in_front: bool) -> Result<Change> {
        let parts = text(&values[0])?.strip_suffix(']').and_then(|rest| rest.split_once('['));
        let parts = parts.and_then(|(name, separator)| Some((name, separator.parse().ok()?)));
        let (name, separator) =
            parts.ok_or_else(|| failure!("write the separator after the name, as in PATH[:]"))?;
        Ok(Change::Join { name: name.into(), value: values[1].clone(), separator, in_front })
    }
}

/// Applies `changes` in order. Gives the `NAME=VALUE` to set, and the names among `inherited` to withhold.
pub fn resolve<'a>(
    changes: impl Iterator<Item = &'a Change>,
    inherited: &BTreeMap<OsString, OsString>,
) -> (Vec<OsString>, Vec<OsString>) {
    let (mut set, mut withheld) = (BTreeMap::<&OsString, OsString>::new(), BTreeSet::new());
    // Kept apart, so that two lists of variables to pass add up, in whichever order they come.
    let (mut passes_only_listed, mut passed) = (false, vec![LOGIN_VARIABLES]);
    for change in changes {
        match change {
            Change::Set(name, value) => drop(set.insert(name, value.clone())),
            Change::Join { name, value, separator, in_front } => {
                let present =
                    set.get(name).or(inherited.get(name).filter(|_| !withheld.contains(name)));
                let present = present.filter(|present| !present.is_empty());
                let mut parts: Vec<&OsStr> =
                    present.into_iter().chain([value]).map(OsString::as_os_str).collect();
                parts.rotate_right(usize::from(*in_front));
                let joined = parts.join(separator.to_string().as_ref());
                set.insert(name, joined);
            }
            Change::Unset(names) => {
                set.retain(|name, _| !is_among(name, names));
                withheld.extend(inherited.keys().filter(|name| is_among(name, names)));
            }
            Change::Pass(names) => passed.push(names),
            Change::PassOnly(names) => {
                passes_only_listed = true;
                passed.push(names);
            }
            Change::PassAll => passes_only_listed = false,
        }
    }
    let is_listed = |name: &OsString| passed.iter().any(|names| is_among(name, names));
    withheld.extend(inherited.keys().filter(|name| passes_only_listed && !is_listed(name)));
    let assignment = |(name, value): (&OsString, OsString)| {
        [name, &value].map(OsString::as_os_str).join("=".as_ref())
    };
    (set.into_iter().map(assignment).collect(), withheld.into_iter().cloned().collect())
}

fn is_among(name: &OsStr, names: &str) -> bool {
    names.split(',').map(str::trim).any(|listed| match listed.strip_suffix('*') {
        Some(start) => name.as_bytes().starts_with(start.as_bytes()),
        None => name == listed,
    })
}
