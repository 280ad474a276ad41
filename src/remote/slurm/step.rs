//! The job step that holds a job's daemons and their ranks, so that Slurm signals them, accounts for them and ends them.

use std::collections::HashSet;
use std::env;
use std::ffi::OsString;
use std::process::Command;
use std::sync::LazyLock;

use rankwire_daemon::cluster::HostEntry;
use rankwire_device::tasks::is_at_terminal_of_step;
use rankwire_link::ClusterKey;
use rankwire_sys::limits::spawn_thread;

use super::gpus::{GpuCounts, GpuRequest, is_request_not_by_node};
use super::{Allocation, Component, is_this_node, scontrol, variable};
use crate::failure::{ErrorContext, Result, bail, failure};
use crate::parallel::parallel_map;
use crate::remote::agent::{AgentTask, Serve, Serving};
use crate::remote::agent_process::{AgentProcess, bootstrap_script};
use crate::remote::listen::Listen;
use crate::remote::node_variables::NodeVariables;
use crate::remote::{JobDaemons, serve};

const SRUN_OPTIONS: [&str; 10] = [
    "--ntasks-per-node=1",
    "--overlap",
    "--mpi=none",
    // The one task on a node is the parent of all its ranks, so it needs all the node's cores.
    "--cpu-bind=none",
    // What the loss of a task or a node means for the job is for the launcher to say.
    "--kill-on-bad-exit=0",
    "--no-kill",
    "--wait=0",
    "--input=all",
    "--export=ALL",
    "--job-name=rankwire",
];

/// The variables, and the starts of variables, that `srun` must not see. Those about each task would hold for a whole
/// daemon, and most imply `--exact`, which leaves it a single task's CPUs. The last ones would take its streams.
const WITHHELD_FROM_SRUN: [&str; 19] = [
    "SLURM_CPUS_PER_TASK",
    "SRUN_CPUS_PER_TASK",
    "SLURM_CPUS_PER_GPU",
    "SLURM_TRES_PER_TASK",
    "SLURM_NTASKS_PER_",
    "SLURM_THREADS_PER_CORE",
    "SLURM_EXACT",
    "SLURM_EXCLUSIVE",
    "SLURM_DISTRIBUTION",
    "SLURM_HINT",
    "SLURM_CPU_BIND",
    "SLURM_GPU_BIND",
    "SLURM_MEM_BIND",
    "SLURM_TRES_BIND",
    "SLURM_LABELIO",
    "SLURM_STDOUTMODE",
    "SLURM_STDERRMODE",
    "SRUN_OUTPUT",
    "SRUN_ERROR",
];

impl Allocation {
    /// Starts a daemon on each of `hosts`.
    pub fn start(&self, hosts: &[HostEntry], listen: &Listen, encrypt: bool) -> Result<JobDaemons> {
        let Some(host) = hosts.first().filter(|it| hosts.len() == 1 && is_this_node(&it.name))
        else {
            let toward = hosts.iter().take(2).map(|host| host.name.clone()).collect();
            return self.start_steps(hosts, Listen { toward, ..listen.clone() }, encrypt);
        };
        let listen = Listen { one_machine: true, ..listen.clone() };
        if needs_step_here() {
            match self.start_steps(hosts, listen.clone(), encrypt) {
                Ok(daemons) => return Ok(daemons),
                Err(failure) => eprintln!(
                    "warning: {failure}\n  the ranks run outside a job step, where only `scancel --full` signals them"
                ),
            }
        }
        let mut daemons = JobDaemons::new(ClusterKey::generate()?);
        let settings = Serve::named(host.name.clone(), &daemons.key, listen, encrypt);
        daemons.add(serve(AgentProcess::local()?, settings)?, host.slots);
        Ok(daemons)
    }

