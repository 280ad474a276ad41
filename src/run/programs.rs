//! Turns the programs on the command line into what a daemon can start.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::IsTerminal;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use rankwire_daemon::process::{find_program, search_before};
use rankwire_daemon::protocol::{MPI_VARIABLES, ProgramSpec};
use rankwire_daemon::staging;
use rankwire_device::join::RANK_VARIABLE;

use super::args::{Args, COLON_HINT, ProgramArgs};
use super::cargo;
use super::libraries::{self, Variable};
use super::output::Routing;
use crate::failure::{IoContext, Result, bail, failure};

/// Without these, OpenMP and rayon start a thread for each hardware thread that the rank may use.
const THREAD_COUNT_VARIABLES: [&str; 2] = ["OMP_NUM_THREADS", "RAYON_NUM_THREADS"];

/// The job's size, unless it is left to the number of slots.
pub fn requested_size(programs: &[ProgramArgs]) -> Result<Option<u32>> {
    let add = |size: u32, program: &ProgramArgs| Some(size.saturating_add(program.ranks?));
    match programs.iter().try_fold(0, add) {
        None if programs.len() > 1 => {
            Err(failure!("each program of a job needs its own -n").hint(COLON_HINT))
        }
        size => Ok(size),
    }
}

/// The options that hold for all of a job's programs.
#[derive(Clone, Copy)]
pub struct Preparation {
    pub mpich_abi: bool,
    pub stage: bool,
}

impl Preparation {
    /// Builds, finds and, for `--stage`, fingerprints a program. One whose size is left open has no ranks yet.
    ///
    /// `search` has the folders to look in before those of `PATH`.
    pub fn prepare(self, program: &ProgramArgs, search: &OsStr) -> Result<ProgramSpec> {
        let (mut path, arguments) = command(program)?;
        let wdir = program.wdir.as_ref();
        let directory = (wdir.map_or_else(std::env::current_dir, std::path::absolute))
            .io_context("cannot tell the working directory")?;
        // A path that leads somewhere from where it was typed keeps that meaning.
        if wdir.is_some() && path.as_os_str().as_bytes().contains(&b'/') && path.exists() {
            path = std::path::absolute(path)?;
        }
        let folders = search_before(search, &std::env::var_os("PATH").unwrap_or_default());
        let found = find_program(&path, &folders, &directory);
        let libraries =
            libraries::variables(self.mpich_abi, &found, &arguments, &program.exports, &directory)?;
        let mut staged = None;
        if self.stage {
            let found = directory.join(found);
            path = if found.exists() { found } else { path };
            let digest = File::open(&path).and_then(staging::digest);
            staged = Some(digest.io_context(format!("cannot stage {}", path.display()))?);
        }
        let mut environment = variables(&program.exports, &libraries)?;
        environment.extend(wdir.map(|_| ("PWD".into(), directory.clone().into())));
        Ok(ProgramSpec {
            ranks: program.ranks.unwrap_or(0),
            path: path.into(),
            arguments,
            search: search.into(),
            withheld: program.withheld.clone(),
            environment,
            directory: directory.into(),
            staged,
        })
    }
}

/// The launcher's environment, with a variable that says whether standard error reaches a terminal as it is written.
pub fn shared_environment(args: &Args) -> Vec<(OsString, OsString)> {
    const TERMINAL: &str = "RANKWIRE_TERMINAL";
    let at_terminal = std::io::stderr().is_terminal() && Routing::of(args).passes_stderr();
    // A rank that `mpiexec` started must not hand its own place on to the ranks of a job that it launches.
    let own_rank = std::env::var_os(RANK_VARIABLE);
    let is_rank = own_rank.is_some()
        && MPI_VARIABLES.iter().all(|[rank, ..]| std::env::var_os(rank) == own_rank);
    let is_own_place =
        |name: &OsString| is_rank && MPI_VARIABLES.as_flattened().iter().any(|known| name == known);
    let inherited = std::env::vars_os().filter(|(name, _)| name != TERMINAL && !is_own_place(name));
    // The inherited variables come later, so that a number which the user chose wins.
    let threads = args.cores_per_rank.into_iter().flat_map(|cores| {
        THREAD_COUNT_VARIABLES.map(|name| (name.into(), cores.to_string().into()))
    });
    threads.chain(inherited).chain(at_terminal.then(|| (TERMINAL.into(), "1".into()))).collect()
}

fn command(program: &ProgramArgs) -> Result<(PathBuf, Vec<OsString>)> {
    match (&program.example, &program.bin, program.words.split_first()) {
        (Some(name), ..) => {
            Ok((cargo::build("example", name, &program.build)?, program.words.clone()))
        }
        (_, Some(name), _) => {
            Ok((cargo::build("bin", name, &program.build)?, program.words.clone()))
        }
        (.., Some((path, arguments))) => Ok((path.into(), arguments.to_vec())),
        (.., None) => {
            Err(failure!("no program to run").hint("name one, as in `rankwire run -n 4 ./app`"))
        }
    }
}

/// The variables that choose the MPI library, then those of `-x`.
fn variables(exports: &[OsString], libraries: &[Variable]) -> Result<Vec<(OsString, OsString)>> {
    let mut variables: Vec<_> =
        libraries.iter().map(|ours| (ours.name.into(), ours.by_default())).collect();
    for export in exports {
        let mut parts = export.as_bytes().splitn(2, |&byte| byte == b'=').map(OsStr::from_bytes);
        match (parts.next().filter(|name| !name.is_empty()), parts.next()) {
            (None, _) => bail!("`-x {}` names no variable", export.display()),
            (Some(name), Some(value)) => {
                let ours = libraries.iter().find(|ours| ours.name == name);
                let value = ours.map_or(value.into(), |ours| ours.with(value.into()));
                variables.push((name.into(), value));
            }
            (Some(_), None) => {}
        }
    }
    Ok(variables)
}
