//! Real routers, and the network between them. Each router is run only when a real loop would be awake.

use std::net::SocketAddr;
use std::os::unix::net::UnixStream;
use std::time::Duration;

use fastrand::Rng;
use rankwire_device::SleepTicket;
use rankwire_link::stream::LinkStream;
use rankwire_link::{
    ClusterKey, EncryptedStream, Handshake, Hello, Purpose, Session, SilenceLimits, Time,
};
use uuid::Uuid;

use super::loans::LoanSetups;
use super::wires::{End, Readiness, Wire};
use crate::network::peer::PeerKey;
use crate::network::router::{Router, RouterAction};
use crate::network::{NetworkEvent, NodeIdentity};

pub const LIMITS: SilenceLimits =
    SilenceLimits { warn_after: Duration::from_secs(2), dead_after: Duration::from_secs(30) };

pub struct Node {
    /// `None` once the node has crashed.
    router: Option<Router>,
    pub incarnation: Uuid,
    /// The sleep announced in each job, while the loop sleeps.
    tickets: Option<Vec<SleepTicket>>,
    /// The keys being dialled, with the node that each leads to.
    dials: Vec<(PeerKey, usize)>,
}

impl Node {
    pub fn new(rng: &mut Rng) -> Self {
        let incarnation = Uuid::from_u128(rng.u128(..));
        let router = Some(Router::new(incarnation, LIMITS));
        Self { router, incarnation, tickets: None, dials: Vec::new() }
    }

    /// Wakes the loop, as a command does.
    pub fn command(&mut self, now: Time) -> Option<&mut Router> {
        let router = self.router.as_mut()?;
        router.cancel_sleep(&self.tickets.take().unwrap_or_default());
        router.set_time(now);
        Some(router)
    }

    /// Looks at the router without waking its loop.
    pub fn router(&mut self) -> Option<&mut Router> {
        self.router.as_mut()
    }

    fn is_awake(&self, now: Time) -> bool {
        self.router.as_ref().is_some_and(|router| {
            self.tickets.is_none()
                || router.deadline().is_some_and(|deadline| deadline <= now)
                || router.bells().any(|bell| bell.sleep_count() % 2 == 0)
        })
    }
}

/// The accepting side of a connection, on its way through the control loop.
struct Adoption {
    wire: usize,
    dialler: Uuid,
    stream: Box<dyn LinkStream>,
}

pub struct Cluster {
    pub nodes: Vec<Node>,
    pub wires: Vec<Wire>,
    /// The routers' reports, each with the index of the reporting node and the job.
    pub reports: Vec<(usize, Uuid, NetworkEvent)>,
    /// How many more dials are to fail.
    pub refusals: u32,
    pub loan_setups: LoanSetups,
    adoptions: Vec<Adoption>,
    pub encrypted: bool,
    pub wire_capacity: usize,
}

impl Cluster {
    pub fn new(nodes: usize, encrypted: bool, wire_capacity: usize, rng: &mut Rng) -> Self {
        let nodes = (0..nodes).map(|_| Node::new(rng)).collect();
        let (wires, reports, loan_setups, adoptions) = Default::default();
        Self {
            nodes,
            wires,
            reports,
            refusals: 0,
            loan_setups,
            adoptions,
            encrypted,
            wire_capacity,
        }
    }

    /// A node's port is its index. Nothing is ever sent to these addresses.
    pub fn identities(&self) -> Vec<NodeIdentity> {
        let identity = |(node, port): (&Node, u16)| NodeIdentity {
            name: port.to_string(),
            address: SocketAddr::from(([127, 0, 0, 1], port)),
            incarnation: node.incarnation,
        };
        self.nodes.iter().zip(0..).map(identity).collect()
    }

    /// Ends a node's daemon. Its connections are reset, or merely fall silent if the node `loses_power`.
    pub fn crash(&mut self, node: usize, loses_power: bool) {
        self.nodes[node].router = None;
        self.nodes[node].dials.clear();
        self.loan_setups.forget_node(node);
        for wire in self.wires.iter_mut().filter(|wire| wire.nodes.contains(&node)) {
            wire.reset([!loses_power; 2]);
        }
    }

    /// Wakes each live node's loop, as a command does, and gives its router.
    pub fn command_all(&mut self, now: Time) -> impl Iterator<Item = &mut Router> {
        self.nodes.iter_mut().filter_map(move |node| node.command(now))
    }

    /// When the next router's timer is due, or the next stall of a wire ends.
    pub fn next_time(&self, now: Time) -> Option<Time> {
        let timers = self.nodes.iter().filter_map(|node| node.router.as_ref()?.deadline());
        let stalls = self.wires.iter().map(|wire| wire.stalled_until);
        timers.chain(stalls.filter(|&end| now < end && end < Time::MAX)).min()
    }

