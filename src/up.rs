//! `rankwire up`: starts a daemon on every node that has none.

use std::process::ExitCode;

use rankwire_daemon::channel::{Obstacle, Unreachable};
use rankwire_daemon::cluster::{Cluster, Node};

use crate::failure::{Context, Failure, Result};
use crate::fleet::{ClusterFile, Fleet, conclude, status, visit};
use crate::parallel::side_by_side;
use crate::remote::agent::Task;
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
    ssh: ssh::Choice,
}

pub fn main(args: Args) -> Result<ExitCode> {
    let cluster = args.file.load()?;
    let ssh = args.ssh.resolve(cluster.ssh_command.as_deref())?;
    let fleet = Fleet { key: cluster.key_or_create()?, cluster };
    let cluster_file = Cluster { key_file: KEY_FILE.into(), ..fleet.cluster.clone() }.to_string();
    let spans_machines = fleet.spans_machines();
    conclude(side_by_side(&fleet.cluster.nodes, |node| {
        if args.restart {
            down::stop(&fleet, &ssh, node)?;
        }
        let (cluster_file, key) = (cluster_file.clone(), fleet.key.to_hex());
        let state = start(
            &fleet,
            &ssh,
            node,
            &Task::Start { node: node.clone(), cluster_file, key, spans_machines },
        )?;
        Ok(format!("node {}: {state} at {}\n", node.name, node.address))
    }))
}

fn start(fleet: &Fleet, ssh: &Ssh, node: &Node, task: &Task) -> Result<&'static str> {
    match fleet.reach(node) {
        Ok(mut channel) => {
            for fault in doctor::staleness(fleet, &status(&mut channel)?) {
                eprintln!("warning: node {}: {fault}", node.name);
            }
            return Ok("already running");
        }
        Err(Unreachable {
            obstacle: Obstacle::Refused | Obstacle::Silent | Obstacle::Network(_),
            ..
        }) => {}
        Err(error) => return Err(fleet.explain(&error)),
    }
    let started: bool =
        visit(ssh, node, task).context(format!("cannot start node {}", node.name))?;
    fleet.reach(node).map_err(|error| Failure::new(error).hint(doctor::open_the_port(node)))?;
    Ok(if started { "started" } else { "already running" })
}
