//! Daemons on other machines: for one job, over `ssh`, under a scheduler or by `--join`; and standing, for `up`.
//!
//! All of them begin with the same step. `ssh`, `srun` or this process starts this command's hidden
//! [`agent`] on the node, which reads its task from standard input. So no key appears on a command line.
//! The exception is the [`task_daemon`], since PBS, Grid Engine and LSF may give a task no input.

pub mod agent;
mod agent_process;
mod habits;
mod host_by_host;
mod hosts;
mod join;
mod listen;
mod node_variables;
mod scheduler;
mod session_leader;
mod slurm;
pub mod ssh;
pub mod standing;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use rankwire_daemon::cluster::{Cluster, HostEntry, ListedHost, NodeConfig};
use rankwire_daemon::process::raise_descriptor_limit;
use rankwire_link::ClusterKey;

use self::agent::{AgentTask, Serve, Serving};
use self::agent_process::AgentProcess;
pub use self::agent_process::own_command;
pub use self::habits::{is_in_scheduled_job, scheduler_habits};
use self::host_by_host::HostByHost;
pub use self::hosts::{choose_hosts, listen_addresses, read_hosts};
use self::join::{Followers, JoinGroup};
use self::listen::Listen;
use self::scheduler::Task;
pub use self::scheduler::task_daemon;
pub use self::session_leader::in_own_session;
use self::slurm::Allocation;
pub use self::slurm::{refuse_launch_by_each_task, tasks};
use crate::failure::{Result, bail};

/// The flags of `run` that say where a job without a cluster file runs.
#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Hosts")]
pub struct HostOptions {
    /// Run on these hosts, as in a,b:2,user@c. Without --config, daemons are started over ssh
    #[arg(long, short = 'H', alias = "hosts", value_name = "HOSTS")]
    #[arg(conflicts_with = "local_nodes")]
    host: Vec<String>,
    /// Run on the hosts in this file, in the form of Open MPI, MPICH or a scheduler
    #[arg(long, short = 'f', alias = "machinefile", value_name = "FILE")]
    #[arg(conflicts_with = "local_nodes")]
    hostfile: Option<PathBuf>,
    /// The network interface, or the subnet, that the job's own daemons listen on
    #[arg(long, alias = "iface", env = "RANKWIRE_INTERFACE", value_name = "NAME")]
    pub interface: Option<String>,
    /// Interfaces that those daemons avoid.
    #[arg(skip)]
    pub excluded_interfaces: Option<String>,
    /// Where some hosts' daemons listen, beside what the host file says.
    #[arg(skip)]
    pub listen_at: BTreeMap<String, String>,
    /// The TCP port that the job's own daemons listen on [default: any free one]
    #[arg(long)]
    port: Option<u16>,
    /// Encrypt message data between nodes. With --config, fail unless its daemons do
    #[arg(long)]
    pub encrypt: bool,
    #[command(flatten)]
    pub ssh: ssh::SshOptions,
    #[command(flatten)]
    join: join::JoinOptions,
}

impl HostOptions {
    /// The part of `cluster` that `--host` or `--hostfile` picks, in their order and with the slots that they state.
    pub fn narrow(&self, cluster: Cluster) -> Result<Cluster> {
        let Some(hosts) = self.hosts()? else { return Ok(cluster) };
        let mut nodes: Vec<NodeConfig> = Vec::new();
        for ListedHost { entry: host, .. } in hosts {
            let node = cluster.node(&host.name)?;
            if nodes.iter().any(|earlier| earlier.name == node.name) {
                bail!("node {} is given both by its name and by its host", node.name);
            }
            nodes.push(NodeConfig { slots: host.slots.or(node.slots), ..node.clone() });
        }
        Ok(Cluster { nodes, ..cluster })
    }

    fn listen(&self) -> Listen {
        Listen {
            interface: self.interface.clone(),
            excluded: self.excluded_interfaces.clone(),
            port: self.port.unwrap_or(0),
            ..Listen::default()
        }
    }

    fn hosts(&self) -> Result<Option<Vec<ListedHost>>> {
        choose_hosts(&self.host, self.hostfile.as_ref())
    }
}

/// Machines on which a job can be given daemons of its own.
pub struct RemoteHosts {
    /// As far as they are known without contacting any.
    pub hosts: Vec<HostEntry>,
    listen: Listen,
    encrypt: bool,
    way: StartMethod,
}

enum StartMethod {
    HostByHost(HostByHost),
    Slurm(Allocation),
    Join(JoinGroup),
}

/// What this process is to a job whose daemons have started.
pub enum LaunchRole<D = JobDaemons> {
    /// It launches the job.
    Leader(D),
    /// Another node launched the job, which has ended with this exit code.
    Follower(u8),
}

