//! Builds the target that `--example` or `--bin` names.

use std::path::PathBuf;
use std::process::{Command, Stdio};

use rankwire_link::describe;
use serde::Deserialize;

use crate::failure::{Result, failure};

/// The part of cargo's JSON messages that says where a program is.
#[derive(Deserialize)]
struct Artifact {
    target: CargoTarget,
    executable: PathBuf,
}

#[derive(Deserialize)]
struct CargoTarget {
    name: String,
    kind: Vec<String>,
}

/// Builds the `example` or `bin` called `name` in the current package, and says where it is.
///
/// It takes the profile of this command: an installed one builds for speed, and under `cargo run` the dependencies
/// that are already built serve again.
pub fn build(kind: &str, name: &str) -> Result<PathBuf> {
    let remedy = format!("install Rust, or give the path of a built program in place of --{kind}");
    let output = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
        .args(["build", "--message-format=json-render-diagnostics", &format!("--{kind}={name}")])
        .args((!cfg!(debug_assertions)).then_some("--release"))
        .stdin(Stdio::null())
        .stderr(Stdio::inherit())
        .output()
        .map_err(|error| {
            failure!("cannot start cargo to build {name}: {}", describe(&error)).hint(remedy)
        })?;
    (output.stdout.split(|&byte| byte == b'\n'))
        .filter_map(|line| serde_json::from_slice::<Artifact>(line).ok())
        .find(|built| built.target.name == name && built.target.kind == [kind])
        .filter(|_| output.status.success())
        .map(|built| built.executable)
        .ok_or_else(|| failure!("cargo could not build the {kind} {name}"))
}
