//! `rankwire task-daemon`: the hidden subcommand that a scheduler starts on a node, to be a job's daemon there.
//!
//! PBS connects a task's input and output to the job's files, not to the command that started it, and a key must not
//! stand on a command line. So the task calls the launcher, with a key from a file that both can read.
//!
//! ```text
//! task                        launcher
//!   handshake, Machine   ->   which then removes the key's file
//!                        <-   Serve, with the job's key
//!   Serving              ->
//!                        <-   the end of the connection, once the job has ended
//! ```

use std::net::{IpAddr, SocketAddr};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use rankwire_daemon::channel::SecureChannel;
use rankwire_daemon::cluster::Tuning;
use rankwire_daemon::key_file;
use rankwire_link::ClusterKey;
use rankwire_sys::process::host_name;
use serde::{Deserialize, Serialize};
use socket2::{SockRef, TcpKeepalive};

use crate::failure::{ErrorContext, Failure, Result};
use crate::remote::agent::Serve;

pub(super) const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);
/// How long a network file system may take to show a file that another node has just written.
const KEY_FILE_DELAY: Duration = Duration::from_secs(3);
const KEEPALIVE: Duration = Duration::from_secs(5);

#[derive(clap::Args)]
pub struct Args {
    launcher: SocketAddr,
    key_file: PathBuf,
}

/// Where a task finds itself.
#[derive(Serialize, Deserialize)]
pub(super) struct Machine {
    pub host_name: String,
    addresses: Vec<IpAddr>,
}

impl Machine {
    fn this() -> Machine {
        let addresses = if_addrs::get_if_addrs().iter().flatten().map(|it| it.ip()).collect();
        Machine { host_name: host_name(), addresses }
    }

    /// False only if both its name and its addresses differ from those of `host`.
    pub fn may_be(&self, host: &str, known_as: &[IpAddr]) -> bool {
        let short = |name: &str| name.split('.').next().map(str::to_ascii_lowercase);
        short(host) == short(&self.host_name)
            || known_as.is_empty()
            || known_as.iter().any(|ip| ip.is_loopback() || self.addresses.contains(ip))
    }
}

pub fn main(Args { launcher, key_file }: Args) -> Result<()> {
    let lost = format!("cannot reach the job's launcher at {launcher}");
    let mut channel = SecureChannel::connect(launcher, &load_key(&key_file)?, HANDSHAKE_TIMEOUT)
        .context(&lost)?;
    // The launcher says nothing while the job runs, so only the kernel can notice that its machine has gone.
    let socket = SockRef::from(channel.stream());
    socket.set_tcp_keepalive(&TcpKeepalive::new().with_time(KEEPALIVE).with_interval(KEEPALIVE))?;
    socket.set_tcp_user_timeout(Some(Tuning::default().dead_after))?;
    let lifeline = channel.stream().try_clone()?.into();
    // A launcher that has no use for this task hangs up, and says why itself.
    let Ok(serve): Result<Serve, _> = channel.request(&Machine::this()) else { return Ok(()) };
    let prepared = serve.prepare(Some(lifeline));
    let answer = prepared.as_ref().map(|(_, serving)| serving).map_err(Failure::to_string);
    channel.send(&answer).context(&lost)?;
    // The launcher reports a failure. LSF may end the whole job if a task's exit code does too.
    if let Ok((daemon, _)) = prepared {
        daemon.run()?;
    }
    Ok(())
}

fn load_key(path: &Path) -> Result<ClusterKey> {
    let deadline = Instant::now() + KEY_FILE_DELAY;
    while !path.exists() && Instant::now() < deadline {
        thread::sleep(Duration::from_millis(100));
    }
    let remedy = "a scheduler's task needs to share that folder with the job's first node";
    key_file::load(path).map_err(|error| Failure::new(error).hint(remedy))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_task_is_on_the_wrong_node_only_if_name_and_address_both_say_so() {
        let [own, other] = [1, 2].map(|last| IpAddr::from([192, 0, 2, last]));
        let machine = Machine { host_name: "A.example".into(), addresses: vec![own] };
        assert!(machine.may_be("a", &[other]));
        assert!(machine.may_be("a-fast", &[other, own]));
        assert!(machine.may_be("unresolved", &[]));
        assert!(!machine.may_be("b.example", &[other]));
    }
}
