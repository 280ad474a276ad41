//! One-sided communication.

mod lock;
mod nonblocking;
mod shared_slice;

use std::any::TypeId;
use std::fmt;
use std::marker::PhantomData;
use std::slice;

use bytemuck::Pod;
pub use lock::WindowLock;
use rankwire_engine::{
    self as engine, Action, Call, RecvBuf, SendBuf, Update, WindowMemory, WindowOptions,
};
pub use shared_slice::SharedSlice;

use crate::op::{self, Accumulate};
use crate::{Comm, Result};

/// An array with a part on each rank, which any rank reads and writes while the owner does something else.
///
/// A place is named by a rank and an offset, in items, into that rank's part. Each blocking call has taken effect when
/// it returns. Accumulates, [`fetch_add`](Self::fetch_add) and the like are atomic for each item with one another. A
/// [`put`](Self::put) or a [`get`](Self::get) is not: one that races with a write may see any mixture of the bytes.
///
/// Dropping a window waits for nobody. A rank's part stays reachable until all ranks have dropped the window, or that
/// rank exits; so end with a [`fence`](Self::fence) if others may still need it.
///
/// ```
/// use rankwire::op;
///
/// # rankwire::local(3, |world| {
/// let (rank, next) = (world.rank(), (world.rank() + 1) % world.size());
/// let table = world.window::<f64>(1000)?;
/// table.put(&[1.5, 2.5], next, 10)?;
/// table.accumulate(&[1.0], 0, 0, op::Sum)?;
/// table.fence()?;
///
/// let mut two = [0.0; 2];
/// table.get(&mut two, rank, 10)?;
/// assert_eq!((two, table.load(0, 0)?), ([1.5, 2.5], 3.0));
/// table.fence()?;
/// # Ok(()) }).unwrap();
/// ```
pub struct Window<T> {
    raw: engine::Window,
    items: PhantomData<fn(T) -> T>,
}

impl Comm {
    /// Makes a window in which this rank's part has `len` items, all zero. It is collective, and lengths may differ.
    ///
    /// Ranks that name different primitive types all get [`ErrorKind::TypeMismatch`](crate::ErrorKind::TypeMismatch).
    #[track_caller]
    pub fn window<T: Pod>(&self, len: usize) -> Result<Window<T>> {
        const { assert!(size_of::<T>() > 0, "a window's items must have a size") };
        let bytes = len.saturating_mul(size_of::<T>());
        let options = WindowOptions {
            memory: WindowMemory::Allocated { bytes, is_contiguous: false },
            displacement_unit: size_of::<T>(),
            has_epochs: false,
            resolver: engine::resolve_number,
        };
        let raw = engine::Window::create_of::<T>(&self.0, options, Call::here("window"))?;
        Ok(Window { raw, items: PhantomData })
    }
}

/// An offset too great for the engine is outside every window, as the greatest that it takes is.
fn displacement(offset: usize) -> i64 {
    offset.try_into().unwrap_or(i64::MAX)
}

fn update<T: Pod>(action: Action) -> Update {
    const { assert!(size_of::<T>() <= 255, "an item that is updated atomically has at most 255 bytes") };
    let prefers_lock = [TypeId::of::<f32>(), TypeId::of::<f64>()].contains(&TypeId::of::<T>());
    Update { action, item_bytes: size_of::<T>() as u8, prefers_lock }
}

impl<T: Pod> Window<T> {
    /// The number of items in a rank's part.
    #[track_caller]
    pub fn len_at(&self, rank: usize) -> Result<usize> {
        Ok(self.raw.part(rank)?.bytes / size_of::<T>())
    }

    /// Writes `values` into a rank's part, from `offset` on.
    #[track_caller]
    #[inline]
    pub fn put(&self, values: &[T], rank: usize, offset: usize) -> Result<()> {
        Ok(self.raw.put_now(SendBuf::of(values), rank, displacement(offset), Call::here("put"))?)
    }

    /// Fills `values` from a rank's part, from `offset` on.
    #[track_caller]
    #[inline]
    pub fn get(&self, values: &mut [T], rank: usize, offset: usize) -> Result<()> {
        Ok(self.raw.get_now(RecvBuf::of(values), rank, displacement(offset), Call::here("get"))?)
    }

