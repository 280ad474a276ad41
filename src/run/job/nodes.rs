//! What the launcher hears from a job's daemons, and what it does when it stops hearing from one.

use std::cmp::Ordering;
use std::fs::File;
use std::io;
use std::time::{Duration, Instant};

use rankwire_daemon::protocol::{DiallingEnd, JobCommand, JobEvent, PeerLoss};
use rankwire_device::join::RankMessage;
use rankwire_device::{Departure, WorldNode};
use rankwire_link::{SilenceLimits, describe};
use rankwire_report::text::duration;

use super::Launcher;
use super::connection::{NodeConnection, NodePhase};
use super::links::Report;
use super::teardown::TeardownStep;
use crate::run::growth::RankRequest;

/// How long a job that has been killed waits for a node that does not answer.
const KILLED_NODE_TIMEOUT: Duration = Duration::from_secs(2);

impl Launcher {
    pub(super) fn read_from(&mut self, node: usize, now: Instant) -> io::Result<()> {
        // No timer may miss an answer that came while this process was stopped, which no poll has reported yet.
        if self.peers[node].deadline(now).is_some_and(|at| at <= now) {
            self.peers[node].wake();
        }
        while let Some(event) = self.peers[node].connection.receive(now) {
            self.take_event(node, event, now)?;
        }
        Ok(())
    }

    pub(super) fn flush_nodes(&mut self) {
        for node in self.own_nodes() {
            let peer = &mut self.peers[node];
            if let Err(error) = peer.upload() {
                peer.uploads.clear();
                self.exit
                    .fail(format!("cannot read the program to stage it: {}", describe(&error)), 1);
            }
            peer.connection.flush();
        }
    }

    /// When the connections, or the warnings about their silence, next need a turn.
    pub(super) fn nodes_deadline(&self, now: Instant) -> Option<Instant> {
        let of_connections = self.own_nodes().filter_map(|node| self.peers[node].deadline(now));
        of_connections.chain(self.silent_links.deadline(now)).min()
    }

    fn take_event(&mut self, node: usize, event: JobEvent, now: Instant) -> io::Result<()> {
        match event {
            JobEvent::Missing(program) => {
                let Some(world) = self.world_of(node) else { return Ok(()) };
                let file = File::open(&world.programs[program as usize].path)?;
                self.peers[node].uploads.push_back((program, file));
            }
            JobEvent::Prepared => {
                self.peers[node].progress = self.peers[node].progress.max(NodePhase::Prepared)
            }
            JobEvent::Started { rank, pid } => {
                if let Some(world) = self.world_of(node) {
                    world.unstarted = world.unstarted.saturating_sub(1);
                }
                self.exit.started(rank, pid);
                self.output.started(rank, pid);
            }
            JobEvent::Output { rank, stream, bytes } => {
                self.output.push(rank, stream, bytes, now)?
            }
            JobEvent::InputTaken => self.input.iter_mut().for_each(|input| input.note_taken(node)),
            JobEvent::Message { rank, message: RankMessage::Insight(notice) } => {
                self.monitor.iter_mut().for_each(|monitor| monitor.received(rank, &notice));
            }
            JobEvent::Message { rank, message: RankMessage::Request { ticket, request } } => {
                self.take_request(RankRequest { rank, ticket, request })
            }
            JobEvent::Message { rank, message } => self.exit.message_from(rank, message),
            JobEvent::Vanished(rank) => self.exit.vanished(rank),
            JobEvent::WrappedProgramEnded(rank) => self.warn_of_ended_program(rank),
            JobEvent::LimitLowered(warning) => {
                if self.limit_warnings.insert(warning.clone()) {
                    self.output.warn(warning);
                }
            }
            JobEvent::Ended { rank, ending } => self.exit.ended(rank, ending),
            JobEvent::Met => self.peers[node].unanswered_meetings -= 1,
            JobEvent::NodeLeft(other) => self.forget_node_of_other_job(other, NodePhase::Released),
            JobEvent::Introduced { ticket, introduction } => {
                self.take_introduction(node, ticket, introduction)
            }
            // Its ranks have ended, but the news of that has yet to reach this node, and now never will.
            JobEvent::NodeDead { node: other, .. }
                if self.peers[other as usize].progress == NodePhase::Released =>
            {
                self.send_to(node, &JobCommand::CutOff { node: other, departure: Departure::Lost })
            }
            JobEvent::NodeDead { node: other, cause }
                if self.peers[other as usize].progress == NodePhase::OfAnotherJob =>
            {
                let WorldNode { name, job, .. } = &self.peers[other as usize].node;
                self.output
                    .warn(format!("node {name} of job {:.8} is dead: {cause}", job.to_string()));
                self.lose_node_of_other_job(other);
            }
            JobEvent::NodeSilent { node: other, .. } | JobEvent::NodeDead { node: other, .. }
                if !self.peers[other as usize].is_connected() => {}
            JobEvent::NodeSilent { node: other, silence } => {
                let reporter = self.peers[node].dialling_end.as_ref();
                let recovered_at = reporter.and_then(|end| end.recovered_at(now));
                self.silent_links.insert(
                    other,
                    node as u32,
                    Report::new(silence, recovered_at, now),
                );
            }
            JobEvent::NodeBack(other) => self.silent_links.remove(other, node as u32),
            JobEvent::NodeDead { node: other, cause } => {
                self.judge_link(node, other as usize, &cause, now)
            }
            JobEvent::SchedulerSigterm => self.take_scheduler_sigterm(now),
            JobEvent::Stopping => {
                self.peers[node].stopping = true;
                self.lose_ranks(node, "was shut down: its daemon was told to stop");
            }
            JobEvent::Failed { message, .. } if self.fail_spawn_on(node, &message) => {}
            JobEvent::Failed { message, code } => {
                self.exit.fail(message, code);
                self.wrapping.spares_debuggers = false;
            }
            JobEvent::Finished => self.peers[node].progress = NodePhase::Finished,
        }
        Ok(())
    }

