//! Daemons on this machine that serve one job.

use std::io::{BufRead, BufReader, Write};
use std::net::SocketAddr;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use rankwire_daemon::cluster::NodeConfig;
use rankwire_daemon::process::{on_share_of_cores, orphans};
use rankwire_link::ClusterKey;
use rustix::process::{Pid, Signal, WaitOptions};
use uuid::Uuid;

use crate::failure::{IoContext, Result, failure};
use crate::remote::{in_own_session, own_command};

/// How long killed processes are waited for. One in uninterruptible sleep may never end.
const REAP_WITHIN: Duration = Duration::from_secs(2);

/// The daemons' processes. Each ends when its standard input closes, and so with this process however that ends.
#[derive(Default)]
pub struct Embedded(Vec<Child>);

/// What the end of a job may have left behind.
pub struct FailedNodes {
    /// For each node of the job's first world, whether its daemon failed.
    pub by_index: Vec<bool>,
    /// The worlds that have not been released.
    pub worlds: Vec<Uuid>,
}

impl Embedded {
    /// Starts a daemon for each name, all at once, and says where they listen.
    pub fn start(
        &mut self,
        names: &[String],
        key: &ClusterKey,
        encrypt: bool,
    ) -> Result<Vec<NodeConfig>> {
        orphans::adopt()?;
        for (index, name) in names.iter().enumerate() {
            let mut daemon = own_command("daemon")?;
            daemon.args(["--embedded", name]).stdin(Stdio::piped()).stdout(Stdio::piped());
            daemon.args(encrypt.then_some("--encrypt"));
            // Each daemon gets cores of its own, as on a real node. It then shares a cache with its own ranks, and runs
            // in parallel with the other daemons.
            let spawn = |has_own_cores| detach(&mut daemon, has_own_cores).spawn();
            let daemon = on_share_of_cores(index, names.len(), spawn)?
                .io_context(format!("cannot start node {name}"))?;
            self.0.push(daemon);
            if let Some(input) = self.0.last_mut().and_then(|daemon| daemon.stdin.as_mut()) {
                input.write_all(format!("{}\n", key.to_hex()).as_bytes())?;
            }
        }
        let node = |(daemon, name): (&mut Child, &String)| {
            let address = announced_address(daemon)
                .ok_or_else(|| failure!("the daemon of node {name} did not start"))?;
            Ok(NodeConfig { name: name.clone(), address: address.into(), slots: None, login: None })
        };
        self.0.iter_mut().zip(names).map(node).collect()
    }

    /// Kills the daemons that have failed, which may be merely stuck, and what their ranks left behind.
    pub fn kill_failed(&mut self, failed: &FailedNodes) {
        let mut any = false;
        for (_, daemon) in
            self.0.iter_mut().enumerate().filter(|(index, _)| failed.by_index[*index])
        {
            any |= daemon.kill().and_then(|()| daemon.wait()).is_ok();
        }
        let deadline = Instant::now() + REAP_WITHIN;
        while std::mem::take(&mut any) {
            for orphan in orphans::children() {
                // An exiting process no longer shows its job's variable, but its children have yet to be reparented.
                let is_daemon = self.0.iter().any(|daemon| Pid::from_child(daemon) == orphan.pid);
                if !is_daemon
                    && (orphan.job().is_some_and(|world| failed.worlds.contains(&world))
                        || orphan.is_exiting)
                    && rustix::process::kill_process(orphan.pid, Signal::KILL).is_ok()
                {
                    any |= reap(orphan.pid, deadline);
                }
            }
        }
    }
}

/// Keeps the terminal's Ctrl-C from a daemon, since the launcher passes it on.
///
/// Linux may share the CPUs out by session. A real node's daemon has its own, and so does one with cores of its own
/// here. Any other stays in the launcher's, because a yield and `nice` have their effect only within a session.
fn detach(daemon: &mut Command, has_own_cores: bool) -> &mut Command {
    match has_own_cores && rustix::process::getpriority_process(None) == Ok(0) {
        true => in_own_session(daemon),
        false => daemon.process_group(0),
    }
}

/// Says whether the child ended in time.
fn reap(child: Pid, deadline: Instant) -> bool {
    loop {
        match rustix::process::waitpid(Some(child), WaitOptions::NOHANG) {
            Ok(None) if Instant::now() < deadline => std::thread::sleep(Duration::from_millis(1)),
            outcome => return matches!(outcome, Ok(Some(_))),
        }
    }
}

fn announced_address(daemon: &mut Child) -> Option<SocketAddr> {
    let line = BufReader::new(daemon.stdout.take()?).lines().next()?.ok()?;
    line.parse().ok()
}

impl Drop for Embedded {
    fn drop(&mut self) {
        self.0.iter_mut().for_each(|daemon| drop(daemon.stdin.take()));
        self.0.iter_mut().for_each(|daemon| drop(daemon.wait()));
    }
}