    /// Combines `values` with the items of a rank's part from `offset` on.
    #[track_caller]
    #[inline]
    pub fn accumulate(
        &self,
        values: &[T],
        rank: usize,
        offset: usize,
        op: impl Accumulate<T>,
    ) -> Result<()> {
        let (place, call) = ((rank, displacement(offset)), Call::here("accumulate"));
        Ok(self.raw.accumulate_now(
            update::<T>(op.action()),
            SendBuf::of(values),
            None,
            place,
            call,
        )?)
    }

    /// As [`accumulate`](Self::accumulate), and replaces `values` by what the items held before.
    #[track_caller]
    pub fn fetch_accumulate(
        &self,
        values: &mut [T],
        rank: usize,
        offset: usize,
        op: impl Accumulate<T>,
    ) -> Result<()> {
        let (operands, call) = (values.to_vec(), Call::here("fetch_accumulate"));
        self.fetch(op.action(), &operands, values, (rank, offset), call)
    }

    /// Adds `value` to one item, and gives what the item held before.
    ///
    /// ```
    /// # rankwire::local(3, |world| {
    /// let counter = world.window::<u64>(1)?;
    /// let mut done = [0];
    /// while counter.fetch_add(1, 0, 0)? < 100 {
    ///     done[0] += 1;
    /// }
    /// world.allreduce(&mut done, rankwire::op::Sum)?;
    /// assert_eq!(done, [100]);
    /// # Ok(()) }).unwrap();
    /// ```
    #[track_caller]
    #[inline]
    pub fn fetch_add(&self, value: T, rank: usize, index: usize) -> Result<T>
    where
        op::Sum: Accumulate<T>,
    {
        self.fetch_one(op::action_of(op::Sum), &[value], (rank, index), Call::here("fetch_add"))
    }

    /// Reads one item atomically.
    #[track_caller]
    #[inline]
    pub fn load(&self, rank: usize, index: usize) -> Result<T> {
        self.fetch_one(Action::Fetch, &[], (rank, index), Call::here("load"))
    }

    /// Replaces one item, and gives what it held before.
    #[track_caller]
    #[inline]
    pub fn swap(&self, value: T, rank: usize, index: usize) -> Result<T> {
        self.fetch_one(Action::Replace, &[value], (rank, index), Call::here("swap"))
    }

    /// Replaces one item by `new` if it has the same bytes as `expected`. Either way it gives what the item held.
    #[track_caller]
    #[inline]
    pub fn compare_and_swap(&self, expected: T, new: T, rank: usize, index: usize) -> Result<T> {
        let call = Call::here("compare_and_swap");
        self.fetch_one(Action::CompareAndSwap, &[new, expected], (rank, index), call)
    }

    /// Waits until all of this rank's non-blocking accesses have taken effect, dropped requests included.
    #[track_caller]
    pub fn flush(&self) -> Result<()> {
        Ok(self.raw.flush_all(Call::here("flush"))?)
    }

    /// Waits for all ranks, and for every access that any began before the call. It is collective.
    #[track_caller]
    pub fn fence(&self) -> Result<()> {
        Ok(self.raw.fence(true, Call::here("fence"))?)
    }

    #[track_caller]
    #[inline]
    fn fetch_one(
        &self,
        action: Action,
        operands: &[T],
        place: (usize, usize),
        call: Call,
    ) -> Result<T> {
        let mut old = T::zeroed();
        self.fetch(action, operands, slice::from_mut(&mut old), place, call).map(|()| old)
    }

    #[track_caller]
    #[inline]
    fn fetch(
        &self,
        action: Action,
        operands: &[T],
        old: &mut [T],
        (rank, offset): (usize, usize),
        call: Call,
    ) -> Result<()> {
        let (operands, old, place) =
            (SendBuf::of(operands), RecvBuf::of(old), (rank, displacement(offset)));
        Ok(self.raw.accumulate_now(update::<T>(action), operands, Some(old), place, call)?)
    }
}

impl<T> fmt::Debug for Window<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Window").field("comm", self.raw.comm()).finish_non_exhaustive()
    }
}
