//! What a receive or a probe says about a message, and the wildcards that select one.

use rankwire_engine as engine;

/// As a source, any rank.
pub const ANY_SOURCE: usize = engine::ANY_SOURCE;

/// A peer that is not there: a send to it does nothing, and a receive from it gives no data, at once.
pub const PROC_NULL: usize = engine::PROC_NULL;

/// As the tag of a receive or a probe, any tag. Real tags are `0..=i32::MAX`.
pub const ANY_TAG: i32 = engine::ANY_TAG;

/// The source, tag and size of a message.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Status(pub(crate) engine::Status);

impl Status {
    /// The sender's rank in the communicator, or [`PROC_NULL`].
    #[inline]
    pub fn source(&self) -> usize {
        self.0.source
    }

    /// The tag that the sender gave; [`ANY_TAG`] if the source is [`PROC_NULL`].
    #[inline]
    pub fn tag(&self) -> i32 {
        self.0.tag
    }

    /// The length of the message in bytes.
    #[inline]
    pub fn bytes(&self) -> usize {
        self.0.bytes
    }

    /// The number of whole values of `T` in the message.
    #[inline]
    pub fn count<T>(&self) -> usize {
        self.0.bytes.checked_div(size_of::<T>()).unwrap_or(0)
    }
}
