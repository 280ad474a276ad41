//! `rankwire doctor`: checks every node and every pair, and says how to mend what it finds.

use rankwire_daemon::channel::{ConnectError, Unreachable};
use rankwire_daemon::cluster::{NodeAddress, NodeConfig, Tuning};
use rankwire_daemon::key_file;
use rankwire_daemon::protocol::{DaemonReply, DaemonRequest, NodeStatus};
use rankwire_link::RELEASE;
use rankwire_report::text::counted;

use crate::cluster_client::{
    ClusterAccess, ClusterClient, ask_agent, print, request, status, unexpected,
};
use crate::failure::{Failure, Result, bail, failure};
use crate::parallel::parallel_map;
use crate::remote::agent::AgentTask;
use crate::remote::ssh::Ssh;
use crate::remote::standing::{HostCheck, loopback_fault};

/// The usual limit, which is enough for 128 ranks on a node.
const MIN_DESCRIPTORS: u64 = 1024;
/// A daemon holds a rank's two output pipes and its control socket, and a few more while the rank starts.
const DESCRIPTORS_PER_SLOT: u64 = 4;
/// For launchers, and for connections that have yet to prove the key.
const SPARE_DESCRIPTORS: u64 = 256;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  rankwire doctor --config cluster.toml")]
pub struct Args {
    #[command(flatten)]
    access: ClusterAccess,
}

struct Doctor {
    client: ClusterClient,
    ssh: Ssh,
    spans_machines: bool,
}

pub fn main(args: Args) -> Result<()> {
    let (client, ssh) = args.access.open()?;
    let doctor = Doctor { spans_machines: client.spans_machines(), client, ssh };
    let cluster = &doctor.client.cluster;
    let mut found = 0;

    if key_file::is_exposed(&cluster.key_file) {
        let path = cluster.key_file.display();
        let fault = failure!("other users have access to it, and so can run programs as you");
        found +=
            print_faults(&path.to_string(), vec![fault.hint(format!("run `chmod 600 {path}`"))])?;
    }
    let mut running = Vec::new();
    let checks = parallel_map(&cluster.nodes, |node| doctor.check_node(node));
    for (node, (answers, faults)) in cluster.nodes.iter().zip(checks) {
        running.extend(answers.then_some(node));
        found += print_faults(&format!("node {}", node.name), faults)?;
    }
    if running.len() > 1 {
        let faults = parallel_map(&running, |node| {
            doctor.check_pairs(node, &running).unwrap_or_else(|failure| vec![failure])
        });
        found += print_faults(&format!("links among {} nodes", running.len()), faults.concat())?;
    }
    match found {
        0 => print("the cluster is healthy\n"),
        _ => bail!("found {}", counted(found as u64, "fault")),
    }
}

impl Doctor {
    /// Whether the node's daemon answers, and what is wrong with it.
    fn check_node(&self, node: &NodeConfig) -> (bool, Vec<Failure>) {
        let status = match self.client.reach(node).map(|mut channel| status(&mut channel)) {
            Ok(Ok(status)) => status,
            Ok(Err(failure)) => return (false, vec![failure]),
            Err(error) => return (false, self.diagnose(node, &error)),
        };
        let mut faults = outdated_settings(&self.client, &status);
        let loopback = loopback_fault(node, status.address.ip(), self.spans_machines);
        // No peer can reach a daemon on loopback. Leaving it out of the pairs reports that only once.
        let answers = loopback.is_none();
        faults.extend(loopback);
        let slots = node.slots.unwrap_or(status.cores);
        faults.extend(self.descriptor_fault(slots, status.descriptor_limit));
        (answers, faults)
    }

    /// Finds out why a daemon does not answer. From outside, several causes look like a closed port.
    fn diagnose(&self, node: &NodeConfig, error: &Unreachable) -> Vec<Failure> {
        let Unreachable { address: address @ NodeAddress { host, port }, cause, .. } = error;
        let remedy = error.remedy(&self.client.cluster.path);
        let closed = failure!("port {port} is closed at {host}: {cause}");
        if let ConnectError::Version { .. } = cause {
            return vec![failure!("mixed versions: {cause}").hint(remedy)];
        } else if !cause.is_unanswered() {
            return vec![failure!("at {address}, {cause}").hint(remedy)];
        }
        let task = AgentTask::Examine { node: node.clone(), key: self.client.key.to_hex() };
        let seen: HostCheck = match ask_agent(&self.ssh, node, &task) {
            Ok(seen) => seen,
            Err(failure) => {
                let detail = format!("its host could not be examined: {failure}");
                return vec![closed.hint(remedy).hint(detail)];
            }
        };
        let fault = seen.address_fault(node, self.spans_machines).unwrap_or_else(|| {
            let Some(cause) = seen.cause.clone() else { return closed.hint(open_the_port(node)) };
            let state = match &cause {
                ConnectError::Refused => "no daemon is running".into(),
                other => other.to_string(),
            };
            let remedy = Unreachable { cause, ..error.clone() }.remedy(&self.client.cluster.path);
            closed.hint(format!("on its own host: {state}")).hint(remedy)
        });
        let low_limit = self.descriptor_fault(node.slots.unwrap_or(1), seen.descriptor_limit);
        [fault].into_iter().chain(low_limit).collect()
    }

