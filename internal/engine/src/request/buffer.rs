//! The owned buffers that non-blocking calls take.

use std::sync::Arc;

use bytemuck::Pod;

use crate::raw::Region;

mod sealed {
    pub trait Sealed {}
}

/// Memory that a non-blocking call can own and read: `Vec<T>` or `Arc<[T]>`.
///
/// The trait is sealed, because the library relies on the values staying where they are when the buffer is moved.
/// A `Box<[T]>` will not do, since moving one claims that nothing else points into it; `into_vec` costs nothing.
pub trait SendBuffer: sealed::Sealed + Send + 'static {
    /// The type of the values.
    type Item: Pod;

    #[doc(hidden)]
    fn region(&self) -> Region;
}

/// Memory that a non-blocking call can own and write: a `Vec<T>`. Its length never changes.
pub trait RecvBuffer: SendBuffer {
    #[doc(hidden)]
    fn region_mut(&mut self) -> Region;
}

macro_rules! send_buffers {
    ($($buffer:ty),*) => {$(
        impl<T> sealed::Sealed for $buffer {}

        impl<T: Pod + Send + Sync> SendBuffer for $buffer {
            type Item = T;

            #[inline]
            fn region(&self) -> Region {
                Region::of(self)
            }
        }
    )*};
}

send_buffers!(Vec<T>, Arc<[T]>);

impl<T: Pod + Send + Sync> RecvBuffer for Vec<T> {
    #[inline]
    fn region_mut(&mut self) -> Region {
        Region::of_mut(self)
    }
}
