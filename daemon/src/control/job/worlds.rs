//! What a world's part on this node knows of the rest of its job, and of the jobs that it is connected to.

use std::collections::BTreeMap;

use rankwire_device::{Departure, WorldNode};
use rustc_hash::FxHashMap;
use uuid::Uuid;

use super::NodeJob;
use crate::control::NodeContext;
use crate::protocol::{DaemonReply, Introduction, JobEvent, OtherNode, OtherWorlds};

#[derive(Default)]
pub(in crate::control) struct Acquaintance {
    /// How many ranks the job has numbered.
    numbered_ranks: u32,
    nodes: BTreeMap<u32, OtherNode>,
    /// The nodes when the ranks were started. The ranks hear of later changes through their rings.
    pub(super) at_start: Vec<WorldNode>,
    /// The ports that the ranks here have published, by service.
    pub ports: FxHashMap<String, String>,
    /// The tickets of the introductions that the launcher has yet to answer.
    unanswered: Vec<Uuid>,
    /// Its answers, for the connections that wait with those tickets.
    answers: Vec<(Uuid, DaemonReply)>,
}

impl Acquaintance {
    pub(super) fn note_start(&mut self) {
        self.at_start = self.nodes.values().map(|other| other.node.clone()).collect();
    }

    pub(super) fn other_worlds(&self) -> OtherWorlds {
        let nodes = self.nodes.values().cloned().collect();
        OtherWorlds { numbered_ranks: self.numbered_ranks, nodes }
    }

    pub(super) fn answer(&mut self, ticket: Uuid, answer: Result<Introduction, String>) {
        self.unanswered.retain(|&other| other != ticket);
        let reply = answer.map_or_else(DaemonReply::Refused, DaemonReply::Introduction);
        self.answers.push((ticket, reply));
    }
}

impl NodeJob {
    pub(super) fn meet(&mut self, others: OtherWorlds, host: &NodeContext) {
        let known = &mut self.acquaintance;
        known.numbered_ranks = known.numbered_ranks.max(others.numbered_ranks);
        known.nodes.extend(others.nodes.iter().map(|other| (other.node.number, other.clone())));
        host.network.meet(self.id(), others.nodes);
        self.connection.send(&JobEvent::Met);
    }

    /// For the start and the end of this world. A job that spawns in a loop must not push all else out of the log.
    pub fn log_level(&self) -> log::Level {
        let is_spawned = self.segment.placement().origin().first_rank > 0;
        if is_spawned { log::Level::Debug } else { log::Level::Info }
    }

    pub(super) fn numbered_ranks(&self) -> u32 {
        self.segment.placement().ranks().end.max(self.acquaintance.numbered_ranks)
    }

    /// Tells the ranks here that those of a node have left, and stops listening to that node.
    pub(super) fn cut_off(&mut self, node: u32, departure: Departure, host: &NodeContext) {
        host.network.cut_off(self.id(), node, departure);
        let other = self.acquaintance.nodes.get(&node).map(|other| &other.node.ranks[..]);
        let ranks = other.unwrap_or(self.segment.placement().ranks_on(node));
        if departure == Departure::Lost {
            ranks.iter().for_each(|&rank| self.inspector.departed(rank, departure));
        }
    }

    pub(super) fn forget(&mut self, node: u32, lost: &[u32], host: &NodeContext) {
        host.network.node_ended(self.id(), node);
        self.acquaintance.nodes.remove(&node);
        lost.iter().for_each(|&rank| self.inspector.departed(rank, Departure::Lost));
    }

    /// Passes another job's introduction to the launcher, and gives the ticket that its answer will have.
    pub fn introduce(&mut self, introduction: Introduction) -> Uuid {
        let ticket = Uuid::new_v4();
        self.acquaintance.unanswered.push(ticket);
        self.connection.send(&JobEvent::Introduced { ticket, introduction });
        ticket
    }

    /// The answers to introductions that are ready to go.
    pub fn take_answers(&mut self) -> Vec<(Uuid, DaemonReply)> {
        while let Some(&ticket) = self.acquaintance.unanswered.last().filter(|_| self.released) {
            self.acquaintance.answer(ticket, Err("that job has ended".into()));
        }
        std::mem::take(&mut self.acquaintance.answers)
    }
}
