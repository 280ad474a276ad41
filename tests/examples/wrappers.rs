//! The command in a prefix with no real libraries, and `echo` for a compiler. `.ci/install` uses the real ones.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::support::{RANKWIRE, Run, rankwire};

struct Installed {
    root: PathBuf,
    _folder: TempDir,
}

impl Installed {
    fn bare(name: &str) -> Self {
        // On the build's own file system, so that a hard link can stand for a copy.
        let folder = tempfile::tempdir_in(Path::new(RANKWIRE).parent().unwrap()).unwrap();
        let root = folder.path().canonicalize().unwrap().join(name);
        fs::create_dir_all(root.join("bin")).unwrap();
        fs::hard_link(RANKWIRE, root.join("bin/rankwire")).unwrap();
        for alias in ["mpiexec", "mpirun", "mpicc", "mpicxx", "mpic++", "mpifort", "mpif77"] {
            std::os::unix::fs::symlink("rankwire", root.join("bin").join(alias)).unwrap();
        }
        Self { root, _folder: folder }
    }

    fn whole(name: &str) -> Self {
        let installed = Self::bare(name);
        fs::create_dir_all(installed.root.join("lib/pkgconfig")).unwrap();
        fs::write(installed.root.join("lib/pkgconfig/rankwire.pc"), "").unwrap();
        installed
    }

    fn command(&self, words: &[&str]) -> Command {
        let mut command = Command::new(self.root.join("bin").join(words[0]));
        command.args(&words[1..]).env("RANKWIRE_CC", "echo C").env("RANKWIRE_CXX", "echo C++");
        command.env("LD_LIBRARY_PATH", "/mine").env_remove("LD_AUDIT");
        command.env("XDG_CACHE_HOME", self.root.join("cache"));
        command
    }

    /// The output, with the prefix's path as `P`.
    fn prints(&self, words: &[&str]) -> String {
        let printed = self.command(words).succeeds().stdout;
        printed.trim_end().replace(self.root.to_str().unwrap(), "P")
    }
}

#[test]
fn the_compiler_gets_link_flags_only_when_it_links() {
    let prefix = Installed::whole("prefix");
    let link = "-LP/lib -Wl,-rpath,P/lib -lmpi_abi";
    let linked = prefix.prints(&["mpicc", "-O2", "a.c", "-o", "a"]);
    assert_eq!(linked, format!("C -IP/include -O2 a.c -o a {link}"));
    assert_eq!(prefix.prints(&["rankwire", "c++", "a.o"]), format!("C++ -IP/include a.o {link}"));
    assert_eq!(prefix.prints(&["mpicxx", "-c", "a.cc"]), "C++ -IP/include -c a.cc");
    assert_eq!(prefix.prints(&["rankwire", "cc", "--version"]), "C -IP/include --version");
    let mut missing = prefix.command(&["mpicc", "a.c"]);
    missing.env("RANKWIRE_CC", "no-such-cc").fails_saying(&["no-such-cc", "RANKWIRE_CC"]);
}

#[test]
fn an_option_or_a_variable_of_any_library_chooses_the_compiler() {
    let prefix = Installed::whole("prefix");
    let chosen = |words: &[&str], variables: &[(&str, &str)]| {
        let mut command = prefix.command(&[words, &["-c", "-show"]].concat());
        command.env_clear().envs(variables.iter().copied());
        command.succeeds().stdout.split(" -I").next().unwrap().to_owned()
    };
    assert_eq!(chosen(&["mpicc"], &[("CC", "mpicc"), ("MPICH_CC", "")]), "cc");
    assert_eq!(chosen(&["mpicc"], &[("OMPI_CC", "ccache gcc")]), "ccache gcc");
    assert_eq!(chosen(&["mpic++"], &[("MPICH_CXX", "clang++"), ("MPICH_CC", "icx")]), "clang++");
    assert_eq!(chosen(&["mpicc"], &[("MPICH_CC", "icx"), ("RANKWIRE_CC", "tcc")]), "tcc");
    assert_eq!(chosen(&["mpicc", "-cc=clang"], &[("RANKWIRE_CC", "tcc")]), "clang");
    assert_eq!(chosen(&["mpicxx", "-cxx=icpx"], &[]), "icpx");

    let mpicc = prefix.root.join("bin/mpicc");
    let mut circular = prefix.command(&["mpicc", "a.c"]);
    circular.env("RANKWIRE_CC", mpicc).fails_saying(&["leads back", "RANKWIRE_CC"]);
    prefix.command(&["mpicc", "-cc='gcc", "a.c"]).fails_saying(&["-cc= is not a command"]);
}

#[test]
fn the_libraries_of_another_mpi_give_way_to_ours() {
    let prefix = Installed::whole("prefix");
    let linked =
        prefix.prints(&["mpicc", "a.o", "-lmpi", "-lm", "-l", "mpich", "-l", "z", "-lmpiP"]);
    assert_eq!(linked, "C -IP/include a.o -lm -l z -lmpiP -LP/lib -Wl,-rpath,P/lib -lmpi_abi");
    let compiled =
        prefix.prints(&["mpicc", "-c", "-Xlinker", "-lmpi", "-Wl,-lmpi", "-Wl,-lmpi,-lz", "a.c"]);
    assert_eq!(compiled, "C -IP/include -c -Wl,-lz a.c");
}

