//! The Slurm allocation that this process runs in.

mod gpus;
mod step;
pub mod tasks;

use std::process::{Command, Stdio};

use rankwire_daemon::cluster::{HostEntry, parse_tasks_per_node};
use rankwire_device::join::RANK_VARIABLE;
use rankwire_device::limits::MAX_NODES;

use crate::failure::{ErrorContext, Failure, Result, bail, failure};

/// The nodes that `sbatch` or `salloc` gave to this process.
pub struct Allocation {
    /// Only a heterogeneous job has several.
    components: Vec<Component>,
}

/// Nodes that one job step can span.
struct Component {
    het_group: Option<usize>,
    hosts: Vec<HostEntry>,
}

impl Allocation {
    /// The allocation that this process runs in, if any.
    pub fn from_environment() -> Result<Option<Allocation>> {
        if variable("SLURM_JOB_ID").is_none() {
            return Ok(None);
        }
        let groups = match number("SLURM_HET_SIZE") {
            Some(count @ 2..=MAX_NODES) => (0..count).map(Some).collect(),
            _ => vec![None],
        };
        let mut components = Vec::new();
        for group in groups {
            match (Component::read(group)?, group) {
                (Some(component), _) => components.push(component),
                (None, None) => return Ok(None),
                (None, Some(group)) => {
                    return Err(failure!(
                        "Slurm names no nodes for component {group} of this heterogeneous job"
                    )
                    .hint("call `rankwire run` from the script of sbatch or salloc itself"));
                }
            }
        }
        Ok(Some(Allocation { components }))
    }

    /// The whole allocation, or the `wanted` part of it. `None` if some wanted host lies outside.
    pub fn select(&self, wanted: Option<&[HostEntry]>) -> Option<Vec<HostEntry>> {
        let hosts = || self.components.iter().flat_map(|component| &component.hosts);
        let Some(wanted) = wanted else { return Some(hosts().cloned().collect()) };
        let allocated = |host: &HostEntry| {
            let found = hosts().find(|ours| ours.name.eq_ignore_ascii_case(&host.name))?;
            Some(HostEntry { slots: host.slots.or(found.slots), ..found.clone() })
        };
        wanted.iter().map(allocated).collect()
    }
}

impl Component {
    fn read(het_group: Option<usize>) -> Result<Option<Component>> {
        let suffix = het_group.map(|group| format!("_HET_GROUP_{group}")).unwrap_or_default();
        let of_group = |name| variable(&format!("{name}{suffix}"));
        let list = of_group("SLURM_JOB_NODELIST").or_else(|| of_group("SLURM_NODELIST"));
        let Some(list) = list else { return Ok(None) };
        let names = if is_this_node(&list) { vec![list] } else { expand(&list)? };
        let host = |name| HostEntry { name, user: None, slots: None };
        let mut hosts: Vec<HostEntry> = names.into_iter().map(host).collect();
        if let Some(text) = of_group("SLURM_TASKS_PER_NODE") {
            let setting = format!("SLURM_TASKS_PER_NODE{suffix}={text}");
            let counts = parse_tasks_per_node(&text).context(format!("cannot read {setting}"))?;
            let (counted, listed) = (counts.len(), hosts.len());
            // Inside a job step the counts are the step's, which may have fewer nodes than the job.
            if counted == listed {
                hosts.iter_mut().zip(counts).for_each(|(host, count)| host.slots = Some(count));
            } else if variable("SLURM_STEP_ID").is_none() {
                bail!("{setting} covers {counted} nodes, but the allocation has {listed}");
            }
        }
        Ok(Some(Component { het_group, hosts }))
    }
}

/// Refuses to launch if each task of a job step is about to run the same whole job.
///
/// A script that `srun` has started may have one task launch for all, or have each launch a job whose size it states.
pub fn refuse_launch_by_each_task(states_size: bool) -> Result<()> {
    let Some(tasks @ 2..) = number("SLURM_STEP_NUM_TASKS") else { return Ok(()) };
    let is_task = number("SLURM_TASK_PID") == Some(std::process::id() as usize);
    let is_first = number("SLURM_PROCID").is_none_or(|task| task == 0);
    if variable(RANK_VARIABLE).is_some() || !is_task && (is_first || states_size) {
        return Ok(());
    }
    Err(failure!("srun has started this launcher in each of {tasks} tasks, which would run the whole job {tasks} times")
        .hint("leave out srun, or leave out the launcher: `srun --mpi=pmi2 PROGRAM`")
        .hint("for a separate job in each task, add --local-nodes 1; a script that launches from one task must not use `exec`"))
}

fn variable(name: &str) -> Option<String> {
    super::variable(name)?.into_string().ok()
}

fn number(name: &str) -> Option<usize> {
    variable(name)?.parse().ok()
}

fn is_this_node(name: &str) -> bool {
    variable("SLURMD_NODENAME").is_some_and(|own| own == name)
}

/// Turns `n[1-3]` into its names. `scontrol` does that by itself, without asking the controller.
fn expand(list: &str) -> Result<Vec<String>> {
    let attempt = "list the nodes of the Slurm allocation";
    let names = scontrol(&["show", "hostnames", list], attempt)?;
    Ok(names.split_whitespace().map(String::from).collect())
}

/// What `scontrol` prints. `attempt` completes the error's "cannot".
fn scontrol(arguments: &[&str], attempt: &str) -> Result<String> {
    let attempt = format!("cannot {attempt} with `scontrol {}`", arguments.join(" "));
    let mut command = Command::new("scontrol");
    let output = command.args(arguments).stdin(Stdio::null()).output().context(&attempt)?;
    if !output.status.success() || output.stdout.trim_ascii().is_empty() {
        return Err(Failure::new(attempt).hint(String::from_utf8_lossy(&output.stderr).trim()));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
