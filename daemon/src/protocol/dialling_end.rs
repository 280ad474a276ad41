//! The end of a [`JobConnection`] that dials: a launcher's, or that of a follower of `--join`.
//!
//! A [`LinkSupervisor`] decides when, as it does for the link between two daemons.

use std::io::{self, ErrorKind};
use std::net::SocketAddr;
use std::os::fd::AsRawFd;
use std::time::{Duration, Instant};

use mio::net::TcpStream;
use mio::{Interest, Registry, Token};
use rankwire_link::{
    ClusterKey, Handshake, Hello, LinkSupervisor, LivenessEvent, LivenessMonitor, Purpose,
    SecureError, Session, SilenceLimits, Time,
};
use rankwire_report::text::duration;
use rankwire_sys::descriptor;
use uuid::Uuid;

use super::connection::{AFTER_CLOSE_TIME, instant_of, link_time};
use super::{DaemonReply, DaemonRequest, JobConnection};
use crate::closing::reset_on_close;

/// A job does without its idle connection for this long after a dial for one.
const IDLE_REDIAL_TIME: Duration = Duration::from_secs(30);

/// Whom to dial, and what to ask for.
pub struct ResumeTarget {
    pub address: SocketAddr,
    pub key: ClusterKey,
    pub incarnation: Uuid,
    pub job: Uuid,
    pub limits: SilenceLimits,
    /// Whether the peer may be stopped for any time, so long as its machine answers.
    pub may_be_stopped: bool,
}

/// Why the peer is given up. Each reads as a sentence that lacks its subject.
#[derive(Debug, thiserror::Error)]
pub enum PeerLoss {
    #[error("has been silent for {}{}", duration(*.0), in_brackets(.1))]
    Silent(Duration, Option<String>),
    #[error("died")]
    Died,
    #[error("was restarted")]
    Restarted,
    #[error("lost touch with the launcher, and ended the job")]
    EndedJob,
    #[error("cannot be reached: {0}")]
    Unreachable(SecureError),
}

fn in_brackets(remark: &Option<String>) -> String {
    remark.as_ref().map_or_else(String::new, |remark| format!(" ({remark})"))
}

impl PeerLoss {
    /// Judges a failed dial, and gives its error back if a later dial may succeed. A firewall can refuse one too,
    /// so a refusal counts only if the peer itself ended the last connection.
    pub fn of_dial(error: SecureError, peer_has_hung_up: bool) -> Result<PeerLoss, SecureError> {
        match error {
            SecureError::Io(error)
                if peer_has_hung_up && error.kind() == ErrorKind::ConnectionRefused =>
            {
                Ok(PeerLoss::Died)
            }
            SecureError::NotRankwire | SecureError::Version { .. } | SecureError::WrongKey => {
                Ok(PeerLoss::Unreachable(error))
            }
            other => Err(other),
        }
    }
}

enum DialStep {
    Handshake(Box<Handshake>),
    /// The request has been queued.
    Request(Session),
}

enum DialProgress {
    Pending(TcpStream, DialStep),
    Attached(TcpStream, Session),
    Lost(PeerLoss),
}

/// Keeps a connection up. Its dials use the connection's token in the caller's poll.
pub struct DiallingEnd {
    target: ResumeTarget,
    token: Token,
    supervisor: LinkSupervisor,
    dial: Option<(TcpStream, DialStep)>,
    /// The dial for an [`IdleSocket`](super::idle_socket::IdleSocket).
    idle_dial: Option<(TcpStream, DialStep)>,
    /// `None` for each new socket, since what broke the old one may have broken the idle one too.
    idle_dialled_at: Option<Time>,
    is_dial_ready: bool,
    /// When the peer itself ended the last connection, if it did and there has been none since.
    hung_up_at: Option<Time>,
    recovered_at: Option<Instant>,
}

