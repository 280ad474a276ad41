//! The life of a job's ranks: each is started, may join, is listened to, and is reaped.

use std::io::{self, ErrorKind};
use std::time::Instant;

use mio::Interest;
use rankwire_device::join::{JoinReply, RankMessage, encode_frame};
use rankwire_link::describe;
use rankwire_sys::affinity::CpuMask;
use rustix::process::Pid;

use super::NodeJob;
use crate::control::NodeContext;
use crate::control::joins::{PendingJoin, refuse};
use crate::control::programs::RankPlace;
use crate::control::rank::RankProcess;
use crate::control::source::{JobSource, PollSource, READ_WRITE};
use crate::process::spawn_rank;
use crate::protocol::{JobEvent, RankExit};

impl NodeJob {
    pub(super) fn start_rank(&mut self, index: usize, host: &NodeContext) {
        let Err(error) = self.spawn(index, host) else { return };
        let RankProcess { number, program, .. } = self.ranks[index];
        let Some(program) = &self.programs[program] else { return };
        let failure =
            program.start_failure(number, &host.node_name, self.launch.daemons.len() > 1, &error);
        self.fail_with(failure);
    }

    fn spawn(&mut self, index: usize, host: &NodeContext) -> io::Result<()> {
        let local_size = self.ranks.len();
        let (key, launch, rank) = (self.key, &self.launch, &mut self.ranks[index]);
        let (Some(local), Some(kill_pipe)) = (&self.programs[rank.program], &self.kill_pipe) else {
            return Ok(());
        };
        let shared_cpus = self.shared_cpus;
        let place = RankPlace { rank: rank.number, local_rank: index, local_size, shared_cpus };
        let command =
            local.command(launch, &launch.programs[rank.program], &place, &host.socket_name);
        let cpus = launch.cpus_of_ranks.get(index).map(|cpus| CpuMask::of(cpus));
        let child = spawn_rank(&command, kill_pipe, cpus, host.inherited_descriptor_limit)?;
        self.connection
            .send(&JobEvent::Started { rank: rank.number, pid: child.pid.as_raw_pid() as u32 });
        let token = |stream| PollSource::Job(key, JobSource::Output(index, stream)).into();
        rank.adopt(child.pid, child.outputs, launch.output_window as usize, &host.registry, token)?;
        if let Some(mut pipe) = child.input {
            pipe.set_nonblocking(true)?;
            host.registry.register(&mut pipe, self.token(JobSource::Input), Interest::WRITABLE)?;
            self.input.add_reader(pipe);
        }
        Ok(())
    }

    pub(in crate::control) fn join(
        &mut self,
        mut joining: PendingJoin,
        number: u32,
        host: &NodeContext,
    ) {
        let Some(index) = self.index_of(number) else {
            let reason = format!("rank {number} does not run on node {}", host.node_name);
            return refuse(joining.stream, reason);
        };
        let (token, rank) = (self.token(JobSource::RankSocket(index)), &mut self.ranks[index]);
        if let Some(reason) = rank.join_refusal(joining.pid) {
            return refuse(joining.stream, reason);
        }
        let answer = JoinReply::Welcome {
            shape: self.launch.shape.clone(),
            program_index: rank.program as u32,
        };
        let descriptors = [self.segment.fd(), host.network.bell()];
        let welcomed = (host.registry.reregister(&mut joining.stream, token, READ_WRITE))
            .and_then(|()| rank.welcome(joining, encode_frame(&answer)?, descriptors));
        match welcomed {
            // A process that died as it joined is reported when it is reaped.
            Err(error) if error.kind() != ErrorKind::BrokenPipe => {
                let (node, cause) = (&host.node_name, describe(&error));
                self.fail(format!(
                    "node {node} cannot pass the job's memory to rank {number}: {cause}"
                ));
            }
            _ => {}
        }
    }

    pub(super) fn read_from(&mut self, index: usize, host: &NodeContext, now: Instant) {
        while let Some(message) = self.ranks[index].listen(&mut self.connection, now) {
            if matches!(&message, RankMessage::Insight(notice) if self.inspector.take_notice(index, notice))
            {
                continue;
            }
            self.connection.send(&JobEvent::Message { rank: self.ranks[index].number, message });
        }
        self.announce_departure(index, host);
    }

    /// Takes note of a reaped process, if it was one of this job's ranks.
    pub(in crate::control) fn reaped(
        &mut self,
        pid: Pid,
        ending: RankExit,
        host: &NodeContext,
        now: Instant,
    ) -> bool {
        let Some(index) = self.ranks.iter().position(|rank| rank.pid() == Some(pid)) else {
            return false;
        };
        self.ranks[index].reaped();
        self.read_from(index, host, now);
        self.ranks[index].end(ending, &mut self.connection);
        self.announce_departure(index, host);
        true
    }

    fn announce_departure(&mut self, index: usize, host: &NodeContext) {
        // A killed job's departures are not announced, since peers would report each as a failure.
        if let Some(departure) =
            self.ranks[index].departure.take().filter(|_| self.kill_pipe.is_some())
        {
            host.network.rank_departed(self.id(), self.ranks[index].number, departure);
            self.inspector.departed(self.ranks[index].number, departure);
        }
    }
}
