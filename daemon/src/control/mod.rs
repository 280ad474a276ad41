//! The control loop: handshakes, requests, jobs, their processes and their output.
//!
//! Messages between ranks never come here. They belong to the data loop in [`crate::network`], so starting a process
//! or dropping a stray connection delays no message. The loop sleeps until an event or a deadline, and has no deadline
//! while there is no job and no handshake.

mod acceptor;
mod admission;
mod job;
mod joins;
mod lifeline;
mod pipes;
mod programs;
mod rank;
mod reaper;
mod requests;
mod source;

pub use self::programs::command_text;

use std::io;
use std::net::{SocketAddr, TcpListener};
use std::os::fd::OwnedFd;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crossbeam::channel::Receiver;
use mio::{Events, Poll, Registry, Waker};
use rankwire_device::join::InheritedSocket;
use rankwire_link::{ClusterKey, Hello, Purpose};
use rustix::process::{Rlimit, Signal};
use slab::Slab;
use uuid::Uuid;

use self::acceptor::TcpAcceptor;
use self::job::{JobPhase, NodeJob};
use self::joins::JoinSocket;
use self::programs::LocalProgram;
use self::reaper::Reaper;
use self::requests::CommandConnection;
use self::source::PollSource;
use crate::cluster::Tuning;
use crate::journal::Journal;
use crate::mailbox::{Mailbox, poll_until};
use crate::network::{Network, NetworkConfig, NetworkEvent};
use crate::process::{Caught, Signals, raise_descriptor_limit};
use crate::protocol::{DaemonReply, JobEvent, join_socket_name};
use crate::scheduler::{NodeEnvironment, SCHEDULER_SIGNALS, SchedulerHabits};

const STOP_SIGNALS: [i32; 3] = [libc::SIGTERM, libc::SIGINT, libc::SIGHUP];
/// How long ranks get between SIGTERM and SIGKILL when the daemon stops.
const STOP_GRACE: Duration = Duration::from_secs(1);
/// How long a stopping daemon waits for launchers to take their last output, and for killed ranks to go.
const STOP_WITHIN: Duration = Duration::from_millis(2500);

/// The settings and resources that a daemon starts with.
pub struct DaemonConfig {
    pub node_name: String,
    /// What launchers and peers must prove.
    pub key: ClusterKey,
    pub tuning: Tuning,
    pub listener: TcpListener,
    /// If present, the daemon kills its jobs and returns when this pipe is closed.
    pub lifeline: Option<OwnedFd>,
    /// Present if the lifeline is the input of a remote session. If this closes with it, the session was lost.
    pub session_output: Option<OwnedFd>,
    /// Where the process's logger writes.
    pub journal: Journal,
    /// Present if the daemon is part of a batch scheduler's job. Signals then do not stop it.
    pub scheduler: Option<SchedulerHabits>,
    pub environment: NodeEnvironment,
}

/// A node's daemon. It handles SIGTERM, SIGINT and SIGHUP and reaps every child, so it needs a process of its own.
pub struct Daemon {
    poll: Poll,
    host: NodeContext,
    key: ClusterKey,
    address: SocketAddr,
    /// Closed as soon as the daemon starts to stop, so that its successor can bind.
    acceptor: Option<TcpAcceptor>,
    join_socket: JoinSocket,
    commands: Slab<CommandConnection>,
    jobs: Slab<NodeJob>,
    reaper: Reaper,
    signals: Signals,
    inbox: Receiver<WorkerEvent>,
    journal: Journal,
    descriptor_limit: u64,
    started: Instant,
    stopping: Option<Instant>,
    /// Whether the lifeline has closed, but the jobs are left to end in their own time.
    exits_when_idle: bool,
    /// Whether its lifeline is a remote session, whose end an outage may hide. It then ends with its job's first world.
    is_in_session: bool,
}

/// What every job shares.
struct NodeContext {
    node_name: String,
    socket_name: String,
    inherited_socket: InheritedSocket,
    tuning: Tuning,
    registry: Registry,
    network: Network,
    mailbox: Mailbox<WorkerEvent>,
    /// The limit on descriptors before the daemon raised it, which ranks get back.
    rank_rlimit: Rlimit,
    /// The file of this process, which a rank that crashes runs for its backtrace.
    command: Option<PathBuf>,
    scheduler: Option<SchedulerHabits>,
    environment: NodeEnvironment,
}

enum WorkerEvent {
    LifelineClosed,
    /// It has ended, but the launcher may be alive. Each job's own connection will tell.
    LifelineInDoubt,
    Probed(Uuid, Box<DaemonReply>),
    Program {
        job: Uuid,
        index: usize,
        outcome: Result<Box<LocalProgram>, String>,
    },
}

