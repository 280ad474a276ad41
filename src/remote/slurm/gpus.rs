//! How a step of one task a node gets all of the job's GPUs there.
//!
//! A step inherits the job's request. If that counts GPUs by the task, a daemon gets one task's. If it counts them for the
//! whole job, Slurm 22.05 gives one to each node but the last. So such a step must name its node's number itself.

use std::collections::HashMap;
use std::env;

use super::{expand, scontrol, variable};
use crate::failure::Result;

/// The number of the job's GPUs on each node that has any. Empty if the job has asked for them by the node, or for none.
pub(super) struct GpuCounts(HashMap<String, u32>);

/// What a step asks for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum GpuRequest {
    Inherited,
    OnEachNode(u32),
    /// Slurm refuses a step more on each node than the job has on the node with the fewest, so this node needs a step of its own.
    OnOneNode(u32),
}

/// Whether this variable holds a request for GPUs that is not by the node, for the job or for one of its components.
pub(super) fn is_request_not_by_node(name: &str) -> bool {
    let plain = name.split_once("_HET_GROUP_").map_or(name, |(plain, _)| plain);
    ["SLURM_GPUS", "SLURM_GPUS_PER_TASK", "SLURM_NTASKS_PER_GPU"].contains(&plain)
}

impl GpuCounts {
    pub fn of_this_job() -> Result<GpuCounts> {
        let mut counts = HashMap::new();
        if env::vars_os().any(|(name, _)| is_request_not_by_node(&name.to_string_lossy())) {
            let job = variable("SLURM_JOB_ID").unwrap_or_default();
            let details = scontrol(&["--details", "show", "job", &job], "list the job's GPUs")?;
            for (nodes, count) in details.lines().filter_map(gpus_in_line) {
                counts.extend(expand(nodes)?.into_iter().map(|node| (node, count)));
            }
        }
        Ok(GpuCounts(counts))
    }

    pub fn request_for(&self, node: &str) -> GpuRequest {
        match self.0.get(node) {
            None => GpuRequest::Inherited,
            Some(count) if self.0.values().min() == Some(count) => GpuRequest::OnEachNode(*count),
            Some(count) => GpuRequest::OnOneNode(*count),
        }
    }
}

impl GpuRequest {
    pub fn srun_option(self) -> Option<String> {
        match self {
            GpuRequest::Inherited => None,
            GpuRequest::OnEachNode(count) => Some(format!("--gpus-per-node={count}")),
            GpuRequest::OnOneNode(count) => Some(format!("--gpus={count}")),
        }
    }
}

/// Reads a line such as `Nodes=n[1-2] CPU_IDs=0-7 Mem=0 GRES=gpu:a100:2(IDX:0,2),nic:1(IDX:0)`.
fn gpus_in_line(line: &str) -> Option<(&str, u32)> {
    let field = |name| line.split_whitespace().find_map(|word| word.strip_prefix(name));
    let count = |resource: &str| {
        let request = resource.trim_start_matches(',').split('(').next()?.strip_prefix("gpu:")?;
        request.rsplit(':').next()?.parse::<u32>().ok()
    };
    let total = field("GRES=")?.split(')').filter_map(count).reduce(u32::saturating_add)?;
    Some((field("Nodes=")?, total))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gpus_of_all_types_are_counted_and_other_resources_are_not() {
        let line =
            "  Nodes=n[1-2] CPU_IDs=0-7 Mem=0 GRES=nic:4(IDX:0-3),gpu:a100:2(IDX:0,2),gpu:1(IDX:3)";
        assert_eq!(gpus_in_line(line), Some(("n[1-2]", 3)));
        for other in ["Nodes=n3 CPU_IDs=0 Mem=0 GRES=", "JOB_GRES=gpu:4", "NumNodes=2 NumCPUs=4"] {
            assert_eq!(gpus_in_line(other), None, "{other}");
        }
    }
}
