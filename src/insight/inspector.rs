//! Questions put to several daemons at once, none of which can hold up the asker for long.

use std::collections::BTreeSet;
use std::net::SocketAddr;
use std::thread;
use std::time::{Duration, Instant};

use rankwire_daemon::channel::SecureChannel;
use rankwire_daemon::inspect::{InspectQuery, InspectReply};
use rankwire_daemon::protocol::{DaemonReply, DaemonRequest, OtherNode};
use rankwire_device::WorldNode;
use rankwire_link::ClusterKey;
use rankwire_report::{RankState, Snapshot, Totals, Traffic};
use uuid::Uuid;

use super::JobInfo;
use crate::parallel::parallel_map;

/// How long a daemon may take to answer.
pub const DAEMON_TIMEOUT: Duration = Duration::from_secs(2);
/// How long a daemon that failed to answer is left alone.
const REDIAL_AFTER: Duration = Duration::from_secs(1);

/// Connections to some daemons, made on first use and again after a failure.
pub struct DaemonPool {
    key: ClusterKey,
    peers: Vec<PooledConnection>,
}

struct PooledConnection {
    address: Option<SocketAddr>,
    channel: Option<SecureChannel>,
    dial_at: Instant,
}

impl DaemonPool {
    pub fn new(key: ClusterKey, addresses: &[Option<SocketAddr>]) -> Self {
        let mut pool = Self { key, peers: Vec::new() };
        pool.set_addresses(addresses);
        pool
    }

    /// Connections to the addresses that stay are kept.
    fn set_addresses(&mut self, addresses: &[Option<SocketAddr>]) {
        let idle = |address| PooledConnection { address, channel: None, dial_at: Instant::now() };
        self.peers.resize_with(addresses.len(), || idle(None));
        for (peer, &address) in self.peers.iter_mut().zip(addresses) {
            if peer.address != address {
                *peer = idle(address);
            }
        }
    }

    /// Sends each daemon its request, if it has one, and gives the replies with the times they came.
    pub fn exchange(
        &mut self,
        request: impl Fn(usize) -> Option<DaemonRequest>,
    ) -> Vec<Option<(DaemonReply, Instant)>> {
        self.connect();
        let mut asked = Vec::with_capacity(self.peers.len());
        for (index, peer) in self.peers.iter_mut().enumerate() {
            let request = request(index);
            asked.push(request.is_some());
            if let (Some(channel), Some(request)) = (&mut peer.channel, request)
                && channel.send(&request).is_err()
            {
                peer.channel = None;
            }
        }
        let deadline = Instant::now() + DAEMON_TIMEOUT;
        let receive = |(peer, asked): (&mut PooledConnection, bool)| {
            let mut channel = peer.channel.take_if(|_| asked)?;
            let left = deadline.saturating_duration_since(Instant::now());
            channel.set_timeout(Some(left.max(Duration::from_millis(10)))).ok()?;
            let reply = channel.recv().ok()?;
            peer.channel = Some(channel);
            Some((reply, Instant::now()))
        };
        self.peers.iter_mut().zip(asked).map(receive).collect()
    }

    fn connect(&mut self) {
        let (key, now) = (&self.key, Instant::now());
        let is_due = |peer: &&mut PooledConnection| {
            peer.address.is_some() && peer.channel.is_none() && peer.dial_at <= now
        };
        let due = self.peers.iter_mut().filter(is_due);
        let connect = |address| SecureChannel::connect(address, key, DAEMON_TIMEOUT).ok();
        parallel_map(due, |peer| {
            peer.channel = peer.address.and_then(connect);
            if peer.channel.is_none() {
                peer.dial_at = Instant::now() + REDIAL_AFTER;
            }
        });
    }
}

/// A [`Snapshot`], with the details that are only for display.
#[derive(Clone, Default)]
pub struct Sample {
    pub snapshot: Snapshot,
    /// By rank: the process that joined, while it runs.
    pub pids: Vec<Option<u32>>,
    /// By rank: the latest totals, which may be older than this sample.
    pub totals: Vec<Option<Totals>>,
    /// The ranks of spawned worlds that have ended, and those of other jobs.
    pub unlisted: BTreeSet<u32>,
}

/// What runs on one of a job's nodes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Occupant {
    World(Uuid),
    AnotherJob,
    /// A spawned world that has ended.
    Nothing,
}

/// Looks into one job.
pub struct JobInspector {
    /// It grows with the job.
    pub target: JobInfo,
    /// By node.
    occupants: Vec<Occupant>,
    daemons: DaemonPool,
}

impl JobInspector {
    pub fn new(target: JobInfo) -> Self {
        let occupants = vec![Occupant::World(target.shape.id); target.addresses.len()];
        Self { daemons: DaemonPool::new(target.key.clone(), &target.addresses), occupants, target }
    }

    /// Has the next question dial even the daemons that have just failed to answer.
    pub(super) fn redial_at_once(&mut self) {
        self.daemons.peers.iter_mut().for_each(|peer| peer.dial_at = Instant::now());
    }

    fn occupant_of(&self, rank: usize) -> Occupant {
        let node = self.target.shape.node_of_rank[rank] as usize;
        self.occupants.get(node).copied().unwrap_or(Occupant::Nothing)
    }

    fn forget_if_spawned(&mut self, node: usize) {
        if self.occupants[node] != Occupant::World(self.target.shape.id) {
            (self.occupants[node], self.target.addresses[node]) = (Occupant::Nothing, None);
        }
    }

