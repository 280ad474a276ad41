//! One rank's state, and the lock that guards it.

use std::any::Any;
use std::cell::Cell;
use std::ops::{Deref, DerefMut};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, OnceLock};
use std::thread::JoinHandle;
use std::time::Instant;

use parking_lot::Mutex;
use rankwire_device::join::{ControlSocket, WorldTraits};
use rankwire_device::{Bell, Board, Departure, Placement, Segment};
use rankwire_sys::process;
use slab::Slab;

use super::blocked::BlockedCalls;
use super::callers::Callers;
use super::driver::Driver;
use super::funnel::Funnel;
use super::launcher::Adoption;
use super::lock::{self, Guard, Lock};
use super::tasks::Tasks;
use super::wait_policy::WaitPolicy;
use super::wakeups::Wakeups;
use crate::access::Windows;
use crate::call::Call;
use crate::error::{Error, ErrorKind, Result};
use crate::protocol::Protocol;
use crate::trace::{Slice, Tracer};
use crate::transport::Endpoint;

thread_local! {
    /// Keeps the destructors of dropped requests off the library's own threads, which such a destructor may wait for.
    pub(super) static IS_LIBRARY_THREAD: Cell<bool> = const { Cell::new(false) };
}

/// Who started the rank.
pub(crate) enum Host {
    Launcher {
        control_socket: Arc<ControlSocket>,
        program_index: u32,
        traits: WorldTraits,
        /// Whether `srun` started the rank, and the rank its launcher.
        is_task: bool,
    },
    /// The rank is a thread of `local`, or a program on its own.
    Process(Arc<dyn Supervisor>),
}

/// What stands in for the daemon and the launcher when all of a job's ranks are in one process.
pub(crate) trait Supervisor: Send + Sync {
    /// Whether the ranks are threads of a program that outlives them.
    fn is_threads(&self) -> bool;
    /// The nodes that the ranks take themselves to be on although they all share one segment, if they are split so.
    fn nodes(&self) -> Option<&Placement> {
        None
    }
    /// Tells the other ranks. Only the first call for a rank counts.
    fn announce_departure(&self, rank: u32, departure: Departure);
    /// Among threads, ends the job and unwinds the caller. A program on its own only says why it is about to exit.
    fn abort(&self, rank: u32, code: i32, reason: Option<String>);
}

/// Everything that the lock guards.
pub(super) struct State {
    pub driver: Driver,
    pub wakeups: Wakeups,
    pub wait_policy: WaitPolicy,
    pub blocked: BlockedCalls,
    pub callers: Callers,
    pub has_left: bool,
}

pub(crate) struct Engine {
    pub(super) state: Lock<State>,
    pub rank: u32,
    pub segment: Segment,
    pub host: Host,
    pub collectives: crate::protocol::history::RankCollectives,
    pub(super) tracer: Option<Arc<Tracer>>,
    pub(super) bell: Bell,
    pub(super) joined: Instant,
    /// Which of this rank's shared counters are in use.
    pub(super) counters: Mutex<Slab<()>>,
    pub(super) helper: Mutex<Option<JoinHandle<()>>>,
    pub(super) adoption: OnceLock<Adoption>,
    pub(super) funnel: Funnel,
    fork_generation: u32,
}

impl Engine {
    /// `single_caller` is the application's promise that only its main thread calls the library.
    pub(super) fn new(segment: Segment, rank: u32, host: Host, single_caller: bool) -> Self {
        let placement = segment.placement();
        let survives_deaths = placement.settings().keep_going || matches!(host, Host::Process(_));
        let shares_process = matches!(&host, Host::Process(job) if job.is_threads());
        let (bell, wait_policy) =
            (segment.bell(placement.local_index(rank)), WaitPolicy::new(&segment, rank));
        let mut endpoint = Endpoint::new(&segment, rank, survives_deaths);
        if let Host::Launcher { control_socket, traits, .. } = &host {
            endpoint.decline_loans(control_socket.clone());
            if traits.is_connectable {
                endpoint.protocol.contexts.keep_apart_from_other_jobs(placement.origin().job);
            }
        }
        let tracer = endpoint.tracer.clone();
        if !wait_policy.is_crowded() {
            endpoint.expect_other_cores();
        }
        let state = State {
            driver: Driver {
                endpoint,
                tasks: Tasks::new(bell.clone()),
                windows: Default::default(),
                drain_delay: Default::default(),
                board: segment.board(placement.local_index(rank)),
            },
            wakeups: Wakeups::new(bell.clone()),
            wait_policy,
            blocked: BlockedCalls::default(),
            callers: Callers::new(single_caller, shares_process),
            has_left: false,
        };
        Self {
            state: lock::new(state),
            rank,
            segment,
            host,
            collectives: Default::default(),
            tracer,
            bell,
            joined: Instant::now(),
            counters: Mutex::default(),
            helper: Mutex::default(),
            adoption: OnceLock::new(),
            funnel: Funnel::default(),
            fork_generation: process::watch_forks(),
        }
    }

