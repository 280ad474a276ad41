//! Which CPUs a thread may run on. A CPU is one hardware thread.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::OnceLock;
use std::{fmt, io};

use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

/// One more than the highest number that a CPU can have.
pub const MAX_CPUS: u32 = CpuSet::MAX_CPU as u32;

/// An affinity mask. It is displayed as the kernel and `taskset` write it: `0-3,8`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CpuMask(CpuSet);

static MASK_AT_LOAD: OnceLock<Option<CpuMask>> = OnceLock::new();

#[used]
// SAFETY: the section holds pointers to C functions, which the loader calls once.
#[unsafe(link_section = ".init_array")]
static RECORD_MASK_AT_LOAD: extern "C" fn() = {
    extern "C" fn record() {
        MASK_AT_LOAD.get_or_init(|| CpuMask::of_this_thread().ok());
    }
    record
};

impl CpuMask {
    /// Numbers that no CPU can have are left out.
    pub fn of(cpus: &[u32]) -> Self {
        let mut set = CpuSet::new();
        cpus.iter().filter(|&&cpu| cpu < MAX_CPUS).for_each(|&cpu| set.set(cpu as usize));
        Self(set)
    }

    pub fn of_this_thread() -> io::Result<Self> {
        Ok(Self(sched_getaffinity(None)?))
    }

    /// The mask that the process had when this library was loaded, before the program could set one.
    pub fn at_load() -> Option<Self> {
        *MASK_AT_LOAD.get()?
    }

    pub fn of_parent_process() -> io::Result<Self> {
        Ok(Self(sched_getaffinity(rustix::process::getppid())?))
    }

    /// Makes this the calling thread's mask. The thread is on one of these CPUs when the call returns.
    pub fn apply(&self) -> io::Result<()> {
        Ok(sched_setaffinity(None, &self.0)?)
    }

    pub fn count(&self) -> usize {
        self.0.count() as usize
    }

    /// In ascending order.
    pub fn cpus(&self) -> Vec<u32> {
        (0..MAX_CPUS).filter(|&cpu| self.0.is_set(cpu as usize)).collect()
    }
}

impl fmt::Display for CpuMask {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let range = |run: &[u32]| match run {
            [first, .., last] => format!("{first}-{last}"),
            _ => run[0].to_string(),
        };
        let ranges: Vec<_> =
            self.cpus().chunk_by(|cpu, next| cpu + 1 == *next).map(range).collect();
        formatter.write_str(&ranges.join(","))
    }
}

/// The CPU that the calling thread is running on.
pub fn current_cpu() -> u32 {
    // SAFETY: the call has no precondition. It is glibc's, because rustix's crashes under valgrind.
    unsafe { libc::sched_getcpu().max(0) as u32 }
}

/// How many CPUs the core that the calling thread is running on has.
pub fn cpus_in_current_core() -> usize {
    let path =
        format!("/sys/devices/system/cpu/cpu{}/topology/thread_siblings_list", current_cpu());
    parse_cpu_list(&std::fs::read_to_string(path).unwrap_or_default()).map_or(1, |cpus| cpus.len())
}

/// Reads a list such as `0-3,8`, in its own order and without repeats.
pub fn parse_cpu_list(text: &str) -> Option<Vec<u32>> {
    let (mut cpus, mut seen) = (Vec::new(), BTreeSet::new());
    for range in text.split(',') {
        cpus.extend(parse_cpu_range(range)?.filter(|&cpu| seen.insert(cpu)));
    }
    Some(cpus)
}

/// Reads `0-3` or `8`. Gives `None` for a number that no CPU can have.
pub fn parse_cpu_range(text: &str) -> Option<RangeInclusive<u32>> {
    let number = |text: &str| text.trim().parse().ok().filter(|&cpu| cpu < MAX_CPUS);
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    Some(number(first)?..=number(last)?).filter(|range| !range.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_keeps_its_order_and_a_wrong_one_is_refused() {
        assert_eq!(parse_cpu_list("8, 1-3,2\n"), Some(vec![8, 1, 2, 3]));
        for wrong in ["", "1,", "3-1", "0-4000000000", "a"] {
            assert_eq!(parse_cpu_list(wrong), None, "{wrong}");
        }
    }
}
