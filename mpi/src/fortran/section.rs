//! Array sections, as `mpi_f08` passes them to the calls that keep a buffer after they return.
//!
//! A compiler would otherwise pass a contiguous copy of a section such as `a(1, :)`, and free the
//! copy while the transfer is still using it.

use std::slice;

use super::sentinels;
use crate::args::{self, Ptr, VoidPtr};
use crate::datatype::construct::{self, Derivation, StrideUnit};
use crate::datatype::{self, Datatype, predefined};
use crate::error::{Result, ensure, error};
use crate::object::{self, Handle, HandlePtr};

/// A pointer to a `CFI_cdesc_t`, as gfortran and LLVM's flang lay it out.
///
/// ```text
/// address: 8 | element's bytes: 8 | version: 4 | rank: 1 | type and attribute: 3 | dimensions: 24 each
/// ```
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Descriptor(*const DescriptorHead);

#[derive(Clone, Copy)]
#[repr(C)]
struct DescriptorHead {
    first_element: VoidPtr,
    element_bytes: i64,
    _version: i32,
    rank: u8,
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Dimension {
    _lower_bound: i64,
    /// -1 in the last dimension of an array of assumed size.
    len: i64,
    stride_bytes: i64,
}

/// A datatype that is made for one call. A request keeps the datatype alive until it completes.
pub struct TemporaryType(Handle<Datatype>);

impl TemporaryType {
    fn new(construct: impl FnOnce(HandlePtr<Datatype>) -> Result) -> Result<Self> {
        let mut handle = Handle::new(0);
        construct(HandlePtr::to(&mut handle))?;
        Ok(Self(handle))
    }

    fn strided(count: i64, stride_bytes: i64, item: Handle<Datatype>) -> Result<Self> {
        let made = |new| Derivation::new(true, item, new);
        Self::new(|new| construct::vector(made(new)?, StrideUnit::Bytes, count, 1, stride_bytes))
    }
}

impl Drop for TemporaryType {
    fn drop(&mut self) {
        _ = object::free(HandlePtr::to(&mut self.0));
    }
}

impl Descriptor {
    #[inline]
    fn parts(&self) -> (DescriptorHead, &[Dimension]) {
        // SAFETY: by the caller's contract this is a descriptor, whose dimensions follow its head.
        unsafe {
            let head = self.0.read();
            (head, slice::from_raw_parts(self.0.add(1).cast(), head.rank.into()))
        }
    }

    #[inline]
    fn is_contiguous(&self) -> bool {
        let (head, dimensions) = self.parts();
        let packed = dimensions.iter().try_fold(head.element_bytes, |bytes, dimension| {
            (dimension.len == 1 || dimension.stride_bytes == bytes).then(|| bytes * dimension.len)
        });
        packed.is_some() || dimensions.iter().any(|dimension| dimension.len == 0)
    }

    #[inline]
    pub(super) fn first_element(self) -> VoidPtr {
        sentinels::buffer(self.parts().0.first_element)
    }

    pub fn element_bytes(self) -> i64 {
        self.parts().0.element_bytes
    }

    pub(super) fn contiguous(self) -> Result<VoidPtr> {
        let reason =
            "this call cannot take an array section that has gaps: pass a contiguous array";
        ensure!(self.is_contiguous(), Buffer, "{reason}");
        Ok(self.first_element())
    }

    /// The buffer, count and datatype that describe the first `count` items of the section.
    #[inline]
    pub(super) fn message<Count: From<i32> + Into<i64>>(
        self,
        count: Count,
        datatype: Handle<Datatype>,
    ) -> Result<(VoidPtr, Count, Handle<Datatype>, Option<TemporaryType>)> {
        if self.is_contiguous() {
            return Ok((self.first_element(), count, datatype, None));
        }
        let mut whole = self.datatype_of(count.into(), datatype)?;
        datatype::commit(HandlePtr::to(&mut whole.0))?;
        Ok((self.first_element(), 1.into(), whole.0, Some(whole)))
    }

    fn datatype_of(self, count: i64, handle: Handle<Datatype>) -> Result<TemporaryType> {
        let (datatype, (head, dimensions)) = (handle.get()?, self.parts());
        let bytes = datatype.plain_bytes(head.first_element, args::count(count)?);
        let has_gaps =
            || error!(Type, "a section that has gaps needs a committed datatype with none");
        let bytes = bytes.ok_or_else(has_gaps)? as i64;
        let room = dimensions.iter().fold(head.element_bytes, |bytes, it| bytes * it.len);
        ensure!(bytes <= room, Count, "the message has {bytes} bytes, and the section only {room}");

        // An item that spans several elements may be cut by a gap, and then only bytes describe it.
        let (unit, unit_bytes) = match datatype.size() as i64 {
            size if size > 0 && head.element_bytes % size == 0 => (handle, size),
            _ => (predefined::byte()?.handle(), 1),
        };
        let within_element = (head.element_bytes / unit_bytes, unit_bytes);
        let levels = dimensions.iter().map(|dimension| (dimension.len, dimension.stride_bytes));
        let levels: Vec<(i64, i64)> = [within_element].into_iter().chain(levels).collect();
        first_units(bytes / unit_bytes, &levels, unit)
    }
}

/// The first `count` units of an array whose levels, from the innermost, have these lengths and
/// strides. They are some whole slices of the outermost level, and then the start of the next slice.
fn first_units(count: i64, levels: &[(i64, i64)], unit: Handle<Datatype>) -> Result<TemporaryType> {
    let [inner @ .., (_, stride_bytes)] = levels else {
        return TemporaryType::strided(count, 0, unit);
    };
    let units_per_slice: i64 = inner.iter().map(|level| level.0).product();
    let (slices, rest) = (count / units_per_slice, count % units_per_slice);
    let slice = first_units(units_per_slice, inner, unit)?;
    let whole = TemporaryType::strided(slices, *stride_bytes, slice.0)?;
    if rest == 0 {
        return Ok(whole);
    }
    let started = first_units(rest, inner, unit)?;
    let (mut lens, mut offsets) = ([1i64, 1], [0, slices * stride_bytes]);
    let [lens, offsets] = [&mut lens, &mut offsets].map(|it| Ptr::new(it.as_mut_ptr()).into());
    let mut parts = [whole.0, started.0];
    TemporaryType::new(|new| {
        construct::structure(true, 2, lens, offsets, HandlePtr::to_array(&mut parts), new)
    })
}
