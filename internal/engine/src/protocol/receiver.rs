//! Receives: what happens at a match, and where arriving data goes.
//!
//! This is the rank's only record of its neighbours' offers. The daemon paces the transfers from other nodes, and says
//! when each has ended.

use rankwire_device::limits::MAX_ENVELOPES;
use rankwire_device::{
    Envelope, FetchOrder, Header, Kind, PeerTable, Placement, Span, Violation, credit_cost,
};
use rustc_hash::{FxHashMap, FxHashSet};
use slab::Slab;

use super::budget::Budget;
use super::matcher::{ANY_PEER, Matcher, Pattern};
use super::operation::{MessageId, OperationId, Owner, Stage, Tally};
use super::operations::Operations;
use super::sink::{Sink, bind};
use super::unmatched::{Body, SpareBuffers, Unmatched};
use crate::buffer::{Element, HeldBuffer};
use crate::error::{Error, ErrorKind, Result};
use crate::peers::{Address, Peer};

/// Past this many discarded tags all are forgotten, and a later collective clears up what they miss.
const MAX_DISCARDED_TAGS: usize = 1 << 16;

/// Where the data of a message goes.
#[derive(Clone, Copy)]
enum Target {
    Receive(OperationId),
    Unmatched(MessageId),
}

/// A peer's rendezvous send.
struct Transfer {
    target: Target,
    /// For a neighbour's small offer that waits for budget.
    fetch_order: Option<FetchOrder>,
    /// What a neighbour has been cleared to send, and has not sent.
    due_bytes: u64,
}

#[derive(Default)]
struct Source {
    /// Where the rest of the peer's current eager message goes.
    arriving: Option<Target>,
    received: Tally,
}

pub(crate) struct Receiver {
    rank: u32,
    pub budget: Budget,
    matcher: Matcher,
    messages: Slab<Unmatched>,
    spare_buffers: SpareBuffers,
    sources: PeerTable<Source>,
    /// By peer and transfer number.
    transfers: FxHashMap<(u32, u32), Transfer>,
    /// The contexts and tags of collectives that failed, whose messages nobody will receive.
    discarded_tags: FxHashSet<(u64, i32)>,
    /// A sender whose envelopes were refused, for the next probe that it concerns.
    overflow: Option<(u32, Error)>,
    /// Counts what a thread that probes, or that waits behind a crowded sender, must look at.
    changes: u64,
    /// In a traced job, the source, envelope and length of the matches that the trace has yet to show.
    matches: Option<Vec<(u32, Envelope, u64)>>,
}

/// What the application does.
impl Receiver {
    pub(super) fn new(placement: &Placement, rank: u32, is_traced: bool) -> Self {
        Self {
            rank,
            budget: Budget::new(placement, rank),
            matcher: Matcher::default(),
            messages: Slab::new(),
            spare_buffers: SpareBuffers::default(),
            sources: PeerTable::default(),
            transfers: FxHashMap::default(),
            discarded_tags: FxHashSet::default(),
            overflow: None,
            changes: 0,
            matches: is_traced.then(Vec::new),
        }
    }

    /// Matches a new receive with the oldest message that fits, or else posts it.
    #[inline(always)]
    pub(super) fn start(&mut self, ops: &mut Operations, pattern: Pattern, id: OperationId) {
        match self.matcher.take_arrival(pattern) {
            Some(message) => self.deliver(ops, message, id),
            None => self.matcher.post(pattern, id),
        }
    }

    /// Posts a receive that the caller knows no message for.
    #[inline(always)]
    pub fn post(
        &mut self,
        ops: &mut Operations,
        pattern: Pattern,
        element: Element,
        buffer: impl FnOnce() -> HeldBuffer,
    ) -> OperationId {
        let Pattern { context, source, tag } = pattern;
        let envelope = Envelope { context, tag, ..Envelope::default() };
        let (id, receive) = ops.begin(Stage::Posted, Owner::Caller, source, envelope, buffer);
        (receive.element, receive.flags.is_wildcard) = (element, source == ANY_PEER);
        self.matcher.post(pattern, id);
        id
    }

