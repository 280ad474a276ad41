//! Keeps processes on some of the CPUs.

use std::collections::BTreeSet;
use std::io;

use rankwire_sys::affinity::CpuMask;

use super::topology::{Topology, Unit};

/// How many CPUs a node's bound ranks and its daemon have between them, given each rank's and how many the daemon has.
pub(crate) fn shared_cpu_count(cpus_of_ranks: &[Vec<u32>], daemons_cpus: usize) -> usize {
    let bound = cpus_of_ranks.iter().flatten().collect::<BTreeSet<_>>().len();
    // Idle CPUs elsewhere on the node are no help to ranks that must take turns on theirs.
    if bound < cpus_of_ranks.len() { bound } else { daemons_cpus }
}

/// Runs `start` on share `index` of `count` even shares of the cores, which the processes that it starts inherit.
///
/// With fewer cores than shares, or cores left over, it runs on all of them. It is told whether it has a share.
pub fn on_share_of_cores<T>(
    index: usize,
    count: usize,
    start: impl FnOnce(bool) -> T,
) -> io::Result<T> {
    let cores = if count > 1 { Topology::of_this_process()?.units(Unit::Core) } else { Vec::new() };
    if cores.is_empty() || !cores.len().is_multiple_of(count) {
        return Ok(start(false));
    }
    let all = CpuMask::of_this_thread()?;
    let share = &cores[index * cores.len() / count..][..cores.len() / count];
    CpuMask::of(&share.concat()).apply()?;
    let started = start(true);
    all.apply()?;
    Ok(started)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bound_ranks_count_the_whole_node_unless_they_outnumber_their_cpus() {
        assert_eq!(shared_cpu_count(&[vec![0, 4], vec![1, 5], vec![2, 6]], 8), 8);
        assert_eq!(shared_cpu_count(&[vec![0], vec![1], vec![0]], 8), 2);
    }
}
