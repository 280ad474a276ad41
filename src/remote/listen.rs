//! Which of its machine's addresses a daemon for one job listens on.

use std::collections::BTreeMap;
use std::env;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener, ToSocketAddrs, UdpSocket};

use if_addrs::Interface;
use rankwire_daemon::cluster::is_own;
use serde::{Deserialize, Serialize};

use crate::failure::{IoContext, Result, failure};

/// What the launcher knows about where a daemon should listen.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Listen {
    /// The `ifhn=` of the nodes that have one, by their names in lower case. It overrides all else.
    pub listen_at: BTreeMap<String, String>,
    /// The user's choice for every other node: names and subnets with commas between, of which the first that
    /// the node has is taken.
    pub interface: Option<String>,
    /// Interfaces to avoid where none was chosen, in the same form.
    pub excluded: Option<String>,
    /// 0 means any.
    pub port: u16,
    /// The node's addresses as the launcher sees them.
    pub known_as: Vec<IpAddr>,
    /// Other hosts of the job.
    pub toward: Vec<String>,
    /// Whether the whole job is on the launcher's machine, so that loopback will do.
    pub one_machine: bool,
}

impl Listen {
    /// Opens the port of the node called `name`, which is this machine.
    pub fn bind(&self, name: &str) -> Result<TcpListener> {
        let ip = match (self.listen_at.get(&name.to_ascii_lowercase()), &self.interface) {
            (Some(ifhn), _) => self.address_named(ifhn, name)?,
            (None, Some(interface)) => self.address_on(interface, name)?,
            (None, None) => self.best_address(name),
        };
        let address = SocketAddr::new(ip, self.port);
        TcpListener::bind(address).io_context(format!("node {name} cannot listen on {address}"))
    }

    /// The address that `ifhn=` gives, as an interface, an IP address or a host name.
    fn address_named(&self, ifhn: &str, name: &str) -> Result<IpAddr> {
        let fault = |what: &str| failure!("node {name} cannot listen on ifhn={ifhn}, which {what}");
        let found: Vec<IpAddr> = match self.address_on(ifhn, name) {
            Ok(ip) => vec![ip],
            Err(_) => resolve(ifhn).collect(),
        };
        match found.iter().copied().filter(|&ip| is_own(ip)).min_by_key(IpAddr::is_loopback) {
            // A loopback address that is written as one is meant.
            Some(ip) if !ip.is_loopback() || self.one_machine || ifhn.parse() == Ok(ip) => Ok(ip),
            Some(ip) => {
                Err(fault(&format!("is loopback ({ip}) there, out of reach of the other nodes"))
                    .hint("put the node's IP address after ifhn="))
            }
            None if found.is_empty() => {
                Err(fault("does not resolve there").hint(list_interfaces()))
            }
            None => Err(fault("is not one of its addresses").hint(list_interfaces())),
        }
    }

    fn address_on(&self, wanted: &str, name: &str) -> Result<IpAddr> {
        let interfaces = interfaces();
        let address_on = |choice: &str| {
            let on_it =
                || interfaces.iter().filter(|it| matches_interface(choice, it)).map(Interface::ip);
            on_it().find(|ip| self.known_as.contains(ip)).or_else(|| on_it().next())
        };
        wanted.split(',').find_map(address_on).ok_or_else(|| {
            failure!("node {name} has no network interface {wanted:?} with an address")
                .hint(list_interfaces())
        })
    }

    /// The first address that peers have reason to reach. Many systems map their own name to loopback, so a name alone
    /// is not enough. Each later source is consulted only if the earlier ones gave nothing.
    fn best_address(&self, name: &str) -> IpAddr {
        let loopback = IpAddr::from(Ipv4Addr::LOCALHOST);
        if self.one_machine {
            return self.known_as.iter().copied().find(|&ip| is_own(ip)).unwrap_or(loopback);
        }
        let excluded = self.excluded_addresses();
        let usable = |ip: &IpAddr| !ip.is_loopback() && is_own(*ip) && !excluded.contains(ip);
        // SSH_CONNECTION is "CLIENT PORT SERVER PORT".
        let logged_in_at = || env::var("SSH_CONNECTION").ok()?.split(' ').nth(2)?.parse().ok();
        let peers = self.toward.iter().cloned().chain(env::var("SLURM_LAUNCH_NODE_IPADDR"));
        let mut toward_peers = peers.flat_map(|peer| resolve(&peer)).filter_map(source_toward);
        let up = || interfaces().into_iter().filter(Interface::is_oper_up).map(|it| it.ip());
        (self.known_as.iter().copied().find(usable))
            .or_else(|| resolve(name).find(usable))
            .or_else(|| toward_peers.find(usable))
            .or_else(|| logged_in_at().filter(usable))
            .or_else(|| up().find(usable))
            .unwrap_or(loopback)
    }

