//! What becomes of a rank whose program closes the library's descriptors.
//!
//! The rank can no longer reach its daemon, and whatever it did next might go to one of the program's files. So it notes
//! the cause on its board, where the daemon reads it, and exits. The loss is found at a descriptor's next use, or by the
//! helper, which the daemon wakes when the rank's socket closes.

use rankwire_device::{Board, BoardField};
use rankwire_sys::descriptor::{CLOSED_BY_PROGRAM, on_loss};
use rankwire_sys::process::{exit_at_once, fork_generation};

use super::engine::{Engine, EngineGuard, Host};
use crate::error::{Error, ErrorKind};

impl Engine {
    /// For a process's own rank, once it has a daemon.
    pub fn exit_if_descriptors_close(&self) {
        let (board, generation) = (self.board().clone(), fork_generation());
        let is_adopted =
            matches!(self.host, Host::Process(_) | Host::Launcher { is_task: true, .. });
        on_loss(move || {
            if fork_generation() != generation || board.get(BoardField::MayCloseDescriptors) != 0 {
                return;
            }
            // The daemon of an adopted rank does not see it exit, so it would not look at the board in time.
            if is_adopted {
                let line = format!("error: the program has {CLOSED_BY_PROGRAM}\n");
                let _ = rustix::io::write(rustix::stdio::stderr(), line.as_bytes());
            } else {
                board.set(BoardField::ClosedDescriptors, Board::CLOSED_DESCRIPTORS);
            }
            exit_at_once(1)
        });
    }

    /// The rank has left its job, or the program has reason to think so.
    pub fn allow_closing_descriptors(&self) {
        self.board().set(BoardField::MayCloseDescriptors, 1);
    }
}

impl EngineGuard<'_> {
    /// For the helper. A rank that was allowed to close its descriptors lives on, and its calls fail.
    pub(super) fn check_descriptors(&mut self) {
        if self.engine.board().get(BoardField::HasEnded) != 0
            && let Some(Err(error)) = self.engine.control_socket().map(|socket| socket.check())
        {
            self.operations.close(Error::new(ErrorKind::Closed, error.to_string()));
        }
    }
}
