//! How a call blocks: it polls, then yields between polls, then sleeps.

use std::time::{Duration, Instant};

use rankwire_device::join::RankMessage;

use super::blocked::{Awaited, BlockedCall, Describe, Wait};
use super::engine::{EngineGuard, State};
use super::lock::Guard;
use super::report::collective_call;
use super::wait_policy::Pause;
use crate::call::Call;
use crate::error::Result;
use crate::protocol::{MessageId, Operation, OperationId, Outcome, Pattern, Protocol};
use crate::status::Status;
use crate::transport::Endpoint;

/// How often a call that only another thread can end looks whether such a thread is left.
const THREAD_CHECK_PERIOD: Duration = Duration::from_millis(100);

/// Where a wait stands.
#[derive(Default)]
struct WaitState {
    /// Its entry among the blocked calls.
    entry: Option<usize>,
    idle_since: Option<Instant>,
    /// How often to poll before the next yield.
    polls_left: u32,
    /// The last pause was a spin in place of a yield.
    is_spinning: bool,
    /// The rounds that have found work since the last yield, if there was one.
    moves_since_yield: Option<u32>,
    /// The launcher has been told that a departed rank holds this call up.
    has_blamed: bool,
}

/// The calls that wait.
impl EngineGuard<'_> {
    /// Makes progress until `ready` gives a value.
    #[inline]
    pub fn block<T>(
        &mut self,
        wait: Wait<'_>,
        mut ready: impl FnMut(&mut Protocol) -> Option<T>,
    ) -> Result<T> {
        let mut value = ready(self);
        if value.is_none() {
            self.block_until(wait, &mut |endpoint| {
                value = ready(&mut endpoint.protocol);
                value.is_some()
            })?;
        }
        Ok(value.expect("a wait with no deadline ends only when it is ready"))
    }

    /// Waits for an operation that no other thread can reach.
    #[inline(always)]
    pub fn wait_for(
        &mut self,
        id: OperationId,
        call: Call,
        idle_since: Option<Instant>,
    ) -> Result<()> {
        if !self.ends_wait(id) {
            let is_over = &mut |it: &mut Endpoint| it.protocol.ends_wait(id);
            let awaited: Describe = &|_| Awaited::One(id);
            self.block_until(Wait { idle_since, ..Wait::new(call, awaited) }, is_over)?;
        }
        self.check_not_interrupted(id)
    }

    /// Waits for an operation that other threads may cancel, or for the deadline. Says whether it is complete.
    pub fn wait_for_shared(
        &mut self,
        id: OperationId,
        deadline: Option<Instant>,
        call: Call,
    ) -> Result<bool> {
        let awaited: Describe = &|ids| {
            ids.push(id);
            Awaited::All(std::mem::take(ids))
        };
        let is_complete = &mut |it: &mut Endpoint| it.protocol.ends_wait(id);
        let wait = Wait { deadline, ..Wait::new(call, awaited) };
        Ok(is_complete(self.endpoint()) || self.block_until(wait, is_complete)?)
    }

    /// Waits for an operation or the deadline, and says which. A revocation of `context` cancels the operation instead.
    pub fn wait_or_cancel_with(
        &mut self,
        id: OperationId,
        context: u64,
        deadline: Option<Instant>,
        call: Call,
    ) -> Result<bool> {
        let is_over =
            &mut |it: &mut Endpoint| it.protocol.ends_wait(id) || it.protocol.is_revoked(context);
        let awaited: Describe = &|_| Awaited::One(id);
        let wait = Wait { deadline, ..Wait::new(call, awaited) };
        let is_over = is_over(self.endpoint()) || self.block_until(wait, is_over)?;
        if self.is_revoked(context) {
            self.cancel(id);
        }
        Ok(is_over)
    }

    /// Waits for an operation on the caller's own memory, and frees it whatever happens.
    #[inline(always)]
    pub fn finish_blocking(
        &mut self,
        id: OperationId,
        call: Call,
        idle_since: Option<Instant>,
    ) -> Result<Outcome> {
        if let Err(error) = self.wait_for(id, call, idle_since) {
            self.abandon(id);
            return Err(error);
        }
        Ok(self.operations.take(id))
    }

    /// Says whether a wait for the operation would return at once.
    #[inline]
    pub fn poll_operation(&mut self, id: OperationId) -> bool {
        if !self.operations.is_complete(id) {
            self.poll_until_done(None, |protocol| protocol.operations.is_complete(id));
        }
        self.ends_wait(id) || self.operations.failure().is_some()
    }

    /// Finds the oldest unmatched message that fits, and takes it out of the matcher if `claim`.
    pub fn probe(
        &mut self,
        pattern: Pattern,
        claim: bool,
        block: Option<Call>,
    ) -> Result<Option<(MessageId, Status)>> {
        self.operations.check_open()?;
        let look = |protocol: &mut Protocol| protocol.probe(pattern, claim).transpose();
        if let Some(call) = block {
            return self.block(Wait::new(call, &|_| Awaited::Probe(pattern)), look)?.map(Some);
        }
        let look_again = |guard: &mut Self| {
            guard.poll(Some(pattern));
            look(guard)
        };
        look(self).or_else(|| look_again(self)).transpose()
    }

    /// Makes what progress can be made at once, for a call that must not block.
    pub fn poll(&mut self, probe: Option<Pattern>) {
        self.poll_until_done(probe, |_| false);
    }

    /// As [`EngineGuard::poll`], but one round is enough if that gives the caller what it wants.
    #[inline(always)]
    fn poll_until_done(&mut self, probe: Option<Pattern>, is_done: impl Fn(&Protocol) -> bool) {
        let State { driver, wakeups, .. } = &mut *self.state;
        let work = driver.endpoint.work();
        if wakeups.round(driver) && !is_done(self) {
            self.catch_up();
        }
        self.admit_awaited(probe);
        self.run_user_code();
        let State { driver, wakeups, wait_policy, .. } = &mut *self.state;
        if wait_policy.should_yield_after_poll(driver.endpoint.work() != work) {
            wakeups.wake_sleepers(driver);
            let start = Instant::now();
            self.unlocked(std::thread::yield_now);
            self.state.wait_policy.end_yield_after_poll(start.elapsed());
        }
    }
}

