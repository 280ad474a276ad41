//! The target's side: it serves each peer's requests in the order in which they were sent, and checks every one
//! against the memory that it exposes.

use rankwire_device::Segment;
use rankwire_device::limits::MAX_BATCH_BYTES;

use super::Windows;
use super::atomic::Accumulator;
use super::exposed::{Exposed, Place};
use super::wire::{self, Blocks, Notice, Record, Refusal, Verb};
use crate::buffer::{Element, Footprint, HeldBuffer, Region};
use crate::error::Result;
use crate::group::Group;
use crate::protocol::{Mode, OperationId, Owner, Protocol, Sink};
use crate::transport::Endpoint;

/// The answer to a batch, as far as it is known.
#[derive(Default)]
struct Answer {
    fetched: Vec<u8>,
    refusals: Vec<Refusal>,
    /// The number of the access that is being served.
    index: usize,
}

impl Answer {
    fn refuse(&mut self, window: u64, blocks: &Footprint) {
        let (index, start, bytes) = (self.index, blocks.span().start, blocks.size());
        self.refusals.push(Refusal { index, window, start, bytes });
    }

    /// Room for fetched bytes, which stay zero if the access is refused. `None` if no origin would ask for so many.
    fn extend(&mut self, bytes: usize) -> Option<Region> {
        let start = self.fetched.len();
        self.fetched.resize(start.checked_add(bytes).filter(|&end| end <= MAX_BATCH_BYTES)?, 0);
        Some(Region::of_mut(&mut self.fetched[start..]))
    }

    fn send(self, endpoint: &mut Endpoint, origin: u32) -> Result<()> {
        let mut bytes = self.fetched;
        self.refusals.iter().for_each(|refusal| wire::append(&mut bytes, refusal));
        wire::send_bytes(endpoint, origin, wire::ANSWER, bytes)
    }
}

/// A batch that is served, but for the bulk access at its end.
struct BulkAccess {
    window: u64,
    blocks: Footprint,
    answer: Answer,
}

enum Served {
    Whole(Answer),
    UpToPut(BulkAccess),
    UpToGet(BulkAccess),
}

/// The requests of one origin.
#[derive(Default)]
pub(super) struct Inbound {
    /// The receive of the request whose turn it is.
    receive: Option<OperationId>,
    /// The put whose data is that request, or the next.
    bulk_put: Option<BulkAccess>,
    /// The sends of bulk gets, behind the windows and the blocks that they read.
    bulk_gets: Vec<(u64, Footprint, OperationId)>,
}

impl Inbound {
    pub fn is_receiving(&self) -> bool {
        self.receive.is_some()
    }

    /// Ends the bulk transfers' use of the memory of a window that is not `exposed` any more.
    fn let_go_of(&mut self, protocol: &mut Protocol, window: u64, exposed: Option<&Exposed>) {
        let is_withdrawn = |used: u64, blocks: &Footprint| {
            used == window && exposed.and_then(|it| it.place(blocks)).is_none()
        };
        for (.., id) in
            self.bulk_gets.extract_if(.., |(used, blocks, _)| is_withdrawn(*used, blocks))
        {
            protocol.abandon(id);
        }
        if let (Some(put), Some(id)) = (&mut self.bulk_put, self.receive)
            && is_withdrawn(put.window, &put.blocks)
            && !protocol.operations.is_complete(id)
        {
            protocol.return_buffer(id);
            put.answer.refuse(window, &put.blocks);
        }
    }
}

impl Windows {
    /// Follows whatever makes a window expose less.
    pub fn let_go_of_withdrawn(&mut self, protocol: &mut Protocol, window: u64, origins: &Group) {
        let exposed = self.table.get(&window).map(|state| &state.registration.exposed);
        for origin in origins.world_ranks() {
            if let Some(peer) = self.peers.get_mut(origin as u32) {
                peer.inbound.let_go_of(protocol, window, exposed);
            }
        }
    }

    pub(super) fn serve(&mut self, endpoint: &mut Endpoint, origin: u32) -> Result<()> {
        let operations = &mut endpoint.protocol.operations;
        let bulk_gets = &mut self.peer(origin).inbound.bulk_gets;
        bulk_gets
            .retain(|&(.., id)| operations.is_complete(id).then(|| operations.take(id)).is_none());
        while let Some(id) = self.receive_request(&mut endpoint.protocol, origin)? {
            let (operations, inbound) =
                (&mut endpoint.protocol.operations, &mut self.peer(origin).inbound);
            if !operations.is_complete(id) {
                operations.set_owner(id, Owner::Windows(origin));
                break;
            }
            let (request, bulk_put) = (operations.take_bytes(id), inbound.bulk_put.take());
            inbound.receive = None;
            match (operations.take(id).into_result(), bulk_put) {
                // The origin has left in the middle of its message.
                (Err(_), _) if endpoint.protocol.is_gone(origin) => {}
                // The data of a put that is refused does not fit the empty buffer that it is given.
                (_, Some(put)) => put.answer.send(endpoint, origin)?,
                (Err(error), None) => return Err(error),
                (Ok(status), None) if status.tag == wire::NOTICE.tag => {
                    self.handle_notice(endpoint, origin, &request)?
                }
                (Ok(_), None) => self.handle_batch(endpoint, origin, &request)?,
            }
        }
        Ok(())
    }

