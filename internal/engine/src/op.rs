//! The operations that reductions and scans apply, item by item.
//!
//! | operation | items |
//! |---|---|
//! | [`Sum`], [`Product`], [`Min`], [`Max`] | integers and floats |
//! | [`BitAnd`], [`BitOr`], [`BitXor`], [`And`], [`Or`], [`Xor`] | integers |
//! | [`MinLoc`], [`MaxLoc`] | [`Located`] integers and floats |
//! | a closure `Fn(T, T) -> T`, or [`Commutative`] around one | any `Pod` type |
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

use std::fmt;

use bytemuck::{Pod, Zeroable};

use crate::buffer::kernel::{self, Combine};
use crate::buffer::{Operator, Reduction};

/// An operation on items of type `T`. See [the module](self) for all of them.
pub trait Op<T>: sealed::Sealed<T> {}

impl<T, O: sealed::Sealed<T>> Op<T> for O {}

pub(crate) mod sealed {
    #[diagnostic::on_unimplemented(
        message = "`{Self}` is not an operation on `{T}`",
        note = "reduce an array's items with `as_flattened_mut()`, or pass a closure `|a: {T}, b: {T}| ...`"
    )]
    pub trait Sealed<T> {
        /// # Safety
        /// The result and its clones must be dropped while whatever `self` borrows is alive.
        unsafe fn into_reduction(self) -> super::Reduction;
    }
}

/// An operation that borrows nothing, with its item type erased.
pub(crate) fn reduction_of<T>(op: impl Op<T> + 'static) -> Reduction {
    // SAFETY: `op` borrows nothing.
    unsafe { op.into_reduction() }
}

macro_rules! operations {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default)]
        pub struct $name;

        impl<T: kernel::Item> sealed::Sealed<T> for $name
        where
            $name: Combine<T>,
        {
            #[inline]
            unsafe fn into_reduction(self) -> Reduction {
                Reduction::vectorised::<T, $name>(Operator::$name)
            }
        }
    )*};
}

operations! {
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
    /// The least [`Located`] value, with the lowest index among equals. A NaN loses to any number.
    MinLoc,
    /// The greatest [`Located`] value, with the lowest index among equals. A NaN loses to any number.
    MaxLoc,
}

/// A closure whose arguments may be swapped, which allows faster algorithms.
#[derive(Clone, Copy, Debug)]
pub struct Commutative<F>(pub F);

impl<T: Pod, F: Fn(T, T) -> T + Send + Sync> sealed::Sealed<T> for F {
    unsafe fn into_reduction(self) -> Reduction {
        // SAFETY: the caller's promise is the one that `closure` needs.
        unsafe { Reduction::closure(self, false) }
    }
}

impl<T: Pod, F: Fn(T, T) -> T + Send + Sync> sealed::Sealed<T> for Commutative<F> {
    unsafe fn into_reduction(self) -> Reduction {
        // SAFETY: the caller's promise is the one that `closure` needs.
        unsafe { Reduction::closure(self.0, true) }
    }
}

/// A value and where it was found, for [`MinLoc`] and [`MaxLoc`].
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Located<T: Copy>(pub(crate) kernel::Pair<T, u64>);

// SAFETY: a transparent wrapper of a `Pod` type.
unsafe impl<T: Pod> Zeroable for Located<T> {}
// SAFETY: a transparent wrapper of a `Pod` type.
unsafe impl<T: Pod> Pod for Located<T> {}

impl<T: Copy> Located<T> {
    /// Pairs `value` with an `index` of the caller's choice, such as a rank or a row number.
    pub fn new(value: T, index: u64) -> Self {
        Self(kernel::Pair { value, index })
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
        f.debug_struct("Located")
            .field("value", &self.value())
            .field("index", &self.index())
            .finish()
    }
}
