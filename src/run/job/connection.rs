//! The launcher's connection to one daemon, for one world.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Read};
use std::time::Instant;

use mio::{Poll, Token};
use rankwire_daemon::channel::SecureChannel;
use rankwire_daemon::protocol::{DiallingEnd, JobCommand, JobConnection, OtherNode, PeerLoss};
use rankwire_device::WorldNode;
use rankwire_link::SilenceLimits;

use crate::run::dial::DaemonContact;

const STAGE_PIECE_BYTES: u64 = 256 << 10;
const STAGE_WINDOW_BYTES: usize = 1 << 20;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum NodePhase {
    /// It has a number, and its daemon is being asked to take the world.
    Launching,
    Preparing,
    Prepared,
    /// Its ranks have ended, and their output has come.
    Finished,
    /// The launcher has given up on the node.
    Dead,
    /// Its world has ended, and its daemon has been told to forget it.
    Released,
    /// Another launcher is in charge of it.
    OfAnotherJob,
}

pub struct NodeConnection {
    pub contact: DaemonContact,
    pub node: WorldNode,
    pub connection: JobConnection,
    /// `Some` from the loop's first turn with the connection until its release.
    pub dialling_end: Option<DiallingEnd>,
    pub progress: NodePhase,
    /// Whether its daemon said that it is shutting down.
    pub stopping: bool,
    /// Whether the user was warned that it is silent, and has not been told that it is back.
    pub reported_silent: bool,
    /// The programs that it lacks, by index.
    pub uploads: VecDeque<(u32, File)>,
    /// How many [`JobCommand::Meet`]s its daemon has yet to answer.
    pub unanswered_meetings: u32,
}

impl NodeConnection {
    pub fn new(contact: DaemonContact, node: WorldNode, progress: NodePhase) -> NodeConnection {
        NodeConnection {
            contact,
            connection: JobConnection::default(),
            dialling_end: None,
            node,
            progress,
            unanswered_meetings: 0,
            stopping: false,
            reported_silent: false,
            uploads: VecDeque::new(),
        }
    }

    pub fn attach(&mut self, channel: SecureChannel, poll: &Poll, node: usize) -> io::Result<()> {
        let (stream, session) = channel.register(poll.registry(), Token(node))?;
        self.connection.attach(stream, session);
        self.progress = self.progress.max(NodePhase::Preparing);
        Ok(())
    }

    /// Asks for heartbeats and dials as needed. It fails once the daemon counts as dead.
    pub fn keep_connected(
        &mut self,
        limits: SilenceLimits,
        poll: &Poll,
        now: Instant,
    ) -> Result<(), PeerLoss> {
        let end = self.dialling_end.get_or_insert_with(|| {
            let target = self.contact.resume_target(self.node.world, limits);
            DiallingEnd::new(target, Token(self.node.number as usize), now)
        });
        end.advance(&mut self.connection, poll.registry(), now)
    }

    /// Whether its daemon has not answered the launcher for `warn_after`.
    pub fn is_silent(&self) -> bool {
        self.dialling_end.as_ref().is_some_and(DiallingEnd::is_silent)
    }

    /// Its socket or its dial may be ready.
    pub fn wake(&mut self) {
        self.connection.wake();
        self.dialling_end.iter_mut().for_each(DiallingEnd::wake);
    }

    pub fn deadline(&self, now: Instant) -> Option<Instant> {
        match &self.dialling_end {
            Some(end) => end.deadline(&self.connection),
            None => self.is_connected().then_some(now),
        }
    }

    /// Whether its daemon takes this launcher's commands.
    pub fn is_connected(&self) -> bool {
        (NodePhase::Preparing..=NodePhase::Finished).contains(&self.progress)
    }

    pub fn as_other_node(&self) -> OtherNode {
        OtherNode { node: self.node.clone(), daemon: self.contact.identity.clone() }
    }

    pub fn send(&mut self, order: &JobCommand) {
        if self.is_connected() {
            self.connection.send(order);
        }
    }

    /// Has the daemon kill its ranks and forget them, if it still listens, and hangs up.
    pub fn release(&mut self, phase: NodePhase) {
        self.send(&JobCommand::Release);
        self.connection.flush();
        (self.connection, self.progress) = (JobConnection::default(), phase);
        self.dialling_end = None;
        self.uploads.clear();
    }

    /// Queues more pieces of the programs that the node lacks, up to a window of unacknowledged bytes.
    pub fn upload(&mut self) -> io::Result<()> {
        while self.connection.backlog_bytes() < STAGE_WINDOW_BYTES
            && let Some((program, file)) = self.uploads.front()
        {
            let (program, mut bytes) = (*program, Vec::new());
            if file.take(STAGE_PIECE_BYTES).read_to_end(&mut bytes)? == 0 {
                self.uploads.pop_front();
            }
            self.connection.send(&JobCommand::Stage { program, bytes });
        }
        Ok(())
    }
}
