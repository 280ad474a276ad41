//! Collectives on serde values and on bytes whose sizes only the senders know.
//!
//! Each value is one message, so its size costs no step. A value that cannot be serialised travels
//! as the reason why, and the collective runs to its end like any other.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::plan::Planner;
use super::schedule::{Action, Payload};
use crate::protocol::fingerprint::{Fingerprint, Kind};
use crate::raw::Call;
use crate::{Comm, Error, ErrorKind, Result};

/// The last byte of a sealed value says what the others are.
const VALUE: u8 = 0;
const REASON: u8 = 1;
/// Up to this many ranks, an allgather sends every value straight to every rank.
const DIRECT_RANKS: usize = 4;

pub(super) fn seal<T: Serialize + ?Sized>(value: &T) -> Vec<u8> {
    let (mut bytes, mark) = match crate::codec::encode(value) {
        Ok(bytes) => (bytes, VALUE),
        Err(reason) => (reason.into_bytes(), REASON),
    };
    bytes.push(mark);
    bytes
}

/// Where a sealed value came from, for errors.
#[derive(Clone, Copy)]
pub(super) struct Origin<'a> {
    pub comm: &'a Comm,
    pub call: &'static str,
    pub rank: usize,
}

impl Origin<'_> {
    /// The serialised value, unless its sender failed to make it.
    pub fn check(self, sealed: &[u8]) -> Result<&[u8]> {
        match sealed.split_last() {
            Some((&VALUE, bytes)) => Ok(bytes),
            other => {
                let reason = String::from_utf8_lossy(other.map_or(&[], |(_, reason)| reason));
                Err(self.blame(format!("could not be serialised: {reason}")))
            }
        }
    }

    pub fn open<T: DeserializeOwned>(self, sealed: &[u8]) -> Result<T> {
        crate::codec::decode(self.check(sealed)?).map_err(|reason| {
            self.blame(format!(
                "could not be deserialised as {}: {reason}",
                std::any::type_name::<T>()
            ))
        })
    }

    fn blame(self, problem: String) -> Error {
        let message = format!("{}: the value from rank {} {problem}", self.call, self.rank);
        Error::new(ErrorKind::Serialization, message)
            .blaming(self.comm.group().world_rank(self.rank))
    }
}

/// # Object collectives
///
/// These move any serde type, and the ranks need not know the sizes. Results are indexed by rank,
/// and include the caller's own value.
///
/// If a value cannot be serialised or deserialised, every rank that needed it gets an error that
/// names its sender, and the communicator stays usable.
///
/// The format, [postcard](https://docs.rs/postcard), does not describe itself. It cannot carry
/// `#[serde(flatten)]`, `#[serde(untagged)]`, `#[serde(tag = "...")]`, `skip_serializing_if`, or
/// types that call `deserialize_any`, such as `serde_json::Value`.
impl Comm {
    /// Returns the root's `value` on every rank. Other ranks pass `None`.
    #[track_caller]
    pub fn bcast_object<T: Serialize + DeserializeOwned>(
        &self,
        value: Option<&T>,
        root: usize,
    ) -> Result<T> {
        let call = Call::here("bcast_object");
        let sealed =
            if self.rank() == root { seal(at_root(value, "value", call)?) } else { Vec::new() };
        self.origin(call, root).open(&self.bcast_blob(sealed, root, Kind::BcastObject, call)?)
    }

    /// Returns every rank's `value` at the root, and `None` elsewhere.
    #[track_caller]
    pub fn gather_object<T: Serialize + DeserializeOwned>(
        &self,
        value: &T,
        root: usize,
    ) -> Result<Option<Vec<T>>> {
        let call = Call::here("gather_object");
        let mine = seal(value);
        let sent = self.origin(call, self.rank()).check(&mine).map(drop);
        let all = self.run_on_blobs(call, |planner| {
            planner.check_rank("root", root, self.size())?;
            planner.gather_blobs(mine, root);
            Ok(Fingerprint::of(Kind::GatherObject).root(root))
        })?;
        sent?;
        (self.rank() == root)
            .then(|| self.open_each(all.iter().map(Vec::as_slice), call))
            .transpose()
    }

