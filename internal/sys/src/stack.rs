//! How much of the calling thread's stack is left.

use std::cell::OnceCell;
use std::mem::MaybeUninit;
use std::ops::Range;
use std::ptr;

/// The address of the top of the stack, which grows downwards.
#[inline(always)]
pub fn pointer() -> usize {
    // The address of a variable would not do under AddressSanitizer, which keeps variables on the heap.
    let pointer: usize;
    #[cfg(target_arch = "x86_64")]
    // SAFETY: this only reads a register.
    unsafe {
        std::arch::asm!("mov {}, rsp", out(reg) pointer, options(nomem, nostack, preserves_flags));
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: this only reads a register.
    unsafe {
        std::arch::asm!("mov {}, sp", out(reg) pointer, options(nomem, nostack, preserves_flags));
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    {
        let variable = 0u8;
        pointer = ptr::from_ref(std::hint::black_box(&variable)).addr();
    }
    pointer
}

/// The addresses that the stack may take up. For the main thread that follows from its resource limit.
pub fn bounds() -> Option<Range<usize>> {
    thread_local! {
        // For the main thread, glibc reads `/proc/self/maps` each time.
        static BOUNDS: OnceCell<Option<Range<usize>>> = const { OnceCell::new() };
    }
    BOUNDS.with(|bounds| bounds.get_or_init(ask_for_bounds).clone())
}

fn ask_for_bounds() -> Option<Range<usize>> {
    let (mut attributes, mut start, mut len) = (MaybeUninit::uninit(), ptr::null_mut(), 0);
    // SAFETY: the attributes are used and destroyed only if the first call has initialised them.
    unsafe {
        if libc::pthread_getattr_np(libc::pthread_self(), attributes.as_mut_ptr()) != 0 {
            return None;
        }
        let failure = libc::pthread_attr_getstack(attributes.as_ptr(), &mut start, &mut len);
        libc::pthread_attr_destroy(attributes.as_mut_ptr());
        (failure == 0).then(|| start.addr()..start.addr() + len)
    }
}
