//! What ranks and daemons say about themselves, and what follows from it.
//!
//! A [`Snapshot`] holds a report from every rank and daemon of a job. [`judge`] decides from two snapshots whether
//! the job can ever continue, and [`explain()`] puts a snapshot into words.
//!
//! Every rank named here is a world rank, and a `context` identifies a communicator.

mod explain;
mod hints;
mod proof;
mod rest;
pub mod text;
pub mod trace;
mod unreceived;

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use explain::{describe_call, explain, explain_deadlock, explain_stall};
pub use proof::{Verdict, judge};
pub use rest::RestObserver;
pub use unreceived::never_received;

/// The most operations listed for one call.
pub const MAX_LISTED_OPERATIONS: usize = 8;
/// The most kinds of unmatched message, and the most peers, listed in one report.
pub const MAX_LISTED: usize = 64;

/// What a rank sends on its control socket, inside [`RankMessage::Insight`](rankwire_device::join::RankMessage).
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Notice {
    /// For the daemon: the answer to every request for a report up to the one numbered `ask`.
    Report {
        /// The number that the rank read on its board before it polled its rings.
        ask: u64,
        report: RankReport,
    },
    /// For the launcher: the rank is leaving.
    Final(FinalReport),
}

/// What a rank reports as it leaves the job.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct FinalReport {
    pub totals: Totals,
    /// Whether `unmatched`, `sent_to` and `received_from` are filled in, as when a strict job's rank ends well.
    pub audited: bool,
    /// A sample of the messages that it never received.
    pub unmatched: Vec<UnmatchedMessages>,
    /// How many messages it sent to each peer. Those that came too late to be
    /// seen as unmatched show as a difference from the peer's `received_from`.
    pub sent_to: Vec<(u32, u64)>,
    /// How many messages it received from each peer.
    pub received_from: Vec<(u32, u64)>,
    /// Its latest collective calls, in an encoding that the engine owns.
    pub ledgers: Vec<u8>,
}

impl Notice {
    pub fn encode(&self) -> Vec<u8> {
        postcard::to_stdvec(self).expect("a notice is plain data")
    }

    /// `None` for bytes that no rank's library wrote.
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        postcard::from_bytes(bytes).ok()
    }
}

/// One rank's state, taken under its engine's lock just after it polled all its rings.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RankReport {
    /// Changes whenever the rank moves a record, or a call starts or stops waiting.
    pub activity: u64,
    /// Whether anything will move without help from another rank, such as file I/O.
    pub busy: bool,
    /// Application threads outside the library that might yet call it.
    pub free_threads: u32,
    /// How many ranks it knows to have left.
    pub departures_seen: u32,
    /// The calls in which its threads wait, and then its pending futures.
    pub calls: Vec<WaitingCall>,
    /// A sample of the messages that have arrived and that no receive has taken.
    pub unmatched: Vec<UnmatchedMessages>,
    /// A sample of the locks on its parts of windows for which ranks wait.
    pub locks: Vec<ContendedLock>,
    pub queues: Queues,
    pub totals: Totals,
}

/// A call that has not returned.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct WaitingCall {
    /// The name that the program used, such as `recv` or `MPI_Waitall`.
    pub name: String,
    /// The caller's `file:line`, in Rust.
    pub location: Option<String>,
    pub waited: Duration,
    /// Whether it returns by itself at some time.
    pub has_deadline: bool,
    /// The first of its unfinished operations.
    pub operations: Vec<PendingOperation>,
    /// How many more there are.
    pub unlisted: u64,
}

/// Something that a call waits for.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum PendingOperation {
    /// A receive or a probe.
    Receive {
        /// `None` is the wildcard.
        source: Option<u32>,
        /// `None` is the wildcard.
        tag: Option<i32>,
        context: u64,
    },
    Send {
        dest: u32,
        tag: i32,
        bytes: u64,
        hold: BlockReason,
    },
    Collective {
        call: CollectiveCall,
        /// A rank that its current step needs.
        peer: u32,
        /// Whether that rank's budget for unmatched data is what holds the step up.
        lacks_budget: bool,
    },
    Window {
        window: u64,
        peer: u32,
        wait: WindowWait,
    },
    /// Work done outside the engine: file I/O, or a generalized request.
    External,
    Partitioned {
        peer: u32,
        tag: i32,
        wait: PartitionWait,
    },
}

/// What an end of a partitioned transfer needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum PartitionWait {
    /// Its own rank must mark this partition ready.
    Ready { partition: u64 },
    /// The peer must take the partitions.
    Receiver,
    /// The peer must make a matching send.
    Sender,
    /// The peer must send the rest.
    Partitions,
}

/// What a call on a window needs of a peer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum WindowWait {
    /// That it answers accesses.
    Accesses,
    /// The lock on its part.
    Lock { is_exclusive: bool },
    /// Its `MPI_Win_post`.
    Post,
    /// Its `MPI_Win_complete`.
    Complete,
    /// That all the window's ranks let go of it. No one peer is meant.
    Release,
}

/// The lock on one rank's part of a window, while some rank waits for it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ContendedLock {
    pub window: u64,
    pub is_exclusive: bool,
    /// The first of the ranks that hold it.
    pub holders: Vec<u32>,
}

