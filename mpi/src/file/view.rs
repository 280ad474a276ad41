//! A file's view, and the pointers into it.

use rankwire_engine::{Call, Seek};

use super::{File, offset, representation};
use crate::abi::abi;
use crate::args::{Counts, Text};
use crate::datatype::{Datatype, decode, predefined};
use crate::error::{Result, error};
use crate::info::{self, Info};
use crate::object::{Handle, HandlePtr, Ref};

/// What `MPI_File_get_view` gives back that the engine does not keep.
pub struct ViewArgs {
    etype: Ref<Datatype>,
    filetype: Ref<Datatype>,
    representation: Vec<u8>,
}

impl ViewArgs {
    pub fn of_bytes() -> Result<Self> {
        let byte = predefined::byte()?;
        Ok(Self { etype: byte.clone(), filetype: byte, representation: b"native".into() })
    }
}

pub fn set(
    call: Call,
    file: Handle<File>,
    displacement: i64,
    etype: Handle<Datatype>,
    filetype: Handle<Datatype>,
    name: Text,
    info: Handle<Info>,
) -> Result {
    let (file, etype, filetype) = (file.get()?, etype.get()?, filetype.get()?);
    etype.require_committed()?;
    filetype.require_committed()?;
    let (representation, hints) = (name.bytes()?.to_vec(), info::hints(info)?);
    representation::check(&representation, &filetype)?;
    let displacement = (displacement != abi().displacement_current).then(|| offset(displacement));
    let strict = file.raw.comm().is_strict();
    file.raw.set_view(displacement.transpose()?, etype.size(), &filetype.layout, strict, call)?;
    *file.view.lock() = ViewArgs { etype, filetype, representation };
    if !hints.is_empty() {
        file.raw.set_hints(&hints, call)?;
    }
    Ok(())
}

pub fn get(
    file: Handle<File>,
    displacement: Counts,
    etype: HandlePtr<Datatype>,
    filetype: HandlePtr<Datatype>,
    name: Text,
) -> Result {
    let file = file.get()?;
    let view = file.view.lock();
    displacement.set(file.raw.view().0 as i64)?;
    name.set(&view.representation, abi().max_datarep_string)?;
    etype.write(decode::share(&view.etype))?;
    filetype.write(decode::share(&view.filetype))
}

pub fn type_extent(file: Handle<File>, datatype: Handle<Datatype>, extent: Counts) -> Result {
    file.get()?;
    extent.set(datatype.get()?.extent())
}

pub fn byte_offset(file: Handle<File>, at: i64, bytes: Counts) -> Result {
    bytes.set(file.get()?.raw.byte_offset(offset(at)?)? as i64)
}

fn target(by: i64, whence: i32) -> Result<Seek> {
    match whence {
        _ if whence == abi().seek_set => Ok(Seek::Start(offset(by)?)),
        _ if whence == abi().seek_cur => Ok(Seek::Current(by)),
        _ if whence == abi().seek_end => Ok(Seek::End(by)),
        _ => Err(error!(Arg, "{whence} is none of MPI_SEEK_SET, MPI_SEEK_CUR and MPI_SEEK_END")),
    }
}

pub fn seek(file: Handle<File>, by: i64, whence: i32) -> Result {
    file.get()?.raw.seek(target(by, whence)?)?;
    Ok(())
}

pub fn seek_shared(call: Call, file: Handle<File>, by: i64, whence: i32) -> Result {
    file.get()?.raw.seek_shared(target(by, whence)?, call)?;
    Ok(())
}

pub fn position(file: Handle<File>, position: Counts) -> Result {
    position.set(file.get()?.raw.position() as i64)
}

pub fn position_shared(file: Handle<File>, position: Counts) -> Result {
    position.set(file.get()?.raw.shared_position()? as i64)
}
