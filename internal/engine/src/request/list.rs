//! Lists to which the engine adds operations as they complete, so that a waiter need not scan its requests.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;
use std::task::{Poll, Waker};

use super::Handle;
use super::many::{different_ranks, until};
use crate::call::Call;
use crate::progress::Awaited;
use crate::protocol::{Owner, Protocol, Subject};
use crate::{Comm, Result};

/// Operations that were complete before they were added: the order of completion, and the key.
type EarlyKeys = BinaryHeap<Reverse<(u64, usize)>>;

/// The keys of chosen operations, in order of completion.
pub struct CompletedList {
    comm: Comm,
    id: u32,
    early: EarlyKeys,
}

impl CompletedList {
    pub fn new(comm: &Comm) -> Result<Self> {
        let id = comm.engine().enter()?.operations.open_list();
        Ok(Self { comm: comm.clone(), id, early: BinaryHeap::new() })
    }

    /// The list will give `key` once, when the operation is complete, unless the handle is dropped first.
    ///
    /// A [poll](Self::poll_next) that is pending is woken if this fails too, since its caller then has that to report.
    pub fn add(&mut self, handle: &Handle, key: usize) -> Result<()> {
        let mut guard = self.comm.engine().enter()?;
        if !Arc::ptr_eq(handle.comm().engine(), self.comm.engine()) {
            guard.operations.wake_future_of_list(self.id);
            return Err(different_ranks());
        }
        match (handle.order(&guard), handle.id()) {
            (Some(order), _) => {
                self.early.push(Reverse((order, key)));
                guard.operations.wake_future_of_list(self.id);
            }
            (None, Some(id)) => {
                guard.operations.set_owner(id, Owner::List { list: self.id, key });
                if guard.may_have_stranded() {
                    guard.operations.note_stranded(id);
                }
            }
            (None, None) => {}
        }
        Ok(())
    }

    /// The key of the operation that completed first. This waits for a completion if `block` names a call.
    pub fn next(&mut self, block: Option<Call>) -> Result<Option<usize>> {
        let (id, early) = (self.id, &mut self.early);
        let first = |protocol: &mut Protocol| take_first(protocol, id, early);
        until(&mut self.comm.engine().enter()?, block, &|_| Awaited::List(id), first)
    }

    /// As [`CompletedList::next`], for a stream.
    pub fn poll_next(&mut self, waker: &Waker, call: Call) -> Poll<Result<usize>> {
        let (id, early) = (self.id, &mut self.early);
        let first = |protocol: &mut Protocol| match take_first(protocol, id, early) {
            Some(key) => Some(Ok(key)),
            None => protocol.operations.check_open().err().map(Err),
        };
        self.comm.engine().poll_future(Subject::List(id), waker, call, first).map(Result::flatten)
    }
}

fn take_first(protocol: &mut Protocol, list: u32, early: &mut EarlyKeys) -> Option<usize> {
    let list = protocol.operations.list(list);
    let is_early =
        early.peek().is_some_and(|Reverse(early)| list.front().is_none_or(|late| early < late));
    if is_early {
        early.pop().map(|Reverse(early)| early.1)
    } else {
        list.pop_front().map(|late| late.1)
    }
}

impl Drop for CompletedList {
    fn drop(&mut self) {
        if let Ok(mut guard) = self.comm.engine().enter_from_any_thread() {
            guard.operations.close_list(self.id);
        }
    }
}
