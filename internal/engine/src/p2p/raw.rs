//! Point-to-point calls on regions of memory. The typed calls and the C ABI are both built on these.

use rankwire_device::Envelope;

use crate::buffer::HeldBuffer;
use crate::matcher::{ANY_PEER, Pattern};
use crate::progress::{EngineGuard, Expected, Mode, OperationId, Outcome, Owner, Sink};
use crate::raw::{Call, Element, Handle, Region};
use crate::request::Link;
use crate::{ANY_SOURCE, ANY_TAG, Comm, Error, ErrorKind, Result, Status};

/// The engine, still locked, and the operation that was begun unless it is already complete.
type Begun<'a> = (EngineGuard<'a>, Option<OperationId>);

#[doc(hidden)]
impl Comm {
    /// # Safety
    /// The region must be valid for reads, and unchanged, during the call.
    #[inline(always)]
    pub unsafe fn raw_send(
        &self,
        region: Region,
        dest: usize,
        tag: i32,
        mode: Mode,
        element: Element,
        call: Call,
    ) -> Result<()> {
        // SAFETY: as the caller promises.
        unsafe {
            match self.send_directly(&region, dest, tag, mode, element) {
                Some(_) => Ok(()),
                None => self.send_and_wait(region, dest, tag, mode, element, call),
            }
        }
    }

    /// # Safety
    /// As for [`Comm::raw_send`].
    #[inline(never)]
    unsafe fn send_and_wait(
        &self,
        region: Region,
        dest: usize,
        tag: i32,
        mode: Mode,
        element: Element,
        call: Call,
    ) -> Result<()> {
        let _slice = self.engine().slice(call);
        // SAFETY: `finish_blocking` takes the region back from the engine whatever happens.
        let (mut state, started) = unsafe { self.begin_send(region, dest, tag, mode, element) }?;
        started.map_or(Ok(()), |id| state.finish_blocking(id, call).map(drop))
    }

    /// # Safety
    /// The region must be valid for writes, and otherwise unused, during the call.
    #[inline(always)]
    pub unsafe fn raw_recv(
        &self,
        region: Region,
        source: usize,
        tag: i32,
        element: Element,
        call: Call,
    ) -> Result<Status> {
        // SAFETY: as the caller promises.
        unsafe { self.raw_recv_outcome(region, source, tag, element, call) }?.into_result()
    }

    /// As [`Comm::raw_recv`], with the status of a truncated message too.
    ///
    /// # Safety
    /// As for [`Comm::raw_recv`].
    #[inline(always)]
    pub unsafe fn raw_recv_outcome(
        &self,
        region: Region,
        source: usize,
        tag: i32,
        element: Element,
        call: Call,
    ) -> Result<Outcome> {
        let _slice = self.engine().slice(call);
        let pattern = self.pattern(source, tag)?;
        let mut state = self.engine().enter()?;
        let Some(pattern) = pattern else { return Ok(Outcome::AT_ONCE) };
        // SAFETY: `outcome_blocking` takes the region back from the engine whatever happens.
        let mut buffer = unsafe { HeldBuffer::new(region) };
        let expected = Expected { pattern, element, fingerprint: 0, least_bytes: 0 };
        if let Some(status) = state.receive_directly(expected, &mut buffer, 0) {
            return Ok(Outcome { status: self.localise(status), error: None });
        }
        let sink = Sink::plain(Some(buffer), element);
        let id = state.receive(pattern, sink, Some(self.peers()), Owner::Caller)?;
        Ok(self.localise_outcome(state.outcome_blocking(id, call)?))
    }

    /// # Safety
    /// The region must be valid for reads, and unchanged, until the send is complete, even if the handle is dropped.
    #[inline(always)]
    pub unsafe fn start_send(
        &self,
        region: Region,
        dest: usize,
        tag: i32,
        mode: Mode,
        element: Element,
    ) -> Result<Handle> {
        // SAFETY: as the caller promises.
        unsafe { self.start_send_in(None, region, dest, tag, mode, element) }
    }

    /// # Safety
    /// The region must be valid for writes, and otherwise unused, until the receive is complete or the handle is dropped.
    #[inline(always)]
    pub unsafe fn start_recv(
        &self,
        region: Region,
        source: usize,
        tag: i32,
        element: Element,
    ) -> Result<Handle> {
        // SAFETY: as the caller promises.
        unsafe { self.start_recv_in(None, region, source, tag, element) }
    }

    /// Sends one region while it receives into another.
    ///
    /// # Safety
    /// As for [`Comm::raw_send`] and [`Comm::raw_recv`].
    pub unsafe fn raw_sendrecv(
        &self,
        (sent, dest, send_tag, send_element): (Region, usize, i32, Element),
        (received, source, recv_tag, recv_element): (Region, usize, i32, Element),
        call: Call,
    ) -> Result<Outcome> {
        let _slice = self.engine().slice(call);
        // The receive must not take a message if the send is going to be refused.
        self.peer(dest, "destination")?;
        self.check_tag(send_tag)?;
        // SAFETY: the handle is waited for or dropped before this returns, and `raw_send` blocks.
        unsafe {
            let mut receive = self.start_recv(received, source, recv_tag, recv_element)?;
            self.raw_send(sent, dest, send_tag, Mode::Standard, send_element, call)?;
            receive.finish(call)
        }
    }

