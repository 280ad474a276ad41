//! Builds the audit library, which the command embeds. A `no_std` library must abort on a panic, and
//! cargo cannot set that for one package alone.

use std::env;
use std::path::Path;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=audit");
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty());
    let required = |name| variable(name).unwrap_or_else(|| panic!("cargo sets {name}"));

    // `packaging/glibc.sh` names a file of options that link a release against an older C library. Unlike RUSTFLAGS,
    // this rebuilds no dependency.
    if required("PROFILE") == "release" {
        println!("cargo::rerun-if-env-changed=RANKWIRE_LINK_OPTIONS");
        if let Some(file) = variable("RANKWIRE_LINK_OPTIONS") {
            println!("cargo::rustc-link-arg-bins=@{}", file.display());
        }
    }

    // Under `cargo clippy` the wrapper is clippy, which so checks this library too.
    let mut words = variable("RUSTC_WORKSPACE_WRAPPER").into_iter().chain([required("RUSTC")]);
    let mut rustc = Command::new(words.next().expect("there is a compiler"));
    rustc.args(words).arg("audit/lib.rs").arg("--target").arg(required("TARGET"));
    rustc.args(["--edition=2024", "--crate-type=cdylib", "--crate-name=rankwire_audit"]);
    rustc.args(["-Cpanic=abort", "-Copt-level=s", "-Clto", "-Cstrip=symbols"]);
    // With `defs`, a symbol that only libc has fails the build, and not every program that is run.
    rustc.args(["-Clink-arg=-nostdlib", "-Clink-arg=-Wl,-z,defs"]);
    if let Some(linker) = variable("RUSTC_LINKER") {
        rustc.arg(format!("-Clinker={}", linker.display()));
    }
    rustc.arg("-o").arg(Path::new(&required("OUT_DIR")).join("librankwire_audit.so"));
    assert!(rustc.status().is_ok_and(|status| status.success()), "{rustc:?} failed");
}
