//! Messages from one rank to another.

use bytemuck::Pod;
use rankwire_engine::{Call, Mode, RecvBuf, SendBuf};

use crate::{Comm, Layout, RecvBuffer, Request, Result, SendBuffer, Status};

/// Blocking sends and receives. Arguments go buffer, peer, tag.
impl Comm {
    /// Sends `values` to rank `dest`, and returns when they may be changed.
    ///
    /// A small message leaves at once. One above the eager limit, 128 KiB by default, waits for its receive. Messages
    /// from one rank that fit the same receive arrive in the order sent.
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
        Ok(self.0.send(SendBuf::of(values), dest, tag, Mode::Standard, Call::here("send"))?)
    }

    /// As [`send`](Self::send), but returns only once a receive has matched the message.
    #[track_caller]
    pub fn ssend<T: Pod>(&self, values: &[T], dest: usize, tag: i32) -> Result<()> {
        Ok(self.0.send(SendBuf::of(values), dest, tag, Mode::Synchronous, Call::here("ssend"))?)
    }

    /// As [`send`](Self::send), but never waits: what cannot leave at once is copied. No buffer needs attaching.
    #[track_caller]
    pub fn bsend<T: Pod>(&self, values: &[T], dest: usize, tag: i32) -> Result<()> {
        Ok(self.0.send(SendBuf::of(values), dest, tag, Mode::Buffered, Call::here("bsend"))?)
    }

    /// MPI's ready mode, for a message whose receive is already posted. It is also right if that is not so.
    #[track_caller]
    pub fn rsend<T: Pod>(&self, values: &[T], dest: usize, tag: i32) -> Result<()> {
        Ok(self.0.send(SendBuf::of(values), dest, tag, Mode::Standard, Call::here("rsend"))?)
    }

    /// Receives a message from `source` with `tag` into the start of `values`.
    ///
    /// The source may be [`ANY_SOURCE`](crate::ANY_SOURCE), and the tag [`ANY_TAG`](crate::ANY_TAG).
    ///
    /// # Errors
    /// [`ErrorKind::Truncated`](crate::ErrorKind::Truncated) if the message is longer than `values`, which then holds
    /// its start. [`ErrorKind::TypeMismatch`](crate::ErrorKind::TypeMismatch) if it was sent as another primitive type,
    /// or is not a whole number of `T`s; `u8` and compound types are not told apart. Either way the message is
    /// consumed, and later ones still arrive.
    #[track_caller]
    #[inline]
    pub fn recv<T: Pod>(&self, values: &mut [T], source: usize, tag: i32) -> Result<Status> {
        let outcome = self.0.recv(RecvBuf::of(values), source, tag, Call::here("recv"))?;
        Ok(Status(outcome.into_result()?))
    }

    /// As [`recv`](Self::recv), into a new vector of the message's length.
    #[track_caller]
    pub fn recv_vec<T: Pod>(&self, source: usize, tag: i32) -> Result<(Vec<T>, Status)> {
        let call = Call::here("recv_vec");
        let _span = self.0.trace(call);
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
        let send = (SendBuf::of(sent), dest, send_tag);
        let recv = (RecvBuf::of(received), source, recv_tag);
        Ok(Status(self.0.sendrecv(send, recv, Call::here("sendrecv"))?))
    }

    /// Sends the parts of `values` that `layout` selects, packed. Any layout of that size, or none, receives them.
    #[track_caller]
    pub fn send_layout<T: Pod>(
        &self,
        values: &[T],
        layout: &Layout,
        dest: usize,
        tag: i32,
    ) -> Result<()> {
        let buffer = SendBuf::of(values).select(Some(&layout.0))?;
        Ok(self.0.send(buffer, dest, tag, Mode::Standard, Call::here("send_layout"))?)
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
        let outgoing = SendBuf::of(values).select(Some(&sent.0))?;
        let packed = outgoing.to_vec("the data that sendrecv_layout sends")?;
        let send = (SendBuf::packed::<T>(&packed), dest, send_tag);
        let recv = (RecvBuf::of(values).select(Some(&received.0))?, source, recv_tag);
        Ok(Status(self.0.sendrecv(send, recv, Call::here("sendrecv_layout"))?))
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
        let buffer = RecvBuf::of(values).select(Some(&layout.0))?;
        Ok(Status(self.0.recv(buffer, source, tag, Call::here("recv_layout"))?.into_result()?))
    }
}