/// The daemons of one job. They exit when this is dropped, or the process dies.
pub struct JobDaemons {
    /// The key that they accept.
    pub key: ClusterKey,
    /// One for each host, in order.
    pub nodes: Vec<NodeConfig>,
    agents: Vec<AgentProcess>,
    tasks: Vec<Task>,
    followers: Followers,
}

impl RemoteHosts {
    /// The site that the flags or the environment describe, if any.
    pub fn choose(options: &HostOptions) -> Result<Option<RemoteHosts>> {
        let mut hosts = options.hosts()?;
        let mut listen_at = listen_addresses(hosts.as_deref().unwrap_or_default());
        listen_at.extend(options.listen_at.clone());
        let listen = Listen { listen_at, ..options.listen() };
        let site = |hosts, way| RemoteHosts { hosts, listen, encrypt: options.encrypt, way };
        if let Some(join_group) = options.join.join_group()? {
            if hosts.is_some() {
                bail!("--join takes no list of hosts: its nodes are those that join");
            }
            return Ok(Some(site(join_group.hosts(), StartMethod::Join(join_group))));
        }
        // Every `mpiexec` gives one slot to a bare name in --host.
        for host in hosts.iter_mut().flatten().filter(|_| options.hostfile.is_none()) {
            host.entry.slots.get_or_insert(1);
        }
        let entries =
            |hosts: &[ListedHost]| Vec::from_iter(hosts.iter().map(|host| host.entry.clone()));
        // Slurm comes first, since it can set the variables of PBS as well, for old scripts.
        if let Some(allocation) = Allocation::from_environment()?
            && let Some(hosts) = allocation.select(hosts.as_deref().map(entries).as_deref())
        {
            return Ok(Some(site(hosts, StartMethod::Slurm(allocation))));
        }
        let Some(way) = HostByHost::choose(hosts, &options.ssh)? else { return Ok(None) };
        Ok(Some(site(entries(&way.hosts), StartMethod::HostByHost(way))))
    }

    pub fn is_slurm_allocation(&self) -> bool {
        matches!(self.way, StartMethod::Slurm(_))
    }

    /// Leaves out the hosts whose indices are not in `kept`.
    pub fn keep_only(&mut self, kept: &[usize]) -> Result<()> {
        if matches!(self.way, StartMethod::Join(_)) && kept.len() < self.hosts.len() {
            bail!("a node that joins with --join cannot be left out of the job");
        }
        self.hosts = kept.iter().map(|&index| self.hosts[index].clone()).collect();
        Ok(())
    }

    /// Starts a daemon on every host. `grace` is that of `--grace`.
    pub fn start(&self, grace: Option<Duration>) -> Result<LaunchRole> {
        // Each host takes a few descriptors. A smaller job leaves the limit alone, since local ranks inherit it.
        if self.hosts.len() > 128 {
            raise_descriptor_limit();
        }
        Ok(LaunchRole::Leader(match &self.way {
            StartMethod::HostByHost(way) => way.start(&self.hosts, &self.listen, self.encrypt)?,
            StartMethod::Slurm(allocation) => {
                allocation.start(&self.hosts, &self.listen, self.encrypt)?
            }
            StartMethod::Join(join_group) => {
                return join_group.start(&self.listen, self.encrypt, grace);
            }
        }))
    }
}

/// An empty variable counts as unset.
fn variable(name: &str) -> Option<OsString> {
    std::env::var_os(name).filter(|value| !value.is_empty())
}

/// Turns a single agent into its node's daemon.
fn serve(mut agent: AgentProcess, settings: Serve) -> Result<(AgentProcess, Serving)> {
    let serving =
        agent.ask(&AgentTask::Serve(Serve { is_in_session: agent.is_remote, ..settings }))?;
    agent.pass_on_output();
    Ok((agent, serving))
}

impl JobDaemons {
    fn new(key: ClusterKey) -> JobDaemons {
        JobDaemons {
            key,
            nodes: Vec::new(),
            agents: Vec::new(),
            tasks: Vec::new(),
            followers: Followers::default(),
        }
    }

    fn add(&mut self, (agent, serving): (AgentProcess, Serving), slots: Option<u32>) {
        self.agents.push(agent);
        self.nodes.push(serving.into_node(slots));
    }

    /// Stops the daemons, and has the commands that joined exit with the job's code.
    pub fn finish(mut self, exit_code: u8) {
        self.followers.send_exit(exit_code);
    }
}

impl Drop for JobDaemons {
    fn drop(&mut self) {
        // Closing every input first lets all agents exit in parallel, before each `AgentProcess` waits for its own.
        self.agents.iter_mut().for_each(AgentProcess::close_input);
        self.tasks.iter_mut().for_each(Task::disconnect);
    }
}