    /// The receive of the origin's oldest request, which is started if need be.
    fn receive_request(
        &mut self,
        protocol: &mut Protocol,
        origin: u32,
    ) -> Result<Option<OperationId>> {
        let inbound = &mut self.peers.get_or_insert_with(origin, Default::default).inbound;
        if inbound.receive.is_some() {
            return Ok(inbound.receive);
        }
        let Some((message, arrival)) = protocol.receiver.take_window_request(origin) else {
            return Ok(None);
        };
        protocol.receiver.uncount(origin, arrival.len);
        let sink = match (&mut inbound.bulk_put, arrival.envelope == wire::PUT_DATA) {
            (None, false) if arrival.len <= MAX_BATCH_BYTES as u64 => Sink::growing(),
            (Some(put), true) if arrival.len == put.blocks.size() as u64 => {
                let state = self.table.get(&put.window);
                match state.and_then(|state| state.registration.exposed.place(&put.blocks)) {
                    Some(place) => Sink::plain(hold(&place), Element::BYTES),
                    None => {
                        put.answer.refuse(put.window, &put.blocks);
                        Sink::plain(HeldBuffer::nothing(), Element::BYTES)
                    }
                }
            }
            // The batch that this data belongs to did not arrive whole.
            _ if protocol.is_gone(origin) => Sink::plain(HeldBuffer::nothing(), Element::BYTES),
            _ => return Err(wire::malformed(origin)),
        };
        inbound.receive = Some(protocol.receive_claimed(message, sink)?);
        Ok(inbound.receive)
    }

    fn handle_notice(&mut self, endpoint: &mut Endpoint, peer: u32, bytes: &[u8]) -> Result<()> {
        let (window, notice) = postcard::from_bytes(bytes).map_err(|_| wire::malformed(peer))?;
        match notice {
            Notice::Lock { kind, waits } => {
                self.handle_lock(endpoint, (window, peer), kind, waits)?
            }
            Notice::NoSuchLock => self.fail_lock_request(endpoint, (window, peer)),
            Notice::Unlock => self.forget_locks_of(endpoint, window, peer)?,
            Notice::Unlocked => self.grant_locks(endpoint, window)?,
            Notice::Signal { signal, value } => {
                self.handle_signal(endpoint, (window, peer), signal, value)
            }
            Notice::Dropped => self.handle_dropped(endpoint, (window, peer))?,
            Notice::Retire => self.retire(endpoint, window),
        }
        Ok(())
    }

    fn handle_batch(&mut self, endpoint: &mut Endpoint, origin: u32, batch: &[u8]) -> Result<()> {
        let owner = (endpoint.segment(), endpoint.protocol.peers().own());
        match self.apply_batch(owner, batch).ok_or_else(|| wire::malformed(origin))? {
            Served::Whole(answer) => answer.send(endpoint, origin),
            Served::UpToPut(put) => {
                self.peer(origin).inbound.bulk_put = Some(put);
                Ok(())
            }
            Served::UpToGet(BulkAccess { window, blocks, mut answer }) => {
                let data = self.place(window, &blocks, &mut answer);
                let data = data.as_ref().map_or_else(HeldBuffer::nothing, hold);
                let send = wire::send(endpoint, origin, wire::GET_DATA, data, Mode::Standard)?;
                self.peer(origin).inbound.bulk_gets.extend(send.map(|id| (window, blocks, id)));
                answer.send(endpoint, origin)
            }
        }
    }

    /// Where an access goes. If that is not all exposed, the access is refused.
    fn place<'a>(
        &self,
        window: u64,
        blocks: &'a Footprint,
        answer: &mut Answer,
    ) -> Option<Place<'a>> {
        let place = self.table.get(&window).and_then(|it| it.registration.exposed.place(blocks));
        if place.is_none() {
            answer.refuse(window, blocks);
        }
        place
    }

    /// `None` if the batch is malformed.
    fn apply_batch(&self, owner: (&Segment, u32), mut batch: &[u8]) -> Option<Served> {
        let mut answer = Answer::default();
        while !batch.is_empty() {
            let (Record { window, verb, blocks }, rest) = postcard::take_from_bytes(batch).ok()?;
            batch = rest;
            let blocks = match blocks {
                Blocks::Run { start, len } => Footprint::checked_run(start, len)?,
                Blocks::Scattered(len) => Footprint::decode(batch.split_off(..len)?)?,
            };
            let bytes = blocks.size();
            match verb {
                Verb::BulkPut | Verb::BulkGet if !batch.is_empty() => return None,
                Verb::BulkPut => {
                    return Some(Served::UpToPut(BulkAccess { window, blocks, answer }));
                }
                Verb::BulkGet => {
                    return Some(Served::UpToGet(BulkAccess { window, blocks, answer }));
                }
                _ if bytes > MAX_BATCH_BYTES => return None,
                Verb::Put => {
                    let data = batch.split_off(..bytes)?;
                    if let Some(place) = self.place(window, &blocks, &mut answer) {
                        hold(&place).copy_in_bytes(data);
                    }
                }
                Verb::Get => {
                    let result = answer.extend(bytes)?;
                    if let Some(place) = self.place(window, &blocks, &mut answer) {
                        // SAFETY: the place is exposed memory, and the result is room in the answer.
                        unsafe { place.region().copy_to(&result) };
                    }
                }
                Verb::Accumulate { update, fetches } => {
                    let operand = Region::of(batch.split_off(..update.operand_bytes(bytes)?)?);
                    let result = if fetches { Some(answer.extend(bytes)?) } else { None };
                    if let Some(place) = self.place(window, &blocks, &mut answer) {
                        let resolver = self.table[&window].registration.resolver;
                        let accumulator = Accumulator::new(update, resolver)?;
                        // SAFETY: as for a get, and the operand is as long as the update needs.
                        unsafe { accumulator.apply(&place, &operand, result.as_ref(), owner) };
                    }
                }
            }
            answer.index += 1;
        }
        Some(Served::Whole(answer))
    }
}

