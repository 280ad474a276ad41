//! From a list of hosts to running daemons, with scripts that stand in for `ssh` and the schedulers.

#[path = "../support/mod.rs"]
mod support;

mod doctor;
mod encrypt;
#[allow(dead_code, reason = "these tests need only a part of the launch tests' fixtures")]
#[path = "../launch/fixtures.rs"]
mod fixtures;
mod host_names;
mod init;
mod join;
mod operate;
mod per_job;
mod schedulers;
mod scratch;
mod slurm;
mod spawning;
mod srun_tasks;
