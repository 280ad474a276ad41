//! The workloads, and how a name such as `latency-64k` sizes one.

use super::harness::Bench;
use super::{collective, pair};
use crate::failure::{Result, failure};

use WorkloadKind::{Blocks, File, Pair, Queue, Single, Wait, Whole};

pub const KIB: usize = 1 << 10;
pub const MIB: usize = 1 << 20;
const LARGEST_SIZE: usize = 1 << 40;

/// Times one round on this rank, given the case's size and its repetitions.
type Round = fn(&mut Bench, usize, usize) -> Result<f64>;

pub struct Benchmark {
    name: &'static str,
    pub unit: &'static str,
    pub meaning: &'static str,
    pub round: Round,
    kind: WorkloadKind,
}

#[derive(Clone, Copy)]
enum WorkloadKind {
    /// Ranks 0 and 1 exchange messages of the given size, this many at a time.
    Pair(fn(usize) -> usize),
    /// One message of the given size, once a round.
    Single,
    /// Ranks 0 and 1 handle the given number of messages, once a round.
    Queue,
    /// A wait of the given number of milliseconds.
    Wait,
    /// A collective call on the given size.
    Whole,
    /// A collective call with a block of the given size for each rank.
    Blocks,
    /// A file written in blocks of the given size. In place of repetitions it takes the file's size.
    File,
}

const fn workload(
    name: &'static str,
    unit: &'static str,
    meaning: &'static str,
    round: Round,
    kind: WorkloadKind,
) -> Benchmark {
    Benchmark { name, unit, meaning, round, kind }
}

#[rustfmt::skip]
static WORKLOADS: [Benchmark; 11] = [
    workload("latency", "us", "half a round trip", pair::latency, Pair(|_| 1)),
    workload("rate", "M/s", "messages, 64 in flight", pair::rate, Pair(|_| pair::RATE_WINDOW)),
    workload("bandwidth", "GB/s", "bytes, up to 8 messages in flight", pair::bandwidth, Pair(pair::bandwidth_window)),
    workload("overlap", "us", "left to wait after 50 ms outside the library", pair::overlap, Single),
    workload("match", "us", "a receive, last of the waiting messages first", pair::matching, Queue),
    workload("waitany", "us", "a completion, out of a RequestSet", pair::waitany, Queue),
    workload("idle", "%", "of a core, used by a rank that waits", pair::idle, Wait),
    workload("allreduce", "us", "a sum of doubles", collective::allreduce, Whole),
    workload("bcast", "us", "a broadcast, from each root in turn", collective::bcast, Whole),
    workload("alltoall", "us", "a block from each rank to each", collective::alltoall, Blocks),
    workload("write-all", "GB/s", "a collective write of interleaved blocks", collective::write_all, File),
];

/// The cases on which Rankwire is compared with other libraries: name, size and repetitions.
const STANDARD: [(&str, usize, usize); 15] = [
    ("latency-8", 8, 4000),
    ("latency-1k", KIB, 2000),
    ("latency-64k", 64 * KIB, 300),
    ("rate-8", 8, 200),
    ("bandwidth-4m", 4 * MIB, 4),
    ("overlap-16m", 16 * MIB, 1),
    ("match-10k", 10_000, 1),
    ("waitany-10k", 10_000, 1),
    ("idle-cpu", 100, 1),
    ("allreduce-8", 8, 300),
    ("allreduce-1m", MIB, 10),
    ("bcast-1m", MIB, 16),
    ("alltoall-4k", 4 * KIB, 100),
    ("write-all-36", 36, 8 * MIB),
    ("write-all-4k", 4 * KIB, 64 * MIB),
];

