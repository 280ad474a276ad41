//! An operation in flight, without the type of its buffer.

use std::borrow::Cow;
use std::mem::ManuallyDrop;
use std::task::Waker;
use std::time::Instant;

use crate::buffer::Storage;
use crate::call::Call;
use crate::progress::{Engine, Task};
use crate::protocol::{
    ANY_PEER, DeferredDrop, OperationId, Operations, Outcome, Protocol, Stage, Subject,
};
use crate::transport::Endpoint;
use crate::{Comm, Error, ErrorKind, Result, Status};

/// An operation in flight. Dropping the handle cancels a receive, or discards its data; any other operation goes on.
pub struct Handle {
    comm: Cow<'static, Comm>,
    state: HandleState,
}

#[derive(Clone, Copy)]
pub(crate) enum HandleState {
    /// The operation was complete when it began, and has this place in the order of completion.
    Done(u64),
    Live(OperationId),
    /// The handle has freed the operation, or left it to the engine.
    Released,
}

impl Handle {
    #[inline(always)]
    pub(crate) fn new(comm: &Comm, state: HandleState) -> Self {
        Self { comm: comm.retain(), state }
    }

    #[inline(always)]
    pub(crate) fn live(comm: &Comm, id: OperationId) -> Self {
        Self::new(comm, HandleState::Live(id))
    }

    /// Whether the operation was complete when it began, or has been finished.
    #[inline]
    pub fn is_spent(&self) -> bool {
        self.id().is_none()
    }

    /// Moves the operation to a new handle, and leaves this handle with none.
    pub(super) fn take(&mut self) -> Self {
        Self {
            comm: self.comm.clone(),
            state: std::mem::replace(&mut self.state, HandleState::Released),
        }
    }

    #[inline]
    pub fn comm(&self) -> &Comm {
        &self.comm
    }

    #[inline]
    pub(crate) fn id(&self) -> Option<OperationId> {
        if let HandleState::Live(id) = self.state { Some(id) } else { None }
    }

    /// The operation's place in the order of completion, if it is complete. One whose wait is interrupted comes last.
    #[inline]
    pub(super) fn order(&self, protocol: &Protocol) -> Option<u64> {
        match self.state {
            HandleState::Live(id) => protocol.operations[id]
                .order()
                .or_else(|| protocol.interruption(id).map(|_| u64::MAX)),
            HandleState::Done(order) => Some(order),
            HandleState::Released => Some(0),
        }
    }

    /// Makes some progress, and says whether [`Handle::wait`] would now return at once.
    pub fn test(&self) -> bool {
        let (Some(id), Ok(mut guard)) = (self.id(), self.comm.engine().enter()) else {
            return true;
        };
        guard.poll_operation(id)
    }

    /// As [`Handle::test`], for a future. If it gives false, `waker` is woken when the next poll is due, even if no
    /// thread is in the library then. Only the last waker counts, and the handle must not be in a completed list.
    pub fn poll(&self, waker: &Waker, call: Call) -> bool {
        let Some(id) = self.id() else { return true };
        let is_over = |protocol: &mut Protocol| {
            let operations = &protocol.operations;
            (operations.is_complete(id) || operations.failure().is_some()).then_some(())
        };
        self.comm.engine().poll_future(Subject::Operation(id), waker, call, is_over).is_ready()
    }

    /// How the operation ended, if it has. This makes no progress.
    pub fn peek(&self) -> Option<Outcome> {
        let Some(id) = self.id() else { return Some(Outcome::AT_ONCE) };
        let guard = self.comm.engine().enter().ok()?;
        if let Err(error) = guard.check_not_interrupted(id) {
            return Some(Outcome { error: Some(error), ..Outcome::AT_ONCE });
        }
        let operation = &guard.operations[id];
        operation.order().map(|_| self.comm.localise_outcome(operation.outcome()))
    }

    /// The death that ends the wait for a wildcard receive, and leaves it posted, by the rules of ULFM.
    pub fn interruption(&self) -> Option<Error> {
        let id = self.id()?;
        self.comm.engine().enter().ok()?.check_not_interrupted(id).err()
    }

    /// Waits until the operation is complete or the deadline has passed, and says which.
    pub fn wait_until(&self, deadline: Option<Instant>, call: Call) -> Result<bool> {
        let _slice = self.comm.engine().slice(call);
        let Some(id) = self.id() else { return Ok(true) };
        self.comm.engine().enter()?.wait_for_shared(id, deadline, call)
    }

