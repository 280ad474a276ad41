//! Connections that prove the cluster key, and then encrypt what they carry.
//!
//! A [`Handshake`] gives a [`Session`], which carries serde messages, or else the [`SessionKeys`]
//! for a stream of plain records. None of them owns a socket or reads a clock.

mod cipher;
mod handshake;
mod record;
mod session;
#[cfg(test)]
pub(crate) mod tests;

use std::io;

use rankwire_device::PROTOCOL_VERSION;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::loan::LoanId;

pub use handshake::Handshake;
pub use record::{
    MAX_RECORD_BYTES, Opener, RECORD_OVERHEAD_BYTES, Sealer, SessionKeys, starts_with_whole_record,
};
pub use session::{MAX_MESSAGE_BYTES, Session};

type Result<T, E = SecureError> = std::result::Result<T, E>;

/// The release of this build, as handshakes announce it.
pub const RELEASE: &str = env!("CARGO_PKG_VERSION");

/// What the dialling side wants a connection for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Purpose {
    /// Requests and replies between a command and a daemon.
    Command,
    /// Messages between two daemons' ranks.
    Link,
    /// Messages between one pair of ranks. The loan is named as the accepting side sees it.
    Loan(LoanId),
}

/// What each side of a handshake says of itself.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hello {
    /// Only the dialling side's purpose counts, since the accepting side sends its `Hello` first.
    pub purpose: Purpose,
    /// The daemon's node. Empty for a command.
    pub node_name: String,
    /// Distinguishes a restarted daemon from its predecessor. Nil for a command.
    pub incarnation: Uuid,
    /// The speaker's [`RELEASE`].
    pub release: String,
}

impl Hello {
    /// A daemon's greeting.
    pub fn new(purpose: Purpose, node_name: &str, incarnation: Uuid) -> Hello {
        Hello { purpose, node_name: node_name.into(), incarnation, release: RELEASE.into() }
    }

    /// The greeting of a process that is not a daemon.
    pub fn anonymous(purpose: Purpose) -> Hello {
        Hello::new(purpose, "", Uuid::nil())
    }
}

/// Why a connection could not be made or used. Each reads as the end of a sentence about the peer.
#[derive(Debug, thiserror::Error)]
pub enum SecureError {
    #[error("it does not speak the Rankwire protocol")]
    NotRankwire,
    #[error(
        "it speaks protocol version {theirs}, and this build speaks version {PROTOCOL_VERSION}"
    )]
    Version { theirs: u32 },
    #[error("wrong key: the two sides have different cluster keys")]
    WrongKey,
    #[error("the connection was closed")]
    Closed,
    #[error("it did not answer in time")]
    TimedOut,
    #[error("a record failed authentication: it was damaged or replayed")]
    Forged,
    #[error("a message of {bytes} bytes is over the limit of {MAX_MESSAGE_BYTES}")]
    TooLong { bytes: usize },
    #[error("a message is malformed: {0}")]
    Malformed(#[from] postcard::Error),
    #[error("{}", crate::describe(.0))]
    Io(io::Error),
}

impl From<io::Error> for SecureError {
    fn from(error: io::Error) -> SecureError {
        match error.kind() {
            io::ErrorKind::TimedOut => SecureError::TimedOut,
            _ => SecureError::Io(error),
        }
    }
}

impl From<SecureError> for io::Error {
    fn from(error: SecureError) -> io::Error {
        match error {
            SecureError::Io(error) => error,
            SecureError::Closed => io::Error::new(io::ErrorKind::UnexpectedEof, error),
            SecureError::TimedOut => io::Error::new(io::ErrorKind::TimedOut, error),
            _ => io::Error::new(io::ErrorKind::InvalidData, error),
        }
    }
}

/// Runs one read or write. `None` means that it would block.
fn transfer(mut call: impl FnMut() -> io::Result<usize>) -> Result<Option<usize>> {
    loop {
        return match call() {
            Ok(0) => Err(SecureError::Closed),
            Ok(bytes) => Ok(Some(bytes)),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => Ok(None),
            Err(error) => Err(error.into()),
        };
    }
}
