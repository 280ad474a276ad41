//! The non-blocking collectives, which own their buffers until they finish.

use bytemuck::Pod;

use super::blocking::counted;
use super::description::{Blocks, Collective};
use crate::op::{Op, reduction_of};
use crate::raw::{Call, Element};
use crate::{Comm, RecvBuffer, Request, Result, SendBuffer};

/// # Non-blocking collectives
///
/// Each does what the call without the `i` does, and gives its buffers back through the request.
/// It advances while the application computes, but for a closure's steps, which wait for the next
/// call into the library. Several may be in flight, if all ranks start them in the same order.
/// If the request is dropped, the collective goes on.
impl Comm {
    /// Starts a [`barrier`](Self::barrier).
    #[track_caller]
    pub fn ibarrier(&self) -> Result<Request<()>> {
        // SAFETY: a barrier uses no memory.
        unsafe { self.start_on::<u8, _>("ibarrier", Collective::Barrier, ()) }
    }

    /// Starts a [`bcast`](Self::bcast).
    #[track_caller]
    pub fn ibcast<B: RecvBuffer>(&self, mut buffer: B, root: usize) -> Result<Request<B>> {
        let collective = Collective::Bcast { buffer: buffer.region_mut(), root };
        // SAFETY: the request owns the buffer.
        unsafe { self.start_on::<B::Item, _>("ibcast", collective, buffer) }
    }

    /// Starts a [`gather`](Self::gather).
    #[track_caller]
    pub fn igather<S: SendBuffer, R: RecvBuffer<Item = S::Item>>(
        &self,
        send: S,
        mut recv: R,
        root: usize,
    ) -> Result<Request<(S, R)>> {
        let blocks = Blocks::Even(recv.region_mut());
        let collective = Collective::Gather { send: Some(send.region()), recv: blocks, root };
        // SAFETY: the request owns the buffers.
        unsafe { self.start_on::<S::Item, _>("igather", collective, (send, recv)) }
    }

    /// Starts a [`gatherv`](Self::gatherv).
    #[track_caller]
    pub fn igatherv<S: SendBuffer, R: RecvBuffer<Item = S::Item>>(
        &self,
        send: S,
        mut recv: R,
        counts: &[usize],
        root: usize,
    ) -> Result<Request<(S, R)>> {
        let blocks = counted::<S::Item>(recv.region_mut(), counts);
        let collective = Collective::Gather { send: Some(send.region()), recv: blocks, root };
        // SAFETY: the request owns the buffers.
        unsafe { self.start_on::<S::Item, _>("igatherv", collective, (send, recv)) }
    }

    /// Starts a [`scatter`](Self::scatter).
    #[track_caller]
    pub fn iscatter<S: SendBuffer, R: RecvBuffer<Item = S::Item>>(
        &self,
        send: S,
        mut recv: R,
        root: usize,
    ) -> Result<Request<(S, R)>> {
        let blocks = Blocks::Even(send.region());
        let collective = Collective::Scatter { send: blocks, recv: Some(recv.region_mut()), root };
        // SAFETY: the request owns the buffers.
        unsafe { self.start_on::<S::Item, _>("iscatter", collective, (send, recv)) }
    }

    /// Starts a [`scatterv`](Self::scatterv).
    #[track_caller]
    pub fn iscatterv<S: SendBuffer, R: RecvBuffer<Item = S::Item>>(
        &self,
        send: S,
        counts: &[usize],
        mut recv: R,
        root: usize,
    ) -> Result<Request<(S, R)>> {
        let blocks = counted::<S::Item>(send.region(), counts);
        let collective = Collective::Scatter { send: blocks, recv: Some(recv.region_mut()), root };
        // SAFETY: the request owns the buffers.
        unsafe { self.start_on::<S::Item, _>("iscatterv", collective, (send, recv)) }
    }

    /// Starts an [`allgather`](Self::allgather).
    #[track_caller]
    pub fn iallgather<S: SendBuffer, R: RecvBuffer<Item = S::Item>>(
        &self,
        send: S,
        mut recv: R,
    ) -> Result<Request<(S, R)>> {
        let blocks = Blocks::Even(recv.region_mut());
        let collective = Collective::Allgather { send: Some(send.region()), recv: blocks };
        // SAFETY: the request owns the buffers.
        unsafe { self.start_on::<S::Item, _>("iallgather", collective, (send, recv)) }
    }

    /// Starts an [`allgatherv`](Self::allgatherv).
    #[track_caller]
    pub fn iallgatherv<S: SendBuffer, R: RecvBuffer<Item = S::Item>>(
        &self,
        send: S,
        mut recv: R,
        counts: &[usize],
    ) -> Result<Request<(S, R)>> {
        let blocks = counted::<S::Item>(recv.region_mut(), counts);
        let collective = Collective::Allgather { send: Some(send.region()), recv: blocks };
        // SAFETY: the request owns the buffers.
        unsafe { self.start_on::<S::Item, _>("iallgatherv", collective, (send, recv)) }
    }

