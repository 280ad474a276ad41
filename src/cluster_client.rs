//! What the subcommands that operate a cluster's daemons share.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use rankwire_daemon::channel::{SecureChannel, Unreachable};
use rankwire_daemon::cluster::{Cluster, NodeConfig};
use rankwire_daemon::protocol::{DaemonReply, DaemonRequest, NodeStatus};
use rankwire_link::ClusterKey;
use serde::de::DeserializeOwned;

use crate::failure::{ErrorContext, Failure, Result, failure};
use crate::parallel::parallel_map;
use crate::remote::agent::AgentTask;
use crate::remote::ssh::{Ssh, SshOptions};
use crate::remote::standing::CLUSTER_FILE;

/// How long a daemon has to prove the key.
pub const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const REPLY_TIMEOUT: Duration = Duration::from_secs(60);

/// The flag that names the cluster file.
#[derive(clap::Args)]
pub struct ClusterFile {
    /// The cluster file
    #[arg(long, value_name = "FILE", default_value = CLUSTER_FILE)]
    config: PathBuf,
}

impl ClusterFile {
    pub fn load(&self) -> Result<Cluster> {
        Cluster::load(&self.config).map_err(|error| match self.config.exists() {
            true => Failure::new(error),
            false => Failure::new(error)
                .hint("write one with `rankwire init HOST...`, or name one with --config"),
        })
    }

    /// Reads the file and its key.
    pub fn open(&self) -> Result<ClusterClient> {
        let cluster = self.load()?;
        Ok(ClusterClient { key: cluster.key()?, cluster })
    }
}

/// The flags of the subcommands that may have to log in to a cluster's nodes.
#[derive(clap::Args)]
pub struct ClusterAccess {
    #[command(flatten)]
    file: ClusterFile,
    #[command(flatten)]
    ssh: SshOptions,
}

impl ClusterAccess {
    /// Reads the cluster file and its key, and chooses the `ssh` command.
    pub fn open(&self) -> Result<(ClusterClient, Ssh)> {
        let client = self.file.open()?;
        let ssh = self.ssh.resolve(client.cluster.ssh_command.as_deref())?;
        Ok((client, ssh))
    }
}

/// A cluster, and the key with which to talk to its daemons.
pub struct ClusterClient {
    pub cluster: Cluster,
    pub key: ClusterKey,
}

impl ClusterClient {
    /// Connects to the daemon of `node`.
    pub fn reach(&self, node: &NodeConfig) -> Result<SecureChannel, Unreachable> {
        SecureChannel::reach(node, &self.key, CONNECT_TIMEOUT)
    }

    /// As [`ClusterClient::reach`], with the remedy in the error.
    pub fn connect(&self, node: &NodeConfig) -> Result<SecureChannel> {
        self.reach(node).map_err(|error| self.explain(&error))
    }

    /// The error and its remedy.
    pub fn explain(&self, error: &Unreachable) -> Failure {
        Failure::new(error).hint(error.remedy(&self.cluster.path))
    }

    /// Every node's status, in the order of the cluster file.
    pub fn statuses(&self) -> Vec<Result<NodeStatus>> {
        parallel_map(&self.cluster.nodes, |node| status(&mut self.connect(node)?))
    }

    /// Whether some node is not this machine.
    pub fn spans_machines(&self) -> bool {
        parallel_map(&self.cluster.nodes, |node| node.address.is_local()).contains(&false)
    }

    /// The command that replaces every daemon.
    pub fn restart_command(&self) -> String {
        format!("`rankwire up --restart --config {}`", self.cluster.path.display())
    }
}

/// Sends one request. A refusal is an error.
pub fn request(channel: &mut SecureChannel, request: &DaemonRequest) -> Result<DaemonReply> {
    let node = channel.peer().node_name.clone();
    channel.set_timeout(Some(REPLY_TIMEOUT))?;
    match channel.request(request).context(format!("no reply from node {node}"))? {
        DaemonReply::Refused(reason) => Err(failure!("node {node} refused: {reason}")),
        reply => Ok(reply),
    }
}

/// The error for a reply of the wrong kind.
pub fn unexpected(channel: &SecureChannel) -> Failure {
    failure!("node {} answered another request than it was sent", channel.peer().node_name)
}

/// Asks a daemon for its state.
pub fn status(channel: &mut SecureChannel) -> Result<NodeStatus> {
    match request(channel, &DaemonRequest::Status)? {
        DaemonReply::Status(status) => Ok(status),
        _ => Err(unexpected(channel)),
    }
}

/// Has an agent on the machine of `node` do a task.
pub fn ask_agent<T: DeserializeOwned>(ssh: &Ssh, node: &NodeConfig, task: &AgentTask) -> Result<T> {
    ssh.agent(&node.address.host, node.login.as_deref(), node.address.is_local())?.ask(task)
}

/// Prints each node's line or its error. The exit code is 0 only if no node had an error.
pub fn print_results(outcomes: impl IntoIterator<Item = Result<String>>) -> Result<ExitCode> {
    let mut code = ExitCode::SUCCESS;
    for outcome in outcomes {
        match outcome {
            Ok(text) => print(&text)?,
            Err(failure) => {
                failure.report();
                code = ExitCode::FAILURE;
            }
        }
    }
    Ok(code)
}

/// Writes to standard output. A reader that has left, as `head` does, is no error.
pub fn print(text: &str) -> Result<()> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(error).context("cannot write the output")
        }
        _ => Ok(()),
    }
}
