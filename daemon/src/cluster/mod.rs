//! The cluster file: the nodes, the key, and the settings that every job shares.

mod address;
mod hosts;
mod parse;
mod render;
mod table;
#[cfg(test)]
mod tests;
mod text;

use std::path::{Path, PathBuf};
use std::time::Duration;

use rankwire_device::DEFAULT_LENT_CONNECTIONS;
use rankwire_device::limits::{DEFAULT_EAGER_LIMIT, DEFAULT_UNMATCHED_BUDGET};
use serde::{Deserialize, Serialize};

pub use address::{DEFAULT_PORT, NodeAddress, is_own};
use address::{is_name, parse_address, parse_destination};
pub use hosts::{
    HostEntry, ListedHost, parse_host_counts, parse_host_file, parse_host_list,
    parse_tasks_per_node, read_host_file,
};
pub use parse::check_lent_connections;
use rankwire_link::{ClusterKey, SilenceLimits};
pub use text::{FileError, MAX_FILE_BYTES, read_text};

use crate::key_file::{self, KeyError};

/// A cluster file, checked.
#[derive(Clone, Debug)]
pub struct Cluster {
    /// Where it was read from.
    pub path: PathBuf,
    /// The key file, with the cluster file's folder put before a relative one.
    pub key_file: PathBuf,
    /// The command line that stands in for `ssh`.
    pub ssh_command: Option<String>,
    pub tuning: Tuning,
    /// At least one, in the order that ranks fill them. Names and addresses are unique.
    pub nodes: Vec<NodeConfig>,
}

/// One daemon of a cluster.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct NodeConfig {
    /// What messages and `RANKWIRE_NODE` call it.
    pub name: String,
    /// Where its daemon listens.
    pub address: NodeAddress,
    /// How many ranks fill it. `None` means its core count.
    pub slots: Option<u32>,
    /// What to give `ssh` as `[USER@]HOST`, if not the host of `address` in lower case.
    pub login: Option<String>,
}

/// The settings for transfers and links.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tuning {
    /// The longest message, in bytes, that is sent before it is matched.
    pub eager_limit: u64,
    /// How many bytes of unmatched messages a rank holds.
    pub unmatched_budget: u64,
    /// The most connections that one rank is lent at a time. Zero turns lending off.
    pub lent_connections: u32,
    /// Whether message data between nodes is encrypted.
    pub encrypt: bool,
    /// The silence after which a node is reported.
    pub warn_after: Duration,
    /// The silence after which a node is dead.
    pub dead_after: Duration,
}

impl Default for Tuning {
    fn default() -> Tuning {
        Tuning {
            eager_limit: DEFAULT_EAGER_LIMIT,
            unmatched_budget: DEFAULT_UNMATCHED_BUDGET,
            lent_connections: DEFAULT_LENT_CONNECTIONS,
            encrypt: false,
            warn_after: Duration::from_secs(5),
            dead_after: Duration::from_secs(60),
        }
    }
}

impl Tuning {
    pub fn silence_limits(&self) -> SilenceLimits {
        SilenceLimits { warn_after: self.warn_after, dead_after: self.dead_after }
    }
}

impl NodeConfig {
    /// Whether `name` is this node's, in any letter case.
    pub fn is_named(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }
}

impl Cluster {
    /// Reads and checks a cluster file, but not its key.
    pub fn load(path: &Path) -> Result<Cluster, FileError> {
        Cluster::parse(&read_text(path)?, path)
    }

    /// Checks the text of the cluster file at `path`.
    pub fn parse(text: &str, path: &Path) -> Result<Cluster, FileError> {
        parse::cluster(text, path).map_err(|fault| fault.located(text, path))
    }

    /// Reads the key file.
    pub fn key(&self) -> Result<ClusterKey, KeyError> {
        key_file::load(&self.key_file)
    }

    /// Reads the key file. If every node is on loopback, no other machine needs the key,
    /// so a missing file is created.
    pub fn key_or_create(&self) -> Result<ClusterKey, KeyError> {
        let path = &self.key_file;
        if !path.exists() && self.nodes.iter().all(|node| node.address.is_loopback()) {
            let saved = ClusterKey::generate()
                .map_err(|cause| KeyError::Write { path: path.clone(), cause })
                .and_then(|key| key_file::save(&key, path));
            // Another daemon may have created the file first, and then that daemon's key is used.
            if !path.exists() {
                saved?;
            }
        }
        self.key()
    }

    /// The node called `name`, or else the only one on the host of that name.
    pub fn node(&self, name: &str) -> Result<&NodeConfig, FileError> {
        let on_host = |node: &&NodeConfig| node.address.host.eq_ignore_ascii_case(name);
        (self.nodes.iter().find(|node| node.is_named(name)))
            .or_else(|| only(self.nodes.iter().filter(on_host)))
            .ok_or_else(|| self.error(format!("no node is called {name:?}"), "its nodes are"))
    }

    /// The node that is this machine: the only one with its host name, or with its address.
    pub fn local_node(&self) -> Result<&NodeConfig, FileError> {
        let host = rankwire_sys::process::host_name();
        only(self.nodes.iter().filter(|node| node.is_named(&host)))
            .or_else(|| only(self.nodes.iter().filter(|node| node.address.is_local())))
            .ok_or_else(|| {
                let cause = format!("cannot tell which node this machine ({host}) is");
                self.error(cause, "pass --node with one of")
            })
    }

    fn error(&self, cause: String, before_names: &str) -> FileError {
        let names: Vec<&str> = self.nodes.iter().map(|node| node.name.as_str()).collect();
        let cause = format!("{cause}\n  {before_names}: {}", names.join(", "));
        FileError { path: self.path.clone(), line: None, cause }
    }
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}
