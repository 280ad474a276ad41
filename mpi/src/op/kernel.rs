//! Reductions on the numbers that Rust lacks: `long double`, and the 16-bit and 128-bit floats.
//!
//! They are computed in software, rounded as the hardware would round them.

use std::marker::PhantomData;

use rankwire_engine::{Kernel, Operator, Reduction};
use rustc_apfloat::Float as SoftFloat;
use rustc_apfloat::ieee::{BFloat, Half, Quad, X87DoubleExtended};

use crate::datatype::primitive::{Float, Int, Primitive};

/// The reduction for a type that the engine has none for, if the standard defines one.
pub fn find(operator: Operator, primitive: Primitive) -> Option<Reduction<'static>> {
    use Primitive::{Complex, Integer, Pair, Real};
    let kernel = match primitive {
        Real(float) | Complex(float) => {
            let arithmetic = match float {
                Float::F16 => arithmetic::<Half>,
                Float::BF16 => arithmetic::<BFloat>,
                Float::F80 => arithmetic::<X87DoubleExtended>,
                Float::F128 => arithmetic::<Quad>,
                Float::F32 | Float::F64 => return None,
            };
            arithmetic(operator, matches!(primitive, Complex(_)))
        }
        Pair(Real(Float::F80), Integer(Int::I32)) => {
            location::<Soft<X87DoubleExtended>, i32>(operator)
        }
        Pair(Real(Float::F128), Integer(Int::I32)) => location::<Soft<Quad>, i32>(operator),
        Pair(Real(Float::F32), Real(Float::F32)) => location::<f32, f32>(operator),
        Pair(Real(Float::F64), Real(Float::F64)) => location::<f64, f64>(operator),
        _ => None,
    }?;
    // SAFETY: each kernel here works on whole items of its primitive's size.
    Some(unsafe { Reduction::kernel(operator, primitive.size(), kernel) })
}

/// How a value lies in packed bytes.
trait Packing {
    type Value: Copy + PartialOrd;
    const BYTES: usize;

    fn load(bytes: &[u8]) -> Self::Value;
    fn store(value: Self::Value, bytes: &mut [u8]);
}

macro_rules! native_packing {
    ($($number:ty),*) => {$(
        impl Packing for $number {
            type Value = Self;
            const BYTES: usize = size_of::<Self>();

            fn load(bytes: &[u8]) -> Self {
                Self::from_ne_bytes(std::array::from_fn(|index| bytes[index]))
            }

            fn store(value: Self, bytes: &mut [u8]) {
                bytes[..Self::BYTES].copy_from_slice(&value.to_ne_bytes());
            }
        }
    )*};
}
native_packing!(i32, f32, f64);

struct Soft<F>(PhantomData<F>);

impl<F: SoftFloat> Packing for Soft<F> {
    type Value = F;
    const BYTES: usize = (F::BITS / 8).next_power_of_two();

    fn load(bytes: &[u8]) -> F {
        let mut bits = [0; 16];
        bits[..F::BITS / 8].copy_from_slice(&bytes[..F::BITS / 8]);
        F::from_bits(u128::from_le_bytes(bits))
    }

    fn store(value: F, bytes: &mut [u8]) {
        bytes[..Self::BYTES].copy_from_slice(&value.to_bits().to_le_bytes()[..Self::BYTES]);
    }
}

impl<A: Packing, B: Packing> Packing for (A, B) {
    type Value = (A::Value, B::Value);
    const BYTES: usize = A::BYTES + B::BYTES;

    fn load(bytes: &[u8]) -> Self::Value {
        (A::load(bytes), B::load(&bytes[A::BYTES..]))
    }

    fn store((first, second): Self::Value, bytes: &mut [u8]) {
        A::store(first, bytes);
        B::store(second, &mut bytes[A::BYTES..]);
    }
}

/// A `Kernel` that applies a closure to items of the given `Packing`.
macro_rules! kernel {
    ($packing:ty, $combine:expr) => {
        // SAFETY: the engine calls a kernel as `fold` requires.
        |out, left, right, len| unsafe { fold::<$packing>(out, left, right, len, $combine) }
    };
}

/// # Safety
/// Each pointer must be valid for `len` bytes. `out` may equal either input.
unsafe fn fold<P: Packing>(
    out: *mut u8,
    left: *const u8,
    right: *const u8,
    len: usize,
    combine: fn(P::Value, P::Value) -> P::Value,
) {
    use std::slice::{from_raw_parts, from_raw_parts_mut};
    for at in (0..len / P::BYTES).map(|item| item * P::BYTES) {
        // SAFETY: the item lies within `len`, and each slice is gone before the next is made.
        unsafe {
            let left = P::load(from_raw_parts(left.add(at), P::BYTES));
            let right = P::load(from_raw_parts(right.add(at), P::BYTES));
            P::store(combine(left, right), from_raw_parts_mut(out.add(at), P::BYTES));
        }
    }
}

fn arithmetic<F: SoftFloat>(operator: Operator, complex: bool) -> Option<Kernel> {
    Some(match (operator, complex) {
        (Operator::Sum, _) => kernel!(Soft<F>, |a, b| (a + b).value),
        (Operator::Product, false) => kernel!(Soft<F>, |a, b| (a * b).value),
        (Operator::Min, false) => kernel!(Soft<F>, F::min),
        (Operator::Max, false) => kernel!(Soft<F>, F::max),
        (Operator::Product, true) => kernel!((Soft<F>, Soft<F>), |(a, b), (c, d)| {
            (((a * c).value - (b * d).value).value, ((a * d).value + (b * c).value).value)
        }),
        _ => return None,
    })
}

/// Among equal values, the lowest index wins.
fn location<V: Packing, I: Packing>(operator: Operator) -> Option<Kernel> {
    Some(match operator {
        Operator::MinLoc => kernel!((V, I), |a, b| if b < a { b } else { a }),
        Operator::MaxLoc => kernel!((V, I), |a, b| if (a.0, b.1) < (b.0, a.1) { b } else { a }),
        _ => return None,
    })
}
