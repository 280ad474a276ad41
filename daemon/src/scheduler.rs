//! What a daemon for one job must know of the batch scheduler that it runs under.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};

use libc::{SIGALRM, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU};
use serde::{Deserialize, Serialize};

/// The signals that users have a scheduler send to their jobs, and that would end a process which did not catch them.
pub const SCHEDULER_SIGNALS: [i32; 8] =
    [SIGTERM, SIGUSR1, SIGUSR2, SIGINT, SIGHUP, SIGQUIT, SIGALRM, SIGXCPU];

/// How a scheduler treats a job's processes. Under any scheduler, a daemon takes its signals to be meant for the ranks.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct SchedulerHabits {
    /// Whether it is known to signal the ranks along with the daemon, and to kill them some time after a SIGTERM, even
    /// if the launcher has gone. If not, the daemon does both.
    pub reaches_ranks: bool,
}

/// What ranks get from their node in place of the launcher's variables.
#[derive(Clone, Debug, Default)]
pub struct NodeEnvironment {
    /// `None` removes a variable.
    pub variables: Vec<(OsString, Option<OsString>)>,
    /// The scheduler's names for a process's index in its job and on its node, and for that node's index.
    pub place_variables: Option<[&'static str; 3]>,
}

impl NodeEnvironment {
    pub(crate) fn apply<'a>(
        &'a self,
        environment: &mut BTreeMap<&'a OsStr, OsString>,
        place: [usize; 3],
    ) {
        for (name, value) in &self.variables {
            match value {
                Some(value) => environment.insert(name, value.clone()),
                None => environment.remove(name.as_os_str()),
            };
        }
        let names = self.place_variables.into_iter().flatten().map(OsStr::new);
        environment.extend(names.zip(place.map(|it| it.to_string().into())));
    }
}
