//! Messages that hold serialised objects. Only bytes match them, and their receiver need not know their size.

use std::cell::Cell;

use crate::buffer::{Element, HeldBuffer, RecvBuf};
use crate::call::Call;
use crate::progress::DirectReceive;
use crate::protocol::{Outcome, Owner, Sink};
use crate::request::Handle;
use crate::transport::Expected;
use crate::{Comm, Result, Status};

/// An object of up to this size can take the short cut of a blocking receive, and needs no allocation.
const SMALL_BYTES: usize = 512;

/// No more than glibc would keep on its heap.
const MAX_SPARE_BYTES: usize = 32 << 20;

thread_local! {
    /// The buffer of the thread's last blocking send or receive, for its next. A long object in a new buffer would spend
    /// more time on page faults than on its value.
    static SPARE: Cell<Vec<u8>> = const { Cell::new(Vec::new()) };
}

fn take_spare() -> Vec<u8> {
    SPARE.try_with(Cell::take).unwrap_or_default()
}

fn keep_as_spare(mut bytes: Vec<u8>) {
    bytes.clear();
    if bytes.capacity() <= MAX_SPARE_BYTES {
        _ = SPARE.try_with(|spare| spare.set(bytes));
    }
}

fn growing_sink() -> Sink {
    Sink { element: Element::OBJECT, ..Sink::growing() }
}

impl Comm {
    /// Sends what `write` makes of an empty buffer.
    pub fn send_object(
        &self,
        write: impl FnOnce(Vec<u8>) -> Result<Vec<u8>>,
        dest: usize,
        tag: i32,
        call: Call,
    ) -> Result<()> {
        self.send_and_return(write(take_spare())?, dest, tag, call).map(keep_as_spare)
    }

    fn send_and_return(
        &self,
        mut bytes: Vec<u8>,
        dest: usize,
        tag: i32,
        call: Call,
    ) -> Result<Vec<u8>> {
        // SAFETY: the bytes are unchanged during the call.
        match unsafe { self.send_run(bytes.as_mut_ptr(), bytes.len(), dest, tag, Element::OBJECT) }
        {
            Some(_) => Ok(bytes),
            None => {
                let (outcome, bytes) =
                    self.start_send_object(bytes, dest, tag)?.finish_vec(call)?;
                outcome.into_result().map(|_| bytes)
            }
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
        let value = read(large.as_deref().unwrap_or_else(|| &small[..status.bytes]), status);
        large.into_iter().for_each(keep_as_spare);
        value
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
                let sink = Sink { buffer: HeldBuffer::owning(take_spare()), ..growing_sink() };
                let id = guard.endpoint().receive(pattern, sink, Owner::Caller)?;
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
