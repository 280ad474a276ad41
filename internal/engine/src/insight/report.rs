//! Reads a report off the engine's state.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::Instant;

use rankwire_device::Envelope;
use rankwire_report::{
    BlockReason, CollectiveCall, FinalReport, MAX_LISTED, MAX_LISTED_OPERATIONS, PendingOperation,
    Queues, RankReport, Totals, UnmatchedMessages, Volume, WaitingCall,
};

use crate::matcher::{ANY_PEER, Pattern};
use crate::progress::{Awaited, Blocked, EngineGuard, Host, OperationId, Stage, State};
use crate::{ANY_TAG, collective};

const MAX_LISTED_CALLS: usize = 16;
/// How many unmatched messages are looked at while the rank sleeps, and while it has better to do.
const MESSAGES_SAMPLED: [usize; 2] = [1 << 16, 1 << 10];

impl EngineGuard<'_> {
    pub fn report(&mut self) -> RankReport {
        let busy = self.has_work_left() || !self.all_calls_sleep() || self.has_external_work();
        let mut blocked: Vec<&Blocked> = self.blocked.iter().map(|(_, blocked)| blocked).collect();
        // One deadline is enough to spoil a proof, so those are never the ones left out.
        blocked.sort_by_key(|blocked| (blocked.deadline.is_none(), blocked.since));
        let calls: Vec<_> = blocked
            .iter()
            .take(MAX_LISTED_CALLS)
            .map(|blocked| self.waiting_call(blocked))
            .collect();
        let totals = self.totals(calls.first().and_then(|call| call.operations.first()?.peer()));
        let records: u64 = self.routes.iter().map(|(_, route)| route.records()).sum();
        RankReport {
            activity: self.work
                + self.news
                + self.returns
                + records
                + self.uplink.records()
                + totals.sent.messages,
            free_threads: if busy { 0 } else { self.free_threads() },
            departures_seen: self.departures as u32,
            unmatched: self.unmatched(MESSAGES_SAMPLED[usize::from(busy)]),
            queues: Queues {
                unmatched: self.matcher.arrival_count() as u64,
                posted: self.matcher.receive_count() as u64,
                sending: self.unfinished_sends as u64,
            },
            busy,
            calls,
            totals,
        }
    }

    /// Whether some call waits, and each that does has seen all the news and sleeps undisturbed.
    fn all_calls_sleep(&self) -> bool {
        !self.blocked.is_empty()
            && self.blocked.iter().all(|(_, blocked)| blocked.asleep_at == Some(self.news))
            && self.engine.is_asleep()
    }

    fn has_external_work(&self) -> bool {
        let workers = &self.observed.workers;
        let is_blocked =
            |worker| self.blocked.iter().any(|(_, blocked)| Some(blocked.thread) == worker);
        !workers.iter().all(|(_, &worker)| is_blocked(worker))
            || (workers.is_empty() && self.externals > 0)
    }

    fn free_threads(&self) -> u32 {
        let observed = &self.observed;
        let is_worker = |thread| observed.workers.iter().any(|(_, &worker)| worker == Some(thread));
        let mut callers = self
            .blocked
            .iter()
            .map(|(_, blocked)| blocked.thread)
            .filter(|&thread| !is_worker(thread));
        if self.engine.single_caller
            && (callers.next(), callers.next()) == (Some(observed.main_thread), None)
        {
            return 0;
        }
        match &self.engine.host {
            Host::Process(job) if job.is_threads => 1,
            // The helper is the one thread that can start nothing.
            _ => rankwire_sys::process::ProcessStat::read("self")
                .map(|process| process.threads)
                .map_or(1, |threads| threads.saturating_sub(1 + self.blocked.len() as u32)),
        }
    }

    pub fn final_report(&mut self, finished_well: bool) -> FinalReport {
        let ledgers = self.engine.collectives.histories.ledgers(self.rank as usize);
        let ledgers = postcard::to_stdvec(&ledgers).expect("a ledger is plain data");
        let mut final_report =
            FinalReport { totals: self.totals(None), ledgers, ..FinalReport::default() };
        if self.engine.placement().settings().strict && finished_well {
            self.catch_up();
            final_report.audited = true;
            let mut received: BTreeMap<u32, u64> = BTreeMap::new();
            for (peer, route) in self.routes.iter() {
                final_report.sent_to.push((peer, route.sent.messages));
                received.insert(peer, route.received.messages);
            }
            for (_, message) in &self.messages {
                received.entry(message.source).and_modify(|count| *count -= 1);
            }
            final_report.received_from = received.into_iter().collect();
            final_report.unmatched = self.unmatched(usize::MAX);
        }
        final_report
    }
}