#[test]
fn fortran_modules_are_compiled_once_for_each_compiler() {
    let prefix = Installed::whole("prefix");
    fs::create_dir(prefix.root.join("include")).unwrap();
    fs::write(prefix.root.join("include/rankwire_mpi.F90"), "").unwrap();
    let compiler = crate::file_of(
        r#"case "$*" in
            --version) echo "GNU Fortran (GCC) $VERSION" ;;
            *broken*) echo "it went wrong"; exit 1 ;;
            *rankwire_mpi.F90) touch modules.o mpi.mod mpi_f08.mod; echo "$VERSION" >>"$LOG" ;;
        esac"#,
    );
    let log = prefix.root.join("log");
    let show = |options: &str, version: &str| {
        let mut command = prefix.command(&["mpifort", "-show", "a.f90"]);
        let words = format!("sh {} {options}", compiler.path().display());
        command.env("RANKWIRE_FC", words).env("VERSION", version).env("LOG", &log).finish()
    };
    let [old, new, again] = ["9.5.0", "14.2.0", "14.2.0"].map(|it| show("", it).succeeds().stdout);
    assert!(new == again && new.contains("-lrankwire_modules -lmpi_abi"), "{new}");
    let lenient = "-fallow-argument-mismatch";
    assert!(new.contains(lenient) && !old.contains(lenient), "{old}");
    assert_eq!(fs::read_to_string(&log).unwrap(), "9.5.0\n14.2.0\n");

    show("broken", "14.2.0").fails_saying(&["cannot build the modules", "it went wrong"]);
    assert_eq!(fs::read_dir(prefix.root.join("cache/rankwire/fortran")).unwrap().count(), 2);
}

#[test]
fn queries_are_answered_in_the_quoting_that_cmake_reads() {
    let prefix = Installed::whole("with space");
    let link = r#"-L"P/lib" -Wl,"-rpath,P/lib" -lmpi_abi"#;
    assert_eq!(prefix.prints(&["mpicc", "-show"]), format!(r#"echo C -I"P/include" {link}"#));
    let escaped = prefix.prints(&["mpicc", "-c", "-show", "$a.c"]);
    assert_eq!(escaped, r#"echo C -I"P/include" -c "\$a.c""#);
    assert_eq!(prefix.prints(&["mpicc", "-showme:compile"]), r#"-I"P/include""#);
    assert_eq!(prefix.prints(&["rankwire", "mpicxx", "--showme:link"]), link);
}

#[test]
fn mpiexec_and_mpirun_imply_the_mpich_abi() {
    let prefix = Installed::whole("prefix");
    for alias in ["mpiexec", "mpirun"] {
        let seen = prefix.prints(&[alias, "-np", "1", "printenv", "LD_AUDIT", "LD_LIBRARY_PATH"]);
        assert_eq!(seen, "P/lib/librankwire_audit.so\nP/lib:/mine");
        assert!(prefix.prints(&[alias, "--version"]).starts_with("rankwire "));
    }
}

#[test]
fn a_command_without_libraries_says_how_to_get_them() {
    let bare = Installed::bare("prefix");
    bare.command(&["mpicc", "a.c"]).fails_saying(&["not installed", "packaging/archive"]);
    bare.command(&["rankwire", "run", "--mpich-abi", "true"]).fails_saying(&["packaging/archive"]);
    assert_eq!(bare.prints(&["mpiexec", "-n", "1", "echo", "runs"]), "runs");
}

#[test]
fn bash_completes_subcommands_and_flags() {
    let script = rankwire(&["completions", "bash"]).succeeds().stdout;
    let script = crate::file_of(script);
    let complete = |words: &[&str]| {
        let ask = r#". "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _rankwire rankwire "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}""#;
        Command::new("bash").args(["-c", ask]).arg(script.path()).args(words).succeeds().stdout
    };
    assert_eq!(complete(&["rankwire", "ben"]), "bench\n");
    assert_eq!(complete(&["rankwire", "run", "--local"]), "--local-nodes\n");
}

#[test]
fn every_subcommands_help_has_an_example() {
    let help = rankwire(&["--help"]).succeeds().stdout;
    let commands = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let listed = commands.take_while(|line| !line.is_empty());
    let names: Vec<&str> = listed
        .filter_map(|line| line[2..].split(' ').next())
        .filter(|name| !["", "help"].contains(name))
        .collect();
    assert!(names.contains(&"run"), "{help}");
    for name in names {
        let help = rankwire(&[name, "--help"]).succeeds().stdout;
        let (_, examples) = help.split_once("Example").unwrap_or_default();
        assert!(examples.contains("rankwire "), "{help}");
    }
}
