//! Operations on one value, which may be an array or a `bool`.

use bytemuck::{Pod, Zeroable};
use rankwire_engine::{Call, Collective, RecvBuf, Reduction};

use super::sealed::{Number, Sealed};
use super::{And, Commutative, Located, Or, Xor};
use crate::{Comm, Result};

/// An operation that [`Comm::allreduce_value`] can apply to a `V`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an operation on `{V}`",
    note = "pass a closure `|a: {V}, b: {V}| ...`: to `allreduce_value` if the type is `Pod`, and else to `allreduce_object`"
)]
pub trait ValueOp<V>: OnValue<V> {}

#[diagnostic::do_not_recommend]
impl<V, O: OnValue<V>> ValueOp<V> for O {}

pub trait OnValue<V> {
    /// The value as it travels, which is a whole number of `Item`s.
    type Packed: Pod;
    type Item: Pod;

    fn pack(value: V) -> Self::Packed;

    fn unpack(packed: Self::Packed) -> V;

    fn on_items<'a>(self) -> Reduction<'a>
    where
        Self: 'a;
}

impl Comm {
    /// Combines one value of each rank, and gives every rank the result.
    ///
    /// A built-in [operation](crate::op) takes what it takes in [`allreduce`](Self::allreduce), or an array of that,
    /// item by item. `And`, `Or` and `Xor` also take `bool`. A closure gets whole values, of any `Pod` type.
    ///
    /// ```
    /// use rankwire::op;
    ///
    /// # rankwire::local(3, |world| {
    /// assert_eq!(world.allreduce_value(1.5, op::Sum)?, 4.5);
    /// assert_eq!(world.allreduce_value([world.rank(), 7], op::Max)?, [2, 7]);
    /// assert!(!world.allreduce_value(world.rank() > 0, op::And)?);
    /// # Ok(()) }).unwrap();
    /// ```
    #[track_caller]
    #[inline]
    pub fn allreduce_value<V, O: ValueOp<V>>(&self, value: V, op: O) -> Result<V> {
        let mut packed = O::pack(value);
        let items: &mut [O::Item] = bytemuck::cast_slice_mut(std::slice::from_mut(&mut packed));
        let allreduce =
            Collective::Allreduce { send: None, recv: RecvBuf::of(items), op: op.on_items() };
        self.0.run_collective(allreduce, Call::here("allreduce_value"))?;
        Ok(O::unpack(packed))
    }
}

/// A value that is made of the items of built-in operations.
pub trait Items {
    type Packed: Pod;
    type Item: Pod;

    fn pack(self) -> Self::Packed;

    fn unpack(packed: Self::Packed) -> Self;
}

macro_rules! single_items {
    ($($item:ty),*) => {$(
        impl<T: Number> Items for $item {
            type Packed = Self;
            type Item = Self;

            fn pack(self) -> Self {
                self
            }

            fn unpack(packed: Self) -> Self {
                packed
            }
        }
    )*};
}

single_items!(T, Located<T>);

impl<V: Items, const N: usize> Items for [V; N] {
    type Packed = [V::Packed; N];
    type Item = V::Item;

    fn pack(self) -> Self::Packed {
        self.map(V::pack)
    }

    fn unpack(packed: Self::Packed) -> Self {
        packed.map(V::unpack)
    }
}

/// A `bool` as it travels. It is not a `u8`, so that arithmetic on it does not compile.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Logical(u8);

impl Items for bool {
    type Packed = Logical;
    type Item = Logical;

    fn pack(self) -> Logical {
        Logical(self.into())
    }

    fn unpack(packed: Logical) -> Self {
        packed.0 != 0
    }
}

macro_rules! logical {
    ($($op:ident)*) => {$(
        impl Sealed<Logical> for $op {
            fn into_reduction<'a>(self) -> Reduction<'a> {
                Sealed::<u8>::into_reduction(self)
            }
        }
    )*};
}

logical!(And Or Xor);

/// Lets a built-in operation take every value that is made of its items.
macro_rules! item_by_item {
    ($op:ident) => {
        impl<V: value::Items> value::OnValue<V> for $op
        where
            $op: sealed::Sealed<V::Item>,
        {
            type Packed = V::Packed;
            type Item = V::Item;

            fn pack(value: V) -> V::Packed {
                value.pack()
            }

            fn unpack(packed: V::Packed) -> V {
                V::unpack(packed)
            }

            fn on_items<'a>(self) -> Reduction<'a> {
                sealed::Sealed::<V::Item>::into_reduction(self)
            }
        }
    };
}

pub(super) use item_by_item;

macro_rules! on_whole_values {
    ($($op:ty),*) => {$(
        impl<V: Pod, F: Fn(V, V) -> V + Send + Sync> OnValue<V> for $op {
            type Packed = V;
            type Item = V;

            fn pack(value: V) -> V {
                value
            }

            fn unpack(packed: V) -> V {
                packed
            }

            fn on_items<'a>(self) -> Reduction<'a>
            where
                Self: 'a,
            {
                self.into_reduction()
            }
        }
    )*};
}

on_whole_values!(F, Commutative<F>);
