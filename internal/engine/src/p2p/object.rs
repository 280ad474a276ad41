//! Messages that hold serialised objects. Only bytes match them, and their receiver need not know their size.

use crate::buffer::{Element, HeldBuffer, RecvBuf};
use crate::call::Call;
use crate::progress::DirectReceive;
use crate::protocol::{Outcome, Owner, Sink};
use crate::request::Handle;
use crate::transport::Expected;
use crate::{Comm, Result, Status};

/// An object of up to this size can take the short cut of a blocking receive, and needs no allocation.
const SMALL_BYTES: usize = 512;

fn growing_sink() -> Sink {
    Sink { element: Element::OBJECT, ..Sink::growing() }
}

impl Comm {
    pub fn send_object(&self, mut bytes: Vec<u8>, dest: usize, tag: i32, call: Call) -> Result<()> {
        // SAFETY: the bytes are unchanged during the call.
        match unsafe { self.send_run(bytes.as_mut_ptr(), bytes.len(), dest, tag, Element::OBJECT) }
        {
            Some(_) => Ok(()),
            None => self.start_send_object(bytes, dest, tag)?.wait(call).map(drop),
        }
    }

    /// As [`Comm::start_send_bytes`].
    pub fn start_send_object(&self, bytes: Vec<u8>, dest: usize, tag: i32) -> Result<Handle> {
        self.start_owning_send((HeldBuffer::owning(bytes), Element::OBJECT), dest, tag)
    }

    /// Waits for an object, and shows it to `read` outside the engine's lock.
    pub fn recv_object<T>(
        &self,
        source: usize,
        tag: i32,
        call: Call,
        read: impl FnOnce(&[u8], Status) -> Result<T>,
    ) -> Result<T> {
        let mut small = [0; SMALL_BYTES];
        let (status, large) = self.recv_small_or_large(&mut small, source, tag, call)?;
        read(large.as_deref().unwrap_or_else(|| &small[..status.bytes]), status)
    }

    /// Gives the bytes, unless they are in `small`.
    fn recv_small_or_large(
        &self,
        small: &mut [u8],
        source: usize,
        tag: i32,
        call: Call,
    ) -> Result<(Status, Option<Vec<u8>>)> {
        let Some(pattern) = self.pattern(source, tag)? else {
            return self.engine().enter().map(|_| (Outcome::AT_ONCE.status, None));
        };
        // SAFETY: a direct receive is never posted, so the engine is done with the buffer when that returns.
        let (mut buffer, _) = unsafe { RecvBuf::of(small).extend() }.hold();
        let expected =
            Expected { pattern, element: Element::OBJECT, fingerprint: 0, least_bytes: 0 };
        match self.engine().receive_directly(expected, &mut buffer, call)? {
            DirectReceive::Done(status) => Ok((self.localise(status), None)),
            DirectReceive::Declined(mut guard, idle_since) => {
                let id = guard.endpoint().receive(pattern, growing_sink(), Owner::Caller)?;
                guard.wait_for(id, call, idle_since).inspect_err(|_| guard.abandon(id))?;
                let bytes = guard.operations.take_bytes(id);
                Ok((self.localise(guard.operations.take(id).into_result()?), Some(bytes)))
            }
        }
    }

    /// As [`Comm::start_recv_bytes`].
    pub fn start_recv_object(&self, source: usize, tag: i32) -> Result<Handle> {
        self.start_growing_recv(growing_sink(), source, tag, "irecv_object")
    }
}
