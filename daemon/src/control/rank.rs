//! One rank on this node: its process, its output and its control socket.

use std::time::{Duration, Instant};

use rankwire_device::Departure;
use rankwire_device::join::RankMessage;
use rankwire_sys::namespace::{NestedIds, listed_id_of};
use rustix::process::{Pid, Signal};

use super::pipes::{OutputPipe, RankSocket, StdinPipes};
use crate::protocol::{JobConnection, JobEvent, RankExit, StdStream};

/// How long a wrapper script gets to pass on the exit code of its program, which says more than a closed socket.
const WRAPPER_GRACE: Duration = Duration::from_millis(150);
/// A control socket is left unread while the launcher is this far behind.
const MAX_BACKLOG_BYTES: usize = 16 << 20;

/// In the order of [`RankProcess::outputs`].
pub(super) const STREAMS: [StdStream; 3] = [StdStream::Out, StdStream::Err, StdStream::Terminal];

/// What only a rank with a [`Wrapper`](crate::protocol::Wrapper) has.
pub(super) struct WrapperState {
    /// Unused if the rank is one of the job's readers.
    pub input: StdinPipes,
    pub is_debugger: bool,
    /// Whether peers learn of the program's end before the wrapper's, as they must if they are to recover from it.
    pub departs_with_program: bool,
}

#[derive(Default)]
pub(super) struct RankProcess {
    pub number: u32,
    pub program: usize,
    /// Its process group, from its start on.
    pub group: Option<Pid>,
    /// True until the process is reaped. Until then no other process can have its id.
    pub running: bool,
    /// Whether the process ran before the job did. The daemon then neither signals it nor sees it end.
    pub is_adopted: bool,
    pub outputs: [Option<OutputPipe>; 3],
    pub wrapping: Option<WrapperState>,
    pub socket: Option<RankSocket>,
    pub has_joined: bool,
    /// The process that joined as this rank, which is a descendant where a script wraps the program. One that a
    /// container's runtime has started outside the daemon's PID namespace has no id.
    pub joined: Option<Pid>,
    /// Whether that process may still run, although the script around it has ended.
    pub outlives_wrapper: bool,
    pub vanishes_at: Option<Instant>,
    pub has_finalized: bool,
    /// It has called `MPI_Finalize`, but stays in the job for its sessions.
    pub is_finalizing: bool,
    departed: bool,
    /// A departure that its peers have yet to be told of.
    pub departure: Option<Departure>,
}

impl RankProcess {
    pub fn new(number: u32, program: usize, wrapping: Option<WrapperState>) -> RankProcess {
        RankProcess { number, program, wrapping, ..RankProcess::default() }
    }

    pub fn adopted(number: u32) -> RankProcess {
        RankProcess { number, running: true, is_adopted: true, ..RankProcess::default() }
    }

    /// The process that joined, or else the one that was started, while that runs.
    pub fn program_pid(&self) -> Option<Pid> {
        self.joined.or(self.group).filter(|_| self.running)
    }

    /// The process that the daemon started, while that runs.
    pub fn pid(&self) -> Option<Pid> {
        self.group.filter(|_| self.running)
    }

    /// Takes charge of a new process, which the daemon's loop reaps.
    pub fn note_start(&mut self, pid: Pid) {
        (self.group, self.running) = (Some(pid), true);
    }

    /// Why the process `joiner` may not join as this rank, if it may not.
    pub fn join_refusal(&self, joiner: Option<Pid>) -> Option<String> {
        let number = self.number;
        match self.joined {
            Some(pid) if Some(pid) == joiner => Some(format!(
                "this process has already joined as rank {number}, so it may hold two copies of Rankwire\n  \
                 a Rust program whose C libraries use MPI must depend on the crate rankwire-mpi, call \
                 `rankwire_mpi::share_process()` first, and link with -rdynamic"
            )),
            Some(pid) if self.is_debugged() => Some(format!(
                "process {pid} has already joined as rank {number}, and the other ranks cannot go back to their start\n  \
                 quit the debugger, and run the job again"
            )),
            Some(pid) => Some(format!(
                "process {pid} has already joined as rank {number}, and a rank joins once; \
                 give each program its own `rankwire run`"
            )),
            None if self.has_joined => Some(format!(
                "a process has already joined as rank {number}, and a rank joins once"
            )),
            None if !self.running => {
                Some(format!("the process that was started as rank {number} has ended"))
            }
            None => None,
        }
    }

