//! Where a job runs: its nodes, and how they come to have daemons.

use std::path::PathBuf;

use rankwire_daemon::cluster::{Cluster, NodeAddress, NodeConfig, Tuning, check_lent_connections};
use rankwire_daemon::process::{RankLimits, Unit, core_count};
use rankwire_device::join::WorldTraits;
use rankwire_device::limits::MAX_RANKS;
use rankwire_link::ClusterKey;

use super::args::{Args, ProgramArgs};
use super::dial::ConnectedDaemon;
use super::embedded::Embedded;
use super::growth::GrowthSite;
use super::launch::JobTerms;
use super::placement::{self, even_shares, nodes_used};
use super::slots::{self, ReachedNode};
use super::{output, programs};
use crate::failure::{Failure, Result, bail, failure};
use crate::parallel::parallel_map;
use crate::remote::{self, LaunchRole};

/// The nodes that a job may use. Choosing them contacts nobody.
pub enum Site {
    /// Embedded daemons, each with its name and slots.
    Here(Vec<(String, u32)>),
    /// The standing daemons of a cluster file.
    Cluster(Cluster),
    /// Other machines, which get daemons for this job.
    Remote(remote::RemoteHosts),
}

/// Daemons that are up. Dropping this stops those that were started for the job.
pub struct RunningDaemons {
    key: ClusterKey,
    pub tuning: Tuning,
    pub embedded: Embedded,
    nodes: Vec<NodeConfig>,
    config: Option<PathBuf>,
    remote: Option<remote::JobDaemons>,
}

impl Site {
    /// Chooses the nodes. If the command line fixes each rank's node, those indices are renumbered to match.
    pub fn choose(args: &mut Args, size: Option<u32>) -> Result<Site> {
        args.extras.is_under_scheduler = remote::is_in_scheduled_job();
        let mut site = Site::named_by(args, size)?;
        if args.extras.skips_launch_node {
            let others = site.other_machines();
            if others.is_empty() {
                return Err(failure!("without this machine, no node is left to run on")
                    .hint("name others with --host or --hostfile"));
            }
            site.keep_only(&others)?;
        }
        if let Some(fixed) = &mut args.extras.node_of_rank {
            fixed.truncate(size.map_or(usize::MAX, |size| size as usize));
            site.keep_only_used(fixed)?;
        }
        if args.extras.simulates_hosts
            && let Site::Remote(_) = site
        {
            let topology = slots::own_topology(args)?;
            let here = |(name, stated)| (name, slots::of_node(args, stated, &topology));
            site = Site::Here(site.nodes().into_iter().map(here).collect());
        }
        Ok(site)
    }

    fn named_by(args: &Args, size: Option<u32>) -> Result<Site> {
        if let Some(path) = &args.config {
            let cluster = Cluster::load(path)?;
            // Where the file does ask for encryption, a daemon that was started without it refuses the job.
            if args.remote.encrypt && !cluster.tuning.encrypt {
                let path = path.display();
                return Err(failure!("--encrypt was given, but the standing daemons of {path} are not set to encrypt")
                    .hint(format!("put `encrypt = true` at the top of that file, and run `rankwire up --restart --config {path}`")));
            }
            return Ok(Site::Cluster(args.remote.narrow(cluster)?));
        }
        // A program that is adopted is on this machine, whatever allocation it runs in.
        if args.local_nodes.is_none()
            && args.extras.adoption.is_none()
            && let Some(site) = remote::RemoteHosts::choose(&args.remote)?
        {
            if site.is_slurm_allocation() && !args.dry_run {
                remote::refuse_launch_by_each_task(size.is_some())?;
            }
            return Ok(Site::Remote(site));
        }
        let count = args.local_nodes.unwrap_or(1);
        let all_slots = match size.filter(|_| !args.extras.forbids_oversubscription) {
            Some(size) => size,
            None => slots::of_node(args, None, &slots::own_topology(args)?).max(count),
        };
        let name = |index| match args.local_nodes {
            Some(_) => format!("node{index}"),
            None => rankwire_sys::process::host_name(),
        };
        Ok(Site::Here((0..).map(name).zip(even_shares(all_slots, count)).collect()))
    }

    /// The name of each node, and its slots if they are known.
    fn nodes(&self) -> Vec<(String, Option<u32>)> {
        match self {
            Site::Here(nodes) => {
                nodes.iter().map(|(name, slots)| (name.clone(), Some(*slots))).collect()
            }
            Site::Cluster(cluster) => {
                cluster.nodes.iter().map(|node| (node.name.clone(), node.slots)).collect()
            }
            Site::Remote(site) => {
                site.hosts.iter().map(|host| (host.name.clone(), host.slots)).collect()
            }
        }
    }