    pub(super) fn unpost(&mut self, id: OperationId) {
        self.matcher.unpost(id);
    }

    /// The oldest unmatched message that fits.
    #[inline]
    pub fn find(&mut self, pattern: Pattern) -> Option<(MessageId, &Unmatched)> {
        self.matcher.find_arrival(pattern).map(|id| (id, &self.messages[id as usize]))
    }

    /// Every unmatched message that fits, oldest first.
    #[inline]
    pub fn find_all(&mut self, pattern: Pattern) -> impl Iterator<Item = &Unmatched> {
        self.matcher.arrivals_fitting(pattern).map(|id| &self.messages[id as usize])
    }

    /// Takes a message out of the matcher, and says whether it was still there.
    pub fn claim(&mut self, message: MessageId) -> bool {
        let was_free = !std::mem::replace(&mut self.messages[message as usize].is_claimed, true);
        if was_free {
            self.matcher.remove_arrival(message);
        }
        was_free
    }

    /// Starts the receive of a message that is out of the matcher.
    pub(super) fn start_claimed(
        &mut self,
        ops: &mut Operations,
        message: MessageId,
        sink: Sink,
        owner: Owner,
    ) -> OperationId {
        let Unmatched { source, envelope, .. } = self.messages[message as usize];
        let id = sink.begin(ops, Pattern::of(source.id, &envelope), owner);
        self.deliver(ops, message, id);
        id
    }

    /// Throws away a message that is out of the matcher, and lets its sender go on.
    pub(super) fn discard(&mut self, ops: &mut Operations, message: MessageId) -> OperationId {
        let sink = Sink::plain(Some(HeldBuffer::nothing()), Element::BYTES);
        self.start_claimed(ops, message, sink, Owner::Nobody)
    }

    /// Has the messages with this tag thrown away as they arrive, or no longer.
    #[inline]
    pub fn set_discarding(&mut self, context: u64, tag: i32, discards: bool) {
        if discards {
            if self.discarded_tags.len() == MAX_DISCARDED_TAGS {
                self.discarded_tags.clear();
            }
            self.discarded_tags.insert((context, tag));
        } else if !self.discarded_tags.is_empty() {
            self.discarded_tags.remove(&(context, tag));
        }
    }

    #[inline(never)]
    fn deliver(&mut self, ops: &mut Operations, message: MessageId, id: OperationId) {
        let Unmatched { source, envelope, len, body, mut data, .. } =
            self.messages.remove(message as usize);
        if body == Body::Whole && ops[id].flags.grows {
            ops.get_mut(id).buffer = HeldBuffer::owning(std::mem::take(&mut data));
        }
        self.bind(ops, id, source.id, envelope, len);
        let receive = ops.get_mut(id);
        receive.buffer.copy_in_bytes(&data);
        receive.moved = data.len() as u64;
        self.spare_buffers.recycle(data);
        match body {
            Body::Whole => ops.complete(id),
            Body::OwnSend(send) => {
                let data = ops.get_mut(send).take_buffer();
                ops.get_mut(id).buffer.copy_from(&data);
                ops.complete_send(send);
                ops.complete(id);
            }
            Body::Streaming => self.source(source.id).arriving = Some(Target::Receive(id)),
            Body::Fetching(transfer) => _ = self.retarget(source, transfer, id),
            Body::Offered(transfer) => self.accept(ops, id, source, transfer),
        }
        if !matches!(body, Body::Offered(_)) {
            self.release(source, credit_cost(len));
        }
        self.poll_lender(ops);
    }

    #[inline(always)]
    fn bind(
        &mut self,
        ops: &mut Operations,
        id: OperationId,
        source: u32,
        envelope: Envelope,
        len: u64,
    ) {
        if let Some(matches) = &mut self.matches {
            matches.push((source, envelope, len));
        }
        bind(ops.get_mut(id), self.rank, source, envelope, len);
    }

    /// `None` if the sender has left.
    fn retarget(&mut self, source: Peer, transfer: u32, id: OperationId) -> Option<&mut Transfer> {
        let entry = self.transfers.get_mut(&(source.id, transfer))?;
        entry.target = Target::Receive(id);
        Some(entry)
    }

