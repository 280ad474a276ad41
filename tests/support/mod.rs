//! What the whole-system tests share: the built command under a deadline, and test code run as the ranks of a job.

#![allow(dead_code, unused_imports, reason = "each test binary uses its own part")]

mod placement;
mod process;
mod program;

pub use placement::{
    Placement, Ranks, assert_error, engine_local, engine_program, program, within_deadline,
};
pub use process::{
    DEADLINE, Finished, RANKWIRE, Run, Running, free_port, is_alive, rankwire, wait_until,
};
pub use program::{Program, raw_program};
