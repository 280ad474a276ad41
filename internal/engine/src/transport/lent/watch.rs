//! How a rank hears of its sockets while none of its threads polls them. A socket cannot ring the bell, so the watcher
//! thread does that for it.
//!
//! To watch a socket all the time would cost a wake-up for every message. So the watcher is in one of two states:
//!
//! | state | it waits for | it changes when |
//! |---|---|---|
//! | watching | the sockets | one is ready, and it has rung the bell |
//! | resting | its timers | nobody has polled for [`REST`], or the rank asks it to watch |
//!
//! Either way a ready socket is served in the end. A request to watch only makes that sooner.

use std::io;
use std::os::fd::AsFd;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rankwire_sys::descriptor::CheckedFd;
use rankwire_sys::socket::Socket;
use rankwire_sys::sync::signal_eventfd;
use rankwire_sys::timer::Timer;
use rustix::event::{EventfdFlags, PollFd, PollFlags, eventfd, poll};

/// A rest ends between half of this and all of it after the last poll. A rank that keeps polling keeps putting that off,
/// which costs far less than the watcher's wake-up.
const REST: Duration = Duration::from_millis(10);
/// Likewise for the timer after a request, unless that allows longer. A call that follows sooner spares the wake-up.
pub(super) const SOON: Duration = Duration::from_micros(160);
/// The same for a rank that only may be asked to serve a window. To put the timer off as often as [`SOON`] needs would
/// add a tenth to each of its round trips.
pub(super) const SOON_FOR_WINDOWS: Duration = Duration::from_micros(640);

/// What the watcher has found.
pub(crate) enum Alert {
    SocketReady,
    /// Messages are held back, and no call has followed them.
    HeldWrites,
}

