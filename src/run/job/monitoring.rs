//! Starts the launcher's [`Monitor`], and acts on what it finds.

use std::time::SystemTime;

use rankwire_daemon::channel::SecureChannel;
use rankwire_daemon::command_text;
use rankwire_daemon::mailbox::Mailbox;
use rankwire_daemon::protocol::ProgramSpec;
use rankwire_device::JobShape;

use super::{Args, DaemonContact, Launcher, LauncherEvent};
use crate::failure::Result;
use crate::insight::{Finding, JobInfo, Monitor};

pub(super) fn start(
    args: &Args,
    shape: &JobShape,
    programs: &[ProgramSpec],
    connections: &[(DaemonContact, SecureChannel)],
    mailbox: Mailbox<LauncherEvent>,
) -> Result<Monitor> {
    let target = JobInfo {
        shape: shape.clone(),
        command: command_text(programs),
        started: SystemTime::now(),
        key: connections[0].0.key.clone(),
        addresses: connections.iter().map(|(contact, _)| Some(contact.identity.address)).collect(),
    };
    Monitor::start(&args.monitor, target, move |finding| {
        mailbox.send(LauncherEvent::Found(finding))
    })
}

impl Launcher {
    pub(super) fn take_finding(&mut self, finding: Finding) {
        match finding {
            _ if self.monitor.is_none() || self.exit.has_cause() => {}
            // A rank that waits in `MPI_Finalize` may be on its way out with an error, which is then the cause.
            // If it exits well, a deadlock is found again.
            Finding::Deadlock(_) | Finding::Stall if self.exit.has_finalized_rank_running() => {
                self.end_finalize_waits(|job, ranks| job.exit.has_rank_in_finalize(ranks));
            }
            // The others may be waiting for a session that such a rank opens next. If it exits instead, it is blamed.
            Finding::Stall if self.exit.has_finalizing_rank() => {
                self.end_finalize_waits(|job, ranks| job.exit.has_rank_in_finalize(ranks));
            }
            Finding::Deadlock(report) if self.has_interactive_debugger() => {
                self.warn_of_deadlock(report)
            }
            Finding::Deadlock(report) => self.exit.fail(report, 1),
            Finding::Stall => {}
            Finding::Warning(report) => self.output.warn(report),
        }
    }

    /// Comes between [`Launcher::run`] and [`Launcher::release`], while the daemons still hold the end of the trace.
    pub fn finish_monitoring(&mut self) {
        let Some(monitor) = self.monitor.take() else { return };
        let closing = monitor
            .finish(!self.exit.has_cause(), &self.shape, |rank| self.exit.has_run_here(rank));
        for failure in closing.failures {
            match self.exit.has_cause() {
                false => self.exit.fail(failure.to_string(), 1),
                true => self.final_messages.push(format!("error: {failure}")),
            }
        }
        self.final_messages.extend(closing.remarks);
    }
}
