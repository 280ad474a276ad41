//! Why a value could not be written or read.

use std::cell::Cell;
use std::fmt;

use serde::{de, ser};

use super::tags;

const TOO_DEEP: &str = "it is nested too deeply for this thread's stack";

pub(super) type Result<T, E = Problem> = std::result::Result<T, E>;

/// One word, so that the result of reading a number fits in registers.
#[derive(Clone, Debug)]
#[expect(clippy::box_collection, reason = "a `String` is three words")]
pub(super) struct Problem(Box<String>);

impl Problem {
    #[cold]
    #[inline(never)]
    pub fn new(text: impl fmt::Display) -> Self {
        Self(Box::new(text.to_string()))
    }

    #[cold]
    #[inline(never)]
    pub fn damaged() -> Self {
        Self::new("its bytes are damaged")
    }

    #[cold]
    #[inline(never)]
    pub fn left_over(items: usize) -> Self {
        Self::new(format_args!("{items} of its items would be left over"))
    }

    #[cold]
    #[inline(never)]
    pub fn too_deep() -> Self {
        Self::new(TOO_DEEP)
    }

    pub fn is_too_deep(&self) -> bool {
        *self.0 == TOO_DEEP
    }

    #[cold]
    #[inline(never)]
    pub fn mismatch(found: u8, expected: &dyn de::Expected) -> Self {
        Self::new(format_args!("expected {expected}, found {}", tags::describe(found)))
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Problem {}

impl ser::Error for Problem {
    fn custom<T: fmt::Display>(text: T) -> Self {
        Self::new(text)
    }
}

impl de::Error for Problem {
    fn custom<T: fmt::Display>(text: T) -> Self {
        Self::new(text)
    }
}

/// An error without a text, so that no code is spent on one.
pub(super) struct Ignored;

thread_local! {
    static TIMES_SHOWN: Cell<u64> = const { Cell::new(0) };
}

impl Ignored {
    /// On this thread. A receiver that has asked for the text may have kept it, and must then get the real one.
    #[inline]
    pub fn times_shown() -> u64 {
        TIMES_SHOWN.get()
    }
}

impl fmt::Display for Ignored {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        TIMES_SHOWN.set(TIMES_SHOWN.get() + 1);
        f.write_str("the value is refused")
    }
}

impl fmt::Debug for Ignored {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Ignored {}

impl de::Error for Ignored {
    fn custom<T: fmt::Display>(_: T) -> Self {
        Self
    }
}
