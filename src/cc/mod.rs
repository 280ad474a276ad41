//! `rankwire cc`, `c++` and `fortran`: the system's compiler, with the flags for Rankwire's headers and library.

mod compiler;
mod modules;

use std::ffi::{OsStr, OsString};
use std::io::{self, Write};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::process::CommandExt;
use std::path::Path;

use self::compiler::Compiler;
pub use self::compiler::Language;
use self::modules::Modules;
use crate::failure::Result;
use crate::prefix::InstallPrefix;

const LIBRARY: &str = "mpi_abi";
/// The libraries of MPICH and Open MPI that makefiles name. Ours does the work of them all.
const OTHER_MPI_LIBRARIES: [&str; 12] = [
    "mpi",
    "mpich",
    "mpicxx",
    "mpichcxx",
    "mpifort",
    "mpichfort",
    "mpichf90",
    "fmpich",
    "mpi_cxx",
    "mpi_mpifh",
    "mpi_usempi_ignore_tkr",
    "mpi_usempif08",
];
const STOPS_BEFORE_LINKING: [&str; 6] = ["-c", "-S", "-E", "-M", "-MM", "-fsyntax-only"];

#[derive(clap::Args)]
#[command(after_help = "\
With -show, the compiler's command is printed and not run. -showme:compile and -showme:link print only the flags.
The compilers are cc, c++ and gfortran. -cc=COMMAND chooses another, and so do RANKWIRE_CC, RANKWIRE_CXX and \
RANKWIRE_FC, or the same names with MPICH_, OMPI_ or I_MPI_.

Examples:
  rankwire cc -O2 app.c -o app
  rankwire fortran -O2 app.f90 -o app
  rankwire c++ -show")]
pub struct Args {
    /// Arguments for the compiler
    #[arg(trailing_var_arg = true, allow_hyphen_values = true, value_hint = clap::ValueHint::FilePath)]
    arguments: Vec<OsString>,
}

/// What CMake, Meson and configure scripts ask of a wrapper, in MPICH's spelling or Open MPI's.
#[derive(Clone, Copy)]
enum WrapperQuery {
    Command,
    CompileCommand,
    CompileFlags,
    LinkFlags,
    IncludeFolders,
    LibraryFolders,
    Libraries,
    Version,
}

impl WrapperQuery {
    fn parse(argument: &OsStr) -> Option<Self> {
        Some(match argument.to_str()?.strip_prefix('-')?.trim_start_matches('-') {
            "show" | "showme" | "link-info" | "link_info" => Self::Command,
            "compile-info" | "compile_info" => Self::CompileCommand,
            "showme:compile" | "show-compile-info" => Self::CompileFlags,
            "showme:link" | "show-link-info" => Self::LinkFlags,
            "showme:incdirs" => Self::IncludeFolders,
            "showme:libdirs" => Self::LibraryFolders,
            "showme:libs" => Self::Libraries,
            "showme:version" => Self::Version,
            _ => return None,
        })
    }
}

