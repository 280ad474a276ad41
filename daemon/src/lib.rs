//! The node daemon, the cluster file, and the protocol that commands speak to daemons.

pub mod channel;
mod closing;
pub mod cluster;
mod control;
pub mod inspect;
mod journal;
pub mod key_file;
pub mod mailbox;
pub mod network;
pub mod process;
pub mod protocol;
mod scheduler;
pub mod staging;

pub use control::{Daemon, DaemonConfig, command_text};
pub use journal::Journal;
pub use scheduler::{NodeEnvironment, SCHEDULER_SIGNALS, SchedulerHabits};
