//! `rankwire run` and `rankwire daemon`, with real processes and sockets.

mod binding;
mod blame;
mod command_line;
mod crashes;
mod descriptors;
mod ending;
mod fixtures;
mod footprint;
mod joining;
mod limits;
mod mpiexec;
mod mpiexec_files;
mod mpiexec_streams;
mod output;
mod ports;
mod size_limits;
mod spawn_failures;
mod spawning;
mod standing;
mod strays;
#[path = "../support/mod.rs"]
mod support;
mod terminal;
mod wrappers;
