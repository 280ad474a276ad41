//! Counters in a rank's shared memory, to which any rank can add without that rank's help.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::SeqCst;

use rankwire_device::limits::COUNTERS_PER_RANK;
use rankwire_device::{Envelope, Header, Kind};

use super::operation::{Owner, Stage};
use super::{Engine, State};
use crate::buffer::HeldBuffer;
use crate::raw::Call;
use crate::{Error, ErrorKind, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub struct Counter {
    /// A world rank.
    owner: u32,
    index: u32,
}

impl Counter {
    /// The form in which it is passed to other ranks.
    pub fn to_word(self) -> u64 {
        u64::from(self.owner) << 32 | u64::from(self.index)
    }

    pub fn from_word(word: u64) -> Self {
        Self { owner: (word >> 32) as u32, index: word as u32 }
    }
}

impl Engine {
    /// A counter of this rank's, at zero.
    pub fn counter_open(&self) -> Result<Counter> {
        let mut state = self.enter()?;
        if state.counters.len() == COUNTERS_PER_RANK {
            let message = format!(
                "rank {} has {COUNTERS_PER_RANK} files open, which is the limit",
                self.rank
            );
            return Err(Error::new(ErrorKind::LimitExceeded, message));
        }
        let counter = Counter { owner: self.rank, index: state.counters.insert(()) as u32 };
        self.word_of(counter)?.store(0, SeqCst);
        Ok(counter)
    }

    /// Does nothing on a rank other than the owner.
    pub fn counter_close(&self, counter: Counter) {
        if let Ok(mut state) = self.enter()
            && counter.owner == self.rank
        {
            state.counters.try_remove(counter.index as usize);
        }
    }

    /// Adds, and gives the value before.
    pub fn counter_add(&self, counter: Counter, amount: i64, call: Call) -> Result<i64> {
        let mut state = self.enter()?;
        state.check_open()?;
        if state.is_neighbour(counter.owner) {
            return Ok(self.word_of(counter)?.fetch_add(amount as u64, SeqCst) as i64);
        }
        let (id, _) = state.begin(
            Stage::Counting,
            Owner::Caller,
            counter.owner,
            Envelope::default(),
            HeldBuffer::nothing(),
        );
        if state.dead.contains(&counter.owner) {
            state.check_peer(id);
        } else {
            let command = Header::new(Kind::CounterAdd, counter.owner, id, amount as u64);
            state.uplink.command(command.with_tag(counter.index as i32));
        }
        Ok(state.finish_blocking(id, call)?.bytes as i64)
    }

    fn word_of(&self, counter: Counter) -> Result<&AtomicU64> {
        let word = self
            .segment
            .counter(self.placement().local_index(counter.owner), counter.index as usize);
        word.ok_or_else(|| Error::new(ErrorKind::InvalidArgument, "a counter that no rank opened"))
    }
}

impl State {
    pub(super) fn on_counter_value(&mut self, event: &Header) {
        // The operation is gone if the counter's owner died while the answer was on its way.
        let operation = self.operations.get(event.transfer as usize);
        if operation.is_some_and(|operation| {
            operation.stage == Stage::Counting && operation.peer == event.peer
        }) {
            self.conclude(event.transfer, Ok(event.len));
        }
    }
}
