//! Sees to it that a program loads Rankwire as its MPI library. With another, each of its processes
//! would run as a job of one rank.

#[path = "../../audit/library_name.rs"]
mod library_name;

use std::ffi::OsString;
use std::io::Write;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::{env, io};

use rankwire_report::text::printable;

use self::library_name::{Abi, OPEN_MPI_ADVICE, OPEN_MPI_PERMISSION, abi_of};
use super::linkage::Linkage;
use crate::failure::{Failure, Result};
use crate::prefix::{InstallPrefix, PrefixError};

/// Under an audit library, glibc fixes each thread's static TLS before it has loaded the program's
/// libraries, and then has only a small surplus for them. This one is enough for allocators such as jemalloc.
const TLS_SURPLUS_BYTES: usize = 16 << 10;
/// These need far more. A surplus comes out of every thread's stack, so only their programs get it.
const LARGE_TLS_LIBRARIES: [&str; 2] = ["libtsan.so", "liblsan.so"];
const LARGE_TLS_SURPLUS_BYTES: usize = 1 << 20;
/// How many of a command's arguments may be the program behind a wrapper such as `numactl`.
const ARGUMENTS_EXAMINED: usize = 16;

/// A variable that the ranks need.
pub struct Variable {
    pub name: &'static str,
    value: OsString,
    /// For a list: what goes between our value and the user's, which follows it.
    separator: Option<&'static str>,
}

impl Variable {
    fn list(name: &'static str, separator: &'static str, first: impl Into<OsString>) -> Self {
        Self { name, value: first.into(), separator: Some(separator) }
    }

    /// The ranks' value, given the one that the user has asked for with `-x`.
    pub fn with(&self, wanted: OsString) -> OsString {
        match self.separator {
            Some(_) if wanted.is_empty() => self.value.clone(),
            Some(separator) => [self.value.clone(), separator.into(), wanted].into_iter().collect(),
            None => wanted,
        }
    }

    /// The ranks' value when the user has asked for none.
    pub fn by_default(&self) -> OsString {
        let inherited = env::var_os(self.name).filter(|_| self.separator.is_some());
        inherited.map_or_else(|| self.value.clone(), |inherited| self.with(inherited))
    }
}

/// The variables for the ranks of `program`, which is a path from `directory`.
pub fn variables(
    mpich_abi: bool,
    program: &Path,
    arguments: &[OsString],
    exports: &[OsString],
    directory: &Path,
) -> Result<Vec<Variable>> {
    let is_exported = |entry: &[u8]| exports.iter().any(|export| export.as_bytes() == entry);
    let Linkage { needed, has_rpath } = Linkage::of(&directory.join(program));
    let library_of = |abi| needed.iter().find(|name| abi_of(name.as_bytes()) == Some(abi));
    if let Some(library) = library_of(Abi::OpenMpi).filter(|_| !is_exported(OPEN_MPI_PERMISSION)) {
        let what = format!("{} is built for Open MPI: it loads {library}", program.display());
        return Err(Failure::new(what).hint(OPEN_MPI_ADVICE));
    }
    let wrapped = arguments.iter().take(ARGUMENTS_EXAMINED);
    let wrapped = wrapped.flat_map(|argument| Linkage::of(&directory.join(argument)).needed);
    let loaded: Vec<_> = needed.iter().cloned().chain(wrapped).collect();
    let mut variables = vec![open_mpi_guard()];
    variables.extend(thread_sanitizer_options(&loaded));
    if !mpich_abi && library_of(Abi::Mpich).is_none() {
        return Ok(variables);
    }
    let prefix = match InstallPrefix::find() {
        // The user may have another way to make it load Rankwire's library.
        Err(missing @ PrefixError::NotInstalled(_)) if !mpich_abi => {
            let program = printable(&program.to_string_lossy());
            let _ = writeln!(io::stderr(), "warning: {program} is built for MPICH, but {missing}");
            return Ok(variables);
        }
        found => found?,
    };

    variables.push(Variable::list("LD_LIBRARY_PATH", ":", prefix.lib()));
    // What Rankwire's wrappers build finds the library by that path, and is spared the costs of auditing.
    let follows_path = !has_rpath && needed.iter().any(|name| name == "libmpi_abi.so.1");
    if !follows_path && !is_exported(b"LD_AUDIT=") {
        let exported = exports.iter().filter_map(|it| it.to_str()?.strip_prefix("LD_PRELOAD="));
        let preloaded = exported.map(str::to_owned).chain(env::var("LD_PRELOAD"));
        variables.extend(auditing(&prefix, loaded.into_iter().chain(preloaded))?);
    }
    Ok(variables)
}

/// The audit library, and what makes up for its side effects on a program that loads these libraries.
fn auditing(
    prefix: &InstallPrefix,
    mut loaded: impl Iterator<Item = String>,
) -> Result<Vec<Variable>> {
    let is_large = |name: String| LARGE_TLS_LIBRARIES.iter().any(|large| name.contains(large));
    let surplus = if loaded.any(is_large) { LARGE_TLS_SURPLUS_BYTES } else { TLS_SURPLUS_BYTES };
    let mut variables = vec![
        Variable::list("LD_AUDIT", ":", prefix.audit_library()?),
        Variable::list("GLIBC_TUNABLES", ":", format!("glibc.rtld.optional_static_tls={surplus}")),
    ];
    variables.extend(valgrind_options(prefix.valgrind_suppressions()));
    // Calls that are bound at load are safe from an older loader. That also stops a program with a symbol that it never
    // needs, so it is not done everywhere.
    if !rankwire_sys::process::auditing_leaves_calls_alone() {
        variables.push(Variable { name: "LD_BIND_NOW", value: "1".into(), separator: None });
    }
    Ok(variables)
}

/// For a program that links Open MPI statically, or loads it where there is no audit library. Its
/// `MPI_Init` fails when it is asked for a component that it lacks, and prints the component's name.
fn open_mpi_guard() -> Variable {
    // A comma would end the name.
    let message = "this program is built for Open MPI. Rebuild it with Rankwire's mpicc \
        or install its build for MPICH";
    Variable { name: "OMPI_MCA_pml", value: message.into(), separator: None }
}

/// Valgrind splits its options at blanks, and would not start with half a path.
fn valgrind_options(suppressions: PathBuf) -> Option<Variable> {
    let option: OsString =
        ["--suppressions=".into(), suppressions.into_os_string()].into_iter().collect();
    let is_one_word = !option.as_bytes().iter().any(u8::is_ascii_whitespace);
    is_one_word.then(|| Variable::list("VALGRIND_OPTS", " ", option))
}

/// The suppressions for a program that loads these libraries, if GCC's ThreadSanitizer is among them.
fn thread_sanitizer_options(loaded: &[String]) -> Option<Variable> {
    loaded.iter().find(|name| name.starts_with("libtsan.so"))?;
    let option =
        format!("suppressions=\"{}\"", InstallPrefix::find().ok()?.tsan_suppressions().to_str()?);
    Some(Variable::list("TSAN_OPTIONS", ":", option))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_that_the_user_exports_goes_behind_ours_and_a_plain_value_replaces_ours() {
        let list = Variable::list("LD_LIBRARY_PATH", ":", "/ours");
        assert_eq!(list.with("/theirs".into()), "/ours:/theirs");
        assert_eq!(list.with("".into()), "/ours");
        assert_eq!(open_mpi_guard().with("ob1".into()), "ob1");
    }
}
