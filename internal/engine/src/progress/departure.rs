//! What becomes of operations whose peer has left the job.
//!
//! Where ranks survive each other, an operation with a peer that died fails at once. One with a peer that finished may
//! still be cancelled, so it is left alone until a call blocks that nothing else can end.

use rankwire_device::{Credit, Departure};

use super::State;
use super::operation::{Operation, OperationId, Owner, Stage};
use super::wait::Awaited;
use crate::matcher::{ANY_PEER, Pattern};
use crate::{Error, ErrorKind, Group};

impl State {
    pub(super) fn on_departure(&mut self, peer: u32, departure: Departure) {
        let route = self.route(peer);
        (route.departure, route.credit) = (Some(departure), Credit::default());
        route.drop_control();
        // No more data comes, so what these name is never looked up again.
        route.arriving = None;
        self.transfers.retain(|&(source, _), _| source != peer);
        self.crowded.retain(|&crowded| crowded != peer);
        self.departures += 1;
        self.news += 1;
        if departure == Departure::Lost {
            self.dead.push(peer);
        }
        if self.unfinished > 0 {
            for id in self.unfinished_where(|operation| operation.peer == peer) {
                self.give_up_on_peer(id, departure);
            }
        }
        if departure == Departure::Lost && self.survives_deaths {
            let wildcards =
                self.matcher.receives().filter(|(pattern, _)| pattern.source == ANY_PEER);
            for id in wildcards.map(|(_, id)| id).collect::<Vec<_>>() {
                let listeners = self.operation_mut(id).listeners.take();
                self.listen_for_deaths(id, listeners.as_ref());
            }
        }
        self.tasks.mark_all_ready();
    }

    /// Deals with a new operation whose peer may have left.
    pub(super) fn check_peer(&mut self, id: OperationId) {
        if let Some(departure) = self.departure_of(self.operation(id).peer) {
            self.give_up_on_peer(id, departure);
        }
    }

    pub fn departure_of(&self, peer: u32) -> Option<Departure> {
        self.routes.get(peer)?.departure
    }

    pub(super) fn give_up_on_peer(&mut self, id: OperationId, departure: Departure) {
        let operation = self.operation(id);
        if self.may_vanish(operation, departure) {
            self.withdraw(id);
            self.complete(id);
        } else if self.survives_deaths
            && (departure == Departure::Lost || matches!(operation.owner, Owner::Task(_)))
        {
            self.fail_stranded(id);
        } else {
            self.may_be_stranded = true;
        }
    }

    /// Takes an unfinished operation out of every queue and table that names it.
    fn withdraw(&mut self, id: OperationId) {
        let &Operation { stage, peer, .. } = self.operation(id);
        match stage {
            Stage::Posted => self.matcher.unpost(id),
            Stage::Queued | Stage::Streaming => self.route(peer).unqueue(id),
            Stage::Offered(transfer) => {
                self.offers.remove(&transfer);
                self.route(peer).cleared.retain(|&cleared| cleared != id);
            }
            _ => {}
        }
    }

    pub(super) fn fail_stranded(&mut self, id: OperationId) {
        let &Operation { stage, peer, envelope, .. } = self.operation(id);
        let tag = describe_tag(envelope.tag);
        let what = match stage {
            Stage::Counting => "use a shared file pointer kept by".to_owned(),
            _ if envelope.fingerprint != 0 => {
                format!("finish {} with", crate::collective::describe(envelope.fingerprint))
            }
            _ if stage.is_sending() => format!("send a message with {tag} to"),
            _ => format!("receive a message with {tag} from"),
        };
        let error = self.lost(&what, peer);
        self.withdraw(id);
        self.fail(id, error);
    }

    /// The error for a call that could not `what` a peer that has left.
    pub(super) fn lost(&self, what: &str, peer: u32) -> Error {
        let how = if self.departure_of(peer) == Some(Departure::Lost) {
            "died"
        } else {
            "has already finished"
        };
        let node = self.segment.placement().node_name_of(peer);
        let message =
            format!("rank {} cannot {what} rank {peer} (node {node}), which {how}", self.rank);
        Error::new(ErrorKind::RankLost, message).blaming(peer as usize)
    }

    /// Fails a posted wildcard receive if one of `listeners` has died unreported, and else remembers them.
    pub(super) fn listen_for_deaths(&mut self, id: OperationId, listeners: Option<&Group>) {
        let Some(listeners) = listeners else { return };
        match self.report_death(self.operation(id).envelope.context, listeners) {
            Some(error) => {
                self.withdraw(id);
                self.fail(id, error);
            }
            None => self.operation_mut(id).listeners = Some(listeners.clone()),
        }
    }

    /// The first death in `group` that no wildcard call in `context` has reported. Each is given once.
    fn report_death(&mut self, context: u64, group: &Group) -> Option<Error> {
        let mut members =
            self.dead.iter().copied().filter(|&dead| group.rank_of(dead as usize).is_some());
        let dead = members.find(|&dead| self.reported_deaths.insert((context, dead)))?;
        Some(self.lost("expect more messages from", dead))
    }

    /// Why a probe that found nothing should fail.
    pub(super) fn probe_error(&mut self, pattern: Pattern, group: &Group) -> Option<Error> {
        if let Some((_, error)) = self.overflow.take_if(|(peer, _)| pattern.hears(*peer)) {
            return Some(error);
        }
        if self.dead.is_empty() || !self.survives_deaths {
            return None;
        }
        if pattern.source == ANY_PEER {
            return self.report_death(pattern.context, group);
        }
        self.dead.contains(&pattern.source).then(|| self.probe_lost(pattern))
    }

    pub(super) fn probe_lost(&self, pattern: Pattern) -> Error {
        self.lost(
            &format!("probe for a message with {} from", describe_tag(pattern.tag)),
            pattern.source,
        )
    }

    /// An operation that keeps a blocked call from ever returning, because its peer has left.
    pub(super) fn stranded_operation(&self, awaited: &Awaited) -> Option<OperationId> {
        let is_stranded = |&id: &OperationId| {
            let operation = self.operation(id);
            // The daemon keeps a counter for as long as the job lasts.
            operation.stage != Stage::Counting && self.departure_of(operation.peer).is_some()
        };
        if !self.may_be_stranded {
            return None;
        }
        let mut stranded = None;
        for id in self.awaited_operations(awaited) {
            let culprit = match self.operation(id).stage {
                Stage::Task => self.steps_of(id).into_iter().find(is_stranded),
                _ => Some(id).filter(is_stranded),
            };
            match (culprit, awaited.needs_all()) {
                (Some(_), true) => return culprit,
                (None, false) => return None,
                _ => stranded = stranded.or(culprit),
            }
        }
        stranded
    }
}

fn describe_tag(tag: i32) -> String {
    if tag == crate::ANY_TAG { "any tag".to_owned() } else { format!("tag {tag}") }
}
