//! How many ranks fill a node: what the user stated, or else what its CPUs allow.

use rankwire_daemon::process::{Topology, Unit};
use rankwire_report::text::counted;

use super::args::Args;
use super::dial::ConnectedDaemon;
use crate::failure::{IoContext, Result, failure};

/// A node whose daemon has answered.
pub struct ReachedNode {
    pub daemon: ConnectedDaemon,
    pub slots: u32,
    /// Its slots if each hardware thread were a core.
    pub slots_counting_threads: u32,
    /// Asked for only when it is needed, since that takes a large machine some milliseconds.
    topology: Option<Topology>,
}

impl ReachedNode {
    pub fn new(args: &Args, daemon: ConnectedDaemon, stated: Option<u32>) -> Result<ReachedNode> {
        let mut node = ReachedNode { daemon, slots: 0, slots_counting_threads: 0, topology: None };
        (node.slots, node.slots_counting_threads) = match known(args, stated) {
            Some(slots) => (slots, slots),
            None => {
                let topology = node.topology(args)?;
                let slots = of_node(args, stated, topology);
                let is_one_a_core =
                    args.extras.slots_per_unit.is_none() && args.cores_per_rank.is_none();
                (slots, if is_one_a_core { topology.count(Unit::HwThread) } else { slots })
            }
        };
        Ok(node)
    }

    pub fn name(&self) -> &str {
        &self.daemon.contact.identity.name
    }

    /// The CPUs that the job may use there.
    pub fn topology(&mut self, args: &Args) -> Result<&Topology> {
        let topology = match self.topology.take() {
            Some(topology) => topology,
            None => usable(args, self.daemon.topology()?, &format!("node {}", self.name()))?,
        };
        Ok(self.topology.insert(topology))
    }

    /// The CPUs that the job may use there, if [`Self::topology`] has asked for them, as it has for bound ranks.
    pub fn known_cpus(&self) -> Vec<u32> {
        self.topology.as_ref().map_or(Vec::new(), |topology| topology.units(Unit::Machine).concat())
    }
}

/// A node's slots, unless they depend on its CPUs.
pub fn known(args: &Args, stated: Option<u32>) -> Option<u32> {
    args.ppn.or(stated.filter(|_| args.extras.slots_per_unit.is_none()))
}

/// The slots of a node with these CPUs.
pub fn of_node(args: &Args, stated: Option<u32>, topology: &Topology) -> u32 {
    known(args, stated).unwrap_or_else(|| match args.extras.slots_per_unit {
        Some((slots, unit)) => slots.saturating_mul(topology.count(unit)),
        None => (topology.count(args.extras.core_unit()) / args.cores_per_rank.unwrap_or(1)).max(1),
    })
}

/// The CPUs that the job may use on this machine.
pub fn own_topology(args: &Args) -> Result<Topology> {
    let topology = Topology::of_this_process().io_context("cannot list this machine's CPUs")?;
    usable(args, topology, "this machine")
}

fn usable(args: &Args, topology: Topology, owner: &str) -> Result<Topology> {
    let Some(cores) = &args.extras.cores else { return Ok(topology) };
    Ok(topology.restricted_to(&cpus_of_units(&topology, args.extras.core_unit(), cores, owner)?))
}

/// The CPUs in the `unit`s that have these indices.
pub fn cpus_of_units(
    topology: &Topology,
    unit: Unit,
    indices: &[u32],
    owner: &str,
) -> Result<Vec<u32>> {
    let (units, mut cpus) = (topology.units(unit), Vec::new());
    for &index in indices {
        cpus.extend(units.get(index as usize).ok_or_else(|| {
            let count = counted(units.len() as u64, &unit.to_string());
            failure!("{owner} has no {unit} {index}: it has {count}, numbered from 0")
        })?);
    }
    Ok(cpus)
}
