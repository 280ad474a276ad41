//! `rankwire tasks`: the daemons and the launcher that the tasks of `srun --mpi=pmi2` start for themselves.
//!
//! [`rankwire_device::tasks`] has the steps.

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::os::fd::AsFd;
use std::process::ExitCode;

use clap::parser::ValueSource;
use clap::{CommandFactory, FromArgMatches};
use rankwire_daemon::Daemon;
use rankwire_daemon::cluster::NodeConfig;
use rankwire_daemon::protocol::{Adopted, InputReaders};
use rankwire_device::PROTOCOL_VERSION;
use rankwire_device::tasks::{
    self, Answer, DaemonOrder, LaunchOrder, TaskNode, ranks_on_this_node,
};
use rankwire_link::RELEASE;
use rankwire_sys::affinity::CpuMask;
use uuid::Uuid;

use super::variable;
use crate::daemon::config_for_one_job;
use crate::failure::{ErrorContext, Result, failure};
use crate::remote::agent::parse_key;
use crate::remote::listen::Listen;
use crate::remote::node_variables::NodeVariables;
use crate::run::{self, Adoption};

/// Holds options of `run`, since `srun` has no place for them.
const OPTIONS_VARIABLE: &str = "RANKWIRE_SRUN_OPTIONS";
/// Those that do not concern the starting of ranks, their streams or their signals, which are all `srun`'s.
const ALLOWED_OPTIONS: [&str; 11] = [
    "encrypt",
    "interface",
    "port",
    "keep-going",
    "with-ft",
    "require",
    "strict",
    "universe-size",
    "trace",
    "stats",
    "no-deadlock-check",
];

#[derive(clap::Args)]
pub struct Args {
    role: Role,
    /// The protocol version of the task's library
    version: u32,
    /// The program and its arguments, for display
    #[arg(required = true, last = true)]
    words: Vec<OsString>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Role {
    Daemon,
    Launcher,
}

pub fn main(Args { role, version, words }: Args) -> Result<ExitCode> {
    // SAFETY: the command has only read its arguments so far.
    unsafe { rankwire_sys::descriptor::close_inherited() }?;
    let task = File::from(io::stdin().as_fd().try_clone_to_owned()?);
    let outcome = run_options(version, words).and_then(|args| match role {
        Role::Daemon => serve(&task, &args),
        Role::Launcher => launch(&task, args),
    });
    // A task that still waits for an answer shares the failure with all the others. A later one is printed.
    outcome.or_else(|failure| match tasks::send(&task, &Answer::<()>::Err(failure.to_string())) {
        Ok(()) => Ok(ExitCode::FAILURE),
        Err(_) => Err(failure),
    })
}

fn run_options(version: u32, words: Vec<OsString>) -> Result<run::Args> {
    if version != PROTOCOL_VERSION {
        return Err(failure!("this program speaks protocol version {version}, and the command `rankwire` version {PROTOCOL_VERSION}")
            .hint(format!("build it with the same release of Rankwire as the command, which is {RELEASE}")));
    }
    let text = variable(OPTIONS_VARIABLE).unwrap_or_default();
    let options =
        shlex::split(&text).ok_or_else(|| failure!("{OPTIONS_VARIABLE} has an unclosed quote"))?;
    let line = options.into_iter().chain(["--verbatim".into(), "--".into()]).map(OsString::from);
    let command = run::Args::command();
    let wrong = |error: clap::Error| {
        let cause = error.to_string();
        let cause = cause.lines().next().unwrap_or_default().trim_start_matches("error: ");
        failure!("{OPTIONS_VARIABLE} is wrong: {cause}")
    };
    let matches = command.clone().try_get_matches_from(line.chain(words.clone())).map_err(wrong)?;
    let is_given = |option: &&clap::Arg| {
        matches.value_source(option.get_id().as_str()) == Some(ValueSource::CommandLine)
    };
    let mut given = command.get_arguments().filter(is_given).filter_map(clap::Arg::get_long);
    let refused = given.find(|name| *name != "verbatim" && !ALLOWED_OPTIONS.contains(name));
    let has_stray_word = matches.get_raw("words").map(Iterator::count) != Some(words.len());
    let what = refused.map(|name| format!("--{name}"));
    match what.or(has_stray_word.then(|| "a word that is no option".into())) {
        Some(what) => {
            Err(failure!("{OPTIONS_VARIABLE} has {what}, which means nothing under srun")
                .hint(format!("it takes --{}", ALLOWED_OPTIONS.join(", --"))))
        }
        None => run::Args::from_arg_matches(&matches).map_err(wrong),
    }
}

fn serve(task: &File, args: &run::Args) -> Result<ExitCode> {
    let name =
        variable("SLURMD_NODENAME").ok_or_else(|| failure!("srun set no SLURMD_NODENAME"))?;
    let ranks = ranks_on_this_node().ok_or_else(|| failure!("srun set no SLURM_GTIDS"))?;
    let one_machine = super::number("PMI_SIZE") == Some(ranks.len());
    let listener = Listen { one_machine, ..args.remote.listen() }.bind(&name)?;
    let node = TaskNode { name: name.clone(), address: listener.local_addr()?, ranks };
    tasks::send(task, &Answer::Ok(node))?;
    // The task hangs up if another node has failed, and reports that itself.
    let Ok(DaemonOrder { key, cpus }) = tasks::receive(task) else { return Ok(ExitCode::FAILURE) };
    use_cpus(&cpus)?;
    let mut config = config_for_one_job(name, parse_key(&key)?, listener, args.remote.encrypt)?;
    // For the ranks that the job may spawn here.
    config.environment = NodeVariables::OfSlurmStep {
        exported: std::env::vars_os().collect(),
        keeps_devices: false,
    }
    .read();
    let daemon = Daemon::new(config)?;
    tasks::send(task, &Answer::Ok(daemon.socket_name()))?;
    daemon.run()?;
    Ok(ExitCode::SUCCESS)
}

fn launch(task: &File, mut args: run::Args) -> Result<ExitCode> {
    let LaunchOrder { key, cpus, nodes } = tasks::receive(task)?;
    use_cpus(&cpus)?;
    let mut places: Vec<(u32, u32)> = (0..)
        .zip(&nodes)
        .flat_map(|(index, node)| node.ranks.iter().map(move |&rank| (rank, index)))
        .collect();
    places.sort_unstable();
    args.extras.node_of_rank = Some(places.into_iter().map(|(_, node)| node).collect());
    args.extras.adoption = Some(Adoption { job: Uuid::new_v4(), ranks: Adopted::Tasks });
    args.extras.readers = InputReaders::None;
    let configure = |TaskNode { name, address, ranks }| NodeConfig {
        name,
        address: address.into(),
        slots: Some(ranks.len() as u32),
        login: None,
    };
    run::watch_tasks(args, parse_key(&key)?, nodes.into_iter().map(configure).collect())
}

/// Leaves the one task's CPUs that this process has inherited, for those of all the node's tasks.
fn use_cpus(cpus: &[u32]) -> Result<()> {
    CpuMask::of(cpus).apply().context("cannot use the CPUs of this node's tasks")
}
