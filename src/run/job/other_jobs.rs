//! The jobs that this one has connected to. Their ranks and nodes get numbers here, as spawned ones do.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use rankwire_daemon::protocol::{Introduction, JobCommand, OtherNode};
use rankwire_device::{Departure, JobShape, Settings, WorldNode};
use uuid::Uuid;

use super::Launcher;
use super::connection::{NodeConnection, NodePhase};
use crate::failure::{Result, bail};
use crate::run::dial::DaemonContact;

/// A job that has introduced itself and has not met this one by then has failed to, and would never say that it has left.
/// An outage may hold that job up, so it has `dead_after` more.
const MEET_WITHIN: Duration = Duration::from_secs(30);

impl Launcher {
    pub fn introduction(&self, other: Uuid) -> Introduction {
        let nodes =
            self.own_nodes().map(|node| &self.peers[node]).filter(|peer| peer.is_connected());
        Introduction {
            settings: self.shape.settings,
            has_met: self.nodes_of(other).next().is_some() && self.have_all_met(),
            nodes: nodes.map(NodeConnection::as_other_node).collect(),
        }
    }

    /// Has every daemon meet another job's nodes. Gives their numbers here, and those among them that are new.
    pub fn meet_job(&mut self, theirs: Introduction) -> Result<(Vec<u32>, Vec<u32>)> {
        // A sender works out from its own settings how much credit it can have been lent.
        let limits = |settings: Settings| (settings.eager_limit, settings.unmatched_budget);
        if limits(theirs.settings) != limits(self.shape.settings) {
            bail!("the two jobs' cluster files differ in eager_limit or unmatched_budget");
        }
        let (mut running, mut new) = (Vec::new(), Vec::new());
        for other in theirs.nodes {
            let is_same = |peer: &NodeConnection| {
                // A node that was given up for lost and comes back is a new one.
                peer.progress != NodePhase::Dead
                    && peer.node.world == other.node.world
                    && peer.node.home_ranks == other.node.ranks
            };
            let node = match self.peers.iter().position(is_same) {
                Some(known) => known as u32,
                None => {
                    let node = self.add_node_of_other_job(other)?;
                    new.push(node);
                    node
                }
            };
            running.extend(
                (self.peers[node as usize].progress == NodePhase::OfAnotherJob).then_some(node),
            );
        }
        match theirs.has_met {
            true => self.one_sided.retain(|node| !running.contains(node)),
            false => self.one_sided.extend(&new),
        }
        self.introduce(running.iter().map(|&node| node as usize).collect(), |_| true);
        Ok((running, new))
    }

    fn add_node_of_other_job(&mut self, OtherNode { node, daemon }: OtherNode) -> Result<u32> {
        let (node_of_rank, node_names) = (vec![0; node.ranks.len()], vec![node.name.clone()]);
        let origin = self.number(&JobShape { node_of_rank, node_names, ..self.shape })?;
        let ranks = (origin.first_rank..).take(node.ranks.len()).collect();
        let node = WorldNode { number: origin.first_node, ranks, ..node };
        self.exit.note_other_job(&node);
        let contact = DaemonContact { identity: daemon, key: self.peers[0].contact.key.clone() };
        self.peers.push(NodeConnection::new(contact, node, NodePhase::OfAnotherJob));
        Ok(origin.first_node)
    }

    /// Answers the launcher that has asked through `node`, once this job's ranks can reach its nodes.
    pub(super) fn take_introduction(&mut self, node: usize, ticket: Uuid, theirs: Introduction) {
        let other = theirs.nodes.first().map_or(Uuid::nil(), |other| other.node.job);
        let met = self.meet_job(theirs).map_err(|failure| failure.to_string());
        let (mut new, deadline) = (
            met.clone().unwrap_or_default().1,
            Instant::now() + MEET_WITHIN + self.tuning.dead_after,
        );
        self.steps.push(Box::new(move |job| {
            new.retain(|node| job.one_sided.contains(node));
            if Instant::now() >= deadline {
                new.drain(..).for_each(|node| job.lose_node_of_other_job(node));
            }
            new.is_empty()
        }));
        self.steps.push(Box::new(move |job| {
            let is_ready = job.have_all_met();
            if is_ready {
                let answer = met.clone().map(|_| job.introduction(other));
                job.send_to(node, &JobCommand::Introduce { ticket, answer });
            }
            is_ready
        }));
    }

    fn nodes_of(&self, other: Uuid) -> impl Iterator<Item = u32> {
        let nodes = self
            .peers
            .iter()
            .filter(move |peer| peer.progress == NodePhase::OfAnotherJob && peer.node.job == other);
        nodes.map(|peer| peer.node.number)
    }

    /// Whether the ranks of this job can send to those of the other.
    pub(super) fn is_connected_to(&self, other: Uuid) -> bool {
        self.nodes_of(other).next().is_some()
            && !self.nodes_of(other).any(|node| self.one_sided.contains(&node))
    }

    /// Each other job that still runs, with the name of one of its nodes.
    pub fn connected_jobs(&self) -> BTreeMap<Uuid, String> {
        let nodes = self.peers.iter().filter(|peer| peer.progress == NodePhase::OfAnotherJob);
        nodes.rev().map(|peer| (peer.node.job, peer.node.name.clone())).collect()
    }

    /// Tells a new world that the nodes of job `other` are lost, except those that are `running`.
    pub fn cut_world_off(&mut self, world: Uuid, other: Uuid, running: &[u32]) -> Result<()> {
        let (own, nodes) =
            (self.world(world)?.nodes.clone(), self.peers.iter().map(|peer| &peer.node));
        let ended = nodes.filter(|node| node.job == other && !running.contains(&node.number));
        for node in Vec::from_iter(ended.map(|node| node.number)) {
            let command = JobCommand::CutOff { node, departure: Departure::Lost };
            own.clone().for_each(|own| self.send_to(own, &command));
        }
        Ok(())
    }

    pub fn lose_node_of_other_job(&mut self, node: u32) {
        self.send_to_all(&JobCommand::CutOff { node, departure: Departure::Lost });
        self.forget_node_of_other_job(node, NodePhase::Dead);
    }

    /// Does nothing for a node of this job, which is forgotten when its world is released.
    pub(super) fn forget_node_of_other_job(&mut self, node: u32, phase: NodePhase) {
        let peer = &mut self.peers[node as usize];
        if peer.progress == NodePhase::OfAnotherJob {
            peer.progress = phase;
            self.one_sided.remove(&node);
            self.forget(node as usize);
        }
    }
}
