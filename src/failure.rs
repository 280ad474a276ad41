//! The one form in which the command reports an error: what happened and to whom, then what to do next.

use std::fmt::{self, Display};
use std::io::Write;

use rankwire_link::describe;
use rankwire_report::text::printable;

pub type Result<T, E = Failure> = std::result::Result<T, E>;

/// A [`Failure`] from the arguments of `format!`.
macro_rules! failure {
    ($($text:tt)*) => { $crate::failure::Failure::new(format_args!($($text)*)) };
}

/// Returns a [`Failure`] from the arguments of `format!`.
macro_rules! bail {
    ($($text:tt)*) => { return Err($crate::failure::failure!($($text)*)) };
}

pub(crate) use {bail, failure};

/// An error on its way to the user. Any error converts to it with `?`.
#[derive(Clone, Debug)]
pub struct Failure(String);

impl Failure {
    /// Starts with what happened, in lower case and with no full stop.
    pub fn new(what: impl Display) -> Self {
        Self(what.to_string())
    }

    /// Adds a line below: a detail, or what to do next.
    pub fn hint(self, line: impl Display) -> Self {
        Self(format!("{}\n  {line}", self.0))
    }

    /// Prints `error: ...` to standard error.
    pub fn report(&self) {
        // A message may quote a path or a line of a file, which must not steer the terminal.
        let lines: Vec<String> = self.0.split('\n').map(printable).collect();
        // With standard error closed there is nobody left to tell.
        let _ = std::io::stderr().write_all(format!("error: {}\n", lines.join("\n")).as_bytes());
    }
}

impl Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::new(error)
    }
}

/// Says what was being attempted when an error came.
pub trait ErrorContext<T> {
    /// Gives `ATTEMPT: CAUSE`, as in `cannot read hosts.txt: no such file or directory`.
    fn context(self, attempt: impl Display) -> Result<T>;
}

impl<T, E: Display> ErrorContext<T> for std::result::Result<T, E> {
    fn context(self, attempt: impl Display) -> Result<T> {
        self.map_err(|cause| failure!("{attempt}: {cause}"))
    }
}

/// As [`ErrorContext`], without the `(os error 2)` that an I/O error ends with.
pub trait IoContext<T> {
    fn io_context(self, attempt: impl Display) -> Result<T>;
}

impl<T> IoContext<T> for std::io::Result<T> {
    fn io_context(self, attempt: impl Display) -> Result<T> {
        self.map_err(|error| describe(&error)).context(attempt)
    }
}
