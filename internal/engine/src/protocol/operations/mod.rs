//! The table of operations, and who is told when one completes.
//!
//! A free entry stays built, so that starting an operation writes only what differs: moving a whole one in and out
//! costs as much as the rest of a small message.

mod tasks;
mod wakers;

use std::collections::VecDeque;
use std::ops::Index;
use std::task::Waker;

use rankwire_device::Envelope;
use rankwire_report::WindowWait;
use rustc_hash::FxHashMap;
use slab::Slab;
use wakers::List;
pub(crate) use wakers::{PendingFuture, Subject};

use super::matcher::ANY_PEER;
use super::operation::{
    Cancellation, DeferredDrop, Flags, Operation, OperationId, Outcome, Owner, Stage, Turn,
};
use crate::buffer::{HeldBuffer, Storage};
use crate::error::{Error, ErrorKind, Result};

/// The requests of one scope.
struct ScopeTally {
    unfinished: usize,
    /// What completed up to here belongs to an earlier scope with the same number.
    began: u64,
    /// The first failure among requests that nobody waited for.
    error: Option<Error>,
}

#[derive(Default)]
pub(crate) struct Operations {
    entries: Vec<Operation>,
    free: Vec<OperationId>,
    unfinished: usize,
    unfinished_sends: usize,
    unfinished_tasks: usize,
    completions: u64,
    /// Counts what a thread that waits for operations must look at.
    changes: u64,
    /// The peer of the first operation to complete since [`Operations::take_first_heard`].
    first_heard: Option<u32>,
    /// Why nothing moves any more, once the engine is closed.
    failure: Option<Error>,

    lists: Slab<List>,
    scopes: Slab<ScopeTally>,
    futures: Slab<PendingFuture>,
    /// May name a task again that has been advanced since.
    ready_tasks: VecDeque<OperationId>,
    /// The non-blocking tasks, by context and sequence number.
    numbered_tasks: FxHashMap<(u64, u32), OperationId>,
    /// The peers for which an operation of [`Owner::Windows`] has completed, or from which a request has come.
    window_news: VecDeque<u32>,
    /// Whether agreements or revocations have something to look at.
    has_recovery_news: bool,
    /// These two hold user code, which a thread runs once it has let go of the lock.
    woken: Vec<Waker>,
    deferred_drops: Vec<DeferredDrop>,
}

impl Index<OperationId> for Operations {
    type Output = Operation;

    #[inline(always)]
    fn index(&self, id: OperationId) -> &Operation {
        debug_assert!(self.entries[id as usize].stage != Stage::Free);
        &self.entries[id as usize]
    }
}

/// From beginning to end.
impl Operations {
    #[inline(always)]
    pub(super) fn get_mut(&mut self, id: OperationId) -> &mut Operation {
        debug_assert!(self.entries[id as usize].stage != Stage::Free);
        &mut self.entries[id as usize]
    }

    /// The buffer is made last, so that it goes from registers into its entry, rather than through the stack.
    #[inline(always)]
    pub(super) fn begin(
        &mut self,
        stage: Stage,
        owner: Owner,
        peer: u32,
        envelope: Envelope,
        buffer: impl FnOnce() -> HeldBuffer,
    ) -> (OperationId, &mut Operation) {
        self.unfinished += 1;
        self.unfinished_sends += usize::from(stage.is_sending());
        let id = self.free.pop().unwrap_or_else(|| self.grow());
        let (operation, buffer) = (&mut self.entries[id as usize], buffer());
        (operation.stage, operation.owner, operation.peer) = (stage, owner, peer);
        (operation.len, operation.moved, operation.cleared) = (buffer.len() as u64, 0, 0);
        (operation.envelope, operation.flags) = (envelope, Flags::default());
        operation.buffer.replace_plain(buffer);
        (id, operation)
    }

    #[cold]
    fn grow(&mut self) -> OperationId {
        self.entries.push(Operation::free());
        self.entries.len() as OperationId - 1
    }