    /// Starts an [`alltoall`](Self::alltoall).
    #[track_caller]
    pub fn ialltoall<S: SendBuffer, R: RecvBuffer<Item = S::Item>>(
        &self,
        send: S,
        mut recv: R,
    ) -> Result<Request<(S, R)>> {
        self.check_whole_blocks("ialltoall", send.region().len() / size_of::<S::Item>().max(1))?;
        let (outgoing, incoming) = (Blocks::Even(send.region()), Blocks::Even(recv.region_mut()));
        let collective = Collective::Alltoall { send: Some(outgoing), recv: incoming };
        // SAFETY: the request owns the buffers.
        unsafe { self.start_on::<S::Item, _>("ialltoall", collective, (send, recv)) }
    }

    /// Starts an [`alltoallv`](Self::alltoallv).
    #[track_caller]
    pub fn ialltoallv<S: SendBuffer, R: RecvBuffer<Item = S::Item>>(
        &self,
        send: S,
        send_counts: &[usize],
        mut recv: R,
        recv_counts: &[usize],
    ) -> Result<Request<(S, R)>> {
        let outgoing = counted::<S::Item>(send.region(), send_counts);
        let incoming = counted::<S::Item>(recv.region_mut(), recv_counts);
        let collective = Collective::Alltoall { send: Some(outgoing), recv: incoming };
        // SAFETY: the request owns the buffers.
        unsafe { self.start_on::<S::Item, _>("ialltoallv", collective, (send, recv)) }
    }

    /// Starts a [`reduce`](Self::reduce).
    #[track_caller]
    pub fn ireduce<B: RecvBuffer>(
        &self,
        mut buffer: B,
        op: impl Op<B::Item> + 'static,
        root: usize,
    ) -> Result<Request<B>> {
        let (recv, op) = (buffer.region_mut(), &reduction_of(op));
        // SAFETY: the request owns the buffer.
        unsafe {
            self.start_on::<B::Item, _>(
                "ireduce",
                Collective::Reduce { send: None, recv, op, root },
                buffer,
            )
        }
    }

    /// Starts an [`allreduce`](Self::allreduce).
    #[track_caller]
    pub fn iallreduce<B: RecvBuffer>(
        &self,
        mut buffer: B,
        op: impl Op<B::Item> + 'static,
    ) -> Result<Request<B>> {
        let (recv, op) = (buffer.region_mut(), &reduction_of(op));
        // SAFETY: the request owns the buffer.
        unsafe {
            self.start_on::<B::Item, _>(
                "iallreduce",
                Collective::Allreduce { send: None, recv, op },
                buffer,
            )
        }
    }

    /// Starts a [`reduce_scatter`](Self::reduce_scatter).
    #[track_caller]
    pub fn ireduce_scatter<S: SendBuffer, R: RecvBuffer<Item = S::Item>>(
        &self,
        send: S,
        mut recv: R,
        op: impl Op<S::Item> + 'static,
    ) -> Result<Request<(S, R)>> {
        let (input, op) = (Some(send.region()), &reduction_of(op));
        let collective =
            Collective::ReduceScatter { send: input, recv: recv.region_mut(), counts: None, op };
        // SAFETY: the request owns the buffers.
        unsafe { self.start_on::<S::Item, _>("ireduce_scatter", collective, (send, recv)) }
    }

    /// Starts a [`reduce_scatterv`](Self::reduce_scatterv).
    #[track_caller]
    pub fn ireduce_scatterv<S: SendBuffer, R: RecvBuffer<Item = S::Item>>(
        &self,
        send: S,
        mut recv: R,
        counts: &[usize],
        op: impl Op<S::Item> + 'static,
    ) -> Result<Request<(S, R)>> {
        let (input, counts, op) = (Some(send.region()), Some(counts), &reduction_of(op));
        let collective =
            Collective::ReduceScatter { send: input, recv: recv.region_mut(), counts, op };
        // SAFETY: the request owns the buffers.
        unsafe { self.start_on::<S::Item, _>("ireduce_scatterv", collective, (send, recv)) }
    }

    /// Starts a [`scan`](Self::scan).
    #[track_caller]
    pub fn iscan<B: RecvBuffer>(
        &self,
        mut buffer: B,
        op: impl Op<B::Item> + 'static,
    ) -> Result<Request<B>> {
        let (recv, op) = (buffer.region_mut(), &reduction_of(op));
        // SAFETY: the request owns the buffer.
        unsafe {
            self.start_on::<B::Item, _>("iscan", Collective::Scan { send: None, recv, op }, buffer)
        }
    }

    /// Starts an [`exscan`](Self::exscan).
    #[track_caller]
    pub fn iexscan<B: RecvBuffer>(
        &self,
        mut buffer: B,
        op: impl Op<B::Item> + 'static,
    ) -> Result<Request<B>> {
        let (recv, op) = (buffer.region_mut(), &reduction_of(op));
        // SAFETY: the request owns the buffer.
        unsafe {
            self.start_on::<B::Item, _>(
                "iexscan",
                Collective::Exscan { send: None, recv, op },
                buffer,
            )
        }
    }

    /// # Safety
    /// The collective's regions lie in heap memory that `buffers` owns.
    #[track_caller]
    unsafe fn start_on<T: Pod, V: Send + 'static>(
        &self,
        name: &'static str,
        collective: Collective,
        buffers: V,
    ) -> Result<Request<V>> {
        // SAFETY: a request keeps its value until the operation is over, even if it is dropped.
        let handle =
            unsafe { self.start_collective(collective, Element::of::<T>(), Call::here(name)) }?;
        Ok(Request::holding(handle, buffers))
    }
}
