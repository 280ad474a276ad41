//! The name and place of a library call, for the reports that explain a hang.

use std::fmt::Display;
use std::panic::Location;

use crate::{Error, ErrorKind};

#[derive(Clone, Copy, Debug)]
pub struct Call {
    pub name: &'static str,
    pub location: Option<&'static Location<'static>>,
}

impl Call {
    /// A call made by the caller of the enclosing `#[track_caller]` function.
    #[track_caller]
    #[inline]
    pub fn here(name: &'static str) -> Self {
        Self { name, location: Some(Location::caller()) }
    }

    /// A call from another language.
    #[inline]
    pub const fn named(name: &'static str) -> Self {
        Self { name, location: None }
    }

    /// An error whose message begins with the name of this call.
    #[cold]
    pub(crate) fn error(self, kind: ErrorKind, problem: impl Display) -> Error {
        Error::new(kind, format!("{}: {problem}", self.name))
    }
}
