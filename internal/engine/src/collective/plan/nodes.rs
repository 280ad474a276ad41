//! Collectives on a whole communicator. Where they can, they combine within each node first, so
//! that one rank a node uses the network and data enters a node once.

use super::Planner;
use super::choice::Algorithm;
use crate::collective::algorithm::{pairwise, star};
use crate::collective::schedule::{Area, Content, Slots};
use crate::comm::Tiers;

impl<'a> Planner<'a> {
    #[inline]
    fn tiers(&self, root: usize) -> Option<Tiers<'a>> {
        self.locality.has_tiers().then(|| self.locality.tiers(root))
    }

    /// Tiers, unless combining by node would put the operands out of order.
    #[inline]
    fn reducing_tiers(&self, root: usize) -> Option<Tiers<'a>> {
        self.tiers(root)
            .filter(|_| self.locality.is_consecutive || self.s.reduction().is_commutative())
    }

    pub(crate) fn barrier(&mut self) {
        let Some(Tiers { node: (node, leader), leaders }) = self.tiers(0) else {
            return self.barrier_on(self.locality.everybody());
        };
        self.arrive_on(node, leader);
        if let Some((leaders, _)) = leaders {
            self.barrier_on(leaders);
        }
        self.bcast_on(node, leader, Area::EMPTY.into());
    }

    pub(crate) fn bcast(&mut self, root: usize, data: Content) {
        let Some(Tiers { node: (node, leader), leaders }) = self.tiers(root) else {
            return self.bcast_on(self.locality.everybody(), root, data);
        };
        if let Some((leaders, root)) = leaders {
            self.bcast_on(leaders, root, data);
        }
        self.bcast_on(node, leader, data);
    }

    /// Only the root uses `output`.
    pub(super) fn reduce(&mut self, root: usize, input: Area, output: Area) {
        let Some(Tiers { node: (node, leader), leaders }) = self.reducing_tiers(root) else {
            return self.reduce_on(self.locality.everybody(), root, input, output);
        };
        let Some((leaders, root)) = leaders else {
            return self.reduce_on(node, leader, input, Area::EMPTY);
        };
        let partial = match node.size() {
            1 => input,
            _ if leaders.me == root => output,
            _ => self.s.scratch(input.len()),
        };
        self.reduce_on(node, leader, input, partial);
        self.reduce_on(leaders, root, partial, output);
    }

    #[inline]
    pub(super) fn allreduce(&mut self, mut input: Area, output: Area) {
        let Some(Tiers { node: (node, leader), leaders }) = self.reducing_tiers(0) else {
            return self.allreduce_on(self.locality.everybody(), input, output);
        };
        if node.size() > 1 {
            self.reduce_on(node, leader, input, output);
            input = output;
        }
        if let Some((leaders, _)) = leaders {
            self.allreduce_on(leaders, input, output);
        }
        self.bcast_on(node, leader, output.into());
    }

    /// `blocks` cut up `input`. `output` overlaps neither.
    pub(super) fn reduce_scatter(&mut self, input: Area, blocks: Slots, output: Area) {
        let team = self.locality.everybody();
        if self.reducing_tiers(0).is_none()
            && self.forcing.reduce_scatter(team, input.len()) == Algorithm::Pairwise
        {
            return pairwise::reduce_scatter(self.s, team, blocks, output);
        }
        let whole = self.s.scratch(input.len());
        self.allreduce(input, whole);
        let at = self.total_of(blocks, 0..team.me);
        self.s.copy(whole.slice(at, output.len()), output);
    }

    pub(crate) fn allgather(&mut self, mine: Area, blocks: Slots) {
        let Some(Tiers { node: (node, leader), leaders }) = self.tiers(0) else {
            return self.allgather_on(self.locality.everybody(), mine, blocks);
        };
        // Blocks travel sorted by node. If the caller's are in that order, they need no copy.
        let locality = self.locality;
        let in_place = blocks.whole().filter(|_| locality.is_consecutive);
        let total_bytes = self.total_bytes(blocks, locality.everybody().size());
        let sorted = in_place.unwrap_or_else(|| self.s.scratch(total_bytes));
        let bytes_of = |ranks: &Vec<usize>| self.total_of(blocks, ranks.iter().copied());
        let node_bytes: Vec<usize> = locality.nodes.iter().map(bytes_of).collect();
        let by_node = self.s.cut(sorted, node_bytes.into_iter());
        let ours = self.s.slot(by_node, locality.my_node());
        let neighbours = locality.nodes[locality.my_node()].iter();
        let rank_bytes: Vec<_> = neighbours.map(|&rank| self.s.slot(blocks, rank).len()).collect();
        let by_rank = self.s.cut(ours, rank_bytes.into_iter());

        star::gather(self.s, node, leader, mine, by_rank);
        if let Some((leaders, _)) = leaders {
            self.allgather_on(leaders, ours, by_node);
        }
        self.bcast_on(node, leader, sorted.into());
        if in_place.is_none() {
            self.s.unpack(sorted, blocks, locality.nodes.iter().flatten().copied());
        }
    }

    pub(super) fn total_of(&self, blocks: Slots, ranks: impl Iterator<Item = usize>) -> usize {
        ranks.map(|rank| self.s.slot(blocks, rank).len()).sum()
    }
}
