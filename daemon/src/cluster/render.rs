//! Writing a cluster file.

use std::fmt::{self, Display};

use humantime::format_duration;

use super::{Cluster, Tuning};

/// The text that reads back as this cluster, in a file beside its key. Defaults are left out.
impl Display for Cluster {
    fn fmt(&self, file: &mut fmt::Formatter<'_>) -> fmt::Result {
        let key_name = self.key_file.file_name().unwrap_or_default().to_string_lossy();
        writeln!(file, "key_file = {}  # relative to this file", quoted(key_name))?;
        if let Some(command) = &self.ssh_command {
            writeln!(file, "ssh_command = {}", quoted(command))?;
        }
        for setting in self.tuning.differences(&Tuning::default()) {
            writeln!(file, "{setting}")?;
        }
        for node in &self.nodes {
            let (name, address) = (quoted(&node.name), quoted(&node.address));
            writeln!(file, "\n[[node]]\nname = {name}\naddress = {address}")?;
            if let Some(slots) = node.slots {
                writeln!(file, "slots = {slots}")?;
            }
            if let Some(destination) = &node.login {
                writeln!(file, "login = {}", quoted(destination))?;
            }
        }
        Ok(())
    }
}

impl Tuning {
    /// The settings that `other` does not share, each as its line of a cluster file.
    pub fn differences(&self, other: &Tuning) -> Vec<String> {
        let theirs = other.lines();
        self.lines().into_iter().filter(|line| !theirs.contains(line)).collect()
    }

    fn lines(&self) -> [String; 6] {
        [
            format!("eager_limit = {}", self.eager_limit),
            format!("unmatched_budget = {}", self.unmatched_budget),
            format!("lent_connections = {}", self.lent_connections),
            format!("encrypt = {}", self.encrypt),
            format!("warn_after = {}", quoted(format_duration(self.warn_after))),
            format!("dead_after = {}", quoted(format_duration(self.dead_after))),
        ]
    }
}

fn quoted(text: impl Display) -> toml::Value {
    toml::Value::String(text.to_string())
}
