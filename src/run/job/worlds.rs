//! A job's worlds, from the numbering of their ranks until their daemons are released.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use rankwire_daemon::channel::SecureChannel;
use rankwire_daemon::protocol::{JobCommand, OtherWorlds, ProgramSpec};
use rankwire_device::limits::MAX_RANKS;
use rankwire_device::{Departure, JobShape, WorldNode, WorldOrigin};
use uuid::Uuid;

use super::Launcher;
use super::connection::{NodeConnection, NodePhase};
use crate::failure::{Failure, Result, bail};
use crate::run::dial::DaemonContact;

/// The ranks that start together.
pub struct World {
    pub id: Uuid,
    pub ranks: Range<u32>,
    pub nodes: Range<usize>,
    pub programs: Vec<ProgramSpec>,
    /// How many of a spawned world's processes have yet to start. Until none has, a failure is only its spawn's.
    pub unstarted: u32,
    pub has_ended_finalize_wait: bool,
}

impl World {
    /// Gives it with the entries of its nodes.
    pub fn new(
        shape: &JobShape,
        origin: WorldOrigin,
        contacts: Vec<DaemonContact>,
        programs: Vec<ProgramSpec>,
    ) -> (World, Vec<NodeConnection>) {
        let (id, size, first_node) = (shape.id, shape.node_of_rank.len() as u32, origin.first_node);
        let mut ranks_on = vec![Vec::new(); contacts.len()];
        for (rank, &node) in (origin.first_rank..).zip(&shape.node_of_rank) {
            ranks_on[node as usize].push(rank);
        }
        let entry = |((number, ranks), contact): ((u32, Vec<u32>), DaemonContact)| {
            let (name, home_ranks) = (contact.identity.name.clone(), ranks.clone());
            let node = WorldNode { number, name, ranks, job: origin.job, world: id, home_ranks };
            NodeConnection::new(contact, node, NodePhase::Launching)
        };
        let entries = Vec::from_iter((first_node..).zip(ranks_on).zip(contacts).map(entry));
        let world = World {
            id,
            ranks: origin.first_rank..origin.first_rank + size,
            nodes: first_node as usize..first_node as usize + entries.len(),
            programs,
            unstarted: if first_node == 0 { 0 } else { size },
            has_ended_finalize_wait: false,
        };
        (world, entries)
    }
}

/// What a spawn needs to know to choose nodes, by their names.
pub struct HostUsage {
    pub caller: String,
    pub running: BTreeMap<String, u32>,
    pub dead: BTreeSet<String>,
}

/// The steps of a spawn, in order.
impl Launcher {
    pub fn host_usage(&self, caller: u32) -> HostUsage {
        let (mut running, mut dead) = (BTreeMap::new(), BTreeSet::new());
        for peer in &self.peers[self.worlds[0].nodes.clone()] {
            dead.extend((peer.progress == NodePhase::Dead).then(|| peer.node.name.clone()));
        }
        for rank in self.worlds.iter().flat_map(|world| world.ranks.clone()) {
            let name = self.shape.node_name_of(rank).to_owned();
            *running.entry(name).or_default() += u32::from(self.exit.is_at_work(rank));
        }
        HostUsage { caller: self.shape.node_name_of(caller).into(), running, dead }
    }

    /// Numbers the ranks and the nodes of a new world.
    pub fn add_world(
        &mut self,
        node_of_rank: Vec<u32>,
        contacts: Vec<DaemonContact>,
        programs: Vec<ProgramSpec>,
    ) -> Result<(JobShape, WorldOrigin)> {
        let node_names = contacts.iter().map(|contact| contact.identity.name.clone()).collect();
        let settings = self.shape.settings;
        let shape = JobShape { id: Uuid::new_v4(), node_of_rank, node_names, settings };
        let origin = self.number(&shape)?;
        let (world, entries) = World::new(&shape, origin, contacts, programs);
        self.peers.extend(entries);
        let ranks = world.ranks.clone();
        self.worlds.push(world);
        match self.output.open_files(ranks) {
            Ok(()) => Ok((shape, origin)),
            Err(failure) => Err(self.withdraw(shape.id, failure)),
        }
    }

