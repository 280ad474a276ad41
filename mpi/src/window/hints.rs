//! The hints that the standard defines for windows.
//!
//! Only `alloc_shared_noncontig` changes what the library does. The others are promises of the program's, which the
//! standard wants given back.

use crate::error::Result;
use crate::info::{self, Info};
use crate::object::Handle;

const NONCONTIGUOUS: &str = "alloc_shared_noncontig";

/// A key, its default, and the test of a valid value.
type Hint = (&'static str, &'static str, fn(&str) -> bool);

const PROMISES: [Hint; 6] = [
    ("no_locks", "false", is_boolean),
    ("accumulate_ordering", "rar,raw,war,waw", is_ordering),
    ("accumulate_ops", "same_op_no_op", |value| matches!(value, "same_op" | "same_op_no_op")),
    ("mpi_accumulate_granularity", "0", |value| value.parse::<u64>().is_ok()),
    ("same_size", "false", is_boolean),
    ("same_disp_unit", "false", is_boolean),
];

fn is_boolean(value: &str) -> bool {
    matches!(value, "true" | "false")
}

fn is_ordering(value: &str) -> bool {
    value == "none" || value.split(',').all(|it| matches!(it.trim(), "rar" | "raw" | "war" | "waw"))
}

pub fn allows_gaps(info: Handle<Info>) -> Result<bool> {
    Ok(info::hints(info)?.iter().any(|(key, value)| key == NONCONTIGUOUS && value.trim() == "true"))
}

/// The hints of a new window.
pub fn initial(info: Handle<Info>, is_shared: bool) -> Result<Info> {
    let defaults = PROMISES.iter().map(|&(key, default, _)| (key, default));
    let hints: Info = defaults.chain([("mpi_memory_alloc_kinds", "mpi,system")]).collect();
    if is_shared {
        hints.insert(NONCONTIGUOUS.as_bytes(), allows_gaps(info)?.to_string().as_bytes());
    }
    update(&hints, info)?;
    Ok(hints)
}

/// Ignores unknown keys and invalid values, as the standard asks.
pub fn update(hints: &Info, info: Handle<Info>) -> Result {
    for (key, value) in info::hints(info)? {
        let value = value.trim();
        if PROMISES.iter().any(|(known, _, is_valid)| *known == key && is_valid(value)) {
            hints.insert(key.as_bytes(), value.as_bytes());
        }
    }
    Ok(())
}
