//! Finds the MPI libraries and the headers that belong to this command.
//!
//! An installed prefix has them in `lib/` and `include/`, beside the command's `bin/`. Cargo leaves the libraries
//! beside the command itself and under names that no loader asks for, so there a prefix is made of links.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use rankwire_sys::limits::write_file;

use crate::alias;

/// Tells Rankwire's prefix from one where another MPI has installed libraries of the same names.
const MARKER: &str = "lib/pkgconfig/rankwire.pc";
const BUILT_STANDARD: &str = "libmpi_abi.so";
const BUILT_MPICH: &str = "libmpi.so";
const SOURCE_INCLUDE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/mpi/include");
const FORTRAN_SOURCE: &str = "rankwire_mpi.F90";
const AUDIT_LIBRARY: &str = "lib/librankwire_audit.so";
const VALGRIND_SUPPRESSIONS: &str = "share/rankwire/valgrind.supp";
const TSAN_SUPPRESSIONS: &str = "share/rankwire/tsan.supp";
/// The loader silently ignores an audit library with a longer path.
const MAX_AUDIT_PATH_BYTES: usize = 254;

/// Why the libraries cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum PrefixError {
    #[error(
        "the MPI libraries are not installed with {} (`cargo install` and `cargo run` build only the command)\n  \
         in a checkout of Rankwire, one of these builds a command that has them:\n  \
         cargo build --release   target/release/rankwire\n  \
         packaging/archive       an archive to unpack anywhere\n  \
         packaging/wheel         a wheel for pip",
        .0.display()
    )]
    NotInstalled(PathBuf),
    #[error("cannot find this command's own path: {0}")]
    NoOwnPath(io::Error),
    #[error("cannot make {}: {cause}\n  `packaging/archive` builds a prefix that needs no writing", .path.display())]
    CannotMake { path: PathBuf, cause: io::Error },
    #[error("the loader cannot search {}, because of the `:` or `;` in its path\n  move Rankwire to another folder", .0.display())]
    Unsearchable(PathBuf),
    #[error("the loader cannot use {}, because its path has more than {MAX_AUDIT_PATH_BYTES} bytes\n  move Rankwire to another folder", .0.display())]
    TooDeep(PathBuf),
}

/// A folder with Rankwire's `lib/` and `include/`.
pub struct InstallPrefix(PathBuf);

impl InstallPrefix {
    /// The prefix of the running command.
    pub fn find() -> Result<Self, PrefixError> {
        Self::of(&env::current_exe().map_err(PrefixError::NoOwnPath)?)
    }

    fn of(command: &Path) -> Result<Self, PrefixError> {
        let folder = command.parent().unwrap_or(command);
        let prefix = match folder.parent() {
            Some(root) if root.join(MARKER).exists() => Self(root.to_owned()),
            _ if [BUILT_STANDARD, BUILT_MPICH].iter().all(|name| folder.join(name).exists()) => {
                Self::of_build(folder, command)?
            }
            _ => return Err(PrefixError::NotInstalled(command.to_owned())),
        };
        if prefix.0.as_os_str().as_bytes().iter().any(|byte| b":;".contains(byte)) {
            return Err(PrefixError::Unsearchable(prefix.lib()));
        }
        Ok(prefix)
    }

    fn of_build(folder: &Path, command: &Path) -> Result<Self, PrefixError> {
        let prefix = Self(folder.join("prefix"));
        let built = |name: &OsStr| Path::new("../..").join(name);
        for (name, original) in [
            ("lib/libmpi_abi.so", BUILT_STANDARD),
            ("lib/libmpi_abi.so.1", BUILT_STANDARD),
            ("lib/libmpi.so.12", BUILT_MPICH),
            ("lib/libmpich.so.12", BUILT_MPICH),
        ] {
            link(&built(original.as_ref()), &prefix.0.join(name))?;
        }
        let command = built(command.file_name().unwrap_or_default());
        for name in alias::NAMES {
            link(&command, &prefix.0.join("bin").join(name))?;
        }
        for name in ["mpi.h", "mpi-ext.h", "mpif.h", FORTRAN_SOURCE] {
            link(&Path::new(SOURCE_INCLUDE).join(name), &prefix.include().join(name))?;
        }
        // Cargo puts what a build script makes in no fixed place, so the command carries a copy.
        let audit_library = include_bytes!(concat!(env!("OUT_DIR"), "/librankwire_audit.so"));
        write(audit_library, &prefix.0.join(AUDIT_LIBRARY))?;
        write(include_bytes!("../audit/valgrind.supp"), &prefix.valgrind_suppressions())?;
        write(include_bytes!("../audit/tsan.supp"), &prefix.tsan_suppressions())?;
        Ok(prefix)
    }

