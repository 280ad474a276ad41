//! The socket table: for each other daemon that this daemon talks to, the link, its connection and its timers.

use std::net::SocketAddr;
use std::ops::{Index, IndexMut};
use std::time::Duration;

use rankwire_device::{Departure, Kind};
use rankwire_link::wire::FrameHead;
use rankwire_link::{FrameBody, Link, LinkSupervisor, SilenceLimits, Time};
use rustc_hash::FxHashMap;
use slab::Slab;
use uuid::Uuid;

use super::connection::Connection;
use super::job::Lending;
use super::{LinkState, LinkStatus, NodeIdentity};

/// How long a finished rank's departure waits before a link is opened only to carry it. Most jobs end sooner.
const DEPARTURE_DIAL_DELAY: Duration = Duration::from_millis(50);

/// A place in the table. It is reused once its peer is gone.
pub type PeerKey = usize;

#[derive(Clone, Copy)]
enum Farewell {
    /// Some departure waits behind bulk data.
    Queued,
    /// The frames below this number must be acknowledged.
    Until(u64),
}

#[derive(Default)]
pub struct PeerNode {
    pub incarnation: Uuid,
    pub name: String,
    /// Unknown until a job names the peer.
    pub address: Option<SocketAddr>,
    pub link: Link,
    /// It watches the peer while a job needs it.
    pub supervisor: LinkSupervisor,
    pub connection: Option<Box<Connection>>,
    /// The connection may hold bytes that have not been read.
    pub readable: bool,
    /// As it was when the last connection was made.
    pub round_trip: Duration,
    pub bytes_sent: u64,
    pub bytes_received: u64,
    resumes: u64,
    jobs: usize,
    /// Set while the link counts as needed by one more job, for the last frames of worlds that have ended.
    farewell: Option<Farewell>,
    /// Whether the peer is this daemon itself.
    pub is_own: bool,
    listed: bool,
}

impl PeerNode {
    pub fn resumed(&mut self) {
        self.resumes += 1;
        self.supervisor.dialler.answered();
    }

    pub fn deadline(&self) -> Option<Time> {
        let can_answer = self.connection.as_ref().is_some_and(|connection| !connection.blocked);
        let acknowledgement = self.link.deadline().filter(|_| can_answer);
        [acknowledgement, self.supervisor.deadline()].into_iter().flatten().min()
    }

    /// Whether to drop the peer: no job needs it, and it has no connection or still holds frames of ended jobs.
    pub fn is_obsolete(&self) -> bool {
        let queue = &self.link.queue;
        let holds_frames = || queue.has_unwritten() || queue.pieces().next().is_some();
        self.supervisor.liveness().is_none() && (self.connection.is_none() || holds_frames())
    }

    pub fn status(&self, encrypted: bool, loans: u64) -> LinkStatus {
        let is_dialling = self.connection.is_some() || self.supervisor.dialler.deadline().is_some();
        let state = match self.link.is_up() {
            _ if self.supervisor.is_silent() => LinkState::Silent,
            true => LinkState::Up,
            false if is_dialling => LinkState::Dialling,
            false => LinkState::Idle,
        };
        LinkStatus {
            node: self.name.clone(),
            address: self.address,
            state,
            encrypted,
            bytes_sent: self.bytes_sent,
            bytes_received: self.bytes_received,
            unacknowledged_frames: self.link.queue.frames() as u64,
            reconnects: self.resumes.saturating_sub(1),
            loans,
        }
    }
}

#[derive(Default)]
pub struct PeerNodes {
    /// The time of the current round.
    pub now: Time,
    pub lending: Lending,
    incarnation: Uuid,
    silence_limits: SilenceLimits,
    table: Slab<PeerNode>,
    keys: FxHashMap<Uuid, PeerKey>,
    /// Peers that have something to write, or whose timers have changed.
    listed: Vec<PeerKey>,
    last_epoch: u64,
}

impl PeerNodes {
    pub fn new(incarnation: Uuid, silence_limits: SilenceLimits) -> Self {
        Self { incarnation, silence_limits, ..Self::default() }
    }

    pub fn get_mut(&mut self, key: PeerKey) -> Option<&mut PeerNode> {
        self.table.get_mut(key)
    }