    /// As [`Handle::wait_until`], for an operation that serves a call on `comm` from outside it. A revocation of `comm`
    /// cancels the operation, and ends this wait.
    pub(crate) fn wait_or_cancel_with(
        &self,
        comm: &Comm,
        deadline: Option<Instant>,
        call: Call,
    ) -> Result<bool> {
        let Some(id) = self.id() else { return Ok(true) };
        self.comm.engine().enter()?.wait_or_cancel_with(id, comm.context(), deadline, call)
    }

    /// Frees an operation that has succeeded already, and gives its status. Any other needs [`Handle::finish`].
    #[inline(always)]
    pub fn finish_directly(&mut self) -> Option<Status> {
        let id = self.id()?;
        let status = self.comm.engine().briefly(
            #[inline(always)]
            |endpoint| endpoint.try_take(id),
        )?;
        self.state = HandleState::Released;
        Some(self.comm.localise(status))
    }

    /// Waits, and frees the operation. After an error the operation may be unfinished, and the handle stays valid.
    #[inline]
    pub fn finish(&mut self, call: Call) -> Result<Outcome> {
        match self.finish_directly() {
            Some(status) => Ok(Outcome { status, error: None }),
            None => self.finish_with(call, |_, _| ()).map(|(outcome, ())| outcome),
        }
    }

    /// As [`Handle::finish`], with the bytes that a growing receive allocated or that a send owned.
    pub fn finish_vec(&mut self, call: Call) -> Result<(Outcome, Vec<u8>)> {
        self.finish_with(call, Operations::take_bytes)
    }

    /// As [`Handle::finish_vec`], for a receive of bytes or of values.
    pub(super) fn finish_storage(&mut self, call: Call) -> Result<(Outcome, Storage)> {
        self.finish_with(call, Operations::take_storage)
    }

    #[inline]
    fn finish_with<T: Default>(
        &mut self,
        call: Call,
        last: impl FnOnce(&mut Operations, OperationId) -> T,
    ) -> Result<(Outcome, T)> {
        let _slice = self.comm.engine().slice(call);
        let Some(id) = self.id() else { return Ok((Outcome::AT_ONCE, T::default())) };
        let mut guard = self.comm.engine().enter()?;
        guard.wait_for(id, call, None)?;
        let taken = last(&mut guard.operations, id);
        self.state = HandleState::Released;
        Ok((self.comm.localise_outcome(guard.operations.take(id)), taken))
    }

    /// As [`Handle::finish`], where an error of the operation is an error of the call.
    #[inline]
    pub fn wait(mut self, call: Call) -> Result<Status> {
        self.finish(call)?.into_result()
    }

    /// Cancels a receive or a send that is not matched, unless the send is on its way eagerly; it then ends with
    /// [`ErrorKind::Cancelled`]. Anything else goes on.
    pub fn cancel(&self) {
        if let (Some(id), Ok(mut guard)) = (self.id(), self.comm.engine().enter()) {
            guard.cancel(id);
        }
    }

    /// Lets the operation finish alone, even if it is a receive, and then drops `keep`.
    pub fn detach(mut self, keep: Box<dyn Send>) {
        self.release(false, || Some(keep));
    }

    /// Gives the operation up. `keep` is asked for the owner of its memory only if the engine still uses that.
    #[inline]
    pub(super) fn release(
        &mut self,
        cancel_receive: bool,
        keep: impl FnOnce() -> Option<DeferredDrop>,
    ) {
        if let HandleState::Live(id) = std::mem::replace(&mut self.state, HandleState::Released) {
            self.give_up(id, cancel_receive, keep);
        }
    }

    /// Lets the operation finish alone. Its scope, not the handle, keeps its memory valid.
    #[inline(always)]
    pub(super) fn leave_to_scope(&mut self) {
        if let HandleState::Live(id) = std::mem::replace(&mut self.state, HandleState::Released) {
            leave_to_scope(&self.comm, id);
        }
    }

