//! The control loop: handshakes, requests, jobs, their processes and their output.
//!
//! Messages between ranks never come here. They belong to the data loop in [`crate::network`], so starting a process
//! or dropping a stray delays none of them. The loop sleeps until an event or a deadline, and with no job or stranger
//! it has no deadline.

mod admission;
mod job;
mod joins;
mod pipes;
mod port;
mod programs;
mod rank;
mod reaper;
mod requests;
mod source;

pub use self::programs::command_text;

use std::fs::File;
use std::io::{self, ErrorKind};
use std::net::{SocketAddr, TcpListener};
use std::os::fd::OwnedFd;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crossbeam::channel::Receiver;
use mio::{Events, Poll, Registry, Waker};
use rankwire_link::{ClusterKey, Hello, Purpose};
use rustix::process::{Resource, Rlimit, Signal};
use slab::Slab;
use uuid::Uuid;

use self::job::{Job, Phase};
use self::joins::JoinSocket;
use self::port::Port;
use self::programs::LocalProgram;
use self::reaper::Reaper;
use self::requests::Caller;
use self::source::Source;
use crate::cluster::Tuning;
use crate::journal::Journal;
use crate::mailbox::Mailbox;
use crate::network::{Network, NetworkConfig, Report};
use crate::process::{Signals, raise_descriptor_limit};
use crate::protocol::{Event, Reply};

const STOP_SIGNALS: [i32; 3] = [libc::SIGTERM, libc::SIGINT, libc::SIGHUP];
/// How long ranks get between SIGTERM and SIGKILL when the daemon stops.
const STOP_GRACE: Duration = Duration::from_secs(1);
/// How long a stopping daemon waits for launchers to take their last output, and for killed ranks to go.
const STOP_WITHIN: Duration = Duration::from_millis(2500);

/// What a daemon starts from.
pub struct Config {
    /// The name of its node.
    pub node_name: String,
    /// What launchers and peers must prove.
    pub key: ClusterKey,
    /// The settings for links.
    pub tuning: Tuning,
    /// Its port.
    pub listener: TcpListener,
    /// If present, the daemon kills its jobs and returns when this reaches its end.
    pub lifeline: Option<OwnedFd>,
    /// Where the process's logger writes.
    pub journal: Journal,
}

/// A node's daemon. It handles SIGTERM, SIGINT and SIGHUP and reaps every child, so it needs a process of its own.
pub struct Daemon {
    poll: Poll,
    host: Host,
    key: ClusterKey,
    address: SocketAddr,
    /// Closed as soon as the daemon starts to stop, so that its successor can bind.
    port: Option<Port>,
    join_socket: JoinSocket,
    callers: Slab<Caller>,
    jobs: Slab<Job>,
    reaper: Reaper,
    signals: Signals,
    inbox: Receiver<Note>,
    journal: Journal,
    descriptor_limit: u64,
    started: Instant,
    stopping: Option<Instant>,
}

/// What every job shares.
struct Host {
    node_name: String,
    socket_name: String,
    tuning: Tuning,
    registry: Registry,
    network: Network,
    notes: Mailbox<Note>,
    inherited_descriptor_limit: Rlimit,
}

enum Note {
    LifelineCut,
    Probed(Uuid, Box<Reply>),
    Program { job: Uuid, index: usize, outcome: Result<Box<LocalProgram>, String> },
}

impl Daemon {
    /// Sets up a daemon, which serves nobody until [`Daemon::run`].
    pub fn new(config: Config) -> io::Result<Daemon> {
        let Config { node_name, key, tuning, listener, lifeline, journal } = config;
        let inherited_descriptor_limit = raise_descriptor_limit();
        let descriptor_limit =
            rustix::process::getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX);
        let (incarnation, address, poll) = (Uuid::new_v4(), listener.local_addr()?, Poll::new()?);
        let registry = poll.registry().try_clone()?;
        let waker = Arc::new(Waker::new(&registry, Source::Waker.into())?);
        // With SIGXFSZ caught, a limit on file sizes fails one job and not the daemon.
        let caught = [&STOP_SIGNALS[..], &[libc::SIGCHLD, libc::SIGXFSZ]].concat();
        let signals = Signals::new(&caught, &registry, Source::Signals.into())?;

        let hello = Hello::new(Purpose::Command, &node_name, incarnation);
        let port = Port::new(
            listener,
            key.clone(),
            hello,
            admission::stranger_capacity(descriptor_limit),
            &registry,
        )?;
        let socket_name = format!("rankwire-daemon-{incarnation}");
        let join_socket = JoinSocket::bind(&socket_name, &registry)?;

