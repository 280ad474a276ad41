//! Reduction operations, and which datatypes each one takes.

mod kernel;
pub mod update;

use std::sync::OnceLock;

use rankwire_engine::{Number, Operator, Reduction};

use crate::abi::abi;
use crate::args::{self, Ptr, VoidPtr};
use crate::datatype::primitive::{Float, Int, Primitive};
use crate::datatype::{Datatype, lend};
use crate::error::{Result, ensure, error};
use crate::mpich::ExtraState;
use crate::object::{Handle, HandlePtr, Object, Ref, handle_kind, table};

/// `(input, input and output, count, datatype)`. The target is little-endian, so the last two read at either width.
type UserFn = unsafe extern "C-unwind" fn(*mut u8, *mut u8, &mut i64, HandlePtr<Datatype>);
/// `(input, input and output, count, datatype, extra state)`
type StatefulFn = unsafe extern "C-unwind" fn(*mut u8, *mut u8, i64, Handle<Datatype>, VoidPtr);
/// Calls an operation of MPICH's C++ classes: `(input, input and output, count, datatype, operation)`
type OpProxy = unsafe extern "C-unwind" fn(*mut u8, *mut u8, i32, Handle<Datatype>, UserFn);

/// A program's own operation. A predefined operation has no object, only a handle.
pub struct Op {
    function: OpFunction,
    commutative: bool,
    /// The largest count that the function takes.
    max_count: usize,
}

enum OpFunction {
    Plain(UserFn, OnceLock<OpProxy>),
    Stateful(StatefulFn, ExtraState),
}

impl OpFunction {
    /// # Safety
    /// Both buffers must hold `len` items of the datatype.
    unsafe fn call(&self, input: *mut u8, inout: *mut u8, len: i64, mut item: Handle<Datatype>) {
        // SAFETY: the program gave these functions to be called so.
        unsafe {
            match self {
                Self::Stateful(function, state) => function(input, inout, len, item, state.pointer),
                Self::Plain(function, proxy) => match proxy.get() {
                    Some(proxy) => proxy(input, inout, len as i32, item, *function),
                    None => function(input, inout, &mut { len }, HandlePtr::to(&mut item)),
                },
            }
        }
    }
}

handle_kind!(Op, "user-defined operation", Op, op_null);

impl Object for Op {
    table!(Op, Op);
}

#[inline]
fn operator(op: Handle<Op>) -> Option<Operator> {
    let abi = abi();
    Some(match op.value() {
        op if op == abi.sum => Operator::Sum,
        op if op == abi.max => Operator::Max,
        op if op == abi.min => Operator::Min,
        op if op == abi.prod => Operator::Product,
        op if op == abi.land => Operator::And,
        op if op == abi.lor => Operator::Or,
        op if op == abi.lxor => Operator::Xor,
        op if op == abi.band => Operator::BitAnd,
        op if op == abi.bor => Operator::BitOr,
        op if op == abi.bxor => Operator::BitXor,
        op if op == abi.minloc => Operator::MinLoc,
        op if op == abi.maxloc => Operator::MaxLoc,
        _ => return None,
    })
}

fn is_one_sided(op: Handle<Op>) -> bool {
    op.value() == abi().replace || op.value() == abi().no_op
}

/// The reduction, and how many of its items one item of the datatype holds.
///
/// A predefined operation also takes a derived datatype that repeats one predefined type.
#[inline]
pub fn reduction(op: Handle<Op>, datatype: &Ref<Datatype>) -> Result<(Reduction<'static>, usize)> {
    let Some(operator) = operator(op) else { return Ok((user_reduction(op, datatype)?, 1)) };
    let undefined = || error!(Op, "{operator:?} is not defined for this datatype");
    let primitive = datatype.signature.uniform.ok_or_else(undefined)?;
    Ok((builtin(operator, primitive).ok_or_else(undefined)?, datatype.size() / primitive.size()))
}

/// As [`reduction`], for a predefined operation that takes the datatype.
#[inline(always)]
pub fn predefined_reduction(op: Handle<Op>, datatype: &Datatype) -> Option<Reduction<'static>> {
    builtin(operator(op)?, datatype.signature.uniform?)
}

