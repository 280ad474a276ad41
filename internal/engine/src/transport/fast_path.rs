//! Every short cut of the engine. They are for whole eager messages, which are most of what programs send.
//!
//! Each either does what the ordinary way would have done, or declines and changes nothing. A caller tries a short cut
//! once, and the ordinary way never tries it again. They leave out the queues that a message would be alone in, and
//! account for a run of messages at once. `RANKWIRE_NO_FAST_PATH` in a rank's environment makes them all decline.

use rankwire_device::{Checked, Envelope, Header, Kind, RingReader, Urgency};
use rankwire_sys::processor::cold_path;

use super::endpoint::{Endpoint, RECORD_WORK};
use crate::buffer::{Element, HeldBuffer};
use crate::peers::{Address, Peer};
use crate::protocol::{
    ANY_PEER, Arrival, OperationId, Operations, Pattern, Protocol, Receiver, Tally, Unsent,
};
use crate::status::Status;

/// The message that a receive can take without complaint.
#[derive(Clone, Copy)]
pub(crate) struct Expected {
    pub pattern: Pattern,
    pub element: Element,
    pub fingerprint: u64,
    /// It may be no shorter than this, and no longer than the buffer.
    pub least_bytes: usize,
}

impl Expected {
    #[inline(always)]
    fn is_met_by(&self, header: &Header, source: u32, room: usize) -> bool {
        let envelope = header.envelope();
        self.pattern.fits(Pattern::of(source, &envelope))
            && envelope.fingerprint == self.fingerprint
            && (self.least_bytes as u64..=room as u64).contains(&header.len)
            && self.element.accepts(envelope.element, header.len)
    }
}

/// These three leave nothing for a round of progress to do, and nobody to wake.
impl Endpoint {
    /// Writes a standard send straight into a ring or a lent connection, and says whether it could.
    #[inline(always)]
    pub fn try_send(&mut self, to: u32, envelope: &Envelope, buffer: &HeldBuffer) -> bool {
        let len = buffer.len();
        if self.protocol.is_revoked(envelope.context) {
            return false;
        }
        if self.may_cut_short()
            && let Some(channel) = self.protocol.sender.idle_channel(to, len as u64)
            && let Some(ring) = self.transports.ring_for_whole(to, len)
            && let Some(place) = ring.reserve(len)
        {
            buffer.copy_out(0, place);
            ring.commit(&Header::message(Kind::Eager, to, envelope, 0, len as u64));
            channel.note_written(len as u64);
            ring.notify(Urgency::Routine);
            return true;
        }
        self.has_loans() && self.try_send_on_loan(to, envelope, buffer)
    }

    #[inline(never)]
    fn try_send_on_loan(&mut self, to: u32, envelope: &Envelope, buffer: &HeldBuffer) -> bool {
        let len = buffer.len() as u64;
        let record = Header::message(Kind::Eager, to, envelope, 0, len);
        if self.may_cut_short()
            && let Some(key) = self.transports.loan_of(to)
            && !self.transports.loans.needs_poll(key)
            && !self.protocol.sender.has_backlog()
            && let Some(channel) = self.protocol.sender.idle_channel(to, len)
            && channel.takes_eagerly(len)
            && self.transports.loans.log(key, record, Unsent(buffer, 0)).is_ok()
        {
            channel.note_written(len);
            self.write_due_loans();
            return true;
        }
        false
    }

    /// Posts a receive that no message can have come for. Some thread must be going to hear of an offer for it: as
    /// `hears_offers` says, or because other operations are unfinished.
    #[inline(always)]
    pub fn try_post(
        &mut self,
        pattern: Pattern,
        element: Element,
        hears_offers: bool,
        buffer: impl FnOnce() -> HeldBuffer,
    ) -> Option<OperationId> {
        let is_plain = self.may_cut_short()
            && (hears_offers || self.protocol.operations.unfinished() > 0)
            && self.protocol.receiver.matcher().arrival_count() == 0
            && self.protocol.is_plain_wait(pattern);
        if !is_plain {
            return None;
        }
        let Protocol { receiver, operations, .. } = &mut self.protocol;
        let id = receiver.post(operations, pattern, element, buffer);
        if self.has_loans() && self.may_need_rendezvous(&self.protocol.operations[id].buffer) {
            self.transports.loans.expects_rendezvous = true;
            self.note_unattended();
        }
        Some(id)
    }

    /// Frees an operation if it has succeeded. The status's source is a world rank.
    #[inline(always)]
    pub fn try_take(&mut self, id: OperationId) -> Option<Status> {
        let operations = &mut self.protocol.operations;
        let has_succeeded = operations.is_complete(id) && operations[id].error.is_none();
        (has_succeeded && self.has_fast_path).then(|| operations.take(id).status)
    }
}

