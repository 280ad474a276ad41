//! Constant data that the ranks of a node share.

use std::fmt;
use std::ops::Deref;

use bytemuck::Pod;
use rankwire_engine::{Call, SharedBytes};

use crate::{Comm, Result};

/// A slice of which each node has one copy, from [`Comm::shared_slice`]. No rank can change it.
///
/// Dropping it waits for nobody. The memory goes back when the node's last rank has dropped it.
pub struct SharedSlice<T>(SharedBytes<T>);

impl Comm {
    /// Makes a slice of `len` items for each node. The node's first rank calls `fill` on zeros, and the others wait for
    /// that. It is collective, and all ranks give the same length.
    ///
    /// ```
    /// # rankwire::local(3, |world| {
    /// let squares = world.shared_slice::<u32>(100, |fill| {
    ///     (0..).zip(fill).for_each(|(n, square)| *square = n * n);
    /// })?;
    /// assert_eq!(squares[12], 144);
    /// # Ok(()) }).unwrap();
    /// ```
    #[track_caller]
    pub fn shared_slice<T: Pod>(
        &self,
        len: usize,
        fill: impl FnOnce(&mut [T]),
    ) -> Result<SharedSlice<T>> {
        let fill = |items: &mut [T]| {
            fill(items);
            Ok(())
        };
        Ok(SharedSlice(SharedBytes::create(&self.0, len, fill, Call::here("shared_slice"))?))
    }

    /// As [`shared_slice`](Self::shared_slice). If `fill` fails on any node, the call fails on every rank.
    #[track_caller]
    pub fn try_shared_slice<T: Pod>(
        &self,
        len: usize,
        fill: impl FnOnce(&mut [T]) -> Result<()>,
    ) -> Result<SharedSlice<T>> {
        let fill = |items: &mut [T]| Ok(fill(items)?);
        Ok(SharedSlice(SharedBytes::create(&self.0, len, fill, Call::here("try_shared_slice"))?))
    }
}

impl<T: Pod> Deref for SharedSlice<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T: Pod> fmt::Debug for SharedSlice<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SharedSlice").field("len", &self.len()).finish_non_exhaustive()
    }
}
