//! One world of a job on this node, from its launch until its launcher releases it.

mod launcher;
mod preparing;
mod ranks;
mod scheduler;
mod tasks;
mod worlds;

use std::fs::File;
use std::io;
use std::time::{Duration, Instant};

use mio::Token;
use rankwire_device::Segment;
use rankwire_device::join::RankMessage;
use rankwire_link::describe;
use rankwire_report::text::ranks as rank_list;
use rankwire_sys::affinity::CpuMask;
use rustix::process::{Pid, Signal};
use uuid::Uuid;

use self::launcher::HeldReports;
use self::scheduler::SchedulerState;
use self::tasks::TaskState;
use self::worlds::Acquaintance;
use super::NodeContext;
use super::pipes::StdinPipes;
use super::programs::{LocalProgram, command_text};
use super::rank::{RankProcess, WrapperState};
use super::source::{JobSource, PollSource};
use crate::inspect::{InspectQuery, InspectReply, Inspector, RankPid};
use crate::process::{KillSockets, shared_cpu_count};
use crate::protocol::{
    AcceptingEnd, Adopted, InputReaders, JobConnection, JobEvent, JobStatus, Launch, RankStatus,
};

/// How long what the ranks started, such as a `tee`, may go on writing after the last rank has ended.
const LINGER: Duration = Duration::from_secs(1);
/// How long killed ranks are waited for. A process in uninterruptible sleep may never end.
const REAP_WITHIN: Duration = Duration::from_secs(3);
/// How long killed orphans are waited for. An orphan that is stuck in the kernel must not hold up the launcher.
const CLEAR_WITHIN: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum JobPhase {
    /// Programs are arriving, here or elsewhere.
    Preparing,
    /// One rank starts in each turn of the loop, so that a large job holds up nothing else.
    Starting {
        next: usize,
    },
    Running,
    /// The ranks have ended, but their output is still open.
    Lingering {
        until: Instant,
    },
    /// The daemon is killing what the ranks left behind.
    Clearing {
        until: Instant,
    },
    /// Nothing runs, and the last output is going to the launcher.
    Draining,
    /// The job is kept until its release, since other nodes may still need messages that are in this node's memory.
    Finished,
}

pub(super) struct NodeJob {
    key: usize,
    pub launch: Launch,
    pub phase: JobPhase,
    pub ranks: Vec<RankProcess>,
    pub acquaintance: Acquaintance,
    pub connection: JobConnection,
    launcher: AcceptingEnd,
    held_reports: HeldReports,
    scheduler: SchedulerState,
    tasks: TaskState,
    check_programs_at: Option<Instant>,
    segment: Segment,
    inspector: Inspector,
    /// `None` for a program that no rank here runs, or that a thread is working on.
    programs: Vec<Option<LocalProgram>>,
    /// How many CPUs the ranks here have between them, if they are bound.
    shared_cpus: Option<usize>,
    input: StdinPipes,
    /// `None` once the job has been killed.
    kill_sockets: Option<KillSockets>,
    /// When a killed job goes on without the ranks that have not ended.
    reap_by: Option<Instant>,
    /// Whether the launcher has released the job, or has disconnected for good.
    pub released: bool,
    launched: Instant,
}

impl NodeJob {
    /// Makes the job's memory, and tells the data loop of it. No rank starts until the launcher says so.
    pub fn prepare(key: usize, launch: Launch, host: &NodeContext) -> Result<NodeJob, String> {
        let node = &host.node_name;
        let program_of_rank: Vec<usize> = (launch.programs.iter().enumerate())
            .flat_map(|(index, program)| std::iter::repeat_n(index, program.ranks as usize))
            .collect();
        let wrapping = |rank: u32| {
            launch.wrapper_of(rank).map(|wrapper| WrapperState {
                input: StdinPipes::new(1, true),
                is_debugger: wrapper.is_debugger,
                departs_with_program: launch.shape.settings.keep_going,
            })
        };
        let process = |rank: u32| match launch.adopted {
            Some(_) => RankProcess::adopted(rank),
            None => {
                let number = launch.origin.first_rank + rank;
                RankProcess::new(number, program_of_rank[rank as usize], wrapping(number))
            }
        };
        let ranks: Vec<RankProcess> = launch.shape.ranks_on(launch.node).map(process).collect();
        let readers = ranks.iter().filter(|rank| launch.readers.include(rank.number)).count();
        let is_shared = launch.readers == InputReaders::All || !launch.wrappers.is_empty();
        let input = StdinPipes::new(readers, is_shared);
        let programs = launch.programs.iter().map(|_| None).collect();

        let lacking = |what: &'static str| {
            move |error| format!("node {node} cannot {what}: {}", describe(&error))
        };
        let kill_sockets = Some(KillSockets::new().map_err(lacking("make a socket"))?);
        let own_cpus = CpuMask::of_this_thread().map_err(lacking("list its CPUs"))?.count();
        let shared_cpus = (!launch.cpus_of_ranks.is_empty())
            .then(|| shared_cpu_count(&launch.cpus_of_ranks, own_cpus));
        let segment = segment_of(&launch).map_err(lacking("make the job's shared memory"))?;
        let daemons = launch.daemons.clone();
        host.network.add_job(segment.clone(), daemons).map_err(lacking("take on the job"))?;

