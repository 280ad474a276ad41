//! `MPI_Status`: an array of `int`s, whose length and order depend on the ABI.
//!
//! ```text
//! standard   source | tag | error | bytes, low | bytes, high and cancelled | 3 unused
//! MPICH      bytes, low | bytes, high and cancelled | source | tag | error
//! ```

use crate::abi::{self, abi};
use crate::args::{self, Counts, Ptr};
use crate::datatype::Datatype;
use crate::error::{Result, ensure, error};
use crate::object::Handle;

/// The fields of a status, except the error field, which only calls that complete many requests set.
#[derive(Clone, Copy)]
pub struct Status {
    pub source: i32,
    pub tag: i32,
    pub bytes: usize,
    pub cancelled: bool,
}

impl Status {
    #[inline]
    pub fn empty() -> Self {
        Self { source: abi().any_source, tag: abi().any_tag, bytes: 0, cancelled: false }
    }

    /// The status of a receive from `MPI_PROC_NULL`.
    pub fn from_proc_null() -> Self {
        Self { source: abi().proc_null, ..Self::empty() }
    }

    #[inline]
    pub fn of_message(status: &rankwire_engine::Status) -> Self {
        let (source, tag) = (status.source as i32, status.tag);
        Self { source, tag, bytes: status.bytes, cancelled: false }
    }

    pub fn of_bytes(bytes: usize) -> Self {
        Self { bytes, ..Self::empty() }
    }
}

/// A pointer to one status or to an array of them, or `MPI_STATUS_IGNORE`.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct StatusPtr(Ptr<i32>);

/// Room for a status of either ABI.
pub type StatusSpace = [i32; 8];

impl From<Ptr<i32>> for StatusPtr {
    fn from(fields: Ptr<i32>) -> Self {
        Self(fields)
    }
}

impl StatusPtr {
    pub(crate) fn to(space: &mut StatusSpace) -> Self {
        Self(Ptr::new(space.as_mut_ptr()))
    }

    #[inline]
    pub(crate) fn is_ignored(self) -> bool {
        self.0.address() == abi().status_ignore
    }

    #[inline]
    pub(crate) fn is_null(self) -> bool {
        self.0.non_null().is_none()
    }

    #[inline]
    pub(crate) fn at(self, index: usize) -> Self {
        match self.0.non_null().filter(|_| !self.is_ignored()) {
            Some(first) => Self(Ptr::new(first.wrapping_add(index * abi().f_status_size as usize))),
            None => self,
        }
    }

    /// The fields, for calls that do not accept `MPI_STATUS_IGNORE`.
    fn fields(self) -> Result<Ptr<i32>> {
        ensure!(!self.is_ignored(), Arg, "the status is MPI_STATUS_IGNORE");
        Ok(self.0)
    }

    fn bytes_field() -> usize {
        if abi::is_standard() { 3 } else { 0 }
    }

    #[inline]
    pub fn set(self, status: Status) -> Result {
        if self.is_ignored() {
            return Ok(());
        }
        self.0.set_at(abi().f_source as usize, status.source)?;
        self.0.set_at(abi().f_tag as usize, status.tag)?;
        self.set_counts(status.bytes, status.cancelled.into())
    }

    #[inline]
    fn set_counts(self, bytes: usize, cancelled_bit: i32) -> Result {
        self.0.set_at(Self::bytes_field(), bytes as i32)?;
        self.0.set_at(Self::bytes_field() + 1, ((bytes >> 32) as i32) << 1 | cancelled_bit)
    }

    fn bytes(self) -> Result<usize> {
        let low = self.fields()?.get_at(Self::bytes_field())? as u32 as usize;
        let high = self.0.get_at(Self::bytes_field() + 1)? as u32 as usize;
        Ok((high >> 1) << 32 | low)
    }

    /// Not a `bool`: a program may set one part of a fresh status, and a `Result<bool>` would branch on the other.
    fn cancelled_bit(self) -> Result<i32> {
        Ok(self.fields()?.get_at(Self::bytes_field() + 1)? & 1)
    }

    pub fn set_error(self, code: i32) -> Result {
        if self.is_ignored() { Ok(()) } else { self.0.set_at(abi().f_error as usize, code) }
    }

    /// The status of a null or inactive request.
    pub fn set_empty(self) -> Result {
        self.set(Status::empty())?;
        self.set_error(abi().success)
    }

    pub fn get(self) -> Result<Status> {
        let fields = self.fields()?;
        Ok(Status {
            source: fields.get_at(abi().f_source as usize)?,
            tag: fields.get_at(abi().f_tag as usize)?,
            bytes: self.bytes()?,
            cancelled: self.cancelled_bit()? == 1,
        })
    }
}

/// Converts a status between C and Fortran, which lay it out alike.
pub fn copy(from: StatusPtr, to: StatusPtr) -> Result {
    let fields = from.fields()?.to_vec(abi().f_status_size as usize)?;
    to.fields()?.fill(fields)
}

pub fn get_count(status: StatusPtr, datatype: Handle<Datatype>, count: Counts) -> Result {
    let (size, bytes) = (datatype.get()?.size(), status.bytes()?);
    let whole = bytes.is_multiple_of(size).then(|| bytes.checked_div(size).unwrap_or(0));
    count.set_or_undefined(whole)
}

pub fn get_elements(status: StatusPtr, datatype: Handle<Datatype>, count: Counts) -> Result {
    count.set_or_undefined(datatype.get()?.signature.elements_in(status.bytes()?))
}

pub fn set_elements(status: StatusPtr, datatype: Handle<Datatype>, count: i64) -> Result {
    let bytes = datatype.get()?.signature.bytes_of(args::count(count)?);
    let bytes = bytes.ok_or_else(|| error!(Count, "the datatype cannot hold {count} elements"))?;
    status.set_counts(bytes, status.cancelled_bit()?)
}

pub fn test_cancelled(status: StatusPtr, flag: Ptr<i32>) -> Result {
    flag.set(status.cancelled_bit()?)
}

pub fn set_cancelled(status: StatusPtr, flag: i32) -> Result {
    status.set_counts(status.bytes()?, (flag != 0).into())
}

pub fn get_field(field: i32, status: StatusPtr, value: Ptr<i32>) -> Result {
    value.set(status.fields()?.get_at(field as usize)?)
}

pub fn set_field(field: i32, status: StatusPtr, value: i32) -> Result {
    status.fields()?.set_at(field as usize, value)
}