    /// Makes the calling thread the rank's main one, whose calls are the cheapest.
    pub fn adopt_main_thread(&self) {
        lock::favour_this_thread(&self.state);
        self.funnel.adopt_main_thread();
        self.state.lock().callers.adopt_main_thread();
    }

    #[inline]
    pub fn placement(&self) -> &Placement {
        self.segment.placement()
    }

    /// Where communicators see their ranks. Only a `LocalJob` with nodes makes this differ from the placement.
    pub fn nodes(&self) -> &Placement {
        let Host::Process(job) = &self.host else { return self.placement() };
        job.nodes().unwrap_or(self.placement())
    }

    pub(super) fn board(&self) -> Board {
        self.segment.board(self.placement().local_index(self.rank))
    }

    /// Takes the lock for an application thread. It fails only in a forked child, where the lock may be held for ever,
    /// and on a thread that a funneled rank refuses.
    #[inline(always)]
    pub fn enter(&self) -> Result<EngineGuard<'_>> {
        Ok(self.guard(self.lock()?))
    }

    /// As [`Engine::enter`], but no thread is refused. It is for looking, tidying up and ending the rank: nothing that
    /// could end a deadlock.
    pub fn enter_from_any_thread(&self) -> Result<EngineGuard<'_>> {
        if self.is_forked() { Err(self.refusal()) } else { Ok(self.guard(self.state.lock())) }
    }

    #[inline(always)]
    pub(super) fn lock(&self) -> Result<Guard<'_, State>> {
        self.lock_if_admitted().ok_or_else(|| self.refusal())
    }

    #[inline(always)]
    pub(super) fn lock_if_admitted(&self) -> Option<Guard<'_, State>> {
        if self.is_forked() {
            return None;
        }
        // Only the main thread gets the lock at a try.
        if let Some(state) = self.state.try_lock() {
            return Some(state);
        }
        rankwire_sys::processor::cold_path();
        self.funnel.admits_caller().then(|| self.state.lock())
    }

    #[cold]
    fn refusal(&self) -> Error {
        if self.is_forked() {
            let message = "a forked child cannot use its parent's communicators";
            return Error::new(ErrorKind::Closed, message);
        }
        self.refusal_of_caller()
    }

    #[inline(always)]
    pub(super) fn guard<'a>(&'a self, state: Guard<'a, State>) -> EngineGuard<'a> {
        let role = if std::thread::panicking() { Role::Unwinding } else { Role::Application };
        EngineGuard { engine: self, state, role }
    }

    pub(super) fn enter_as_helper(&self) -> EngineGuard<'_> {
        EngineGuard { engine: self, state: self.state.lock(), role: Role::Helper }
    }

    #[inline(always)]
    pub fn is_forked(&self) -> bool {
        process::fork_generation() != self.fork_generation
    }

    /// Whether the rank is a program on its own, with no launcher.
    pub(super) fn is_alone(&self) -> bool {
        matches!(&self.host, Host::Process(job) if !job.is_threads())
            && self.adoption.get().is_none()
    }

    /// Whether a thread sleeps in the library, and nothing has come to wake it.
    pub fn is_asleep(&self) -> bool {
        self.bell.sleep_count() % 2 == 1
    }

    /// Has the helper look at what has changed.
    pub fn wake_helper(&self) {
        self.bell.wake_helper();
    }

    /// Shows a call in the trace, for as long as the result lives.
    #[inline]
    pub fn slice(&self, call: Call) -> Slice<'_> {
        Slice::begin(self.tracer.as_deref().filter(|_| !self.is_forked()), call)
    }
}

/// The engine's lock, held. Letting go of it hands whatever is unfinished to another thread.
///
/// A panic under the lock may leave an operation with a buffer that unwinding frees, so it closes the engine.
pub(crate) struct EngineGuard<'a> {
    pub engine: &'a Engine,
    pub(super) state: Guard<'a, State>,
    role: Role,
}

