//! Short cuts for whole eager messages, which are most of what programs send.
//!
//! Each one either does what the ordinary way would have done, or declines and changes nothing. They leave out the
//! queues that a message would be alone in, and do the accounts of a run of messages at once.

use rankwire_device::{Envelope, Header, Inbox, Kind, RingReader, Urgency, Violation, credit_cost};

use super::State;
use super::operation::{OperationId, Owner, Stage};
use super::round::RECORD_WORK;
use super::route::Tally;
use crate::Status;
use crate::buffer::HeldBuffer;
use crate::matcher::{ANY_PEER, Pattern};
use crate::raw::Element;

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

/// Whose eager messages are being taken from a ring.
#[derive(Clone, Copy)]
struct Sender {
    rank: u32,
    is_neighbour: bool,
}

impl State {
    /// Writes a message straight into a ring, and says whether it could. That leaves nothing to hand over.
    #[inline(always)]
    pub fn send_directly(&mut self, to: u32, envelope: &Envelope, buffer: &HeldBuffer) -> bool {
        let (len, cost) = (buffer.len(), credit_cost(buffer.len() as u64));
        let Some(route) = self.routes.get_mut(to) else { return false };
        // A route to a peer that has left has no credit.
        if len >= route.direct_bytes
            || route.credit.bytes < cost
            || !route.queue.is_empty()
            || self.failure.is_some()
        {
            return false;
        }
        // The rank's own device is not told. It would only check again the credit that was just checked.
        let ring = route.ring.as_mut().unwrap_or(&mut self.uplink.ring);
        let Some(place) = ring.reserve(len) else { return false };
        buffer.copy_out(0, place);
        ring.commit(&Header::message(Kind::Eager, to, envelope, 0, len as u64));
        route.credit.bytes -= cost;
        route.sent.count(len as u64);
        ring.notify(Urgency::Routine);
        true
    }

    /// Posts a receive that no message can have come for, beside others. That too leaves nothing to hand over.
    #[inline(always)]
    pub fn post_directly(
        &mut self,
        pattern: Pattern,
        element: Element,
        buffer: impl FnOnce() -> HeldBuffer,
    ) -> Option<OperationId> {
        let may_concern_the_lost =
            self.departures > 0 || (self.survives_deaths && pattern.source == ANY_PEER);
        if self.unfinished == 0
            || self.matcher.arrival_count() > 0
            || may_concern_the_lost
            || self.failure.is_some()
        {
            return None;
        }
        let envelope =
            Envelope { context: pattern.context, tag: pattern.tag, ..Envelope::default() };
        let (id, operation) =
            self.begin_lazily(Stage::Posted, Owner::Caller, pattern.source, envelope, buffer);
        operation.element = element;
        self.matcher.post(pattern, id);
        Some(id)
    }

    /// For a blocking receive of a rank that has nothing in flight but the caller's `own_operations`: polls briefly for
    /// the next record, and takes it if it is the expected message. The status's source is a world rank.
    #[inline(always)]
    pub fn receive_directly(
        &mut self,
        expected: Expected,
        buffer: &mut HeldBuffer,
        own_operations: usize,
    ) -> Option<Status> {
        if self.unfinished != own_operations || !self.is_at_leisure() {
            return None;
        }
        let mut intake = self.intake.take()?;
        let status = self.poll_briefly(&mut intake.inbox).and_then(|from| {
            let status = self.take_expected(intake.inbox.reader(from), from, expected, buffer);
            if status.is_none() {
                intake.inbox.return_to(from);
            }
            status
        });
        self.intake = Some(intake);
        status
    }

    /// Whether nothing but a new record could need this rank.
    #[inline(always)]
    fn is_at_leisure(&self) -> bool {
        self.attendants == 0
            && self.matcher.arrival_count() == 0
            && self.failure.is_none()
            && self.dead.is_empty()
            && !self.owes_look
            && !self.owes_answers()
    }

