//! Copies for the two ends of the range of sizes, where `memcpy` is not the quickest.

use std::ptr;

/// How a long copy writes to memory that another core will read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stores {
    Plain,
    Claiming,
    PastCache,
}

/// As `copy_nonoverlapping`, without a call for the single values that latency-bound programs send.
#[inline(always)]
pub(crate) unsafe fn copy(src: *const u8, dst: *mut u8, len: usize) {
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
pub(crate) unsafe fn copy_past_cache(src: *const u8, dst: *mut u8, len: usize) {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx") {
        // SAFETY: the processor has AVX, and the caller's promises are passed on.
        return unsafe { stream(src, dst, len) };
    }
    // SAFETY: the caller's promises are those of `copy_nonoverlapping`.
    unsafe { ptr::copy_nonoverlapping(src, dst, len) }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx")]
unsafe fn stream(src: *const u8, dst: *mut u8, len: usize) {
    use std::arch::x86_64::{_mm_sfence, _mm256_loadu_si256, _mm256_stream_si256};
    let (head, tail) = whole_lines(dst, len);
    // SAFETY: the three ranges divide `len` bytes, for which both pointers are valid; the stores of the middle one are
    // aligned; and the fence orders them before whatever tells another thread that the data is there.
    unsafe {
        ptr::copy_nonoverlapping(src, dst, head);
        for line in (head..tail).step_by(LINE) {
            for at in [line, line + LINE / 2] {
                _mm256_stream_si256(dst.add(at).cast(), _mm256_loadu_si256(src.add(at).cast()));
            }
        }
        ptr::copy_nonoverlapping(src.add(tail), dst.add(tail), len - tail);
        _mm_sfence();
    }
}

/// As `copy_nonoverlapping`, asking ahead for the target's lines, which another core has read.
pub(crate) unsafe fn copy_claiming(src: *const u8, dst: *mut u8, len: usize) {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx") {
        // SAFETY: the processor has AVX, and the caller's promises are passed on.
        return unsafe { claim(src, dst, len) };
    }
    // SAFETY: the caller's promises are those of `copy_nonoverlapping`.
    unsafe { ptr::copy_nonoverlapping(src, dst, len) }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx")]
unsafe fn claim(src: *const u8, dst: *mut u8, len: usize) {
    use std::arch::x86_64::{_mm256_loadu_si256, _mm256_storeu_si256};
    const AHEAD_BYTES: usize = 16 * LINE;
    let (head, tail) = whole_lines(dst, len);
    // SAFETY: the three ranges divide `len` bytes, for which both pointers are valid. A prefetch faults on no address.
    unsafe {
        ptr::copy_nonoverlapping(src, dst, head);
        for line in (head..tail).step_by(LINE) {
            let ahead = dst.wrapping_add(line + AHEAD_BYTES);
            std::arch::asm!("prefetchw [{}]", in(reg) ahead, options(nostack, readonly, preserves_flags));
            for at in [line, line + LINE / 2] {
                _mm256_storeu_si256(dst.add(at).cast(), _mm256_loadu_si256(src.add(at).cast()));
            }
        }
        ptr::copy_nonoverlapping(src.add(tail), dst.add(tail), len - tail);
    }
}

#[cfg(target_arch = "x86_64")]
const LINE: usize = 64;

/// Where the whole cache lines of a target start and end.
#[cfg(target_arch = "x86_64")]
fn whole_lines(dst: *mut u8, len: usize) -> (usize, usize) {
    let head = dst.align_offset(LINE).min(len);
    (head, len - (len - head) % LINE)
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_copy_writes_exactly_its_range_at_any_alignment() {
        let source: Vec<u8> = (1..=255).collect();
        for copy in [super::copy, super::copy_past_cache, super::copy_claiming] {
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
