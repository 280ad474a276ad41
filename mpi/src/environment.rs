//! Joining the job, and the calls of the world model. `membership` decides when the rank leaves.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Once, OnceLock};
use std::thread::{self, ThreadId};

use parking_lot::Mutex;
use rankwire_engine::{Call, Comm, Group};

use crate::abi::abi;
use crate::args::Ptr;
use crate::comm::Communicator;
use crate::datatype::predefined;
use crate::error::{Result, error};
pub use crate::membership::{InitPhase, phase};
use crate::object::ObjectEntry;
pub use crate::rust_program::is_in_rust_program;
use crate::{attribute, membership, rust_program};

/// Equal to no handle.
const CLOSED: u64 = u64::MAX;

pub struct ProcessState {
    pub world: Comm,
    pub comm_world: ObjectEntry<Communicator>,
    pub comm_self: ObjectEntry<Communicator>,
    /// The handles of those two, or `CLOSED` while the program may not use them.
    open_handles: [AtomicU64; 2],
    for_sessions: OnceLock<Comm>,
    /// The level and the thread of `MPI_Init`. Until then, the highest level and the thread that joined.
    threading: Mutex<(i32, ThreadId)>,
}

static HAS_CONCURRENT_CALLERS: AtomicBool = AtomicBool::new(false);
static PROCESS: OnceLock<ProcessState> = OnceLock::new();

unsafe extern "C" {
    static stdout: *mut libc::FILE;
}

#[inline]
pub fn process() -> Option<&'static ProcessState> {
    PROCESS.get()
}

/// For the calls that need `MPI_Init` or a session.
#[inline]
pub fn running() -> &'static ProcessState {
    process().expect("MPI_Init or MPI_Session_init has been called")
}

impl ProcessState {
    #[inline]
    pub fn predefined_comm(&self, handle: u32) -> Option<&ObjectEntry<Communicator>> {
        let mut comms = self.open_handles.iter().zip([&self.comm_world, &self.comm_self]);
        comms.find(|(open, _)| open.load(Relaxed) == u64::from(handle)).map(|(_, comm)| comm)
    }

    /// The standard gives a session no predefined communicators. But mpi4py keeps attributes on them whatever the model,
    /// so only `--strict` refuses them outside the world model.
    fn set_world_model(&self, is_open: bool) {
        let is_usable = is_open || !self.world.is_strict();
        for (open, comm) in self.open_handles.iter().zip([&self.comm_world, &self.comm_self]) {
            open.store(if is_usable { comm.handle().value().into() } else { CLOSED }, Relaxed);
        }
    }

    /// The communicator on which ranks agree on one that they make from groups alone.
    pub fn for_sessions(&self) -> &Comm {
        self.for_sessions.get_or_init(|| self.world.for_sessions())
    }
}

/// Whether two threads may be in the library at once. Once true, it stays so.
///
/// A thread that still sees false is using the world model, whose other threads take turns with it. A thread that uses
/// a session has come by its handle after the change.
#[inline]
pub fn has_concurrent_callers() -> bool {
    HAS_CONCURRENT_CALLERS.load(Relaxed)
}

pub fn allow_concurrent_callers() {
    static ALLOWED: Once = Once::new();
    ALLOWED.call_once(|| {
        crate::request::storage::prepare_for_concurrent_callers();
        HAS_CONCURRENT_CALLERS.store(true, Relaxed);
    });
}

/// Joins the job, unless that has been done. This alone admits no call.
pub fn join() -> Result<&'static ProcessState> {
    if let Some(process) = process() {
        return Ok(process);
    }
    let world = match is_in_rust_program() {
        true => rankwire_engine::init_beside_rust()?,
        false => rankwire_engine::init(false)?,
    };
    Ok(PROCESS.get_or_init(|| prepare(world)))
}

fn prepare(world: Comm) -> ProcessState {
    // A rank writes to a pipe, which C would buffer by blocks: what it printed before a crash or a
    // hang would never be seen.
    // SAFETY: `stdout` is the C library's stream, which keeps its own buffer.
    unsafe { libc::setvbuf(stdout, std::ptr::null_mut(), libc::_IOLBF, 0) };

    // The standard forbids giving a block more room than is sent, but programs do, and other libraries let them.
    // The setting covers the whole rank, and the Rust API promises an error.
    if !world.is_strict() && !is_in_rust_program() {
        world.allow_short_blocks();
    }
    predefined::install();
    let alone = world.derive(world.new_context(), Group::from_world_ranks([world.world_rank()]));
    let process = ProcessState {
        comm_world: Communicator::named(abi().comm_world, "MPI_COMM_WORLD", world.clone()),
        comm_self: Communicator::named(abi().comm_self, "MPI_COMM_SELF", alone),
        world,
        open_handles: [CLOSED; 2].map(AtomicU64::new),
        for_sessions: OnceLock::new(),
        threading: Mutex::new((abi().thread_multiple, thread::current().id())),
    };
    process.set_world_model(false);
    process
}

pub fn init() -> Result {
    init_thread(abi().thread_single, Ptr::NULL)
}

/// The lowest level that is at least `required`, or else the highest.
pub fn thread_level(required: i32) -> i32 {
    let abi = abi();
    let levels = [abi.thread_single, abi.thread_funneled, abi.thread_serialized];
    levels.into_iter().find(|&level| level >= required).unwrap_or(abi.thread_multiple)
}

pub fn init_thread(required: i32, provided: Ptr<i32>) -> Result {
    if !rust_program::take_charge() {
        open_world(required)?;
    }
    // Programs pass null here, and other libraries let them.
    provided.require().map_or(Ok(()), |_| query_thread(provided))
}

pub fn open_world(required: i32) -> Result {
    let (abi, level) = (abi(), thread_level(required));
    // Up to `MPI_THREAD_FUNNELED`, the program's other threads cannot end a deadlock, so the proof may ignore them.
    membership::open_world(level <= abi.thread_funneled, |process| {
        // The Rust program's promise binds its libraries too.
        let level =
            if process.world.is_funneled() { level.min(abi.thread_funneled) } else { level };
        if level == abi.thread_multiple {
            allow_concurrent_callers();
        }
        *process.threading.lock() = (level, thread::current().id());
        process.set_world_model(true);
    })
}

pub fn finalize(call: Call) -> Result {
    if let Some(refusal) = membership::refusal() {
        return Err(error!(Other, "{refusal}"));
    }
    let process = running();
    // Libraries clean up in these callbacks, and may still communicate.
    attribute::delete_all(&process.comm_self)?;
    attribute::delete_all(&process.comm_world)?;
    flush_stdout();
    let closed = membership::close_world(process, call);
    process.set_world_model(false);
    closed
}

/// Keeps what the program has printed, in case the job is ended before this process exits.
pub fn flush_stdout() {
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
        Some(process) if !membership::has_left() => process.world.abort(code, Some(reason.into())),
        _ => {
            eprintln!("error: {reason}");
            std::process::exit(if code & 0xff == 0 { 1 } else { code })
        }
    }
}

pub fn initialized(flag: Ptr<i32>) -> Result {
    flag.set_flag(membership::world_phase() != InitPhase::Before)
}

pub fn finalized(flag: Ptr<i32>) -> Result {
    flag.set_flag(membership::world_phase() == InitPhase::After)
}

pub fn query_thread(provided: Ptr<i32>) -> Result {
    provided.set(running().threading.lock().0)
}

pub fn is_thread_main(flag: Ptr<i32>) -> Result {
    flag.set_flag(thread::current().id() == running().threading.lock().1)
}
