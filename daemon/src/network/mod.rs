//! The data loop: a thread that carries every job's messages between its ranks' rings and the links to other nodes.
//!
//! ```text
//! Network --commands--> driver      sockets, dials, the clock, and when to sleep
//!                        router      one round of work; timers
//!       job, served_rank          peer, connection, link
//!   rings, pools, devices, loans  numbering, resending, heartbeats
//! ```
//!
//! From the router down there is no system call but through a `LinkStream`, so the simulator runs all of it.

mod connection;
mod driver;
#[cfg(any(test, fuzzing))]
pub mod fuzzing;
mod idling;
mod job;
mod loan_dials;
mod loopback;
mod peer;
mod router;
#[cfg(test)]
mod simulator;

use std::net::{SocketAddr, TcpStream};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Duration;
use std::{fmt, io};

use crossbeam::channel::{self, Receiver, Sender};
use driver::{BELL, DataLoop};
pub use loan_dials::Handover;
use mio::unix::SourceFd;
use mio::{Interest, Poll, Waker};
use rankwire_device::growth::News;
use rankwire_device::{Departure, Segment, WorldNode};
use rankwire_link::loan::LoanId;
use rankwire_link::{ClusterKey, Hello, Session};
use rankwire_report::Traffic;
use rankwire_sys::limits::spawn_thread;
use rustix::event::{EventfdFlags, eventfd};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::cluster::Tuning;
use crate::mailbox::Mailbox;

/// Commands that may wait for the data loop.
const CHANNEL_DEPTH: usize = 256;

/// What the data loop knows of its daemon.
pub struct NetworkConfig {
    /// Proved to every peer that is dialled.
    pub key: ClusterKey,
    /// This daemon's greeting on a link.
    pub hello: Hello,
    pub tuning: Tuning,
}

/// One daemon of a job.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct NodeIdentity {
    pub name: String,
    pub address: SocketAddr,
    /// Any other daemon at that address is a restarted one, which has lost the job.
    pub incarnation: Uuid,
}

/// A node of another world, and its daemon.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OtherNode {
    pub node: WorldNode,
    pub daemon: NodeIdentity,
}

/// What the data loop has found out about a job. A `node` is a number in the whole job.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NetworkEvent {
    /// Nothing has come from the node for `warn_after`.
    NodeSilent { node: u32, silence: Duration },
    /// A node that was reported silent has sent something.
    NodeBack { node: u32 },
    /// The job is cut off from the node for good. Its ranks here learn of it only through [`Network::cut_off`].
    NodeDead { node: u32, cause: String },
    /// All the ranks of this node of another world have left, and all that they sent has come.
    NodeLeft { node: u32 },
    /// A rank broke the protocol, most likely by writing over its shared memory, and is no longer served.
    JobBroken { rank: u32, cause: String },
}

/// One row of the socket table.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LinkStatus {
    /// The peer's name.
    pub node: String,
    /// Where the peer listens, once a job has said so.
    pub address: Option<SocketAddr>,
    pub state: LinkState,
    pub encrypted: bool,
    /// Bytes written to the peer, with resent ones and those of lent connections.
    pub bytes_sent: u64,
    pub bytes_received: u64,
    /// Frames that are kept because the peer may not have them.
    pub unacknowledged_frames: u64,
    /// Connections after the first.
    pub reconnects: u64,
    /// Connections to the peer that are lent to pairs of ranks.
    pub loans: u64,
}

/// Whether frames can flow on a link.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LinkState {
    /// It has no connection, and wants none yet.
    Idle,
    /// A connection is being made.
    Dialling,
    /// Frames flow.
    Up,
    /// Nothing has come for `warn_after`.
    Silent,
}

impl fmt::Display for LinkState {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            LinkState::Idle => "idle",
            LinkState::Dialling => "dialling",
            LinkState::Up => "up",
            LinkState::Silent => "silent",
        })
    }
}

/// A call that the control loop has the data loop make on its own thread.
type NetworkCommand = Box<dyn FnOnce(&mut DataLoop) + Send>;

/// The control loop's handle on the data loop, which stops when this is dropped.
///
/// The data loop never waits for anything but work, so a call that needs its answer is short.
pub struct Network {
    bell: OwnedFd,
    reports: Receiver<(Uuid, NetworkEvent)>,
    handovers: Receiver<Box<Handover>>,
    running: Option<(Sender<NetworkCommand>, JoinHandle<()>)>,
}

impl Network {
    /// Starts the thread. It wakes `report_waker` whenever it has a report or a handover.
    pub fn start(config: NetworkConfig, report_waker: Arc<Waker>) -> io::Result<Self> {
        let bell = eventfd(0, EventfdFlags::CLOEXEC | EventfdFlags::NONBLOCK)?;
        let poll = Poll::new()?;
        poll.registry().register(&mut SourceFd(&bell.as_raw_fd()), BELL, Interest::READABLE)?;
        let (commands, command_receiver) = channel::bounded(CHANNEL_DEPTH);
        let (mailbox, reports) = Mailbox::new(report_waker.clone());
        let (handover_mailbox, handovers) = Mailbox::new(report_waker);
        let thread = spawn_thread("rankwire-data", move || {
            let driver = DataLoop::new(config, poll, command_receiver, mailbox, handover_mailbox);
            // Without this thread every job would hang in silence, whereas a dead daemon is noticed and named.
            match catch_unwind(AssertUnwindSafe(|| driver.run())) {
                Ok(Ok(())) => return,
                Ok(Err(error)) => log::error!("the data loop cannot wait for its sockets: {error}"),
                Err(_) => {}
            }
            std::process::abort();
        })?;
        Ok(Self { bell, reports, handovers, running: Some((commands, thread)) })
    }

