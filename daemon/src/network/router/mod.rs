//! Everything that the data loop decides, with no socket, thread or clock of its own, so that a simulator can run it.
//!
//! Its caller sets the time, says which connections are ready, calls [`Router::round`] while that finds work, and
//! carries out the [`RouterAction`]s.

mod loans;
mod timers;

use std::collections::VecDeque;
use std::io;
use std::net::SocketAddr;
use std::time::Duration;

use rankwire_device::growth::News;
use rankwire_device::{Bell, Departure, Segment, SleepTicket};
use rankwire_link::loan::LoanId;
use rankwire_link::stream::LinkStream;
use rankwire_link::{SilenceLimits, Time};
use rankwire_report::Traffic;
use rustc_hash::FxHashSet;
use uuid::Uuid;

use super::connection::{Connection, IoProgress, ReadScratch};
use super::job::{Job, Jobs, Routes};
use super::loopback::Loopback;
use super::peer::{PeerKey, PeerNodes};
use super::{LinkStatus, NetworkEvent, NodeIdentity, OtherNode};

/// On a path with a longer round trip, a rank's pieces would all be waiting for their acknowledgements.
const DISTANT_ROUND_TRIP: Duration = Duration::from_micros(300);

/// What the router's caller must do. It must have done all of them before it next reports a dial's result.
#[derive(Debug)]
pub enum RouterAction {
    /// Connect and shake hands, then call [`Router::dialled`] or [`Router::dial_failed`].
    Dial(PeerKey, SocketAddr),
    /// Drop that peer's dial, if there is one.
    Abandon(PeerKey),
    /// Connect and shake hands for a loan, then call [`Router::loan_connected`] or [`Router::loan_failed`].
    DialLoan(LoanId, SocketAddr),
    /// Tell the control loop of an event in this job.
    Report(Uuid, NetworkEvent),
}

#[derive(Default)]
pub struct Router {
    jobs: Jobs,
    peers: PeerNodes,
    scratch: ReadScratch,
    actions: VecDeque<RouterAction>,
    /// Peers whose connections are to be read.
    readable: Vec<PeerKey>,
    /// Empty between rounds. It is kept for its capacity.
    batch: Vec<PeerKey>,
    /// No timer is due before this.
    deadline: Option<Time>,
    last_serial: u64,
    last_active: Option<PeerKey>,
    /// How many reads in a row have found their bytes on `last_active`.
    streak: u32,
}

/// Jobs.
impl Router {
    pub fn new(incarnation: Uuid, silence_limits: SilenceLimits) -> Self {
        Self { peers: PeerNodes::new(incarnation, silence_limits), ..Self::default() }
    }

    /// `nodes` has an entry for each of the job's nodes.
    pub fn add_job(&mut self, segment: Segment, nodes: Vec<NodeIdentity>) -> io::Result<()> {
        let shape = segment.placement().shape();
        if nodes.len() != shape.node_names.len() {
            return Err(io::Error::other("the job does not say where each of its nodes is"));
        }
        let daemons: FxHashSet<Uuid> = nodes.iter().map(|node| node.incarnation).collect();
        if daemons.len() < nodes.len() || self.jobs.by_id(shape.id).is_some() {
            return Err(io::Error::other("one daemon is named twice among the job's nodes"));
        }
        self.last_serial += 1;
        let routes = Routes::new(&segment, nodes, &mut self.peers);
        self.jobs.running.push(Job::new(self.last_serial, segment, routes));
        Ok(())
    }

    pub fn remove_job(&mut self, id: Uuid) {
        self.jobs.remove(id, &mut self.peers);
    }

    /// Lets the ranks of a world here reach these nodes of other worlds.
    pub fn meet(&mut self, world: Uuid, nodes: Vec<OtherNode>) {
        let Some(job) = self.jobs.by_id(world) else { return };
        for OtherNode { node, daemon } in nodes {
            job.meet(node.into(), daemon, &mut self.peers);
        }
    }

