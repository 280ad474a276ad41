//! The library's own threads: the helper, which keeps transfers moving while the application is outside the library;
//! the watcher, which tells it of lent connections; and the workers that carry out file calls.

use std::io;
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use rankwire_device::join::RankMessage;
use rankwire_device::{BoardField, Segment, Urgency};
use rankwire_report::Notice;
use rankwire_sys::affinity::CpuMask;
use rankwire_sys::limits::spawn_within_limit;
use rankwire_sys::thread::ThreadMark;

use super::driver::Driver;
use super::engine::{Engine, EngineGuard, Host, IS_LIBRARY_THREAD, State};
use super::wakeups::Sleep;
use crate::error::{Error, ErrorKind, Result};
use crate::transport::{Alert, Watch};

/// The next part of a transfer is usually this close, and staying awake for it saves the peer a system call.
const LINGER: Duration = Duration::from_micros(100);
const STACK_BYTES: usize = 256 << 10;

/// What the helper thread remembers between its sleeps.
#[derive(Default)]
struct Helper {
    /// The number of the daemon's last request for a report.
    answered: u64,
    preempts: bool,
}

impl Helper {
    /// While the rank serves windows, a peer waits for the helper, so it must not wait for the application's time
    /// slice to end.
    fn set_preempting(&mut self, preempts: bool) {
        match (std::mem::replace(&mut self.preempts, preempts), preempts) {
            (false, true) => rankwire_sys::thread::resume_preempting(),
            (true, false) => rankwire_sys::thread::never_preempt(),
            _ => {}
        }
    }
}

pub(super) fn spawn<T: Send + 'static>(
    name: &str,
    run: impl FnOnce() -> T + Send + 'static,
) -> io::Result<JoinHandle<T>> {
    let wider_mask = wider_mask();
    // The thread inherits the signal mask, so that it never takes the application's signals.
    rankwire_sys::thread::with_signals_blocked(|| {
        let start = move || {
            // If this fails, the thread keeps the mask that it inherited.
            let _ = wider_mask.as_ref().map(CpuMask::apply);
            IS_LIBRARY_THREAD.set(true);
            run()
        };
        spawn_within_limit(name, STACK_BYTES, |builder| builder.spawn(start))
    })
}

/// The CPUs that the job may use on this node, if the launcher bound this rank to one CPU and nobody has changed that.
/// On that one CPU, the helper would have to wait for the application's computing to pause.
fn wider_mask() -> Option<CpuMask> {
    let (of_rank, of_job) = super::node_cpus::binding()?;
    let own = CpuMask::of_this_thread().ok()?;
    (own.count() == 1 && of_rank == own).then_some(of_job)
}

impl Engine {
    /// `single_caller` is the application's promise that only its main thread calls the library.
    pub fn start(
        segment: Segment,
        rank: u32,
        host: Host,
        single_caller: bool,
    ) -> Result<Arc<Self>> {
        let engine = Arc::new(Self::new(segment, rank, host, single_caller));
        if engine.control_socket().is_some() {
            engine.exit_if_descriptors_close();
        }
        let has_remote_peers =
            engine.segment.ranks().len() < engine.placement().ranks().end as usize;
        let watching = if has_remote_peers { engine.start_watcher() } else { Ok(()) };
        watching.and_then(|()| engine.start_helper()).map_err(|error| {
            let message = format!("rank {rank} cannot start its helper thread: {error}");
            Error::new(ErrorKind::Startup, message)
        })?;
        Ok(engine)
    }

    fn start_helper(self: &Arc<Self>) -> io::Result<()> {
        let engine = self.clone();
        *self.helper.lock() = Some(spawn("rankwire-helper", move || {
            rankwire_sys::thread::never_preempt();
            let mut helper = Helper::default();
            while engine.help(&mut helper) {}
        })?);
        Ok(())
    }