/// Becomes the compiler, or prints the answer to a query.
pub fn main(language: Language, Args { mut arguments }: Args) -> Result<()> {
    let prefix = InstallPrefix::find()?;
    let compiler = Compiler::choose(language, &mut arguments)?;
    let query = arguments.iter().find_map(|argument| WrapperQuery::parse(argument));
    arguments.retain(|argument| WrapperQuery::parse(argument).is_none());
    drop_other_mpi_libraries(&mut arguments);

    // A library counts as an input, so it would turn `cc -v` into a link that fails.
    let has_input = query.is_some()
        || arguments.iter().any(|word| word == "-" || !word.as_bytes().starts_with(b"-"));
    let links = has_input
        && !arguments.iter().any(|word| STOPS_BEFORE_LINKING.iter().any(|stop| word == stop));

    let (mut include_folders, mut library_folders) = (vec![prefix.include()], vec![prefix.lib()]);
    let (mut options, mut libraries) = (Vec::new(), vec![LIBRARY]);
    if language == Language::Fortran && has_input && !matches!(query, Some(WrapperQuery::Version)) {
        let modules = Modules::find_or_compile(&compiler, &prefix.fortran_source())?;
        include_folders.insert(0, modules.folder.clone());
        library_folders.insert(0, modules.folder);
        libraries.insert(0, modules::LIBRARY);
        options = modules.options;
    }
    let compile_flags: Vec<OsString> =
        include_folders.iter().map(|folder| flag("-I", folder)).chain(options).collect();
    let link_flags: Vec<OsString> = (library_folders.iter().map(|folder| flag("-L", folder)))
        .chain([flag("-Wl,-rpath,", &prefix.lib())])
        .chain(libraries.iter().map(|name| format!("-l{name}").into()))
        .collect();
    let compiling = [compile_flags.clone(), arguments].concat();
    let whole = [&compiling[..], if links { &link_flags } else { &[] }].concat();

    let answer: Vec<OsString> = match query {
        None => return Err(compiler.cannot_run(compiler.command().args(whole).exec())),
        Some(WrapperQuery::Command) => [compiler.words, whole].concat(),
        Some(WrapperQuery::CompileCommand) => [compiler.words, compiling].concat(),
        Some(WrapperQuery::CompileFlags) => compile_flags,
        Some(WrapperQuery::LinkFlags) => link_flags,
        Some(WrapperQuery::IncludeFolders) => include_folders.into_iter().map(Into::into).collect(),
        Some(WrapperQuery::LibraryFolders) => library_folders.into_iter().map(Into::into).collect(),
        Some(WrapperQuery::Libraries) => libraries.into_iter().map(Into::into).collect(),
        Some(WrapperQuery::Version) => vec!["Rankwire".into(), env!("CARGO_PKG_VERSION").into()],
    };
    let words: Vec<String> = answer.iter().map(|word| quoted(&word.to_string_lossy())).collect();
    Ok(writeln!(io::stdout(), "{}", words.join(" "))?)
}

/// A `libmpi.so` of our own would do for `-lmpi`, but mpi4py opens any file of that name in `lib/`, and
/// a `-L` of the user's could still lead to another MPI's.
fn drop_other_mpi_libraries(arguments: &mut Vec<OsString>) {
    let is_other = |name: &[u8]| OTHER_MPI_LIBRARIES.iter().any(|other| other.as_bytes() == name);
    let names_other = |word: &[u8]| word.strip_prefix(b"-l").is_some_and(is_other);
    let mut words = std::mem::take(arguments).into_iter().peekable();
    while let Some(word) = words.next() {
        let kept = match word.as_bytes() {
            b"-l" if words.next_if(|name| is_other(name.as_bytes())).is_some() => None,
            b"-Xlinker" if words.next_if(|next| names_other(next.as_bytes())).is_some() => None,
            list if list.starts_with(b"-Wl,") => {
                let items = list.split(|&byte| byte == b',').filter(|item| !names_other(item));
                let items: Vec<&[u8]> = items.collect();
                (items.len() > 1).then(|| OsString::from_vec(items.join(&b',')))
            }
            plain => (!names_other(plain)).then(|| word.clone()),
        };
        arguments.extend(kept);
    }
}

fn flag(name: &str, path: &Path) -> OsString {
    [name.as_ref(), path.as_os_str()].into_iter().collect()
}

/// A word as both a shell and CMake read it. CMake knows only double quotes, and only after the flag's name.
fn quoted(word: &str) -> String {
    if !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "+,-./:=@_".contains(c)) {
        return word.into();
    }
    let name = ["-I", "-L", "-Wl,"].into_iter().find(|name| word.starts_with(name)).unwrap_or("");
    let escape = |c| if "\"$\\`".contains(c) { format!("\\{c}") } else { String::from(c) };
    format!("{name}\"{}\"", word[name.len()..].chars().map(escape).collect::<String>())
}
