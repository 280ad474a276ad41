//! Reaching a node over the system's `ssh`.

use std::env;
use std::path::Path;
use std::process::Command;

use super::agent_process::{AgentProcess, bootstrap_script};
use crate::failure::{Result, bail};

/// These come after the user's own options, and `ssh` keeps the first value that it gets.
const SSH_OPTIONS: [&str; 5] = ["-T", "-o", "BatchMode=yes", "-o", "ConnectTimeout=15"];

/// The flag that sets the `ssh` command.
#[derive(clap::Args, Clone, Debug, Default)]
pub struct SshOptions {
    /// The command that logs in to a host, as in "ssh -p 2222" [default: ssh]
    #[arg(long = "ssh", env = "RANKWIRE_SSH", value_name = "COMMAND")]
    pub ssh_command: Option<String>,
}

/// A command that takes a destination and a shell command, as `ssh` does.
pub struct Ssh {
    program: String,
    options: Vec<String>,
}

impl SshOptions {
    /// The command from the flag. An empty one counts as none.
    pub fn given(&self) -> Option<&str> {
        self.ssh_command.as_deref().filter(|line| !line.is_empty())
    }

    /// The command from the flag, or else from the cluster file, or else `ssh`.
    pub fn resolve(&self, from_file: Option<&str>) -> Result<Ssh> {
        let line = self.given().or(from_file).unwrap_or("ssh");
        let words = shlex::split(line).unwrap_or_default();
        let Some((program, options)) = words.split_first() else {
            bail!("the ssh command {line:?} is blank, or has an unclosed quote");
        };
        let mut options = options.to_vec();
        if Path::new(program).ends_with("ssh") {
            options.extend(SSH_OPTIONS.map(String::from));
        }
        Ok(Ssh { program: program.clone(), options })
    }
}

impl Ssh {
    /// An agent on `host`. This machine needs no `ssh`, unless `login` asks for another user or another way in.
    pub fn agent(&self, host: &str, login: Option<&str>, is_local: bool) -> Result<AgentProcess> {
        if is_local && login.is_none_or(|login| is_own_login(login, host)) {
            return AgentProcess::local();
        }
        let destination = login.unwrap_or(host);
        let script = bootstrap_script(false)?.replace('\'', r"'\''");
        let mut command = Command::new(&self.program);
        command.args(&self.options).arg(destination).arg(format!("sh -c '{script}'"));
        let check = format!("`{} {destination} true`", self.program);
        let remedy = format!("{check} must work without a prompt; --ssh sets the command");
        AgentProcess::bootstrap(command, 1).map_err(|failure| failure.hint(remedy))
    }
}

/// Whether `login` only names this process's user on `host`, or only gives the capitals of `host`.
fn is_own_login(login: &str, host: &str) -> bool {
    match login.rsplit_once('@') {
        Some((user, on)) => {
            env::var("USER").is_ok_and(|own| own == user) && on.eq_ignore_ascii_case(host)
        }
        // A cluster file that repeats the host exactly as its `login` asks for `ssh`.
        None => login != host && login.eq_ignore_ascii_case(host),
    }
}
