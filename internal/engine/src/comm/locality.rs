//! Where a communicator's ranks are, and the teams that algorithms run on.

use rustc_hash::FxHashMap;

/// The ranks that run one algorithm together: a communicator, one node's part of it, or one rank
/// from each node. Members are numbered from 0, in rank order.
#[derive(Clone, Copy)]
pub(crate) struct Team<'a> {
    /// Every `stride`th of these is a member.
    world_ranks: &'a [usize],
    stride: usize,
    size: usize,
    /// This rank's number.
    pub me: usize,
    /// Whether all members are on one node.
    pub is_local: bool,
    /// A member, and the world rank that takes its place.
    substitute: Option<(usize, usize)>,
}

impl<'a> Team<'a> {
    #[inline]
    pub fn new(world_ranks: &'a [usize], me: usize, is_local: bool) -> Self {
        Self { world_ranks, stride: 1, size: world_ranks.len(), me, is_local, substitute: None }
    }

    #[inline]
    pub fn size(&self) -> usize {
        self.size
    }

    /// Cuts a team on one node into subgroups of `members`. Gives this rank's subgroup and, if it is the first of that,
    /// the team of all the first.
    pub fn subgroups(self, members: usize) -> (Team<'a>, Option<Team<'a>>) {
        let first = self.me / members * members;
        let (world_ranks, size) = (&self.world_ranks[first * self.stride..], self.size - first);
        let subgroup = Team { world_ranks, size: size.min(members), me: self.me - first, ..self };
        let (stride, size) = (self.stride * members, self.size.div_ceil(members));
        (subgroup, (self.me == first).then_some(Team { stride, size, me: first / members, ..self }))
    }

    /// The world rank of `member`.
    #[inline]
    pub fn peer(&self, member: usize) -> usize {
        match self.substitute {
            Some((replaced, world_rank)) if replaced == member => world_rank,
            _ => self.world_ranks[member * self.stride],
        }
    }

    /// The member `distance` places after this rank, around a circle. `distance` is at most the size.
    #[inline]
    pub fn after(&self, distance: usize) -> usize {
        let member = self.me + distance;
        if member >= self.size() { member - self.size() } else { member }
    }

    #[inline]
    pub fn before(&self, distance: usize) -> usize {
        self.after(self.size() - distance)
    }

    /// Everybody else, starting after this rank so that ranks do not all turn to the same peer.
    #[inline]
    pub fn others(self) -> impl Iterator<Item = usize> {
        (1..self.size()).map(move |distance| self.after(distance))
    }
}

pub(crate) struct Locality {
    world_ranks: Vec<usize>,
    rank: usize,
    /// For each rank, its node's number and its own number on that node.
    positions: Vec<(usize, usize)>,
    /// The ranks of each node. Nodes are numbered in the order of their lowest ranks.
    pub nodes: Vec<Vec<usize>>,
    /// The world ranks on this rank's node.
    neighbours: Vec<usize>,
    /// The world rank of each node's lowest rank.
    leaders: Vec<usize>,
    /// Whether each node's ranks are consecutive, so that combining by node keeps rank order.
    pub is_consecutive: bool,
}

/// The two levels of a collective that works node by node, around a root.
pub(crate) struct Tiers<'a> {
    /// This rank's node, and the member that leads it.
    pub node: (Team<'a>, usize),
    /// The leaders of all nodes and the root among them, if this rank is a leader.
    pub leaders: Option<(Team<'a>, usize)>,
}

impl Locality {
    pub fn new(world_ranks: Vec<usize>, rank: usize, node_of: impl Fn(usize) -> u32) -> Self {
        let mut numbers = FxHashMap::default();
        let mut nodes: Vec<Vec<usize>> = Vec::new();
        let mut positions = Vec::with_capacity(world_ranks.len());
        for (member, &world_rank) in world_ranks.iter().enumerate() {
            let node = *numbers.entry(node_of(world_rank)).or_insert(nodes.len());
            if node == nodes.len() {
                nodes.push(Vec::new());
            }
            positions.push((node, nodes[node].len()));
            nodes[node].push(member);
        }
        let my_node = &nodes[positions[rank].0];
        let neighbours = my_node.iter().map(|&member| world_ranks[member]).collect();
        let leaders = nodes.iter().map(|node| world_ranks[node[0]]).collect();
        let is_consecutive = positions.is_sorted();
        Self { world_ranks, rank, positions, nodes, neighbours, leaders, is_consecutive }
    }

    #[inline]
    pub fn everybody(&self) -> Team<'_> {
        Team::new(&self.world_ranks, self.rank, self.nodes.len() == 1)
    }

    /// Whether there are several nodes and some node has several ranks.
    #[inline]
    pub fn has_tiers(&self) -> bool {
        self.nodes.len() > 1 && self.nodes.len() < self.world_ranks.len()
    }

    pub fn my_node(&self) -> usize {
        self.positions[self.rank].0
    }

    /// The root leads its own node, which saves a hop; elsewhere the lowest rank does.
    pub fn tiers(&self, root: usize) -> Tiers<'_> {
        let ((node, position), (root_node, root_position)) =
            (self.positions[self.rank], self.positions[root]);
        let leader = if node == root_node { root_position } else { 0 };
        let substitute = Some((root_node, self.world_ranks[root]));
        let leaders = Team { substitute, ..Team::new(&self.leaders, node, false) };
        Tiers {
            node: (Team::new(&self.neighbours, position, true), leader),
            leaders: (position == leader).then_some((leaders, root_node)),
        }
    }
}
