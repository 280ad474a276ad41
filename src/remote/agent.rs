//! `rankwire agent`: the hidden subcommand that does one task on a node, for a command that runs elsewhere.
//!
//! The task is a line of JSON on standard input. The answer is a line of JSON behind [`MARK`] on standard output.

use std::env;
use std::io::{self, BufRead, Read, Write};
use std::net::SocketAddr;
use std::os::fd::{AsFd, OwnedFd};
use std::process::ExitCode;

use rankwire_daemon::Daemon;
use rankwire_daemon::cluster::NodeConfig;
use rankwire_link::ClusterKey;
use serde::{Deserialize, Serialize};

use super::listen::Listen;
use super::node_variables::NodeVariables;
use super::standing;
use crate::daemon::config_for_one_job;
use crate::failure::{ErrorContext, Result, failure};

/// Sets an agent's lines apart from whatever login scripts and `srun` print.
pub const MARK: &str = "rankwire-agent:";

const MAX_TASK_BYTES: u64 = 4 << 20;

/// What an agent is asked to do. Keys travel as hexadecimal text.
#[derive(Serialize, Deserialize)]
pub enum AgentTask {
    /// Be a daemon until standard input closes. Answered by [`Serving`].
    Serve(Serve),
    /// See [`standing::start`].
    Start { node: NodeConfig, cluster_file: String, key: String, spans_machines: bool },
    /// See [`standing::stop`].
    Stop { node: NodeConfig },
    /// See [`standing::examine`].
    Examine { node: NodeConfig, key: String },
    /// See [`standing::log`].
    Log { node: NodeConfig },
}

/// The settings of a daemon for one job.
#[derive(Serialize, Deserialize)]
pub struct Serve {
    /// `None` means the name that Slurm has for the node.
    pub name: Option<String>,
    pub key: String,
    pub listen: Listen,
    pub encrypt: bool,
    pub variables: NodeVariables,
    /// Whether Slurm's signals reach the daemon and not its ranks.
    pub is_signalled_alone: bool,
    /// Whether its input and output are those of a session such as `ssh` makes, which an outage may end.
    pub is_in_session: bool,
}

impl Serve {
    /// For a daemon that Slurm does not start, and that is in no session.
    pub fn named(name: String, key: &ClusterKey, listen: Listen, encrypt: bool) -> Serve {
        Serve {
            name: Some(name),
            key: key.to_hex(),
            listen,
            encrypt,
            variables: NodeVariables::None,
            is_signalled_alone: false,
            is_in_session: false,
        }
    }

    /// The daemon serves until `lifeline` closes, or without one until standard input does.
    pub fn prepare(self, lifeline: Option<OwnedFd>) -> Result<(Daemon, Serving)> {
        let Serve { name, key, listen, encrypt, variables, is_signalled_alone, is_in_session } =
            self;
        let name = name.map_or_else(
            || env::var("SLURMD_NODENAME").context("srun set no SLURMD_NODENAME"),
            Ok,
        )?;
        let listener = listen.bind(&name)?;
        let serving = Serving { name: name.clone(), address: listener.local_addr()? };
        let mut config = config_for_one_job(name, parse_key(&key)?, listener, encrypt)?;
        config.lifeline = lifeline.or(config.lifeline);
        config.environment = variables.read();
        config.session_output =
            is_in_session.then(|| io::stdout().as_fd().try_clone_to_owned()).transpose()?;
        if let Some(scheduler) = config.scheduler.as_mut().filter(|_| is_signalled_alone) {
            scheduler.reaches_ranks = false;
        }
        Ok((Daemon::new(config)?, serving))
    }
}

/// A daemon for one job, once it listens.
#[derive(Serialize, Deserialize)]
pub struct Serving {
    pub name: String,
    pub address: SocketAddr,
}

impl Serving {
    /// The node that it serves.
    pub fn into_node(self, slots: Option<u32>) -> NodeConfig {
        NodeConfig { name: self.name, address: self.address.into(), slots, login: None }
    }
}

pub fn main() -> Result<ExitCode> {
    let mut line = String::new();
    if io::stdin().lock().take(MAX_TASK_BYTES).read_line(&mut line)? == 0 {
        return Ok(ExitCode::FAILURE);
    }
    match serde_json::from_str(&line).context("the task comes from another release of rankwire")? {
        AgentTask::Serve(serve) => match serve.prepare(None) {
            Ok((daemon, serving)) => {
                answer(Ok(serving))?;
                daemon.run()?;
            }
            Err(failure) => answer::<Serving>(Err(failure))?,
        },
        AgentTask::Start { node, cluster_file, key, spans_machines } => {
            answer(standing::start(&node, &cluster_file, &parse_key(&key)?, spans_machines))?;
        }
        AgentTask::Stop { node } => answer(standing::stop(&node))?,
        AgentTask::Examine { node, key } => {
            answer(Ok(standing::examine(&node, &parse_key(&key)?)))?
        }
        AgentTask::Log { node } => answer(standing::log(&node))?,
    }
    Ok(ExitCode::SUCCESS)
}

pub(super) fn parse_key(text: &str) -> Result<ClusterKey> {
    ClusterKey::from_hex(text).ok_or_else(|| failure!("the task's key is malformed"))
}

fn answer<T: Serialize>(outcome: Result<T>) -> Result<()> {
    let json = serde_json::to_string(&outcome.map_err(|failure| failure.to_string()))?;
    Ok(io::stdout().write_all(format!("{MARK}{json}\n").as_bytes())?)
}
