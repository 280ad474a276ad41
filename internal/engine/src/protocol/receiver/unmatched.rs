//! Messages that have arrived and that no receive has taken, and the memory that holds their data.

use rankwire_device::{Envelope, Header};

use crate::error::{Result, out_of_memory};
use crate::peers::Peer;
use crate::protocol::matcher::Pattern;
use crate::protocol::operation::{OperationId, status_of};
use crate::status::Status;

/// Buffers of matched messages are kept for the next ones, up to this many bytes and this many buffers.
const SPARE_BYTES: usize = 1 << 20;
const SPARE_BUFFERS: usize = 128;
/// Buffers up to this size are kept apart from longer ones, so that the two kinds do not displace each other.
const TINY_BYTES: u64 = 256;

/// Where the data of an unmatched message is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Body {
    /// All of it is here.
    Whole,
    /// The rest is in the sender's next frames.
    Streaming,
    /// At the sender, under this transfer number.
    Offered(u32),
    /// On its way under this transfer number, since budget came free for it.
    Fetching(u32),
    /// In this send of the rank's own.
    OwnSend(OperationId),
}

/// What the first frame of a message says.
#[derive(Clone, Copy)]
pub(crate) struct Arrival {
    pub source: Peer,
    pub envelope: Envelope,
    pub len: u64,
}

impl Arrival {
    #[inline(always)]
    pub fn of(source: Peer, header: &Header) -> Self {
        Self { source, envelope: header.envelope(), len: header.len }
    }

    #[inline(always)]
    pub fn pattern(&self) -> Pattern {
        Pattern::of(self.source.id, &self.envelope)
    }

    /// The status's source is a world rank.
    #[inline(always)]
    pub fn status(&self) -> Status {
        status_of(self.source.id, &self.envelope, self.len)
    }
}

pub(crate) struct Unmatched {
    pub arrival: Arrival,
    pub(super) body: Body,
    pub(super) data: Vec<u8>,
    /// A matched probe has taken it out of the matcher.
    pub(super) is_claimed: bool,
}

impl Unmatched {
    pub fn is_whole(&self) -> bool {
        self.body == Body::Whole
    }
}

#[derive(Default)]
pub(super) struct SpareBuffers {
    tiny: Vec<Vec<u8>>,
    long: Vec<Vec<u8>>,
    bytes: usize,
}

impl SpareBuffers {
    fn stack_for(&mut self, len: u64) -> &mut Vec<Vec<u8>> {
        if len > TINY_BYTES { &mut self.long } else { &mut self.tiny }
    }

    /// An empty buffer with room for `len` bytes, which the budget covers.
    pub fn allocate(&mut self, len: u64) -> Result<Vec<u8>> {
        if len == 0 {
            return Ok(Vec::new());
        }
        let mut data = self.stack_for(len).pop().unwrap_or_default();
        self.bytes -= data.capacity();
        // A small message in a large buffer would hold more than its credit paid for.
        if data.capacity() as u64 > len.saturating_mul(4).max(TINY_BYTES) {
            data = Vec::new();
        }
        let reserved = data.try_reserve_exact(len as usize);
        reserved.map(|()| data).map_err(|_| out_of_memory("an unmatched message", len))
    }

    pub fn recycle(&mut self, mut data: Vec<u8>) {
        let capacity = data.capacity();
        let has_room = self.bytes + capacity <= SPARE_BYTES;
        if capacity > 0 && has_room && self.stack_for(capacity as u64).len() < SPARE_BUFFERS {
            data.clear();
            self.bytes += capacity;
            self.stack_for(capacity as u64).push(data);
        }
    }
}
