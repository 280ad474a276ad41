//! A reliable, ordered stream of frames between two nodes, over connections that may break and be replaced.
//!
//! Nothing here owns a socket or reads a clock: the caller passes in the bytes and the time.
//!
//! | part | job |
//! |---|---|
//! | [`Handshake`] | proves the [`ClusterKey`], and gives a [`Session`] |
//! | [`Link`] | numbers frames, keeps them until they are acknowledged, and resends them on a new connection |
//! | [`MessageLink`] | carries a launcher's commands and a daemon's events on a link |
//! | [`EncryptedStream`] | encrypts a link's bytes with a session's [`SessionKeys`] |
//! | [`LivenessMonitor`] | decides when a peer is silent or dead |
//! | [`Dialler`] | decides when to open a connection, and which of two to keep |
//! | [`LinkSupervisor`] | joins those two to a link, so that it outlives an outage |
//! | [`loan`] | does the job of a link on a connection that is lent to a pair of ranks |
//!
//! This crate is internal to Rankwire, and may change in any release.

#![forbid(unsafe_code)]

mod dialler;
mod encrypted;
mod key;
mod link;
mod liveness;
pub mod loan;
mod messages;
mod queue;
mod read_buffer;
mod secure;
pub mod stream;
mod supervisor;
#[cfg(test)]
mod tests;
pub mod wire;

pub use dialler::Dialler;
pub use encrypted::EncryptedStream;
pub use key::ClusterKey;
pub use link::{Decoded, Link};
pub use liveness::{LivenessEvent, LivenessMonitor, SilenceLimits};
pub use messages::MessageLink;
pub use queue::{FrameBody, FrameQueue, PieceRef, WritePart};
pub use read_buffer::ReadBuffer;
pub use secure::{Handshake, Hello, Purpose, RELEASE, SecureError, Session, SessionKeys};
pub use supervisor::LinkSupervisor;

/// The time since an instant of the caller's choice, such as the start of its event loop.
pub type Time = std::time::Duration;

/// An error's text as the middle of a sentence: `no such file or directory`.
pub fn describe(error: &std::io::Error) -> String {
    let text = error.to_string();
    text.split_once(" (os error").map_or_else(|| text.clone(), |(words, _)| words.to_lowercase())
}