    /// Takes the connections to the world's daemons, and has those meet all other nodes.
    pub fn attach_world(
        &mut self,
        id: Uuid,
        connections: Result<Vec<(DaemonContact, SecureChannel)>>,
    ) -> Result<()> {
        let nodes = self.world(id)?.nodes.clone();
        let others = self.reachable_nodes();
        let attached = connections.and_then(|connections| {
            for (node, (_, channel)) in nodes.clone().zip(connections) {
                self.peers[node].attach(channel, &self.poll, node)?;
            }
            Ok(())
        });
        attached.map_err(|failure| self.withdraw(id, failure))?;
        self.introduce(others, |node| nodes.contains(&node));
        Ok(())
    }

    pub fn is_world_prepared(&mut self, id: Uuid) -> Result<bool> {
        let nodes = self.world(id)?.nodes.clone();
        let is_prepared = |peer: &NodeConnection| peer.progress == NodePhase::Prepared;
        Ok(self.peers[nodes].iter().all(is_prepared) && self.have_all_met())
    }

    pub fn introduce_world(&mut self, id: Uuid) -> Result<()> {
        self.world(id)
            .map(|world| world.nodes.clone())
            .map(|nodes| self.introduce_to_the_rest(nodes))
    }

    pub fn start_world(&mut self, id: Uuid) -> Result<()> {
        self.world(id)?.nodes.clone().for_each(|node| self.send_to(node, &JobCommand::Start));
        Ok(())
    }

    /// The world's ranks, once all of them have started.
    pub fn started_ranks(&mut self, id: Uuid) -> Result<Option<Range<u32>>> {
        self.world(id).map(|world| (world.unstarted == 0).then(|| world.ranks.clone()))
    }

    /// The world that is being spawned, or why it is no longer.
    pub(super) fn world(&mut self, id: Uuid) -> Result<&World> {
        match self.worlds.iter().position(|world| world.id == id) {
            Some(index) if !self.exit.has_cause() => Ok(&self.worlds[index]),
            Some(_) => Err(self.withdraw(id, Failure::new("the job is ending"))),
            None => {
                Err(self.spawn_failure.clone().unwrap_or_else(|| Failure::new("the spawn failed")))
            }
        }
    }
}

impl Launcher {
    /// Gives ranks and nodes the job's next numbers.
    pub(super) fn number(&mut self, added: &JobShape) -> Result<WorldOrigin> {
        let (ranks, more) = (self.shape.node_of_rank.len(), added.node_of_rank.len());
        if ranks + more > MAX_RANKS {
            bail!(
                "the job has had {ranks} ranks, and {more} more are over the limit of {MAX_RANKS} in its life"
            );
        }
        let first_node = self.shape.node_names.len() as u32;
        self.shape.extend(added);
        self.exit.extend(added);
        self.output.extend(added);
        Ok(WorldOrigin { job: self.shape.id, first_rank: ranks as u32, first_node })
    }

    /// The nodes of the worlds that have not been released. The job may have had thousands more.
    pub(super) fn own_nodes(&self) -> std::vec::IntoIter<usize> {
        Vec::from_iter(self.worlds.iter().flat_map(|world| world.nodes.clone())).into_iter()
    }

    /// The nodes of this job and of others on which ranks may still run.
    pub(super) fn reachable_nodes(&self) -> Vec<usize> {
        let is_reachable =
            |peer: &NodeConnection| peer.is_connected() || peer.progress == NodePhase::OfAnotherJob;
        (0..self.peers.len()).filter(|&node| is_reachable(&self.peers[node])).collect()
    }

