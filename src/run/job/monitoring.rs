//! Where the launcher meets its [`Monitor`].

use std::time::SystemTime;

use rankwire_daemon::channel::Channel;
use rankwire_daemon::command_text;
use rankwire_daemon::mailbox::Mailbox;
use rankwire_daemon::protocol::Program;
use rankwire_device::JobShape;

use super::{Args, Contact, Job, Note};
use crate::failure::Result;
use crate::insight::{Finding, Monitor, Target};

pub(super) fn start(
    args: &Args,
    shape: &JobShape,
    programs: &[Program],
    connections: &[(Contact, Channel)],
    notes: Mailbox<Note>,
) -> Result<Monitor> {
    let target = Target {
        shape: shape.clone(),
        command: command_text(programs),
        started: SystemTime::now(),
        key: connections[0].0.key.clone(),
        addresses: connections.iter().map(|(contact, _)| Some(contact.address)).collect(),
    };
    Monitor::start(&args.monitor, target, move |finding| notes.send(Note::Found(finding)))
}

impl Job {
    pub(super) fn take_finding(&mut self, finding: Finding) {
        match finding {
            _ if self.monitor.is_none() || self.verdict.cause().is_some() => {}
            // A rank that waits in `MPI_Finalize` may be on its way out with an error, which is then the cause.
            // If it exits well, a deadlock is found again.
            Finding::Deadlock(_) | Finding::Stall if self.verdict.has_finalized_rank_running() => {
                self.end_finalize_wait();
            }
            Finding::Deadlock(report) => self.verdict.fail(report, 1),
            Finding::Stall => {}
            Finding::Warning(report) => self.output.warn(report),
        }
    }

    /// Comes after [`Job::run`] and before [`Job::release`], while the daemons still hold the end of the trace.
    pub fn finish_monitoring(&mut self) {
        let Some(monitor) = self.monitor.take() else { return };
        let closing = monitor.finish(self.verdict.cause().is_none());
        for failure in closing.failures {
            match self.verdict.cause() {
                None => self.verdict.fail(failure.to_string(), 1),
                Some(_) => self.afterword.push(format!("error: {failure}")),
            }
        }
        self.afterword.extend(closing.remarks);
    }
}
