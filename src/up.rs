//! `rankwire up`: starts a daemon on every node that has none.

use std::process::ExitCode;

use rankwire_daemon::cluster::{Cluster, NodeConfig};

use crate::cluster_client::{ClusterClient, ClusterFile, ask_agent, print_results, status};
use crate::failure::{ErrorContext, Failure, Result};
use crate::parallel::parallel_map;
use crate::remote::agent::AgentTask;
use crate::remote::ssh::{self, Ssh};
use crate::remote::standing::KEY_FILE;
use crate::{doctor, down};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  rankwire up --config cluster.toml")]
pub struct Args {
    #[command(flatten)]
    file: ClusterFile,
    /// Replace the daemons that are running, which ends their jobs
    #[arg(long)]
    restart: bool,
    #[command(flatten)]
    ssh: ssh::SshOptions,
}

pub fn main(args: Args) -> Result<ExitCode> {
    let cluster = args.file.load()?;
    let ssh = args.ssh.resolve(cluster.ssh_command.as_deref())?;
    let client = ClusterClient { key: cluster.key_or_create()?, cluster };
    let cluster_file = Cluster { key_file: KEY_FILE.into(), ..client.cluster.clone() }.to_string();
    let spans_machines = client.spans_machines();
    print_results(parallel_map(&client.cluster.nodes, |node| {
        if args.restart {
            down::stop(&client, &ssh, node)?;
        }
        let (cluster_file, key) = (cluster_file.clone(), client.key.to_hex());
        let task = AgentTask::Start { node: node.clone(), cluster_file, key, spans_machines };
        let state = if start(&client, &ssh, node, &task)? { "started" } else { "already running" };
        Ok(format!("node {}: {state} at {}\n", node.name, node.address))
    }))
}

/// Starts the daemon of `node`, and tells whether that was needed.
fn start(client: &ClusterClient, ssh: &Ssh, node: &NodeConfig, task: &AgentTask) -> Result<bool> {
    match client.reach(node) {
        Ok(mut channel) => {
            for fault in doctor::outdated_settings(client, &status(&mut channel)?) {
                eprintln!("warning: node {}: {fault}", node.name);
            }
            return Ok(false);
        }
        Err(error) if error.cause.is_unanswered() => {}
        Err(error) => return Err(client.explain(&error)),
    }
    let started = ask_agent(ssh, node, task).context(format!("cannot start node {}", node.name))?;
    client.reach(node).map_err(|error| Failure::new(error).hint(doctor::open_the_port(node)))?;
    Ok(started)
}
