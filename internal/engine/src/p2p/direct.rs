//! The way into the engine's short cuts. Their arguments are scalars, which stay in registers where a `Region` would not.
//!
//! `None` sends the call the ordinary way, which is also where bad arguments are refused.

use std::mem::ManuallyDrop;

use rankwire_device::Envelope;

use crate::buffer::{Element, HeldBuffer, RecvBuf, Region, SendBuf};
use crate::protocol::{ANY_PEER, Mode, OperationId, Pattern};
use crate::request::Handle;
use crate::{ANY_SOURCE, ANY_TAG, Comm};

impl Comm {
    /// Sends at once if the short cut applies, and gives the send's place in the order of completion.
    #[inline(always)]
    pub fn send_directly(
        &self,
        buffer: &SendBuf,
        dest: usize,
        tag: i32,
        mode: Mode,
    ) -> Option<u64> {
        let base = buffer.as_contiguous().filter(|_| mode == Mode::Standard)?;
        // SAFETY: the buffer is borrowed during the call.
        unsafe { self.send_run(base, buffer.len(), dest, tag, buffer.element()) }
    }

    /// # Safety
    /// The `len` bytes at `base` must be valid for reads, and unchanged, during the call.
    #[inline(never)]
    unsafe fn send_run(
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
            endpoint
                .try_send(to, &envelope, &buffer)
                .then(|| endpoint.protocol.operations.next_order())
        })
    }

    /// # Safety
    /// The region must be valid for writes, and otherwise unused, until the engine lets go of it.
    #[inline(always)]
    pub(super) unsafe fn post_directly(
        &self,
        scope: Option<u32>,
        region: &Region,
        source: usize,
        tag: i32,
        element: Element,
    ) -> Option<OperationId> {
        // SAFETY: as the caller promises.
        unsafe { self.post_run(region.as_contiguous()?, region.len(), source, tag, element, scope) }
    }

    /// As [`Comm::start_recv`], if the short cut applies.
    #[inline(always)]
    pub fn start_recv_directly(
        &self,
        buffer: RecvBuf<'static>,
        source: usize,
        tag: i32,
    ) -> Option<Handle> {
        // SAFETY: the buffer's borrow has no end, and the buffer is used up.
        let id = unsafe { self.post_directly(None, &buffer, source, tag, buffer.element()) }?;
        Some(Handle::live(self, id))
    }

    #[inline(never)]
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
        if tag < 0 && tag != ANY_TAG {
            return None;
        }
        let pattern = Pattern { context: self.context(), source, tag };
        // SAFETY: the memory is valid until the engine lets go of it.
        let buffer = || unsafe { HeldBuffer::new(Region::contiguous(base, len)) };
        self.engine().briefly(|endpoint| {
            let id = endpoint.try_post(pattern, element, buffer)?;
            scope.inspect(|&scope| endpoint.protocol.operations.enlist(id, scope));
            Some(id)
        })
    }
}
