//! How the ranks of a file or a window learn each other's arguments and failures, so that all take the same path.
//!
//! A collective call on such an object is several collectives, none of which can finish on any rank before all have
//! begun it. Each has the call's fingerprint, so ranks that make different calls are found out as in any collective.

use std::sync::OnceLock;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::alarm::{decode_error, encode_error, is_disagreement};
use crate::call::Call;
use crate::protocol::fingerprint::{CallKind, Fingerprint};
use crate::{Comm, Error, Result};

/// Room for the value that a rank brings to an exchange. All records have one size, so that ranks in different calls
/// run the same algorithm, and meet each other's fingerprints.
const RECORD_BYTES: usize = 64;

pub(crate) struct Agreement {
    /// A duplicate, so that the object's messages never meet the user's.
    pub comm: Comm,
    /// The tags of the object's point-to-point messages.
    tags: &'static [i32],
    /// Why this rank makes no more collectives on the object.
    failure: OnceLock<Error>,
}

impl Agreement {
    pub fn new(comm: Comm, tags: &'static [i32]) -> Self {
        Self { comm, tags, failure: OnceLock::new() }
    }

    /// Whether this is the rank that acts for all.
    pub fn leads(&self) -> bool {
        self.comm.rank() == 0
    }

    /// Runs one collective. All go through here, so that a caller may return at the first error.
    pub fn collective<T>(&self, run: impl FnOnce(&Comm) -> Result<T>) -> Result<T> {
        self.check_usable()?;
        run(&self.comm).inspect_err(|error| {
            if !is_disagreement(error) {
                self.give_up(error);
            }
        })
    }

    /// Fails all further collectives on every rank, and keeps other ranks from waiting to send to this one.
    pub fn give_up(&self, error: &Error) {
        if self.failure.set(error.clone()).is_ok() {
            self.comm.give_up_next_collective(error, self.tags);
        }
    }

    pub fn check_usable(&self) -> Result<()> {
        self.failure.get().cloned().map_or(Ok(()), Err)
    }

    /// Gives every rank the value of every rank, or else the error of the first rank that brought one.
    pub fn exchange<T: Serialize + DeserializeOwned>(
        &self,
        step: Fingerprint,
        mine: Result<T>,
        call: Call,
    ) -> Result<Vec<T>> {
        let mut record = [0u8; RECORD_BYTES];
        postcard::to_slice(&mine.as_ref().ok(), &mut record).expect("a value fits its record");
        let records = self.collective(|comm| comm.allgather_records(record, step, call))?;
        let value = |record: &[u8; RECORD_BYTES]| postcard::from_bytes::<Option<T>>(record).ok()?;
        let values: Vec<T> = records.iter().map_while(value).collect();
        if values.len() == records.len() {
            return Ok(values);
        }
        let culprit = values.len();
        let kind = step.kind().expect("the fingerprint was made from a kind");
        let mine = mine.err().as_ref().map(encode_error).unwrap_or_default();
        let error =
            decode_error(&self.collective(|comm| comm.share_blob(mine, culprit, kind, call))?);
        let world_rank = self.comm.group().world_rank(culprit);
        let (name, node) = (kind.name(), self.comm.node_name(world_rank));
        let message = format!("{name} failed on rank {world_rank} (node {node}): {error}");
        Err(Error::new(error.kind(), message).blaming(error.world_rank().unwrap_or(world_rank)))
    }

    /// A barrier that fails everywhere if any rank brings an error, and otherwise passes this rank's value through.
    pub fn confirm<T>(&self, step: Fingerprint, mine: Result<T>, call: Call) -> Result<T> {
        self.exchange(step, mine.as_ref().map(drop).map_err(Error::clone), call)?;
        mine
    }

    /// Runs `act` on rank 0, and gives every rank its result.
    pub fn on_leader<T: Default + Serialize + DeserializeOwned>(
        &self,
        kind: CallKind,
        call: Call,
        act: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let mine = if self.leads() { act() } else { Ok(T::default()) };
        Ok(self.exchange(Fingerprint::of(kind), mine, call)?.swap_remove(0))
    }
}
