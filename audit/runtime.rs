//! The little of libc that the audit library needs.

use core::arch::asm;

/// Prints a message, and ends the process with exit code 1.
pub fn fail(message: &[&[u8]]) -> ! {
    for part in message {
        // SAFETY: `write` only reads the part.
        unsafe { system_call(WRITE, 2, part.as_ptr() as usize, part.len()) };
    }
    loop {
        // SAFETY: `exit_group` touches no memory.
        unsafe { system_call(EXIT_GROUP, 1, 0, 0) };
    }
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    fail(&[b"error: Rankwire's audit library panicked\n"])
}

const WRITE: usize = if cfg!(target_arch = "x86_64") { 1 } else { 64 };
const EXIT_GROUP: usize = if cfg!(target_arch = "x86_64") { 231 } else { 94 };

/// # Safety
/// The arguments must be right for the call.
unsafe fn system_call(number: usize, a: usize, b: usize, c: usize) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: this is Linux's convention, with every register that the kernel changes.
    unsafe {
        asm!("syscall", inout("rax") number => _, in("rdi") a, in("rsi") b, in("rdx") c,
            out("rcx") _, out("r11") _);
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: as above.
    unsafe {
        asm!("svc 0", in("x8") number, inout("x0") a => _, in("x1") b, in("x2") c);
    }
    #[cfg(target_arch = "riscv64")]
    // SAFETY: as above.
    unsafe {
        asm!("ecall", in("a7") number, inout("a0") a => _, in("a1") b, in("a2") c);
    }
}

// The compiler and `core` assume that these exist. `no_builtins` keeps their loops from becoming
// calls to themselves. Each has the contract of the C function.

#[unsafe(no_mangle)]
unsafe extern "C" fn strlen(text: *const u8) -> usize {
    let mut len = 0;
    // SAFETY: the string has a terminator.
    while unsafe { text.add(len).read_volatile() } != 0 {
        len += 1;
    }
    len
}

#[unsafe(no_mangle)]
unsafe extern "C" fn memcmp(left: *const u8, right: *const u8, len: usize) -> i32 {
    for index in 0..len {
        // SAFETY: both have `len` bytes.
        let (left, right) = unsafe { (left.add(index).read_volatile(), *right.add(index)) };
        if left != right {
            return i32::from(left) - i32::from(right);
        }
    }
    0
}

#[unsafe(no_mangle)]
unsafe extern "C" fn bcmp(left: *const u8, right: *const u8, len: usize) -> i32 {
    // SAFETY: the contracts are the same.
    unsafe { memcmp(left, right, len) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn memcpy(to: *mut u8, from: *const u8, len: usize) -> *mut u8 {
    for index in 0..len {
        // SAFETY: both have `len` bytes.
        unsafe { to.add(index).write_volatile(*from.add(index)) };
    }
    to
}

#[unsafe(no_mangle)]
unsafe extern "C" fn memset(to: *mut u8, byte: i32, len: usize) -> *mut u8 {
    for index in 0..len {
        // SAFETY: `to` has `len` bytes.
        unsafe { to.add(index).write_volatile(byte as u8) };
    }
    to
}
