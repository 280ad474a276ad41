//! What the library takes Fortran's types to be, for Fortran bindings that are built separately.

use crate::abi::abi;
use crate::args::{Ptr, VoidPtr};
use crate::error::{Result, ensure, error};
use crate::info::Info;
use crate::object::HandlePtr;

pub fn booleans(size: i32, true_value: VoidPtr, false_value: VoidPtr, is_set: Ptr<i32>) -> Result {
    ensure!([1, 2, 4, 8, 16].contains(&size), Arg, "no LOGICAL has {size} bytes");
    for (value, address) in [(1u128, true_value), (0, false_value)] {
        Ptr::new(address.pointer()).fill(value.to_le_bytes().into_iter().take(size as usize))?;
    }
    is_set.set_flag(true)
}

pub fn info(info: HandlePtr<Info>) -> Result {
    let sizes = [("logical", "4"), ("integer", "4"), ("real", "4"), ("double_precision", "8")];
    let sizes = sizes.map(|(name, size)| (format!("mpi_{name}_size"), size));
    // The optional types are `MPI_DOUBLE_COMPLEX` and those with their size in their names.
    let names = abi().datatypes.iter().map(|row| row.1).filter(|name| name.starts_with("MPI_"));
    let optional = names.filter(|name| {
        name.ends_with(|last: char| last.is_ascii_digit()) || *name == "MPI_DOUBLE_COMPLEX"
    });
    let optional = optional.map(|name| (name.to_lowercase() + "_supported", "true"));
    info.create(sizes.into_iter().chain(optional).collect())
}

/// The standard lets a program set these properties only where the library does not know them.
pub fn refuse_change() -> Result {
    Err(error!(Abi, "the library already knows Fortran's types, and they cannot be changed"))
}