    /// The indices of the nodes that are not this machine.
    fn other_machines(&self) -> Vec<usize> {
        let hosts: Vec<&String> = match self {
            Site::Here(_) => Vec::new(),
            Site::Cluster(cluster) => cluster.nodes.iter().map(|node| &node.address.host).collect(),
            Site::Remote(site) => site.hosts.iter().map(|host| &host.name).collect(),
        };
        let is_local =
            parallel_map(hosts, |host| NodeAddress { host: host.clone(), port: 0 }.is_local());
        (0..is_local.len()).filter(|&index| !is_local[index]).collect()
    }

    /// Leaves out the nodes that get no rank, since each daemon of a job needs one, and numbers the rest anew.
    fn keep_only_used(&mut self, node_of_rank: &mut [u32]) -> Result<()> {
        let count = self.nodes().len();
        if let Some(rank) = node_of_rank.iter().position(|&node| node as usize >= count) {
            let (node, last) = (node_of_rank[rank], count - 1);
            bail!(
                "rank {rank} is to run on node number {node}, but the job's nodes are numbered from 0 to {last}"
            );
        }
        let mut used: Vec<usize> = node_of_rank.iter().map(|&node| node as usize).collect();
        used.sort_unstable();
        used.dedup();
        for node in node_of_rank {
            *node = used.partition_point(|&other| other < *node as usize) as u32;
        }
        self.keep_only(&used)
    }

    fn keep_only(&mut self, kept: &[usize]) -> Result<()> {
        match self {
            Site::Here(nodes) => *nodes = kept.iter().map(|&index| nodes[index].clone()).collect(),
            Site::Cluster(Cluster { nodes, .. }) => {
                *nodes = kept.iter().map(|&index| nodes[index].clone()).collect();
            }
            Site::Remote(site) => site.keep_only(kept)?,
        }
        Ok(())
    }

    /// The nodes' names and the node of each rank, taking a node that states no slots to have this machine's cores.
    pub fn preview(&self, args: &Args, size: Option<u32>) -> Result<(Vec<String>, Vec<u32>)> {
        let (names, stated): (Vec<String>, Vec<Option<u32>>) = self.nodes().into_iter().unzip();
        let known: Vec<_> = stated.iter().map(|&stated| slots::known(args, stated)).collect();
        let mut slots: Vec<u32> = known.iter().flatten().copied().collect();
        if let Some(unknown) = known.iter().position(Option::is_none) {
            let topology = slots::own_topology(args)?;
            if !matches!(self, Site::Here(_)) {
                eprintln!(
                    "warning: taking nodes that state no slots, such as {}, to have this machine's {} cores",
                    names[unknown],
                    topology.count(Unit::Core)
                );
            }
            slots = stated.iter().map(|&stated| slots::of_node(args, stated, &topology)).collect();
        }
        let node_of_rank = placement::place_job(args, size, &slots)?;
        placement::check(args, &node_of_rank, &names, &slots)?;
        Ok((names, node_of_rank))
    }

    /// Starts the daemons that are not up yet.
    pub fn open(&self, args: &Args, size: Option<u32>) -> Result<LaunchRole<RunningDaemons>> {
        let tuning = match self {
            Site::Cluster(cluster) => with_environment(cluster.tuning)?,
            _ => tuning_of_own_daemons(args)?,
        };
        let (mut embedded, mut config, mut remote) = (Embedded::default(), None, None);
        let (key, nodes) = match self {
            Site::Here(slots) => {
                let (names, node_of_rank) = self.preview(args, size)?;
                let key = ClusterKey::generate()?;
                let used = &names[..nodes_used(&node_of_rank)];
                let mut nodes = embedded.start(used, &key, tuning.encrypt)?;
                for (node, (_, slots)) in nodes.iter_mut().zip(slots) {
                    node.slots = Some(*slots);
                }
                (key, nodes)
            }
            Site::Cluster(cluster) => {
                config = Some(cluster.path.clone());
                (cluster.key()?, cluster.nodes.clone())
            }
            Site::Remote(site) => match site.start(args.grace)? {
                LaunchRole::Follower(code) => return Ok(LaunchRole::Follower(code)),
                LaunchRole::Leader(daemons) => {
                    let daemons = remote.insert(daemons);
                    (daemons.key.clone(), daemons.nodes.clone())
                }
            },
        };
        Ok(LaunchRole::Leader(RunningDaemons { key, tuning, embedded, nodes, config, remote }))
    }
}

fn tuning_of_own_daemons(args: &Args) -> Result<Tuning> {
    with_environment(Tuning { encrypt: args.remote.encrypt, ..Tuning::default() })
}

