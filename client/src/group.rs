//! Ordered sets of the job's ranks.

use bytemuck::TransparentWrapper;
use rankwire_engine as engine;

use crate::Result;

/// An ordered set of the job's ranks. A member's position is its rank in the group.
///
/// Groups are local values: none of their methods communicates, and clones share their memory.
#[derive(Clone, Default, PartialEq, Eq, Hash, TransparentWrapper)]
#[repr(transparent)]
pub struct Group(pub(crate) engine::Group);

/// How alike two groups or two communicators are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Comparison {
    /// The same communicator, or groups with the same members in the same order.
    Identical,
    /// Different communicators with the same members in the same order.
    Congruent,
    /// The same members in another order.
    Similar,
    /// Different members.
    Unequal,
}

impl Comparison {
    pub(crate) fn of(comparison: engine::Comparison) -> Self {
        match comparison {
            engine::Comparison::Identical => Self::Identical,
            engine::Comparison::Congruent => Self::Congruent,
            engine::Comparison::Similar => Self::Similar,
            engine::Comparison::Unequal => Self::Unequal,
        }
    }
}

impl Group {
    /// The group with no members.
    pub fn empty() -> Self {
        Self::default()
    }

    /// The number of members.
    #[inline]
    pub fn size(&self) -> usize {
        self.0.size()
    }

    /// The members' world ranks, in the group's order.
    pub fn world_ranks(&self) -> impl ExactSizeIterator<Item = usize> + Clone + '_ {
        self.0.world_ranks()
    }

    /// The rank in this group of the given world rank, if it is a member.
    #[inline(always)]
    pub fn rank_of(&self, world_rank: usize) -> Option<usize> {
        self.0.rank_of(world_rank)
    }

    /// The rank in `other` of this group's member `rank`, if it is a member of both.
    #[track_caller]
    pub fn translate(&self, rank: usize, other: &Group) -> Result<Option<usize>> {
        Ok(self.0.translate(rank, &other.0)?)
    }

    /// The members with the given ranks, in the order given.
    #[track_caller]
    pub fn include(&self, ranks: &[usize]) -> Result<Group> {
        Ok(Self(self.0.include(ranks)?))
    }

    /// The members without the given ranks, in this group's order.
    #[track_caller]
    pub fn exclude(&self, ranks: &[usize]) -> Result<Group> {
        Ok(Self(self.0.exclude(ranks)?))
    }

    /// This group's members, followed by those that only `other` has.
    pub fn union(&self, other: &Group) -> Group {
        Self(self.0.union(&other.0))
    }

    /// The members that `other` has too, in this group's order.
    pub fn intersection(&self, other: &Group) -> Group {
        Self(self.0.intersection(&other.0))
    }

    /// The members that `other` lacks, in this group's order.
    pub fn difference(&self, other: &Group) -> Group {
        Self(self.0.difference(&other.0))
    }

    /// Whether the groups are [`Identical`](Comparison::Identical),
    /// [`Similar`](Comparison::Similar) or [`Unequal`](Comparison::Unequal).
    pub fn compare(&self, other: &Group) -> Comparison {
        Comparison::of(self.0.compare(&other.0))
    }
}
