//! Schedules that a thread keeps, because iterative programs make the same few small calls on the
//! same buffers again and again, and planning one takes about as long as its messages do.

use std::cell::Cell;
use std::sync::Arc;

use super::description::{Blocks, Collective};
use super::run::Prepared;
use super::schedule::Schedule;
use crate::buffer::{Buffer, Reduction};
use crate::protocol::fingerprint::CallKind;

const KEPT_SCHEDULES: usize = 8;
/// From this size, planning is little beside the copying.
const KEPT_BELOW_BYTES: usize = 32 << 10;

/// Everything that a schedule depends on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Arguments {
    /// Addresses and lengths.
    recv: (usize, usize),
    send: (usize, usize),
    /// Unique in the process.
    communicator: u64,
    root: usize,
    kernel: usize,
    signature: u8,
    kind: CallKind,
}

type Kept = Cell<Option<Box<Prepared>>>;

thread_local! {
    static KEPT: [Kept; KEPT_SCHEDULES] = const { [const { Cell::new(None) }; KEPT_SCHEDULES] };
}

impl Arguments {
    /// `None` for a call whose schedule is not kept.
    #[inline(always)]
    pub fn of(collective: &Collective, communicator: u64) -> Option<Self> {
        use CallKind::{Allgather, Allreduce, Alltoall, Barrier, Bcast, Reduce};
        let (kind, root, send, recv, op) = match collective {
            Collective::Barrier => (Barrier, 0, None, None, None),
            Collective::Bcast { buffer, root } => (Bcast, *root, None, Some(buffer), None),
            Collective::Reduce { send, recv, op, root } => {
                (Reduce, *root, send.as_ref(), Some(recv), Some(op))
            }
            Collective::Allreduce { send, recv, op } => {
                (Allreduce, 0, send.as_ref(), Some(recv), Some(op))
            }
            Collective::Allgather { send, recv: Blocks::Even(recv) } => {
                (Allgather, 0, send.as_ref(), Some(recv), None)
            }
            Collective::Alltoall { send: Some(Blocks::Even(send)), recv: Blocks::Even(recv) } => {
                (Alltoall, 0, Some(send), Some(recv), None)
            }
            _ => return None,
        };
        let (kernel, signature) = op.map_or(Some((0, 0)), Reduction::identity)?;
        let (recv, send) = (extent(recv)?, extent(send)?);
        Some(Self { recv, send, communicator, root, kernel, signature, kind })
    }

    /// The schedule that these arguments got last time, with its rewound run, if the thread still has them.
    #[inline(always)]
    pub fn take_kept(&self) -> Option<Box<Prepared>> {
        let kept = KEPT.try_with(|kept| kept[self.place()].take()).ok()??;
        if kept.arguments.as_ref() == Some(self) {
            return Some(kept);
        }
        kept.recycle();
        None
    }

    /// The kept schedule, for a non-blocking call, which brings a run of its own.
    pub fn share_kept(&self) -> Option<Arc<Schedule>> {
        let share = |place: &Kept| {
            let kept = place.take()?;
            let schedule = (kept.arguments == Some(*self)).then(|| kept.schedule.clone());
            place.set(Some(kept));
            schedule
        };
        KEPT.try_with(|kept| share(&kept[self.place()])).ok()?
    }

    /// Keeps a schedule whose `arguments` are these, after its run has succeeded.
    #[inline(always)]
    pub fn keep(&self, mut prepared: Box<Prepared>) {
        prepared.run.rewind();
        // A thread that is ending has no further use for it.
        let _ = KEPT.try_with(|kept| kept[self.place()].set(Some(prepared)));
    }

    #[inline(always)]
    fn place(&self) -> usize {
        let mixed = (self.recv.0 ^ self.root ^ self.kernel).wrapping_add(self.kind as usize) as u64;
        (mixed.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) as usize % KEPT_SCHEDULES
    }
}

/// The address and length of a small, contiguous buffer. An absent one gets a length that no other has.
#[inline(always)]
fn extent<const RECEIVES: bool>(buffer: Option<&Buffer<RECEIVES>>) -> Option<(usize, usize)> {
    let Some(region) = buffer else { return Some((0, usize::MAX)) };
    let base = region.as_contiguous()?;
    (region.len() < KEPT_BELOW_BYTES).then(|| (base.expose_provenance(), region.len()))
}
