//! A folder to run commands in, whose "hosts" are loopback addresses, each with a home of its own.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;

use crate::support::{Finished, Run, free_port, rankwire};

/// A program whose ranks each print `RANK NODE`.
pub const WHERE: [&str; 3] = ["sh", "-c", "echo $RANKWIRE_RANK $RANKWIRE_NODE"];

const SSH: &str = r#"#!/bin/sh
echo "$@" >>"$SCRATCH/ssh.log"
while case $1 in -o) shift ;; -*) ;; *) false ;; esac; do shift; done
case $1 in locked@*) echo "$1: Permission denied (publickey)." >&2; exit 255 ;; esac
export HOME="$SCRATCH/home of ${1#*@}"
shift
mkdir -p "$HOME" && cd "$HOME" && printf 'Welcome!\nNo newline' && exec sh -c "$*"
"#;

pub struct Scratch {
    folder: tempfile::TempDir,
    pub port: u16,
}

impl Scratch {
    pub fn new() -> Scratch {
        let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        let scratch = Scratch { folder, port: free_port() };
        scratch.script("ssh", SSH);
        scratch
    }

    /// With the cluster file that `init` writes for `hosts`. Those with a user are reached through `ssh`.
    pub fn with_cluster(hosts: &str) -> Scratch {
        let scratch = Scratch::new();
        scratch.run(&format!("init --port {} {hosts}", scratch.port)).succeeds();
        scratch
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    /// Puts a script first in `PATH`.
    pub fn script(&self, name: &str, text: &str) {
        // A file that this process had open for writing could still be open in another test's child, and fail to run.
        let words = ["-c", "printf %s \"$0\" >\"$1\"", text];
        Command::new("sh").args(words).arg(self.path(name)).succeeds();
        self.set_mode(name, 0o755);
    }

    pub fn set_mode(&self, name: &str, mode: u32) {
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(mode)).unwrap();
    }

    /// `rankwire` with the words of `line`, in an environment that holds nothing of the machine's own cluster.
    pub fn command(&self, line: &str) -> Command {
        let mut command = rankwire(&line.split_whitespace().collect::<Vec<_>>());
        let folder = self.folder.path();
        command.current_dir(folder).env_clear().env("HOME", folder).env("SCRATCH", folder);
        command.env("PATH", format!("{}:{}", folder.display(), std::env::var("PATH").unwrap()));
        command
    }

    #[track_caller]
    pub fn run(&self, line: &str) -> Finished {
        self.command(line).finish()
    }

    pub fn status(&self) -> Value {
        serde_json::from_str(&self.run("status --json").stdout).unwrap()
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        if self.path(".local/state").exists() || self.path("ssh.log").exists() {
            let _ = self.command("down").output();
        }
    }
}
