//! Accesses with one predefined datatype to memory that this rank has mapped, which are complete on return.
//!
//! `None` means that nothing was done. The call then goes through `entry` and `access`, which raise any error. The
//! engine declines a rank, an epoch, a displacement or an operation that is wrong.

use std::mem::ManuallyDrop;

use rankwire_engine::{self as engine, Action, Buffer, Region, Update};

use super::Window;
use super::access::{Operands, TargetArgs, join_operands};
use crate::args::VoidPtr;
use crate::datatype::{Datatype, Items, lend, predefined};
use crate::environment::{self, InitPhase};
use crate::object::{Handle, HandlePtr};
use crate::op::{Op, update};
use crate::request::Request;

pub use self::win_flush as win_flush_local;

/// Contiguous memory, which has nothing to drop. A plain buffer would be kept on the stack for unwinding to drop.
type Block<const RECEIVES: bool> = ManuallyDrop<Buffer<'static, RECEIVES>>;

#[inline(always)]
fn block<const RECEIVES: bool>(region: Region) -> Block<RECEIVES> {
    ManuallyDrop::new(lend(region))
}

#[inline(always)]
fn usable(window: &Handle<Window>) -> Option<&engine::Window> {
    // The handle of a window that was never freed outlives `MPI_Finalize`.
    let window = window.borrow().filter(|_| environment::phase() == InitPhase::Running)?;
    Some(&window.raw)
}

/// `MPI_PROC_NULL` is negative in both ABIs, and so becomes a number that no rank has.
#[inline(always)]
fn widened(rank: i32) -> usize {
    rank as u32 as usize
}

impl TargetArgs {
    /// The memory of `items`, if they have the target's count and its datatype, whose size is given.
    #[inline(always)]
    fn buffer<const RECEIVES: bool>(self, items: Items, size: u32) -> Option<Block<RECEIVES>> {
        let Items(buffer, count, datatype) = items;
        let is_alike = count == self.2 && datatype.value() == self.3.value();
        let len = u32::try_from(count).ok()? as usize * size as usize;
        (is_alike && len != 0 && buffer.is_address())
            .then(|| block(Region::contiguous(buffer.pointer(), len)))
    }

    /// As `buffer`, if the datatype is named and has no gaps.
    #[inline(always)]
    fn dense_buffer<const RECEIVES: bool>(self, items: Items) -> Option<Block<RECEIVES>> {
        self.buffer(items, predefined::dense_size(self.3.value()))
    }
}

#[inline(always)]
pub fn put(origin: Items, target: TargetArgs, window: Handle<Window>) -> Option<()> {
    usable(&window)?.try_put(&*target.dense_buffer(origin)?, widened(target.0), target.1)
}

#[inline(always)]
pub fn get(origin: Items, target: TargetArgs, window: Handle<Window>) -> Option<()> {
    usable(&window)?.try_get(&*target.dense_buffer(origin)?, widened(target.0), target.1)
}

/// The engine's short cut takes only one item.
#[inline(always)]
fn update_one(
    origin: Items,
    result: Option<Items>,
    target: TargetArgs,
    op: Handle<Op>,
    window: Handle<Window>,
) -> Option<()> {
    let item = predefined::dense_item(target.3.value()).filter(|_| target.2 == 1)?;
    // Each use is compiled for what is known there of the action and the size.
    macro_rules! apply {
        ($action:expr, $bytes:expr, $prefers_lock:expr) => {{
            let update =
                Update { action: $action, item_bytes: $bytes, prefers_lock: $prefers_lock };
            let size = $bytes.into();
            let operand = match update.action {
                Action::Fetch => result.map(|_| block(Region::empty()))?,
                _ => target.buffer(origin, size)?,
            };
            let result = match result {
                Some(result) => Some(target.buffer(result, size)?),
                None => None,
            };
            let (rank, displacement) = (widened(target.0), target.1);
            usable(&window)?.try_accumulate(update, &operand, result.as_deref(), rank, displacement)
        }};
    }
    match item.bytes {
        8 if update::adds_words(op, item) => apply!(Action::Add, 8u8, false),
        4 if update::adds_words(op, item) => apply!(Action::Add, 4u8, false),
        _ => apply!(update::action(op, item)?, item.bytes, item.prefers_lock()),
    }
}

#[inline(always)]
pub fn accumulate(
    origin: Items,
    target: TargetArgs,
    op: Handle<Op>,
    window: Handle<Window>,
) -> Option<()> {
    update_one(origin, None, target, op, window)
}

#[inline(always)]
pub fn get_accumulate(
    origin: Items,
    result: Items,
    target: TargetArgs,
    op: Handle<Op>,
    window: Handle<Window>,
) -> Option<()> {
    update_one(origin, Some(result), target, op, window)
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
    let target = TargetArgs(rank, displacement, 1, datatype);
    get_accumulate(origin, result, target, op, window)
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
    let item = predefined::dense_item(datatype.value()).filter(|item| item.is_comparable)?;
    let (raw, mut room) = (usable(&window)?, Operands::default());
    if !(origin.is_address() && expected.is_address() && result.is_address()) {
        return None;
    }
    macro_rules! swap {
        ($bytes:expr) => {{
            let region = |buffer: VoidPtr| Region::contiguous(buffer.pointer(), $bytes.into());
            let operand = join_operands(&lend(region(origin)), &lend(region(expected)), &mut room);
            let (action, prefers_lock) = (Action::CompareAndSwap, false);
            let update = Update { action, item_bytes: $bytes, prefers_lock };
            raw.try_accumulate(
                update,
                &operand,
                Some(&lend(region(result))),
                widened(rank),
                displacement,
            )
        }};
    }
    match item.bytes {
        8 => swap!(8u8),
        4 => swap!(4u8),
        bytes => swap!(bytes),
    }
}

#[inline(always)]
pub fn win_flush(rank: i32, window: Handle<Window>) -> Option<()> {
    usable(&window)?.try_flush(widened(rank))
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
