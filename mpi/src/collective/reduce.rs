//! Collectives that reduce.

use rankwire_engine::{Collective, RecvBuf, Reduction, SendBuf};

use super::{Invocation, RootRole, is_in_place};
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
    #[inline]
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
}

pub fn reduce(on: Invocation, mut operands: ReduceArgs, count: i64, root: i32) -> Result {
    let RootRole { root, is_root, has_block } = RootRole::new(on.comm.raw()?, root)?;
    let (count, (op, _)) = (args::count(count)?, operands.reduction()?);
    if !has_block {
        operands.from = VoidPtr::NULL;
    }
    let count_if = |is_significant: bool| if is_significant { count } else { 0 };
    let (send, recv) = operands.buffers(count_if(has_block), count_if(is_root), is_root)?;
    on.run(Collective::Reduce { send, recv, op, root })
}

pub fn allreduce(on: Invocation, operands: ReduceArgs, count: i64) -> Result {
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
