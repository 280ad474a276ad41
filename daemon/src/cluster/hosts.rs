//! Lists of hosts, in the forms that MPI launchers and schedulers use.

use std::path::Path;

use rankwire_device::limits::{MAX_LOCAL_RANKS, MAX_NODES};

use super::{FileError, parse_destination};

const FORMS: &str =
    "a line is HOST, HOST:SLOTS or HOST slots=N max_slots=M, and HOST may start with USER@";

/// A machine that ranks may run on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HostEntry {
    /// Its name or IP address.
    pub name: String,
    /// Who to log in as.
    pub user: Option<String>,
    /// How many ranks fill it, if that was said.
    pub slots: Option<u32>,
}

impl HostEntry {
    /// `USER@HOST`, if there is a user.
    pub fn login(&self) -> Option<String> {
        self.user.as_ref().map(|user| format!("{user}@{}", self.name))
    }
}

/// Reads `a,b:2,user@c`. A host that is repeated gets a slot for each mention.
pub fn parse_host_list(text: &str) -> Result<Vec<HostEntry>, String> {
    let mut hosts = Vec::new();
    for word in text.replace(',', " ").split_whitespace() {
        add(&mut hosts, parse_host_word(word)?)?;
    }
    if hosts.is_empty() { Err("the list of hosts is empty".into()) } else { Ok(hosts) }
}

/// Reads the text of the host file at `path`.
///
/// A bare host means one slot in the files of MPICH and of schedulers, and all its cores in those of Open MPI. So it
/// gets one slot where the file has a `HOST:SLOTS` or repeats a host, and is left without a count elsewhere.
pub fn parse_host_file(text: &str, path: &Path) -> Result<Vec<HostEntry>, FileError> {
    let error = |line, cause| FileError { path: path.into(), line, cause };
    let (mut hosts, mut bare_is_one) = (Vec::new(), false);
    for (index, line) in text.lines().flat_map(|line| line.trim_end().split('\r')).enumerate() {
        let line = line.split('#').next().unwrap_or_default().trim();
        if line.is_empty() {
            continue;
        }
        let (first, options) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let mut take = || {
            let mut host = parse_host_word(first)?;
            bare_is_one |= host.slots.is_some();
            apply_options(&mut host, options)?;
            bare_is_one |= add(&mut hosts, host)?;
            Ok(())
        };
        take().map_err(|cause: String| error(Some(index + 1), format!("{cause}\n  {FORMS}")))?;
    }
    if hosts.is_empty() {
        return Err(error(None, format!("it lists no host\n  {FORMS}")));
    }
    for host in hosts.iter_mut().filter(|_| bare_is_one) {
        host.slots.get_or_insert(1);
    }
    Ok(hosts)
}

/// Reads Slurm's `SLURM_TASKS_PER_NODE`, such as `2(x3),1`, as a count for each node.
pub fn parse_tasks_per_node(text: &str) -> Result<Vec<u32>, String> {
    let mut counts = Vec::new();
    for group in text.trim().split(',') {
        let repeated = group.strip_suffix(')').and_then(|group| group.split_once("(x"));
        let (count, nodes) = repeated.unwrap_or((group, "1"));
        let wrong = || format!("{nodes:?} is not a number of nodes");
        let nodes: usize = nodes.parse().ok().filter(|&nodes| nodes > 0).ok_or_else(wrong)?;
        if nodes > MAX_NODES - counts.len() {
            return Err(too_many_hosts());
        }
        counts.resize(counts.len() + nodes, slot_count(count)?);
    }
    Ok(counts)
}

/// `[USER@]HOST[:SLOTS]`, where an IPv6 address needs brackets to take a count.
fn parse_host_word(word: &str) -> Result<HostEntry, String> {
    let counted =
        word.rsplit_once(':').filter(|(host, _)| host.ends_with(']') || !host.contains(':'));
    let (user, name) = parse_destination(counted.map_or(word, |(host, _)| host))?;
    Ok(HostEntry { name, user, slots: counted.map(|(_, count)| slot_count(count)).transpose()? })
}

fn apply_options(host: &mut HostEntry, options: &str) -> Result<(), String> {
    let joined = options.split('=').map(str::trim).collect::<Vec<_>>().join("=");
    let mut most = None;
    for option in joined.split_whitespace() {
        let (key, value) = option.split_once('=').unwrap_or(("", option));
        match key.to_ascii_lowercase().as_str() {
            "slots" if host.slots.is_none() => host.slots = Some(slot_count(value)?),
            "max_slots" | "max-slots" if most.is_none() => most = Some(slot_count(value)?),
            "slots" | "max_slots" | "max-slots" => {
                return Err(format!("{option:?} gives that count a second time"));
            }
            _ => return Err(format!("unexpected {option:?} after the host {}", host.name)),
        }
    }
    match (host.slots, most) {
        (Some(slots), Some(most)) if slots > most => {
            return Err(format!("{slots} slots is more than max_slots={most}"));
        }
        (slots, most) => host.slots = slots.or(most),
    }
    Ok(())
}

fn slot_count(text: &str) -> Result<u32, String> {
    (text.parse().ok().filter(|slots| (1..=MAX_LOCAL_RANKS as u32).contains(slots)))
        .ok_or_else(|| format!("{text:?} is not a number of slots from 1 to {MAX_LOCAL_RANKS}"))
}

/// Adds a mention of a host, and tells whether there was one before.
fn add(hosts: &mut Vec<HostEntry>, host: HostEntry) -> Result<bool, String> {
    let Some(earlier) = hosts.iter_mut().find(|earlier| earlier.name == host.name) else {
        if hosts.len() == MAX_NODES {
            return Err(too_many_hosts());
        }
        hosts.push(host);
        return Ok(false);
    };
    if let (Some(first), Some(second)) = (&earlier.user, &host.user)
        && first != second
    {
        return Err(format!("{} is given with two users, {first} and {second}", host.name));
    }
    let slots = earlier.slots.unwrap_or(1) + host.slots.unwrap_or(1);
    if slots > MAX_LOCAL_RANKS as u32 {
        return Err(format!("{} has more slots than the limit of {MAX_LOCAL_RANKS}", host.name));
    }
    earlier.slots = Some(slots);
    earlier.user = earlier.user.take().or(host.user);
    Ok(true)
}

fn too_many_hosts() -> String {
    format!("more hosts than the limit of {MAX_NODES}")
}
