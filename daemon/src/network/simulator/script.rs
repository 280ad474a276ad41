//! What a simulated job is to do, drawn from a seed, and the record of what it did, checked against MPI's rules.

use std::collections::HashSet;
use std::sync::LazyLock;

use fastrand::Rng;
use rankwire_device::{JobShape, Settings};
use rankwire_engine::{Mode, Status};
use uuid::Uuid;

const LONGEST_MESSAGE_BYTES: usize = 6 << 20;
const STARTS: usize = 1 << 16;

/// Every message is a slice of these random bytes, so that a message is cheap to make and to check.
static NOISE: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let mut noise = vec![0; LONGEST_MESSAGE_BYTES + STARTS];
    Rng::with_seed(0).fill(&mut noise);
    noise
});

/// A message's source, and its index among that rank's sends. The index is also its tag.
pub type MessageKey = (u32, usize);

#[derive(Debug)]
pub struct ScriptedMessage {
    pub destination: u32,
    pub mode: Mode,
    length: usize,
    start: usize,
    /// Its send has succeeded.
    is_sent: bool,
    is_cancelled: bool,
    received_by: Option<Receive>,
}

/// A receive, or a matched probe with its receive.
#[derive(Clone, Copy, Debug)]
pub struct Receive {
    /// Its place among its rank's receives.
    number: usize,
    pub source: Option<u32>,
    pub tag: Option<i32>,
    /// `None` to allocate for the message.
    pub room: Option<usize>,
}

impl Receive {
    pub fn fits(&self, source: u32, tag: i32) -> bool {
        self.source.is_none_or(|own| own == source) && self.tag.is_none_or(|own| own == tag)
    }
}

impl ScriptedMessage {
    pub fn bytes(&self) -> &'static [u8] {
        &NOISE[self.start..][..self.length]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Workload {
    /// A few messages of every kind between any ranks.
    Mixed,
    /// Far more unmatched data to rank 0 than that rank's budget.
    Flood,
    /// Messages long enough to use up pools and windows.
    Bulk,
    /// Short and long messages to rank 0, which sends none. They fill rings, and are matched while they arrive.
    Stream,
    /// Enough messages of every kind, over a long enough time, for their path to change again and again.
    Conversation,
    /// For many ranks: each sends one message to the next rank, which is on the next node, and one to a random rank.
    Wide,
}

pub struct Script {
    pub shape: JobShape,
    /// Each rank's sends, in order.
    pub messages: Vec<Vec<ScriptedMessage>>,
    /// The messages to each rank, sorted by source and index.
    pub expected: Vec<Vec<MessageKey>>,
    /// Every receive that each rank has started.
    receives: Vec<Vec<Receive>>,
    /// What fetch-and-adds on rank 0's counter have returned, and how many were asked for.
    counter_values: HashSet<u64>,
    pub counter_calls: u64,
    /// Bytes that are accepted and have not arrived: for each rank, their sum, and the highest sum so far.
    accepted_bytes: Vec<u64>,
    all_accepted_bytes: u64,
    peak_accepted_bytes: u64,
    /// The node that has crashed, and whose last messages may be lost with it.
    pub crashed: Option<u32>,
}

impl Script {
    pub fn new(
        workload: Workload,
        nodes: usize,
        ranks: usize,
        lent_connections: u32,
        rng: &mut Rng,
    ) -> Self {
        let place = |rank| {
            if rank < nodes || workload == Workload::Wide {
                rank % nodes
            } else if workload == Workload::Stream {
                0
            } else {
                rng.usize(..nodes)
            }
        };
        let node_of_rank: Vec<u32> = (0..ranks).map(place).map(|node| node as u32).collect();
        let mut settings = Settings {
            eager_limit: [0, 3_000, 128 << 10, 128 << 10, 256 << 10][rng.usize(..5)],
            unmatched_budget: [0, rng.u64(..8 << 10), 8 << 10, 64 << 10, 4 << 20, 4 << 20]
                [rng.usize(..6)],
            ..Settings::default()
        };
        if workload == Workload::Stream {
            settings = Settings::default();
        }
        settings.lent_connections = lent_connections;
        let (mut messages, mut expected) = (Vec::new(), vec![Vec::new(); ranks]);
        for source in 0..ranks {
            let count = match workload {
                Workload::Mixed => rng.usize(..12),
                Workload::Conversation => 60,
                Workload::Flood => 600 / nodes,
                Workload::Bulk | Workload::Wide => 2,
                Workload::Stream if source == 0 => 0,
                Workload::Stream => 30,
            };
            let draw_message = |index| {
                let destination = match workload {
                    Workload::Flood | Workload::Stream => 0,
                    Workload::Wide if index == 0 => (source + 1) % ranks,
                    _ => rng.usize(..ranks),
                };
                expected[destination].push((source as u32, index));
                let mode = match rng.u8(..10) {
                    0..2 if workload != Workload::Flood => Mode::Synchronous,
                    2 => Mode::Buffered,
                    _ => Mode::Standard,
                };
                ScriptedMessage {
                    destination: destination as u32,
                    mode,
                    length: draw_length(workload, rng),
                    start: rng.usize(..STARTS),
                    is_sent: false,
                    is_cancelled: false,
                    received_by: None,
                }
            };
            messages.push((0..count).map(draw_message).collect());
        }
        let node_names = (0..nodes).map(|node| node.to_string()).collect();
        let id = Uuid::from_u128(rng.u128(..));
        Self {
            shape: JobShape { id, node_of_rank, node_names, settings },
            messages,
            expected,
            receives: vec![Vec::new(); ranks],
            counter_values: HashSet::new(),
            counter_calls: 0,
            accepted_bytes: vec![0; ranks],
            all_accepted_bytes: 0,
            peak_accepted_bytes: 0,
            crashed: None,
        }
    }

