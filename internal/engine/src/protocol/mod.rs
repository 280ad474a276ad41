//! The rules of message passing for one rank, with no thread, clock or system call.
//!
//! The application starts operations, and [`Protocol::handle`] takes what peers send. After either, the transport
//! drains [`Protocol::poll_frame`] and lets the [`Sender`] write its backlog. Each part keeps its own fields:
//!
//! | part | keeps |
//! |---|---|
//! | [`Operations`] | what has begun, and who is told when it completes |
//! | [`Sender`] | credit, the queue of sends to each peer, and this rank's offers |
//! | [`Receiver`] | the matcher, unmatched messages, the peers' offers, and the budget |
//! | `Handlers` | the requests that wait to be sent or answered |
//! | `Agreements`, `Revocations` | what `agree`, `shrink` and `revoke` have begun |

mod agreements;
mod consensus;
mod departure;
pub(crate) mod fingerprint;
mod handlers;
pub(crate) mod history;
mod matcher;
mod operation;
mod operations;
mod receiver;
mod revocation;
mod sender;
mod sink;
pub(crate) mod tag;

use agreements::Agreements;
pub use agreements::Decision;
pub use consensus::{Purpose, Votes};
use std::sync::Arc;

use handlers::Handlers;
pub(crate) use matcher::{ANY_PEER, Pattern};
use operation::Cancellation;
pub use operation::Outcome;
pub(crate) use operation::{
    DeferredDrop, MessageId, Operation, OperationId, Owner, Stage, Tally, Turn,
};
pub(crate) use operations::{Operations, PendingFuture, Subject};
use rankwire_device::{
    Checked, Envelope, Handler, Header, Kind, Segment, Span, Urgency, Violation, WorldNode,
};
pub(crate) use receiver::{Arrival, Receiver};
use revocation::Revocations;
pub(crate) use sender::{Sender, Unsent};
pub(crate) use sink::Sink;

use crate::buffer::HeldBuffer;
use crate::contexts::Contexts;
use crate::error::{Error, ErrorKind, Result};
use crate::peers::{Peer, Peers};
use crate::status::Status;

/// When a send is complete.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// When its buffer may be reused.
    Standard,
    /// When a receive has matched it.
    Synchronous,
    /// At once: what cannot leave is copied.
    Buffered,
}

pub(crate) struct Protocol {
    peers: Peers,
    pub contexts: Contexts,
    pub operations: Operations,
    pub sender: Sender,
    pub receiver: Receiver,
    handlers: Handlers,
    agreements: Agreements,
    revocations: Revocations,
    /// The least urgent news that those two need to hear of while no thread waits.
    recovery_interest: Urgency,
    /// Whether wildcard calls report a death until it is acknowledged, rather than once.
    follows_ulfm: bool,
    /// Whether a call that needs a departed rank fails, rather than waits for the launcher to end the job.
    survives_deaths: bool,
    /// Whether an operation has ever been left waiting for a peer that had gone.
    may_have_stranded: bool,
}

impl Protocol {
    pub fn new(segment: &Segment, rank: u32, survives_deaths: bool) -> Self {
        let placement = segment.placement();
        Self {
            peers: Peers::new(placement.clone(), rank),
            contexts: Contexts::default(),
            operations: Operations::default(),
            sender: Sender::new(placement.settings().eager_limit),
            receiver: Receiver::new(placement, rank),
            handlers: Handlers::default(),
            agreements: Agreements::default(),
            revocations: Revocations::default(),
            recovery_interest: Urgency::Stalled,
            follows_ulfm: placement.settings().ulfm,
            survives_deaths,
            may_have_stranded: false,
        }
    }

    #[inline(always)]
    pub fn peers(&self) -> &Peers {
        &self.peers
    }

    #[inline(always)]
    pub fn survives_deaths(&self) -> bool {
        self.survives_deaths
    }

    #[inline(always)]
    pub fn recovery_interest(&self) -> Urgency {
        self.recovery_interest
    }

    pub fn meet(&mut self, node: &Arc<WorldNode>) -> Checked {
        self.peers.meet(node)
    }

    /// Changes whenever something happens that may end a wait.
    #[inline(always)]
    pub fn wake_epoch(&self) -> u64 {
        self.operations.changes() + self.receiver.changes() + self.peers.departures() as u64
    }

    /// Starts a send to the rank itself, and gives its operation unless it is already complete.
    pub fn send_to_self(
        &mut self,
        envelope: Envelope,
        buffer: HeldBuffer,
        mode: Mode,
        owner: Owner,
    ) -> Result<Option<OperationId>> {
        self.sender.enqueue(&self.peers, self.peers.own(), buffer.len() as u64, None);
        let owner = (mode == Mode::Synchronous).then_some(owner);
        self.receiver.send_to_self(&mut self.operations, envelope, buffer, owner)
    }