    /// Asks for as much of an offer as its receive has room for.
    fn accept(&mut self, ops: &mut Operations, id: OperationId, source: Peer, transfer: u32) {
        self.overflow = None;
        let wanted = ops[id].len.min(ops[id].buffer.len() as u64);
        let Some(&mut Transfer { fetch_order, .. }) = self.retarget(source, transfer, id) else {
            return;
        };
        if source.is_neighbour() {
            self.budget.lender.accept(source.id, fetch_order);
            self.clear(ops, source.id, transfer, wanted);
        } else {
            self.budget.output.push_back(Header::new(Kind::Accept, source.id, transfer, wanted));
        }
    }

    /// Clears a neighbour's whole transfer at once, since the ring itself paces it.
    fn clear(&mut self, ops: &mut Operations, peer: u32, transfer: u32, wanted: u64) {
        self.budget.output.push_back(Header::clear_to_send(peer, transfer, wanted, wanted));
        self.transfers.entry((peer, transfer)).and_modify(|entry| entry.due_bytes = wanted);
        if wanted == 0 {
            self.end_transfer(ops, peer, transfer);
        }
    }

    /// Takes more envelopes from senders that ran out of them, if a message that is waited for may be behind the others.
    #[inline]
    pub fn admit_awaited(&mut self, ops: &mut Operations, probe: Option<Pattern>) {
        if self.budget.is_any_crowded() {
            let patterns = || self.matcher.receives().map(|(pattern, _)| pattern).chain(probe);
            self.budget.admit(|peer| patterns().any(|pattern| pattern.hears(peer)));
            self.poll_lender(ops);
        }
    }

    /// A send to the rank itself. It has an operation only if it must wait for its receive.
    pub(super) fn send_to_self(
        &mut self,
        ops: &mut Operations,
        envelope: Envelope,
        buffer: HeldBuffer,
        synchronous_owner: Option<Owner>,
    ) -> Result<Option<OperationId>> {
        let (source, len) = (Peer { id: self.rank, address: Address::Own }, buffer.len() as u64);
        self.source(source.id).received.add(1, len);
        if let Some(id) = self.match_arrival(ops, source.id, envelope, len) {
            ops.get_mut(id).buffer.copy_from(&buffer);
            ops.complete(id);
            return Ok(None);
        }
        let Some(owner) = synchronous_owner else {
            let data = buffer.into_owned("a message to the rank itself")?.into_vec();
            self.hold(ops, source, envelope, len, Body::Whole, data);
            return Ok(None);
        };
        let stage = Stage::SelfSynchronous(self.messages.vacant_key() as MessageId);
        let (id, send) = ops.begin(stage, owner, source.id, envelope, || buffer);
        send.flags.synchronous = true;
        self.hold(ops, source, envelope, len, Body::OwnSend(id), Vec::new());
        Ok(Some(id))
    }
}

/// What peers do.
impl Receiver {
    /// Takes a frame, or an event from the daemon, that concerns a message from `source`.
    pub(super) fn handle(
        &mut self,
        ops: &mut Operations,
        source: Peer,
        (kind, header): (Kind, &Header),
        payload: Span<'_>,
    ) -> Result<(), Violation> {
        match kind {
            Kind::Eager | Kind::EagerStart => self.handle_eager(ops, source, header, payload)?,
            Kind::Offer | Kind::SmallOffer => self.handle_offer(ops, source, header)?,
            Kind::More => {
                let target = self.source(source.id).arriving;
                let target = target.ok_or(Violation("more of a message that was not begun"))?;
                if self.store(ops, target, payload)? {
                    self.source(source.id).arriving = None;
                    self.finish(ops, target);
                }
            }
            Kind::Data => self.handle_data(ops, source, header, payload)?,
            _ if source.is_neighbour() => return Err(Violation("a record that is no frame")),
            Kind::Received => self.end_transfer(ops, source.id, header.transfer),
            Kind::Fetching | Kind::Crowded | Kind::Full => {
                self.handle_lender_event(ops, source, header)
            }
            _ => return Err(Violation("a record that is no event")),
        }
        self.poll_lender(ops);
        Ok(())
    }

