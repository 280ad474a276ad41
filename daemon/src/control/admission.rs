//! Whether a job may run here. A job is refused before it takes anything that other jobs need.

use crate::protocol::{InputReaders, Launch};

/// For the daemon's own sockets and polls, a few commands, the pipes of the rank that is being started, and the further
/// kill sockets that hundreds of ranks need on an old kernel.
const RESERVED_DESCRIPTORS: u64 = 31;

/// How many connections may be in their handshake at once.
pub(super) fn handshake_capacity(descriptor_limit: u64) -> usize {
    (descriptor_limit / 8).clamp(2, 512) as usize
}

/// For each rank, two pipes and a control socket, and a third pipe if all ranks read input. For a wrapped rank, two
/// more. For each node, a link. For the job, its memory, kill sockets, input and two connections.
pub(super) fn descriptors_needed(launch: &Launch) -> u64 {
    let per_rank = 3 + u64::from(launch.readers == InputReaders::All);
    let of_rank = |rank| per_rank + launch.wrapper_of(rank).map_or(0, |_| 2);
    launch.shape.ranks_on(launch.node).map(of_rank).sum::<u64>() + launch.daemons.len() as u64 + 8
}

/// Checks a job against the limits, given how many descriptors are promised to the jobs already here.
pub(super) fn check(launch: &Launch, promised: u64, descriptor_limit: u64) -> Result<(), String> {
    let placement = launch.placement().map_err(|error| error.to_string())?;
    let local = launch.shape.ranks_on(launch.node).count();
    let programs_ranks: u64 = launch.programs.iter().map(|program| u64::from(program.ranks)).sum();
    if local == 0
        || launch.daemons.len() != launch.shape.node_names.len()
        || programs_ranks != placement.size().into()
    {
        return Err("the daemon cannot make sense of the job's ranks and nodes".into());
    }
    let needed = RESERVED_DESCRIPTORS
        + handshake_capacity(descriptor_limit) as u64
        + promised
        + descriptors_needed(launch);
    if needed > descriptor_limit {
        let node = &launch.shape.node_names[launch.node as usize];
        let beside = if promised > 0 { " beside its other jobs" } else { "" };
        return Err(format!(
            "node {node} has too few file descriptors for {local} ranks{beside}: \
             it needs {needed}, and its limit is {descriptor_limit}\n  \
             raise the hard limit (`ulimit -Hn`) where its daemon starts, or run fewer ranks there"
        ));
    }
    Ok(())
}