    pub fn iter(&self) -> impl Iterator<Item = (PeerKey, &PeerNode)> {
        self.table.iter()
    }

    pub fn find_or_add(&mut self, incarnation: Uuid, name: &str) -> PeerKey {
        *self.keys.entry(incarnation).or_insert_with(|| {
            self.last_epoch += 1;
            self.table.insert(PeerNode {
                incarnation,
                name: name.to_owned(),
                link: Link::new(self.last_epoch),
                supervisor: LinkSupervisor::new(
                    self.incarnation < incarnation,
                    self.silence_limits,
                ),
                is_own: incarnation == self.incarnation,
                ..PeerNode::default()
            })
        })
    }

    pub fn remove(&mut self, key: PeerKey) -> PeerNode {
        let peer = self.table.remove(key);
        self.keys.remove(&peer.incarnation);
        self.listed.retain(|&listed| listed != key);
        peer
    }

    /// One more job needs this node.
    pub fn acquire(&mut self, identity: &NodeIdentity) -> PeerKey {
        let key = self.find_or_add(identity.incarnation, &identity.name);
        let peer = &mut self.table[key];
        peer.address = Some(identity.address);
        peer.jobs += 1;
        peer.supervisor.watch(self.now);
        self.list(key);
        key
    }

    /// Keeps a link that some job needs until the peer has acknowledged all that is queued, or is dead.
    pub fn keep_until_acknowledged(&mut self, key: PeerKey) {
        let peer = &mut self.table[key];
        peer.jobs += usize::from(peer.farewell.replace(Farewell::Queued).is_none());
        self.list(key);
    }

    /// Ends what [`PeerNodes::keep_until_acknowledged`] began, once its time has come.
    #[inline]
    pub fn check_farewell(&mut self, key: PeerKey) {
        let peer = &mut self.table[key];
        if let Some(Farewell::Queued) = peer.farewell
            && let Some(end) = peer.link.queue.end_of_departures()
        {
            peer.farewell = Some(Farewell::Until(end));
        }
        let first = peer.link.queue.first();
        if peer.farewell.take_if(|it| matches!(*it, Farewell::Until(end) if end <= first)).is_some()
        {
            self.release(key);
        }
    }

    pub fn release(&mut self, key: PeerKey) {
        let peer = &mut self.table[key];
        peer.jobs -= 1;
        if peer.jobs == 0 {
            peer.supervisor.unwatch();
        }
        self.list(key);
    }

    #[inline]
    pub fn send(&mut self, key: PeerKey, head: &FrameHead, payload: FrameBody<'_>) {
        let peer = &mut self.table[key];
        peer.link.queue.push(head, payload);
        // `connection` is also `None` while the router reads from it, but then the link is up.
        if !peer.link.is_up() && peer.connection.is_none() {
            let header = &head.header;
            let is_clean_exit =
                header.kind() == Some(Kind::Departed) && header.departure() == Departure::Finished;
            let delay =
                if is_clean_exit && !peer.is_own { DEPARTURE_DIAL_DELAY } else { Duration::ZERO };
            peer.supervisor.dialler.want(self.now + delay);
        }
        self.list(key);
    }

    /// Has the router look at this peer before the round ends.
    #[inline]
    pub fn list(&mut self, key: PeerKey) {
        if !std::mem::replace(&mut self.table[key].listed, true) {
            self.listed.push(key);
        }
    }

    pub fn has_listed(&self) -> bool {
        !self.listed.is_empty()
    }

    /// Moves the listed peers to `keys`, which is empty.
    pub fn take_listed(&mut self, keys: &mut Vec<PeerKey>) {
        std::mem::swap(&mut self.listed, keys);
        keys.iter().for_each(|&key| self.table[key].listed = false);
    }
}

impl Index<PeerKey> for PeerNodes {
    type Output = PeerNode;

    #[inline]
    fn index(&self, key: PeerKey) -> &PeerNode {
        &self.table[key]
    }
}

impl IndexMut<PeerKey> for PeerNodes {
    #[inline]
    fn index_mut(&mut self, key: PeerKey) -> &mut PeerNode {
        &mut self.table[key]
    }
}