    /// Has the daemons of the nodes that `is_told` picks meet these `nodes`.
    pub(super) fn introduce(&mut self, nodes: Vec<usize>, is_told: impl Fn(usize) -> bool) {
        let command = JobCommand::Meet(OtherWorlds {
            numbered_ranks: self.shape.node_of_rank.len() as u32,
            nodes: nodes.into_iter().map(|node| self.peers[node].as_other_node()).collect(),
        });
        for node in self.own_nodes() {
            let peer = &mut self.peers[node];
            if peer.is_connected() && is_told(node) {
                peer.send(&command);
                peer.unanswered_meetings += 1;
            }
        }
    }

    fn introduce_to_the_rest(&mut self, nodes: Range<usize>) {
        self.introduce(nodes.clone().collect(), |node| !nodes.contains(&node));
    }

    pub fn have_all_met(&self) -> bool {
        let has_met = |peer: &NodeConnection| !peer.is_connected() || peer.unanswered_meetings == 0;
        self.own_nodes().all(|node| has_met(&self.peers[node]))
    }

    pub(super) fn world_of(&mut self, node: usize) -> Option<&mut World> {
        self.worlds.iter_mut().find(|world| world.nodes.contains(&node))
    }

    /// Fails the spawn whose world has this node, if one is under way. Says whether one was.
    pub(super) fn fail_spawn_on(&mut self, node: usize, message: &str) -> bool {
        let id = self.world_of(node).filter(|world| world.unstarted > 0).map(|world| world.id);
        id.map(|id| self.withdraw(id, Failure::new(message))).is_some()
    }

    /// Ends a world that could not be spawned, and gives `failure` back. To the rest of the job its ranks have finished.
    fn withdraw(&mut self, id: Uuid, failure: Failure) -> Failure {
        if let Some(world) = self.worlds.extract_if(.., |world| world.id == id).last() {
            self.exit.withdraw(world.ranks.clone());
            self.introduce_to_the_rest(world.nodes.clone());
            for node in world.nodes.clone() {
                self.send_to_all(&JobCommand::CutOff {
                    node: node as u32,
                    departure: Departure::Finished,
                });
            }
            self.release_world(&world);
        }
        self.spawn_failure.insert(failure).clone()
    }

    /// Frees what the daemons hold for the spawned worlds that have ended.
    ///
    /// A world is kept while the job grows or answers another, since a new node may have met it and not yet have heard that its ranks have
    /// left. In a traced job it is kept to the end, so that its trace is whole.
    pub(super) fn release_ended_worlds(&mut self) {
        if self.is_growing || !self.have_all_met() || self.shape.settings.trace || self.concluding {
            return;
        }
        let has_ended = |world: &mut World| {
            self.peers[world.nodes.clone()].iter().all(|peer| peer.progress >= NodePhase::Finished)
        };
        for world in Vec::from_iter(self.worlds.extract_if(1.., has_ended)) {
            self.release_world(&world);
        }
    }

    fn release_world(&mut self, world: &World) {
        world.nodes.clone().for_each(|node| self.peers[node].release(NodePhase::Released));
        world.nodes.clone().for_each(|node| self.forget(node));
    }

    /// Has every daemon forget a node whose ranks have all left.
    pub(super) fn forget(&mut self, node: usize) {
        let ranks = self.peers[node].node.ranks.iter().copied();
        let lost = ranks.filter(|&rank| self.exit.has_failed(rank)).collect();
        self.silent_links.forget(node as u32);
        self.published.retain(|_, (_, publisher)| *publisher != node);
        self.send_to_all(&JobCommand::Forget { node: node as u32, lost });
    }

    /// Lets the ranks that wait in `MPI_Finalize` return, in each world that `is_due` picks.
    pub(super) fn end_finalize_waits(&mut self, is_due: impl Fn(&Launcher, Range<u32>) -> bool) {
        for index in 0..self.worlds.len() {
            let World { ranks, nodes, has_ended_finalize_wait, .. } = &self.worlds[index];
            if !has_ended_finalize_wait && is_due(self, ranks.clone()) {
                nodes.clone().for_each(|node| self.send_to(node, &JobCommand::EndFinalizeWait));
                self.worlds[index].has_ended_finalize_wait = true;
            }
        }
    }
}
