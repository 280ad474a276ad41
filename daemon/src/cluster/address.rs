//! Where a daemon listens, as users write it.

use std::fmt;
use std::io;
use std::net::{IpAddr, Ipv6Addr, SocketAddr, ToSocketAddrs};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// The port of an address that names none.
pub const DEFAULT_PORT: u16 = 7711;

const MAX_NAME_BYTES: usize = 253;

/// A host name or IP address, and a TCP port.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct NodeAddress {
    /// In lower case, and without brackets.
    pub host: String,
    pub port: u16,
}

impl NodeAddress {
    /// For a `host` in any letter case.
    pub fn new(host: &str, port: u16) -> NodeAddress {
        NodeAddress { host: host.to_ascii_lowercase(), port }
    }

    /// The socket addresses behind the name, as this machine sees it. Never empty.
    pub fn resolve(&self) -> io::Result<Vec<SocketAddr>> {
        let found: Vec<SocketAddr> = (self.host.as_str(), self.port).to_socket_addrs()?.collect();
        if found.is_empty() { Err(io::Error::other("no address")) } else { Ok(found) }
    }

    /// Whether the name leads to this machine.
    pub fn is_local(&self) -> bool {
        self.resolve().is_ok_and(|found| found.iter().any(|address| is_own(address.ip())))
    }

    /// Whether the address is written as one that no other machine can reach.
    pub fn is_loopback(&self) -> bool {
        self.host == "localhost" || self.host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
    }
}

/// Whether `ip` is one of this machine's addresses.
pub fn is_own(ip: IpAddr) -> bool {
    ip.is_loopback()
        || if_addrs::get_if_addrs().iter().flatten().any(|interface| interface.ip() == ip)
}

/// Checks a host name or IP address, and gives it with no brackets. A name keeps its letter case.
pub(super) fn parse_host(text: &str) -> Result<String, String> {
    let bare = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(text);
    if let Ok(ip) = bare.parse::<IpAddr>() {
        if ip.is_unspecified() {
            return Err(format!("{text:?} is no machine's address; give one that peers can dial"));
        }
        return Ok(ip.to_string());
    }
    let labels = text.strip_suffix('.').unwrap_or(text);
    // Resolvers take "4" or "10.1" for an IPv4 address, which is never what was meant.
    let numeric = labels.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
    if numeric || !is_name(text) || labels.split('.').any(str::is_empty) {
        return Err(format!("{text:?} is not a host name or an IP address"));
    }
    Ok(text.into())
}

/// Checks `[USER@]HOST`, and gives its two parts. Neither can be taken for an option of `ssh`.
pub(super) fn parse_destination(text: &str) -> Result<(Option<String>, String), String> {
    match text.rsplit_once('@') {
        Some((user, host)) => Ok((Some(parse_user(user)?), parse_host(host)?)),
        None => Ok((None, parse_host(text)?)),
    }
}

pub(super) fn parse_user(text: &str) -> Result<String, String> {
    // Directory services give out user names that hold an `@` themselves.
    match is_name(&text.replace('@', "_")) {
        true => Ok(text.into()),
        false => Err(format!("{text:?} is not a user name")),
    }
}

/// Whether `text` can stand in a file name, a command line and a table as it is.
pub(super) fn is_name(text: &str) -> bool {
    (1..=MAX_NAME_BYTES).contains(&text.len())
        && !text.starts_with(['-', '.'])
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
}

/// Checks `HOST[:PORT]`, and gives the host in the letter case that it was written in.
pub(super) fn parse_address(text: &str) -> Result<(String, u16), String> {
    let text = text.trim();
    let portless = text.ends_with(']') || text.parse::<Ipv6Addr>().is_ok();
    let Some((host, port)) = text.rsplit_once(':').filter(|_| !portless) else {
        return Ok((parse_host(text)?, DEFAULT_PORT));
    };
    if host.contains(':') && !host.starts_with('[') {
        return Err(format!("{text:?} is not HOST:PORT; write IPv6 as [ADDRESS]:PORT"));
    }
    match port.parse() {
        Ok(port @ 1..) => Ok((parse_host(host)?, port)),
        _ => Err(format!("{port:?} is not a port from 1 to 65535")),
    }
}

impl FromStr for NodeAddress {
    type Err = String;

    fn from_str(text: &str) -> Result<NodeAddress, String> {
        parse_address(text).map(|(host, port)| NodeAddress::new(&host, port))
    }
}

impl From<SocketAddr> for NodeAddress {
    fn from(address: SocketAddr) -> NodeAddress {
        NodeAddress { host: address.ip().to_string(), port: address.port() }
    }
}

impl fmt::Display for NodeAddress {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let NodeAddress { host, port } = self;
        let (open, close) = if host.contains(':') { ("[", "]") } else { ("", "") };
        write!(formatter, "{open}{host}{close}:{port}")
    }
}
