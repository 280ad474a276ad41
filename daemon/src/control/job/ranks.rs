//! The life of a job's ranks: each is started, may join, is listened to, and is reaped.

use std::io::{self, ErrorKind};
use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use mio::Interest;
use rankwire_device::join::{JoinReply, RankMessage, Welcome, encode_frame};
use rankwire_device::{Board, BoardField, Segment};
use rankwire_link::describe;
use rankwire_sys::affinity::CpuMask;
use rankwire_sys::descriptor::CLOSED_BY_PROGRAM;
use rustix::io::Errno;
use rustix::process::Pid;

use super::NodeJob;
use crate::control::NodeContext;
use crate::control::joins::{PendingJoin, refuse};
use crate::control::pipes::{OutputPipe, RankSocket};
use crate::control::programs::RankPlace;
use crate::control::rank::{RankProcess, STREAMS};
use crate::control::source::{JobSource, PollSource, READ_WRITE};
use crate::network::Handover;
use crate::process::spawn_rank;
use crate::protocol::{Adopted, JobEvent, Launch, RankExit};

const PROGRAM_CHECK_PERIOD: Duration = Duration::from_secs(1);

impl NodeJob {
    pub(super) fn start_rank(&mut self, index: usize, host: &NodeContext) {
        let Err(error) = self.spawn(index, host) else { return };
        let RankProcess { number, program, .. } = self.ranks[index];
        let Some(program) = &self.programs[program] else { return };
        let failure = program.start_failure(&self.launch, number, &host.node_name, &error);
        self.fail_with(failure);
    }

    fn spawn(&mut self, index: usize, host: &NodeContext) -> io::Result<()> {
        let local_size = self.ranks.len();
        let (key, launch, rank) = (self.key, &self.launch, &mut self.ranks[index]);
        let (Some(local), Some(kill_sockets)) = (&self.programs[rank.program], &self.kill_sockets)
        else {
            return Ok(());
        };
        if let Some(Adopted::Program { pid, .. }) = launch.adopted {
            self.connection.send(&JobEvent::Started { rank: rank.number, pid });
            return Ok(());
        }
        let shared_cpus = self.shared_cpus;
        let in_world = rank.number - launch.origin.first_rank;
        let place = RankPlace { rank: in_world, local_rank: index, local_size, shared_cpus };
        let command = local.command(launch, &launch.programs[rank.program], &place, host);
        let cpus = launch.cpus_of_ranks.get(index).map(|cpus| CpuMask::of(cpus));
        let inherited = host.inherited_socket.as_fd();
        let child = spawn_rank(&command, kill_sockets, inherited, cpus, host.rank_rlimit)?;
        self.connection
            .send(&JobEvent::Started { rank: rank.number, pid: child.pid.as_raw_pid() as u32 });
        rank.note_start(child.pid);
        for (pipe, stream) in child.streams.outputs.into_iter().zip(STREAMS) {
            let Some(mut pipe) = pipe else { continue };
            let token = PollSource::Job(key, JobSource::Output(index, stream)).into();
            pipe.set_nonblocking(true)?;
            host.registry.register(&mut pipe, token, Interest::READABLE)?;
            rank.outputs[stream as usize] =
                Some(OutputPipe::new(pipe, launch.output_window as usize));
        }
        if let Some(mut pipe) = child.streams.input {
            pipe.set_nonblocking(true)?;
            let token = PollSource::Job(key, JobSource::Input).into();
            host.registry.register(&mut pipe, token, Interest::WRITABLE)?;
            match &mut rank.wrapping {
                Some(wrapping) if !launch.readers.include(rank.number) => {
                    wrapping.input.add_reader(pipe)
                }
                _ => self.input.add_reader(pipe),
            }
        }
        Ok(())
    }

    /// `in_world` is the rank that the process claims to be in its world.
    pub fn join(&mut self, mut joining: PendingJoin, in_world: u32, host: &NodeContext) {
        let number = self.launch.origin.first_rank.saturating_add(in_world);
        let Some(index) = self.index_of(number) else {
            let reason = format!("rank {number} does not run on node {}", host.node_name);
            return refuse(joining.stream, reason);
        };
        let (token, rank) = (self.token(JobSource::RankSocket(index)), &mut self.ranks[index]);
        if let Some(reason) = rank.join_refusal(joining.pid) {
            return refuse(joining.stream, reason);
        }
        (rank.has_joined, rank.joined) = (true, joining.pid);
        if let Some(pid) = joining.pid.filter(|_| self.launch.adopted == Some(Adopted::Tasks)) {
            self.connection.send(&JobEvent::Started { rank: number, pid: pid.as_raw_pid() as u32 });
        }
        let welcome = Box::new(Welcome {
            shape: self.launch.shape.clone(),
            origin: self.launch.origin,
            traits: self.launch.traits.clone(),
            program_index: rank.program as u32,
            other_nodes: self.acquaintance.at_start.clone(),
        });
        let descriptors = [self.segment.fd(), host.network.bell()];
        let opened = (host.registry.reregister(&mut joining.stream, token, READ_WRITE))
            .and_then(|()| encode_frame(&JoinReply::Welcome(welcome)))
            .and_then(|welcome| RankSocket::open(joining.stream, welcome, descriptors));
        match opened {
            Ok(socket) => rank.socket = Some(socket),
            // A process that died as it joined is reported when it is reaped.
            Err(error) if error.kind() == ErrorKind::BrokenPipe => {}
            Err(error) => {
                let (node, cause) = (&host.node_name, describe(&error));
                self.fail(format!(
                    "node {node} cannot pass the job's memory to rank {number}: {cause}"
                ));
            }
        }
    }

