//! A collective as one rank sees it: a list of steps, and the memory that they work on.
//!
//! Algorithms only append steps; [`execute`](super::execute) runs them in order. A send or a
//! receive is posted and stays open until a later step waits for it. Messages between two ranks
//! match in the order of their steps.

use std::borrow::Borrow;
use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::execute::Progress;
use super::repeat::Arguments;
use crate::buffer::{Kernel, Reduction, Side};
use crate::raw::Region;
use crate::{Error, ErrorKind, Result};

/// A thread keeps this much memory between calls, since fresh pages cost more to touch
/// than a collective costs to run.
const KEPT_BYTES: usize = 16 << 20;

/// A run of packed bytes that a step reads or writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Span {
    place: Place,
    at: usize,
    pub len: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Place {
    /// An exposed address rather than a pointer, since a schedule may be run again on a later
    /// borrow of the same memory.
    Memory(usize),
    /// The schedule's own memory, which is allocated once all steps are known.
    Scratch,
    /// An index into [`Schedule::scattered`].
    Scattered(usize),
}

impl Span {
    pub const EMPTY: Span = Span { place: Place::Scratch, at: 0, len: 0 };

    #[inline]
    pub fn slice(self, at: usize, len: usize) -> Span {
        debug_assert!(at + len <= self.len);
        Span { place: self.place, at: self.at + at, len }
    }

    /// Part `index` of `parts` that differ by at most one item.
    pub fn part(self, index: usize, parts: usize, item_bytes: usize) -> Span {
        let items = self.len / item_bytes;
        let (each, longer) = (items / parts, items % parts);
        self.slice(
            (index * each + index.min(longer)) * item_bytes,
            (each + usize::from(index < longer)) * item_bytes,
        )
    }

    /// Whether both begin at the same byte, which two buffers of a C program may.
    #[inline]
    fn shares_start_with(self, other: Span) -> bool {
        match (self.place, other.place) {
            (Place::Memory(ours), Place::Memory(theirs)) => ours + self.at == theirs + other.at,
            (ours, theirs) => ours == theirs && self.at == other.at,
        }
    }

    #[inline]
    pub fn is_contiguous(self) -> bool {
        !matches!(self.place, Place::Scattered(_))
    }
}

/// One span for each member of a team.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Slots {
    /// Equal blocks, one after another.
    Even { whole: Span, block_bytes: usize },
    /// Entries of [`Schedule::table`]. `whole` is there if they lie one after another.
    Listed { first: usize, whole: Option<Span> },
}

impl Slots {
    pub fn whole(self) -> Option<Span> {
        match self {
            Slots::Even { whole, .. } => Some(whole),
            Slots::Listed { whole, .. } => whole,
        }
    }
}

/// What a message carries: bytes whose length both sides know, or a blob whose length only the
/// sender knows.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Payload {
    Bytes(Span),
    /// An index into [`Schedule::blobs`].
    Blob(usize),
}

impl From<Span> for Payload {
    #[inline]
    fn from(span: Span) -> Self {
        Payload::Bytes(span)
    }
}

/// A posted send or receive, by its position among the schedule's transfers.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Transfer(pub usize);

/// Peers are world ranks.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Action {
    Send {
        peer: usize,
        data: Payload,
    },
    Recv {
        peer: usize,
        into: Payload,
    },
    /// A gather's receive of either the block of `head`, or those of `members` from `head` on. The next step waits
    /// for it alone, and a receive for each further member follows. Those are skipped if the message had all blocks.
    RecvSubtree {
        peer: usize,
        slots: Slots,
        head: usize,
        members: usize,
    },
    /// A receive that is combined with `other` into `dst` as it arrives.
    RecvFold {
        peer: usize,
        dst: Span,
        other: Span,
        kernel: Kernel,
    },
    /// A receive whose data, if the message is empty, is copied from `slot` of the peer's stage.
    RecvStaged {
        peer: usize,
        into: Span,
        slot: Span,
    },
    /// As `RecvFold` with the message on the left. If that is empty, `other` is folded into `slot` of a stage instead.
    RecvFoldStaged {
        peer: usize,
        dst: Span,
        other: Span,
        slot: Span,
    },
    /// Sends the result of the last `RecvFoldStaged`: `data`, or an empty message if it is in a stage.
    Forward {
        peer: usize,
        data: Span,
    },
    /// Copies the result of the last `RecvFoldStaged`, if it is in a stage.
    Unstage {
        slot: Span,
        to: Span,
    },
    /// Lets other calls use this rank's stage.
    ReleaseStage,
    Fold {
        dst: Span,
        left: Span,
        right: Span,
    },
    Copy {
        from: Span,
        to: Span,
    },
    /// Replaces every blob by one that holds them all, each behind its length.
    Bundle,
    Wait(Transfer),
    WaitAll,
}

