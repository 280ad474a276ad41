//! Collectives that reduce.

use std::ptr::NonNull;

use rankwire_engine::{
    Call, Collective, Comm, Number, Operator, PROC_NULL, RecvBuf, Reduction, Region, SendBuf,
};
use rankwire_sys::processor::cold_path;

use super::{Invocation, RootRole, is_in_place};
use crate::abi::abi;
use crate::args::{self, Counts, VoidPtr};
use crate::comm::is_inter;
use crate::datatype::{Datatype, lend};
use crate::error::{Result, ensure};
use crate::object::{Handle, Ref};
use crate::op::{self, Op};

/// The arguments that all reductions share.
pub struct ReduceArgs {
    from: VoidPtr,
    to: VoidPtr,
    datatype: Ref<Datatype>,
    op: Handle<Op>,
}

impl ReduceArgs {
    #[inline(always)]
    pub fn new(from: VoidPtr, to: VoidPtr, item: Handle<Datatype>, op: Handle<Op>) -> Result<Self> {
        Ok(Self { from, to, datatype: item.get()?, op })
    }

    #[inline]
    fn reduction(&self) -> Result<(Reduction<'static>, usize)> {
        op::reduction(self.op, &self.datatype)
    }

    /// The buffers of `inputs` items, unless they are in place, and of `outputs` items.
    #[inline]
    fn buffers(
        &self,
        inputs: usize,
        outputs: usize,
        allows_in_place: bool,
    ) -> Result<(Option<SendBuf<'static>>, RecvBuf<'static>)> {
        let Self { from, to, ref datatype, .. } = *self;
        if is_in_place(from, allows_in_place)? {
            return Ok((None, lend(datatype.region(to, 0, inputs)?)));
        }
        let aliased = from.value() == to.value() && from.value() != 0 && inputs.min(outputs) > 0;
        ensure!(!aliased, Buffer, "the two buffers are the same: pass MPI_IN_PLACE as the first");
        Ok((Some(lend(datatype.region(from, 0, inputs)?)), lend(datatype.region(to, 0, outputs)?)))
    }

    /// The input, unless it is in place, and its length, if both buffers are contiguous and there is nothing to refuse.
    #[inline(always)]
    fn plain_input(&self, count: i64) -> Option<(Option<NonNull<u8>>, usize)> {
        let len = self.datatype.plain_bytes(self.to, count.try_into().ok()?)?;
        if self.from.value() == abi().in_place {
            return Some((None, len));
        }
        let from = NonNull::new(self.from.pointer())?;
        (self.from.value() != self.to.value()).then_some((Some(from), len))
    }
}

pub fn reduce(on: Invocation, mut operands: ReduceArgs, count: i64, root: i32) -> Result {
    let RootRole { root, is_root, has_block } = RootRole::new(on.comm.raw()?, root)?;
    if root == PROC_NULL {
        // Such a rank has no data, and so need not name a datatype that the operation takes. mpi4py names `MPI_BYTE`.
        let op = Reduction::builtin(Operator::BitOr, Number::U8).expect("bytes have bits");
        return on.run(Collective::Reduce { send: None, recv: lend(Region::empty()), op, root });
    }
    let (count, (op, _)) = (args::count(count)?, operands.reduction()?);
    if !has_block {
        operands.from = VoidPtr::NULL;
    }
    let count_if = |is_significant: bool| if is_significant { count } else { 0 };
    let (send, recv) = operands.buffers(count_if(has_block), count_if(is_root), is_root)?;
    on.run(Collective::Reduce { send, recv, op, root })
}

/// Solvers make this call in every step, on a few values, so the usual arguments have a shorter way.
#[inline(always)]
pub fn allreduce(on: Invocation, operands: ReduceArgs, count: i64) -> Result {
    if let Some(raw) = on.plain_comm()
        && let Some((from, len)) = operands.plain_input(count)
        && let Some(op) = op::predefined_reduction(operands.op, &operands.datatype)
    {
        return plain_allreduce(raw, from, operands.to.pointer(), len, op, on.call);
    }
    cold_path();
    any_allreduce(on, operands, count)
}

/// Behind the caller's many checks, the compiler would take this code for rare, and not inline the engine's part.
#[inline(never)]
fn plain_allreduce(
    raw: &Comm,
    from: Option<NonNull<u8>>,
    to: *mut u8,
    len: usize,
    op: Reduction<'static>,
    call: Call,
) -> Result {
    let send = from.map(|from| lend(Region::contiguous(from.as_ptr(), len)));
    let recv = lend(Region::contiguous(to, len));
    Ok(raw.run_collective(Collective::Allreduce { send, recv, op }, call)?)
}

fn any_allreduce(on: Invocation, operands: ReduceArgs, count: i64) -> Result {
    let (count, (op, _)) = (args::count(count)?, operands.reduction()?);
    let (send, recv) = operands.buffers(count, count, !is_inter(on.comm.raw()?))?;
    on.run(Collective::Allreduce { send, recv, op })
}

pub fn scan(on: Invocation, inclusive: bool, operands: ReduceArgs, count: i64) -> Result {
    let (count, (op, _)) = (args::count(count)?, operands.reduction()?);
    // Rank 0 gets nothing from an exclusive scan, so it need not have a buffer.
    let unbuffered = on.comm.intra()?.rank() == 0 && !inclusive && operands.to.value() == 0;
    let (send, recv) = match unbuffered {
        true => (None, lend(operands.datatype.region(operands.from, 0, count)?)),
        false => operands.buffers(count, count, true)?,
    };
    on.run(match inclusive {
        true => Collective::Scan { send, recv, op },
        false => Collective::Exscan { send, recv, op },
    })
}

pub fn reduce_scatter_block(on: Invocation, operands: ReduceArgs, count: i64) -> Result {
    let (count, raw, (op, _)) = (args::count(count)?, on.comm.raw()?, operands.reduction()?);
    let (send, recv) = operands.buffers(count.saturating_mul(raw.size()), count, !is_inter(raw))?;
    on.run(Collective::ReduceScatter { send, recv, counts: None, op })
}

pub fn reduce_scatter(on: Invocation, operands: ReduceArgs, counts: Counts) -> Result {
    let (raw, (op, items_each)) = (on.comm.raw()?, operands.reduction()?);
    let counts = (0..raw.size()).map(|rank| args::count(counts.get_at(rank)?));
    let mut counts = counts.collect::<Result<Vec<_>>>()?;
    let total = counts.iter().fold(0, |total: usize, &count| total.saturating_add(count));
    let (send, recv) = operands.buffers(total, counts[raw.rank()], !is_inter(raw))?;
    counts.iter_mut().for_each(|count| *count *= items_each);
    on.run(Collective::ReduceScatter { send, recv, counts: Some(&counts), op })
}
