//! The CPUs of a bound rank's node, which its own affinity mask cannot show.

use std::sync::OnceLock;

use rankwire_device::join::{BINDING_VARIABLE, SHARED_CPUS_VARIABLE};
use rankwire_sys::affinity::{CpuMask, parse_cpu_list};

/// The rank's own mask and that of all the node's ranks, where no daemon has started it to set the variables.
static OF_TASK: OnceLock<(Option<CpuMask>, CpuMask)> = OnceLock::new();

/// For a task that `srun` may have bound: these are the CPUs of all the tasks on its node.
pub(crate) fn note_cpus_of_tasks(cpus: &[u32]) {
    OF_TASK.get_or_init(|| (CpuMask::at_load(), CpuMask::of(cpus)));
}

/// How many CPUs this node's ranks have between them, if the rank has been told.
pub(super) fn shared_count() -> Option<usize> {
    let of_tasks = OF_TASK.get().map(|(_, of_node)| of_node.count());
    of_tasks.or_else(|| std::env::var(SHARED_CPUS_VARIABLE).ok()?.parse().ok())
}

/// The CPUs that the rank was bound to, and those that the job may use on its node.
pub(super) fn binding() -> Option<(CpuMask, CpuMask)> {
    if let Some(&(of_rank, of_node)) = OF_TASK.get() {
        return Some((of_rank?, of_node));
    }
    let binding = std::env::var(BINDING_VARIABLE).ok()?;
    let (of_rank, of_job) = binding.split_once('/')?;
    let mask = |list| parse_cpu_list(list).map(|cpus| CpuMask::of(&cpus));
    mask(of_rank).zip(mask(of_job))
}
