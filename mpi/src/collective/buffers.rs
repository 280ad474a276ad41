//! The memory that a collective reads and writes, for the check that the two are apart.

use std::ops::Deref;

use rankwire_engine::{Collective, PROC_NULL, RecvBuf, SendBuf};

use crate::datatype::overlap;
use crate::error::Result;

#[cold]
pub fn refuse_overlap(collective: &Collective) -> Result {
    use Collective::*;
    match collective {
        Barrier | Bcast { .. } | Alltoall { send: None, .. } => Ok(()),
        Gather { send, recv, .. } | Allgather { send, recv } => refuse(send, recv.buffers()),
        Scatter { send, recv, .. } => refuse(send.buffers(), recv),
        Alltoall { send: Some(send), recv } => refuse(send.buffers(), recv.buffers()),
        Reduce { send, recv, .. }
        | Allreduce { send, recv, .. }
        | ReduceScatter { send, recv, .. }
        | Scan { send, recv, .. }
        | Exscan { send, recv, .. } => refuse(send, [recv]),
        Neighbors { sends, recvs } => refuse(of_ranks(sends), of_ranks(recvs)),
    }
}

fn of_ranks<B>(blocks: &[(usize, B)]) -> impl Iterator<Item = &B> {
    blocks.iter().filter(|(rank, _)| *rank != PROC_NULL).map(|(_, block)| block)
}

fn refuse<'a>(
    sends: impl IntoIterator<Item = &'a SendBuf<'a>>,
    recvs: impl IntoIterator<Item = &'a RecvBuf<'a>>,
) -> Result {
    overlap::refuse(sends.into_iter().map(Deref::deref), recvs.into_iter().map(Deref::deref))
}
