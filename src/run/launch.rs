//! Has daemons prepare a world: the job's first, or one that its ranks spawn.

use std::ffi::OsString;

use rankwire_daemon::channel::SecureChannel;
use rankwire_daemon::process::RankLimits;
use rankwire_daemon::protocol::{
    Adopted, DaemonRequest, InputReaders, Launch, ProgramSpec, Wrapper,
};
use rankwire_device::join::WorldTraits;
use rankwire_device::{JobShape, WorldOrigin};

use super::dial::{ConnectedDaemon, DaemonContact};
use crate::failure::Result;
use crate::parallel::parallel_map;

/// What all worlds of a job have in common.
#[derive(Clone)]
pub struct JobTerms {
    pub environment: Vec<(OsString, OsString)>,
    pub limits: RankLimits,
    pub sets_mpi_variables: bool,
    pub output_window: u32,
    pub encrypt: bool,
    /// Those of the first world.
    pub traits: WorldTraits,
}

/// The CPUs of a node's ranks, and those that the job may use there.
#[derive(Clone, Default)]
pub struct NodeCpus {
    pub of_ranks: Vec<Vec<u32>>,
    pub of_job: Vec<u32>,
}

pub struct WorldLaunch<'a> {
    pub shape: &'a JobShape,
    pub origin: WorldOrigin,
    pub traits: WorldTraits,
    pub programs: &'a [ProgramSpec],
    /// By node. Ranks on a node that has no entry are not bound.
    pub cpus: &'a [NodeCpus],
    pub readers: InputReaders,
    pub wrappers: &'a [Wrapper],
    pub adopted: Option<Adopted>,
}

impl WorldLaunch<'_> {
    /// Gives the connections that now belong to the world, in the order of its nodes.
    pub fn send(
        &self,
        terms: &JobTerms,
        daemons: Vec<ConnectedDaemon>,
    ) -> Result<Vec<(DaemonContact, SecureChannel)>> {
        let identities = Vec::from_iter(daemons.iter().map(|it| it.contact.identity.clone()));
        let request = |node: u32| {
            let cpus = self.cpus.get(node as usize).cloned().unwrap_or_default();
            DaemonRequest::Launch(Box::new(Launch {
                shape: self.shape.clone(),
                origin: self.origin,
                traits: self.traits.clone(),
                adopted: self.adopted,
                node,
                daemons: identities.clone(),
                programs: self.programs.to_vec(),
                environment: terms.environment.clone(),
                limits: terms.limits,
                wrappers: self.wrappers.to_vec(),
                cpus_of_ranks: cpus.of_ranks,
                cpus_of_job: cpus.of_job,
                readers: self.readers,
                sets_mpi_variables: terms.sets_mpi_variables,
                output_window: terms.output_window,
                encrypt: terms.encrypt,
            }))
        };
        let launch = |(node, daemon): (u32, ConnectedDaemon)| daemon.launch(&request(node));
        parallel_map((0..).zip(daemons), launch).into_iter().collect()
    }
}
