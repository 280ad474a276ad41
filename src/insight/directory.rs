//! Finding jobs: those that this user launched on this machine, and those of a cluster.
//!
//! Each `run` keeps its [`JobInfo`] in a memfd, which others find under `/proc`. So a job's key never
//! reaches a disk, the kernel keeps other users out, a stopped launcher is found all the same, and
//! a killed one leaves nothing behind.

use std::fs::{self, File};
use std::io::{self, Write};
use std::net::SocketAddr;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rankwire_daemon::channel::SecureChannel;
use rankwire_daemon::cluster::Cluster;
use rankwire_daemon::inspect::{InspectQuery, InspectReply};
use rankwire_daemon::protocol::{DaemonReply, DaemonRequest, JobStatus};
use rankwire_device::PROTOCOL_VERSION;
use rankwire_sys::limits::check_file_size;
use rustix::fs::{MemfdFlags, memfd_create};
use uuid::Uuid;

use super::JobInfo;
use super::inspector::{DAEMON_TIMEOUT, DaemonPool};
use crate::cluster_client::ClusterClient;
use crate::failure::{Result, failure};
use crate::parallel::parallel_map;

// Where to look for jobs. A doc comment would replace the help of the subcommand.
#[derive(clap::Args)]
pub struct JobFilter {
    /// The start of a job's id [default: every job]
    pub job: Option<String>,
    /// Look at this cluster's jobs, instead of those launched from this machine
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
}

/// Lists running jobs, as often as it is asked.
pub struct JobDirectory {
    cluster: Option<ClusterView>,
    only: Option<Uuid>,
}

struct ClusterView {
    client: ClusterClient,
    addresses: Vec<Option<SocketAddr>>,
    daemons: DaemonPool,
    answering: Vec<bool>,
    jobs: Vec<JobInfo>,
}

impl JobDirectory {
    /// Fails if a job is named, and that is not exactly one of those that run.
    pub fn open(sources: &JobFilter) -> Result<Self> {
        let cluster = sources.config.as_deref().map(ClusterView::open).transpose()?;
        let mut directory = Self { cluster, only: None };
        if let Some(wanted) = &sources.job {
            directory.only = Some(choose(directory.jobs(), wanted)?.shape.id);
        }
        Ok(directory)
    }

    /// The jobs that run now, oldest first.
    pub fn jobs(&mut self) -> Vec<JobInfo> {
        let mut jobs = self.cluster.as_mut().map_or_else(launched_here, ClusterView::refresh);
        jobs.retain(|job| self.only.is_none_or(|only| only == job.shape.id));
        jobs.sort_by_key(|job| job.started);
        jobs
    }

    /// The cluster's nodes, and whether each answered when jobs were last listed.
    pub fn nodes(&self) -> Vec<(String, bool)> {
        let Some(view) = &self.cluster else { return Vec::new() };
        let nodes = view.client.cluster.nodes.iter().zip(&view.answering);
        nodes.map(|(node, answering)| (node.name.clone(), *answering)).collect()
    }
}

/// The one job whose id starts with `wanted`.
pub fn choose(jobs: Vec<JobInfo>, wanted: &str) -> Result<JobInfo> {
    let prefix = wanted.trim().replace('-', "").to_ascii_lowercase();
    let fits = |job: &JobInfo| job.shape.id.simple().to_string().starts_with(&prefix);
    let (fitting, others): (Vec<_>, Vec<_>) = jobs.into_iter().partition(fits);
    let (problem, listed) = match &fitting[..] {
        [only] => return Ok(only.clone()),
        [] => ("no running job has an id that starts", others),
        _ => ("several jobs have ids that start", fitting),
    };
    let failure = failure!("{problem} with {wanted:?}");
    Err(listed.iter().fold(failure, |failure, job| failure.hint(job.headline())))
}

