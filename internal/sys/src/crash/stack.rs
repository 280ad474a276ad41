//! The two stacks of the handler: one to be called on when the thread's own is full, and one to work on.

use std::ffi::c_void;
use std::{mem, ptr};

use rustix::mm::{MapFlags, MprotectFlags, ProtFlags, mmap_anonymous, mprotect};

/// The program's own handlers may come to run on it too.
const ALTERNATE_BYTES: usize = 256 << 10;
/// Room for the unwinder, and for the frame of a nested signal after each step of a report.
const RESERVE_BYTES: usize = 256 << 10;

/// Takes no memory until a crash.
static mut RESERVE: [u128; RESERVE_BYTES / 16] = [0; _];

/// Gives the calling thread an alternate stack, unless it has one, as each of Rust's threads does.
pub fn ensure_alternate() {
    let guard_bytes = crate::memory::page_size();
    // SAFETY: all zeroes is a valid `stack_t`. The mapping is new, and is never unmapped.
    unsafe {
        let mut stack: libc::stack_t = mem::zeroed();
        if libc::sigaltstack(ptr::null(), &mut stack) == 0
            && stack.ss_flags & libc::SS_DISABLE != 0
            && let Ok(start) = mmap_anonymous(
                ptr::null_mut(),
                guard_bytes + ALTERNATE_BYTES,
                ProtFlags::READ | ProtFlags::WRITE,
                MapFlags::PRIVATE,
            )
            && mprotect(start, guard_bytes, MprotectFlags::empty()).is_ok()
        {
            let ss_sp = start.byte_add(guard_bytes);
            libc::sigaltstack(
                &libc::stack_t { ss_sp, ss_flags: 0, ss_size: ALTERNATE_BYTES },
                ptr::null_mut(),
            );
        }
    }
}

/// Has this thread's nested handlers run on the stack that it is on, and not over the first one's frame.
pub fn disable_alternate() {
    let none = libc::stack_t { ss_sp: ptr::null_mut(), ss_flags: libc::SS_DISABLE, ss_size: 0 };
    // SAFETY: the call only reads `none`.
    unsafe { libc::sigaltstack(&none, ptr::null_mut()) };
}

/// # Safety
/// No other thread is in this call. Until it returns, no handler is called on this thread's alternate stack, which
/// the kernel takes to be free once the thread has left it.
pub unsafe fn run_on_reserve(mut work: &mut dyn FnMut()) {
    extern "C" fn call(work: *mut c_void) {
        // SAFETY: this is the pointer that was passed below, to a variable that outlives the call.
        unsafe { (*work.cast::<&mut dyn FnMut()>())() }
    }
    // SAFETY: the end of the reserve is aligned to 16 bytes, and the caller promises that nobody else uses it.
    unsafe { call_on_stack((&raw mut work).cast(), call, (&raw mut RESERVE).add(1).cast()) }
}

/// The unwind information leads from the new stack back to the old one, and so to the frames of the crash.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
#[unsafe(naked)]
unsafe extern "C" fn call_on_stack(
    argument: *mut c_void,
    function: extern "C" fn(*mut c_void),
    top: *mut c_void,
) {
    #[cfg(target_arch = "x86_64")]
    std::arch::naked_asm!(
        ".cfi_startproc",
        "push rbp",
        ".cfi_def_cfa_offset 16",
        ".cfi_offset rbp, -16",
        "mov rbp, rsp",
        ".cfi_def_cfa_register rbp",
        "mov rsp, rdx",
        "call rsi",
        "leave",
        ".cfi_def_cfa rsp, 8",
        "ret",
        ".cfi_endproc",
    );
    #[cfg(target_arch = "aarch64")]
    std::arch::naked_asm!(
        ".cfi_startproc",
        "stp x29, x30, [sp, -16]!",
        "mov x29, sp",
        ".cfi_def_cfa x29, 16",
        ".cfi_offset x29, -16",
        ".cfi_offset x30, -8",
        "mov sp, x2",
        "blr x1",
        "mov sp, x29",
        "ldp x29, x30, [sp], 16",
        "ret",
        ".cfi_endproc",
    );
}

/// Other processors stay on the stack that the handler was called on.
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
unsafe fn call_on_stack(
    argument: *mut c_void,
    function: extern "C" fn(*mut c_void),
    _: *mut c_void,
) {
    function(argument)
}
