//! Puts, gets and accumulates, with any datatypes. `fast_path` has already tried the simplest.

use rankwire_engine::{Action, Call, PROC_NULL, Region, SendBuf, Target, Update};

use super::{Flavor, Window};
use crate::abi::abi;
use crate::args::{self, VoidPtr};
use crate::datatype::item::Item;
use crate::datatype::primitive::Primitive;
use crate::datatype::{Datatype, Items, lend};
use crate::errhandler::HandlerOwner;
use crate::error::{Result, ensure, error};
use crate::object::{Handle, HandlePtr, Ref};
use crate::op::{Op, update};
use crate::request::{Request, RequestKind};

/// MPI's four arguments for the far side of an access: a rank, a displacement, a count and a datatype.
#[derive(Clone, Copy)]
pub struct TargetArgs(pub i32, pub i64, pub i64, pub Handle<Datatype>);

/// Checked `TargetArgs`, which keep their datatype alive for the call.
struct CheckedTarget {
    rank: usize,
    displacement: i64,
    bytes: usize,
    /// `None` if there are no bytes.
    datatype: Option<Ref<Datatype>>,
}

impl CheckedTarget {
    fn new(window: &Window, TargetArgs(rank, at, count, datatype): TargetArgs) -> Result<Self> {
        let (rank, count) = (window.peer(rank)?, args::count(count)?);
        let nothing = Self { rank, displacement: at, bytes: 0, datatype: None };
        // As in `Items::region`, a transfer of nothing needs no datatype.
        if count == 0 && datatype.is_null() {
            return Ok(nothing);
        }
        let datatype = datatype.get()?;
        datatype.span(count)?;
        let bytes = count * datatype.size();
        ensure!(
            at >= 0 || rank == PROC_NULL || window.flavor == Flavor::Dynamic,
            Disp,
            "the displacement {at} of {bytes} bytes at rank {rank} is negative"
        );
        Ok(Self { bytes, datatype: (bytes > 0).then_some(datatype), ..nothing })
    }

    fn for_engine(&self) -> Target<'_> {
        let layout = self.datatype.as_ref().and_then(|datatype| datatype.layout_unless_dense());
        Target { rank: self.rank, displacement: self.displacement, bytes: self.bytes, layout }
    }

    /// The predefined type that the target is made of, unless the target is empty.
    fn item(&self) -> Result<Option<Primitive>> {
        let mixed = || error!(Type, "the target's datatype must repeat one predefined type");
        self.datatype.as_ref().map(|it| it.signature.uniform.ok_or_else(mixed)).transpose()
    }
}

/// Checks the target and starts the access. A request form then gets a request for its completion.
#[inline]
fn run(
    request: Option<HandlePtr<Request>>,
    target: TargetArgs,
    handle: Handle<Window>,
    start: impl FnOnce(&rankwire_engine::Window, &CheckedTarget) -> Result,
) -> Result {
    let window = handle.window()?;
    let target = CheckedTarget::new(window, target)?;
    request.map(HandlePtr::require).transpose()?;
    start(&window.raw, &target)?;
    let Some(request) = request else { return Ok(()) };
    let completion = window.raw.start_completion(target.rank)?;
    Request::new(completion, RequestKind::WindowAccess, HandlerOwner::Window(handle.get()?))
        .publish(request)
}

pub fn put(
    call: Call,
    request: Option<HandlePtr<Request>>,
    origin: Items,
    target: TargetArgs,
    window: Handle<Window>,
) -> Result {
    run(request, target, window, |raw, target| {
        Ok(raw.put(lend(origin.region()?), target.for_engine(), call)?)
    })
}

pub fn get(
    call: Call,
    request: Option<HandlePtr<Request>>,
    origin: Items,
    target: TargetArgs,
    window: Handle<Window>,
) -> Result {
    run(request, target, window, |raw, target| {
        Ok(raw.get(lend(origin.region()?), target.for_engine(), call)?)
    })
}

