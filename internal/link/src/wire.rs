//! The bytes of a link. `docs/protocol.md` describes them for readers.
//!
//! ```text
//! preamble  0        4      5       6     8          12             16
//!           | length | kind | flags | 0 0 | sequence | acknowledged |
//! resume    | epoch | peer's epoch | first | received |                   4 x 8 bytes
//! frame     | job (16) | source (4) | replayed (4) | header (40) | payload ...
//! part      | up to 4,096 bytes of a message
//! ```

use bytemuck::{Pod, Zeroable};
use rankwire_device::Header;
use rankwire_device::limits::MAX_PAYLOAD_BYTES;

const _: () = assert!(cfg!(target_endian = "little"), "the wire is little-endian");

pub const PREAMBLE_BYTES: usize = size_of::<Preamble>();
pub const HEAD_BYTES: usize = size_of::<FrameHead>();
pub const RESUME_BYTES: usize = size_of::<Resume>();
/// The length of every part of a message but its last.
pub const PART_BYTES: usize = 4 << 10;

/// The first record of a connection, in each direction.
pub const RESUME: u8 = 1;
/// A bare acknowledgement, which is also the heartbeat.
pub const HEARTBEAT: u8 = 2;
/// A numbered frame of one job.
pub const FRAME: u8 = 3;
/// A numbered part of a message, on a [`MessageLink`](crate::MessageLink).
pub const PART: u8 = 4;

/// The flag that asks for an acknowledgement at once.
pub const ACK_REQUESTED: u8 = 1;
/// The flag that says that the `acknowledged` field is in use.
pub const HAS_ACK: u8 = 2;

/// What every record starts with. Its numbers are the low halves of 64-bit counts.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Preamble {
    pub length: u32,
    pub kind: u8,
    pub flags: u8,
    pub reserved: u16,
    pub sequence: u32,
    pub acknowledged: u32,
}

impl Preamble {
    #[inline]
    pub fn new(kind: u8, length: usize, sequence: u64) -> Self {
        Self { length: length as u32, kind, sequence: sequence as u32, ..Self::zeroed() }
    }

    #[inline]
    pub fn acknowledge(&mut self, received: u64, request_ack: bool) {
        self.acknowledged = received as u32;
        self.flags = HAS_ACK | if request_ack { ACK_REQUESTED } else { 0 };
    }

    /// Copies a preamble from the front of `bytes`, and checks it against the limits of its kind.
    #[inline(always)]
    pub fn decode(bytes: &[u8]) -> Result<Self, LinkViolation> {
        let preamble: Self = bytemuck::pod_read_unaligned(&bytes[..PREAMBLE_BYTES]);
        let allowed = match preamble.kind {
            RESUME => RESUME_BYTES..=RESUME_BYTES,
            HEARTBEAT => 0..=0,
            FRAME => HEAD_BYTES..=HEAD_BYTES + MAX_PAYLOAD_BYTES,
            PART => 0..=PART_BYTES,
            other => return Err(LinkViolation::Kind(other)),
        };
        if !allowed.contains(&(preamble.length as usize)) {
            return Err(LinkViolation::Length(preamble.length));
        }
        if preamble.flags & !(ACK_REQUESTED | HAS_ACK) != 0 || preamble.reserved != 0 {
            return Err(LinkViolation::Flags);
        }
        Ok(preamble)
    }
}

/// Where each end stands, so that a new connection carries on where the last one broke.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Resume {
    /// Identifies the sender's numbering of frames. It changes when the sender has forgotten the link.
    pub epoch: u64,
    /// The numbering that `received` counts in, or zero if the sender knows none yet.
    pub peer_epoch: u64,
    /// The oldest frame that the sender still keeps.
    pub first: u64,
    /// How many frames the sender has received whole.
    pub received: u64,
}

/// A frame up to its payload.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct FrameHead {
    pub job: [u8; 16],
    pub source: u32,
    /// For a frame from the log of a loan that has ended, one more than its number there. Otherwise zero.
    pub replayed: u32,
    /// Its `peer` is the destination.
    pub header: Header,
}

impl FrameHead {
    #[inline]
    pub fn shares_transfer(&self, other: &FrameHead) -> bool {
        let key =
            |head: &FrameHead| (head.header.transfer, head.source, head.header.peer, head.job);
        key(self) == key(other)
    }
}

pub(crate) type LinkResult<T = ()> = Result<T, LinkViolation>;

/// How a peer broke the protocol. Its connection is closed.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum LinkViolation {
    #[error("a record has the unknown kind {0}")]
    Kind(u8),
    #[error("a record has the impossible length {0}")]
    Length(u32),
    #[error("a record has unknown flags")]
    Flags,
    #[error("a resume record is missing, repeated or out of date")]
    Resume,
    #[error("frame {got} came in place of frame {expected}")]
    Sequence { expected: u32, got: u32 },
    #[error("the peer acknowledged a frame that was not sent")]
    Acknowledgement,
    #[error("a record belongs on another kind of connection")]
    Misplaced,
    #[error("a message is over the limit on length")]
    LongMessage,
}
