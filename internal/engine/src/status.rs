//! What a receive or a probe says about a message, and the wildcards that select one.

use std::fmt;

/// As a source, any rank.
// The special ranks lie far from `usize::MAX`, which `rank - 1` wraps to on rank 0.
pub const ANY_SOURCE: usize = 1 << 31;

/// A peer that is not there: a send to it does nothing, and a receive from it gives no data, at once.
pub const PROC_NULL: usize = ANY_SOURCE + (1 << 30);

/// As the tag of a receive or a probe, any tag. Real tags are `0..=i32::MAX`.
pub const ANY_TAG: i32 = i32::MIN;

/// The source, tag and size of a message.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Status {
    pub(crate) source: usize,
    pub(crate) tag: i32,
    pub(crate) bytes: usize,
    /// The sender's collective fingerprint.
    pub(crate) fingerprint: u64,
}

impl fmt::Debug for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { source, tag, bytes, .. } = self;
        f.debug_struct("Status")
            .field("source", source)
            .field("tag", tag)
            .field("bytes", bytes)
            .finish()
    }
}

impl Status {
    /// The sender's rank in the communicator, or [`PROC_NULL`].
    #[inline]
    pub fn source(&self) -> usize {
        self.source
    }

    /// The tag that the sender gave; [`ANY_TAG`] if the source is [`PROC_NULL`].
    #[inline]
    pub fn tag(&self) -> i32 {
        self.tag
    }

    /// The length of the message in bytes.
    #[inline]
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// The number of whole values of `T` in the message.
    #[inline]
    pub fn count<T>(&self) -> usize {
        self.bytes.checked_div(size_of::<T>()).unwrap_or(0)
    }

    /// The status of an operation that has no peer.
    #[doc(hidden)]
    #[inline]
    pub const fn of_bytes(bytes: usize) -> Self {
        Self { source: PROC_NULL, tag: ANY_TAG, bytes, fingerprint: 0 }
    }
}
