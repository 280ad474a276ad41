//! An operation with its item type erased, working on packed bytes.

use std::sync::Arc;

use bytemuck::Pod;

use super::kernel::{
    self, And, BitAnd, BitOr, BitXor, Combine, Complex, Item, Max, MaxLoc, Min, MinLoc,
    OPERATOR_NAMES, Operator, Or, Pair, Product, Sum, Xor,
};
use super::{Layout, RecvBuf, SendBuf};
use crate::error::{Error, ErrorKind, Result};

/// Writes `left op right` to `dst`, which may equal either. Pointers may be unaligned.
pub type Kernel = unsafe fn(dst: *mut u8, left: *const u8, right: *const u8, bytes: usize);
/// User code with the contract of a [`Kernel`].
type UserKernel<'a> = dyn Fn(*mut u8, *const u8, *const u8, usize) + Send + Sync + 'a;

/// The items of the built-in operations. An `Int` suffix pairs the value with an `i32`, packed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Number {
    I8,
    I16,
    I32,
    I64,
    I128,
    U8,
    U16,
    U32,
    U64,
    U128,
    F32,
    F64,
    ComplexF32,
    ComplexF64,
    F32Int,
    F64Int,
    I16Int,
    I32Int,
    I64Int,
}

/// Pairs go by the name of their value.
const NUMBER_NAMES: [&str; 14] = [
    "i8",
    "i16",
    "i32",
    "i64",
    "i128",
    "u8",
    "u16",
    "u32",
    "u64",
    "u128",
    "f32",
    "f64",
    "complex f32",
    "complex f64",
];
const UNNAMED_NUMBER: u8 = 15;

/// Which operand a peer's data is: the left one if it comes from lower ranks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Left,
    Right,
}

/// An operation on packed items of one size. A closure in it may borrow for `'a`.
#[derive(Clone)]
pub struct Reduction<'a> {
    code: Code<'a>,
    item_bytes: usize,
    commutative: bool,
    /// The operator in the high four bits and the number in the low four.
    signature: u8,
}

#[derive(Clone)]
enum Code<'a> {
    /// `swapped` is there if the items divide a cache line, so a message may be folded in pieces.
    Kernel {
        kernel: Kernel,
        swapped: Option<Kernel>,
    },
    User(Arc<UserKernel<'a>>),
}

impl<'a> Reduction<'a> {
    /// `operator` on `number`, if MPI defines it.
    // Inlined so that only a crate that needs the whole table compiles its kernels.
    #[inline]
    pub fn builtin(operator: Operator, number: Number) -> Option<Self> {
        macro_rules! among {
            ($item:ty: $($op:ident)*) => {
                match operator {
                    $(Operator::$op => Some(Self::vectorised::<$item, $op>(operator)),)*
                    _ => None,
                }
            };
        }
        macro_rules! integer {
            ($item:ty) => { among!($item: Sum Product Min Max And Or Xor BitAnd BitOr BitXor) };
        }
        match number {
            Number::I8 => integer!(i8),
            Number::I16 => integer!(i16),
            Number::I32 => integer!(i32),
            Number::I64 => integer!(i64),
            Number::I128 => integer!(i128),
            Number::U8 => integer!(u8),
            Number::U16 => integer!(u16),
            Number::U32 => integer!(u32),
            Number::U64 => integer!(u64),
            Number::U128 => integer!(u128),
            Number::F32 => among!(f32: Sum Product Min Max),
            Number::F64 => among!(f64: Sum Product Min Max),
            Number::ComplexF32 => among!(Complex<f32>: Sum Product),
            Number::ComplexF64 => among!(Complex<f64>: Sum Product),
            Number::F32Int => among!(Pair<f32, i32>: MinLoc MaxLoc),
            Number::F64Int => among!(Pair<f64, i32>: MinLoc MaxLoc),
            Number::I16Int => among!(Pair<i16, i32>: MinLoc MaxLoc),
            Number::I32Int => among!(Pair<i32, i32>: MinLoc MaxLoc),
            Number::I64Int => among!(Pair<i64, i32>: MinLoc MaxLoc),
        }
    }

