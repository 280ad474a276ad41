//! Which messages a running schedule takes, where blocks may be shorter than their room.

use std::ops::Range;

use super::execute::Executor;
use super::schedule::Slots;
use crate::Status;
use crate::buffer::Region;
use crate::protocol::fingerprint::Fingerprint;

impl Executor<'_> {
    /// Both fingerprints and [`direct_from_bytes`](super::schedule::Schedule), if only their sizes can differ.
    fn comparable(&self, theirs: u64) -> Option<(Fingerprint, Fingerprint, usize)> {
        let [ours, theirs] = [self.run.envelope.fingerprint, theirs].map(Fingerprint);
        let direct_from_bytes = self.schedule.direct_from_bytes?;
        (ours.without_size() == theirs.without_size()).then_some((ours, theirs, direct_from_bytes))
    }

    /// Whether this call and the one with that fingerprint are the same but for sizes, and neither forwards blocks.
    pub(super) fn is_direct_with(&self, fingerprint: u64) -> bool {
        self.comparable(fingerprint).is_some_and(|(ours, theirs, bytes)| {
            !ours.has_size_below(bytes) && !theirs.has_size_below(bytes)
        })
    }

    /// Whether a message is the one block that `room_bytes` were kept for, and no bundle of smaller ones.
    #[cold]
    pub(super) fn is_short_block(&self, message: Status, room_bytes: usize) -> bool {
        // Even in a tree, a leaf's message is one block.
        let is_of_leaf = |(ours, theirs, bytes): (Fingerprint, Fingerprint, usize)| {
            ours.has_size_below(bytes)
                && ours.has_size(room_bytes)
                && theirs.has_size(message.bytes)
        };
        message.bytes <= room_bytes
            && (self.is_direct_with(message.fingerprint)
                || self.comparable(message.fingerprint).is_some_and(is_of_leaf))
    }

    /// Copies the message of a `RecvSubtree` to its slots, and says how many blocks it had. `None` if they do not fit.
    #[cold]
    pub(super) fn store_subtree(
        &mut self,
        message: &Status,
        data: &[u8],
        slots: Slots,
        members: Range<usize>,
    ) -> Option<usize> {
        let (_, theirs, _) = self.comparable(message.fingerprint)?;
        let fits = |&blocks: &usize| {
            let bytes = data.len() / blocks;
            theirs.has_size(bytes) && bytes <= self.schedule.slot(slots, members.start).len()
        };
        let blocks = [members.len(), 1].into_iter().find(fits)?;
        let block_bytes = data.len() / blocks;
        for (index, member) in members.take(blocks).enumerate() {
            let block = Region::of(&data[index * block_bytes..][..block_bytes]);
            // SAFETY: the schedule's memory is valid, no open receive uses this slot, and `data` is no part of it.
            unsafe { block.copy_to(&self.region(self.schedule.slot(slots, member))) };
        }
        Some(blocks)
    }
}