    /// Starts work with no buffer, which [`Operations::conclude`] ends.
    #[inline]
    pub fn begin_work(&mut self, stage: Stage, peer: u32) -> OperationId {
        self.begin(stage, Owner::Caller, peer, Envelope::default(), HeldBuffer::nothing).0
    }

    /// The next number in the order of completion.
    #[inline]
    pub fn next_order(&mut self) -> u64 {
        self.completions += 1;
        self.completions
    }

    /// From here on the operation's buffer is not touched.
    #[inline(always)]
    pub(super) fn complete(&mut self, id: OperationId) {
        self.unfinished_sends -= usize::from(self[id].stage.is_sending());
        self.complete_after(id, |_| {});
    }

    /// Takes an operation's last step and completes it, with one look-up. It does not count a send as finished.
    #[inline(always)]
    pub(super) fn complete_after(&mut self, id: OperationId, step: impl FnOnce(&mut Operation)) {
        let operation = &mut self.entries[id as usize];
        step(operation);
        self.completions += 1;
        self.unfinished -= 1;
        self.changes += 1;
        let (owner, scope, peer) = (operation.owner, operation.scope, operation.peer);
        let order = self.completions;
        operation.stage = Stage::Complete(order);
        if let Some(tally) = scope.and_then(|scope| self.scopes.get_mut(scope as usize)) {
            tally.unfinished -= 1;
        }
        if self.first_heard.is_none() && peer != ANY_PEER {
            self.first_heard = Some(peer);
        }
        match owner {
            Owner::Caller => {}
            Owner::Waker(key) => self.wake(key),
            Owner::List { list, key } => {
                let list = &mut self.lists[list as usize];
                list.completed.push_back((order, key));
                if let Some(future) = list.future {
                    self.wake(future);
                }
            }
            Owner::Task(task) => self.wake_task(task),
            Owner::Windows(peer) => self.note_window_news(peer),
            Owner::Agreements => self.note_recovery_news(),
            Owner::Nobody => self.free_detached(id),
        }
    }

    pub(super) fn fail(&mut self, id: OperationId, error: Error) {
        let operation = self.get_mut(id);
        (operation.error, operation.len) = (Some(error), 0);
        self.complete(id);
    }

    /// Completes a send of which the receiver has taken all that it wants.
    pub(super) fn complete_send(&mut self, id: OperationId) {
        match self[id].flags.cancellation {
            Cancellation::None => self.complete(id),
            // The reply will say whether the receiver took the message or threw it away.
            Cancellation::Asked => {}
            Cancellation::Granted => self.cancel(id),
        }
    }

    pub(super) fn cancel(&mut self, id: OperationId) {
        self.fail(id, Error::new(ErrorKind::Cancelled, "the request was cancelled"));
    }

    /// Completes work that has no buffer, with a count of bytes or an error.
    pub fn conclude(&mut self, id: OperationId, result: Result<u64>) {
        match result {
            Ok(len) => {
                self.get_mut(id).len = len;
                self.complete(id);
            }
            Err(error) => self.fail(id, error),
        }
    }

    /// Frees a complete operation. The status's source is a world rank.
    #[inline(always)]
    pub fn take(&mut self, id: OperationId) -> Outcome {
        let outcome = self[id].outcome();
        self.free(id);
        outcome
    }

    /// Takes the bytes that a complete growing receive allocated.
    pub fn take_bytes(&mut self, id: OperationId) -> Vec<u8> {
        self.take_storage(id).into_bytes()
    }

    /// As [`Operations::take_bytes`], for a receive of bytes or of values.
    pub fn take_storage(&mut self, id: OperationId) -> Storage {
        self.get_mut(id).take_buffer().into_storage()
    }

    /// Lets an operation finish alone. `keep` is dropped when it has.
    #[inline(always)]
    pub fn detach(&mut self, id: OperationId, keep: Option<DeferredDrop>) {
        self.set_owner(id, Owner::Nobody);
        self.get_mut(id).keep = keep;
        if self.is_complete(id) {
            self.free_detached(id);
        }
    }

    #[inline(always)]
    fn free_detached(&mut self, id: OperationId) {
        if self[id].error.is_some() || self[id].keep.is_some() {
            self.record_detached_error(id);
        }
        self.free(id);
    }

