//! Borrowed memory that need not be a slice.

use bytemuck::Pod;
use rankwire_engine::{RecvBuf, Result, SendBuf};

pub(crate) mod sealed {
    use super::*;

    pub trait Read<T> {
        fn send_buf(&self) -> Result<SendBuf<'_>>;

        /// `None` for a slice, which serves for any shape of its length.
        fn known_shape(&self) -> Option<&[usize]> {
            None
        }
    }

    pub trait Write<T>: Read<T> {
        fn recv_buf(&mut self) -> Result<RecvBuf<'_>>;
    }
}

/// Values that a call can read where they lie: a slice, an array, a `Vec`, or with the feature `ndarray` any of that
/// crate's arrays and views.
///
/// An ndarray stands for its items in row-major order, whatever its strides are.
#[diagnostic::on_unimplemented(
    note = "pass a slice, as in `&values[..]`; ndarray's types need the feature `ndarray`"
)]
pub trait AsBuffer<T>: sealed::Read<T> {}

/// An [`AsBuffer`] that a call can write.
#[diagnostic::on_unimplemented(
    note = "pass a slice, as in `&mut values[..]`; ndarray's types need the feature `ndarray`"
)]
pub trait AsBufferMut<T>: AsBuffer<T> + sealed::Write<T> {}

macro_rules! slices {
    ($([$($parameter:tt)*] $type:ty),*) => {$(
        impl<T: Pod, $($parameter)*> AsBuffer<T> for $type {}
        impl<T: Pod, $($parameter)*> sealed::Read<T> for $type {
            #[inline(always)]
            fn send_buf(&self) -> Result<SendBuf<'_>> {
                Ok(SendBuf::of(self))
            }
        }

        impl<T: Pod, $($parameter)*> AsBufferMut<T> for $type {}
        impl<T: Pod, $($parameter)*> sealed::Write<T> for $type {
            #[inline(always)]
            fn recv_buf(&mut self) -> Result<RecvBuf<'_>> {
                Ok(RecvBuf::of(self))
            }
        }
    )*};
}

slices!([] [T], [const N: usize] [T; N], [] Vec<T>);

/// Defines items for a set of calls that has a non-blocking form, which the calls on ndarray's views have not.
macro_rules! unless_views {
    (views { $($items:tt)* }) => {};
    ($buffers:ident { $($items:tt)* }) => { $($items)* };
}

/// The type of a borrowed buffer of `$item`. The calls on `slices` take nothing else, so that whatever dereferences to
/// a slice still serves them.
macro_rules! borrowed {
    (slices, &[$item:ty]) => { &[$item] };
    (slices, &mut [$item:ty]) => { &mut [$item] };
    ($buffers:ident, &[$item:ty]) => { &(impl crate::AsBuffer<$item> + ?Sized) };
    ($buffers:ident, &mut [$item:ty]) => { &mut (impl crate::AsBufferMut<$item> + ?Sized) };
}

pub(crate) use {borrowed, unless_views};
