//! MPI inside a Rust program, whose C libraries use the program's rank: who starts MPI, and who finalizes it.

use std::cell::RefCell;
use std::collections::HashSet;
use std::ffi::CString;
use std::sync::LazyLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Release};

use parking_lot::Mutex;
use rankwire_engine::{Call, Error, ErrorKind, Interface, Result};
use rankwire_sys::imports;

use crate::abi::{self, abi};
use crate::errhandler::HandlerSource;
use crate::membership::{InitPhase, world_phase};
use crate::{entry, environment, exports};

static IS_DECLARED: AtomicBool = AtomicBool::new(false);
/// Whether [`start`] initialised MPI, and no library has taken charge of it since.
static IS_STARTED_BY_RUST: AtomicBool = AtomicBool::new(false);

/// Whether this code is part of a Rust program, and not of `libmpi`.
pub fn is_in_rust_program() -> bool {
    static IS_IN_EXECUTABLE: LazyLock<bool> = LazyLock::new(imports::is_in_executable);
    IS_DECLARED.load(Acquire) || *IS_IN_EXECUTABLE
}

/// Makes the C libraries of a Rust program use the same rank as `rankwire::init`. It does not start MPI.
///
/// A program that makes an [`MpiComm`](crate::MpiComm) need not call it.
///
/// # Errors
/// If a loaded library would call `libmpi` instead of this crate, as it may unless the program is linked with
/// `-rdynamic`. If this crate is in a shared library, also if MPI has been used already.
pub fn share_process() -> std::io::Result<()> {
    if environment::process().is_some() && !is_in_rust_program() {
        return Err(std::io::Error::other("call rankwire_mpi::share_process before MPI_Init"));
    }
    check_exports().map_err(std::io::Error::other)?;
    IS_DECLARED.store(true, Release);
    Ok(())
}

/// A call that reaches `libmpi` finds another copy of the library, which knows neither this rank nor its handles.
fn check_exports() -> Result<(), String> {
    let own: HashSet<_> = exports::NAMES.split_whitespace().map(str::as_bytes).collect();
    let used = RefCell::new(Vec::new());
    // The loader holds a lock during the walk, so the symbols are looked up afterwards.
    imports::any_import(|library, symbol| {
        let name = symbol.strip_prefix(b"P").unwrap_or(symbol);
        if name.starts_with(b"MPI") && own.contains(name) {
            let library = String::from_utf8_lossy(library).into_owned();
            used.borrow_mut().extend(CString::new(symbol).map(|symbol| (library, symbol)));
        }
        false
    });
    let astray = used.into_inner().into_iter().find(|(_, symbol)| !imports::binds_here(symbol));
    astray.map_or(Ok(()), |(library, symbol)| {
        Err(format!(
            "{library} calls {}, which this program does not export, so the call would reach a second copy of MPI\n  \
             link with -rdynamic: in build.rs, print `cargo::rustc-link-arg=-rdynamic`",
            symbol.to_string_lossy()
        ))
    })
}

/// Initialises MPI unless that has been done, for a caller whose `MPI_Comm` has this size.
pub fn start(handle_bytes: usize) -> Result<()> {
    static STARTING: Mutex<()> = Mutex::new(());
    let _starting = STARTING.lock();
    let refused = |cause: String| Error::new(ErrorKind::Startup, cause);
    share_process().map_err(|error| refused(error.to_string()))?;
    if environment::process().is_none() {
        abi::detect();
    }
    check_abi(handle_bytes)?;
    match world_phase() {
        InitPhase::Running => Ok(()),
        InitPhase::After => Err(Error::new(ErrorKind::Closed, "MPI has been finalized")),
        InitPhase::Before => {
            // Any thread may use the Rust API, and so any may use what it hands over.
            let opened = environment::open_world(abi().thread_multiple);
            opened.map_err(|error| refused(error.failure().message))?;
            IS_STARTED_BY_RUST.store(true, Release);
            Interface::before_rust_finishes(finalize);
            Ok(())
        }
    }
}

pub fn check_abi(handle_bytes: usize) -> Result<()> {
    let cause = match abi::is_standard() {
        _ if handle_bytes == abi().handle_bytes => return Ok(()),
        true => {
            "MPI_Comm is a pointer, not an int: libmpi_abi.so.1 is loaded, so the standard ABI is in use"
        }
        false => {
            "MPI_Comm is an int, not a pointer: libmpi_abi.so.1 was not loaded first, so MPICH's ABI is in use\n  \
             a library that was built for Open MPI must be rebuilt"
        }
    };
    Err(Error::new(ErrorKind::InvalidArgument, cause))
}

/// Lets a library's own `MPI_Init` succeed once after [`start`]. That library then finalizes MPI too.
pub fn take_charge() -> bool {
    world_phase() == InitPhase::Running && IS_STARTED_BY_RUST.swap(false, AcqRel)
}

fn finalize() {
    if take_charge() {
        let name = "MPI_Finalize";
        entry::running(name, HandlerSource::Default, &mut || {
            environment::finalize(Call::named(name))
        });
    }
}