    /// `operator` on a type that Rust lacks.
    ///
    /// # Safety
    /// `kernel` must be sound for any whole number of items of `item_bytes`, and write all of `dst`.
    pub unsafe fn kernel(operator: Operator, item_bytes: usize, kernel: Kernel) -> Self {
        let signature = (operator as u8) << 4 | UNNAMED_NUMBER;
        Self {
            code: Code::Kernel { kernel, swapped: None },
            item_bytes,
            commutative: true,
            signature,
        }
    }

    /// A function in MPI's form, `(input, inout, count)`, that sees items laid out as `layout`.
    pub fn callback(
        layout: &Layout,
        commutative: bool,
        function: impl Fn(*mut u8, *mut u8, usize) + Send + Sync + 'static,
    ) -> Self {
        let (layout, item_bytes) = (layout.clone(), layout.size());
        let code = move |dst: *mut u8, left: *const u8, right: *const u8, bytes: usize| {
            // Batches bound the memory for unpacked items, and keep `count` within a C `int`.
            let stride = item_bytes.max(layout.extent().unsigned_abs());
            let batch_bytes = (256 * 1024 / stride).max(1) * item_bytes;
            let span = layout.span(batch_bytes.min(bytes) / item_bytes).unwrap_or(0..0);
            let lowest = span.start & !15;
            let words = (span.end - lowest).unsigned_abs().div_ceil(16);
            let mut unpacked = [vec![0u128; words], vec![0u128; words]];
            let [input, inout] = unpacked
                .each_mut()
                .map(|room| room.as_mut_ptr().cast::<u8>().wrapping_offset(-lowest));
            for at in (0..bytes).step_by(batch_bytes) {
                let len = batch_bytes.min(bytes - at);
                // SAFETY: the pointers are valid for `bytes`, and `unpacked` covers a batch's span.
                unsafe {
                    layout.unpack(input, 0, left.add(at), len);
                    layout.unpack(inout, 0, right.add(at), len);
                    function(input, inout, len / item_bytes);
                    layout.pack(inout, 0, dst.add(at), len);
                }
            }
        };
        Self::user(Arc::new(code), item_bytes, commutative)
    }

    /// Replaces `inout` by `input op inout`, without communication.
    pub fn apply(&self, input: SendBuf, inout: RecvBuf) -> Result<()> {
        let bytes = input.len();
        if bytes != inout.len() || !bytes.is_multiple_of(self.item_bytes()) {
            let message = format!(
                "cannot reduce {bytes} bytes into {} as items of {}",
                inout.len(),
                self.item_bytes
            );
            return Err(Error::new(ErrorKind::InvalidCount, message));
        }
        // SAFETY: the buffers are valid for `bytes`, and so are the vectors.
        unsafe {
            if let (Some(left), Some(right)) = (input.as_contiguous(), inout.as_contiguous()) {
                self.fold(right, left, right, bytes);
            } else {
                let mut packed = [vec![0u8; bytes], vec![0u8; bytes]];
                let [left, right] = packed.each_mut().map(Vec::as_mut_ptr);
                input.read(0, left, bytes);
                inout.read(0, right, bytes);
                self.fold(right, left, right, bytes);
                inout.write(0, right, bytes);
            }
        }
        Ok(())
    }

    /// The built-in `operator`, whose arithmetic is `O`, on items of type `T`.
    #[inline]
    pub fn vectorised<T: Item, O: Combine<T>>(operator: Operator) -> Self {
        let swapped = 64usize
            .is_multiple_of(size_of::<T>())
            .then_some(kernel::fold_swapped::<T, O> as Kernel);
        Self {
            code: Code::Kernel { kernel: kernel::fold::<T, O>, swapped },
            item_bytes: size_of::<T>(),
            commutative: true,
            signature: (operator as u8) << 4 | T::NUMBER as u8,
        }
    }

