//! Looking at a message before receiving it.

use bytemuck::Pod;
use bytemuck::allocation::try_zeroed_vec;
use rankwire_engine::{self as engine, Call, RecvBuf, out_of_memory};

use crate::{Comm, RecvBuffer, Request, Result, Status};

/// A message that [`Comm::mprobe`] has set aside, so that no other receive or thread can take it.
///
/// Dropping it discards the message.
#[must_use = "a dropped message is discarded"]
pub struct Message(pub(crate) engine::Message);

/// Probes.
impl Comm {
    /// Blocks until there is a message that [`recv`](Self::recv) would take, and describes it.
    ///
    /// Where another thread may receive it first, use [`mprobe`](Self::mprobe).
    #[track_caller]
    pub fn probe(&self, source: usize, tag: i32) -> Result<Status> {
        let found = self.0.probe(source, tag, Some(Call::here("probe")))?;
        Ok(Status(found.expect("a blocking probe finds a message")))
    }

    /// As [`probe`](Self::probe), but gives `None` at once if there is no such message.
    #[track_caller]
    pub fn iprobe(&self, source: usize, tag: i32) -> Result<Option<Status>> {
        Ok(self.0.probe(source, tag, None)?.map(Status))
    }

    /// As [`probe`](Self::probe), but sets the message aside for the caller.
    #[track_caller]
    pub fn mprobe(&self, source: usize, tag: i32) -> Result<Message> {
        self.claim(source, tag, Call::here("mprobe"))
    }

    /// As [`mprobe`](Self::mprobe), but gives `None` at once if there is no such message.
    #[track_caller]
    pub fn improbe(&self, source: usize, tag: i32) -> Result<Option<Message>> {
        Ok(self.0.mprobe(source, tag, None)?.map(Message))
    }

    #[track_caller]
    pub(crate) fn claim(&self, source: usize, tag: i32, call: Call) -> Result<Message> {
        let found = self.0.mprobe(source, tag, Some(call))?;
        Ok(Message(found.expect("a blocking probe finds a message")))
    }
}

impl Message {
    /// Its source, tag and size.
    pub fn status(&self) -> Status {
        Status(self.0.status())
    }

    /// As [`Comm::recv`].
    #[track_caller]
    pub fn recv<T: Pod>(self, values: &mut [T]) -> Result<Status> {
        Ok(Status(self.0.recv(RecvBuf::of(values), Call::here("the receive of a probed message"))?))
    }

    /// As [`Comm::recv_vec`].
    #[track_caller]
    pub fn recv_vec<T: Pod>(self) -> Result<(Vec<T>, Status)> {
        self.recv_vec_as(Call::here("the receive of a probed message"))
    }

    /// As [`Comm::irecv`].
    #[track_caller]
    pub fn irecv<B: RecvBuffer>(self, buffer: B) -> Result<Request<(B, Status)>> {
        Ok(Request(self.0.irecv(buffer)?))
    }

    #[track_caller]
    pub(crate) fn recv_vec_as<T: Pod>(self, call: Call) -> Result<(Vec<T>, Status)> {
        let engine::Status { source, bytes, .. } = self.0.status();
        let mut values = try_zeroed_vec(self.status().count::<T>())
            .map_err(|()| out_of_memory(&format!("a message from rank {source}"), bytes as u64))?;
        let status = self.0.recv(RecvBuf::of(&mut values), call)?;
        Ok((values, Status(status)))
    }
}
