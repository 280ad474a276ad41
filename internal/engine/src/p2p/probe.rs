//! Looking at a message before receiving it.

use std::fmt;

use crate::buffer::{OwnedMut, RecvBuf};
use crate::call::Call;
use crate::comm::Comm;
use crate::error::Result;
use crate::protocol::{MessageId, Sink};
use crate::request::{Handle, Request};
use crate::status::Status;

/// A message that [`Comm::mprobe`] has set aside, so that no other receive or thread can take it.
///
/// Dropping it discards the message.
pub struct Message {
    comm: Comm,
    /// `None` for a message from `PROC_NULL`, and once a receive has taken the message.
    id: Option<MessageId>,
    status: Status,
}

impl Comm {
    /// Describes the message that a receive would take. This waits for such a message if `block` names a call.
    pub fn probe(&self, source: usize, tag: i32, block: Option<Call>) -> Result<Option<Status>> {
        Ok(self.look(source, tag, false, block)?.map(|(_, status)| status))
    }

    /// As [`Comm::probe`], but sets the message aside for the caller.
    pub fn mprobe(&self, source: usize, tag: i32, block: Option<Call>) -> Result<Option<Message>> {
        let found = self.look(source, tag, true, block)?;
        Ok(found.map(|(id, status)| Message { comm: self.clone(), id, status }))
    }

    fn look(
        &self,
        source: usize,
        tag: i32,
        claim: bool,
        block: Option<Call>,
    ) -> Result<Option<(Option<MessageId>, Status)>> {
        let _slice = block.map(|call| self.engine().slice(call));
        let Some(pattern) = self.pattern(source, tag)? else {
            return Ok(Some((None, Status::of_bytes(0))));
        };
        let found = self.engine().enter()?.probe(pattern, claim, block)?;
        Ok(found.map(|(id, status)| (Some(id), self.localise(status))))
    }
}

impl Message {
    pub fn status(&self) -> Status {
        self.status
    }

    pub fn recv(self, buffer: RecvBuf, call: Call) -> Result<Status> {
        // SAFETY: the handle is waited for or dropped before this returns.
        self.start_recv(unsafe { buffer.extend() })?.wait(call)
    }

    /// As [`Comm::irecv`].
    #[track_caller]
    pub fn irecv<B: OwnedMut, S: From<Status> + Send + 'static>(
        self,
        mut buffer: B,
    ) -> Result<Request<(B, S)>> {
        // SAFETY: the request keeps the buffer until the engine has let go of it.
        let started = self.start_recv(unsafe { buffer.recv_buf().extend() });
        Request::with_status(started, buffer)
    }

    /// As [`Comm::start_recv`].
    pub fn start_recv(mut self, buffer: RecvBuf<'static>) -> Result<Handle> {
        let sink = Sink::of(buffer);
        let state = self.comm.begin_for_handle(None, "imrecv", || {
            let mut guard = self.comm.engine().enter()?;
            let started = self.id.take().map(|id| guard.receive_claimed(id, sink));
            Ok((guard, started.transpose()?))
        })?;
        Ok(Handle::new(&self.comm, state))
    }
}

impl Drop for Message {
    fn drop(&mut self) {
        if let Some(id) = self.id
            && let Ok(mut guard) = self.comm.engine().enter()
        {
            guard.discard(id);
        }
    }
}

impl fmt::Debug for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Message").field("status", &self.status).finish_non_exhaustive()
    }
}
