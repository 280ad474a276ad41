//! One rank's machinery: its operations, its matcher, its rings and the device for its neighbours, under one lock.
//!
//! Whichever thread holds the lock makes progress: an application thread while one waits in the library, and the helper
//! thread otherwise. User code and file calls never run under the lock.

mod budget;
mod copy_tuner;
mod core_spreader;
mod counter;
mod departure;
mod direct;
mod drain_delay;
mod helper;
mod leave;
mod lock;
mod operation;
mod port;
mod receive;
mod round;
mod route;
mod send;
mod state;
mod table;
mod task;
mod wait;
mod wait_policy;

use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

pub use counter::Counter;
pub(crate) use direct::Expected;
use lock::{Guard, Lock};
pub use operation::Outcome;
pub(crate) use operation::{DeferredDrop, OperationId, Owner, Stage};
use parking_lot::Mutex;
pub(crate) use port::{TaskPort, Ticket};
use rankwire_device::join::{ControlSocket, RankMessage};
use rankwire_device::{Bell, Placement, Segment, Urgency};
use rankwire_sys::process;
pub(crate) use receive::{MessageId, Sink};
pub use send::Mode;
pub(crate) use state::State;
pub(crate) use task::{Step, Task};
pub(crate) use wait::{Awaited, Blocked, Wait};

use crate::insight::{ThreadMark, Tracer};
use crate::{Error, ErrorKind, Result};

thread_local!(static IS_LIBRARY_THREAD: std::cell::Cell<bool> = const { std::cell::Cell::new(false) });

/// Keeps the destructors of dropped requests off the calling thread.
pub(crate) fn mark_library_thread() {
    IS_LIBRARY_THREAD.set(true);
}

/// Who started the rank.
pub(crate) enum Host {
    Launcher {
        line: ControlSocket,
        program_index: u32,
    },
    /// The rank is a thread of `local`, or a program on its own.
    Process(Arc<crate::startup::InProcessJob>),
}

pub(crate) struct Engine {
    state: Lock<State>,
    pub rank: u32,
    pub segment: Segment,
    pub host: Host,
    /// Whether the application has promised that only one of its threads calls the library.
    pub single_caller: bool,
    /// The same one as in the state, for calls to use without the lock.
    pub tracer: Option<Arc<Tracer>>,
    bell: Bell,
    fork_generation: u32,
    contexts: AtomicU64,
    pub collectives: crate::collective::PerRank,
    helper: Mutex<Option<std::thread::JoinHandle<()>>>,
}

impl Engine {
    pub fn start(
        segment: Segment,
        rank: u32,
        host: Host,
        single_caller: bool,
    ) -> Result<Arc<Self>> {
        let placement = segment.placement();
        let survives_deaths = placement.settings().keep_going || matches!(host, Host::Process(_));
        let state = State::new(segment.clone(), rank, survives_deaths);
        let engine = Arc::new(Self {
            tracer: state.observed.tracer.clone(),
            state: lock::new(state),
            rank,
            bell: segment.bell(placement.local_index(rank)),
            segment,
            host,
            single_caller,
            fork_generation: process::watch_forks(),
            contexts: AtomicU64::new(0),
            collectives: Default::default(),
            helper: Mutex::new(None),
        });
        let helper = helper::spawn(engine.clone()).map_err(|error| {
            Error::new(
                ErrorKind::Startup,
                format!("rank {rank} cannot start its helper thread: {error}"),
            )
        })?;
        *engine.helper.lock() = Some(helper);
        Ok(engine)
    }

    /// Makes the calling thread the rank's main one, whose calls are the cheapest.
    pub fn adopt_main_thread(&self) {
        lock::favour_this_thread(&self.state);
        if let Ok(mut state) = self.enter() {
            state.observed.main_thread = ThreadMark::current();
        }
    }

    #[inline]
    pub fn placement(&self) -> &Placement {
        self.segment.placement()
    }

