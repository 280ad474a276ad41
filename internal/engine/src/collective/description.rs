//! One description of each collective, from which both its blocking and its non-blocking form run.

use crate::buffer::Reduction;
use crate::raw::Region;

/// On an intercommunicator, the `root` that the root itself passes. The rest of its group pass
/// `PROC_NULL`, and the other group passes the root's rank.
pub const ROOT: usize = usize::MAX - 7;

/// One block of memory for each rank; on an intercommunicator, for each remote rank.
///
/// Ranks other than the root of a gather or scatter pass the root's form, with nothing in it.
#[derive(Clone)]
#[doc(hidden)]
pub enum Blocks<'a> {
    /// A region cut into equal parts.
    Even(Region),
    /// Blocks of any size, anywhere.
    Each(&'a [Region]),
    /// Blocks of `counts` items, one after another from the start of `whole`.
    Counted { whole: Region, counts: &'a [usize], item_bytes: usize },
}

impl Blocks<'_> {
    pub(super) fn is_even(&self) -> bool {
        matches!(self, Blocks::Even(_))
    }
}

/// A collective call on untyped memory. `None` for a buffer means in place, as MPI defines it.
#[derive(Clone)]
#[doc(hidden)]
pub enum Collective<'a> {
    Barrier,
    Bcast {
        buffer: Region,
        root: usize,
    },
    Gather {
        send: Option<Region>,
        recv: Blocks<'a>,
        root: usize,
    },
    Scatter {
        send: Blocks<'a>,
        recv: Option<Region>,
        root: usize,
    },
    Allgather {
        send: Option<Region>,
        recv: Blocks<'a>,
    },
    Alltoall {
        send: Option<Blocks<'a>>,
        recv: Blocks<'a>,
    },
    /// Only the root writes to `recv`.
    Reduce {
        send: Option<Region>,
        recv: Region,
        op: &'a Reduction,
        root: usize,
    },
    Allreduce {
        send: Option<Region>,
        recv: Region,
        op: &'a Reduction,
    },
    /// `counts` are in the operation's items, and `None` means equal blocks. In place, `recv` holds
    /// the whole input, and the result replaces its start.
    ReduceScatter {
        send: Option<Region>,
        recv: Region,
        counts: Option<&'a [usize]>,
        op: &'a Reduction,
    },
    Scan {
        send: Option<Region>,
        recv: Region,
        op: &'a Reduction,
    },
    /// Rank 0's `recv` is left alone.
    Exscan {
        send: Option<Region>,
        recv: Region,
        op: &'a Reduction,
    },
    /// Ranks and their blocks. `PROC_NULL` is skipped, and a repeated rank's blocks match in order.
    Neighbors {
        sends: &'a [(usize, Region)],
        recvs: &'a [(usize, Region)],
    },
}
