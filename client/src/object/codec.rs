//! Serde values as bytes, with reasons that a user can act on.

use serde::Serialize;
use serde::de::DeserializeOwned;

pub(super) fn encode<T: Serialize + ?Sized>(value: &T) -> Result<Vec<u8>, String> {
    postcard::to_stdvec(value).map_err(explain)
}

pub(super) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, String> {
    match postcard::take_from_bytes(bytes).map_err(explain)? {
        (value, []) => Ok(value),
        (_, rest) => Err(format!("{} of its {} bytes were left over", rest.len(), bytes.len())),
    }
}

fn explain(error: postcard::Error) -> String {
    use postcard::Error::*;
    match error {
        WontImplement | SerializeSeqLengthUnknown => {
            "the format cannot carry `flatten`, untagged or internally tagged enums, or types that need \
             `deserialize_any`"
        }
        // Postcard does not keep their text.
        SerdeSerCustom => "its own `Serialize` gave an error",
        SerdeDeCustom => "its `Deserialize` refused the bytes",
        other => return other.to_string(),
    }
    .to_owned()
}