    pub fn has_crashed(&self, rank: u32) -> bool {
        self.crashed == Some(self.shape.node_of_rank[rank as usize])
    }

    pub fn is_awaited(&self, (source, index): MessageKey) -> bool {
        let message = &self.messages[source as usize][index];
        !message.is_cancelled && message.received_by.is_none()
    }

    /// A random receive that matches this message. Its buffer may be too short.
    pub fn draw_receive(&mut self, (source, index): MessageKey, rng: &mut Rng) -> Receive {
        let ScriptedMessage { destination, length, .. } = self.messages[source as usize][index];
        let receives = &mut self.receives[destination as usize];
        let room = match rng.u8(..12) {
            0 => Some(0),
            1 => Some(rng.usize(..=length)),
            2..5 => None,
            _ => Some(length + rng.usize(..3)),
        };
        let (source, tag) =
            ((rng.u8(..3) > 0).then_some(source), rng.bool().then_some(index as i32));
        receives.push(Receive { number: receives.len(), source, tag, room });
        receives[receives.len() - 1]
    }

    pub fn note_sent(&mut self, (source, index): MessageKey) {
        let message = &mut self.messages[source as usize][index];
        message.is_sent = true;
        let is_large = message.length as u64 > self.shape.settings.eager_limit
            && message.destination != source;
        if message.mode == Mode::Synchronous || (message.mode == Mode::Standard && is_large) {
            let mut receives = self.receives[message.destination as usize].iter();
            let is_matched = receives.any(|receive| receive.fits(source, index as i32));
            assert!(is_matched, "{message:?} completed unmatched");
        }
    }

    pub fn note_cancelled(&mut self, (source, index): MessageKey) {
        self.messages[source as usize][index].is_cancelled = true;
    }

    pub fn note_received(
        &mut self,
        rank: u32,
        receive: Receive,
        status: Status,
        is_truncated: bool,
        bytes: &[u8],
    ) {
        let message = &mut self.messages[status.source][status.tag as usize];
        let stored = message.length.min(receive.room.unwrap_or(usize::MAX));
        let is_right = message.destination == rank
            && receive.fits(status.source as u32, status.tag)
            && (status.bytes, is_truncated) == (message.length, stored < message.length)
            && bytes.starts_with(&message.bytes()[..stored]);
        assert!(
            is_right,
            "{receive:?} of rank {rank} got {status:?} or wrong bytes for {message:?}"
        );
        assert!(message.received_by.replace(receive).is_none(), "{message:?} came twice");
    }

