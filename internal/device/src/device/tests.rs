//! Devices driven in seeded random order by ranks that are as naive as the protocol allows, and held to MPI's promises:
//! every message arrives once, whole and in order; a send that needs a match completes only after it; memory is bounded.

use std::collections::{HashMap, VecDeque};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::limits::{BULK_WINDOW_BYTES, MAX_PAYLOAD_BYTES};
use crate::{Envelope, JobShape, Settings, credit_cost};

const RANKS: u32 = 3;
const EAGER_LIMIT: u64 = 200_000;

fn placement(unmatched_budget: u64) -> Arc<Placement> {
    let node_of_rank = (0..RANKS).collect();
    let settings = Settings { eager_limit: EAGER_LIMIT, unmatched_budget, ..Settings::default() };
    let node_names = vec!["a".to_owned(); RANKS as usize];
    Arc::new(
        Placement::new(JobShape { id: uuid::Uuid::nil(), node_of_rank, node_names, settings })
            .unwrap(),
    )
}

/// A message, whose number is also its tag and its transfer.
#[derive(Debug, Default)]
struct Message {
    from: u32,
    to: u32,
    len: u64,
    offered: bool,
    /// Credit that the receiver holds for it.
    cost: u64,
    matched: bool,
    received_bytes: u64,
    received: bool,
    sent_bytes: u64,
    sent: bool,
}

struct World {
    devices: Vec<Device>,
    credit: HashMap<(u32, u32), Credit>,
    /// By sender and receiver.
    wires: HashMap<(u32, u32), VecDeque<Header>>,
    unsent: HashMap<(u32, u32), VecDeque<usize>>,
    /// Sent and not arrived, in MPI's order.
    expected: HashMap<(u32, u32), VecDeque<usize>>,
    streaming: HashMap<(u32, u32), usize>,
    unmatched: Vec<usize>,
    messages: Vec<Message>,
}

impl World {
    fn command(&mut self, rank: u32, command: Header) {
        if let Some(frame) = self.devices[rank as usize].handle_command(&command).unwrap() {
            self.wires.entry((rank, frame.peer)).or_default().push_back(frame);
        }
    }

    fn send_parts(&mut self, rank: u32, kind: Kind, to: u32, transfer: u32, mut len: u64) {
        while len > 0 {
            let part = len.min(MAX_PAYLOAD_BYTES as u64);
            self.command(rank, Header::new(kind, to, transfer, part));
            len -= part;
        }
    }

    fn send(&mut self, pair @ (from, to): (u32, u32)) -> Option<()> {
        let id = *self.unsent.get(&pair)?.front()?;
        let (len, credit) = (self.messages[id].len, self.credit.get_mut(&pair)?);
        let start = |kind| {
            Header::message(
                kind,
                to,
                &Envelope { tag: id as i32, ..Envelope::default() },
                id as u32,
                len,
            )
        };
        if len <= EAGER_LIMIT && credit.bytes >= credit_cost(len) {
            credit.bytes -= credit_cost(len);
            let whole = len <= MAX_PAYLOAD_BYTES as u64;
            self.command(from, start(if whole { Kind::Eager } else { Kind::EagerStart }));
            self.send_parts(from, Kind::More, to, 0, if whole { 0 } else { len });
            self.messages[id].sent = true;
        } else {
            credit.envelopes = credit.envelopes.checked_sub(1)?;
            self.command(
                from,
                start(if len <= EAGER_LIMIT { Kind::SmallOffer } else { Kind::Offer }),
            );
        }
        self.expected.entry(pair).or_default().push_back(id);
        self.unsent.get_mut(&pair)?.pop_front().map(drop)
    }

    fn carry(&mut self, pair @ (from, to): (u32, u32)) -> Option<()> {
        while let Some(frame) = self.devices[from as usize].poll_frame() {
            self.wires.entry((from, frame.peer)).or_default().push_back(frame);
        }
        let frame = self.wires.get_mut(&pair)?.pop_front()?;
        assert!(self.devices[to as usize].handle_frame(&frame.with_peer(from)).unwrap());
        Some(())
    }

    fn take_event(&mut self, rank: u32) -> Option<()> {
        let event = self.devices[rank as usize].poll_event()?;
        let (pair, kind) = ((event.peer, rank), event.kind().unwrap());
        let id = event.transfer as usize;
        match kind {
            Kind::Eager | Kind::EagerStart | Kind::Offer | Kind::SmallOffer => {
                assert_eq!(
                    self.expected.get_mut(&pair).unwrap().pop_front(),
                    Some(event.tag as usize),
                    "out of order"
                );
                let message = &mut self.messages[id];
                message.offered = matches!(kind, Kind::Offer | Kind::SmallOffer);
                message.cost = if message.offered { 0 } else { credit_cost(event.len) };
                message.received_bytes = event.payload_len() as u64;
                message.received = kind == Kind::Eager;
                self.streaming.insert(pair, id);
                self.unmatched.push(id);
            }
            Kind::More => {
                let message = &mut self.messages[self.streaming[&pair]];
                message.received_bytes += event.len;
                message.received = message.received_bytes == message.len;
            }
            Kind::Fetching if self.messages[id].matched => {
                self.release(rank, credit_cost(event.len))
            }
            Kind::Fetching => {
                (self.messages[id].cost, self.messages[id].offered) =
                    (credit_cost(event.len), false)
            }
            Kind::Data => self.messages[id].received_bytes += event.len,
            Kind::Received => assert!(!std::mem::replace(&mut self.messages[id].received, true)),
            Kind::ClearToSend => {
                self.send_parts(rank, Kind::Data, event.peer, event.transfer, event.len);
                let message = &mut self.messages[id];
                message.sent_bytes += event.len;
                assert!(
                    message.matched || message.len <= EAGER_LIMIT,
                    "a large send completed unmatched"
                );
                assert!(!std::mem::replace(&mut message.sent, message.sent_bytes == message.len));
            }
            Kind::Credit => {
                self.credit.get_mut(&(rank, event.peer)).unwrap().add(event.len, event.transfer)
            }
            other => panic!("unexpected {other:?}"),
        }
        Some(())
    }

