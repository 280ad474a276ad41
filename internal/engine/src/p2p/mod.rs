//! Messages from one rank to another.

mod direct;
mod object;
mod probe;
mod raw;

use bytemuck::Pod;
pub use probe::Message;

use crate::buffer::HeldBuffer;
use crate::progress::Mode;
use crate::raw::{Call, Element, Region};
use crate::{Comm, Error, ErrorKind, Layout, RecvBuffer, Request, Result, SendBuffer, Status};

/// Blocking sends and receives. Arguments go buffer, peer, tag.
impl Comm {
    /// Sends `values` to rank `dest`, and returns when they may be changed.
    ///
    /// A small message leaves at once. One above the eager limit, 128 KiB by default, waits for its receive. Messages from
    /// one rank that fit the same receive arrive in the order sent.
    ///
    /// ```
    /// # rankwire::local(2, |world| {
    /// if world.rank() == 0 {
    ///     world.send(&[1.5, 2.5], 1, 7)?;
    /// } else {
    ///     let mut values = [0.0; 4];
    ///     let status = world.recv(&mut values, 0, 7)?;
    ///     assert_eq!(values[..status.count::<f64>()], [1.5, 2.5]);
    /// }
    /// # Ok(()) }).unwrap();
    /// ```
    #[track_caller]
    #[inline]
    pub fn send<T: Pod>(&self, values: &[T], dest: usize, tag: i32) -> Result<()> {
        self.send_slice(values, dest, tag, Mode::Standard, Call::here("send"))
    }

    /// As [`send`](Self::send), but returns only once a receive has matched the message.
    #[track_caller]
    pub fn ssend<T: Pod>(&self, values: &[T], dest: usize, tag: i32) -> Result<()> {
        self.send_slice(values, dest, tag, Mode::Synchronous, Call::here("ssend"))
    }

    /// As [`send`](Self::send), but never waits: what cannot leave at once is copied. No buffer needs attaching.
    #[track_caller]
    pub fn bsend<T: Pod>(&self, values: &[T], dest: usize, tag: i32) -> Result<()> {
        self.send_slice(values, dest, tag, Mode::Buffered, Call::here("bsend"))
    }

    /// MPI's ready mode, for a message whose receive is already posted. It is also right if that is not so.
    #[track_caller]
    pub fn rsend<T: Pod>(&self, values: &[T], dest: usize, tag: i32) -> Result<()> {
        self.send_slice(values, dest, tag, Mode::Standard, Call::here("rsend"))
    }

    #[inline]
    fn send_slice<T: Pod>(
        &self,
        values: &[T],
        dest: usize,
        tag: i32,
        mode: Mode,
        call: Call,
    ) -> Result<()> {
        // SAFETY: the slice is borrowed for the whole call.
        unsafe { self.raw_send(Region::of(values), dest, tag, mode, Element::of::<T>(), call) }
    }

    /// Receives a message from `source` with `tag` into the start of `values`.
    ///
    /// The source may be [`ANY_SOURCE`](crate::ANY_SOURCE), and the tag [`ANY_TAG`](crate::ANY_TAG).
    ///
    /// # Errors
    /// [`ErrorKind::Truncated`] if the message is longer than `values`, which then holds its start.
    /// [`ErrorKind::TypeMismatch`] if it was sent as another primitive type, or is not a whole number of `T`s; `u8` and
    /// compound types are not told apart. Either way the message is consumed, and later ones still arrive.
    #[track_caller]
    #[inline]
    pub fn recv<T: Pod>(&self, values: &mut [T], source: usize, tag: i32) -> Result<Status> {
        // SAFETY: the slice is borrowed for the whole call, and any bytes are valid values of `T`.
        unsafe {
            self.raw_recv(
                Region::of_mut(values),
                source,
                tag,
                Element::of::<T>(),
                Call::here("recv"),
            )
        }
    }

    /// As [`recv`](Self::recv), into a new vector of the message's length.
    #[track_caller]
    pub fn recv_vec<T: Pod>(&self, source: usize, tag: i32) -> Result<(Vec<T>, Status)> {
        let call = Call::here("recv_vec");
        let _slice = self.engine().slice(call);
        self.claim(source, tag, call)?.recv_vec_as(call)
    }

