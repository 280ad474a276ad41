//! ndarray's arrays and views as buffers.

use bytemuck::Pod;
use ndarray::{ArrayBase, ArrayRef, ArrayView, ArrayViewMut, Data, DataMut, Dimension};
use rankwire_arrays::{recv_buf, send_buf};
use rankwire_engine::{self as engine, Call, Mode, RecvBuf, SendBuf};

use crate::as_buffer::sealed::{Read, Write};
use crate::{AsBuffer, AsBufferMut, Comm, Request, Result, Scope, Status};

/// A communicator's blocking calls on ndarray's arrays and views, from [`Comm::with_arrays`].
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct WithArrays<'a>(pub(crate) &'a engine::Comm);

impl Comm {
    /// The blocking sends, receives and collectives, on any [`AsBuffer`]. It needs the feature `ndarray`.
    ///
    /// A view may have any strides, and is not copied first. It stands for its items in row-major order, so the other
    /// rank may use another shape, or a slice.
    ///
    /// ```
    /// # rankwire::local(2, |world| {
    /// let mut matrix = ndarray::arr2(&[[1.0, 2.0], [3.0, 4.0]]);
    /// world.with_arrays().allreduce(&mut matrix.column_mut(1), rankwire::op::Sum)?;
    /// assert_eq!(matrix, ndarray::arr2(&[[1.0, 4.0], [3.0, 8.0]]));
    /// # Ok(()) }).unwrap();
    /// ```
    pub fn with_arrays(&self) -> WithArrays<'_> {
        WithArrays(&self.0)
    }
}

impl WithArrays<'_> {
    /// As [`Comm::send`].
    #[track_caller]
    pub fn send<T: Pod>(
        &self,
        values: &(impl AsBuffer<T> + ?Sized),
        dest: usize,
        tag: i32,
    ) -> Result<()> {
        Ok(self.0.send(values.send_buf()?, dest, tag, Mode::Standard, Call::here("send"))?)
    }

    /// As [`Comm::recv`].
    #[track_caller]
    pub fn recv<T: Pod>(
        &self,
        values: &mut (impl AsBufferMut<T> + ?Sized),
        source: usize,
        tag: i32,
    ) -> Result<Status> {
        Ok(Status(self.0.recv(values.recv_buf()?, source, tag, Call::here("recv"))?.into_result()?))
    }

    /// As [`Comm::sendrecv`].
    #[track_caller]
    pub fn sendrecv<S: Pod, R: Pod>(
        &self,
        sent: &(impl AsBuffer<S> + ?Sized),
        dest: usize,
        send_tag: i32,
        received: &mut (impl AsBufferMut<R> + ?Sized),
        source: usize,
        recv_tag: i32,
    ) -> Result<Status> {
        let (send, recv) =
            ((sent.send_buf()?, dest, send_tag), (received.recv_buf()?, source, recv_tag));
        Ok(Status(self.0.sendrecv(send, recv, Call::here("sendrecv"))?))
    }
}

/// # Views
///
/// These need the feature `ndarray`. `multi_slice_mut` gives several views of one array.
impl<'scope> Scope<'scope, '_> {
    /// As [`Comm::isend`], from a view with any strides.
    #[track_caller]
    pub fn isend_view<T: Pod, D: Dimension>(
        &'scope self,
        view: ArrayView<'scope, T, D>,
        dest: usize,
        tag: i32,
    ) -> Result<Request<()>> {
        Ok(Request(self.0.isend(send_buf(view)?, dest, tag, Mode::Standard)?))
    }

    /// As [`Comm::irecv`], into a view with any strides. It stays borrowed until the scope ends, and dropping the
    /// request does not cancel it.
    #[track_caller]
    pub fn irecv_view<T: Pod, D: Dimension>(
        &'scope self,
        view: ArrayViewMut<'scope, T, D>,
        source: usize,
        tag: i32,
    ) -> Result<Request<Status>> {
        Ok(Request(self.0.irecv_into(recv_buf(view)?, source, tag)?))
    }
}

macro_rules! arrays {
    ($type:ty $(, $storage:ident: $readable:ident, $writable:ident)?) => {
        impl<T: Pod, D: Dimension $(, $storage: $readable<Elem = T>)?> AsBuffer<T> for $type {}
        impl<T: Pod, D: Dimension $(, $storage: $readable<Elem = T>)?> Read<T> for $type {
            fn send_buf(&self) -> engine::Result<SendBuf<'_>> {
                send_buf(self.view())
            }

            fn known_shape(&self) -> Option<&[usize]> {
                Some(self.shape())
            }
        }

        impl<T: Pod, D: Dimension $(, $storage: $writable<Elem = T>)?> AsBufferMut<T> for $type {}
        impl<T: Pod, D: Dimension $(, $storage: $writable<Elem = T>)?> Write<T> for $type {
            fn recv_buf(&mut self) -> engine::Result<RecvBuf<'_>> {
                recv_buf(self.view_mut())
            }
        }
    };
}

arrays!(ArrayRef<T, D>);
arrays!(ArrayBase<S, D>, S: Data, DataMut);
