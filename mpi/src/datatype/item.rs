//! What accumulates need to know of a predefined type, in four bytes, so that one load finds it all.

use super::primitive::Primitive::{self, Byte, Integer, Logical, Long};
use crate::abi::MPICH;

#[derive(Clone, Copy)]
pub struct Item {
    /// The packed size.
    pub bytes: u8,
    /// It means the same to ranks of either ABI: a row among MPICH's datatypes, which have every primitive.
    pub code: u8,
    /// Whether it is an integer that the processor can add to atomically.
    pub is_word: bool,
    /// Whether `MPI_Compare_and_swap` takes it.
    pub is_comparable: bool,
}

impl Item {
    pub fn of(primitive: Primitive) -> Self {
        let row = MPICH.datatypes.iter().position(|row| row.2 == primitive);
        Self {
            bytes: primitive.size() as u8,
            code: row.expect("every primitive has a named datatype") as u8,
            is_word: matches!(primitive, Integer(int) | Long(int) if int.size() <= 8),
            is_comparable: matches!(primitive, Integer(_) | Long(_) | Logical(_) | Byte),
        }
    }

    /// For the engine's `Update`. It is false for every type that `Action::Add` or `Action::CompareAndSwap` takes.
    #[inline(always)]
    pub fn prefers_lock(self) -> bool {
        !self.is_comparable
    }

    #[inline]
    pub fn primitive_of(code: u8) -> Option<Primitive> {
        MPICH.datatypes.get(usize::from(code)).map(|row| row.2)
    }

    pub(super) fn to_bits(self) -> u32 {
        u32::from_le_bytes([self.bytes, self.code, self.is_word.into(), self.is_comparable.into()])
    }

    #[inline(always)]
    pub(super) fn from_bits(bits: u32) -> Self {
        let [bytes, code, is_word, is_comparable] = bits.to_le_bytes();
        Self { bytes, code, is_word: is_word != 0, is_comparable: is_comparable != 0 }
    }
}