/// The loop that they share.
impl EngineGuard<'_> {
    /// Makes progress until `ready` or the deadline, and says which. The caller has just found it not ready.
    pub(super) fn block_until(
        &mut self,
        wait: Wait<'_>,
        ready: &mut dyn FnMut(&mut Endpoint) -> bool,
    ) -> Result<bool> {
        self.state.wakeups.begin_wait();
        let mut wait_state = WaitState { idle_since: wait.idle_since, ..WaitState::default() };
        let result = self.poll_until(wait, ready, &mut wait_state);
        self.state.wakeups.end_wait();
        if let Some(entry) = wait_state.entry {
            if wait_state.is_spinning {
                self.state.wait_policy.note_banned_spin(true);
            }
            let heard = self.operations.take_first_heard();
            self.state.blocked.remove(entry, heard);
        }
        result
    }

    #[inline]
    fn poll_until(
        &mut self,
        wait: Wait<'_>,
        ready: &mut dyn FnMut(&mut Endpoint) -> bool,
        wait_state: &mut WaitState,
    ) -> Result<bool> {
        let (mut seen, mut idle_polls) = (self.wake_epoch(), 0);
        let earlier_work = self.endpoint().work();
        // A spin holds the lock, which another waiting thread needs.
        let State { driver, wakeups, wait_policy, .. } = &*self.state;
        let may_spin =
            wakeups.waiting_threads() == 1 && !wait_policy.delays_daemon(&driver.endpoint);
        let mut spins = if may_spin { self.state.wait_policy.spin_polls() } else { 0 };
        loop {
            let State { driver, wakeups, .. } = &mut *self.state;
            let moved = wakeups.round(driver);
            if self.wake_epoch() != seen {
                self.run_user_code();
                if ready(self.endpoint()) {
                    if spins > 0 && idle_polls > 0 {
                        self.state.wait_policy.note_spin(true);
                    }
                    return Ok(true);
                }
                self.operations.check_open()?;
                seen = self.wake_epoch();
            }
            if moved {
                (idle_polls, wait_state.idle_since) = (0, None);
                if let Some(moves) = &mut wait_state.moves_since_yield {
                    *moves = moves.saturating_add(1);
                    let State { driver, wait_policy, .. } = &*self.state;
                    let work = driver.endpoint.work() - earlier_work;
                    let polls = wait_policy.polls_for_stragglers(*moves, work);
                    wait_state.polls_left = polls.unwrap_or(wait_state.polls_left);
                }
                if wait.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                    return Ok(false);
                }
                Guard::bump(&mut self.state);
            } else if self.endpoint().only_receives_bulk() {
                if !self.idle(wait, wait_state, seen)? {
                    return Ok(ready(self.endpoint()));
                }
            } else if idle_polls < spins {
                idle_polls += 1;
                std::hint::spin_loop();
            } else if may_spin && wait_state.polls_left > 0 {
                wait_state.polls_left -= 1;
                std::hint::spin_loop();
            } else {
                if spins > 0 {
                    self.state.wait_policy.note_spin(false);
                    spins = 0;
                }
                if !self.idle(wait, wait_state, seen)? {
                    return Ok(ready(self.endpoint()));
                }
            }
        }
    }

    /// Runs the user steps of non-blocking collectives, and the wakers of what has completed.
    #[inline(always)]
    fn run_user_code(&mut self) {
        if self.state.driver.tasks.needs_caller() || self.operations.has_woken() {
            self.run_user_steps();
            self.run_wakers();
        }
    }

    fn admit_awaited(&mut self, probe: Option<Pattern>) {
        let Protocol { receiver, operations, .. } = &mut **self;
        receiver.admit_awaited(operations, probe);
    }

    /// Yields or sleeps once, unless the wake epoch has moved on from `seen`. False if the deadline has passed.
    #[inline(never)]
    fn idle(&mut self, wait: Wait<'_>, wait_state: &mut WaitState, seen: u64) -> Result<bool> {
        self.operations.check_open()?;
        let (now, deadline) = (Instant::now(), wait.deadline);
        if deadline.is_some_and(|deadline| now >= deadline) {
            return Ok(false);
        }
        self.endpoint().note_idle(now);
        let heard = self.operations.take_first_heard();
        let blocked = &mut self.state.blocked;
        blocked.note_waiting(now, heard);
        let entry = *wait_state
            .entry
            .get_or_insert_with(|| blocked.insert(wait, wait.idle_since.unwrap_or(now)));
        let probe = blocked.get_mut(entry).awaited.probe();
        self.admit_awaited(probe);
        self.run_user_code();
        let State { driver, wakeups, wait_policy, .. } = &mut *self.state;
        if let Some(slack) = driver.endpoint.slack(now) {
            self.sleep_briefly(deadline.map_or(slack, |deadline| slack.min(deadline - now)), seen);
            return Ok(true);
        }
        let pause = wait_policy.pause(*wait_state.idle_since.get_or_insert(now), now);
        let was_spinning = std::mem::replace(&mut wait_state.is_spinning, pause == Pause::Spin);
        if was_spinning && pause == Pause::Sleep {
            wait_policy.note_banned_spin(false);
        }
        match pause {
            Pause::Spin => {
                wakeups.wake_sleepers(driver);
                self.unlocked(std::hint::spin_loop);
                return Ok(true);
            }
            Pause::Yield => {
                wakeups.wake_sleepers(driver);
                wait_policy.begin_pause(now);
                self.unlocked(std::thread::yield_now);
                wait_state.polls_left = self.state.wait_policy.end_yield(now, Instant::now());
                wait_state.moves_since_yield = Some(0);
                return Ok(true);
            }
            Pause::Sleep => {}
        }
        if self.wake_epoch() != seen {
            return Ok(true);
        }
        let mut timeout = deadline.map(|deadline| deadline - now);
        if self.peers().departures() > 0 && deadline.is_none() && !wait_state.has_blamed {
            timeout = self.end_if_stranded(entry, wait_state)?;
            self.state.blocked.get_mut(entry).awaits_cancel = timeout.is_some();
        }
        // Nobody else will notice when the last thread of a lone program that could end this wait is gone.
        timeout = timeout.or(self.engine.is_alone().then_some(THREAD_CHECK_PERIOD));
        let State { driver, wakeups, wait_policy, blocked, .. } = &mut *self.state;
        let Some(sleep) = wakeups.begin_sleep(driver, seen) else {
            wait_state.idle_since = None;
            return Ok(true);
        };
        blocked.get_mut(entry).asleep_at = Some(seen);
        driver.endpoint.note_sleep(false);
        wait_policy.begin_pause(now);
        if !self.finds_lone_deadlock() {
            let bell = &self.engine.bell;
            // Looking for threads leaves the sleep announced, so that the launcher still sees the job stand still.
            while self.unlocked(|| sleep.wait(bell, timeout))
                && deadline.is_none()
                && timeout.is_some()
                && self.state.callers.free_threads(&self.state.blocked) > 0
            {}
        }
        self.state.blocked.get_mut(entry).asleep_at = None;
        self.state.wakeups.end_sleep(sleep);
        self.state.wait_policy.end_sleep();
        Ok(true)
    }

    /// Sleeps with no help from the watcher. The bell still ends the sleep.
    fn sleep_briefly(&mut self, timeout: Duration, seen: u64) {
        let (State { driver, wakeups, .. }, bell) = (&mut *self.state, &self.engine.bell);
        if let Some(sleep) = wakeups.begin_sleep(driver, seen) {
            self.unlocked(|| sleep.wait(bell, Some(timeout)));
            self.state.wakeups.end_sleep(sleep);
        }
    }

    /// Ends a wait that only a departed rank could end: with an error where ranks survive each other, and else by
    /// telling the launcher whom to blame. If another thread may yet end it by cancelling, this gives the time after
    /// which to look again, since a thread can exit or block without waking this one.
    fn end_if_stranded(
        &mut self,
        entry: usize,
        wait_state: &mut WaitState,
    ) -> Result<Option<Duration>> {
        let State { driver, blocked, callers, .. } = &*self.state;
        let (protocol, BlockedCall { call, awaited, .. }) =
            (&driver.endpoint.protocol, blocked.get(entry));
        let mut call = call.name.to_owned();
        let is_stranded = |operation: &Operation| protocol.is_stranded(operation);
        let mut stranded =
            protocol.may_have_stranded().then(|| awaited.blocker(protocol, is_stranded)).flatten();
        if stranded.is_some()
            && matches!(awaited, Awaited::All(_) | Awaited::Any(_))
            && callers.free_threads(blocked) > 0
        {
            stranded = awaited.blocker(protocol, |it| is_stranded(it) && !it.is_cancellable());
            if stranded.is_none() {
                return Ok(Some(THREAD_CHECK_PERIOD));
            }
        }
        let peer = match (awaited.probe(), stranded) {
            (Some(probe), _) if protocol.peers().departure(probe.source).is_some() => {
                if protocol.survives_deaths() {
                    return Err(protocol.probe_lost(probe));
                }
                probe.source
            }
            (_, Some(id)) if protocol.survives_deaths() => {
                self.fail_stranded(id);
                return Ok(None);
            }
            (_, Some(id)) => {
                let operation = &protocol.operations[id];
                if let Some(collective) = collective_call(operation.envelope) {
                    call = collective.numbered(&call);
                }
                operation.peer
            }
            _ => return Ok(None),
        };
        let engine = self.engine;
        self.unlocked(|| engine.tell_launcher(&RankMessage::Stranded { peer, call }));
        wait_state.has_blamed = true;
        Ok(None)
    }
}
