//! One end of a link: acknowledgements, and resuming on a new connection.
//!
//! To write, call [`Link::prepare`], [`Link::gather`] and [`Link::wrote`], in that order. To read, call
//! [`Link::decode`] until it gives `None`.

use std::time::Duration;

use crate::wire::{
    ACK_REQUESTED, FRAME, FrameHead, HAS_ACK, HEAD_BYTES, HEARTBEAT, LinkResult, LinkViolation,
    PART_BYTES, PREAMBLE_BYTES, Preamble, RESUME, Resume,
};
use crate::{FrameQueue, PieceRef, Time, WritePart};

/// A payload up to this size is handed over whole. A longer one may be read straight to where it belongs.
const SHORT_PAYLOAD_BYTES: usize = 4 << 10;
/// How long an acknowledgement waits for an outgoing frame to carry it.
const ACKNOWLEDGEMENT_DELAY: Duration = Duration::from_millis(20);
/// The shorter wait after a long payload, whose sender cannot reuse the pool piece until then.
const PIECE_ACKNOWLEDGEMENT_DELAY: Duration = Duration::from_millis(1);
/// How much may arrive before an acknowledgement stops waiting.
const ACKNOWLEDGEMENT_BYTES: usize = 1 << 20;
/// The same for parts of messages, whose senders keep less in flight.
const PART_ACKNOWLEDGEMENT_BYTES: usize = 128 << 10;

const _: () = assert!(PART_BYTES <= SHORT_PAYLOAD_BYTES, "a part is always handed over whole");

