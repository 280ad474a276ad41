//! `rankwire doctor`: checks every node and every pair, and says how to mend what it finds.

use std::process::ExitCode;

use rankwire_daemon::channel::{Obstacle, Unreachable};
use rankwire_daemon::cluster::{Node, Tuning};
use rankwire_daemon::key_file;
use rankwire_daemon::protocol::{NodeStatus, Reply, Request};
use rankwire_link::RELEASE;

use crate::failure::{Failure, Result};
use crate::fleet::{ClusterFile, Fleet, print, request, status, unexpected, visit};
use crate::parallel::side_by_side;
use crate::remote::agent::Task;
use crate::remote::ssh::{self, Ssh};
use crate::remote::standing::{Examination, loopback_fault};

/// The usual limit, which is enough for 128 ranks on a node.
const MIN_DESCRIPTORS: u64 = 1024;
/// A daemon holds a rank's two output pipes and its line, and a few more while the rank starts.
const DESCRIPTORS_PER_SLOT: u64 = 4;
/// For launchers, and for connections that have yet to prove the key.
const SPARE_DESCRIPTORS: u64 = 256;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  rankwire doctor --config cluster.toml")]
pub struct Args {
    #[command(flatten)]
    file: ClusterFile,
    #[command(flatten)]
    ssh: ssh::Choice,
}

struct Doctor {
    fleet: Fleet,
    ssh: Ssh,
    spans_machines: bool,
}

pub fn main(args: Args) -> Result<ExitCode> {
    let fleet = args.file.open()?;
    let ssh = args.ssh.resolve(fleet.cluster.ssh_command.as_deref())?;
    let doctor = Doctor { spans_machines: fleet.spans_machines(), fleet, ssh };
    let cluster = &doctor.fleet.cluster;
    let mut report = Report::default();

    if key_file::is_exposed(&cluster.key_file) {
        let path = cluster.key_file.display();
        let fault = Failure::new("other users have access to it, and so can run programs as you");
        report.add(&path.to_string(), vec![fault.hint(format!("run `chmod 600 {path}`"))])?;
    }
    let mut running = Vec::new();
    for (node, (answers, faults)) in
        cluster.nodes.iter().zip(side_by_side(&cluster.nodes, |node| doctor.check_node(node)))
    {
        running.extend(answers.then_some(node));
        report.add(&format!("node {}", node.name), faults)?;
    }
    if running.len() > 1 {
        let faults = side_by_side(&running, |node| {
            doctor.check_pairs(node, &running).unwrap_or_else(|failure| vec![failure])
        });
        report.add(&format!("links among {} nodes", running.len()), faults.concat())?;
    }
    report.conclude()
}

impl Doctor {
    /// Whether the node's daemon answers, and what is wrong with it.
    fn check_node(&self, node: &Node) -> (bool, Vec<Failure>) {
        let status = match self.fleet.reach(node).map(|mut channel| status(&mut channel)) {
            Ok(Ok(status)) => status,
            Ok(Err(failure)) => return (false, vec![failure]),
            Err(error) => return (false, self.diagnose(node, &error)),
        };
        let mut faults = staleness(&self.fleet, &status);
        let loopback = loopback_fault(node, status.address.ip(), self.spans_machines);
        // No peer can reach such a node, and that is said once.
        let answers = loopback.is_none();
        faults.extend(loopback);
        faults.extend(
            self.descriptor_fault(node.slots.unwrap_or(status.cores), status.descriptor_limit),
        );
        (answers, faults)
    }

    /// Finds out why a daemon does not answer. From outside, several causes look like a closed port.
    fn diagnose(&self, node: &Node, error: &Unreachable) -> Vec<Failure> {
        let Unreachable { address, obstacle, .. } = error;
        let remedy = error.remedy(&self.fleet.cluster.path);
        let closed = Failure::new(format!(
            "port {} is closed at {}: {obstacle}",
            address.port, address.host
        ));
        match obstacle {
            Obstacle::Refused | Obstacle::Silent | Obstacle::Network(_) => {}
            Obstacle::Version { .. } => {
                return vec![Failure::new(format!("mixed versions: {obstacle}")).hint(remedy)];
            }
            _ => return vec![Failure::new(format!("at {address}, {obstacle}")).hint(remedy)],
        }
        let task = Task::Examine { node: node.clone(), key: self.fleet.key.to_hex() };
        let seen: Examination = match visit(&self.ssh, node, &task) {
            Ok(seen) => seen,
            Err(failure) => {
                return vec![
                    closed.hint(remedy).hint(format!("its host could not be examined: {failure}")),
                ];
            }
        };
        let fault =
            seen.address_fault(node, self.spans_machines).unwrap_or_else(|| match &seen.obstacle {
                None => closed.hint(open_the_port(node)),
                Some(obstacle) => {
                    let there = Unreachable { obstacle: obstacle.clone(), ..error.clone() };
                    let state = if *obstacle == Obstacle::Refused {
                        "no daemon is running".into()
                    } else {
                        obstacle.to_string()
                    };
                    closed
                        .hint(format!("on its own host: {state}"))
                        .hint(there.remedy(&self.fleet.cluster.path))
                }
            });
        [fault]
            .into_iter()
            .chain(self.descriptor_fault(node.slots.unwrap_or(1), seen.descriptor_limit))
            .collect()
    }

