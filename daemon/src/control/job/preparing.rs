//! Gets a job's programs ready. Searching for a program and syncing a staged copy can block on a file system, so
//! both happen on threads.

use std::collections::BTreeSet;

use rankwire_link::describe;
use rankwire_sys::limits::spawn_thread;

use super::{JobPhase, NodeJob};
use crate::control::programs::{LocalProgram, staging_failure};
use crate::control::{NodeContext, WorkerEvent};
use crate::protocol::JobEvent;
use crate::staging::StagingFile;

impl NodeJob {
    pub(super) fn locate_programs(&mut self, host: &NodeContext) {
        let needed: BTreeSet<usize> = self.ranks.iter().map(|rank| rank.program).collect();
        let (launch, node, mailbox) =
            (self.launch.clone(), host.node_name.clone(), host.mailbox.clone());
        self.spawn_worker(host, move || {
            for index in needed {
                let outcome =
                    LocalProgram::locate(&launch, &launch.programs[index], &node).map(Box::new);
                mailbox.send(WorkerEvent::Program { job: launch.shape.id, index, outcome });
            }
        });
    }

    /// Takes the next piece of a program; an empty one is the last.
    pub(super) fn stage(&mut self, index: usize, piece: &[u8], host: &NodeContext) {
        let Some(slot) = self.programs.get_mut(index) else { return };
        let program = &self.launch.programs[index];
        if let Some(mut local) = slot.take_if(|_| piece.is_empty()) {
            let (job, program) = (self.id(), program.clone());
            let (node, mailbox) = (host.node_name.clone(), host.mailbox.clone());
            self.spawn_worker(host, move || {
                let outcome = match local.staging_file.take().map(StagingFile::finish) {
                    Some(Err(error)) => Err(staging_failure(&program, &node, &error)),
                    _ => Ok(Box::new(local)),
                };
                mailbox.send(WorkerEvent::Program { job, index, outcome });
            });
        } else if let Some(LocalProgram { staging_file: Some(staging_file), .. }) = slot
            && let Err(error) = staging_file.append(piece)
        {
            self.fail(staging_failure(program, &host.node_name, &error));
        }
    }

    /// Takes a program from the thread that worked on it.
    pub fn take_program(&mut self, index: usize, outcome: Result<Box<LocalProgram>, String>) {
        if self.phase != JobPhase::Preparing {
            return;
        }
        let local = match outcome {
            Ok(local) => self.programs[index].insert(*local),
            Err(message) => return self.fail(message),
        };
        if local.staging_file.is_some() {
            return self.connection.send(&JobEvent::Missing(index as u32));
        }
        let is_here = |index: usize| {
            self.programs[index].as_ref().is_some_and(|local| local.staging_file.is_none())
        };
        if self.ranks.iter().all(|rank| is_here(rank.program)) {
            self.connection.send(&JobEvent::Prepared);
        }
    }

    fn spawn_worker(&mut self, host: &NodeContext, work: impl FnOnce() + Send + 'static) {
        if let Err(error) = spawn_thread("programs", work) {
            let (node, cause) = (&host.node_name, describe(&error));
            self.fail(format!("node {node} cannot start a thread: {cause}"));
        }
    }
}
