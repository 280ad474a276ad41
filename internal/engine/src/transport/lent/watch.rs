//! How a rank hears of its sockets while none of its threads polls them. A socket cannot ring the bell, so the watcher
//! thread does that for it.
//!
//! To watch a socket all the time would cost a wake-up for every message. So the watcher is in one of two states:
//!
//! | state | it waits for | it changes when |
//! |---|---|---|
//! | watching | the sockets | one is ready, and it has rung the bell |
//! | resting | [`REST`] | nobody has polled for that long, or the rank asks it to watch |
//!
//! Either way a ready socket is served in the end. A request to watch only makes that sooner.

use std::io;
use std::os::fd::OwnedFd;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rankwire_sys::socket::Socket;
use rankwire_sys::sync::signal_eventfd;
use rankwire_sys::timer::Timer;
use rustix::event::{EventfdFlags, PollFd, PollFlags, Timespec, eventfd, poll};

/// Each rest costs a rank that communicates one interruption.
const REST: Duration = Duration::from_millis(5);
/// The timer is due between half of this and all of it after a request. A call that follows sooner spares the wake-up.
const SOON: Duration = Duration::from_micros(160);

/// What the watcher has found.
pub(crate) enum Alert {
    SocketReady,
    /// Messages are held back, and no call has followed them.
    HeldWrites,
}

/// The count of polls at the start of the watcher's rest, and the rest's end. Other alerts do not put that off.
#[derive(Default)]
pub(crate) struct Rest(Option<(u64, Instant)>);

pub(crate) struct Watch {
    timer: Timer,
    /// An eventfd, which has the watcher look at these fields again.
    changed: OwnedFd,
    sockets: Mutex<Vec<(Socket, PollFlags)>>,
    polls: AtomicU64,
    is_watching: AtomicBool,
    /// Whether to watch, and whether to write, once the timer is due.
    is_wanted: AtomicBool,
    holds_writes: AtomicBool,
    is_closed: AtomicBool,
}

impl Watch {
    pub fn new() -> io::Result<Self> {
        Ok(Self {
            timer: Timer::new()?,
            changed: eventfd(0, EventfdFlags::CLOEXEC | EventfdFlags::NONBLOCK)?,
            sockets: Mutex::default(),
            polls: AtomicU64::new(0),
            is_watching: AtomicBool::new(true),
            is_wanted: AtomicBool::new(false),
            holds_writes: AtomicBool::new(false),
            is_closed: AtomicBool::new(false),
        })
    }

    /// The watcher's wait. `None` once the rank has left.
    pub fn wait(&self, Rest(rest): &mut Rest) -> Option<Alert> {
        while !self.is_closed.load(SeqCst) {
            let (polls, now) = (self.polls.load(Relaxed), Instant::now());
            if rest.take_if(|(_, end)| *end <= now).is_some_and(|(before, _)| before == polls) {
                self.is_watching.store(true, SeqCst);
            }
            let is_watching = self.is_watching.load(SeqCst);
            *rest = (!is_watching).then(|| rest.unwrap_or((polls, now + REST)));
            let timeout = rest.and_then(|(_, end)| Timespec::try_from(end - now).ok());
            let sockets = if is_watching { self.sockets.lock().clone() } else { Vec::new() };
            let mut polled = vec![
                PollFd::new(&self.changed, PollFlags::IN),
                PollFd::new(&self.timer, PollFlags::IN),
            ];
            polled.extend(sockets.iter().map(|(socket, events)| PollFd::new(socket, *events)));
            // After a failure nothing is ready, and the loop tries again.
            let _ = poll(&mut polled, timeout.as_ref());
            let is_ready = |entry: &PollFd| !entry.revents().is_empty();
            if is_ready(&polled[0]) {
                let _ = rustix::io::read(&self.changed, &mut [0; 8]);
            }
            if is_ready(&polled[1]) && self.timer.take() {
                self.is_watching.fetch_or(self.is_wanted.swap(false, SeqCst), SeqCst);
                if self.holds_writes.load(SeqCst) {
                    return Some(Alert::HeldWrites);
                }
            }
            if polled[2..].iter().any(is_ready) {
                // A thread that has just found this true is about to sleep, and the bell that follows wakes it.
                self.is_watching.store(false, SeqCst);
                return Some(Alert::SocketReady);
            }
        }
        None
    }
}

/// The rank's requests to its watcher, which are made under the engine's lock.
pub(super) struct WatchRequests {
    watch: Arc<Watch>,
    timer_due_at: Option<Instant>,
}

impl WatchRequests {
    pub fn new(watch: Arc<Watch>) -> Self {
        Self { watch, timer_due_at: None }
    }

    pub fn set_sockets(&self, sockets: Vec<(Socket, PollFlags)>) {
        *self.watch.sockets.lock() = sockets;
        if self.watch.is_watching.load(SeqCst) {
            signal_eventfd(&self.watch.changed);
        }
    }

    #[inline]
    pub fn note_poll(&self) {
        self.watch.polls.store(self.watch.polls.load(Relaxed) + 1, Relaxed);
    }

    /// For a thread that has announced its sleep.
    pub fn watch_now(&self) {
        if !self.watch.is_watching.swap(true, SeqCst) {
            signal_eventfd(&self.watch.changed);
        }
    }

    pub fn watch_soon(&mut self) {
        if !self.watch.is_watching.load(SeqCst) {
            self.watch.is_wanted.store(true, SeqCst);
            // Writes that are held back already must not be put off.
            if !self.watch.holds_writes.load(Relaxed) {
                self.set_timer();
            }
        }
    }

    #[inline]
    pub fn hold_writes(&mut self) {
        if !self.watch.holds_writes.load(Relaxed) {
            self.watch.holds_writes.store(true, SeqCst);
            self.set_timer();
        }
    }

    #[inline]
    pub fn note_written(&self) {
        self.watch.holds_writes.store(false, Relaxed);
    }

    fn set_timer(&mut self) {
        let now = Instant::now();
        if self.timer_due_at.is_none_or(|due| due < now + SOON / 2) {
            self.watch.timer.set(SOON);
            self.timer_due_at = Some(now + SOON);
        }
    }

    /// A thread is polling, and has time to spare the watcher a wake-up.
    pub fn withdraw(&mut self, now: Instant) {
        if !self.watch.holds_writes.load(Relaxed)
            && self.timer_due_at.take().is_some_and(|due| now < due)
        {
            self.watch.is_wanted.store(false, Relaxed);
            self.watch.timer.cancel();
        }
    }
}

impl Drop for WatchRequests {
    fn drop(&mut self) {
        self.watch.sockets.lock().clear();
        self.watch.is_closed.store(true, SeqCst);
        signal_eventfd(&self.watch.changed);
    }
}