    /// Asks the daemons which nodes the job has now, and gives those of its own that are new.
    pub(super) fn follow_growth(&mut self) -> Vec<WorldNode> {
        let answers = self.ask(|_| Some(InspectQuery::OtherWorlds));
        // A node that does not answer stays if it is of the first world, or if another still lists it.
        for (node, _) in answers.iter().enumerate().filter(|(_, answer)| answer.is_none()) {
            self.forget_if_spawned(node);
        }
        let JobInfo { shape, addresses, .. } = &mut self.target;
        let mut new = Vec::new();
        for (answer, _) in answers.into_iter().flatten() {
            let InspectReply::OtherWorlds(others) = answer else { continue };
            let ranks = shape.node_of_rank.len().max(others.numbered_ranks as usize);
            shape.node_of_rank.resize(ranks, u32::MAX);
            for OtherNode { node, daemon } in others.nodes {
                let (number, is_own) = (node.number as usize, node.job == shape.id);
                let nodes = addresses.len().max(number + 1);
                addresses.resize(nodes, None);
                shape.node_names.resize(nodes, String::new());
                self.occupants.resize(nodes, Occupant::Nothing);
                self.occupants[number] =
                    if is_own { Occupant::World(node.world) } else { Occupant::AnotherJob };
                addresses[number] = is_own.then_some(daemon.address);
                if std::mem::replace(&mut shape.node_names[number], node.name.clone()).is_empty() {
                    node.ranks
                        .iter()
                        .for_each(|&rank| shape.node_of_rank[rank as usize] = node.number);
                    new.extend(is_own.then_some(node));
                }
            }
        }
        self.daemons.set_addresses(addresses);
        new
    }

    /// Each node's answer to its query, with the time it came. A daemon refuses to speak of a world that has ended.
    pub(super) fn ask(
        &mut self,
        query: impl Fn(usize) -> Option<InspectQuery>,
    ) -> Vec<Option<(InspectReply, Instant)>> {
        let replies = self.daemons.exchange(|node| {
            let Occupant::World(job) = self.occupants[node] else { return None };
            Some(DaemonRequest::Inspect { job, query: query(node)? })
        });
        for (node, reply) in replies.iter().enumerate() {
            if matches!(reply, Some((DaemonReply::Refused(_), _))) {
                self.forget_if_spawned(node);
            }
        }
        self.daemons.set_addresses(&self.target.addresses);
        let answer = |reply| match reply? {
            (DaemonReply::Inspect(answer), at) => Some((answer, at)),
            _ => None,
        };
        replies.into_iter().map(answer).collect()
    }

    /// If every rank sleeps, a number that changes when one wakes. Reading it wakes no rank.
    pub(super) fn sleep_stamp(&mut self) -> Option<u64> {
        let mut stamps = self.ask(|_| Some(InspectQuery::SleepStamp)).into_iter().flatten();
        stamps.try_fold(0u64, |sum, (answer, _)| match answer {
            InspectReply::SleepStamp(stamp) => Some(sum.wrapping_add(stamp?)),
            _ => None,
        })
    }

    /// Asks every rank for a report, and waits up to `timeout` for those that are able to give one.
    pub fn sample(&mut self, timeout: Duration) -> Sample {
        self.follow_growth();
        let ticket = |answer| match answer? {
            (InspectReply::Requested { ticket }, _) => Some(ticket),
            _ => None,
        };
        let mut tickets: Vec<_> =
            self.ask(|_| Some(InspectQuery::RequestReports)).into_iter().map(ticket).collect();
        let size = self.target.shape.node_of_rank.len();
        let unasked_state = |rank| match self.occupant_of(rank) {
            Occupant::World(_) => RankState::Unreachable,
            Occupant::AnotherJob => RankState::OfAnotherJob,
            Occupant::Nothing => RankState::Finished,
        };
        let unasked_traffic = |occupant: &Occupant| {
            (!matches!(occupant, Occupant::World(_)))
                .then(|| Traffic { idle: true, ..Traffic::default() })
        };
        let (ranks, traffic) =
            ((0..size).map(unasked_state), self.occupants.iter().map(unasked_traffic));
        let snapshot = Snapshot { ranks: ranks.collect(), traffic: traffic.collect() };
        let is_unlisted =
            |&rank: &u32| !matches!(self.occupant_of(rank as usize), Occupant::World(_));
        let unlisted = (0..size as u32).filter(is_unlisted).collect();
        let mut sample =
            Sample { snapshot, pids: vec![None; size], totals: vec![None; size], unlisted };
        let (deadline, mut pause) = (Instant::now() + timeout, Duration::from_millis(1));
        while tickets.iter().any(Option::is_some) {
            thread::sleep(pause);
            pause = (2 * pause).min(Duration::from_millis(50));
            let is_final = Instant::now() >= deadline;
            let answers =
                self.ask(|node| Some(InspectQuery::Collect { ticket: tickets[node]?, is_final }));
            for (node, answer) in answers.into_iter().enumerate() {
                if !matches!(answer, Some((InspectReply::Pending, _))) {
                    tickets[node] = None;
                }
                if let Some((InspectReply::Collected { ranks, lost, traffic }, _)) = answer {
                    sample.snapshot.traffic[node] = traffic;
                    for seen in ranks.into_iter().filter(|seen| (seen.rank as usize) < size) {
                        let rank = seen.rank as usize;
                        sample.snapshot.ranks[rank] = seen.state;
                        (sample.pids[rank], sample.totals[rank]) = (seen.pid, seen.totals);
                    }
                    for rank in lost.into_iter().filter(|&rank| (rank as usize) < size) {
                        sample.snapshot.ranks[rank as usize] = RankState::Lost;
                    }
                }
            }
        }
        sample
    }
}