    /// Sends a loan's descriptors to its rank. False if the rank has not joined, or cannot be sent them.
    pub fn pass_loan(&self, handover: &Handover) -> bool {
        let socket = self.index_of(handover.id.rank).and_then(|it| self.ranks[it].socket.as_ref());
        let descriptors = [handover.connection.as_fd(), handover.memory.as_fd()];
        let frame = encode_frame(&handover.terms);
        socket.zip(frame.ok()).is_some_and(|(socket, frame)| socket.pass(&frame, descriptors))
    }

    pub(super) fn read_from(&mut self, index: usize, host: &NodeContext, now: Instant) {
        self.report_closed_descriptors(index);
        let (rank, mut ending) = (&mut self.ranks[index], None);
        while let Some(message) = rank.listen(&mut self.connection, now) {
            match message {
                RankMessage::Insight(notice) if self.inspector.take_notice(index, &notice) => {}
                RankMessage::Exiting(code) => ending = Some(RankExit::Code(code)),
                _ => self.connection.send(&JobEvent::Message { rank: rank.number, message }),
            }
        }
        let has_hung_up = rank.has_joined && rank.socket.is_none();
        if has_hung_up && !rank.outlives_wrapper {
            note_end(&self.segment, index);
        }
        if rank.is_adopted && rank.running && (ending.is_some() || has_hung_up) {
            rank.reaped();
            if self.launch.adopted == Some(Adopted::Tasks) {
                self.tasks.exiting.extend(rank.socket.take());
            }
            rank.end(ending.unwrap_or(RankExit::Unseen), &mut self.connection);
        }
        self.announce_departure(index, host);
    }

    /// A rank that has lost its descriptors can only say so on its board, before it exits.
    fn report_closed_descriptors(&mut self, index: usize) {
        let (board, rank) = (self.segment.board(index), self.ranks[index].number);
        if board.get(BoardField::ClosedDescriptors) == Board::CLOSED_DESCRIPTORS {
            board.set(BoardField::ClosedDescriptors, 0);
            // The launcher indents a rank's later lines itself.
            let cause = CLOSED_BY_PROGRAM.replace("\n  ", "\n");
            let message = match self.launch.shape.settings.keep_going {
                true => RankMessage::Warning(format!("rank {rank} has {cause}")),
                false => RankMessage::Abort { code: 1, reason: Some(format!("it {cause}")) },
            };
            self.connection.send(&JobEvent::Message { rank, message });
        }
    }

    /// Takes note of a reaped process, if it was one of this job's ranks.
    pub fn reaped(&mut self, pid: Pid, ending: RankExit, host: &NodeContext, now: Instant) -> bool {
        let Some(index) = self.index_of_process(pid) else { return false };
        self.end_rank(index, ending, host, now);
        true
    }

    pub(super) fn end_rank(
        &mut self,
        index: usize,
        ending: RankExit,
        host: &NodeContext,
        now: Instant,
    ) {
        self.ranks[index].reaped();
        self.read_from(index, host, now);
        let rank = &mut self.ranks[index];
        rank.outlives_wrapper =
            rank.socket.is_some() && wrapped_program(rank, &self.launch).is_some();
        if !rank.outlives_wrapper {
            note_end(&self.segment, index);
        }
        rank.end(ending, &mut self.connection);
        self.announce_departure(index, host);
    }

    /// Frees the locks of programs that have died unseen, and says when to look again.
    ///
    /// A wrapper's end is not its program's, and a program's socket stays open in any child that it has forked.
    pub(super) fn check_wrapped_programs(&mut self, now: Instant) -> Option<Instant> {
        let is_due = self.check_programs_at.take_if(|at| *at <= now).is_some();
        for (index, rank) in self.ranks.iter().enumerate() {
            let Some(pid) = wrapped_program(rank, &self.launch) else { continue };
            if is_due && rustix::process::test_kill_process(pid) == Err(Errno::SRCH) {
                note_end(&self.segment, index);
            } else if self.segment.board(index).get(BoardField::HasEnded) == 0 {
                self.check_programs_at.get_or_insert(now + PROGRAM_CHECK_PERIOD);
            }
        }
        self.check_programs_at
    }

    fn announce_departure(&mut self, index: usize, host: &NodeContext) {
        // A killed job's departures are not announced, since peers would report each as a failure.
        let RankProcess { number, ref mut departure, .. } = self.ranks[index];
        if let Some(departure) = departure.take().filter(|_| self.kill_sockets.is_some()) {
            host.network.rank_departed(self.id(), number, departure);
            self.inspector.departed(number, departure);
        }
    }
}

/// The process that joined as a rank, if that is not the one that was started, in a job that would outlive it.
fn wrapped_program(rank: &RankProcess, launch: &Launch) -> Option<Pid> {
    let is_wrapped = rank.group.is_some() && rank.joined != rank.group;
    rank.joined.filter(|_| is_wrapped && launch.shape.settings.keep_going)
}

/// If the rank still runs, its helper then looks whether the program has closed its socket.
fn note_end(segment: &Segment, index: usize) {
    let board = segment.board(index);
    if board.get(BoardField::HasEnded) == 0 {
        board.set(BoardField::HasEnded, 1);
        segment.bell(index).wake_helper();
    }
}
