//! The one form in which the command reports an error: what happened and to whom, then what to do next.

use std::fmt::{self, Display};
use std::io::Write;

use rankwire_report::text::printable;

/// What a subcommand returns.
pub type Result<T> = std::result::Result<T, Failure>;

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
        self.map_err(|cause| Failure::new(format!("{attempt}: {cause}")))
    }
}
