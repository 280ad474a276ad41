//! What a command line has asked for so far, and the arguments of `run` that come of it.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::io::{Write, stderr, stdout};
use std::path::{Path, PathBuf};

use clap::Parser;
use rankwire_daemon::process::find_program;

use super::environment::{self, Change};
use super::hosts::{self, HostChoice};
use super::mapping::Mapping;
use super::mca::Parameters;
use super::output::Tags;
use crate::failure::{IoContext, Result, bail};
use crate::prefix::{InstallPrefix, PrefixError};
use crate::run::extras::Extras;
use crate::run::{self, ProgramArgs};

#[derive(Default)]
pub struct CommandLine {
    /// Asked in place of a job.
    pub question: Option<Question>,
    /// The options of `run` that hold for the whole job.
    pub run_words: Vec<OsString>,
    pub extras: Extras,
    pub mapping: Mapping,
    pub tags: Tags,
    pub parameters: Parameters,
    pub config_file: Option<PathBuf>,
    pub pid_file: Option<PathBuf>,
    pub default_hostfile: Option<PathBuf>,
    /// The `ifhn=` of hosts that reach `run` through `--host`, which has no room for it.
    pub listen_at: BTreeMap<String, String>,
    /// For the programs that name none of their own, as are `wdir` and `path`.
    pub hosts: HostChoice,
    pub wdir: Option<PathBuf>,
    pub path: Option<OsString>,
    /// What every program's environment gets, before its own changes.
    environment: Vec<Change>,
    /// The section that is being read.
    pub section: Section,
    pub sections: Vec<Section>,
}

#[derive(Clone, Copy)]
pub enum Question {
    Help,
    Version,
}

/// One program and its options: what stands between two `:`, or on one line of a file.
#[derive(Default)]
pub struct Section {
    /// The options of `run` that each program has of its own.
    pub run_words: Vec<OsString>,
    pub hosts: HostChoice,
    pub wdir: Option<PathBuf>,
    /// Where to look for the program before `PATH`.
    pub path: Option<OsString>,
    /// From `-x` and its relatives, which in the first section hold for every program.
    exports: Vec<Change>,
    /// From `-env` and its relatives, which never do.
    environment: Vec<Change>,
    pub words: Vec<OsString>,
}

impl Section {
    pub fn has_program(&self) -> bool {
        let names_target = |word: &OsString| {
            ["--example=", "--bin="].iter().any(|start| word.to_string_lossy().starts_with(start))
        };
        !self.words.is_empty() || self.run_words.iter().any(names_target)
    }
}

impl CommandLine {
    pub fn ask(&mut self, question: Question) -> Result<()> {
        self.question = Some(question);
        Ok(())
    }

    pub fn export(&mut self, change: Change) -> Result<()> {
        self.section.exports.push(change);
        Ok(())
    }

    pub fn change_own(&mut self, change: Change) -> Result<()> {
        self.section.environment.push(change);
        Ok(())
    }

    pub fn change_all(&mut self, change: Change) -> Result<()> {
        self.environment.push(change);
        Ok(())
    }

    pub fn set_config_file(&mut self, path: &OsStr) -> Result<()> {
        if self.config_file.replace(path.into()).is_some() || !self.sections.is_empty() {
            bail!("a job has at most one file of programs, and then no `:` outside it");
        }
        Ok(())
    }

    /// Makes the present section's hosts, directory, search path and exports those of every program.
    pub fn share_section(&mut self) {
        let section = &mut self.section;
        self.environment.append(&mut section.exports);
        self.wdir = section.wdir.take().or(self.wdir.take());
        self.path = section.path.take().or(self.path.take());
        if !section.hosts.is_empty() {
            self.hosts = std::mem::take(&mut section.hosts);
        }
    }

    /// As [`CommandLine::share_section`], for options with no program after them. Their `-env` is shared too.
    pub fn share_options(&mut self) {
        self.share_section();
        self.environment.append(&mut self.section.environment);
    }

    pub fn end_section(&mut self) {
        self.sections.push(std::mem::take(&mut self.section));
        self.mapping.is_fixed = true;
    }

    /// The arguments of `run`, and the job's programs.
    pub fn into_job(mut self) -> Result<(run::Args, Vec<ProgramArgs>)> {
        self.mapping.is_fixed = false;
        let parameters = std::mem::take(&mut self.parameters);
        parameters.apply_to_mapping(&mut self)?;
        let inherited = std::env::vars_os().collect();
        let mut programs: Vec<ProgramArgs> =
            self.sections.iter().map(|section| self.program(section, &inherited)).collect();
        hosts::place_ranks(&mut self, &mut programs)?;
        // Rust programs need no library, so a bare command can still launch them.
        if !matches!(InstallPrefix::find(), Err(PrefixError::NotInstalled(_))) {
            self.run_words.push("--mpich-abi".into());
        }
        // Like the `ProgramArgs` that it holds, this expects no command name in front.
        let mut args = run::Args::parse_from(self.run_words);
        args.extras = Extras { sets_mpi_variables: true, ..self.extras };
        args.remote.listen_at = self.listen_at;
        parameters.apply_to_network(&mut args.remote);
        self.mapping.apply(&mut args);
        self.tags.apply(&mut args.extras.routing);
        self.pid_file.as_deref().map_or(Ok(()), report_pid)?;
        Ok((args, programs))
    }

    fn program(&self, section: &Section, inherited: &BTreeMap<OsString, OsString>) -> ProgramArgs {
        let mut program = ProgramArgs::parse_from(&section.run_words);
        program.words = section.words.clone();
        program.wdir = section.wdir.clone().or(self.wdir.clone());
        let changes = self.environment.iter().chain(&section.exports).chain(&section.environment);
        (program.exports, program.withheld) = environment::resolve(changes, inherited);
        if let Some(search) = section.path.as_ref().or(self.path.as_ref())
            && let (Some(name), None, None) =
                (program.words.first_mut(), &program.example, &program.bin)
        {
            let found = find_program(name.as_ref(), search, Path::new(""));
            // A result in the working directory is only the fallback, and `PATH` must be searched before that.
            if found != Path::new(".").join(&name) {
                *name = found.into();
            }
        }
        program
    }
}

/// Writes this process's id to a file, or for `-` and `+` to standard output and standard error.
fn report_pid(path: &Path) -> Result<()> {
    let line = format!("{}\n", std::process::id());
    let written = match path.to_str() {
        Some("-") => stdout().write_all(line.as_bytes()),
        Some("+") => stderr().write_all(line.as_bytes()),
        _ => rankwire_sys::limits::write_file(path, line),
    };
    written.io_context(format!("cannot write the process id to {}", path.display()))
}
