//! `rankwire down`: stops every node's daemon.

use std::process::ExitCode;

use rankwire_daemon::channel::Obstacle;
use rankwire_daemon::cluster::Node;
use rankwire_daemon::protocol::{Reply, Request};
use rankwire_link::SecureError;

use crate::failure::{Failure, Result};
use crate::fleet::{ClusterFile, Fleet, conclude, request, visit};
use crate::parallel::side_by_side;
use crate::remote::agent::Task;
use crate::remote::ssh::{self, Ssh};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  rankwire down --config cluster.toml")]
pub struct Args {
    #[command(flatten)]
    file: ClusterFile,
    #[command(flatten)]
    ssh: ssh::Choice,
}

pub fn main(args: Args) -> Result<ExitCode> {
    let fleet = args.file.open()?;
    let ssh = args.ssh.resolve(fleet.cluster.ssh_command.as_deref())?;
    conclude(side_by_side(&fleet.cluster.nodes, |node| {
        let state = if stop(&fleet, &ssh, node)? { "stopped" } else { "not running" };
        Ok(format!("node {}: {state}\n", node.name))
    }))
}

/// Stops the daemon of `node`, and tells whether there was one.
pub fn stop(fleet: &Fleet, ssh: &Ssh, node: &Node) -> Result<bool> {
    let error = match fleet.reach(node) {
        Ok(mut channel) => {
            request(&mut channel, &Request::Shutdown)?;
            // The connection closes when the daemon exits.
            return match channel.recv::<Reply>() {
                Err(SecureError::TimedOut) => {
                    Err(Failure::new(format!("the daemon of node {} does not exit", node.name)))
                }
                _ => Ok(true),
            };
        }
        Err(error) => error,
    };
    // A daemon may be there all the same: behind a firewall, with another key, or of another version.
    match visit(ssh, node, &Task::Stop { node: node.clone() }) {
        Ok(true) => Ok(true),
        _ if error.obstacle == Obstacle::Refused => Ok(false),
        Ok(false) if matches!(error.obstacle, Obstacle::Silent | Obstacle::Network(_)) => Ok(false),
        Ok(false) => Err(Failure::new(error)
            .hint("`rankwire up` did not start what listens there; stop it on its host")),
        Err(failure) => Err(Failure::new(error).hint(failure)),
    }
}
