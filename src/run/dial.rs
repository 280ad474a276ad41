//! Reaching a job's daemons, at first and after a reset. These calls block, so several run side by side on threads.

use std::time::{Duration, Instant};

use rankwire_daemon::channel::{ConnectError, SecureChannel, Unreachable};
use rankwire_daemon::cluster::NodeConfig;
use rankwire_daemon::network::NodeIdentity;
use rankwire_daemon::process::Topology;
use rankwire_daemon::protocol::{DaemonReply, DaemonRequest, JobConnection};
use rankwire_link::{ClusterKey, SecureError};
use uuid::Uuid;

use crate::cluster_client::CONNECT_TIMEOUT;
use crate::failure::{Failure, Result, failure};

const FIRST_ATTEMPTS: usize = 5;
const REDIAL_PAUSE: Duration = Duration::from_millis(10);

/// One incarnation of a daemon, and how to reach it again.
#[derive(Clone)]
pub struct DaemonContact {
    pub identity: NodeIdentity,
    pub key: ClusterKey,
}

/// A daemon that has proved the key.
pub struct ConnectedDaemon {
    pub contact: DaemonContact,
    channel: SecureChannel,
}

impl ConnectedDaemon {
    pub fn new(node: &NodeConfig, key: &ClusterKey) -> Result<ConnectedDaemon, Unreachable> {
        let attempt = || SecureChannel::reach(node, key, CONNECT_TIMEOUT);
        let mut reached = attempt();
        for _ in 1..FIRST_ATTEMPTS {
            if let Err(Unreachable { cause: ConnectError::Network(_), .. }) = reached {
                reached = attempt();
            }
        }
        let channel = reached?;
        let address = channel.stream().peer_addr().or_else(|_| Ok(node.address.resolve()?[0]));
        let address = address.map_err(|error: std::io::Error| Unreachable {
            node: node.name.clone(),
            address: node.address.clone(),
            cause: ConnectError::Unresolved(error.to_string()),
        })?;
        let (name, incarnation) = (node.name.clone(), channel.peer().incarnation);
        let identity = NodeIdentity { name, address, incarnation };
        Ok(ConnectedDaemon { contact: DaemonContact { identity, key: key.clone() }, channel })
    }

    /// The CPUs of its node.
    pub fn topology(&mut self) -> Result<Topology> {
        let cause = match self.ask(&DaemonRequest::Topology)? {
            DaemonReply::Topology(topology) => return Ok(topology),
            DaemonReply::Refused(reason) => reason,
            _ => "it did not say which CPUs it has".into(),
        };
        Err(self.cannot_start(cause))
    }

    fn cannot_start(&self, cause: String) -> Failure {
        failure!("cannot start the job on node {}: {cause}", self.contact.identity.name)
    }

    /// Has the daemon prepare a job, and gives the connection that now belongs to that job.
    pub fn launch(mut self, launch: &DaemonRequest) -> Result<(DaemonContact, SecureChannel)> {
        match self.ask(launch)? {
            DaemonReply::Refused(reason) => Err(Failure::new(reason)),
            _ => Ok((self.contact, self.channel)),
        }
    }

    fn ask(&mut self, request: &DaemonRequest) -> Result<DaemonReply> {
        match exchange(&mut self.channel, request) {
            Err(ConnectError::Network(_)) => {}
            other => return other.map_err(|cause| self.cannot_start(cause.to_string())),
        }
        let (channel, reply) =
            self.contact.redial(request).map_err(|cause| self.cannot_start(cause))?;
        self.channel = channel;
        Ok(reply)
    }
}

impl DaemonContact {
    /// Resumes `job` on a new connection, or says why the node counts as dead.
    pub fn resume(&self, job: Uuid) -> Result<SecureChannel, String> {
        match self.redial(&DaemonRequest::Resume { job })? {
            (channel, DaemonReply::Attached) => Ok(channel),
            _ => Err("its daemon lost touch with the launcher, and ended the job".into()),
        }
    }

    /// Dials for as long as the daemon would keep a job without its launcher, and makes one request.
    fn redial(&self, request: &DaemonRequest) -> Result<(SecureChannel, DaemonReply), String> {
        let give_up = Instant::now() + JobConnection::RESUME_WITHIN;
        loop {
            let cause =
                match SecureChannel::connect(self.identity.address, &self.key, CONNECT_TIMEOUT) {
                    Ok(channel) if channel.peer().incarnation != self.identity.incarnation => {
                        return Err("its daemon was restarted".into());
                    }
                    Ok(mut channel) => match exchange(&mut channel, request) {
                        Ok(reply) => return Ok((channel, reply)),
                        Err(cause) => cause,
                    },
                    Err(error) => error.into(),
                };
            match cause {
                ConnectError::Network(_) | ConnectError::Silent if Instant::now() < give_up => {
                    std::thread::sleep(REDIAL_PAUSE)
                }
                ConnectError::Refused => return Err("its daemon died".into()),
                _ => return Err(format!("its daemon cannot be reached: {cause}")),
            }
        }
    }
}

fn exchange(
    channel: &mut SecureChannel,
    request: &DaemonRequest,
) -> Result<DaemonReply, ConnectError> {
    channel.set_timeout(Some(CONNECT_TIMEOUT)).map_err(SecureError::Io)?;
    Ok(channel.request(request)?)
}
