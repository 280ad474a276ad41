//! A rank that follows its script through real rings and pools, and checks every event that it gets.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::fmt;

use fastrand::Rng;
use rankwire_device::limits::PIECE_BYTES;
use rankwire_device::{
    Credit, Departure, Envelope, Handler, Header, Inbox, Kind, Loans, Pool, RingWriter, Segment,
    credit_cost,
};
use rankwire_link::Time;

use super::script::Script;

/// A command, its payload, and the message that it completes.
type Command = (Header, &'static [u8], Option<usize>);

struct Incoming {
    filled: usize,
    accepted: bool,
    /// It has been paid for with credit.
    held: bool,
}

pub struct Rank {
    pub number: u32,
    pub node: usize,
    pub paused_until: Time,
    pub left: Option<Departure>,
    /// It stays until every rank that does not has been announced.
    pub lingers: bool,
    pub departures: HashMap<u32, Departure>,
    segment: Segment,
    ring: RingWriter,
    inbox: Inbox,
    send_pool: Pool,
    receive_pool: Pool,
    loans: Loans,
    pub lent_pieces: usize,
    part_bytes: usize,
    commands: VecDeque<Command>,
    next_message: usize,
    credit: HashMap<u32, Credit>,
    /// Offered messages by index, with the bytes queued so far.
    offered: BTreeMap<usize, usize>,
    pub counter_calls: u32,
    /// How many of each source's messages have begun.
    begun: HashMap<u32, usize>,
    /// Unfinished messages, by source and index.
    incoming: BTreeMap<(u32, usize), Incoming>,
    /// Accepts and releases that wait for the application to get round to them.
    matches: Vec<Header>,
    held_bytes: u64,
}

impl fmt::Display for Rank {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            number,
            next_message,
            offered,
            begun,
            departures,
            lent_pieces,
            counter_calls,
            ..
        } = self;
        let (commands, incoming) = (self.commands.len(), self.incoming.keys());
        write!(
            formatter,
            "rank {number}: sends {next_message} next, offers {offered:?}, has {commands} commands, "
        )?;
        write!(
            formatter,
            "{lent_pieces} pieces and {counter_calls} calls out; began {begun:?}, lacks {incoming:?}, "
        )?;
        write!(formatter, "knows of {} departures", departures.len())
    }
}

impl Rank {
    pub fn new(segment: &Segment, local: usize, script: &mut Script, rng: &mut Rng) -> Self {
        let counter_calls = if segment.node() == 0 { 0 } else { rng.u32(..3) };
        script.counter_calls += u64::from(counter_calls);
        let call = |call| (Header::request(Handler::CounterAdd, 0, call, 0, 1), &[][..], None);
        Self {
            number: segment.ranks()[local],
            node: segment.node() as usize,
            paused_until: Time::ZERO,
            left: None,
            lingers: rng.u8(..4) == 0,
            departures: HashMap::new(),
            segment: segment.clone(),
            ring: segment.writer(local, segment.daemon()),
            inbox: segment.inbox(local),
            send_pool: segment.send_pool(local),
            receive_pool: segment.receive_pool(local),
            loans: Loans::default(),
            lent_pieces: 0,
            part_bytes: [5 << 10, 40 << 10, PIECE_BYTES][rng.usize(..3)],
            commands: (0..counter_calls).map(call).collect(),
            next_message: 0,
            credit: HashMap::new(),
            offered: BTreeMap::new(),
            counter_calls,
            begun: HashMap::new(),
            incoming: BTreeMap::new(),
            matches: Vec::new(),
            held_bytes: 0,
        }
    }

    /// Whether all its data is in shared memory, and it expects no more.
    pub fn is_done(&self, script: &Script) -> bool {
        let has_all = |(source, indices): (&u32, &Vec<usize>)| {
            self.departures.contains_key(source) || self.begun.get(source) == Some(&indices.len())
        };
        self.next_message == script.messages[self.number as usize].len()
            && self.commands.is_empty()
            && self.offered.is_empty()
            && self.incoming.is_empty()
            && (self.counter_calls == 0 || self.departures.contains_key(&0))
            && script.expected[self.number as usize].iter().all(has_all)
    }

    /// Writes noise where its next command belongs.
    pub fn scribble(&mut self, rng: &mut Rng) {
        let mut noise = Header::default();
        rng.fill(bytemuck::bytes_of_mut(&mut noise));
        let header = if noise.inline_len() == 0 { noise } else { Header::default() };
        if self.ring.push(&header, &[]) {
            self.ring.notify(Kind::Data.urgency());
        }
    }

