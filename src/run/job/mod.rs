//! The launcher's loop: it starts a prepared job, relays its input, output and signals, and sees it to its end.

mod connection;
mod links;
mod monitoring;
mod nodes;
mod other_jobs;
mod requests;
mod signals;
mod teardown;
mod worlds;
mod wrapping;

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, ErrorKind};
use std::sync::Arc;
use std::time::{Duration, Instant};

use crossbeam::channel::{Receiver, Sender};
use libc::SIGTERM;
use mio::{Events, Poll, Token, Waker};
use rankwire_daemon::channel::SecureChannel;
use rankwire_daemon::cluster::Tuning;
use rankwire_daemon::mailbox::{Mailbox, poll_until};
use rankwire_daemon::process::Signals;
use rankwire_daemon::protocol::{JobCommand, ProgramSpec};
use rankwire_device::{JobShape, WorldOrigin};
use rankwire_link::describe;
use rankwire_report::text::ranks as rank_list;

use self::connection::{NodeConnection, NodePhase};
use self::links::SilentLinks;
use self::teardown::{Teardown, TeardownStep};
use self::worlds::World;
use self::wrapping::Wrapping;
use super::Args;
use super::dial::DaemonContact;
use super::embedded::FailedNodes;
use super::exit::ExitTracker;
use super::growth::{GrowthSite, RankRequest, Step};
use super::input::{FOR_WRAPPERS, StdinForwarder};
use super::output::{OutputRouter, Routing, Written};
use super::wrappers::WrappedRanks;
use crate::failure::{Failure, Result};
use crate::insight::{Finding, Monitor};

const WAKER: Token = Token(usize::MAX - 1);
const SIGNALS: Token = Token(usize::MAX - 2);
/// What `timeout(1)` exits with.
const TIMEOUT_CODE: u8 = 124;
/// How long the final message may take once the launcher has stopped waiting for its reader.
const FINAL_MESSAGE_TIME: Duration = Duration::from_millis(250);

/// What other threads tell the loop.
pub enum LauncherEvent {
    Input(io::Result<Vec<u8>>),
    Written(Written),
    Found(Finding),
    Step(Step),
}

pub struct Launcher {
    /// With every rank and node that the job has had, or has connected to.
    shape: JobShape,
    /// The first, and the spawned ones that have not been released.
    worlds: Vec<World>,
    tuning: Tuning,
    poll: Poll,
    signals: Signals,
    mailbox: Mailbox<LauncherEvent>,
    inbox: Receiver<LauncherEvent>,
    /// By node.
    peers: Vec<NodeConnection>,
    output: OutputRouter,
    wrapping: Wrapping,
    /// `None` until the ranks start.
    input: Option<StdinForwarder>,
    reports_exit_codes: bool,
    /// Whether the first ranks are tasks that `srun` has started.
    watches_tasks: bool,
    exit: ExitTracker,
    /// `None` once the job has ended.
    monitor: Option<Monitor>,
    /// What the monitor has to say below the job's outcome.
    final_messages: Vec<String>,
    teardown: Teardown,
    timeout: Option<(Instant, Duration)>,
    silent_links: SilentLinks,
    /// What nodes have said of their limits, which each spawn would have them repeat.
    limit_warnings: BTreeSet<String>,
    /// Whether no more output can come.
    concluding: bool,
    /// The first of these until a request needs the thread that makes the job grow, and then the second.
    growth_site: Option<GrowthSite>,
    growth_requests: Option<Sender<RankRequest>>,
    /// Whether that thread is serving a request.
    is_growing: bool,
    steps: Vec<Step>,
    /// Why the last world that could not be spawned was withdrawn.
    spawn_failure: Option<Failure>,
    /// The nodes of other jobs that this one has met, and that are not known to have met it.
    one_sided: BTreeSet<u32>,
    /// By service, the port and the node of the rank that published it.
    published: BTreeMap<String, (String, usize)>,
}

