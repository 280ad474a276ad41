//! `rankwire logs`: prints what the daemons have logged.

use std::process::ExitCode;

use rankwire_daemon::cluster::Node;
use rankwire_daemon::protocol::{Reply, Request};
use rankwire_report::text::printable;

use crate::failure::Result;
use crate::fleet::{ClusterFile, Fleet, conclude, request, unexpected, visit};
use crate::parallel::side_by_side;
use crate::remote::agent::Task;
use crate::remote::ssh::{self, Ssh};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  rankwire logs --node a.example")]
pub struct Args {
    /// Only this node; may be repeated
    #[arg(long, value_name = "NAME")]
    node: Vec<String>,
    #[command(flatten)]
    file: ClusterFile,
    #[command(flatten)]
    ssh: ssh::Choice,
}

pub fn main(args: Args) -> Result<ExitCode> {
    let fleet = args.file.open()?;
    let ssh = args.ssh.resolve(fleet.cluster.ssh_command.as_deref())?;
    let mut nodes =
        args.node.iter().map(|name| Ok(fleet.cluster.node(name)?)).collect::<Result<Vec<_>>>()?;
    if nodes.is_empty() {
        nodes.extend(&fleet.cluster.nodes);
    }
    conclude(side_by_side(&nodes, |node| {
        Ok(log(&fleet, &ssh, node)?
            .lines()
            .map(|line| format!("{}: {}\n", node.name, printable(line)))
            .collect())
    }))
}

fn log(fleet: &Fleet, ssh: &Ssh, node: &Node) -> Result<String> {
    match fleet.reach(node) {
        Ok(mut channel) => match request(&mut channel, &Request::Logs)? {
            Reply::Logs(text) => Ok(text),
            _ => Err(unexpected(&channel)),
        },
        Err(error) => {
            let text = visit(ssh, node, &Task::Log { node: node.clone() })
                .map_err(|_| fleet.explain(&error))?;
            eprintln!("warning: {error}; its lines come from the log file on its host");
            Ok(text)
        }
    }
}