    pub fn cut_off(&mut self, world: Uuid, node: u32, departure: Departure) {
        if let Some(job) = self.jobs.by_id(world) {
            job.cut_off(node, departure, &mut self.peers);
        }
    }

    pub fn node_ended(&mut self, world: Uuid, node: u32) {
        if let Some(job) = self.jobs.by_id(world) {
            job.node_ended(node, &mut self.peers);
        }
    }

    pub fn tell(&mut self, world: Uuid, rank: u32, news: &News) {
        self.jobs.by_id(world).into_iter().for_each(|job| job.tell(rank, news));
    }

    pub fn rank_departed(&mut self, job: Uuid, rank: u32, departure: Departure) {
        if let Some(job) = self.jobs.by_id(job) {
            job.rank_departed(rank, departure, &mut self.peers);
        }
    }

    pub fn traffic(&mut self, job: Uuid) -> Option<Traffic> {
        Some(self.jobs.by_id(job)?.traffic(&self.peers))
    }

    /// Brings the credit and the byte counts of every loan up to date.
    pub fn settle_loans(&mut self) {
        self.jobs.running.iter_mut().for_each(|job| job.settle_loans(&mut self.peers));
    }

    pub fn sockets(&self, encrypted: bool) -> Vec<LinkStatus> {
        let loans_through = |key| -> usize {
            let of_job = |job: &Job| {
                job.lent_nodes().filter(|&node| job.routes.peer_in_use(node) == Some(key)).count()
            };
            self.jobs.running.iter().map(of_job).sum()
        };
        self.peers
            .iter()
            .filter(|(_, peer)| !peer.is_own)
            .map(|(key, peer)| peer.status(encrypted, loans_through(key) as u64))
            .collect()
    }

    /// The ranks of all jobs on this node.
    pub fn rank_count(&self) -> usize {
        self.jobs.running.iter().map(Job::rank_count).sum()
    }

    /// The daemon's bell in each job.
    pub fn bells(&self) -> impl Iterator<Item = &Bell> {
        self.jobs.running.iter().map(|job| &job.bell)
    }

    /// Withdraws the sleep that was announced on each of the [`Router::bells`].
    pub fn cancel_sleep(&self, tickets: &[SleepTicket]) {
        self.bells().zip(tickets).for_each(|(bell, &ticket)| bell.cancel_sleep(ticket));
    }
}

/// Connections.
impl Router {
    /// A dial has reached the daemon with this incarnation.
    pub fn dialled(&mut self, key: PeerKey, incarnation: Uuid, stream: Box<dyn LinkStream>) {
        if incarnation != self.peers[key].incarnation {
            return self.declare_dead(key, "its daemon has been restarted".to_owned());
        }
        let now = self.peers.now;
        self.peers[key].supervisor.dialler.dial_succeeded(now);
        self.install(key, stream);
    }

    pub fn dial_failed(&mut self, key: PeerKey, cause: String) {
        let (now, peer) = (self.peers.now, &mut self.peers[key]);
        log::debug!("cannot reach node {}: {cause}", peer.name);
        peer.supervisor.dial_failed(cause, now);
        self.peers.list(key);
    }

    /// Another daemon has dialled. If its connection is to be kept, `open` is given the key that it will have.
    pub fn accepted(
        &mut self,
        incarnation: Uuid,
        name: &str,
        open: impl FnOnce(PeerKey) -> io::Result<Box<dyn LinkStream>>,
    ) {
        let (now, key) = (self.peers.now, self.peers.find_or_add(incarnation, name));
        if !self.peers[key].supervisor.dialler.accepts(now) {
            return;
        }
        if !self.peers[key].supervisor.dialler.is_dialling() {
            self.actions.push_back(RouterAction::Abandon(key));
        }
        match open(key) {
            Ok(stream) => self.install(key, stream),
            Err(error) => self.connection_lost(key, &error),
        }
    }

