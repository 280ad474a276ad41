//! MPI's C and Fortran interfaces, as a thin layer over a rank's engine.
//!
//! `table/` lists every constant and function. The build script turns it into the exports, which
//! wrap their arguments (`args`, `object`), pass through `entry`, and call the modules below.
//! One copy of the code serves the standard ABI and MPICH's: `abi` chooses between them at run time.
//!
//! A Rust program links this crate to share its rank with C libraries: see [`MpiComm`] and [`comm_from_raw`].
//!
//! # Safety
//! An export trusts its caller to keep MPI's rules for memory: a pointer is null, a sentinel, or
//! valid for what the call does with it, and a buffer stays valid until its operation completes.
//! Only the exports can make the argument types, so "the caller's contract" in a safety comment
//! means these rules.

// Implementations take their arguments as the standard lists them.
#![allow(clippy::too_many_arguments)]

mod abi;
mod args;
mod attribute;
mod buffer;
mod codes;
mod collective;
mod comm;
mod datatype;
mod entry;
mod environment;
mod errhandler;
mod error;
#[doc(hidden)]
pub mod exports;
mod fast_path;
mod file;
#[doc(hidden)]
pub mod fortran;
mod group;
mod info;
mod inquiry;
mod membership;
mod mpich;
mod object;
mod op;
mod p2p;
mod partitioned;
mod probe;
mod request;
mod rust_program;
mod session;
mod slots;
mod status;
#[cfg(test)]
mod tests;
mod tools;
mod topology;
mod window;

pub use abi::MPICH;
pub use comm::rust::{MpiComm, RawComm, comm_from_raw};
pub use rust_program::share_process;

// An `int` handle is read from the low half of a pointer-sized one, and `MPI_Aint` is an `i64`.
#[cfg(not(all(target_pointer_width = "64", target_endian = "little")))]
compile_error!("the C interface needs a 64-bit little-endian target");
