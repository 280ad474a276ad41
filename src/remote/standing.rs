//! What an agent does on a node for the daemon that `up` leaves running there.
//!
//! The daemon's cluster file, key, log and process id are in `~/.local/state/rankwire/HOST-PORT`.

use std::fs::{self, DirBuilder, File};
use std::io::{Read, Seek, SeekFrom};
use std::net::{IpAddr, SocketAddr};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

use rankwire_daemon::channel::{ConnectError, probe};
use rankwire_daemon::cluster::{NodeConfig, is_own};
use rankwire_daemon::key_file;
use rankwire_link::ClusterKey;
use rankwire_sys::limits::write_file;
use rustix::process::{Pid, Resource, Signal};
use serde::{Deserialize, Serialize};

use super::{in_own_session, own_command};

use crate::failure::{ErrorContext, Failure, Result, bail, failure};

/// The cluster file's usual name.
pub const CLUSTER_FILE: &str = "cluster.toml";
/// The key file's usual name.
pub const KEY_FILE: &str = "cluster.key";
const LOG_FILE: &str = "daemon.log";
const PID_FILE: &str = "daemon.pid";

const TIMEOUT: Duration = Duration::from_secs(60);
const POLL_INTERVAL: Duration = Duration::from_millis(10);
const LOG_TAIL_BYTES: u64 = 32 << 10;

/// A node, as seen from its own machine.
#[derive(Serialize, Deserialize)]
pub struct HostCheck {
    /// What the node's name resolves to there; empty if it does not resolve.
    pub resolved: Vec<IpAddr>,
    /// The first of those that the machine has, which is where a daemon listens.
    pub own: Option<IpAddr>,
    /// Why no daemon answers there, unless one does.
    #[serde(rename = "obstacle")]
    pub cause: Option<ConnectError>,
    /// How many descriptors a daemon that is started in this way may open.
    pub descriptor_limit: u64,
}

impl HostCheck {
    /// What keeps a daemon from listening where its peers will look for it.
    pub fn address_fault(&self, node: &NodeConfig, spans_machines: bool) -> Option<Failure> {
        let host = &node.address.host;
        let fault = match (self.resolved.first(), self.own) {
            (None, _) => failure!("the name {host} does not resolve on its own host"),
            (Some(ip), None) => failure!("{host} is {ip} there, which is not that host's address"),
            (_, Some(ip)) => return loopback_fault(node, ip, spans_machines),
        };
        let remedy = "correct /etc/hosts or DNS there, or put its IP address in the cluster file";
        Some(fault.hint(remedy))
    }
}

/// The fault of a daemon that listens on `ip`, if that is loopback and other machines must reach it.
pub fn loopback_fault(node: &NodeConfig, ip: IpAddr, spans_machines: bool) -> Option<Failure> {
    let host = &node.address.host;
    (ip.is_loopback() && spans_machines).then(|| match node.address.is_loopback() {
        true => failure!("{host} is a loopback address, which the other machines cannot reach")
            .hint("put the machine's name or its address on the network in the cluster file"),
        false => failure!("{host} resolves to loopback ({ip}) on its own host, out of reach of the others")
            .hint(format!("take {host} off the {ip} line of /etc/hosts there, or put its IP address in the cluster file")),
    })
}

/// Looks at this machine as `node`.
pub fn examine(node: &NodeConfig, key: &ClusterKey) -> HostCheck {
    let resolved: Vec<IpAddr> =
        node.address.resolve().iter().flatten().map(SocketAddr::ip).collect();
    let own = resolved.iter().copied().find(|&ip| is_own(ip));
    let cause =
        if own.is_some() { probe(&node.address, key).err() } else { Some(ConnectError::Refused) };
    let descriptor_limit = rustix::process::getrlimit(Resource::Nofile).maximum.unwrap_or(u64::MAX);
    HostCheck { resolved, own, cause, descriptor_limit }
}

