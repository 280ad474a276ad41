//! The plan of a collective as one rank sees it: a list of steps, and the buffers that they work on.
//!
//! Algorithms only append steps. A send or a receive is posted and stays open until a later step waits for it. Messages
//! between two ranks match in the order of their steps.
//!
//! Once sealed, a schedule never changes, and any number of [runs](super::run) may follow it.
//!
//! Each step is checked as it is appended, so a slip in an algorithm panics before anything is sent: no step can reach
//! outside a buffer, write to a send buffer, or copy between areas that overlap. A wait that is missing is not caught,
//! and leaves wrong data in the call's own buffers.

use rankwire_device::Envelope;

use super::area::Backing;
pub(super) use super::area::{Area, Slots, StageSlot};
use crate::buffer::{Buffer, Kernel, Reduction, Region, Side};

/// Scratch memory is handed out in whole cache lines.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct CacheLine(#[expect(dead_code, reason = "reached through pointers")] [u8; 64]);

/// What a message carries: bytes whose length both sides know, or a blob whose length only the
/// sender knows.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Content {
    Bytes(Area),
    /// An index into the run's blobs.
    Blob(usize),
}

impl From<Area> for Content {
    #[inline]
    fn from(area: Area) -> Self {
        Content::Bytes(area)
    }
}

/// A posted send or receive, by its position among the schedule's transfers.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Posted(pub usize);

/// Peers are world ranks.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Action {
    /// Posts a send.
    Send { peer: usize, data: Content },
    /// Posts a receive.
    Recv { peer: usize, into: Content },
    /// A gather's receive of either the block of `head`, or those of `members` from `head` on. The next step waits
    /// for it alone, and a receive for each further member follows. Those are skipped if the message had all blocks.
    RecvSubtree { peer: usize, slots: Slots, head: usize, members: usize },
    /// A receive that is combined with `other` into `dst` as it arrives.
    RecvFold { peer: usize, dst: Area, other: Area, kernel: Kernel },
    /// A receive whose data, if the message is empty, is copied from `slot`.
    RecvStaged { peer: usize, into: Area, slot: StageSlot },
    /// As `RecvFold` with the message on the left. If that is empty, `other` is folded into `slot` instead.
    RecvFoldStaged { peer: usize, dst: Area, other: Area, slot: StageSlot },
    /// Copies to this rank's stage, unless another run holds that.
    CopyToStage { from: Area, slot: StageSlot },
    /// Sends the result of the last `CopyToStage` or `RecvFoldStaged`: `data`, or an empty message if it is in a stage.
    Forward { peer: usize, data: Area },
    /// Copies the result of the last `RecvFoldStaged`, if it is in a stage.
    Unstage { slot: StageSlot, to: Area },
    /// Lets other runs use this rank's stage. Every neighbour must be known to have finished with it.
    ReleaseStage,
    /// Computes `dst = left op right`.
    Fold { dst: Area, left: Area, right: Area },
    /// Has user code add the blob that `sender` has sent, or finish if there is none. See [`super::fold_blobs`].
    FoldBlob { sender: Option<usize> },
    /// Copies between areas of one length, packing or unpacking as their layouts need.
    Copy { from: Area, to: Area },
    /// Replaces every blob by one that holds them all, each behind its length.
    Bundle,
    /// Waits for one send or receive.
    Wait(Posted),
    /// Waits for every send and receive posted so far.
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

#[derive(Default)]
pub(crate) struct Schedule {
    steps: Vec<Action>,
    pub reduction: Option<Reduction<'static>>,
    /// The context and the fingerprint of its messages. A run supplies the rest.
    pub envelope: Envelope,
    /// Set if blocks may be shorter than their room. Among calls whose blocks have at least this size, each message is
    /// then one block, so the calls need not agree on that size.
    pub direct_from_bytes: Option<usize>,
    /// Whether the receives together are too long to be worth caching, although each may be short enough.
    pub bypasses_cache: bool,
    transfers: usize,
    table: Vec<Area>,
    scattered: Vec<Region>,
    scratch_bytes: usize,
    /// Where a message waits for a reduction that cannot take it straight from the ring.
    incoming: Option<Area>,
}

