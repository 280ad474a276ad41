//! The resource limits that ranks take from their launcher, and not from their daemon.

use rustix::process::{Resource, Rlimit, getrlimit};
use serde::{Deserialize, Serialize};

/// Each resource, what it limits, and its letter for `ulimit`.
const FORWARDED: [(Resource, &str, char); 2] =
    [(Resource::Core, "core files", 'c'), (Resource::Stack, "stacks", 's')];

/// The soft limits on core files and stacks, in bytes. `None` is no limit.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct RankLimits([Option<u64>; FORWARDED.len()]);

impl RankLimits {
    pub fn of_this_process() -> RankLimits {
        RankLimits(FORWARDED.map(|(resource, ..)| getrlimit(resource).current))
    }

    /// As much of each as this process's hard limit allows.
    pub(crate) fn attainable(self) -> [(Resource, Rlimit); FORWARDED.len()] {
        std::array::from_fn(|index| {
            let resource = FORWARDED[index].0;
            let maximum = getrlimit(resource).maximum;
            let current = self.0[index].into_iter().chain(maximum).min();
            (resource, Rlimit { current, maximum })
        })
    }

    /// A warning for each limit that ranks on this node cannot have in full.
    pub(crate) fn shortfalls(self, node: &str) -> impl Iterator<Item = String> {
        let text = |limit: Option<u64>| {
            limit.map_or("unlimited".into(), |bytes| format!("{} KiB", bytes >> 10))
        };
        let limits = FORWARDED.into_iter().zip(self.0).zip(self.attainable());
        limits.filter(|((_, wanted), (_, given))| *wanted != given.current).map(
            move |(((_, what, letter), wanted), (_, given))| {
                format!(
                    "node {node} limits {what} to {}, and the launcher's limit is {}\n  \
                     raise the hard limit (`ulimit -H{letter}`) where its daemon starts",
                    text(given.current),
                    text(wanted)
                )
            },
        )
    }
}
