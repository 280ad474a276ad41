//! How the ranks of a file learn each other's arguments and failures, so that all take the same path.

use std::io;

use rustc_hash::FxHashMap;

use crate::raw::collective::{Blocks, Collective};
use crate::raw::{Call, Element, Region};
use crate::{Comm, Error, ErrorKind, Result};

/// On one node, writes to a file take turns in the kernel. Two aggregators let one collect while the other
/// writes; more only mean smaller messages.
const AGGREGATORS_PER_NODE: usize = 2;
/// The most words that a rank brings to an exchange. All records have one size, so that ranks in
/// different calls still meet, and can say which calls those are.
const WORDS: usize = 7;
/// Room for a message that holds the longest path.
const MESSAGE_BYTES: usize = 6000;

#[derive(Clone, Copy)]
pub(super) enum Step {
    Open,
    Close,
    SetSize,
    Preallocate,
    Sync,
    SetHints,
    SetAtomic,
    SetView,
    SeekShared,
    ReadAll,
    WriteAll,
    ReadOrdered,
    WriteOrdered,
}

const STEP_NAMES: [&str; 13] = [
    "open",
    "close",
    "set_size",
    "preallocate",
    "sync",
    "set_hints",
    "set_atomicity",
    "set_view",
    "seek_shared",
    "read_all",
    "write_all",
    "read_ordered",
    "write_ordered",
];

/// The ranks that have a file open.
pub(super) struct Team {
    /// A duplicate, so that the file's messages never meet the user's.
    pub comm: Comm,
    /// The ranks in the order in which they become aggregators: each node's first, then each node's second, ...
    pub candidates: Vec<usize>,
    pub default_aggregators: usize,
}

impl Team {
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
        Self {
            candidates: places.into_iter().map(|(_, rank)| rank).collect(),
            default_aggregators,
            comm,
        }
    }

    /// Whether this is the rank that acts for all.
    pub fn leads(&self) -> bool {
        self.comm.rank() == 0
    }

    /// Gives every rank the words of every rank, or else the error of the first rank that brought one.
    pub fn exchange<const N: usize>(
        &self,
        step: Step,
        mine: Result<[u64; N]>,
        call: Call,
    ) -> Result<Vec<[u64; N]>> {
        let mut record = [0u64; 1 + WORDS];
        record[0] = (step as u64) << 1 | u64::from(mine.is_err());
        if let Ok(words) = &mine {
            record[1..=N].copy_from_slice(words);
        }
        let mut records = vec![[0u64; 1 + WORDS]; self.comm.size()];
        let gather = Collective::Allgather {
            send: Some(Region::of(&record)),
            recv: Blocks::Even(Region::of_mut(&mut records)),
        };
        // SAFETY: both buffers outlive this blocking call.
        unsafe { self.comm.run_collective(gather, Element::BYTES, call) }?;

        let name = |rank: usize| {
            *STEP_NAMES.get((records[rank][0] >> 1) as usize).unwrap_or(&"another call")
        };
        if let Some(other) = (1..records.len()).find(|&rank| name(rank) != name(0)) {
            let message = format!(
                "rank 0 called {} on a file, but rank {other} called {}",
                name(0),
                name(other)
            );
            return Err(Error::new(ErrorKind::CollectiveMismatch, message));
        }
        match records.iter().position(|record| record[0] & 1 != 0) {
            Some(culprit) => Err(self.spread(step, culprit, mine.err(), call)?),
            None => Ok(records
                .iter()
                .map(|record| std::array::from_fn(|word| record[1 + word]))
                .collect()),
        }
    }

    /// A barrier that fails everywhere if any rank brings an error.
    pub fn confirm(&self, step: Step, mine: Result<()>, call: Call) -> Result<()> {
        self.exchange(step, mine.map(|()| []), call).map(drop)
    }

    /// Like [`confirm`](Self::confirm), and passes this rank's value through.
    pub fn conclude<T>(&self, step: Step, mine: Result<T>, call: Call) -> Result<T> {
        self.confirm(step, mine.as_ref().map(drop).map_err(Error::clone), call)?;
        mine
    }

    /// Like [`confirm`](Self::confirm), and also fails unless all ranks bring the same words.
    pub fn require_same<const N: usize>(
        &self,
        step: Step,
        what: &str,
        mine: Result<[u64; N]>,
        call: Call,
    ) -> Result<()> {
        all_same(step, what, self.exchange(step, mine, call)?.into_iter())
    }

    /// Runs `act` on rank 0, and gives every rank its outcome.
    pub fn led(&self, step: Step, call: Call, act: impl FnOnce() -> Result<u64>) -> Result<u64> {
        let mine = if self.leads() { act() } else { Ok(0) };
        Ok(self.exchange(step, mine.map(|word| [word]), call)?[0][0])
    }

    /// The error of `culprit`, on every rank.
    fn spread(&self, step: Step, culprit: usize, mine: Option<Error>, call: Call) -> Result<Error> {
        let mut buffer = vec![0u8; MESSAGE_BYTES + 64];
        if let Some(error) = mine {
            let mut text = error.to_string();
            text.truncate(text.floor_char_boundary(MESSAGE_BYTES));
            let index = portable_kinds().position(|kind| kind == error.kind());
            postcard::to_slice(&(index, error.world_rank(), text), &mut buffer)
                .expect("the buffer has room for it");
        }
        let bcast = Collective::Bcast { buffer: Region::of_mut(&mut buffer), root: culprit };
        // SAFETY: the buffer outlives this blocking call.
        unsafe { self.comm.run_collective(bcast, Element::BYTES, call) }?;

        let (index, blamed, text): (Option<usize>, Option<usize>, &str) = postcard::from_bytes(
            &buffer,
        )
        .unwrap_or((None, None, "its error did not arrive intact"));
        let kind = index
            .and_then(|index| portable_kinds().nth(index))
            .unwrap_or(ErrorKind::Io(io::ErrorKind::Other));
        let world_rank = self.comm.group().world_rank(culprit);
        let (step, node) = (STEP_NAMES[step as usize], self.comm.node_name(world_rank));
        let message = format!("{step} failed on rank {world_rank} (node {node}): {text}");
        Ok(Error::new(kind, message).blaming(blamed.unwrap_or(world_rank)))
    }
}

/// Fails unless every rank's value is rank 0's.
pub(super) fn all_same<T: PartialEq>(
    step: Step,
    what: &str,
    mut values: impl Iterator<Item = T>,
) -> Result<()> {
    let first = values.next();
    let Some(index) = values.position(|value| Some(value) != first) else { return Ok(()) };
    let (step, rank) = (STEP_NAMES[step as usize], index + 1);
    let message = format!(
        "{step} needs the same {what} on every rank, but rank {rank}'s differs from rank 0's"
    );
    Err(Error::new(ErrorKind::CollectiveMismatch, message))
}

/// The kinds that a file call can fail with, in an order that every process agrees on.
fn portable_kinds() -> impl Iterator<Item = ErrorKind> {
    use ErrorKind::{Closed, InvalidArgument, InvalidCount, LimitExceeded, Protocol, RankLost};
    let of_the_system = (1..=rankwire_sys::file::MAX_ERRNO)
        .map(|code| ErrorKind::Io(io::Error::from_raw_os_error(code).kind()));
    [InvalidArgument, InvalidCount, LimitExceeded, RankLost, Closed, Protocol]
        .into_iter()
        .chain(of_the_system)
}
