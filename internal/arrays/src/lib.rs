//! ndarray's views as the engine's buffers. This crate is internal to Rankwire, and may change in any release.
//!
//! A strided view cannot become a slice, since other views may own the items in between. So this needs `unsafe`, which
//! the crate `rankwire` forbids. As a feature of the engine it would have the engine compiled twice.

use bytemuck::Pod;
use ndarray::{ArrayRef, Dimension};
use rankwire_engine::{RecvBuf, Result, SendBuf};

/// The items in their logical order, with the last index fastest.
pub fn send_buf<T: Pod, D: Dimension>(array: &ArrayRef<T, D>) -> Result<SendBuf<'_>> {
    if let Some(items) = array.as_slice() {
        return Ok(SendBuf::of(items));
    }
    // SAFETY: the pointer, shape and strides give just the array's items, which the result borrows.
    unsafe { SendBuf::strided(array.as_ptr().cast_mut(), array.shape(), array.strides()) }
}

/// As [`send_buf`], to be written.
pub fn recv_buf<T: Pod, D: Dimension>(array: &mut ArrayRef<T, D>) -> Result<RecvBuf<'_>> {
    if array.is_standard_layout() {
        return Ok(RecvBuf::of(array.as_slice_mut().expect("a standard layout is a slice")));
    }
    let first = array.as_mut_ptr();
    // SAFETY: as above. The borrow is exclusive, and ndarray lends no items mutably that another array shares.
    unsafe { RecvBuf::strided(first, array.shape(), array.strides()) }
}
