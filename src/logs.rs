//! `rankwire logs`: prints what the daemons have logged.

use std::process::ExitCode;

use rankwire_daemon::cluster::NodeConfig;
use rankwire_daemon::protocol::{DaemonReply, DaemonRequest};
use rankwire_report::text::printable;

use crate::cluster_client::{
    ClusterAccess, ClusterClient, ask_agent, print_results, request, unexpected,
};
use crate::failure::Result;
use crate::parallel::parallel_map;
use crate::remote::agent::AgentTask;
use crate::remote::ssh::Ssh;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  rankwire logs --node a.example")]
pub struct Args {
    /// Only this node; may be repeated
    #[arg(long, value_name = "NAME")]
    node: Vec<String>,
    #[command(flatten)]
    access: ClusterAccess,
}

pub fn main(args: Args) -> Result<ExitCode> {
    let (client, ssh) = args.access.open()?;
    let named = args.node.iter().map(|name| client.cluster.node(name));
    let mut nodes: Vec<_> = named.collect::<Result<_, _>>()?;
    if nodes.is_empty() {
        nodes.extend(&client.cluster.nodes);
    }
    print_results(parallel_map(&nodes, |node| {
        let prefixed = |line| format!("{}: {}\n", node.name, printable(line));
        Ok(log(&client, &ssh, node)?.lines().map(prefixed).collect())
    }))
}

fn log(client: &ClusterClient, ssh: &Ssh, node: &NodeConfig) -> Result<String> {
    match client.reach(node) {
        Ok(mut channel) => match request(&mut channel, &DaemonRequest::Logs)? {
            DaemonReply::Logs(text) => Ok(text),
            _ => Err(unexpected(&channel)),
        },
        Err(error) => {
            let text = ask_agent(ssh, node, &AgentTask::Log { node: node.clone() })
                .map_err(|_| client.explain(&error))?;
            eprintln!("warning: {error}; its lines come from the log file on its host");
            Ok(text)
        }
    }
}
