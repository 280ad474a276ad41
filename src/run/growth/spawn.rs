//! The steps of a spawn. The new ranks start only once they and all others can reach one another.

use std::collections::BTreeSet;
use std::ops::Range;

use rankwire_daemon::protocol::{InputReaders, ProgramSpec};
use rankwire_device::growth::{Parent, SpawnedProgram};
use rankwire_device::join::WorldTraits;
use uuid::Uuid;

use super::Grower;
use super::hosts::{self, Host};
use crate::failure::{Failure, Result};
use crate::parallel::parallel_map;
use crate::run::args::ProgramArgs;
use crate::run::dial::ConnectedDaemon;
use crate::run::launch::WorldLaunch;
use crate::run::programs::Preparation;

impl Grower {
    /// Gives the new ranks.
    pub(super) fn spawn(
        &self,
        caller: u32,
        programs: &[SpawnedProgram],
        parent: Parent,
    ) -> Result<Range<u32>> {
        let specs =
            programs.iter().map(|program| self.prepare(program)).collect::<Result<Vec<_>>>()?;
        let (node_of_rank, daemons) = self.reach_hosts(caller, programs)?;
        let contacts = Vec::from_iter(daemons.iter().map(|daemon| daemon.contact.clone()));
        let programs = specs.clone();
        let (shape, origin) = self.step(|job| job.add_world(node_of_rank, contacts, programs))?;
        let launch = WorldLaunch {
            shape: &shape,
            origin,
            traits: WorldTraits { parent: Some(parent), ..self.site.terms.traits.clone() },
            programs: &specs,
            cpus: &[],
            readers: InputReaders::None,
            wrappers: &[],
            adopted: None,
        };
        let (world, connections) = (shape.id, launch.send(&self.site.terms, daemons));
        self.step(move |job| job.attach_world(world, connections))?;
        self.wait_for(move |job| {
            job.is_world_prepared(world).map(|it| it.then_some(())).transpose()
        })?;
        self.step(move |job| job.introduce_world(world))?;
        self.wait_until_all_have_met()?;
        self.introduce_to_other_jobs(world)?;
        self.step(move |job| job.start_world(world))?;
        self.wait_for(move |job| job.started_ranks(world).transpose())
    }

    fn prepare(&self, program: &SpawnedProgram) -> Result<ProgramSpec> {
        let mut args = ProgramArgs::clone(&self.site.first_program);
        (args.example, args.bin, args.ranks) = (None, None, Some(program.ranks));
        args.wdir = Some(program.directory.clone().into());
        args.words = [&program.command].into_iter().chain(&program.arguments).cloned().collect();
        let preparation = self.site.preparation;
        // A program that the launcher's machine lacks, such as a rank's own staged copy, may still be on the node.
        let unstaged =
            |_| Preparation { stage: false, ..preparation }.prepare(&args, &program.search);
        preparation.prepare(&args, &program.search).or_else(unstaged)
    }

    /// The node of each new rank, as an index into the daemons that this gives too.
    fn reach_hosts(
        &self,
        caller: u32,
        programs: &[SpawnedProgram],
    ) -> Result<(Vec<u32>, Vec<ConnectedDaemon>)> {
        let usage = self.step(move |job| Ok(job.host_usage(caller)))?;
        let mut hosts = Vec::from_iter(self.site.nodes.iter().map(|(node, slots)| Host {
            node,
            slots: *slots,
            ranks: usage.running.get(&node.name).copied().unwrap_or(0),
            is_avoided: usage.dead.contains(&node.name),
        }));
        let caller = hosts.iter().position(|host| host.node.name == usage.caller).unwrap_or(0);
        let allowance = self.outage_allowance()?;
        loop {
            let placed = hosts::place(programs, &hosts, caller)?;
            let used = Vec::from_iter(BTreeSet::from_iter(placed.iter().copied()));
            let reach = |&host: &usize| {
                let Host { node, is_avoided: is_named, .. } = hosts[host];
                let attempt = || ConnectedDaemon::new(node, &self.site.key, allowance.limits);
                allowance.retry(is_named, attempt).map_err(|error| (host, error))
            };
            match parallel_map(&used, reach).into_iter().collect() {
                Ok(daemons) => {
                    let node_of = |host| used.partition_point(|&other| other < host) as u32;
                    return Ok((placed.into_iter().map(node_of).collect(), daemons));
                }
                // Only a spawn that names the node tries it twice.
                Err((host, error)) if hosts[host].is_avoided || host == caller => {
                    return Err(Failure::new(error));
                }
                Err((host, _)) => hosts[host].is_avoided = true,
            }
        }
    }

    /// A job that does not answer has ended, or is cut off. To the new ranks, its nodes are then lost.
    fn introduce_to_other_jobs(&self, world: Uuid) -> Result<()> {
        for (other, node) in self.step(|job| Ok(job.connected_jobs()))? {
            let running = self.connect(other, Some(&node)).unwrap_or_default();
            self.step(move |job| job.cut_world_off(world, other, &running))?;
        }
        Ok(())
    }
}
