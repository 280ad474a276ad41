//! Collectives on slices, and their non-blocking forms on owned buffers.
//!
//! Both forms of a collective come from one entry, which gives their names, their parameters, and the [`Collective`]
//! that they make. An entry lists the buffers and `op` without a type, since that differs between the forms.
//! The entries serve [`Comm`], and again the types that add memory layouts or ndarray's views.

use bytemuck::Pod;
use rankwire_engine::Blocks::{Counted, Even};
use rankwire_engine::Collective::{self, *};
use rankwire_engine::{self as engine, Call, MemoryLayouts};

use crate::as_buffer::sealed::{Read, Write};
use crate::as_buffer::{borrowed, unless_views};
use crate::op::Op;
use crate::{Comm, Layout, RecvBuffer, Request, Result, SendBuffer};

/// Defines both forms of a collective on one buffer.
macro_rules! in_place {
    (
        $buffers:ident
        $(#[$doc:meta])*
        $blocking:ident, $nonblocking:ident($buffer:ident $(, $op:ident)? $(; $root:ident: usize)?) => $collective:expr
    ) => {
        $(#[$doc])*
        #[track_caller]
        pub fn $blocking<T: Pod>(
            &self, $buffer: borrowed!($buffers, &mut [T]), $($op: impl Op<T>,)? $($root: usize)?
        ) -> Result<()> {
            let $buffer = $buffer.recv_buf()?;
            $(let $op = $op.into_reduction();)?
            self.run(stringify!($blocking), $collective)
        }

        unless_views!($buffers {
            #[doc = concat!("Starts [`", stringify!($blocking), "`](Self::", stringify!($blocking), ").")]
            #[track_caller]
            pub fn $nonblocking<B: RecvBuffer>(
                &self, $buffer: B, $($op: impl Op<B::Item> + 'static,)? $($root: usize)?
            ) -> Result<Request<B>> {
                let call = Call::here(stringify!($nonblocking));
                $(let $op = $op.into_reduction();)?
                let (comm, layouts) = self.target();
                Ok(Request(comm.icollective_in_place($buffer, layouts, |$buffer| $collective, call)?))
            }
        });
    };
}

/// Defines both forms of a collective from one buffer to another.
macro_rules! between_buffers {
    (
        $buffers:ident
        $(#[$doc:meta])*
        $blocking:ident, $nonblocking:ident(
            $send:ident $(, $counts:ident: &[usize])?; $recv:ident $(, $more:ident: $type:ty)* $(; $op:ident)?
        ) => $collective:expr
    ) => {
        $(#[$doc])*
        #[track_caller]
        pub fn $blocking<T: Pod>(
            &self, $send: borrowed!($buffers, &[T]), $($counts: &[usize],)?
            $recv: borrowed!($buffers, &mut [T]), $($more: $type,)* $($op: impl Op<T>)?
        ) -> Result<()> {
            let ($send, $recv) = ($send.send_buf()?, $recv.recv_buf()?);
            $(let $op = $op.into_reduction();)?
            self.run(stringify!($blocking), $collective)
        }

        unless_views!($buffers {
            #[doc = concat!("Starts [`", stringify!($blocking), "`](Self::", stringify!($blocking), ").")]
            #[track_caller]
            pub fn $nonblocking<S: SendBuffer, R: RecvBuffer<Item = S::Item>>(
                &self, $send: S, $($counts: &[usize],)? $recv: R, $($more: $type,)*
                $($op: impl Op<S::Item> + 'static)?
            ) -> Result<Request<(S, R)>> {
                let call = Call::here(stringify!($nonblocking));
                $(let $op = $op.into_reduction();)?
                let (comm, layouts) = self.target();
                Ok(Request(comm.icollective($send, $recv, layouts, |$send, $recv| $collective, call)?))
            }
        });
    };
}

/// The collectives on one buffer.
macro_rules! collectives_in_place {
    ($buffers:ident) => {
        in_place! { $buffers
            /// Copies the root's `buffer` into every other rank's.
            bcast, ibcast(buffer; root: usize) => Bcast { buffer, root }
        }

        in_place! { $buffers
            /// Combines all ranks' buffers, item by item, into the root's. The others are left unchanged.
            reduce, ireduce(buffer, op; root: usize) => Reduce { send: None, recv: buffer, op, root }
        }

        in_place! { $buffers
            /// Combines all ranks' buffers, item by item, and leaves the result in each.
            ///
            /// Floating-point results have the same bits on every rank, and in every run with the same
            /// placement of ranks on nodes.
            allreduce, iallreduce(buffer, op) => Allreduce { send: None, recv: buffer, op }
        }

        in_place! { $buffers
            /// Replaces rank `r`'s buffer by the combination of those of ranks 0 to `r`.
            scan, iscan(buffer, op) => Scan { send: None, recv: buffer, op }
        }

        in_place! { $buffers
            /// Replaces rank `r`'s buffer by the combination of those of the ranks below `r`.
            /// **Rank 0's is left unchanged**, since nothing comes before it.
            exscan, iexscan(buffer, op) => Exscan { send: None, recv: buffer, op }
        }
    };
}

/// The collectives from one buffer to another.
macro_rules! collectives_between_buffers {
    ($buffers:ident) => {
        between_buffers! { $buffers
            /// Collects every rank's `send` in the root's `recv`.
            gather, igather(send; recv, root: usize) =>
                Gather { send: Some(send), recv: Even(recv), root }
        }

        between_buffers! { $buffers
            /// Like [`gather`](Self::gather), where rank `r` sends the root's `counts[r]` items.
            gatherv, igatherv(send; recv, counts: &[usize], root: usize) =>
                Gather { send: Some(send), recv: Counted(recv, counts), root }
        }

        between_buffers! { $buffers
            /// Gives each rank its block of the root's `send`.
            scatter, iscatter(send; recv, root: usize) =>
                Scatter { send: Even(send), recv: Some(recv), root }
        }

        between_buffers! { $buffers
            /// Like [`scatter`](Self::scatter), where rank `r` gets the root's `counts[r]` items.
            scatterv, iscatterv(send, counts: &[usize]; recv, root: usize) =>
                Scatter { send: Counted(send, counts), recv: Some(recv), root }
        }

        between_buffers! { $buffers
            /// Collects every rank's `send` in every rank's `recv`.
            allgather, iallgather(send; recv) => Allgather { send: Some(send), recv: Even(recv) }
        }

        between_buffers! { $buffers
            /// Like [`allgather`](Self::allgather), where rank `r` sends `counts[r]` items.
            allgatherv, iallgatherv(send; recv, counts: &[usize]) =>
                Allgather { send: Some(send), recv: Counted(recv, counts) }
        }

        between_buffers! { $buffers
            /// Sends block `r` of `send` to rank `r`, and receives block `r` of `recv` from it.
            alltoall, ialltoall(send; recv) => Alltoall { send: Some(Even(send)), recv: Even(recv) }
        }

        between_buffers! { $buffers
            /// Like [`alltoall`](Self::alltoall), with blocks of the given counts.
            ///
            /// If the receivers do not know the counts, use [`alltoall_vec`](Comm::alltoall_vec).
            alltoallv, ialltoallv(send, send_counts: &[usize]; recv, recv_counts: &[usize]) =>
                Alltoall { send: Some(Counted(send, send_counts)), recv: Counted(recv, recv_counts) }
        }

        /// Like [`reduce`](Comm::reduce), with the result in the root's `recv`.
        #[track_caller]
        pub fn reduce_into<T: Pod>(
            &self,
            send: borrowed!($buffers, &[T]),
            recv: borrowed!($buffers, &mut [T]),
            op: impl Op<T>,
            root: usize,
        ) -> Result<()> {
            let (send, recv, op) = (Some(send.send_buf()?), recv.recv_buf()?, op.into_reduction());
            self.run("reduce_into", Reduce { send, recv, op, root })
        }

        /// Like [`allreduce`](Comm::allreduce), with the result in `recv`.
        #[track_caller]
        pub fn allreduce_into<T: Pod>(
            &self,
            send: borrowed!($buffers, &[T]),
            recv: borrowed!($buffers, &mut [T]),
            op: impl Op<T>,
        ) -> Result<()> {
            let (send, recv, op) = (Some(send.send_buf()?), recv.recv_buf()?, op.into_reduction());
            self.run("allreduce_into", Allreduce { send, recv, op })
        }

        between_buffers! { $buffers
            /// Combines all ranks' `send`, item by item, and gives each rank its block of the result.
            reduce_scatter, ireduce_scatter(send; recv; op) =>
                ReduceScatter { send: Some(send), recv, counts: None, op }
        }

        between_buffers! { $buffers
            /// Like [`reduce_scatter`](Self::reduce_scatter), where rank `r` gets `counts[r]` items.
            reduce_scatterv, ireduce_scatterv(send; recv, counts: &[usize]; op) =>
                ReduceScatter { send: Some(send), recv, counts: Some(counts), op }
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

    collectives_in_place!(slices);
    collectives_between_buffers!(slices);

    #[inline(always)]
    fn target(&self) -> (&engine::Comm, MemoryLayouts<'_>) {
        (&self.0, MemoryLayouts::default())
    }

    #[inline(always)]
    #[track_caller]
    fn run(&self, name: &'static str, collective: Collective) -> Result<()> {
        Ok(self.0.run_collective(collective, Call::here(name))?)
    }
}

/// # Collectives on parts of a buffer
impl Comm {
    /// The collectives on one buffer, for just the parts of it that `layout` selects. They leave the rest alone.
    ///
    /// Only the packed data must agree among the ranks, so each may have its own layout, or none.
    ///
    /// ```
    /// # rankwire::local(3, |world| {
    /// let diagonal = rankwire::Layout::strided(2, 1, 3, &rankwire::Layout::of::<u32>())?;
    /// let mut matrix = [1u32, 2, 3, 4];
    /// world.with_layout(&diagonal).allreduce(&mut matrix, rankwire::op::Sum)?;
    /// assert_eq!(matrix, [3, 2, 3, 12]);
    /// # Ok(()) }).unwrap();
    /// ```
    pub fn with_layout<'a>(&'a self, layout: &'a Layout) -> WithLayout<'a> {
        WithLayout(self.with_layouts(None, layout))
    }

    /// The collectives from one buffer to another, for just the parts of each that its layout selects. `None` stands
    /// for a whole buffer.
    ///
    /// A call works on the packed parts as it would on a slice. So where a buffer has a block for each rank, its layout
    /// covers all the blocks, in rank order. Counts are in the items that the layout is made of, or in bytes if those
    /// have several types.
    ///
    /// ```
    /// use rankwire::Layout;
    ///
    /// # rankwire::local(2, |world| {
    /// // Each rank's row has a ghost cell at both ends.
    /// let row = [0, 1 + world.rank() as u32, 7, 0];
    /// let interior = Layout::subarray(&[4], &[2], &[1], &Layout::of::<u32>())?;
    /// let mut all = [0; 4];
    /// world.with_layouts(&interior, None).allgather(&row, &mut all)?;
    /// assert_eq!(all, [1, 7, 2, 7]);
    /// # Ok(()) }).unwrap();
    /// ```
    pub fn with_layouts<'a>(
        &'a self,
        send: impl Into<Option<&'a Layout>>,
        recv: impl Into<Option<&'a Layout>>,
    ) -> WithLayouts<'a> {
        let (send, recv) = (send.into().map(|it| &it.0), recv.into().map(|it| &it.0));
        WithLayouts { comm: &self.0, layouts: MemoryLayouts { send, recv } }
    }
}

/// A communicator's collectives on part of one buffer, from [`Comm::with_layout`].
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct WithLayout<'a>(WithLayouts<'a>);

impl WithLayout<'_> {
    collectives_in_place!(slices);

    fn target(&self) -> (&engine::Comm, MemoryLayouts<'_>) {
        self.0.target()
    }

    #[track_caller]
    fn run(&self, name: &'static str, collective: Collective) -> Result<()> {
        self.0.run(name, collective)
    }
}

/// A communicator's collectives between parts of two buffers, from [`Comm::with_layouts`].
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct WithLayouts<'a> {
    comm: &'a engine::Comm,
    layouts: MemoryLayouts<'a>,
}

impl WithLayouts<'_> {
    collectives_between_buffers!(slices);

    fn target(&self) -> (&engine::Comm, MemoryLayouts<'_>) {
        (self.comm, self.layouts)
    }

    #[track_caller]
    fn run(&self, name: &'static str, mut collective: Collective) -> Result<()> {
        self.layouts.apply(&mut collective, self.comm.rank())?;
        Ok(self.comm.run_collective(collective, Call::here(name))?)
    }
}

#[cfg(feature = "ndarray")]
impl crate::WithArrays<'_> {
    collectives_in_place!(views);
    collectives_between_buffers!(views);

    #[track_caller]
    fn run(&self, name: &'static str, collective: Collective) -> Result<()> {
        Ok(self.0.run_collective(collective, Call::here(name))?)
    }
}