    /// Makes what progress can be made without blocking.
    pub fn progress(&self) -> Result<()> {
        let mut state = self.engine().enter()?;
        state.poll(None);
        state.check_open()
    }

    /// # Safety
    /// As for [`Comm::start_send`], or until the `scope` ends.
    #[inline(always)]
    pub(crate) unsafe fn start_send_in(
        &self,
        scope: Option<u32>,
        region: Region,
        dest: usize,
        tag: i32,
        mode: Mode,
        element: Element,
    ) -> Result<Handle> {
        // SAFETY: as the caller promises.
        let link = match unsafe { self.send_directly(&region, dest, tag, mode, element) } {
            Some(order) => Link::Done(order),
            // SAFETY: likewise.
            None => self.link(scope, "isend", || unsafe {
                self.begin_send(region, dest, tag, mode, element)
            })?,
        };
        Ok(Handle::new(self, link))
    }

    /// # Safety
    /// As for [`Comm::start_recv`], or until the `scope` ends.
    #[inline(always)]
    pub(crate) unsafe fn start_recv_in(
        &self,
        scope: Option<u32>,
        region: Region,
        source: usize,
        tag: i32,
        element: Element,
    ) -> Result<Handle> {
        // SAFETY: as the caller promises.
        let link = match unsafe { self.post_directly(scope, &region, source, tag, element) } {
            Some(id) => Link::Live(id),
            // SAFETY: likewise.
            None => self.link(scope, "irecv", || unsafe {
                self.begin_recv(Some(region), source, tag, element)
            })?,
        };
        Ok(Handle::new(self, link))
    }

    /// Begins an operation the ordinary way, for a handle.
    #[inline(never)]
    pub(super) fn link<'a>(
        &'a self,
        scope: Option<u32>,
        call: &'static str,
        begin: impl FnOnce() -> Result<Begun<'a>>,
    ) -> Result<Link> {
        let _slice = self.engine().slice(Call::named(call));
        let (mut state, started) = begin()?;
        let Some(id) = started else { return Ok(Link::Done(state.next_order())) };
        scope.inspect(|&scope| state.enlist(id, scope));
        Ok(Link::Live(id))
    }

    /// # Safety
    /// The region must be valid for reads, and unchanged, until the engine lets go of it.
    #[inline(always)]
    unsafe fn begin_send(
        &self,
        region: Region,
        dest: usize,
        tag: i32,
        mode: Mode,
        element: Element,
    ) -> Result<Begun<'_>> {
        // SAFETY: as the caller promises.
        self.begin_send_of(unsafe { HeldBuffer::new(region) }, dest, tag, mode, element)
    }

    #[inline(always)]
    pub(crate) fn begin_send_of(
        &self,
        buffer: HeldBuffer,
        dest: usize,
        tag: i32,
        mode: Mode,
        element: Element,
    ) -> Result<Begun<'_>> {
        let to = self.peer(dest, "destination")?;
        self.check_tag(tag)?;
        let mode =
            if mode == Mode::Standard && self.is_strict() { Mode::Synchronous } else { mode };
        let envelope =
            Envelope { context: self.context(), tag, element: element.code(), fingerprint: 0 };
        let mut state = self.engine().enter()?;
        let started = match to {
            Some(to) => state.send(to, &envelope, buffer, mode, Owner::Caller)?,
            None => None,
        };
        Ok((state, started))
    }

    /// With no region, the receive allocates for its message.
    ///
    /// # Safety
    /// The region must be valid for writes, and otherwise unused, until the engine lets go of it.
    #[inline(always)]
    pub(crate) unsafe fn begin_recv(
        &self,
        region: Option<Region>,
        source: usize,
        tag: i32,
        element: Element,
    ) -> Result<Begun<'_>> {
        let pattern = self.pattern(source, tag)?;
        // SAFETY: as the caller promises.
        let buffer = region.map(|region| unsafe { HeldBuffer::new(region) });
        let sink = Sink::plain(buffer, element);
        let mut state = self.engine().enter()?;
        let started = match pattern {
            Some(pattern) => {
                Some(state.receive(pattern, sink, Some(self.peers()), Owner::Caller)?)
            }
            None => None,
        };
        Ok((state, started))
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
    fn check_tag(&self, tag: i32) -> Result<()> {
        if tag >= 0 { Ok(()) } else { Err(self.bad_tag(tag)) }
    }

    #[cold]
    fn bad_tag(&self, tag: i32) -> Error {
        let named =
            if tag == ANY_TAG { "ANY_TAG to a send".to_owned() } else { format!("the tag {tag}") };
        Error::new(
            ErrorKind::InvalidTag,
            format!("rank {} gave {named}, but tags are from 0 to {}", self.rank(), i32::MAX),
        )
    }
}
