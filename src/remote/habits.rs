//! Whether this process is part of a batch scheduler's job, which then has a say in its signals.

use rankwire_daemon::SchedulerHabits;

use super::variable;

/// One variable that each of Slurm, PBS, Grid Engine and LSF sets for its jobs.
const JOB_VARIABLES: [&str; 4] = ["SLURM_JOB_ID", "PBS_JOBID", "SGE_JOB_SPOOL_DIR", "LSB_JOBID"];

pub fn is_in_scheduled_job() -> bool {
    JOB_VARIABLES.into_iter().any(|name| variable(name).is_some())
}

/// How the scheduler, if there is one, treats this process and its descendants.
///
/// On its nodes, Slurm signals every process of a step. What the others do depends on their version and the site.
pub fn scheduler_habits() -> Option<SchedulerHabits> {
    let is_on_slurm_node = variable("SLURMD_NODENAME").is_some();
    is_in_scheduled_job().then_some(SchedulerHabits { reaches_ranks: is_on_slurm_node })
}
