//! What a communicator keeps for its collectives, from the first one on.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU64};

use rankwire_device::Segment;

use super::{Comm, Locality};
use crate::group::Group;
use crate::protocol::history::History;

/// Kept apart from the communicator, which may be dropped while a collective goes on.
pub(crate) struct CollectiveState {
    pub world_rank: usize,
    pub segment: Segment,
    pub locality: Locality,
    remote: Option<Group>,
    pub history: Arc<History>,
    /// The number of the algorithm that a test imposes, or `u8::MAX`.
    pub forced: AtomicU8,
    /// Tells this communicator, and its choice of algorithms, from all others in the process.
    pub serial: AtomicU64,
}

fn next_serial() -> u64 {
    static SERIALS: AtomicU64 = AtomicU64::new(0);
    SERIALS.fetch_add(1, Relaxed)
}

impl CollectiveState {
    /// The world ranks of both groups.
    pub fn members(&self) -> impl Iterator<Item = usize> {
        let team = self.locality.everybody();
        let local = (0..team.size()).map(move |member| team.peer(member));
        local.chain(self.remote.iter().flat_map(Group::world_ranks))
    }

    pub fn force(&self, algorithm: u8) {
        self.forced.store(algorithm, Relaxed);
        self.serial.store(next_serial(), Relaxed);
    }
}

impl Comm {
    #[inline]
    pub(crate) fn collectives(&self) -> &Arc<CollectiveState> {
        self.0.collectives.get_or_init(|| {
            Arc::new(CollectiveState {
                world_rank: self.world_rank(),
                segment: self.engine().segment.clone(),
                locality: self.locality_of(self.group()),
                remote: self.remote_group().cloned(),
                history: self.engine().collectives.open_history(self.context()),
                forced: AtomicU8::new(u8::MAX),
                serial: AtomicU64::new(next_serial()),
            })
        })
    }

    pub(crate) fn locality_of(&self, group: &Group) -> Locality {
        let rank = group.rank_of(self.world_rank()).expect("a rank is in its own communicator");
        Locality::new(group.world_ranks().collect(), rank, |world_rank| self.node_of(world_rank))
    }
}