pub(crate) struct Watch {
    timer: Timer,
    /// Always set while the watcher rests.
    rest: Timer,
    /// An eventfd, which has the watcher look at these fields again.
    changed: CheckedFd,
    sockets: Mutex<Vec<(Socket, PollFlags)>>,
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
            rest: Timer::new()?,
            changed: CheckedFd::high(eventfd(0, EventfdFlags::CLOEXEC | EventfdFlags::NONBLOCK)?),
            sockets: Mutex::default(),
            is_watching: AtomicBool::new(true),
            is_wanted: AtomicBool::new(false),
            holds_writes: AtomicBool::new(false),
            is_closed: AtomicBool::new(false),
        })
    }

    /// The watcher's wait. `None` once the rank has left, or the program has closed these descriptors.
    pub fn wait(&self) -> Option<Alert> {
        while !self.is_closed.load(SeqCst) {
            let is_watching = self.is_watching.load(SeqCst);
            let sockets = if is_watching { self.sockets.lock().clone() } else { Vec::new() };
            let own = [self.changed.unchecked().as_fd(), self.timer.as_fd(), self.rest.as_fd()];
            let mut polled = Vec::from(own.map(|it| PollFd::from_borrowed_fd(it, PollFlags::IN)));
            polled.extend(sockets.iter().map(|(socket, events)| PollFd::new(socket, *events)));
            // After a failure nothing is ready, and the loop tries again.
            let _ = poll(&mut polled, None);
            let is_ready = |entry: &PollFd| !entry.revents().is_empty();
            if is_ready(&polled[0]) {
                let _ = rustix::io::read(self.changed.get().ok()?, &mut [0; 8]);
            }
            if is_ready(&polled[2]) && self.rest.take().ok()? {
                self.is_watching.store(true, SeqCst);
            }
            if is_ready(&polled[1]) && self.timer.take().ok()? {
                self.is_watching.fetch_or(self.is_wanted.swap(false, SeqCst), SeqCst);
                if self.holds_writes.load(SeqCst) {
                    return Some(Alert::HeldWrites);
                }
            }
            if polled[own.len()..].iter().any(is_ready) {
                // A thread that has just found this true is about to sleep, and the bell that follows wakes it.
                self.is_watching.store(false, SeqCst);
                self.rest.set(REST);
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
    /// While writes are held back: for how long they may be.
    hold: Duration,
    rest_put_off_at: Instant,
}

impl WatchRequests {
    pub fn new(watch: Arc<Watch>) -> Self {
        Self { watch, timer_due_at: None, hold: SOON, rest_put_off_at: Instant::now() }
    }

    pub fn set_sockets(&self, sockets: Vec<(Socket, PollFlags)>) {
        *self.watch.sockets.lock() = sockets;
        if self.watch.is_watching.load(SeqCst) {
            signal_eventfd(&self.watch.changed);
        }
    }

    #[inline]
    pub fn note_poll(&mut self) {
        let now = Instant::now();
        if now > self.rest_put_off_at + REST / 2 && !self.watch.is_watching.load(Relaxed) {
            self.watch.rest.set(REST);
            self.rest_put_off_at = now;
        }
    }

    /// For a thread that has announced its sleep.
    pub fn watch_now(&self) {
        if !self.watch.is_watching.swap(true, SeqCst) {
            signal_eventfd(&self.watch.changed);
        }
    }

    pub fn watch_within(&mut self, delay: Duration) {
        if !self.watch.is_watching.load(SeqCst) {
            self.watch.is_wanted.store(true, SeqCst);
            // Writes that are held back already must not be put off.
            self.set_timer(delay, !self.watch.holds_writes.load(Relaxed));
        }
    }

    #[inline]
    pub fn hold_writes(&mut self, longest: Duration) {
        let is_first = !self.watch.holds_writes.load(Relaxed);
        if is_first || longest < self.hold {
            self.watch.holds_writes.store(true, SeqCst);
            self.hold = longest;
            // Nor must a request to watch be put off by more than a near loan's writes would.
            let is_wanted = self.watch.is_wanted.load(Relaxed);
            self.set_timer(if is_wanted { SOON } else { longest }, is_first);
        }
    }

    #[inline]
    pub fn note_written(&self) {
        self.watch.holds_writes.store(false, Relaxed);
    }

    fn set_timer(&mut self, delay: Duration, may_put_off: bool) {
        let now = Instant::now();
        let is_unfit = |due| due > now + delay || (may_put_off && due < now + delay / 2);
        if self.timer_due_at.is_none_or(is_unfit) {
            self.watch.timer.set(delay);
            self.timer_due_at = Some(now + delay);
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

#[cfg(test)]
mod tests {
    use std::io::Write;
    use std::os::fd::OwnedFd;
    use std::os::unix::net::UnixStream;
    use std::sync::mpsc;

    use super::*;

    const NEVER: Duration = Duration::from_secs(3_600);

    /// A watcher, and a wait for its next alert.
    fn start() -> (WatchRequests, impl Fn() -> Alert) {
        let (watch, (sender, alerts)) = (Arc::new(Watch::new().unwrap()), mpsc::sync_channel(0));
        let requests = WatchRequests::new(Arc::clone(&watch));
        std::thread::spawn(move || {
            std::iter::from_fn(|| watch.wait()).try_for_each(|alert| sender.send(alert))
        });
        (requests, move || alerts.recv_timeout(Duration::from_secs(60)).unwrap())
    }

    #[test]
    fn a_rest_ends_once_nobody_polls() {
        let ((mut requests, next_alert), (socket, mut peer)) =
            (start(), UnixStream::pair().unwrap());
        requests.set_sockets(vec![(OwnedFd::from(socket).into(), PollFlags::IN)]);
        peer.write_all(&[1]).unwrap();
        for _ in 0..4 {
            assert!(matches!(next_alert(), Alert::SocketReady));
            requests.note_poll();
        }
    }

    #[test]
    fn writes_are_held_for_the_shortest_time_that_any_allows() {
        for holds in [[NEVER, SOON], [SOON, NEVER]] {
            let (mut requests, next_alert) = start();
            holds.into_iter().for_each(|longest| requests.hold_writes(longest));
            requests.withdraw(Instant::now());
            assert!(matches!(next_alert(), Alert::HeldWrites));
        }
    }
}
