//! Copies for the two ends of the range of sizes, where `memcpy` is not the quickest.

#![expect(
    clippy::missing_safety_doc,
    reason = "each copy has the contract of `copy_nonoverlapping`"
)]

use std::ptr;

/// How a long copy writes to memory that another core will read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stores {
    Plain,
    Claiming,
    PastCache,
}

/// As `copy_nonoverlapping`, without a call for the single values that latency-bound programs send.
#[inline(always)]
pub unsafe fn copy(src: *const u8, dst: *mut u8, len: usize) {
    // SAFETY: the caller's promises are those of `copy_nonoverlapping`.
    unsafe {
        match len {
            0 => {}
            4 => ptr::copy_nonoverlapping(src, dst, 4),
            8 => ptr::copy_nonoverlapping(src, dst, 8),
            _ => ptr::copy_nonoverlapping(src, dst, len),
        }
    }
}

/// As `copy_nonoverlapping`, but the target is neither read first nor left in the cache.
///
/// `memcpy` does this for a large block by itself, but it sees a message only one part at a time.
pub unsafe fn copy_past_cache(src: *const u8, dst: *mut u8, len: usize) {
    // SAFETY: the caller's promises are passed on.
    unsafe { copy_long::<true>(src, dst, len) }
}

/// As `copy_nonoverlapping`, for a target whose cache lines another core has read, and which are best claimed in bulk.
pub unsafe fn copy_claiming(src: *const u8, dst: *mut u8, len: usize) {
    #[cfg(target_arch = "x86_64")]
    if crate::processor::favours_string_copies() {
        // SAFETY: the caller's promises are passed on.
        return unsafe { copy_string(src, dst, len) };
    }
    // SAFETY: the caller's promises are passed on.
    unsafe { copy_long::<false>(src, dst, len) }
}

/// Whether `memcpy` would use this instruction depends on the version and the settings of glibc.
#[cfg(target_arch = "x86_64")]
unsafe fn copy_string(src: *const u8, dst: *mut u8, len: usize) {
    // SAFETY: both pointers are valid for `len` bytes, and the direction flag is clear on entry to any `asm!`. Later
    // stores, such as the one that tells another thread of the data, do not pass those of a string instruction.
    unsafe {
        std::arch::asm!("rep movsb", inout("rsi") src => _, inout("rdi") dst => _, inout("rcx") len => _,
            options(nostack, preserves_flags));
    }
}

unsafe fn copy_long<const PAST_CACHE: bool>(src: *const u8, dst: *mut u8, len: usize) {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx") {
        // SAFETY: the processor has AVX, and the caller's promises are passed on.
        return unsafe { copy_with_avx::<PAST_CACHE>(src, dst, len) };
    }
    // SAFETY: the caller's promises are those of `copy_nonoverlapping`.
    unsafe { ptr::copy_nonoverlapping(src, dst, len) }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx")]
unsafe fn copy_with_avx<const PAST_CACHE: bool>(src: *const u8, dst: *mut u8, len: usize) {
    use std::arch::x86_64::{
        _mm_sfence, _mm256_loadu_si256, _mm256_storeu_si256, _mm256_stream_si256,
    };

    use crate::processor::{LINE, prefetch_for_write};
    const AHEAD_BYTES: usize = 16 * LINE;
    // The target's whole cache lines run from `head` to `tail`.
    let head = dst.align_offset(LINE).min(len);
    let tail = len - (len - head) % LINE;
    // SAFETY: the three ranges divide `len` bytes, for which both pointers are valid; the stores of the middle range
    // are aligned; and the fence orders streaming stores before whatever tells another thread that the data is there.
    unsafe {
        ptr::copy_nonoverlapping(src, dst, head);
        for line in (head..tail).step_by(LINE) {
            if !PAST_CACHE {
                prefetch_for_write(dst.wrapping_add(line + AHEAD_BYTES));
            }
            for at in [line, line + LINE / 2] {
                let (to, bytes) = (dst.add(at).cast(), _mm256_loadu_si256(src.add(at).cast()));
                if PAST_CACHE {
                    _mm256_stream_si256(to, bytes)
                } else {
                    _mm256_storeu_si256(to, bytes)
                }
            }
        }
        ptr::copy_nonoverlapping(src.add(tail), dst.add(tail), len - tail);
        if PAST_CACHE {
            _mm_sfence();
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_copy_writes_exactly_its_range_at_any_alignment() {
        let source: Vec<u8> = (1..=255).collect();
        for copy in
            [super::copy, super::copy_past_cache, super::copy_claiming, super::copy_long::<false>]
        {
            for (offset, len) in (0..70)
                .flat_map(|offset| [0, 1, 4, 8, 63, 64, 65, 130, 255].map(|len| (offset, len)))
            {
                let (mut target, mut expected) = ([0u8; 400], [0u8; 400]);
                expected[offset..offset + len].copy_from_slice(&source[..len]);
                // SAFETY: both arrays are long enough.
                unsafe { copy(source.as_ptr(), target[offset..].as_mut_ptr(), len) };
                assert_eq!(target, expected);
            }
        }
    }
}
