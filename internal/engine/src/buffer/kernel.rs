//! The arithmetic of the built-in operations, and the loop that applies it to memory.

use std::marker::PhantomData;
use std::mem::MaybeUninit;

use bytemuck::{Pod, Zeroable};

use super::Number;

macro_rules! operations {
    ($($name:ident)*) => {
        /// The built-in operations.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        pub enum Operator { $($name),* }

        /// By the operation's number in a signature, where the user's two kinds follow the built-in ones.
        pub(super) const OPERATOR_NAMES: &[&str] =
            &[$(stringify!($name),)* "a user's operation", "a user's commutative operation"];

        $(
            /// Selects the kernels of the [`Operator`] of the same name.
            pub struct $name;
        )*
    };
}

operations!(Sum Product Min Max And Or Xor BitAnd BitOr BitXor MinLoc MaxLoc);

/// A type that some built-in operation takes.
pub trait Item: Pod {
    const NUMBER: Number;
}

/// What an operation makes of two items.
pub trait Combine<T> {
    fn combine(left: T, right: T) -> T;
}

/// A value and an index with no padding, as they travel.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
pub struct Pair<T, I> {
    pub value: T,
    pub index: I,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
pub struct Complex<T> {
    re: T,
    im: T,
}

macro_rules! combine {
    ($item:ty: $($op:ty = |$a:ident, $b:ident| $result:expr;)*) => {$(
        impl Combine<$item> for $op {
            #[inline(always)]
            fn combine($a: $item, $b: $item) -> $item {
                $result
            }
        }
    )*};
}

macro_rules! integers {
    ($($item:ty => $number:expr,)*) => {$(
        impl Item for $item {
            const NUMBER: Number = $number;
        }
        combine! { $item:
            Sum = |a, b| a.wrapping_add(b);
            Product = |a, b| a.wrapping_mul(b);
            Min = |a, b| a.min(b);
            Max = |a, b| a.max(b);
            BitAnd = |a, b| a & b;
            BitOr = |a, b| a | b;
            BitXor = |a, b| a ^ b;
            And = |a, b| ((a != 0) & (b != 0)).into();
            Or = |a, b| ((a != 0) | (b != 0)).into();
            Xor = |a, b| ((a != 0) ^ (b != 0)).into();
        }
    )*};
}

integers! {
    i8 => Number::I8, i16 => Number::I16, i32 => Number::I32, i64 => Number::I64, i128 => Number::I128,
    u8 => Number::U8, u16 => Number::U16, u32 => Number::U32, u64 => Number::U64, u128 => Number::U128,
    isize => if isize::BITS == 64 { Number::I64 } else { Number::I32 },
    usize => if usize::BITS == 64 { Number::U64 } else { Number::U32 },
}

macro_rules! floats {
    ($($item:ty => $number:ident, $complex:ident;)*) => {$(
        impl Item for $item {
            const NUMBER: Number = Number::$number;
        }
        impl Item for Complex<$item> {
            const NUMBER: Number = Number::$complex;
        }
        // `f64::min` may return either of two zeros, so it could differ between ranks.
        combine! { $item:
            Sum = |a, b| a + b;
            Product = |a, b| a * b;
            Min = |a, b| if (b < a) | a.is_nan() { b } else { a };
            Max = |a, b| if (b > a) | a.is_nan() { b } else { a };
        }
        combine! { Complex<$item>:
            Sum = |a, b| Complex { re: a.re + b.re, im: a.im + b.im };
            Product = |a, b| Complex { re: a.re * b.re - a.im * b.im, im: a.re * b.im + a.im * b.re };
        }
    )*};
}

floats! {
    f32 => F32, ComplexF32;
    f64 => F64, ComplexF64;
}

impl<T: Item, I: Pod> Item for Pair<T, I> {
    const NUMBER: Number = T::NUMBER;
}

/// Each operation keeps the pair whose value `$beats` the other's, and among equals the lower index.
macro_rules! locating {
    ($($op:ty => $beats:path),*) => {$(
        impl<T: Copy + PartialOrd, I: Copy + Ord> Combine<Pair<T, I>> for $op {
            #[inline(always)]
            fn combine(a: Pair<T, I>, b: Pair<T, I>) -> Pair<T, I> {
                let is_nan = |value: T| value.partial_cmp(&value).is_none();
                let wins = |x: T, y: T| $beats(&x, &y) || (is_nan(y) && !is_nan(x));
                if wins(b.value, a.value) || (!wins(a.value, b.value) && { b.index } < { a.index }) {
                    b
                } else {
                    a
                }
            }
        }
    )*};
}

locating!(MinLoc => T::lt, MaxLoc => T::gt);

/// The [kernels](super::Kernel) that apply the operation `O` to items of type `T`.
pub(super) struct Kernels<T, O>(PhantomData<(T, O)>);

impl<T: Pod, O: Combine<T>> Kernels<T, O> {
    /// Writes `left O right` to `dst`.
    ///
    /// Never inlined, so that two ranks that combine the same items run the same instructions and
    /// agree even on the payload of a NaN.
    ///
    /// # Safety
    /// Each pointer is valid for `bytes`, at any alignment. `dst` equals an input or overlaps neither.
    #[inline(never)]
    pub unsafe fn fold(dst: *mut u8, left: *const u8, right: *const u8, bytes: usize) {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") {
            // SAFETY: the processor has AVX2, and the contract is the same.
            return unsafe { Self::fold_avx2(dst, left, right, bytes) };
        }
        // SAFETY: the same contract.
        unsafe { Self::fold_lines(dst, left, right, bytes) }
    }

    /// [`fold`](Self::fold) with its inputs in the other order.
    ///
    /// # Safety
    /// As for [`fold`](Self::fold).
    pub unsafe fn fold_swapped(dst: *mut u8, right: *const u8, left: *const u8, bytes: usize) {
        // SAFETY: the same contract.
        unsafe { Self::fold(dst, left, right, bytes) }
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2")]
    unsafe fn fold_avx2(dst: *mut u8, left: *const u8, right: *const u8, bytes: usize) {
        // SAFETY: the same contract as `fold`.
        unsafe { Self::fold_lines(dst, left, right, bytes) }
    }

    /// Reads a whole cache line before writing it. A plain loop would be vectorised only behind a
    /// test that `dst` overlaps no input, which fails for every reduction in place.
    #[inline(always)]
    unsafe fn fold_lines(dst: *mut u8, left: *const u8, right: *const u8, bytes: usize) {
        let (dst, left, right) = (dst.cast::<T>(), left.cast::<T>(), right.cast::<T>());
        let (items, lanes) = (bytes / size_of::<T>(), 64 / size_of::<T>());
        let (mut at, line_bytes) = (0, lanes * size_of::<T>());
        // SAFETY: every index is below `items`, and `lanes` items fit the 64 bytes of `line`.
        unsafe {
            while at + lanes <= items {
                let mut line = MaybeUninit::<[u128; 4]>::uninit();
                let line = line.as_mut_ptr().cast::<T>();
                for lane in 0..lanes {
                    let a = left.add(at + lane).read_unaligned();
                    let b = right.add(at + lane).read_unaligned();
                    line.add(lane).write_unaligned(O::combine(a, b));
                }
                dst.add(at).cast::<u8>().copy_from_nonoverlapping(line.cast(), line_bytes);
                at += lanes;
            }
            for at in at..items {
                let (a, b) = (left.add(at).read_unaligned(), right.add(at).read_unaligned());
                dst.add(at).write_unaligned(O::combine(a, b));
            }
        }
    }
}