    /// Does a little, and says whether it did or could have.
    pub fn step(&mut self, script: &mut Script, rng: &mut Rng) -> bool {
        let mut moved = false;
        for _ in 0..rng.u8(1..64) {
            let Some(from) = self.inbox.next_ready() else { break };
            let event = self.inbox.reader(from).peek().unwrap().unwrap();
            let mut payload = Vec::new();
            self.inbox.reader(from).payload().append_to(&mut payload);
            self.inbox.reader(from).consume();
            if let Some(piece) = event.piece() {
                self.receive_pool
                    .piece(piece, event.payload_len())
                    .unwrap()
                    .append_to(&mut payload);
                self.commands.push_front((Header::piece_free(piece), &[], None));
            }
            self.take(&event, &payload, script);
            moved = true;
        }
        for _ in 0..rng.usize(..=self.matches.len().min(32)) {
            let command = self.matches.swap_remove(rng.usize(..self.matches.len()));
            self.make_match(command, script);
        }
        for _ in 0..rng.u8(1..64) {
            if self.commands.is_empty() {
                self.start_message(script, rng);
            }
            if !self.write_command(script, rng) {
                break;
            }
            moved = true;
        }
        moved || !self.matches.is_empty()
    }

    fn make_match(&mut self, command: Header, script: &mut Script) {
        if command.kind() == Some(Kind::Release) {
            self.held_bytes -= command.len;
        } else if let Some(incoming) =
            self.incoming.get_mut(&(command.peer, command.transfer as usize))
        {
            incoming.accepted = true;
            script.accepted_bytes += command.len as usize;
            script.peak_accepted_bytes = script.peak_accepted_bytes.max(script.accepted_bytes);
        }
        self.commands.push_back((command, &[], None));
    }

    fn credit(&mut self, peer: u32) -> &mut Credit {
        self.credit
            .entry(peer)
            .or_insert_with(|| Credit::initial(self.segment.placement(), self.number, peer))
    }

    fn start_message(&mut self, script: &Script, rng: &mut Rng) {
        let messages = &script.messages[self.number as usize];
        while messages
            .get(self.next_message)
            .is_some_and(|next| self.departures.contains_key(&next.destination))
        {
            self.next_message += 1;
        }
        let index = self.next_message;
        let Some(message) = messages.get(index) else { return };
        let (peer, length) = (message.destination, message.length as u64);
        let envelope = Envelope { tag: index as i32, ..Envelope::default() };
        let start = |kind| Header::message(kind, peer, &envelope, index as u32, length);
        let is_small = !message.synchronous && length <= script.shape.settings.eager_limit;
        let credit = self.credit(peer);
        if is_small && credit.bytes >= credit_cost(length) {
            credit.bytes -= credit_cost(length);
            if message.length <= self.part_bytes || rng.bool() {
                self.commands.push_back((start(Kind::Eager), message.bytes(), Some(index)));
            } else {
                self.commands.push_back((start(Kind::EagerStart), &[], None));
                self.queue_parts(Kind::More, peer, index, message.bytes(), true);
            }
        } else if credit.envelopes > 0 {
            credit.envelopes -= 1;
            self.commands.push_back((
                start(if is_small { Kind::SmallOffer } else { Kind::Offer }),
                &[],
                None,
            ));
            self.offered.insert(index, 0);
        } else {
            return;
        }
        self.next_message += 1;
    }

    fn queue_parts(
        &mut self,
        kind: Kind,
        peer: u32,
        index: usize,
        mut bytes: &'static [u8],
        ends: bool,
    ) {
        while let Some(part) =
            bytes.split_off(..bytes.len().min(self.part_bytes)).filter(|part| !part.is_empty())
        {
            let header = Header::new(kind, peer, index as u32, part.len() as u64);
            self.commands.push_back((
                header,
                part,
                Some(index).filter(|_| ends && bytes.is_empty()),
            ));
        }
    }

    fn write_command(&mut self, script: &mut Script, rng: &mut Rng) -> bool {
        let Some(&(header, payload, completes)) = self.commands.front() else { return false };
        let fits_inline = payload.len() <= self.ring.max_inline();
        let wants_piece = !fits_inline || (payload.len() > 500 && rng.u8(..8) > 0);
        if wants_piece && self.ring.reserve(0).is_none() {
            return false;
        }
        match wants_piece
            .then(|| self.loans.take(script.shape.node_of_rank[header.peer as usize]))
            .flatten()
        {
            Some(piece) => {
                self.send_pool.piece(piece, payload.len()).unwrap().write(payload);
                self.ring.commit(&header.with_piece(Some(piece)));
                self.lent_pieces += 1;
            }
            None if fits_inline && self.ring.push(&header, payload) => {}
            None => return false,
        }
        self.ring.notify(Kind::Data.urgency());
        script.committed.extend(completes.map(|index| (self.number, index)));
        self.commands.pop_front();
        true
    }