    /// The eventfd through which ranks wake the data loop.
    pub fn bell(&self) -> BorrowedFd<'_> {
        self.bell.as_fd()
    }

    /// Starts to serve a job. This must have returned on every node before any rank starts.
    ///
    /// `segment` is the job's memory on this node, and `nodes` lists every node of the job by index, this one included.
    pub fn add_job(&self, segment: Segment, nodes: Vec<NodeIdentity>) -> io::Result<()> {
        self.ask(|data| data.router.add_job(segment, nodes))
            .unwrap_or(Err(io::ErrorKind::BrokenPipe.into()))
    }

    /// Forgets a job, with whatever it had not yet delivered to its own nodes, so it must have ended on each of them.
    pub fn remove_job(&self, job: Uuid) {
        self.tell(move |data| data.router.remove_job(job));
    }

    /// Lets a world's ranks here reach these nodes. When this returns, the news is queued for each of the ranks.
    pub fn meet(&self, world: Uuid, nodes: Vec<OtherNode>) {
        self.ask(move |data| data.router.meet(world, nodes));
    }

    /// Stops listening to a node, and tells a world's ranks here that the node's have left.
    pub fn cut_off(&self, world: Uuid, node: u32, departure: Departure) {
        self.tell(move |data| data.router.cut_off(world, node, departure));
    }

    /// The ranks of this node of another world have all ended.
    pub fn node_ended(&self, world: Uuid, node: u32) {
        self.tell(move |data| data.router.node_ended(world, node));
    }

    /// Passes news to a rank of this node, behind all that has come for it.
    pub fn pass_news(&self, world: Uuid, rank: u32, news: News) {
        self.tell(move |data| data.router.tell(world, rank, &news));
    }

    /// Announces the end of a rank of this node to the whole job, after its last message. Only the first call counts.
    pub fn rank_departed(&self, job: Uuid, rank: u32, departure: Departure) {
        self.tell(move |data| data.router.rank_departed(job, rank, departure));
    }

    /// Takes a connection whose handshake said that it is a link. Nothing behind the handshake may have been read.
    pub fn adopt(&self, stream: TcpStream, session: Session, hello: Hello) {
        self.tell(move |data| data.adopt(stream, session, &hello));
    }

    /// As [`Network::adopt`], for a connection that was dialled for a loan.
    pub fn adopt_loan(&self, id: LoanId, stream: TcpStream, session: Session, hello: Hello) {
        self.tell(move |data| data.lend(id, stream.into(), session, &hello));
    }

    /// The next loan to pass to its rank. [`Network::handed_over`] follows.
    pub fn poll_handover(&self) -> Option<Box<Handover>> {
        self.handovers.try_recv().ok()
    }

    /// Says whether a loan's descriptors are in its rank's control socket.
    pub fn handed_over(&self, id: LoanId, is_passed: bool) {
        self.tell(move |data| match is_passed {
            true => data.router.loan_passed(id),
            false => data.router.loan_failed(id),
        });
    }

    /// The socket table.
    pub fn sockets(&self) -> Vec<LinkStatus> {
        let sockets = self.ask(|data| {
            data.router.settle_loans();
            data.router.sockets(data.config.tuning.encrypt)
        });
        sockets.unwrap_or_default()
    }

    /// What a job has in flight here, taken at one moment just after its rings were polled.
    pub fn traffic(&self, job: Uuid) -> Option<Traffic> {
        self.ask(move |data| {
            data.router.settle_loans();
            data.router.round();
            data.router.traffic(job)
        })?
    }

    /// The next report, with the job that it is about.
    pub fn poll_report(&self) -> Option<(Uuid, NetworkEvent)> {
        self.reports.try_recv().ok()
    }

    fn ask<T: Send + 'static>(
        &self,
        call: impl FnOnce(&mut DataLoop) -> T + Send + 'static,
    ) -> Option<T> {
        let (answer, answered) = channel::bounded(1);
        self.tell(move |data| drop(answer.send(call(data))));
        answered.recv().ok()
    }

    fn tell(&self, call: impl FnOnce(&mut DataLoop) + Send + 'static) {
        if self.running.as_ref().is_some_and(|(calls, _)| calls.send(Box::new(call)).is_ok()) {
            self.ring();
        }
    }

    fn ring(&self) {
        // The eventfd's counter can be full only if a rank has filled it. A read resets it.
        while rustix::io::write(&self.bell, &1u64.to_ne_bytes()) == Err(rustix::io::Errno::AGAIN) {
            let _ = rustix::io::read(&self.bell, &mut [0; 8]);
        }
    }
}

impl Drop for Network {
    fn drop(&mut self) {
        if let Some((commands, thread)) = self.running.take() {
            drop(commands);
            self.ring();
            let _ = thread.join();
        }
    }
}
