//! Which CPUs of its node each rank is kept on.

use std::collections::BTreeSet;
use std::ops::{Range, RangeInclusive};

use rankwire_daemon::process::{Topology, Unit};
use rankwire_report::text::counted;

use super::args::{Args, BindTo};
use super::slots::{ReachedNode, cpus_of_units};
use crate::failure::{Result, bail};
use crate::parallel::parallel_map;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CpuBinding {
    None,
    /// Each rank takes the next free units.
    InTurn(InTurn),
    /// The system's numbers of the CPUs of each rank of a node. The list is repeated for more ranks, and never empty.
    Cpus(Vec<Vec<u32>>),
    /// The cores of each rank of the job.
    Cores(Vec<Vec<CoreRange>>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InTurn {
    /// What each rank gets.
    pub share: Units,
    /// What the ranks are dealt to, each to take its share within it.
    pub domain: Units,
    /// How many consecutive ranks a domain gets before the next one. `None` splits a node's ranks in even blocks.
    pub ranks_in_a_row: Option<u32>,
}

/// A number of neighbouring units of one kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Units {
    pub unit: Unit,
    /// At least one.
    pub count: u32,
}

/// Cores by their index in a socket, or else in the node. `None` is all of them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CoreRange {
    pub socket: Option<u32>,
    pub cores: Option<RangeInclusive<u32>>,
}

impl Units {
    pub const fn one(unit: Unit) -> Units {
        Units { unit, count: 1 }
    }
}

/// For each node, the CPUs of each of its ranks, or nothing if they are not bound.
pub(super) fn cpus_by_node(
    args: &Args,
    node_of_rank: &[u32],
    nodes: &mut [ReachedNode],
) -> Result<Vec<Vec<Vec<u32>>>> {
    let binding = args.extras.binding.clone().unwrap_or_else(|| CpuBinding::of_flags(args));
    if binding == CpuBinding::None {
        return Ok(vec![Vec::new(); nodes.len()]);
    }
    let bind = |(index, node): (u32, &mut ReachedNode)| {
        let ranks: Vec<usize> =
            (0..node_of_rank.len()).filter(|&rank| node_of_rank[rank] == index).collect();
        // Nodes that share this machine share its cores, so each starts where the last left off.
        let shares_machine = args.local_nodes.is_some() || args.extras.simulates_hosts;
        let ranks_before =
            node_of_rank.iter().filter(|&&other| other < index && shares_machine).count();
        let turns = ranks_before..ranks_before + ranks.len();
        let owner = format!("node {}", node.name());
        let topology = node.topology(args)?;
        match &binding {
            CpuBinding::None => Ok(Vec::new()),
            CpuBinding::InTurn(in_turn) => in_turn.cpus(topology, turns, &owner),
            CpuBinding::Cpus(lists) => {
                let lists = lists.iter().cycle().take(ranks.len());
                lists.map(|cpus| existing(cpus, topology, &owner)).collect()
            }
            CpuBinding::Cores(lists) => {
                let unit = args.extras.core_unit();
                ranks.iter().map(|&rank| listed(&lists[rank], topology, unit, &owner)).collect()
            }
        }
    };
    let cpus: Vec<Vec<Vec<u32>>> =
        parallel_map((0..).zip(&mut *nodes), bind).into_iter().collect::<Result<_>>()?;
    if let Some(cores @ 2..) = args.cores_per_rank
        && let Some(node) = cpus.iter().position(|cpus| overlap(cpus))
    {
        let (name, ranks) = (nodes[node].name(), cpus[node].len());
        eprintln!(
            "warning: node {name} has too few cores for {ranks} ranks of {cores} each, so ranks share them"
        );
    }
    Ok(cpus)
}

impl CpuBinding {
    fn of_flags(args: &Args) -> CpuBinding {
        match (args.bind_to, args.cores_per_rank) {
            (Some(BindTo::None), _) | (None, None) => CpuBinding::None,
            (_, cores) => CpuBinding::InTurn(InTurn {
                share: Units { unit: Unit::Core, count: cores.unwrap_or(1) },
                domain: Units::one(Unit::Machine),
                ranks_in_a_row: Some(1),
            }),
        }
    }
}

impl InTurn {
    /// The CPUs of the ranks that have these `turns`. When the units run out, it starts over.
    fn cpus(&self, topology: &Topology, turns: Range<usize>, owner: &str) -> Result<Vec<Vec<u32>>> {
        let (units, width) = (topology.units(self.share.unit), self.share.count as usize);
        if units.len() < width {
            let count = counted(units.len() as u64, &self.share.unit.to_string());
            bail!("each rank is to have {width}, but {owner} has only {count}");
        }
        let all: Vec<&Vec<u32>> = units.iter().collect();
        let units_in = |domain: &[Vec<u32>]| -> Vec<&Vec<u32>> {
            let cpus: BTreeSet<&u32> = domain.iter().flatten().collect();
            units.iter().filter(|unit| unit.iter().any(|cpu| cpus.contains(cpu))).collect()
        };
        let domains = topology.units(self.domain.unit);
        let domains: Vec<_> = domains.chunks(self.domain.count as usize).map(units_in).collect();
        let even_block = turns.len().div_ceil(domains.len());
        let row = self.ranks_in_a_row.map_or(even_block, |row| row as usize);
        let cpus_of = |turn: usize| {
            let domain = &domains[turn / row % domains.len()];
            let turn_in_domain = turn / (row * domains.len()) * row + turn % row;
            // A share that is larger than its domain can only be taken from the whole node.
            let (pool, turn) =
                if domain.len() >= width { (domain, turn_in_domain) } else { (&all, turn) };
            (0..width).flat_map(|next| pool[(turn * width + next) % pool.len()]).copied().collect()
        };
        Ok(turns.map(cpus_of).collect())
    }
}

