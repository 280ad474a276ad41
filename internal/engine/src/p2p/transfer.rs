//! Sends and receives, blocking or with a handle.

use rankwire_device::Envelope;

use crate::buffer::{Element, HeldBuffer, RecvBuf, SendBuf};
use crate::call::Call;
use crate::progress::{DirectReceive, EngineGuard};
use crate::protocol::{ANY_PEER, Mode, OperationId, Outcome, Owner, Pattern, Sink};
use crate::request::{Handle, HandleState};
use crate::transport::Expected;
use crate::{ANY_SOURCE, ANY_TAG, Comm, Error, ErrorKind, Result, Status};

/// The engine, still locked, and the operation that was begun unless it is already complete.
type Begun<'a> = (EngineGuard<'a>, Option<OperationId>);

impl Comm {
    /// Returns when the buffer may be changed.
    #[inline(always)]
    pub fn send(
        &self,
        buffer: SendBuf,
        dest: usize,
        tag: i32,
        mode: Mode,
        call: Call,
    ) -> Result<()> {
        if mode == Mode::Standard && self.try_send(&buffer, dest, tag).is_some() {
            return Ok(());
        }
        self.send_ordinary(buffer, dest, tag, mode, call)
    }

    /// As [`Comm::send`], for a caller that has called [`Comm::try_send`] itself.
    #[inline(never)]
    pub fn send_ordinary(
        &self,
        buffer: SendBuf,
        dest: usize,
        tag: i32,
        mode: Mode,
        call: Call,
    ) -> Result<()> {
        let _slice = self.engine().slice(call);
        // SAFETY: `finish_blocking` takes the buffer back from the engine whatever happens.
        let buffer = unsafe { buffer.extend() }.hold();
        let (mut guard, started) = self.begin_send(buffer, dest, tag, mode)?;
        started.map_or(Ok(()), |id| guard.finish_blocking(id, call, None)?.into_result().map(drop))
    }

    /// Returns when a message has arrived. The outcome of a truncated message has both a status and an error.
    #[inline(always)]
    pub fn recv(&self, buffer: RecvBuf, source: usize, tag: i32, call: Call) -> Result<Outcome> {
        // SAFETY: `finish_blocking` takes the buffer back from the engine whatever happens.
        let mut sink = Sink::of(unsafe { buffer.extend() });
        let _slice = self.engine().slice(call);
        let Some(pattern) = self.pattern(source, tag)? else {
            return self.engine().enter().map(|_| Outcome::AT_ONCE);
        };
        let expected = Expected { pattern, element: sink.element, fingerprint: 0, least_bytes: 0 };
        match self.engine().receive_directly(expected, &mut sink.buffer, call)? {
            DirectReceive::Done(status) => {
                Ok(Outcome { status: self.localise(status), error: None })
            }
            DirectReceive::Declined(mut guard, idle_since) => {
                let id = guard.endpoint().receive(pattern, sink, Owner::Caller)?;
                Ok(self.localise_outcome(guard.finish_blocking(id, call, idle_since)?))
            }
        }
    }

    /// The send goes on even if its handle is dropped.
    #[inline(always)]
    pub fn start_send(
        &self,
        buffer: SendBuf<'static>,
        dest: usize,
        tag: i32,
        mode: Mode,
    ) -> Result<Handle> {
        self.start_send_in(None, buffer, dest, tag, mode)
    }

    /// The engine uses the buffer until the receive is complete or its handle is dropped.
    #[inline(always)]
    pub fn start_recv(&self, buffer: RecvBuf<'static>, source: usize, tag: i32) -> Result<Handle> {
        self.start_recv_in(None, buffer, source, tag)
    }

    /// Starts to send bytes, which the engine frees afterwards.
    pub fn start_send_bytes(&self, bytes: Vec<u8>, dest: usize, tag: i32) -> Result<Handle> {
        self.start_owning_send((HeldBuffer::owning(bytes), Element::BYTES), dest, tag)
    }

    pub(super) fn start_owning_send(
        &self,
        buffer: (HeldBuffer, Element),
        dest: usize,
        tag: i32,
    ) -> Result<Handle> {
        let begin = || self.begin_send(buffer, dest, tag, Mode::Standard);
        Ok(Handle::new(self, self.begin_for_handle(None, "isend_object", begin)?))
    }

    /// Starts a receive that allocates for its message. [`Handle::finish_vec`] gives the bytes.
    pub fn start_recv_bytes(&self, source: usize, tag: i32) -> Result<Handle> {
        self.start_growing_recv(Sink::growing(), source, tag, "irecv_object")
    }

    pub(super) fn start_growing_recv(
        &self,
        sink: Sink,
        source: usize,
        tag: i32,
        call: &'static str,
    ) -> Result<Handle> {
        let begin = || self.begin_recv(sink, source, tag);
        Ok(Handle::new(self, self.begin_for_handle(None, call, begin)?))
    }

    /// Sends one buffer while it receives into another.
    pub fn sendrecv(
        &self,
        (sent, dest, send_tag): (SendBuf, usize, i32),
        (received, source, recv_tag): (RecvBuf, usize, i32),
        call: Call,
    ) -> Result<Status> {
        let _slice = self.engine().slice(call);
        // The receive must not take a message if the send is going to be refused.
        self.peer(dest, "destination")?;
        self.check_tag(send_tag)?;
        // SAFETY: the handle is waited for or dropped before this returns.
        let receive = self.start_recv(unsafe { received.extend() }, source, recv_tag)?;
        self.send(sent, dest, send_tag, Mode::Standard, call)?;
        receive.wait(call)
    }

