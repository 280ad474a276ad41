//! Receives, and what happens at a match.
//!
//! This is the rank's only record of its neighbours' offers, and of those that come on a loan. The daemon paces the
//! other transfers, and says when each has ended.

mod budget;
mod frames;
mod lent;
mod recovery;
mod unmatched;

use std::collections::VecDeque;

use budget::Budget;
use rankwire_device::{Envelope, FetchOrder, Header, Kind, PeerTable, Placement, credit_cost};
use recovery::RevokedContexts;
use rustc_hash::{FxHashMap, FxHashSet};
use slab::Slab;
pub(crate) use unmatched::Arrival;
use unmatched::{Body, SpareBuffers, Unmatched};

use super::matcher::{ANY_PEER, Matcher, Pattern};
use super::operation::{MessageId, OperationId, Owner, Stage, Tally};
use super::operations::Operations;
use super::sink::{Sink, bind};
use crate::buffer::{Element, HeldBuffer};
use crate::error::{Error, Result};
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
    /// Whether the rank clears the transfer itself. Otherwise the daemon does.
    is_direct: bool,
    /// Whether its sender needs no receive in order to complete it.
    is_small: bool,
    /// What the rank has cleared, and the peer has not sent.
    due_bytes: u64,
}

#[derive(Default)]
struct Source {
    /// Where the rest of the peer's current eager message goes.
    arriving: Option<Target>,
    received: Tally,
    /// The peer's requests to windows, which are claimed as they come, and served in this order.
    window_requests: VecDeque<MessageId>,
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
    pub(super) revoked: RevokedContexts,
    /// The receives of agreements' messages, until those are acted on.
    agreement_messages: Vec<OperationId>,
    /// A sender whose envelopes were refused, for the next probe that it concerns.
    overflow: Option<(u32, Error)>,
    /// Counts what a thread that probes, or that waits behind a crowded sender, must look at.
    changes: u64,
    /// In a traced job, the matches that the trace has yet to show.
    matches: Option<Vec<Arrival>>,
}

/// What the application does.
impl Receiver {
    pub(super) fn new(placement: &Placement, rank: u32) -> Self {
        Self {
            rank,
            budget: Budget::new(placement, rank),
            matcher: Matcher::default(),
            messages: Slab::new(),
            spare_buffers: SpareBuffers::default(),
            sources: PeerTable::default(),
            transfers: FxHashMap::default(),
            discarded_tags: FxHashSet::default(),
            revoked: RevokedContexts::default(),
            agreement_messages: Vec::new(),
            overflow: None,
            changes: 0,
            matches: placement.settings().trace.then(Vec::new),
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
        let id = sink.begin(ops, self.messages[message as usize].arrival.pattern(), owner);
        self.deliver(ops, message, id);
        id
    }

    /// Throws away a message that is out of the matcher, and lets its sender go on.
    pub(super) fn discard(&mut self, ops: &mut Operations, message: MessageId) -> OperationId {
        let sink = Sink::plain(HeldBuffer::nothing(), Element::BYTES);
        self.start_claimed(ops, message, sink, Owner::Nobody)
    }

    /// The oldest request to a window from `peer` that has not been taken.
    pub fn take_window_request(&mut self, peer: u32) -> Option<(MessageId, Arrival)> {
        let message = self.sources.get_mut(peer)?.window_requests.pop_front()?;
        Some((message, self.messages[message as usize].arrival))
    }

    /// Takes a message that serves a window out of the tally.
    pub fn uncount(&mut self, peer: u32, len: u64) {
        self.source(peer).received.remove(len);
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
        let Unmatched { arrival, body, mut data, .. } = self.messages.remove(message as usize);
        let Arrival { source, len, .. } = arrival;
        // A receive that has brought a vector of its own gets a copy.
        if body == Body::Whole && ops[id].flags.grows && ops[id].buffer.is_plain() {
            ops.get_mut(id).buffer = HeldBuffer::owning(std::mem::take(&mut data));
        }
        self.bind(ops, id, arrival);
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
    fn bind(&mut self, ops: &mut Operations, id: OperationId, arrival: Arrival) {
        self.matches.iter_mut().for_each(|matches| matches.push(arrival));
        bind(ops.get_mut(id), self.rank, arrival.source.id, arrival.envelope, arrival.len);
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
        let Some(&mut Transfer { fetch_order, is_direct, .. }) =
            self.retarget(source, transfer, id)
        else {
            return;
        };
        if source.is_neighbour() {
            self.budget.lender.accept(source.id, fetch_order);
        }
        if is_direct {
            self.clear(ops, source.id, transfer, wanted);
        } else {
            self.budget.output.push_back(Header::new(Kind::Accept, source.id, transfer, wanted));
        }
    }

    /// Clears a whole transfer at once, since its ring or its lent connection paces it.
    fn clear(&mut self, ops: &mut Operations, peer: u32, transfer: u32, wanted: u64) {
        self.budget.output.push_back(Header::clear_to_send(peer, transfer, wanted, wanted));
        self.transfers.entry((peer, transfer)).and_modify(|entry| entry.due_bytes = wanted);
        if wanted == 0 {
            self.end_transfer(ops, peer, transfer);
        }
    }

    /// Takes more envelopes from senders that ran out of them, if an awaited message may be behind the others.
    #[inline]
    pub fn admit_awaited(&mut self, ops: &mut Operations, probe: Option<Pattern>) {
        if self.budget.is_any_crowded() {
            let patterns = || self.matcher.receives().map(|(pattern, _)| pattern).chain(probe);
            self.budget.admit(|peer| {
                patterns().any(|pattern| pattern.hears(peer)) || ops.waits_unposted_for(peer)
            });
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
        let source = Peer { id: self.rank, address: Address::Own };
        let arrival = Arrival { source, envelope, len: buffer.len() as u64 };
        self.source(source.id).received.add(1, arrival.len);
        if let Some(id) = self.match_arrival(ops, arrival) {
            ops.get_mut(id).buffer.copy_from(&buffer);
            ops.complete(id);
            return Ok(None);
        }
        let Some(owner) = synchronous_owner else {
            let data = buffer.into_owned("a message to the rank itself")?.into_vec();
            self.hold(ops, arrival, Body::Whole, data);
            return Ok(None);
        };
        let stage = Stage::SelfSynchronous(self.messages.vacant_key() as MessageId);
        let (id, send) = ops.begin(stage, owner, source.id, envelope, || buffer);
        send.flags.synchronous = true;
        self.hold(ops, arrival, Body::OwnSend(id), Vec::new());
        Ok(Some(id))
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
            let paid = self.messages.iter().filter(|(_, it)| !matches!(it.body, Body::Offered(_)));
            let from = paid.map(|(_, it)| it.arrival).filter(|it| it.source.address == address);
            from.map(|arrival| credit_cost(arrival.len)).sum()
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
    pub fn take_matches(&mut self) -> impl Iterator<Item = Arrival> {
        self.matches.iter_mut().flat_map(|matches| matches.drain(..))
    }
}