/// Exposed memory as the buffer of a copy or a transfer. A transfer must be known to [`Inbound::let_go_of`].
fn hold(place: &Place<'_>) -> HeldBuffer {
    // SAFETY: exposed memory is valid until it is withdrawn, which takes it away from every transfer. Other ranks
    // may use it meanwhile, but nothing makes a reference to it, so that only decides which bytes are copied.
    unsafe { HeldBuffer::new(place.region()) }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use rankwire_device::{JobShape, Settings};

    use super::*;
    use crate::access::{Action, NodeMemory, Registration, Update, resolve_number};
    use crate::buffer::{Number, Operator};

    /// The middle third of the memory is exposed, as window 0.
    const THIRD: usize = 64;

    /// Gives the memory after the batch, and the number of refusals unless the batch is malformed.
    fn serve(batch: &[u8]) -> ([u8; 3 * THIRD], Option<usize>) {
        let (node_of_rank, node_names) = (vec![0], vec!["a".to_owned()]);
        let shape = JobShape {
            id: uuid::Uuid::nil(),
            node_of_rank,
            node_names,
            settings: Settings::default(),
        };
        let (segment, mut memory) = (Segment::create(&shape, 0).unwrap(), [0u8; 3 * THIRD]);
        let offset = NodeMemory::reserve(&segment, 8).unwrap();
        let registration = Registration {
            group: Group::world(1),
            exposed: Exposed::Fixed(Region::of_mut(&mut memory[THIRD..2 * THIRD])),
            resolver: resolve_number,
            lock_words: Default::default(),
            is_served: true,
            has_epochs: false,
            _memory: Arc::new(NodeMemory::map(&segment, offset, 8).unwrap()),
        };
        let mut windows = Windows::default();
        windows.register(&mut Endpoint::new(&segment, 0, true), 0, registration);
        let refusals = match windows.apply_batch((&segment, 0), batch) {
            Some(Served::Whole(answer)) => Some(answer.refusals.len()),
            _ => None,
        };
        (memory, refusals)
    }

    fn batch_of(window: u64, verb: Verb, start: isize, len: usize) -> Vec<u8> {
        let mut batch = Vec::new();
        wire::append(&mut batch, &Record { window, verb, blocks: Blocks::Run { start, len } });
        batch.resize(batch.len() + len, 1);
        batch
    }

    fn writing_verb() -> impl Strategy<Value = Verb> {
        let accumulate = |action| Verb::Accumulate {
            update: Update { action, item_bytes: 4, prefers_lock: false },
            fetches: true,
        };
        let actions =
            [Action::Add, Action::Replace, Action::Reduce(Operator::Max, Number::U32 as u8)];
        prop::sample::select([&[Verb::Put][..], &actions.map(accumulate)].concat())
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn an_access_is_applied_whole_or_refused_whole(
            verb in writing_verb(), window in 0..2u64, start in -20..80isize, items in 1..8usize,
        ) {
            let (len, mut expected) = (4 * items, [0; 3 * THIRD]);
            let is_inside = window == 0 && start >= 0 && start as usize + len <= THIRD;
            if is_inside {
                expected[THIRD + start as usize..][..len].fill(1);
            }
            let refusals = Some(usize::from(!is_inside));
            prop_assert_eq!(serve(&batch_of(window, verb, start, len)), (expected, refusals));
        }

        #[test]
        fn a_damaged_batch_touches_nothing_that_is_not_exposed(
            verb in writing_verb(), damage in prop::collection::vec((0..12usize, any::<u8>()), 1..4),
        ) {
            let mut batch = batch_of(0, verb, 40, 24);
            damage.into_iter().for_each(|(at, byte)| batch[at] = byte);
            let (memory, _) = serve(&batch);
            prop_assert!(memory[..THIRD].iter().chain(&memory[2 * THIRD..]).all(|&byte| byte == 0));
        }
    }
}
