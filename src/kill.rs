//! `rankwire kill`: ends one job.

use std::path::PathBuf;

use rankwire_daemon::channel::SecureChannel;
use rankwire_daemon::protocol::DaemonRequest;

use crate::cluster_client::{CONNECT_TIMEOUT, print, request};
use crate::failure::{ErrorContext, Result, failure};
use crate::insight::{JobDirectory, JobFilter, JobInfo, choose};
use crate::parallel::parallel_map;
use crate::remote::standing::CLUSTER_FILE;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  rankwire kill 3f2a9c1e")]
pub struct Args {
    /// The job's id as `status`, `top` or `why` shows it, or enough of its start
    #[arg(value_parser = job_prefix)]
    job: String,
    /// Look among this cluster's jobs [default: those of ./cluster.toml, and those launched from this machine]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

pub fn main(args: Args) -> Result<()> {
    let JobInfo { shape, key, addresses, .. } = &choose(jobs(args.config)?, &args.job)?;
    let outcomes = parallel_map(shape.node_names.iter().zip(addresses), |(node, address)| {
        let address = address.ok_or_else(|| failure!("node {node} has no known address"))?;
        let mut channel = SecureChannel::connect(address, key, CONNECT_TIMEOUT)
            .context(format!("cannot reach node {node} at {address}"))?;
        request(&mut channel, &DaemonRequest::Kill { job: shape.id })
    });
    // One node is enough to end the job, and the others may have forgotten it by the time they are asked.
    outcomes.into_iter().reduce(Result::or).transpose()?;
    print(&format!("killed job {}\n", shape.id))
}

/// An empty prefix, as from a script's unset variable, would fit any job.
fn job_prefix(text: &str) -> Result<String, &'static str> {
    text.contains(char::is_alphanumeric).then(|| text.into()).ok_or("give the start of a job's id")
}

fn jobs(config: Option<PathBuf>) -> Result<Vec<JobInfo>> {
    let list = |config| {
        JobDirectory::open(&JobFilter { job: None, config }).map(|mut directory| directory.jobs())
    };
    if config.is_some() {
        return list(config);
    }
    let mut jobs = list(None)?;
    if let Some(path) = Some(PathBuf::from(CLUSTER_FILE)).filter(|path| path.exists()) {
        match list(Some(path)) {
            Ok(of_cluster) => jobs.extend(of_cluster),
            Err(failure) => eprintln!("warning: {failure}"),
        }
    }
    jobs.sort_by_key(|job| job.shape.id);
    jobs.dedup_by_key(|job| job.shape.id);
    Ok(jobs)
}
