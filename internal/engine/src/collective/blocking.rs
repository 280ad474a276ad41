//! The blocking collectives on slices.

use bytemuck::Pod;

use super::description::{Blocks, Collective};
use crate::op::Op;
use crate::raw::{Call, Element, Region};
use crate::{Comm, Result};

/// Blocks of `counts` items of type `T`.
pub(super) fn counted<T>(whole: Region, counts: &[usize]) -> Blocks<'_> {
    Blocks::Counted { whole, counts, item_bytes: size_of::<T>() }
}

/// # Collectives
///
/// Every rank of the communicator makes the same collective calls in the same order, with the same
/// root, operation and sizes. Ranks that disagree get an error that names both calls.
///
/// A buffer with a block for each rank holds them one after another, in rank order, and counts are
/// in items. An argument that only the root uses is ignored elsewhere, so it may be empty there.
/// Only [`barrier`](Self::barrier) promises that the other ranks have made the call when it returns.
impl Comm {
    /// Returns once every rank has called it.
    #[track_caller]
    pub fn barrier(&self) -> Result<()> {
        // SAFETY: a barrier uses no memory.
        unsafe { self.run_on::<u8>("barrier", Collective::Barrier) }
    }

    /// Copies the root's `buffer` into every other rank's.
    #[track_caller]
    pub fn bcast<T: Pod>(&self, buffer: &mut [T], root: usize) -> Result<()> {
        // SAFETY: the slice is borrowed until the call returns.
        unsafe {
            self.run_on::<T>("bcast", Collective::Bcast { buffer: Region::of_mut(buffer), root })
        }
    }

    /// Collects every rank's `send` in the root's `recv`.
    #[track_caller]
    pub fn gather<T: Pod>(&self, send: &[T], recv: &mut [T], root: usize) -> Result<()> {
        let (send, recv) = (Some(Region::of(send)), Blocks::Even(Region::of_mut(recv)));
        // SAFETY: the slices are borrowed until the call returns.
        unsafe { self.run_on::<T>("gather", Collective::Gather { send, recv, root }) }
    }

    /// Like [`gather`](Self::gather), where rank `r` sends the root's `counts[r]` items.
    #[track_caller]
    pub fn gatherv<T: Pod>(
        &self,
        send: &[T],
        recv: &mut [T],
        counts: &[usize],
        root: usize,
    ) -> Result<()> {
        let (send, recv) = (Some(Region::of(send)), counted::<T>(Region::of_mut(recv), counts));
        // SAFETY: the slices are borrowed until the call returns.
        unsafe { self.run_on::<T>("gatherv", Collective::Gather { send, recv, root }) }
    }

    /// Gives each rank its block of the root's `send`.
    #[track_caller]
    pub fn scatter<T: Pod>(&self, send: &[T], recv: &mut [T], root: usize) -> Result<()> {
        let (send, recv) = (Blocks::Even(Region::of(send)), Some(Region::of_mut(recv)));
        // SAFETY: the slices are borrowed until the call returns.
        unsafe { self.run_on::<T>("scatter", Collective::Scatter { send, recv, root }) }
    }

    /// Like [`scatter`](Self::scatter), where rank `r` gets the root's `counts[r]` items.
    #[track_caller]
    pub fn scatterv<T: Pod>(
        &self,
        send: &[T],
        counts: &[usize],
        recv: &mut [T],
        root: usize,
    ) -> Result<()> {
        let (send, recv) = (counted::<T>(Region::of(send), counts), Some(Region::of_mut(recv)));
        // SAFETY: the slices are borrowed until the call returns.
        unsafe { self.run_on::<T>("scatterv", Collective::Scatter { send, recv, root }) }
    }

    /// Collects every rank's `send` in every rank's `recv`.
    #[track_caller]
    pub fn allgather<T: Pod>(&self, send: &[T], recv: &mut [T]) -> Result<()> {
        let (send, recv) = (Some(Region::of(send)), Blocks::Even(Region::of_mut(recv)));
        // SAFETY: the slices are borrowed until the call returns.
        unsafe { self.run_on::<T>("allgather", Collective::Allgather { send, recv }) }
    }

    /// Like [`allgather`](Self::allgather), where rank `r` sends `counts[r]` items.
    #[track_caller]
    pub fn allgatherv<T: Pod>(&self, send: &[T], recv: &mut [T], counts: &[usize]) -> Result<()> {
        let (send, recv) = (Some(Region::of(send)), counted::<T>(Region::of_mut(recv), counts));
        // SAFETY: the slices are borrowed until the call returns.
        unsafe { self.run_on::<T>("allgatherv", Collective::Allgather { send, recv }) }
    }

    /// Sends block `r` of `send` to rank `r`, and receives block `r` of `recv` from it.
    #[track_caller]
    pub fn alltoall<T: Pod>(&self, send: &[T], recv: &mut [T]) -> Result<()> {
        self.check_whole_blocks("alltoall", send.len())?;
        let (send, recv) =
            (Some(Blocks::Even(Region::of(send))), Blocks::Even(Region::of_mut(recv)));
        // SAFETY: the slices are borrowed until the call returns.
        unsafe { self.run_on::<T>("alltoall", Collective::Alltoall { send, recv }) }
    }

    /// Like [`alltoall`](Self::alltoall), with blocks of the given counts.
    ///
    /// If the receivers do not know the counts, use [`alltoall_bytes`](Self::alltoall_bytes).
    #[track_caller]
    pub fn alltoallv<T: Pod>(
        &self,
        send: &[T],
        send_counts: &[usize],
        recv: &mut [T],
        recv_counts: &[usize],
    ) -> Result<()> {
        let send = Some(counted::<T>(Region::of(send), send_counts));
        let recv = counted::<T>(Region::of_mut(recv), recv_counts);
        // SAFETY: the slices are borrowed until the call returns.
        unsafe { self.run_on::<T>("alltoallv", Collective::Alltoall { send, recv }) }
    }