    #[inline(never)]
    fn give_up(
        &self,
        id: OperationId,
        cancel_receive: bool,
        keep: impl FnOnce() -> Option<DeferredDrop>,
    ) {
        let Ok(mut guard) = self.comm.engine().enter_from_any_thread() else {
            // In a forked child nothing is freed.
            let _ = ManuallyDrop::new(keep());
            return;
        };
        // The end of its scope waits for a receive into borrowed memory, even if the request has been mapped.
        let operation = &guard.operations[id];
        if cancel_receive && operation.stage.is_receiving() && operation.scope.is_none() {
            guard.abandon(id);
        } else {
            let keep = guard.operations.uses_memory(id).then(keep).flatten();
            guard.operations.detach(id, keep);
        }
    }
}

#[inline(never)]
fn leave_to_scope(comm: &Comm, id: OperationId) {
    let engine = comm.engine();
    let detach = |protocol: &mut Protocol| {
        protocol.operations.detach(id, None);
        Some(())
    };
    if engine.briefly(|endpoint| detach(&mut endpoint.protocol)).is_none()
        && let Ok(mut guard) = engine.enter_from_any_thread()
    {
        detach(&mut guard);
    }
}

impl Drop for Handle {
    #[inline]
    fn drop(&mut self) {
        self.release(true, || None);
    }
}

/// The engine's lock, held for finishing many operations in a row.
pub struct FinishingRun<'a> {
    engine: &'a Engine,
    endpoint: &'a mut Endpoint,
}

impl FinishingRun<'_> {
    /// As [`Handle::finish_directly`]. It declines another rank's handle.
    #[inline(always)]
    pub fn finish(&mut self, handle: &mut Handle) -> Option<Status> {
        self.take(handle).map(|status| handle.comm.localise(status))
    }

    /// As [`FinishingRun::finish`], for a caller that has no use for the status.
    #[inline(always)]
    pub fn free(&mut self, handle: &mut Handle) -> Option<()> {
        self.take(handle).map(drop)
    }

    #[inline(always)]
    fn take(&mut self, handle: &mut Handle) -> Option<Status> {
        let id = handle.id().filter(|_| std::ptr::eq(&**handle.comm.engine(), self.engine))?;
        let status = self.endpoint.try_take(id)?;
        handle.state = HandleState::Released;
        Some(status)
    }
}

/// Completes an operation that runs outside the engine. Dropping it completes the operation with an error.
pub struct Completer {
    comm: Comm,
    id: Option<OperationId>,
}

impl Completer {
    /// The request's status gets only the count of bytes from `result`.
    pub fn complete(mut self, result: Result<Status>) {
        self.end(|| result);
    }

    fn end(&mut self, result: impl FnOnce() -> Result<Status>) {
        if let Some(id) = self.id.take()
            && let Ok(mut guard) = self.comm.engine().enter_from_any_thread()
        {
            guard.operations.conclude(id, result().map(|status| status.bytes as u64));
        }
    }
}

impl Drop for Completer {
    fn drop(&mut self) {
        self.end(|| {
            Err(Error::new(ErrorKind::Cancelled, "the work behind this request was given up"))
        });
    }
}

impl Comm {
    /// Calls `finish` under the engine's lock, so it must not call the library or drop a handle. Like any short cut this
    /// may decline, and then `finish` is not called.
    #[inline(always)]
    pub fn finish_run(&self, finish: impl FnOnce(&mut FinishingRun<'_>)) {
        let engine: &Engine = self.engine();
        engine.briefly(
            #[inline(always)]
            |endpoint| {
                finish(&mut FinishingRun { engine, endpoint });
                Some(())
            },
        );
    }

    /// Starts an operation that the application completes.
    pub fn start_external(&self) -> Result<(Handle, Completer)> {
        self.start_outside(Stage::External)
    }

    /// Starts an operation that one of the library's threads completes, and that `finalize` waits for.
    pub(crate) fn start_background_work(&self) -> Result<(Handle, Completer)> {
        self.start_outside(Stage::Background)
    }

    /// Starts a collective, which goes on even if its handle is dropped.
    pub(crate) fn spawn_task(&self, task: Box<dyn Task>) -> Result<Handle> {
        let id = self.engine().enter()?.spawn_task(task, self.collective_context())?;
        Ok(Handle::live(self, id))
    }

    fn start_outside(&self, stage: Stage) -> Result<(Handle, Completer)> {
        let id = self.engine().enter()?.operations.begin_work(stage, ANY_PEER);
        Ok((Handle::live(self, id), Completer { comm: self.clone(), id: Some(id) }))
    }
}
