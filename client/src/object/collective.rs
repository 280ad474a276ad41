//! Collectives on serde values and on bytes whose sizes only the senders know.
//!
//! Each value is one message, so its size costs no step. A value that cannot be serialised travels
//! as the reason why, and the collective runs to its end like any other.

use rankwire_engine::{Call, Error, ErrorKind};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::format;
use crate::{Comm, Result};

/// The last byte of a sealed value says whether the rest is the value, or the reason why there is none.
const VALUE: u8 = 0;
const REASON: u8 = 1;

pub(super) fn seal<T: Serialize + ?Sized>(value: &T) -> Vec<u8> {
    let (mut bytes, mark) = match format::encode(value) {
        Ok(bytes) => (bytes, VALUE),
        Err(reason) => (reason.into_bytes(), REASON),
    };
    bytes.push(mark);
    bytes
}

/// Where a sealed value came from, for errors.
#[derive(Clone, Copy)]
pub(super) struct Origin<'a> {
    comm: &'a Comm,
    call: Call,
    rank: usize,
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
        format::decode(self.check(sealed)?).map_err(|reason| {
            let name = std::any::type_name::<T>();
            self.blame(format!("could not be deserialised as {name}: {reason}"))
        })
    }

    fn blame(self, problem: String) -> crate::Error {
        let message = format!("{}: the value from rank {} {problem}", self.call.name, self.rank);
        let sender = self.comm.0.group().world_rank(self.rank);
        let error = Error::new(ErrorKind::Serialization, message).blaming(sender);
        // Values are opened in closures, which do not know their caller.
        crate::Error(self.call.location.into_iter().fold(error, Error::returned_at))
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
/// The ranks' types may differ as they may for [`send_object`](Self::send_object).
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
        self.origin(call, root).open(&self.0.bcast_object(sealed, root, call)?)
    }

    /// Returns every rank's `value` at the root, and `None` elsewhere.
    #[track_caller]
    pub fn gather_object<T: Serialize + DeserializeOwned>(
        &self,
        value: &T,
        root: usize,
    ) -> Result<Option<Vec<T>>> {
        let (call, mine) = (Call::here("gather_object"), seal(value));
        let sent = self.origin(call, self.rank()).check(&mine).map(drop);
        let all = self.0.gather_object(mine, root, call)?;
        sent?;
        let all = all.iter().map(Vec::as_slice);
        (self.rank() == root).then(|| self.open_each(all, call)).transpose()
    }

    /// Returns the root's `values[r]` on rank `r`. Other ranks pass `None`.
    #[track_caller]
    pub fn scatter_object<T: Serialize + DeserializeOwned>(
        &self,
        values: Option<&[T]>,
        root: usize,
    ) -> Result<T> {
        let (call, is_root) = (Call::here("scatter_object"), self.rank() == root);
        let values = if is_root { at_root(values, "values", call)? } else { &[] };
        let blobs = self.0.scatter_object(values.iter().map(seal).collect(), root, call)?;
        let origin = self.origin(call, root);
        blobs.iter().try_for_each(|blob| origin.check(blob).map(drop))?;
        origin.open(&blobs[if is_root { root } else { 0 }])
    }

    /// Returns every rank's `value` on every rank.
    #[track_caller]
    pub fn allgather_object<T: Serialize + DeserializeOwned>(&self, value: &T) -> Result<Vec<T>> {
        let call = Call::here("allgather_object");
        self.0.allgather_object(seal(value), call, |all| self.open_each(all, call))?
    }

    /// Sends `values[r]` to rank `r`, and returns what each rank sent to this one.
    #[track_caller]
    pub fn alltoall_object<T: Serialize + DeserializeOwned>(&self, values: &[T]) -> Result<Vec<T>> {
        let call = Call::here("alltoall_object");
        let sealed: Vec<_> = values.iter().map(seal).collect();
        let sent =
            sealed.iter().try_for_each(|blob| self.origin(call, self.rank()).check(blob).map(drop));
        let received = self.0.alltoall_object(sealed, call)?;
        sent?;
        self.open_each(received.iter().map(Vec::as_slice), call)
    }

    /// Sends `blocks[r]`, of any length, to rank `r`, and returns what each rank sent to this one.
    #[track_caller]
    pub fn alltoall_bytes(&self, blocks: Vec<Vec<u8>>) -> Result<Vec<Vec<u8>>> {
        Ok(self.0.alltoall_bytes(blocks, Call::here("alltoall_bytes"))?)
    }

    pub(super) fn origin(&self, call: Call, rank: usize) -> Origin<'_> {
        Origin { comm: self, call, rank }
    }

    fn open_each<'a, T: DeserializeOwned>(
        &self,
        sealed: impl Iterator<Item = &'a [u8]>,
        call: Call,
    ) -> Result<Vec<T>> {
        sealed.enumerate().map(|(rank, sealed)| self.origin(call, rank).open(sealed)).collect()
    }
}

fn at_root<T>(argument: Option<T>, name: &str, call: Call) -> Result<T, Error> {
    argument.ok_or_else(|| {
        Error::new(ErrorKind::InvalidArgument, format!("{}: {name} is None at the root", call.name))
    })
}
