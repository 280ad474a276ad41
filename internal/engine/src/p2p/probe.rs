//! Looking at a message before receiving it.

use std::fmt;

use bytemuck::Pod;

use crate::buffer::HeldBuffer;
use crate::progress::{MessageId, Owner, Sink};
use crate::raw::{Call, Element, Handle, Region};
use crate::{Comm, Error, ErrorKind, RecvBuffer, Request, Result, Status};

/// A message that [`Comm::mprobe`] has set aside, so that no other receive or thread can take it.
///
/// Dropping it discards the message.
#[must_use = "a dropped message is discarded"]
pub struct Message {
    comm: Comm,
    /// None for a message from `PROC_NULL`, and once a receive has it.
    id: Option<MessageId>,
    status: Status,
}

/// Probes.
impl Comm {
    /// Blocks until there is a message that [`recv`](Self::recv) would take, and describes it.
    ///
    /// Where another thread may receive it first, use [`mprobe`](Self::mprobe).
    #[track_caller]
    pub fn probe(&self, source: usize, tag: i32) -> Result<Status> {
        Ok(self
            .raw_probe(source, tag, true, Call::here("probe"))?
            .expect("a blocking probe finds a message"))
    }

    /// As [`probe`](Self::probe), but gives `None` at once if there is no such message.
    pub fn iprobe(&self, source: usize, tag: i32) -> Result<Option<Status>> {
        self.raw_probe(source, tag, false, Call::named("iprobe"))
    }

    /// As [`probe`](Self::probe), but sets the message aside for the caller.
    #[track_caller]
    pub fn mprobe(&self, source: usize, tag: i32) -> Result<Message> {
        self.claim(source, tag, Call::here("mprobe"))
    }

    /// As [`mprobe`](Self::mprobe), but gives `None` at once if there is no such message.
    pub fn improbe(&self, source: usize, tag: i32) -> Result<Option<Message>> {
        self.raw_mprobe(source, tag, false, Call::named("improbe"))
    }

    pub(super) fn claim(&self, source: usize, tag: i32, call: Call) -> Result<Message> {
        Ok(self.raw_mprobe(source, tag, true, call)?.expect("a blocking probe finds a message"))
    }

    #[doc(hidden)]
    pub fn raw_probe(
        &self,
        source: usize,
        tag: i32,
        block: bool,
        call: Call,
    ) -> Result<Option<Status>> {
        Ok(self.look(source, tag, false, block.then_some(call))?.map(|(_, status)| status))
    }

    #[doc(hidden)]
    pub fn raw_mprobe(
        &self,
        source: usize,
        tag: i32,
        block: bool,
        call: Call,
    ) -> Result<Option<Message>> {
        Ok(self.look(source, tag, true, block.then_some(call))?.map(|(id, status)| Message {
            comm: self.clone(),
            id,
            status,
        }))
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
        let mut state = self.engine().enter()?;
        let found = state.probe(pattern, self.peers(), claim, block)?;
        Ok(found.map(|id| (Some(id), self.localise(state.messages[id as usize].status()))))
    }
}

impl Message {
    /// Its source, tag and size.
    pub fn status(&self) -> Status {
        self.status
    }

    /// As [`Comm::recv`].
    #[track_caller]
    pub fn recv<T: Pod>(self, values: &mut [T]) -> Result<Status> {
        self.recv_as(values, Call::here("the receive of a probed message"))
    }

    /// As [`Comm::recv_vec`].
    #[track_caller]
    pub fn recv_vec<T: Pod>(self) -> Result<(Vec<T>, Status)> {
        self.recv_vec_as(Call::here("the receive of a probed message"))
    }

    /// As [`Comm::irecv`].
    pub fn irecv<B: RecvBuffer>(self, mut buffer: B) -> Result<Request<(B, Status)>> {
        // SAFETY: the request owns the buffer, and gives it out or frees it only once the engine has let go.
        let handle = unsafe { self.start_recv(buffer.region_mut(), Element::of::<B::Item>()) }?;
        Ok(Request::with_status(handle, buffer))
    }

    fn recv_as<T: Pod>(self, values: &mut [T], call: Call) -> Result<Status> {
        // SAFETY: the slice is borrowed until the handle is waited for or dropped, and any bytes are valid values of `T`.
        unsafe { self.start_recv(Region::of_mut(values), Element::of::<T>()) }?.wait(call)
    }

    pub(super) fn recv_vec_as<T: Pod>(self, call: Call) -> Result<(Vec<T>, Status)> {
        let Status { source, bytes, .. } = self.status;
        let mut values =
            bytemuck::allocation::try_zeroed_vec(self.status.count::<T>()).map_err(|()| {
                let message = format!(
                    "out of memory: cannot allocate {bytes} bytes for a message from rank {source}"
                );
                Error::new(ErrorKind::LimitExceeded, message)
            })?;
        let status = self.recv_as(&mut values, call)?;
        Ok((values, status))
    }

    /// # Safety
    /// As for [`Comm::start_recv`].
    #[doc(hidden)]
    pub unsafe fn start_recv(mut self, region: Region, element: Element) -> Result<Handle> {
        // SAFETY: as the caller promises.
        let sink = Sink::plain(Some(unsafe { HeldBuffer::new(region) }), element);
        let link = self.comm.link(None, "imrecv", || {
            let mut state = self.comm.engine().enter()?;
            let started = self.id.take().map(|id| state.receive_message(id, sink, Owner::Caller));
            Ok((state, started.transpose()?))
        })?;
        Ok(Handle::new(&self.comm, link))
    }
}

impl Drop for Message {
    fn drop(&mut self) {
        if let Some(id) = self.id
            && let Ok(mut state) = self.comm.engine().enter()
        {
            state.discard(id);
        }
    }
}

impl fmt::Debug for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Message").field("status", &self.status).finish_non_exhaustive()
    }
}
