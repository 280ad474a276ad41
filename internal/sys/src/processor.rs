//! How cache lines pass from core to core.

/// The bytes in a cache line.
pub const LINE: usize = 64;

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
#[cfg(target_arch = "x86_64")]
pub fn returns_dirty_lines_sooner() -> bool {
    use std::arch::x86_64::__cpuid;
    const FAMILY_OF_ZEN_3_AND_4: u32 = 0x19;
    let (maker, signature) = (__cpuid(0), __cpuid(1).eax);
    let family = (signature >> 8 & 0xf) + (signature >> 20 & 0xff);
    [maker.ebx, maker.edx, maker.ecx].map(u32::to_le_bytes).as_flattened() == b"AuthenticAMD"
        && family == FAMILY_OF_ZEN_3_AND_4
}

#[cfg(not(target_arch = "x86_64"))]
pub fn returns_dirty_lines_sooner() -> bool {
    false
}
