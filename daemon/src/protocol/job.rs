//! The messages between a job's launcher and each of its daemons.

use std::ffi::OsString;
use std::time::Duration;

use rankwire_device::JobShape;
use rankwire_device::join::RankMessage;
use serde::{Deserialize, Serialize};

use crate::network::NodeIdentity;

/// The SHA-256 of a staged program.
pub type Digest = [u8; 32];

/// What MPICH and Open MPI call the variables for the rank, the job's size, the local rank and the local size.
pub const MPI_VARIABLES: [[&str; 4]; 2] = [
    ["PMI_RANK", "PMI_SIZE", "MPI_LOCALRANKID", "MPI_LOCALNRANKS"],
    [
        "OMPI_COMM_WORLD_RANK",
        "OMPI_COMM_WORLD_SIZE",
        "OMPI_COMM_WORLD_LOCAL_RANK",
        "OMPI_COMM_WORLD_LOCAL_SIZE",
    ],
];

/// Everything that one daemon needs to know of a job.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Launch {
    pub shape: JobShape,
    /// Which of the job's nodes this daemon is.
    pub node: u32,
    /// The daemon of each of the job's nodes.
    pub daemons: Vec<NodeIdentity>,
    /// The programs, which take consecutive blocks of ranks.
    pub programs: Vec<ProgramSpec>,
    /// The launcher's environment.
    pub environment: Vec<(OsString, OsString)>,
    /// The CPUs of each of this node's ranks, in the order of the ranks. Empty if they are not bound.
    pub cpus_of_ranks: Vec<Vec<u32>>,
    /// The CPUs that the job may use on this node. It may be empty if the ranks are not bound.
    pub cpus_of_job: Vec<u32>,
    /// Who gets the launcher's standard input.
    pub readers: InputReaders,
    /// Whether ranks get the [`MPI_VARIABLES`].
    pub sets_mpi_variables: bool,
    /// How many bytes of each output stream may be on their way to the launcher.
    pub output_window: u32,
    /// Whether the launcher's cluster file asks for message data to be encrypted. The daemon's must say the same.
    pub encrypt: bool,
}

/// The ranks that get the launcher's standard input. The others read nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum InputReaders {
    None,
    One(u32),
    /// Each rank gets a copy.
    All,
}

impl InputReaders {
    /// Whether `rank` is among them.
    pub fn include(self, rank: u32) -> bool {
        self == InputReaders::All || self == InputReaders::One(rank)
    }
}

impl Default for InputReaders {
    fn default() -> Self {
        InputReaders::One(0)
    }
}

/// One of a job's programs.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ProgramSpec {
    /// How many ranks run it.
    pub ranks: u32,
    /// A path, or a name to look for in `PATH`.
    pub path: OsString,
    pub arguments: Vec<OsString>,
    /// The launcher's variables that it does not get.
    pub withheld: Vec<OsString>,
    /// Variables to set on top of the launcher's.
    pub environment: Vec<(OsString, OsString)>,
    /// Where it starts.
    pub directory: OsString,
    /// Present if the node is to run a copy from its cache.
    pub staged: Option<Digest>,
}

/// One of a rank's two output streams.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum StdStream {
    Out,
    Err,
}

/// From the launcher to a daemon.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum JobCommand {
    /// The next piece of a program that [`JobEvent::Missing`] asked for. An empty piece ends it.
    Stage {
        /// The program's index.
        program: u32,
        #[serde(with = "serde_bytes")]
        bytes: Vec<u8>,
    },
    /// Every node is prepared: start the ranks.
    Start,
    /// Standard input for the readers on this node. An empty piece ends it.
    Input(#[serde(with = "serde_bytes")] Vec<u8>),
    /// The launcher has written this much more of a stream.
    Credit { rank: u32, stream: StdStream, bytes: u32 },
    /// Send this signal to every rank's process group.
    Signal(i32),
    /// Kill the ranks and all that they started.
    Kill,
    /// This node is dead, so tell the local ranks that its ranks are lost.
    NodeLost(u32),
    /// The job is over on every node: forget it.
    Release,
    /// Every rank has left the job, or the job is ending or stalled: let the ranks that wait in `MPI_Finalize` return.
    EndFinalizeWait,
}

/// How a rank's process ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum RankExit {
    /// It exited with this code.
    Code(i32),
    /// This signal killed it.
    Signal(i32),
}

/// From a daemon to the launcher. A node is given by its index in the job.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum JobEvent {
    /// The node's cache lacks the program with this index.
    Missing(u32),
    /// The node has its programs, and takes messages for the job.
    Prepared,
    /// A rank's process exists.
    Started { rank: u32, pid: u32 },
    /// A rank wrote something. An empty piece ends the stream.
    Output {
        rank: u32,
        stream: StdStream,
        #[serde(with = "serde_bytes")]
        bytes: Vec<u8>,
    },
    /// Every reader on this node has taken one more piece of standard input.
    InputTaken,
    /// A rank sent a message on its control socket.
    Message { rank: u32, message: RankMessage },
    /// The process that joined as this rank has gone without finalizing, but the script around it runs on.
    Vanished(u32),
    /// A rank's process has ended.
    Ended { rank: u32, ending: RankExit },
    /// The link to a node has been silent for a while.
    NodeSilent { node: u32, silence: Duration },
    /// The link to this node works again.
    NodeBack(u32),
    /// The daemon has given up on its link to a node.
    NodeDead { node: u32, cause: String },
    /// The daemon is shutting down, and takes its ranks with it.
    Stopping,
    /// The job cannot go on.
    Failed {
        /// The whole message for the user.
        message: String,
        /// The launcher's exit code.
        code: u8,
    },
    /// No process of the job is left on this node, and all their output has been sent.
    Finished,
}
