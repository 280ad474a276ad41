//! Buffers with a lifetime and a direction, which make the engine's calls safe.

use std::marker::PhantomData;
use std::ops::Deref;
use std::sync::Arc;

use bytemuck::Pod;

use super::{Element, HeldBuffer, Layout, Region};
use crate::error::{Error, ErrorKind, Result};

/// Memory that is valid for `'a`, and the type of its values.
pub struct Buffer<'a, const RECEIVES: bool> {
    region: Region,
    element: Element,
    borrow: PhantomData<&'a [u8]>,
}

/// Memory that the engine may read, like a `&[u8]`.
pub type SendBuf<'a> = Buffer<'a, false>;
/// Memory that the engine may read and write, like a `&mut [u8]`.
pub type RecvBuf<'a> = Buffer<'a, true>;

impl<'a> SendBuf<'a> {
    #[inline]
    pub fn of<T: Pod>(values: &'a [T]) -> Self {
        Self { region: Region::of(values), element: Element::of::<T>(), borrow: PhantomData }
    }

    /// Bytes that a layout has selected from values of `T`.
    pub fn packed<T: Pod>(bytes: &'a [u8]) -> Self {
        Self { element: Element::of::<T>().in_parts(), ..Self::of(bytes) }
    }

    /// A packed copy. `what` names the bytes if there is no memory for them.
    pub fn to_vec(self, what: &str) -> Result<Vec<u8>> {
        // SAFETY: the held buffer is used up before this returns.
        Ok(unsafe { self.extend() }.hold().0.into_owned(what)?.into_vec())
    }
}

impl<'a> RecvBuf<'a> {
    #[inline]
    pub fn of<T: Pod>(values: &'a mut [T]) -> Self {
        Self { region: Region::of_mut(values), element: Element::of::<T>(), borrow: PhantomData }
    }
}

impl<const RECEIVES: bool> Buffer<'_, RECEIVES> {
    /// Bytes that match values of any type.
    ///
    /// # Safety
    /// For as long as a call or an operation uses the buffer, the region must be valid. Meanwhile nothing may change
    /// the memory of a [`SendBuf`], and nothing else may use the memory of a [`RecvBuf`].
    #[inline(always)]
    pub unsafe fn from_region(region: Region) -> Self {
        Self { region, element: Element::BYTES, borrow: PhantomData }
    }

    /// The items of an array in row-major order. `first` points to the one at index 0, and `strides` count items.
    ///
    /// # Safety
    /// As for [`from_region`](Self::from_region), of the memory of those items.
    pub unsafe fn strided<T: Pod>(
        first: *mut T,
        shape: &[usize],
        strides: &[isize],
    ) -> Result<Self> {
        // An axis with one item or none may have any stride.
        let repeat = |item: Layout, (&len, &stride): (&usize, &isize)| {
            let stride = if len > 1 { stride.saturating_mul(size_of::<T>() as isize) } else { 0 };
            Layout::strided_bytes(len, 1, stride, &item)
        };
        let layout = shape.iter().zip(strides).rev().try_fold(Layout::of::<T>(), repeat)?;
        let region = Region::with_layout(first.cast(), &layout, 1);
        Ok(Self { region, element: Element::of::<T>(), borrow: PhantomData })
    }

    /// The parts of a contiguous buffer that `layout` selects, or the whole buffer if there is no layout.
    #[inline(always)]
    pub fn select(self, layout: Option<&Layout>) -> Result<Self> {
        let Some(layout) = layout else { return Ok(self) };
        let region = select(&self.region, self.element, layout)?;
        Ok(Self { region, element: self.element.in_parts(), borrow: PhantomData })
    }

    /// As [`select`](Self::select), for a call that cuts the buffer only between the layout's items.
    pub(crate) fn narrow(&mut self, layout: Option<&Layout>) -> Result<()> {
        if let Some(layout) = layout {
            self.region = select(&self.region, self.element, layout)?;
            self.element = self.element.counted_in(layout.element());
        }
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn element(&self) -> Element {
        self.element
    }

    /// The same buffer, with no end to its borrow.
    ///
    /// # Safety
    /// The engine's use of the result must end before the memory's owner uses or frees the memory.
    #[inline(always)]
    pub(crate) unsafe fn extend(self) -> Buffer<'static, RECEIVES> {
        Buffer { region: self.region, element: self.element, borrow: PhantomData }
    }
}

impl<const RECEIVES: bool> Buffer<'static, RECEIVES> {
    /// The form in which an operation keeps the buffer. Only a [`RecvBuf`] may be given to a receive.
    #[inline(always)]
    pub(crate) fn hold(self) -> (HeldBuffer, Element) {
        // SAFETY: the borrow has no end.
        (unsafe { HeldBuffer::new(self.region) }, self.element)
    }
}

impl<const RECEIVES: bool> Deref for Buffer<'_, RECEIVES> {
    type Target = Region;

    #[inline(always)]
    fn deref(&self) -> &Region {
        &self.region
    }
}

fn select(whole: &Region, element: Element, layout: &Layout) -> Result<Region> {
    if layout.conflicts_with(element) {
        let (described, held) = (layout.element().name(), element.name());
        let message = format!("the layout is made of {described}, but the buffer holds {held}");
        return Err(Error::new(ErrorKind::TypeMismatch, message));
    }
    match (layout.span(1), whole.as_contiguous()) {
        (Some(span), Some(base)) if span.start >= 0 && span.end as usize <= whole.len() => {
            Ok(Region::with_layout(base, layout, 1))
        }
        (_, None) => {
            let message = "a layout cannot select from a strided view: slice the view instead";
            Err(Error::new(ErrorKind::InvalidArgument, message))
        }
        (span, _) => {
            let reach = span.map_or("beyond any buffer".to_owned(), |span| {
                format!("bytes {} to {}", span.start, span.end)
            });
            let message =
                format!("the layout reaches {reach}, but the buffer has {} bytes", whole.len());
            Err(Error::new(ErrorKind::InvalidCount, message))
        }
    }
}

/// A value that owns memory, which a request can therefore lend to its operation.
///
/// # Safety
/// Moving the value must neither move the memory nor claim unique access to it, which rules out arrays and boxes.
pub unsafe trait Owned: Send + 'static {
    fn send_buf(&self) -> SendBuf<'_>;
}

/// An [`Owned`] value whose memory may be written.
///
/// # Safety
/// As for [`Owned`].
pub unsafe trait OwnedMut: Owned {
    fn recv_buf(&mut self) -> RecvBuf<'_>;
}

// SAFETY: the values are on the heap, behind a plain pointer.
unsafe impl<T: Pod + Send + Sync> Owned for Arc<[T]> {
    #[inline]
    fn send_buf(&self) -> SendBuf<'_> {
        SendBuf::of(self)
    }
}

// SAFETY: as above.
unsafe impl<T: Pod + Send> Owned for Vec<T> {
    #[inline]
    fn send_buf(&self) -> SendBuf<'_> {
        SendBuf::of(self)
    }
}

// SAFETY: as above.
unsafe impl<T: Pod + Send> OwnedMut for Vec<T> {
    #[inline]
    fn recv_buf(&mut self) -> RecvBuf<'_> {
        RecvBuf::of(self)
    }
}
