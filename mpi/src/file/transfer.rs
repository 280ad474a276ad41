//! Reads and writes: blocking, non-blocking and split.

use rankwire_engine::{At, Call};

use super::File;
use crate::datatype::{Items, lend};
use crate::errhandler::HandlerOwner;
use crate::error::{Result, ensure, error};
use crate::object::Handle;
use crate::request::{Finish, Request, RequestKind};
use crate::status::{Status, StatusPtr};

/// The values of `READS`.
pub const READ: bool = true;
pub const WRITE: bool = false;

pub fn run<const READS: bool>(
    call: Call,
    at: At,
    finish: Finish,
    items: Items,
    file: Handle<File>,
) -> Result {
    let (file, buffer) = (file.get()?, lend::<READS>(items.region()?));
    match finish {
        Finish::Now(status) => {
            let bytes = file.raw.transfer(buffer, at, call)?;
            status.set(Status::of_bytes(bytes))
        }
        Finish::Later(request) => {
            request.require()?;
            let operation = file.raw.start_transfer(buffer, at, call)?;
            Request::new(operation, RequestKind::FileAccess, HandlerOwner::File(Some(file)))
                .publish(request)
        }
    }
}

pub fn begin<const READS: bool>(call: Call, at: At, items: Items, file: Handle<File>) -> Result {
    let (file, buffer) = (file.get()?, lend::<READS>(items.region()?));
    let mut split = file.split.lock();
    ensure!(split.is_none(), Io, "a split collective on the file has begun and not ended");
    *split = Some(file.raw.start_transfer(buffer, at, call)?);
    Ok(())
}

pub fn end(call: Call, file: Handle<File>, status: StatusPtr) -> Result {
    let operation = file.get()?.split.lock().take();
    let operation = operation.ok_or_else(|| error!(Io, "no split collective has begun"))?;
    status.set(Status::of_bytes(operation.wait(call)?.bytes))
}
