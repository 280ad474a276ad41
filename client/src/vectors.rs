//! Collectives that return vectors, since only the senders know the sizes.

use bytemuck::Pod;
use rankwire_engine::Call;

use crate::{Comm, Result};

/// # Collectives of unknown sizes
///
/// Each gives the values that it has received, in rank order, and how many came from each rank.
impl Comm {
    /// Gives every rank the `values` of all, which may differ in length.
    ///
    /// ```
    /// # rankwire::local(3, |world| {
    /// let (all, counts) = world.allgather_vec(&vec![world.rank(); world.rank()])?;
    /// assert_eq!((all, counts), (vec![1, 2, 2], vec![0, 1, 2]));
    /// # Ok(()) }).unwrap();
    /// ```
    #[track_caller]
    pub fn allgather_vec<T: Pod>(&self, values: &[T]) -> Result<(Vec<T>, Vec<usize>)> {
        Ok(self.0.allgather_vec(values, Call::here("allgather_vec"))?)
    }

    /// Sends the first `counts[0]` of `values` to rank 0, the next `counts[1]` to rank 1, and so on.
    ///
    /// The counts must add up to the number of values, so that none is left behind unnoticed.
    ///
    /// ```
    /// # rankwire::local(2, |world| {
    /// let (mine, counts) = world.alltoall_vec(&[1.5, 2.5, 3.5], &[1, 2])?;
    /// if world.rank() == 1 {
    ///     assert_eq!((mine, counts), (vec![2.5, 3.5, 2.5, 3.5], vec![2, 2]));
    /// }
    /// # Ok(()) }).unwrap();
    /// ```
    #[track_caller]
    pub fn alltoall_vec<T: Pod>(
        &self,
        values: &[T],
        counts: &[usize],
    ) -> Result<(Vec<T>, Vec<usize>)> {
        Ok(self.0.alltoall_vec(values, counts, Call::here("alltoall_vec"))?)
    }
}
