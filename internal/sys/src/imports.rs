//! Which functions the program and its loaded libraries take from other libraries.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::mem::MaybeUninit;
use std::slice::from_raw_parts;

use libc::{Elf64_Sym, dl_phdr_info};

const DT_NULL: usize = 0;
const DT_PLTRELSZ: usize = 2;
const DT_STRTAB: usize = 5;
const DT_SYMTAB: usize = 6;
const DT_RELA: usize = 7;
const DT_RELASZ: usize = 8;
const DT_JMPREL: usize = 23;
/// How many of the first entries of `DT_RELA` name no symbol.
const DT_RELACOUNT: usize = 0x6fff_fff9;
const SHN_UNDEF: u16 = 0;

/// `Elf64_Rela`
#[repr(C)]
struct Relocation {
    _offset: u64,
    /// The symbol's index is in the upper half.
    info: u64,
    _addend: i64,
}

type IsWanted<'a> = &'a dyn Fn(&[u8], &[u8]) -> bool;

/// Whether a loaded object uses a symbol of another for which `is_wanted(the user's path, the symbol's name)`.
/// The program's own path is empty. What a program finds with `dlsym` is not seen.
pub fn any_import(is_wanted: impl Fn(&[u8], &[u8]) -> bool) -> bool {
    unsafe extern "C" fn visit(object: *mut dl_phdr_info, _: usize, test: *mut c_void) -> c_int {
        // SAFETY: the loader describes an object that it keeps loaded during this call, and `test` is from below.
        unsafe { imports(&*object, *test.cast::<IsWanted<'_>>()) }.is_some().into()
    }
    let mut test: IsWanted<'_> = &is_wanted;
    // SAFETY: `visit` is given the type that it reads, which outlives the call.
    unsafe { libc::dl_iterate_phdr(Some(visit), (&raw mut test).cast()) != 0 }
}

/// Whether this code is part of the program itself, and not of a shared library.
pub fn is_in_executable() -> bool {
    // SAFETY: the call has no precondition.
    let headers = unsafe { libc::getauxval(libc::AT_PHDR) };
    is_here(headers as *const c_void)
}

/// Whether a library that uses `symbol` gets it from the object that holds this code.
pub fn binds_here(symbol: &CStr) -> bool {
    // SAFETY: the name is a C string.
    is_here(unsafe { libc::dlsym(libc::RTLD_DEFAULT, symbol.as_ptr()) })
}

fn is_here(address: *const c_void) -> bool {
    let object_of = |address| {
        let mut info = MaybeUninit::<libc::Dl_info>::uninit();
        // SAFETY: the address is only compared, and `info` is filled if the call succeeds.
        unsafe {
            (libc::dladdr(address, info.as_mut_ptr()) != 0).then(|| info.assume_init().dli_fbase)
        }
    };
    object_of(address).is_some_and(|object| Some(object) == object_of(is_here as *const c_void))
}

/// This reads the relocations, since each use of another object's symbol has one, and their tables state their length.
///
/// # Safety
/// `object` must describe an object that stays loaded.
unsafe fn imports(object: &dl_phdr_info, is_wanted: IsWanted<'_>) -> Option<()> {
    let base = object.dlpi_addr as usize;
    // SAFETY: the loader has mapped the object's headers.
    let headers = unsafe { from_raw_parts(object.dlpi_phdr, object.dlpi_phnum.into()) };
    let dynamic = headers.iter().find(|header| header.p_type == libc::PT_DYNAMIC)?;
    let (start, len) = (base.wrapping_add(dynamic.p_vaddr as usize), dynamic.p_memsz as usize);
    // SAFETY: the segment is mapped, and holds pairs of a tag and a value.
    let entries =
        unsafe { from_raw_parts(start as *const [usize; 2], len / size_of::<[usize; 2]>()) };
    let value = |wanted: usize| {
        let mut entries = entries.iter().take_while(|[tag, _]| *tag != DT_NULL);
        entries.find(|[tag, _]| *tag == wanted).map(|[_, value]| *value)
    };
    // The loader adds the base to these addresses only where the segment is writable.
    let address = |tag| value(tag).map(|at| if at < base { base.wrapping_add(at) } else { at });
    let (symbols, names) = (address(DT_SYMTAB)? as *const Elf64_Sym, address(DT_STRTAB)?);
    let table = |start_tag, bytes_tag| {
        let len = value(bytes_tag)? / size_of::<Relocation>();
        let start = address(start_tag).filter(|_| len > 0)? as *const Relocation;
        // SAFETY: the loader has read the same table.
        Some(unsafe { from_raw_parts(start, len) })
    };
    let of_calls = table(DT_JMPREL, DT_PLTRELSZ).unwrap_or_default();
    let of_data = table(DT_RELA, DT_RELASZ).unwrap_or_default();
    // SAFETY: the loader gives every object a name, which may be empty.
    let path = unsafe { CStr::from_ptr(object.dlpi_name) }.to_bytes();
    let mut all = of_calls.iter().chain(of_data.iter().skip(value(DT_RELACOUNT).unwrap_or(0)));
    all.any(|relocation| {
        // SAFETY: a relocation's index is within the table of symbols, and a symbol's name within that of strings.
        unsafe {
            let symbol = &*symbols.add((relocation.info >> 32) as usize);
            let name = (names + symbol.st_name as usize) as *const c_char;
            symbol.st_shndx == SHN_UNDEF && is_wanted(path, CStr::from_ptr(name).to_bytes())
        }
    })
    .then_some(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_program_imports_what_it_calls_and_a_library_does_not_import_its_own_functions() {
        assert!(any_import(|path, name| path.is_empty() && name == b"dl_iterate_phdr"));
        assert!(any_import(|path, _| path.ends_with(b"/libc.so.6")));
        assert!(!any_import(|path, name| path.ends_with(b"/libc.so.6") && name == b"malloc"));
        assert!(!any_import(|_, name| name == b"no_such_function"));
    }

    #[test]
    fn a_test_is_in_the_executable_and_the_c_library_is_not() {
        assert!(is_in_executable());
        assert!(!binds_here(c"malloc") && !binds_here(c"no_such_function"));
    }
}
