//! The owned buffers that non-blocking calls take.

use std::sync::Arc;

use bytemuck::Pod;
use rankwire_engine::{Owned, OwnedMut};

mod sealed {
    pub trait Sealed {}
}

/// Memory that a non-blocking call can own and read: `Vec<T>` or `Arc<[T]>`.
///
/// The trait is sealed, because the library relies on the values staying where they are when the buffer is moved.
/// A `Box<[T]>` will not do, since moving one claims that nothing else points into it; `into_vec` costs nothing.
pub trait SendBuffer: sealed::Sealed + Owned + Send + 'static {
    /// The type of the values.
    type Item: Pod;
}

/// Memory that a non-blocking call can own and write: a `Vec<T>`. Its length never changes.
pub trait RecvBuffer: SendBuffer + OwnedMut {}

impl<T> sealed::Sealed for Vec<T> {}
impl<T: Pod + Send + Sync> SendBuffer for Vec<T> {
    type Item = T;
}

impl<T> sealed::Sealed for Arc<[T]> {}
impl<T: Pod + Send + Sync> SendBuffer for Arc<[T]> {
    type Item = T;
}

impl<T: Pod + Send + Sync> RecvBuffer for Vec<T> {}
