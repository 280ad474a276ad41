//! What a receive will take, and what becomes of it when it is matched with something else.

use bytemuck::Pod;
use rankwire_device::Envelope;

use super::fingerprint::Fingerprint;
use super::matcher::{ANY_PEER, Pattern};
use super::operation::{Flags, Operation, OperationId, Owner, Stage};
use super::operations::Operations;
use crate::buffer::{Element, HeldBuffer, RecvBuf};
use crate::error::{Error, ErrorKind, out_of_memory};

pub(crate) struct Sink {
    pub buffer: HeldBuffer,
    /// Whether to allocate for the message. Unpacking an optional buffer would cost every receive a copy.
    pub grows: bool,
    pub element: Element,
    /// A message whose fingerprint differs from this one is discarded.
    pub fingerprint: u64,
    /// Whether the sizes in the two fingerprints may differ.
    pub ignores_size: bool,
}

impl Sink {
    /// For a message that belongs to no collective.
    #[inline(always)]
    pub fn plain(buffer: HeldBuffer, element: Element) -> Self {
        Self { buffer, grows: false, element, fingerprint: 0, ignores_size: false }
    }

    /// Takes a message of any size.
    pub fn growing() -> Self {
        Self { grows: true, ..Self::plain(HeldBuffer::nothing(), Element::BYTES) }
    }

    /// Takes any number of values of `T`.
    pub fn growing_values<T: Pod + Send>() -> Self {
        Self { grows: true, ..Self::plain(HeldBuffer::for_values::<T>(), Element::of::<T>()) }
    }

    #[inline(always)]
    pub fn of(buffer: RecvBuf<'static>) -> Self {
        let (buffer, element) = buffer.hold();
        Self::plain(buffer, element)
    }

    /// Makes the operation of a receive, which the caller then posts or matches.
    #[inline(always)]
    pub(super) fn begin(self, ops: &mut Operations, pattern: Pattern, owner: Owner) -> OperationId {
        let (Pattern { context, source, tag }, grows) = (pattern, self.grows);
        let envelope = Envelope { context, tag, element: 0, fingerprint: self.fingerprint };
        let (id, receive) = ops.begin(Stage::Posted, owner, source, envelope, || self.buffer);
        let (is_wildcard, ignores_size) = (source == ANY_PEER, self.ignores_size);
        receive.flags = Flags { is_wildcard, grows, ignores_size, ..Flags::default() };
        receive.element = self.element;
        id
    }
}

/// Records what a receive of `rank` has matched. If the receive must not see the data, it loses its buffer.
#[inline(always)]
pub(super) fn bind(receive: &mut Operation, rank: u32, source: u32, envelope: Envelope, len: u64) {
    let wanted = std::mem::replace(&mut receive.envelope, envelope).fingerprint;
    (receive.stage, receive.peer, receive.len) = (Stage::Receiving, source, len);
    if wanted != envelope.fingerprint
        || !receive.element.accepts(envelope.element, len)
        || receive.flags.grows
        || len > receive.buffer.len() as u64
    {
        bind_unusual(receive, rank, wanted);
    }
}

/// The rare matches: another collective, another type, a buffer still to allocate, or a buffer that is too short.
#[cold]
fn bind_unusual(receive: &mut Operation, rank: u32, fingerprint: u64) {
    let Operation { peer, envelope, len, flags, .. } = *receive;
    let (tag, must_allocate) = (envelope.tag, flags.grows && receive.buffer.len() as u64 != len);
    let message =
        || format!("a message of {len} bytes from rank {peer} to rank {rank} with tag {tag}");
    let compared = |fingerprint| match Fingerprint(fingerprint) {
        call if flags.ignores_size => call.without_size(),
        call => call,
    };
    if compared(fingerprint) != compared(envelope.fingerprint) {
        receive.buffer = HeldBuffer::nothing();
    } else if !receive.element.accepts(envelope.element, len) {
        let text = format!("{} {}", message(), receive.element.objection(envelope.element));
        receive.buffer = HeldBuffer::nothing();
        receive.error = Some(Error::new(ErrorKind::TypeMismatch, text));
    } else if must_allocate && !receive.buffer.allocate(len as usize) {
        receive.error = Some(out_of_memory(&format!("a message from rank {peer}"), len));
    } else if len > receive.buffer.len() as u64 {
        let room = receive.buffer.len();
        let text = format!("{} is too long for its receive buffer of {room} bytes", message());
        receive.error = Some(Error::new(ErrorKind::Truncated, text));
    }
}
