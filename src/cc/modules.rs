//! Compiles the Fortran modules `mpi` and `mpi_f08` at their first use, and keeps them in the user's cache.
//!
//! A `.mod` file belongs to one version of one compiler, so Rankwire ships only their source.

use std::ffi::OsString;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use rankwire_daemon::staging::cache_folder;
use sha2::{Digest, Sha256};

use super::compiler::Compiler;
use crate::failure::{ErrorContext, Failure, Result, failure};

/// It holds the modules' own code and data, such as `==` and the constants of derived types.
pub const LIBRARY: &str = "rankwire_modules";
const CACHE_HINT: &str = "set XDG_CACHE_HOME to a folder that you can write to";

pub struct Modules {
    /// It holds the `.mod` files and the library.
    pub folder: PathBuf,
    /// What this compiler needs in order to take programs that use `mpif.h`.
    pub options: Vec<OsString>,
}

impl Modules {
    pub fn find_or_compile(compiler: &Compiler, source: &Path) -> Result<Self> {
        let asked = compiler.command().arg("--version").env("LC_ALL", "C").output();
        let Output { stdout, stderr, .. } = asked.map_err(|cause| compiler.cannot_run(cause))?;
        let mut key = Sha256::new();
        key.update(fs::read(source).context(format!("cannot read {}", source.display()))?);
        for part in compiler.words.iter().map(|word| word.as_bytes()).chain([&*stdout, &*stderr]) {
            key.update([part, b"\0"].concat());
        }
        let name = hex::encode(&key.finalize()[..8]);

        let no_home =
            || failure!("there is no home folder for the Fortran modules").hint(CACHE_HINT);
        let folder = cache_folder().ok_or_else(no_home)?.join("fortran").join(name);
        if !is_complete(&folder) {
            // A parallel build runs many compilers at once, so the folder appears in one step.
            let draft = folder.with_extension(uuid::Uuid::new_v4().to_string());
            let made = compile(compiler, source, &draft).and_then(|()| publish(&draft, &folder));
            let _ = fs::remove_dir_all(&draft);
            made?;
        }
        let is_strict = checks_calls_against_each_other(&String::from_utf8_lossy(&stdout));
        let options = is_strict.then(|| "-fallow-argument-mismatch".into());
        Ok(Self { folder, options: options.into_iter().collect() })
    }
}

fn library_in(folder: &Path) -> PathBuf {
    folder.join(format!("lib{LIBRARY}.a"))
}

fn is_complete(folder: &Path) -> bool {
    library_in(folder).exists()
        && ["mpi.mod", "mpi_f08.mod"].iter().all(|it| folder.join(it).exists())
}

fn compile(compiler: &Compiler, source: &Path, folder: &Path) -> Result<()> {
    let created = fs::create_dir_all(folder).context(format!("cannot create {}", folder.display()));
    created.map_err(|failure| failure.hint(CACHE_HINT))?;
    let run = |command: &mut Command| {
        let program = command.get_program().display().to_string();
        let output =
            command.current_dir(folder).output().context(format!("cannot run {program}"))?;
        if output.status.success() {
            return Ok(());
        }
        let said = [output.stdout, output.stderr].concat();
        let first_lines = String::from_utf8_lossy(&said);
        let failure = failure!("{program} cannot build the modules in {}", source.display());
        Err(first_lines.lines().take(20).fold(failure, Failure::hint))
    };
    run(compiler.command().args(["-c", "-fPIC", "-O2", "-o", "modules.o"]).arg(source))?;
    run(Command::new("ar").arg("rcs").arg(library_in(folder)).arg("modules.o"))
}

fn publish(draft: &Path, folder: &Path) -> Result<()> {
    // A folder that a cleaner of old files has half emptied gets the missing files back.
    let renamed = fs::rename(draft, folder).or_else(|_| {
        fs::read_dir(draft)?.try_for_each(|file| {
            let name = file?.file_name();
            fs::rename(draft.join(&name), folder.join(&name))
        })
    });
    renamed.context(format!("cannot write {}", folder.display())).map_err(|it| it.hint(CACHE_HINT))
}

/// From version 10, gfortran refuses a file that calls `MPI_Send` with buffers of different types.
fn checks_calls_against_each_other(version: &str) -> bool {
    let line = version.lines().find(|line| line.starts_with("GNU Fortran")).unwrap_or_default();
    let major = line.split_once(") ").and_then(|(_, rest)| rest.split('.').next()?.parse().ok());
    major.is_some_and(|major: u32| major >= 10)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_gfortran_10_and_later_need_their_check_of_arguments_turned_off() {
        for (version, is_needed) in [
            ("GNU Fortran (Debian 12.2.0-14) 12.2.0\nCopyright (C) 2022", true),
            ("GNU Fortran (GCC) 11.4.1 20231218 (Red Hat 11.4.1-3)", true),
            ("GNU Fortran (GCC) 8.5.0 20210514 (Red Hat 8.5.0-20)", false),
            ("ifx (IFX) 2024.0.0 20231017", false),
        ] {
            assert_eq!(checks_calls_against_each_other(version), is_needed, "{version}");
        }
    }
}
