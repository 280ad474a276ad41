//! Lists to which the engine adds operations as they complete, so that a waiter need not scan its requests.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use super::Handle;
use super::many::{different_ranks, until};
use crate::call::Call;
use crate::progress::Awaited;
use crate::protocol::{Owner, Protocol};
use crate::{Comm, Result};

/// The keys of chosen operations, in order of completion.
pub struct CompletedList {
    comm: Comm,
    id: u32,
    /// Operations that were complete before they were added: the order of completion, and the key.
    early: BinaryHeap<Reverse<(u64, usize)>>,
}

impl CompletedList {
    pub fn new(comm: &Comm) -> Result<Self> {
        let id = comm.engine().enter()?.operations.open_list();
        Ok(Self { comm: comm.clone(), id, early: BinaryHeap::new() })
    }

    /// The list will give `key` once, when the operation is complete, unless the handle is dropped first.
    pub fn add(&mut self, handle: &Handle, key: usize) -> Result<()> {
        if !Arc::ptr_eq(handle.comm().engine(), self.comm.engine()) {
            return Err(different_ranks());
        }
        let mut guard = self.comm.engine().enter()?;
        match (handle.order(&guard), handle.id()) {
            (Some(order), _) => self.early.push(Reverse((order, key))),
            (None, Some(id)) => guard.operations.set_owner(id, Owner::List { list: self.id, key }),
            (None, None) => {}
        }
        Ok(())
    }

    /// The key of the operation that completed first. This waits for a completion if `block` names a call.
    pub fn next(&mut self, block: Option<Call>) -> Result<Option<usize>> {
        let (id, early) = (self.id, &mut self.early);
        let first = |protocol: &mut Protocol| {
            let list = protocol.operations.list(id);
            let is_early = early
                .peek()
                .is_some_and(|Reverse(early)| list.front().is_none_or(|late| early < late));
            if is_early {
                early.pop().map(|Reverse(early)| early.1)
            } else {
                list.pop_front().map(|late| late.1)
            }
        };
        until(&mut self.comm.engine().enter()?, block, &|_| Awaited::List(id), first)
    }
}

impl Drop for CompletedList {
    fn drop(&mut self) {
        if let Ok(mut guard) = self.comm.engine().enter() {
            guard.operations.close_list(self.id);
        }
    }
}