    fn descriptor_fault(&self, slots: u32, limit: u64) -> Option<Failure> {
        let links = self.client.cluster.nodes.len() as u64 - 1;
        let wanted = MIN_DESCRIPTORS
            .max(DESCRIPTORS_PER_SLOT * u64::from(slots) + 2 * links + SPARE_DESCRIPTORS);
        (limit < wanted).then(|| {
            failure!("its limit on file descriptors is low: {limit}, where it may need {wanted}").hint(format!(
                "raise `ulimit -Hn` there (nofile in /etc/security/limits.conf, or LimitNOFILE in a systemd unit), then run {}",
                self.client.restart_command()
            ))
        })
    }

    /// Has the daemon of `node` dial each of the others.
    fn check_pairs(&self, node: &NodeConfig, peers: &[&NodeConfig]) -> Result<Vec<Failure>> {
        let mut channel = self.client.connect(node)?;
        let mut faults = Vec::new();
        for peer in peers.iter().filter(|peer| peer.name != node.name) {
            let reply = request(&mut channel, &DaemonRequest::Probe(peer.address.clone()))?;
            let DaemonReply::Probed { resolved, outcome } = reply else {
                return Err(unexpected(&channel));
            };
            let cause = match outcome {
                Ok(hello) if peer.is_named(&hello.node_name) => continue,
                Ok(hello) => ConnectError::OtherNode(hello.node_name),
                Err(cause) => cause,
            };
            let (from, host, port) = (&node.name, &peer.address.host, peer.address.port);
            let expected = peer.address.resolve().unwrap_or_default();
            let remedy = match resolved.first().map(|found| found.ip()) {
                None => format!(
                    "add {host} to DNS or to /etc/hosts on {from}, or put its IP address in the cluster file"
                ),
                Some(ip) if !resolved.iter().any(|found| expected.contains(found)) => {
                    format!(
                        "{host} is {ip} on {from}, but not here; correct /etc/hosts or DNS there"
                    )
                }
                Some(_) => format!(
                    "port {port} is closed to {from}; open it in the firewall of {host}, or mend the route"
                ),
            };
            let NodeConfig { name, address, .. } = peer;
            let fault = failure!("node {from} cannot reach node {name} at {address}: {cause}");
            faults.push(fault.hint(remedy));
        }
        Ok(faults)
    }
}

/// How a running daemon differs from one that `up` would start now.
pub fn outdated_settings(client: &ClusterClient, status: &NodeStatus) -> Vec<Failure> {
    let (mut faults, release) = (Vec::new(), &status.release);
    let remedy = format!("replace it with {}", client.restart_command());
    let mut add = |fault: String| faults.push(Failure::new(fault).hint(&remedy));
    if release != RELEASE {
        add(format!(
            "mixed versions: its daemon is version {release}, and this command is {RELEASE}"
        ));
    }
    // The launcher sends these settings with each job, so a daemon's own values do not matter.
    let Tuning { eager_limit, unmatched_budget, lent_connections, .. } = client.cluster.tuning;
    let old = Tuning { eager_limit, unmatched_budget, lent_connections, ..status.tuning }
        .differences(&client.cluster.tuning);
    if !old.is_empty() {
        let old = old.join(", ");
        add(format!("its daemon runs with other settings than the cluster file has: {old}"));
    }
    faults
}

/// The remedy for a daemon that answers only on its own host.
pub fn open_the_port(node: &NodeConfig) -> String {
    let port = node.address.port;
    format!(
        "its daemon answers on its own host, so open TCP port {port} in the firewall on the way to it"
    )
}

/// Prints the faults of `subject`, or that it has none, and gives their number.
fn print_faults(subject: &str, faults: Vec<Failure>) -> Result<usize> {
    if faults.is_empty() {
        print(&format!("ok     {subject}\n"))?;
    }
    for fault in &faults {
        let indented = fault.to_string().replace("\n  ", "\n         ");
        print(&format!("FAULT  {subject}: {indented}\n"))?;
    }
    Ok(faults.len())
}
