//! The messages between a job's launcher and each of its daemons.

use std::ffi::OsString;
use std::time::Duration;

use rankwire_device::growth::News;
use rankwire_device::join::{RankMessage, WorldTraits};
use rankwire_device::{Departure, JobShape, Placement, Settings, ShapeError, WorldOrigin};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::{TerminalSize, Wrapper};
use crate::network::{NodeIdentity, OtherNode};
use crate::process::RankLimits;

/// The SHA-256 of a staged program.
pub type Digest = [u8; 32];

/// How long a daemon under a scheduler holds a [`JobCommand::Relay`], in case the scheduler's own signal follows.
pub const RELAY_DELAY: Duration = Duration::from_millis(500);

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

/// Everything that one daemon needs to know of a world, which it runs as a job of its own.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Launch {
    pub shape: JobShape,
    pub origin: WorldOrigin,
    pub traits: WorldTraits,
    /// Present if the world's processes run already.
    pub adopted: Option<Adopted>,
    /// Which of the nodes in `shape` this daemon is.
    pub node: u32,
    /// The daemon of each of those nodes.
    pub daemons: Vec<NodeIdentity>,
    /// The programs, which take consecutive blocks of ranks.
    pub programs: Vec<ProgramSpec>,
    /// The launcher's environment.
    pub environment: Vec<(OsString, OsString)>,
    pub limits: RankLimits,
    /// No rank has two.
    pub wrappers: Vec<Wrapper>,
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

impl Launch {
    pub fn placement(&self) -> Result<Placement, ShapeError> {
        Placement::of_world(self.origin, self.shape.clone())
    }

    pub fn wrapper_of(&self, rank: u32) -> Option<&Wrapper> {
        Wrapper::index_for(&self.wrappers, rank).map(|index| &self.wrappers[index])
    }
}

/// Ranks that their daemon does not start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Adopted {
    /// One program that was started with no launcher, and that now wants to spawn.
    Program {
        pid: u32,
        /// Its descriptor of the shared memory that it has been using.
        memory: u32,
    },
    /// The tasks of a Slurm step. Each stays until [`JobCommand::EndTasks`], since Slurm kills a node's daemon as soon as
    /// its tasks have gone.
    Tasks,
}

/// The nodes of a job that are not a given world's.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct OtherWorlds {
    /// How many ranks the job has numbered.
    pub numbered_ranks: u32,
    pub nodes: Vec<OtherNode>,
}

/// What two launchers tell each other of their jobs, so that their ranks can meet.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Introduction {
    pub settings: Settings,
    /// Whether this job's daemons have met the other's nodes.
    pub has_met: bool,
    /// Those that still run, in the job's own numbers.
    pub nodes: Vec<OtherNode>,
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
    /// Folders to look in before those of `PATH`, and written as those are.
    pub search: OsString,
    /// The launcher's variables that it does not get.
    pub withheld: Vec<OsString>,
    /// Variables to set on top of the launcher's.
    pub environment: Vec<(OsString, OsString)>,
    /// Where it starts.
    pub directory: OsString,
    /// Present if the node is to run a copy from its cache.
    pub staged: Option<Digest>,
}

/// One of a rank's output streams.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum StdStream {
    Out,
    Err,
    /// What a [wrapped](Wrapper) rank's pseudo-terminal shows.
    Terminal,
}

/// From the launcher to a daemon. Ranks and nodes have their numbers in the whole job.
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
    /// Input for wrapped ranks that are not among the readers. An empty piece ends it.
    WrapperInput {
        ranks: Vec<u32>,
        #[serde(with = "serde_bytes")]
        bytes: Vec<u8>,
    },
    /// The launcher's terminal has this size now.
    Resize(TerminalSize),
    /// The launcher has written this much more of a stream.
    Credit {
        rank: u32,
        stream: StdStream,
        bytes: u32,
    },
    /// Send this signal to every rank's process group.
    Signal(i32),
    /// As `Signal`, for one that the launcher got, and that a scheduler may have sent to the ranks as well.
    Relay(i32),
    /// Kill the ranks and all that they started.
    Kill,
    /// This node is dead, or its ranks never started: tell the local ranks that they have left in this way.
    CutOff {
        node: u32,
        departure: Departure,
    },
    /// Let the local ranks reach these nodes, and tell those which local ranks have left. Answered by [`JobEvent::Met`].
    Meet(OtherWorlds),
    /// This node of another world has ended, and these of its ranks were lost.
    Forget {
        node: u32,
        lost: Vec<u32>,
    },
    Tell {
        rank: u32,
        news: News,
    },
    /// Sets or removes the port that other jobs get when they look this service up.
    Publish {
        service: String,
        port: Option<String>,
    },
    /// The answer to [`JobEvent::Introduced`].
    Introduce {
        ticket: Uuid,
        answer: Result<Introduction, String>,
    },
    /// The [tasks](Adopted::Tasks) are to exit with this code when the job is released.
    EndTasks(u8),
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
    /// The process was not the daemon's child, and has gone without a word.
    Unseen,
}

/// From a daemon to the launcher. Ranks and nodes have their numbers in the whole job.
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
    /// As `Vanished`, for a rank with a [`Wrapper`], which the job waits for.
    WrappedProgramEnded(u32),
    /// The node cannot give its ranks one of the launcher's limits. The text is for the user.
    LimitLowered(String),
    /// A rank's process has ended.
    Ended { rank: u32, ending: RankExit },
    /// The link to a node has been silent for a while.
    NodeSilent { node: u32, silence: Duration },
    /// The link to this node works again.
    NodeBack(u32),
    /// The daemon has given up on its link to a node.
    NodeDead { node: u32, cause: String },
    /// The ranks of this node of another world have all left.
    NodeLeft(u32),
    /// The news of a [`JobCommand::Meet`] is queued for every rank here.
    Met,
    /// Another job's launcher wants the two jobs to meet.
    Introduced { ticket: Uuid, introduction: Introduction },
    /// A scheduler has sent SIGTERM to the node's ranks.
    SchedulerSigterm,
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