    /// Does nothing for a rank that has a watcher, or that will be lent no connection.
    pub(super) fn start_watcher(self: &Arc<Self>) -> io::Result<()> {
        let (engine, mut guard) = (self.clone(), self.enter_as_helper());
        let may_borrow = self.placement().settings().lent_connections > 0 && !guard.state.has_left;
        let is_wanted = may_borrow && !guard.endpoint().accepts_loans();
        let Some(control_socket) = self.control_socket().filter(|_| is_wanted) else {
            return Ok(());
        };
        let watch = Arc::new(Watch::new()?);
        guard.endpoint().accept_loans(control_socket.clone(), watch.clone());
        guard.state.callers.passive_threads += 1;
        let watcher = spawn("rankwire-watch", move || {
            rankwire_sys::thread::preempt_promptly();
            while let Some(alert) = watch.wait() {
                match alert {
                    // An urgent notice would stay in the bell, and have the helper empty the socket into unmatched
                    // memory as soon as the sleeper had its message.
                    Alert::SocketReady if engine.is_asleep() => engine.bell.wake(Urgency::Routine),
                    Alert::SocketReady => engine.bell.wake(Urgency::Stalled),
                    // The helper would wait for the application's time slice to end.
                    Alert::HeldWrites => engine.enter_as_helper().endpoint().write_held_messages(),
                }
            }
        });
        watcher.map(drop)
    }

    /// Works until there is nothing to do, then sleeps. False once the engine is closed.
    fn help(&self, helper: &mut Helper) -> bool {
        let mut idle_since = None;
        loop {
            let lingers = idle_since.is_none_or(|since: Instant| since.elapsed() < LINGER);
            let sleep = (!lingers).then(|| Sleep::announce_for_helper(&self.bell));
            let mut guard = self.enter_as_helper();
            let State { driver, wakeups, .. } = &mut *guard.state;
            let work = driver.endpoint.work();
            let caught_up = wakeups.help(driver);
            let moved = caught_up == Some(false) || driver.endpoint.work() != work;
            helper.set_preempting(driver.endpoint.serves_windows);
            guard.check_descriptors();
            guard.answer_daemon(&mut helper.answered);
            if guard.operations.failure().is_some() {
                return false;
            }
            // A thread that has yielded to computing cannot be woken, as one that sleeps can.
            let expects_more =
                !helper.preempts && caught_up.is_some() && guard.operations.unfinished() > 0;
            let Driver { tasks, endpoint, drain_delay, .. } = &mut guard.state.driver;
            let until_overdue = tasks.chase_user_steps(&mut endpoint.protocol.operations);
            let timeout = drain_delay.time_left().into_iter().chain(until_overdue).min();
            if sleep.is_some() && !moved && caught_up.is_some() {
                guard.endpoint().note_sleep(true);
            }
            drop(guard);
            match sleep {
                _ if moved => idle_since = None,
                Some(sleep) => {
                    sleep.wait_as_helper(&self.bell, timeout);
                    return true;
                }
                None if expects_more => {
                    idle_since.get_or_insert_with(Instant::now);
                    std::thread::yield_now();
                }
                None => idle_since = Instant::now().checked_sub(LINGER),
            }
        }
    }
}

impl EngineGuard<'_> {
    /// Sends a report if the daemon has asked for one since the request that was `answered`.
    fn answer_daemon(&mut self, answered: &mut u64) {
        let engine = self.engine;
        let ask = engine.board().get(BoardField::ReportWanted);
        if std::mem::replace(answered, ask) != ask && self.operations.failure().is_none() {
            let notice = Notice::Report { ask, report: self.report() };
            self.unlocked(|| engine.tell_launcher(&RankMessage::Insight(notice.encode())));
        }
    }
}

/// Stands for a thread of the library's own that completes background operations, and may block in calls for them.
pub(crate) struct Worker {
    engine: Arc<Engine>,
    entry: usize,
}

impl Worker {
    /// Comes before the thread is spawned, so that the rank is never taken for stuck in between.
    pub fn expect(engine: &Arc<Engine>) -> Result<Self> {
        let entry = engine.enter()?.state.callers.workers.insert(None);
        Ok(Self { engine: engine.clone(), entry })
    }

    /// The first thing that the thread does.
    pub fn arrive(&self) {
        IS_LIBRARY_THREAD.set(true);
        if let Ok(mut guard) = self.engine.enter() {
            guard.state.callers.workers[self.entry] = Some(ThreadMark::current());
        }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        if let Ok(mut guard) = self.engine.enter() {
            guard.state.callers.workers.remove(self.entry);
        }
    }
}