    pub fn note_counter_value(&mut self, value: u64) {
        assert!(value < self.counter_calls, "an addition was made twice");
        assert!(self.counter_values.insert(value), "two additions saw the same value");
    }

    pub fn note_memory(&mut self, rank: u32, unmatched_cost: u64, accepted_bytes: u64) {
        assert!(unmatched_cost <= self.shape.settings.unmatched_budget, "the budget is exceeded");
        self.all_accepted_bytes += accepted_bytes;
        self.all_accepted_bytes -=
            std::mem::replace(&mut self.accepted_bytes[rank as usize], accepted_bytes);
        self.peak_accepted_bytes = self.peak_accepted_bytes.max(self.all_accepted_bytes);
    }

    /// Checks that no receive took a message ahead of an earlier, matching message from the same source.
    pub fn check_order(&self) {
        for keys in self.expected.iter().flat_map(|keys| keys.chunk_by(|a, b| a.0 == b.0)) {
            let mut latest = None;
            for &(source, index) in keys {
                let message = &self.messages[source as usize][index];
                let Some(Receive { number, tag, .. }) = message.received_by else { continue };
                let is_in_order = tag.is_some() || latest < Some(number);
                assert!(is_in_order, "message {index} of rank {source} overtook another");
                latest = latest.max(Some(number));
            }
        }
    }

    /// Checks that each rank that was not lost has received every message that was due, and none that was cancelled.
    pub fn check_deliveries(&self, is_lost: impl Fn(u32) -> bool) {
        for &(source, index) in self.expected.iter().flatten() {
            let message = &self.messages[source as usize][index];
            // A send that has succeeded is in shared memory, and outlives its rank, unless it was only buffered.
            let has_left = message.is_sent && message.mode != Mode::Buffered;
            let is_due = (has_left || !is_lost(source)) && !self.has_crashed(source);
            let is_right = match message.received_by {
                Some(_) => !message.is_cancelled,
                None => message.is_cancelled || !is_due,
            };
            let is_excused = is_lost(message.destination);
            assert!(is_right || is_excused, "message {index} of rank {source}: {message:?}");
        }
    }

    /// How many messages were received, and how many cancelled.
    pub fn totals(&self) -> (u64, u64) {
        let count = |is_counted: fn(&&ScriptedMessage) -> bool| {
            self.messages.iter().flatten().filter(is_counted).count() as u64
        };
        (count(|message| message.received_by.is_some()), count(|message| message.is_cancelled))
    }

    /// The most private memory that a daemon may hold for this job: what credit and accepts allow, and the headers.
    pub fn memory_bound(&self) -> usize {
        let nodes = &self.shape.node_of_rank;
        let hears_other_nodes = |(keys, node): &(&Vec<MessageKey>, &u32)| {
            keys.iter().any(|key| nodes[key.0 as usize] != **node)
        };
        let budgets = self.expected.iter().zip(nodes).filter(hears_other_nodes).count() as u64;
        let messages: usize = self.messages.iter().map(Vec::len).sum();
        let data = budgets * self.shape.settings.unmatched_budget + self.peak_accepted_bytes;
        2 * data as usize + 400 * (messages + self.messages.len() * self.shape.node_names.len())
    }
}

fn draw_length(workload: Workload, rng: &mut Rng) -> usize {
    match (workload, rng.u8(..100)) {
        (Workload::Flood, _) => 2_000,
        (Workload::Bulk, 0) => rng.usize(4 << 20..LONGEST_MESSAGE_BYTES),
        (Workload::Bulk, _) => rng.usize(30_000..300_000),
        (Workload::Conversation, 92..) => rng.usize(60_000..500_000),
        (Workload::Stream, 75..) => rng.usize(20_000..130_000),
        (_, 0..10) => 0,
        (_, 10..60) => rng.usize(1..200),
        (_, 60..85) => rng.usize(200..5_000),
        _ => rng.usize(4_000..14_000),
    }
}