    fn take(&mut self, event: &Header, payload: &[u8], script: &mut Script) {
        let (kind, peer, index) = (event.kind().unwrap(), event.peer, event.transfer as usize);
        let is_arrival = !matches!(kind, Kind::PieceFree | Kind::Reply);
        assert!(
            !is_arrival || !self.departures.contains_key(&peer),
            "{kind:?} came behind the departure of {peer}"
        );
        match kind {
            Kind::Eager | Kind::EagerStart | Kind::Offer | Kind::SmallOffer => {
                let begun = self.begun.entry(peer).or_default();
                let expected = script.expected[self.number as usize]
                    .get(&peer)
                    .and_then(|order| order.get(*begun));
                assert_eq!(
                    Some(&(event.tag as usize)),
                    expected,
                    "a message from {peer} is lost, doubled or moved"
                );
                *begun += 1;
                assert_eq!(event.len as usize, script.messages[peer as usize][index].length);
                self.incoming
                    .insert((peer, index), Incoming { filled: 0, accepted: false, held: false });
                if matches!(kind, Kind::Offer | Kind::SmallOffer) {
                    self.matches.push(Header::new(Kind::Accept, peer, event.transfer, event.len));
                } else {
                    self.hold(peer, index, event.len, script);
                    self.fill(peer, index, payload, true, script);
                }
            }
            Kind::More => self.fill(peer, index, payload, true, script),
            Kind::Data => self.fill(peer, index, payload, false, script),
            Kind::Fetching => self.hold(peer, index, event.len, script),
            Kind::Received => self.finish(peer, index, script),
            Kind::ClearToSend => {
                let message = script.messages[self.number as usize][index];
                let queued = self.offered.get_mut(&index).expect("clear-to-send for no offer");
                let bytes = &message.bytes()[*queued..][..event.len as usize];
                *queued += bytes.len();
                let ends = *queued == message.length;
                self.queue_parts(Kind::Data, peer, index, bytes, ends);
                if ends {
                    self.offered.remove(&index);
                }
            }
            Kind::Credit => self.credit(peer).add(event.len, event.transfer),
            Kind::PieceFree => {
                self.loans.give_back(event.tag as usize).unwrap();
                self.lent_pieces -= 1;
            }
            Kind::Reply => {
                assert!(event.len < script.counter_calls, "an addition was made twice");
                assert!(
                    script.counter_values.insert(event.len),
                    "two additions saw the same value"
                );
                self.counter_calls -= 1;
            }
            Kind::Departed => self.take_departure(peer, event.departure(), script),
            _ => panic!("no event was expected of kind {kind:?}"),
        }
    }

    fn hold(&mut self, peer: u32, index: usize, length: u64, script: &Script) {
        self.incoming.get_mut(&(peer, index)).unwrap().held = true;
        self.held_bytes += credit_cost(length);
        assert!(
            self.held_bytes <= script.shape.settings.unmatched_budget,
            "the budget is exceeded"
        );
    }

    fn fill(
        &mut self,
        peer: u32,
        index: usize,
        payload: &[u8],
        is_eager: bool,
        script: &mut Script,
    ) {
        let incoming = self.incoming.get_mut(&(peer, index)).expect("data of no message");
        let bytes = script.messages[peer as usize][index].bytes();
        assert!(
            bytes[incoming.filled..].starts_with(payload),
            "message {index} from {peer} has wrong bytes"
        );
        incoming.filled += payload.len();
        if is_eager && incoming.filled == bytes.len() {
            self.finish(peer, index, script);
        }
    }

    fn finish(&mut self, peer: u32, index: usize, script: &mut Script) {
        let incoming = self.incoming.remove(&(peer, index)).expect("the end of no message");
        assert_eq!(incoming.filled, script.messages[peer as usize][index].length);
        script.accepted_bytes -= if incoming.accepted { incoming.filled } else { 0 };
        if incoming.held {
            self.matches.push(Header::new(
                Kind::Release,
                0,
                0,
                credit_cost(incoming.filled as u64),
            ));
        }
    }

    fn take_departure(&mut self, peer: u32, departure: Departure, script: &Script) {
        self.departures.insert(peer, departure);
        let order = script.expected[self.number as usize].get(&peer).map_or(&[][..], Vec::as_slice);
        let unfinished = self
            .incoming
            .extract_if((peer, 0)..(peer + 1, 0), |_, _| true)
            .map(|((_, index), _)| index);
        for index in
            unfinished.chain(order[self.begun.get(&peer).copied().unwrap_or(0)..].iter().copied())
        {
            let was_due =
                departure == Departure::Finished || script.committed.contains(&(peer, index));
            assert!(
                !was_due || script.crashed == Some(script.shape.node_of_rank[peer as usize]),
                "{peer} left early"
            );
        }
        let messages = &script.messages[self.number as usize];
        self.offered.retain(|&index, _| messages[index].destination != peer);
    }
}
