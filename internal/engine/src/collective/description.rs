//! One description of each collective, from which both its blocking and its non-blocking form run.

use crate::buffer::{Buffer, Element, RecvBuf, Reduction, SendBuf};

/// On an intercommunicator, the `root` that the root itself passes. The rest of its group pass
/// `PROC_NULL`, and the other group passes the root's rank.
pub const ROOT: usize = usize::MAX - 7;

/// One block of memory for each rank; on an intercommunicator, for each remote rank.
///
/// Ranks other than the root of a gather or scatter pass the root's form, with nothing in it.
pub enum Blocks<'a, B> {
    /// A buffer cut into equal numbers of its values.
    Even(B),
    /// Blocks of any size, anywhere.
    Each(Vec<B>),
    /// Blocks of these numbers of the buffer's values, one after another from its start.
    Counted(B, &'a [usize]),
}

impl<'b, const RECEIVES: bool> Blocks<'_, Buffer<'b, RECEIVES>> {
    /// The buffers that hold the blocks.
    #[inline]
    pub fn buffers(&self) -> &[Buffer<'b, RECEIVES>] {
        match self {
            Self::Even(whole) | Self::Counted(whole, _) => std::slice::from_ref(whole),
            Self::Each(buffers) => buffers,
        }
    }

    pub(super) fn is_even(&self) -> bool {
        matches!(self, Blocks::Even(_))
    }
}

/// A collective call on untyped memory. `None` for a buffer means in place, as MPI defines it.
///
/// The engine uses the buffers and the operation until the call is complete; they last for `'b` and `'o`. It reads the
/// counts only when the call starts; they last for `'a`.
pub enum Collective<'b, 'o, 'a> {
    /// Returns on no rank before all have begun it.
    Barrier,
    /// Copies the root's buffer to every rank.
    Bcast { buffer: RecvBuf<'b>, root: usize },
    /// Collects each rank's block at the root.
    Gather { send: Option<SendBuf<'b>>, recv: Blocks<'a, RecvBuf<'b>>, root: usize },
    /// Gives each rank its block of the root's.
    Scatter { send: Blocks<'a, SendBuf<'b>>, recv: Option<RecvBuf<'b>>, root: usize },
    /// Collects each rank's block on every rank.
    Allgather { send: Option<SendBuf<'b>>, recv: Blocks<'a, RecvBuf<'b>> },
    /// Sends a separate block from each rank to each.
    Alltoall { send: Option<Blocks<'a, SendBuf<'b>>>, recv: Blocks<'a, RecvBuf<'b>> },
    /// Only the root writes to `recv`.
    Reduce { send: Option<SendBuf<'b>>, recv: RecvBuf<'b>, op: Reduction<'o>, root: usize },
    /// Combines the ranks' items, and gives every rank the result.
    Allreduce { send: Option<SendBuf<'b>>, recv: RecvBuf<'b>, op: Reduction<'o> },
    /// `counts` are in the operation's items, and `None` means equal blocks. In place, `recv` holds
    /// the whole input, and the result replaces its start.
    ReduceScatter {
        send: Option<SendBuf<'b>>,
        recv: RecvBuf<'b>,
        counts: Option<&'a [usize]>,
        op: Reduction<'o>,
    },
    /// Gives each rank the combined items of the ranks up to itself.
    Scan { send: Option<SendBuf<'b>>, recv: RecvBuf<'b>, op: Reduction<'o> },
    /// Rank 0's `recv` is left alone.
    Exscan { send: Option<SendBuf<'b>>, recv: RecvBuf<'b>, op: Reduction<'o> },
    /// Ranks and their blocks. `PROC_NULL` is skipped, and a repeated rank's blocks match in order.
    Neighbors { sends: Vec<(usize, SendBuf<'b>)>, recvs: Vec<(usize, RecvBuf<'b>)> },
}

impl Collective<'_, '_, '_> {
    /// The type of the values, which the ranks must agree on.
    #[inline(always)]
    pub(super) fn element(&self) -> Element {
        let element = match self {
            Self::Barrier | Self::Neighbors { .. } => None,
            Self::Gather { recv, .. }
            | Self::Allgather { recv, .. }
            | Self::Alltoall { recv, .. } => recv.buffers().first().map(Buffer::element),
            Self::Scatter { send, .. } => send.buffers().first().map(Buffer::element),
            Self::Bcast { buffer: recv, .. }
            | Self::Reduce { recv, .. }
            | Self::Allreduce { recv, .. }
            | Self::ReduceScatter { recv, .. }
            | Self::Scan { recv, .. }
            | Self::Exscan { recv, .. } => Some(recv.element()),
        };
        element.unwrap_or(Element::BYTES)
    }
}
