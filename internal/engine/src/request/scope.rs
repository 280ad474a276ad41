//! Scopes, in which non-blocking calls may borrow their memory.

use std::marker::PhantomData;

use crate::call::Call;
use crate::comm::Comm;
use crate::error::Result;
use crate::progress::{Awaited, Wait};

/// Lends slices to non-blocking calls, until the end of [`Comm::scope`].
#[derive(Debug)]
pub struct Scope<'scope, 'env: 'scope> {
    pub(crate) comm: &'scope Comm,
    pub(crate) id: u32,
    /// Both lifetimes are invariant, so that neither a shorter borrow can be lent nor a request escape.
    lifetimes: PhantomData<(&'scope mut &'scope (), &'env mut &'env ())>,
}

/// Takes the memory back from the engine however the scope is left.
struct Reclaim<'a> {
    comm: &'a Comm,
    id: u32,
}

impl Drop for Reclaim<'_> {
    fn drop(&mut self) {
        if let Ok(mut guard) = self.comm.engine().enter() {
            guard.end_scope(self.id);
        }
    }
}

impl Comm {
    /// Runs `body`, whose non-blocking calls may borrow memory, and takes it back from the engine on every path.
    ///
    /// If `body` succeeds, this waits for its requests. Otherwise receives are cancelled, and sends go on from a copy.
    pub fn scope<'env, T>(
        &'env self,
        call: Call,
        body: impl for<'scope> FnOnce(&'scope Scope<'scope, 'env>) -> Result<T>,
    ) -> Result<T> {
        let id = self.engine().enter()?.operations.begin_scope();
        let reclaim = Reclaim { comm: self, id };
        let value = body(&Scope { comm: self, id, lifetimes: PhantomData })?;
        let _slice = self.engine().slice(call);
        let mut guard = self.engine().enter()?;
        let waited = guard.block(Wait::new(call, &|_| Awaited::Scope(id)), |protocol| {
            protocol.operations.is_scope_complete(id).then_some(())
        });
        std::mem::forget(reclaim);
        let unseen = guard.end_scope(id);
        drop(guard);
        waited.and(unseen.map_or(Ok(value), Err))
    }
}