pub fn help() -> String {
    let names: Vec<&str> = STANDARD.iter().map(|(name, ..)| *name).collect();
    format!(
        "Standard cases: {}

Each takes other sizes, as in latency-256 or bandwidth-1g: bytes, or for match and waitany a number of messages. \
write-all-4k-1g also sets the size of the file, which is made in the working directory and removed. \
The case `nothing` only joins the job and leaves it.

A figure is the median of 5 rounds, after one to warm up. Every case checks the data that it receives.

Examples:
  rankwire bench
  rankwire bench -n 2 --local-nodes 2 --plain latency-8 bandwidth-64k",
        names.join(" ")
    )
}

pub struct Case {
    pub name: String,
    pub workload: &'static Benchmark,
    pub size: usize,
    pub repetitions: usize,
}

impl Case {
    pub fn standard() -> impl Iterator<Item = Self> {
        STANDARD.iter().filter_map(|(name, ..)| Self::parse(name))
    }

    pub fn named(name: &str) -> Result<Self> {
        Self::parse(name).ok_or_else(|| {
            failure!("no case is named {name:?}").hint("`rankwire bench --help` lists them")
        })
    }

    fn parse(name: &str) -> Option<Self> {
        let (workload, sizes) = WORKLOADS.iter().find_map(|workload| {
            Some((workload, name.strip_prefix(workload.name)?.strip_prefix('-')?))
        })?;
        if let Some(&(_, size, repetitions)) = STANDARD.iter().find(|(it, ..)| *it == name) {
            return Some(Self { name: name.to_owned(), workload, size, repetitions });
        }
        let bytes = parse_size(sizes, KIB);
        let (size, repetitions) = match workload.kind {
            Queue => (parse_size(sizes, 1000).filter(|&tags| i32::try_from(tags).is_ok())?, 1),
            Wait => return None,
            Single => (bytes?, 1),
            File => {
                let (block, file) = sizes.split_once('-').unwrap_or((sizes, "64m"));
                (parse_size(block, KIB)?, parse_size(file, KIB)?)
            }
            Pair(window) => (bytes?, (32 * MIB / bytes?).clamp(2, 4000).div_ceil(window(bytes?))),
            Whole | Blocks => (bytes?, (16 * MIB / bytes?).clamp(2, 300)),
        };
        Some(Self { name: name.to_owned(), workload, size, repetitions })
    }

    pub fn fewest_ranks(&self) -> usize {
        if matches!(self.workload.kind, Whole | Blocks | File) { 1 } else { 2 }
    }

    /// How many bytes each of a rank's two buffers must hold.
    pub fn buffer_bytes(&self, ranks: usize) -> usize {
        match self.workload.kind {
            Pair(window) => self.size * window(self.size),
            Single | Wait | Whole => self.size,
            Queue => self.size * size_of::<i32>(),
            Blocks => self.size * ranks,
            File => (self.repetitions / ranks).max(self.size * ranks),
        }
    }
}

/// A positive number, with `k`, `m` or `g` for the first three powers of `kilo`.
fn parse_size(text: &str, kilo: usize) -> Option<usize> {
    let suffixed = (1..)
        .zip(['k', 'm', 'g'])
        .find_map(|(power, suffix)| Some((text.strip_suffix(suffix)?, power)));
    let (digits, power) = suffixed.unwrap_or((text, 0));
    let size = digits.parse::<usize>().ok()?.checked_mul(kilo.pow(power))?;
    (1..=LARGEST_SIZE).contains(&size).then_some(size)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn suffixes_are_binary_for_bytes_and_decimal_for_messages() {
        let size = |name| Case::named(name).unwrap().size;
        assert_eq!(
            [size("latency-2k"), size("bandwidth-1g"), size("match-100k")],
            [2048, 1 << 30, 100_000]
        );
        assert_eq!(Case::named("write-all-1k-100m").unwrap().repetitions, 100 * MIB);
    }

    #[test]
    fn sizes_that_cannot_run_are_refused() {
        for name in [
            "latency",
            "latency-0",
            "latency-k",
            "latency-9999999999g",
            "match-3g",
            "idle-5",
            "speed-8",
        ] {
            assert!(Case::named(name).is_err(), "{name}");
        }
    }
}