    fn descriptor_fault(&self, slots: u32, limit: u64) -> Option<Failure> {
        let links = self.fleet.cluster.nodes.len() as u64 - 1;
        let wanted = MIN_DESCRIPTORS
            .max(DESCRIPTORS_PER_SLOT * u64::from(slots) + 2 * links + SPARE_DESCRIPTORS);
        (limit < wanted).then(|| {
            Failure::new(format!("its limit on file descriptors is low: {limit}, where it may need {wanted}")).hint(format!(
                "raise `ulimit -Hn` there (nofile in /etc/security/limits.conf, or LimitNOFILE in a systemd unit), then run {}",
                self.fleet.restart_command()
            ))
        })
    }

    /// Has the daemon of `node` dial each of the others.
    fn check_pairs(&self, node: &Node, peers: &[&Node]) -> Result<Vec<Failure>> {
        let mut channel = self.fleet.connect(node)?;
        let mut faults = Vec::new();
        for peer in peers.iter().filter(|peer| peer.name != node.name) {
            let Reply::Probed { resolved, outcome } =
                request(&mut channel, &Request::Probe(peer.address.clone()))?
            else {
                return Err(unexpected(&channel));
            };
            let obstacle = match outcome {
                Ok(hello) if peer.is_named(&hello.node_name) => continue,
                Ok(hello) => Obstacle::OtherNode(hello.node_name),
                Err(obstacle) => obstacle,
            };
            let (from, host, port) = (&node.name, &peer.address.host, peer.address.port);
            let expected = peer.address.resolve().unwrap_or_default();
            let remedy = match resolved.first() {
                None => format!(
                    "add {host} to DNS or to /etc/hosts on {from}, or put its IP address in the cluster file"
                ),
                Some(found) if !resolved.iter().any(|found| expected.contains(found)) => {
                    format!(
                        "{host} is {} on {from}, but not here; correct /etc/hosts or DNS there",
                        found.ip()
                    )
                }
                Some(_) => format!(
                    "port {port} is closed to {from}; open it in the firewall of {host}, or mend the route"
                ),
            };
            let what = format!(
                "node {from} cannot reach node {} at {}: {obstacle}",
                peer.name, peer.address
            );
            faults.push(Failure::new(what).hint(remedy));
        }
        Ok(faults)
    }
}

/// How a running daemon differs from one that `up` would start now.
pub fn staleness(fleet: &Fleet, status: &NodeStatus) -> Vec<Failure> {
    let mut faults = Vec::new();
    if status.release != RELEASE {
        faults.push(format!(
            "mixed versions: its daemon is version {}, and this command is {RELEASE}",
            status.release
        ));
    }
    // These two travel with each job, so a daemon's own values do not matter.
    let Tuning { eager_limit, unmatched_budget, .. } = fleet.cluster.tuning;
    let old = Tuning { eager_limit, unmatched_budget, ..status.tuning }
        .differences(&fleet.cluster.tuning);
    if !old.is_empty() {
        faults.push(format!(
            "its daemon runs with other settings than the cluster file has: {}",
            old.join(", ")
        ));
    }
    faults
        .into_iter()
        .map(|what| Failure::new(what).hint(format!("replace it with {}", fleet.restart_command())))
        .collect()
}

/// The remedy for a daemon that answers only on its own host.
pub fn open_the_port(node: &Node) -> String {
    format!(
        "its daemon answers on its own host, so open TCP port {} in the firewall on the way to it",
        node.address.port
    )
}

#[derive(Default)]
struct Report {
    faults: usize,
}

impl Report {
    fn add(&mut self, subject: &str, faults: Vec<Failure>) -> Result<()> {
        self.faults += faults.len();
        if faults.is_empty() {
            return print(&format!("ok     {subject}\n"));
        }
        let indented = |fault: &Failure| fault.to_string().replace("\n  ", "\n         ");
        faults
            .iter()
            .try_for_each(|fault| print(&format!("FAULT  {subject}: {}\n", indented(fault))))
    }

    fn conclude(self) -> Result<ExitCode> {
        match self.faults {
            0 => print("the cluster is healthy\n").map(|()| ExitCode::SUCCESS),
            1 => Err(Failure::new("found 1 fault")),
            faults => Err(Failure::new(format!("found {faults} faults"))),
        }
    }
}
