//! `rankwire bench`: launches this same command as the ranks of a job, which time workloads through the public API.

mod case;
mod collective;
mod harness;
mod pair;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

use self::case::Case;
use crate::failure::{ErrorContext, Result, failure};

#[derive(clap::Args)]
#[command(after_help = case::help())]
pub struct Args {
    /// How many ranks to start; the point-to-point cases use the first two
    #[arg(short = 'n', long = "np", value_name = "N", default_value_t = 2)]
    ranks: usize,
    /// Split the ranks over K daemons on this machine, to time the network path
    #[arg(long, value_name = "K", conflicts_with = "config")]
    local_nodes: Option<usize>,
    /// Run on the daemons of this cluster file, dealing the ranks to its nodes in turn
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Encrypt message data between nodes. With --config, fail unless its daemons do
    #[arg(long)]
    encrypt: bool,
    /// Print `CASE VALUE UNIT` lines instead of a table
    #[arg(long)]
    plain: bool,
    #[arg(long, hide = true)]
    as_rank: bool,
    /// What to time [default: the standard cases]
    #[arg(value_name = "CASE")]
    cases: Vec<String>,
}

pub fn main(args: Args) -> Result<ExitCode> {
    let cases = match &args.cases[..] {
        [] => Case::standard().filter(|case| case.fewest_ranks() <= args.ranks).collect(),
        names => {
            let timed = names.iter().filter(|name| *name != "nothing");
            timed.map(|name| Case::named(name)).collect::<Result<Vec<_>>>()?
        }
    };
    if let Some(case) = cases.iter().find(|case| args.ranks < case.fewest_ranks()) {
        return Err(failure!("{} needs {} ranks", case.name, case.fewest_ranks()).hint("raise -n"));
    }
    if args.as_rank {
        harness::measure_all(&cases, args.plain)?;
        return Ok(ExitCode::SUCCESS);
    }

    let ranks = args.ranks.to_string();
    let mut words: Vec<OsString> = ["rankwire", "run", "-n", &ranks].map(OsString::from).into();
    if let Some(nodes) = args.local_nodes {
        words.extend(["--local-nodes".into(), nodes.to_string().into()]);
    }
    if let Some(config) = args.config {
        words.extend(["--config".into(), config.into()]);
        // The other nodes may keep the command at another path, and the first two ranks are to time the network.
        words.extend(["--stage", "--map-by", "node"].map(OsString::from));
    }
    words.extend(args.encrypt.then(|| "--encrypt".into()));
    words.push("--".into());
    words.push(std::env::current_exe().context("cannot find this command's own path")?.into());
    words.extend(["bench", "--as-rank", "-n", &ranks].map(OsString::from));
    words.extend(args.plain.then(|| "--plain".into()));
    words.extend(args.cases.into_iter().map(OsString::from));
    crate::dispatch(crate::Cli::parse_from(words).command)
}
