//! The accesses that share one message, as their origin keeps them until they are answered.

use std::collections::VecDeque;

use rankwire_device::Span;

use super::update::Update;
use super::wire::{self, Blocks, Record, Refusal, Verb};
use crate::buffer::{Footprint, HeldBuffer};
use crate::error::Result;
use crate::protocol::{OperationId, Protocol};

/// An access, or a piece of a long one. Results and bulk data are held until the answer comes, and the rest is copied.
pub(crate) enum Piece {
    Put(HeldBuffer),
    Get(HeldBuffer),
    BulkPut(HeldBuffer),
    BulkGet(HeldBuffer),
    Accumulate { update: Update, operand: HeldBuffer, result: Option<HeldBuffer> },
}

/// What is to be done once a batch is answered.
pub(super) enum Sequel {
    /// Completes a wait, with the failure of any access to this window.
    Report {
        window: u64,
        id: OperationId,
        is_request: bool,
    },
    /// Completes a wait, and leaves any failure for a later one.
    Wake(OperationId),
    Unlock(u64),
    Complete(u64),
}

#[derive(Default)]
pub(super) struct Batch {
    pub records: Vec<u8>,
    /// Where the fetched bytes go, in order.
    pub results: Vec<HeldBuffer>,
    pub result_bytes: usize,
    pub windows: Vec<u64>,
    accesses: usize,
    /// Each with the number of the batch's accesses that came before it.
    pub sequels: Vec<(usize, Sequel)>,
}

pub(super) struct SentBatch {
    pub batch: Batch,
    /// What it counts for against [`MAX_OPEN_BATCH_BYTES`].
    pub bytes: usize,
    /// The transfer of its bulk data, and whether that is a get's.
    pub bulk: Option<(OperationId, bool)>,
    pub answer: OperationId,
}

impl Batch {
    /// Gives a bulk access back, whose data must follow the batch.
    pub fn add(&mut self, window: u64, blocks: &Footprint, piece: Piece) -> Option<Piece> {
        let verb = match piece {
            Piece::Put(_) => Verb::Put,
            Piece::Get(_) => Verb::Get,
            Piece::BulkPut(_) => Verb::BulkPut,
            Piece::BulkGet(_) => Verb::BulkGet,
            Piece::Accumulate { update, ref result, .. } => {
                Verb::Accumulate { update, fetches: result.is_some() }
            }
        };
        self.add_record(window, verb, blocks);
        match piece {
            Piece::Put(data) => self.add_data(&data),
            Piece::Get(result) => self.add_result(result),
            Piece::Accumulate { operand, result, .. } => {
                self.add_data(&operand);
                result.into_iter().for_each(|result| self.add_result(result));
            }
            Piece::BulkPut(_) | Piece::BulkGet(_) => return Some(piece),
        }
        None
    }

    fn add_record(&mut self, window: u64, verb: Verb, blocks: &Footprint) {
        let (blocks, encoded) = match blocks.as_run() {
            Some(start) => (Blocks::Run { start, len: blocks.size() }, Vec::new()),
            None => {
                let encoded = blocks.encode();
                (Blocks::Scattered(encoded.len()), encoded)
            }
        };
        // One allocation then serves for a record and a few items.
        self.records.reserve(96);
        wire::append(&mut self.records, &Record { window, verb, blocks });
        self.records.extend(encoded);
        self.accesses += 1;
    }

    pub fn add_sequel(&mut self, sequel: Sequel) {
        self.sequels.push((self.accesses, sequel));
    }

    fn add_data(&mut self, data: &HeldBuffer) {
        let start = self.records.len();
        self.records.resize(start + data.len(), 0);
        data.copy_out(0, Span::of(&mut self.records[start..]));
    }

    fn add_result(&mut self, result: HeldBuffer) {
        self.result_bytes += result.len();
        self.results.push(result);
    }

    /// Stores what was fetched, and gives the refusals. `None` if the answer is malformed.
    pub fn deliver(&mut self, mut answer: Vec<u8>) -> Option<VecDeque<Refusal>> {
        let (fetched, rest) = answer.split_at_mut_checked(self.result_bytes)?;
        let (fetched, mut rest, mut at) = (Span::of(fetched), &*rest, 0);
        for result in &mut self.results {
            result.copy_in(0, fetched.slice(at, result.len()));
            at += result.len();
        }
        let mut refusals = VecDeque::new();
        while !rest.is_empty() {
            let (refusal, after) = postcard::take_from_bytes(rest).ok()?;
            refusals.push_back(refusal);
            rest = after;
        }
        Some(refusals)
    }
}

impl SentBatch {
    pub fn is_answered(&self, protocol: &Protocol) -> bool {
        protocol.operations.is_complete(self.answer)
            && self.bulk.is_none_or(|(id, _)| protocol.operations.is_complete(id))
    }

    /// Frees the transfers of a batch that is answered, and gives the answer.
    pub fn finish(&self, protocol: &mut Protocol, target: u32) -> Result<Vec<u8>> {
        let mut answer = Ok(protocol.operations.take_bytes(self.answer));
        for (id, is_receive) in [(self.answer, true)].into_iter().chain(self.bulk) {
            match protocol.operations.take(id).into_result() {
                Ok(status) if is_receive => protocol.receiver.uncount(target, status.bytes as u64),
                Ok(_) => {}
                Err(error) => answer = Err(error),
            }
        }
        answer
    }
}