    /// Takes the lock for an application thread. It fails only in a forked child, where the lock may be held for ever.
    #[inline]
    pub fn enter(&self) -> Result<EngineGuard<'_>> {
        if self.is_forked() {
            return Err(Error::new(
                ErrorKind::Closed,
                "a forked child cannot use its parent's communicators",
            ));
        }
        Ok(EngineGuard { engine: self, state: self.state.lock(), role: Role::Application })
    }

    /// Takes the lock for a change that leaves nothing to hand over, and that no trace need show.
    #[inline(always)]
    pub fn enter_briefly(&self) -> Option<Guard<'_, State>> {
        let state = (!self.is_forked() && self.tracer.is_none()).then(|| self.state.lock())?;
        // Only an ordinary call drops the buffers of requests that were given up.
        state.litter.is_empty().then_some(state)
    }

    #[inline]
    pub fn is_forked(&self) -> bool {
        process::fork_generation() != self.fork_generation
    }

    /// Whether a thread sleeps in the library, and nothing has come to wake it.
    pub fn is_asleep(&self) -> bool {
        self.bell.sleep_count() % 2 == 1
    }

    fn lock_as_helper(&self) -> EngineGuard<'_> {
        EngineGuard { engine: self, state: self.state.lock(), role: Role::Helper }
    }

    /// A number that this rank has not given before.
    pub fn next_context_number(&self) -> u64 {
        self.contexts.fetch_add(1, Ordering::Relaxed) + 1
    }

    /// Does nothing where there is no launcher, or it has gone.
    pub fn tell_launcher(&self, message: &RankMessage) {
        if let Host::Launcher { line, .. } = &self.host
            && !self.is_forked()
            && let Err(error) = line.send(message)
        {
            log::debug!("cannot reach the daemon: {error}");
        }
    }
}

/// The engine's lock, held. Letting go of it hands whatever is unfinished to the helper.
pub(crate) struct EngineGuard<'a> {
    pub engine: &'a Engine,
    state: Guard<'a, State>,
    role: Role,
}

/// A whole word, since moving an `EngineGuard` would otherwise load one from a narrower store just made, which stalls.
#[derive(PartialEq, Eq)]
#[repr(usize)]
enum Role {
    Application,
    Helper,
}

impl Deref for EngineGuard<'_> {
    type Target = State;

    #[inline]
    fn deref(&self) -> &State {
        &self.state
    }
}

impl DerefMut for EngineGuard<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut State {
        &mut self.state
    }
}

impl EngineGuard<'_> {
    /// This thread makes progress from now on, until it takes itself off `attendants`.
    #[inline]
    fn attend(&mut self) {
        self.attendants += 1;
        if self.announced.take().is_some() {
            self.engine.bell.attend();
        }
    }

    /// Runs something brief of the library's own without the lock.
    #[inline]
    pub fn unlocked<T>(&mut self, run: impl FnOnce() -> T) -> T {
        Guard::unlocked(&mut self.state, run)
    }

    /// Runs user code, which may take any time, without the lock.
    fn outside<T>(&mut self, run: impl FnOnce() -> T) -> T {
        self.hand_over();
        self.unlocked(run)
    }

    #[inline]
    fn wake_other_threads(&mut self) {
        if self.sleepers > 0 && self.news != self.news_told {
            self.news_told = self.news;
            self.engine.bell.wake(Urgency::Routine);
        }
    }

    /// Sees to it that some thread will answer whatever comes next.
    #[inline]
    fn hand_over(&mut self) {
        if self.attendants == 0 {
            self.announce();
        }
        if self.owes_look || self.tasks.any_ready() {
            self.look_once_more();
        }
        self.wake_other_threads();
    }

    #[inline]
    fn announce(&mut self) {
        let threshold = self.helper_threshold();
        let heeds_stalls = !self.grace.is_running() || threshold == Urgency::Routine;
        if self.announced != Some((threshold, heeds_stalls)) {
            self.announced = Some((threshold, heeds_stalls));
            self.owes_look |= self.engine.bell.leave(threshold, heeds_stalls);
        }
    }

    #[inline(never)]
    fn look_once_more(&mut self) {
        self.owes_look = true;
        if self.role == Role::Application
            && !self.catch_up()
            && self.attendants == 0
            && self.begin_grace()
        {
            self.engine.bell.wake_helper();
        }
        if self.attendants == 0 {
            self.announce();
            self.owes_look &= !self.is_excused();
        }
        if self.owes_look && self.failure.is_none() {
            match self.attendants {
                0 => self.engine.bell.wake_helper(),
                _ => self.engine.bell.wake(Urgency::Routine),
            }
        }
    }

    #[inline(never)]
    fn drop_litter(&mut self) {
        // A destructor may wait for one of the library's threads.
        if IS_LIBRARY_THREAD.get() {
            return;
        }
        for item in std::mem::take(&mut self.litter) {
            // The caller may have just lent a buffer that no request owns yet, which unwinding would free. The panic has
            // been printed, and belongs to a request that was dropped long ago.
            let run = || {
                std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| drop(item)))
                    .map_err(std::mem::forget)
            };
            let _ = self.unlocked(run);
        }
    }
}

impl Drop for EngineGuard<'_> {
    #[inline]
    fn drop(&mut self) {
        self.hand_over();
        if !self.litter.is_empty() && self.role == Role::Application {
            self.drop_litter();
        }
    }
}

#[cold]
pub(crate) fn out_of_memory(what: &str, bytes: u64) -> Error {
    Error::new(
        ErrorKind::LimitExceeded,
        format!("out of memory: cannot allocate {bytes} bytes for {what}"),
    )
}
