//! Says where a job is about to run, for a user who asked.

use std::io::Write;

use rankwire_daemon::process::Unit;
use rankwire_report::text::counted;

use super::args::Args;
use super::binding::cpu_list;
use super::slots::ReachedNode;
use crate::failure::Result;

/// Prints to standard error. `cpus` has, for each node, the CPUs of its ranks.
pub fn print(
    args: &Args,
    node_of_rank: &[u32],
    nodes: &mut [ReachedNode],
    cpus: &[Vec<Vec<u32>>],
) -> Result<()> {
    let mut text = String::new();
    for node in nodes.iter_mut().filter(|_| args.extras.reports_nodes) {
        text += &format!("node {}: {}", node.name(), counted(node.slots.into(), "slot"));
        let topology = node.topology(args)?;
        for unit in [Unit::Socket, Unit::Numa, Unit::Core] {
            text += &format!(", {}", counted(topology.units(unit).len() as u64, &unit.to_string()));
        }
        text += &format!(", CPUs {}\n", cpu_list(&topology.units(Unit::Machine).concat()));
    }
    if args.extras.reports_ranks {
        let mut unreported: Vec<_> = cpus.iter().map(|cpus| cpus.iter()).collect();
        for (rank, &node) in node_of_rank.iter().enumerate() {
            let binding = (unreported[node as usize].next())
                .map_or("not bound".into(), |cpus| format!("bound to CPUs {}", cpu_list(cpus)));
            text += &format!("rank {rank} on node {}: {binding}\n", nodes[node as usize].name());
        }
    }
    // With standard error closed there is nobody to tell, and the job can still run.
    let _ = std::io::stderr().write_all(text.as_bytes());
    Ok(())
}
