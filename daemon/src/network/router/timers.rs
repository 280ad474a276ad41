//! What the router does when time runs out: heartbeats, reporting silent and dead peers, and dropping their links.

use rankwire_link::LivenessEvent;

use super::{Router, RouterAction};
use crate::network::NetworkEvent;
use crate::network::job::Job;
use crate::network::peer::{PeerKey, PeerNodes};

impl Router {
    pub(super) fn run_timers(&mut self) {
        self.deadline = None;
        let now = self.peers.now;
        self.jobs.running.iter_mut().for_each(|job| job.check_loans(&mut self.peers));
        let mut batch = std::mem::take(&mut self.batch);
        for (key, peer) in self.peers.iter() {
            match peer.deadline() {
                Some(deadline) if deadline <= now => batch.push(key),
                later => self.deadline = self.deadline.into_iter().chain(later).min(),
            }
        }
        for key in batch.drain(..) {
            self.peers.list(key);
            if self.peers[key].supervisor.dialler.has_timed_out(now) {
                self.actions.push_back(RouterAction::Abandon(key));
                self.dial_failed(key, "it did not answer in time".to_owned());
            }
            self.check_liveness(key);
        }
        self.batch = batch;
        self.serve_ranks();
    }

    fn check_liveness(&mut self, key: PeerKey) {
        let (now, peer) = (self.peers.now, &mut self.peers[key]);
        match peer.supervisor.check(&mut peer.link, now) {
            None | Some(LivenessEvent::Quiet) => {}
            Some(LivenessEvent::Silent(silence)) => self.report_to_jobs(key, |job, node, peers| {
                job.routes.watch_after(node, peers);
                NetworkEvent::NodeSilent { node, silence }
            }),
            Some(LivenessEvent::Dead(silence)) => {
                let seconds = silence.as_secs_f64();
                let mut cause = format!("nothing has come from it for {seconds:.1} s");
                cause.extend(peer.supervisor.last_error().map(|error| format!(" ({error})")));
                self.declare_dead(key, cause);
            }
        }
    }

    pub(super) fn declare_dead(&mut self, key: PeerKey, cause: String) {
        log::warn!("node {} is dead: {cause}", self.peers[key].name);
        self.report_to_jobs(key, |job, node, peers| {
            job.close_route(node, peers);
            NetworkEvent::NodeDead { node, cause: cause.clone() }
        });
        self.forget(key);
    }

    /// Makes a report for each node that a job reaches through the peer.
    pub(super) fn report_to_jobs(
        &mut self,
        key: PeerKey,
        mut report: impl FnMut(&mut Job, u32, &mut PeerNodes) -> NetworkEvent,
    ) {
        for job in &mut self.jobs.running {
            for node in job.routes.nodes_behind(key) {
                let event = report(job, node, &mut self.peers);
                self.actions.push_back(RouterAction::Report(job.id, event));
            }
        }
    }

    /// Drops a link that no job needs. If the peer is met again, both ends see from the epoch that it starts afresh.
    pub(super) fn forget(&mut self, key: PeerKey) {
        let peer = self.peers.remove(key);
        self.readable.retain(|&readable| readable != key);
        self.jobs.repay(peer.link.queue.pieces());
        if let Some(connection) = peer.connection {
            connection.close(&mut self.jobs);
        }
        self.actions.push_back(RouterAction::Abandon(key));
        self.serve_ranks();
    }
}
