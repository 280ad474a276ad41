//! How much of the calling thread's stack is left, and another stack for when that is too little.

use std::cell::{Cell, OnceCell};
use std::io;
use std::mem::MaybeUninit;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::ptr;

use memmap2::MmapOptions;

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

/// Nothing can be mapped in this much below a new stack, so that an overflow is a fault. It is a whole number of pages.
const GUARD_BYTES: usize = 64 << 10;

thread_local! {
    /// Points to the `&mut dyn FnMut()` that a new stack begins with, since `makecontext` passes only `int`s.
    static START: Cell<*mut ()> = const { Cell::new(ptr::null_mut()) };
}

/// Calls `run` on this thread, but on a stack of `len` bytes, whose addresses it gets.
pub fn run_on_new_stack<T>(len: usize, run: impl FnOnce(Range<usize>) -> T) -> io::Result<T> {
    let mut memory = MmapOptions::new().len(len.saturating_add(GUARD_BYTES)).stack().map_anon()?;
    // SAFETY: these are the first pages of the mapping, which nothing uses.
    check(unsafe { libc::mprotect(memory.as_mut_ptr().cast(), GUARD_BYTES, libc::PROT_NONE) })?;
    let base = memory.as_mut_ptr().wrapping_add(GUARD_BYTES);
    let (mut run, mut outcome) = (Some(run), None);
    // A panic must not unwind past the start of the stack.
    let mut start: &mut dyn FnMut() = &mut || {
        let bounds = base.addr()..base.addr() + len;
        outcome = run.take().map(|run| catch_unwind(AssertUnwindSafe(|| run(bounds))));
    };
    START.set((&raw mut start).cast());
    let (mut own, mut other) = (MaybeUninit::zeroed(), MaybeUninit::<libc::ucontext_t>::zeroed());
    let (own, other) = (own.as_mut_ptr(), other.as_mut_ptr());
    // SAFETY: the contexts stay where they are, and they, the stack and `start` outlive the switch. `other` is entered only
    // after `makecontext` has redirected it, so `getcontext` returns once, and so does `swapcontext`, through `uc_link`.
    unsafe {
        check(libc::getcontext(other))?;
        (*other).uc_stack = libc::stack_t { ss_sp: base.cast(), ss_flags: 0, ss_size: len };
        (*other).uc_link = own;
        libc::makecontext(other, enter, 0);
        check(libc::swapcontext(own, other))?;
    }
    Ok(outcome
        .expect("the new stack has run to its end")
        .unwrap_or_else(|panic| resume_unwind(panic)))
}

extern "C" fn enter() {
    // SAFETY: `run_on_new_stack` has just stored the pointer, and waits until this returns.
    unsafe { (*START.get().cast::<&mut dyn FnMut()>())() }
}

fn check(code: libc::c_int) -> io::Result<()> {
    if code == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_stack_is_used_and_left_also_by_a_panic() {
        let own = bounds().unwrap();
        assert!(own.contains(&pointer()));
        let is_on_it =
            run_on_new_stack(1 << 20, |new| new.contains(&pointer()) && !own.contains(&pointer()));
        assert!(is_on_it.unwrap());
        let panic =
            catch_unwind(|| run_on_new_stack(1 << 20, |_| panic!("on purpose"))).unwrap_err();
        assert_eq!(panic.downcast_ref(), Some(&"on purpose"));
        assert!(own.contains(&pointer()));
    }
}
