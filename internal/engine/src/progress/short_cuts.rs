//! How the endpoint's short cuts take the lock. They skip the hand-over, since they leave nothing for another thread.

use std::time::Instant;

use super::blocked::{Awaited, Wait};
use super::driver::Driver;
use super::engine::{Engine, EngineGuard, State};
use super::lock::{self, Guard};
use super::wait_policy::Pause;
use crate::access::Windows;
use crate::buffer::{Element, HeldBuffer};
use crate::call::Call;
use crate::error::Result;
use crate::protocol::{OperationId, Pattern};
use crate::status::Status;
use crate::transport::{Endpoint, Expected};

/// What the short cut of a blocking receive has come to.
pub(crate) enum DirectReceive<'a> {
    /// The status's source is a world rank.
    Done(Status),
    /// The receive must go the ordinary way, with the lock still held. It may have been idle since some time.
    Declined(EngineGuard<'a>, Option<Instant>),
}

/// A blocking receive that has outlasted its first spin, and is still not posted.
#[derive(Clone, Copy)]
struct LongReceive {
    /// Its entry among the blocked calls.
    entry: usize,
    idle_since: Instant,
}

impl Engine {
    #[inline(always)]
    fn lock_briefly(&self) -> Option<Guard<'_, State>> {
        let state = self.lock_if_admitted()?;
        // Only an ordinary call drops the buffers of requests that were given up.
        (!state.driver.endpoint.protocol.operations.has_deferred_drops()).then_some(state)
    }

    /// Takes the lock for a change that leaves nothing to hand over.
    #[inline(always)]
    pub fn briefly<T>(&self, change: impl FnOnce(&mut Endpoint) -> Option<T>) -> Option<T> {
        change(&mut self.lock_briefly()?.driver.endpoint)
    }

    /// As [`Engine::briefly`], with the rank's windows.
    #[inline(always)]
    pub fn briefly_with_windows<T>(
        &self,
        change: impl FnOnce(&mut Windows, &Endpoint) -> Option<T>,
    ) -> Option<T> {
        let mut state = self.lock_briefly()?;
        let Driver { windows, endpoint, .. } = &mut state.driver;
        let changed = change(windows, endpoint);
        lock::unlock_inline(state);
        changed
    }

    /// As [`Endpoint::try_post`].
    #[inline(always)]
    pub fn try_post(
        &self,
        pattern: Pattern,
        element: Element,
        scope: Option<u32>,
        buffer: impl FnOnce() -> HeldBuffer,
    ) -> Option<OperationId> {
        let State { driver: Driver { endpoint, .. }, wakeups, .. } = &mut *self.lock_briefly()?;
        let id = endpoint.try_post(pattern, element, wakeups.hears_offers(), buffer)?;
        scope.inspect(|&scope| endpoint.protocol.operations.enlist(id, scope));
        Some(id)
    }

    /// Waits for a neighbour's message without posting a receive, for as long as a wait would poll. After milliseconds
    /// little of the library is left in the caches, and this way out of the wait is by far the shortest.
    #[inline(always)]
    pub fn receive_directly(
        &self,
        expected: Expected,
        buffer: &mut HeldBuffer,
        call: Call,
    ) -> Result<DirectReceive<'_>> {
        let (mut state, mut long) = (self.lock()?, None);
        let status = loop {
            let State { driver: Driver { endpoint, .. }, wakeups, wait_policy, .. } = &mut *state;
            // A spin holds the lock, which another waiting thread needs.
            if wakeups.waiting_threads() > 0 || endpoint.protocol.operations.has_deferred_drops() {
                break None;
            }
            let mut polls = wait_policy.direct_polls(endpoint);
            let allowance = polls;
            if let Some(status) = endpoint.try_receive(expected, buffer, &mut polls) {
                if polls < allowance {
                    wait_policy.note_spin(true);
                }
                break Some(status);
            }
            let has_spun_in_vain = allowance > 0 && polls == 0;
            if !has_spun_in_vain || !yield_once(&mut state, expected.pattern, call, &mut long) {
                break None;
            }
        };
        let Some(status) = status else {
            long.inspect(|long| state.blocked.remove(long.entry, None));
            return Ok(DirectReceive::Declined(self.guard(state), long.map(|it| it.idle_since)));
        };
        long.inspect(|long| state.blocked.remove_charged(long.entry));
        // All that can be left to hand over is credit for the sender.
        if state.driver.endpoint.protocol.has_frames() {
            drop(self.guard(state));
        }
        Ok(DirectReceive::Done(status))
    }
}

/// Says whether the receive may go on polling. Meanwhile the rank counts as outside the library for the wake rule, and
/// as blocked for reports.
#[inline(never)]
fn yield_once(
    state: &mut Guard<'_, State>,
    pattern: Pattern,
    call: Call,
    long: &mut Option<LongReceive>,
) -> bool {
    let (State { driver, wait_policy, blocked, .. }, now) = (&mut **state, Instant::now());
    let idle_since = long.map_or(now, |long| long.idle_since);
    // A wildcard's waiting is put down to the peer that ends it, which only the ordinary way knows.
    if pattern.sole_source().is_none()
        || !driver.endpoint.may_only_watch_rings()
        || wait_policy.pause(idle_since, now) != Pause::Yield
    {
        return false;
    }
    blocked.note_waiting(now, pattern.sole_source());
    long.get_or_insert_with(|| LongReceive {
        entry: blocked.insert(Wait::new(call, &|_| Awaited::Probe(pattern)), now),
        idle_since,
    });
    // This is forgotten again if the yield finds that nobody wanted the core.
    wait_policy.note_spin(false);
    Guard::unlocked(state, std::thread::yield_now);
    // If another thread wanted the core, the ordinary way lets it have more.
    state.wait_policy.end_yield(now, Instant::now()) > 0
}
