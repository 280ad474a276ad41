//! The `rankwire` command. Each subcommand is a module with its `Args` and a `main` that takes them.

mod adopt;
mod alias;
mod backtrace;
mod bench;
mod cc;
mod cluster_client;
mod completions;
mod daemon;
mod doctor;
mod down;
mod failure;
mod init;
mod insight;
mod kill;
mod logs;
mod mpiexec;
mod parallel;
mod prefix;
mod remote;
mod run;
mod status;
mod top;
mod up;
mod why;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use rankwire_sys::limits::{ExplainingAllocator, prepare_command};

/// MPI-style message passing: launch, operate and inspect jobs
#[derive(Parser)]
#[command(name = "rankwire", bin_name = "rankwire", version, max_term_width = 100)]
#[command(after_help = "Example:\n  rankwire run -n 4 ./app input.dat")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run a program as the ranks of a job
    Run(Box<run::Args>),
    /// Run a program, given the command line of another library's launcher
    #[command(hide = true)]
    Mpiexec(mpiexec::Args),
    /// Serve one node of a cluster file, in the foreground
    Daemon(daemon::Args),
    /// Write cluster.toml and cluster.key for a list of hosts
    Init(init::Args),
    /// Start a daemon on every node of the cluster file, over ssh
    Up(up::Args),
    /// Stop the daemon on every node, which ends their jobs
    Down(down::Args),
    /// Show the nodes, their versions, their jobs and the links between them
    Status(status::Args),
    /// End a job
    Kill(kill::Args),
    /// Print the latest lines of the daemons' logs, also of daemons that have died
    Logs(logs::Args),
    /// Check every node and every pair of nodes, and say how to mend what is wrong
    Doctor(doctor::Args),
    /// Do one task for a `rankwire` on another machine
    #[command(hide = true)]
    Agent,
    /// Be the daemon of a job, as a task of PBS, Grid Engine or LSF
    #[command(hide = true)]
    TaskDaemon(remote::task_daemon::Args),
    /// Be the launcher of a program that was started on its own
    #[command(hide = true)]
    Adopt(adopt::Args),
    /// Be a daemon or the launcher of the tasks that srun has started
    #[command(hide = true)]
    Tasks(remote::tasks::Args),
    /// Print the frames of a rank that has crashed
    #[command(hide = true)]
    Backtrace(backtrace::Args),
    /// Time messages, collectives and file writes
    Bench(bench::Args),
    /// Show what each rank of a running job waits for
    Why(why::Args),
    /// Watch nodes, jobs and ranks: their rates, their queues and what they wait for
    Top(top::Args),
    /// Compile a C program against Rankwire's MPI library
    Cc(cc::Args),
    /// Compile a C++ program against Rankwire's MPI library
    #[command(name = "c++")]
    Cxx(cc::Args),
    /// Compile a Fortran program against Rankwire's MPI library
    Fortran(cc::Args),
    /// Print a script that completes this command's words in a shell
    Completions(completions::Args),
}

#[global_allocator]
static ALLOCATOR: ExplainingAllocator = ExplainingAllocator;

fn main() -> ExitCode {
    prepare_command();
    let Cli { command } = Cli::parse_from(run::respell(alias::expand(std::env::args_os())));
    dispatch(command).unwrap_or_else(|failure| {
        failure.report();
        ExitCode::FAILURE
    })
}

/// The subcommands that return early choose their own exit code.
fn dispatch(command: Command) -> failure::Result<ExitCode> {
    match command {
        Command::Run(args) => return run::main(*args),
        Command::Mpiexec(args) => return mpiexec::main(args),
        Command::Up(args) => return up::main(args),
        Command::Down(args) => return down::main(args),
        Command::Status(args) => return status::main(args),
        Command::Logs(args) => return logs::main(args),
        Command::Agent => return remote::agent::main(),
        Command::Adopt(args) => return adopt::main(args),
        Command::Tasks(args) => return remote::tasks::main(args),
        Command::Bench(args) => return bench::main(args),
        Command::Backtrace(args) => backtrace::main(args)?,
        Command::TaskDaemon(args) => remote::task_daemon::main(args)?,
        Command::Daemon(args) => daemon::main(args)?,
        Command::Init(args) => init::main(args)?,
        Command::Kill(args) => kill::main(args)?,
        Command::Doctor(args) => doctor::main(args)?,
        Command::Why(args) => why::main(args)?,
        Command::Top(args) => top::main(args)?,
        Command::Cc(args) => cc::main(cc::Language::C, args)?,
        Command::Cxx(args) => cc::main(cc::Language::Cxx, args)?,
        Command::Fortran(args) => cc::main(cc::Language::Fortran, args)?,
        Command::Completions(args) => completions::main(args)?,
    }
    Ok(ExitCode::SUCCESS)
}