    /// Of a dead link's two nodes, declares dead the node with more silent links, counting its link to the launcher.
    fn judge_link(&mut self, reporter: usize, subject: usize, cause: &str, now: Instant) {
        self.silent_links.confirm(subject as u32, reporter as u32, now);
        self.tell_of_silence(subject, now);
        let count = |node: usize| {
            self.silent_links.count(node as u32) + usize::from(self.peers[node].is_silent())
        };
        let (near, far) = (&self.shape.node_names[reporter], &self.shape.node_names[subject]);
        let finding = format!("is dead to node {near}: {cause}");
        // A link that died with no silence first was ended by an answer, such as that of a restarted daemon.
        let was_silent = self.silent_links.contains(subject as u32, reporter as u32);
        let silent_links = count(reporter);
        match silent_links.cmp(&count(subject)) {
            Ordering::Greater if was_silent => {
                let what = format!(
                    "is cut off: {silent_links} of its links are silent, and the one to node {far} is dead"
                );
                self.give_up(reporter, &what)
            }
            Ordering::Equal if was_silent => {
                let what = format!(
                    "{finding}\n  the fault may lie with node {far}, node {near} or the network between them"
                );
                self.give_up(subject, &what)
            }
            _ => self.give_up(subject, &finding),
        }
    }

    pub fn silence_limits(&self) -> SilenceLimits {
        self.tuning.silence_limits()
    }

    /// Whether the node of this name counts as alive. `None` if neither this job nor a connected one runs there.
    pub fn is_node_alive(&self, name: &str) -> Option<bool> {
        let verdict = |peer: &NodeConnection| match peer.progress {
            NodePhase::Launching | NodePhase::Released => None,
            phase => Some(phase != NodePhase::Dead && !peer.stopping),
        };
        self.peers.iter().filter(|peer| peer.node.name == name).filter_map(verdict).max()
    }

    /// Keeps the connections to the daemons up, and judges those that do not answer.
    pub(super) fn watch_nodes(&mut self, now: Instant) {
        let limits = self.silence_limits();
        let is_killed = self.teardown.has_taken(TeardownStep::Kill);
        for node in self.own_nodes() {
            let peer = &mut self.peers[node];
            if !peer.is_connected() {
                continue;
            }
            let mut loss = peer.keep_connected(limits, &self.poll, now).err();
            let silence = peer.dialling_end.as_ref().map_or(Duration::ZERO, DiallingEnd::silence);
            if is_killed && silence >= limits.heartbeat() + KILLED_NODE_TIMEOUT {
                loss.get_or_insert(PeerLoss::Silent(silence, None));
            }
            match loss {
                Some(loss) => self.give_up(node, &format!("is dead: its daemon {loss}")),
                None => self.tell_of_silence(node, now),
            }
        }
    }

    /// Warns once when a node falls silent to anybody, and says when all hear it again.
    fn tell_of_silence(&mut self, node: usize, now: Instant) {
        let (peer, names) = (&mut self.peers[node], &self.shape.node_names);
        let name = &names[node];
        if peer.reported_silent {
            if !peer.is_silent() && !self.silent_links.is_reported(node as u32) {
                peer.reported_silent = false;
                self.output.say(&format!("note: node {name} is back"));
            }
            return;
        }
        let (listener, silence) = match self.silent_links.trusted_report(node as u32, now) {
            Some((reporter, silence)) => (format!("node {}", names[reporter as usize]), silence),
            None => match peer.dialling_end.as_ref().filter(|end| end.is_silent()) {
                Some(end) => ("the launcher".into(), end.silence()),
                None => return,
            },
        };
        peer.reported_silent = true;
        let (silence, limit) = (duration(silence), duration(self.tuning.dead_after));
        self.output.warn(format!("node {name} has been silent for {silence} to {listener}, and counts as dead after {limit}"));
    }

    /// Declares a node dead. If its daemon is alive after all, the `Release` makes it kill its ranks.
    fn give_up(&mut self, node: usize, what: &str) {
        let peer = &mut self.peers[node];
        if !peer.is_connected() {
            return;
        }
        peer.release(NodePhase::Dead);
        self.silent_links.forget(node as u32);
        self.input.iter_mut().for_each(|input| input.forget(node));
        if !peer.stopping {
            self.lose_ranks(node, what);
        }
    }

    fn lose_ranks(&mut self, node: usize, what: &str) {
        if !self.fail_spawn_on(node, &format!("node {} {what}", self.shape.node_names[node])) {
            self.exit.node_lost(node as u32, what);
            self.send_to_all(&JobCommand::CutOff { node: node as u32, departure: Departure::Lost });
        }
    }
}
