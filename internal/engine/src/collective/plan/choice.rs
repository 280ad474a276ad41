//! Which algorithm runs, by the size of the data and of the team.
//!
//! A choice may depend only on what every member knows alike. It ignores the machine's load and
//! its number of cores, so a floating-point result depends only on where the ranks are.

use rankwire_device::limits::STAGE_BYTES;

use crate::buffer::{Reduction, Side};
use crate::collective::algorithm::staged;
use crate::comm::Team;

use Algorithm::{
    Bruck, Chain, Doubling, Halving, Pairwise, Ring, Staged, StagedRing, Star, Subgroups, Tree,
};

/// The algorithms: one for each file in `collective/algorithm`, and `Subgroups`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Algorithm {
    Star,
    Tree,
    Chain,
    Doubling,
    Halving,
    Ring,
    Pairwise,
    Bruck,
    Staged,
    StagedRing,
    /// A star in each subgroup of a node's members, around the same call among the subgroups' first.
    Subgroups,
}

impl Algorithm {
    pub const ALL: [Algorithm; 11] = [
        Star, Tree, Chain, Doubling, Halving, Ring, Pairwise, Bruck, Staged, StagedRing, Subgroups,
    ];
}

/// The algorithm, if any, that a test or a measurement imposes wherever it applies.
#[derive(Clone, Copy)]
pub struct Forcing(pub Option<Algorithm>);

const KIB: usize = 1 << 10;
const SEGMENT_BYTES: usize = 128 * KIB;
/// Beyond this many, more segments would only make the schedule longer.
const MAX_SEGMENTS: usize = 1024;
/// Bounds the length of a staged broadcast's schedule at its root.
const MAX_NOTICES: usize = 32 * KIB;
/// Up to this many members on a node, one of them serves the others sooner than they could relay,
/// and far sooner if they share cores: each then runs once a call rather than once a step.
const STAR_MEMBERS: usize = 16;
/// Below this, a message's cost hardly depends on its size.
const SMALL_BYTES: usize = 2 * KIB;
/// Up to this size, Bruck's all-to-all saves more in messages than it costs in forwarding.
const FORWARDED_BLOCK_BYTES: usize = 128;

/// From this much a member, the copies that a staged reduction saves outweigh its messages.
const STAGED_BLOCK_BYTES: usize = 16 * KIB;
/// Bounds the length of a staged reduction's schedule, which takes 4 MB for each GiB.
const MAX_STAGED_BYTES: usize = 2 << 30;

fn is_small(team: Team) -> bool {
    team.size() <= if team.is_local { STAR_MEMBERS } else { 3 }
}

impl Forcing {
    #[inline]
    fn or(self, applicable: &[Algorithm], usual: Algorithm) -> Algorithm {
        self.0.filter(|forced| applicable.contains(forced)).unwrap_or(usual)
    }

    pub(super) fn segments(self, bytes: usize) -> usize {
        // A forced pipeline gets several segments however short the data, so that tests cover them.
        let least = if self.0 == Some(Chain) { 3 } else { 1 };
        bytes.div_ceil(SEGMENT_BYTES).clamp(least, MAX_SEGMENTS)
    }

    pub(super) fn chunks(self, bytes: usize) -> usize {
        // Likewise, a forced broadcast uses some of the stage's slots twice.
        let least = if self.0 == Some(Staged) { staged::SLOTS + 2 } else { 1 };
        bytes.div_ceil(STAGE_BYTES / staged::SLOTS).max(least)
    }

    /// Whether a pipeline's `p + k - 2` segments take less time than a tree's `log p` wholes.
    fn pipelines(self, team: Team, bytes: usize) -> bool {
        let (segments, depth) =
            (self.segments(bytes), team.size().next_power_of_two().ilog2() as usize);
        segments > 1 && team.size() > 2 && team.size() + segments - 2 < depth * segments
    }

    /// The size of the subgroups into which a barrier or an allreduce cuts this team, if it does.
    #[inline]
    pub(super) fn subgroup_members(self, team: Team, bytes: usize) -> Option<usize> {
        let members = match self.0 {
            // So that tests cover several levels.
            Some(Subgroups) => 2,
            None if bytes <= SMALL_BYTES => STAR_MEMBERS,
            _ => return None,
        };
        (team.is_local && team.size() > members).then_some(members)
    }

    pub(super) fn barrier(self, team: Team) -> Algorithm {
        let usual = if team.size() > 2 && team.is_local { Star } else { Bruck };
        self.or(&[Star, Tree, Bruck], usual)
    }

