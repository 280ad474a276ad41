//! How a call blocks: it polls, then yields between polls, then sleeps.

use std::time::Instant;

use rankwire_device::join::RankMessage;

use super::lock::Guard;
use super::operation::{OperationId, Owner};
use super::receive::MessageId;
use super::wait_policy::SPIN_POLLS;
use super::{EngineGuard, State};
use crate::insight::ThreadMark;
use crate::matcher::Pattern;
use crate::raw::Call;
use crate::{Group, Result, Status};

/// What a blocked call waits for.
#[derive(Clone, Debug)]
pub(crate) enum Awaited {
    One(OperationId),
    All(Vec<OperationId>),
    Any(Vec<OperationId>),
    /// Any operation that reports to this completed list.
    List(u32),
    /// Every operation of this scope.
    Scope(u32),
    /// Whatever `finalize` waits for.
    Outgoing,
    Probe(Pattern),
}

impl Awaited {
    pub fn needs_all(&self) -> bool {
        !matches!(self, Awaited::Any(_) | Awaited::List(_))
    }
}

/// A call that has waited for longer than a spin.
pub(crate) struct Blocked {
    pub call: Call,
    pub thread: ThreadMark,
    pub since: Instant,
    pub deadline: Option<Instant>,
    pub awaited: Awaited,
    /// The value of `State::news` when the call last found that it must wait and went to sleep.
    pub asleep_at: Option<u64>,
}

#[derive(Clone, Copy)]
pub(crate) struct Wait<'a> {
    call: Call,
    deadline: Option<Instant>,
    /// Asked only of a wait that lasts. It is given an empty list that it may use.
    awaited: &'a dyn Fn(Vec<OperationId>) -> Awaited,
}

impl<'a> Wait<'a> {
    #[inline]
    pub fn new(call: Call, awaited: &'a dyn Fn(Vec<OperationId>) -> Awaited) -> Self {
        Self { call, deadline: None, awaited }
    }

    pub fn until(self, deadline: Option<Instant>) -> Self {
        Self { deadline, ..self }
    }
}

/// Where a wait stands.
#[derive(Default)]
struct Patience {
    /// Its entry in `State::blocked`.
    entry: Option<usize>,
    idle_since: Option<Instant>,
    has_blamed: bool,
}

