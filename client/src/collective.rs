//! Collectives on slices, and their non-blocking forms on owned buffers.
//!
//! Both forms of a collective come from one entry, which gives their names, their parameters, and the [`Collective`]
//! that they make. An entry lists the buffers and `op` without a type, since that differs between the forms.

use bytemuck::Pod;
use rankwire_engine::Blocks::{Counted, Even};
use rankwire_engine::Collective::{self, *};
use rankwire_engine::{self as engine, Call, RecvBuf, SendBuf};

use crate::op::Op;
use crate::{Comm, RecvBuffer, Request, Result, SendBuffer};

/// Defines both forms of a collective on one buffer.
macro_rules! in_place {
    (
        $(#[$doc:meta])*
        $blocking:ident, $nonblocking:ident($buffer:ident $(, $op:ident)? $(; $root:ident: usize)?) => $collective:expr
    ) => {
        $(#[$doc])*
        #[track_caller]
        pub fn $blocking<T: Pod>(
            &self, $buffer: &mut [T], $($op: impl Op<T>,)? $($root: usize)?
        ) -> Result<()> {
            let $buffer = RecvBuf::of($buffer);
            $(let $op = $op.into_reduction();)?
            self.run(stringify!($blocking), $collective)
        }

        #[doc = concat!("Starts [`", stringify!($blocking), "`](Self::", stringify!($blocking), ").")]
        #[track_caller]
        pub fn $nonblocking<B: RecvBuffer>(
            &self, $buffer: B, $($op: impl Op<B::Item> + 'static,)? $($root: usize)?
        ) -> Result<Request<B>> {
            let call = Call::here(stringify!($nonblocking));
            $(let $op = $op.into_reduction();)?
            Ok(Request(self.0.icollective_in_place($buffer, |$buffer| $collective, call)?))
        }
    };
}

/// Defines both forms of a collective from one buffer to another.
macro_rules! between_buffers {
    (
        $(#[$doc:meta])*
        $blocking:ident, $nonblocking:ident(
            $send:ident $(, $counts:ident: &[usize])?; $recv:ident $(, $more:ident: $type:ty)* $(; $op:ident)?
        ) => $collective:expr
    ) => {
        $(#[$doc])*
        #[track_caller]
        pub fn $blocking<T: Pod>(
            &self, $send: &[T], $($counts: &[usize],)? $recv: &mut [T], $($more: $type,)*
            $($op: impl Op<T>)?
        ) -> Result<()> {
            let ($send, $recv) = (SendBuf::of($send), RecvBuf::of($recv));
            $(let $op = $op.into_reduction();)?
            self.run(stringify!($blocking), $collective)
        }

        #[doc = concat!("Starts [`", stringify!($blocking), "`](Self::", stringify!($blocking), ").")]
        #[track_caller]
        pub fn $nonblocking<S: SendBuffer, R: RecvBuffer<Item = S::Item>>(
            &self, $send: S, $($counts: &[usize],)? $recv: R, $($more: $type,)*
            $($op: impl Op<S::Item> + 'static)?
        ) -> Result<Request<(S, R)>> {
            let call = Call::here(stringify!($nonblocking));
            $(let $op = $op.into_reduction();)?
            Ok(Request(self.0.icollective($send, $recv, |$send, $recv| $collective, call)?))
        }
    };
}

/// # Collectives
///
/// Every rank of the communicator makes the same collective calls in the same order, with the same
/// root, operation and sizes. Ranks that disagree get an error that names both calls.
///
/// A buffer with a block for each rank holds them one after another, in rank order, and counts are
/// in items. An argument that only the root uses is ignored elsewhere, so it may be empty there.
/// Only [`barrier`](Self::barrier) promises that the other ranks have made the call when it returns.
///
/// # Non-blocking collectives
///
/// Each does what the call without the `i` does, and gives its buffers back through the request.
/// It advances while the application computes, but for a closure's steps, which wait for the next
/// call into the library. Several may be in flight, if all ranks start them in the same order.
/// If the request is dropped, the collective goes on.
impl Comm {
    /// Returns once every rank has called it.
    #[track_caller]
    pub fn barrier(&self) -> Result<()> {
        self.run("barrier", Barrier)
    }

    /// Starts a [`barrier`](Self::barrier).
    #[track_caller]
    pub fn ibarrier(&self) -> Result<Request<()>> {
        let handle = self.0.start_collective(Barrier, Call::here("ibarrier"))?;
        Ok(Request(engine::Request::holding(handle, ())))
    }

    in_place! {
        /// Copies the root's `buffer` into every other rank's.
        bcast, ibcast(buffer; root: usize) => Bcast { buffer, root }
    }

    between_buffers! {
        /// Collects every rank's `send` in the root's `recv`.
        gather, igather(send; recv, root: usize) =>
            Gather { send: Some(send), recv: Even(recv), root }
    }

    between_buffers! {
        /// Like [`gather`](Self::gather), where rank `r` sends the root's `counts[r]` items.
        gatherv, igatherv(send; recv, counts: &[usize], root: usize) =>
            Gather { send: Some(send), recv: Counted(recv, counts), root }
    }

    between_buffers! {
        /// Gives each rank its block of the root's `send`.
        scatter, iscatter(send; recv, root: usize) =>
            Scatter { send: Even(send), recv: Some(recv), root }
    }

    between_buffers! {
        /// Like [`scatter`](Self::scatter), where rank `r` gets the root's `counts[r]` items.
        scatterv, iscatterv(send, counts: &[usize]; recv, root: usize) =>
            Scatter { send: Counted(send, counts), recv: Some(recv), root }
    }

    between_buffers! {
        /// Collects every rank's `send` in every rank's `recv`.
        allgather, iallgather(send; recv) => Allgather { send: Some(send), recv: Even(recv) }
    }

    between_buffers! {
        /// Like [`allgather`](Self::allgather), where rank `r` sends `counts[r]` items.
        allgatherv, iallgatherv(send; recv, counts: &[usize]) =>
            Allgather { send: Some(send), recv: Counted(recv, counts) }
    }

    between_buffers! {
        /// Sends block `r` of `send` to rank `r`, and receives block `r` of `recv` from it.
        alltoall, ialltoall(send; recv) => Alltoall { send: Some(Even(send)), recv: Even(recv) }
    }

    between_buffers! {
        /// Like [`alltoall`](Self::alltoall), with blocks of the given counts.
        ///
        /// If the receivers do not know the counts, use [`alltoall_bytes`](Self::alltoall_bytes).
        alltoallv, ialltoallv(send, send_counts: &[usize]; recv, recv_counts: &[usize]) =>
            Alltoall { send: Some(Counted(send, send_counts)), recv: Counted(recv, recv_counts) }
    }

    in_place! {
        /// Combines all ranks' buffers, item by item, into the root's. The others are left unchanged.
        reduce, ireduce(buffer, op; root: usize) => Reduce { send: None, recv: buffer, op, root }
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
        self.run("reduce_into", Reduce { send, recv, op, root })
    }

    in_place! {
        /// Combines all ranks' buffers, item by item, and leaves the result in each.
        ///
        /// Floating-point results have the same bits on every rank, and in every run with the same
        /// placement of ranks on nodes.
        allreduce, iallreduce(buffer, op) => Allreduce { send: None, recv: buffer, op }
    }

    /// Like [`allreduce`](Self::allreduce), with the result in `recv`.
    #[track_caller]
    pub fn allreduce_into<T: Pod>(&self, send: &[T], recv: &mut [T], op: impl Op<T>) -> Result<()> {
        let (send, recv, op) = (Some(SendBuf::of(send)), RecvBuf::of(recv), op.into_reduction());
        self.run("allreduce_into", Allreduce { send, recv, op })
    }

    between_buffers! {
        /// Combines all ranks' `send`, item by item, and gives each rank its block of the result.
        reduce_scatter, ireduce_scatter(send; recv; op) =>
            ReduceScatter { send: Some(send), recv, counts: None, op }
    }

    between_buffers! {
        /// Like [`reduce_scatter`](Self::reduce_scatter), where rank `r` gets `counts[r]` items.
        reduce_scatterv, ireduce_scatterv(send; recv, counts: &[usize]; op) =>
            ReduceScatter { send: Some(send), recv, counts: Some(counts), op }
    }

    in_place! {
        /// Replaces rank `r`'s buffer by the combination of those of ranks 0 to `r`.
        scan, iscan(buffer, op) => Scan { send: None, recv: buffer, op }
    }

    in_place! {
        /// Replaces rank `r`'s buffer by the combination of those of the ranks below `r`.
        /// **Rank 0's is left unchanged**, since nothing comes before it.
        exscan, iexscan(buffer, op) => Exscan { send: None, recv: buffer, op }
    }

    #[inline(always)]
    #[track_caller]
    fn run(&self, name: &'static str, collective: Collective) -> Result<()> {
        Ok(self.0.run_collective(collective, Call::here(name))?)
    }
}
