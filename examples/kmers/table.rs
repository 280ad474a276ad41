//! A hash table of counts, with open addressing, to which all ranks add at once and without locks.

use anyhow::{Result, bail};
use rankwire::{Comm, Window, op};

/// A slot holds its key plus one, so that the zeros of a new window are free slots.
const FREE: u64 = 0;
/// In a table that is half full, even the longest search is far shorter than this.
const MAX_PROBES: usize = 256;

/// Slot `s` is item `s / size` in the part of rank `s % size`.
pub struct Table {
    keys: Window<u64>,
    counts: Window<u64>,
    slots: usize,
    world: Comm,
}

impl Table {
    /// Collective.
    pub fn new(world: &Comm, slots: usize) -> Result<Self> {
        let len = slots.div_ceil(world.size());
        let (keys, counts) = (world.window(len)?, world.window(len)?);
        Ok(Self { keys, counts, slots, world: world.clone() })
    }

    /// Adds to the counts of keys, which are below `u64::MAX`.
    ///
    /// All the keys try a slot before any waits for its answer. Their accesses to a rank then share a few messages,
    /// where blocking calls would cost each key a round trip.
    pub fn add(&self, entries: impl IntoIterator<Item = (u64, u64)>) -> Result<()> {
        let mut unplaced = Vec::from_iter(entries);
        for probe in 0..MAX_PROBES.min(self.slots) {
            let mut claims = Vec::new();
            for (key, count) in unplaced.drain(..) {
                let (rank, index) = self.place(key, probe);
                claims.push((self.keys.icompare_and_swap(FREE, key + 1, rank, index)?, key, count));
            }
            for (claim, key, count) in claims {
                if [FREE, key + 1].contains(&claim.wait()?) {
                    let (rank, index) = self.place(key, probe);
                    // A request that is dropped goes on, and the fence at the end waits for it.
                    drop(self.counts.iaccumulate(&[count], rank, index, op::Sum)?);
                } else {
                    unplaced.push((key, count));
                }
            }
        }
        if !unplaced.is_empty() {
            bail!("the table of {} slots is full; raise --slots, or leave it out", self.slots);
        }
        Ok(())
    }

    /// Collective. Waits for all additions, and gives the keys that this rank holds, with their counts.
    pub fn into_own_entries(self) -> Result<Vec<(u64, u64)>> {
        self.counts.fence()?;
        let rank = self.world.rank();
        let len = self.keys.len_at(rank)?;
        let (mut keys, mut counts) = (vec![0; len], vec![0; len]);
        self.keys.get(&mut keys, rank, 0)?;
        self.counts.get(&mut counts, rank, 0)?;
        let taken = keys.into_iter().zip(counts).filter(|&(key, _)| key != FREE);
        Ok(taken.map(|(key, count)| (key - 1, count)).collect())
    }

    /// The rank and index of a key's slot. Every rank must get the same, so the hash has no random seed.
    fn place(&self, key: u64, probe: usize) -> (usize, usize) {
        let hash = fastrand::Rng::with_seed(key).u64(..);
        let slot = (hash as usize % self.slots + probe) % self.slots;
        (slot % self.world.size(), slot / self.world.size())
    }
}
