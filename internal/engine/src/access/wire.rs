//! The messages between an origin and its target.
//!
//! | message | content |
//! |---|---|
//! | batch | for each access: a [`Record`], the encoded blocks if it is scattered, and the data that it brings |
//! | data | that of a bulk put, right after its batch; or of a bulk get, right before the answer |
//! | answer | what the batch fetched, in order, and then each [`Refusal`] |
//! | notice | a window's number and a [`Notice`]. It has no answer |

use rankwire_device::{Envelope, WINDOW_REPLY_CONTEXT, WINDOW_REQUEST_CONTEXT};
use serde::{Deserialize, Serialize};

use super::lock_words::LockKind;
use super::signals::Signal;
use super::update::Update;
use crate::buffer::HeldBuffer;
use crate::error::{Error, ErrorKind, Result};
use crate::protocol::{Mode, OperationId, Owner};
use crate::transport::Endpoint;

const fn envelope(context: u64, tag: i32) -> Envelope {
    Envelope { context, tag, element: 0, fingerprint: 0 }
}

pub(super) const BATCH: Envelope = envelope(WINDOW_REQUEST_CONTEXT, 0);
pub(super) const PUT_DATA: Envelope = envelope(WINDOW_REQUEST_CONTEXT, 1);
pub(super) const NOTICE: Envelope = envelope(WINDOW_REQUEST_CONTEXT, 2);
pub(super) const ANSWER: Envelope = envelope(WINDOW_REPLY_CONTEXT, 0);
pub(super) const GET_DATA: Envelope = envelope(WINDOW_REPLY_CONTEXT, 1);

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) enum Verb {
    Put,
    Get,
    /// Each of these two ends its batch.
    BulkPut,
    BulkGet,
    Accumulate {
        update: Update,
        fetches: bool,
    },
}

#[derive(Serialize, Deserialize)]
pub(super) struct Record {
    pub window: u64,
    pub verb: Verb,
    pub blocks: Blocks,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Blocks {
    Run {
        start: isize,
        len: usize,
    },
    /// An encoded footprint of this length follows.
    Scattered(usize),
}

/// An access that the target did not apply, since it reached beyond what the window exposes.
#[derive(Serialize, Deserialize)]
pub(super) struct Refusal {
    /// How many accesses of the batch came before it.
    pub index: usize,
    pub window: u64,
    pub start: isize,
    pub bytes: usize,
}

impl Refusal {
    pub fn error(&self, origin: u32, target: u32) -> Error {
        let Self { start, bytes, .. } = self;
        let message = format!(
            "rank {origin} cannot access {bytes} bytes at offset {start} ({start:#x}) of rank {target}'s part of the \
             window: that memory is not attached to the window"
        );
        Error::new(ErrorKind::OutOfWindow, message)
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) enum Notice {
    /// Asks for the lock on the receiver's part. Unless the sender `waits`, a lock that is not free is denied.
    Lock {
        kind: LockKind,
        waits: bool,
    },
    /// Answers a request for the lock of a window that the sender has freed.
    NoSuchLock,
    /// Gives that lock back.
    Unlock,
    /// A neighbour has itself given that lock back, while others wait for it.
    Unlocked,
    Signal {
        signal: Signal,
        value: bool,
    },
    /// The sender will use the window no more.
    Dropped,
    /// No rank will use the window any more.
    Retire,
}

pub(super) fn append(bytes: &mut Vec<u8>, value: &impl Serialize) {
    *bytes = postcard::to_extend(value, std::mem::take(bytes)).expect("a record is plain data");
}

/// Starts a send, and gives its operation unless nothing needs to wait for it.
pub(super) fn send(
    endpoint: &mut Endpoint,
    to: u32,
    envelope: Envelope,
    buffer: HeldBuffer,
    mode: Mode,
) -> Result<Option<OperationId>> {
    let len = buffer.len() as u64;
    let id = endpoint.send(to, envelope, buffer, mode, Owner::Windows(to))?;
    endpoint.protocol.sender.uncount(to, len);
    Ok(id)
}

/// Sends and forgets.
pub(super) fn send_bytes(
    endpoint: &mut Endpoint,
    to: u32,
    envelope: Envelope,
    bytes: Vec<u8>,
) -> Result<()> {
    if let Some(failed) = send(endpoint, to, envelope, HeldBuffer::owning(bytes), Mode::Buffered)? {
        endpoint.protocol.operations.detach(failed, None);
    }
    Ok(())
}

/// A peer that has left is not told.
pub(super) fn notify(endpoint: &mut Endpoint, to: u32, window: u64, notice: Notice) -> Result<()> {
    if endpoint.protocol.peers().departure(to).is_some() {
        return Ok(());
    }
    let mut bytes = Vec::new();
    append(&mut bytes, &(window, notice));
    send_bytes(endpoint, to, NOTICE, bytes)
}

#[cold]
pub(super) fn malformed(peer: u32) -> Error {
    let message = format!("rank {peer} sent a malformed message about a window");
    Error::new(ErrorKind::Protocol, message).blaming(peer as usize)
}