impl Launcher {
    /// Takes over the connections to the daemons that have accepted the job, in the order of its nodes.
    pub fn new(
        args: &Args,
        shape: JobShape,
        programs: Vec<ProgramSpec>,
        tuning: Tuning,
        connections: Vec<(DaemonContact, SecureChannel)>,
        growth_site: GrowthSite,
        wrapped: WrappedRanks,
    ) -> Result<Launcher> {
        let (poll, now) = (Poll::new()?, Instant::now());
        let (mailbox, inbox) = Mailbox::new(Arc::new(Waker::new(poll.registry(), WAKER)?));
        let monitor = monitoring::start(args, &shape, &programs, &connections, mailbox.clone())?;
        let watches_tasks = args.extras.watches_tasks();
        let caught = signals::caught(wrapped.have_terminal, watches_tasks);
        let has_wrappers = !wrapped.wrappers.is_empty();
        let (contacts, channels): (_, Vec<_>) = connections.into_iter().unzip();
        let (world, mut peers) =
            World::new(&shape, WorldOrigin::of_launch(shape.id), contacts, programs);
        for (node, channel) in channels.into_iter().enumerate() {
            peers[node].attach(channel, &poll, node)?;
        }
        Ok(Launcher {
            output: OutputRouter::new(shape.clone(), Routing::of(args), &mailbox)?,
            signals: Signals::new(&caught, poll.registry(), SIGNALS)?,
            exit: ExitTracker::new(
                shape.clone(),
                args.require.clone(),
                wrapped.debugged(),
                watches_tasks,
            ),
            shape,
            worlds: vec![world],
            tuning,
            poll,
            mailbox,
            inbox,
            peers,
            wrapping: Wrapping::new(wrapped),
            input: None,
            reports_exit_codes: args.extras.reports_exit_codes,
            watches_tasks,
            monitor: Some(monitor),
            final_messages: Vec::new(),
            teardown: Teardown::new(has_wrappers, args.grace, args.extras.is_under_scheduler),
            timeout: args.timeout.map(|limit| (now + limit, limit)),
            silent_links: SilentLinks::default(),
            limit_warnings: BTreeSet::new(),
            concluding: false,
            growth_site: Some(growth_site),
            growth_requests: None,
            is_growing: false,
            steps: Vec::new(),
            spawn_failure: None,
            one_sided: BTreeSet::new(),
            published: BTreeMap::new(),
        })
    }

    /// Runs the job until it has ended on every node. The daemons keep it until [`Launcher::release`].
    pub fn run(&mut self) -> io::Result<()> {
        self.run_until(None, |job| {
            job.teardown.has_taken(TeardownStep::Leave)
                || job.own_nodes().all(|node| job.peers[node].progress >= NodePhase::Finished)
        })
    }

    /// Lets the daemons forget the job, and says which of them failed before the job's end.
    pub fn release(&mut self) -> FailedNodes {
        self.send_to_all(&JobCommand::Release);
        let close = |mut peer: NodeConnection| {
            peer.connection.flush();
            !peer.connection.is_attached() || peer.progress != NodePhase::Finished
        };
        let by_index = self.peers.drain(..).map(close).collect();
        FailedNodes { by_index, worlds: self.worlds.drain(..).map(|world| world.id).collect() }
    }

    /// Has the tasks that `srun` started exit with the job's code. It waits until each daemon has that code or is
    /// given up, since nothing is resent after [`Launcher::release`].
    pub fn end_tasks(&mut self, code: u8) -> io::Result<()> {
        self.send_to_all(&JobCommand::EndTasks(code));
        self.peers.iter_mut().for_each(|peer| peer.connection.request_ack());
        let is_owed =
            |peer: &NodeConnection| peer.is_connected() && peer.connection.backlog_bytes() > 0;
        self.run_until(None, |job| {
            job.teardown.has_taken(TeardownStep::Leave) || !job.peers.iter().any(is_owed)
        })
    }

    /// Writes the last of the output, says how the job ended, and gives the exit code.
    pub fn conclude(&mut self) -> io::Result<u8> {
        (self.concluding, self.timeout) = (true, None);
        self.wrapping.close_terminal();
        let is_flushed = |job: &Launcher| {
            job.output.is_all_written() || job.teardown.has_taken(TeardownStep::Leave)
        };
        self.run_until(None, is_flushed)?;
        let outcome = self.exit.freeze();
        if self.reports_exit_codes {
            self.output.say(&self.exit.exit_codes());
        }
        let messages = outcome.message.iter().chain(&self.final_messages);
        messages.for_each(|message| self.output.say(message));
        self.run_until(None, is_flushed)?;
        let last_moment = Instant::now() + FINAL_MESSAGE_TIME;
        self.run_until(Some(last_moment), |job| {
            job.output.is_all_written() || last_moment <= Instant::now()
        })?;
        Ok(outcome.code)
    }

    fn run_until(
        &mut self,
        limit: Option<Instant>,
        is_done: impl Fn(&Launcher) -> bool,
    ) -> io::Result<()> {
        let mut events = Events::with_capacity(256);
        loop {
            let deadline = self.advance(Instant::now())?.into_iter().chain(limit).min();
            if is_done(self) {
                return Ok(());
            }
            poll_until(&mut self.poll, &mut events, deadline)?;
            for event in &events {
                match event.token() {
                    WAKER => {}
                    SIGNALS => {
                        for signal in self.signals.take() {
                            self.take_signal(signal)?;
                        }
                    }
                    Token(node) => {
                        self.peers.get_mut(node).into_iter().for_each(NodeConnection::wake)
                    }
                }
            }
        }
    }