    /// Returns the root's `values[r]` on rank `r`. Other ranks pass `None`.
    #[track_caller]
    pub fn scatter_object<T: Serialize + DeserializeOwned>(
        &self,
        values: Option<&[T]>,
        root: usize,
    ) -> Result<T> {
        let call = Call::here("scatter_object");
        let is_root = self.rank() == root;
        let sealed = if is_root {
            self.seal_each(at_root(values, "values", call)?, call)?
        } else {
            vec![Vec::new()]
        };
        let blobs = self.run_on_blobs(call, |planner| {
            planner.check_rank("root", root, self.size())?;
            let team = planner.placement.everybody();
            planner.s.blobs = sealed;
            if is_root {
                team.others()
                    .for_each(|rank| _ = planner.s.send(team.peer(rank), Payload::Blob(rank)));
            } else {
                planner.s.recv(team.peer(root), Payload::Blob(0));
            }
            Ok(Fingerprint::of(Kind::ScatterObject).root(root))
        })?;
        let origin = self.origin(call, root);
        blobs.iter().try_for_each(|blob| origin.check(blob).map(drop))?;
        origin.open(&blobs[if is_root { root } else { 0 }])
    }

    /// Returns every rank's `value` on every rank.
    #[track_caller]
    pub fn allgather_object<T: Serialize + DeserializeOwned>(&self, value: &T) -> Result<Vec<T>> {
        let call = Call::here("allgather_object");
        let (mine, is_direct) = (seal(value), self.size() <= DIRECT_RANKS);
        let blobs = self.run_on_blobs(call, |planner| {
            if is_direct {
                planner.s.blobs = vec![Vec::new(); self.size()];
                planner.s.blobs[self.rank()] = mine;
                planner.exchange_blobs(|_| self.rank());
            } else {
                planner.gather_blobs(mine, 0);
                planner.s.wait_all();
                planner.s.steps.push(Action::Bundle);
                planner.bcast(0, Payload::Blob(0));
            }
            Ok(Fingerprint::of(Kind::AllgatherObject))
        })?;
        if is_direct {
            self.open_each(blobs.iter().map(Vec::as_slice), call)
        } else {
            self.open_each(unbundle(&blobs[0]), call)
        }
    }

    /// Sends `values[r]` to rank `r`, and returns what each rank sent to this one.
    #[track_caller]
    pub fn alltoall_object<T: Serialize + DeserializeOwned>(&self, values: &[T]) -> Result<Vec<T>> {
        let call = Call::here("alltoall_object");
        let sealed = self.seal_each(values, call)?;
        let sent =
            sealed.iter().try_for_each(|blob| self.origin(call, self.rank()).check(blob).map(drop));
        let received = self.alltoall_blobs(sealed, Kind::AlltoallObject, call)?;
        sent?;
        self.open_each(received.iter().map(Vec::as_slice), call)
    }

    /// Sends `blocks[r]`, of any length, to rank `r`, and returns what each rank sent to this one.
    #[track_caller]
    pub fn alltoall_bytes(&self, blocks: Vec<Vec<u8>>) -> Result<Vec<Vec<u8>>> {
        let call = Call::here("alltoall_bytes");
        self.check_one_each("blocks", blocks.len(), call)?;
        self.alltoall_blobs(blocks, Kind::AlltoallBytes, call)
    }

    pub(super) fn bcast_blob(
        &self,
        blob: Vec<u8>,
        root: usize,
        kind: Kind,
        call: Call,
    ) -> Result<Vec<u8>> {
        let mut blobs = self.run_on_blobs(call, |planner| {
            planner.check_rank("root", root, self.size())?;
            planner.s.blobs = vec![blob];
            planner.bcast(root, Payload::Blob(0));
            Ok(Fingerprint::of(kind).root(root))
        })?;
        Ok(blobs.swap_remove(0))
    }