    /// Combines all ranks' buffers, item by item, into the root's. The others are left unchanged.
    #[track_caller]
    pub fn reduce<T: Pod>(&self, buffer: &mut [T], op: impl Op<T>, root: usize) -> Result<()> {
        let recv = Region::of_mut(buffer);
        // SAFETY: the slice is borrowed, and the reduction kept, only until the call returns.
        unsafe {
            self.run_on::<T>(
                "reduce",
                Collective::Reduce { send: None, recv, op: &op.into_reduction(), root },
            )
        }
    }

    /// Like [`reduce`](Self::reduce), with the result in the root's `recv`.
    #[track_caller]
    pub fn reduce_into<T: Pod>(
        &self,
        send: &[T],
        recv: &mut [T],
        op: impl Op<T>,
        root: usize,
    ) -> Result<()> {
        let (send, recv) = (Some(Region::of(send)), Region::of_mut(recv));
        // SAFETY: the slices are borrowed, and the reduction kept, only until the call returns.
        unsafe {
            self.run_on::<T>(
                "reduce_into",
                Collective::Reduce { send, recv, op: &op.into_reduction(), root },
            )
        }
    }

    /// Combines all ranks' buffers, item by item, and leaves the result in each.
    ///
    /// Floating-point results have the same bits on every rank, and in every run with the same
    /// placement of ranks on nodes.
    #[track_caller]
    pub fn allreduce<T: Pod>(&self, buffer: &mut [T], op: impl Op<T>) -> Result<()> {
        let recv = Region::of_mut(buffer);
        // SAFETY: the slice is borrowed, and the reduction kept, only until the call returns.
        unsafe {
            self.run_on::<T>(
                "allreduce",
                Collective::Allreduce { send: None, recv, op: &op.into_reduction() },
            )
        }
    }

    /// Like [`allreduce`](Self::allreduce), with the result in `recv`.
    #[track_caller]
    pub fn allreduce_into<T: Pod>(&self, send: &[T], recv: &mut [T], op: impl Op<T>) -> Result<()> {
        let (send, recv) = (Some(Region::of(send)), Region::of_mut(recv));
        // SAFETY: the slices are borrowed, and the reduction kept, only until the call returns.
        unsafe {
            self.run_on::<T>(
                "allreduce_into",
                Collective::Allreduce { send, recv, op: &op.into_reduction() },
            )
        }
    }

    /// Combines all ranks' `send`, item by item, and gives each rank its block of the result.
    #[track_caller]
    pub fn reduce_scatter<T: Pod>(&self, send: &[T], recv: &mut [T], op: impl Op<T>) -> Result<()> {
        let (send, recv, counts) = (Some(Region::of(send)), Region::of_mut(recv), None);
        // SAFETY: the slices are borrowed, and the reduction kept, only until the call returns.
        unsafe {
            self.run_on::<T>(
                "reduce_scatter",
                Collective::ReduceScatter { send, recv, counts, op: &op.into_reduction() },
            )
        }
    }

    /// Like [`reduce_scatter`](Self::reduce_scatter), where rank `r` gets `counts[r]` items.
    #[track_caller]
    pub fn reduce_scatterv<T: Pod>(
        &self,
        send: &[T],
        recv: &mut [T],
        counts: &[usize],
        op: impl Op<T>,
    ) -> Result<()> {
        let (send, recv, counts) = (Some(Region::of(send)), Region::of_mut(recv), Some(counts));
        // SAFETY: the slices are borrowed, and the reduction kept, only until the call returns.
        unsafe {
            self.run_on::<T>(
                "reduce_scatterv",
                Collective::ReduceScatter { send, recv, counts, op: &op.into_reduction() },
            )
        }
    }

    /// Replaces rank `r`'s buffer by the combination of those of ranks 0 to `r`.
    #[track_caller]
    pub fn scan<T: Pod>(&self, buffer: &mut [T], op: impl Op<T>) -> Result<()> {
        let recv = Region::of_mut(buffer);
        // SAFETY: the slice is borrowed, and the reduction kept, only until the call returns.
        unsafe {
            self.run_on::<T>(
                "scan",
                Collective::Scan { send: None, recv, op: &op.into_reduction() },
            )
        }
    }

    /// Replaces rank `r`'s buffer by the combination of those of the ranks below `r`.
    /// **Rank 0's is left unchanged**, since nothing comes before it.
    #[track_caller]
    pub fn exscan<T: Pod>(&self, buffer: &mut [T], op: impl Op<T>) -> Result<()> {
        let recv = Region::of_mut(buffer);
        // SAFETY: the slice is borrowed, and the reduction kept, only until the call returns.
        unsafe {
            self.run_on::<T>(
                "exscan",
                Collective::Exscan { send: None, recv, op: &op.into_reduction() },
            )
        }
    }

    /// Equal blocks of bytes could still cut an item in two.
    #[inline]
    pub(super) fn check_whole_blocks(&self, call: &str, items: usize) -> Result<()> {
        if items.is_multiple_of(self.size()) {
            return Ok(());
        }
        let message = format!(
            "{call}: send has {items} items, which do not make {} equal blocks",
            self.size()
        );
        Err(crate::Error::new(crate::ErrorKind::InvalidCount, message))
    }

    /// # Safety
    /// As for [`run_collective`](Self::run_collective).
    #[inline(always)]
    #[track_caller]
    unsafe fn run_on<T: Pod>(&self, name: &'static str, collective: Collective) -> Result<()> {
        // SAFETY: the same contract.
        unsafe { self.run_collective(collective, Element::of::<T>(), Call::here(name)) }
    }
}
