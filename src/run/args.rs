//! The command line of `rankwire run`, in its own spelling and in `mpiexec`'s.

use std::ffi::OsString;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use clap::error::{ContextKind, ContextValue};
use clap::{CommandFactory, Parser, ValueEnum, ValueHint, value_parser};
use rankwire_device::limits::{MAX_NODES, MAX_RANKS};
use rustix::thread::CpuSet;

use super::cargo::BuildOptions;
use super::extras::Extras;
use super::programs::Preparation;
use super::wrappers::WrapOptions;

pub const COLON_HINT: &str = "a `:` starts another program, unless `--` comes before the first";

const EXAMPLES: &str = "\
Examples:
  rankwire run -n 4 ./app input.dat
  rankwire run -n 4 --example wordcount -- README.md
  rankwire run -n 8 --config cluster.toml --stage ./app
  rankwire run -n 4 --debug 2 ./app
  rankwire run -n 1 ./manager : -n 7 ./worker";

#[derive(Parser)]
#[command(after_help = EXAMPLES, args_override_self = true)]
#[command(
    override_usage = "rankwire run [OPTIONS] PROGRAM [ARGUMENT]... [: -n N PROGRAM [ARGUMENT]...]..."
)]
pub struct Args {
    #[command(flatten)]
    pub(super) first: ProgramArgs,

    /// Copy the program to each node, for nodes that share no file system
    #[arg(long)]
    pub(super) stage: bool,

    /// Have a program built for MPICH load Rankwire's library instead
    #[arg(long)]
    pub(super) mpich_abi: bool,

    /// Run through the daemons of this cluster file
    #[arg(long, value_name = "FILE", help_heading = "Placement")]
    pub(super) config: Option<PathBuf>,

    /// Split the ranks over K daemons on this machine, which talk over loopback TCP
    #[arg(long, value_name = "K", conflicts_with = "config", help_heading = "Placement")]
    #[arg(value_parser = value_parser!(u32).range(1..=MAX_NODES as i64))]
    pub(super) local_nodes: Option<u32>,

    /// Give every node N slots
    #[arg(long, alias = "npernode", value_name = "N", help_heading = "Placement")]
    #[arg(value_parser = value_parser!(u32).range(1..=MAX_RANKS as i64))]
    pub ppn: Option<u32>,

    /// Fill one node's slots after another's, or deal ranks to the nodes in turn
    #[arg(long, value_enum, ignore_case = true, value_name = "UNIT", help_heading = "Placement")]
    #[arg(default_value = "slot")]
    pub map_by: MapBy,

    /// Keep each rank on cores of its own [default: none, or core with --cores-per-rank]
    #[arg(long, value_enum, ignore_case = true, value_name = "UNIT", help_heading = "Placement")]
    pub(super) bind_to: Option<BindTo>,

    /// Give each rank N cores, for the threads of rayon or OpenMP
    #[arg(long, value_name = "N", help_heading = "Placement")]
    #[arg(value_parser = value_parser!(u32).range(1..=CpuSet::MAX_CPU as i64))]
    pub cores_per_rank: Option<u32>,

    /// Tell programs that spawn that there is room for N ranks in all [default: all slots]
    #[arg(long, value_name = "N", env = "MPIEXEC_UNIVERSE_SIZE", help_heading = "Placement")]
    #[arg(value_parser = value_parser!(u32).range(1..=MAX_RANKS as i64))]
    pub(super) universe_size: Option<u32>,

    /// Print `RANK NODE` for each rank, and contact nobody
    #[arg(long, help_heading = "Placement")]
    pub(super) dry_run: bool,

    /// Start each line with `[RANK] `
    #[arg(long, help_heading = "Output")]
    pub(super) label: bool,

    /// Write each rank's output to DIR/rank-N.out and DIR/rank-N.err instead
    #[arg(long, value_name = "DIR", help_heading = "Output")]
    pub(super) output_dir: Option<PathBuf>,

    /// End the job after this many seconds, with exit code 124
    #[arg(long, value_name = "SECONDS", value_parser = seconds, help_heading = "Failures")]
    pub(super) timeout: Option<Duration>,

    /// Leave ranks this long between SIGTERM and SIGKILL [default: 1.5, or a scheduler's own time]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, help_heading = "Failures")]
    pub grace: Option<Duration>,

    /// Let the other ranks go on when one is lost
    #[arg(long, help_heading = "Failures")]
    keep_going: bool,

    /// As --keep-going, with the error classes and wildcard rules of MPI's fault-tolerance proposal
    #[arg(long, value_enum, ignore_case = true, value_name = "MODE", help_heading = "Failures")]
    pub(super) with_ft: Option<FaultTolerance>,

    /// Fail the job all the same if one of these ranks is lost, as in `0` or `0,4-7`
    #[arg(long, value_name = "RANKS", value_parser = rank_range, value_delimiter = ',')]
    #[arg(help_heading = "Failures")]
    pub(super) require: Vec<RangeInclusive<u32>>,

    /// Make every standard send synchronous, and report messages that nobody received
    #[arg(long, help_heading = "Failures")]
    pub(super) strict: bool,

    #[command(flatten)]
    pub(super) wrap: WrapOptions,

    #[command(flatten)]
    pub(super) monitor: crate::insight::MonitorOptions,

    /// Neither needs permission here, but existing scripts ask for it.
    #[arg(long, alias = "allow-run-as-root", hide = true)]
    oversubscribe: bool,

    #[command(flatten)]
    pub remote: crate::remote::HostOptions,

    #[arg(skip)]
    pub extras: Extras,
}

