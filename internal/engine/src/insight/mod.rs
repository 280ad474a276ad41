//! What a rank says about itself: reports for `why`, `top` and the deadlock proof, and its trace.
//!
//! Nothing here runs on the fast path unless the job is traced.

mod deadlock_watcher;
mod report;
mod tracer;

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

pub(crate) use deadlock_watcher::DeadlockWatcher;
use rankwire_device::join::RankMessage;
use rankwire_device::{Gauge, Segment};
use rankwire_report::Notice;
use slab::Slab;
pub(crate) use tracer::Tracer;

use crate::Comm;
use crate::matcher::ANY_PEER;
use crate::progress::{EngineGuard, State};

/// Tells apart the threads that are alive. Unlike `ThreadId`, it costs nothing to get, on any thread.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ThreadMark(usize);

impl ThreadMark {
    #[inline]
    pub fn current() -> Self {
        Self(rankwire_sys::thread::thread_pointer())
    }
}

/// The part of the engine's state that exists only to be reported.
pub(crate) struct Observed {
    pub tracer: Option<Arc<Tracer>>,
    /// The peer of the first operation to complete since waiting time was last charged.
    waker: u32,
    /// While any thread waits: up to when that time has been charged.
    charged_until: Option<Instant>,
    waited: Duration,
    joined: Instant,
    /// The thread that a promise of a single caller is about.
    pub main_thread: ThreadMark,
    /// The library's own threads that make calls, as the application's do.
    /// Each is entered before it is spawned, and marked once it runs.
    workers: Slab<Option<ThreadMark>>,
    answered_ask: u64,
}

impl Observed {
    pub fn new(segment: &Segment, rank: u32) -> Self {
        Self {
            tracer: Tracer::new(segment, rank).map(Arc::new),
            waker: ANY_PEER,
            charged_until: None,
            waited: Duration::ZERO,
            joined: Instant::now(),
            main_thread: ThreadMark::current(),
            workers: Slab::new(),
            answered_ask: 0,
        }
    }

    /// Notes that something from `peer` may end a wait.
    #[inline]
    pub fn heard_from(&mut self, peer: u32) {
        self.waker = if self.waker == ANY_PEER { peer } else { self.waker };
    }
}

/// Waiting is timed from the end of a call's spin, so a quick answer costs no look at the clock.
impl State {
    /// Called whenever a waiting thread is about to yield or sleep.
    pub fn note_waiting(&mut self, now: Instant) {
        if self.observed.charged_until.is_none() {
            (self.observed.charged_until, self.observed.waker) = (Some(now), ANY_PEER);
        } else if self.observed.waker != ANY_PEER {
            self.charge_waiting(now);
        }
    }

    /// Called when a call that has yielded or slept returns.
    pub fn note_return(&mut self) {
        self.charge_waiting(Instant::now());
        self.observed.charged_until.take_if(|_| self.blocked.is_empty());
    }

    fn charge_waiting(&mut self, now: Instant) {
        let Some(since) = self.observed.charged_until.replace(now) else { return };
        self.observed.waited += now - since;
        if let Some(route) =
            self.routes.get_mut(std::mem::replace(&mut self.observed.waker, ANY_PEER))
        {
            route.waited += now - since;
        }
    }
}

impl EngineGuard<'_> {
    /// Called on the helper thread whenever it is woken.
    pub fn answer_observers(&mut self) {
        let ask = self.board.word(Gauge::ReportWanted).load(Ordering::SeqCst);
        if std::mem::replace(&mut self.observed.answered_ask, ask) != ask && self.failure.is_none()
        {
            let (engine, report) = (self.engine, self.report());
            self.unlocked(|| {
                engine.tell_launcher(&RankMessage::Insight(Notice::Report { ask, report }.encode()))
            });
        }
    }

    /// Tells the launcher what only the end of a rank shows.
    pub fn send_final_report(&mut self, finished_well: bool) {
        let notice = Notice::Final(self.final_report(finished_well));
        self.engine.tell_launcher(&RankMessage::Insight(notice.encode()));
    }
}

/// Stands for a thread of the library's own that completes external operations, and may block in calls for them.
pub(crate) struct Worker {
    comm: Comm,
    entry: usize,
}

impl Worker {
    /// Comes before the thread is spawned, so that the rank is never taken for stuck in between.
    pub fn expect(comm: &Comm) -> crate::Result<Self> {
        Ok(Self { entry: comm.engine().enter()?.observed.workers.insert(None), comm: comm.clone() })
    }

    /// The first thing that the thread does.
    pub fn arrive(&self) {
        crate::progress::mark_library_thread();
        if let Ok(mut state) = self.comm.engine().enter() {
            state.observed.workers[self.entry] = Some(ThreadMark::current());
        }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        if let Ok(mut state) = self.comm.engine().enter() {
            state.observed.workers.remove(self.entry);
        }
    }
}