/// A whole word, since moving an `EngineGuard` would otherwise load a word just after a narrower store, and stall.
#[derive(PartialEq, Eq)]
#[repr(usize)]
enum Role {
    Application,
    /// An application thread whose panic began outside the lock.
    Unwinding,
    Helper,
}

impl Deref for EngineGuard<'_> {
    type Target = Protocol;

    #[inline(always)]
    fn deref(&self) -> &Protocol {
        &self.state.driver.endpoint.protocol
    }
}

impl DerefMut for EngineGuard<'_> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Protocol {
        &mut self.state.driver.endpoint.protocol
    }
}

impl EngineGuard<'_> {
    #[inline(always)]
    pub fn endpoint(&mut self) -> &mut Endpoint {
        &mut self.state.driver.endpoint
    }

    #[inline(always)]
    pub fn windows(&mut self) -> (&mut Windows, &mut Endpoint) {
        let Driver { windows, endpoint, .. } = &mut self.state.driver;
        (windows, endpoint)
    }

    /// Makes progress for a bounded time.
    pub fn catch_up(&mut self) {
        let State { driver, wakeups, .. } = &mut *self.state;
        wakeups.catch_up(driver);
    }

    /// Runs something brief of the library's own without the lock.
    #[inline]
    pub(super) fn unlocked<T>(&mut self, run: impl FnOnce() -> T) -> T {
        Guard::unlocked(&mut self.state, run)
    }

    /// Runs user code, which may take any time, without the lock.
    pub(super) fn outside<T>(&mut self, run: impl FnOnce() -> T) -> T {
        self.hand_over();
        self.run_wakers();
        self.unlocked(run)
    }

    /// Goes on with a panic of user code that ran [`outside`](Self::outside), which leaves the engine sound.
    pub(super) fn resume_user_panic(&mut self, panic: Box<dyn Any + Send>) -> ! {
        self.role = Role::Unwinding;
        resume_unwind(panic)
    }

    #[inline(always)]
    fn hand_over(&mut self) {
        let State { driver, wakeups, .. } = &mut *self.state;
        wakeups.hand_over(driver, self.role == Role::Helper);
        if driver.endpoint.has_loans() && wakeups.waiting_threads() == 0 {
            driver.endpoint.note_unattended();
        }
    }

    #[cold]
    fn close_after_panic(&mut self) {
        let message =
            format!("rank {} panicked inside the library, and cannot go on", self.engine.rank);
        self.operations.close(Error::new(ErrorKind::Closed, message));
    }

    /// Wakes the futures that have news.
    pub(super) fn run_wakers(&mut self) {
        if !self.operations.has_woken() {
            return;
        }
        let woken = self.operations.take_woken();
        self.state.driver.publish_futures();
        self.state.callers.waking_threads += 1;
        self.unlocked(|| woken.into_iter().for_each(|waker| run_unrelated(|| waker.wake())));
        self.state.callers.waking_threads -= 1;
    }

    /// Does what must not be done under the lock.
    #[inline(never)]
    fn run_deferred(&mut self) {
        self.run_wakers();
        if IS_LIBRARY_THREAD.get() {
            return;
        }
        for item in self.operations.take_deferred_drops() {
            self.unlocked(|| run_unrelated(|| drop(item)));
        }
        if let Some(tracer) = self.engine.tracer.as_deref().filter(|tracer| tracer.is_backed_up()) {
            self.unlocked(|| tracer.wait_for_room());
        }
    }
}

/// Runs user code that has nothing to do with this thread's call.
fn run_unrelated(code: impl FnOnce()) {
    // The caller may have just lent a buffer that no request owns yet, which unwinding would free. The panic has been
    // printed, and belongs to another request.
    _ = catch_unwind(AssertUnwindSafe(code)).map_err(std::mem::forget);
}

impl Drop for EngineGuard<'_> {
    #[inline]
    fn drop(&mut self) {
        if std::thread::panicking() && self.role != Role::Unwinding {
            self.close_after_panic();
        }
        // Handing over makes progress too.
        if let Err(panic) = catch_unwind(AssertUnwindSafe(|| self.hand_over())) {
            self.close_after_panic();
            self.hand_over();
            resume_unwind(panic);
        }
        let operations = &self.operations;
        if operations.has_deferred_drops() || operations.has_woken() || self.engine.tracer.is_some()
        {
            self.run_deferred();
        }
    }
}
