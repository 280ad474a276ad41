//! Refuses a value whose nesting would overflow the stack.
//!
//! A limit on the depth would either refuse a long linked list that fits, or let one through that does not, so the limit
//! follows from the size of the thread's stack.

use std::ops::Range;

use rankwire_sys::limits::AddressShortage;
use rankwire_sys::stack;

use super::problem::{Problem, Result};

/// Most values need less than this, and then nobody asks the system where the stack ends.
const TRUSTED_BYTES: usize = 16 << 10;
/// Left free for one more level and for the error, unless a thirty-second of the stack is more.
const MARGIN_BYTES: usize = 48 << 10;
/// How much a stack that is not the thread's own, such as a coroutine's, is taken to have for dropping a value.
const FOREIGN_BYTES: usize = 1 << 20;
/// Serde buffers untagged and flattened values, and then recurses through the buffer where no check can see it. This
/// much is kept for each level of that.
const BUFFERED_LEVEL_BYTES: usize = 8 << 10;
/// Checking types takes up to three times the stack that the barest format would. So a value that does not fit what is left
/// of the thread's stack gets a spare stack that is this many times as large.
const SPARE_STACK_FACTOR: usize = 4;
const MAX_SPARE_STACK_BYTES: usize = 4 << 30;
/// The value will be dropped on the thread's own stack, which needs about this much for the smallest of levels.
const DROPPED_LEVEL_BYTES: usize = if cfg!(debug_assertions) { 128 } else { 40 };

/// Runs `pass` over a value, and again on a spare stack if it is too deep.
#[inline]
pub(super) fn guarded<T>(mut pass: impl FnMut(StackGuard) -> Result<T>) -> Result<T> {
    let floor = stack::pointer().saturating_sub(TRUSTED_BYTES);
    match pass(StackGuard { floor, reserved: 0, stack: Stack::Unknown, has_failed: false }) {
        Err(problem) if problem.is_too_deep() => on_spare_stack(&mut pass),
        outcome => outcome,
    }
}

#[cold]
#[inline(never)]
fn on_spare_stack<T>(pass: &mut dyn FnMut(StackGuard) -> Result<T>) -> Result<T> {
    let left = own_bounds().map_or(FOREIGN_BYTES, |bounds| stack::pointer() - bounds.start);
    let len = left.saturating_mul(SPARE_STACK_FACTOR).min(MAX_SPARE_STACK_BYTES) + 2 * MARGIN_BYTES;
    let run = |bounds: Range<usize>| {
        let (floor, most_levels) = (bounds.end, left / DROPPED_LEVEL_BYTES);
        let spare = Spare { floor: floor_of(bounds), levels: Vec::new(), most_levels };
        pass(StackGuard {
            floor,
            reserved: 0,
            stack: Stack::Spare(spare.into()),
            has_failed: false,
        })
    };
    stack::run_on_new_stack(len, run).unwrap_or_else(|_| match AddressShortage::clause(len as u64) {
        clause if clause.is_empty() => Err(Problem::too_deep()),
        clause => Err(Problem::new(format_args!("the value is nested too deeply for this thread's stack, and there is no room for a larger one{clause}"))),
    })
}

/// Those of the thread's own stack, if that is the one in use.
fn own_bounds() -> Option<Range<usize>> {
    stack::bounds().filter(|bounds| bounds.contains(&stack::pointer()))
}

fn floor_of(bounds: Range<usize>) -> usize {
    bounds.start + MARGIN_BYTES.max(bounds.len() / 32)
}

pub(super) struct StackGuard {
    /// Below this address a check has more to do. On a spare stack it always has.
    floor: usize,
    /// The part of `floor` that is kept for serde's buffers.
    reserved: usize,
    stack: Stack,
    /// Stays set, since the value's type may ignore the error.
    pub has_failed: bool,
}

enum Stack {
    Unknown,
    Own,
    Spare(Box<Spare>),
}

struct Spare {
    floor: usize,
    /// The stack pointer at each level that is open.
    levels: Vec<usize>,
    most_levels: usize,
}

impl StackGuard {
    #[inline]
    pub fn check(&mut self) -> Result<()> {
        if self.has_room() { Ok(()) } else { self.check_closely() }
    }

    /// If not, only a [check](Self::check) can tell.
    #[inline]
    pub fn has_room(&self) -> bool {
        stack::pointer() >= self.floor
    }

    /// Whether the thread's own stack is in use. From then on, [`StackGuard::has_room`] is all of a check.
    pub fn is_own(&mut self) -> bool {
        if let Stack::Unknown = self.stack
            && let Some(bounds) = own_bounds()
        {
            (self.floor, self.stack) = (floor_of(bounds) + self.reserved, Stack::Own);
        }
        matches!(self.stack, Stack::Own)
    }

    #[cold]
    #[inline(never)]
    fn check_closely(&mut self) -> Result<()> {
        let here = stack::pointer();
        let fits = match &mut self.stack {
            Stack::Unknown | Stack::Own => self.is_own() && here >= self.floor,
            Stack::Spare(spare) => {
                while spare.levels.pop_if(|level| *level <= here).is_some() {}
                spare.levels.push(here);
                here >= spare.floor + self.reserved && spare.levels.len() <= spare.most_levels
            }
        };
        self.has_failed |= !fits;
        if fits { Ok(()) } else { Err(Problem::too_deep()) }
    }

    /// Begins a level that serde may buffer.
    #[inline]
    pub fn reserve_level(&mut self) {
        self.reserved += BUFFERED_LEVEL_BYTES;
        self.floor += BUFFERED_LEVEL_BYTES;
    }

    #[inline]
    pub fn release_level(&mut self) {
        self.reserved -= BUFFERED_LEVEL_BYTES;
        self.floor -= BUFFERED_LEVEL_BYTES;
    }
}
