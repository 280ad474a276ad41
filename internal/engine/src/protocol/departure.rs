//! What becomes of operations whose peer has left the job.
//!
//! Where ranks survive each other, an operation with a peer that died fails at once. An operation with a peer that
//! finished may still be cancelled, so it is left alone until a call blocks that nothing else can end.

use rankwire_device::{AGREEMENT_CONTEXT, Departure, PORT_CONTEXT, is_window_context};

use super::operation::{Cancellation, Operation, OperationId, Owner, Stage};
use super::{ANY_PEER, Pattern, Protocol, fingerprint};
use crate::contexts;
use crate::error::{Error, Result};
use crate::peers::Peer;
use crate::status::ANY_TAG;

impl Protocol {
    /// All that the peer sent has been handled.
    pub fn handle_departure(&mut self, peer: Peer, departure: Departure) {
        if self.peers.departure(peer.id).is_some() {
            return;
        }
        self.peers.note_departure(peer.id, departure);
        self.sender.close(peer.id);
        self.receiver.forget(&mut self.operations, peer);
        self.handlers.forget(peer.id);
        if departure == Departure::Lost {
            self.contexts.note_loss(peer.id);
        }
        if self.is_gone(peer.id) {
            self.operations.note_window_news(peer.id);
            self.note_departure_in_agreements(peer.id, departure);
        }
        self.note_departure_in_revocations();
        // The wildcard receives that are matched come first, so that a posted one does not report the death too.
        for source in [peer.id, ANY_PEER] {
            for id in self.operations.in_flight_where(|operation| operation.peer == source) {
                self.operations.wake_task(id);
                self.check_peer(id);
            }
        }
    }

    /// Whether windows and agreements stop waiting for `peer`. After a death that ends this job, they wait for the
    /// launcher to do that, so that the dead rank gets the blame.
    #[inline]
    pub fn is_gone(&self, peer: u32) -> bool {
        self.peers.departure(peer).is_some_and(|it| {
            it == Departure::Finished || self.survives_deaths || self.peers.is_of_other_job(peer)
        })
    }

    /// Deals with an operation whose peer may have left.
    #[inline(always)]
    pub fn check_peer(&mut self, id: OperationId) {
        if self.peers.departures() > 0 {
            self.check_departed(id);
        }
    }

    #[cold]
    fn check_departed(&mut self, id: OperationId) {
        let Some(operation) = self.operations.in_flight(id) else { return };
        let &Operation { stage, owner, peer, envelope, flags, cleared, scope, .. } = operation;
        let has_handle = matches!(owner, Owner::Caller | Owner::Waker(_));
        let stays_posted = self.follows_ulfm && has_handle && scope.is_none();
        if stage == Stage::Posted
            && peer == ANY_PEER
            && !stays_posted
            && let Some(error) = self.report_death(envelope.context)
        {
            return self.fail_wildcard(id, error);
        }
        if self.interruption(id).is_some() {
            self.operations.wake_future_of(id);
        }
        let Some(departure) = self.peers.departure(peer) else { return };
        if matches!(stage, Stage::Window(_)) {
            return;
        }
        let operation = &self.operations[id];
        let has_ended =
            matches!(stage, Stage::Offered(transfer) if !self.sender.has_offer(transfer));
        // A small send counts as complete, as it would have if sent a moment earlier.
        let is_small = stage.is_sending() && self.sender.is_small(operation);
        // What is left of a collective that failed, or of a revoked communicator, is of no use to anybody.
        let is_leftover = self.is_dispensable(operation)
            || (owner == Owner::Nobody && contexts::is_for_collectives(envelope.context));
        let is_cancelled = flags.cancellation == Cancellation::Granted
            || (flags.cancellation == Cancellation::Asked && cleared == 0 && !has_ended);
        // A receiver that wanted nothing may have matched the offer or thrown it away, and died before it said which.
        let is_in_doubt = flags.cancellation == Cancellation::Asked
            && cleared == 0
            && departure == Departure::Lost;
        if is_cancelled {
            self.withdraw(id);
            self.operations.cancel(id);
        } else if owner == Owner::Agreements && stage.is_receiving() {
            self.fail_stranded(id);
        } else if (has_ended && !is_in_doubt)
            || ((is_small || is_leftover) && departure == Departure::Finished)
        {
            self.withdraw(id);
            self.operations.complete(id);
        } else if (is_window_context(envelope.context) && self.is_gone(peer))
            // Two ranks that meet at a port do not depend on each other yet.
            || envelope.context == PORT_CONTEXT
            || (self.survives_deaths
                && (departure == Departure::Lost || matches!(owner, Owner::Task(_))))
        {
            self.fail_stranded(id);
        } else {
            self.may_have_stranded = true;
            self.operations.note_stranded(id);
        }
    }

    fn fail_wildcard(&mut self, id: OperationId, error: Error) {
        self.withdraw(id);
        self.operations.get_mut(id).peer = error.world_rank().map_or(ANY_PEER, |dead| dead as u32);
        self.operations.fail(id, error);
    }

    /// Fails a receive whose wait is [interrupted](Self::interruption), and says whether it did. A future gives its
    /// result only once, so its receive must not go on to take a message.
    pub fn fail_if_interrupted(&mut self, id: OperationId) -> bool {
        self.check_not_interrupted(id).map_err(|error| self.fail_wildcard(id, error)).is_err()
    }