    fn install(&mut self, key: PeerKey, stream: Box<dyn LinkStream>) {
        let (now, peer) = (self.peers.now, &mut self.peers[key]);
        peer.round_trip = stream.round_trip();
        if let Some(old) = peer.connection.replace(Connection::new(stream)) {
            old.close(&mut self.jobs);
        }
        peer.supervisor.connected(&mut peer.link, now);
        self.peers.list(key);
    }

    fn connection_lost(&mut self, key: PeerKey, error: &io::Error) {
        let (now, peer) = (self.peers.now, &mut self.peers[key]);
        let advice = " as it opened; check that `encrypt` is the same on both nodes";
        let hint = if peer.link.is_up() { "" } else { advice };
        log::debug!("the link to node {} broke: {error}{hint}", peer.name);
        if let Some(connection) = peer.connection.take() {
            connection.close(&mut self.jobs);
        }
        peer.supervisor.connection_lost(&mut peer.link, format!("{error}{hint}"), now);
        self.peers.list(key);
    }

    /// The peer's connection may have bytes to read. `closing` says that the stream's end or an error lies behind them.
    pub fn readable(&mut self, key: PeerKey, closing: bool) {
        let Some(peer) = self.peers.get_mut(key) else { return };
        let Some(connection) = &mut peer.connection else { return };
        connection.closing |= closing;
        if !std::mem::replace(&mut peer.readable, true) {
            self.readable.push(key);
        }
    }

    pub fn writable(&mut self, key: PeerKey) {
        if let Some(connection) = self.peers.get_mut(key).and_then(|peer| peer.connection.as_mut())
            && std::mem::take(&mut connection.blocked)
        {
            self.peers.list(key);
        }
    }

    /// The peer from which all recent bytes came. Reading its socket directly is cheaper than polling first.
    pub fn only_active_peer(&self) -> Option<PeerKey> {
        self.last_active.filter(|_| self.streak >= 4)
    }
}

/// The loop.
impl Router {
    pub fn set_time(&mut self, now: Time) {
        self.peers.now = now;
    }

    pub fn deadline(&self) -> Option<Time> {
        self.deadline
    }

    pub fn poll_action(&mut self) -> Option<RouterAction> {
        self.actions.pop_front()
    }

    /// Gives every ring, connection and timer one turn. False means that nothing moved, and that nothing will until
    /// a bell rings, a connection is ready, or the deadline comes.
    pub fn round(&mut self) -> bool {
        self.send_round() | self.receive_round()
    }

    /// Whether a round has work even without a new event.
    pub fn has_backlog(&self) -> bool {
        !self.readable.is_empty() || self.peers.has_listed()
    }

    /// From the rings to the connections.
    pub fn send_round(&mut self) -> bool {
        let mut moved = false;
        for job in &mut self.jobs.running {
            moved |= job.read_rings(&mut self.peers);
        }
        moved | self.pass_on()
    }

    /// From the connections to the rings. The timers come after, so that a peer is judged on all that it has sent.
    pub fn receive_round(&mut self) -> bool {
        let mut batch = std::mem::replace(&mut self.readable, std::mem::take(&mut self.batch));
        let mut moved = false;
        for key in batch.drain(..) {
            moved |= self.read(key);
        }
        self.batch = batch;
        if self.deadline.is_some_and(|deadline| deadline <= self.peers.now) {
            self.run_timers();
        }
        ((moved || self.peers.has_listed()) && self.pass_on()) | moved | self.has_backlog()
    }

    /// Writes what is queued for ranks, and then what is queued for peers.
    fn pass_on(&mut self) -> bool {
        let mut moved = self.serve_ranks();
        if self.peers.has_listed() {
            let mut batch = std::mem::take(&mut self.batch);
            self.peers.take_listed(&mut batch);
            for key in batch.drain(..) {
                moved |= self.serve_peer(key);
            }
            self.batch = batch;
            // Writing frees pieces, and reading after a failed write brings events.
            moved |= self.serve_ranks();
        }
        moved
    }