/// The memory of an accumulate's operand or result, which must be made of the target's items.
///
/// Bytes stand for items of any type, since nothing else can describe some of Fortran's array sections.
fn region_of(item: Option<Primitive>, side: &str, items: Items) -> Result<Region> {
    let region = items.region()?;
    let Some(item) = item.filter(|_| !region.is_empty()) else { return Ok(region) };
    // Programs mix `MPI_LONG` with `MPI_INT64_T`.
    let plain = |it| if let Primitive::Long(int) = it { Primitive::Integer(int) } else { it };
    let own = items.2.get()?.signature.uniform;
    let matches = own.is_some_and(|own| own == Primitive::Byte || plain(own) == plain(item));
    ensure!(matches, Type, "the {side} is not made of the same predefined type as the target");
    Ok(region)
}

pub fn accumulate(
    call: Call,
    request: Option<HandlePtr<Request>>,
    origin: Items,
    result: Option<Items>,
    target: TargetArgs,
    op: Handle<Op>,
    window: Handle<Window>,
) -> Result {
    run(request, target, window, |raw, target| {
        let item = target.item()?;
        let update = update::checked(op, item)?;
        let operand = match update.action {
            Action::Fetch => {
                ensure!(result.is_some(), Op, "MPI_NO_OP is only for the calls that fetch");
                Region::empty()
            }
            _ => region_of(item, "origin", origin)?,
        };
        let result = result.map(|items| region_of(item, "result", items)).transpose()?;
        Ok(raw.accumulate(update, lend(operand), result.map(lend), target.for_engine(), call)?)
    })
}

pub fn fetch_and_op(
    call: Call,
    origin: VoidPtr,
    result: VoidPtr,
    datatype: Handle<Datatype>,
    rank: i32,
    displacement: i64,
    op: Handle<Op>,
    window: Handle<Window>,
) -> Result {
    let [origin, result] = [origin, result].map(|buffer| one_item(buffer, datatype, rank));
    let target = TargetArgs(rank, displacement, origin.1, datatype);
    accumulate(call, None, origin, Some(result), target, op, window)
}

/// These calls have no count, so programs pass null buffers with `MPI_PROC_NULL` to transfer nothing.
fn one_item(buffer: VoidPtr, datatype: Handle<Datatype>, rank: i32) -> Items {
    Items(buffer, (rank != abi().proc_null).into(), datatype)
}

pub fn compare_and_swap(
    call: Call,
    origin: VoidPtr,
    expected: VoidPtr,
    result: VoidPtr,
    datatype: Handle<Datatype>,
    rank: i32,
    displacement: i64,
    window: Handle<Window>,
) -> Result {
    let items = [origin, expected, result].map(|buffer| one_item(buffer, datatype, rank));
    let target = TargetArgs(rank, displacement, items[0].1, datatype);
    run(None, target, window, |raw, target| {
        let datatype = datatype.get()?;
        let item = datatype.signature.uniform.map(Item::of);
        ensure!(
            item.is_some_and(
                |item| item.is_comparable && usize::from(item.bytes) == datatype.size()
            ),
            Type,
            "the datatype must be one integer, logical or byte"
        );
        let [origin, expected, result] = items.map(Items::region);
        let (new, expected) = (origin?, expected?);
        let mut room = Operands::default();
        let operand = join_operands(&lend(new), &lend(expected), &mut room);
        let update = Update {
            action: Action::CompareAndSwap,
            item_bytes: datatype.size() as u8,
            prefers_lock: false,
        };
        Ok(raw.accumulate(update, operand, Some(lend(result?)), target.for_engine(), call)?)
    })
}

/// Room for two of the largest items that can be compared.
pub(super) type Operands = [u8; 2 * size_of::<i128>()];

/// The operand of `Action::CompareAndSwap`: the new value, and then the expected one.
#[inline(always)]
pub(super) fn join_operands<'a>(
    new: &SendBuf,
    expected: &SendBuf,
    room: &'a mut Operands,
) -> SendBuf<'a> {
    let (first, second) = room[..new.len() + expected.len()].split_at_mut(new.len());
    for (value, place) in [(new, first), (expected, second)] {
        // SAFETY: a `SendBuf` may be read, and `place` is other memory of the same length.
        unsafe { value.read(0, place.as_mut_ptr(), place.len()) };
    }
    SendBuf::of(&room[..new.len() + expected.len()])
}
