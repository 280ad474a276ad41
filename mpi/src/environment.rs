//! Joining and leaving the job.

use std::sync::OnceLock;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::sync::atomic::{AtomicBool, AtomicU8};
use std::thread::{self, ThreadId};

use rankwire_engine::{Call, Comm, Group, Interface};

use crate::abi::abi;
use crate::args::Ptr;
use crate::attribute;
use crate::comm::Communicator;
use crate::datatype::predefined;
use crate::error::{Result, ensure, error};
use crate::object::ObjectEntry;

#[derive(Clone, Copy, PartialEq)]
pub enum InitPhase {
    Before,
    Running,
    After,
}

pub struct ProcessState {
    pub world: Comm,
    pub comm_world: ObjectEntry<Communicator>,
    pub comm_self: ObjectEntry<Communicator>,
    thread_level: i32,
    main_thread: ThreadId,
}

static PHASE: AtomicU8 = AtomicU8::new(InitPhase::Before as u8);
static IS_IN_RUST_PROGRAM: AtomicBool = AtomicBool::new(false);
static PROCESS: OnceLock<ProcessState> = OnceLock::new();

unsafe extern "C" {
    static stdout: *mut libc::FILE;
}

/// Keeps MPI alive for every exit handler and static destructor, whenever it was registered.
///
/// `exit` runs the destructors of all shared libraries from one of its last handlers, and a handler that is registered
/// meanwhile runs when that one returns. So a rank that never finalizes leaves after the last destructor, whatever
/// the order in which the libraries were loaded.
#[used]
// SAFETY: the section holds pointers to C functions, which the loader calls once and with no arguments.
#[unsafe(link_section = ".fini_array")]
static DESTRUCTOR: extern "C" fn() = {
    extern "C" fn leave_after_all_destructors() {
        if let Some(process) = process() {
            Interface::Mpi.finish(&process.world);
        }
        rankwire_engine::leave_at_exit();
    }
    leave_after_all_destructors
};

#[inline]
pub fn phase() -> InitPhase {
    match PHASE.load(Acquire) {
        0 => InitPhase::Before,
        1 => InitPhase::Running,
        _ => InitPhase::After,
    }
}

#[inline]
pub fn process() -> Option<&'static ProcessState> {
    PROCESS.get()
}

/// For the calls that `entry` admits only after `MPI_Init`.
#[inline]
pub fn running() -> &'static ProcessState {
    process().expect("MPI_Init has been called")
}

impl ProcessState {
    #[inline]
    pub fn has_concurrent_callers(&self) -> bool {
        self.thread_level == abi().thread_multiple
    }
}

/// Makes the C libraries of a Rust program use the same rank as `rankwire::init`. Link the program with `-rdynamic`, so
/// that the libraries find this crate's `MPI_*` functions before those of `libmpi`.
///
/// # Errors
/// If `MPI_Init` has been called already.
pub fn share_process() -> std::io::Result<()> {
    if phase() != InitPhase::Before {
        return Err(std::io::Error::other("call rankwire_mpi::share_process before MPI_Init"));
    }
    IS_IN_RUST_PROGRAM.store(true, Release);
    Ok(())
}

pub fn init() -> Result {
    join(abi().thread_single)
}

pub fn init_thread(required: i32, provided: Ptr<i32>) -> Result {
    let abi = abi();
    let levels = [abi.thread_single, abi.thread_funneled, abi.thread_serialized];
    let level = levels.into_iter().find(|&level| level >= required).unwrap_or(abi.thread_multiple);
    join(level)?;
    // Programs pass null here, and other libraries let them.
    provided.require().map_or(Ok(()), |_| provided.set(level))
}

fn join(thread_level: i32) -> Result {
    ensure!(phase() == InitPhase::Before, Other, "MPI may be initialised only once");
    let is_shared = IS_IN_RUST_PROGRAM.load(Acquire);
    let world = match is_shared {
        true => rankwire_engine::init_beside_rust()?,
        // Up to `MPI_THREAD_FUNNELED`, the program's other threads cannot end a deadlock, so the proof may ignore them.
        false => rankwire_engine::init(thread_level <= abi().thread_funneled)?,
    };
    // A rank writes to a pipe, which C would buffer by blocks: what it printed before a crash or a
    // hang would never be seen.
    // SAFETY: `stdout` is the C library's stream, which keeps its own buffer.
    unsafe { libc::setvbuf(stdout, std::ptr::null_mut(), libc::_IOLBF, 0) };

    // The standard forbids giving a block more room than is sent, but programs do, and other libraries let them.
    // The setting covers the whole rank, and the Rust API promises an error.
    if !world.is_strict() && !is_shared {
        world.allow_short_blocks();
    }
    predefined::install();
    let alone = world.derive(world.new_context(), Group::from_world_ranks([world.rank()]));
    let process = ProcessState {
        comm_world: Communicator::named(abi().comm_world, "MPI_COMM_WORLD", world.clone()),
        comm_self: Communicator::named(abi().comm_self, "MPI_COMM_SELF", alone),
        world,
        thread_level,
        main_thread: thread::current().id(),
    };
    if process.has_concurrent_callers() {
        crate::request::storage::prepare_for_concurrent_callers();
    }
    PROCESS.set(process).map_err(|_| error!(Other, "MPI may be initialised only once"))?;
    PHASE.store(InitPhase::Running as u8, Release);
    Ok(())
}

pub fn finalize(call: Call) -> Result {
    let process = running();
    // Libraries clean up in these callbacks, and may still communicate.
    attribute::delete_all(&process.comm_self)?;
    attribute::delete_all(&process.comm_world)?;
    flush_stdout();
    // Peers may still be using a window that the program has not freed.
    let released = process.world.release_windows(call);
    if !Interface::Mpi.finish(&process.world) {
        PHASE.store(InitPhase::After as u8, Release);
        return Ok(released?);
    }
    let finished = released.and(process.world.finalize(call));
    PHASE.store(InitPhase::After as u8, Release);
    finished?;
    // The first rank to exit with an error ends the job, which would cut off a rank that still writes its report.
    process.world.wait_for_peers_to_leave();
    Ok(())
}

/// Keeps what the program has printed, in case the job is ended before this process exits.
fn flush_stdout() {
    // SAFETY: `stdout` is the C library's stream.
    unsafe { libc::fflush(stdout) };
}

pub fn abort(code: i32) -> Result {
    fail(code, "MPI_Abort was called")
}

/// Ends the job, keeping what the program has printed.
pub fn fail(code: i32, reason: &str) -> ! {
    flush_stdout();
    match process() {
        Some(process) if phase() == InitPhase::Running => {
            process.world.abort(code, Some(reason.into()))
        }
        _ => {
            eprintln!("error: {reason}");
            std::process::exit(if code & 0xff == 0 { 1 } else { code })
        }
    }
}

pub fn initialized(flag: Ptr<i32>) -> Result {
    flag.set_flag(phase() != InitPhase::Before)
}

pub fn finalized(flag: Ptr<i32>) -> Result {
    flag.set_flag(phase() == InitPhase::After)
}

pub fn query_thread(provided: Ptr<i32>) -> Result {
    provided.set(running().thread_level)
}

pub fn is_thread_main(flag: Ptr<i32>) -> Result {
    flag.set_flag(thread::current().id() == running().main_thread)
}
