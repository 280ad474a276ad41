//! What the router does when time runs out: heartbeats, verdicts on peers, and dropping their links.

use rankwire_link::LivenessEvent;

use super::{Order, Router};
use crate::network::Report;
use crate::network::job::Job;
use crate::network::peer::{PeerKey, Peers};

impl Router {
    pub(super) fn run_timers(&mut self) {
        self.deadline = None;
        let now = self.peers.now;
        let mut batch = std::mem::take(&mut self.batch);
        for (key, deadline) in
            self.peers.iter().filter_map(|(key, peer)| Some((key, peer.deadline()?)))
        {
            if deadline <= now {
                batch.push(key);
            } else {
                self.deadline = Some(self.deadline.map_or(deadline, |before| before.min(deadline)));
            }
        }
        for key in batch.drain(..) {
            self.peers.list(key);
            if self.peers[key].dialler.has_timed_out(now) {
                self.orders.push_back(Order::Abandon(key));
                self.dial_failed(key, "it did not answer in time".to_owned());
            }
            if let Some(verdict) =
                self.peers[key].liveness.as_mut().and_then(|liveness| liveness.check(now))
            {
                self.act_on(key, verdict);
            }
        }
        self.batch = batch;
    }

    fn act_on(&mut self, key: PeerKey, verdict: LivenessEvent) {
        let (now, peer) = (self.peers.now, &mut self.peers[key]);
        if let LivenessEvent::Dead(silence) = verdict {
            let trouble =
                peer.trouble.as_ref().map_or(String::new(), |trouble| format!(" ({trouble})"));
            return self.give_up(
                key,
                format!("nothing has come from it for {:.1} s{trouble}", silence.as_secs_f64()),
            );
        }
        peer.link.queue.shrink();
        peer.link.request_ack();
        // A connection can die without either end being told, so a silent one is kept only until there is another.
        if peer.connection.is_none()
            || peer.liveness.as_ref().is_some_and(|liveness| liveness.is_silent())
        {
            peer.dialler.want(now);
        }
        if let LivenessEvent::Silent(silence) = verdict {
            self.tell_jobs(key, |job, node, peers| {
                job.routes.watch_after(node, peers);
                Report::NodeSilent { job: job.id, node, silence }
            });
        }
    }

    pub(super) fn give_up(&mut self, key: PeerKey, cause: String) {
        log::warn!("node {} is dead: {cause}", self.peers[key].name);
        self.tell_jobs(key, |job, node, peers| {
            job.close_route(node, peers);
            Report::NodeDead { job: job.id, node, cause: cause.clone() }
        });
        self.forget(key);
    }

    /// Makes a report for each job that needs the peer, given the job and the peer's index in it.
    pub(super) fn tell_jobs(
        &mut self,
        key: PeerKey,
        mut report: impl FnMut(&mut Job, u32, &mut Peers) -> Report,
    ) {
        for job in &mut self.jobs.running {
            if let Some(node) = job.routes.node_behind(key) {
                self.orders.push_back(Order::Report(report(job, node, &mut self.peers)));
            }
        }
    }

    /// Drops a link that no job needs. If the peer is met again, both ends see from the epoch that it starts afresh.
    pub(super) fn forget(&mut self, key: PeerKey) {
        let peer = self.peers.remove(key);
        self.readable.retain(|&readable| readable != key);
        self.jobs.repay(peer.link.queue.loans());
        if let Some(connection) = peer.connection {
            connection.close(&mut self.jobs);
        }
        self.orders.push_back(Order::Abandon(key));
        self.serve_ranks();
    }
}
