//! Node 0: it gathers the other nodes, and then launches the job.

use std::collections::{BTreeMap, HashSet};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener, TcpStream};
use std::time::{Duration, Instant};
use std::{io, mem};

use crossbeam::channel::bounded;
use rankwire_daemon::channel::SecureChannel;
use rankwire_daemon::cluster::is_own;
use rankwire_link::{ClusterKey, Hello, Purpose, SecureError};
use rankwire_sys::limits::spawn_thread;
use rustix::net::RecvFlags;
use uuid::Uuid;

use super::{
    Followers, HANDSHAKE_TIMEOUT, JoinGroup, LeaderMessage, MAX_HANDSHAKES, NOTICE_DELAY,
    NodeHello, host_name, serve_here,
};
use crate::failure::{ErrorContext, Failure, Result, failure};
use crate::remote::JobDaemons;
use crate::remote::agent::Serving;
use crate::remote::listen::Listen;

const ACCEPT_INTERVAL: Duration = Duration::from_millis(10);
const SERVE_TIMEOUT: Duration = Duration::from_secs(120);

/// The commands that have come from the other nodes, by node rank, each with its host's name.
#[derive(Default)]
struct Arrivals(BTreeMap<u32, (SecureChannel, String)>);

impl Arrivals {
    /// Takes in a node that has arrived, unless its flags conflict with those of a job of `size` nodes.
    fn admit(&mut self, mut channel: SecureChannel, arrival: NodeHello, size: u32) -> Result<()> {
        let NodeHello { nodes, node_rank, host_name } = arrival;
        let earlier = self.0.get(&node_rank).filter(|(earlier, _)| is_open(earlier.stream()));
        let reason = if nodes != size || !(1..nodes).contains(&node_rank) {
            format!(
                "node {node_rank} ({host_name}) has --nodes {nodes}, but node 0 has --nodes {size}"
            )
        } else if let Some((_, other)) = earlier {
            format!("two commands have --node-rank {node_rank}, on {other} and on {host_name}")
        } else {
            self.0.insert(node_rank, (channel, host_name));
            return Ok(());
        };
        let _ = channel.send(&LeaderMessage::Abandon { reason: reason.clone() });
        Err(Failure::new(reason))
    }

    fn send_to_all(&mut self, message: &LeaderMessage) {
        for (channel, _) in self.0.values_mut() {
            // A follower that has disconnected has already given up.
            let _ = channel.send(message);
        }
    }
}

impl JoinGroup {
    pub(super) fn lead(
        &self,
        key: ClusterKey,
        listen: &Listen,
        encrypt: bool,
    ) -> Result<JobDaemons> {
        let (mut daemons, mut arrivals) = (JobDaemons::new(key), Arrivals::default());
        let started = self
            .gather(&daemons.key, &mut arrivals)
            .and_then(|()| start_daemons(&mut daemons, &mut arrivals, listen, encrypt));
        started.inspect_err(|failure| {
            arrivals.send_to_all(&LeaderMessage::Abandon { reason: failure.to_string() })
        })?;
        if !arrivals.0.is_empty() {
            let kept = self.keep_connected(arrivals, daemons.key.clone());
            daemons.followers = kept.context("cannot stay connected to the other nodes")?;
        }
        Ok(daemons)
    }

    /// Listens again, for the followers that lose their connections while the job runs.
    fn keep_connected(&self, arrivals: Arrivals, key: ClusterKey) -> io::Result<Followers> {
        // `--port` may have given the port of `--join` to this node's daemon.
        let listener = self.listen(self.address.port).or_else(|_| self.listen(0))?;
        let port = Some(listener.local_addr()?.port()).filter(|&port| port != self.address.port);
        let incarnation = Uuid::new_v4();
        let announce = |(mut channel, _): (SecureChannel, String)| {
            let name = Uuid::new_v4();
            // A follower that has gone has taken its daemon with it, which the launch then reports.
            let _ = channel.send(&LeaderMessage::Started { incarnation, name, port });
            (name, channel)
        };
        Followers::keep(
            arrivals.0.into_values().map(announce).collect(),
            listener,
            key,
            incarnation,
        )
    }

