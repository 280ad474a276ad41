//! The ranks that have a file open, and which of them aggregate.

use std::ops::Deref;

use rustc_hash::FxHashMap;

use crate::Comm;
use crate::collective::Agreement;

/// The tags of the point-to-point messages of a two-phase transfer.
pub(super) const PLACE_TAG: i32 = 0;
pub(super) const DATA_TAG: i32 = 1;

/// On one node, writes to a file take turns in the kernel. Two aggregators let one collect while the other
/// writes; more only mean smaller messages.
const AGGREGATORS_PER_NODE: usize = 2;

pub(super) struct Participants {
    agreement: Agreement,
    /// The ranks in the order in which they become aggregators: each node's first, then each node's second, ...
    pub candidates: Vec<usize>,
    pub default_aggregators: usize,
}

impl Participants {
    pub fn new(comm: Comm) -> Self {
        let mut seen = FxHashMap::<u32, usize>::default();
        let place_on_node = |rank| {
            let count = seen.entry(comm.node_of(comm.group().world_rank(rank))).or_default();
            *count += 1;
            (*count, rank)
        };
        let mut places: Vec<_> = (0..comm.size()).map(place_on_node).collect();
        places.sort_unstable();
        let default_aggregators =
            places.partition_point(|&(place, _)| place <= AGGREGATORS_PER_NODE);
        let candidates = places.into_iter().map(|(_, rank)| rank).collect();
        let agreement = Agreement::new(comm, &[PLACE_TAG, DATA_TAG]);
        Self { agreement, candidates, default_aggregators }
    }
}

impl Deref for Participants {
    type Target = Agreement;

    fn deref(&self) -> &Agreement {
        &self.agreement
    }
}
