//! Open MPI's files that name the host of each rank: the rank file, and the sequential file.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use rankwire_daemon::cluster::{ListedHost, parse_host_file, parse_host_list};
use rankwire_device::limits::{MAX_NODES, MAX_RANKS};
use rankwire_sys::affinity::parse_cpu_range;

use super::config_file::for_each_line;
use super::mapping::not_a_cpu_list;
use super::values::quoted;
use crate::failure::{Failure, Result, bail, failure};
use crate::run::binding::CoreRange;

const FORM: &str = "a line is `rank N=HOST slot=CORES`, with cores as in 0-3,8 or SOCKET:0-3";
const ALL_CORES: CoreRange = CoreRange { socket: None, cores: None };

/// Where one rank runs.
pub struct RankLine {
    pub host: HostName,
    pub cores: Vec<CoreRange>,
}

pub enum HostName {
    Absolute(ListedHost),
    /// `+nINDEX`, among the job's hosts.
    Relative(u32),
}

/// Reads lines of the form `rank N=HOST slot=CORES`, and gives them in the order of their ranks.
pub fn read(path: &Path) -> Result<Vec<RankLine>> {
    let mut lines = BTreeMap::new();
    for_each_line(path, |line| {
        let (rank, line) = rank_line(line).map_err(|cause| cause.hint(FORM))?;
        match lines.insert(rank, line) {
            Some(_) => Err(failure!("rank {rank} is placed a second time")),
            None => Ok(()),
        }
    })?;
    match (0..lines.len()).find(|rank| !lines.contains_key(rank)) {
        Some(missing) => Err(failure!("{}: rank {missing} has no line", path.display())),
        None => checked(lines.into_values().collect(), path),
    }
}

/// Reads a host a line, one for each rank. The rest of a line is for host files, which may serve as these.
pub fn read_sequential(path: &Path) -> Result<Vec<RankLine>> {
    let mut lines = Vec::new();
    for_each_line(path, |line| {
        let first = line.split([' ', '\t', '#']).next().unwrap_or_default();
        let mut host = host_name(first)?;
        // An `ifhn=` says how to reach the host, so it holds here too.
        if let HostName::Absolute(host) = &mut host
            && line.to_ascii_lowercase().contains("ifhn")
        {
            *host =
                parse_host_file(line, path).map_err(|error| Failure::new(error.cause))?.remove(0);
        }
        lines.push(RankLine { host, cores: Vec::new() });
        Ok(())
    })?;
    checked(lines, path)
}

fn checked(lines: Vec<RankLine>, path: &Path) -> Result<Vec<RankLine>> {
    let name = |line: &RankLine| match &line.host {
        HostName::Absolute(host) => Some(host.entry.name.clone()),
        HostName::Relative(_) => None,
    };
    let fault = match lines.len() {
        0 => "it places no rank".into(),
        count if count > MAX_RANKS => format!("it has more ranks than the limit of {MAX_RANKS}"),
        _ if lines.iter().filter_map(name).collect::<BTreeSet<_>>().len() > MAX_NODES => {
            format!("it has more hosts than the limit of {MAX_NODES}")
        }
        _ => return Ok(lines),
    };
    Err(failure!("{}: {fault}", path.display()))
}

fn rank_line(line: &str) -> Result<(usize, RankLine)> {
    let bare = line.split('#').next().unwrap_or_default().replace('=', " ");
    let words: Vec<&str> = bare.split_whitespace().collect();
    let is = str::eq_ignore_ascii_case;
    let is_slot = |word| is(word, "slot") || is(word, "slots");
    let (rank, host, cores) = match words[..] {
        [start, rank, host] if is(start, "rank") => (rank, host, vec![ALL_CORES]),
        [start, rank, host, slot, ref list @ ..] if is(start, "rank") && is_slot(slot) => {
            (rank, host, core_ranges(&list.join(" "))?)
        }
        _ => bail!("cannot make sense of {}", quoted(line)),
    };
    let rank = rank.parse().map_err(|_| failure!("{} is not a rank", quoted(rank)))?;
    Ok((rank, RankLine { host: host_name(host)?, cores }))
}

fn host_name(word: &str) -> Result<HostName> {
    let index = word.to_ascii_lowercase().strip_prefix("+n").map(str::parse);
    if let Some(Ok(index)) = index {
        return Ok(HostName::Relative(index));
    }
    match <[ListedHost; 1]>::try_from(parse_host_list(word).map_err(Failure::new)?) {
        Ok([host]) => Ok(HostName::Absolute(host)),
        Err(_) => Err(failure!("{} is more than one host", quoted(word))),
    }
}

/// Reads `0-3,8`, `1:0,2`, `0:*` or several such with `;` between. A socket holds until the next one, or a `;`.
fn core_ranges(text: &str) -> Result<Vec<CoreRange>> {
    let mut ranges = Vec::new();
    for group in text.split(';') {
        let mut socket = None;
        for mut cores in group.split(',') {
            if let Some((number, rest)) = cores.split_once(':') {
                let wrong = |_| failure!("{} is not the number of a socket", quoted(number));
                (socket, cores) = (Some(number.trim().parse().map_err(wrong)?), rest);
            }
            let range = || parse_cpu_range(cores).ok_or_else(|| not_a_cpu_list(cores));
            let cores = (cores.trim() != "*").then(range).transpose()?;
            ranges.push(CoreRange { socket, cores });
        }
    }
    Ok(ranges)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_socket_holds_for_the_cores_that_follow_it() {
        let range = |socket, cores| CoreRange { socket, cores };
        assert_eq!(
            core_ranges("1:0-1, 3;2;0:*").unwrap(),
            [
                range(Some(1), Some(0..=1)),
                range(Some(1), Some(3..=3)),
                range(None, Some(2..=2)),
                range(Some(0), None)
            ]
        );
    }
}