impl Action {
    pub fn peer(&self) -> Option<usize> {
        match *self {
            Action::Send { peer, .. }
            | Action::Recv { peer, .. }
            | Action::RecvSubtree { peer, .. }
            | Action::RecvStaged { peer, .. }
            | Action::RecvFold { peer, .. }
            | Action::RecvFoldStaged { peer, .. }
            | Action::Forward { peer, .. } => Some(peer),
            _ => None,
        }
    }

    pub fn is_send(&self) -> bool {
        matches!(self, Action::Send { .. } | Action::Forward { .. })
    }
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct CacheLine(#[expect(dead_code, reason = "reached through pointers")] [u8; 64]);

#[derive(Default)]
pub(crate) struct Schedule {
    pub steps: Vec<Action>,
    pub reduction: Option<Reduction<'static>>,
    pub blobs: Vec<Vec<u8>>,
    pub progress: Progress,
    /// The call that it was planned for, if it may be run again.
    pub(super) arguments: Option<Arguments>,
    /// The flag that this schedule has set to take this rank's stage.
    pub stage: Option<Arc<AtomicBool>>,
    /// Set if blocks may be shorter than their room. Among calls whose blocks have at least this size, each message is
    /// then one block, so the calls need not agree on that size.
    pub direct_from_bytes: Option<usize>,
    transfers: usize,
    table: Vec<Span>,
    scattered: Vec<Region>,
    /// Only its capacity is used.
    scratch: Vec<CacheLine>,
    scratch_bytes: usize,
    /// Where a message waits for a reduction that cannot take it straight from the ring.
    landing: Option<Span>,
}

thread_local! {
    static SPARE: Cell<Option<Box<Schedule>>> = const { Cell::new(None) };
}

impl Schedule {
    /// An empty schedule that has this thread's last one's memory, so that building allocates nothing.
    #[inline]
    pub fn recycled() -> Box<Self> {
        SPARE.try_with(Cell::take).ok().flatten().unwrap_or_default()
    }

    pub fn recycle(mut self: Box<Self>) {
        self.steps.clear();
        (self.reduction, self.stage, self.arguments) = (None, None, None);
        self.direct_from_bytes = None;
        self.blobs.clear();
        self.progress.reset();
        self.table.clear();
        self.scattered.clear();
        (self.transfers, self.scratch_bytes, self.landing) = (0, 0, None);
        if size_of_val(self.scratch.spare_capacity_mut())
            + size_of_val(self.steps.spare_capacity_mut())
            > KEPT_BYTES
        {
            return;
        }
        // A thread that is ending has no further use for it.
        let _ = SPARE.try_with(|spare| spare.set(Some(self)));
    }

    /// Frees the scratch memory that earlier schedules left, if this one needs much less.
    pub fn trim(&mut self) {
        self.scratch.shrink_to(self.scratch_bytes.div_ceil(size_of::<CacheLine>()).max(1024));
    }

    /// Ends the building: waits for whatever is still open, frees the stage, and allocates the scratch memory.
    #[inline]
    pub fn seal(&mut self, call: &str) -> Result<()> {
        self.wait_all();
        if self.stage.is_some() {
            self.steps.push(Action::ReleaseStage);
        }
        let lines = self.scratch_bytes.div_ceil(size_of::<CacheLine>());
        if lines > self.scratch.capacity() {
            self.scratch = Vec::new();
            self.scratch.try_reserve_exact(lines).map_err(|_| {
                let message = format!(
                    "{call}: cannot allocate {} bytes of working memory",
                    self.scratch_bytes
                );
                Error::new(ErrorKind::LimitExceeded, message)
            })?;
        }
        Ok(())
    }

    /// The caller's memory as a span.
    #[inline]
    pub fn adopt(&mut self, region: &Region) -> Span {
        let place = match region.as_contiguous() {
            Some(base) => Place::Memory(base.expose_provenance()),
            None => {
                self.scattered.push(region.clone());
                Place::Scattered(self.scattered.len() - 1)
            }
        };
        Span { place, at: 0, len: region.len() }
    }

    /// Uninitialised memory that lasts as long as the schedule.
    pub fn scratch(&mut self, len: usize) -> Span {
        let at = self.scratch_bytes;
        self.scratch_bytes = at.saturating_add(len.next_multiple_of(size_of::<CacheLine>()));
        Span { place: Place::Scratch, at, len }
    }

    /// A contiguous copy of `span`, as it is when this step runs.
    pub fn duplicate(&mut self, span: Span) -> Span {
        let copy = self.scratch(span.len);
        self.copy(span, copy);
        copy
    }

    /// `whole` cut into consecutive slots of the given lengths.
    pub fn cut(&mut self, whole: Span, lengths: impl Iterator<Item = usize>) -> Slots {
        let (first, mut at) = (self.table.len(), 0);
        for len in lengths {
            self.table.push(whole.slice(at, len));
            at += len;
        }
        Slots::Listed { first, whole: Some(whole.slice(0, at)) }
    }

    pub fn adopt_each(&mut self, regions: impl Iterator<Item = impl Borrow<Region>>) -> Slots {
        let first = self.table.len();
        for region in regions {
            let span = self.adopt(region.borrow());
            self.table.push(span);
        }
        Slots::Listed { first, whole: None }
    }

    #[inline]
    pub fn slot(&self, slots: Slots, member: usize) -> Span {
        match slots {
            Slots::Even { whole, block_bytes } => whole.slice(member * block_bytes, block_bytes),
            Slots::Listed { first, .. } => self.table[first + member],
        }
    }

    #[inline]
    pub fn send(&mut self, peer: usize, data: impl Into<Payload>) -> Transfer {
        self.post(Action::Send { peer, data: data.into() })
    }

    #[inline]
    pub fn recv(&mut self, peer: usize, into: impl Into<Payload>) -> Transfer {
        self.post(Action::Recv { peer, into: into.into() })
    }

    /// Receives, and waits for the message.
    #[inline]
    pub fn recv_now(&mut self, peer: usize, into: impl Into<Payload>) {
        let transfer = self.recv(peer, into);
        self.wait(transfer);
    }

    /// Waits for a message and combines it with `other` into `dst`, which may be the same span.
    #[inline]
    pub fn fold_from(&mut self, peer: usize, incoming: Side, other: Span, dst: Span) {
        if let Some(kernel) = self.reduction().streaming(incoming) {
            let transfer = self.post(Action::RecvFold { peer, dst, other, kernel });
            return self.wait(transfer);
        }
        let landing = match self.landing {
            _ if dst != other => dst,
            Some(landing) if landing.len >= dst.len => landing.slice(0, dst.len),
            _ => {
                let landing = self.scratch(dst.len);
                *self.landing.insert(landing)
            }
        };
        self.recv_now(peer, landing);
        self.fold(landing, incoming, other, dst);
    }

    /// Combines `operand`, on the given side, with `other` into `dst`. All three are contiguous.
    pub fn fold(&mut self, operand: Span, side: Side, other: Span, dst: Span) {
        let (left, right) = if side == Side::Left { (operand, other) } else { (other, operand) };
        if dst.len > 0 {
            self.steps.push(Action::Fold { dst, left, right });
        }
    }

    /// Copies to the start of `to`.
    #[inline]
    pub fn copy(&mut self, from: Span, to: Span) {
        debug_assert!(from.len <= to.len);
        if !from.shares_start_with(to) && from.len > 0 {
            self.steps.push(Action::Copy { from, to });
        }
    }

    #[inline]
    pub fn wait(&mut self, transfer: Transfer) {
        self.steps.push(Action::Wait(transfer));
    }

    #[inline]
    pub fn wait_all(&mut self) {
        if !matches!(self.steps.last(), None | Some(Action::WaitAll)) {
            self.steps.push(Action::WaitAll);
        }
    }

    #[inline]
    pub fn reduction(&self) -> &Reduction<'static> {
        self.reduction.as_ref().expect("only reducing collectives fold")
    }

    /// The memory of a span of a sealed schedule.
    #[inline(always)]
    pub fn region(&mut self, span: Span) -> Region {
        match span.place {
            Place::Scattered(index) => self.scattered[index].slice(span.at, span.len),
            _ => Region::contiguous(self.address(span), span.len),
        }
    }

    /// The start of a contiguous span of a sealed schedule.
    #[inline(always)]
    pub fn address(&mut self, span: Span) -> *mut u8 {
        match span.place {
            Place::Memory(base) => std::ptr::with_exposed_provenance_mut(base + span.at),
            Place::Scratch => self.scratch.as_mut_ptr().cast::<u8>().wrapping_add(span.at),
            Place::Scattered(_) => unreachable!("reductions pack scattered data first"),
        }
    }

    #[inline]
    pub fn post(&mut self, action: Action) -> Transfer {
        self.steps.push(action);
        self.transfers += 1;
        Transfer(self.transfers - 1)
    }
}
