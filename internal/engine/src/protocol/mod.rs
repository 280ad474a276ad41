//! The rules of message passing, with no thread, clock or system call.

pub(crate) mod fingerprint;
pub(crate) mod tag;
