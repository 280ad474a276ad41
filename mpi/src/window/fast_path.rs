//! Accesses with one predefined datatype to memory that this rank has mapped, which are complete on return.
//!
//! `None` means that nothing was done. The call then goes through `entry` and `access`, which raise any error. The
//! engine declines a rank, an epoch, a displacement or an operation that is wrong.

use rankwire_engine::{self as engine, Action, Buffer, Region, Update};

use super::Window;
use super::access::{Operands, TargetArgs, join_operands};
use crate::args::VoidPtr;
use crate::datatype::primitive::Primitive;
use crate::datatype::{Datatype, Items, lend, predefined};
use crate::environment::{self, InitPhase};
use crate::object::{Handle, HandlePtr};
use crate::op::{Op, update};
use crate::request::Request;

pub use self::win_flush as win_flush_local;

#[inline(always)]
fn usable(window: &Handle<Window>) -> Option<&engine::Window> {
    // The handle of a window that was never freed outlives `MPI_Finalize`.
    let window = window.borrow().filter(|_| environment::phase() == InitPhase::Running)?;
    Some(&window.raw)
}

impl TargetArgs {
    /// `MPI_PROC_NULL` is negative in both ABIs, and so becomes a number that no rank has.
    #[inline(always)]
    fn rank(self) -> usize {
        self.0 as u32 as usize
    }

    #[inline(always)]
    fn item_bytes(self) -> u32 {
        predefined::dense_size(self.3.value())
    }

    /// The memory of `items`, if they have the target's count and its datatype, and that is named and has no gaps.
    #[inline(always)]
    fn buffer<const RECEIVES: bool>(self, items: Items) -> Option<Buffer<'static, RECEIVES>> {
        let (Items(buffer, count, datatype), size) = (items, self.item_bytes());
        let is_alike = count == self.2 && datatype.value() == self.3.value();
        let len = u32::try_from(count).ok()? as usize * size as usize;
        (is_alike && size != 0 && buffer.is_address())
            .then(|| lend(Region::contiguous(buffer.pointer(), len)))
    }

    /// Means something only if `buffer` accepts the datatype.
    #[inline(always)]
    fn update(self, op: Handle<Op>) -> Option<Update> {
        let action = update::action(op, predefined::dense_code(self.3.value()))?;
        Some(Update { action, item_bytes: self.item_bytes() as u8 })
    }
}

#[inline(always)]
pub fn put(origin: Items, target: TargetArgs, window: Handle<Window>) -> Option<()> {
    usable(&window)?.try_put(&target.buffer(origin)?, target.rank(), target.1)
}

#[inline(always)]
pub fn get(origin: Items, target: TargetArgs, window: Handle<Window>) -> Option<()> {
    usable(&window)?.try_get(&target.buffer(origin)?, target.rank(), target.1)
}

#[inline(always)]
pub fn accumulate(
    origin: Items,
    target: TargetArgs,
    op: Handle<Op>,
    window: Handle<Window>,
) -> Option<()> {
    let update = target.update(op).filter(|update| !matches!(update.action, Action::Fetch))?;
    usable(&window)?.try_accumulate(update, &target.buffer(origin)?, None, target.rank(), target.1)
}

#[inline(always)]
pub fn get_accumulate(
    origin: Items,
    result: Items,
    target: TargetArgs,
    op: Handle<Op>,
    window: Handle<Window>,
) -> Option<()> {
    let (update, result) = (target.update(op)?, target.buffer(result)?);
    let operand = match update.action {
        Action::Fetch => lend(Region::empty()),
        _ => target.buffer(origin)?,
    };
    usable(&window)?.try_accumulate(update, &operand, Some(&result), target.rank(), target.1)
}

#[inline(always)]
pub fn fetch_and_op(
    origin: VoidPtr,
    result: VoidPtr,
    datatype: Handle<Datatype>,
    rank: i32,
    displacement: i64,
    op: Handle<Op>,
    window: Handle<Window>,
) -> Option<()> {
    let (origin, result) = (Items(origin, 1, datatype), Items(result, 1, datatype));
    get_accumulate(origin, result, TargetArgs(rank, displacement, 1, datatype), op, window)
}

#[inline(always)]
pub fn compare_and_swap(
    origin: VoidPtr,
    expected: VoidPtr,
    result: VoidPtr,
    datatype: Handle<Datatype>,
    rank: i32,
    displacement: i64,
    window: Handle<Window>,
) -> Option<()> {
    let target = TargetArgs(rank, displacement, 1, datatype);
    let item = |buffer| Items(buffer, 1, datatype);
    let (new, expected) = (target.buffer(item(origin))?, target.buffer(item(expected))?);
    Primitive::from_code(predefined::dense_code(datatype.value()))
        .filter(|&item| update::is_comparable(item))?;
    let update = Update { action: Action::CompareAndSwap, item_bytes: target.item_bytes() as u8 };
    let (result, mut room) = (target.buffer(item(result))?, Operands::default());
    let operand = join_operands(&new, &expected, &mut room);
    usable(&window)?.try_accumulate(update, &operand, Some(&result), target.rank(), displacement)
}

#[inline(always)]
pub fn win_flush(rank: i32, window: Handle<Window>) -> Option<()> {
    usable(&window)?.try_flush(rank as u32 as usize)
}

/// Defines the request forms, whose requests are complete from the start.
macro_rules! request_forms {
    ($($name:ident = $plain:ident($($argument:ident: $type:ty),*);)*) => {$(
        #[inline(always)]
        pub fn $name(
            $($argument: $type,)*
            window: Handle<Window>,
            request: HandlePtr<Request>,
        ) -> Option<()> {
            request.non_null()?;
            $plain($($argument,)* window)?;
            request.write(Request::done()).ok()
        }
    )*};
}

request_forms! {
    rput = put(origin: Items, target: TargetArgs);
    rget = get(origin: Items, target: TargetArgs);
    raccumulate = accumulate(origin: Items, target: TargetArgs, op: Handle<Op>);
    rget_accumulate = get_accumulate(origin: Items, result: Items, target: TargetArgs, op: Handle<Op>);
}
