//! The hosts that a command line names.

use std::collections::BTreeMap;
use std::path::PathBuf;

use rankwire_daemon::cluster::{ListedHost, parse_host_list, read_host_file};

use crate::failure::{Failure, Result, failure};

/// The hosts of `--host` or of `--hostfile`. Given both, the first picks among those of the second.
pub fn choose_hosts(words: &[String], file: Option<&PathBuf>) -> Result<Option<Vec<ListedHost>>> {
    let (Some(picked), Some(path)) = (read_hosts(words, None)?, file) else {
        return read_hosts(words, file);
    };
    let listed = read_host_file(path)?;
    let complete = |ListedHost { entry: picked, .. }| {
        let Some(mut host) = listed.iter().find(|host| host.entry.name == picked.name).cloned()
        else {
            return Err(failure!(
                "--host names {}, which is not in {}",
                picked.name,
                path.display()
            )
            .hint("beside a host file, --host picks among that file's hosts"));
        };
        host.entry.user = picked.user.or(host.entry.user);
        host.entry.slots = picked.slots.or(host.entry.slots);
        Ok(host)
    };
    picked.into_iter().map(complete).collect::<Result<_>>().map(Some)
}

/// The hosts in a file, or else in the words of a command line.
pub fn read_hosts(words: &[String], file: Option<&PathBuf>) -> Result<Option<Vec<ListedHost>>> {
    match file {
        Some(path) => Ok(Some(read_host_file(path)?)),
        None if words.is_empty() => Ok(None),
        None => (parse_host_list(&words.join(",")).map(Some)).map_err(|cause| {
            Failure::new(cause).hint("a host is written [USER@]HOST[:SLOTS]; --port sets the port")
        }),
    }
}

/// The `ifhn=` of those `hosts` that have one, by name.
pub fn listen_addresses(hosts: &[ListedHost]) -> BTreeMap<String, String> {
    hosts
        .iter()
        .filter_map(|host| Some((host.entry.name.clone(), host.listen_at.clone()?)))
        .collect()
}
