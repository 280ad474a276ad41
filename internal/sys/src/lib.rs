//! The calls that are particular to Linux, glibc or a processor.
//!
//! This crate is internal to Rankwire, and may change in any release.

pub mod affinity;
pub mod checkers;
pub mod clock;
pub mod copy;
pub mod crash;
pub mod descriptor;
pub mod file;
pub mod imports;
pub mod limits;
pub mod memory;
pub mod namespace;
pub mod process;
pub mod processor;
pub mod socket;
pub mod stack;
pub mod sync;
pub mod thread;
pub mod timer;