    #[cold]
    fn record_detached_error(&mut self, id: OperationId) {
        let operation = &mut self.entries[id as usize];
        self.deferred_drops.extend(operation.keep.take());
        if let Some(error) = operation.error.take()
            && error.kind() != ErrorKind::Cancelled
            && let Some(tally) = operation.scope.and_then(|id| self.scopes.get_mut(id as usize))
            && operation.order() > Some(tally.began)
        {
            tally.error.get_or_insert(error);
        }
    }

    #[inline(always)]
    fn free(&mut self, id: OperationId) {
        #[cold]
        fn reset(operation: &mut Operation) {
            *operation = Operation::free();
        }
        let operation = self.get_mut(id);
        if operation.error.is_some() || !operation.buffer.is_plain() {
            reset(operation);
        }
        operation.buffer.forget_plain();
        (operation.stage, operation.scope) = (Stage::Free, None);
        self.free.push(id);
    }

    /// Stops all movement for good. Every blocked call, and every later one, returns the first such `error`.
    #[cold]
    pub fn close(&mut self, error: Error) {
        self.failure.get_or_insert(error);
        self.changes += 1;
        self.wake_all_futures();
    }
}

/// Looking.
impl Operations {
    #[inline(always)]
    pub fn failure(&self) -> Option<&Error> {
        self.failure.as_ref()
    }

    #[inline]
    pub fn check_open(&self) -> Result<()> {
        self.failure().map_or(Ok(()), |error| Err(error.clone()))
    }

    #[inline]
    pub fn is_complete(&self, id: OperationId) -> bool {
        self[id].order().is_some()
    }

    /// `None` for any number but that of an operation in flight.
    pub fn in_flight(&self, id: OperationId) -> Option<&Operation> {
        let operation = self.entries.get(id as usize)?;
        (operation.stage != Stage::Free && operation.order().is_none()).then_some(operation)
    }

    /// Whether an operation's memory may still be read or written. A closed engine touches none, but work that has
    /// begun outside its lock goes on.
    pub fn uses_memory(&self, id: OperationId) -> bool {
        self.in_flight(id).is_some_and(|operation| {
            self.failure.is_none()
                || matches!(
                    operation.stage,
                    Stage::External | Stage::Background | Stage::Task(Turn::WithCaller)
                )
        })
    }

    pub fn in_flight_where(&self, wanted: impl Fn(&Operation) -> bool) -> Vec<OperationId> {
        let ids = 0..if self.unfinished > 0 { self.entries.len() as OperationId } else { 0 };
        ids.filter(|&id| self.in_flight(id).is_some_and(&wanted)).collect()
    }

    #[inline(always)]
    pub fn unfinished(&self) -> usize {
        self.unfinished
    }

    pub fn unfinished_sends(&self) -> usize {
        self.unfinished_sends
    }

    #[inline(always)]
    pub fn unfinished_tasks(&self) -> usize {
        self.unfinished_tasks
    }

    #[inline(always)]
    pub(super) fn changes(&self) -> u64 {
        self.changes
    }

    pub fn take_first_heard(&mut self) -> Option<u32> {
        self.first_heard.take()
    }
}

/// Owners, completed lists and scopes.
impl Operations {
    /// A waker that is replaced is woken, since dropping it here would run user code under the lock.
    #[inline(always)]
    pub fn set_owner(&mut self, id: OperationId, owner: Owner) {
        if let Owner::Waker(key) = self[id].owner {
            self.wake(key);
        }
        self.get_mut(id).owner = owner;
    }

    /// Whether a completion must be acted on at once, even while no thread waits.
    #[inline(always)]
    pub fn are_watched(&self) -> bool {
        self.unfinished_tasks > 0 || self.has_futures()
    }

    pub fn open_list(&mut self) -> u32 {
        self.lists.insert(List::default()) as u32
    }

    /// The order of completion and the key of each operation that has completed to this list.
    pub fn list(&mut self, list: u32) -> &mut VecDeque<(u64, usize)> {
        &mut self.lists[list as usize].completed
    }