    #[inline(always)]
    fn source(&mut self, peer: u32) -> &mut Source {
        self.sources.get_or_insert_with(peer, Source::default)
    }

    /// Counts eager messages that have come, and takes their cost off a neighbour's credit. It gives that cost.
    #[inline(always)]
    fn charge(&mut self, source: Peer, run: Tally) -> Result<u64, Violation> {
        let state = self.source(source.id);
        if state.arriving.is_some() {
            return Err(Violation("a message inside another"));
        }
        state.received.add(run.messages, run.bytes);
        let cost = run.bytes.saturating_add(run.messages * credit_cost(0));
        if source.is_neighbour() {
            self.budget.lender.spend_bytes(source.id, cost)?;
        }
        Ok(cost)
    }

    #[inline(always)]
    fn release(&mut self, source: Peer, cost: u64) {
        self.budget.release(source, cost, !self.transfers.is_empty());
    }

    /// Accounts for eager messages that went straight into their receives.
    #[inline(always)]
    pub fn settle(
        &mut self,
        ops: &mut Operations,
        source: Peer,
        run: Tally,
    ) -> Result<(), Violation> {
        let cost = self.charge(source, run)?;
        self.release(source, cost);
        self.poll_lender(ops);
        Ok(())
    }

    /// Completes the oldest receive that a whole eager message fits, if there is one. [`Receiver::settle`] follows.
    #[inline(always)]
    pub fn fill(
        &mut self,
        ops: &mut Operations,
        source: u32,
        header: &Header,
        payload: Span<'_>,
    ) -> bool {
        let Some(id) = self.match_arrival(ops, source, header.envelope(), header.len) else {
            return false;
        };
        ops.get_mut(id).buffer.copy_in(0, payload);
        ops.complete(id);
        true
    }

    #[inline(always)]
    fn match_arrival(
        &mut self,
        ops: &mut Operations,
        source: u32,
        envelope: Envelope,
        len: u64,
    ) -> Option<OperationId> {
        let id = self.matcher.take_receive(Pattern::of(source, &envelope))?;
        self.bind(ops, id, source, envelope, len);
        Some(id)
    }

    /// Takes the start of an eager message, with all of its data or none.
    fn handle_eager(
        &mut self,
        ops: &mut Operations,
        source: Peer,
        header: &Header,
        payload: Span<'_>,
    ) -> Result<(), Violation> {
        let (envelope, len) = (header.envelope(), header.len);
        let is_whole = payload.len() as u64 == len;
        let cost = self.charge(source, Tally { messages: 1, bytes: len })?;
        let Some(id) = self.match_arrival(ops, source.id, envelope, len) else {
            let mut data = self.allocate(ops, len);
            payload.append_to(&mut data);
            let body = if is_whole { Body::Whole } else { Body::Streaming };
            self.hold(ops, source, envelope, len, body, data);
            return Ok(());
        };
        if is_whole {
            ops.get_mut(id).buffer.copy_in(0, payload);
            ops.complete(id);
        } else {
            self.source(source.id).arriving = Some(Target::Receive(id));
        }
        self.release(source, cost);
        Ok(())
    }

    fn handle_offer(
        &mut self,
        ops: &mut Operations,
        source: Peer,
        offer: &Header,
    ) -> Result<(), Violation> {
        let mut fetch_order = None;
        if source.is_neighbour() {
            fetch_order = self.budget.lender.spend_envelope(offer)?;
        } else if offer.kind() == Some(Kind::SmallOffer) {
            // A small offer means that its sender is out of credit.
            self.budget.tell_daemon(source, true);
        }
        let target = Target::Unmatched(self.messages.vacant_key() as MessageId);
        let transfer = Transfer { target, fetch_order, due_bytes: 0 };
        if self.transfers.insert((source.id, offer.transfer), transfer).is_some() {
            return Err(Violation("a transfer offered twice"));
        }
        self.source(source.id).received.add(1, offer.len);
        match self.match_arrival(ops, source.id, offer.envelope(), offer.len) {
            Some(id) => self.accept(ops, id, source, offer.transfer),
            None => {
                let body = Body::Offered(offer.transfer);
                self.hold(ops, source, offer.envelope(), offer.len, body, Vec::new());
            }
        }
        Ok(())
    }

