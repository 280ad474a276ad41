//! The name and place of a library call, for the reports that explain a hang.

use std::panic::Location;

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
}