    /// Does all that can be done without waiting, and says when there is more even without an event.
    fn advance(&mut self, now: Instant) -> io::Result<Option<Instant>> {
        while let Ok(note) = self.inbox.try_recv() {
            self.take_thread_event(note, now)?;
        }
        self.own_nodes().try_for_each(|node| self.read_from(node, now))?;
        self.watch_nodes(now);
        self.start_if_prepared()?;
        self.take_steps();
        self.release_ended_worlds();
        self.advance_teardown(now);
        self.advance_terminal()?;
        for warning in std::mem::take(&mut self.exit.warnings) {
            self.output.warn(warning);
        }
        let output_due = self.output.advance(now, self.concluding)?;
        self.flush_nodes();
        let timeout_due = self.timeout.map(|(at, _)| at);
        let due = [output_due, self.nodes_deadline(now), self.teardown.deadline(), timeout_due];
        Ok(due.into_iter().flatten().min())
    }

    fn start_if_prepared(&mut self) -> io::Result<()> {
        let prepared = |peer: &NodeConnection| peer.progress != NodePhase::Preparing;
        if self.input.is_none() && !self.exit.has_cause() && self.peers.iter().all(prepared) {
            self.send_to_all(&JobCommand::Start);
            self.flush_nodes();
            let reading = (0..)
                .zip(&self.shape.node_of_rank)
                .filter(|(rank, _)| self.wrapping.ranks.readers.include(*rank));
            let is_alive =
                |node: &usize| self.peers.get(*node).is_some_and(NodeConnection::is_connected);
            let nodes = reading.map(|(_, &node)| node as usize).filter(is_alive);
            let nodes = nodes.chain(self.wrapping.takes_input().then_some(FOR_WRAPPERS));
            self.input = Some(StdinForwarder::start(nodes, self.mailbox.clone())?);
            self.hand_over_terminal()?;
        }
        Ok(())
    }

    fn take_thread_event(&mut self, note: LauncherEvent, now: Instant) -> io::Result<()> {
        match note {
            LauncherEvent::Input(piece) => {
                if let Err(error) = &piece {
                    self.output.warn(format!("cannot read standard input: {}", describe(error)));
                }
                let piece = piece.unwrap_or_default();
                self.pass_to_wrappers(&piece)?;
                let order = JobCommand::Input(piece);
                for node in self.input.iter().flat_map(StdinForwarder::nodes) {
                    self.peers.get_mut(node).into_iter().for_each(|peer| peer.send(&order));
                }
            }
            LauncherEvent::Written(written) => {
                if let Some((rank, credit)) = self.output.written(&written, now) {
                    self.send_to(self.shape.node_of_rank[rank as usize] as usize, &credit);
                }
                match written.failure {
                    Some((_, error)) if error.kind() == ErrorKind::BrokenPipe => {
                        self.exit.reader_left()
                    }
                    Some((destination, error)) => self
                        .exit
                        .fail(format!("cannot write to {destination}: {}", describe(&error)), 1),
                    None => {}
                }
            }
            LauncherEvent::Found(finding) => self.take_finding(finding),
            LauncherEvent::Step(step) => self.steps.push(step),
        }
        Ok(())
    }

    /// Applies the time-out, ends the wait in `MPI_Finalize`, and takes the teardown steps that are due.
    fn advance_teardown(&mut self, now: Instant) {
        if let Some((_, limit)) = self.timeout.take_if(|(at, _)| *at <= now)
            && let running = self.exit.running()
            && !running.is_empty()
        {
            let (seconds, running) = (limit.as_secs_f64(), rank_list(&running));
            let message = format!("the job timed out after {seconds} s\n  {running} had not ended");
            self.exit.fail(message, TIMEOUT_CODE);
            self.send_to_all(&JobCommand::Signal(SIGTERM));
            self.teardown.after_shutdown_signal(now);
        }
        self.end_finalize_waits(|job, ranks| job.exit.ends_finalize_wait(ranks));
        if self.exit.has_cause() && !self.teardown.has_begun() && !self.waits_for_debuggers() {
            match self.exit.is_rank_failure_after_sigterm() {
                true => self.teardown.after_scheduler_sigterm(now),
                false => self.teardown.after_failure(now),
            }
        }
        while let Some(step) = self.teardown.next_step(now, || self.exit.is_settled()) {
            self.exit.freeze();
            match step {
                TeardownStep::Terminate => self.send_to_all(&JobCommand::Signal(SIGTERM)),
                TeardownStep::Kill => self.send_to_all(&JobCommand::Kill),
                TeardownStep::Remind if !self.exit.running().is_empty() => {
                    let running = rank_list(&self.exit.running());
                    let limit = match self.teardown.awaits_scheduler() {
                        true => "the scheduler decides when they are killed, unless --grace does",
                        false => "another Ctrl-C kills",
                    };
                    self.output.warn(format!("waiting for {running} to end; {limit}"));
                }
                TeardownStep::Remind | TeardownStep::Leave => {}
            }
        }
    }

    fn send_to_all(&mut self, order: &JobCommand) {
        self.own_nodes().for_each(|node| self.send_to(node, order));
    }

    fn send_to(&mut self, node: usize, order: &JobCommand) {
        self.peers.get_mut(node).into_iter().for_each(|peer| peer.send(order));
    }
}