impl DiallingEnd {
    pub fn new(target: ResumeTarget, token: Token, now: Instant) -> DiallingEnd {
        let mut supervisor = LinkSupervisor::new(true, target.limits);
        supervisor.watch(link_time(now));
        DiallingEnd {
            target,
            token,
            supervisor,
            dial: None,
            idle_dial: None,
            idle_dialled_at: None,
            is_dial_ready: false,
            hung_up_at: None,
            recovered_at: None,
        }
    }

    /// The poll has reported the token.
    pub fn wake(&mut self) {
        self.is_dial_ready = true;
    }

    /// How long the peer had been silent when that was last checked.
    pub fn silence(&self) -> Duration {
        self.supervisor.liveness().map_or(Duration::ZERO, LivenessMonitor::silence)
    }

    /// Whether the peer has been silent for `warn_after`.
    pub fn is_silent(&self) -> bool {
        self.supervisor.is_silent()
    }

    /// When the peer was last heard after an answer had been overdue. That is `now` until it is heard.
    pub fn recovered_at(&self, now: Instant) -> Option<Instant> {
        self.supervisor.is_overdue().then_some(now).or(self.recovered_at)
    }

    /// When [`DiallingEnd::advance`] and a flush are next due, even if the poll reports nothing.
    pub fn deadline(&self, connection: &JobConnection) -> Option<Instant> {
        self.supervisor.deadline().into_iter().chain(connection.deadline()).min().map(instant_of)
    }

    /// Runs the timers and the dial. Call it when all that has come has been received, and then flush.
    pub fn advance(
        &mut self,
        connection: &mut JobConnection,
        registry: &Registry,
        now: Instant,
    ) -> Result<(), PeerLoss> {
        let time = link_time(now);
        self.note_signs_of_life(connection, now);
        if let Some(loss) = connection.loss.take() {
            self.hung_up_at = loss.is_from_peer.then_some(time);
            self.supervisor.connection_lost(connection.link(), loss.cause.to_string(), time);
            self.supervisor.dialler.want(time);
        }
        let is_ready = std::mem::take(&mut self.is_dial_ready);
        if let Some((stream, step)) = self.dial.take_if(|_| is_ready) {
            let request = DaemonRequest::Resume { job: self.target.job };
            self.take_progress(connection, self.drive(stream, step, &request), time)?;
        }
        self.advance_idle_dial(connection, registry, is_ready, time);
        if self.supervisor.dialler.has_timed_out(time) {
            self.dial = None;
            // A silence says as much, so this cause is not worth a mention.
            self.supervisor.dialler.dial_failed(time);
        }
        // A container's address may go with its process, so that no refusal ever comes.
        if self.dial.is_none() && self.hung_up_at.is_some_and(|at| at + AFTER_CLOSE_TIME <= time) {
            return Err(PeerLoss::Died);
        }
        if let Some(LivenessEvent::Dead(silence)) = self.supervisor.check(connection.link(), time) {
            return Err(PeerLoss::Silent(silence, self.supervisor.last_error().map(String::from)));
        }
        if self.supervisor.dialler.starts(time) {
            let started = self.start_dial(registry).map_err(SecureError::from);
            self.take_progress(connection, started, time)?;
        }
        Ok(())
    }

    fn advance_idle_dial(
        &mut self,
        connection: &mut JobConnection,
        registry: &Registry,
        is_ready: bool,
        now: Time,
    ) {
        let is_missing = |since| !connection.has_idle_socket() && since + IDLE_REDIAL_TIME <= now;
        let is_remote = connection.is_attached() && !connection.is_local();
        let progress = if is_remote && self.idle_dialled_at.is_none_or(is_missing) {
            (self.idle_dial, self.idle_dialled_at) = (None, Some(now));
            has_spare_descriptors(registry).then(|| self.start_dial(registry).ok()).flatten()
        } else if let Some((stream, step)) = self.idle_dial.take_if(|_| is_ready) {
            self.drive(stream, step, &DaemonRequest::StayIdle { job: self.target.job }).ok()
        } else {
            None
        };
        match progress {
            Some(DialProgress::Pending(stream, step)) => self.idle_dial = Some((stream, step)),
            Some(DialProgress::Attached(stream, _)) => connection.attach_idle(stream),
            Some(DialProgress::Lost(_)) | None => {}
        }
    }