    fn is_debugged(&self) -> bool {
        self.wrapping.as_ref().is_some_and(|wrapping| wrapping.is_debugger)
    }

    /// Has the next [`RankProcess::listen`] read the control socket.
    pub fn wake_socket(&mut self) {
        self.socket.iter_mut().for_each(|socket| socket.ready = true)
    }

    pub fn signal(&self, signal: Signal) {
        if let Some(pid) = self.pid() {
            let _ = rustix::process::kill_process_group(pid, signal);
            // The rank itself may have moved to another group.
            if rustix::process::getpgid(Some(pid)).is_ok_and(|group| group != pid) {
                let _ = rustix::process::kill_process(pid, signal);
            }
            // The kernel drops SIGTSTP for the first process of a PID namespace. SIGCONT reaches it through the group.
            if let Some(program) = self.joined.filter(|_| signal == Signal::TSTP)
                && rustix::process::getpgid(Some(program)) == Ok(pid)
                && is_first_in_namespace(program)
            {
                let _ = rustix::process::kill_process(program, Signal::STOP);
            }
        }
    }

    /// Passes on its output, as far as credit goes.
    pub fn forward_output(&mut self, connection: &mut JobConnection, is_final: bool) {
        for (output, stream) in self.outputs.iter_mut().zip(STREAMS) {
            while let Some(bytes) = output.as_mut().and_then(|output| output.read(is_final)) {
                if bytes.is_empty() {
                    *output = None;
                }
                connection.send(&JobEvent::Output { rank: self.number, stream, bytes });
            }
        }
    }

    /// The rank's next message, unless too much is already queued for the launcher.
    pub fn listen(&mut self, connection: &mut JobConnection, now: Instant) -> Option<RankMessage> {
        if self.vanishes_at.take_if(|at| *at <= now).is_some() {
            connection.send(&match self.wrapping {
                Some(_) => JobEvent::WrappedProgramEnded(self.number),
                None => JobEvent::Vanished(self.number),
            });
            if self.wrapping.as_ref().is_none_or(|wrapping| wrapping.departs_with_program) {
                self.depart(Departure::Lost);
            }
        }
        // A dead rank's messages are bounded by its socket's buffer, and must be forwarded before its exit is.
        if connection.backlog_bytes() > MAX_BACKLOG_BYTES * if self.running { 1 } else { 2 } {
            return None;
        }
        match self.socket.as_mut()?.receive() {
            Ok(message) => {
                self.is_finalizing |= message == Some(RankMessage::Finalizing);
                if message == Some(RankMessage::Finalized) {
                    self.has_finalized = true;
                    self.depart(Departure::Finished);
                }
                message
            }
            Err(_) => {
                self.socket = None;
                if self.pid().is_some() && !self.departed && self.joined != self.group {
                    self.vanishes_at = Some(now + WRAPPER_GRACE);
                }
                None
            }
        }
    }

    /// Notes that the process was reaped. Its socket must be drained before [`RankProcess::end`].
    pub fn reaped(&mut self) {
        (self.running, self.vanishes_at) = (false, None);
        self.wake_socket();
    }

    pub fn end(&mut self, ending: RankExit, connection: &mut JobConnection) {
        self.socket = None;
        if self.is_debugged() && self.has_joined && !self.has_finalized {
            connection.send(&JobEvent::Vanished(self.number));
            self.depart(Departure::Lost);
        }
        connection.send(&JobEvent::Ended { rank: self.number, ending });
        let is_clean = ending == RankExit::Code(0);
        self.depart(if is_clean { Departure::Finished } else { Departure::Lost });
    }

    fn depart(&mut self, departure: Departure) {
        if !std::mem::replace(&mut self.departed, true) {
            self.departure = Some(departure);
        }
    }
}

fn is_first_in_namespace(pid: Pid) -> bool {
    let listed = listed_id_of(pid.as_raw_pid() as u32);
    listed.and_then(NestedIds::of).is_some_and(|ids| ids.innermost() == 1)
}
