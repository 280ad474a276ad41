//! Reads and writes: blocking, non-blocking and split.

use rankwire::raw::Call;
use rankwire::raw::file::{At, Direction};

use super::File;
use crate::datatype::Items;
use crate::errhandler::HandlerOwner;
use crate::error::{Result, ensure, error};
use crate::object::Handle;
use crate::request::{Finish, Request, RequestKind};
use crate::status::{Status, StatusPtr};

pub fn run(
    call: Call,
    direction: Direction,
    at: At,
    finish: Finish,
    items: Items,
    file: Handle<File>,
) -> Result {
    let (file, region) = (file.get()?, items.region()?);
    match finish {
        Finish::Now(status) => {
            // SAFETY: the caller's contract covers the region until the transfer completes.
            let bytes = unsafe { file.raw.transfer(direction, at, region, call) }?;
            status.set(Status::of_bytes(bytes))
        }
        Finish::Later(request) => {
            request.require()?;
            // SAFETY: as above.
            let operation = unsafe { file.raw.start_transfer(direction, at, region, call) }?;
            Request::new(operation, RequestKind::FileAccess, HandlerOwner::File(Some(file)))
                .publish(request)
        }
    }
}

pub fn begin(call: Call, direction: Direction, at: At, items: Items, file: Handle<File>) -> Result {
    let (file, region) = (file.get()?, items.region()?);
    let mut split = file.split.lock();
    ensure!(split.is_none(), Io, "a split collective on the file has begun and not ended");
    // SAFETY: the caller's contract covers the region until the matching end.
    *split = Some(unsafe { file.raw.start_transfer(direction, at, region, call) }?);
    Ok(())
}

pub fn end(call: Call, file: Handle<File>, status: StatusPtr) -> Result {
    let operation = file.get()?.split.lock().take();
    let operation = operation.ok_or_else(|| error!(Io, "no split collective has begun"))?;
    status.set(Status::of_bytes(operation.wait(call)?.bytes()))
}
