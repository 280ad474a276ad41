//! What a new user runs first: the examples, the benchmark and the compiler wrappers.

#[path = "../support/mod.rs"]
mod support;

mod bench;
mod cg;
mod heat;
mod kmedoids;
mod kmers;
mod relocate;
mod wordcount;
mod wrappers;

use std::path::Path;
use std::process::Command;

/// Rank counts that are one, even, prime and composite, each with its number of nodes.
const JOBS: [(usize, usize); 4] = [(1, 1), (2, 1), (3, 2), (6, 2)];

/// The path of an example that `cargo test` has built.
fn example(name: &str) -> String {
    let path = Path::new(support::RANKWIRE).with_file_name("examples").join(name);
    let advice = "`cargo test --test` builds no example; run `cargo build --examples` first";
    assert!(path.exists(), "{advice}");
    path.into_os_string().into_string().unwrap()
}

fn run_example(name: &str, (ranks, nodes): (usize, usize)) -> Command {
    support::run(&format!("-n {ranks} --local-nodes {nodes} '{}'", example(name)))
}

fn file_of(contents: impl AsRef<[u8]>) -> tempfile::NamedTempFile {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, contents).unwrap();
    file
}
