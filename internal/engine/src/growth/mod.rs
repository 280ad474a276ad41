//! Making a job grow: spawning worlds, and connecting groups through ports.
//!
//! The launcher starts the processes and has the daemons introduce them. What is left for the ranks is to agree on a
//! context and on the other group, as for any intercommunicator.

mod adoption;
mod join;
mod names;
mod port;
mod spawn;

pub(crate) use adoption::find_command;
pub use port::PortName;
pub use rankwire_device::growth::SpawnedProgram;
pub use spawn::Family;
