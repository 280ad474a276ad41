//! Gets a job's programs ready. Looking for one and syncing a staged one can wait long for a file system, so they
//! happen on threads.

use std::collections::BTreeSet;

use rankwire_link::describe;

use super::{Job, Phase};
use crate::control::programs::{LocalProgram, staging_failure};
use crate::control::{Host, Note};
use crate::protocol::Event;

impl Job {
    pub(super) fn locate_programs(&mut self, host: &Host) {
        let needed: BTreeSet<usize> = self.ranks.iter().map(|rank| rank.program).collect();
        let (launch, node, notes) =
            (self.launch.clone(), host.node_name.clone(), host.notes.clone());
        self.set_aside(host, move || {
            for index in needed {
                let outcome = LocalProgram::locate(&launch, &launch.programs[index], &node);
                notes.send(Note::Program {
                    job: launch.shape.id,
                    index,
                    outcome: outcome.map(Box::new),
                });
            }
        });
    }

    /// Takes the next piece of a program; an empty one is the last.
    pub(super) fn stage(&mut self, index: usize, piece: &[u8], host: &Host) {
        let Some(slot) = self.programs.get_mut(index) else { return };
        let program = &self.launch.programs[index];
        if let Some(mut local) = slot.take_if(|_| piece.is_empty()) {
            let (job, program) = (self.id(), program.clone());
            let (node, notes) = (host.node_name.clone(), host.notes.clone());
            self.set_aside(host, move || {
                let outcome = match local.arrival.take().map(|arrival| arrival.finish()) {
                    Some(Err(error)) => Err(staging_failure(&program, &node, &error)),
                    _ => Ok(Box::new(local)),
                };
                notes.send(Note::Program { job, index, outcome });
            });
        } else if let Some(LocalProgram { arrival: Some(arrival), .. }) = slot
            && let Err(error) = arrival.append(piece)
        {
            self.fail(staging_failure(program, &host.node_name, &error));
        }
    }

    /// Takes a program from the thread that worked on it.
    pub(in crate::control) fn take_program(
        &mut self,
        index: usize,
        outcome: Result<Box<LocalProgram>, String>,
    ) {
        if self.phase != Phase::Preparing {
            return;
        }
        let local = match outcome {
            Ok(local) => self.programs[index].insert(*local),
            Err(message) => return self.fail(message),
        };
        if local.arrival.is_some() {
            return self.wire.send(&Event::Missing(index as u32));
        }
        let is_here = |index: usize| {
            self.programs[index].as_ref().is_some_and(|local| local.arrival.is_none())
        };
        if self.ranks.iter().all(|rank| is_here(rank.program)) {
            self.wire.send(&Event::Prepared);
        }
    }

    fn set_aside(&mut self, host: &Host, work: impl FnOnce() + Send + 'static) {
        if let Err(error) = std::thread::Builder::new().name("programs".into()).spawn(work) {
            self.fail(format!(
                "node {} cannot start a thread: {}",
                host.node_name,
                describe(&error)
            ));
        }
    }
}
