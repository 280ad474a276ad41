//! What the command and a daemon say to each other, inside an encrypted session.
//!
//! A connection carries any number of [`DaemonRequest`]s, each answered by one [`DaemonReply`]. Once a launch or a
//! resumption is accepted, the connection belongs to that job, and carries [`JobCommand`]s one way and [`JobEvent`]s
//! the other.

mod accepting_end;
mod connection;
mod dialling_end;
mod idle_socket;
mod job;
mod wrapper;

use std::net::SocketAddr;
use std::time::Duration;

use rankwire_link::Hello;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

pub use self::accepting_end::AcceptingEnd;
pub use self::connection::{JobConnection, is_ordinary_close};
pub use self::dialling_end::{DiallingEnd, PeerLoss, ResumeTarget};
pub use self::job::{
    Adopted, Digest, InputReaders, Introduction, JobCommand, JobEvent, Launch, MPI_VARIABLES,
    OtherWorlds, ProgramSpec, RELAY_DELAY, RankExit, StdStream,
};
pub use self::wrapper::{MAX_WRAPPER_INPUT_BYTES, TerminalSize, TerminalSpec, Wrapper};
use crate::channel::ConnectError;
use crate::cluster::{NodeAddress, Tuning};
use crate::inspect::{InspectQuery, InspectReply};
use crate::network::LinkStatus;
pub use crate::network::OtherNode;
use crate::process::Topology;

/// The abstract name of the Unix socket where the daemon with this incarnation takes its ranks.
pub fn join_socket_name(incarnation: Uuid) -> String {
    format!("rankwire-daemon-{incarnation}")
}

/// What the command asks of a daemon. A `job` is the id of one world, and the first world's is the whole job's.
#[derive(Debug, Serialize, Deserialize)]
pub enum DaemonRequest {
    /// Prepares a job, whose ranks start on [`JobCommand::Start`]. Answered by [`DaemonReply::Attached`].
    Launch(Box<Launch>),
    /// Resumes a job after its connection broke. Answered by [`DaemonReply::Attached`].
    Resume { job: Uuid },
    /// Answered by [`DaemonReply::Status`].
    Status,
    /// Kills a job's ranks here, and has its launcher end the rest. Answered by [`DaemonReply::Done`].
    Kill { job: Uuid },
    /// Answered by [`DaemonReply::Logs`].
    Logs,
    /// Ends every job and then the daemon. Answered by [`DaemonReply::Done`] once the port is free; the connection
    /// closes when the daemon exits.
    Shutdown,
    /// Has the daemon dial a peer and prove the key. Answered by [`DaemonReply::Probed`].
    Probe(NodeAddress),
    /// Answered at once by [`DaemonReply::Inspect`].
    Inspect { job: Uuid, query: InspectQuery },
    /// Answered by [`DaemonReply::Topology`].
    Topology,
    /// Passed to that job's launcher. Answered by [`DaemonReply::Introduction`] once its ranks can reach these nodes.
    Introduce { job: Uuid, introduction: Introduction },
    /// Answered by [`DaemonReply::Port`].
    Lookup { service: String },
    /// Makes this connection a job's idle one, which carries nothing more. Answered by [`DaemonReply::Attached`].
    StayIdle { job: Uuid },
}

/// A daemon's answer to a [`DaemonRequest`].
#[derive(Debug, Serialize, Deserialize)]
pub enum DaemonReply {
    /// The request failed, for this reason.
    Refused(String),
    /// The request was carried out.
    Done,
    /// From here on the connection belongs to the job.
    Attached,
    Status(NodeStatus),
    /// The latest lines of the daemon's log, oldest first.
    Logs(String),
    /// What dialling a peer gave.
    Probed {
        /// What the address resolves to on the daemon's host; empty if it does not resolve.
        resolved: Vec<SocketAddr>,
        /// Who answered, or why nobody did.
        outcome: Result<Hello, ConnectError>,
    },
    Inspect(InspectReply),
    /// The CPUs that the daemon and its ranks may use.
    Topology(Topology),
    Introduction(Introduction),
    /// The port that a rank of this node has published under the name, if one has.
    Port(Option<String>),
}

/// A daemon's state, as `rankwire status` shows it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct NodeStatus {
    pub name: String,
    /// The version of the command that runs the daemon.
    pub release: String,
    pub pid: u32,
    /// Where the daemon listens.
    pub address: SocketAddr,
    pub uptime: Duration,
    /// How many cores it may use.
    pub cores: u32,
    /// How many descriptors it may open, having raised its soft limit to the hard one.
    pub descriptor_limit: u64,
    /// The settings that it was started with.
    pub tuning: Tuning,
    /// Its jobs, oldest first.
    pub jobs: Vec<JobStatus>,
    /// Its links to other nodes.
    pub links: Vec<LinkStatus>,
}

/// One job, as one of its nodes sees it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct JobStatus {
    pub id: Uuid,
    /// Its programs and their arguments, for display.
    pub command: String,
    /// How many ranks it has had on all nodes, with those that it has spawned or connected to.
    pub size: u32,
    /// The time since its launch.
    pub age: Duration,
    /// Its ranks on this node.
    pub ranks: Vec<RankStatus>,
}

/// One rank's process.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RankStatus {
    pub rank: u32,
    /// The process id, while the process runs.
    pub pid: Option<u32>,
}
