//! Packing into a program's own buffer, natively or as `external32`.

use std::slice;

use rankwire_engine::Region;

use super::{Datatype, Items, external};
use crate::args::{self, Counts, Text, VoidPtr};
use crate::comm::Communicator;
use crate::error::{Result, ensure, error};
use crate::object::Handle;

#[derive(Clone, Copy)]
pub enum Format {
    Native,
    External32,
}

impl Format {
    pub fn native(comm: Handle<Communicator>) -> Result<Self> {
        comm.get().map(|_| Self::Native)
    }

    pub fn named(name: Text) -> Result<Self> {
        let name = name.bytes()?;
        let known = name == b"external32";
        ensure!(known, UnsupportedDatarep, "\"{}\" is not \"external32\"", name.escape_ascii());
        Ok(Self::External32)
    }

    fn len(self, datatype: &Datatype, count: usize) -> Result<i64> {
        let size = match self {
            Self::Native => datatype.size(),
            Self::External32 => datatype.signature.external_size,
        };
        let len = size.checked_mul(count).and_then(|len| i64::try_from(len).ok());
        len.ok_or_else(|| error!(Count, "{count} items are too many to pack"))
    }
}

/// A buffer of packed bytes, its capacity, and the position in it.
pub struct PackedBuffer(pub VoidPtr, pub i64, pub Counts);

/// Takes the `len` bytes at the buffer's position, and advances the position.
fn advance(PackedBuffer(buffer, capacity, position): PackedBuffer, len: i64) -> Result<*mut u8> {
    let at = args::natural("position", position.get_at(0)?)? as i64;
    let fits = len <= args::natural("buffer size", capacity)? as i64 - at;
    ensure!(fits, Truncate, "a buffer of {capacity} bytes has no {len} at position {at}");
    ensure!(len == 0 || buffer.value() != 0, Buffer, "the buffer of packed bytes is null");
    position.set(at + len)?;
    Ok(buffer.pointer().wrapping_add(at as usize))
}

/// A packed copy of a region of the caller's.
pub fn to_vec(region: &Region) -> Result<Vec<u8>> {
    let mut packed = args::scratch(region.len())?;
    // SAFETY: the caller's contract covers the region, and `packed` is as long.
    unsafe { region.read(0, packed.as_mut_ptr(), packed.len()) };
    Ok(packed)
}

pub fn pack(format: Format, Items(input, count, datatype): Items, to: PackedBuffer) -> Result {
    let (datatype, count) = (datatype.get()?, args::count(count)?);
    let (items, len) = (datatype.region(input, 0, count)?, format.len(&datatype, count)?);
    let output = advance(to, len)?;
    match format {
        _ if len == 0 => {}
        // SAFETY: the caller's contract covers both buffers, and `advance` has checked the room.
        Format::Native => unsafe { items.read(0, output, items.len()) },
        Format::External32 => {
            // SAFETY: as above.
            let output = unsafe { slice::from_raw_parts_mut(output, len as usize) };
            external::encode(&datatype.signature, count, &to_vec(&items)?, output);
        }
    }
    Ok(())
}

pub fn unpack(format: Format, Items(output, count, datatype): Items, from: PackedBuffer) -> Result {
    let (datatype, count) = (datatype.get()?, args::count(count)?);
    let (items, len) = (datatype.region(output, 0, count)?, format.len(&datatype, count)?);
    let input = advance(from, len)?;
    match format {
        _ if len == 0 => {}
        // SAFETY: the caller's contract covers both buffers, and `advance` has checked the length.
        Format::Native => unsafe { items.write(0, input, items.len()) },
        Format::External32 => {
            let mut native = args::scratch(items.len())?;
            // SAFETY: as above.
            let input = unsafe { slice::from_raw_parts(input, len as usize) };
            external::decode(&datatype.signature, count, input, &mut native);
            // SAFETY: as above, and `native` is as long as the region.
            unsafe { items.write(0, native.as_ptr(), native.len()) };
        }
    }
    Ok(())
}

pub fn size(format: Format, count: i64, datatype: Handle<Datatype>, size: Counts) -> Result {
    size.set_or_undefined(Some(format.len(&*datatype.get()?, args::count(count)?)? as usize))
}
