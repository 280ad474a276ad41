//! How the tasks of `srun` get daemons and a launcher. The first task of each node starts `rankwire tasks daemon`, and
//! task 0 also `rankwire tasks launcher`. It talks to each in [frames](crate::join), over that command's standard input.
//!
//! ```text
//! daemon   -> task       Answer<TaskNode>    where it will listen; the tasks then share these and the key
//! task     -> daemon     DaemonOrder
//! daemon   -> task       Answer<String>      the name of its socket for ranks
//! task 0   -> launcher   LaunchOrder
//! launcher -> task 0     Answer<Uuid>        the job's id, once every daemon has the job
//! ```

use std::io::{self, Read};
use std::net::SocketAddr;
use std::os::fd::AsFd;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::join::{encode_frame, read_body, send_all};

/// An error is the whole message for the user. A library of any version can read it.
pub type Answer<T> = Result<T, String>;

/// One node of the job step.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TaskNode {
    pub name: String,
    pub address: SocketAddr,
    pub ranks: Vec<u32>,
}

#[derive(Serialize, Deserialize)]
pub struct DaemonOrder {
    /// In hexadecimal.
    pub key: String,
    /// The CPUs of all the node's tasks.
    pub cpus: Vec<u32>,
}

#[derive(Serialize, Deserialize)]
pub struct LaunchOrder {
    pub key: String,
    pub cpus: Vec<u32>,
    /// In the order of their first ranks.
    pub nodes: Vec<TaskNode>,
}

pub fn send(socket: impl AsFd, value: &impl Serialize) -> io::Result<()> {
    send_all(socket, &encode_frame(value)?)
}

pub fn receive<T: DeserializeOwned>(mut socket: impl Read) -> io::Result<T> {
    let mut prefix = [0; 4];
    socket.read_exact(&mut prefix)?;
    read_body(socket, prefix)
}

/// Reads `SLURM_GTIDS`: the ranks of this node's tasks, in ascending order.
pub fn ranks_on_this_node() -> Option<Vec<u32>> {
    let list = std::env::var("SLURM_GTIDS").ok()?;
    let mut ranks: Vec<u32> =
        list.split(',').map(|rank| rank.parse().ok()).collect::<Option<_>>()?;
    ranks.sort_unstable();
    Some(ranks)
}

/// Whether this process runs on the terminal of `srun --pty`. Steps and jobs that are started from there inherit the
/// variable, but have no terminal.
pub fn is_at_terminal_of_step() -> bool {
    std::env::var_os("SLURM_PTY_PORT").is_some() && std::fs::File::open("/dev/tty").is_ok()
}
