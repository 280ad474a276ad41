//! The names of data representations. Every one that a file may have leaves the bytes as they are.

use parking_lot::Mutex;

use crate::abi::abi;
use crate::args::{Text, VoidPtr};
use crate::datatype::{Datatype, decode};
use crate::error::{Error, Result, ensure, error};
use crate::object::{Handle, Ref};

type ExtentFn = unsafe extern "C" fn(Handle<Datatype>, &mut i64, VoidPtr) -> i32;

const PREDEFINED: [&[u8]; 3] = [b"native", b"internal", b"external32"];

#[derive(Clone)]
struct Registered {
    name: Vec<u8>,
    extent: ExtentFn,
    state: VoidPtr,
}

static REGISTERED: Mutex<Vec<Registered>> = Mutex::new(Vec::new());

pub fn register(
    name: Text,
    read: VoidPtr,
    write: VoidPtr,
    extent: VoidPtr,
    state: VoidPtr,
) -> Result {
    let (name, limit) = (name.bytes()?.to_vec(), abi().max_datarep_string as usize);
    ensure!((1..limit).contains(&name.len()), Arg, "a name has 1 to {} bytes", limit - 1);
    let mut registered = REGISTERED.lock();
    let is_taken = PREDEFINED.contains(&&name[..]) || registered.iter().any(|it| it.name == name);
    ensure!(!is_taken, DupDatarep, "\"{}\" is taken", name.escape_ascii());
    if read.value() != 0 || write.value() != 0 {
        return Err(Error::unsupported("conversion functions for files"));
    }
    // SAFETY: this is the type that the standard gives the argument.
    registered.push(Registered { name, extent: unsafe { extent.function() }?, state });
    Ok(())
}

/// Checks that a view may have this representation and file type.
pub fn check(name: &[u8], filetype: &Ref<Datatype>) -> Result {
    let registered = REGISTERED.lock().iter().find(|it| it.name == name).cloned();
    match (registered, &name.to_ascii_lowercase()[..]) {
        (Some(registered), _) => registered.check_extents(filetype),
        (None, b"native" | b"internal") => Ok(()),
        (None, b"external32") => Err(Error::unsupported("external32 in files")),
        _ => Err(error!(UnsupportedDatarep, "\"{}\" is not registered", name.escape_ascii())),
    }
}

impl Registered {
    fn check_extents(&self, datatype: &Ref<Datatype>) -> Result {
        let parts = decode::parts(datatype);
        if parts.is_empty() {
            let mut extent = 0;
            // SAFETY: the program gave the function to be called so.
            let code = unsafe { (self.extent)(datatype.handle(), &mut extent, self.state) };
            Error::from_callback(code, "extent")?;
            if extent != datatype.extent() {
                let feature = "extents in a file that differ from those in memory";
                return Err(Error::unsupported(feature));
            }
        }
        parts.iter().try_for_each(|part| self.check_extents(part))
    }
}