impl Daemon {
    /// Sets up a daemon, which serves nobody until [`Daemon::run`].
    pub fn new(config: DaemonConfig) -> io::Result<Daemon> {
        let DaemonConfig {
            node_name,
            key,
            tuning,
            listener,
            lifeline,
            session_output,
            journal,
            scheduler,
            environment,
        } = config;
        let rank_rlimit = raise_descriptor_limit();
        let descriptor_limit = rankwire_sys::descriptor::soft_limit();
        let (incarnation, address, poll) = (Uuid::new_v4(), listener.local_addr()?, Poll::new()?);
        let registry = poll.registry().try_clone()?;
        let waker = Arc::new(Waker::new(&registry, PollSource::Waker.into())?);
        // With SIGXFSZ caught, a limit on file sizes fails one job and not the daemon.
        let ending = if scheduler.is_some() { &SCHEDULER_SIGNALS[..] } else { &STOP_SIGNALS };
        let caught = [ending, &[libc::SIGCHLD, libc::SIGXFSZ]].concat();
        let signals = Signals::new(&caught, &registry, PollSource::Signals.into())?;

        let hello = Hello::new(Purpose::Command, &node_name, incarnation);
        let capacity = admission::handshake_capacity(descriptor_limit);
        let acceptor = TcpAcceptor::new(listener, key.clone(), hello, capacity, &registry)?;
        let socket_name = join_socket_name(incarnation);
        let (join_socket, inherited_socket) = JoinSocket::bind(&socket_name, &registry)?;

        let hello = Hello::new(Purpose::Link, &node_name, incarnation);
        let network =
            Network::start(NetworkConfig { key: key.clone(), hello, tuning }, waker.clone())?;
        let (mailbox, inbox) = Mailbox::new(waker);
        let is_in_session = session_output.is_some();
        if let Some(lifeline) = lifeline {
            lifeline::watch(lifeline, session_output, mailbox.clone())?;
        }
        let host = NodeContext {
            node_name,
            socket_name,
            inherited_socket,
            tuning,
            registry,
            network,
            mailbox,
            rank_rlimit,
            command: std::env::current_exe().ok(),
            scheduler,
            environment,
        };
        Ok(Daemon {
            poll,
            host,
            key,
            address,
            acceptor: Some(acceptor),
            join_socket,
            commands: Slab::new(),
            jobs: Slab::new(),
            reaper: Reaper::new()?,
            signals,
            inbox,
            journal,
            descriptor_limit,
            started: Instant::now(),
            stopping: None,
            exits_when_idle: false,
            is_in_session,
        })
    }

    /// The abstract name at which ranks join.
    pub fn socket_name(&self) -> &str {
        &self.host.socket_name
    }

    /// Serves until a signal, a request or the lifeline stops the daemon, and its jobs have ended.
    pub fn run(mut self) -> io::Result<()> {
        log::info!("node {} is listening on {}", self.host.node_name, self.address);
        let mut events = Events::with_capacity(256);
        loop {
            let now = Instant::now();
            let deadline = self.advance(now);
            if self.exits_when_idle && self.jobs.is_empty()
                || self
                    .stopping
                    .is_some_and(|since| self.jobs.is_empty() || since + STOP_WITHIN <= now)
            {
                // `down` treats the closing of its connection as the daemon's exit, so only the exit may close it.
                std::mem::forget(self.commands);
                return Ok(());
            }
            poll_until(&mut self.poll, &mut events, deadline)?;
            let now = Instant::now();
            for event in &events {
                self.handle(event.token().into(), now);
            }
        }
    }

    fn handle(&mut self, source: PollSource, now: Instant) {
        match source {
            PollSource::Waker => self.take_worker_events(now),
            PollSource::Signals => {
                // Ranks that got the same SIGTERM as the daemon are not to be blamed for it.
                for signal in self.signals.take() {
                    self.take_signal(signal, now);
                }
                self.reaper.reap(&mut self.jobs, &self.host, now);
            }
            PollSource::TcpAcceptor => self.acceptor.iter_mut().for_each(|tcp| tcp.wake(now)),
            PollSource::Handshake(key) => {
                let Some(acceptor) = &mut self.acceptor else { return };
                let proved = acceptor.advance_handshake(key, &self.host.registry, now);
                let Some((stream, session, hello)) = proved else { return };
                match hello.purpose {
                    Purpose::Command => self.add_command(stream, session),
                    Purpose::Link => self.host.network.adopt(stream.into(), session, hello),
                    Purpose::Loan(id) => {
                        self.host.network.adopt_loan(id, stream.into(), session, hello)
                    }
                }
            }
            PollSource::Command(key) => self.serve(key, now),
            PollSource::JoinSocket => self.join_socket.accept(&self.host.registry, now),
            PollSource::Join(key) => {
                let Some((joining, request)) = self.join_socket.read_from(key) else { return };
                match self.job_key(request.job) {
                    Ok(job) => self.jobs[job].join(joining, request.rank, &self.host),
                    Err(reason) => joins::refuse(joining.stream, reason),
                }
            }
            PollSource::Job(key, source) => {
                self.jobs.get_mut(key).into_iter().for_each(|job| job.wake(source))
            }
        }
    }