fn existing(cpus: &[u32], topology: &Topology, owner: &str) -> Result<Vec<u32>> {
    let allowed = topology.units(Unit::Machine).concat();
    if let Some(cpu) = cpus.iter().find(|cpu| !allowed.contains(cpu)) {
        bail!("{owner} has no CPU {cpu}: the job may use CPUs {}", cpu_list(&allowed));
    }
    Ok(cpus.to_vec())
}

fn listed(ranges: &[CoreRange], topology: &Topology, unit: Unit, owner: &str) -> Result<Vec<u32>> {
    let mut cpus = BTreeSet::new();
    for range in ranges {
        let (part, owner) = match range.socket {
            Some(socket) => (
                topology.restricted_to(&cpus_of_units(topology, Unit::Socket, &[socket], owner)?),
                format!("socket {socket} of {owner}"),
            ),
            None => (topology.clone(), owner.into()),
        };
        cpus.extend(match &range.cores {
            Some(cores) => cpus_of_units(&part, unit, &Vec::from_iter(cores.clone()), &owner)?,
            None => part.units(Unit::Machine).concat(),
        });
    }
    Ok(cpus.into_iter().collect())
}

fn overlap(cpus_of_ranks: &[Vec<u32>]) -> bool {
    let mut seen = BTreeSet::new();
    !cpus_of_ranks.iter().flatten().all(|cpu| seen.insert(cpu))
}

/// CPUs as the kernel and `taskset` write them: `0-3,8`.
pub(super) fn cpu_list(cpus: &[u32]) -> String {
    rankwire_sys::affinity::CpuMask::of(cpus).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Two sockets of four cores. Core N has the hardware threads N and N + 8.
    fn two_sockets() -> Topology {
        let sysfs = tempfile::tempdir().unwrap();
        for cpu in 0..16 {
            let (folder, core) = (sysfs.path().join(format!("cpu{cpu}/topology")), cpu % 8);
            std::fs::create_dir_all(&folder).unwrap();
            std::fs::write(folder.join("thread_siblings_list"), format!("{core},{}", core + 8))
                .unwrap();
            std::fs::write(folder.join("core_siblings_list"), ["0-3,8-11", "4-7,12-15"][core / 4])
                .unwrap();
        }
        Topology::read(sysfs.path(), &Vec::from_iter(0..16), 16)
    }

    fn bound(
        share: (Unit, u32),
        domain: Unit,
        ranks_in_a_row: Option<u32>,
        ranks: usize,
    ) -> String {
        let share = Units { unit: share.0, count: share.1 };
        let in_turn = InTurn { share, domain: Units::one(domain), ranks_in_a_row };
        match in_turn.cpus(&two_sockets(), 0..ranks, "node a") {
            Ok(cpus) => cpus.iter().map(|cpus| cpu_list(cpus)).collect::<Vec<_>>().join(" "),
            Err(failure) => failure.to_string(),
        }
    }

    #[test]
    fn ranks_take_whole_units_in_turn_and_start_over_when_none_is_left() {
        assert_eq!(bound((Unit::Core, 1), Unit::Machine, Some(1), 3), "0,8 1,9 2,10");
        assert_eq!(bound((Unit::HwThread, 1), Unit::Machine, Some(1), 3), "0 8 1");
        assert_eq!(
            bound((Unit::Socket, 1), Unit::Machine, Some(1), 3),
            "0-3,8-11 4-7,12-15 0-3,8-11"
        );
        assert_eq!(
            bound((Unit::Core, 3), Unit::Machine, Some(1), 3),
            "0-2,8-10 3-5,11-13 0,6-8,14-15"
        );
    }

    #[test]
    fn ranks_that_are_dealt_to_sockets_take_cores_within_them() {
        assert_eq!(bound((Unit::Core, 1), Unit::Socket, Some(1), 3), "0,8 4,12 1,9");
        assert_eq!(bound((Unit::Core, 1), Unit::Socket, Some(2), 5), "0,8 1,9 4,12 5,13 2,10");
        assert_eq!(bound((Unit::Core, 1), Unit::Socket, None, 5), "0,8 1,9 2,10 4,12 5,13");
        assert_eq!(bound((Unit::Core, 2), Unit::Socket, Some(1), 2), "0-1,8-9 4-5,12-13");
    }

    #[test]
    fn ranks_that_are_dealt_to_cores_may_get_less_or_more_than_a_core() {
        assert_eq!(bound((Unit::HwThread, 1), Unit::Core, Some(1), 9), "0 1 2 3 4 5 6 7 8");
        assert_eq!(bound((Unit::Socket, 1), Unit::Core, Some(1), 2), "0-3,8-11 0-3,8-11");
        assert_eq!(bound((Unit::Core, 2), Unit::Core, Some(1), 2), "0-1,8-9 2-3,10-11");
    }

    #[test]
    fn a_share_that_is_larger_than_the_node_is_refused() {
        assert!(
            bound((Unit::Core, 9), Unit::Machine, Some(1), 1).contains("node a has only 8 cores")
        );
    }

    #[test]
    fn listed_cores_count_from_the_start_of_their_socket() {
        let cpus = |socket, core: u32| {
            let list = CoreRange { socket, cores: Some(core..=core) };
            listed(&[list], &two_sockets(), Unit::Core, "node a").map_err(|error| error.to_string())
        };
        assert_eq!(cpus(Some(1), 1), Ok(vec![5, 13]));
        assert_eq!(cpus(None, 1), Ok(vec![1, 9]));
        assert!(cpus(Some(1), 4).unwrap_err().starts_with("socket 1 of node a has no core 4"));
    }
}
