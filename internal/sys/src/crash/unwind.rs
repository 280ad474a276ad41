//! Collects the addresses of the crashed thread's frames, with the unwinder that Rust's panics use.

use std::ffi::{c_int, c_void};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use super::signal::Delivery;

/// A deeper stack loses its outer frames.
pub const MAX_FRAMES: usize = 128;

/// Statics, so that what has been found is still there if the unwinder crashes on a damaged stack.
static FRAMES: [AtomicUsize; MAX_FRAMES] = [const { AtomicUsize::new(0) }; _];
static COUNT: AtomicUsize = AtomicUsize::new(0);

const CONTINUE: c_int = 0;
const STOP: c_int = 5;

unsafe extern "C" {
    fn _Unwind_Backtrace(
        visit: extern "C" fn(*mut c_void, *mut c_void) -> c_int,
        state: *mut c_void,
    ) -> c_int;
    fn _Unwind_GetIPInfo(frame: *mut c_void, was_interrupted: *mut c_int) -> usize;
}

/// For each frame from the innermost on, an address within the instruction that it had reached.
pub fn frames() -> impl Iterator<Item = usize> {
    FRAMES[..COUNT.load(SeqCst)].iter().map(|frame| frame.load(SeqCst))
}

fn push(address: usize) -> c_int {
    let Some(frame) = FRAMES.get(COUNT.load(SeqCst)) else { return STOP };
    frame.store(address, SeqCst);
    COUNT.fetch_add(1, SeqCst);
    CONTINUE
}

/// It may change the registers of `delivery`.
pub fn collect(delivery: Delivery) {
    extern "C" fn visit(frame: *mut c_void, is_past_handler: *mut c_void) -> c_int {
        let mut was_interrupted = 0;
        // SAFETY: the unwinder passes a live frame, and the pointer to the flag below.
        let (address, is_past_handler) = unsafe {
            (_Unwind_GetIPInfo(frame, &mut was_interrupted), &mut *is_past_handler.cast::<bool>())
        };
        if *is_past_handler && address != 0 {
            // A return address belongs to the instruction after the call, which may be on another line.
            return push(address - usize::from(was_interrupted == 0));
        }
        *is_past_handler |= was_interrupted != 0;
        CONTINUE
    }
    // SAFETY: only this thread uses the registers while its handler runs.
    let registers = unsafe { &mut *delivery.registers() };
    let (instruction, _) = instruction_and_stack(registers);
    push(instruction);
    // A call through a bad pointer has arrived where there is no code, and so no unwind information.
    if delivery.signal == libc::SIGSEGV && delivery.code() > 0 && delivery.address() == instruction
    {
        back_to_caller(registers);
        push(instruction_and_stack(registers).0);
    }
    let mut is_past_handler = false;
    // SAFETY: `visit` has the form that the unwinder calls, and the flag outlives the call.
    unsafe { _Unwind_Backtrace(visit, (&raw mut is_past_handler).cast()) };
}

#[cfg(target_arch = "x86_64")]
pub fn instruction_and_stack(registers: &libc::mcontext_t) -> (usize, usize) {
    [libc::REG_RIP, libc::REG_RSP]
        .map(|register| registers.gregs[register as usize] as usize)
        .into()
}

#[cfg(target_arch = "x86_64")]
fn back_to_caller(registers: &mut libc::mcontext_t) {
    let top = std::ptr::with_exposed_provenance::<i64>(instruction_and_stack(registers).1);
    // SAFETY: a call has just stored its return address there. If the stack is gone, the report survives the fault.
    registers.gregs[libc::REG_RIP as usize] = unsafe { top.read_unaligned() }.wrapping_sub(1);
    registers.gregs[libc::REG_RSP as usize] += 8;
}

#[cfg(target_arch = "aarch64")]
pub fn instruction_and_stack(registers: &libc::mcontext_t) -> (usize, usize) {
    (registers.pc as usize, registers.sp as usize)
}

#[cfg(target_arch = "aarch64")]
fn back_to_caller(registers: &mut libc::mcontext_t) {
    registers.pc = registers.regs[30].wrapping_sub(4);
}

/// Other processors lack the innermost frame.
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
pub fn instruction_and_stack(_: &libc::mcontext_t) -> (usize, usize) {
    (0, 0)
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
fn back_to_caller(_: &mut libc::mcontext_t) {}