    fn serve_ranks(&mut self) -> bool {
        let mut moved = false;
        for job in &mut self.jobs.running {
            moved |= job.serve_ranks(&mut self.peers);
            let report = |event| RouterAction::Report(job.id, event);
            self.actions.extend(job.reports.drain(..).map(report));
            let dial = |(id, address)| RouterAction::DialLoan(id, address);
            self.actions.extend(job.loan_dials.drain(..).map(dial));
            self.deadline = self.deadline.into_iter().chain(job.loan_check_at).min();
        }
        moved
    }

    fn read(&mut self, key: PeerKey) -> bool {
        let Some(peer) = self.peers.get_mut(key) else { return false };
        peer.readable = false;
        let Some(mut connection) = peer.connection.take() else { return false };
        let mut turn = IoProgress::default();
        let outcome =
            connection.read(key, &mut self.peers, &mut self.jobs, &mut self.scratch, &mut turn);
        let (now, peer) = (self.peers.now, &mut self.peers[key]);
        peer.connection = Some(connection);
        if turn.bytes == 0 && outcome.is_ok() {
            return false;
        }
        peer.bytes_received = peer.bytes_received.wrapping_add(turn.bytes as u64);
        if turn.heard && peer.supervisor.heard(now) {
            self.report_to_jobs(key, |_, node, _| NetworkEvent::NodeBack { node });
        }
        if let Err(error) = outcome {
            self.connection_lost(key, &error);
        } else if turn.unfinished {
            self.readable(key, false);
        }
        if self.peers[key].is_own {
            self.writable(key);
        }
        let is_same_peer = self.last_active.replace(key) == Some(key);
        self.streak = if is_same_peer { self.streak.saturating_add(1) } else { 0 };
        self.peers.list(key);
        true
    }

    /// Writes to a listed peer, dials it or forgets it, as it needs.
    fn serve_peer(&mut self, key: PeerKey) -> bool {
        let (now, peer) = (self.peers.now, &mut self.peers[key]);
        let mut moved = false;
        if let Some(connection) = peer.connection.as_mut().filter(|connection| !connection.blocked)
        {
            match connection.write(&mut peer.link, &self.jobs, now) {
                Ok(turn) => {
                    peer.bytes_sent = peer.bytes_sent.wrapping_add(turn.bytes as u64);
                    moved = turn.bytes > 0;
                    if peer.round_trip >= DISTANT_ROUND_TRIP {
                        let copied = peer.link.queue.copy_written(|it| self.jobs.lent_memory(it));
                        self.jobs.repay(copied.into_iter());
                    }
                    if turn.unfinished {
                        self.peers.list(key);
                    }
                }
                Err(error) => {
                    // Read what arrived before the break, or a link that breaks often might never make progress.
                    while self.read(key) {}
                    if self.peers[key].connection.is_some() {
                        self.connection_lost(key, &error);
                    }
                }
            }
        }
        if moved && self.peers[key].is_own {
            self.readable(key, false);
        }
        self.peers.check_farewell(key);
        let peer = &mut self.peers[key];
        if peer.is_obsolete() {
            self.forget(key);
            return true;
        }
        if peer.supervisor.liveness().is_none() {
            peer.link.queue.shrink();
        }
        if let Some(address) = peer.address.filter(|_| peer.supervisor.dialler.starts(now)) {
            match (peer.is_own, peer.incarnation) {
                (true, own) => self.dialled(key, own, Box::<Loopback>::default()),
                (false, _) => self.actions.push_back(RouterAction::Dial(key, address)),
            }
        }
        self.deadline = self.deadline.into_iter().chain(self.peers[key].deadline()).min();
        moved
    }
}
