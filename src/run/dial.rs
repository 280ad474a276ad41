//! Reaching a job's daemons, until a connection belongs to the job. These calls block, so several run side by side on threads.

use std::time::Instant;

use rankwire_daemon::channel::{ConnectError, SecureChannel, Unreachable};
use rankwire_daemon::cluster::{NodeConfig, is_own};
use rankwire_daemon::network::NodeIdentity;
use rankwire_daemon::process::Topology;
use rankwire_daemon::protocol::{
    DaemonReply, DaemonRequest, PeerLoss, ResumeTarget, is_ordinary_close,
};
use rankwire_link::{ClusterKey, Dialler, SecureError, SilenceLimits, Time};
use uuid::Uuid;

use crate::cluster_client::CONNECT_TIMEOUT;
use crate::failure::{Failure, Result, failure};

const FIRST_ATTEMPTS: usize = 5;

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
    limits: SilenceLimits,
}

impl ConnectedDaemon {
    pub fn new(
        node: &NodeConfig,
        key: &ClusterKey,
        limits: SilenceLimits,
    ) -> Result<ConnectedDaemon, Unreachable> {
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
        let contact = DaemonContact { identity, key: key.clone() };
        Ok(ConnectedDaemon { contact, channel, limits })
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

    /// Repeats the request on new connections for as long as an outage may last.
    fn ask(&mut self, request: &DaemonRequest) -> Result<DaemonReply> {
        let (started, address) = (Instant::now(), self.contact.identity.address);
        let (mut is_first, mut has_hung_up) = (true, false);
        let attempt = || {
            if !std::mem::take(&mut is_first) {
                match SecureChannel::connect(address, &self.contact.key, CONNECT_TIMEOUT) {
                    Ok(channel)
                        if channel.peer().incarnation != self.contact.identity.incarnation =>
                    {
                        return Ok(Err(PeerLoss::Restarted));
                    }
                    // After an ordinary close TCP would still deliver the old request, however late.
                    Ok(channel) => std::mem::replace(&mut self.channel, channel).reset(),
                    Err(error) => return PeerLoss::of_dial(error, has_hung_up).map(Err),
                }
            }
            self.channel.set_timeout(Some(CONNECT_TIMEOUT))?;
            let reply = self.channel.request(request);
            has_hung_up =
                reply.as_ref().is_err_and(|it| is_ordinary_close(it) || is_own(address.ip()));
            reply.map(Ok)
        };
        let is_transient = |error: &SecureError| {
            matches!(error, SecureError::Io(_) | SecureError::Closed | SecureError::TimedOut)
        };
        let loss = match retry_through_outage(self.limits, attempt, is_transient) {
            Ok(Ok(reply)) => return Ok(reply),
            Ok(Err(loss)) => loss,
            Err(error) if !is_transient(&error) => return Err(self.cannot_start(error.to_string())),
            Err(error) => PeerLoss::Silent(started.elapsed(), Some(error.to_string())),
        };
        Err(self.cannot_start(format!("its daemon {loss}")))
    }
}

impl DaemonContact {
    pub fn resume_target(&self, job: Uuid, limits: SilenceLimits) -> ResumeTarget {
        let NodeIdentity { address, incarnation, .. } = self.identity;
        ResumeTarget {
            address,
            key: self.key.clone(),
            incarnation,
            job,
            limits,
            may_be_stopped: false,
        }
    }
}

/// Repeats `attempt` at the pace of a link's dials, until `dead_after` has passed or its failure is not `is_transient`.
pub fn retry_through_outage<T, E>(
    limits: SilenceLimits,
    mut attempt: impl FnMut() -> Result<T, E>,
    is_transient: impl Fn(&E) -> bool,
) -> Result<T, E> {
    let (started, mut dialler) = (Instant::now(), Dialler::new(true, limits));
    dialler.want(Time::ZERO);
    loop {
        while !dialler.starts(started.elapsed()) {
            std::thread::sleep(
                dialler.deadline().unwrap_or_default().saturating_sub(started.elapsed()),
            );
        }
        match attempt() {
            Err(error) if started.elapsed() < limits.dead_after && is_transient(&error) => {
                dialler.dial_failed(started.elapsed())
            }
            outcome => return outcome,
        }
    }
}