    /// Sends and receives at once, so that ranks that exchange data cannot block each other.
    #[track_caller]
    pub fn sendrecv<S: Pod, R: Pod>(
        &self,
        sent: &[S],
        dest: usize,
        send_tag: i32,
        received: &mut [R],
        source: usize,
        recv_tag: i32,
    ) -> Result<Status> {
        let send = (Region::of(sent), dest, send_tag, Element::of::<S>());
        let recv = (Region::of_mut(received), source, recv_tag, Element::of::<R>());
        // SAFETY: both slices are borrowed for the whole call, and any bytes are valid values of `R`.
        unsafe { self.raw_sendrecv(send, recv, Call::here("sendrecv")) }?.into_result()
    }

    /// Sends the parts of `values` that `layout` selects, packed. The receiver may use any layout of that size, or none.
    #[track_caller]
    pub fn send_layout<T: Pod>(
        &self,
        values: &[T],
        layout: &Layout,
        dest: usize,
        tag: i32,
    ) -> Result<()> {
        let region = laid_out(Region::of(values), layout)?;
        // SAFETY: the region lies in the slice, which is borrowed for the whole call.
        unsafe {
            self.raw_send(
                region,
                dest,
                tag,
                Mode::Standard,
                Element::within::<T>(),
                Call::here("send_layout"),
            )
        }
    }

    /// As [`sendrecv`](Self::sendrecv), from one part of `values` to another, as a halo exchange needs. The parts may
    /// overlap, since what is sent is copied first.
    #[track_caller]
    #[expect(clippy::too_many_arguments, reason = "they are MPI's")]
    pub fn sendrecv_layout<T: Pod>(
        &self,
        values: &mut [T],
        sent: &Layout,
        dest: usize,
        send_tag: i32,
        received: &Layout,
        source: usize,
        recv_tag: i32,
    ) -> Result<Status> {
        // SAFETY: the region lies in the slice, which is borrowed until the copy is made.
        let sent = unsafe { HeldBuffer::new(laid_out(Region::of(values), sent)?) };
        let packed = sent.into_owned("the data that sendrecv_layout sends")?.into_vec();
        let element = Element::within::<T>();
        let send = (Region::of(&packed), dest, send_tag, element);
        let recv = (laid_out(Region::of_mut(values), received)?, source, recv_tag, element);
        // SAFETY: both regions lie in slices that are borrowed for the whole call; any bytes are valid values of `T`.
        unsafe { self.raw_sendrecv(send, recv, Call::here("sendrecv_layout")) }?.into_result()
    }

    /// Receives into the parts of `values` that `layout` selects, and leaves the rest alone.
    #[track_caller]
    pub fn recv_layout<T: Pod>(
        &self,
        values: &mut [T],
        layout: &Layout,
        source: usize,
        tag: i32,
    ) -> Result<Status> {
        let region = laid_out(Region::of_mut(values), layout)?;
        // SAFETY: the region lies in the slice, which is borrowed for the whole call; any bytes are valid values of `T`.
        unsafe {
            self.raw_recv(region, source, tag, Element::within::<T>(), Call::here("recv_layout"))
        }
    }
}

/// Non-blocking sends and receives. Each owns its buffer, and its request gives the buffer back. To lend a slice instead,
/// see [`Comm::scope`].
impl Comm {
    /// Starts a [`send`](Self::send), which goes on while the application computes.
    #[inline]
    pub fn isend<B: SendBuffer>(&self, buffer: B, dest: usize, tag: i32) -> Result<Request<B>> {
        self.send_buffer(buffer, None, dest, tag, Mode::Standard)
    }

    /// Starts an [`ssend`](Self::ssend).
    pub fn issend<B: SendBuffer>(&self, buffer: B, dest: usize, tag: i32) -> Result<Request<B>> {
        self.send_buffer(buffer, None, dest, tag, Mode::Synchronous)
    }

