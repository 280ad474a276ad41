//! Tells the handler with which Rust's runtime reports a stack overflow from one that the program has set.
//!
//! Only its name is proof. Looking that up takes too long for start-up, so it waits for the first fault.

use std::ffi::{CStr, c_int, c_void};

use libc::{Elf64_Ehdr, Elf64_Shdr, Elf64_Sym};
use rustix::fs::{Mode, OFlags};

use super::signal::{self, Handler};
use crate::process::object_with;

const SYMBOL_TABLE: u32 = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Author {
    Runtime,
    Program,
    /// The program has no name for the handler.
    Unknown,
}

/// The handler of `action`, if it has been set in the way that the runtime sets its own.
pub fn possible_handler(action: &libc::sigaction) -> Option<Handler> {
    const OF_RUNTIME: c_int = libc::SA_SIGINFO | libc::SA_ONSTACK;
    const TELLING: c_int = OF_RUNTIME | libc::SA_NODEFER | libc::SA_RESETHAND | libc::SA_RESTART;
    let address = action.sa_sigaction;
    // SAFETY: the call only reads the mask.
    let blocks = |signal| unsafe { libc::sigismember(&action.sa_mask, signal) } == 1;
    // A Rust program ignores SIGPIPE unless it says otherwise, and may have this code in a shared library.
    let is_in_rust = || {
        signal::action(libc::SIGPIPE).sa_sigaction == libc::SIG_IGN
            || object_with(address as *const c_void)
                == object_with(possible_handler as *const c_void)
    };
    let fits = ![libc::SIG_DFL, libc::SIG_IGN].contains(&address)
        && action.sa_flags & TELLING == OF_RUNTIME
        && !(1..32).any(blocks)
        && is_in_rust();
    // SAFETY: with SA_SIGINFO, the address is that of a function of this form.
    fits.then(|| unsafe { std::mem::transmute::<usize, Handler>(address) })
}

pub fn author_of(handler: Handler) -> Author {
    let file = rustix::fs::open(c"/proc/self/exe", OFlags::RDONLY | OFlags::CLOEXEC, Mode::empty());
    // SAFETY: the kernel lets nobody write to the file of a running program.
    let image = file.ok().and_then(|file| unsafe { memmap2::Mmap::map(&file) }.ok());
    match image.as_deref().and_then(|image| name_at(image, handler as usize)) {
        // `std::sys::pal::unix::stack_overflow::imp::signal_handler`, mangled.
        Some(name) if name.contains("3std3sys") && name.contains("stack_overflow") => {
            Author::Runtime
        }
        Some(_) => Author::Program,
        None => Author::Unknown,
    }
}

/// The symbol of the running program, whose file is `image`, that starts at `address`.
fn name_at(image: &[u8], address: usize) -> Option<&str> {
    // SAFETY: the three types that are read consist of integers, and `getauxval` has no precondition.
    unsafe {
        let header: Elf64_Ehdr = entry(image, 0, 0)?;
        let load_bias = libc::getauxval(libc::AT_ENTRY).wrapping_sub(header.e_entry);
        let section = |index: u64| entry::<Elf64_Shdr>(image, header.e_shoff, index);
        let table =
            (0..header.e_shnum.into()).filter_map(section).find(|it| it.sh_type == SYMBOL_TABLE)?;
        let symbol = (0..table.sh_size / size_of::<Elf64_Sym>() as u64)
            .map_while(|index| entry::<Elf64_Sym>(image, table.sh_offset, index))
            .find(|symbol| {
                symbol.st_size > 0 && symbol.st_value.wrapping_add(load_bias) == address as u64
            })?;
        let start = section(table.sh_link.into())?.sh_offset.checked_add(symbol.st_name.into())?;
        CStr::from_bytes_until_nul(image.get(start as usize..)?).ok()?.to_str().ok()
    }
}

/// One entry of the table at `offset`.
///
/// # Safety
/// Any bytes are a valid `T`.
unsafe fn entry<T>(image: &[u8], offset: u64, index: u64) -> Option<T> {
    let bytes = image.get(offset as usize..)?.chunks_exact(size_of::<T>()).nth(index as usize)?;
    // SAFETY: there are as many bytes as a `T` has.
    Some(unsafe { bytes.as_ptr().cast::<T>().read_unaligned() })
}
