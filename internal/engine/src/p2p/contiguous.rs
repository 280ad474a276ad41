//! The way into the engine's short cuts for contiguous buffers, whose address and length can stay in registers.
//!
//! `None` means that nothing was done. The call then goes the ordinary way, which also refuses bad arguments.

use std::mem::ManuallyDrop;

use rankwire_device::Envelope;

use crate::buffer::{Element, HeldBuffer, RecvBuf, Region, SendBuf};
use crate::comm::Comm;
use crate::protocol::{ANY_PEER, OperationId, Pattern};
use crate::request::Handle;
use crate::status::{ANY_SOURCE, ANY_TAG};

impl Comm {
    /// Completes a standard send at once, and gives its place in the order of completion.
    #[inline(always)]
    pub fn try_send(&self, buffer: &SendBuf, dest: usize, tag: i32) -> Option<u64> {
        // SAFETY: the buffer is borrowed during the call.
        unsafe { self.send_run(buffer.as_contiguous()?, buffer.len(), dest, tag, buffer.element()) }
    }

    /// As [`Comm::start_recv`]. All of it is compiled into the caller, so it is for a library with few such calls.
    #[inline(always)]
    pub fn try_start_recv(
        &self,
        buffer: RecvBuf<'static>,
        source: usize,
        tag: i32,
    ) -> Option<Handle> {
        let (base, len, element) = (buffer.as_contiguous()?, buffer.len(), buffer.element());
        // A contiguous buffer owns nothing, and a drop would make it lie in memory.
        std::mem::forget(buffer);
        // SAFETY: the buffer's borrow has no end, and the buffer is gone.
        Some(Handle::live(self, unsafe { self.post_run(base, len, source, tag, element, None) }?))
    }

    /// # Safety
    /// The buffer must not be used again if this gives an operation.
    #[inline(always)]
    pub(super) unsafe fn try_post(
        &self,
        scope: Option<u32>,
        buffer: &RecvBuf<'static>,
        source: usize,
        tag: i32,
    ) -> Option<OperationId> {
        let (base, element) = (buffer.as_contiguous()?, buffer.element());
        // SAFETY: the buffer's borrow has no end, and the caller gives it up.
        unsafe { self.call_post_run(base, buffer.len(), source, tag, element, scope) }
    }

    /// Keeps [`Comm::post_run`] out of the application's code, which may have many receives.
    ///
    /// # Safety
    /// As there.
    #[inline(never)]
    unsafe fn call_post_run(
        &self,
        base: *mut u8,
        len: usize,
        source: usize,
        tag: i32,
        element: Element,
        scope: Option<u32>,
    ) -> Option<OperationId> {
        // SAFETY: as the caller promises.
        unsafe { self.post_run(base, len, source, tag, element, scope) }
    }

    /// # Safety
    /// The `len` bytes at `base` must be valid for reads, and unchanged, during the call.
    #[inline(never)]
    pub(super) unsafe fn send_run(
        &self,
        base: *mut u8,
        len: usize,
        dest: usize,
        tag: i32,
        element: Element,
    ) -> Option<u64> {
        let to = self.member(dest).filter(|_| tag >= 0 && !self.is_strict())?;
        let envelope =
            Envelope { context: self.context(), tag, element: element.code(), fingerprint: 0 };
        // SAFETY: the memory is valid during the call, and the engine only borrows the value.
        let buffer = ManuallyDrop::new(unsafe { HeldBuffer::new(Region::contiguous(base, len)) });
        self.engine().briefly(|endpoint| {
            let is_sent = endpoint.try_send(to, &envelope, &buffer);
            is_sent.then(|| endpoint.protocol.operations.next_order())
        })
    }

    /// # Safety
    /// The `len` bytes at `base` must be valid for writes, and otherwise unused, until the engine lets go of them.
    #[inline(always)]
    unsafe fn post_run(
        &self,
        base: *mut u8,
        len: usize,
        source: usize,
        tag: i32,
        element: Element,
        scope: Option<u32>,
    ) -> Option<OperationId> {
        let source = if source == ANY_SOURCE { ANY_PEER } else { self.member(source)? };
        let pattern = (tag >= 0 || tag == ANY_TAG).then_some(Pattern {
            context: self.context(),
            source,
            tag,
        })?;
        // SAFETY: as the caller promises.
        let buffer = || unsafe { HeldBuffer::new(Region::contiguous(base, len)) };
        self.engine().try_post(pattern, element, scope, buffer)
    }
}