    fn allocate(&mut self, ops: &mut Operations, len: u64) -> Vec<u8> {
        self.spare_buffers.allocate(len).map_err(|error| ops.close(error)).unwrap_or_default()
    }

    fn hold(
        &mut self,
        ops: &mut Operations,
        source: Peer,
        envelope: Envelope,
        len: u64,
        body: Body,
        data: Vec<u8>,
    ) {
        let message = Unmatched { source, envelope, len, body, data, is_claimed: false };
        let id = self.messages.insert(message) as MessageId;
        if body == Body::Streaming {
            self.source(source.id).arriving = Some(Target::Unmatched(id));
        }
        if !self.discarded_tags.is_empty()
            && self.discarded_tags.contains(&(envelope.context, envelope.tag))
        {
            self.discard(ops, id);
        } else {
            self.matcher.hold(Pattern::of(source.id, &envelope), id);
            self.changes += 1;
            ops.wake_task_of(&envelope);
        }
    }

    fn handle_data(
        &mut self,
        ops: &mut Operations,
        source: Peer,
        data: &Header,
        payload: Span<'_>,
    ) -> Result<(), Violation> {
        let unasked = Violation("data that was not asked for");
        let transfer = self.transfers.get_mut(&(source.id, data.transfer)).ok_or(unasked)?;
        if source.is_neighbour() {
            let left = transfer.due_bytes.checked_sub(data.len).filter(|_| data.len > 0);
            transfer.due_bytes = left.ok_or(unasked)?;
        }
        let Transfer { target, due_bytes, .. } = *transfer;
        self.store(ops, target, payload)?;
        if source.is_neighbour() && due_bytes == 0 {
            self.end_transfer(ops, source.id, data.transfer);
        }
        Ok(())
    }

    /// Stores the next part of a message, and says whether it was the last.
    fn store(
        &mut self,
        ops: &mut Operations,
        target: Target,
        part: Span<'_>,
    ) -> Result<bool, Violation> {
        let (stored, len) = match target {
            Target::Receive(id) => {
                let receive = ops.get_mut(id);
                receive.buffer.copy_part_in(receive.moved, part, receive.len);
                receive.moved += part.len() as u64;
                (receive.moved, receive.len)
            }
            Target::Unmatched(message) => {
                let message = &mut self.messages[message as usize];
                part.append_to(&mut message.data);
                (message.data.len() as u64, message.len)
            }
        };
        (stored <= len).then_some(stored == len).ok_or(Violation("more data than its message has"))
    }

    fn end_transfer(&mut self, ops: &mut Operations, peer: u32, transfer: u32) {
        if let Some(Transfer { target, .. }) = self.transfers.remove(&(peer, transfer)) {
            self.finish(ops, target);
        }
    }

    fn finish(&mut self, ops: &mut Operations, target: Target) {
        match target {
            Target::Receive(id) => ops.complete(id),
            Target::Unmatched(message) => self.messages[message as usize].body = Body::Whole,
        }
    }

    /// Throws an offer away for its sender, unless a receive or a matched probe has it. Says whether it did.
    pub(super) fn withdraw_offer(
        &mut self,
        ops: &mut Operations,
        peer: u32,
        transfer: u32,
    ) -> bool {
        let target = self.transfers.get(&(peer, transfer)).map(|transfer| transfer.target);
        let Some(Target::Unmatched(message)) = target else { return false };
        self.claim(message).then(|| self.discard(ops, message)).is_some()
    }

    /// No more data comes from a peer that has left. The messages that it had sent whole can still be received.
    pub(super) fn forget(&mut self, ops: &mut Operations, peer: Peer) {
        self.transfers.retain(|&(source, _), _| source != peer.id);
        self.budget.forget(peer);
        self.poll_lender(ops);
    }
}

