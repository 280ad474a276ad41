//! What becomes of operations whose peer has left the job.
//!
//! Where ranks survive each other, an operation with a peer that died fails at once. An operation with a peer that
//! finished may still be cancelled, so it is left alone until a call blocks that nothing else can end.

use rankwire_device::{Departure, is_window_context};

use super::operation::{Cancellation, Operation, OperationId, Owner, Stage};
use super::{ANY_PEER, Pattern, Protocol, fingerprint};
use crate::contexts;
use crate::error::Error;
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
        if self.is_gone(peer.id) {
            self.operations.note_window_news(peer.id);
        }
        // The wildcard receives that are matched come first, so that a posted one does not report the death too.
        for source in [peer.id, ANY_PEER] {
            for id in self.operations.in_flight_where(|operation| operation.peer == source) {
                self.operations.wake_task(id);
                self.check_peer(id);
            }
        }
    }

    /// Whether a call on a window that needs `peer` fails. Unless ranks survive each other, it waits for the launcher to
    /// end the job after a death, so that the dead rank gets the blame.
    #[inline]
    pub fn is_gone(&self, peer: u32) -> bool {
        self.peers
            .departure(peer)
            .is_some_and(|it| it == Departure::Finished || self.survives_deaths)
    }

    /// Deals with an operation whose peer may have left.
    #[inline(always)]
    pub(super) fn check_peer(&mut self, id: OperationId) {
        if self.peers.departures() > 0 {
            self.check_departed(id);
        }
    }

    #[cold]
    fn check_departed(&mut self, id: OperationId) {
        let Some(operation) = self.operations.in_flight(id) else { return };
        let &Operation { stage, owner, peer, envelope, flags, cleared, .. } = operation;
        if stage == Stage::Posted
            && peer == ANY_PEER
            && let Some(error) = self.report_death(envelope.context)
        {
            self.withdraw(id);
            self.operations.get_mut(id).peer = error.world_rank().map_or(peer, |dead| dead as u32);
            return self.operations.fail(id, error);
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
        // What is left of a collective that failed is of no use to anybody.
        let is_leftover = owner == Owner::Nobody && contexts::is_for_collectives(envelope.context);
        let is_cancelled = flags.cancellation == Cancellation::Granted
            || (flags.cancellation == Cancellation::Asked && cleared == 0 && !has_ended);
        // A receiver that wanted nothing may have matched the offer or thrown it away, and died before it said which.
        let is_in_doubt = flags.cancellation == Cancellation::Asked
            && cleared == 0
            && departure == Departure::Lost;
        if is_cancelled {
            self.withdraw(id);
            self.operations.cancel(id);
        } else if (has_ended && !is_in_doubt)
            || ((is_small || is_leftover) && departure == Departure::Finished)
        {
            self.withdraw(id);
            self.operations.complete(id);
        } else if (is_window_context(envelope.context) && self.is_gone(peer))
            || (self.survives_deaths
                && (departure == Departure::Lost || matches!(owner, Owner::Task(_))))
        {
            self.fail_stranded(id);
        } else {
            self.may_have_stranded = true;
        }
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
            self.contexts.report_death(envelope.context, &[peer]);
        }
        self.withdraw(id);
        self.operations.fail(id, self.peers.lost(&action, peer));
    }

    /// The error for the first death that no wildcard call in `context` has reported.
    fn report_death(&mut self, context: u64) -> Option<Error> {
        let dead = if self.survives_deaths { self.peers.dead() } else { &[] };
        let dead = self.contexts.report_death(context, dead)?;
        Some(self.peers.lost("expect more messages from", dead))
    }

    /// Throws away the messages in front of a wildcard call whose data died with a rank that it has reported already.
    #[inline(always)]
    pub(super) fn skip_reported_deaths(&mut self, pattern: Pattern) {
        while pattern.source == ANY_PEER
            && !self.peers.dead().is_empty()
            && let Some((_, message)) = self.receiver.find(pattern)
            && !message.is_whole()
            && self.contexts.has_reported(pattern.context, message.arrival.source.id)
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
