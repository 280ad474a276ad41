//! A job's programs on this node: getting them here, and starting a rank of one.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::io;
use std::path::PathBuf;

use libc::{EACCES, EAGAIN, EMFILE, ENFILE, ENOENT, ENOMEM, EPERM};
use rankwire_device::join::{
    BINDING_VARIABLE, COMMAND_VARIABLE, INHERITED_SOCKET_VARIABLE, JOB_VARIABLE,
    NO_BACKTRACE_VARIABLE, RANK_VARIABLE, SHARED_CPUS_VARIABLE, SOCKET_VARIABLE,
};
use rankwire_link::describe;
use rankwire_report::text::printable;
use rankwire_sys::affinity::CpuMask;

use super::NodeContext;
use crate::process::{RankCommand, RankInput, find_program, search_before};
use crate::protocol::{JobEvent, Launch, MPI_VARIABLES, ProgramSpec, Wrapper};
use crate::staging::{StagingFile, cached_path};

/// Where programs are looked for if the launcher has no `PATH`.
const DEFAULT_PATH: &str = "/usr/local/bin:/usr/bin:/bin";

/// A program, as this node will run it.
pub(super) struct LocalProgram {
    /// What it is called, and what it sees as its own name.
    name: PathBuf,
    file: PathBuf,
    directory: PathBuf,
    pub staging_file: Option<StagingFile>,
    /// The file of each of the launch's wrappers. Empty if the program is missing: its ranks then fail to start in the
    /// usual way, where a debugger would have started with nothing to run.
    wrapper_files: Vec<PathBuf>,
}

/// Where a rank stands in its world and on this node.
pub(super) struct RankPlace {
    pub rank: u32,
    pub local_rank: usize,
    pub local_size: usize,
    /// The value of [`SHARED_CPUS_VARIABLE`], if ranks are bound.
    pub shared_cpus: Option<usize>,
}

impl LocalProgram {
    /// Finds the program and its working directory. If it is staged and not yet cached, opens a file to receive it.
    pub fn locate(launch: &Launch, program: &ProgramSpec, node: &str) -> Result<Self, String> {
        let (name, directory) = (PathBuf::from(&program.path), PathBuf::from(&program.directory));
        let search = variables(launch, program).rfind(|(name, _)| name == "PATH");
        let search = search.map_or(DEFAULT_PATH.as_ref(), |(_, value)| value.as_os_str());
        let file = find_program(&name, &search_before(&program.search, search), &directory);
        let find = |wrapper: &Wrapper| find_program(wrapper.command.as_ref(), search, &directory);
        let is_there = || program.staged.is_some() || directory.join(&file).exists();
        let wrapper_files = launch.wrappers.iter().filter(|_| is_there()).map(find).collect();
        let mut local = LocalProgram { name, file, directory, staging_file: None, wrapper_files };
        if let Some(digest) = program.staged {
            local.stage(digest).map_err(|error| staging_failure(program, node, &error))?;
        } else if !local.directory.is_dir() {
            return Err(format!(
                "the working directory {} does not exist on node {node}\n  \
                 choose another with --wdir, or pass --stage to start beside a copy of the program",
                local.directory.display()
            ));
        }
        Ok(local)
    }

    fn stage(&mut self, digest: crate::protocol::Digest) -> io::Result<()> {
        self.file = cached_path(&digest, self.name.as_os_str())?;
        self.name = self.file.clone();
        if !self.directory.is_dir() {
            self.directory = self.file.with_file_name("");
        }
        if !self.file.exists() {
            self.staging_file = Some(StagingFile::begin(&self.file, digest)?);
        }
        Ok(())
    }

