//! `mpiexec` and `mpirun`: reads the command lines of Open MPI, MPICH's Hydra and Intel MPI, and runs the job as `run`.
//!
//! [`options`] says what becomes of each option. [`parse`] applies them to a [`CommandLine`], which is then turned into
//! the arguments of `run`. An option that is not in the table is one of `run`'s own.

mod command_line;
mod config_file;
mod environment;
mod hosts;
mod mapping;
mod mca;
mod options;
mod output;
mod parse;
mod rank_file;
mod runtime;
mod values;

use std::ffi::OsString;
use std::io::Write;
use std::process::ExitCode;

use clap::CommandFactory;

use self::command_line::{CommandLine, Question};
use crate::failure::{Failure, Result};
use crate::run;

/// What clap exits with when a command line is wrong.
const USAGE_CODE: u8 = 2;

#[derive(clap::Args)]
pub struct Args {
    #[arg(last = true)]
    words: Vec<OsString>,
}

pub fn main(args: Args) -> Result<ExitCode> {
    let job = match parse::command_line(args.words) {
        Ok(CommandLine { question: Some(question), .. }) => return answer(question),
        request => request.and_then(CommandLine::into_job),
    };
    let Ok((args, programs)) = job.inspect_err(Failure::report) else {
        return Ok(USAGE_CODE.into());
    };
    run::start(args, programs)
}

fn answer(question: Question) -> Result<ExitCode> {
    let text = match question {
        // Build systems tell one launcher from another by this.
        Question::Version => crate::Cli::command().render_version(),
        Question::Help => {
            let usage =
                "mpiexec [OPTIONS] PROGRAM [ARGUMENT]... [: [OPTIONS] PROGRAM [ARGUMENT]...]...";
            let command = run::Args::command().about("Run a program as the ranks of a job");
            // Here these two words keep the meaning that other launchers give them.
            let hide =
                |command: clap::Command, name| command.mut_arg(name, |option| option.hide(true));
            let command = ["debug", "profile"].into_iter().fold(command, hide);
            command.override_usage(usage).after_help(options::help()).render_help().to_string()
        }
    };
    // A reader such as `head` may have had enough.
    let _ = std::io::stdout().write_all(text.as_bytes());
    Ok(ExitCode::SUCCESS)
}