/// What [`Link::decode`] found.
#[derive(Debug)]
pub enum Decoded<'a> {
    /// The peer's resume record: frames may flow.
    Resumed,
    Heartbeat,
    Frame(FrameHead, &'a [u8]),
    /// A frame whose long payload has not all come. The next `length` bytes of the stream are the caller's to take, and
    /// it calls [`Link::frame_received`] once it has them.
    Begun(FrameHead, usize),
    Part(&'a [u8]),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum ConnectionPhase {
    #[default]
    Down,
    /// Connected, and waiting for the peer's resume record.
    Resuming,
    Up,
}

/// One end of a link.
#[derive(Default)]
pub struct Link {
    pub queue: FrameQueue,
    phase: ConnectionPhase,
    epoch: u64,
    peer_epoch: u64,
    received: u64,
    /// When `received` must be acknowledged, and how many bytes have arrived since it last was.
    ack_due_at: Option<Time>,
    unacknowledged_bytes: usize,
    request_ack: bool,
    /// A resume or heartbeat record, which is written before anything in the queue.
    control: Vec<u8>,
}

impl Link {
    /// `epoch` is not zero, and is greater than that of any earlier link of this endpoint.
    pub fn new(epoch: u64) -> Self {
        Self { epoch, ..Self::default() }
    }

    #[inline]
    pub fn is_up(&self) -> bool {
        self.phase == ConnectionPhase::Up
    }

    /// Whether it has no connection.
    pub fn is_down(&self) -> bool {
        self.phase == ConnectionPhase::Down
    }

    /// A new connection replaces whatever went before.
    pub fn connected(&mut self) {
        self.disconnected();
        self.phase = ConnectionPhase::Resuming;
        let (epoch, peer_epoch, first, received) =
            (self.epoch, self.peer_epoch, self.queue.first(), self.received);
        self.control.extend(bytemuck::bytes_of(&Preamble::new(RESUME, size_of::<Resume>(), 0)));
        self.control.extend(bytemuck::bytes_of(&Resume { epoch, peer_epoch, first, received }));
    }

    pub fn disconnected(&mut self) {
        self.phase = ConnectionPhase::Down;
        self.control.clear();
        (self.ack_due_at, self.unacknowledged_bytes) = (None, 0);
    }

    /// Asks the peer for an immediate acknowledgement, as a sign of life or to get pieces back.
    pub fn request_ack(&mut self) {
        self.request_ack = true;
    }

    /// When an acknowledgement is due.
    #[inline]
    pub fn deadline(&self) -> Option<Time> {
        self.ack_due_at
    }

    /// Decides what to write next, and says whether there is anything.
    #[inline]
    pub fn prepare(&mut self, now: Time) -> bool {
        if self.phase != ConnectionPhase::Up {
            return !self.control.is_empty();
        }
        self.queue.admit_bulk();
        if self.request_ack || self.ack_due_at.is_some() {
            let due = self.request_ack || self.ack_due_at.is_some_and(|at| at <= now);
            if self.queue.piggyback(self.received, self.request_ack) || (due && self.heartbeat()) {
                (self.ack_due_at, self.unacknowledged_bytes, self.request_ack) = (None, 0, false);
            }
        }
        !self.control.is_empty() || self.queue.has_unwritten()
    }

    /// Queues a heartbeat, unless another record is still being written.
    fn heartbeat(&mut self) -> bool {
        let fits = self.control.is_empty() && !self.queue.has_unwritten();
        if fits {
            let mut heartbeat = Preamble::new(HEARTBEAT, 0, self.queue.next());
            heartbeat.acknowledge(self.received, self.request_ack);
            self.control.extend(bytemuck::bytes_of(&heartbeat));
        }
        fits
    }

    /// Offers what [`Link::prepare`] decided on to `take`, in order, until it declines more.
    pub fn gather<'a>(&'a self, mut take: impl FnMut(WritePart<'a>) -> bool) {
        if (self.control.is_empty() || take(WritePart::Bytes(&self.control))) && self.is_up() {
            self.queue.gather(take);
        }
    }

    /// The connection has taken `bytes` of what was gathered.
    #[inline]
    pub fn wrote(&mut self, bytes: usize) {
        let of_control = bytes.min(self.control.len());
        self.control.drain(..of_control);
        if bytes > of_control {
            self.queue.wrote(bytes - of_control);
        }
    }

    /// Takes one record from the front of `input`. `None` leaves `input` as it was, to be offered again with more
    /// behind it. Pieces that the peer has acknowledged are added to `returned`.
    #[inline(always)]
    pub fn decode<'a>(
        &mut self,
        input: &mut &'a [u8],
        now: Time,
        returned: &mut Vec<PieceRef>,
    ) -> LinkResult<Option<Decoded<'a>>> {
        let Some((preamble, rest)) = input.split_at_checked(PREAMBLE_BYTES) else {
            return Ok(None);
        };
        let preamble = Preamble::decode(preamble)?;
        let length = preamble.length as usize;
        let may_begin = length > HEAD_BYTES + SHORT_PAYLOAD_BYTES && rest.len() >= HEAD_BYTES;
        if rest.len() < length && !may_begin {
            return Ok(None);
        }
        let is_resume = preamble.kind == RESUME;
        if self.phase != if is_resume { ConnectionPhase::Resuming } else { ConnectionPhase::Up } {
            return Err(LinkViolation::Resume);
        }
        let (body, rest) = rest.split_at(if rest.len() < length { HEAD_BYTES } else { length });
        *input = rest;
        if is_resume {
            self.resume(bytemuck::pod_read_unaligned(body), returned)?;
            return Ok(Some(Decoded::Resumed));
        }
        let (expected, got) = (self.received as u32, preamble.sequence);
        if got != expected {
            return Err(LinkViolation::Sequence { expected, got });
        }
        if preamble.flags & HAS_ACK != 0 {
            self.queue.acknowledge(preamble.acknowledged, returned)?;
        }
        if preamble.flags & ACK_REQUESTED != 0 {
            self.ack_due_at = Some(now);
        }
        if preamble.kind != FRAME {
            let is_heartbeat = preamble.kind == HEARTBEAT;
            return Ok(Some(if is_heartbeat { Decoded::Heartbeat } else { self.part(body, now) }));
        }
        let (head, payload) = body.split_at(HEAD_BYTES);
        let head = bytemuck::pod_read_unaligned(head);
        if body.len() < length {
            return Ok(Some(Decoded::Begun(head, length - HEAD_BYTES)));
        }
        self.frame_received(payload.len(), now);
        Ok(Some(Decoded::Frame(head, payload)))
    }

    /// A frame with this much payload has come whole.
    #[inline(always)]
    pub fn frame_received(&mut self, payload_bytes: usize, now: Time) {
        self.received = self.received.wrapping_add(1);
        self.unacknowledged_bytes += PREAMBLE_BYTES + HEAD_BYTES + payload_bytes;
        if self.unacknowledged_bytes >= ACKNOWLEDGEMENT_BYTES {
            self.ack_due_at = Some(now);
        } else if payload_bytes > SHORT_PAYLOAD_BYTES {
            let at = now + PIECE_ACKNOWLEDGEMENT_DELAY;
            self.ack_due_at = Some(self.ack_due_at.map_or(at, |before| before.min(at)));
        } else if self.ack_due_at.is_none() {
            self.ack_due_at = Some(now + ACKNOWLEDGEMENT_DELAY);
        }
    }

    #[cold]
    fn part<'a>(&mut self, part: &'a [u8], now: Time) -> Decoded<'a> {
        self.frame_received(part.len(), now);
        if self.unacknowledged_bytes >= PART_ACKNOWLEDGEMENT_BYTES {
            self.ack_due_at = Some(now);
        }
        Decoded::Part(part)
    }

    #[cold]
    fn resume(&mut self, peer: Resume, returned: &mut Vec<PieceRef>) -> LinkResult {
        // A connection from one of the peer's earlier epochs can arrive after a newer connection.
        if peer.epoch < self.peer_epoch.max(1) {
            return Err(LinkViolation::Resume);
        }
        let received =
            if peer.epoch == self.peer_epoch { self.received.max(peer.first) } else { peer.first };
        let peer_has = if peer.peer_epoch == self.epoch { peer.received } else { 0 };
        self.queue.rewind(peer_has, received, returned)?;
        (self.peer_epoch, self.received, self.phase) = (peer.epoch, received, ConnectionPhase::Up);
        Ok(())
    }
}
