//! The blocking collectives on slices.

use bytemuck::Pod;
use rankwire_engine::Blocks::Even;
use rankwire_engine::{Call, Collective, RecvBuf, SendBuf};

use super::counted;
use crate::op::Op;
use crate::{Comm, Result};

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
        self.run("barrier", Collective::Barrier)
    }

    /// Copies the root's `buffer` into every other rank's.
    #[track_caller]
    pub fn bcast<T: Pod>(&self, buffer: &mut [T], root: usize) -> Result<()> {
        self.run("bcast", Collective::Bcast { buffer: RecvBuf::of(buffer), root })
    }

    /// Collects every rank's `send` in the root's `recv`.
    #[track_caller]
    pub fn gather<T: Pod>(&self, send: &[T], recv: &mut [T], root: usize) -> Result<()> {
        let (send, recv) = (Some(SendBuf::of(send)), Even(RecvBuf::of(recv)));
        self.run("gather", Collective::Gather { send, recv, root })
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
        let (send, recv) = (Some(SendBuf::of(send)), counted::<T, _>(RecvBuf::of(recv), counts));
        self.run("gatherv", Collective::Gather { send, recv, root })
    }

    /// Gives each rank its block of the root's `send`.
    #[track_caller]
    pub fn scatter<T: Pod>(&self, send: &[T], recv: &mut [T], root: usize) -> Result<()> {
        let (send, recv) = (Even(SendBuf::of(send)), Some(RecvBuf::of(recv)));
        self.run("scatter", Collective::Scatter { send, recv, root })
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
        let (send, recv) = (counted::<T, _>(SendBuf::of(send), counts), Some(RecvBuf::of(recv)));
        self.run("scatterv", Collective::Scatter { send, recv, root })
    }

    /// Collects every rank's `send` in every rank's `recv`.
    #[track_caller]
    pub fn allgather<T: Pod>(&self, send: &[T], recv: &mut [T]) -> Result<()> {
        let (send, recv) = (Some(SendBuf::of(send)), Even(RecvBuf::of(recv)));
        self.run("allgather", Collective::Allgather { send, recv })
    }

    /// Like [`allgather`](Self::allgather), where rank `r` sends `counts[r]` items.
    #[track_caller]
    pub fn allgatherv<T: Pod>(&self, send: &[T], recv: &mut [T], counts: &[usize]) -> Result<()> {
        let (send, recv) = (Some(SendBuf::of(send)), counted::<T, _>(RecvBuf::of(recv), counts));
        self.run("allgatherv", Collective::Allgather { send, recv })
    }

    /// Sends block `r` of `send` to rank `r`, and receives block `r` of `recv` from it.
    #[track_caller]
    pub fn alltoall<T: Pod>(&self, send: &[T], recv: &mut [T]) -> Result<()> {
        self.check_whole_blocks("alltoall", send.len())?;
        let (send, recv) = (Some(Even(SendBuf::of(send))), Even(RecvBuf::of(recv)));
        self.run("alltoall", Collective::Alltoall { send, recv })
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
        let send = Some(counted::<T, _>(SendBuf::of(send), send_counts));
        let recv = counted::<T, _>(RecvBuf::of(recv), recv_counts);
        self.run("alltoallv", Collective::Alltoall { send, recv })
    }

    /// Combines all ranks' buffers, item by item, into the root's. The others are left unchanged.
    #[track_caller]
    pub fn reduce<T: Pod>(&self, buffer: &mut [T], op: impl Op<T>, root: usize) -> Result<()> {
        let (recv, op) = (RecvBuf::of(buffer), op.into_reduction());
        self.run("reduce", Collective::Reduce { send: None, recv, op, root })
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
        let (send, recv, op) = (Some(SendBuf::of(send)), RecvBuf::of(recv), op.into_reduction());
        self.run("reduce_into", Collective::Reduce { send, recv, op, root })
    }

    /// Combines all ranks' buffers, item by item, and leaves the result in each.
    ///
    /// Floating-point results have the same bits on every rank, and in every run with the same
    /// placement of ranks on nodes.
    #[track_caller]
    pub fn allreduce<T: Pod>(&self, buffer: &mut [T], op: impl Op<T>) -> Result<()> {
        let (recv, op) = (RecvBuf::of(buffer), op.into_reduction());
        self.run("allreduce", Collective::Allreduce { send: None, recv, op })
    }

    /// Like [`allreduce`](Self::allreduce), with the result in `recv`.
    #[track_caller]
    pub fn allreduce_into<T: Pod>(&self, send: &[T], recv: &mut [T], op: impl Op<T>) -> Result<()> {
        let (send, recv, op) = (Some(SendBuf::of(send)), RecvBuf::of(recv), op.into_reduction());
        self.run("allreduce_into", Collective::Allreduce { send, recv, op })
    }

    /// Combines all ranks' `send`, item by item, and gives each rank its block of the result.
    #[track_caller]
    pub fn reduce_scatter<T: Pod>(&self, send: &[T], recv: &mut [T], op: impl Op<T>) -> Result<()> {
        let (send, recv, op) = (Some(SendBuf::of(send)), RecvBuf::of(recv), op.into_reduction());
        self.run("reduce_scatter", Collective::ReduceScatter { send, recv, counts: None, op })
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
        let (send, recv, op) = (Some(SendBuf::of(send)), RecvBuf::of(recv), op.into_reduction());
        let counts = Some(counts);
        self.run("reduce_scatterv", Collective::ReduceScatter { send, recv, counts, op })
    }

    /// Replaces rank `r`'s buffer by the combination of those of ranks 0 to `r`.
    #[track_caller]
    pub fn scan<T: Pod>(&self, buffer: &mut [T], op: impl Op<T>) -> Result<()> {
        let (recv, op) = (RecvBuf::of(buffer), op.into_reduction());
        self.run("scan", Collective::Scan { send: None, recv, op })
    }

    /// Replaces rank `r`'s buffer by the combination of those of the ranks below `r`.
    /// **Rank 0's is left unchanged**, since nothing comes before it.
    #[track_caller]
    pub fn exscan<T: Pod>(&self, buffer: &mut [T], op: impl Op<T>) -> Result<()> {
        let (recv, op) = (RecvBuf::of(buffer), op.into_reduction());
        self.run("exscan", Collective::Exscan { send: None, recv, op })
    }

    #[inline(always)]
    #[track_caller]
    fn run(&self, name: &'static str, collective: Collective) -> Result<()> {
        Ok(self.0.run_collective(collective, Call::here(name))?)
    }
}