    #[inline(always)]
    fn poll_briefly(&mut self, inbox: &mut Inbox) -> Option<usize> {
        let (allowance, mut idle_polls) = (self.wait_policy.direct_polls(), 0);
        loop {
            match inbox.next_ready() {
                Some(from) => {
                    if idle_polls > 0 {
                        self.wait_policy.note_spin(true);
                    }
                    return Some(from);
                }
                None if idle_polls == allowance => return None,
                None => idle_polls += 1,
            }
            std::hint::spin_loop();
        }
    }

    #[inline(always)]
    fn take_expected(
        &mut self,
        reader: &mut RingReader,
        from: usize,
        expected: Expected,
        buffer: &mut HeldBuffer,
    ) -> Option<Status> {
        let header = reader.peek_eager()?;
        let sender = self.sender_of(from, &header)?;
        if !expected.is_met_by(&header, sender.rank, buffer.len()) {
            return None;
        }
        buffer.copy_in(0, reader.payload());
        reader.consume();
        let (envelope, len) = (header.envelope(), header.len);
        if let Some(tracer) = &self.observed.tracer {
            tracer.matched(sender.rank, &envelope, len);
        }
        if let Err(violation) = self.settle(sender, Tally { messages: 1, bytes: len }) {
            self.break_down(violation);
            return None;
        }
        let Envelope { tag, fingerprint, .. } = envelope;
        Some(Status { source: sender.rank as usize, tag, bytes: len as usize, fingerprint })
    }

    /// Delivers the run of messages at the front of a ring that come from one rank and have receives posted, up to
    /// about `work` bytes. Says whether there was any.
    #[inline(always)]
    pub(super) fn fill_posted(
        &mut self,
        reader: &mut RingReader,
        from: usize,
        work: u64,
    ) -> Result<bool, Violation> {
        let Some(mut header) = reader.peek_eager() else { return Ok(false) };
        let Some(sender) = self.sender_of(from, &header) else { return Ok(false) };
        let (mut run, first_peer) = (Tally::default(), header.peer);
        while let Some(id) = self.matcher.take_receive(Pattern::of(sender.rank, &header.envelope()))
        {
            self.bind(id, sender.rank, header.envelope(), header.len);
            self.operation_mut(id).buffer.copy_in(0, reader.payload());
            self.complete(id);
            reader.consume();
            run.count(header.len);
            if self.matcher.receive_count() == 0 || run.work() >= work {
                break;
            }
            match reader.peek_eager() {
                Some(next) if next.peer == first_peer => header = next,
                _ => break,
            }
        }
        if run.messages > 0 {
            self.settle(sender, run)?;
        }
        Ok(run.messages > 0)
    }

    /// `None` if the message must go the ordinary way, which is also where a bad one is refused.
    #[inline(always)]
    fn sender_of(&self, from: usize, header: &Header) -> Option<Sender> {
        match self.neighbours.get(from) {
            Some(&rank) => {
                self.device.may_pass_eager(rank).then_some(Sender { rank, is_neighbour: true })
            }
            None => (header.peer < self.world_size)
                .then_some(Sender { rank: header.peer, is_neighbour: false }),
        }
    }

    /// The accounts of messages that have been delivered. The daemon's device has done its own.
    #[inline(always)]
    fn settle(&mut self, sender: Sender, run: Tally) -> Result<(), Violation> {
        let cost = run.bytes + run.messages * credit_cost(0);
        self.work += run.work();
        self.route(sender.rank).received.add(run);
        if sender.is_neighbour {
            self.device.passed_eager(sender.rank, cost)?;
        }
        self.release_to(sender.rank, sender.is_neighbour, cost);
        self.send_device_frames();
        Ok(())
    }
}

impl Tally {
    #[inline(always)]
    fn work(self) -> u64 {
        self.bytes + self.messages * RECORD_WORK
    }
}
