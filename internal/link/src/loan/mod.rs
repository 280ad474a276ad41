//! A connection that the daemons have lent to a pair of ranks, which read and write it themselves.
//!
//! A rank logs each frame in a [`LoanMemory`] that it shares with its daemon, and keeps it there until the peer has
//! acknowledged it. The daemon can seal that memory at any instant, whatever the rank is doing, and then sends what is
//! still in the log over its own link. That is the one way in which a loan ends, be it for a reset, for a rank's exit
//! or death, or to make room for another loan.
//!
//! ```text
//! record  0        4              8       12    16
//!         | number | acknowledged | flags | 0 0 | header (40) | payload ...
//! ```

mod end;
mod log;
mod memory;
mod reader;
#[cfg(test)]
mod tests;

use std::time::Duration;

use bytemuck::{Pod, Zeroable};
pub use end::{LoanEnd, Refusal};
pub use memory::{FrameCount, LoanMemory, Taken};
use rankwire_device::limits::MAX_PAYLOAD_BYTES;
use rankwire_device::{Header, Kind};
pub use reader::{Frame, FramePayload};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::SessionKeys;

const HEAD_BYTES: usize = size_of::<RecordHead>();
const MAX_RECORD_BYTES: usize = HEAD_BYTES + MAX_PAYLOAD_BYTES;

/// The flag that asks for an acknowledgement at once.
const ACK_REQUESTED: u32 = 1;
/// Only in a log: this is no record, and the next one is at the log's start.
const WRAP: u32 = 2;

/// Names a loan, as the daemon of `rank` sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct LoanId {
    pub job: Uuid,
    pub rank: u32,
    pub peer: u32,
    /// Tells the pair's loans apart.
    pub serial: u32,
}

impl LoanId {
    /// The same loan, as the other daemon sees it.
    pub fn reversed(self) -> Self {
        Self { rank: self.peer, peer: self.rank, ..self }
    }
}

/// What a rank is told with the descriptors of a loan's connection and memory.
#[derive(Serialize, Deserialize)]
pub struct LoanTerms {
    pub serial: u32,
    pub log_bytes: usize,
    pub round_trip: Duration,
    /// `None` if the connection is not encrypted.
    pub keys: Option<SessionKeys>,
}

/// A record up to its payload.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct RecordHead {
    number: FrameCount,
    /// How many frames the record's writer had taken.
    acknowledged: FrameCount,
    flags: u32,
    reserved: u32,
    header: Header,
}

impl RecordHead {
    /// The bytes that follow on the connection. Those of a `Borrowed` frame are not in the log.
    #[inline]
    fn payload_bytes(&self) -> usize {
        match self.header.kind() {
            Some(Kind::Borrowed) => self.header.len as usize,
            _ => self.header.payload_len(),
        }
    }

    #[inline]
    fn is_well_formed(&self) -> bool {
        use Kind::{
            Acknowledgement, Borrowed, ClearToSend, Data, Eager, Offer, Request, SmallOffer,
        };
        matches!(
            self.header.check(),
            Ok(Eager
                | Offer
                | SmallOffer
                | ClearToSend
                | Data
                | Borrowed
                | Request
                | Acknowledgement)
        ) && self.header.piece().is_none()
            && self.payload_bytes() <= MAX_PAYLOAD_BYTES
            && self.flags & !ACK_REQUESTED == 0
    }
}
