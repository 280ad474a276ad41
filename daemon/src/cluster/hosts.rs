//! Lists of hosts, in the forms that MPI launchers and schedulers use.

use std::path::Path;

use rankwire_device::limits::{MAX_LOCAL_RANKS, MAX_NODES};

use super::address::{parse_host, parse_user};
use super::text::read_text_up_to;
use super::{FileError, parse_destination};

const FORMS: &str = "a line is HOST, HOST:SLOTS, HOST slots=N max_slots=M or HOST SLOTS QUEUE@HOST; \
                     HOST may start with USER@, and ifhn=ADDRESS may follow";

/// PBS and LSF write a line for each slot: this holds the largest job's, with the longest names.
const MAX_HOST_FILE_BYTES: u64 = 16 << 20;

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

/// A host as a user or a scheduler wrote it down.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ListedHost {
    /// With the name in lower case, in which names are compared and shown.
    pub entry: HostEntry,
    /// The name as it was first written. The aliases of `ssh` and the node names of PBS depend on letter case.
    pub spelling: String,
    /// From `ifhn=`: the address, host name or interface that its daemon listens on.
    pub listen_at: Option<String>,
}

impl ListedHost {
    /// The `[USER@]HOST` to give to `ssh`.
    pub fn destination(&self) -> String {
        match &self.entry.user {
            Some(user) => format!("{user}@{}", self.spelling),
            None => self.spelling.clone(),
        }
    }

    fn new(spelling: String, user: Option<String>, slots: Option<u32>) -> ListedHost {
        let entry = HostEntry { name: spelling.to_ascii_lowercase(), user, slots };
        ListedHost { entry, spelling, listen_at: None }
    }
}

/// Reads `a,b:2,user@c`. A host that is repeated gets a slot for each mention.
pub fn parse_host_list(text: &str) -> Result<Vec<ListedHost>, String> {
    let mut hosts = Vec::new();
    for word in text.replace(',', " ").split_whitespace() {
        add(&mut hosts, parse_host_word(word)?)?;
    }
    if hosts.is_empty() { Err("the list of hosts is empty".into()) } else { Ok(hosts) }
}

/// Reads LSF's `LSB_MCPU_HOSTS`, such as `a 4 b 2`.
pub fn parse_host_counts(text: &str) -> Result<Vec<ListedHost>, String> {
    let (mut hosts, mut words) = (Vec::new(), text.split_whitespace());
    while let Some(word) = words.next() {
        let name = parse_host(word)?;
        let count = words.next().ok_or_else(|| format!("{name} has no number of slots"))?;
        add(&mut hosts, ListedHost::new(name, None, Some(slot_count(count)?)))?;
    }
    if hosts.is_empty() { Err("the list of hosts is empty".into()) } else { Ok(hosts) }
}

/// Reads the host file at `path`. See [`parse_host_file`].
pub fn read_host_file(path: &Path) -> Result<Vec<ListedHost>, FileError> {
    parse_host_file(&read_text_up_to(path, MAX_HOST_FILE_BYTES)?, path)
}

/// Reads the text of the host file at `path`.
///
/// A bare host means one slot in the files of MPICH and of schedulers, and all its cores in those of Open MPI. So it
/// gets one slot where the file has a `HOST:SLOTS` or repeats a host, and is left without a count elsewhere.
pub fn parse_host_file(text: &str, path: &Path) -> Result<Vec<ListedHost>, FileError> {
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
            bare_is_one |= host.entry.slots.is_some();
            match grid_engine_count(options).filter(|_| host.entry.slots.is_none()) {
                Some(count) => host.entry.slots = Some(slot_count(count)?),
                None => apply_options(&mut host, options)?,
            }
            bare_is_one |= add(&mut hosts, host)?;
            Ok(())
        };
        take().map_err(|cause: String| error(Some(index + 1), format!("{cause}\n  {FORMS}")))?;
    }
    if hosts.is_empty() {
        return Err(error(None, format!("it lists no host\n  {FORMS}")));
    }
    for host in hosts.iter_mut().filter(|_| bare_is_one) {
        host.entry.slots.get_or_insert(1);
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
fn parse_host_word(word: &str) -> Result<ListedHost, String> {
    let counted =
        word.rsplit_once(':').filter(|(host, _)| host.ends_with(']') || !host.contains(':'));
    let (user, name) = parse_destination(counted.map_or(word, |(host, _)| host))?;
    Ok(ListedHost::new(name, user, counted.map(|(_, count)| slot_count(count)).transpose()?))
}

/// The count in `SLOTS QUEUE@HOST [BINDING]`, which follows the host on a line of Grid Engine's.
fn grid_engine_count(columns: &str) -> Option<&str> {
    let words: Vec<&str> = columns.split_whitespace().collect();
    let ([count, queue] | [count, queue, _]) = words[..] else { return None };
    (queue.contains('@') && !columns.contains('=')).then_some(count)
}

fn apply_options(listed: &mut ListedHost, options: &str) -> Result<(), String> {
    let ListedHost { entry: host, listen_at, .. } = listed;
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
            "ifhn" => agree(listen_at, Some(parse_host(value)?), &host.name, "ifhn= values")?,
            "user" => agree(&mut host.user, Some(parse_user(value)?), &host.name, "users")?,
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
fn add(hosts: &mut Vec<ListedHost>, host: ListedHost) -> Result<bool, String> {
    let name = &host.entry.name;
    // From the end, since a scheduler's lines for one host follow each other.
    let Some(earlier) = hosts.iter_mut().rfind(|earlier| earlier.entry.name == *name) else {
        if hosts.len() == MAX_NODES {
            return Err(too_many_hosts());
        }
        hosts.push(host);
        return Ok(false);
    };
    agree(&mut earlier.entry.user, host.entry.user, name, "users")?;
    agree(&mut earlier.listen_at, host.listen_at, name, "ifhn= values")?;
    let slots = earlier.entry.slots.unwrap_or(1) + host.entry.slots.unwrap_or(1);
    if slots > MAX_LOCAL_RANKS as u32 {
        return Err(format!("{name} has more slots than the limit of {MAX_LOCAL_RANKS}"));
    }
    earlier.entry.slots = Some(slots);
    Ok(true)
}

/// Sets something that a host can have only one of.
fn agree(
    known: &mut Option<String>,
    given: Option<String>,
    host: &str,
    what: &str,
) -> Result<(), String> {
    match (&known, given) {
        (Some(first), Some(second)) if *first != second => {
            return Err(format!("{host} is given with two {what}, {first} and {second}"));
        }
        (None, given) => *known = given,
        _ => {}
    }
    Ok(())
}

fn too_many_hosts() -> String {
    format!("more hosts than the limit of {MAX_NODES}")
}