    pub fn lib(&self) -> PathBuf {
        self.0.join("lib")
    }

    pub fn include(&self) -> PathBuf {
        self.0.join("include")
    }

    /// The source of the modules `mpi` and `mpi_f08`.
    pub fn fortran_source(&self) -> PathBuf {
        self.include().join(FORTRAN_SOURCE)
    }

    pub fn audit_library(&self) -> Result<PathBuf, PrefixError> {
        match self.0.join(AUDIT_LIBRARY) {
            path if path.as_os_str().len() > MAX_AUDIT_PATH_BYTES => {
                Err(PrefixError::TooDeep(path))
            }
            path => Ok(path),
        }
    }

    pub fn valgrind_suppressions(&self) -> PathBuf {
        self.0.join(VALGRIND_SUPPRESSIONS)
    }

    pub fn tsan_suppressions(&self) -> PathBuf {
        self.0.join(TSAN_SUPPRESSIONS)
    }
}

fn link(original: &Path, link: &Path) -> Result<(), PrefixError> {
    if fs::read_link(link).is_ok_and(|found| found == original) {
        return Ok(());
    }
    replace(link, |draft| std::os::unix::fs::symlink(original, draft))
}

fn write(contents: &[u8], file: &Path) -> Result<(), PrefixError> {
    if fs::read(file).is_ok_and(|found| found == contents) {
        return Ok(());
    }
    replace(file, |draft| write_file(draft, contents))
}

/// Makes or corrects a file in one step, because a parallel build runs many compilers at once.
fn replace(path: &Path, make: impl FnOnce(&Path) -> io::Result<()>) -> Result<(), PrefixError> {
    let draft = path.with_file_name(uuid::Uuid::new_v4().to_string());
    path.parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| make(&draft))
        .and_then(|()| fs::rename(&draft, path))
        .map_err(|cause| PrefixError::CannotMake { path: path.to_owned(), cause })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn folder_with(files: &[&str]) -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        for name in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, name).unwrap();
        }
        folder
    }

    #[test]
    fn a_build_folder_gains_the_names_that_loaders_ask_for() {
        let build = folder_with(&["rankwire", BUILT_STANDARD, BUILT_MPICH]);
        let prefix = InstallPrefix::of(&build.path().join("rankwire")).unwrap();
        let read = |name| fs::read_to_string(prefix.0.join(name)).unwrap();
        assert_eq!(read("lib/libmpi_abi.so.1"), BUILT_STANDARD);
        assert_eq!(read("lib/libmpich.so.12"), BUILT_MPICH);
        assert_eq!(read("bin/mpicc"), "rankwire");
        assert_eq!(read("bin/mpifort"), "rankwire");
        assert!(read("include/mpif.h").contains("MPI_COMM_WORLD"));
        assert!(fs::read(prefix.audit_library().unwrap()).unwrap().starts_with(b"\x7fELF"));
    }

    #[test]
    fn the_libraries_of_another_mpi_in_the_same_prefix_are_not_taken() {
        let root = folder_with(&[
            "bin/rankwire",
            "lib/libmpi_abi.so.1",
            "lib/libmpi.so.12",
            "include/mpi.h",
        ]);
        assert!(matches!(
            InstallPrefix::of(&root.path().join("bin/rankwire")),
            Err(PrefixError::NotInstalled(_))
        ));
    }

    #[test]
    fn paths_that_the_loader_would_split_or_ignore_are_refused() {
        let long = "d".repeat(230);
        let root = folder_with(&[&format!("{long}/{MARKER}"), &format!("a:b/{MARKER}")]);
        let deep = InstallPrefix::of(&root.path().join(long).join("bin/rankwire")).unwrap();
        assert!(matches!(deep.audit_library(), Err(PrefixError::TooDeep(_))));
        assert!(matches!(
            InstallPrefix::of(&root.path().join("a:b/bin/rankwire")),
            Err(PrefixError::Unsearchable(_))
        ));
    }
}
