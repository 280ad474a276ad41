//! What the launcher hears from a job's daemons, and what it does when it stops hearing from one.

use std::cmp::Ordering;
use std::fs::File;
use std::io;
use std::time::{Duration, Instant};

use rankwire_daemon::channel::SecureChannel;
use rankwire_daemon::protocol::{JobCommand, JobEvent};
use rankwire_device::join::RankMessage;
use rankwire_device::{Departure, WorldNode};
use rankwire_link::describe;
use rankwire_report::text::duration;

use super::connection::NodePhase;
use super::teardown::TeardownStep;
use super::{Launcher, LauncherEvent};
use crate::run::growth::RankRequest;

const MAX_PING_PERIOD: Duration = Duration::from_secs(1);
/// How long a job that has been killed waits for a node that does not answer.
const KILLED_NODE_TIMEOUT: Duration = Duration::from_secs(2);

impl Launcher {
    pub(super) fn read_from(&mut self, node: usize, now: Instant) -> io::Result<()> {
        while self.peers[node].ready {
            match self.peers[node].connection.receive() {
                Ok(Some(event)) => self.take_event(node, event, now)?,
                Ok(None) => self.peers[node].ready = false,
                Err(_) => self.redial(node)?,
            }
        }
        Ok(())
    }

    pub(super) fn flush(&mut self, node: usize) -> io::Result<()> {
        let peer = &mut self.peers[node];
        if let Err(error) = peer.upload() {
            peer.uploads.clear();
            self.exit.fail(format!("cannot read the program to stage it: {}", describe(&error)), 1);
        }
        if peer.connection.flush().is_err() {
            // What the daemon said before it hung up may explain why.
            peer.ready = true;
            self.read_from(node, Instant::now())?;
            self.redial(node)?;
            self.next_ping = Instant::now();
        }
        Ok(())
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
                if !self.is_reported_silent(other) {
                    let listener = format!("node {}", self.shape.node_names[node]);
                    self.warn_of_silence(other as usize, &listener, silence);
                }
                self.silent_links.insert(other, node as u32);
            }
            JobEvent::NodeBack(other) => {
                if self.silent_links.remove(other, node as u32) && !self.is_reported_silent(other) {
                    self.report_return(other as usize);
                }
            }
            JobEvent::NodeDead { node: other, cause } => {
                self.judge_link(node, other as usize, &cause)
            }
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

    fn is_reported_silent(&self, node: u32) -> bool {
        self.silent_links.is_reported(node) || self.peers[node as usize].reported_silent
    }

    /// Of a dead link's two nodes, declares dead the node with more silent links, counting its link to the launcher.
    fn judge_link(&mut self, reporter: usize, subject: usize, cause: &str) {
        let count = |node: usize| {
            self.silent_links.count(node as u32) + usize::from(self.peers[node].reported_silent)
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

    /// Pings the daemons, and judges those that do not answer.
    pub(super) fn watch_nodes(&mut self, now: Instant) -> io::Result<()> {
        if now < self.next_ping {
            return Ok(());
        }
        self.next_ping = now + MAX_PING_PERIOD.min(self.tuning.warn_after / 4);
        let mut timeout = self.tuning.dead_after;
        if self.teardown.has_taken(TeardownStep::Kill) {
            timeout = timeout.min(KILLED_NODE_TIMEOUT);
        }
        for node in self.own_nodes() {
            // An answer that came while this process was stopped has not been polled for yet.
            self.peers[node].ready |= !self.peers[node].connection.silence(now).is_zero();
            self.read_from(node, now)?;
            let peer = &mut self.peers[node];
            if !peer.is_connected() {
                continue;
            }
            let silence = peer.connection.silence(now);
            peer.connection.ping(now);
            let is_silent = silence >= self.tuning.warn_after;
            let is_news = std::mem::replace(&mut peer.reported_silent, is_silent) != is_silent
                && !self.silent_links.is_reported(node as u32);
            if silence >= timeout {
                let silence = duration(silence);
                self.give_up(node, &format!("is dead: its daemon has been silent for {silence}"));
            } else if is_news && is_silent {
                self.warn_of_silence(node, "the launcher", silence);
            } else if is_news {
                self.report_return(node);
            }
        }
        Ok(())
    }

    fn warn_of_silence(&mut self, node: usize, listener: &str, silence: Duration) {
        let (name, silence, limit) =
            (&self.shape.node_names[node], duration(silence), duration(self.tuning.dead_after));
        self.output.warn(format!("node {name} has been silent for {silence} to {listener}, and counts as dead after {limit}"));
    }

    fn report_return(&mut self, node: usize) {
        self.output.say(&format!("note: node {} is back", self.shape.node_names[node]));
    }

    /// Starts to dial a daemon whose connection has broken.
    fn redial(&mut self, node: usize) -> io::Result<()> {
        let peer = &mut self.peers[node];
        if !peer.connection.is_attached() {
            return Ok(());
        }
        peer.connection.detach();
        let (contact, job, mailbox) = (peer.contact.clone(), peer.node.world, self.mailbox.clone());
        let dial =
            move || mailbox.send(LauncherEvent::Redialled(node, contact.resume(job).map(Box::new)));
        std::thread::Builder::new().name("redial".into()).spawn(dial).map(drop)
    }

    pub(super) fn take_redial(
        &mut self,
        node: usize,
        outcome: Result<Box<SecureChannel>, String>,
    ) -> io::Result<()> {
        match (self.peers.get_mut(node).filter(|peer| peer.is_connected()), outcome) {
            (Some(peer), Ok(channel)) => peer.attach(*channel, &self.poll, node)?,
            (Some(_), Err(cause)) => self.give_up(node, &format!("is dead: {cause}")),
            (None, _) => {}
        }
        Ok(())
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
