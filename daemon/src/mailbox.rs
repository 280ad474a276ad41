//! What the daemon's and the launcher's poll loops share: waiting, and messages from other threads.

use std::io;
use std::sync::Arc;
use std::time::Instant;

use crossbeam::channel::{self, Receiver, Sender, TrySendError};
use mio::{Events, Poll, Waker};

const CAPACITY: usize = 256;

/// Waits for events until `deadline`. A signal ends the wait early, with no event.
pub fn poll_until(
    poll: &mut Poll,
    events: &mut Events,
    deadline: Option<Instant>,
) -> io::Result<()> {
    match poll.poll(events, deadline.map(|at| at.saturating_duration_since(Instant::now()))) {
        Err(error) if error.kind() == io::ErrorKind::Interrupted => Ok(()),
        other => other,
    }
}

/// The sending side. Clones lead to the same loop.
pub struct Mailbox<T> {
    sender: Sender<T>,
    waker: Arc<Waker>,
}

impl<T> Mailbox<T> {
    /// A mailbox, and the receiver that the loop drains when `waker` fires.
    pub fn new(waker: Arc<Waker>) -> (Mailbox<T>, Receiver<T>) {
        let (sender, receiver) = channel::bounded(CAPACITY);
        (Mailbox { sender, waker }, receiver)
    }

    /// Waits for room, and wakes the loop. If the loop has ended, nobody needs the note.
    pub fn send(&self, note: T) {
        if self.sender.send(note).is_ok() {
            let _ = self.waker.wake();
        }
    }

    /// As [`Mailbox::send`], but gives the note back if there is no room.
    pub(crate) fn try_send(&self, note: T) -> Result<(), T> {
        if let Err(TrySendError::Full(note)) = self.sender.try_send(note) {
            return Err(note);
        }
        if let Err(error) = self.waker.wake() {
            log::error!("cannot wake the control loop: {error}");
        }
        Ok(())
    }
}

impl<T> Clone for Mailbox<T> {
    fn clone(&self) -> Self {
        Mailbox { sender: self.sender.clone(), waker: self.waker.clone() }
    }
}
