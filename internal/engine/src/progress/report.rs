//! What a rank says about itself, for `why`, `top`, the deadlock proof and the end of the job.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::Instant;

use rankwire_device::Envelope;
use rankwire_report::{
    BlockReason, CollectiveCall, FinalReport, MAX_LISTED, MAX_LISTED_OPERATIONS, PendingOperation,
    Queues, RankReport, RankState, Snapshot, Totals, UnmatchedMessages, Verdict, Volume,
    WaitingCall, explain_deadlock, judge,
};

use super::blocked::{Awaited, BlockedCall};
use super::engine::{EngineGuard, State};
use super::wakeups::Work;
use crate::call::Call;
use crate::contexts;
use crate::error::{Error, ErrorKind};
use crate::protocol::{
    ANY_PEER, Operation, OperationId, Pattern, PendingFuture, Stage, Tally, fingerprint, tag,
};
use crate::status::ANY_TAG;
use crate::trace;

const MAX_LISTED_CALLS: usize = 16;
/// How many unmatched messages are looked at while the rank sleeps, and while it has better to do.
const MESSAGES_SAMPLED: [usize; 2] = [1 << 16, 1 << 10];

/// What a rank counts, for the program's own eyes.
#[derive(Default)]
pub struct Statistics {
    pub totals: Totals,
    pub queues: Queues,
    /// The length of the messages that no receive has taken, whether or not their data has come.
    pub unmatched_bytes: u64,
}

