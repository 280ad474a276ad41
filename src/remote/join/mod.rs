//! A job whose nodes are started by something else, one command each, in any order.
//!
//! ```text
//! follower                    node 0, which listens at --join and launches the job
//!   NodeHello            ->
//!                        <-   LeaderMessage::Serve, once every node has arrived
//!   Serving              ->
//!                        <-   LeaderMessage::Started, once every daemon has
//!                        <-   JobCode, once the job has ended
//!   JobCodeTaken         ->
//! ```
//!
//! The last two go on a [`JobConnection`](rankwire_daemon::protocol::JobConnection), which outlives an outage.

mod follow;
mod followers;
mod lead;

use std::net::IpAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use rankwire_daemon::cluster::{HostEntry, NodeAddress, Tuning};
use rankwire_daemon::key_file;
use rankwire_device::limits::MAX_NODES;
use rankwire_link::{ClusterKey, SilenceLimits};
use rankwire_sys::limits::spawn_thread;
use rankwire_sys::process::host_name;
use serde::{Deserialize, Serialize};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag::register_conditional_shutdown;
use signal_hook::iterator::Signals;
use uuid::Uuid;

pub use self::followers::Followers;
use super::agent::{Serve, Serving};
use super::agent_process::AgentProcess;
use super::listen::Listen;
use super::{LaunchRole, serve};
use crate::failure::{Result, bail};

const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);
/// Callers beyond this many wait in the listener's backlog.
const MAX_HANDSHAKES: usize = 128;
/// How long a node waits for the others before it says so.
const NOTICE_DELAY: Duration = Duration::from_secs(10);

/// The flags of `run` for such a job.
#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "One command a node (Kubernetes, Compose)")]
pub struct JoinOptions {
    /// How many nodes run this command
    #[arg(long, alias = "nnodes", env = "RANKWIRE_NODES", value_name = "K")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=MAX_NODES as i64))]
    nodes: Option<u32>,
    /// Which of them this is, from 0. Node 0 launches the job and prints its output
    #[arg(long, env = "RANKWIRE_NODE_RANK", value_name = "I")]
    node_rank: Option<u32>,
    /// Where node 0 waits for the others
    #[arg(long, env = "RANKWIRE_JOIN", value_name = "HOST:PORT", conflicts_with_all = ["config", "local_nodes"])]
    join: Option<NodeAddress>,
    /// The key that all nodes share, from `rankwire init` or `openssl rand -hex 32`
    #[arg(long, env = "RANKWIRE_KEY_FILE", value_name = "FILE")]
    key_file: Option<PathBuf>,
    /// How long to wait for the other nodes [default: 600]
    #[arg(long, env = "RANKWIRE_JOIN_TIMEOUT", value_name = "SECONDS", value_parser = whole_seconds)]
    join_timeout: Option<u32>,
}

fn whole_seconds(text: &str) -> Result<u32, &'static str> {
    text.strip_suffix('s').unwrap_or(text).parse().map_err(|_| "give a whole number of seconds")
}

/// One node's part in such a job.
pub struct JoinGroup {
    nodes: u32,
    node_rank: u32,
    address: NodeAddress,
    key_file: PathBuf,
    timeout: Duration,
}

#[derive(Serialize, Deserialize)]
struct NodeHello {
    nodes: u32,
    node_rank: u32,
    host_name: String,
}

#[derive(Serialize, Deserialize)]
enum LeaderMessage {
    Serve {
        name: String,
        encrypt: bool,
    },
    Abandon {
        reason: String,
    },
    /// A follower that loses its connection asks this incarnation for `name`. The `port` is that of `--join` if `None`.
    Started {
        incarnation: Uuid,
        name: Uuid,
        port: Option<u16>,
    },
}

/// The job's exit code.
#[derive(Serialize, Deserialize)]
struct JobCode(u8);

#[derive(Serialize, Deserialize)]
struct JobCodeTaken;

