//! How an accumulate names its operation, so that another rank can apply it.

use serde::{Deserialize, Serialize};

use crate::buffer::{Number, Operator, Reduction};

/// Finds the arithmetic for a type, which each interface numbers in its own way. It must give the same on every rank.
pub type Resolver = fn(Operator, u8) -> Option<Reduction<'static>>;

/// The [`Resolver`] for which a type's number is that of a [`Number`].
#[inline]
pub fn resolve_number(operator: Operator, number: u8) -> Option<Reduction<'static>> {
    Reduction::builtin(operator, *Number::ALL.get(usize::from(number))?)
}

/// What an accumulate does to each item.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Action {
    /// Nothing. There is no operand.
    Fetch,
    Replace,
    /// The wrapping sum of integers of at most 8 bytes, for which the processor has an instruction.
    Add,
    /// Of one item. The operand is the new value and then the expected one.
    CompareAndSwap,
    /// With the number that the window's [`Resolver`] knows the items' type by.
    Reduce(Operator, u8),
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Update {
    pub action: Action,
    /// The packed size of the items, each of which is updated atomically.
    pub item_bytes: u8,
    /// Whether the items' type is updated under a lock even where an instruction would do. Floating-point types are:
    /// they come in long runs, which vector instructions add ten times as fast as atomic ones.
    pub prefers_lock: bool,
}

impl Action {
    /// `operator` on items for which [`resolve_number`] is the resolver.
    #[inline]
    pub fn on_number(operator: Operator, number: Number) -> Self {
        use Number::{I8, I16, I32, I64, U8, U16, U32, U64};
        match (operator, number) {
            (Operator::Sum, I8 | I16 | I32 | I64 | U8 | U16 | U32 | U64) => Self::Add,
            _ => Self::Reduce(operator, number as u8),
        }
    }
}

impl Update {
    /// The size of the operand for `bytes` of a window. `None` unless they are a number of items that can be updated.
    #[inline(always)]
    pub(crate) fn operand_bytes(self, bytes: usize) -> Option<usize> {
        let item_bytes = usize::from(self.item_bytes);
        if bytes != item_bytes && !bytes.is_multiple_of(item_bytes) {
            return None;
        }
        match self.action {
            Action::Fetch => Some(0),
            Action::CompareAndSwap => (bytes == item_bytes).then_some(2 * bytes),
            Action::Replace | Action::Add | Action::Reduce(..) => Some(bytes),
        }
    }

    /// Whether an instruction updates the item at this address.
    #[inline(always)]
    pub(crate) fn is_lock_free_at(self, item: *mut u8) -> bool {
        !self.prefers_lock
            && matches!(self.item_bytes, 1 | 2 | 4 | 8)
            && item.addr() & usize::from(self.item_bytes - 1) == 0
    }
}
