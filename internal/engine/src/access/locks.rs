//! Taking and giving back the locks on a window's parts.
//!
//! A neighbour takes a free lock in shared memory by itself. Any other request goes to the part's owner, which queues
//! it. While there is a queue, nobody takes the lock by itself, so requests are granted in order and none starves.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;

use rankwire_report::{ContendedLock, MAX_LISTED, WindowWait};
use rustc_hash::FxHashMap;

use super::batch::Sequel;
use super::lock_words::{LockKind, LockWords};
use super::signals::Signal;
use super::wire::{self, Notice};
use super::{Registration, WindowState, Windows};
use crate::error::Result;
use crate::protocol::OperationId;
use crate::transport::Endpoint;

#[derive(Default)]
pub(super) struct Locks {
    /// The ranks that wait for the lock on this rank's part.
    pub queue: VecDeque<(u32, LockKind)>,
    /// The targets whose lock a thread of this rank holds or has asked for, and the other threads that want it.
    pub turns: FxHashMap<u32, VecDeque<OperationId>>,
}

impl Registration {
    /// The lock on the part of `owner`, if that is on this node, and the number by which it knows `taker`.
    fn lock_of(&self, owner: u32, taker: u32) -> Option<(&LockWords, usize)> {
        Some((self.lock_words.get(&owner)?, self.group.rank_of(taker as usize)?))
    }
}

fn wait_for(kind: LockKind) -> WindowWait {
    WindowWait::Lock { is_exclusive: kind == LockKind::Exclusive }
}

/// The taker's side.
impl Windows {
    /// A lock is held by a rank, so its threads take turns. This gives the wait for the turn, if it is not yet due.
    pub fn take_turn(
        &mut self,
        endpoint: &mut Endpoint,
        (window, target): (u64, u32),
        kind: LockKind,
    ) -> Result<Option<OperationId>> {
        Ok(match self.state(window)?.locks.turns.entry(target) {
            Entry::Vacant(entry) => {
                entry.insert(VecDeque::new());
                None
            }
            Entry::Occupied(mut entry) => {
                let operations = &mut endpoint.protocol.operations;
                let id = operations.begin_window_wait(window, target, wait_for(kind));
                entry.get_mut().push_back(id);
                Some(id)
            }
        })
    }

    pub fn pass_turn(&mut self, endpoint: &mut Endpoint, (window, target): (u64, u32)) {
        let Some(state) = self.table.get_mut(&window) else { return };
        match state.locks.turns.get_mut(&target).and_then(VecDeque::pop_front) {
            Some(next) => endpoint.protocol.operations.conclude(next, Ok(0)),
            None => _ = state.locks.turns.remove(&target),
        }
    }

    /// For the thread whose turn it is. It gives `None` if the lock is taken, and else the wait for the owner's answer,
    /// which completes with 1 if the lock is granted. Unless the thread `waits`, the answer may be 0.
    pub fn ask_for_lock(
        &mut self,
        endpoint: &mut Endpoint,
        (window, target): (u64, u32),
        kind: LockKind,
        waits: bool,
    ) -> Result<Option<OperationId>> {
        let own = endpoint.protocol.peers().own();
        if let Some((words, rank)) = self.state(window)?.registration.lock_of(target, own)
            && !endpoint.protocol.is_gone(target)
            && !words.has_queue()
            && words.try_take(rank, kind)
        {
            return Ok(None);
        }
        wire::notify(endpoint, target, window, Notice::Lock { kind, waits })?;
        self.await_signal(endpoint, (window, target), Signal::LockAnswer, wait_for(kind)).map(Some)
    }

    /// Gives a lock back once this rank's accesses to the target are complete, and passes the turn on.
    pub fn unlock(&mut self, endpoint: &mut Endpoint, (window, target): (u64, u32)) -> Result<()> {
        let is_near = self.state(window)?.registration.lock_words.contains_key(&target);
        self.after_accesses(endpoint, target, Sequel::Unlock(window), !is_near)
    }