/// Applies the variable that overrides the cluster file. An empty one counts as unset.
fn with_environment(tuning: Tuning) -> Result<Tuning> {
    const VARIABLE: &str = "RANKWIRE_LENT_CONNECTIONS";
    let value = std::env::var_os(VARIABLE).unwrap_or_default();
    match value.to_string_lossy().trim() {
        "" => Ok(tuning),
        text => check_lent_connections(text.parse().ok())
            .map(|lent_connections| Tuning { lent_connections, ..tuning })
            .map_err(|expected| failure!("{VARIABLE} is {text:?}, but must be {expected}")),
    }
}

impl RunningDaemons {
    /// Those that the tasks of `srun` have started.
    pub fn of_tasks(args: &Args, key: ClusterKey, nodes: Vec<NodeConfig>) -> Result<Self> {
        let (tuning, embedded) = (tuning_of_own_daemons(args)?, Embedded::default());
        Ok(RunningDaemons { key, tuning, embedded, nodes, config: None, remote: None })
    }

    /// Stops the daemons that were started for the job, once the job has ended with `code`.
    pub fn finish(self, code: u8) {
        if let Some(remote) = self.remote {
            remote.finish(code);
        }
    }

    /// Where a job of `size` ranks on the `reached` nodes can spawn more.
    pub fn growth_site(
        &self,
        args: &Args,
        reached: &[ReachedNode],
        size: u32,
        first_program: &ProgramArgs,
    ) -> GrowthSite {
        // A node that has not been asked for its CPUs is taken to be like the first.
        let slots_of = |(index, node): (usize, &NodeConfig)| match reached.get(index) {
            Some(reached) => (node.clone(), reached.slots),
            None => (node.clone(), slots::known(args, node.slots).unwrap_or(reached[0].slots)),
        };
        let nodes = Vec::from_iter(self.nodes.iter().enumerate().map(slots_of));
        // The daemons of this machine have just the slots that the job asked for.
        let room = match (&self.config, &self.remote) {
            (None, None) if !args.extras.watches_tasks() => core_count(),
            _ => nodes.iter().fold(0u32, |sum, (_, slots)| sum.saturating_add(*slots)),
        };
        let universe_size = args.universe_size.unwrap_or(room.clamp(size, MAX_RANKS as u32));
        let terms = JobTerms {
            environment: programs::shared_environment(args),
            limits: RankLimits::of_this_process(),
            sets_mpi_variables: args.extras.sets_mpi_variables,
            output_window: output::window_bytes(size as usize) as u32,
            encrypt: self.tuning.encrypt,
            traits: WorldTraits {
                parent: None,
                universe_size,
                is_connectable: self.config.is_some(),
            },
        };
        let (key, config, first_program) =
            (self.key.clone(), self.config.clone(), first_program.clone());
        GrowthSite { key, nodes, config, terms, preparation: args.preparation(), first_program }
    }

    /// Places the ranks, and connects to the nodes that get any. A node that is not needed may be down.
    pub fn reach(&self, args: &Args, size: Option<u32>) -> Result<(Vec<u32>, Vec<ReachedNode>)> {
        // A node has at least one slot, so asking for the true number can only make the job need fewer nodes.
        let mut slots: Vec<u32> =
            self.nodes.iter().map(|node| slots::known(args, node.slots).unwrap_or(1)).collect();
        let candidates = nodes_used(&placement::place_job(args, size, &slots)?);
        let reach = |(node, slots): (&NodeConfig, &mut u32)| {
            let daemon = ConnectedDaemon::new(node, &self.key, self.tuning.silence_limits())
                .map_err(|error| match &self.config {
                    Some(config) => Failure::new(&error).hint(error.remedy(config)),
                    None => Failure::new(error),
                })?;
            let reached = ReachedNode::new(args, daemon, node.slots)?;
            *slots = reached.slots;
            Ok(reached)
        };
        let reached = parallel_map(self.nodes.iter().zip(&mut slots).take(candidates), reach);
        let mut node_of_rank = placement::place_job(args, size, &slots)?;
        if let Some(down) = reached.iter().take(nodes_used(&node_of_rank)).position(Result::is_err)
        {
            // A job that fits on the hardware threads of the nodes before that one can do without it.
            for (slots, node) in slots.iter_mut().zip(reached.iter().flatten()).take(down) {
                *slots = node.slots_counting_threads;
            }
            let denser = placement::place_job(args, size, &slots);
            if let Some(denser) = denser.ok().filter(|denser| nodes_used(denser) <= down) {
                let name = &self.nodes[down].name;
                eprintln!(
                    "warning: node {name} cannot be reached, so ranks share the other nodes' cores"
                );
                node_of_rank = denser;
            }
        }
        let names: Vec<String> = self.nodes.iter().map(|node| node.name.clone()).collect();
        placement::check(args, &node_of_rank, &names, &slots)?;
        let reached = reached.into_iter().take(nodes_used(&node_of_rank)).collect::<Result<_>>()?;
        Ok((node_of_rank, reached))
    }
}
