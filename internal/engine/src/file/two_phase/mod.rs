//! Collective transfers by the two-phase method (Thakur and Choudhary, 1996).
//!
//! The range that the ranks touch is cut into file domains, which are dealt in turn to some of the
//! ranks, the aggregators. In a round, each aggregator moves one domain between the file and the ranks
//! whose data lies in it. A rank describes its part of a domain by a clipped footprint, so a regular view
//! costs a few bytes however small its blocks are.
//!
//! ```text
//! file        | domain 0 | domain 1 | domain 2 | domain 3 | domain 4 | ...
//! aggregator       A          B          A          B          A
//! round       |          0          |          1          |     2
//! ```
//!
//! The ranks meet only once in [`BATCH_ROUNDS`] rounds, to tell each aggregator in which of them they have
//! data, and to pass over any gap that follows. In between, only ranks with data for each other talk.

mod coverage;
mod domains;
mod round;

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::shared::FileTransfer;
use super::{Direction, OpenFile, independent};
use crate::Result;
use crate::buffer::{Footprint, RecvBuf, SendBuf};
use crate::collective::{Blocks, Collective};
use crate::protocol::fingerprint::Fingerprint;
use domains::{Domains, Extent};
use round::Rounds;

/// One bit each in an [`Announcement`].
const BATCH_ROUNDS: usize = u64::BITS as usize;
const NO_ROUND: u64 = u64::MAX;

/// What one rank tells another before a batch of rounds.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Announcement {
    /// The rounds of the batch in which the sender has data in the receiver's domain.
    rounds: u64,
    /// The first round after the batch in which the sender has any data.
    resumes: u64,
    has_failed: u64,
}

/// This rank's data in one domain.
struct Share {
    round: usize,
    aggregator: usize,
    packed: Range<usize>,
}

/// Moves every rank's footprint, and returns how many bytes of this rank's moved.
///
/// # Safety
/// The transfer's memory must be valid for its direction, and at least as large as the footprint.
pub(super) unsafe fn transfer(
    file: &OpenFile,
    transfer: &FileTransfer,
    footprint: Result<Footprint>,
    step: Fingerprint,
) -> Result<usize> {
    let ranks = &file.ranks;
    let mine = footprint.as_ref().map(Extent::of).map_err(Clone::clone);
    let extents = ranks.exchange(step, mine, transfer.call)?;
    let footprint = footprint?;
    // SAFETY: the caller vouches for the memory.
    let alone = || unsafe { independent::transfer(&file.disk, transfer, &footprint) };

    // In atomic mode a rank must lock and write its own bytes.
    let domains = Domains::new(&extents, file, transfer).filter(|_| !transfer.atomic);
    let moved = match domains {
        None => alone(),
        Some(domains) => {
            if transfer.direction == Direction::Write && domains.is_gapless && ranks.leads() {
                file.disk.reserve(domains.span.clone());
            }
            let is_pooled = extents[ranks.comm.rank()].bytes > 0;
            let pooled = if is_pooled { &footprint } else { &Footprint::EMPTY };
            // SAFETY: the caller vouches for the memory.
            let mut rounds = unsafe { Rounds::new(file, transfer, pooled, &domains) };
            run_batches(&mut rounds)?;
            rounds.outcome().and_then(|moved| if is_pooled { Ok(moved) } else { alone() })
        }
    };
    ranks.confirm(step, moved.and_then(|moved| transfer.check_complete(file, moved)), transfer.call)
}

/// Runs rounds until no rank has data left, or one has failed. An error means that the ranks cannot meet.
fn run_batches(rounds: &mut Rounds) -> Result<()> {
    let Rounds { file, transfer, mine, domains, .. } = *rounds;
    let comm = &file.ranks.comm;
    let (mut first, mut planned) = (0, 0);
    let mut heard = vec![Announcement::zeroed(); comm.size()];
    loop {
        let mut shares = Vec::new();
        let mut resumes = NO_ROUND;
        while planned < mine.size() {
            let (round, aggregator, end) = domains.domain_holding(mine.displacement_of(planned));
            if round >= first + BATCH_ROUNDS {
                resumes = round as u64;
                break;
            }
            let packed = planned..mine.bytes_below(end);
            planned = packed.end;
            shares.push(Share { round, aggregator, packed });
        }

        let has_failed = rounds.has_failed().into();
        let mut told = vec![Announcement { rounds: 0, resumes, has_failed }; comm.size()];
        for share in &shares {
            told[share.aggregator].rounds |= 1 << (share.round - first);
        }
        let exchange = Collective::Alltoall {
            send: Some(Blocks::Even(SendBuf::of(&told))),
            recv: Blocks::Even(RecvBuf::of(&mut heard)),
        };
        file.ranks.collective(|comm| comm.run_collective(exchange, transfer.call))?;
        if heard.iter().any(|rank| rank.has_failed != 0) {
            return Ok(());
        }

        let mut shares = &shares[..];
        let mut clients = Vec::new();
        for (bit, round) in (first..first + BATCH_ROUNDS).enumerate() {
            let now;
            (now, shares) = shares.split_at(shares.partition_point(|share| share.round == round));
            clients.clear();
            clients.extend((0..heard.len()).filter(|&rank| heard[rank].rounds >> bit & 1 != 0));
            rounds.run(round, now, &clients);
        }
        match heard.iter().map(|rank| rank.resumes).min() {
            None | Some(NO_ROUND) => return Ok(()),
            Some(round) => first = round as usize,
        }
    }
}