impl Schedule {
    /// Empties it and keeps its memory, so that building the next allocates nothing.
    pub(super) fn clear(&mut self) {
        self.steps.clear();
        self.table.clear();
        self.scattered.clear();
        (self.reduction, self.direct_from_bytes, self.bypasses_cache) = (None, None, false);
        (self.transfers, self.scratch_bytes, self.incoming) = (0, 0, None);
    }

    /// Ends the building, with a wait for whatever is still open.
    #[inline]
    pub(super) fn seal(&mut self, context: u64, fingerprint: u64) {
        self.wait_all();
        self.envelope = Envelope { context, tag: 0, element: 0, fingerprint };
    }

    #[inline(always)]
    pub(super) fn steps(&self) -> &[Action] {
        &self.steps
    }

    pub(super) fn scattered(&self, index: usize) -> &Region {
        &self.scattered[index]
    }

    #[inline]
    pub(super) fn scratch_lines(&self) -> usize {
        self.scratch_bytes.div_ceil(size_of::<CacheLine>())
    }

    /// The caller's memory as an area.
    #[inline]
    pub fn adopt<const RECEIVES: bool>(&mut self, buffer: &Buffer<RECEIVES>) -> Area {
        let (region, is_writable): (&Region, _) = (buffer, RECEIVES);
        let backing = match region.as_contiguous() {
            Some(base) => Backing::Memory { base: base.expose_provenance(), is_writable },
            None => {
                self.scattered.push(region.clone());
                Backing::Scattered { index: self.scattered.len() - 1, is_writable }
            }
        };
        // SAFETY: this is the whole buffer, which whoever starts a run keeps valid.
        unsafe { Area::new(backing, 0, region.len()) }
    }

    /// Uninitialised memory, which each run has for itself.
    pub fn scratch(&mut self, len: usize) -> Area {
        let at = self.scratch_bytes;
        let room = len.checked_next_multiple_of(size_of::<CacheLine>()).unwrap_or(usize::MAX);
        self.scratch_bytes = at.saturating_add(room);
        // SAFETY: a run allocates `scratch_bytes`, which fails if that sum has saturated.
        unsafe { Area::new(Backing::Scratch, at, len) }
    }

    /// A contiguous copy of `area`, as it is when this step runs.
    pub fn duplicate(&mut self, area: Area) -> Area {
        let copy = self.scratch(area.len());
        self.copy(area, copy);
        copy
    }

    /// `whole` cut into consecutive slots of the given lengths.
    pub fn cut(&mut self, whole: Area, lengths: impl Iterator<Item = usize>) -> Slots {
        let (first, mut at) = (self.table.len(), 0);
        for len in lengths {
            self.table.push(whole.slice(at, len));
            at += len;
        }
        Slots::Listed { first, whole: Some(whole.slice(0, at)) }
    }

    pub fn adopt_each<const RECEIVES: bool>(&mut self, buffers: &[Buffer<RECEIVES>]) -> Slots {
        let first = self.table.len();
        for buffer in buffers {
            let area = self.adopt(buffer);
            self.table.push(area);
        }
        Slots::Listed { first, whole: None }
    }

    #[inline]
    pub fn slot(&self, slots: Slots, member: usize) -> Area {
        match slots {
            Slots::Even { whole, block_bytes } => whole.slice(member * block_bytes, block_bytes),
            Slots::Listed { first, .. } => self.table[first + member],
        }
    }

    #[inline]
    pub fn send(&mut self, peer: usize, data: impl Into<Content>) -> Posted {
        self.post(Action::Send { peer, data: data.into() })
    }

    #[inline]
    pub fn recv(&mut self, peer: usize, into: impl Into<Content>) -> Posted {
        self.post(Action::Recv { peer, into: into.into() })
    }

