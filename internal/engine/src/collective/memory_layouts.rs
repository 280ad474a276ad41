//! Collectives on the parts of their buffers that layouts select.

use super::description::{Blocks, Collective};
use crate::Result;
use crate::buffer::{Buffer, Layout};

/// The layouts of a collective's buffers; `None` means the whole buffer. A call in place has only `recv`.
#[derive(Clone, Copy, Debug, Default)]
pub struct MemoryLayouts<'a> {
    pub send: Option<&'a Layout>,
    pub recv: Option<&'a Layout>,
}

impl MemoryLayouts<'_> {
    /// Narrows the buffers of a call that `rank` makes. A buffer that only the root uses may be empty elsewhere, so its
    /// layout is ignored there.
    #[inline(always)]
    pub fn apply(self, collective: &mut Collective, rank: usize) -> Result<()> {
        match self {
            Self { send: None, recv: None } => Ok(()),
            _ => self.select(collective, rank),
        }
    }

    fn select(mut self, collective: &mut Collective, rank: usize) -> Result<()> {
        use Collective::*;
        match *collective {
            Scatter { root, .. } if root != rank => self.send = None,
            Gather { root, .. } | Reduce { send: Some(_), root, .. } if root != rank => {
                self.recv = None
            }
            _ => {}
        }
        let (send, recv) = match collective {
            Barrier | Neighbors { .. } => (None, None),
            Bcast { buffer, .. } => (None, Some(buffer)),
            Gather { send, recv, .. } | Allgather { send, recv } => (send.as_mut(), whole(recv)),
            Scatter { send, recv, .. } => (whole(send), recv.as_mut()),
            Alltoall { send, recv } => (send.as_mut().and_then(whole), whole(recv)),
            Reduce { send, recv, .. }
            | Allreduce { send, recv, .. }
            | ReduceScatter { send, recv, .. }
            | Scan { send, recv, .. }
            | Exscan { send, recv, .. } => (send.as_mut(), Some(recv)),
        };
        send.map_or(Ok(()), |send| send.narrow(self.send))?;
        recv.map_or(Ok(()), |recv| recv.narrow(self.recv))
    }
}

/// The one buffer that holds all the blocks, if there is one.
fn whole<'s, 'b, const RECEIVES: bool>(
    blocks: &'s mut Blocks<Buffer<'b, RECEIVES>>,
) -> Option<&'s mut Buffer<'b, RECEIVES>> {
    match blocks {
        Blocks::Even(whole) | Blocks::Counted(whole, _) => Some(whole),
        Blocks::Each(_) => None,
    }
}