/// Starts the daemon of `node` on this machine, and tells whether that was needed.
pub fn start(
    node: &NodeConfig,
    cluster_file: &str,
    key: &ClusterKey,
    spans_machines: bool,
) -> Result<bool> {
    let folder = folder(node)?;
    let in_folder = format!("cannot write in {}", folder.display());
    DirBuilder::new().recursive(true).mode(0o700).create(&folder).context(&in_folder)?;
    // Two `up` commands take turns. Where the file system has no locks, the port still admits only one daemon.
    let turn = File::create(folder.join("lock")).context(&in_folder)?;
    let _ = turn.lock();

    let examination = examine(node, key);
    if let Some(fault) = examination.address_fault(node, spans_machines) {
        return Err(fault);
    }
    match examination.cause {
        None => return Ok(false),
        Some(ConnectError::Refused) => {}
        Some(cause) => bail!("{} is in use: {cause}", node.address),
    }

    let (config, log) = (folder.join(CLUSTER_FILE), folder.join(LOG_FILE));
    write_file(&config, cluster_file).context(&in_folder)?;
    // There is nothing to remove or to keep before the first start.
    let _ = fs::remove_file(folder.join(KEY_FILE));
    let _ = fs::rename(&log, log.with_extension("log.old"));
    key_file::save(key, &folder.join(KEY_FILE))?;
    let log = File::options().create(true).append(true).open(log).context(&in_folder)?;
    let mut command = own_command("daemon")?;
    command.arg("--config").arg(config).args(["--node", &node.name]).current_dir("/");
    command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log);
    let mut daemon = in_own_session(&mut command).spawn()?;
    (write_file(folder.join(PID_FILE), format!("{}\n", daemon.id())).context(&in_folder))
        .and_then(|()| wait_until_it_answers(&mut daemon, node, key))
        .inspect_err(|_| drop(daemon.kill()))?;
    Ok(true)
}

fn wait_until_it_answers(daemon: &mut Child, node: &NodeConfig, key: &ClusterKey) -> Result<()> {
    let deadline = Instant::now() + TIMEOUT;
    while let Err(cause) = probe(&node.address, key) {
        if let Some(status) = daemon.try_wait()? {
            let failure = failure!("its daemon ended at once ({status})");
            return Err(log(node)?.lines().fold(failure, Failure::hint));
        }
        if Instant::now() >= deadline {
            bail!("its daemon started, but cannot be reached from its own host: {cause}");
        }
        thread::sleep(POLL_INTERVAL);
    }
    Ok(())
}

/// Ends the daemon that [`start`] left for `node`, with no need of its key, and tells whether there was one.
pub fn stop(node: &NodeConfig) -> Result<bool> {
    let folder = folder(node)?;
    let recorded = fs::read_to_string(folder.join(PID_FILE)).unwrap_or_default();
    let pid =
        recorded.trim().parse::<u32>().ok().and_then(|pid| Pid::from_raw(pid.try_into().ok()?));
    let config = folder.join(CLUSTER_FILE);
    let Some(pid) = pid.filter(|&pid| runs_with(pid, &config)) else { return Ok(false) };
    for signal in [Signal::TERM, Signal::KILL] {
        rustix::process::kill_process(pid, signal)?;
        let deadline = Instant::now() + TIMEOUT / 4;
        while Instant::now() < deadline {
            if !runs_with(pid, &config) {
                return Ok(true);
            }
            thread::sleep(POLL_INTERVAL);
        }
    }
    Err(failure!("its daemon (pid {}) does not exit", pid.as_raw_pid()))
}

/// Whether `pid` is still the daemon, and not a later process with the same id.
fn runs_with(pid: Pid, config: &Path) -> bool {
    let expected = [b"rankwire\0daemon\0--config\0", config.as_os_str().as_bytes(), b"\0"].concat();
    fs::read(format!("/proc/{}/cmdline", pid.as_raw_pid()))
        .is_ok_and(|line| line.starts_with(&expected))
}

/// The end of the log of the latest daemon that [`start`] left for `node`.
pub fn log(node: &NodeConfig) -> Result<String> {
    let path = folder(node)?.join(LOG_FILE);
    let mut file = File::open(&path).context(format!("cannot read {}", path.display()))?;
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(LOG_TAIL_BYTES)))?;
    let mut bytes = Vec::new();
    file.take(LOG_TAIL_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// The node's state folder. It is named by the address, since nodes may share a home folder.
fn folder(node: &NodeConfig) -> Result<PathBuf> {
    let chosen = env::var_os("XDG_STATE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    let no_home =
        || failure!("its user has no home folder").hint("set HOME or XDG_STATE_HOME there");
    let state =
        chosen.or_else(|| Some(env::home_dir()?.join(".local/state"))).ok_or_else(no_home)?;
    Ok(state.join("rankwire").join(format!("{}-{}", node.address.host, node.address.port)))
}