    /// Receives, and waits for the message.
    #[inline]
    pub fn recv_now(&mut self, peer: usize, into: impl Into<Content>) {
        let transfer = self.recv(peer, into);
        self.wait(transfer);
    }

    /// Waits for a message and combines it with `other` into `dst`, which may be the same area.
    #[inline]
    pub fn fold_from(&mut self, peer: usize, incoming: Side, other: Area, dst: Area) {
        if let Some(kernel) = self.reduction().streaming(incoming) {
            let transfer = self.post(Action::RecvFold { peer, dst, other, kernel });
            return self.wait(transfer);
        }
        let message = match self.incoming {
            _ if dst != other => dst,
            Some(room) if room.len() >= dst.len() => room.slice(0, dst.len()),
            _ => {
                let room = self.scratch(dst.len());
                *self.incoming.insert(room)
            }
        };
        self.recv_now(peer, message);
        self.fold(message, incoming, other, dst);
    }

    /// Combines `operand`, on the given side, with `other` into `dst`. All three are contiguous.
    pub fn fold(&mut self, operand: Area, side: Side, other: Area, dst: Area) {
        let (left, right) = if side == Side::Left { (operand, other) } else { (other, operand) };
        if dst.len() > 0 {
            self.push(Action::Fold { dst, left, right });
        }
    }

    /// Copies to the start of `to`.
    #[inline]
    pub fn copy(&mut self, from: Area, to: Area) {
        let to = to.slice(0, from.len());
        if !from.shares_start_with(to) && from.len() > 0 {
            self.push(Action::Copy { from, to });
        }
    }

    /// Copies the blocks of `members`, which lie in that order in `packed`, to their slots.
    pub fn unpack(&mut self, packed: Area, slots: Slots, members: impl Iterator<Item = usize>) {
        let mut at = 0;
        for member in members {
            let block = self.slot(slots, member);
            self.copy(packed.slice(at, block.len()), block);
            at += block.len();
        }
    }

    /// Receives into an area of a receive buffer, or sends an area of a send buffer.
    pub fn transfer<const RECEIVES: bool>(&mut self, peer: usize, area: Area) -> Posted {
        if RECEIVES { self.recv(peer, area) } else { self.send(peer, area) }
    }

    #[inline]
    pub fn wait(&mut self, transfer: Posted) {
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

    /// Appends a send or a receive.
    #[inline(always)]
    pub fn post(&mut self, action: Action) -> Posted {
        self.push(action);
        self.transfers += 1;
        Posted(self.transfers - 1)
    }

    #[inline(always)]
    pub fn push(&mut self, action: Action) {
        match action {
            Action::Recv { into: Content::Bytes(into), .. }
            | Action::RecvStaged { into, .. }
            | Action::Unstage { to: into, .. } => into.check_writable(),
            Action::RecvSubtree { slots, head, members, .. } => {
                (head..head + members).for_each(|member| self.slot(slots, member).check_writable());
            }
            Action::RecvFold { dst, other, .. } => dst.check_operand(other),
            Action::RecvFoldStaged { dst, other, slot, .. } => {
                dst.check_operand(other);
                assert!(slot.len() == dst.len(), "a step reaches beyond its buffer");
            }
            Action::Fold { dst, left, right } => {
                dst.check_operand(left);
                dst.check_operand(right);
            }
            Action::Copy { from, to } => {
                to.check_writable();
                to.check_apart_from(from);
            }
            Action::Bundle => {
                let is_idle = matches!(self.steps.last(), None | Some(Action::WaitAll));
                assert!(is_idle, "a step frees blobs that may be in transit");
            }
            Action::Recv { into: Content::Blob(_), .. }
            | Action::Send { .. }
            | Action::Forward { .. }
            | Action::CopyToStage { .. }
            | Action::ReleaseStage
            | Action::FoldBlob { .. }
            | Action::Wait(_)
            | Action::WaitAll => {}
        }
        self.steps.push(action);
    }
}