    /// The wrapper that starts in place of the rank with this number, and its file.
    fn wrapper<'a>(&'a self, launch: &'a Launch, rank: u32) -> Option<(&'a Wrapper, &'a PathBuf)> {
        let index = Wrapper::index_for(&launch.wrappers, rank)?;
        Some((&launch.wrappers[index], self.wrapper_files.get(index)?))
    }

    /// How to start one of its ranks.
    pub fn command<'a>(
        &'a self,
        launch: &'a Launch,
        program: &'a ProgramSpec,
        &RankPlace { rank, local_rank, local_size, shared_cpus }: &RankPlace,
        host: &'a NodeContext,
    ) -> RankCommand<'a> {
        let entry = |(name, value): &'a (OsString, OsString)| (name.as_os_str(), value.clone());
        let mut environment: BTreeMap<_, _> = launch.environment.iter().map(entry).collect();
        host.environment.apply(&mut environment, [rank as usize, local_rank, launch.node as usize]);
        environment.retain(|name, _| !program.withheld.iter().any(|withheld| withheld == name));
        environment.extend(program.environment.iter().map(entry));
        let size = launch.shape.node_of_rank.len();
        if self.directory != program.directory {
            environment.insert("PWD".as_ref(), self.directory.components().as_path().into());
        }
        let own = [
            (SOCKET_VARIABLE, host.socket_name.clone()),
            (INHERITED_SOCKET_VARIABLE, host.inherited_socket.to_string()),
            (JOB_VARIABLE, launch.shape.id.to_string()),
            (RANK_VARIABLE, rank.to_string()),
            ("RANKWIRE_SIZE", size.to_string()),
            ("RANKWIRE_LOCAL_RANK", local_rank.to_string()),
            ("RANKWIRE_LOCAL_SIZE", local_size.to_string()),
            ("RANKWIRE_NODE", launch.shape.node_names[launch.node as usize].clone()),
        ];
        environment.extend(own.map(|(name, value)| (name.as_ref(), value.into())));
        environment
            .extend(host.command.clone().map(|file| (COMMAND_VARIABLE.as_ref(), file.into())));
        for names in MPI_VARIABLES.iter().filter(|_| launch.sets_mpi_variables) {
            let values =
                [rank as usize, size, local_rank, local_size].map(|value| value.to_string().into());
            environment.extend(names.iter().map(OsStr::new).zip(values));
        }
        let binding = (launch.cpus_of_ranks.get(local_rank))
            .map(|cpus| format!("{}/{}", CpuMask::of(cpus), CpuMask::of(&launch.cpus_of_job)));
        let shared_cpus = shared_cpus.map(|count| count.to_string());
        for (name, value) in [(SHARED_CPUS_VARIABLE, shared_cpus), (BINDING_VARIABLE, binding)] {
            match value {
                Some(value) => environment.insert(name.as_ref(), value.into()),
                // The launcher may itself be a bound rank of another job.
                None => environment.remove(OsStr::new(name)),
            };
        }
        let number = launch.origin.first_rank + rank;
        let mut command = RankCommand {
            file: &self.file,
            words: vec![self.name.as_os_str()],
            environment,
            directory: &self.directory,
            input: if launch.readers.include(number) {
                RankInput::Pipe
            } else {
                RankInput::Nothing
            },
            limits: launch.limits,
        };
        if let Some((wrapper, file)) = self.wrapper(launch, number) {
            let words = std::iter::once(&wrapper.command).chain(&wrapper.arguments);
            // The wrapper gets the file, since it might look for a name in other places.
            command.words = words.map(OsString::as_os_str).chain([self.file.as_os_str()]).collect();
            command.file = file;
            command.input = wrapper.terminal.map_or(RankInput::Pipe, RankInput::Terminal);
            if wrapper.is_debugger {
                command.environment.insert(NO_BACKTRACE_VARIABLE.as_ref(), "1".into());
            }
        }
        command.words.extend(program.arguments.iter().map(OsString::as_os_str));
        command
    }

    /// Explains a rank that did not start, with the exit code that a shell would give.
    pub fn start_failure(
        &self,
        launch: &Launch,
        rank: u32,
        node: &str,
        error: &io::Error,
    ) -> JobEvent {
        let wrapper = self.wrapper(launch, rank).map(|(wrapper, _)| &wrapper.command);
        let (code, hint) = match error.raw_os_error().unwrap_or(0) {
            ENOENT if wrapper.is_some() => (
                127,
                "install it on that node; a name with no `/` is looked for in the launcher's PATH",
            ),
            ENOENT if self.directory.join(&self.file).exists() => {
                (127, "the file is there, so what is missing is its interpreter or loader")
            }
            ENOENT if self.file.to_string_lossy().parse::<u32>().is_ok() => {
                (127, "if that is the number of ranks, put -n before it")
            }
            ENOENT if launch.daemons.len() > 1 => {
                (127, "check the path, or pass --stage to copy it to each node")
            }
            ENOENT => (127, "check the path; a name with no `/` is looked for in PATH"),
            EACCES | EPERM => (126, "it must be a file that you may execute; see `chmod +x`"),
            EMFILE | ENFILE => (1, "the daemon has run out of descriptors; raise `ulimit -n`"),
            EAGAIN | ENOMEM => (1, "the node has run out of processes or memory; see `ulimit -u`"),
            0 if wrapper.is_some() => {
                (1, "with its input from a pipe, the launcher needs no terminal there")
            }
            _ => (126, "check that it is a program for that machine"),
        };
        let what = match wrapper {
            Some(command) => format!("{} for", command.display()),
            None => format!("{} as", self.name.display()),
        };
        let message = format!(
            "cannot start {what} rank {rank} on node {node}: {}\n  {hint}",
            describe(error)
        );
        JobEvent::Failed { message, code }
    }
}

/// The variables that the user gave a program. Of two with one name, the later counts.
fn variables<'a>(
    launch: &'a Launch,
    program: &'a ProgramSpec,
) -> impl DoubleEndedIterator<Item = &'a (OsString, OsString)> {
    let inherited = launch.environment.iter().filter(|(name, _)| !program.withheld.contains(name));
    inherited.chain(&program.environment)
}

pub(super) fn staging_failure(program: &ProgramSpec, node: &str, error: &io::Error) -> String {
    format!(
        "cannot stage {} on node {node}: {}\n  the cache is rankwire/staged in the daemon's XDG_CACHE_HOME, or ~/.cache",
        program.path.display(),
        describe(error)
    )
}

/// The job's programs and arguments on one line, with nothing in it that a terminal would act on.
pub fn command_text(programs: &[ProgramSpec]) -> String {
    let text = |program: &ProgramSpec| {
        let words = std::iter::once(&program.path).chain(&program.arguments);
        words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ")
    };
    let line = programs.iter().map(text).collect::<Vec<_>>().join(" : ");
    printable(&format!("{line:.1000}"))
}
