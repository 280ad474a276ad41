//! `rankwire adopt`: the launcher that a program on its own starts when it first spawns. That program is rank 0.

use std::ffi::OsString;
use std::process::ExitCode;

use clap::Parser;
use rankwire_daemon::protocol::{Adopted, InputReaders};
use uuid::Uuid;

use crate::failure::Result;
use crate::run::{self, Adoption};

#[derive(clap::Args)]
pub struct Args {
    /// The id that the program's job has had so far
    job: Uuid,
    pid: u32,
    /// The program's descriptor of its shared memory
    memory: u32,
    /// The program and its arguments, for display
    #[arg(required = true, last = true)]
    words: Vec<OsString>,
}

pub fn main(Args { job, pid, memory, words }: Args) -> Result<ExitCode> {
    // SAFETY: the command has only read its arguments so far.
    unsafe { rankwire_sys::descriptor::close_inherited() }?;
    let options = ["-n", "1", "--verbatim", "--"].map(OsString::from);
    let mut args = run::Args::parse_from(options.into_iter().chain(words));
    args.extras.adoption = Some(Adoption { job, ranks: Adopted::Program { pid, memory } });
    args.extras.readers = InputReaders::None;
    run::main(args)
}
