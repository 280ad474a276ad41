//! `rankwire init`: writes a cluster file and its key.

use std::collections::HashSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use rankwire_daemon::cluster::{
    Cluster, DEFAULT_PORT, ListedHost, NodeAddress, NodeConfig, Tuning,
};
use rankwire_daemon::key_file;
use rankwire_link::ClusterKey;
use rankwire_sys::limits::fill_file;

use crate::cluster_client::print;
use crate::failure::{ErrorContext, Result, failure};
use crate::remote::standing::{CLUSTER_FILE, KEY_FILE};
use crate::remote::{read_hosts, ssh};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  rankwire init a.example b.example:8 alice@c.example")]
pub struct Args {
    /// The hosts, each as [USER@]HOST[:SLOTS]
    #[arg(value_name = "HOST", required_unless_present = "hostfile", conflicts_with = "hostfile")]
    hosts: Vec<String>,
    /// Take the hosts from this file, in the form of Open MPI, MPICH or a scheduler
    #[arg(long, short = 'f', value_name = "FILE")]
    hostfile: Option<PathBuf>,
    /// The TCP port of every daemon
    #[arg(long, default_value_t = DEFAULT_PORT, value_parser = clap::value_parser!(u16).range(1..))]
    port: u16,
    #[command(flatten)]
    ssh: ssh::SshOptions,
}

pub fn main(args: Args) -> Result<()> {
    let node = |host: ListedHost| {
        let address =
            NodeAddress::new(host.listen_at.as_ref().unwrap_or(&host.spelling), args.port);
        let login = Some(host.destination()).filter(|login| *login != address.host);
        NodeConfig { name: host.entry.name, address, slots: host.entry.slots, login }
    };
    args.ssh.resolve(None)?;
    let hosts = read_hosts(&args.hosts, args.hostfile.as_ref())?.unwrap_or_default();
    let cluster = Cluster {
        path: CLUSTER_FILE.into(),
        key_file: KEY_FILE.into(),
        ssh_command: args.ssh.ssh_command.clone().filter(|command| !command.is_empty()),
        tuning: Tuning::default(),
        nodes: hosts.into_iter().map(node).collect(),
    };
    let mut addresses = HashSet::new();
    if let Some(node) = cluster.nodes.iter().find(|node| !addresses.insert(&node.address)) {
        return Err(failure!(
            "{} has the address {}, as an earlier host does",
            node.name,
            node.address.host
        )
        .hint("give each ifhn= an address or a host name of its own"));
    }
    let exists = |name: &&str| Path::new(name).symlink_metadata().is_ok();
    if let Some(name) = [CLUSTER_FILE, KEY_FILE].into_iter().find(exists) {
        return Err(failure!("{name} already exists, and init overwrites nothing")
            .hint("edit the cluster file, or remove both files to start again"));
    }
    let attempt = format!("cannot write {CLUSTER_FILE}");
    let file = File::create_new(CLUSTER_FILE).context(&attempt)?;
    (fill_file(file, cluster.to_string().as_bytes()).context(&attempt))
        .and_then(|()| Ok(key_file::save(&ClusterKey::generate()?, &cluster.key_file)?))
        .inspect_err(|_| drop(fs::remove_file(CLUSTER_FILE)))?;
    print(&format!(
        "wrote {CLUSTER_FILE} and {KEY_FILE}; keep the key secret\nstart the daemons with `rankwire up`\n"
    ))
}