fn collective_call(envelope: Envelope) -> Option<CollectiveCall> {
    (envelope.fingerprint != 0).then(|| CollectiveCall {
        context: envelope.context,
        sequence: collective::sequence(envelope.tag).map(|from_zero| from_zero + 1),
        description: collective::describe(envelope.fingerprint),
    })
}

fn receive(Pattern { context, source, tag }: Pattern) -> PendingOperation {
    PendingOperation::Receive {
        source: (source != ANY_PEER).then_some(source),
        tag: (tag != ANY_TAG).then_some(tag),
        context,
    }
}

impl State {
    fn waiting_call(&self, blocked: &Blocked) -> WaitingCall {
        let ids = self.awaited_operations(&blocked.awaited);
        let operations = match blocked.awaited {
            Awaited::Probe(pattern) => vec![receive(pattern)],
            _ => {
                ids.iter().take(MAX_LISTED_OPERATIONS).filter_map(|&id| self.describe(id)).collect()
            }
        };
        let location = blocked
            .call
            .location
            .map(|at| format!("{}:{}", super::tracer::tail(at.file()), at.line()));
        WaitingCall {
            name: blocked.call.name.to_owned(),
            location,
            waited: blocked.since.elapsed(),
            has_deadline: blocked.deadline.is_some(),
            operations,
            unlisted: ids.len().saturating_sub(MAX_LISTED_OPERATIONS) as u64,
        }
    }

    fn describe(&self, id: OperationId) -> Option<PendingOperation> {
        let operation = self.operation(id);
        Some(match operation.stage {
            Stage::Task => {
                let steps = self.steps_of(id);
                let starved = steps.iter().find(|&&step| self.hold_on(step) == BlockReason::Budget);
                let step = self.operation(*starved.or(steps.first())?);
                PendingOperation::Collective {
                    call: collective_call(step.envelope)?,
                    peer: step.peer,
                    lacks_budget: starved.is_some(),
                }
            }
            stage if stage.is_receiving() => receive(operation.pattern()),
            stage if stage.is_sending() => PendingOperation::Send {
                dest: operation.peer,
                tag: operation.envelope.tag,
                bytes: operation.len,
                hold: self.hold_on(id),
            },
            _ => PendingOperation::External,
        })
    }

    fn hold_on(&self, id: OperationId) -> BlockReason {
        let send = self.operation(id);
        match send.stage {
            // A send that has not begun waits for room in a ring, which always comes, or for credit.
            Stage::Queued
                if self.routes.get(send.peer).is_some_and(|route| route.credit.envelopes == 0) =>
            {
                BlockReason::Budget
            }
            Stage::Offered(_) | Stage::SelfSynchronous if send.cleared == 0 => {
                match send.synchronous {
                    true => BlockReason::Synchronous,
                    false if send.len > self.segment.placement().settings().eager_limit => {
                        BlockReason::Large
                    }
                    false => BlockReason::Budget,
                }
            }
            _ => BlockReason::Moving,
        }
    }

    /// The kinds of message among the oldest `sampled` that no receive has taken.
    fn unmatched(&self, sampled: usize) -> Vec<UnmatchedMessages> {
        let mut kinds = BTreeMap::new();
        for (Pattern { context, source, tag }, id) in self.matcher.arrivals().take(sampled) {
            let message = &self.messages[id as usize];
            if kinds.len() < MAX_LISTED || kinds.contains_key(&(source, context, tag)) {
                let collective = || collective_call(message.envelope);
                let first = || UnmatchedMessages {
                    source,
                    tag,
                    context,
                    collective: collective(),
                    count: 0,
                    bytes: 0,
                };
                let kind = kinds.entry((source, context, tag)).or_insert_with(first);
                (kind.count, kind.bytes) = (kind.count + 1, kind.bytes.saturating_add(message.len));
            }
        }
        kinds.into_values().collect()
    }

    /// A wait that has not ended is put down to `awaited`.
    fn totals(&self, awaited: Option<u32>) -> Totals {
        let (now, observed) = (Instant::now(), &self.observed);
        let uncharged = observed.charged_until.map(|since| now - since).unwrap_or_default();
        let mut totals = Totals {
            elapsed: now - observed.joined,
            waited: observed.waited + uncharged,
            ..Totals::default()
        };
        let mut waited_for = BTreeMap::new();
        for (peer, route) in self.routes.iter() {
            totals.sent += Volume { messages: route.sent.messages, bytes: route.sent.bytes };
            totals.received +=
                Volume { messages: route.received.messages, bytes: route.received.bytes };
            waited_for.extend((!route.waited.is_zero()).then_some((peer, route.waited)));
        }
        if let Some(peer) = awaited {
            *waited_for.entry(peer).or_default() += uncharged;
        }
        totals.waited_for = waited_for.into_iter().collect();
        totals.waited_for.sort_by_key(|&(_, time)| Reverse(time));
        totals.waited_for.truncate(MAX_LISTED);
        totals
    }
}
