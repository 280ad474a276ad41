//! The accesses that give a request.

use bytemuck::Pod;
use rankwire_engine::{self as engine, Action, Call, SendBuf};

use super::{Window, displacement, update};
use crate::op::{self, Accumulate};
use crate::{RecvBuffer, Request, Result, SendBuffer};

/// Non-blocking accesses. Small ones to one rank share messages, so many in flight cost little more than one round trip.
/// A dropped request goes on alone. A call waits only while very many accesses to its target are unanswered.
///
/// One rank's accumulates to an item take effect in the order of their calls. Other accesses have no order.
///
/// ```
/// # rankwire::local(3, |world| {
/// let counts = world.window::<u32>(1)?;
/// let mut tickets = Vec::new();
/// for rank in 0..world.size() {
///     tickets.push(counts.ifetch_add(1, rank, 0)?);
/// }
/// for ticket in tickets {
///     assert!(ticket.wait()? < 3);
/// }
/// counts.fence()?;
/// # Ok(()) }).unwrap();
/// ```
impl<T: Pod + Send + Sync> Window<T> {
    /// Starts a [`put`](Self::put). The request gives the buffer back.
    #[track_caller]
    pub fn iput<B: SendBuffer<Item = T>>(
        &self,
        values: B,
        rank: usize,
        offset: usize,
    ) -> Result<Request<B>> {
        Ok(Request(self.raw.iput(values, rank, displacement(offset), Call::here("iput"))?))
    }

    /// Starts a [`get`](Self::get). The request gives the buffer back, filled.
    #[track_caller]
    pub fn iget<B: RecvBuffer<Item = T>>(
        &self,
        values: B,
        rank: usize,
        offset: usize,
    ) -> Result<Request<B>> {
        Ok(Request(self.raw.iget(values, rank, displacement(offset), Call::here("iget"))?))
    }

    /// Starts an [`accumulate`](Self::accumulate), from a copy of `values`.
    #[track_caller]
    pub fn iaccumulate(
        &self,
        values: &[T],
        rank: usize,
        offset: usize,
        op: impl Accumulate<T>,
    ) -> Result<Request<()>> {
        let (place, call) = ((rank, displacement(offset)), Call::here("iaccumulate"));
        let handle =
            self.raw.iaccumulate(update::<T>(op.action()), SendBuf::of(values), place, call)?;
        Ok(Request(engine::Request::holding(handle, ())))
    }

    /// Starts a [`fetch_add`](Self::fetch_add).
    #[track_caller]
    pub fn ifetch_add(&self, value: T, rank: usize, index: usize) -> Result<Request<T>>
    where
        op::Sum: Accumulate<T>,
    {
        self.ifetch_one(op::action_of(op::Sum), &[value], (rank, index), Call::here("ifetch_add"))
    }

    /// Starts a [`compare_and_swap`](Self::compare_and_swap).
    #[track_caller]
    pub fn icompare_and_swap(
        &self,
        expected: T,
        new: T,
        rank: usize,
        index: usize,
    ) -> Result<Request<T>> {
        let call = Call::here("icompare_and_swap");
        self.ifetch_one(Action::CompareAndSwap, &[new, expected], (rank, index), call)
    }

    #[track_caller]
    fn ifetch_one(
        &self,
        action: Action,
        operands: &[T],
        (rank, index): (usize, usize),
        call: Call,
    ) -> Result<Request<T>> {
        let (old, place) = (vec![T::zeroed()], (rank, displacement(index)));
        let request =
            self.raw.ifetch(update::<T>(action), SendBuf::of(operands), old, place, call)?;
        Ok(Request(request.map(|old| old[0])))
    }
}
