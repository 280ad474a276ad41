//! Operations as the accumulating calls of windows take them.

use rankwire_engine::{Action, Operator, Reduction, Update};

use super::{Op, builtin, operator};
use crate::abi::abi;
use crate::datatype::item::Item;
use crate::datatype::primitive::Primitive;
use crate::error::{Result, ensure, error};
use crate::object::Handle;

/// The engine's `Resolver`, for items that are named by `Item::code`.
pub fn resolve(operator: Operator, code: u8) -> Option<Reduction<'static>> {
    builtin(operator, Item::primitive_of(code)?)
}

/// Whether the update is `Action::Add`, which is the commonest.
#[inline(always)]
pub fn adds_words(op: Handle<Op>, item: Item) -> bool {
    item.is_word && op.value() == abi().sum
}

/// `None` unless the operation is predefined. It may still be undefined for the type.
#[inline(always)]
pub fn action(op: Handle<Op>, item: Item) -> Option<Action> {
    match op.value() {
        _ if adds_words(op, item) => Some(Action::Add),
        value if value == abi().no_op => Some(Action::Fetch),
        value if value == abi().replace => Some(Action::Replace),
        _ => Some(Action::Reduce(operator(op)?, item.code)),
    }
}

/// The update of items of the given type. An access of no items has no type, and takes any predefined operation.
pub fn checked(op: Handle<Op>, primitive: Option<Primitive>) -> Result<Update> {
    let item = Item::of(primitive.unwrap_or(Primitive::Byte));
    let Some(action) = action(op, item) else {
        op.get()?;
        return Err(error!(Op, "one-sided calls take only predefined operations"));
    };
    if let (Action::Reduce(operator, _), Some(primitive)) = (action, primitive) {
        let is_defined = builtin(operator, primitive).is_some();
        ensure!(is_defined, Op, "{operator:?} is not defined for this datatype");
    }
    Ok(Update { action, item_bytes: item.bytes, prefers_lock: item.prefers_lock() })
}