    /// Does the work that is due, and gives the next deadline.
    fn advance(&mut self, now: Instant) -> Option<Instant> {
        let registry = &self.host.registry;
        let mut deadlines = vec![self.join_socket.advance(registry, now)];
        deadlines.extend(self.acceptor.as_mut().map(|acceptor| acceptor.advance(registry, now)));
        if let Some(since) = self.stopping {
            let overdue = since + STOP_GRACE <= now;
            self.jobs.iter_mut().filter(|_| overdue).for_each(|(_, job)| job.kill());
            deadlines.push(Some(since + if overdue { STOP_WITHIN } else { STOP_GRACE }));
        }
        deadlines.extend(self.jobs.iter_mut().map(|(_, job)| job.advance(&self.host, now)));
        let answers: Vec<_> =
            self.jobs.iter_mut().flat_map(|(_, job)| job.take_answers()).collect();
        answers.iter().for_each(|(ticket, reply)| self.finish_request(*ticket, reply, now));
        deadlines.push(self.reaper.clear(&mut self.jobs, now).then_some(now));
        self.jobs.retain(|_, job| {
            let over = job.released && job.phase == JobPhase::Finished;
            if over {
                log::log!(job.log_level(), "job {}: ended", job.id());
                self.host.network.remove_job(job.id());
                // Slurm leaves a step's input open when its `srun` is killed.
                let may_miss_end = self.is_in_session || job.has_outlived_launcher();
                // A spawned world's end says nothing of the job's, even if an outage has swallowed its release.
                self.exits_when_idle |= may_miss_end && job.launch.origin.first_rank == 0;
            }
            !over
        });
        deadlines.into_iter().flatten().min()
    }

    fn take_worker_events(&mut self, now: Instant) {
        while let Ok(note) = self.inbox.try_recv() {
            match note {
                WorkerEvent::LifelineClosed => self.lose_lifeline(now),
                WorkerEvent::LifelineInDoubt => self.exits_when_idle = true,
                WorkerEvent::Probed(probe, reply) => self.finish_request(probe, &reply, now),
                WorkerEvent::Program { job, index, outcome } => {
                    if let Ok(key) = self.job_key(job) {
                        self.jobs[key].take_program(index, outcome);
                    }
                }
            }
        }
        while let Some(handover) = self.host.network.poll_handover() {
            let (id, job) = (handover.id, self.job_key(handover.id.job));
            let is_passed = job.is_ok_and(|key| self.jobs[key].pass_loan(&handover));
            drop(handover);
            self.host.network.handed_over(id, is_passed);
        }
        while let Some((job, report)) = self.host.network.poll_report() {
            let Ok(key) = self.job_key(job) else { continue };
            let job = &mut self.jobs[key];
            let event = match report {
                NetworkEvent::NodeSilent { node, silence } => {
                    JobEvent::NodeSilent { node, silence }
                }
                NetworkEvent::NodeBack { node } => JobEvent::NodeBack(node),
                NetworkEvent::NodeDead { node, cause } => JobEvent::NodeDead { node, cause },
                NetworkEvent::NodeLeft { node } => JobEvent::NodeLeft(node),
                NetworkEvent::JobBroken { rank, cause } => {
                    let node = &self.host.node_name;
                    job.fail(format!("rank {rank} broke the job on node {node}: {cause}"));
                    continue;
                }
            };
            job.report(event);
        }
    }

    fn take_signal(&mut self, caught: Caught, now: Instant) {
        let signal = caught.number();
        match self.host.scheduler {
            Some(_) if SCHEDULER_SIGNALS.contains(&signal) => {
                for (_, job) in &mut self.jobs {
                    job.take_daemons_signal(caught, &self.host, now);
                }
            }
            None if STOP_SIGNALS.contains(&signal) => self.stop("on a signal", now),
            _ => {}
        }
    }

    fn lose_lifeline(&mut self, now: Instant) {
        // The lifeline of a task's daemon is that task's, and lasts only until the job is here.
        if self.jobs.iter().any(|(_, job)| job.has_tasks()) {
            self.exits_when_idle = true;
            return;
        }
        match self.host.scheduler {
            Some(_) => self.exits_when_idle = true,
            None => self.stop("with its launcher", now),
        }
        self.jobs.iter_mut().for_each(|(_, job)| job.lose_launcher(&self.host, now));
    }

    fn stop(&mut self, why: &str, now: Instant) {
        if self.stopping.is_some() {
            return;
        }
        log::info!("stopping {why}");
        (self.stopping, self.acceptor) = (Some(now), None);
        for (_, job) in &mut self.jobs {
            job.connection.send(&JobEvent::Stopping);
            job.signal(Signal::TERM);
        }
    }
}