    fn release(&mut self, rank: u32, bytes: u64) {
        self.command(rank, Header::new(Kind::Release, 0, 0, bytes));
    }

    fn match_one(&mut self, choice: usize) -> Option<()> {
        let id = self.unmatched.swap_remove(choice.checked_rem(self.unmatched.len())?);
        self.messages[id].matched = true;
        let Message { from, to, len, offered, cost, .. } = self.messages[id];
        if offered {
            self.command(to, Header::new(Kind::Accept, from, id as u32, len));
        } else {
            self.release(to, cost);
        }
        Some(())
    }

    fn step(&mut self, choice: usize) -> bool {
        let (first, second) = ((choice / 4) as u32 % RANKS, (choice / 12) as u32 % RANKS);
        match choice % 4 {
            0 => self.send((first, second)),
            1 => self.carry((first, second)),
            2 => self.take_event(first),
            _ => self.match_one(choice / 4),
        }
        .is_some()
    }

    fn assert_bounded(&self, budget: u64) {
        for (rank, device) in (0..).zip(&self.devices) {
            let unmatched = self
                .unmatched
                .iter()
                .map(|&id| &self.messages[id])
                .filter(|message| message.to == rank);
            assert!(unmatched.map(|message| message.cost).sum::<u64>() <= budget);
            let queued: u64 =
                device.output.arrivals.iter().map(|(event, _)| event.payload_len() as u64).sum();
            assert!(queued <= budget + u64::from(RANKS - 1) * BULK_WINDOW_BYTES);
        }
    }
}

fn length() -> impl Strategy<Value = u64> {
    prop_oneof![
        Just(0),
        1..2_000u64,
        EAGER_LIMIT - 1..EAGER_LIMIT + 2,
        0..EAGER_LIMIT,
        0..12_000_000u64
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn every_message_arrives_once_whole_and_in_order_within_the_budget(
        budget in prop_oneof![Just(0), 0..20_000u64, 400_000..2_000_000u64, Just(64 << 20)],
        sends in prop::collection::vec((0..RANKS, 1..RANKS, length()), 0..60),
        choices in prop::collection::vec(0..3_600usize, 0..1_500),
    ) {
        let placement = placement(budget);
        let pairs = (0..RANKS).flat_map(|from| (0..RANKS).map(move |to| (from, to)));
        let mut world = World {
            devices: (0..RANKS).map(|rank| Device::new(placement.clone(), rank)).collect(),
            credit: pairs.map(|(from, to)| ((from, to), Credit::initial(&placement, from, to))).collect(),
            wires: HashMap::new(),
            unsent: HashMap::new(),
            expected: HashMap::new(),
            streaming: HashMap::new(),
            unmatched: Vec::new(),
            messages: Vec::new(),
        };
        for (id, (from, distance, len)) in sends.into_iter().enumerate() {
            let to = (from + distance) % RANKS;
            world.unsent.entry((from, to)).or_default().push_back(id);
            world.messages.push(Message { from, to, len, ..Message::default() });
        }
        for choice in choices {
            world.step(choice);
            world.assert_bounded(budget);
        }
        while (0..36).filter(|&choice| world.step(choice)).count() > 0 {
            world.assert_bounded(budget);
        }
        for message in &world.messages {
            prop_assert!(message.sent && message.received && message.received_bytes == message.len, "{message:?}");
        }
        for device in &world.devices {
            prop_assert_eq!(device.inbound.lender.held(), Credit::default());
            prop_assert!(device.peek_event().is_none() && device.output.frames.is_empty());
        }
    }
}

#[test]
fn what_was_not_lent_or_asked_for_is_a_violation() {
    let placement = placement(1 << 20);
    let too_long = Credit::initial(&placement, 1, 0).bytes;
    for header in [
        Header::new(Kind::EagerStart, 1, 0, too_long),
        Header::new(Kind::More, 1, 0, 8),
        Header::new(Kind::Data, 1, 0, 8),
        Header::new(Kind::Eager, 0, 0, 8),
        Header::new(Kind::Eager, RANKS, 0, 8),
        Header::new(Kind::Reply, 1, 0, 0),
        Header::new(Kind::Release, 1, 0, 1),
    ] {
        assert!(Device::new(placement.clone(), 0).handle_command(&header).is_err(), "{header:?}");
        assert!(Device::new(placement.clone(), 0).handle_frame(&header).is_err(), "{header:?}");
    }
}

#[test]
fn a_departure_comes_behind_the_peers_messages_and_silences_it() {
    let mut device = Device::new(placement(1 << 20), 0);
    let (eager, offer) =
        (Header::new(Kind::Eager, 1, 0, 8), Header::new(Kind::Offer, 1, 5, 1 << 30));
    assert_eq!((device.handle_frame(&eager), device.handle_frame(&offer)), (Ok(true), Ok(true)));
    device.handle_departure(1, Departure::Lost);
    assert_eq!((device.handle_frame(&eager), device.handle_command(&eager)), (Ok(false), Ok(None)));
    let events: Vec<_> = std::iter::from_fn(|| device.poll_event()).collect();
    assert_eq!(events, [eager, offer, Header::departed(1, Departure::Lost)]);
    assert_eq!(device.inbound.lender.held().envelopes, 0);
}
