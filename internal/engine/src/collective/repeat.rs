//! Schedules that a thread keeps, because iterative programs make the same few small calls on the
//! same buffers again and again, and planning one takes about as long as its messages do.

use std::cell::Cell;
use std::sync::Arc;

use rankwire_sys::limits::AddressShortage;

use super::description::{Blocks, Collective};
use super::run::Run;
use super::schedule::{CacheLine, Schedule};
use crate::buffer::{Buffer, Reduction};
use crate::call::Call;
use crate::protocol::fingerprint::CallKind;
use crate::protocol::tag::TagClass;
use crate::{ErrorKind, Result};

/// A thread keeps this much memory between calls, since fresh pages cost more to touch than a collective costs to run.
const KEPT_BYTES: usize = 16 << 20;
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

/// A schedule, and a run that has the memory to follow it.
#[derive(Default)]
pub(super) struct Prepared {
    pub schedule: Arc<Schedule>,
    pub run: Run,
    /// The call that the schedule was planned for, if the thread is to keep it.
    pub arguments: Option<Arguments>,
}

thread_local! {
    /// The thread's last schedule and run, emptied, so that the next call allocates nothing.
    static SPARE: Cell<Option<Box<Prepared>>> = const { Cell::new(None) };
}

impl Prepared {
    /// A further run of a schedule.
    pub fn following(schedule: Arc<Schedule>, call: Call) -> Result<Box<Self>> {
        let mut this = Self::spare();
        this.schedule = schedule;
        this.fit_run(call)
    }

    /// An empty schedule, to be filled, sealed and then given a run with [`fit_run`](Self::fit_run).
    #[inline]
    pub fn spare() -> Box<Self> {
        SPARE.try_with(Cell::take).ok().flatten().unwrap_or_default()
    }

    #[inline]
    pub fn fit_run(mut self: Box<Self>, call: Call) -> Result<Box<Self>> {
        (self.run.envelope, self.run.tag_class) = (self.schedule.envelope, TagClass::Counted);
        let lines = self.schedule.scratch_lines();
        if lines > self.run.scratch.capacity() {
            self.run.scratch = Vec::new();
            self.run.scratch.try_reserve_exact(lines).map_err(|_| {
                let bytes = lines.saturating_mul(size_of::<CacheLine>());
                let limit = AddressShortage::clause(bytes as u64);
                let problem =
                    format_args!("cannot allocate {bytes} bytes of working memory{limit}");
                call.error(ErrorKind::LimitExceeded, problem)
            })?;
        }
        Ok(self)
    }

    #[inline(always)]
    pub fn parts(&mut self) -> (&Schedule, &mut Run) {
        (&self.schedule, &mut self.run)
    }

    /// Frees the scratch memory that earlier runs left, if this one needs much less.
    pub fn trim(&mut self) {
        self.run.scratch.shrink_to(self.schedule.scratch_lines().max(1024));
    }

    pub fn recycle(mut self: Box<Self>) {
        let run = &mut self.run;
        let step_bytes = size_of_val(self.schedule.steps());
        if size_of_val(run.scratch.spare_capacity_mut()) + step_bytes > KEPT_BYTES {
            return;
        }
        run.rewind();
        run.blobs.clear();
        run.replaced_blobs.clear();
        (run.deferred, run.alarm, run.panic, run.holds_stage) = (None, None, None, false);
        self.arguments = None;
        match Arc::get_mut(&mut self.schedule) {
            Some(schedule) => schedule.clear(),
            None => self.schedule = Arc::default(),
        }
        // A thread that is ending has no further use for it.
        let _ = SPARE.try_with(|spare| spare.set(Some(self)));
    }
}
