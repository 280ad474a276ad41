//! ndarray's views as the engine's buffers. This crate is internal to Rankwire, and may change in any release.
//!
//! A strided view cannot become a slice, since other views may own the items in between. So this needs `unsafe`, which
//! the crate `rankwire` forbids. As a feature of the engine it would have the engine compiled twice.

use bytemuck::Pod;
use ndarray::{ArrayView, ArrayViewMut, Dimension};
use rankwire_engine::{RecvBuf, Result, SendBuf};

/// The items in their logical order, with the last index fastest.
pub fn send_buf<T: Pod, D: Dimension>(view: ArrayView<'_, T, D>) -> Result<SendBuf<'_>> {
    if let Some(items) = view.to_slice() {
        return Ok(SendBuf::of(items));
    }
    // SAFETY: the pointer, shape and strides give just the view's items, whose borrow passes to the result.
    unsafe { SendBuf::strided(view.as_ptr().cast_mut(), view.shape(), view.strides()) }
}

/// As [`send_buf`], to be written.
pub fn recv_buf<T: Pod, D: Dimension>(mut view: ArrayViewMut<'_, T, D>) -> Result<RecvBuf<'_>> {
    if view.is_standard_layout() {
        return Ok(RecvBuf::of(view.into_slice().expect("a standard layout is a slice")));
    }
    let first = view.as_mut_ptr();
    // SAFETY: as above, and this borrow is exclusive.
    unsafe { RecvBuf::strided(first, view.shape(), view.strides()) }
}
