//! `MPI_BOTTOM`, `MPI_IN_PLACE` and their relatives. In Fortran each is a variable in a common block,
//! and is known by its address.

use std::cell::UnsafeCell;

use crate::abi::STANDARD;
use crate::args::{Ptr, VoidPtr};
use crate::status::StatusPtr;

/// A common block of `mpif.h` and the modules. A compiler may align a block to 64 bytes.
#[repr(C, align(64))]
struct CommonBlock(UnsafeCell<[u8; 64]>);

// SAFETY: the library uses only a block's address.
unsafe impl Sync for CommonBlock {}

impl CommonBlock {
    /// A block is not zeroed, so that the linker takes it for a definition. Otherwise each library that is
    /// loaded with `dlopen` would get a block of its own.
    const fn new() -> Self {
        Self(UnsafeCell::new([1; 64]))
    }
}

#[unsafe(export_name = "rankwire_integers_")]
static INTEGERS: CommonBlock = CommonBlock::new();
#[unsafe(export_name = "rankwire_strings_")]
static STRINGS: CommonBlock = CommonBlock::new();
#[unsafe(export_name = "rankwire_statuses_")]
static STATUSES: CommonBlock = CommonBlock::new();

/// A block, and the offset in bytes of a variable in it.
#[derive(Clone, Copy)]
pub struct Sentinel(&'static CommonBlock, usize);

const BOTTOM: Sentinel = Sentinel(&INTEGERS, 0);
const IN_PLACE: Sentinel = Sentinel(&INTEGERS, 4);
pub(super) const BUFFER_AUTOMATIC: Sentinel = Sentinel(&INTEGERS, 8);
const UNWEIGHTED: Sentinel = Sentinel(&INTEGERS, 12);
const WEIGHTS_EMPTY: Sentinel = Sentinel(&INTEGERS, 16);
const ERRCODES_IGNORE: Sentinel = Sentinel(&INTEGERS, 20);
pub(super) const ARGV_NULL: Sentinel = Sentinel(&STRINGS, 0);
pub(super) const ARGVS_NULL: Sentinel = Sentinel(&STRINGS, 32);
pub const STATUS_IGNORE: Sentinel = Sentinel(&STATUSES, 0);
pub const STATUSES_IGNORE: Sentinel = Sentinel(&STATUSES, 32);

impl Sentinel {
    #[inline]
    pub const fn address(self) -> *mut u8 {
        self.0.0.get().cast::<u8>().wrapping_add(self.1)
    }

    #[inline]
    pub(super) fn is_at(self, address: usize) -> bool {
        self.address() as usize == address
    }
}

/// C's value for `address`, if `address` is one of the given sentinels.
#[inline]
fn translate<T>(address: usize, sentinels: &[(Sentinel, usize)]) -> Option<*mut T> {
    let found = sentinels.iter().find(|(sentinel, _)| sentinel.is_at(address))?;
    Some(std::ptr::without_provenance_mut(found.1))
}

#[inline]
pub(super) fn buffer(buffer: VoidPtr) -> VoidPtr {
    let sentinels = [
        (BOTTOM, STANDARD.bottom),
        (IN_PLACE, STANDARD.in_place),
        (BUFFER_AUTOMATIC, STANDARD.buffer_automatic),
    ];
    translate::<u8>(buffer.value(), &sentinels).map_or(buffer, VoidPtr::new)
}

pub(super) fn weights(weights: Ptr<i32>) -> Ptr<i32> {
    let sentinels = [(UNWEIGHTED, STANDARD.unweighted), (WEIGHTS_EMPTY, STANDARD.weights_empty)];
    translate(weights.address(), &sentinels).map_or(weights, Ptr::new)
}

pub(super) fn error_codes(codes: Ptr<i32>) -> Ptr<i32> {
    if ERRCODES_IGNORE.is_at(codes.address()) { Ptr::NULL } else { codes }
}

/// Without an interface nothing stops a program from mixing up the two sentinels, so either is accepted.
#[inline]
pub(super) fn integer_status(status: Ptr<i32>) -> Ptr<i32> {
    let sentinels =
        [(STATUS_IGNORE, STANDARD.status_ignore), (STATUSES_IGNORE, STANDARD.statuses_ignore)];
    translate(status.address(), &sentinels).map_or(status, Ptr::new)
}

#[inline]
pub(super) fn status(status: Ptr<i32>) -> StatusPtr {
    integer_status(status).into()
}