    pub fn members_of_list(&self, wanted: u32) -> Vec<OperationId> {
        self.in_flight_where(|it| matches!(it.owner, Owner::List { list, .. } if list == wanted))
    }

    pub fn close_list(&mut self, list: u32) {
        self.members_of_list(list).into_iter().for_each(|id| self.set_owner(id, Owner::Caller));
        self.wake_future_of_list(list);
        self.lists.remove(list as usize);
    }

    pub fn begin_scope(&mut self) -> u32 {
        let tally = ScopeTally { unfinished: 0, began: self.completions, error: None };
        self.scopes.insert(tally) as u32
    }

    /// Counts an operation towards the end of a scope.
    #[inline]
    pub fn enlist(&mut self, id: OperationId, scope: u32) {
        let operation = &mut self.entries[id as usize];
        operation.scope = Some(scope);
        self.scopes[scope as usize].unfinished += usize::from(operation.order().is_none());
    }

    #[inline]
    pub fn is_scope_complete(&self, scope: u32) -> bool {
        self.scopes[scope as usize].unfinished == 0
    }

    /// Gives the operations that are still in flight, and the first error that nobody saw.
    #[inline]
    pub(super) fn end_scope(&mut self, scope: u32) -> (Vec<OperationId>, Option<Error>) {
        let tally = self.scopes.remove(scope as usize);
        let mut left = Vec::new();
        if tally.unfinished > 0 {
            left = self.in_flight_where(|operation| operation.scope == Some(scope));
            left.iter().for_each(|&id| self.get_mut(id).scope = None);
        }
        (left, tally.error)
    }

    pub fn defer_drop(&mut self, item: DeferredDrop) {
        self.deferred_drops.push(item);
    }

    #[inline(always)]
    pub fn has_deferred_drops(&self) -> bool {
        !self.deferred_drops.is_empty()
    }

    pub fn take_deferred_drops(&mut self) -> Vec<DeferredDrop> {
        std::mem::take(&mut self.deferred_drops)
    }
}

/// Windows.
impl Operations {
    pub fn begin_window_wait(&mut self, window: u64, peer: u32, wait: WindowWait) -> OperationId {
        let envelope = Envelope { context: window, ..Envelope::default() };
        self.begin(Stage::Window(wait), Owner::Caller, peer, envelope, HeldBuffer::nothing).0
    }

    /// Whether a wait on a window, or an agreement, needs a message from `peer` for which no receive is posted.
    pub(super) fn waits_unposted_for(&self, peer: u32) -> bool {
        self.entries.iter().any(|it| {
            matches!(it.stage, Stage::Window(_) | Stage::Agreement)
                && [peer, ANY_PEER].contains(&it.peer)
        })
    }

    #[inline(never)]
    pub(super) fn note_window_news(&mut self, peer: u32) {
        if self.window_news.back() != Some(&peer) {
            self.window_news.push_back(peer);
        }
    }

    #[inline(always)]
    pub fn has_window_news(&self) -> bool {
        !self.window_news.is_empty()
    }

    pub fn pop_window_news(&mut self) -> Option<u32> {
        self.window_news.pop_front()
    }
}

/// Recovery.
impl Operations {
    /// Moves a transfer, with its buffer, to a new operation that nobody owns.
    pub(super) fn split_off(&mut self, id: OperationId) -> OperationId {
        let Operation { stage, peer, envelope, flags, len, moved, cleared, wanted, .. } = self[id];
        let buffer = self.get_mut(id).take_buffer();
        let (new, rest) = self.begin(stage, Owner::Nobody, peer, envelope, || buffer);
        (rest.flags, rest.len, rest.moved) = (flags, len, moved);
        (rest.cleared, rest.wanted) = (cleared, wanted);
        new
    }

    #[inline]
    pub(super) fn note_recovery_news(&mut self) {
        self.has_recovery_news = true;
    }

    #[inline(always)]
    pub fn has_recovery_news(&self) -> bool {
        self.has_recovery_news
    }

    pub(super) fn take_recovery_news(&mut self) -> bool {
        std::mem::take(&mut self.has_recovery_news)
    }
}