    fn gather(&self, key: &ClusterKey, followers: &mut Arrivals) -> Result<()> {
        let (address, seconds) = (&self.address, self.timeout.as_secs());
        let listener = self
            .listen(address.port)
            .context(format!("cannot wait for the other nodes at {address}"))?;
        listener.set_nonblocking(true)?;
        let (greeted, greetings) = bounded(MAX_HANDSHAKES);
        let since = Instant::now();
        let (mut handshakes, mut said_waiting, mut said_refused) = (0, false, false);
        loop {
            // A node that is restarted while it waits arrives again.
            followers.0.retain(|_, (channel, _)| is_open(channel.stream()));
            if followers.0.len() + 1 == self.nodes as usize {
                return Ok(());
            }
            if since.elapsed() >= self.timeout {
                let failure = failure!("{} did not join in {seconds} s", self.missing(followers));
                return Err(failure.hint("--join-timeout allows longer"));
            }
            if since.elapsed() >= NOTICE_DELAY && !mem::replace(&mut said_waiting, true) {
                eprintln!("rankwire: still waiting at {address} for {}", self.missing(followers));
            }
            while handshakes < MAX_HANDSHAKES
                && let Ok((stream, caller)) = listener.accept()
            {
                let (key, greeted) = (key.clone(), greeted.clone());
                spawn_thread("greeting", move || {
                    drop(greeted.send((caller, greet(stream, &key))))
                })?;
                handshakes += 1;
            }
            let Ok((caller, greeting)) = greetings.recv_timeout(ACCEPT_INTERVAL) else { continue };
            handshakes -= 1;
            match greeting {
                Ok((channel, arrival)) => followers.admit(channel, arrival, self.nodes)?,
                // A caller that lacks the key must not be able to end the job.
                Err(error @ (SecureError::WrongKey | SecureError::Version { .. }))
                    if !said_refused =>
                {
                    eprintln!("rankwire: turned away {}: {error}", caller.ip().to_canonical());
                    said_refused = true;
                }
                Err(_) => {}
            }
        }
    }

    /// Listens at `--join` if the other nodes can reach this machine there. Otherwise, as for a Kubernetes service's
    /// address or a name that is loopback only on this machine, listens on every address.
    fn listen(&self, port: u16) -> io::Result<TcpListener> {
        let mut own = self.address.resolve().unwrap_or_default();
        own.retain(|found| {
            is_own(found.ip()) && (self.address.is_loopback() || !found.ip().is_loopback())
        });
        if own.is_empty() {
            let everywhere: [IpAddr; 2] =
                [Ipv6Addr::UNSPECIFIED.into(), Ipv4Addr::UNSPECIFIED.into()];
            own.extend(everywhere.map(|ip| SocketAddr::new(ip, port)));
        }
        own.iter_mut().for_each(|address| address.set_port(port));
        TcpListener::bind(&own[..])
    }

    fn missing(&self, followers: &Arrivals) -> String {
        let missing = (1..self.nodes).filter(|rank| !followers.0.contains_key(rank));
        let ranks: Vec<String> = missing.map(|rank| rank.to_string()).collect();
        format!("{} {}", if ranks.len() == 1 { "node" } else { "nodes" }, ranks.join(", "))
    }
}

fn greet(stream: TcpStream, key: &ClusterKey) -> Result<(SecureChannel, NodeHello), SecureError> {
    let mut channel =
        SecureChannel::accept(stream, key, Hello::anonymous(Purpose::Command), HANDSHAKE_TIMEOUT)?;
    channel.set_timeout(Some(SERVE_TIMEOUT))?;
    let arrival = channel.recv()?;
    Ok((channel, arrival))
}

/// A follower that waits sends nothing, so anything to read is the end of its connection.
fn is_open(stream: &TcpStream) -> bool {
    let peeked = rustix::net::recv(stream, &mut [0], RecvFlags::PEEK | RecvFlags::DONTWAIT);
    peeked == Err(rustix::io::Errno::AGAIN)
}

fn start_daemons(
    daemons: &mut JobDaemons,
    arrivals: &mut Arrivals,
    listen: &Listen,
    encrypt: bool,
) -> Result<()> {
    let followers = &mut arrivals.0;
    let own_name = host_name();
    let distinct: HashSet<&String> =
        followers.values().map(|(_, name)| name).chain([&own_name]).collect();
    let unique = distinct.len() > followers.len();
    let node_name =
        |host: &str, rank: u32| if unique { host.to_owned() } else { format!("{host}-{rank}") };
    let lost = |rank| format!("node {rank} cannot start its daemon");

    let met_at = followers.values().filter_map(|(channel, _)| channel.stream().local_addr().ok());
    let own_ip = met_at.map(|address| address.ip().to_canonical()).min_by_key(IpAddr::is_loopback);
    for (&rank, (channel, host)) in followers.iter_mut() {
        let name = node_name(host, rank);
        channel.send(&LeaderMessage::Serve { name, encrypt }).context(lost(rank))?;
    }
    let own_ip = own_ip.unwrap_or(Ipv4Addr::LOCALHOST.into());
    let (own_agent, serving) =
        serve_here(node_name(&own_name, 0), &daemons.key, own_ip, listen, encrypt)?;
    daemons.agents.push(own_agent);
    daemons.nodes.push(serving.into_node(None));
    for (&rank, (channel, _)) in followers.iter_mut() {
        let serving: Result<Serving, String> = channel.recv().context(lost(rank))?;
        daemons.nodes.push(serving.context(lost(rank))?.into_node(None));
    }
    Ok(())
}
