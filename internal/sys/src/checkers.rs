//! What valgrind and ThreadSanitizer must be told, so that they report nothing in a correct program.

use std::io::Write;
use std::os::fd::AsRawFd;
use std::sync::Once;

/// The numbers of valgrind's client requests, from `valgrind.h` and `memcheck.h`.
const RUNNING_ON_VALGRIND: usize = 0x1001;
const CHANGE_OPTION: usize = 0x1203;
const MAKE_MEMORY_DEFINED: usize = 0x4d43_0002;

pub fn is_under_valgrind() -> bool {
    valgrind_request(RUNNING_ON_VALGRIND, 0, 0) != 0
}

/// Gives valgrind `memcheck.supp`, if this process runs under it.
pub fn load_memcheck_suppressions() {
    const RULES: &[u8] = include_bytes!("memcheck.supp");
    static LOADED: Once = Once::new();
    if !is_under_valgrind() {
        return;
    }
    LOADED.call_once(|| {
        let file = crate::memory::create_sealed_file(RULES.len()).map(std::fs::File::from);
        if let Ok(mut file) = file
            && file.write_all(RULES).is_ok()
        {
            let option = format!("--suppressions=/proc/self/fd/{}\0", file.as_raw_fd());
            valgrind_request(CHANGE_OPTION, option.as_ptr().expose_provenance(), 0);
        }
    });
}

/// Has Memcheck take these bytes as initialised.
pub(crate) fn mark_initialised(start: *const u8, len: usize) {
    valgrind_request(MAKE_MEMORY_DEFINED, start.addr(), len);
}

/// Does nothing and gives 0, unless valgrind runs the instructions and recognises them.
fn valgrind_request(request: usize, first: usize, second: usize) -> usize {
    let (words, mut answer) = ([request, first, second, 0, 0, 0], 0);
    // SAFETY: the rotations add up to whole turns, so no register changes. Valgrind only reads `words` and answers.
    unsafe {
        #[cfg(target_arch = "x86_64")]
        std::arch::asm!("rol rdi, 3; rol rdi, 13; rol rdi, 61; rol rdi, 51; xchg rbx, rbx",
            in("rax") &words, inout("rdx") answer, options(nostack));
        #[cfg(target_arch = "aarch64")]
        std::arch::asm!("ror x12, x12, 3; ror x12, x12, 13; ror x12, x12, 51; ror x12, x12, 61; orr x10, x10, x10",
            in("x4") &words, inout("x3") answer, options(nostack));
    }
    answer
}

/// The calls that show ThreadSanitizer a lock in code that it has not instrumented. Each takes the lock's address.
#[derive(Clone, Copy)]
pub struct ThreadSanitizer {
    pub acquire: extern "C" fn(usize),
    pub release: extern "C" fn(usize),
}

impl ThreadSanitizer {
    /// `None` unless the program was built with ThreadSanitizer.
    pub fn find() -> Option<Self> {
        // SAFETY: both functions take one address, which they do not dereference.
        let function = |name| unsafe { crate::process::exported_function(name) };
        Some(Self { acquire: function(c"__tsan_acquire")?, release: function(c"__tsan_release")? })
    }
}