    pub(super) fn bcast(self, team: Team, bytes: usize) -> Algorithm {
        let is_long = self.0.map_or(bytes > SEGMENT_BYTES, |forced| forced == Pairwise);
        if team.is_local && team.size() == 2 && is_long {
            return Pairwise;
        }
        let pays = team.size() > 2
            && bytes > SEGMENT_BYTES
            && self.chunks(bytes) * team.size() <= MAX_NOTICES;
        let is_staged = team.is_local && self.0.map_or(pays, |forced| forced == Staged);
        if is_staged { Staged } else { self.reduce(team, bytes) }
    }

    /// In how many rounds a reduction goes through the members' stages, if it does.
    #[inline]
    pub(super) fn staged_rounds(self, team: Team, bytes: usize, op: &Reduction) -> Option<usize> {
        let least = match self.0 {
            // So that tests use each half of a stage again.
            Some(StagedRing) => 4,
            None if (team.size() * STAGED_BLOCK_BYTES..=MAX_STAGED_BYTES).contains(&bytes) => 1,
            _ => return None,
        };
        (team.is_local && team.size() > 1 && op.streaming(Side::Left).is_some())
            .then(|| bytes.div_ceil(team.size() * SEGMENT_BYTES).max(least))
    }

    pub(super) fn reduce(self, team: Team, bytes: usize) -> Algorithm {
        let usual = match bytes {
            ..=SMALL_BYTES if is_small(team) => Star,
            _ if self.pipelines(team, bytes) => Chain,
            _ => Tree,
        };
        self.or(&[Star, Tree, Chain], usual)
    }

    /// For a message whose size only the root knows.
    pub(super) fn bcast_unsized(self) -> Algorithm {
        self.or(&[Star, Tree], Tree)
    }

    #[inline]
    pub(super) fn allreduce(self, team: Team, bytes: usize, commutative: bool) -> Algorithm {
        let usual = match bytes {
            ..=SMALL_BYTES if team.size() > 2 && team.is_local => Star,
            _ if bytes <= 16 * KIB => Doubling,
            // Between two members, halving moves just as much and takes a second step.
            _ if team.size() == 2 && bytes <= SEGMENT_BYTES => Doubling,
            _ if team.size().is_power_of_two() || bytes / team.size() < 16 * KIB => Halving,
            _ if commutative => Ring,
            _ => Pairwise,
        };
        let applicable = [Ring, Star, Tree, Chain, Doubling, Halving, Pairwise];
        self.or(&applicable[usize::from(!commutative)..], usual)
    }

    /// Any answer but `Pairwise` means an allreduce, of which each member keeps its block.
    pub(super) fn reduce_scatter(self, team: Team, bytes: usize) -> Algorithm {
        self.0.unwrap_or(if bytes <= SMALL_BYTES && team.size() > 2 { Doubling } else { Pairwise })
    }

    pub(super) fn scan(self, team: Team, bytes: usize) -> Algorithm {
        let usual = if team.size() <= 3 || self.pipelines(team, bytes) { Chain } else { Doubling };
        self.or(&[Doubling, Chain], usual)
    }

    /// For gathering and scattering equal blocks.
    pub(super) fn gather(self, team: Team, block_bytes: usize) -> Algorithm {
        let forwards = team.size() > 2 * STAR_MEMBERS && block_bytes <= SMALL_BYTES;
        self.or(&[Star, Tree], if forwards { Tree } else { Star })
    }

    /// The size of block from which a gather or a scatter forwards nothing.
    pub(super) fn direct_gather_from_bytes(self, team: Team) -> usize {
        let mut sizes = [0, SMALL_BYTES + 1].into_iter();
        sizes.find(|&bytes| self.gather(team, bytes) == Star).unwrap_or(usize::MAX)
    }

    pub(super) fn allgather(self, team: Team, total_bytes: usize) -> Algorithm {
        let usual = match total_bytes / team.size() {
            _ if is_small(team) => Pairwise,
            ..=SMALL_BYTES => Bruck,
            _ => Ring,
        };
        self.or(&[Pairwise, Bruck, Ring], usual)
    }

    /// For equal blocks.
    #[inline]
    pub(super) fn alltoall(self, team: Team, block_bytes: usize) -> Algorithm {
        let forwards = team.size() > 2 * STAR_MEMBERS && block_bytes <= FORWARDED_BLOCK_BYTES;
        self.or(&[Pairwise, Bruck], if forwards { Bruck } else { Pairwise })
    }

    /// The size of block from which an all-to-all forwards nothing.
    pub(super) fn direct_alltoall_from_bytes(self, team: Team) -> usize {
        let mut sizes = [0, FORWARDED_BLOCK_BYTES + 1].into_iter();
        sizes.find(|&bytes| self.alltoall(team, bytes) == Pairwise).unwrap_or(usize::MAX)
    }
}
