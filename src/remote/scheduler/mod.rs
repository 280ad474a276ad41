//! PBS, Grid Engine and LSF: the nodes that they allocate, and the commands that start a task on one.

mod allocation;
mod task;
pub mod task_daemon;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fmt, fs};

use rankwire_daemon::process::find_program;

pub use self::allocation::Allocation;
pub use self::task::{Task, TaskStarter};
use super::node_variables::{DEVICE_VARIABLES, NodeVariables};
use super::variable;

#[derive(Clone, Copy)]
pub enum Scheduler {
    Lsf,
    GridEngine,
    /// OpenPBS, PBS Professional and Torque.
    Pbs,
}

/// A scheduler's command that runs `COMMAND OPTIONS HOST WORDS...` as a part of the job.
struct TaskCommand {
    program: PathBuf,
    options: &'static [&'static str],
    /// Whether a shell on the host reads the words again.
    uses_shell: bool,
}

impl Scheduler {
    /// What it sets for each node. `OMP_NUM_THREADS`, which PBS sets too, is left out: scripts usually choose their own.
    pub fn node_variables(self) -> NodeVariables {
        let own: &[&str] = match self {
            Scheduler::Lsf => &["CUDA_VISIBLE_DEVICES_ORIG"],
            Scheduler::GridEngine => {
                &["TMP", "HOSTNAME", "QUEUE", "SGE_BINDING", "SGE_JOB_SPOOL_DIR"]
            }
            Scheduler::Pbs => &["NCPUS", "PBS_NODENUM", "PBS_VNODENUM", "PBS_TASKNUM"],
        };
        let names = DEVICE_VARIABLES.iter().chain(&["TMPDIR"]).chain(own);
        NodeVariables::Named(names.map(|&name| name.into()).collect())
    }

    /// `None` if the command is not installed, or this is no real job, as when a user sets `PBS_NODEFILE` by hand.
    fn task_command(self) -> Option<TaskCommand> {
        let (job_id, name, options, folder): (_, _, &[&str], _) = match self {
            Scheduler::Lsf => ("LSB_JOBID", "blaunch", &["-n"], folder_in("LSF_BINDIR")),
            Scheduler::GridEngine => {
                ("JOB_ID", "qrsh", &["-inherit", "-nostdin"], grid_engine_folder())
            }
            Scheduler::Pbs if is_torque() => ("PBS_JOBID", "pbsdsh", &["-h"], None),
            Scheduler::Pbs => ("PBS_JOBID", "pbs_tmrsh", &[], pbs_folder()),
        };
        variable(job_id)?;
        let program = [folder.map(OsString::from), variable("PATH")]
            .into_iter()
            .flatten()
            .map(|search| find_program(name.as_ref(), &search, Path::new("")))
            // A name that is not found comes back as a relative path.
            .find(|found| found.is_absolute())?;
        Some(TaskCommand { program, options, uses_shell: !matches!(self, Scheduler::Pbs) })
    }
}

impl fmt::Display for Scheduler {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Scheduler::Lsf => "LSF",
            Scheduler::GridEngine => "Grid Engine",
            Scheduler::Pbs => "PBS",
        })
    }
}

fn folder_in(name: &str) -> Option<PathBuf> {
    variable(name).map(PathBuf::from)
}

fn grid_engine_folder() -> Option<PathBuf> {
    Some(folder_in("SGE_ROOT")?.join("bin").join(variable("ARC")?))
}

/// Torque has no `pbs_tmrsh`, and only its `pbsdsh` takes a host's name.
fn is_torque() -> bool {
    env::var("PBS_VERSION").is_ok_and(|version| version.starts_with("TORQUE"))
}

/// A job's `PATH` often lacks the commands of PBS, whose configuration file says where they are.
fn pbs_folder() -> Option<PathBuf> {
    let configured = || {
        let file = folder_in("PBS_CONF_FILE").unwrap_or_else(|| "/etc/pbs.conf".into());
        let text = fs::read_to_string(file).ok()?;
        text.lines().find_map(|line| line.trim().strip_prefix("PBS_EXEC=")).map(PathBuf::from)
    };
    Some(folder_in("PBS_EXEC").or_else(configured)?.join("bin"))
}