    fn alltoall_blobs(
        &self,
        outgoing: Vec<Vec<u8>>,
        kind: Kind,
        call: Call,
    ) -> Result<Vec<Vec<u8>>> {
        let (me, size) = (self.rank(), self.size());
        let mut blobs = self.run_on_blobs(call, |planner| {
            planner.s.blobs = vec![Vec::new(); size];
            planner.s.blobs.extend(outgoing);
            planner.s.blobs.swap(me, size + me);
            planner.exchange_blobs(|rank| size + rank);
            Ok(Fingerprint::of(kind))
        })?;
        blobs.truncate(size);
        Ok(blobs)
    }

    pub(super) fn origin(&self, call: Call, rank: usize) -> Origin<'_> {
        Origin { comm: self, call: call.name, rank }
    }

    fn seal_each<T: Serialize>(&self, values: &[T], call: Call) -> Result<Vec<Vec<u8>>> {
        self.check_one_each("values", values.len(), call)?;
        Ok(values.iter().map(seal).collect())
    }

    fn open_each<'a, T: DeserializeOwned>(
        &self,
        sealed: impl Iterator<Item = &'a [u8]>,
        call: Call,
    ) -> Result<Vec<T>> {
        sealed.enumerate().map(|(rank, sealed)| self.origin(call, rank).open(sealed)).collect()
    }

    fn check_one_each(&self, name: &str, entries: usize, call: Call) -> Result<()> {
        if entries == self.size() {
            return Ok(());
        }
        let message =
            format!("{}: {name} has {entries} entries for {} ranks", call.name, self.size());
        Err(Error::new(ErrorKind::InvalidCount, message))
    }
}

fn at_root<T>(argument: Option<T>, name: &str, call: Call) -> Result<T> {
    argument.ok_or_else(|| {
        Error::new(ErrorKind::InvalidArgument, format!("{}: {name} is None at the root", call.name))
    })
}

impl Planner<'_> {
    /// Leaves the root with one blob for each rank.
    fn gather_blobs(&mut self, mine: Vec<u8>, root: usize) {
        let team = self.placement.everybody();
        if team.me == root {
            self.s.blobs = vec![Vec::new(); team.size()];
            self.s.blobs[root] = mine;
            team.others().for_each(|rank| _ = self.s.recv(team.peer(rank), Payload::Blob(rank)));
        } else {
            self.s.blobs = vec![mine];
            self.s.send(team.peer(root), Payload::Blob(0));
        }
    }

    /// Sends each other rank `r` the blob `outgoing(r)`, and receives blob `r` from it.
    fn exchange_blobs(&mut self, outgoing: impl Fn(usize) -> usize) {
        let team = self.placement.everybody();
        for rank in team.others() {
            self.s.send(team.peer(rank), Payload::Blob(outgoing(rank)));
            self.s.recv(team.peer(rank), Payload::Blob(rank));
        }
    }
}

/// Joins blobs into one, each behind its length.
pub(super) fn bundle(blobs: &[Vec<u8>]) -> Vec<u8> {
    let mut bundle =
        Vec::with_capacity(blobs.iter().map(|blob| size_of::<u64>() + blob.len()).sum());
    for blob in blobs {
        bundle.extend((blob.len() as u64).to_le_bytes());
        bundle.extend(blob);
    }
    bundle
}

fn unbundle(mut bundle: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let (len, rest) = bundle.split_first_chunk()?;
        bundle = rest;
        bundle.split_off(..u64::from_le_bytes(*len) as usize)
    })
}

/// Whatever decodes must encode again.
#[cfg(fuzzing)]
pub fn fuzz_bundle(bytes: &[u8]) {
    let blobs: Vec<_> = unbundle(bytes).map(<[u8]>::to_vec).collect();
    assert!(bytes.starts_with(&bundle(&blobs)));
}