impl EngineGuard<'_> {
    /// Makes progress until `ready` gives a value.
    #[inline]
    pub fn block<T>(
        &mut self,
        wait: Wait<'_>,
        mut ready: impl FnMut(&mut State) -> Option<T>,
    ) -> Result<T> {
        let mut value = ready(self);
        if value.is_none() {
            self.block_until(wait, &mut |state| {
                value = ready(state);
                value.is_some()
            })?;
        }
        Ok(value.expect("a wait with no deadline ends only when it is ready"))
    }

    /// Makes progress until `ready` or the deadline, and says which. The caller has just found it not ready.
    pub fn block_until(
        &mut self,
        wait: Wait<'_>,
        ready: &mut dyn FnMut(&mut State) -> bool,
    ) -> Result<bool> {
        self.attend();
        let mut patience = Patience::default();
        let result = self.attend_until(wait, ready, &mut patience);
        self.attendants -= 1;
        if let Some(entry) = patience.entry {
            self.unblock(entry);
        }
        result
    }

    #[inline]
    fn attend_until(
        &mut self,
        wait: Wait<'_>,
        ready: &mut dyn FnMut(&mut State) -> bool,
        patience: &mut Patience,
    ) -> Result<bool> {
        let mut seen = self.news;
        let (mut spins, mut idle_polls) = (self.spin_allowance(), 0);
        loop {
            let moved = self.progress();
            if self.news != seen {
                if self.tasks.needs_caller() {
                    self.serve_tasks();
                }
                if ready(self) {
                    if spins > 0 && idle_polls > 0 {
                        self.wait_policy.note_spin(true);
                    }
                    return Ok(true);
                }
                self.check_open()?;
                seen = self.news;
            }
            if moved {
                (idle_polls, patience.idle_since) = (0, None);
                if wait.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                    return Ok(false);
                }
                Guard::bump(&mut self.state);
            } else if idle_polls < spins {
                idle_polls += 1;
                std::hint::spin_loop();
            } else {
                if spins > 0 {
                    self.wait_policy.note_spin(false);
                    spins = 0;
                }
                if !self.idle(wait, patience, seen)? {
                    return Ok(ready(self));
                }
            }
        }
    }

    #[inline]
    fn spin_allowance(&mut self) -> u32 {
        // A spin holds the lock, which another waiting thread needs.
        if self.attendants > 1 { 0 } else { self.wait_policy.spin_polls() }
    }

    /// Yields or sleeps once, unless there is news beyond `seen`. False if the deadline has passed.
    #[inline(never)]
    fn idle(&mut self, wait: Wait<'_>, patience: &mut Patience, seen: u64) -> Result<bool> {
        self.check_open()?;
        let now = Instant::now();
        if wait.deadline.is_some_and(|deadline| now >= deadline) {
            return Ok(false);
        }
        self.note_waiting(now);
        let entry = *patience.entry.get_or_insert_with(|| {
            let awaited = (wait.awaited)(std::mem::take(&mut self.spare_ids));
            self.blocked.insert(Blocked {
                call: wait.call,
                thread: ThreadMark::current(),
                since: now,
                deadline: wait.deadline,
                awaited,
                asleep_at: None,
            })
        });
        let probe = if let Awaited::Probe(pattern) = self.blocked[entry].awaited {
            Some(pattern)
        } else {
            None
        };
        self.admit_awaited(probe);
        if self.tasks.needs_caller() {
            self.serve_tasks();
        }
        self.wake_other_threads();
        if self.wait_policy.may_yield(*patience.idle_since.get_or_insert(now), now) {
            self.unlocked(std::thread::yield_now);
            self.wait_policy.note_yield(now, Instant::now());
            return Ok(true);
        }
        if self.departures > 0 && wait.deadline.is_none() && !patience.has_blamed {
            patience.has_blamed = self.deal_with_departed(entry)?;
        }
        let bell = &self.engine.bell;
        let nap = bell.announce_sleep();
        if self.progress() {
            patience.idle_since = None;
        } else if self.news == seen {
            self.blocked[entry].asleep_at = Some(seen);
            (self.sleepers, self.news_told) = (self.sleepers + 1, seen);
            if !self.finds_lone_deadlock() {
                self.unlocked(|| bell.sleep(nap, wait.deadline.map(|deadline| deadline - now)));
            }
            self.blocked[entry].asleep_at = None;
            self.sleepers -= 1;
        }
        if self.sleepers == 0 {
            bell.cancel_sleep(nap);
        }
        Ok(true)
    }

    /// Ends a wait that only a departed rank could end: with an error where ranks survive each other, and else by telling
    /// the launcher whom to blame, in which case it gives true.
    fn deal_with_departed(&mut self, entry: usize) -> Result<bool> {
        let Blocked { call, awaited, .. } = &self.blocked[entry];
        let mut call = call.name.to_owned();
        let peer = match (awaited, self.stranded_operation(awaited)) {
            (&Awaited::Probe(pattern), _) if self.departure_of(pattern.source).is_some() => {
                if self.survives_deaths {
                    return Err(self.probe_lost(pattern));
                }
                pattern.source
            }
            (_, Some(id)) if self.survives_deaths => {
                self.fail_stranded(id);
                return Ok(false);
            }
            (_, Some(id)) => {
                let operation = self.operation(id);
                if matches!(operation.owner, Owner::Task(_)) {
                    call += &format!(" #{}", i64::from(operation.envelope.tag) + 1);
                }
                operation.peer
            }
            _ => return Ok(false),
        };
        let engine = self.engine;
        self.unlocked(|| engine.tell_launcher(&RankMessage::Stranded { peer, call }));
        Ok(true)
    }

    /// Makes what progress can be made at once, for a call that must not block.
    pub fn poll(&mut self, probe: Option<Pattern>) {
        let work = self.work;
        self.catch_up();
        self.admit_awaited(probe);
        if self.tasks.needs_caller() {
            self.serve_tasks();
        }
        // A program that polls in a loop would otherwise keep the core from the rank that it waits for.
        self.fruitless_polls =
            if self.work == work { self.fruitless_polls.saturating_add(1) } else { 0 };
        if self.fruitless_polls > SPIN_POLLS && self.fruitless_polls.is_multiple_of(8) {
            self.wake_other_threads();
            self.unlocked(std::thread::yield_now);
        }
    }

    /// Waits for an operation on the caller's own memory, and frees it whatever happens.
    #[inline(always)]
    pub fn finish_blocking(&mut self, id: OperationId, call: Call) -> Result<Status> {
        self.outcome_blocking(id, call)?.into_result()
    }

    #[inline(always)]
    pub fn outcome_blocking(&mut self, id: OperationId, call: Call) -> Result<super::Outcome> {
        match self.block(Wait::new(call, &|_| Awaited::One(id)), |state| {
            state.is_complete(id).then_some(())
        }) {
            Ok(()) => Ok(self.take(id)),
            Err(error) => {
                self.abandon(id);
                Err(error)
            }
        }
    }

    /// Finds the oldest unmatched message that fits, and takes it out of the matcher if `claim`.
    pub fn probe(
        &mut self,
        pattern: Pattern,
        group: &Group,
        claim: bool,
        block: Option<Call>,
    ) -> Result<Option<MessageId>> {
        self.check_open()?;
        let look = |state: &mut State| {
            let found = if claim {
                state.matcher.take_arrival(pattern)
            } else {
                state.matcher.find_arrival(pattern)
            };
            found.map(Ok).or_else(|| state.probe_error(pattern, group).map(Err))
        };
        match block {
            Some(call) => {
                self.block(Wait::new(call, &|_| Awaited::Probe(pattern)), look)?.map(Some)
            }
            None => look(self)
                .or_else(|| {
                    self.poll(Some(pattern));
                    look(self)
                })
                .transpose(),
        }
    }
}

