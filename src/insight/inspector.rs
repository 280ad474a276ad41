//! Questions put to several daemons at once, none of which can hold up the asker for long.

use std::net::SocketAddr;
use std::thread;
use std::time::{Duration, Instant};

use rankwire_daemon::channel::SecureChannel;
use rankwire_daemon::inspect::{InspectQuery, InspectReply};
use rankwire_daemon::protocol::{DaemonReply, DaemonRequest};
use rankwire_link::ClusterKey;
use rankwire_report::{RankState, Snapshot, Totals};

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
        let peer = |&address| PooledConnection { address, channel: None, dial_at: Instant::now() };
        Self { key, peers: addresses.iter().map(peer).collect() }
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
        let due =
            self.peers.iter_mut().filter(|peer| peer.channel.is_none() && peer.dial_at <= now);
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
}

/// Looks into one job.
pub struct JobInspector {
    pub target: JobInfo,
    daemons: DaemonPool,
}

impl JobInspector {
    pub fn new(target: JobInfo) -> Self {
        Self { daemons: DaemonPool::new(target.key.clone(), &target.addresses), target }
    }

    /// Each node's answer to its query, with the time it came.
    pub(super) fn ask(
        &mut self,
        query: impl Fn(usize) -> Option<InspectQuery>,
    ) -> Vec<Option<(InspectReply, Instant)>> {
        let job = self.target.shape.id;
        let replies =
            self.daemons.exchange(|node| Some(DaemonRequest::Inspect { job, query: query(node)? }));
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
        let ticket = |answer| match answer? {
            (InspectReply::Requested { ticket }, _) => Some(ticket),
            _ => None,
        };
        let mut tickets: Vec<_> =
            self.ask(|_| Some(InspectQuery::RequestReports)).into_iter().map(ticket).collect();
        let size = self.target.shape.node_of_rank.len();
        let (ranks, traffic) = (vec![RankState::Unreachable; size], vec![None; tickets.len()]);
        let snapshot = Snapshot { ranks, traffic };
        let mut sample = Sample { snapshot, pids: vec![None; size], totals: vec![None; size] };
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
