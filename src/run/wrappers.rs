//! `--debug` and `--wrap`: which ranks start under another command, and how input reaches them.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::io::{self, IsTerminal};
use std::ops::RangeInclusive;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::Path;

use clap::builder::{OsStringValueParser, TypedValueParser};
use rankwire_daemon::protocol::{InputReaders, TerminalSpec, Wrapper};

use super::args::{Args, rank_range};
use super::output::Routing;
use super::{input, terminal};
use crate::failure::{Result, bail};

const GDB: [&str; 3] = ["gdb", "-q", "--args"];
/// A command is a debugger if its file's name has one of these, as `rust-gdb` and `lldb-18` do.
const DEBUGGER_NAMES: [&str; 2] = ["gdb", "lldb"];

#[derive(clap::Args)]
pub struct WrapOptions {
    /// Start these ranks under gdb, with the terminal, as in `2`, `0,4-7` or `all`
    #[arg(long, value_name = "RANKS", value_parser = debug_request, help_heading = "Debugging")]
    debug: Vec<WrapRequest>,

    /// Start these ranks under a command, as in `--wrap '0=valgrind -q'`
    #[arg(long, value_name = "RANKS=COMMAND", help_heading = "Debugging")]
    #[arg(value_parser = OsStringValueParser::new().try_map(wrap_request))]
    wrap: Vec<WrapRequest>,
}

#[derive(Clone)]
struct WrapRequest {
    /// `None` for all.
    ranks: Option<Vec<RangeInclusive<u32>>>,
    /// Never empty.
    words: Vec<OsString>,
}

fn parse_ranks(text: &str) -> Result<Option<Vec<RangeInclusive<u32>>>, &'static str> {
    let ranges = (text != "all").then(|| text.split(',').map(rank_range).collect());
    ranges.transpose().map_err(|_| "give ranks, as in `2`, `0,4-7` or `all`")
}

fn debug_request(text: &str) -> Result<WrapRequest, &'static str> {
    Ok(WrapRequest { ranks: parse_ranks(text)?, words: GDB.map(OsString::from).into() })
}

/// The command is split at blanks, with a shell's quotes. Nothing in it is expanded.
fn wrap_request(text: OsString) -> Result<WrapRequest, &'static str> {
    const FORM: &str = "give ranks and a command, as in `0,2=valgrind -q`";
    let mut parts = text.as_bytes().splitn(2, |&byte| byte == b'=');
    let (ranks, command) = parts.next().zip(parts.next()).ok_or(FORM)?;
    let words = shlex::bytes::split(command).ok_or("the command has a quote that is not closed")?;
    if words.first().is_none_or(Vec::is_empty) {
        return Err(FORM);
    }
    let ranks = parse_ranks(&String::from_utf8_lossy(ranks))?;
    Ok(WrapRequest { ranks, words: words.into_iter().map(OsString::from_vec).collect() })
}

impl WrapRequest {
    fn is_debugger(&self) -> bool {
        let name = Path::new(&self.words[0]).file_name().map(OsStr::to_string_lossy);
        name.is_some_and(|name| DEBUGGER_NAMES.iter().any(|debugger| name.contains(debugger)))
    }
}

impl WrapOptions {
    fn requests(&self) -> impl Iterator<Item = (&'static str, &WrapRequest)> {
        let debugged = self.debug.iter().map(|request| ("--debug", request));
        debugged.chain(self.wrap.iter().map(|request| ("--wrap", request)))
    }

    pub fn has_debugger(&self) -> bool {
        self.requests().any(|(_, request)| request.is_debugger())
    }
}

/// The wrappers of a job's first world.
pub struct WrappedRanks {
    pub wrappers: Vec<Wrapper>,
    /// The index of each wrapped rank's wrapper.
    by_rank: BTreeMap<u32, usize>,
    /// Whether they get the launcher's terminal. If not, each gets a copy of its input.
    pub have_terminal: bool,
    /// Who reads standard input in the usual way. Nobody does if it is meant for the wrappers.
    pub readers: InputReaders,
}

impl WrappedRanks {
    pub fn new(args: &Args, last_rank: u32) -> Result<WrappedRanks> {
        let have_terminal = args.wrap.requests().next().is_some()
            && io::stdin().is_terminal()
            && !input::is_in_background(&io::stdin());
        let (mut wrappers, mut by_rank) = (Vec::new(), BTreeMap::new());
        for (option, request) in args.wrap.requests() {
            let ranks = request.ranks.clone().unwrap_or_else(|| vec![0..=last_rank]);
            for rank in ranks.iter().cloned().flatten() {
                if rank > last_rank {
                    bail!("{option} names rank {rank}, but the job's last rank is {last_rank}");
                } else if *by_rank.entry(rank).or_insert(wrappers.len()) != wrappers.len() {
                    bail!("rank {rank} is named by --debug or --wrap more than once");
                }
            }
            let is_debugger = request.is_debugger();
            wrappers.push(Wrapper {
                ranks,
                command: request.words[0].clone(),
                arguments: request.words[1..].to_vec(),
                is_debugger,
                terminal: have_terminal.then(|| terminal_spec(args, is_debugger)),
            });
        }
        let is_for_wrappers = have_terminal || args.wrap.has_debugger();
        let readers = if is_for_wrappers { InputReaders::None } else { args.extras.readers };
        Ok(WrappedRanks { wrappers, by_rank, have_terminal, readers })
    }

    /// Those that get their input as wrapped ranks, and not as readers, in order.
    pub fn with_own_input(&self) -> impl Iterator<Item = u32> {
        self.by_rank.keys().copied().filter(|&rank| !self.readers.include(rank))
    }

    pub fn debugged(&self) -> impl Iterator<Item = u32> {
        let debugged = self.by_rank.iter().filter(|(_, index)| self.wrappers[**index].is_debugger);
        debugged.map(|(rank, _)| *rank)
    }

    pub fn wrapper_of(&self, rank: u32) -> Option<&Wrapper> {
        self.by_rank.get(&rank).map(|&index| &self.wrappers[index])
    }
}

/// Output that the user has sent elsewhere still goes there. A debugger is of no use with its prompt in a file of
/// `--output-dir`, so only the shell's redirections hold for it.
fn terminal_spec(args: &Args, is_debugger: bool) -> TerminalSpec {
    let (routing, at_terminal) =
        (Routing::of(args), [io::stdout().is_terminal(), io::stderr().is_terminal()]);
    let takes = |stream: usize| at_terminal[stream] && (is_debugger || routing.passes(stream));
    TerminalSpec { size: terminal::size(), takes_output: [takes(0), takes(1)] }
}
