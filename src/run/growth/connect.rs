//! Reaching other jobs, through the standing daemons that they share with this one.

use rankwire_daemon::channel::{SecureChannel, Unreachable};
use rankwire_daemon::cluster::{Cluster, NodeConfig};
use rankwire_daemon::protocol::{DaemonReply, DaemonRequest, Introduction};
use rankwire_link::SecureError;
use uuid::Uuid;

use super::Grower;
use crate::cluster_client::CONNECT_TIMEOUT;
use crate::failure::{Failure, Result, bail};
use crate::parallel::parallel_map;

const SHARING_HINT: &str = "two jobs can meet only if both run on the same standing daemons: see `rankwire up` and `rankwire run --config`";

impl Grower {
    /// Lets the ranks of the two jobs reach one another, and gives the other's nodes that still run. The daemon
    /// of `node` is asked first.
    ///
    /// A node learns which ranks of another have left when that other meets it, and only if it has met that other
    /// first. So the introduction is repeated until it shows no new node.
    pub(super) fn connect(&self, other: Uuid, node: Option<&str>) -> Result<Vec<u32>> {
        let cluster = self.cluster("the port belongs to another job")?;
        let mut nodes = Vec::from_iter(&cluster.nodes);
        nodes.sort_by_key(|known| !node.is_some_and(|name| known.is_named(name)));
        let mut unconfirmed = Vec::new();
        loop {
            let answer = self.introduce(other, &nodes, node);
            let (running, new) = self.step(move |job| {
                let met = answer.and_then(|theirs| job.meet_job(theirs));
                let running = met.as_ref().map_or(&[][..], |(running, _)| running);
                unconfirmed.retain(|node| !running.contains(node));
                unconfirmed.into_iter().for_each(|node| job.lose_node_of_other_job(node));
                met
            })?;
            self.wait_until_all_have_met()?;
            if new.is_empty() {
                return Ok(running);
            }
            unconfirmed = new;
        }
    }

    /// Asks each node in turn, since the world through which one would pass the question on may be ending.
    fn introduce(
        &self,
        other: Uuid,
        nodes: &[&NodeConfig],
        named: Option<&str>,
    ) -> Result<Introduction> {
        let introduction = self.step(move |job| Ok(job.introduction(other)))?;
        let (request, mut first_failure) =
            (DaemonRequest::Introduce { job: other, introduction }, None);
        let allowance = self.outage_allowance()?;
        for node in nodes {
            let is_named = named.is_some_and(|name| node.is_named(name));
            let failure = match allowance.retry(is_named, || self.ask(node, &request)) {
                Ok(DaemonReply::Introduction(theirs)) => return Ok(theirs),
                Ok(DaemonReply::Refused(reason)) => reason,
                Ok(_) => format!("node {} did not understand", node.name),
                Err(failure) => failure.to_string(),
            };
            first_failure.get_or_insert(failure);
        }
        bail!(
            "cannot connect to job {:.8}: {}",
            other.to_string(),
            first_failure.unwrap_or_default()
        )
    }

    /// The port that another job has published for a service.
    pub(super) fn look_up(&self, service: &str) -> Result<String> {
        let missing = format!("no port is published under the name {service:?}");
        let cluster = self.cluster(&format!("{missing} in this job"))?;
        let request = DaemonRequest::Lookup { service: service.into() };
        let allowance = self.outage_allowance()?;
        let replies = parallel_map(&cluster.nodes, |node| {
            allowance.retry(false, || self.ask(node, &request))
        });
        let port = replies.iter().flatten().find_map(|reply| match reply {
            DaemonReply::Port(port) => port.clone(),
            _ => None,
        });
        let failures = replies.iter().filter_map(|reply| reply.as_ref().err());
        port.ok_or_else(|| failures.take(1).fold(Failure::new(missing), Failure::hint))
    }

    /// All the cluster's nodes, of which the job may use only some.
    fn cluster(&self, without_one: &str) -> Result<Cluster> {
        let path = self.site.config.as_ref();
        Ok(Cluster::load(path.ok_or_else(|| Failure::new(without_one).hint(SHARING_HINT))?)?)
    }

    fn ask(&self, node: &NodeConfig, request: &DaemonRequest) -> Result<DaemonReply, Unreachable> {
        let mut channel = SecureChannel::reach(node, &self.site.key, CONNECT_TIMEOUT)?;
        let limited = channel.set_timeout(Some(CONNECT_TIMEOUT)).map_err(SecureError::from);
        limited.and_then(|()| channel.request(request)).map_err(|error| Unreachable {
            node: node.name.clone(),
            address: node.address.clone(),
            cause: error.into(),
        })
    }
}
