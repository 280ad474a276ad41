//! Who runs the protocol, and when: one lock, the threads that wait under it, and the helper thread.
//!
//! Whichever thread holds the lock makes progress: an application thread while one waits in the library, and the helper
//! thread otherwise. User code and file calls never run under the lock.

mod blocked;
mod callers;
mod core_spreader;
mod counter;
mod cpu_ledger;
mod descriptors;
mod drain_delay;
mod driver;
mod engine;
mod funnel;
mod futures;
mod helper;
mod launcher;
mod leave;
mod lock;
mod node_cpus;
mod report;
mod run_task;
mod short_cuts;
mod task_port;
mod tasks;
#[cfg(test)]
mod tests;
mod wait;
mod wait_policy;
mod wakeups;

pub(crate) use blocked::{Awaited, Describe, Wait};
pub use counter::Counter;
pub(crate) use engine::{Engine, EngineGuard, Host, Supervisor};
pub(crate) use helper::Worker;
pub(crate) use node_cpus::note_cpus_of_tasks;
pub use report::Statistics;
pub(crate) use short_cuts::DirectReceive;
pub(crate) use task_port::{TaskPort, Ticket};
pub(crate) use tasks::{Step, Task};
