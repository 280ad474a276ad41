//! A rank's dealings with its launcher. A program on its own has none until it wants its job to grow.

use std::io;
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Duration;

use parking_lot::Mutex;
use rankwire_device::join::{ControlSocket, Joined, RankMessage, WorldTraits};
use rankwire_device::{BoardField, Urgency};

use super::engine::{Engine, Host};
use crate::error::{Error, ErrorKind, Result};

/// How long a program outlasts its connection to the daemon, as when a signal has ended the wrapper that started it.
const HANG_UP_GRACE: Duration = Duration::from_secs(1);

/// What a rank has of its launcher if the launcher did not start it: a program on its own, or a task of `srun`.
pub(super) struct Adoption {
    control_socket: Arc<ControlSocket>,
    /// Gives the launcher's exit code.
    waiter: Mutex<Option<JoinHandle<i32>>>,
}

impl Engine {
    pub fn control_socket(&self) -> Option<&Arc<ControlSocket>> {
        match &self.host {
            Host::Launcher { control_socket, .. } => Some(control_socket),
            Host::Process(_) => self.adoption.get().map(|adoption| &adoption.control_socket),
        }
    }

    /// `None` unless a launcher started the rank.
    pub fn traits(&self) -> Option<&WorldTraits> {
        if let Host::Launcher { traits, .. } = &self.host { Some(traits) } else { None }
    }

    /// Does nothing where there is no launcher, or it has gone.
    pub fn tell_launcher(&self, message: &RankMessage) {
        if let Some(control_socket) = self.control_socket()
            && !self.is_forked()
            && let Err(error) = control_socket.send(message)
        {
            log::debug!("cannot reach the daemon: {error}");
        }
    }

    /// For a rank in a container. The kernel kills other ranks when their daemon dies, but drops that signal for the first
    /// process of a PID namespace. And a container's runtime may have put the rank in a process group of its own.
    pub fn exit_with_daemon(&self) -> Result<()> {
        let Some(control_socket) = self.control_socket() else { return Ok(()) };
        let wait_for_hang_up = control_socket.hang_up_waiter().map_err(no_thread)?;
        self.enter_as_helper().state.callers.passive_threads += 1;
        let waiter = super::helper::spawn("rankwire-daemon", move || {
            if wait_for_hang_up() {
                std::thread::sleep(HANG_UP_GRACE);
                rankwire_sys::process::exit_at_once(1);
            }
        });
        waiter.map(drop).map_err(no_thread)
    }

    /// For a task of `srun`, which its daemon does not kill: the process exits with the job's code when the job ends.
    pub fn exit_with_job(self: &Arc<Self>) -> Result<()> {
        let Some(control_socket) = self.control_socket().cloned() else { return Ok(()) };
        let wait_for_hang_up = control_socket.hang_up_waiter().map_err(no_thread)?;
        self.enter_as_helper().state.callers.passive_threads += 1;
        let engine = self.clone();
        let waiter = super::helper::spawn("rankwire-launch", move || {
            if wait_for_hang_up() { engine.end_with_job() } else { 0 }
        });
        let waiter = Mutex::new(Some(waiter.map_err(no_thread)?));
        self.adoption.get_or_init(|| Adoption { control_socket, waiter });
        Ok(())
    }

    /// Ends the process, unless it is exiting already or has finished its part in a job that has not failed.
    fn end_with_job(&self) -> i32 {
        let told = self.board().get(BoardField::TaskExit).checked_sub(1).map(|code| code as i32);
        // While this is held, `end_adoption` waits, so the process cannot be cut off halfway through its exit.
        let waiter = self.adoption.wait().waiter.lock();
        let code = told.unwrap_or(0);
        if waiter.is_none()
            || told == Some(0)
            || told.is_none() && self.enter_as_helper().state.has_left
        {
            // The launcher may have gone before it could end this wait.
            self.board().set(BoardField::FinalizeWaitEnded, 1);
            self.bell.wake(Urgency::Routine);
            return code;
        }
        if told.is_none() {
            let line = format!("error: rank {} has lost its daemon, and ends\n", self.rank);
            let _ = rustix::io::write(rustix::stdio::stderr(), line.as_bytes());
        }
        rankwire_sys::process::exit_at_once(told.unwrap_or(1))
    }

    /// Makes a program on its own the rank that it has `joined` as. `wait` gives the launcher's code when that has ended.
    ///
    /// A launcher kills the ranks that it started if the job fails. This one is spared, and its calls fail instead.
    pub fn be_adopted(
        self: &Arc<Self>,
        joined: Joined,
        wait: impl FnOnce() -> i32 + Send + 'static,
    ) -> Result<()> {
        let (engine, control_socket) = (self.clone(), Arc::new(joined.control_socket));
        self.segment.set_daemon_bell(joined.daemon_bell);
        self.exit_if_descriptors_close();
        let mut guard = self.enter()?;
        guard.endpoint().decline_loans(control_socket.clone());
        let waiter = super::helper::spawn("rankwire-launch", move || {
            let code = wait();
            // If the program has closed its descriptors, that is the cause to give.
            let _ = engine.control_socket().map(|socket| socket.check());
            let message = format!(
                "the job has ended with code {code}, for the reason that its launcher gave above"
            );
            engine.enter_as_helper().operations.close(Error::new(ErrorKind::Closed, message));
            code
        });
        let waiter = Mutex::new(Some(waiter.map_err(no_thread)?));
        guard.state.callers.passive_threads += 1;
        self.adoption.get_or_init(|| Adoption { control_socket, waiter });
        Ok(())
    }

    pub fn is_adopted(&self) -> bool {
        self.adoption.get().is_some()
    }

    /// Waits, in a process that is exiting with `code`, for a launcher that did not start it to see the job to its end. Gives
    /// the code that the process should have, which is the job's unless it has failed itself.
    pub fn end_adoption(&self, code: i32) -> i32 {
        let adoption = self.adoption.get().filter(|_| !self.is_forked());
        let Some(waiter) = adoption.and_then(|adoption| adoption.waiter.lock().take()) else {
            return code;
        };
        // A task that has closed its socket cannot hear of the job's end.
        if matches!(&self.host, Host::Launcher { control_socket, .. } if control_socket.check().is_err())
        {
            return code;
        }
        // The parent of a process sees only the lowest byte.
        let code = code & 0xff;
        self.tell_launcher(&RankMessage::Exiting(code));
        let of_job = waiter.join().unwrap_or(1);
        if code == 0 { of_job } else { code }
    }

    /// Gets ready for peers in other worlds, to which even a world on one node may be lent connections.
    pub fn expect_other_worlds(self: &Arc<Self>) -> Result<()> {
        self.start_watcher().map_err(no_thread)
    }
}

fn no_thread(error: io::Error) -> Error {
    Error::new(ErrorKind::Startup, format!("cannot start a thread: {error}"))
}
