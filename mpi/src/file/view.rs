//! A file's view, and the pointers into it.

use rankwire_engine::{Call, Seek};

use super::representation::Representation;
use super::{File, offset};
use crate::abi::abi;
use crate::args::{Counts, Text};
use crate::datatype::{Datatype, decode, predefined};
use crate::error::{Result, error};
use crate::info::{self, Info};
use crate::object::{Handle, HandlePtr, Ref};

/// What the engine does not keep of a view.
pub struct ViewArgs {
    etype: Ref<Datatype>,
    filetype: Ref<Datatype>,
    name: Vec<u8>,
    pub(super) representation: Representation,
}

impl ViewArgs {
    pub fn of_bytes() -> Result<Self> {
        let byte = predefined::byte()?;
        let (name, representation) = (b"native".into(), Representation::Native);
        Ok(Self { etype: byte.clone(), filetype: byte, name, representation })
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
    let (name, hints) = (name.bytes()?.to_vec(), info::hints(info)?);
    let representation = Representation::named(&name)?;
    let (element, layout) = (representation.layout(&etype)?, representation.layout(&filetype)?);
    let displacement = (displacement != abi().displacement_current).then(|| offset(displacement));
    let (checksum, strict) = (representation.checksum(), file.raw.comm().is_strict());
    file.raw.set_view(displacement.transpose()?, &element, &layout, checksum, strict, call)?;
    *file.view.lock() = ViewArgs { etype, filetype, name, representation };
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
    name.set(&view.name, abi().max_datarep_string)?;
    etype.write(decode::share(&view.etype))?;
    filetype.write(decode::share(&view.filetype))
}

pub fn type_extent(file: Handle<File>, datatype: Handle<Datatype>, extent: Counts) -> Result {
    let representation = file.get()?.view.lock().representation.clone();
    extent.set(representation.layout(&datatype.get()?)?.extent() as i64)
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
