//! Which link a job uses for each of its other nodes.

use std::time::Duration;

use rankwire_device::{Header, Segment, Span};
use rankwire_link::FrameBody;
use rankwire_link::loan::FrameCount;
use rankwire_link::wire::FrameHead;
use uuid::Uuid;

use crate::network::NodeIdentity;
use crate::network::peer::{PeerKey, PeerNodes};

#[derive(Clone, Copy, PartialEq, Eq)]
enum RouteState {
    /// The job has not yet sent to the node, heard from it or watched it.
    Unused,
    Through(PeerKey),
    /// The node is this one, has no ranks, or is dead.
    Closed,
}

struct Route {
    identity: NodeIdentity,
    state: RouteState,
    frames_to: u64,
    frames_from: u64,
}

pub struct Routes {
    job: Uuid,
    routes: Vec<Route>,
}

impl Routes {
    pub fn new(segment: &Segment, nodes: Vec<NodeIdentity>, peers: &mut PeerNodes) -> Self {
        let placement = segment.placement();
        let route = |(node, identity)| {
            let is_peer = node != segment.node() && !placement.ranks_on(node).is_empty();
            let state = if is_peer { RouteState::Unused } else { RouteState::Closed };
            Route { identity, state, frames_to: 0, frames_from: 0 }
        };
        let mut routes =
            Self { job: placement.shape().id, routes: (0..).zip(nodes).map(route).collect() };
        routes.watch_after(segment.node(), peers);
        routes
    }

    pub fn len(&self) -> u32 {
        self.routes.len() as u32
    }

    pub fn identity(&self, node: u32) -> &NodeIdentity {
        &self.routes[node as usize].identity
    }

    /// Zero until the node has been reached.
    pub fn round_trip(&self, node: u32, peers: &PeerNodes) -> Duration {
        match self.routes[node as usize].state {
            RouteState::Through(peer) => peers[peer].round_trip,
            _ => Duration::ZERO,
        }
    }

    /// The node that this job reaches through `peer`, if the job has used that link.
    pub fn node_behind(&self, peer: PeerKey) -> Option<u32> {
        let node = self.routes.iter().position(|route| route.state == RouteState::Through(peer))?;
        Some(node as u32)
    }

    /// The peer for `node`, unless the route is closed. From the first call on, the peer's silence is timed.
    #[inline]
    pub fn open(&mut self, node: u32, peers: &mut PeerNodes) -> Option<PeerKey> {
        let route = &mut self.routes[node as usize];
        match route.state {
            RouteState::Through(peer) => Some(peer),
            RouteState::Closed => None,
            RouteState::Unused => {
                let peer = peers.acquire(&route.identity);
                route.state = RouteState::Through(peer);
                Some(peer)
            }
        }
    }

    /// Opens the route to the next node after `node`. All daemons do, so a dead node is noticed even if no data flows.
    pub fn watch_after(&mut self, node: u32, peers: &mut PeerNodes) {
        let is_usable = |&next: &u32| self.routes[next as usize].state != RouteState::Closed;
        if let Some(next) = (node + 1..self.len()).chain(0..node).find(is_usable) {
            self.open(next, peers);
        }
    }

    pub fn close(&mut self, node: u32, peers: &mut PeerNodes) {
        let state = std::mem::replace(&mut self.routes[node as usize].state, RouteState::Closed);
        if let RouteState::Through(peer) = state {
            peers.release(peer);
        }
    }

    /// Queues a frame on the node's link, and gives that link's peer. If the route is closed, the frame is dropped.
    #[inline]
    pub fn send(
        &mut self,
        node: u32,
        source: u32,
        header: Header,
        payload: FrameBody<'_>,
        peers: &mut PeerNodes,
    ) -> Option<PeerKey> {
        self.queue(node, self.head(source, header), payload, peers)
    }

    /// As [`Routes::send`], for the frame with this number in the log of a loan.
    pub fn replay(
        &mut self,
        node: u32,
        source: u32,
        number: FrameCount,
        header: Header,
        payload: Span<'_>,
        peers: &mut PeerNodes,
    ) {
        let head = FrameHead { replayed: number.get() as u32 + 1, ..self.head(source, header) };
        self.queue(node, head, FrameBody::Inline(payload), peers);
    }

    #[inline(always)]
    fn head(&self, source: u32, header: Header) -> FrameHead {
        FrameHead { job: self.job.into_bytes(), source, replayed: 0, header }
    }

    #[inline]
    fn queue(
        &mut self,
        node: u32,
        head: FrameHead,
        payload: FrameBody<'_>,
        peers: &mut PeerNodes,
    ) -> Option<PeerKey> {
        let peer = self.open(node, peers)?;
        self.routes[node as usize].frames_to += 1;
        peers.send(peer, &head, payload);
        Some(peer)
    }

    /// As [`Routes::send`], for a whole eager message.
    #[inline(always)]
    pub fn send_eager(
        &mut self,
        node: u32,
        source: u32,
        header: Header,
        payload: Span<'_>,
        peers: &mut PeerNodes,
    ) {
        let route = &mut self.routes[node as usize];
        match route.state {
            RouteState::Through(peer) if peers[peer].link.is_up() => {
                route.frames_to += 1;
                peers[peer].link.queue.push_ordinary(self.head(source, header), payload);
                peers.list(peer);
            }
            _ => _ = self.send(node, source, header, FrameBody::Inline(payload), peers),
        }
    }

    /// Whether `peer` is the daemon of `node`, and the job still listens to it.
    #[inline(always)]
    pub fn admits(&mut self, node: u32, peer: PeerKey, peers: &mut PeerNodes) -> bool {
        let route = &self.routes[node as usize];
        route.state == RouteState::Through(peer)
            || (route.identity.incarnation == peers[peer].incarnation
                && self.open(node, peers).is_some())
    }

    pub fn count_received(&mut self, node: u32) {
        self.routes[node as usize].frames_from += 1;
    }

    /// Frames queued for, and handled from, each node.
    pub fn counts(&self) -> (Vec<u64>, Vec<u64>) {
        self.routes.iter().map(|route| (route.frames_to, route.frames_from)).unzip()
    }

    /// What the links of this job keep for resending, other jobs' frames included.
    pub fn held_bytes(&self, peers: &PeerNodes) -> usize {
        let held = |route: &Route| match route.state {
            RouteState::Through(peer) => peers[peer].link.queue.held_bytes(),
            _ => 0,
        };
        self.routes.iter().map(held).sum()
    }
}
