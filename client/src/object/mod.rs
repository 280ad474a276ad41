//! Serde values as messages and in collectives.

mod collective;
pub(crate) mod format;
mod multigather;
mod reduce;

pub use multigather::MultiGather;
use rankwire_engine::{self as engine, Call, Error, ErrorKind};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Comm, PROC_NULL, Request, Result, Status};

/// Serde values as messages. The receiver need not know their size.
///
/// An object arrives as the value that was sent, or is an error that names the sender's type and the receiver's. The
/// two types need not be one: a `&str` arrives as a `String`, a slice or an array as a `Vec`, an integer as any integer
/// type that holds it, and a struct as a tuple or under other field names. The format describes itself, so it also
/// carries `flatten`, untagged and internally tagged enums, `skip_serializing_if` and `serde_json::Value`.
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
        let write = |buffer| encode(value, buffer, self.rank(), dest, tag);
        Ok(self.0.send_object(write, dest, tag, call)?)
    }

    /// Serialises `value`, and starts to send it.
    #[track_caller]
    pub fn isend_object<T: Serialize + ?Sized>(
        &self,
        value: &T,
        dest: usize,
        tag: i32,
    ) -> Result<Request<()>> {
        let bytes = encode(value, Vec::new(), self.rank(), dest, tag)?;
        let handle = self.0.start_send_object(bytes, dest, tag)?;
        Ok(Request(engine::Request::holding(handle, ())))
    }

    /// Receives a value that [`send_object`](Self::send_object) sent.
    ///
    /// # Errors
    /// [`ErrorKind::Serialization`](crate::ErrorKind::Serialization) if the value is not a `T`, and
    /// [`ErrorKind::TypeMismatch`](crate::ErrorKind::TypeMismatch) if the message is a slice of numbers. Either way the
    /// message is consumed, and later ones still arrive.
    #[track_caller]
    pub fn recv_object<T: DeserializeOwned>(&self, source: usize, tag: i32) -> Result<(T, Status)> {
        let call = Call::here("recv_object");
        let _span = self.0.trace(call);
        Ok(self
            .0
            .recv_object(source, tag, call, |bytes, status| decode(bytes, status, self.rank()))?)
    }

    /// Starts a [`recv_object`](Self::recv_object). The value is deserialised in the call that waits.
    #[track_caller]
    pub fn irecv_object<T: DeserializeOwned + Send + 'static>(
        &self,
        source: usize,
        tag: i32,
    ) -> Result<Request<(T, Status)>> {
        let (rank, handle) = (self.rank(), self.0.start_recv_object(source, tag)?);
        let finish = move |bytes: Vec<u8>, status| decode(&bytes, status, rank);
        Ok(Request(engine::Request::later(handle, finish)))
    }
}

fn encode<T: Serialize + ?Sized>(
    value: &T,
    buffer: Vec<u8>,
    rank: usize,
    dest: usize,
    tag: i32,
) -> Result<Vec<u8>, Error> {
    format::encode_into(value, buffer).map_err(|cause| {
        let name = std::any::type_name::<T>();
        let message = format!(
            "rank {rank} cannot serialise a {name} for rank {dest} with tag {tag}: {cause}"
        );
        Error::new(ErrorKind::Serialization, message)
    })
}

fn decode<T: DeserializeOwned>(
    bytes: &[u8],
    status: engine::Status,
    rank: usize,
) -> Result<(T, Status), Error> {
    let value = format::decode(bytes).map_err(|cause| {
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
