//! Serde values as messages and in collectives.

mod codec;
mod collective;
mod multigather;

pub use multigather::MultiGather;
use rankwire_engine::{self as engine, Call, Error, ErrorKind};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Comm, PROC_NULL, Request, Result, Status};

/// Serde values as messages. The receiver need not know their size.
///
/// The format is postcard's, which does not describe itself: it cannot carry untagged or internally tagged enums,
/// `flatten`, `skip_serializing_if`, or types such as `serde_json::Value`.
impl Comm {
    /// As [`send`](Self::send), for any serde value.
    ///
    /// ```
    /// # rankwire::local(2, |world| {
    /// if world.rank() == 0 {
    ///     world.send_object(&("steps", vec![1, 2, 3]), 1, 0)?;
    /// } else {
    ///     let ((name, steps), _) = world.recv_object::<(String, Vec<i32>)>(0, 0)?;
    ///     assert_eq!((name.as_str(), steps.len()), ("steps", 3));
    /// }
    /// # Ok(()) }).unwrap();
    /// ```
    #[track_caller]
    pub fn send_object<T: Serialize + ?Sized>(
        &self,
        value: &T,
        dest: usize,
        tag: i32,
    ) -> Result<()> {
        let call = Call::here("send_object");
        let _span = self.0.trace(call);
        Ok(self.isend_object(value, dest, tag)?.0.wait(call)?)
    }

    /// Serialises `value`, and starts to send it.
    #[track_caller]
    pub fn isend_object<T: Serialize + ?Sized>(
        &self,
        value: &T,
        dest: usize,
        tag: i32,
    ) -> Result<Request<()>> {
        let bytes = codec::encode(value).map_err(|cause| {
            let (rank, name) = (self.rank(), std::any::type_name::<T>());
            let message = format!(
                "rank {rank} cannot serialise a {name} for rank {dest} with tag {tag}: {cause}"
            );
            Error::new(ErrorKind::Serialization, message)
        })?;
        Ok(Request(engine::Request::holding(self.0.start_send_bytes(bytes, dest, tag)?, ())))
    }

    /// Receives a value that [`send_object`](Self::send_object) sent.
    ///
    /// # Errors
    /// [`ErrorKind::Serialization`](crate::ErrorKind::Serialization) if the bytes are not a `T`. The message is
    /// consumed, and later ones still arrive.
    #[track_caller]
    pub fn recv_object<T: DeserializeOwned>(&self, source: usize, tag: i32) -> Result<(T, Status)> {
        let call = Call::here("recv_object");
        let _span = self.0.trace(call);
        let (outcome, bytes) = self.0.start_recv_bytes(source, tag)?.finish_vec(call)?;
        Ok(decode(&bytes, outcome.into_result()?, self.rank())?)
    }

    /// Starts a [`recv_object`](Self::recv_object). The value is deserialised in the call that waits.
    #[track_caller]
    pub fn irecv_object<T: DeserializeOwned + Send + 'static>(
        &self,
        source: usize,
        tag: i32,
    ) -> Result<Request<(T, Status)>> {
        let (rank, handle) = (self.rank(), self.0.start_recv_bytes(source, tag)?);
        let finish = move |bytes: Vec<u8>, status| decode(&bytes, status, rank);
        Ok(Request(engine::Request::later(handle, finish)))
    }
}

fn decode<T: DeserializeOwned>(
    bytes: &[u8],
    status: engine::Status,
    rank: usize,
) -> Result<(T, Status), Error> {
    let value = codec::decode(bytes).map_err(|cause| {
        let (name, len, tag) = (std::any::type_name::<T>(), bytes.len(), status.tag);
        let origin = match status.source {
            PROC_NULL => "PROC_NULL".to_owned(),
            source => format!("the {len} bytes that rank {source} sent with tag {tag}"),
        };
        let message = format!("rank {rank} cannot deserialise a {name} from {origin}: {cause}");
        Error::new(ErrorKind::Serialization, message)
    })?;
    Ok((value, Status(status)))
}
