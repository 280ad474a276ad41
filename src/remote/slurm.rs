//! A job's daemons inside a Slurm allocation.

use std::env;
use std::process::{Command, Stdio};

use rankwire_daemon::cluster::{HostEntry, parse_tasks_per_node};
use rankwire_link::ClusterKey;

use super::agent::{AgentTask, Serve, Serving};
use super::agent_process::{AgentProcess, bootstrap_script};
use super::listen::Listen;
use super::{JobDaemons, serve};
use crate::failure::{ErrorContext, Failure, Result, bail};

const SRUN_OPTIONS: [&str; 9] = [
    "--ntasks-per-node=1",
    "--overlap",
    "--mpi=none",
    // The one task on a node is the parent of all its ranks, so it needs all the node's cores.
    "--cpu-bind=none",
    // What the loss of a node means for the job is for the launcher to say.
    "--kill-on-bad-exit=0",
    "--wait=0",
    "--input=all",
    "--export=ALL",
    "--job-name=rankwire",
];

/// What the allocation says of each of its tasks, which `srun` would apply to a whole daemon.
const PER_TASK_VARIABLES: [&str; 6] = [
    "SLURM_CPUS_PER_TASK",
    "SRUN_CPUS_PER_TASK",
    "SLURM_TRES_PER_TASK",
    "SLURM_GPUS_PER_TASK",
    "SLURM_NTASKS_PER_GPU",
    "SLURM_DISTRIBUTION",
];

/// The nodes that `sbatch` or `salloc` gave to this process.
pub struct Allocation {
    hosts: Vec<HostEntry>,
}

impl Allocation {
    /// The allocation that this process runs in, if any.
    pub fn from_environment() -> Result<Option<Allocation>> {
        let variable = |name| env::var(name).ok().filter(|value| !value.is_empty());
        let list = variable("SLURM_JOB_NODELIST").or_else(|| variable("SLURM_NODELIST"));
        let (Some(_), Some(list)) = (variable("SLURM_JOB_ID"), list) else { return Ok(None) };
        let names = if is_this_node(&list) { vec![list] } else { expand(&list)? };
        let host = |name| HostEntry { name, user: None, slots: None };
        let mut hosts: Vec<HostEntry> = names.into_iter().map(host).collect();
        if let Some(text) = variable("SLURM_TASKS_PER_NODE") {
            let setting = format!("SLURM_TASKS_PER_NODE={text}");
            let counts = parse_tasks_per_node(&text).context(format!("cannot read {setting}"))?;
            let (counted, listed) = (counts.len(), hosts.len());
            // Inside a job step the counts are the step's, which may have fewer nodes than the job.
            if counted == listed {
                hosts.iter_mut().zip(counts).for_each(|(host, count)| host.slots = Some(count));
            } else if variable("SLURM_STEP_ID").is_none() {
                bail!("{setting} covers {counted} nodes, but the allocation has {listed}");
            }
        }
        Ok(Some(Allocation { hosts }))
    }

    /// The whole allocation, or the `wanted` part of it. `None` if some wanted host lies outside.
    pub fn select(&self, wanted: Option<&[HostEntry]>) -> Option<Vec<HostEntry>> {
        let Some(wanted) = wanted else { return Some(self.hosts.clone()) };
        let allocated = |host: &HostEntry| {
            let found =
                self.hosts.iter().find(|ours| ours.name.eq_ignore_ascii_case(&host.name))?;
            Some(HostEntry { slots: host.slots.or(found.slots), ..found.clone() })
        };
        wanted.iter().map(allocated).collect()
    }

    /// Starts a daemon on each of `hosts`, as one job step.
    pub fn start(&self, hosts: &[HostEntry], listen: &Listen, encrypt: bool) -> Result<JobDaemons> {
        let mut daemons = JobDaemons::new(ClusterKey::generate()?);
        if let [host] = hosts
            && is_this_node(&host.name)
        {
            let listen = Listen { one_machine: true, ..listen.clone() };
            let started =
                serve(AgentProcess::local()?, host.name.clone(), &daemons.key, listen, encrypt)?;
            daemons.add(started, host.slots);
            return Ok(daemons);
        }
        let toward = hosts.iter().take(2).map(|host| host.name.clone()).collect();
        let listen = Listen { toward, ..listen.clone() };
        let task =
            AgentTask::Serve(Serve { name: None, key: daemons.key.to_hex(), listen, encrypt });
        let mut started: Vec<Serving> = Vec::new();
        let mut start_step = || {
            let mut agent = AgentProcess::bootstrap(self.srun(hosts)?, hosts.len())?;
            agent.assign(&task)?;
            for _ in hosts {
                started.push(agent.answer()?);
            }
            agent.pass_on_output();
            Ok::<_, Failure>(agent)
        };
        daemons.agents.push(start_step().context("cannot start daemons in the Slurm allocation")?);
        for host in hosts {
            let Some(index) = started.iter().position(|serving| serving.name == host.name) else {
                bail!("srun started no daemon on node {}", host.name);
            };
            daemons.nodes.push(started.swap_remove(index).into_node(host.slots));
        }
        Ok(daemons)
    }

    fn srun(&self, hosts: &[HostEntry]) -> Result<Command> {
        let count = hosts.len().to_string();
        let mut command = Command::new("srun");
        command.args(["-N", &count, "-n", &count]).args(SRUN_OPTIONS);
        if hosts.len() < self.hosts.len() {
            let names: Vec<&str> = hosts.iter().map(|host| host.name.as_str()).collect();
            command.arg(format!("--nodelist={}", names.join(",")));
        }
        for variable in PER_TASK_VARIABLES {
            command.env_remove(variable);
        }
        command.args(["/bin/sh", "-c", &bootstrap_script(true)?]);
        Ok(command)
    }
}

fn is_this_node(name: &str) -> bool {
    env::var("SLURMD_NODENAME").is_ok_and(|own| own == name)
}

/// Turns `n[1-3]` into its names. `scontrol` does that by itself, without asking the controller.
fn expand(list: &str) -> Result<Vec<String>> {
    let attempt = format!(
        "cannot list the nodes of the Slurm allocation with `scontrol show hostnames {list}`"
    );
    let mut command = Command::new("scontrol");
    command.args(["show", "hostnames", list]).stdin(Stdio::null());
    let output = command.output().context(&attempt)?;
    let names: Vec<String> =
        String::from_utf8_lossy(&output.stdout).split_whitespace().map(String::from).collect();
    if !output.status.success() || names.is_empty() {
        return Err(Failure::new(attempt).hint(String::from_utf8_lossy(&output.stderr).trim()));
    }
    Ok(names)
}