    #[inline(always)]
    pub(super) fn start_send_in(
        &self,
        scope: Option<u32>,
        buffer: SendBuf<'static>,
        dest: usize,
        tag: i32,
        mode: Mode,
    ) -> Result<Handle> {
        let order = (mode == Mode::Standard).then(|| self.try_send(&buffer, dest, tag)).flatten();
        let begin = || self.begin_send(buffer.hold(), dest, tag, mode);
        let ordinary = || self.begin_for_handle(scope, "isend", begin);
        Ok(Handle::new(self, order.map(HandleState::Done).map_or_else(ordinary, Ok)?))
    }

    #[inline(always)]
    pub(super) fn start_recv_in(
        &self,
        scope: Option<u32>,
        buffer: RecvBuf<'static>,
        source: usize,
        tag: i32,
    ) -> Result<Handle> {
        // SAFETY: the buffer is not used again once it is posted.
        let posted = unsafe { self.try_post(scope, &buffer, source, tag) };
        let begin = || self.begin_recv(Sink::of(buffer), source, tag);
        let ordinary = || self.begin_for_handle(scope, "irecv", begin);
        Ok(Handle::new(self, posted.map(HandleState::Live).map_or_else(ordinary, Ok)?))
    }

    /// As [`Comm::start_send`], for a caller that has called [`Comm::try_send`] itself.
    pub fn start_send_ordinary(
        &self,
        buffer: SendBuf<'static>,
        dest: usize,
        tag: i32,
        mode: Mode,
    ) -> Result<Handle> {
        let begin = || self.begin_send(buffer.hold(), dest, tag, mode);
        Ok(Handle::new(self, self.begin_for_handle(None, "isend", begin)?))
    }

    /// As [`Comm::start_recv`], for a caller that has called [`Comm::try_start_recv`] itself.
    pub fn start_recv_ordinary(
        &self,
        buffer: RecvBuf<'static>,
        source: usize,
        tag: i32,
    ) -> Result<Handle> {
        let begin = || self.begin_recv(Sink::of(buffer), source, tag);
        Ok(Handle::new(self, self.begin_for_handle(None, "irecv", begin)?))
    }

    /// Begins an operation the ordinary way, for a handle.
    #[inline(never)]
    pub(super) fn begin_for_handle<'a>(
        &'a self,
        scope: Option<u32>,
        call: &'static str,
        begin: impl FnOnce() -> Result<Begun<'a>>,
    ) -> Result<HandleState> {
        let _slice = self.engine().slice(Call::named(call));
        let (mut guard, started) = begin()?;
        let Some(id) = started else { return Ok(HandleState::Done(guard.operations.next_order())) };
        if let Some(scope) = scope {
            guard.operations.enlist(id, scope);
            // Nobody may wait for it but its scope, so a death must fail it rather than interrupt its wait.
            guard.check_peer(id);
        }
        Ok(HandleState::Live(id))
    }

    #[inline(always)]
    fn begin_send(
        &self,
        (buffer, element): (HeldBuffer, Element),
        dest: usize,
        tag: i32,
        mode: Mode,
    ) -> Result<Begun<'_>> {
        let to = self.peer(dest, "destination")?;
        self.check_tag(tag)?;
        let mode =
            if mode == Mode::Standard && self.is_strict() { Mode::Synchronous } else { mode };
        let envelope =
            Envelope { context: self.context(), tag, element: element.code(), fingerprint: 0 };
        let mut guard = self.engine().enter()?;
        // A standard send of plain memory has tried the short cut already.
        let may_try = mode == Mode::Buffered || (mode == Mode::Standard && !buffer.is_plain());
        let started = match to {
            Some(to) if may_try && guard.endpoint().try_send(to, &envelope, &buffer) => None,
            Some(to) => guard.endpoint().send(to, envelope, buffer, mode, Owner::Caller)?,
            None => None,
        };
        Ok((guard, started))
    }

    #[inline(always)]
    fn begin_recv(&self, sink: Sink, source: usize, tag: i32) -> Result<Begun<'_>> {
        let pattern = self.pattern(source, tag)?;
        let mut guard = self.engine().enter()?;
        let started = pattern.map(|pattern| guard.endpoint().receive(pattern, sink, Owner::Caller));
        Ok((guard, started.transpose()?))
    }

    /// What a receive or a probe asks for; `None` for `PROC_NULL`.
    #[inline(always)]
    pub(super) fn pattern(&self, source: usize, tag: i32) -> Result<Option<Pattern>> {
        let source =
            if source == ANY_SOURCE { Some(ANY_PEER) } else { self.peer(source, "source")? };
        if tag != ANY_TAG {
            self.check_tag(tag)?;
        }
        Ok(source.map(|source| Pattern { context: self.context(), source, tag }))
    }

    #[inline]
    pub(super) fn check_tag(&self, tag: i32) -> Result<()> {
        if tag >= 0 { Ok(()) } else { Err(self.bad_tag(tag)) }
    }

    #[cold]
    fn bad_tag(&self, tag: i32) -> Error {
        let named =
            if tag == ANY_TAG { "ANY_TAG to a send".to_owned() } else { format!("the tag {tag}") };
        let message =
            format!("rank {} gave {named}, but tags are from 0 to {}", self.rank(), i32::MAX);
        Error::new(ErrorKind::InvalidTag, message)
    }
}
