//! `librankwire_audit.so`, which `LD_AUDIT` names. The loader asks it about every library that it
//! looks for, and it answers with Rankwire's in place of another MPI's, whatever a program's RPATH says.
//!
//! Preloading would do that too, but it puts the library in front of AddressSanitizer and of profilers.
//!
//! The loader gives an audit library a namespace of its own, so one that used libc would load a
//! second copy into every process. Hence `no_std`, for which `build.rs` calls `rustc` itself.

#![no_std]
#![no_builtins]

mod library_name;
mod runtime;

use core::ffi::{CStr, c_char, c_int, c_uint};

use library_name::{Abi, OPEN_MPI_ADVICE, OPEN_MPI_PERMISSION, abi_of};

const OWN_NAME: &[u8] = b"librankwire_audit.so";
/// The loader's flag for the name as it was asked for, before any folder is searched.
const LA_SER_ORIG: c_uint = 1;

/// A C string. The loader ignores an audit library whose path has 255 bytes or more.
type Path = [u8; 256];

// These three are written once, before the loader asks anything.
static mut MPICH_LIBRARY: Path = [0; _];
static mut STANDARD_LIBRARY: Path = [0; _];
static mut ALLOWS_OPEN_MPI: bool = false;

#[used]
// SAFETY: glibc calls each function in this section once, with the arguments of `main`.
#[unsafe(link_section = ".init_array")]
static CONSTRUCTOR: unsafe extern "C" fn(c_int, *const *const c_char, *const *const c_char) =
    read_environment;

/// The libraries are in this one's folder, which `LD_AUDIT` shows.
unsafe extern "C" fn read_environment(
    _argc: c_int,
    _argv: *const *const c_char,
    environment: *const *const c_char,
) {
    // SAFETY: the environment is an array of C strings that ends with a null pointer.
    let mut variables = (0..).map_while(|index| unsafe {
        let variable = *environment.add(index);
        (!variable.is_null()).then(|| CStr::from_ptr(variable).to_bytes())
    });
    let list = variables.clone().find_map(|variable| variable.strip_prefix(b"LD_AUDIT="));
    let mut paths = list.unwrap_or_default().split(|&byte| byte == b':');
    let folder = paths.find_map(|path| path.strip_suffix(OWN_NAME)).unwrap_or_default();
    // SAFETY: the process has one thread, and nothing has read these yet.
    unsafe {
        ALLOWS_OPEN_MPI = variables.any(|variable| variable == OPEN_MPI_PERMISSION);
        MPICH_LIBRARY = join(folder, b"libmpi.so.12");
        STANDARD_LIBRARY = join(folder, b"libmpi_abi.so.1");
    }
}

fn join(folder: &[u8], name: &[u8]) -> Path {
    let mut path: Path = [0; _];
    let [room @ .., _terminator] = &mut path;
    room.iter_mut().zip(folder.iter().chain(name)).for_each(|(place, &byte)| *place = byte);
    path
}

/// The one function that this library has is the same in every version of the interface.
#[unsafe(no_mangle)]
extern "C" fn la_version(version: c_uint) -> c_uint {
    version
}

#[unsafe(no_mangle)]
unsafe extern "C" fn la_objsearch(
    name: *const c_char,
    _: *mut usize,
    flag: c_uint,
) -> *const c_char {
    if flag != LA_SER_ORIG {
        return name;
    }
    // SAFETY: the loader passes a C string.
    let path = unsafe { CStr::from_ptr(name) }.to_bytes();
    match abi_of(path) {
        None => name,
        Some(Abi::Mpich) => (&raw const MPICH_LIBRARY).cast(),
        Some(Abi::Standard) => (&raw const STANDARD_LIBRARY).cast(),
        // SAFETY: the constructor has finished writing the flag.
        Some(Abi::OpenMpi) if unsafe { ALLOWS_OPEN_MPI } => name,
        // Refusing the library is not enough: a script that catches the failed import runs on alone.
        Some(Abi::OpenMpi) => runtime::fail(&[
            b"error: this program is built for Open MPI: it loads ",
            path,
            b"\n  ",
            OPEN_MPI_ADVICE.as_bytes(),
            b"\n",
        ]),
    }
}
