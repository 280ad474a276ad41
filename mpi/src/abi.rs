//! The values of the ABI in use, generated from `table/constants.txt`.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

pub use generated::{Abi, CLASS_TEXTS, Class, MPICH, STANDARD};

mod generated {
    // Only calls that are not supported would raise some of the classes.
    #![allow(dead_code)]

    use crate::datatype::primitive::Float::{BF16, F16, F32, F64, F128};
    use crate::datatype::primitive::Int::{I8, I16, I32, I64, I128, U8, U16, U32, U64};
    use crate::datatype::primitive::Primitive::{self, *};
    use crate::datatype::primitive::{CHAR, LONG_DOUBLE};

    include!(concat!(env!("OUT_DIR"), "/constants.rs"));
}

static IS_STANDARD: AtomicBool = AtomicBool::new(false);

#[inline]
pub fn abi() -> &'static Abi {
    if is_standard() { &STANDARD } else { &MPICH }
}

#[inline]
pub fn is_standard() -> bool {
    IS_STANDARD.load(Relaxed)
}

/// Chooses the standard ABI if `libmpi_abi.so.1` is in the process, and MPICH's otherwise.
///
/// The library that holds this code does not decide the ABI: a `libmpi.so.12` that the user preloads
/// also gets the calls of a program that was built for the standard ABI.
pub fn detect() {
    // SAFETY: the name is a C string, and with RTLD_NOLOAD no library's code runs.
    let library =
        unsafe { libc::dlopen(c"libmpi_abi.so.1".as_ptr(), libc::RTLD_LAZY | libc::RTLD_NOLOAD) };
    IS_STANDARD.store(!library.is_null(), Relaxed);
}