/// The same as those of the job's daemons.
fn silence_limits() -> SilenceLimits {
    Tuning::default().silence_limits()
}

impl JoinOptions {
    /// This node's part, if any flag asks for one.
    pub fn join_group(&self) -> Result<Option<JoinGroup>> {
        let JoinOptions { nodes, node_rank, join, key_file, join_timeout } = self.clone();
        if nodes.is_none() && node_rank.is_none() && join.is_none() {
            return Ok(None);
        }
        let flags = [
            ("--nodes (RANKWIRE_NODES)", nodes.is_some()),
            ("--node-rank (RANKWIRE_NODE_RANK)", node_rank.is_some()),
            ("--join (RANKWIRE_JOIN)", join.is_some()),
            ("--key-file (RANKWIRE_KEY_FILE)", key_file.is_some()),
        ];
        let (Some(nodes), Some(node_rank), Some(address), Some(key_file)) =
            (nodes, node_rank, join, key_file)
        else {
            let missing = flags.iter().filter(|(_, given)| !given).map(|(flag, _)| *flag);
            bail!("a job of one command a node also needs {}", Vec::from_iter(missing).join(", "));
        };
        if node_rank >= nodes {
            let last = nodes - 1;
            bail!("--node-rank {node_rank} is out of range: --nodes {nodes} allows 0 to {last}");
        }
        let timeout = Duration::from_secs(join_timeout.unwrap_or(600).into());
        Ok(Some(JoinGroup { nodes, node_rank, address, key_file, timeout }))
    }
}

impl JoinGroup {
    /// Stand-ins for the nodes, whose names are not known until they arrive.
    pub fn hosts(&self) -> Vec<HostEntry> {
        let host = |rank| HostEntry { name: format!("node-{rank}"), user: None, slots: None };
        (0..self.nodes).map(host).collect()
    }

    /// Meets the other nodes. On a follower, this returns when the job has ended.
    pub fn start(
        &self,
        listen: &Listen,
        encrypt: bool,
        grace: Option<Duration>,
    ) -> Result<LaunchRole> {
        let key = key_file::load(&self.key_file)?;
        // A container's first process ignores every signal for which it has no handler.
        let waiting = Arc::new(AtomicBool::new(true));
        for signal in [SIGINT, SIGTERM] {
            register_conditional_shutdown(signal, 128 + signal, waiting.clone())?;
        }
        if self.node_rank > 0 {
            let on_start = || grace.map_or(Ok(()), |grace| delay_exit(&waiting, grace));
            return self.follow(&key, listen, encrypt, on_start).map(LaunchRole::Follower);
        }
        let mut daemons = self.lead(key, listen, encrypt)?;
        waiting.store(false, Ordering::SeqCst);
        daemons.followers.exits_on_signal = waiting;
        Ok(LaunchRole::Leader(daemons))
    }
}

/// A container ends with this process, so after a SIGTERM it must last as long as node 0 leaves to the ranks.
fn delay_exit(exits_at_once: &AtomicBool, grace: Duration) -> Result<()> {
    let mut signals = Signals::new([SIGINT, SIGTERM])?;
    exits_at_once.store(false, Ordering::SeqCst);
    spawn_thread("grace", move || {
        if let Some(signal) = signals.forever().next() {
            thread::sleep(if signal == SIGTERM { grace } else { Duration::ZERO });
            std::process::exit(128 + signal);
        }
    })?;
    Ok(())
}

/// Starts this node's daemon at `ip`, the address by which it met the others.
fn serve_here(
    name: String,
    key: &ClusterKey,
    ip: IpAddr,
    listen: &Listen,
    encrypt: bool,
) -> Result<(AgentProcess, Serving)> {
    let listen = Listen { known_as: vec![ip], one_machine: ip.is_loopback(), ..listen.clone() };
    serve(AgentProcess::local()?, Serve::named(name, key, listen, encrypt))
}