/// Why a send has not finished.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum BlockReason {
    /// It is synchronous, and no receive has matched it.
    Synchronous,
    /// It is over the eager limit, and no receive has matched it.
    Large,
    /// The receiver's budget for unmatched data is spent.
    Budget,
    /// Its bytes are on their way.
    Moving,
}

/// One collective call on one communicator.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct CollectiveCall {
    pub context: u64,
    /// Its place among the communicator's collectives, unless only some ranks take part.
    pub sequence: Option<u32>,
    /// Its kind and arguments, in words.
    pub description: String,
}

impl CollectiveCall {
    /// `name`, and then the call's place if it has one, as in "barrier #4".
    pub fn numbered(&self, name: &str) -> String {
        self.sequence.map_or(name.to_owned(), |sequence| format!("{name} #{sequence}"))
    }
}

/// Messages with one envelope that no receive has taken.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct UnmatchedMessages {
    pub source: u32,
    pub tag: i32,
    pub context: u64,
    /// The collective that they belong to, if any.
    pub collective: Option<CollectiveCall>,
    pub count: u64,
    /// The messages' total length.
    pub bytes: u64,
}

/// The lengths of a rank's queues.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Queues {
    /// Messages that wait for a receive.
    pub unmatched: u64,
    /// Receives that wait for a message.
    pub posted: u64,
    /// Sends that have not finished.
    pub sending: u64,
}

/// A number of messages, and their total payload.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Volume {
    pub messages: u64,
    pub bytes: u64,
}

impl std::ops::AddAssign for Volume {
    fn add_assign(&mut self, other: Self) {
        self.messages = self.messages.saturating_add(other.messages);
        self.bytes = self.bytes.saturating_add(other.bytes);
    }
}

/// What a rank has done since it joined. The steps of collectives count as messages.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Totals {
    pub sent: Volume,
    pub received: Volume,
    /// Its puts, gets and accumulates, and the bytes that they reached in windows.
    pub accessed: Volume,
    /// The time since it joined.
    pub elapsed: Duration,
    /// The part of that time in which it waited.
    pub waited: Duration,
    /// The ranks that it waited for longest, and for how long.
    pub waited_for: Vec<(u32, Duration)>,
}

/// One daemon's counters for one job, taken by its data loop just after it polled the job's rings.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Traffic {
    /// Changes whenever the daemon reads or writes one of the job's ring records.
    pub records: u64,
    /// By node. One of another world is listed from when it is met until all its ranks are known to have left.
    pub frames: BTreeMap<u32, FrameCounts>,
    /// Whether the rings were empty, and the daemon held nothing that will move by itself.
    pub idle: bool,
    /// The job's bytes that are queued or not yet acknowledged.
    pub held_bytes: u64,
}

/// The frames between a daemon's part of a job and one other node.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FrameCounts {
    /// Queued for that node.
    pub sent: u64,
    /// Handled in full.
    pub received: u64,
}

/// What is known of a rank at one moment.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum RankState {
    /// Its process has not called `init`.
    NotJoined,
    Reported(Box<RankReport>),
    /// It is stopped by a signal or a debugger.
    Stopped,
    /// It was asked, and has not answered.
    Silent,
    /// Its node's daemon did not answer.
    Unreachable,
    /// It belongs to a job that this one has connected to, and is not asked.
    OfAnotherJob,
    /// It has left the job, and its process runs on.
    Finalized,
    /// It has ended well, or waits in `MPI_Finalize` for the other ranks.
    Finished,
    /// It has died or failed.
    Lost,
}

impl RankState {
    /// Its report, if it gave one.
    pub fn report(&self) -> Option<&RankReport> {
        match self {
            Self::Reported(report) => Some(report),
            _ => None,
        }
    }

    /// Whether it has ended, well or not.
    pub fn has_ended(&self) -> bool {
        matches!(self, Self::Finished | Self::Lost)
    }
}

/// The state of every rank and daemon of a job, each taken at its own moment.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Snapshot {
    /// By world rank.
    pub ranks: Vec<RankState>,
    /// By node index; `None` for a daemon that did not answer. Empty when ranks are threads.
    pub traffic: Vec<Option<Traffic>>,
}

impl Snapshot {
    /// The ranks that answered, with their reports.
    pub fn reports(&self) -> impl Iterator<Item = (u32, &RankReport)> {
        (0..).zip(&self.ranks).filter_map(|(rank, state)| Some((rank, state.report()?)))
    }

    /// The lock for which an operation waits, if its target has reported that.
    fn lock_awaited_by(&self, operation: &PendingOperation) -> Option<&ContendedLock> {
        let &PendingOperation::Window { window, peer, wait: WindowWait::Lock { .. } } = operation
        else {
            return None;
        };
        self.ranks.get(peer as usize)?.report()?.locks.iter().find(|lock| lock.window == window)
    }
}

impl PendingOperation {
    /// The rank that the operation waits for, if there is exactly one.
    pub fn peer(&self) -> Option<u32> {
        match *self {
            Self::Receive { source, .. } => source,
            Self::Send { dest: peer, .. } | Self::Collective { peer, .. } => Some(peer),
            Self::External | Self::Window { wait: WindowWait::Release, .. } => None,
            Self::Partitioned { wait: PartitionWait::Ready { .. }, .. } => None,
            Self::Window { peer, .. } | Self::Partitioned { peer, .. } => Some(peer),
        }
    }
}
