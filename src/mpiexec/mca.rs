//! Open MPI's MCA parameters. Nearly all tune its internals, but a few have the effect of an option.

use super::command_line::CommandLine;
use super::config_file::{for_each_line, split};
use super::environment::Change;
use super::parse::{self, apply_form};
use super::values::{quoted, text};
use crate::failure::{ErrorContext, Result, failure};
use crate::remote;

/// The parameters that an option overrides, wherever the option is on the command line.
#[derive(Default)]
pub struct Parameters {
    /// For messages between ranks, and for the launcher's own. Here one link carries both.
    data_interface: Option<String>,
    control_interface: Option<String>,
    excluded_interfaces: Vec<String>,
    ssh_command: Option<String>,
    ssh_arguments: Option<String>,
    map_by: Option<String>,
    bind_to: Option<String>,
}

pub fn set(request: &mut CommandLine, name: &str, value: &str) -> Result<()> {
    let (parameters, given) =
        (&mut request.parameters, Some(value.to_owned()).filter(|value| !value.is_empty()));
    match name.to_ascii_lowercase().as_str() {
        "btl_tcp_if_include" => parameters.data_interface = given,
        name if name.ends_with("if_include") && is_about_ip(name) => {
            parameters.control_interface = given
        }
        name if name.ends_with("if_exclude") && is_about_ip(name) => {
            parameters.excluded_interfaces.extend(given)
        }
        // This lists commands to choose from, as in `ssh : rsh`.
        "plm_rsh_agent" | "plm_ssh_agent" | "orte_rsh_agent" => {
            parameters.ssh_command = given.and_then(|all| Some(all.split(" : ").next()?.into()))
        }
        "plm_rsh_args" | "plm_ssh_args" => parameters.ssh_arguments = given,
        "rmaps_base_mapping_policy" | "rmaps_default_mapping_policy" => parameters.map_by = given,
        "hwloc_base_binding_policy" | "hwloc_default_binding_policy" => parameters.bind_to = given,
        "orte_default_hostfile" | "prte_default_hostfile" => {
            request.default_hostfile = given.map(Into::into)
        }
        "mca_base_env_list" => {
            for assignment in value.split(';').filter(|assignment| !assignment.is_empty()) {
                request.change_all(Change::assignment(assignment.as_ref()))?;
            }
        }
        _ => {}
    }
    Ok(())
}

/// Other components have parameters of the same form that name InfiniBand devices, as `btl_openib_if_include` does.
fn is_about_ip(name: &str) -> bool {
    ["btl_tcp_if_", "oob_tcp_if_", "prte_if_", "if_"].iter().any(|start| name.starts_with(start))
}

/// Reads the files of `--tune`. A line is `NAME = VALUE`, or any number of `--mca NAME VALUE` and `-x NAME=VALUE`.
pub fn read_files(request: &mut CommandLine, paths: &str) -> Result<()> {
    let wrong = |what: &str| failure!("{} is not NAME = VALUE, --mca or -x", quoted(what));
    let mut take = |line: &str| {
        if !line.starts_with('-') {
            let (name, value) = line.split_once('=').ok_or_else(|| wrong(line))?;
            let value = value.split(" #").next().unwrap_or_default();
            return set(request, name.trim(), value.trim().trim_matches('"'));
        }
        let mut words = split(line)?;
        while let Some(word) = words.pop_front() {
            match text(&word)? {
                "-x" | "-mca" | "--mca" => parse::option(request, &word, &mut words)?,
                other => return Err(wrong(other)),
            }
        }
        Ok(())
    };
    paths.split(',').try_for_each(|path| for_each_line(path.as_ref(), &mut take))
}

impl Parameters {
    /// Applies those about mapping and binding, unless an option has set the same thing.
    pub fn apply_to_mapping(&self, request: &mut CommandLine) -> Result<()> {
        if let Some(policy) = self.map_by.as_ref().filter(|_| request.mapping.policy.is_none()) {
            apply_form(request, "--map-by {}", policy).context("the MCA parameter for mapping")?;
        }
        if let Some(unit) = self.bind_to.as_ref().filter(|_| request.mapping.bind.is_none()) {
            apply_form(request, "--bind-to {}", unit).context("the MCA parameter for binding")?;
        }
        Ok(())
    }

    /// Has `ssh` start the daemons in place of a scheduler's command, unless something else names a command.
    pub fn prefer_ssh(&mut self) {
        self.ssh_command.get_or_insert_with(|| "ssh".into());
    }

    /// Applies those about reaching other hosts, unless an option has set the same thing.
    pub fn apply_to_network(self, remote: &mut remote::HostOptions) {
        remote.interface =
            remote.interface.take().or(self.data_interface).or(self.control_interface);
        remote.excluded_interfaces =
            Some(self.excluded_interfaces.join(",")).filter(|list| !list.is_empty());
        let command = &mut remote.ssh.ssh_command;
        *command = command.take().or(self.ssh_command);
        if let Some(arguments) = self.ssh_arguments {
            *command = Some(format!("{} {arguments}", command.as_deref().unwrap_or("ssh")));
        }
    }
}
