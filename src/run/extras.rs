//! What the options of `mpiexec` can ask of a job, and `run` has no flag for. The defaults are what `run` does.

use rankwire_daemon::process::Unit;
use rankwire_daemon::protocol::{Adopted, InputReaders};
use uuid::Uuid;

use super::args::MapBy;
use super::binding::CpuBinding;
use super::output::Routing;

#[derive(Default)]
pub struct Extras {
    /// Gives every node this many slots for each of its units, whatever its file says.
    pub slots_per_unit: Option<(u32, Unit)>,
    /// Whether hardware threads take the place of cores: in slots, `--cores-per-rank` and lists of cores.
    pub counts_hwthreads: bool,
    /// The only cores that the job uses on each node, by their index there.
    pub cores: Option<Vec<u32>>,
    /// The order in which ranks are numbered, once `--map-by` has settled how many each node gets.
    pub rank_by: Option<MapBy>,
    /// The index of each rank's node. It is repeated for a larger job, and never empty.
    pub node_of_rank: Option<Vec<u32>>,
    pub forbids_oversubscription: bool,
    pub skips_launch_node: bool,
    /// Whether every host is only a name for a daemon on this machine.
    pub simulates_hosts: bool,
    /// Takes the place of `--bind-to`.
    pub binding: Option<CpuBinding>,
    pub readers: InputReaders,
    pub routing: Routing,
    /// Whether ranks are also told their place in the variables of MPICH and Open MPI.
    pub sets_mpi_variables: bool,
    pub reports_exit_codes: bool,
    pub reports_nodes: bool,
    pub reports_ranks: bool,
    /// Whether the job is part of a batch scheduler's, which kills it some time after a SIGTERM.
    pub is_under_scheduler: bool,
    /// Present if the job's ranks run already.
    pub adoption: Option<Adoption>,
}

#[derive(Clone, Copy)]
pub struct Adoption {
    pub job: Uuid,
    pub ranks: Adopted,
}

impl Extras {
    /// Whether the ranks are tasks that `srun` has started.
    pub fn watches_tasks(&self) -> bool {
        self.adoption.is_some_and(|adoption| adoption.ranks == Adopted::Tasks)
    }

    /// What counts as a core.
    pub fn core_unit(&self) -> Unit {
        if self.counts_hwthreads { Unit::HwThread } else { Unit::Core }
    }
}
