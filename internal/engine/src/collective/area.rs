//! The memory that a schedule's steps work on.
//!
//! An area starts as a whole buffer and can only be cut smaller, so no area reaches outside its buffer.

use rankwire_device::limits::STAGE_BYTES;

/// A run of packed bytes that a step reads or writes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Area {
    backing: Backing,
    at: usize,
    len: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Backing {
    /// A contiguous buffer of the caller's. This is an exposed address rather than a pointer, since a schedule may be
    /// run again on a later borrow of the same memory.
    Memory { base: usize, is_writable: bool },
    /// A buffer of the caller's that has a layout, by its index among the schedule's.
    Scattered { index: usize, is_writable: bool },
    /// The run's own memory.
    Scratch,
}

impl Area {
    pub const EMPTY: Area = Area { backing: Backing::Scratch, at: 0, len: 0 };

    /// # Safety
    /// Whenever the schedule runs, `backing` has `at + len` bytes.
    #[inline]
    pub(super) unsafe fn new(backing: Backing, at: usize, len: usize) -> Self {
        Self { backing, at, len }
    }

    #[inline]
    pub fn len(self) -> usize {
        self.len
    }

    #[inline(always)]
    pub(super) fn start(self) -> (Backing, usize) {
        (self.backing, self.at)
    }

    #[inline]
    pub fn slice(self, at: usize, len: usize) -> Area {
        assert!(len <= self.len && at <= self.len - len, "a step reaches beyond its buffer");
        Area { backing: self.backing, at: self.at + at, len }
    }

    /// Part `index` of `parts` that differ by at most one item.
    pub fn part(self, index: usize, parts: usize, item_bytes: usize) -> Area {
        let items = self.len / item_bytes;
        let (each, longer) = (items / parts, items % parts);
        let (first, count) = (index * each + index.min(longer), each + usize::from(index < longer));
        self.slice(first * item_bytes, count * item_bytes)
    }

    /// Whether both begin at the same byte, which two buffers of a C program may.
    #[inline]
    pub(super) fn shares_start_with(self, other: Area) -> bool {
        match (self.backing, other.backing) {
            (Backing::Memory { base: ours, .. }, Backing::Memory { base: theirs, .. }) => {
                ours + self.at == theirs + other.at
            }
            (ours, theirs) => ours == theirs && self.at == other.at,
        }
    }

    #[inline]
    pub fn is_contiguous(self) -> bool {
        !matches!(self.backing, Backing::Scattered { .. })
    }

    #[inline]
    pub(super) fn check_writable(self) {
        use Backing::{Memory, Scattered};
        if let Memory { is_writable, .. } | Scattered { is_writable, .. } = self.backing {
            assert!(is_writable || self.len == 0, "a step writes to a send buffer");
        }
    }

    /// The caller answers for keeping its different buffers apart, so only areas of one buffer are compared.
    #[inline]
    pub(super) fn check_apart_from(self, other: Area) {
        let are_apart = self.at + self.len <= other.at || other.at + other.len <= self.at;
        let is_shared = self.backing == other.backing;
        assert!(!is_shared || are_apart, "a step reads and writes areas that overlap");
    }

    /// Checks an operand of a reduction whose result goes to this area.
    #[inline]
    pub(super) fn check_operand(self, operand: Area) {
        self.check_writable();
        assert!(self.is_contiguous() && operand.is_contiguous(), "a step reduces scattered data");
        let operand = operand.slice(0, self.len);
        if operand != self {
            self.check_apart_from(operand);
        }
    }
}

impl PartialEq for Area {
    #[inline]
    fn eq(&self, other: &Area) -> bool {
        self.shares_start_with(*other) && self.len == other.len
    }
}

/// One area for each member of a team.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Slots {
    /// Equal blocks, one after another.
    Even { whole: Area, block_bytes: usize },
    /// Entries of the schedule's table. `whole` is there if they lie one after another.
    Listed { first: usize, whole: Option<Area> },
}

impl Slots {
    pub fn whole(self) -> Option<Area> {
        match self {
            Slots::Even { whole, .. } => Some(whole),
            Slots::Listed { whole, .. } => whole,
        }
    }
}

/// Some bytes of a neighbour's stage, or of this rank's.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StageSlot {
    /// A world rank.
    pub(super) owner: usize,
    pub(super) at: usize,
    pub(super) len: usize,
}

impl StageSlot {
    /// The first `len` bytes of a slot, in a stage that is cut into `slots` which are used in turn.
    pub fn new(owner: usize, turn: usize, slots: usize, len: usize) -> Self {
        assert!(len <= STAGE_BYTES / slots, "a step reaches beyond its slot of a stage");
        Self { owner, at: turn % slots * (STAGE_BYTES / slots), len }
    }

    pub fn len(self) -> usize {
        self.len
    }
}