    /// Queues a send to another rank. [`Sender::write_to`] follows.
    #[inline]
    pub fn send(
        &mut self,
        to: u32,
        envelope: Envelope,
        buffer: HeldBuffer,
        mode: Mode,
        owner: Owner,
    ) -> OperationId {
        let (id, send) = self.operations.begin(Stage::Queued, owner, to, envelope, || buffer);
        send.flags.synchronous = mode == Mode::Synchronous;
        let queued = self.peers.present(to).map(|_| id);
        self.sender.enqueue(&self.peers, to, send.len, queued);
        self.check_peer(id);
        id
    }

    /// Starts a receive. A wildcard receive reports the deaths of the peers of its context.
    #[inline(always)]
    pub fn receive(&mut self, pattern: Pattern, sink: Sink, owner: Owner) -> Result<OperationId> {
        self.operations.check_open()?;
        if self.is_revoked(pattern.context) {
            return Ok(self.refuse(pattern.source, owner));
        }
        self.skip_reported_deaths(pattern);
        let id = sink.begin(&mut self.operations, pattern, owner);
        self.receiver.start(&mut self.operations, pattern, id);
        self.check_peer(id);
        Ok(id)
    }

    /// Starts the receive of a message that a matched probe has claimed.
    pub fn receive_claimed(&mut self, message: MessageId, sink: Sink) -> Result<OperationId> {
        self.operations.check_open()?;
        let Arrival { source, envelope, .. } = self.receiver.messages()[message as usize].arrival;
        if self.is_revoked(envelope.context) {
            self.discard(message);
            return Ok(self.refuse(source.id, Owner::Caller));
        }
        let id = self.receiver.start_claimed(&mut self.operations, message, sink, Owner::Caller);
        self.check_peer(id);
        Ok(id)
    }

    /// The oldest unmatched message that fits, which is taken out of the matcher if `claim`.
    pub fn probe(&mut self, pattern: Pattern, claim: bool) -> Result<Option<(MessageId, Status)>> {
        self.check_not_revoked(pattern.context)?;
        self.skip_reported_deaths(pattern);
        let Some((id, found)) = self.receiver.find(pattern) else {
            return self.probe_error(pattern).map_or(Ok(None), Err);
        };
        let status = found.arrival.status();
        if claim {
            self.receiver.claim(id);
        }
        Ok(Some((id, status)))
    }

    /// Throws away a claimed message, and lets its sender go on.
    pub fn discard(&mut self, message: MessageId) {
        // A closed engine touches no buffer, and the message may be in one of this rank's own sends.
        if self.operations.failure().is_none() {
            let id = self.receiver.discard(&mut self.operations, message);
            self.check_peer(id);
        }
    }

    /// Throws away the oldest unmatched message that fits, and says whether there was one.
    pub fn discard_first(&mut self, pattern: Pattern) -> bool {
        let Some((message, _)) = self.receiver.find(pattern) else { return false };
        self.receiver.claim(message);
        self.discard(message);
        true
    }

    /// Numbers a request and sends it. The operation completes with the reply's value as its count of bytes.
    pub fn request(&mut self, mut request: Header) -> OperationId {
        request.transfer = self.operations.begin_work(Stage::Requesting, request.peer);
        if !self.peers.dead().contains(&request.peer) {
            self.handlers.request(request);
        }
        self.check_peer(request.transfer);
        request.transfer
    }

    /// Cancels a receive or a send that is not matched. Anything else goes on.
    ///
    /// Only the receiver knows whether an offer is matched, so an offered send completes once the receiver has replied.
    pub fn cancel(&mut self, id: OperationId) {
        let operation = &self.operations[id];
        let &Operation { stage, peer, .. } = operation;
        if !operation.is_cancellable() || self.operations.failure().is_some() {
            return;
        }
        match stage {
            Stage::SelfSynchronous(message) => {
                if self.receiver.claim(message) {
                    self.operations.get_mut(id).flags.cancellation = Cancellation::Granted;
                    self.discard(message);
                }
            }
            Stage::Offered(transfer) if self.peers.departure(peer).is_none() => {
                self.operations.get_mut(id).flags.cancellation = Cancellation::Asked;
                let request = Header::request(Handler::CancelSend, peer, id, transfer.into(), 0);
                self.handlers.request(request);
            }
            _ => {
                if stage.is_sending() {
                    self.sender.uncount(peer, operation.len);
                }
                self.withdraw(id);
                self.operations.cancel(id);
            }
        }
    }

