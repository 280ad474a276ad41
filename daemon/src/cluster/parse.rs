//! The keys of the cluster file, and the rules between them.

use std::path::Path;
use std::time::Duration;

use rankwire_device::MAX_LENT_CONNECTIONS;
use rankwire_device::limits::{MAX_LOCAL_RANKS, MAX_NODES};
use toml::de::{DeTable, DeValue};

use super::table::{ParseError, TomlEntry, entries};
use super::text::line_at;
use super::{Cluster, NodeAddress, NodeConfig, Tuning, is_name, parse_address, parse_destination};

const MAX_SLOTS: u64 = MAX_LOCAL_RANKS as u64;
const MIN_SILENCE: Duration = Duration::from_millis(10);
const MAX_SILENCE: Duration = Duration::from_secs(365 * 24 * 3600);

const TOP_KEYS: &[&str] = &[
    "key_file",
    "eager_limit",
    "unmatched_budget",
    "lent_connections",
    "encrypt",
    "warn_after",
    "dead_after",
    "ssh_command",
    "node",
];
const NODE_KEYS: &[&str] = &["name", "address", "slots", "login"];

pub(super) fn cluster(text: &str, path: &Path) -> Result<Cluster, ParseError> {
    let document = DeTable::parse(text).map_err(|error| syntax_fault(text, &error))?;
    let entries = entries(document.get_ref());
    let (mut key_file, mut ssh_command) = ("cluster.key", None);
    let (mut tuning, mut nodes) = (Tuning::default(), Vec::new());
    for &entry in &entries {
        match entry.key {
            "key_file" => key_file = entry.text()?,
            "eager_limit" => tuning.eager_limit = entry.bytes()?,
            "unmatched_budget" => tuning.unmatched_budget = entry.bytes()?,
            "lent_connections" => {
                tuning.lent_connections = check_lent_connections(entry.whole_number())
                    .map_err(|expected| entry.must_be(&expected))?;
            }
            "encrypt" => tuning.encrypt = entry.flag()?,
            "warn_after" => tuning.warn_after = silence(entry)?,
            "dead_after" => tuning.dead_after = silence(entry)?,
            "ssh_command" => ssh_command = Some(entry.text()?.to_owned()),
            "node" => nodes = node_list(entry)?,
            key if NODE_KEYS.contains(&key) => {
                return Err(entry.fault("belongs to a node: put a [[node]] line above it"));
            }
            _ => return Err(entry.unknown(TOP_KEYS)),
        }
    }
    reconcile(&mut tuning, &entries)?;
    if nodes.is_empty() {
        let cause = "it lists no node\n  add a [[node]] table with a name and an address".into();
        return Err(ParseError { offset: None, cause });
    }
    let key_file = path.parent().unwrap_or(Path::new("")).join(key_file);
    Ok(Cluster { path: path.into(), key_file, ssh_command, tuning, nodes })
}

fn syntax_fault(text: &str, error: &toml::de::Error) -> ParseError {
    let offset = error.span().map(|span| span.start);
    let mut cause = format!("invalid TOML: {}", error.message());
    // No-break spaces and curly quotes come from pasting, and look right in an editor.
    let line = offset.and_then(|offset| text.lines().nth(line_at(text.as_bytes(), offset) - 1));
    let before_comment = line.and_then(|line| line.split('#').next()).unwrap_or_default();
    if let Some(letter) = before_comment.chars().find(|letter| !letter.is_ascii()) {
        cause +=
            &format!("\n  the line holds {letter:?}; TOML needs plain spaces and straight quotes");
    }
    ParseError { offset, cause }
}

fn silence(entry: TomlEntry) -> Result<Duration, ParseError> {
    Some(entry.duration()?)
        .filter(|duration| (MIN_SILENCE..=MAX_SILENCE).contains(duration))
        .ok_or_else(|| entry.fault("must be between 10 ms and a year"))
}

/// Checks a value of `lent_connections`, which is `None` if it is not a whole number. The error says what it must be.
pub fn check_lent_connections(number: Option<u64>) -> Result<u32, String> {
    match number {
        Some(count) if count <= MAX_LENT_CONNECTIONS.into() => Ok(count as u32),
        _ => Err(format!("a whole number from 0 to {MAX_LENT_CONNECTIONS}; 0 turns lending off")),
    }
}