        let mut job = NodeJob {
            key,
            launch,
            phase: JobPhase::Preparing,
            ranks,
            acquaintance: Acquaintance::default(),
            connection: JobConnection::default(),
            launcher: AcceptingEnd::new(host.tuning.silence_limits(), Instant::now()),
            held_reports: HeldReports::new(),
            scheduler: SchedulerState::default(),
            tasks: TaskState::default(),
            check_programs_at: None,
            inspector: Inspector::new(segment.clone()),
            segment,
            programs,
            shared_cpus,
            input,
            kill_sockets,
            reap_by: None,
            released: false,
            launched: Instant::now(),
        };
        for warning in job.launch.limits.shortfalls(node) {
            job.connection.send(&JobEvent::LimitLowered(warning));
        }
        match job.has_tasks() {
            true => job.connection.send(&JobEvent::Prepared),
            false => job.locate_programs(host),
        }
        Ok(job)
    }

    pub fn id(&self) -> Uuid {
        self.launch.shape.id
    }

    pub fn status(&self, now: Instant) -> JobStatus {
        let rank = |rank: &RankProcess| RankStatus {
            rank: rank.number,
            pid: rank.pid().map(|pid| pid.as_raw_pid() as u32),
        };
        JobStatus {
            id: self.launch.origin.job,
            command: command_text(&self.launch.programs),
            size: self.numbered_ranks(),
            age: now - self.launched,
            ranks: self.ranks.iter().map(rank).collect(),
        }
    }

    pub fn inspect(&mut self, query: InspectQuery, host: &NodeContext) -> InspectReply {
        let process = |rank: &RankProcess| RankPid {
            pid: rank.program_pid().map(|pid| pid.as_raw_pid() as u32),
            joined: rank.has_joined,
        };
        let (id, processes): (_, Vec<_>) = (self.id(), self.ranks.iter().map(process).collect());
        let others = || self.acquaintance.other_worlds();
        self.inspector.answer(query, &processes, || host.network.traffic(id), others)
    }

    /// Whether the job's processes are still meant to be running.
    pub fn is_live(&self) -> bool {
        matches!(
            self.phase,
            JobPhase::Starting { .. } | JobPhase::Running | JobPhase::Lingering { .. }
        )
    }

    pub fn wake(&mut self, source: JobSource) {
        match source {
            JobSource::Launcher => self.connection.wake(),
            JobSource::Input => {}
            JobSource::RankSocket(index) => {
                self.ranks.get_mut(index).into_iter().for_each(RankProcess::wake_socket)
            }
            JobSource::Output(index, stream) => {
                if let Some(rank) = self.ranks.get_mut(index)
                    && let Some(output) = &mut rank.outputs[stream as usize]
                {
                    output.readable = true;
                }
            }
        }
    }

    pub fn signal(&mut self, signal: Signal) {
        self.ranks.iter().for_each(|rank| rank.signal(signal));
    }

    /// Starts no more ranks, and kills those that run.
    pub fn kill(&mut self) {
        if matches!(self.phase, JobPhase::Preparing | JobPhase::Starting { .. }) {
            self.phase = JobPhase::Running;
        }
        self.signal(Signal::KILL);
        self.ranks.iter_mut().filter(|rank| rank.is_adopted).for_each(RankProcess::reaped);
        self.reap_by.get_or_insert_with(|| Instant::now() + REAP_WITHIN);
        self.kill_sockets = None;
    }

    /// Has the launcher end the job with this error.
    pub fn fail(&mut self, message: String) {
        self.fail_with(JobEvent::Failed { message, code: 1 });
    }

    pub fn fail_with(&mut self, event: JobEvent) {
        self.connection.send(&event);
        self.kill();
    }

    /// Kills the job and closes its connection, so the launcher is told nothing more.
    pub fn release(&mut self) {
        self.released = true;
        self.connection.close();
        if self.has_tasks() {
            self.dismiss_tasks();
        }
        self.kill();
    }

    /// Does all that can be done without waiting, and says when there is more even without an event.
    pub fn advance(&mut self, host: &NodeContext, now: Instant) -> Option<Instant> {
        self.serve_launcher(host, now);
        let timers = [self.advance_scheduler(now), self.check_tasks(host, now)];
        if let JobPhase::Starting { next } = self.phase {
            let is_last = next + 1 == self.ranks.len();
            self.phase =
                if is_last { JobPhase::Running } else { JobPhase::Starting { next: next + 1 } };
            self.start_rank(next, host);
        }
        for _ in 0..self.input.write() {
            self.connection.send(&JobEvent::InputTaken);
        }
        for index in 0..self.ranks.len() {
            self.read_from(index, host, now);
            if let Some(wrapping) = &mut self.ranks[index].wrapping {
                wrapping.input.write();
            }
            if self.released {
                self.ranks[index].outputs = [None, None, None];
            }
            self.ranks[index]
                .forward_output(&mut self.connection, self.phase == JobPhase::Draining);
        }
        self.advance_phase(now);
        self.connection.flush();
        let of_programs = self.check_wrapped_programs(now);
        let phase_end = match self.phase {
            JobPhase::Starting { .. } => Some(now),
            JobPhase::Running => self.reap_by,
            JobPhase::Lingering { until } | JobPhase::Clearing { until } => Some(until),
            _ => None,
        };
        let of_ranks = self.ranks.iter().filter_map(|rank| rank.vanishes_at);
        let of_launcher = self.has_launcher().then(|| self.launcher.deadline(&self.connection));
        of_ranks
            .chain(phase_end)
            .chain(of_launcher)
            .chain(of_programs)
            .chain(timers.into_iter().flatten())
            .min()
    }

    fn advance_phase(&mut self, now: Instant) {
        let output_closed = self.ranks.iter().all(|rank| rank.outputs.iter().all(Option::is_none));
        let overdue = self.reap_by.is_some_and(|by| by <= now);
        if self.phase == JobPhase::Running
            && (overdue || self.ranks.iter().all(|rank| !rank.running))
        {
            self.warn_of_unreaped();
            self.phase = JobPhase::Lingering { until: now + LINGER };
        }
        match self.phase {
            JobPhase::Lingering { until }
                if output_closed || until <= now || self.kill_sockets.is_none() =>
            {
                self.kill_sockets = None;
                self.phase = JobPhase::Clearing { until: now + CLEAR_WITHIN };
            }
            JobPhase::Draining if output_closed => {
                self.connection.send(&JobEvent::Finished);
                self.phase = JobPhase::Finished;
            }
            _ => {}
        }
    }

    fn warn_of_unreaped(&mut self) {
        let unreaped: Vec<u32> =
            self.ranks.iter().filter(|rank| rank.pid().is_some()).map(|rank| rank.number).collect();
        let Some(&rank) = unreaped.first() else { return };
        let node = &self.launch.shape.node_names[self.launch.node as usize];
        let text = format!("{} on node {node} did not end on SIGKILL", rank_list(&unreaped));
        log::warn!("job {}: {text}", self.id());
        let text = text
            + "\na process that waits in the kernel, as for a hung file system, stays until that wait is over";
        self.connection.send(&JobEvent::Message { rank, message: RankMessage::Warning(text) });
    }

    pub fn index_of_process(&self, pid: Pid) -> Option<usize> {
        self.ranks.iter().position(|rank| rank.pid() == Some(pid))
    }

    fn index_of(&self, number: u32) -> Option<usize> {
        self.ranks.binary_search_by_key(&number, |rank| rank.number).ok()
    }

    fn token(&self, source: JobSource) -> Token {
        PollSource::Job(self.key, source).into()
    }
}

fn segment_of(launch: &Launch) -> io::Result<Segment> {
    let placement = launch.placement().map_err(io::Error::other)?;
    let node = launch.origin.first_node + launch.node;
    let Some(Adopted::Program { pid, memory }) = launch.adopted else {
        return Segment::for_world(placement, node);
    };
    let file = File::options().read(true).write(true).open(format!("/proc/{pid}/fd/{memory}"))?;
    Segment::open(file.into(), placement, node)
}
