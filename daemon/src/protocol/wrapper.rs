//! What `--wrap` and `--debug` ask of a daemon.

use std::ffi::OsString;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

/// The most input that waits for one wrapper. It sets no pace for the launcher, since most wrappers never read.
pub const MAX_WRAPPER_INPUT_BYTES: usize = 1 << 20;

/// A command that is started in place of some ranks' program, with that program and its arguments behind it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Wrapper {
    pub ranks: Vec<RangeInclusive<u32>>,
    /// A path or a name to look for in `PATH`, which the words of `arguments` follow.
    pub command: OsString,
    pub arguments: Vec<OsString>,
    /// A debugger's exit code says nothing of its program.
    pub is_debugger: bool,
    /// Present if each of the ranks gets a pseudo-terminal, as its standard input and its controlling terminal.
    pub terminal: Option<TerminalSpec>,
}

impl Wrapper {
    /// The index of the wrapper that `rank` runs under, if any.
    pub fn index_for(wrappers: &[Wrapper], rank: u32) -> Option<usize> {
        wrappers.iter().position(|wrapper| wrapper.ranks.iter().any(|ranks| ranks.contains(&rank)))
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct TerminalSpec {
    pub size: TerminalSize,
    /// For standard output and standard error, whether it is the pseudo-terminal too, and not a pipe.
    pub takes_output: [bool; 2],
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TerminalSize {
    pub rows: u16,
    pub columns: u16,
}