    /// Takes an operation that will never move out of every queue and table that names it.
    fn withdraw(&mut self, id: OperationId) {
        match &self.operations[id] {
            Operation { stage: Stage::Posted, .. } => self.receiver.unpost(id),
            send if send.stage.is_sending() => self.sender.withdraw(id, send),
            _ => {}
        }
    }

    /// Ends the engine's use of the caller's memory, at once: a receive is cancelled or its data discarded, and a send
    /// goes on from a copy.
    pub fn return_buffer(&mut self, id: OperationId) {
        let is_open = self.operations.failure().is_none();
        let operation = self.operations.get_mut(id);
        match operation.stage {
            Stage::Posted => {
                self.withdraw(id);
                self.operations.cancel(id);
            }
            Stage::Receiving => operation.buffer = HeldBuffer::nothing(),
            // A closed engine moves no more data.
            stage if stage.is_sending() && is_open => {
                match operation.take_buffer().into_owned("an abandoned send") {
                    Ok(copy) => operation.buffer = copy,
                    Err(error) => self.operations.close(error),
                }
            }
            _ => {}
        }
    }

    /// Gives up on an operation whose memory the caller is about to reuse.
    pub fn abandon(&mut self, id: OperationId) {
        // A completed list must not hear that the operation is cancelled.
        self.operations.set_owner(id, Owner::Caller);
        self.return_buffer(id);
        self.operations.detach(id, None);
    }

    /// Gives up on the sends and receives of a collective that has failed.
    #[cold]
    pub fn abandon_steps(&mut self, task: OperationId) {
        self.operations.steps_of(task).into_iter().for_each(|id| self.abandon(id));
    }

    /// Ends the engine's use of all memory that a scope lent, and gives the first error that nobody saw.
    pub fn end_scope(&mut self, scope: u32) -> Option<Error> {
        let (unfinished, error) = self.operations.end_scope(scope);
        unfinished.into_iter().for_each(|id| self.return_buffer(id));
        error
    }

    /// Takes a checked frame from a neighbour, or event from the daemon about a peer on another node.
    #[inline(always)]
    pub fn handle(&mut self, source: Peer, header: &Header, payload: Span<'_>) -> Checked {
        let Self { operations: ops, sender, receiver, .. } = self;
        match header.kind() {
            Some(Kind::Reply) => self.handle_reply(header),
            // Another thread of a neighbour that has left may still write.
            _ if self.peers.departure(source.id).is_some() => Ok(()),
            Some(Kind::Request) => self.handle_request(header),
            Some(Kind::ClearToSend) => sender.handle_clear_to_send(ops, header, false),
            Some(Kind::Credit) => sender.handle_credit(header),
            _ => receiver.handle(ops, source, header, payload),
        }
    }

    /// Takes a frame from a loan. It has no `payload` if that was read to its [place](Receiver::place).
    #[inline]
    pub fn handle_lent(
        &mut self,
        source: Peer,
        frame: &Header,
        payload: Option<Span<'_>>,
    ) -> Checked {
        let Self { operations: ops, sender, receiver, .. } = self;
        match frame.kind() {
            Some(Kind::Acknowledgement) => Ok(()),
            Some(Kind::Request) => self.handle_request(frame),
            Some(Kind::ClearToSend) => sender.handle_clear_to_send(ops, frame, true),
            _ => receiver.handle_lent(ops, source, frame, payload),
        }
    }

    /// The messages to `peer` go on a loan from now on.
    pub fn begin_loan(&mut self, peer: u32) {
        self.sender.begin_loan(&self.peers, peer);
    }

    /// Hands the transfers that began on the loan with `peer` to the daemons.
    pub fn end_loan(&mut self, peer: u32) {
        self.sender.end_loan(&self.operations, peer);
        self.receiver.end_loan(peer);
    }

    #[inline(always)]
    pub fn has_frames(&self) -> bool {
        !self.receiver.budget.output.is_empty() || !self.handlers.output.is_empty()
    }

    /// The next record with no payload, for the transport of its `peer`.
    pub fn poll_frame(&mut self) -> Option<Header> {
        self.receiver.budget.output.pop_front().or_else(|| self.handlers.output.pop_front())
    }

    /// Closes the engine, since a peer or the daemon broke the rules.
    #[cold]
    pub fn break_down(&mut self, violation: Violation) {
        let rank = self.peers.own();
        let message = format!("rank {rank} found its shared memory overwritten: {violation}");
        self.operations.close(Error::new(ErrorKind::Protocol, message));
    }
}
