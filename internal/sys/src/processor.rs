//! Hints to the processor, and how cache lines pass from core to core.

use std::sync::LazyLock;

/// The bytes in a cache line.
pub const LINE: usize = 64;

const FAMILY_OF_ZEN_3_AND_4: u32 = 0x19;
const FAMILY_OF_ZEN_5: u32 = 0x1a;

/// Marks the branch that calls it as rare. It stands in for `std::hint::cold_path`, which needs Rust 1.95, and gives the
/// branch the same weight.
#[cold]
#[inline(always)]
pub fn cold_path() {}

/// Starts to take a cache line from whichever core last read it.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
#[allow(clippy::not_unsafe_ptr_arg_deref, reason = "any address will do")]
pub fn prefetch_for_write(line: *const u8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch has no effect on the program's state, and faults on no address.
    unsafe {
        std::arch::asm!("prefetchw [{}]", in(reg) line, options(nostack, readonly, preserves_flags));
    }
}

/// Whether a ring's reader should write to each cache line that it has read: on AMD's Zen 3 and Zen 4.
///
/// Measured on Zen 4, a writer takes back a line that the reader has written two to four times sooner than one that
/// they share. On Zen 5 it gains nothing between near cores and slows a stream of small messages by a fifth. Other
/// processors are left alone, since there the reader's write may be one more trip between cores.
pub fn returns_dirty_lines_sooner() -> bool {
    amd_family() == Some(FAMILY_OF_ZEN_3_AND_4)
}

/// Whether bulk data should go back in the memory that it came in: on AMD's Zen 3 and Zen 4.
///
/// Measured on Zen 3, an exchange then takes 10 to 35% less time than through two rings. It is not measured elsewhere.
pub fn favours_pair_pools() -> bool {
    amd_family() == Some(FAMILY_OF_ZEN_3_AND_4)
}

/// Whether a copy within the shared cache is quicker if it claims its target's lines ahead: on AMD's Zen 3 to Zen 5.
#[inline]
pub fn favours_claiming_copies() -> bool {
    matches!(amd_family(), Some(FAMILY_OF_ZEN_3_AND_4 | FAMILY_OF_ZEN_5))
}

/// Whether `rep movsb` is to be avoided, although `memcpy` uses it in some versions of glibc: on AMD's Zen 3 and Zen 4.
///
/// Measured on Zen 3, it takes 15 times as long when its target lies 1 to 31 bytes further into a page than its source,
/// and is never quicker than vector stores.
#[inline]
pub fn has_slow_string_copies() -> bool {
    amd_family() == Some(FAMILY_OF_ZEN_3_AND_4)
}

/// Whether `rep movsb` is the quickest way to overwrite cache lines that another core has read: on AMD's Zen 5.
///
/// Measured there, it takes half the time of vector stores between cores that share a cache, and under a third between
/// cores that do not, where it also beats going through memory.
#[inline]
pub fn favours_string_copies() -> bool {
    amd_family() == Some(FAMILY_OF_ZEN_5)
}

#[inline]
fn amd_family() -> Option<u32> {
    // In a virtual machine each `cpuid` traps to the host.
    static FAMILY: LazyLock<Option<u32>> = LazyLock::new(read_amd_family);
    *FAMILY
}

#[cfg(target_arch = "x86_64")]
fn read_amd_family() -> Option<u32> {
    use std::arch::x86_64::__cpuid;
    let (maker, signature) = (__cpuid(0), __cpuid(1).eax);
    ([maker.ebx, maker.edx, maker.ecx].map(u32::to_le_bytes).as_flattened() == b"AuthenticAMD")
        .then_some((signature >> 8 & 0xf) + (signature >> 20 & 0xff))
}

#[cfg(not(target_arch = "x86_64"))]
fn read_amd_family() -> Option<u32> {
    None
}
