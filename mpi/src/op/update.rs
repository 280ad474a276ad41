//! Operations as the accumulating calls of windows take them.

use rankwire_engine::{Action, Operator, Reduction, Update};

use super::{Op, builtin, operator};
use crate::abi::abi;
use crate::datatype::primitive::{Int, Primitive};
use crate::error::{Result, ensure, error};
use crate::object::Handle;

/// The engine's `Resolver`, for items that are named by their `Primitive::code`.
pub fn resolve(operator: Operator, item_type: u8) -> Option<Reduction<'static>> {
    builtin(operator, Primitive::from_code(item_type)?)
}

/// `None` unless the operation is predefined. It may still be undefined for the type.
#[inline(always)]
pub fn action(op: Handle<Op>, item_type: u8) -> Option<Action> {
    match op.value() {
        value if value == abi().sum && is_plain_integer(item_type) => Some(Action::Add),
        value if value == abi().no_op => Some(Action::Fetch),
        value if value == abi().replace => Some(Action::Replace),
        _ => Some(Action::Reduce(operator(op)?, item_type)),
    }
}

#[inline(always)]
fn is_plain_integer(item_type: u8) -> bool {
    use Primitive::{Integer, Long};
    matches!(Primitive::from_code(item_type), Some(Integer(int) | Long(int)) if int != Int::I128)
}

/// The update of items of the given type. An access of no items has no type, and takes any predefined operation.
pub fn checked(op: Handle<Op>, item: Option<Primitive>) -> Result<Update> {
    let Some(action) = action(op, item.map_or(0, Primitive::code)) else {
        op.get()?;
        return Err(error!(Op, "one-sided calls take only predefined operations"));
    };
    let Some(item) = item else {
        let action = if let Action::Reduce(..) = action { Action::Replace } else { action };
        return Ok(Update { action, item_bytes: 1 });
    };
    if let Action::Reduce(operator, _) = action {
        let is_defined = builtin(operator, item).is_some();
        ensure!(is_defined, Op, "{operator:?} is not defined for this datatype");
    }
    Ok(Update { action, item_bytes: item.size() as u8 })
}

/// Whether `MPI_Compare_and_swap` takes the type.
#[inline(always)]
pub fn is_comparable(item: Primitive) -> bool {
    use Primitive::{Byte, Integer, Logical, Long};
    matches!(item, Integer(_) | Long(_) | Logical(_) | Byte)
}
