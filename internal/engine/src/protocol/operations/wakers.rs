//! The wakers of futures: for which operation or completed list each is kept, and when it is due.
//!
//! A waker is user code, so nothing here runs or drops one. It is moved to the `woken` queue, or handed to the caller.

use std::collections::VecDeque;
use std::task::Waker;
use std::time::Instant;

use rustc_hash::FxHashSet;

use super::Operations;
use crate::call::Call;
use crate::protocol::operation::{Operation, OperationId, Owner};

/// What a future stands for.
#[derive(Clone, Copy)]
pub(crate) enum Subject {
    Operation(OperationId),
    List(u32),
}

/// A future that was polled in vain, and has not been woken since.
pub(crate) struct PendingFuture {
    waker: Waker,
    subject: Subject,
    pub call: Call,
    pub since: Instant,
}

/// The engine's side of a completed list.
#[derive(Default)]
pub(super) struct List {
    /// The order of completion, and the owner's key.
    pub completed: VecDeque<(u64, usize)>,
    /// Its key among the pending futures.
    pub future: Option<usize>,
    /// Members that a departed rank may hold up for ever. Some may have completed since.
    stranded: FxHashSet<OperationId>,
}

impl Operations {
    /// Has `waker` woken when there is news of `subject` or the engine closes, even if no thread is in the library.
    /// Gives the waker that this replaces.
    #[must_use = "a waker must be dropped outside the lock"]
    pub fn set_waker(
        &mut self,
        subject: Subject,
        waker: Waker,
        call: Call,
        now: Instant,
    ) -> Option<Waker> {
        let known = match subject {
            Subject::Operation(id) => self.future_key(&self[id]),
            Subject::List(list) => self.lists[list as usize].future,
        };
        if let Some(key) = known {
            return Some(std::mem::replace(&mut self.futures[key].waker, waker));
        }
        let key = self.futures.insert(PendingFuture { waker, subject, call, since: now });
        match subject {
            Subject::Operation(id) => self.get_mut(id).owner = Owner::Waker(key),
            Subject::List(list) => self.lists[list as usize].future = Some(key),
        }
        None
    }

    fn future_key(&self, operation: &Operation) -> Option<usize> {
        match operation.owner {
            Owner::Waker(key) => Some(key),
            Owner::List { list, .. } => self.lists[list as usize].future,
            _ => None,
        }
    }

    /// The future that awaits an operation in flight, alone or with the rest of its list.
    pub fn future_of(&self, operation: &Operation) -> Option<&PendingFuture> {
        self.future_key(operation).map(|key| &self.futures[key])
    }

    #[inline(always)]
    pub fn has_futures(&self) -> bool {
        !self.futures.is_empty()
    }

    #[inline(never)]
    pub(super) fn wake(&mut self, key: usize) {
        let PendingFuture { waker, subject, .. } = self.futures.remove(key);
        match subject {
            Subject::Operation(id) => self.get_mut(id).owner = Owner::Caller,
            Subject::List(list) => self.lists[list as usize].future = None,
        }
        self.woken.push(waker);
    }

    /// Wakes the future of an operation that is not complete, but needs a poll to go on.
    pub fn wake_future_of(&mut self, id: OperationId) {
        if let Some(key) = self.future_key(&self[id]) {
            self.wake(key);
        }
    }

    pub fn wake_future_of_list(&mut self, list: u32) {
        if let Some(key) = self.lists[list as usize].future {
            self.wake(key);
        }
    }

    pub fn wake_all_futures(&mut self) {
        for key in Vec::from_iter(self.futures.iter().map(|(key, _)| key)) {
            self.wake(key);
        }
    }

    /// Has the next poll look at an operation that a departed rank holds up, or at the collective that it is a step of.
    /// Until that poll the request can still be cancelled.
    #[cold]
    pub fn note_stranded(&mut self, id: OperationId) {
        match self.in_flight(id).map(|operation| operation.owner) {
            Some(Owner::Task(task)) => self.note_stranded(task),
            Some(Owner::List { list, .. }) => {
                self.lists[list as usize].stranded.insert(id);
                self.wake_future_of_list(list);
            }
            Some(_) => self.wake_future_of(id),
            None => {}
        }
    }

    /// The members in flight that [`Operations::note_stranded`] has named since the last call.
    pub fn take_stranded(&mut self, wanted: u32) -> Vec<OperationId> {
        let stranded = std::mem::take(&mut self.lists[wanted as usize].stranded);
        let is_member =
            |it: &Operation| matches!(it.owner, Owner::List { list, .. } if list == wanted);
        stranded.into_iter().filter(|&id| self.in_flight(id).is_some_and(is_member)).collect()
    }

    #[inline(always)]
    pub fn has_woken(&self) -> bool {
        !self.woken.is_empty()
    }

    pub fn take_woken(&mut self) -> Vec<Waker> {
        std::mem::take(&mut self.woken)
    }
}
