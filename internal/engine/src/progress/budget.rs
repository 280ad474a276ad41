//! The memory of unmatched messages: their buffers, and the return of the credit that paid for them.

use rankwire_device::{Header, Kind};

use super::State;

/// Buffers of matched messages are kept for the next ones, up to this many bytes and this many buffers.
const SPARE_BYTES: usize = 1 << 20;
const SPARE_BUFFERS: usize = 128;
/// Buffers up to this size are kept apart from longer ones, so that the two kinds do not displace each other.
const TINY_BYTES: u64 = 256;

/// Credit that matched messages have freed, and that a device has yet to be told of.
#[derive(Clone, Copy, Default)]
pub(crate) struct Unreleased {
    bytes: u64,
    /// The device's senders have run out, so it is told at once.
    urgent: bool,
}

impl State {
    /// An empty buffer with room for `len` bytes, which the budget covers.
    pub(super) fn allocate(&mut self, len: u64) -> Vec<u8> {
        if len == 0 {
            return Vec::new();
        }
        let mut data = self.spare_buffers[usize::from(len > TINY_BYTES)].pop().unwrap_or_default();
        self.spare_bytes -= data.capacity();
        // A small message in a large buffer would hold more than its credit paid for.
        if data.capacity() as u64 > len.saturating_mul(4).max(TINY_BYTES) {
            data = Vec::new();
        }
        if data.try_reserve_exact(len as usize).is_err() {
            self.close(super::out_of_memory("an unmatched message", len));
        }
        data
    }

    pub(super) fn recycle(&mut self, mut data: Vec<u8>) {
        let capacity = data.capacity();
        let spares = &mut self.spare_buffers[usize::from(capacity as u64 > TINY_BYTES)];
        if capacity > 0
            && self.spare_bytes + capacity <= SPARE_BYTES
            && spares.len() < SPARE_BUFFERS
        {
            data.clear();
            self.spare_bytes += capacity;
            spares.push(data);
        }
    }

    /// Returns a message's credit to the device that lent it, in batches while no sender is short.
    #[inline(always)]
    pub(super) fn release(&mut self, source: u32, bytes: u64) {
        self.release_to(source, self.is_neighbour(source), bytes);
    }

    #[inline(always)]
    pub(super) fn release_to(&mut self, source: u32, neighbour: bool, bytes: u64) {
        if neighbour {
            self.grace.note_taken(source);
        }
        let unreleased = &mut self.unreleased[usize::from(neighbour)];
        unreleased.bytes += bytes;
        if unreleased.bytes >= self.release_batch_bytes || unreleased.urgent {
            self.send_release(neighbour);
        }
    }

    /// A small offer means that its sender is out of credit.
    pub(super) fn note_offer(&mut self, kind: Kind, source: u32) {
        if kind == Kind::SmallOffer {
            let neighbour = self.is_neighbour(source);
            self.unreleased[usize::from(neighbour)].urgent = true;
            self.send_release(neighbour);
        }
    }

    #[inline(never)]
    fn send_release(&mut self, to_own_device: bool) {
        let unreleased = &mut self.unreleased[usize::from(to_own_device)];
        // With no offer left unanswered, nobody waits for the credit.
        unreleased.urgent &= !self.transfers.is_empty();
        let bytes = std::mem::take(&mut unreleased.bytes);
        if bytes > 0 {
            self.command(to_own_device, Header::new(Kind::Release, 0, 0, bytes));
        }
    }
}