/// The address to use for each node. It is an error if no daemon at all answers.
fn reach(client: &ClusterClient) -> Result<Vec<Option<SocketAddr>>> {
    let nodes = &client.cluster.nodes;
    let outcomes =
        parallel_map(nodes, |node| SecureChannel::reach(node, &client.key, DAEMON_TIMEOUT));
    if let [Err(first), ..] = &outcomes[..]
        && outcomes.iter().all(|outcome| outcome.is_err())
    {
        return Err(client.explain(first));
    }
    let addresses = outcomes.into_iter().zip(nodes).map(|(outcome, node)| match outcome {
        Ok(channel) => channel.stream().peer_addr().ok(),
        Err(_) => node.address.resolve().ok()?.first().copied(),
    });
    Ok(addresses.collect())
}

impl ClusterView {
    fn open(path: &Path) -> Result<Self> {
        let cluster = Cluster::load(path)?;
        let client = ClusterClient { key: cluster.key()?, cluster };
        let addresses = reach(&client)?;
        let daemons = DaemonPool::new(client.key.clone(), &addresses);
        Ok(Self { client, addresses, daemons, answering: Vec::new(), jobs: Vec::new() })
    }

    fn refresh(&mut self) -> Vec<JobInfo> {
        let replies = self.daemons.exchange(|_| Some(DaemonRequest::Status));
        self.answering = replies.iter().map(Option::is_some).collect();
        let mut known = std::mem::take(&mut self.jobs);
        for (node, reply) in replies.into_iter().enumerate() {
            let Some((DaemonReply::Status(status), _)) = reply else { continue };
            for job in status.jobs {
                if let Some(index) = known.iter().position(|target| target.shape.id == job.id) {
                    self.jobs.push(known.swap_remove(index));
                } else if self.jobs.iter().all(|target| target.shape.id != job.id) {
                    let target = self.describe(node, job);
                    self.jobs.extend(target);
                }
            }
        }
        self.jobs.clone()
    }

    fn describe(&mut self, node: usize, job: JobStatus) -> Option<JobInfo> {
        let request = || DaemonRequest::Inspect { job: job.id, query: InspectQuery::Shape };
        let mut replies = self.daemons.exchange(|index| (index == node).then(request));
        let (reply, _) = replies.swap_remove(node)?;
        let DaemonReply::Inspect(InspectReply::Shape(shape)) = reply else { return None };
        let ClusterClient { cluster, key } = &self.client;
        let address = |name: &String| {
            self.addresses[cluster.nodes.iter().position(|node| node.is_named(name))?]
        };
        Some(JobInfo {
            addresses: shape.node_names.iter().map(address).collect(),
            shape,
            command: job.command,
            started: SystemTime::now() - job.age,
            key: key.clone(),
        })
    }
}

fn memfd_name() -> String {
    format!("rankwire-target-{PROTOCOL_VERSION}")
}

/// Makes a job findable for as long as the file that this returns is open.
pub(super) fn publish(target: &JobInfo) -> io::Result<File> {
    let mut file = File::from(memfd_create(memfd_name(), MemfdFlags::CLOEXEC)?);
    let listing = postcard::to_stdvec(target).map_err(io::Error::other)?;
    check_file_size(listing.len() as u64)?;
    file.write_all(&listing)?;
    Ok(file)
}

fn launched_here() -> Vec<JobInfo> {
    let link = PathBuf::from(format!("/memfd:{} (deleted)", memfd_name()));
    let user = rustix::process::geteuid().as_raw();
    let mut jobs: Vec<JobInfo> = entries(Path::new("/proc"))
        .filter(|process| process.metadata().is_ok_and(|process| process.uid() == user))
        .flat_map(|process| entries(&process.join("fd")))
        .filter(|descriptor| descriptor.read_link().is_ok_and(|target| target == link))
        .filter_map(|descriptor| postcard::from_bytes(&fs::read(descriptor).ok()?).ok())
        .collect();
    // A launcher's child has the descriptor too, between its fork and its exec.
    jobs.sort_by_key(|job| job.shape.id);
    jobs.dedup_by_key(|job| job.shape.id);
    jobs
}

/// Processes and descriptors vanish at any time, so errors only shorten the list.
fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}