    /// Whether a transfer is the library's own, and is no loss if it never ends.
    pub fn is_dispensable(&self, operation: &Operation) -> bool {
        let context = operation.envelope.context;
        context == AGREEMENT_CONTEXT
            || (operation.owner == Owner::Nobody && self.is_revoked(context))
    }

    /// Whether a receive has nothing to do but wait for its message, as far as departures and revocations go.
    #[inline(always)]
    pub fn is_plain_wait(&self, pattern: Pattern) -> bool {
        !self.is_revoked(pattern.context)
            && (self.peers.departures() == 0 || self.is_untouched_by_departures(pattern))
    }

    #[inline(never)]
    fn is_untouched_by_departures(&self, pattern: Pattern) -> bool {
        match pattern.sole_source() {
            Some(source) => self.peers.departure(source).is_none(),
            None => self.unreported_death(pattern.context).is_none(),
        }
    }

    /// By the rules of ULFM, a death that is not acknowledged ends the wait for a wildcard receive, but leaves the
    /// receive posted. This gives the dead rank.
    #[inline(always)]
    pub fn interruption(&self, id: OperationId) -> Option<u32> {
        if !self.follows_ulfm {
            return None;
        }
        let &Operation { stage, peer, envelope, .. } = &self.operations[id];
        (stage == Stage::Posted && peer == ANY_PEER)
            .then(|| self.unreported_death(envelope.context))?
    }

    /// Whether a wait for the operation returns at once.
    #[inline(always)]
    pub fn ends_wait(&self, id: OperationId) -> bool {
        self.operations.is_complete(id) || self.interruption(id).is_some()
    }

    #[inline(always)]
    pub fn check_not_interrupted(&self, id: OperationId) -> Result<()> {
        self.interruption(id).map_or(Ok(()), |dead| Err(self.wildcard_error(dead)))
    }

    pub fn may_have_stranded(&self) -> bool {
        self.may_have_stranded
    }

    /// Whether an operation in flight can never complete, because its peer has left.
    pub fn is_stranded(&self, operation: &Operation) -> bool {
        // The daemon of a rank that has left still answers requests, and the windows end their own waits.
        !matches!(operation.stage, Stage::Requesting | Stage::Window(_))
            && self.peers.departure(operation.peer).is_some()
    }

    pub fn fail_stranded(&mut self, id: OperationId) {
        let &Operation { stage, peer, envelope, flags, .. } = &self.operations[id];
        let tag = describe_tag(envelope.tag);
        let action = match stage {
            Stage::Requesting => "use a shared file pointer kept by".to_owned(),
            _ if is_window_context(envelope.context) => "access the window of".to_owned(),
            _ if envelope.fingerprint != 0 => {
                format!("finish {} with", fingerprint::describe(envelope.fingerprint))
            }
            _ if stage.is_sending() => format!("send a message with {tag} to"),
            _ => format!("receive a message with {tag} from"),
        };
        if flags.is_wildcard {
            self.note_reported(envelope.context, peer);
        }
        self.withdraw(id);
        self.operations.fail(id, self.peers.lost(&action, peer));
    }

    /// The error for the first death that no wildcard call in `context` has reported.
    fn report_death(&mut self, context: u64) -> Option<Error> {
        let dead = self.unreported_death(context)?;
        self.note_reported(context, dead);
        Some(self.wildcard_error(dead))
    }

    #[inline(never)]
    fn unreported_death(&self, context: u64) -> Option<u32> {
        let state = self.contexts.get(context).filter(|_| self.survives_deaths)?;
        // An agreement can tell of a death before the dead rank's last messages have come.
        state.unreported_deaths().find(|&dead| self.peers.departure(dead).is_some())
    }

    fn note_reported(&mut self, context: u64, dead: u32) {
        if let Some(state) = self.contexts.get_mut(context).filter(|_| !self.follows_ulfm) {
            state.note_reported(dead);
        }
    }

    #[cold]
    fn wildcard_error(&self, dead: u32) -> Error {
        self.peers.lost("expect more messages from", dead)
    }

    /// Throws away the messages in front of a wildcard call whose data died with a rank that it has reported already.
    #[inline(always)]
    pub(super) fn skip_reported_deaths(&mut self, pattern: Pattern) {
        while pattern.source == ANY_PEER
            && !self.peers.dead().is_empty()
            && let Some((_, message)) = self.receiver.find(pattern)
            && !message.is_whole()
            && let source = message.arrival.source.id
            && self.peers.departure(source).is_some()
            && self.contexts.get(pattern.context).is_some_and(|it| it.has_reported(source))
        {
            self.discard_first(pattern);
        }
    }

    /// Why a probe that found nothing should fail.
    pub(super) fn probe_error(&mut self, pattern: Pattern) -> Option<Error> {
        let overflow = self.receiver.take_overflow(pattern);
        if overflow.is_some() || self.peers.dead().is_empty() || !self.survives_deaths {
            return overflow;
        }
        if pattern.source == ANY_PEER {
            return self.report_death(pattern.context);
        }
        self.peers.dead().contains(&pattern.source).then(|| self.probe_lost(pattern))
    }

    pub fn probe_lost(&self, pattern: Pattern) -> Error {
        let action = format!("probe for a message with {} from", describe_tag(pattern.tag));
        self.peers.lost(&action, pattern.source)
    }
}

fn describe_tag(tag: i32) -> String {
    if tag == ANY_TAG { "any tag".to_owned() } else { format!("tag {tag}") }
}
