//! The non-blocking collectives, which own their buffers until they finish.

use rankwire_engine::Blocks::Even;
use rankwire_engine::{self as engine, Call, Collective, RecvBuf, SendBuf};

use super::counted;
use crate::op::Op;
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
        let handle = self.0.start_collective(Collective::Barrier, Call::here("ibarrier"))?;
        Ok(Request(engine::Request::holding(handle, ())))
    }

    /// Starts a [`bcast`](Self::bcast).
    #[track_caller]
    pub fn ibcast<B: RecvBuffer>(&self, buffer: B, root: usize) -> Result<Request<B>> {
        self.start_in_place("ibcast", buffer, |buffer| Collective::Bcast { buffer, root })
    }

    /// Starts a [`gather`](Self::gather).
    #[track_caller]
    pub fn igather<S: SendBuffer, R: RecvBuffer<Item = S::Item>>(
        &self,
        send: S,
        recv: R,
        root: usize,
    ) -> Result<Request<(S, R)>> {
        self.start("igather", send, recv, |send, recv| Collective::Gather {
            send: Some(send),
            recv: Even(recv),
            root,
        })
    }

    /// Starts a [`gatherv`](Self::gatherv).
    #[track_caller]
    pub fn igatherv<S: SendBuffer, R: RecvBuffer<Item = S::Item>>(
        &self,
        send: S,
        recv: R,
        counts: &[usize],
        root: usize,
    ) -> Result<Request<(S, R)>> {
        self.start("igatherv", send, recv, |send, recv| {
            let recv = counted::<S::Item, _>(recv, counts);
            Collective::Gather { send: Some(send), recv, root }
        })
    }

    /// Starts a [`scatter`](Self::scatter).
    #[track_caller]
    pub fn iscatter<S: SendBuffer, R: RecvBuffer<Item = S::Item>>(
        &self,
        send: S,
        recv: R,
        root: usize,
    ) -> Result<Request<(S, R)>> {
        self.start("iscatter", send, recv, |send, recv| Collective::Scatter {
            send: Even(send),
            recv: Some(recv),
            root,
        })
    }

    /// Starts a [`scatterv`](Self::scatterv).
    #[track_caller]
    pub fn iscatterv<S: SendBuffer, R: RecvBuffer<Item = S::Item>>(
        &self,
        send: S,
        counts: &[usize],
        recv: R,
        root: usize,
    ) -> Result<Request<(S, R)>> {
        self.start("iscatterv", send, recv, |send, recv| {
            let send = counted::<S::Item, _>(send, counts);
            Collective::Scatter { send, recv: Some(recv), root }
        })
    }

    /// Starts an [`allgather`](Self::allgather).
    #[track_caller]
    pub fn iallgather<S: SendBuffer, R: RecvBuffer<Item = S::Item>>(
        &self,
        send: S,
        recv: R,
    ) -> Result<Request<(S, R)>> {
        self.start("iallgather", send, recv, |send, recv| Collective::Allgather {
            send: Some(send),
            recv: Even(recv),
        })
    }

    /// Starts an [`allgatherv`](Self::allgatherv).
    #[track_caller]
    pub fn iallgatherv<S: SendBuffer, R: RecvBuffer<Item = S::Item>>(
        &self,
        send: S,
        recv: R,
        counts: &[usize],
    ) -> Result<Request<(S, R)>> {
        self.start("iallgatherv", send, recv, |send, recv| {
            let recv = counted::<S::Item, _>(recv, counts);
            Collective::Allgather { send: Some(send), recv }
        })
    }

    /// Starts an [`alltoall`](Self::alltoall).
    #[track_caller]
    pub fn ialltoall<S: SendBuffer, R: RecvBuffer<Item = S::Item>>(
        &self,
        send: S,
        recv: R,
    ) -> Result<Request<(S, R)>> {
        self.check_whole_blocks("ialltoall", send.send_buf().len() / size_of::<S::Item>().max(1))?;
        self.start("ialltoall", send, recv, |send, recv| Collective::Alltoall {
            send: Some(Even(send)),
            recv: Even(recv),
        })
    }

    /// Starts an [`alltoallv`](Self::alltoallv).
    #[track_caller]
    pub fn ialltoallv<S: SendBuffer, R: RecvBuffer<Item = S::Item>>(
        &self,
        send: S,
        send_counts: &[usize],
        recv: R,
        recv_counts: &[usize],
    ) -> Result<Request<(S, R)>> {
        self.start("ialltoallv", send, recv, |send, recv| Collective::Alltoall {
            send: Some(counted::<S::Item, _>(send, send_counts)),
            recv: counted::<S::Item, _>(recv, recv_counts),
        })
    }

    /// Starts a [`reduce`](Self::reduce).
    #[track_caller]
    pub fn ireduce<B: RecvBuffer>(
        &self,
        buffer: B,
        op: impl Op<B::Item> + 'static,
        root: usize,
    ) -> Result<Request<B>> {
        let op = op.into_reduction();
        self.start_in_place("ireduce", buffer, |recv| Collective::Reduce {
            send: None,
            recv,
            op,
            root,
        })
    }

    /// Starts an [`allreduce`](Self::allreduce).
    #[track_caller]
    pub fn iallreduce<B: RecvBuffer>(
        &self,
        buffer: B,
        op: impl Op<B::Item> + 'static,
    ) -> Result<Request<B>> {
        let op = op.into_reduction();
        self.start_in_place("iallreduce", buffer, |recv| Collective::Allreduce {
            send: None,
            recv,
            op,
        })
    }

    /// Starts a [`reduce_scatter`](Self::reduce_scatter).
    #[track_caller]
    pub fn ireduce_scatter<S: SendBuffer, R: RecvBuffer<Item = S::Item>>(
        &self,
        send: S,
        recv: R,
        op: impl Op<S::Item> + 'static,
    ) -> Result<Request<(S, R)>> {
        self.start("ireduce_scatter", send, recv, |send, recv| {
            let op = op.into_reduction();
            Collective::ReduceScatter { send: Some(send), recv, counts: None, op }
        })
    }

    /// Starts a [`reduce_scatterv`](Self::reduce_scatterv).
    #[track_caller]
    pub fn ireduce_scatterv<S: SendBuffer, R: RecvBuffer<Item = S::Item>>(
        &self,
        send: S,
        recv: R,
        counts: &[usize],
        op: impl Op<S::Item> + 'static,
    ) -> Result<Request<(S, R)>> {
        self.start("ireduce_scatterv", send, recv, |send, recv| {
            let op = op.into_reduction();
            Collective::ReduceScatter { send: Some(send), recv, counts: Some(counts), op }
        })
    }

    /// Starts a [`scan`](Self::scan).
    #[track_caller]
    pub fn iscan<B: RecvBuffer>(
        &self,
        buffer: B,
        op: impl Op<B::Item> + 'static,
    ) -> Result<Request<B>> {
        let op = op.into_reduction();
        self.start_in_place("iscan", buffer, |recv| Collective::Scan { send: None, recv, op })
    }

    /// Starts an [`exscan`](Self::exscan).
    #[track_caller]
    pub fn iexscan<B: RecvBuffer>(
        &self,
        buffer: B,
        op: impl Op<B::Item> + 'static,
    ) -> Result<Request<B>> {
        let op = op.into_reduction();
        self.start_in_place("iexscan", buffer, |recv| Collective::Exscan { send: None, recv, op })
    }

    #[track_caller]
    fn start<'a, S: SendBuffer, R: RecvBuffer>(
        &self,
        name: &'static str,
        send: S,
        recv: R,
        describe: impl for<'b> FnOnce(SendBuf<'b>, RecvBuf<'b>) -> Collective<'b, 'a>,
    ) -> Result<Request<(S, R)>> {
        Ok(Request(self.0.icollective(send, recv, describe, Call::here(name))?))
    }

    #[track_caller]
    fn start_in_place<B: RecvBuffer>(
        &self,
        name: &'static str,
        buffer: B,
        describe: impl FnOnce(RecvBuf<'_>) -> Collective<'_, 'static>,
    ) -> Result<Request<B>> {
        Ok(Request(self.0.icollective_in_place(buffer, describe, Call::here(name))?))
    }
}
