//! The use of stages: shared memory in which a rank leaves a collective's data for its neighbours.
//!
//! One run at a time holds a rank's stage. A run that succeeds has heard from every neighbour that it is done with the
//! stage. A run that fails has not: a neighbour may be in the middle of a copy, or may not even have begun the
//! collective. Two words of each rank's make it safe to use the stage again all the same:
//!
//! - `holder` identifies the run that holds the rank's stage. A neighbour touches the stage only for that run.
//! - `visiting` names the rank whose stage this rank is touching just now.
//!
//! A visitor sets `visiting` and then reads `holder`. The owner changes `holder`, and then reads every neighbour's
//! `visiting`. Each has a fence in between, so either the visitor stays out, or the owner sees it and waits.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};
use std::sync::atomic::{AtomicU64, fence};

use rankwire_device::Envelope;

use super::execute::Executor;
use super::schedule::{Area, StageSlot};
use crate::buffer::Region;
use crate::progress::TaskPort;
use crate::protocol::tag;
use crate::{Error, ErrorKind, Result};

/// Values of `holder` that are no run's.
const FREE: u64 = 0;
const GIVEN_UP: u64 = 1;
/// The value of `visiting` between visits. Any other is a world rank plus one.
const NOBODY: u64 = 0;

impl Executor<'_> {
    /// Says whether it could. Where another run holds the stage, the data has to go in messages.
    pub fn copy_to_stage(&mut self, port: &TaskPort, from: Area, slot: StageSlot) -> bool {
        assert_eq!(slot.owner, self.state.world_rank, "only its owner fills a stage");
        self.run.holds_stage = self.run.holds_stage || self.take_stage(port);
        if self.run.holds_stage {
            let to = Region::contiguous(self.slot_address(slot), slot.len);
            // SAFETY: the run's memory is valid, and the slot is in a stage that the run holds.
            unsafe { self.region(from).copy_to(&to) }
        }
        self.run.holds_stage
    }

    pub fn copy_from_stage(
        &mut self,
        port: &mut TaskPort,
        slot: StageSlot,
        to: Area,
    ) -> Result<()> {
        let to = self.region(to);
        // SAFETY: the run's memory is valid, and `to` was checked to be writable.
        self.visit(port, slot, |from| unsafe { Region::contiguous(from, slot.len).copy_to(&to) })
    }

    pub fn fold_into_stage(
        &mut self,
        port: &mut TaskPort,
        slot: StageSlot,
        other: Area,
    ) -> Result<()> {
        let (other, reduction) = (self.address(other), self.schedule.reduction());
        // SAFETY: the run's memory is valid and is no stage, and `other` was checked to be as long as the slot.
        self.visit(port, slot, |sum| unsafe { reduction.fold(sum, sum, other, slot.len) })
    }

    pub fn release_stage(&mut self) {
        self.leave_stage(FREE);
    }

    /// Releases the stage of a failed run, and says whether it held one. If so, every neighbour needs an alarm.
    pub fn give_up_stage(&mut self) -> bool {
        self.leave_stage(GIVEN_UP)
    }

    fn leave_stage(&mut self, holder: u64) -> bool {
        if self.run.holds_stage {
            self.words(self.state.world_rank).0.store(holder, Relaxed);
        }
        std::mem::take(&mut self.run.holds_stage)
    }

    /// Only this rank writes its `holder`, and only under the engine's lock.
    fn take_stage(&self, port: &TaskPort) -> bool {
        let me = self.state.world_rank;
        let holder = self.words(me).0;
        let is_free = match holder.load(Relaxed) {
            FREE => true,
            GIVEN_UP => {
                fence(SeqCst);
                // A rank that died during a visit never ends it.
                let is_visiting = |rank: usize| {
                    self.words(rank).1.load(Acquire) == me as u64 + 1 && !port.has_left(rank)
                };
                let placement = self.state.segment.placement();
                let neighbours = placement.ranks_on(placement.node_of(me as u32));
                !neighbours.iter().any(|&rank| is_visiting(rank as usize))
            }
            _ => false,
        };
        if is_free {
            holder.store(self.run_id(), Relaxed);
        }
        is_free
    }

    /// Calls `access` with the slot's address, unless its owner has given this collective up.
    fn visit(
        &mut self,
        port: &mut TaskPort,
        slot: StageSlot,
        access: impl FnOnce(*mut u8),
    ) -> Result<()> {
        let visiting = self.words(self.state.world_rank).1;
        visiting.store(slot.owner as u64 + 1, Relaxed);
        fence(SeqCst);
        let is_held = self.words(slot.owner).0.load(Relaxed) == self.run_id();
        if is_held {
            access(self.slot_address(slot));
        }
        visiting.store(NOBODY, Release);
        if is_held {
            return Ok(());
        }
        // The owner's alarm has the cause, and takes the place of the error below.
        let ours = self.run.envelope;
        let alarm = Envelope { tag: tag::alarm(ours.tag), element: 0, ..ours };
        self.run.alarm = Some(port.recv_vec(slot.owner, alarm, false));
        Err(Error::new(ErrorKind::RankLost, format!("rank {} gave up a collective", slot.owner)))
    }

    /// The same on every rank that takes part in the collective, and neither `FREE` nor `GIVEN_UP`.
    fn run_id(&self) -> u64 {
        let Envelope { context, tag, .. } = self.run.envelope;
        (context.wrapping_mul(0x9E37_79B9_7F4A_7C15) ^ tag as u64) | 1 << 63
    }

    /// A rank's `holder` and `visiting`.
    fn words(&self, world_rank: usize) -> (&AtomicU64, &AtomicU64) {
        self.state.segment.stage_words(self.local_index(world_rank))
    }

    fn slot_address(&self, slot: StageSlot) -> *mut u8 {
        self.state.segment.stage(self.local_index(slot.owner)).as_ptr().wrapping_add(slot.at)
    }

    fn local_index(&self, world_rank: usize) -> usize {
        self.state.segment.placement().local_index(world_rank as u32)
    }
}
