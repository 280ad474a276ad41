//! The variables that a scheduler sets for each node, such as its GPUs. Ranks must not get the launcher's.

use std::env;
use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;

use rankwire_daemon::NodeEnvironment;
use serde::{Deserialize, Serialize};

/// Those that say which devices of a node belong to the job.
pub const DEVICE_VARIABLES: [&str; 4] =
    ["CUDA_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL", "ZE_AFFINITY_MASK"];

const OF_SLURM_NODE: [&str; 9] = [
    "SLURMD_NODENAME",
    "SLURM_CPUS_ON_NODE",
    "SLURM_GPUS_ON_NODE",
    "SLURM_SHARDS_ON_NODE",
    "SLURM_JOB_GPUS",
    "SLURM_STEP_GPUS",
    "SLURM_TOPOLOGY_ADDR",
    "SLURM_TOPOLOGY_ADDR_PATTERN",
    "SLURM_TMPDIR",
];
/// These describe the launcher's or the daemon's own task, and would be wrong for any rank.
const OF_SLURM_TASK: [&str; 6] = [
    "SLURM_GTIDS",
    "SLURM_TASK_PID",
    "SLURM_CPU_BIND",
    "SLURM_CPU_BIND_LIST",
    "SLURM_CPU_BIND_TYPE",
    "SLURM_CPU_BIND_VERBOSE",
];
const SLURM_PLACE: [&str; 3] = ["SLURM_PROCID", "SLURM_LOCALID", "SLURM_NODEID"];
/// The shell that starts an agent changes these.
const OF_SHELL: [&str; 4] = ["PWD", "OLDPWD", "SHLVL", "_"];

/// Which of its own variables a daemon gives to its ranks.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub enum NodeVariables {
    #[default]
    None,
    /// These, of which the ranks lack any that the daemon lacks.
    Named(Vec<String>),
    OfSlurmStep {
        /// The environment that the step was started with.
        exported: Vec<(OsString, OsString)>,
        /// Whether the launcher's [`DEVICE_VARIABLES`] hold, as they are about this node and a script may have changed them.
        keeps_devices: bool,
    },
}

impl NodeVariables {
    /// Looks the variables up in this process, which is the node's daemon.
    pub fn read(&self) -> NodeEnvironment {
        let own = |name: &str| (name.into(), env::var_os(name));
        let (exported, keeps_devices) = match self {
            NodeVariables::None => return NodeEnvironment::default(),
            NodeVariables::Named(names) => {
                let variables = names.iter().map(|name| own(name)).collect();
                return NodeEnvironment { variables, place_variables: None };
            }
            NodeVariables::OfSlurmStep { exported, keeps_devices } => (exported, *keeps_devices),
        };
        // A site's task prolog and plug-ins may set anything. Slurm's other changes describe the daemons' step.
        let is_set_by_site = |variable: &(OsString, OsString)| {
            let has_prefix = |prefix: &[u8]| variable.0.as_bytes().starts_with(prefix);
            let is_of_shell = OF_SHELL.iter().any(|name| variable.0 == *name);
            !(has_prefix(b"SLURM")
                || has_prefix(b"SRUN_")
                || is_of_shell
                || exported.contains(variable))
        };
        let by_site = env::vars_os().filter(is_set_by_site).map(|(name, it)| (name, Some(it)));
        let variables = (OF_SLURM_NODE.into_iter().chain(DEVICE_VARIABLES).map(own))
            .chain(OF_SLURM_TASK.map(|name| (name.into(), None)))
            .chain(by_site)
            .filter(|(name, _)| !(keeps_devices && DEVICE_VARIABLES.iter().any(|it| name == it)));
        NodeEnvironment { variables: variables.collect(), place_variables: Some(SLURM_PLACE) }
    }
}
