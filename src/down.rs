//! `rankwire down`: stops every node's daemon.

use std::process::ExitCode;

use rankwire_daemon::channel::ConnectError;
use rankwire_daemon::cluster::NodeConfig;
use rankwire_daemon::protocol::{DaemonReply, DaemonRequest};
use rankwire_link::SecureError;

use crate::cluster_client::{ClusterAccess, ClusterClient, ask_agent, print_results, request};
use crate::failure::{Failure, Result, failure};
use crate::parallel::parallel_map;
use crate::remote::agent::AgentTask;
use crate::remote::ssh::Ssh;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  rankwire down --config cluster.toml")]
pub struct Args {
    #[command(flatten)]
    access: ClusterAccess,
}

pub fn main(args: Args) -> Result<ExitCode> {
    let (client, ssh) = args.access.open()?;
    print_results(parallel_map(&client.cluster.nodes, |node| {
        let state = if stop(&client, &ssh, node)? { "stopped" } else { "not running" };
        Ok(format!("node {}: {state}\n", node.name))
    }))
}

/// Stops the daemon of `node`, and tells whether there was one.
pub fn stop(client: &ClusterClient, ssh: &Ssh, node: &NodeConfig) -> Result<bool> {
    let error = match client.reach(node) {
        Ok(mut channel) => {
            request(&mut channel, &DaemonRequest::Shutdown)?;
            // The connection closes when the daemon exits.
            return match channel.recv::<DaemonReply>() {
                Err(SecureError::TimedOut) => {
                    Err(failure!("the daemon of node {} does not exit", node.name))
                }
                _ => Ok(true),
            };
        }
        Err(error) => error,
    };
    // A daemon may be there all the same: behind a firewall, with another key, or of another version.
    match ask_agent(ssh, node, &AgentTask::Stop { node: node.clone() }) {
        Ok(true) => Ok(true),
        _ if error.cause == ConnectError::Refused => Ok(false),
        Ok(false) if error.cause.is_unanswered() => Ok(false),
        Ok(false) => Err(Failure::new(error)
            .hint("`rankwire up` did not start what listens there; stop it on its host")),
        Err(failure) => Err(Failure::new(error).hint(failure)),
    }
}
