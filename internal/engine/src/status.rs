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
    /// A rank of the communicator, or [`PROC_NULL`].
    pub source: usize,
    pub tag: i32,
    pub bytes: usize,
    /// The sender's collective fingerprint.
    pub(crate) fingerprint: u64,
}

impl Status {
    /// The status of an operation that has no peer.
    #[inline]
    pub const fn of_bytes(bytes: usize) -> Self {
        Self { source: PROC_NULL, tag: ANY_TAG, bytes, fingerprint: 0 }
    }
}

impl fmt::Debug for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { source, tag, bytes, .. } = self;
        write!(f, "Status {{ source: {source}, tag: {tag}, bytes: {bytes} }}")
    }
}