    fn start_steps(
        &self,
        hosts: &[HostEntry],
        listen: Listen,
        encrypt: bool,
    ) -> Result<JobDaemons> {
        let mut daemons = JobDaemons::new(ClusterKey::generate()?);
        let is_withheld = |name: &OsString| {
            let name = name.to_string_lossy();
            is_request_not_by_node(&name)
                || WITHHELD_FROM_SRUN.iter().any(|it| name.starts_with(it))
        };
        let exported = Vec::from_iter(env::vars_os().filter(|(name, _)| !is_withheld(name)));
        let keeps_devices = listen.one_machine && variable("SLURM_STEP_ID").is_none();
        // The controller is asked while `srun` starts, since only the agents' task depends on its answer.
        let tracking = spawn_thread("scontrol", tracks_process_groups)?;
        let key = daemons.key.to_hex();
        let task = LazyLock::new(|| {
            AgentTask::Serve(Serve {
                name: None,
                key,
                listen,
                encrypt,
                variables: NodeVariables::OfSlurmStep { exported: exported.clone(), keeps_devices },
                is_signalled_alone: tracking.join().unwrap_or_default(),
                // It is for Slurm to say when a step has lost its `srun`.
                is_in_session: false,
            })
        });
        let mut started: Vec<Serving> = Vec::new();
        let steps = self.plan_steps(hosts)?;
        for outcome in parallel_map(&steps, |step| step.start(&task, &exported)) {
            let (agent, serving) =
                outcome.context("cannot start daemons in the Slurm allocation")?;
            daemons.agents.push(agent);
            started.extend(serving);
        }
        for host in hosts {
            let Some(index) = started.iter().position(|serving| serving.name == host.name) else {
                bail!("srun started no daemon on node {}", host.name);
            };
            daemons.nodes.push(started.swap_remove(index).into_node(host.slots));
        }
        Ok(daemons)
    }

    /// The steps that reach all of `hosts`. Most jobs need only one.
    fn plan_steps(&self, hosts: &[HostEntry]) -> Result<Vec<Step<'_>>> {
        let (gpus, mut steps, mut seen) = (GpuCounts::of_this_job()?, Vec::new(), HashSet::new());
        for component in &self.components {
            let names = component.hosts.iter().map(|host| host.name.as_str());
            let nodes =
                Vec::from_iter(names.filter(|&name| hosts.iter().any(|it| it.name == name)));
            if let Some(name) = nodes.iter().find(|&&name| !seen.insert(name)) {
                return Err(failure!("node {name} is in two components of this heterogeneous job, and a job step can use only one")
                    .hint("give the components different nodes, as --exclusive does"));
            }
            let requests = nodes.into_iter().map(|name| (gpus.request_for(name), name));
            let (shared, alone): (Vec<_>, Vec<_>) =
                requests.partition(|(gpus, _)| !matches!(gpus, GpuRequest::OnOneNode(_)));
            for group in shared.chunk_by(|a, b| a.0 == b.0).chain(alone.chunks(1)) {
                let names = group.iter().map(|(_, name)| *name).collect();
                steps.push(Step { component, names, gpus: group[0].0 });
            }
        }
        Ok(steps)
    }
}

struct Step<'a> {
    component: &'a Component,
    names: Vec<&'a str>,
    gpus: GpuRequest,
}

impl Step<'_> {
    fn start(
        &self,
        task: &LazyLock<AgentTask, impl FnOnce() -> AgentTask>,
        exported: &[(OsString, OsString)],
    ) -> Result<(AgentProcess, Vec<Serving>)> {
        let mut srun = self.srun()?;
        srun.env_clear().envs(exported.iter().cloned());
        let mut agent = AgentProcess::bootstrap(srun, self.names.len())?;
        agent.assign(task)?;
        let started = self.names.iter().map(|_| agent.answer()).collect::<Result<_>>()?;
        agent.pass_on_output();
        Ok((agent, started))
    }

    fn srun(&self) -> Result<Command> {
        let Step { component, names, gpus } = self;
        let count = names.len().to_string();
        let mut command = Command::new("srun");
        command.args(["-N", &count, "-n", &count]).args(SRUN_OPTIONS);
        command.args(component.het_group.map(|group| format!("--het-group={group}")));
        command.args(gpus.srun_option());
        if names.len() < component.hosts.len() {
            command.arg(format!("--nodelist={}", names.join(",")));
        }
        command.args(["/bin/sh", "-c", &bootstrap_script(true)?]);
        Ok(command)
    }
}

/// Whether a job on this node alone needs a step: Slurm's signals pass over a batch script, and an interactive shell
/// has the CPUs of one task. Any other step has what its user gave it, and a new one would be outside a container.
fn needs_step_here() -> bool {
    let is_in_container =
        ["APPTAINER_CONTAINER", "SINGULARITY_CONTAINER"].iter().any(|it| variable(it).is_some());
    !is_in_container && (variable("SLURM_STEP_ID").is_none() || is_at_terminal_of_step())
}

/// Whether Slurm knows a step only by its process group, which ranks leave. Its signals then reach the daemon alone.
fn tracks_process_groups() -> bool {
    scontrol(&["show", "config"], "read the configuration")
        .is_ok_and(|it| it.contains("proctrack/pgid"))
}