impl Endpoint {
    /// For a blocking receive of a rank that has nothing in flight but the collective that it is a step of, if any:
    /// spends up to `polls` on waiting for the next record, and takes it if it is the expected message.
    #[inline(always)]
    pub fn try_receive(
        &mut self,
        expected: Expected,
        buffer: &mut HeldBuffer,
        polls: &mut u32,
    ) -> Option<Status> {
        let is_idle = self.may_cut_short()
            && self.protocol.operations.unfinished() == usize::from(expected.fingerprint != 0)
            && self.protocol.receiver.matcher().arrival_count() == 0
            && self.protocol.is_plain_wait(expected.pattern)
            && !self.has_writes()
            && (!self.has_loans() || self.may_ignore_loans(expected.pattern.source));
        if !is_idle {
            return None;
        }
        let from = loop {
            if let Some(from) = self.inbox.next_ready() {
                break from;
            }
            *polls = polls.checked_sub(1)?;
            std::hint::spin_loop();
        };
        let (source, header) = match self.peek_eager(from) {
            Some((source, header)) if expected.is_met_by(&header, source.id, buffer.len()) => {
                (source, header)
            }
            _ => {
                cold_path();
                self.inbox.return_to(from);
                return None;
            }
        };
        let reader = self.inbox.reader(from);
        buffer.copy_in(0, reader.payload());
        reader.consume();
        let settled = self.settle(source, Tally { messages: 1, bytes: header.len });
        settled.map_err(|violation| self.protocol.break_down(violation)).ok()?;
        Some(Arrival::of(source, &header).status())
    }

    /// Delivers the run of messages at the front of a ring that come from one rank and have receives posted, until
    /// the count of work reaches `limit`. Says whether there was any.
    #[inline(always)]
    pub(super) fn fill_posted(&mut self, from: usize, limit: u64) -> Checked<bool> {
        let first = if self.has_fast_path { self.peek_eager(from) } else { None };
        let Some((source, first)) = first else { return Ok(false) };
        let (Protocol { receiver, operations, .. }, reader) =
            (&mut self.protocol, self.inbox.reader(from));
        let turn = (limit - self.work).div_ceil(RECORD_WORK) as usize;
        let most = receiver.matcher().receive_count().min(turn);
        let run = fill_run(receiver, operations, reader, source, first.peer, most);
        if run.messages > 0 {
            self.settle(source, run)?;
        }
        Ok(run.messages > 0)
    }

    /// Whether a wait that sees every ring empty has nothing else to look after.
    #[inline]
    pub fn may_only_watch_rings(&self) -> bool {
        !self.has_loans() && !self.protocol.receiver.budget.is_any_crowded()
    }

    /// Whether a receive from `source` can do without a look at the loans.
    #[inline(never)]
    fn may_ignore_loans(&self, source: u32) -> bool {
        let loans = &self.transports.loans;
        source != ANY_PEER && loans.key_of(source).is_none() && !loans.has_writes()
    }

    #[inline(always)]
    pub fn may_cut_short(&self) -> bool {
        self.has_fast_path && self.protocol.operations.failure().is_none()
    }

    /// The next record of a ring and its sender, unless it must go the ordinary way, where a bad record is refused.
    #[inline(always)]
    fn peek_eager(&mut self, from: usize) -> Option<(Peer, Header)> {
        let header = self.inbox.reader(from).peek_eager()?;
        let source = match self.neighbours.get(from) {
            Some(&id) => Peer { id, address: Address::Neighbour },
            None => Peer { id: header.peer, address: Address::Remote },
        };
        (self.protocol.peers().present(source.id) == Some(source)).then_some((source, header))
    }

    #[inline(always)]
    fn settle(&mut self, source: Peer, run: Tally) -> Checked {
        self.work += work_of(run);
        self.protocol.receiver.settle(&mut self.protocol.operations, source, run)
    }
}

/// Takes up to `most` records whose headers name `peer`. As parameters of a function of its own, the tables are known
/// to lie apart from the buffers, so they are not read again after each copy.
#[inline(never)]
fn fill_run(
    receiver: &mut Receiver,
    operations: &mut Operations,
    reader: &mut RingReader,
    source: Peer,
    peer: u32,
    most: usize,
) -> Tally {
    let mut bytes = 0;
    let messages = reader.consume_eager_run(
        most,
        #[inline(always)]
        |header, payload| {
            let is_taken = header.peer == peer
                && receiver.fill(operations, Arrival::of(source, header), payload);
            bytes += if is_taken { header.len } else { 0 };
            is_taken
        },
    );
    Tally { messages: messages as u64, bytes }
}

#[inline(always)]
fn work_of(run: Tally) -> u64 {
    run.bytes + run.messages * RECORD_WORK
}
