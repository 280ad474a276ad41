//! The operations that reductions, scans and accumulates apply, item by item.
//!
//! | operation | items |
//! |---|---|
//! | [`Sum`], [`Product`] | integers and floats, and with the feature `num-complex` its `Complex32` and `Complex64` |
//! | [`Min`], [`Max`] | integers and floats |
//! | [`BitAnd`], [`BitOr`], [`BitXor`], [`And`], [`Or`], [`Xor`] | integers |
//! | [`MinLoc`], [`MaxLoc`] | [`Located`] integers and floats |
//! | a closure `Fn(T, T) -> T`, or [`Commutative`] around one | any `Pod` type |
//!
//! An accumulate in a [`Window`](crate::Window) takes the first three rows, and [`Replace`] for any `Pod` type.
//! [`allreduce_value`](crate::Comm::allreduce_value) also takes arrays of these items, and `bool` with [`And`], [`Or`] and
//! [`Xor`].
//!
//! A closure must be associative. Its left argument always comes from lower ranks than its right.
//!
//! ```
//! use rankwire::op;
//!
//! rankwire::local(3, |world| {
//!     let rank = world.rank();
//!     let mut best = [op::Located::new([2.5, 0.5, 1.5][rank], rank as u64)];
//!     world.allreduce(&mut best, op::MinLoc)?;
//!     assert_eq!((best[0].value(), best[0].index()), (0.5, 1));
//!
//!     let mut first_nonzero = [rank * 10];
//!     world.allreduce(&mut first_nonzero, |a: usize, b: usize| if a != 0 { a } else { b })?;
//!     assert_eq!(first_nonzero, [10]);
//!     Ok(())
//! })?;
//! # Ok::<(), rankwire::Error>(())
//! ```

mod value;

use std::fmt;

use bytemuck::{Pod, Zeroable};
use rankwire_engine::kernel::{self, Combine, Item, Pair};
use rankwire_engine::{Action, Operator, Reduction};
use sealed::Number;
pub use value::ValueOp;

/// An operation on items of type `T`. See [the module](self) for all of them.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an operation on `{T}`",
    note = "pass a closure `|a: {T}, b: {T}| ...`, or reduce an array's items with `as_flattened_mut()`"
)]
pub trait Op<T>: sealed::Sealed<T> {}

#[diagnostic::do_not_recommend]
impl<T, O: sealed::Sealed<T>> Op<T> for O {}

/// An operation that an accumulate can apply to items of type `T`. Another rank applies it, so it is never a closure.
#[diagnostic::on_unimplemented(
    message = "an accumulate cannot apply `{Self}` to `{T}`",
    note = "it takes the built-in operations on numbers, and `op::Replace`; for others, use a lock"
)]
pub trait Accumulate<T>: sealed::Remote<T> {}

#[diagnostic::do_not_recommend]
impl<T, O: sealed::Remote<T>> Accumulate<T> for O {}

pub(crate) fn action_of<T>(op: impl Accumulate<T>) -> Action {
    op.action()
}

mod sealed {
    /// A type that some built-in operation takes.
    pub trait Number: bytemuck::Pod {
        /// The type with the same bytes that the engine's kernels know.
        type Packed: super::Item;
    }

    pub trait Remote<T> {
        fn action(self) -> super::Action;
    }

    pub trait Sealed<T> {
        /// The operation with its item type erased.
        fn into_reduction<'a>(self) -> super::Reduction<'a>
        where
            Self: 'a;
    }
}

macro_rules! primitives {
    ($($type:ty)*) => {$(
        impl Number for $type {
            type Packed = Self;
        }
    )*};
}

primitives!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize f32 f64);

#[cfg(feature = "num-complex")]
impl<T: Pod> Number for num_complex::Complex<T>
where
    kernel::Complex<T>: Item,
{
    type Packed = kernel::Complex<T>;
}

/// Defines operations that take the type `$item`, which the engine's kernels know as `$packed`.
macro_rules! operations {
    ($item:ty as $packed:ty: $($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default)]
        pub struct $name;

        impl<T: Number> sealed::Sealed<$item> for $name
        where
            kernel::$name: Combine<$packed>,
        {
            #[inline]
            fn into_reduction<'a>(self) -> Reduction<'a> {
                Reduction::vectorised::<$packed, kernel::$name>(Operator::$name)
            }
        }

        value::item_by_item!($name);
    )*};
}

operations! { T as T::Packed:
    /// The sum. Integers wrap, in every build profile.
    Sum,
    /// The product. Integers wrap, in every build profile.
    Product,
    /// The least value. A NaN loses to any number.
    Min,
    /// The greatest value. A NaN loses to any number.
    Max,
    /// Bitwise and.
    BitAnd,
    /// Bitwise or.
    BitOr,
    /// Bitwise exclusive or.
    BitXor,
    /// Non-zero where every rank's item is non-zero, otherwise 0.
    And,
    /// Non-zero where any rank's item is non-zero, otherwise 0.
    Or,
    /// Non-zero where an odd number of ranks' items are non-zero, otherwise 0.
    Xor,
}

operations! { Located<T> as Pair<T::Packed, u64>:
    /// The least [`Located`] value, with the lowest index among equals. A NaN loses to any number.
    MinLoc,
    /// The greatest [`Located`] value, with the lowest index among equals. A NaN loses to any number.
    MaxLoc,
}

/// In an accumulate, the new value.
#[derive(Clone, Copy, Debug, Default)]
pub struct Replace;

impl<T: Pod> sealed::Remote<T> for Replace {
    #[inline]
    fn action(self) -> Action {
        Action::Replace
    }
}

macro_rules! accumulates {
    ($($name:ident)*) => {$(
        impl<T: Number> sealed::Remote<T> for $name
        where
            kernel::$name: Combine<T::Packed>,
        {
            #[inline]
            fn action(self) -> Action {
                Action::on_number(Operator::$name, T::Packed::NUMBER)
            }
        }
    )*};
}

accumulates!(Sum Product Min Max BitAnd BitOr BitXor And Or Xor);

/// A closure whose arguments may be swapped, which allows faster algorithms.
#[derive(Clone, Copy, Debug)]
pub struct Commutative<F>(pub F);

impl<T: Pod, F: Fn(T, T) -> T + Send + Sync> sealed::Sealed<T> for F {
    fn into_reduction<'a>(self) -> Reduction<'a>
    where
        Self: 'a,
    {
        Reduction::closure(self, false)
    }
}

impl<T: Pod, F: Fn(T, T) -> T + Send + Sync> sealed::Sealed<T> for Commutative<F> {
    fn into_reduction<'a>(self) -> Reduction<'a>
    where
        Self: 'a,
    {
        Reduction::closure(self.0, true)
    }
}

/// A value and where it was found, for [`MinLoc`] and [`MaxLoc`].
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Located<T>(Pair<T, u64>)
where
    T: Copy;

impl<T: Copy> Located<T> {
    /// Pairs `value` with an `index` of the caller's choice, such as a rank or a row number.
    pub fn new(value: T, index: u64) -> Self {
        Self(Pair { value, index })
    }

    /// The value that is compared.
    pub fn value(self) -> T {
        self.0.value
    }

    /// Where the value was found.
    pub fn index(self) -> u64 {
        self.0.index
    }
}

impl<T: Copy + PartialEq> PartialEq for Located<T> {
    fn eq(&self, other: &Self) -> bool {
        (self.value(), self.index()) == (other.value(), other.index())
    }
}

impl<T: Copy + fmt::Debug> fmt::Debug for Located<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Pair { value, index } = self.0;
        f.debug_struct("Located").field("value", &value).field("index", &index).finish()
    }
}
