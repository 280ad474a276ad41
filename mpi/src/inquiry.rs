//! Versions, names, clocks and memory.

use std::sync::LazyLock;
use std::time::Instant;

use rankwire_sys::limits::AddressShortage;

use crate::abi::{self, abi};
use crate::args::{self, Ptr, Text, VoidPtr};
use crate::environment;
use crate::error::{Result, ensure};
use crate::info::Info;
use crate::object::HandlePtr;

/// A cache line, which also suits any C type and any vector instruction.
const ALIGNMENT: usize = 64;

pub fn version(version: Ptr<i32>, subversion: Ptr<i32>) -> Result {
    version.set(abi().version)?;
    subversion.set(abi().subversion)
}

pub fn abi_version(major: Ptr<i32>, minor: Ptr<i32>) -> Result {
    major.set(abi().abi_version)?;
    minor.set(abi().abi_subversion)
}

pub fn abi_info(info: HandlePtr<Info>) -> Result {
    let keys = ["mpi_aint_size", "mpi_count_size", "mpi_offset_size"];
    info.create(keys.into_iter().map(|key| (key, "8")).collect())
}

pub fn library_version(version: Text, len: Ptr<i32>) -> Result {
    let abi_name = if abi::is_standard() { "standard" } else { "MPICH" };
    let text = format!("Rankwire {} ({abi_name} ABI)", env!("CARGO_PKG_VERSION"));
    len.set_len(version.set(text.as_bytes(), abi().max_library_version_string)?)
}

pub fn processor_name(name: Text, len: Ptr<i32>) -> Result {
    let node = environment::running().world.node();
    len.set_len(name.set(node.as_bytes(), abi().max_processor_name)?)
}

/// The library takes no buffer in a GPU's memory. The kinds are CUDA, Level Zero and HIP.
pub fn gpu_support(kind: i32, is_supported: Ptr<i32>) -> Result {
    ensure!((0..=2).contains(&kind), Arg, "{kind} is not a kind of GPU");
    is_supported.set_flag(false)
}

pub fn wtime() -> f64 {
    static ORIGIN: LazyLock<Instant> = LazyLock::new(Instant::now);
    ORIGIN.elapsed().as_secs_f64()
}

pub fn wtick() -> f64 {
    rankwire_sys::clock::monotonic_resolution().as_secs_f64()
}

pub fn alloc_mem(size: i64, base: VoidPtr) -> Result {
    let size = args::natural("size", size)?;
    base.pointee().require()?;
    // SAFETY: the alignment is a power of two, and divides the size.
    let memory = unsafe { libc::aligned_alloc(ALIGNMENT, size.max(1).next_multiple_of(ALIGNMENT)) };
    ensure!(
        !memory.is_null(),
        NoMem,
        "cannot allocate {size} bytes{}",
        AddressShortage::clause(size as u64)
    );
    base.pointee().set(VoidPtr::new(memory))
}

pub fn free_mem(base: VoidPtr) -> Result {
    // SAFETY: by the caller's contract, `alloc_mem` gave this memory.
    unsafe { libc::free(base.pointer().cast()) };
    Ok(())
}
