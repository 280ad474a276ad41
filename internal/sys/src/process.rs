//! Forking and exiting, and what the kernel says about a process.

use std::ffi::{CStr, OsStr, c_int, c_void};
use std::mem::MaybeUninit;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::sync::Once;
use std::sync::atomic::{AtomicU32, Ordering};

static FORKS: AtomicU32 = AtomicU32::new(0);

/// Differs between a process and each child that it has forked since [`watch_forks`].
#[inline]
pub fn fork_generation() -> u32 {
    FORKS.load(Ordering::Relaxed)
}

/// Gives the current [`fork_generation`].
pub fn watch_forks() -> u32 {
    extern "C" fn in_child() {
        FORKS.fetch_add(1, Ordering::Relaxed);
    }
    static REGISTERED: Once = Once::new();
    // SAFETY: the handler only changes an atomic, which is allowed in a forked child.
    REGISTERED.call_once(|| _ = unsafe { libc::pthread_atfork(None, None, Some(in_child)) });
    fork_generation()
}

pub fn host_name() -> String {
    rustix::system::uname().nodename().to_string_lossy().into_owned()
}

/// Calls `run` with the exit code when the process exits in an orderly way.
pub fn on_exit(run: fn(i32)) {
    extern "C" fn trampoline(code: c_int, run: *mut c_void) {
        // SAFETY: `run` is the function pointer that was registered below.
        unsafe { std::mem::transmute::<*mut c_void, fn(i32)>(run)(code) }
    }
    unsafe extern "C" {
        #[link_name = "on_exit"]
        fn register(function: extern "C" fn(c_int, *mut c_void), argument: *mut c_void) -> c_int;
    }
    // SAFETY: the declaration is glibc's, and the function and its argument live as long as the process.
    unsafe { register(trampoline, run as *mut c_void) };
}

/// Does to the C library's streams what `exit` does last: it writes their buffers, and has them buffer no more.
pub fn flush_c_streams() {
    unsafe extern "C" {
        fn fcloseall() -> c_int;
    }
    // SAFETY: the declaration is glibc's, whose function frees no stream and closes no descriptor, despite its name.
    unsafe { fcloseall() };
}

/// For a function given to [`on_exit`]: the handlers that remain still run, and the process then exits with `code`.
pub fn change_exit_code(code: i32) -> ! {
    // SAFETY: glibc, to which `on_exit` is particular, lets a handler call `exit` again.
    unsafe { libc::exit(code) }
}

/// The program or the shared library that holds this address, as the loader names it.
#[expect(clippy::not_unsafe_ptr_arg_deref, reason = "the address is only looked up")]
pub fn object_with(address: *const c_void) -> Option<PathBuf> {
    let mut found = MaybeUninit::<libc::Dl_info>::uninit();
    // SAFETY: `dladdr` takes any address. When it succeeds, it has stored a file name that is a C string.
    let name = unsafe {
        (libc::dladdr(address, found.as_mut_ptr()) != 0)
            .then(|| CStr::from_ptr(found.assume_init().dli_fname))
    };
    name.map(|name| OsStr::from_bytes(name.to_bytes()).into())
}

/// The function of this name that the program or one of its libraries exports.
///
/// # Safety
/// `F` is a pointer to a function of that function's type.
pub(crate) unsafe fn exported_function<F: Copy>(name: &CStr) -> Option<F> {
    // SAFETY: the name is a C string, and the caller vouches for the type.
    unsafe {
        let address = libc::dlsym(libc::RTLD_DEFAULT, name.as_ptr());
        // The program must not find this lookup's failure when it asks about one of its own.
        libc::dlerror();
        (!address.is_null()).then(|| std::mem::transmute_copy(&address))
    }
}

/// Whether this system's loader lets an audit library leave calls into shared libraries alone.
///
/// Before glibc 2.35, any audit library sends each lazily bound call through a slow routine, which on aarch64 also
/// loses the address for a returned struct. Red Hat took the cure into later updates of its 2.28 and 2.34, so the version
/// does not tell, but a function that came with the cure does.
pub fn auditing_leaves_calls_alone() -> bool {
    // SAFETY: glibc gives a C string that lives as long as the process.
    let version = unsafe { CStr::from_ptr(libc::gnu_get_libc_version()) }.to_string_lossy();
    // SAFETY: the function is never called.
    has_mended_auditing(&version)
        || unsafe { exported_function::<extern "C" fn()>(c"_dl_audit_preinit") }.is_some()
}

fn has_mended_auditing(glibc_version: &str) -> bool {
    glibc_version.split('.').map_while(|number| number.parse::<u32>().ok()).ge([2, 35])
}

/// Exits with no destructor or exit handler, any of which might wait for a peer.
pub fn exit_at_once(code: i32) -> ! {
    // SAFETY: `_exit` has no precondition.
    unsafe { libc::_exit(code) }
}

/// What `/proc/PID/stat` says of a process.
pub struct ProcessStat {
    /// By a signal or a debugger.
    pub is_stopped: bool,
    /// Whether the process has begun to exit, or has exited.
    pub is_exiting: bool,
    pub parent: u32,
    pub group: u32,
    /// Counted at one instant, which a listing of the threads is not.
    pub threads: u32,
}

impl ProcessStat {
    /// `process` is an id, or `self`.
    pub fn read(process: impl std::fmt::Display) -> Option<Self> {
        let stat = std::fs::read(format!("/proc/{process}/stat")).ok()?;
        // The first two fields are the id and, in brackets, a name that may hold any byte.
        let after_name = stat.rsplit(|&byte| byte == b')').next()?;
        let fields: Vec<_> = str::from_utf8(after_name).ok()?.split_whitespace().collect();
        // Fields are numbered from 1, as in proc(5).
        let number = |field: usize| fields.get(field - 3)?.parse::<u32>().ok();
        Some(Self {
            is_stopped: matches!(*fields.first()?, "T" | "t"),
            is_exiting: number(9)? & libc::PF_EXITING as u32 != 0,
            parent: number(4)?,
            group: number(5).unwrap_or(0),
            threads: number(20)?,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_glibc_from_2_35_on_has_mended_auditing() {
        let versions = ["2.4", "2.28", "2.34", "2.35", "2.40.9000", "3.0"];
        assert_eq!(versions.map(has_mended_auditing), [false, false, false, true, true, true]);
    }
}