        let Tuning { warn_after, dead_after, encrypt, .. } = tuning;
        let network_config = NetworkConfig {
            key: key.clone(),
            incarnation,
            node_name: node_name.clone(),
            warn_after,
            dead_after,
            encrypt,
        };
        let network = Network::start(network_config, waker.clone())?;
        let (notes, inbox) = Mailbox::new(waker);
        if let Some(lifeline) = lifeline {
            let notes = notes.clone();
            std::thread::Builder::new().name("lifeline".into()).spawn(move || {
                let _ = io::copy(&mut File::from(lifeline), &mut io::sink());
                notes.send(Note::LifelineCut);
            })?;
        }
        Ok(Daemon {
            poll,
            host: Host {
                node_name,
                socket_name,
                tuning,
                registry,
                network,
                notes,
                inherited_descriptor_limit,
            },
            key,
            address,
            port: Some(port),
            join_socket,
            callers: Slab::new(),
            jobs: Slab::new(),
            reaper: Reaper::new()?,
            signals,
            inbox,
            journal,
            descriptor_limit,
            started: Instant::now(),
            stopping: None,
        })
    }

    /// Serves until a signal, a request or the lifeline stops the daemon, and its jobs have ended.
    pub fn run(mut self) -> io::Result<()> {
        log::info!("node {} is listening on {}", self.host.node_name, self.address);
        let mut events = Events::with_capacity(256);
        loop {
            let now = Instant::now();
            let deadline = self.advance(now);
            if self.stopping.is_some_and(|since| self.jobs.is_empty() || since + STOP_WITHIN <= now)
            {
                // `down` takes the end of its connection for the end of the process.
                std::mem::forget(self.callers);
                return Ok(());
            }
            match self
                .poll
                .poll(&mut events, deadline.map(|at| at.saturating_duration_since(Instant::now())))
            {
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                other => other?,
            }
            let now = Instant::now();
            for event in &events {
                self.handle(event.token().into(), now);
            }
        }
    }

    fn handle(&mut self, source: Source, now: Instant) {
        match source {
            Source::Waker => self.read_notes(now),
            Source::Signals => {
                // Ranks that got the same SIGTERM as the daemon are not to be blamed for it.
                if self.signals.take().iter().any(|signal| STOP_SIGNALS.contains(signal)) {
                    self.stop("on a signal", now);
                }
                self.reaper.reap(&mut self.jobs, &self.host, now);
            }
            Source::Port => self.port.iter_mut().for_each(|port| port.wake(now)),
            Source::Stranger(key) => {
                match self.port.as_mut().and_then(|port| port.shake(key, &self.host.registry, now))
                {
                    Some((stream, session, hello)) if hello.purpose == Purpose::Link => {
                        self.host.network.adopt(stream.into(), session, hello);
                    }
                    Some((stream, session, _)) => self.add_caller(stream, session),
                    None => {}
                }
            }
            Source::Caller(key) => self.serve(key, now),
            Source::JoinSocket => self.join_socket.accept(&self.host.registry, now),
            Source::Joiner(key) => {
                let Some((joiner, knock)) = self.join_socket.listen_to(key) else { return };
                match self.job_key(knock.job) {
                    Ok(job) => self.jobs[job].join(joiner, knock.rank, &self.host),
                    Err(reason) => joins::refuse(joiner.stream, reason),
                }
            }
            Source::Job(key, source) => {
                self.jobs.get_mut(key).into_iter().for_each(|job| job.wake(source))
            }
        }
    }

    /// Moves everything on, and says when to do so again if no event comes first.
    fn advance(&mut self, now: Instant) -> Option<Instant> {
        let mut deadlines = vec![self.join_socket.advance(&self.host.registry, now)];
        deadlines.push(self.port.as_mut().and_then(|port| port.advance(&self.host.registry, now)));
        if let Some(since) = self.stopping {
            let overdue = since + STOP_GRACE <= now;
            self.jobs.iter_mut().filter(|_| overdue).for_each(|(_, job)| job.kill());
            deadlines.push(Some(since + if overdue { STOP_WITHIN } else { STOP_GRACE }));
        }
        deadlines.extend(self.jobs.iter_mut().map(|(_, job)| job.advance(&self.host, now)));
        deadlines.push(self.reaper.clear(&mut self.jobs, now).then_some(now));
        self.jobs.retain(|_, job| {
            let over = job.is_released() && job.phase == Phase::Finished;
            if over {
                log::info!("job {}: ended", job.id());
                self.host.network.remove_job(job.id());
            }
            !over
        });
        deadlines.into_iter().flatten().min()
    }

    fn read_notes(&mut self, now: Instant) {
        while let Ok(note) = self.inbox.try_recv() {
            match note {
                Note::LifelineCut => {
                    self.stop("with its launcher", now);
                    self.jobs.iter_mut().for_each(|(_, job)| job.release());
                }
                Note::Probed(probe, reply) => self.finish_probe(probe, &reply, now),
                Note::Program { job, index, outcome } => {
                    if let Ok(key) = self.job_key(job) {
                        self.jobs[key].take_program(index, outcome);
                    }
                }
            }
        }
        while let Some(report) = self.host.network.poll_report() {
            let (Report::NodeSilent { job, .. }
            | Report::NodeBack { job, .. }
            | Report::NodeDead { job, .. }
            | Report::JobBroken { job, .. }) = report;
            let Ok(key) = self.job_key(job) else { continue };
            let job = &mut self.jobs[key];
            match report {
                Report::NodeSilent { node, silence, .. } => {
                    job.wire.send(&Event::NodeSilent { node, silence })
                }
                Report::NodeBack { node, .. } => job.wire.send(&Event::NodeBack(node)),
                Report::NodeDead { node, cause, .. } => {
                    job.wire.send(&Event::NodeDead { node, cause })
                }
                Report::JobBroken { rank, cause, .. } => {
                    job.fail(format!(
                        "rank {rank} broke the job on node {}: {cause}",
                        self.host.node_name
                    ));
                }
            }
        }
    }

    fn stop(&mut self, why: &str, now: Instant) {
        if self.stopping.is_some() {
            return;
        }
        log::info!("stopping {why}");
        (self.stopping, self.port) = (Some(now), None);
        for (_, job) in &mut self.jobs {
            job.wire.send(&Event::Stopping);
            job.signal(Signal::TERM);
        }
    }
}
