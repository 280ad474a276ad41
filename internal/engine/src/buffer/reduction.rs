//! An operation with its item type erased, working on packed bytes.

use std::sync::Arc;

use bytemuck::Pod;

use super::kernel::{self, Combine, Complex, Item, Kernels, OPERATOR_NAMES, Operator, Pair};
use super::{Layout, RecvBuf, SendBuf};
use crate::error::{Error, ErrorKind, Result};

/// Writes `left op right` to `dst`, which may equal either. Pointers may be unaligned.
pub type Kernel = unsafe fn(dst: *mut u8, left: *const u8, right: *const u8, bytes: usize);
/// User code with the contract of a [`Kernel`].
type UserKernel<'a> = dyn Fn(*mut u8, *const u8, *const u8, usize) + Send + Sync + 'a;

/// Defines [`Number`], its names and its reductions from rows of the form `[operators]: Variant(type) "name", ...;`.
macro_rules! numbers {
    ($($operators:tt: $($number:ident($item:ty) $($name:literal)?),*;)*) => {
        /// The items of the built-in operations. An `Int` suffix pairs the value with an `i32`, packed.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Number { $($($number,)*)* }

        impl Number {
            /// Each stands at the index that is its own number.
            pub(crate) const ALL: &[Self] = &[$($(Self::$number,)*)*];
        }

        const NUMBER_NAMES: [&str; 14] = [$($($($name,)?)*)*];

        impl Reduction<'_> {
            /// `operator` on `number`, if MPI defines it.
            // Inlined so that only a crate that needs the whole table compiles its kernels.
            #[inline]
            pub fn builtin(operator: Operator, number: Number) -> Option<Self> {
                match number {
                    $($(Number::$number => reduction_among!($operators, operator, $item),)*)*
                }
            }
        }
    };
}

macro_rules! reduction_among {
    ([$($op:ident)*], $operator:ident, $item:ty) => {
        match $operator {
            $(Operator::$op => Some(Reduction::vectorised::<$item, kernel::$op>($operator)),)*
            _ => None,
        }
    };
}

numbers! {
    [Sum Product Min Max And Or Xor BitAnd BitOr BitXor]:
        I8(i8) "i8", I16(i16) "i16", I32(i32) "i32", I64(i64) "i64", I128(i128) "i128",
        U8(u8) "u8", U16(u16) "u16", U32(u32) "u32", U64(u64) "u64", U128(u128) "u128";
    [Sum Product Min Max]: F32(f32) "f32", F64(f64) "f64";
    [Sum Product]: ComplexF32(Complex<f32>) "complex f32", ComplexF64(Complex<f64>) "complex f64";
    // Pairs go by the name of their value.
    [MinLoc MaxLoc]:
        F32Int(Pair<f32, i32>), F64Int(Pair<f64, i32>),
        I16Int(Pair<i16, i32>), I32Int(Pair<i32, i32>), I64Int(Pair<i64, i32>);
}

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
    Kernel { kernel: Kernel, swapped: Option<Kernel> },
    /// The application's closure or callback.
    User(Arc<UserKernel<'a>>),
}

impl<'a> Reduction<'a> {
    /// `operator` on a type that Rust lacks.
    ///
    /// # Safety
    /// `kernel` must be sound for any whole number of items of `item_bytes`, and write all of `dst`.
    pub unsafe fn kernel(operator: Operator, item_bytes: usize, kernel: Kernel) -> Self {
        let code = Code::Kernel { kernel, swapped: None };
        let signature = (operator as u8) << 4 | UNNAMED_NUMBER;
        Self { code, item_bytes, commutative: true, signature }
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
        let (bytes, room, item_bytes) = (input.len(), inout.len(), self.item_bytes);
        if bytes != room || !bytes.is_multiple_of(self.item_bytes()) {
            let message =
                format!("cannot reduce {bytes} bytes into {room} as items of {item_bytes}");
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
        let divides_line = 64usize.is_multiple_of(size_of::<T>());
        let swapped = divides_line.then_some(Kernels::<T, O>::fold_swapped as Kernel);
        let code = Code::Kernel { kernel: Kernels::<T, O>::fold, swapped };
        let signature = (operator as u8) << 4 | T::NUMBER as u8;
        Self { code, item_bytes: size_of::<T>(), commutative: true, signature }
    }

    /// Applies `combine` item by item.
    pub fn closure<T: Pod>(
        combine: impl Fn(T, T) -> T + Send + Sync + 'a,
        commutative: bool,
    ) -> Self {
        let code = move |dst: *mut u8, left: *const u8, right: *const u8, bytes: usize| {
            let (dst, left, right) = (dst.cast::<T>(), left.cast::<T>(), right.cast::<T>());
            for at in 0..bytes / size_of::<T>() {
                // SAFETY: a kernel's pointers are valid for `bytes`, and any bits are a `T`.
                unsafe {
                    let (a, b) = (left.add(at).read_unaligned(), right.add(at).read_unaligned());
                    dst.add(at).write_unaligned(combine(a, b));
                }
            }
        };
        Self::user(Arc::new(code), size_of::<T>(), commutative)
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
    /// Each pointer is valid for `len` bytes. `dst` equals an input or overlaps neither.
    pub(crate) unsafe fn fold(&self, dst: *mut u8, left: *const u8, right: *const u8, len: usize) {
        match &self.code {
            _ if len == 0 => {}
            // SAFETY: the caller's promise is a kernel's contract.
            Code::Kernel { kernel, .. } => unsafe { kernel(dst, left, right, len) },
            Code::User(code) => code(dst, left, right, len),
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
