//! Chooses the compiler that a wrapper runs.

use std::ffi::{OsStr, OsString};
use std::path::{self, PathBuf};
use std::process::Command;
use std::{env, io};

use crate::failure::{Failure, Result, failure};

/// MPICH's options that name the compiler. Every wrapper takes them all.
const OPTIONS: [&str; 6] = ["-cc=", "-cxx=", "-CC=", "-fc=", "-f90=", "-f77="];
/// Counts the wrappers that have led to this one, so that one which names itself as its compiler stops.
const DEPTH_VARIABLE: &str = "RANKWIRE_WRAPPER_DEPTH";
const MAX_DEPTH: u32 = 8;

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    C,
    Cxx,
    Fortran,
}

impl Language {
    /// The variables that name the compiler, of which the first that is set counts. `CC` and its
    /// relatives are not among them: a build sets those to the wrappers themselves.
    fn variables(self) -> impl Iterator<Item = String> {
        let suffixes: &[&str] = match self {
            Self::C => &["CC"],
            Self::Cxx => &["CXX"],
            Self::Fortran => &["FC", "F90", "F77"],
        };
        let libraries = ["RANKWIRE", "MPICH", "OMPI", "I_MPI"].into_iter();
        libraries.flat_map(move |library| suffixes.iter().map(move |it| format!("{library}_{it}")))
    }

    fn default_compiler(self) -> &'static str {
        match self {
            Self::C => "cc",
            Self::Cxx => "c++",
            Self::Fortran => "gfortran",
        }
    }
}

pub struct Compiler {
    /// The program, and any options that come with it.
    pub words: Vec<OsString>,
    /// The option or variable that chose it, or that could choose another.
    setting: String,
    depth: u32,
}

impl Compiler {
    /// Takes the options that name a compiler out of `arguments`.
    pub fn choose(language: Language, arguments: &mut Vec<OsString>) -> Result<Self> {
        let options: Vec<_> = arguments.iter().filter_map(|word| option(word)).collect();
        arguments.retain(|word| option(word).is_none());
        let variables = language.variables().filter_map(|name| Some((env::var(&name).ok()?, name)));
        let mut choices = options.into_iter().rev().chain(variables);
        let (text, setting) =
            choices.find(|choice| !choice.0.trim().is_empty()).unwrap_or_else(|| {
                let setting = language.variables().next().expect("each language has a variable");
                (language.default_compiler().to_owned(), setting)
            });

        let words = shlex::split(&text).filter(|words| !words.is_empty());
        let words = words.ok_or_else(|| failure!("{setting} is not a command: {text}"))?;
        let depth = env::var(DEPTH_VARIABLE).ok().and_then(|depth| depth.parse().ok()).unwrap_or(0);
        if depth >= MAX_DEPTH {
            return Err(failure!("the compiler {text} leads back to this wrapper")
                .hint(format!("name a real compiler in {setting}")));
        }
        Ok(Self { words: words.into_iter().map(OsString::from).collect(), setting, depth })
    }

    /// A command that runs it, also from another directory.
    pub fn command(&self) -> Command {
        let mut program = PathBuf::from(&self.words[0]);
        if program.components().count() > 1 {
            program = path::absolute(&program).unwrap_or(program);
        }
        let mut command = Command::new(program);
        command.args(&self.words[1..]).env(DEPTH_VARIABLE, (self.depth + 1).to_string());
        command
    }

    pub fn cannot_run(&self, cause: io::Error) -> Failure {
        failure!("cannot run the compiler {}: {cause}", self.words[0].display())
            .hint(format!("install it, or name another in {}", self.setting))
    }
}

/// The compiler that an argument names, and the option's name.
fn option(argument: &OsStr) -> Option<(String, String)> {
    let argument = argument.to_str()?;
    OPTIONS.iter().find_map(|&name| Some((argument.strip_prefix(name)?.into(), name.into())))
}