/// What each of a job's programs can have of its own.
#[derive(Clone, Parser)]
#[command(name = ":", about = None, long_about = None, no_binary_name = true, args_override_self = true)]
#[command(override_usage = "... : [OPTIONS] PROGRAM [ARGUMENT]...")]
pub struct ProgramArgs {
    /// How many ranks to start [default: all slots]
    #[arg(short = 'n', long = "np", alias = "n", value_name = "N")]
    #[arg(value_parser = value_parser!(u32).range(1..=MAX_RANKS as i64))]
    pub ranks: Option<u32>,

    /// Build this example with cargo, and run it
    #[arg(long, value_name = "NAME", group = "cargo_target")]
    pub example: Option<String>,

    /// Build this binary with cargo, and run it
    #[arg(long, value_name = "NAME", group = "cargo_target")]
    pub bin: Option<String>,

    #[command(flatten)]
    pub(super) build: BuildOptions,

    /// Set a variable for the ranks, which get the launcher's environment in any case
    #[arg(short = 'x', value_name = "VAR[=VALUE]")]
    pub exports: Vec<OsString>,

    /// The launcher's variables that the ranks do not get.
    #[arg(skip)]
    pub withheld: Vec<OsString>,

    /// Start the ranks in this directory
    #[arg(long, alias = "wd", value_name = "DIR")]
    pub wdir: Option<PathBuf>,

    /// Set by [`respell`] when `--` comes before the program, which makes a `:` an argument like any other.
    #[arg(long, hide = true)]
    verbatim: bool,

    /// The program and its arguments
    #[arg(value_name = "PROGRAM", trailing_var_arg = true, value_hint = ValueHint::CommandWithArguments)]
    pub words: Vec<OsString>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum MapBy {
    #[value(alias = "core")]
    Slot,
    Node,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum BindTo {
    Core,
    None,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum FaultTolerance {
    Ulfm,
    No,
}

pub(super) fn rank_range(text: &str) -> Result<RangeInclusive<u32>, &'static str> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let range =
        first.trim().parse().ok().zip(last.trim().parse().ok()).map(|(first, last)| first..=last);
    range.filter(|range| !range.is_empty()).ok_or("give ranks or ranges of them, as in `0,4-7`")
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let number = text.strip_suffix('s').unwrap_or(text).parse().ok();
    let number = number.filter(|number| (1e-3..1e9).contains(number));
    number.map(Duration::from_secs_f64).ok_or("give a number of seconds above zero")
}

impl Args {
    pub(super) fn preparation(&self) -> Preparation {
        Preparation { mpich_abi: self.mpich_abi, stage: self.stage }
    }

    pub(super) fn keeps_going(&self) -> bool {
        self.keep_going || self.with_ft == Some(FaultTolerance::Ulfm)
    }

    /// The job's programs, which `:` separates. Each has the first one's variables, and its directory by default.
    pub(super) fn programs(&self) -> Result<Vec<ProgramArgs>, clap::Error> {
        let mut programs = Vec::new();
        let mut program = self.first.clone();
        while let Some(at) =
            program.words.iter().position(|word| word == ":").filter(|_| !program.verbatim)
        {
            let rest = respell_options(program.words.drain(at..).skip(1), &ProgramArgs::command());
            let mut next = ProgramArgs::try_parse_from(rest).map_err(|mut error| {
                let hint = ContextValue::StyledStrs(vec![COLON_HINT.into()]);
                error.insert(ContextKind::Suggested, hint);
                error
            })?;
            next.exports.splice(..0, self.first.exports.iter().cloned());
            next.wdir = next.wdir.or(self.first.wdir.clone());
            programs.push(std::mem::replace(&mut program, next));
        }
        programs.push(program);
        Ok(programs)
    }
}

/// Rewrites a whole command line, if it is one of `run`, so that clap can read `mpiexec`'s spelling.
pub fn respell(mut words: Vec<OsString>) -> Vec<OsString> {
    if words.get(1).is_some_and(|word| word == "run") {
        let options = respell_options(words.split_off(2), &Args::command());
        words.extend(options);
    }
    words
}

/// The option of `command` that has this long name or alias.
pub fn long_option<'a>(command: &'a clap::Command, name: &str) -> Option<&'a clap::Arg> {
    command.get_arguments().find(|option| {
        option.get_long() == Some(name)
            || option.get_all_aliases().unwrap_or_default().contains(&name)
    })
}

/// Gives a second dash to long options that have only one, such as `-np`, up to where the program starts.
fn respell_options(
    words: impl IntoIterator<Item = OsString>,
    command: &clap::Command,
) -> Vec<OsString> {
    let (mut words, mut respelt) = (words.into_iter(), Vec::new());
    while let Some(word) = words.next() {
        let text = word.to_string_lossy().into_owned();
        if text == "--" || !text.starts_with('-') {
            respelt.extend((text == "--").then(|| "--verbatim".into()));
            respelt.push(word);
            break;
        }
        let name = text.trim_start_matches('-');
        let long = long_option(command, name);
        // Other launchers have many options that start with a `p`, and none of them names a package.
        let is_short = |letter| text[1..].starts_with(letter) && (letter != 'p' || text.len() == 2);
        let short = command.get_arguments().find(|option| option.get_short().is_some_and(is_short));
        // An unknown word gets its second dash too, so that the error quotes all of it.
        let lacks_dash =
            text.len() > 2 && !text.starts_with("--") && (long.is_some() || short.is_none());
        respelt.push(if lacks_dash { format!("-{text}").into() } else { word });
        if long
            .or(short.filter(|_| text.len() == 2))
            .is_some_and(|option| option.get_action().takes_values())
        {
            respelt.extend(words.next());
        }
    }
    respelt.extend(words);
    respelt
}