/// Non-blocking sends and receives. Each owns its buffer, and its request gives the buffer back. To lend a slice
/// instead, see [`Comm::scope`].
impl Comm {
    /// Starts a [`send`](Self::send), which goes on while the application computes.
    #[track_caller]
    #[inline]
    pub fn isend<B: SendBuffer>(&self, buffer: B, dest: usize, tag: i32) -> Result<Request<B>> {
        Ok(Request(self.0.isend(buffer, None, dest, tag, Mode::Standard)?))
    }

    /// Starts an [`ssend`](Self::ssend).
    #[track_caller]
    pub fn issend<B: SendBuffer>(&self, buffer: B, dest: usize, tag: i32) -> Result<Request<B>> {
        Ok(Request(self.0.isend(buffer, None, dest, tag, Mode::Synchronous)?))
    }

    /// Starts a [`bsend`](Self::bsend). The request is complete at once.
    #[track_caller]
    pub fn ibsend<B: SendBuffer>(&self, buffer: B, dest: usize, tag: i32) -> Result<Request<B>> {
        Ok(Request(self.0.isend(buffer, None, dest, tag, Mode::Buffered)?))
    }

    /// Starts an [`rsend`](Self::rsend).
    #[track_caller]
    pub fn irsend<B: SendBuffer>(&self, buffer: B, dest: usize, tag: i32) -> Result<Request<B>> {
        self.isend(buffer, dest, tag)
    }

    /// Starts a [`send_layout`](Self::send_layout).
    #[track_caller]
    pub fn isend_layout<B: SendBuffer>(
        &self,
        buffer: B,
        layout: &Layout,
        dest: usize,
        tag: i32,
    ) -> Result<Request<B>> {
        Ok(Request(self.0.isend(buffer, Some(&layout.0), dest, tag, Mode::Standard)?))
    }

    /// Starts a [`recv`](Self::recv), which goes on while the application computes.
    ///
    /// The buffer comes back at its full length; [`Status::count`] says how much of it the message filled.
    #[track_caller]
    #[inline]
    pub fn irecv<B: RecvBuffer>(
        &self,
        buffer: B,
        source: usize,
        tag: i32,
    ) -> Result<Request<(B, Status)>> {
        Ok(Request(self.0.irecv(buffer, None, source, tag)?))
    }

    /// Starts a [`recv_vec`](Self::recv_vec). It takes its place among the other receives now, and allocates when a
    /// message is matched.
    ///
    /// ```
    /// # rankwire::local(2, |world| {
    /// let other = 1 - world.rank();
    /// let recv = world.irecv_vec::<f64>(other, 7)?;
    /// world.send(&vec![0.5; 3 + world.rank()], other, 7)?;
    /// assert_eq!(recv.wait()?.0, vec![0.5; 3 + other]);
    /// # Ok(()) }).unwrap();
    /// ```
    #[track_caller]
    pub fn irecv_vec<T: Pod + Send>(
        &self,
        source: usize,
        tag: i32,
    ) -> Result<Request<(Vec<T>, Status)>> {
        Ok(Request(self.0.irecv_vec(source, tag)?))
    }

    /// Starts a [`recv_layout`](Self::recv_layout).
    #[track_caller]
    pub fn irecv_layout<B: RecvBuffer>(
        &self,
        buffer: B,
        layout: &Layout,
        source: usize,
        tag: i32,
    ) -> Result<Request<(B, Status)>> {
        Ok(Request(self.0.irecv(buffer, Some(&layout.0), source, tag)?))
    }
}
