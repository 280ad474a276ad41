//! Collectives on one team: each runs the algorithm that [`choice`](super::choice) names.

use super::Planner;
use super::choice::Algorithm;
use crate::collective::algorithm::staged_ring::{self, Recipients};
use crate::collective::algorithm::{
    bruck, chain, doubling, halving, pairwise, ring, staged, star, tree,
};
use crate::collective::schedule::{Action, Area, Content, Slots};
use crate::comm::Team;

impl Planner<'_> {
    pub(super) fn barrier_on(&mut self, team: Team) {
        if let Some(members) = self.forcing.subgroup_members(team, 0) {
            let (subgroup, firsts) = team.subgroups(members);
            self.arrive_on(subgroup, 0);
            firsts.into_iter().for_each(|firsts| self.barrier_on(firsts));
            return star::bcast(self.s, subgroup, 0, Area::EMPTY.into());
        }
        if self.forcing.barrier(team) == Algorithm::Bruck {
            return bruck::barrier(self.s, team);
        }
        self.arrive_on(team, 0);
        self.bcast_on(team, 0, Area::EMPTY.into());
    }

    /// The first half of a barrier: `root` learns that everybody has come.
    pub(super) fn arrive_on(&mut self, team: Team, root: usize) {
        self.gather_on(team, root, Area::EMPTY, Slots::Even { whole: Area::EMPTY, block_bytes: 0 });
    }

    pub(crate) fn bcast_on(&mut self, team: Team, root: usize, data: Content) {
        let algorithm = match data {
            Content::Bytes(area) if self.may_stage => self.forcing.bcast(team, area.len()),
            Content::Bytes(area) => self.forcing.reduce(team, area.len()),
            Content::Blob(_) => self.forcing.bcast_unsized(),
        };
        match (algorithm, data) {
            (Algorithm::Star, _) => star::bcast(self.s, team, root, data),
            (Algorithm::Chain, Content::Bytes(area)) => {
                chain::bcast(self.s, team, root, area, self.forcing.segments(area.len()));
            }
            (Algorithm::Staged, Content::Bytes(area)) => {
                staged::bcast(self.s, team, root, area, self.forcing.chunks(area.len()))
            }
            (Algorithm::Pairwise, Content::Bytes(area)) => {
                pairwise::bcast_between_two(self.s, team, root, area)
            }
            _ => tree::bcast(self.s, team, root, data),
        }
    }

    #[inline]
    fn staged_rounds(&self, team: Team, input: Area) -> Option<usize> {
        self.forcing.staged_rounds(team, input.len(), self.s.reduction()).filter(|_| self.may_stage)
    }

    fn reduce_staged(&mut self, team: Team, to: Recipients, data: (Area, Area), rounds: usize) {
        staged_ring::reduce(self.s, team, to, data, rounds);
        match to {
            Recipients::Everybody => self.barrier_on(team),
            Recipients::Root(root) => star::bcast(self.s, team, root, Area::EMPTY.into()),
        }
        self.s.wait_all();
        self.s.push(Action::ReleaseStage);
    }

    pub(super) fn reduce_on(&mut self, team: Team, root: usize, input: Area, output: Area) {
        if let Some(rounds) = self.staged_rounds(team, input) {
            return self.reduce_staged(team, Recipients::Root(root), (input, output), rounds);
        }
        match self.forcing.reduce(team, input.len()) {
            Algorithm::Star => star::reduce(self.s, team, root, input, output),
            Algorithm::Chain => {
                chain::reduce(self.s, team, root, input, output, self.forcing.segments(input.len()))
            }
            _ => tree::reduce(self.s, team, root, input, output),
        }
    }

    #[inline]
    pub(super) fn allreduce_on(&mut self, team: Team, input: Area, output: Area) {
        if let Some(members) = self.forcing.subgroup_members(team, input.len()) {
            let (subgroup, firsts) = team.subgroups(members);
            star::reduce(self.s, subgroup, 0, input, output);
            firsts.into_iter().for_each(|firsts| self.allreduce_on(firsts, output, output));
            return star::bcast(self.s, subgroup, 0, output.into());
        }
        if let Some(rounds) = self.staged_rounds(team, input) {
            return self.reduce_staged(team, Recipients::Everybody, (input, output), rounds);
        }
        match self.forcing.allreduce(team, input.len(), self.s.reduction().is_commutative()) {
            Algorithm::Doubling => doubling::allreduce(self.s, team, input, output),
            Algorithm::Halving => halving::allreduce(self.s, team, input, output),
            Algorithm::Ring => ring::allreduce(self.s, team, input, output),
            Algorithm::Pairwise => pairwise::allreduce(self.s, team, input, output),
            _ => {
                self.reduce_on(team, 0, input, output);
                self.bcast_on(team, 0, output.into());
            }
        }
    }

    pub(super) fn scan_on(&mut self, team: Team, input: Area, output: Area, inclusive: bool) {
        let segments = self.forcing.segments(input.len());
        match self.forcing.scan(team, input.len()) {
            Algorithm::Chain if inclusive => chain::scan(self.s, team, input, output, segments),
            Algorithm::Chain => chain::exscan(self.s, team, input, output, segments),
            _ => doubling::scan(self.s, team, input, output, inclusive),
        }
    }

    pub(super) fn gather_on(&mut self, team: Team, root: usize, mine: Area, blocks: Slots) {
        let is_tree = self.forcing.gather(team, mine.len()) == Algorithm::Tree;
        match blocks {
            Slots::Even { whole, block_bytes } if is_tree && mine.len() == block_bytes => {
                tree::gather(self.s, team, root, mine, whole)
            }
            // The root's own block is short, so the others' may be too.
            Slots::Even { .. } if is_tree => tree::gather_unsized(self.s, team, mine, blocks),
            _ => star::gather(self.s, team, root, mine, blocks),
        }
    }

    pub(super) fn scatter_on(&mut self, team: Team, root: usize, blocks: Slots, mine: Area) {
        let is_tree = self.forcing.gather(team, mine.len()) == Algorithm::Tree;
        match blocks {
            Slots::Even { whole, .. } if is_tree => tree::scatter(self.s, team, root, whole, mine),
            _ => star::scatter(self.s, team, root, blocks, mine),
        }
    }

    pub(super) fn allgather_on(&mut self, team: Team, mine: Area, blocks: Slots) {
        match self.forcing.allgather(team, self.total_bytes(blocks, team.size())) {
            Algorithm::Bruck => bruck::allgather(self.s, team, mine, blocks),
            Algorithm::Ring => ring::allgather(self.s, team, mine, blocks),
            _ => pairwise::allgather(self.s, team, mine, blocks),
        }
    }

    /// `outgoing` is `None` in place.
    #[inline]
    pub(super) fn alltoall_on(&mut self, team: Team, outgoing: Option<Slots>, incoming: Slots) {
        let sent = outgoing.unwrap_or(incoming);
        let is_bruck =
            self.forcing.alltoall(team, self.s.slot(sent, team.me).len()) == Algorithm::Bruck;
        match (outgoing, incoming) {
            (_, Slots::Even { .. }) if is_bruck => bruck::alltoall(self.s, team, sent, incoming),
            (Some(outgoing), _) => pairwise::alltoall(self.s, team, outgoing, incoming),
            (None, _) => pairwise::alltoall_in_place(self.s, team, incoming),
        }
    }

    pub(super) fn total_bytes(&self, blocks: Slots, count: usize) -> usize {
        blocks.whole().map_or_else(|| self.total_of(blocks, 0..count), Area::len)
    }
}