impl EngineGuard<'_> {
    pub fn report(&mut self) -> RankReport {
        // The executor of such a rank may have timers or other tasks, so the rank can be stalled, but never stuck.
        let only_awaits = self.operations.has_futures() && self.state.blocked.iter().len() == 0;
        let is_idle = only_awaits || self.all_calls_sleep();
        let busy = self.has_work_left() || !is_idle || self.has_external_work();
        let State { driver, blocked, callers, .. } = &*self.state;
        let mut calls: Vec<_> = blocked.iter().collect();
        // One deadline is enough to spoil a proof, so calls with a deadline are never the ones left out.
        calls.sort_by_key(|call| (call.deadline.is_none(), call.since));
        let calls = calls.iter().map(|call| self.blocked_call(call));
        let calls = Vec::from_iter(calls.chain(self.pending_futures()).take(MAX_LISTED_CALLS));
        let totals = self.totals(calls.first().and_then(|call| call.operations.first()?.peer()));
        let moved = driver.endpoint.work() + driver.endpoint.records_written();
        let may_end = only_awaits
            || blocked
                .iter()
                .any(|call| call.awaits_cancel || matches!(call.awaited, Awaited::Launcher));
        RankReport {
            activity: moved + self.wake_epoch() + blocked.returns() + totals.sent.messages,
            free_threads: if busy { 0 } else { callers.free_threads(blocked).max(may_end.into()) },
            departures_seen: self.peers().departures() as u32,
            unmatched: self.unmatched(MESSAGES_SAMPLED[usize::from(busy)]),
            locks: driver.windows.contended_locks(self.engine.rank),
            queues: self.queues(),
            busy,
            calls,
            totals,
        }
    }

    pub fn statistics(&self) -> Statistics {
        let lengths = self.receiver.messages().iter().map(|(_, message)| message.arrival.len);
        Statistics {
            totals: self.totals(None),
            queues: self.queues(),
            unmatched_bytes: lengths.fold(0, u64::saturating_add),
        }
    }

    fn queues(&self) -> Queues {
        Queues {
            unmatched: self.receiver.matcher().arrival_count() as u64,
            posted: self.receiver.matcher().receive_count() as u64,
            sending: self.operations.unfinished_sends() as u64,
        }
    }

    /// Whether a round of progress might do anything. This does none of it.
    fn has_work_left(&mut self) -> bool {
        let State { driver, wakeups, .. } = &mut *self.state;
        driver.endpoint.has_records()
            || driver.endpoint.has_writes()
            || driver.is_runnable()
            || driver.tasks.needs_caller()
            || wakeups.needs_poll()
    }

    /// Whether some call waits, and each that does has seen all that has happened and sleeps undisturbed.
    fn all_calls_sleep(&self) -> bool {
        let mut calls = self.state.blocked.iter();
        calls.len() > 0
            && calls.all(|call| call.asleep_at == Some(self.wake_epoch()))
            && self.engine.is_asleep()
    }

    fn has_external_work(&self) -> bool {
        let State { blocked, callers, .. } = &*self.state;
        // Work in the background is the workers', who say themselves whether they are busy.
        let is_external = |it: &Operation| {
            it.stage == Stage::External
                || (it.stage == Stage::Background && callers.workers.is_empty())
        };
        callers.waking_threads > 0
            || self.operations.has_woken()
            || callers.is_any_worker_busy(blocked)
            || !self.operations.in_flight_where(is_external).is_empty()
    }

    /// Called by a thread that is about to sleep. A program on its own has nobody to watch over it, so it looks for
    /// itself, and closes its engine if it would sleep for ever.
    pub(super) fn finds_lone_deadlock(&mut self) -> bool {
        if !self.engine.is_alone() {
            return false;
        }
        // The lock keeps the only rank still, so one snapshot is as good as two.
        let ranks = vec![RankState::Reported(self.report().into())];
        let snapshot = Snapshot { ranks, traffic: Vec::new() };
        let is_deadlock = judge(&snapshot, &snapshot) == Verdict::Deadlock;
        if is_deadlock {
            let report = explain_deadlock(&snapshot, self.engine.placement().shape());
            let hint =
                "a program on its own is a job of one rank; start more with `rankwire run -n N`";
            self.operations.close(Error::new(ErrorKind::Deadlock, format!("{report}\n  {hint}")));
        }
        is_deadlock
    }

    /// What only the end of a rank shows.
    pub fn final_report(&mut self, finished_well: bool) -> FinalReport {
        let ledgers = self.engine.collectives.ledgers(self.engine.rank as usize);
        let ledgers = postcard::to_stdvec(&ledgers).expect("a ledger is plain data");
        let mut report =
            FinalReport { totals: self.totals(None), ledgers, ..FinalReport::default() };
        if self.engine.placement().settings().strict && finished_well {
            self.catch_up();
            let count = |(peer, tally): (u32, Tally)| (peer, tally.messages);
            let mut received: BTreeMap<_, _> = self.receiver.tallies().map(count).collect();
            for (_, message) in self.receiver.messages() {
                received.entry(message.arrival.source.id).and_modify(|count| *count -= 1);
            }
            report.audited = true;
            report.sent_to = self.sender.tallies().map(count).collect();
            report.received_from = received.into_iter().collect();
            report.unmatched = self.unmatched(usize::MAX);
        }
        report
    }

    fn blocked_call(&self, blocked: &BlockedCall) -> WaitingCall {
        let ids = blocked.awaited.operations(self);
        let mut call = self.waiting_call(blocked.call, blocked.since, &ids);
        call.has_deadline = blocked.deadline.is_some();
        call.operations.extend(blocked.awaited.probe().map(receive));
        call
    }

    /// The futures whose requests one line of the application has started count as one call.
    fn pending_futures(&self) -> impl Iterator<Item = WaitingCall> {
        let mut lines = BTreeMap::new();
        for id in self.operations.in_flight_where(|it| self.operations.future_of(it).is_some()) {
            if let Some(&PendingFuture { call, since, .. }) =
                self.operations.future_of(&self.operations[id])
            {
                let (_, oldest, ids) =
                    lines.entry(call.location).or_insert((call, since, Vec::new()));
                *oldest = since.min(*oldest);
                ids.push(id);
            }
        }
        lines.into_values().map(|(call, since, ids)| self.waiting_call(call, since, &ids))
    }

    fn waiting_call(&self, call: Call, since: Instant, ids: &[OperationId]) -> WaitingCall {
        let listed = ids.iter().take(MAX_LISTED_OPERATIONS).filter_map(|&id| self.describe(id));
        WaitingCall {
            name: call.name.to_owned(),
            location: call.location.map(|at| format!("{}:{}", trace::tail(at.file()), at.line())),
            waited: since.elapsed(),
            has_deadline: false,
            operations: listed.collect(),
            unlisted: ids.len().saturating_sub(MAX_LISTED_OPERATIONS) as u64,
        }
    }

    fn describe(&self, id: OperationId) -> Option<PendingOperation> {
        let operation = &self.operations[id];
        Some(match operation.stage {
            Stage::Task(_) => {
                if let Some(own_words) = self.state.driver.tasks.describe(id) {
                    return Some(own_words);
                }
                let steps = self.operations.steps_of(id);
                let mut steps = steps.iter().filter_map(|&step| self.operations.in_flight(step));
                let starved =
                    steps.clone().find(|step| self.block_reason(step) == BlockReason::Budget);
                let &Operation { peer, envelope, .. } = starved.or(steps.next())?;
                PendingOperation::Collective {
                    call: collective_call(envelope)?,
                    peer,
                    lacks_budget: starved.is_some(),
                }
            }
            stage if stage.is_receiving() => receive(operation.pattern()),
            stage if stage.is_sending() => PendingOperation::Send {
                dest: operation.peer,
                tag: operation.envelope.tag,
                bytes: operation.len,
                hold: self.block_reason(operation),
            },
            Stage::Agreement => {
                let (context, sequence, purpose, peer) = self.describe_agreement(id)?;
                let (sequence, description) = (Some(sequence + 1), purpose.name().to_owned());
                let call = CollectiveCall { context, sequence, description };
                PendingOperation::Collective { call, peer, lacks_budget: false }
            }
            Stage::Window(wait) => {
                let (window, peer) = (operation.envelope.context, operation.peer);
                PendingOperation::Window { window, peer, wait }
            }
            _ => PendingOperation::External,
        })
    }

    fn block_reason(&self, send: &Operation) -> BlockReason {
        let awaits_receive = match send.stage {
            Stage::Queued => self.is_stranded(send),
            Stage::Offered(_) | Stage::SelfSynchronous(_) => send.cleared == 0,
            _ => false,
        };
        // A send that has not begun waits for room in a ring, which always comes, or for credit.
        let lacks_credit = send.stage == Stage::Queued && self.sender.lacks_envelopes(send.peer);
        match awaits_receive {
            true if send.flags.synchronous => BlockReason::Synchronous,
            true if !self.sender.is_small(send) => BlockReason::Large,
            _ if awaits_receive || lacks_credit => BlockReason::Budget,
            _ => BlockReason::Moving,
        }
    }

    /// The kinds of message among the oldest `sampled` that no receive has taken.
    fn unmatched(&self, sampled: usize) -> Vec<UnmatchedMessages> {
        let mut kinds = BTreeMap::new();
        for (Pattern { context, source, tag }, id) in
            self.receiver.matcher().arrivals().take(sampled)
        {
            let message = self.receiver.messages()[id as usize].arrival;
            if kinds.len() < MAX_LISTED || kinds.contains_key(&(source, context, tag)) {
                let kind = kinds.entry((source, context, tag)).or_insert_with(|| {
                    let collective = collective_call(message.envelope);
                    UnmatchedMessages { source, tag, context, collective, count: 0, bytes: 0 }
                });
                (kind.count, kind.bytes) = (kind.count + 1, kind.bytes.saturating_add(message.len));
            }
        }
        kinds.into_values().collect()
    }

    /// A wait that has not ended is put down to `awaited`.
    fn totals(&self, awaited: Option<u32>) -> Totals {
        let (waited, mut waited_for) = self.state.blocked.waited(awaited);
        waited_for.sort_by_key(|&(_, time)| Reverse(time));
        waited_for.truncate(MAX_LISTED);
        let (sent, received) = (volume(self.sender.tallies()), volume(self.receiver.tallies()));
        let (accessed, elapsed) =
            (self.state.driver.windows.accessed(), self.engine.joined.elapsed());
        Totals { elapsed, waited, waited_for, sent, received, accessed }
    }
}

fn volume(tallies: impl Iterator<Item = (u32, Tally)>) -> Volume {
    let mut sum = Volume::default();
    tallies.for_each(|(_, Tally { messages, bytes })| sum += Volume { messages, bytes });
    sum
}

pub(super) fn collective_call(envelope: Envelope) -> Option<CollectiveCall> {
    let Envelope { context, tag, fingerprint, .. } = envelope;
    let mut description = (fingerprint != 0).then(|| fingerprint::describe(fingerprint))?;
    let mut sequence = tag::sequence(tag).filter(|_| contexts::is_for_collectives(context));
    if let Some(number) = sequence.and_then(tag::persistent_number) {
        (sequence, description) = (None, format!("persistent collective #{number}, {description}"));
    }
    Some(CollectiveCall { context, sequence: sequence.map(|from_zero| from_zero + 1), description })
}

fn receive(Pattern { context, source, tag }: Pattern) -> PendingOperation {
    let (source, tag) = ((source != ANY_PEER).then_some(source), (tag != ANY_TAG).then_some(tag));
    PendingOperation::Receive { source, tag, context }
}