/// Lowers a default that contradicts a written setting. Two written settings that contradict each other are an error.
fn reconcile(tuning: &mut Tuning, entries: &[TomlEntry]) -> Result<(), ParseError> {
    let written = |key| entries.iter().find(|entry| entry.key == key);
    if tuning.eager_limit > tuning.unmatched_budget {
        if let Some(entry) = written("eager_limit") {
            let budget = tuning.unmatched_budget;
            return Err(entry.fault(format!("is more than `unmatched_budget` ({budget} bytes)")));
        }
        tuning.eager_limit = tuning.unmatched_budget;
    }
    if tuning.warn_after > tuning.dead_after {
        if let Some(entry) = written("warn_after") {
            let dead_after = humantime::format_duration(tuning.dead_after);
            return Err(entry.fault(format!("is longer than `dead_after` ({dead_after})")));
        }
        tuning.warn_after = tuning.dead_after / 2;
    }
    Ok(())
}

fn node_list(entry: TomlEntry) -> Result<Vec<NodeConfig>, ParseError> {
    let not_tables = || entry.fault("must be written [[node]], once for each node");
    let DeValue::Array(tables) = entry.value else { return Err(not_tables()) };
    let mut nodes: Vec<NodeConfig> = Vec::new();
    for table in tables.iter() {
        let offset = table.span().start;
        if nodes.len() == MAX_NODES {
            let cause = format!("more nodes than the limit of {MAX_NODES}");
            return Err(ParseError::at(offset, cause));
        }
        let entries = entries(table.get_ref().as_table().ok_or_else(not_tables)?);
        let node = node(&entries, offset)?;
        let place = |key| entries.iter().find(|it| it.key == key).map_or(offset, |it| it.offset);
        if nodes.iter().any(|earlier| earlier.is_named(&node.name)) {
            let cause = format!("duplicate node name {:?}: each node needs its own", node.name);
            return Err(ParseError::at(place("name"), cause));
        }
        let same_address = nodes.iter().find(|earlier| earlier.address == node.address);
        if let Some(NodeConfig { name, address, .. }) = same_address {
            let cause = format!("duplicate address {address}: node {name} has it already");
            return Err(ParseError::at(place("address"), cause));
        }
        nodes.push(node);
    }
    Ok(nodes)
}

fn node(entries: &[TomlEntry], offset: usize) -> Result<NodeConfig, ParseError> {
    let (mut name, mut address, mut slots, mut login) = (None, None, None, None);
    for &entry in entries {
        let invalid = |cause| entry.fault(format!("is invalid: {cause}"));
        match entry.key {
            "name" => name = Some(node_name(entry)?),
            "address" => address = Some(parse_address(entry.text()?).map_err(invalid)?),
            "slots" => slots = Some(slot_count(entry)?),
            "login" => login = Some(destination(entry.text()?).map_err(invalid)?),
            key if key != "node" && TOP_KEYS.contains(&key) => {
                return Err(entry.fault("is for the whole cluster: move it above every [[node]]"));
            }
            _ => return Err(entry.unknown(NODE_KEYS)),
        }
    }
    let (host, port) =
        address.ok_or_else(|| ParseError::at(offset, "this node has no `address`".into()))?;
    let address = NodeAddress::new(&host, port);
    // An address is kept in lower case, but `ssh` tells its aliases apart by case.
    let login = login.or((host != address.host).then_some(host));
    Ok(NodeConfig { name: name.unwrap_or_else(|| address.host.clone()), address, slots, login })
}

fn node_name(entry: TomlEntry) -> Result<String, ParseError> {
    let name = entry.text()?;
    // Colons are for the nodes that are named after an IPv6 address.
    if !is_name(&name.replace(':', "_")) {
        return Err(entry.fault("may hold only letters, digits, `-`, `_`, `.` and `:`"));
    }
    Ok(name.to_owned())
}

fn slot_count(entry: TomlEntry) -> Result<u32, ParseError> {
    match entry.whole_number() {
        Some(slots @ 1..=MAX_SLOTS) => Ok(slots as u32),
        _ => Err(entry.must_be(&format!("a whole number from 1 to {MAX_SLOTS}"))),
    }
}

fn destination(text: &str) -> Result<String, String> {
    let (user, host) = parse_destination(text)?;
    Ok(user.map_or_else(|| host.clone(), |user| format!("{user}@{host}")))
}