    /// Applies `combine` item by item.
    pub fn closure<T: Pod>(
        combine: impl Fn(T, T) -> T + Send + Sync + 'a,
        commutative: bool,
    ) -> Self {
        let code: Arc<UserKernel<'_>> =
            Arc::new(move |dst: *mut u8, left: *const u8, right: *const u8, bytes| {
                let (dst, left, right) = (dst.cast::<T>(), left.cast::<T>(), right.cast::<T>());
                for at in 0..bytes / size_of::<T>() {
                    // SAFETY: a kernel's pointers are valid for `bytes`, and any bits are a `T`.
                    unsafe {
                        dst.add(at).write_unaligned(combine(
                            left.add(at).read_unaligned(),
                            right.add(at).read_unaligned(),
                        ));
                    }
                }
            });
        Self::user(code, size_of::<T>(), commutative)
    }

    /// A copy with no end to its borrow.
    ///
    /// # Safety
    /// The copy must be dropped within `'a`.
    #[inline]
    pub(crate) unsafe fn extend(&self) -> Reduction<'static> {
        // SAFETY: only the lifetime changes, and the caller keeps within the true one.
        unsafe { std::mem::transmute::<Self, Reduction<'static>>(self.clone()) }
    }

    fn user(code: Arc<UserKernel<'a>>, item_bytes: usize, commutative: bool) -> Self {
        let signature = (Operator::MaxLoc as u8 + 1 + u8::from(commutative)) << 4 | UNNAMED_NUMBER;
        Self { code: Code::User(code), item_bytes, commutative, signature }
    }

    /// The unit in which data may be divided; never zero.
    #[inline]
    pub(crate) fn item_bytes(&self) -> usize {
        self.item_bytes.max(1)
    }

    #[inline]
    pub(crate) fn is_commutative(&self) -> bool {
        self.commutative
    }

    /// Whether folding runs the application's code, which the engine's lock must not cover.
    #[inline]
    pub(crate) fn is_user_code(&self) -> bool {
        matches!(self.code, Code::User(_))
    }

    /// A kernel `(dst, incoming, other, bytes)` that can reduce a message as it leaves the ring.
    #[inline]
    pub(crate) fn streaming(&self, incoming: Side) -> Option<Kernel> {
        match (&self.code, incoming) {
            (Code::Kernel { kernel, swapped: Some(_) }, Side::Left) => Some(*kernel),
            (Code::Kernel { swapped, .. }, Side::Right) => *swapped,
            _ => None,
        }
    }

    /// # Safety
    /// Each pointer is valid for `bytes`. `dst` equals an input or overlaps neither.
    pub(crate) unsafe fn fold(
        &self,
        dst: *mut u8,
        left: *const u8,
        right: *const u8,
        bytes: usize,
    ) {
        match &self.code {
            _ if bytes == 0 => {}
            // SAFETY: the caller's promise is a kernel's contract.
            Code::Kernel { kernel, .. } => unsafe { kernel(dst, left, right, bytes) },
            Code::User(code) => code(dst, left, right, bytes),
        }
    }

    /// What tells this operation from all others in the process, unless it is user code.
    #[inline]
    pub(crate) fn identity(&self) -> Option<(usize, u8)> {
        match self.code {
            Code::Kernel { kernel, .. } => Some((kernel as usize, self.signature)),
            Code::User(_) => None,
        }
    }

    /// What ranks must agree on, for a fingerprint.
    #[inline]
    pub(crate) fn signature(&self) -> u8 {
        self.signature
    }

    pub(crate) fn describe(signature: u8) -> String {
        let operator =
            OPERATOR_NAMES.get(usize::from(signature >> 4)).unwrap_or(&"an unknown operation");
        match NUMBER_NAMES.get(usize::from(signature & 15)) {
            Some(number) => format!("{operator} of {number}"),
            None => operator.to_string(),
        }
    }
}