    pub(super) fn unlock_now(
        &mut self,
        endpoint: &mut Endpoint,
        (window, target): (u64, u32),
    ) -> Result<()> {
        let Some(state) = self.table.get(&window) else { return Ok(()) };
        let notice = match state.registration.lock_of(target, endpoint.protocol.peers().own()) {
            Some((words, rank)) => {
                words.release(rank);
                words.has_queue().then_some(Notice::Unlocked)
            }
            None => Some(Notice::Unlock),
        };
        self.pass_turn(endpoint, (window, target));
        notice.map_or(Ok(()), |notice| wire::notify(endpoint, target, window, notice))
    }
}

/// The owner's side.
impl Windows {
    pub(super) fn handle_lock(
        &mut self,
        endpoint: &mut Endpoint,
        (window, taker): (u64, u32),
        kind: LockKind,
        waits: bool,
    ) -> Result<()> {
        let Some(state) = self.table.get_mut(&window) else {
            return wire::notify(endpoint, taker, window, Notice::NoSuchLock);
        };
        if endpoint.protocol.is_gone(taker) {
            return Ok(());
        }
        if state.locks.queue.len() >= state.registration.group.size() {
            return Err(wire::malformed(taker));
        }
        state.locks.queue.push_back((taker, kind));
        // From now on neighbours wait for this rank too, while it computes.
        if !std::mem::replace(&mut state.registration.is_served, true) {
            self.served_windows += 1;
            endpoint.serves_windows = true;
        }
        self.grant_locks(endpoint, window)?;
        let queue = &mut self.state(window)?.locks.queue;
        if !waits && queue.pop_back_if(|(last, _)| *last == taker).is_some() {
            answer(endpoint, window, taker, false)?;
            self.grant_locks(endpoint, window)?;
        }
        Ok(())
    }

    /// Takes back what `taker` holds of the lock on this rank's part, or has asked for.
    pub(super) fn forget_locks_of(
        &mut self,
        endpoint: &mut Endpoint,
        window: u64,
        taker: u32,
    ) -> Result<()> {
        let Some(state) = self.table.get_mut(&window) else { return Ok(()) };
        let own = endpoint.protocol.peers().own();
        let Some((words, rank)) = state.registration.lock_of(own, taker) else { return Ok(()) };
        words.release(rank);
        state.locks.queue.retain(|&(queued, _)| queued != taker);
        self.grant_locks(endpoint, window)
    }

    pub(super) fn grant_locks(&mut self, endpoint: &mut Endpoint, window: u64) -> Result<()> {
        let Some(WindowState { registration, locks: Locks { queue, .. }, .. }) =
            self.table.get_mut(&window)
        else {
            return Ok(());
        };
        let own = endpoint.protocol.peers().own();
        let words = &registration.lock_words[&own];
        // This comes before the attempt, so a neighbour that releases after it sees that it must say so.
        words.set_queue(true);
        while let Some(&(taker, kind)) = queue.front() {
            let (_, rank) =
                registration.lock_of(own, taker).ok_or_else(|| wire::malformed(taker))?;
            if !words.try_take(rank, kind) {
                self.contended.insert(window);
                return Ok(());
            }
            queue.pop_front();
            answer(endpoint, window, taker, true)?;
        }
        words.set_queue(false);
        self.contended.remove(&window);
        Ok(())
    }

    /// The locks on the parts of rank `own` for which ranks wait.
    pub fn contended_locks(&self, own: u32) -> Vec<ContendedLock> {
        let describe = |&window: &u64| {
            let Registration { lock_words, group, .. } = &self.table[&window].registration;
            let (kind, ranks) = lock_words[&own].holders();
            let holders =
                ranks.into_iter().take(MAX_LISTED).map(|rank| group.world_rank(rank) as u32);
            let mut holders = Vec::from_iter(holders);
            holders.sort_unstable();
            ContendedLock { window, is_exclusive: kind == LockKind::Exclusive, holders }
        };
        self.contended.iter().take(MAX_LISTED).map(describe).collect()
    }
}

fn answer(endpoint: &mut Endpoint, window: u64, taker: u32, is_granted: bool) -> Result<()> {
    let notice = Notice::Signal { signal: Signal::LockAnswer, value: is_granted };
    wire::notify(endpoint, taker, window, notice)
}
