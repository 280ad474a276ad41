//! Shell scripts as ranks, standing daemons on loopback, and what /proc says of a process.

use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;

use rankwire_daemon::channel::SecureChannel;
use rankwire_daemon::cluster::Cluster;
use rankwire_daemon::protocol::{DaemonReply, DaemonRequest, NodeStatus};
use rustix::process::{Resource, Rlimit, Signal};
use tempfile::TempDir;

use crate::support::{
    DEADLINE, Run, Running, free_port, is_alive, is_stopped, rankwire, run, status_field,
    wait_until,
};

/// `rankwire run FLAGS sh -c SCRIPT`. In the script, `$R` is the rank.
pub fn shell(flags: &str, script: &str) -> Command {
    with_script(run(flags), script)
}

/// `mpiexec OPTIONS sh -c SCRIPT`, with the options split at spaces. In the script, `$R` is the rank.
pub fn mpiexec(options: &str, script: &str) -> Command {
    with_script(launcher(options), script)
}

fn with_script(mut command: Command, script: &str) -> Command {
    command.args(["sh", "-c", &format!("R=$RANKWIRE_RANK\n{script}")]);
    command
}

/// `mpiexec WORDS`, split at spaces.
pub fn launcher(words: &str) -> Command {
    let mut command = rankwire(&[]);
    command.arg0("mpiexec").args(words.split_whitespace());
    command
}

/// Waits for `count` lines of the form `pid N`, and gives the numbers.
#[track_caller]
pub fn pids(job: &Running, count: usize) -> Vec<u32> {
    let parse = |text: &str| -> Vec<u32> {
        text.split_inclusive('\n')
            .filter_map(|line| line.strip_prefix("pid ")?.strip_suffix('\n')?.parse().ok())
            .collect()
    };
    parse(&job.stdout_until(|text| parse(text).len() >= count))
}

#[track_caller]
pub fn wait_until_gone(pids: &[u32]) {
    wait_until("the job's processes have gone", || !pids.iter().any(|&pid| is_alive(pid)));
}

/// Returns once the command has stopped.
pub fn stop(command: &Running) {
    command.signal(Signal::STOP);
    wait_until("it has stopped", || is_stopped(command.pid()));
}

/// The most memory that the process has had resident.
pub fn peak_kib(pid: u32) -> u64 {
    status_field(pid, "VmHWM").trim_end_matches(" kB").parse().unwrap()
}

/// Sets both halves of a limit, and takes away root's exemptions from it.
pub fn limited(command: &mut Command, resource: Resource, limit: u64) -> &mut Command {
    use rustix::thread::{CapabilitySet, remove_capability_from_bounding_set};
    let limit = Rlimit { current: Some(limit), maximum: Some(limit) };
    let restrict = move || {
        // A user who is not root may not do this, and has no need to.
        let _ = remove_capability_from_bounding_set(CapabilitySet::SYS_RESOURCE);
        let _ = remove_capability_from_bounding_set(CapabilitySet::SYS_ADMIN);
        Ok(rustix::process::setrlimit(resource, limit)?)
    };
    // SAFETY: the closure only makes system calls.
    unsafe { command.pre_exec(restrict) }
}

/// A cluster file in a folder of its own, whose nodes `a`, `b`, ... have two slots each.
pub struct TestCluster {
    pub folder: TempDir,
    pub config: String,
    pub addresses: Vec<String>,
}

impl TestCluster {
    pub fn new(nodes: usize, settings: &str) -> TestCluster {
        let addresses = (0..nodes).map(|_| format!("127.0.0.1:{}", free_port()));
        TestCluster::at(addresses.collect(), settings)
    }

    /// A cluster with default settings, and its daemons.
    pub fn running<const NODES: usize>() -> (TestCluster, [Running; NODES]) {
        let cluster = TestCluster::new(NODES, "");
        let daemons = std::array::from_fn(|index| cluster.start(["a", "b"][index]));
        (cluster, daemons)
    }

    /// [`shell`] on this cluster.
    pub fn shell(&self, flags: &str, script: &str) -> Command {
        shell(&format!("--config '{}' {flags}", self.config), script)
    }

    /// Starts a job of one rank, which runs until its input closes, and waits until the rank has started.
    pub fn start_idle_job(&self) -> Running {
        let job = self.shell("-n 1", "echo pid $$; read line; true").start();
        pids(&job, 1);
        job
    }

    pub fn at(addresses: Vec<String>, settings: &str) -> TestCluster {
        let folder = tempfile::tempdir().unwrap();
        let config = folder.path().join("cluster.toml").to_str().unwrap().into();
        let cluster = TestCluster { folder, config, addresses };
        cluster.write("cluster.toml", &cluster.addresses, settings);
        cluster.load().key_or_create().unwrap();
        cluster
    }

    /// Writes another cluster file with the same key.
    pub fn write(&self, name: &str, addresses: &[String], settings: &str) -> String {
        let node = |(name, address)| {
            format!("[[node]]\nname = \"{name}\"\naddress = \"{address}\"\nslots = 2\n")
        };
        let nodes: String = ('a'..).zip(addresses).map(node).collect();
        std::fs::write(self.path(name), format!("key_file = \"cluster.key\"\n{settings}\n{nodes}"))
            .unwrap();
        self.path(name).to_str().unwrap().into()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn load(&self) -> Cluster {
        Cluster::load(self.config.as_ref()).unwrap()
    }

    pub fn daemon_command(&self, node: &str) -> Command {
        let mut command = rankwire(&["daemon", "--config", &self.config, "--node", node]);
        command.env("XDG_CACHE_HOME", self.path(&format!("cache-{node}")));
        command
    }

    pub fn start(&self, node: &str) -> Running {
        listening(&mut self.daemon_command(node))
    }

    pub fn connect(&self, node: &str) -> SecureChannel {
        let cluster = self.load();
        let (node, key) = (cluster.node(node).unwrap(), cluster.key().unwrap());
        let channel = SecureChannel::reach(node, &key, DEADLINE).unwrap();
        channel.set_timeout(Some(DEADLINE)).unwrap();
        channel
    }

    pub fn ask(&self, node: &str, request: &DaemonRequest) -> DaemonReply {
        self.connect(node).request(request).unwrap()
    }

    pub fn status(&self, node: &str) -> NodeStatus {
        match self.ask(node, &DaemonRequest::Status) {
            DaemonReply::Status(status) => status,
            other => panic!("{other:?}"),
        }
    }
}

/// Starts a daemon, and waits until it listens.
pub fn listening(command: &mut Command) -> Running {
    let daemon = command.start();
    daemon.stderr_until(|log| log.contains("listening on"));
    daemon
}
