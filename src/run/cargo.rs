//! Builds the target that `--example` or `--bin` names.

use std::path::PathBuf;
use std::process::{Command, Stdio};

use rankwire_link::describe;
use serde::Deserialize;

use crate::failure::{Result, failure};

/// The options that are passed on to cargo.
#[derive(Clone, clap::Args)]
pub struct BuildOptions {
    /// Build it with these features, which commas or spaces separate
    #[arg(long, value_name = "FEATURES", requires = "cargo_target")]
    features: Vec<String>,

    /// Take it from this package of the workspace
    #[arg(short, long, value_name = "SPEC", requires = "cargo_target")]
    package: Option<String>,

    /// Build it with this profile [default: release, or dev under a debugger]
    #[arg(long, value_name = "NAME", requires = "cargo_target")]
    pub profile: Option<String>,
}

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

/// Builds the `example` or `bin` called `name` and says where it is.
///
/// By default it takes the profile of this command: an installed one builds for speed, and under `cargo run` the
/// dependencies that are already built serve again.
pub fn build(kind: &str, name: &str, options: &BuildOptions) -> Result<PathBuf> {
    let profile = options.profile.as_deref().or((!cfg!(debug_assertions)).then_some("release"));
    let remedy = format!("install Rust, or give the path of a built program in place of --{kind}");
    let output = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
        .args(["build", "--message-format=json-render-diagnostics", &format!("--{kind}={name}")])
        .args(options.features.iter().map(|features| format!("--features={features}")))
        .args(options.package.iter().map(|package| format!("--package={package}")))
        .args(profile.map(|profile| format!("--profile={profile}")))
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