    /// Starts a [`bsend`](Self::bsend). The request is complete at once.
    pub fn ibsend<B: SendBuffer>(&self, buffer: B, dest: usize, tag: i32) -> Result<Request<B>> {
        self.send_buffer(buffer, None, dest, tag, Mode::Buffered)
    }

    /// Starts an [`rsend`](Self::rsend).
    pub fn irsend<B: SendBuffer>(&self, buffer: B, dest: usize, tag: i32) -> Result<Request<B>> {
        self.isend(buffer, dest, tag)
    }

    /// Starts a [`send_layout`](Self::send_layout).
    pub fn isend_layout<B: SendBuffer>(
        &self,
        buffer: B,
        layout: &Layout,
        dest: usize,
        tag: i32,
    ) -> Result<Request<B>> {
        self.send_buffer(buffer, Some(layout), dest, tag, Mode::Standard)
    }

    /// Starts a [`recv`](Self::recv), which goes on while the application computes.
    ///
    /// The buffer comes back at its full length; [`Status::count`] says how much of it the message filled.
    #[inline]
    pub fn irecv<B: RecvBuffer>(
        &self,
        buffer: B,
        source: usize,
        tag: i32,
    ) -> Result<Request<(B, Status)>> {
        self.recv_buffer(buffer, None, source, tag)
    }

    /// Starts a [`recv_layout`](Self::recv_layout).
    pub fn irecv_layout<B: RecvBuffer>(
        &self,
        buffer: B,
        layout: &Layout,
        source: usize,
        tag: i32,
    ) -> Result<Request<(B, Status)>> {
        self.recv_buffer(buffer, Some(layout), source, tag)
    }

    #[inline]
    fn send_buffer<B: SendBuffer>(
        &self,
        buffer: B,
        layout: Option<&Layout>,
        dest: usize,
        tag: i32,
        mode: Mode,
    ) -> Result<Request<B>> {
        let (region, element) = select::<B::Item>(buffer.region(), layout)?;
        // SAFETY: the request owns the buffer, and hands it to the engine if it is dropped before the send is complete.
        let handle = unsafe { self.start_send(region, dest, tag, mode, element) }?;
        Ok(Request::holding(handle, buffer))
    }

    #[inline]
    fn recv_buffer<B: RecvBuffer>(
        &self,
        mut buffer: B,
        layout: Option<&Layout>,
        source: usize,
        tag: i32,
    ) -> Result<Request<(B, Status)>> {
        let (region, element) = select::<B::Item>(buffer.region_mut(), layout)?;
        // SAFETY: the request owns the buffer, and gives it out or frees it only once the engine has let go.
        let handle = unsafe { self.start_recv(region, source, tag, element) }?;
        Ok(Request::with_status(handle, buffer))
    }
}

impl<B: Send + 'static> Request<(B, Status)> {
    /// A request that gives `buffer`, which owns the operation's memory, and the operation's status.
    #[inline]
    pub(crate) fn with_status(handle: crate::raw::Handle, buffer: B) -> Self {
        Self::noting(handle, (buffer, Status::of_bytes(0)), |value, status| value.1 = status)
    }
}

#[inline(always)]
pub(crate) fn select<T: Pod>(whole: Region, layout: Option<&Layout>) -> Result<(Region, Element)> {
    match layout {
        Some(layout) => Ok((laid_out(whole, layout)?, Element::within::<T>())),
        None => Ok((whole, Element::of::<T>())),
    }
}

/// The parts of the contiguous region `whole` that `layout` selects, if they all lie in it.
pub(crate) fn laid_out(whole: Region, layout: &Layout) -> Result<Region> {
    let span = if layout.size() == 0 { Some(0..0) } else { layout.span(1) };
    match (span, whole.as_contiguous()) {
        (Some(span), Some(base)) if span.start >= 0 && span.end as usize <= whole.len() => {
            Ok(Region::with_layout(base, layout, 1))
        }
        (span, _) => {
            let reach = span.map_or("beyond any buffer".to_owned(), |span| {
                format!("bytes {} to {}", span.start, span.end)
            });
            let message =
                format!("the layout reaches {reach}, but the buffer has {} bytes", whole.len());
            Err(Error::new(ErrorKind::InvalidCount, message))
        }
    }
}