    fn excluded_addresses(&self) -> Vec<IpAddr> {
        let Some(excluded) = &self.excluded else { return Vec::new() };
        let is_excluded =
            |it: &&Interface| excluded.split(',').any(|choice| matches_interface(choice, it));
        interfaces().iter().filter(is_excluded).map(Interface::ip).collect()
    }
}

/// Whether `choice` is the interface's name, or a subnet such as `10.1.0.0/16` that holds its address.
fn matches_interface(choice: &str, interface: &Interface) -> bool {
    let in_subnet = || {
        let (network, prefix) = choice.trim().split_once('/')?;
        let common_bits = match (network.parse().ok()?, interface.ip()) {
            (IpAddr::V4(network), IpAddr::V4(ip)) => {
                (network.to_bits() ^ ip.to_bits()).leading_zeros()
            }
            (IpAddr::V6(network), IpAddr::V6(ip)) => {
                (network.to_bits() ^ ip.to_bits()).leading_zeros()
            }
            _ => return None,
        };
        Some(common_bits >= prefix.parse().ok()?)
    };
    interface.name == choice.trim() || in_subnet() == Some(true)
}

/// This machine's addresses, IPv4 first, without those that are valid on one link only.
fn interfaces() -> Vec<Interface> {
    let mut interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    interfaces.retain(|interface| interface.ip().is_ipv4() || !interface.is_link_local());
    interfaces.sort_by_key(|interface| interface.ip().is_ipv6());
    interfaces
}

fn list_interfaces() -> String {
    let choices: Vec<String> =
        interfaces().iter().map(|it| format!("{} ({})", it.name, it.ip())).collect();
    format!("its interfaces are: {}", choices.join(", "))
}

pub fn resolve(host: &str) -> impl Iterator<Item = IpAddr> + use<> {
    (host, 0).to_socket_addrs().into_iter().flatten().map(|address| address.ip())
}

/// The address from which this machine would send to `peer`. Connecting a UDP socket sends nothing.
pub fn source_toward(peer: IpAddr) -> Option<IpAddr> {
    let any: IpAddr =
        if peer.is_ipv4() { Ipv4Addr::UNSPECIFIED.into() } else { Ipv6Addr::UNSPECIFIED.into() };
    let socket = UdpSocket::bind((any, 0)).ok()?;
    socket.connect((peer, 9)).ok()?;
    Some(socket.local_addr().ok()?.ip())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ifhn_leads_to_loopback_only_if_written_so_or_on_one_machine() {
        let (spread, alone) =
            (Listen::default(), Listen { one_machine: true, ..Listen::default() });
        for ifhn in ["localhost", "lo"] {
            assert!(alone.address_named(ifhn, "a").unwrap().is_loopback());
            assert!(spread.address_named(ifhn, "a").unwrap_err().to_string().contains("loopback"));
        }
        assert_eq!(spread.address_named("127.0.0.9", "a").unwrap().to_string(), "127.0.0.9");
    }

    #[test]
    fn an_excluded_interface_is_passed_over() {
        let chosen = |excluded: Option<String>| {
            Listen { excluded, ..Listen::default() }.best_address("127.0.0.1")
        };
        let first = chosen(None);
        // On a machine with no network, loopback is the first choice and the last.
        assert!(first.is_loopback() || chosen(Some(format!("absent0,{first}/32"))) != first);
        assert!(chosen(Some("0.0.0.0/0,::/0".into())).is_loopback());
    }
}
