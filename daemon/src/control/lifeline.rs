//! How a daemon for one job learns that whoever started it has gone.
//!
//! The lifeline may cross the network, as an `ssh` session or a scheduler's task's socket, and then an outage can break
//! it while the launcher lives. So only a lifeline that was closed on purpose ends a job.

use std::fs::File;
use std::io;
use std::os::fd::OwnedFd;

use rankwire_sys::limits::spawn_thread;
use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::WorkerEvent;
use crate::mailbox::Mailbox;

/// When a session ends, the server closes the daemon's input and its output, but not in one step.
const SESSION_END_TIME: Timespec = Timespec { tv_sec: 0, tv_nsec: 250_000_000 };

pub(super) fn watch(
    lifeline: OwnedFd,
    session_output: Option<OwnedFd>,
    mailbox: Mailbox<WorkerEvent>,
) -> io::Result<()> {
    let watch = move || {
        let is_broken = io::copy(&mut File::from(lifeline), &mut io::sink()).is_err();
        if is_broken || session_output.is_some() {
            mailbox.send(WorkerEvent::LifelineInDoubt);
        }
        if !is_broken && !session_output.is_some_and(|output| loses_its_reader(&output)) {
            mailbox.send(WorkerEvent::LifelineClosed);
        }
    };
    spawn_thread("lifeline", watch).map(drop)
}

fn loses_its_reader(output: &OwnedFd) -> bool {
    let closing = &mut [PollFd::new(output, PollFlags::empty())];
    rustix::io::retry_on_intr(|| poll(closing, Some(&SESSION_END_TIME))) == Ok(1)
}