    /// Gives each router, dial and wire a chance to move, and says whether any has work.
    pub fn step(&mut self, now: Time, rng: &mut Rng) -> bool {
        let mut busy = !self.adoptions.is_empty();
        for node in 0..self.nodes.len() {
            let is_awake = self.nodes[node].is_awake(now);
            busy |= is_awake || !self.nodes[node].dials.is_empty();
            if is_awake && rng.u8(..4) > 0 {
                self.run(node, now, rng);
            }
            for _ in 0..self.nodes[node].dials.len() {
                if !self.nodes[node].dials.is_empty() && rng.bool() {
                    self.finish_dial(node, now, rng);
                }
            }
        }
        for adoption in self.adoptions.extract_if(.., |_| rng.bool()).collect::<Vec<_>>() {
            self.adopt(adoption, now);
        }
        for wire in self.wires.iter_mut().filter(|wire| !wire.is_abandoned()) {
            for side in 0..2 {
                let Some(readiness) = wire.advance(side, now) else { continue };
                busy = true;
                let Some(key) = wire.keys[side] else { continue };
                let node = &mut self.nodes[wire.nodes[side]];
                if node.router().is_some_and(|router| readiness.tell(router, key)) {
                    node.command(now);
                }
            }
        }
        busy
    }

    fn run(&mut self, node: usize, now: Time, rng: &mut Rng) {
        let Some(router) = self.nodes[node].command(now) else { return };
        if rng.u8(..3) == 0 {
            // A real rank may write to its ring just after the loop has read it, and before the loop reads a socket.
            router.receive_round();
        } else if !router.round() {
            let tickets = router.bells().map(|bell| bell.announce_sleep()).collect();
            let has_work = router.send_round() || router.has_backlog();
            self.nodes[node].tickets = Some(tickets);
            if has_work {
                self.nodes[node].command(now);
            }
        }
        self.carry_out_actions(node);
    }

    fn carry_out_actions(&mut self, index: usize) {
        let node = &mut self.nodes[index];
        while let Some(action) = node.router.as_mut().and_then(Router::poll_action) {
            match action {
                RouterAction::Dial(key, address) => node.dials.push((key, address.port().into())),
                RouterAction::Abandon(key) => node.dials.retain(|dial| dial.0 != key),
                RouterAction::DialLoan(id, address) => {
                    self.loan_setups.dial(index, id, address.port().into())
                }
                RouterAction::Report(job, event) => self.reports.push((index, job, event)),
            }
        }
    }

    fn finish_dial(&mut self, node: usize, now: Time, rng: &mut Rng) {
        let chosen = rng.usize(..self.nodes[node].dials.len());
        let (key, target) = self.nodes[node].dials.swap_remove(chosen);
        let (dialler, reached) = (self.nodes[node].incarnation, self.nodes[target].incarnation);
        let is_refused = self.nodes[target].router.is_none() || self.refusals > 0;
        let router = self.nodes[node].command(now).unwrap();
        if is_refused {
            self.refusals = self.refusals.saturating_sub(1);
            return router.dial_failed(key, "connection refused".to_owned());
        }
        let (mut wire, ends) = Wire::new([node, target], self.wire_capacity, rng.fork());
        let [near, far] = streams(ends, self.encrypted);
        router.dialled(key, reached, near);
        Readiness::NEW.tell(router, key);
        wire.keys[0] = Some(key);
        self.adoptions.push(Adoption { wire: self.wires.len(), dialler, stream: far });
        self.wires.push(wire);
        self.carry_out_actions(node);
    }

    fn adopt(&mut self, Adoption { wire, dialler, stream }: Adoption, now: Time) {
        let wire = &mut self.wires[wire];
        let node = wire.nodes[1];
        let Some(router) = self.nodes[node].command(now) else { return };
        router.accepted(dialler, &wire.nodes[0].to_string(), |key| {
            wire.keys[1] = Some(key);
            Ok(stream)
        });
        self.carry_out_actions(node);
    }
}

fn streams(ends: [End; 2], encrypted: bool) -> [Box<dyn LinkStream>; 2] {
    let [near, far] = ends;
    if !encrypted {
        return [Box::new(near), Box::new(far)];
    }
    let [near_session, far_session] = sessions();
    [
        Box::new(EncryptedStream::new(near, near_session.into_keys())),
        Box::new(EncryptedStream::new(far, far_session.into_keys())),
    ]
}

/// The keys differ from run to run, but no length does, so a seed still replays.
pub fn sessions() -> [Session; 2] {
    let (key, hello) =
        (ClusterKey::from_hex(&"5a".repeat(32)).unwrap(), || Hello::anonymous(Purpose::Link));
    let mut sockets: [UnixStream; 2] = UnixStream::pair().unwrap().into();
    sockets.iter().for_each(|socket| socket.set_nonblocking(true).unwrap());
    let mut handshakes = [Handshake::initiate(&key, hello()), Handshake::respond(&key, hello())];
    let mut sessions = [None, None];
    for side in [0, 1, 0, 1] {
        sessions[side] =
            handshakes[side].drive(&mut sockets[side]).unwrap().map(|(session, _)| session);
    }
    sessions.map(Option::unwrap)
}