impl State {
    fn unblock(&mut self, entry: usize) {
        let blocked = self.blocked.remove(entry);
        self.returns += 1;
        if let Awaited::Probe(pattern) = blocked.awaited {
            self.observed.heard_from(pattern.source);
        }
        self.note_return();
        if let Awaited::All(mut ids) | Awaited::Any(mut ids) = blocked.awaited {
            ids.clear();
            self.spare_ids = ids;
        }
    }

    /// The unfinished operations among those that a call waits for.
    pub fn awaited_operations(&self, awaited: &Awaited) -> Vec<OperationId> {
        let unfinished = |ids: &[OperationId]| {
            let is_unfinished = |&id: &OperationId| {
                self.operations.get(id as usize).is_some_and(|found| found.order().is_none())
            };
            ids.iter().copied().filter(is_unfinished).collect()
        };
        match *awaited {
            Awaited::One(id) => unfinished(&[id]),
            Awaited::All(ref ids) | Awaited::Any(ref ids) => unfinished(ids),
            Awaited::List(wanted) => self.unfinished_where(
                |operation| matches!(operation.owner, Owner::List { list, .. } if list == wanted),
            ),
            Awaited::Scope(scope) => {
                self.unfinished_where(|operation| operation.scope == Some(scope))
            }
            Awaited::Outgoing => {
                self.unfinished_where(|operation| self.holds_up_finalize(operation))
            }
            Awaited::Probe(_) => Vec::new(),
        }
    }
}