fn builtin(operator: Operator, primitive: Primitive) -> Option<Reduction<'static>> {
    use Operator::{And, BitAnd, BitOr, BitXor, Or, Xor};
    use Primitive::{Byte, Complex, Integer, Logical, Long, Pair, Real};
    let number = match primitive {
        Integer(int) | Long(int) => integer(int),
        Logical(int) if matches!(operator, And | Or | Xor) => integer(int),
        Byte if matches!(operator, BitAnd | BitOr | BitXor) => Number::U8,
        Real(Float::F32) => Number::F32,
        Real(Float::F64) => Number::F64,
        Complex(Float::F32) => Number::ComplexF32,
        Complex(Float::F64) => Number::ComplexF64,
        Pair(Real(Float::F32), Integer(_)) => Number::F32Int,
        Pair(Real(Float::F64), Integer(_)) => Number::F64Int,
        Pair(Integer(Int::I16), _) => Number::I16Int,
        Pair(Integer(Int::I32), _) => Number::I32Int,
        Pair(Long(_), _) => Number::I64Int,
        _ => return kernel::find(operator, primitive),
    };
    Reduction::builtin(operator, number)
}

fn integer(int: Int) -> Number {
    match int {
        Int::I8 => Number::I8,
        Int::I16 => Number::I16,
        Int::I32 => Number::I32,
        Int::I64 => Number::I64,
        Int::I128 => Number::I128,
        Int::U8 => Number::U8,
        Int::U16 => Number::U16,
        Int::U32 => Number::U32,
        Int::U64 => Number::U64,
    }
}

fn user_reduction(op: Handle<Op>, datatype: &Ref<Datatype>) -> Result<Reduction<'static>> {
    ensure!(!is_one_sided(op), Op, "MPI_REPLACE and MPI_NO_OP are for one-sided calls");
    // The program may free the operation and the datatype meanwhile, but the function needs what they hold.
    let (op, held) = (op.get()?, datatype.clone());
    let Op { commutative, max_count, .. } = **op;
    let apply = move |input: *mut u8, inout: *mut u8, count: usize| {
        for first in (0..count).step_by(max_count) {
            let at = first as isize * held.layout.extent();
            let (input, inout) = (input.wrapping_offset(at), inout.wrapping_offset(at));
            let len = (count - first).min(max_count) as i64;
            // SAFETY: the engine gives buffers that hold `count` items.
            unsafe { op.function.call(input, inout, len, held.handle()) };
        }
    };
    Ok(Reduction::callback(&datatype.layout, commutative, apply))
}

pub fn create(large: bool, function: VoidPtr, commutative: i32, op: HandlePtr<Op>) -> Result {
    // SAFETY: this is the type of both kinds of function, except for the widths behind its pointers.
    let function = OpFunction::Plain(unsafe { function.function()? }, OnceLock::new());
    let max_count = if large { isize::MAX as usize } else { i32::MAX as usize };
    op.create(Op { function, commutative: commutative != 0, max_count })
}

pub fn create_with_state(
    function: VoidPtr,
    destructor: VoidPtr,
    commutative: i32,
    state: VoidPtr,
    op: HandlePtr<Op>,
) -> Result {
    // SAFETY: this is the type that MPICH gives the argument.
    let function = unsafe { function.function()? };
    // The state stays the program's if the call fails.
    op.require()?;
    let function = OpFunction::Stateful(function, ExtraState::new(state, destructor));
    // MPICH's libraries for Fortran and C++ pass the count on as an `int`.
    op.create(Op { function, commutative: commutative != 0, max_count: i32::MAX as usize })
}

pub fn set_proxy(op: Handle<Op>, proxy: VoidPtr) -> Result {
    let OpFunction::Plain(_, slot) = &op.get()?.function else {
        return Err(error!(Op, "the operation cannot be called through C++"));
    };
    // SAFETY: this is the type that MPICH gives the argument.
    let proxy = unsafe { proxy.function()? };
    slot.set(proxy).map_err(|_| error!(Op, "the operation already has a language"))
}

pub fn commutative(op: Handle<Op>, flag: Ptr<i32>) -> Result {
    flag.set_flag(operator(op).is_some() || !is_one_sided(op) && op.get()?.commutative)
}

pub fn reduce_local(
    input: VoidPtr,
    inout: VoidPtr,
    count: i64,
    datatype: Handle<Datatype>,
    op: Handle<Op>,
) -> Result {
    let (datatype, count) = (datatype.get()?, args::count(count)?);
    let (input, inout) = (datatype.region(input, 0, count)?, datatype.region(inout, 0, count)?);
    crate::datatype::overlap::check(&input, &inout)?;
    let (reduction, _) = reduction(op, &datatype)?;
    Ok(reduction.apply(lend(input), lend(inout))?)
}