/// What the lenders decide.
impl Receiver {
    #[inline(always)]
    fn poll_lender(&mut self, ops: &mut Operations) {
        while let Some(header) = self.budget.lender.poll() {
            self.carry_out(ops, &header);
        }
    }

    #[inline(never)]
    fn carry_out(&mut self, ops: &mut Operations, header: &Header) {
        if header.kind() == Some(Kind::Credit) {
            return self.budget.output.push_back(*header);
        }
        let source = Peer { id: header.peer, address: Address::Neighbour };
        self.handle_lender_event(ops, source, header);
        if header.kind() == Some(Kind::Fetching) {
            self.clear(ops, header.peer, header.transfer, header.len);
        }
    }

    fn handle_lender_event(&mut self, ops: &mut Operations, source: Peer, event: &Header) {
        let target = self.transfers.get(&(source.id, event.transfer)).map(|entry| entry.target);
        match (event.kind(), target) {
            (Some(Kind::Fetching), Some(Target::Unmatched(message))) => {
                let data = self.allocate(ops, event.len);
                let message = &mut self.messages[message as usize];
                (message.body, message.data) = (Body::Fetching(event.transfer), data);
            }
            // A receive has matched the offer meanwhile, so the credit that the daemon set aside is not needed.
            (Some(Kind::Fetching), _) => self.release(source, credit_cost(event.len)),
            (kind, _) => {
                if kind == Some(Kind::Full) {
                    self.fail_receives_from(ops, source.id);
                }
                self.budget.note_crowded(source);
                self.changes += 1;
            }
        }
    }

    fn fail_receives_from(&mut self, ops: &mut Operations, peer: u32) {
        let message = format!(
            "rank {} holds {MAX_ENVELOPES} unmatched messages, which is the limit, and the one that it waits for may be \
             behind still more from rank {peer}",
            self.rank
        );
        let error = Error::new(ErrorKind::LimitExceeded, message).blaming(peer as usize);
        for id in ops.in_flight_where(|it| it.stage == Stage::Posted && it.pattern().hears(peer)) {
            self.matcher.unpost(id);
            ops.fail(id, error.clone());
        }
        self.overflow = Some((peer, error));
    }

    /// The error of a probe that cannot be answered, because its message may be behind too many others.
    pub(super) fn take_overflow(&mut self, probe: Pattern) -> Option<Error> {
        self.overflow.take_if(|(peer, _)| probe.hears(*peer)).map(|(_, error)| error)
    }
}

/// Looking.
impl Receiver {
    #[inline(always)]
    pub fn matcher(&self) -> &Matcher {
        &self.matcher
    }

    /// The unmatched messages, with those that a matched probe has claimed.
    pub fn messages(&self) -> &Slab<Unmatched> {
        &self.messages
    }

    /// What the unmatched messages take of the budget. Panics if the neighbours' lender has lost count of its share.
    pub fn unmatched_cost(&self) -> u64 {
        let cost_from = |address| -> u64 {
            let is_paid = |it: &&Unmatched| {
                it.source.address == address && !matches!(it.body, Body::Offered(_))
            };
            self.messages
                .iter()
                .map(|(_, it)| it)
                .filter(is_paid)
                .map(|it| credit_cost(it.len))
                .sum()
        };
        let local = cost_from(Address::Neighbour);
        assert_eq!(local, self.budget.lender.held().bytes, "credit has leaked");
        local + cost_from(Address::Remote)
    }

    pub fn tallies(&self) -> impl Iterator<Item = (u32, Tally)> {
        self.sources.iter().map(|(peer, source)| (peer, source.received))
    }

    #[inline(always)]
    pub(super) fn changes(&self) -> u64 {
        self.changes
    }

    /// The matches since the last call, in a traced job.
    pub fn take_matches(&mut self) -> impl Iterator<Item = (u32, Envelope, u64)> {
        self.matches.iter_mut().flat_map(|matches| matches.drain(..))
    }
}