    fn note_signs_of_life(&mut self, connection: &mut JobConnection, now: Instant) {
        let (time, Some(liveness)) = (link_time(now), self.supervisor.liveness()) else { return };
        let heard_at = if std::mem::take(&mut connection.has_heard) {
            Some(time)
        } else if self.target.may_be_stopped && liveness.deadline() <= time {
            // The kernel's clock is coarse, so one old answer can seem a little later each time that it is read.
            let is_new = |at: &Time| *at > liveness.heard_at() + self.target.limits.heartbeat() / 4;
            connection.machine_heard_at(time).filter(is_new)
        } else {
            None
        };
        if let Some(at) = heard_at {
            self.recovered_at = self.recovered_at(now);
            self.supervisor.heard(at);
        }
    }

    fn start_dial(&self, registry: &Registry) -> io::Result<DialProgress> {
        let mut stream = TcpStream::connect(self.target.address)?;
        stream.set_nodelay(true)?;
        // The peer may have attached a dial that this end gives up, and must not take that for this end's exit.
        reset_on_close(&stream, true);
        registry.register(&mut stream, self.token, Interest::READABLE | Interest::WRITABLE)?;
        let handshake = Handshake::initiate(&self.target.key, Hello::anonymous(Purpose::Command));
        Ok(DialProgress::Pending(stream, DialStep::Handshake(Box::new(handshake))))
    }

    fn drive(
        &self,
        mut stream: TcpStream,
        step: DialStep,
        request: &DaemonRequest,
    ) -> Result<DialProgress, SecureError> {
        let mut session = match step {
            DialStep::Request(session) => session,
            DialStep::Handshake(mut handshake) => match handshake.drive(&mut stream)? {
                None => return Ok(DialProgress::Pending(stream, DialStep::Handshake(handshake))),
                Some((_, peer)) if peer.incarnation != self.target.incarnation => {
                    return Ok(DialProgress::Lost(PeerLoss::Restarted));
                }
                Some((mut session, _)) => {
                    session.push(request)?;
                    session
                }
            },
        };
        session.flush(&mut stream)?;
        Ok(match session.receive(&mut stream)? {
            None => DialProgress::Pending(stream, DialStep::Request(session)),
            Some(DaemonReply::Attached) => {
                reset_on_close(&stream, false);
                DialProgress::Attached(stream, session)
            }
            Some(_) => DialProgress::Lost(PeerLoss::EndedJob),
        })
    }

    fn take_progress(
        &mut self,
        connection: &mut JobConnection,
        progress: Result<DialProgress, SecureError>,
        now: Time,
    ) -> Result<(), PeerLoss> {
        match progress.map_err(|error| PeerLoss::of_dial(error, self.hung_up_at.is_some())) {
            Ok(DialProgress::Pending(stream, step)) => self.dial = Some((stream, step)),
            Ok(DialProgress::Attached(stream, session)) => {
                connection.attach(stream, session);
                (self.hung_up_at, self.idle_dialled_at) = (None, None);
                self.supervisor.dialler.dial_succeeded(now);
                self.supervisor.connected(connection.link(), now);
            }
            Ok(DialProgress::Lost(loss)) | Err(Ok(loss)) => return Err(loss),
            Err(Err(error)) => self.supervisor.dial_failed(error.to_string(), now),
        }
        Ok(())
    }
}

/// Whether under half of the descriptors are in use, which leaves enough for the connections that a job must have.
fn has_spare_descriptors(registry: &Registry) -> bool {
    // A new descriptor gets the lowest free number.
    registry.try_clone().is_ok_and(|copy| (copy.as_raw_fd() as u64) < descriptor::soft_limit() / 2)
}
