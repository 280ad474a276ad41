//! The memory of a buffer that the engine owns.

use std::any::Any;

use bytemuck::Pod;
use bytemuck::allocation::try_zeroed_vec;

use super::Region;

pub(crate) enum Storage {
    Bytes(Vec<u8>),
    /// A `Vec<T>` that the application will get. Bytes could become one only by a copy, since alignments differ.
    Values(Box<dyn Values>),
}

/// A vector of plain values, whose destructor therefore runs no user code.
pub(crate) trait Values: Any + Send {
    /// Replaces the vector by as many zeroed values as fit in `bytes`. `None` if there is no memory for them.
    fn allocate(&mut self, bytes: usize) -> Option<Region>;
}

impl<T: Pod + Send> Values for Vec<T> {
    fn allocate(&mut self, bytes: usize) -> Option<Region> {
        let len = bytes.checked_div(size_of::<T>()).unwrap_or(0);
        if len <= self.capacity() {
            self.clear();
            self.resize(len, T::zeroed());
        } else {
            *self = try_zeroed_vec(len).ok()?;
        }
        Some(Region::of_mut(self))
    }
}

impl Default for Storage {
    fn default() -> Self {
        Self::Bytes(Vec::new())
    }
}

impl Storage {
    /// As [`Values::allocate`].
    pub(super) fn allocate(&mut self, bytes: usize) -> Option<Region> {
        match self {
            Self::Bytes(values) => values.allocate(bytes),
            Self::Values(values) => values.allocate(bytes),
        }
    }

    pub fn into_bytes(self) -> Vec<u8> {
        if let Self::Bytes(bytes) = self { bytes } else { Vec::new() }
    }

    /// Empty unless the storage was made for values of `T`.
    pub fn into_values<T: Pod>(self) -> Vec<T> {
        let Self::Values(values) = self else { return Vec::new() };
        (values as Box<dyn Any>).downcast().map_or_else(|_| Vec::new(), |values| *values)
    }
}
