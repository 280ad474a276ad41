//! Integers and handles on their way between Fortran and C.
//!
//! Each type here stands in for one argument during a call. It gives C's form of the argument with
//! `for_c`, and stores the call's result in Fortran's form when it is dropped. Fortran passes no null
//! pointer except for an absent `ierror`, so a failure to read or write is ignored.

use super::sentinels::BUFFER_AUTOMATIC;
use crate::abi::STANDARD;
use crate::args::{Ptr, VoidPtr};
use crate::object::{Handle, HandlePtr};

#[inline]
pub fn read<T: Copy + Default>(argument: Ptr<T>) -> T {
    argument.get().unwrap_or_default()
}

#[inline]
pub fn handle<T>(argument: Ptr<i32>) -> Handle<T> {
    Handle::new(read(argument) as u32)
}

#[inline]
fn store<T: Copy>(argument: Ptr<T>, value: T) {
    if argument.non_null().is_some() {
        _ = argument.set(value);
    }
}

#[inline]
pub fn report(ierror: Ptr<i32>, code: i32) {
    store(ierror, code);
}

/// A negative length gives nothing, and is left for the C function to refuse.
fn read_array(array: Ptr<i32>, len: i64) -> impl Iterator<Item = i32> {
    (0..len.max(0) as usize).map_while(move |index| array.get_at(index).ok())
}

/// Stores only the items that have changed, since an array that is an input may be read-only.
fn update_array(array: Ptr<i32>, values: impl Iterator<Item = i32>) {
    for (index, value) in values.enumerate() {
        if array.get_at(index).is_ok_and(|old| old != value) {
            _ = array.set_at(index, value);
        }
    }
}

/// A handle that the call may change. Fortran's has 32 bits, and C's 64.
pub struct OneHandle<T> {
    place: Ptr<i32>,
    /// The value before the call, if the place may be a constant, which must not be written.
    input: Option<u32>,
    handle: Handle<T>,
}

impl<T> OneHandle<T> {
    /// A handle that is only a result is not compared with its old value, which may be undefined.
    #[inline]
    pub fn new(place: Ptr<i32>, may_be_constant: bool) -> Self {
        let handle = handle(place);
        Self { place, input: may_be_constant.then(|| handle.value()), handle }
    }

    #[inline]
    pub fn for_c(&mut self) -> HandlePtr<T> {
        HandlePtr::to(&mut self.handle)
    }
}

impl<T> Drop for OneHandle<T> {
    #[inline]
    fn drop(&mut self) {
        if self.input != Some(self.handle.value()) {
            store(self.place, self.handle.value() as i32);
        }
    }
}

pub struct Handles<T>(Ptr<i32>, Vec<Handle<T>>);

impl<T> Handles<T> {
    pub fn new(handles: Ptr<i32>, len: impl Into<i64>) -> Self {
        let widened = read_array(handles, len.into()).map(|handle| Handle::new(handle as u32));
        Self(handles, widened.collect())
    }

    pub fn for_c(&mut self) -> HandlePtr<T> {
        HandlePtr::to_array(&mut self.1)
    }
}

impl<T> Drop for Handles<T> {
    fn drop(&mut self) {
        update_array(self.0, self.1.iter().map(|handle| handle.value() as i32));
    }
}

/// Addresses that Fortran holds in default integers, as in the calls that MPI-3 removed. An address that
/// does not fit loses its high bits, which keeps the differences between neighbouring addresses right.
pub struct Widened(Ptr<i32>, Vec<i64>);

impl Widened {
    pub fn new(addresses: Ptr<i32>, len: impl Into<i64>) -> Self {
        Self(addresses, read_array(addresses, len.into()).map(i64::from).collect())
    }

    pub fn for_c(&mut self) -> Ptr<i64> {
        Ptr::new(self.1.as_mut_ptr())
    }
}

impl Drop for Widened {
    fn drop(&mut self) {
        update_array(self.0, self.1.iter().map(|&address| address as i32));
    }
}

/// An integer whose value differs between the languages. It holds C's value, and the conversion to Fortran's.
pub struct Renumbered(Ptr<i32>, i32, fn(i32) -> i32);

impl Renumbered {
    /// A position in an array of requests, which Fortran counts from 1.
    pub fn index(index: Ptr<i32>) -> Self {
        Self(index, STANDARD.undefined, |index| index + i32::from(index != STANDARD.undefined))
    }

    /// The room for a string before the call, and the string's length after it. C counts a terminator in
    /// both, unless there is no room at all.
    pub fn string_length(len: Ptr<i32>) -> Self {
        let room = read(len);
        Self(len, room.saturating_add((room > 0).into()), |len| len - i32::from(len > 0))
    }

    pub fn for_c(&mut self) -> Ptr<i32> {
        Ptr::new(&mut self.1)
    }
}

impl Drop for Renumbered {
    fn drop(&mut self) {
        store(self.0, self.2(self.1));
    }
}

pub struct Indices {
    indices: Ptr<i32>,
    len: Ptr<i32>,
}

impl Indices {
    pub fn new(indices: Ptr<i32>, len: Ptr<i32>) -> Self {
        // A call that refuses its arguments stores no length.
        store(len, 0);
        Self { indices, len }
    }

    pub fn for_c(&mut self) -> Ptr<i32> {
        self.indices
    }
}

impl Drop for Indices {
    fn drop(&mut self) {
        let from_zero = read_array(self.indices, read(self.len).into());
        update_array(self.indices, from_zero.map(|index| index + 1));
    }
}

/// The address of a buffer that is detached. Only `mpi_f08` stores it: the other styles pass the
/// buffer itself, or a variable too small for an address.
pub struct DetachedBuffer(Option<Ptr<VoidPtr>>, VoidPtr);

impl DetachedBuffer {
    pub fn new(result: VoidPtr, is_stored: bool) -> Self {
        Self(is_stored.then(|| result.pointee()), VoidPtr::NULL)
    }

    pub fn for_c(&mut self) -> VoidPtr {
        VoidPtr::new(&raw mut self.1)
    }
}

impl Drop for DetachedBuffer {
    fn drop(&mut self) {
        let is_automatic = self.1.value() == STANDARD.buffer_automatic;
        let buffer = if is_automatic { VoidPtr::new(BUFFER_AUTOMATIC.address()) } else { self.1 };
        if let Some(result) = self.0 {
            store(result, buffer);
        }
    }
}
