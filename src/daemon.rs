//! `rankwire daemon`: one node's daemon, standing or for one job.

use std::io::{self, ErrorKind, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::os::fd::AsFd;
use std::path::PathBuf;

use rankwire_daemon::cluster::{Cluster, NodeConfig, Tuning};
use rankwire_daemon::{Daemon, DaemonConfig, Journal, NodeEnvironment, key_file};
use rankwire_link::{ClusterKey, describe};

use crate::failure::{ErrorContext, IoContext, Result, failure};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  rankwire daemon --config cluster.toml --node a")]
pub struct Args {
    /// The cluster file
    #[arg(long, value_name = "FILE", default_value = crate::remote::standing::CLUSTER_FILE)]
    config: PathBuf,

    /// Which of its nodes this is [default: the one with this machine's name or address]
    #[arg(long, value_name = "NAME")]
    node: Option<String>,

    /// Serve one `rankwire run` on loopback, as a node of this name
    #[arg(long, value_name = "NAME", hide = true)]
    embedded: Option<String>,

    /// Encrypt that job's message data
    #[arg(long, requires = "embedded", hide = true)]
    encrypt: bool,
}

pub fn main(args: Args) -> Result<()> {
    if let Some(name) = args.embedded {
        return serve_embedded(name, args.encrypt);
    }
    let cluster = Cluster::load(&args.config)?;
    let node = args.node.map_or_else(|| cluster.local_node(), |name| cluster.node(&name))?;
    let NodeConfig { name, address, .. } = node;
    let key = cluster.key_or_create()?;
    let attempt = format!("cannot resolve {address}, the address of node {name}");
    let resolved = address.resolve().context(attempt)?;
    let (listener, journal) = (listen(name, &resolved)?, start_log(true));
    if key_file::is_exposed(&cluster.key_file) {
        log::warn!("other users can read the key; run `chmod 600 {}`", cluster.key_file.display());
    }
    let (node_name, tuning) = (name.clone(), cluster.tuning);
    serve(DaemonConfig {
        node_name,
        key,
        tuning,
        listener,
        lifeline: None,
        session_output: None,
        journal,
        scheduler: None,
        environment: NodeEnvironment::default(),
    })
}

/// Takes a key from standard input, says where it listens, and serves until standard input closes.
fn serve_embedded(node_name: String, encrypt: bool) -> Result<()> {
    let mut line = String::new();
    io::stdin().read_line(&mut line).context("cannot read the job's key")?;
    let key = ClusterKey::from_hex(&line)
        .ok_or_else(|| failure!("standard input does not start with the job's key"))?;
    let listener = listen(&node_name, &[(Ipv4Addr::LOCALHOST, 0).into()])?;
    writeln!(io::stdout(), "{}", listener.local_addr()?)?;
    serve(config_for_one_job(node_name, key, listener, encrypt)?)
}

/// The settings of a daemon that serves until its standard input closes.
pub fn config_for_one_job(
    node_name: String,
    key: ClusterKey,
    listener: TcpListener,
    encrypt: bool,
) -> Result<DaemonConfig> {
    let (lifeline, journal) = (Some(io::stdin().as_fd().try_clone_to_owned()?), start_log(false));
    let tuning = Tuning { encrypt, ..Tuning::default() };
    if tuning.encrypt {
        log::info!("node {node_name} encrypts message data");
    }
    let (scheduler, environment) = (crate::remote::scheduler_habits(), NodeEnvironment::default());
    Ok(DaemonConfig {
        node_name,
        key,
        tuning,
        listener,
        lifeline,
        session_output: None,
        journal,
        scheduler,
        environment,
    })
}

/// Installs the logger. Lines go to standard error only if `echo` or `RANKWIRE_LOG` asks for them.
fn start_log(echo: bool) -> Journal {
    // Not RUST_LOG, which is meant for the ranks, and which an embedded daemon inherits with them.
    const FILTER: &str = "RANKWIRE_LOG";
    let journal = Journal::new(echo || std::env::var_os(FILTER).is_some());
    env_logger::Builder::from_env(env_logger::Env::new().filter_or(FILTER, "info"))
        .format_target(false)
        .target(env_logger::Target::Pipe(Box::new(journal.clone())))
        .init();
    journal
}

fn listen(node: &str, addresses: &[SocketAddr]) -> Result<TcpListener> {
    TcpListener::bind(addresses).map_err(|error| {
        let failure = failure!("node {node} cannot listen on {}: {}", addresses[0], describe(&error));
        match error.kind() {
            ErrorKind::AddrInUse => {
                failure.hint("if a daemon has that port, `rankwire status` shows it; otherwise choose another port")
            }
            ErrorKind::AddrNotAvailable => failure.hint("that address is not this machine's; check --node"),
            ErrorKind::PermissionDenied => failure.hint("choose a port above 1023"),
            _ => failure,
        }
    })
}

fn serve(config: DaemonConfig) -> Result<()> {
    let node = config.node_name.clone();
    let served = Daemon::new(config).and_then(Daemon::run);
    served.io_context(format!("the daemon of node {node} failed"))
}
