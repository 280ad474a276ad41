//! Planning for blocks that are shorter than the room that their receiver gives them, which C programs may send.
//!
//! Where each block goes straight to its receiver, the message's own length says how much there is. Algorithms that
//! forward bundles of blocks need one size for all: that of the blocks sent or, in an allgather, that of the room.

use std::sync::atomic::Ordering::Relaxed;

use super::{Algorithm, Planner};
use crate::collective::description::{Blocks, Collective};
use crate::collective::schedule::{Area, Slots};

impl Planner<'_> {
    #[inline]
    fn allows_short_blocks(&self) -> bool {
        self.engine.collectives.allows_short_blocks.load(Relaxed)
    }

    /// Whether a block is shorter than its room, and may be.
    #[inline]
    pub(super) fn is_allowed_short(&self, block_bytes: usize, room_bytes: usize) -> bool {
        block_bytes < room_bytes && self.allows_short_blocks()
    }

    /// The value for [`Schedule::direct_from_bytes`](crate::collective::schedule::Schedule).
    #[inline]
    pub fn direct_from_bytes(&self, collective: &Collective, is_inter: bool) -> Option<usize> {
        if !self.allows_short_blocks() {
            return None;
        }
        let team = self.locality.everybody();
        match collective {
            Collective::Gather { recv: Blocks::Even(_), .. }
            | Collective::Scatter { send: Blocks::Even(_), .. }
                if !is_inter =>
            {
                Some(self.forcing.direct_gather_from_bytes(team))
            }
            Collective::Alltoall { send: Some(_), recv: Blocks::Even(_) } if !is_inter => {
                Some(self.forcing.direct_alltoall_from_bytes(team))
            }
            Collective::Allgather { .. } if !is_inter => self.allgather_is_direct().then_some(0),
            Collective::Gather { .. }
            | Collective::Scatter { .. }
            | Collective::Allgather { .. }
            | Collective::Alltoall { send: Some(_), .. }
            | Collective::Neighbors { .. } => Some(0),
            _ => None,
        }
    }

    /// The size of the data plays no part in this choice.
    fn allgather_is_direct(&self) -> bool {
        !self.locality.has_tiers()
            && self.forcing.allgather(self.locality.everybody(), 0) == Algorithm::Pairwise
    }

    /// What this rank sends in an allgather. A short block that others must forward is sent with the rest of its room.
    #[inline]
    pub(super) fn padded_for_allgather(&mut self, mine: Area, blocks: Slots) -> Area {
        let room = self.s.slot(blocks, self.locality.everybody().me);
        if mine.len() == room.len() || self.allgather_is_direct() {
            return mine;
        }
        self.s.copy(mine, room);
        room
    }
}
