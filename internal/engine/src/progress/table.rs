//! The table of operations. A free entry stays built, so that starting an operation writes only what differs: moving a
//! whole one in and out costs as much as the rest of a small message.

use std::ops::{Index, IndexMut};

use super::operation::{Operation, OperationId, Stage};

#[derive(Default)]
pub(crate) struct Table {
    entries: Vec<Operation>,
    free: Vec<OperationId>,
}

impl Table {
    /// An entry with no buffer, error, listeners or scope. Its other fields are for the caller to set.
    #[inline(always)]
    pub fn allocate(&mut self) -> (OperationId, &mut Operation) {
        let id = self.free.pop().unwrap_or_else(|| self.grow());
        (id, &mut self.entries[id as usize])
    }

    #[cold]
    fn grow(&mut self) -> OperationId {
        self.entries.push(Operation::free());
        self.entries.len() as OperationId - 1
    }

    /// The entry must keep no litter.
    #[inline(always)]
    pub fn free(&mut self, id: OperationId) {
        let operation = &mut self.entries[id as usize];
        if operation.error.is_some()
            || operation.listeners.is_some()
            || !operation.buffer.is_plain()
        {
            reset(operation);
        }
        operation.buffer.forget_plain();
        (operation.stage, operation.scope) = (Stage::Free, None);
        self.free.push(id);
    }

    pub fn get(&self, id: usize) -> Option<&Operation> {
        self.entries.get(id).filter(|operation| operation.stage != Stage::Free)
    }

    pub fn iter(&self) -> impl Iterator<Item = (usize, &Operation)> {
        self.entries.iter().enumerate().filter(|(_, operation)| operation.stage != Stage::Free)
    }
}

#[cold]
fn reset(operation: &mut Operation) {
    *operation = Operation::free();
}

impl Index<usize> for Table {
    type Output = Operation;

    #[inline(always)]
    fn index(&self, id: usize) -> &Operation {
        debug_assert!(self.entries[id].stage != Stage::Free);
        &self.entries[id]
    }
}

impl IndexMut<usize> for Table {
    #[inline(always)]
    fn index_mut(&mut self, id: usize) -> &mut Operation {
        debug_assert!(self.entries[id].stage != Stage::Free);
        &mut self.entries[id]
    }
}
