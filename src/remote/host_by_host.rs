//! A job's daemons, each started by a command of its own: `ssh`, or that of PBS, Grid Engine or LSF.

use std::net::IpAddr;
use std::sync::Once;

use rankwire_daemon::cluster::{HostEntry, ListedHost, is_own};
use rankwire_link::ClusterKey;

use super::agent::{Serve, Serving};
use super::agent_process::AgentProcess;
use super::listen::{Listen, resolve};
use super::scheduler::{Allocation, Task, TaskStarter};
use super::ssh::{Ssh, SshOptions};
use super::{JobDaemons, serve};
use crate::failure::{ErrorContext, Failure, Result};
use crate::parallel::parallel_map;

/// Hosts, and the ways to start a daemon on them.
pub struct HostByHost {
    pub hosts: Vec<ListedHost>,
    ssh: Ssh,
    /// The allocation that holds all of `hosts`, if there is one.
    allocation: Option<Allocation>,
    /// `None` if there is no allocation, its scheduler has no command here, or the user chose `--ssh`.
    starter: Option<TaskStarter>,
}

/// A host, as this machine sees it.
struct LocatedHost<'a> {
    host: &'a ListedHost,
    known_as: Vec<IpAddr>,
    is_this_node: bool,
}

/// What keeps a daemon running.
enum DaemonHandle {
    Agent(AgentProcess),
    Task(Box<Task>),
}

impl HostByHost {
    /// For the `named` hosts, or else for those of the allocation that this process runs in.
    pub fn choose(named: Option<Vec<ListedHost>>, ssh: &SshOptions) -> Result<Option<HostByHost>> {
        let (hosts, allocation) = match named {
            // Whoever names hosts can do without an allocation that cannot be read.
            Some(named) => match Allocation::from_environment().ok().flatten() {
                Some(allocation) if allocation.holds(&named) => {
                    (allocation.select(named)?, Some(allocation))
                }
                _ => (named, None),
            },
            None => match Allocation::unless_in_a_rank()? {
                Some(allocation) => (allocation.hosts.clone(), Some(allocation)),
                None => return Ok(None),
            },
        };
        let scheduler = allocation.as_ref().filter(|_| ssh.given().is_none());
        let starter = scheduler.and_then(|allocation| TaskStarter::find(allocation.scheduler));
        Ok(Some(HostByHost { hosts, ssh: ssh.resolve(None)?, allocation, starter }))
    }

    /// Starts a daemon on each of the hosts that are `used`.
    pub fn start(&self, used: &[HostEntry], listen: &Listen, encrypt: bool) -> Result<JobDaemons> {
        let mut daemons = JobDaemons::new(ClusterKey::generate()?);
        let located = self.locate(used);
        let one_machine =
            located.iter().all(|it| it.is_this_node || it.known_as.iter().copied().any(is_own));
        // Other machines go first: the route to them tells which of this machine's addresses they can dial.
        for here in [false, true] {
            let toward: Vec<String> =
                daemons.nodes.iter().take(1).map(|node| node.address.host.clone()).collect();
            let batch: Vec<_> = located.iter().filter(|it| it.is_this_node == here).collect();
            let started = parallel_map(&batch, |located| {
                let (known_as, toward) = (located.known_as.clone(), toward.clone());
                let mut listen = Listen { known_as, toward, one_machine, ..listen.clone() };
                listen.listen_at.retain(|name, _| *name == located.host.entry.name);
                self.start_one(located, &daemons.key, listen, encrypt)
            });
            for (located, outcome) in batch.iter().zip(started) {
                let HostEntry { name, slots, .. } = &located.host.entry;
                let (handle, serving) =
                    outcome.context(format!("cannot start a daemon on {name}"))?;
                daemons.nodes.push(serving.into_node(*slots));
                match handle {
                    DaemonHandle::Agent(agent) => daemons.agents.push(agent),
                    DaemonHandle::Task(task) => daemons.tasks.push(*task),
                }
            }
        }
        daemons
            .nodes
            .sort_by_cached_key(|node| used.iter().position(|host| host.name == node.name));
        Ok(daemons)
    }

    fn locate(&self, used: &[HostEntry]) -> Vec<LocatedHost<'_>> {
        let is_used = |host: &&ListedHost| used.iter().any(|used| used.name == host.entry.name);
        let own_node = self.allocation.as_ref().map(|it| (it, it.own_node()));
        parallel_map(self.hosts.iter().filter(is_used), |host| {
            let is_own_node = own_node.map(|(allocation, own)| allocation.find(host) == own);
            // A job on the allocation's own node alone does not depend on what that node's name resolves to.
            let known_as: Vec<IpAddr> = match (is_own_node, used) {
                (Some(true), [_]) => Vec::new(),
                _ => resolve(&host.entry.name).collect(),
            };
            let is_this_node = is_own_node.unwrap_or_else(|| known_as.iter().copied().any(is_own));
            LocatedHost { host, known_as, is_this_node }
        })
    }

    fn start_one(
        &self,
        &LocatedHost { host, is_this_node, .. }: &LocatedHost,
        key: &ClusterKey,
        listen: Listen,
        encrypt: bool,
    ) -> Result<(DaemonHandle, Serving)> {
        let name = &host.entry.name;
        // A scheduler starts tasks only as the job's own user.
        let starter = self.starter.as_ref().filter(|_| !is_this_node && host.entry.user.is_none());
        let allocated = self.allocation.as_ref().and_then(|allocation| allocation.find(host));
        let variables = self.allocation.as_ref().filter(|_| !is_this_node);
        let variables = variables.map(|it| it.scheduler.node_variables()).unwrap_or_default();
        let settings = Serve { variables, ..Serve::named(name.clone(), key, listen, encrypt) };
        let mut refusal = None;
        if let (Some(starter), Some(allocated)) = (starter, allocated) {
            match starter.start(&allocated.spelling, &settings.listen) {
                Ok(mut task) => {
                    let serving = task.serve(&settings)?;
                    return Ok((DaemonHandle::Task(Box::new(task)), serving));
                }
                // As where Grid Engine has `control_slaves` off, or the nodes share no files.
                Err(failure) => refusal = Some(failure),
            }
        }
        let login = Some(host.destination()).filter(|login| login != name);
        let agent = self.ssh.agent(name, login.as_deref(), is_this_node);
        let agent = agent.map_err(|failure| match refusal.clone() {
            Some(refusal) => refusal.hint(format!("in its place, {failure}")),
            None => failure,
        })?;
        if let Some(refusal) = refusal {
            warn_of_ssh(name, refusal);
        }
        let (agent, serving) = serve(agent, settings)?;
        Ok((DaemonHandle::Agent(agent), serving))
    }
}

/// Says it of one node only, since the cause is usually the same for all.
fn warn_of_ssh(node: &str, refusal: Failure) {
    static WARNING: Once = Once::new();
    WARNING.call_once(|| {
        let refusal = refusal.hint("`--ssh ssh` uses ssh from the start");
        eprintln!(
            "warning: node {node} is reached over ssh, outside the scheduler's control: {refusal}"
        );
    });
}
