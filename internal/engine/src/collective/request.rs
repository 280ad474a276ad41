//! Non-blocking collectives whose request owns their buffers.
//!
//! `describe` must work for a borrow of any length, so the collective that it makes can refer to no other memory than
//! those buffers and what lasts for ever.

use super::{Collective, MemoryLayouts};
use crate::buffer::{Owned, OwnedMut, RecvBuf, SendBuf};
use crate::call::Call;
use crate::comm::Comm;
use crate::error::Result;
use crate::request::Request;

impl Comm {
    /// Starts a collective from one buffer to another.
    #[track_caller]
    pub fn icollective<'a, S: Owned, R: OwnedMut>(
        &self,
        send: S,
        mut recv: R,
        layouts: MemoryLayouts,
        describe: impl for<'b> FnOnce(SendBuf<'b>, RecvBuf<'b>) -> Collective<'b, 'static, 'a>,
        call: Call,
    ) -> Result<Request<(S, R)>> {
        // SAFETY: the request keeps the buffers until the engine has let go of them, and `describe` cannot keep them.
        let mut collective =
            unsafe { describe(send.send_buf().extend(), recv.recv_buf().extend()) };
        let applied = layouts.apply(&mut collective, self.rank());
        Request::owning(
            applied.and_then(|()| self.start_collective(collective, call)),
            (send, recv),
        )
    }

    /// Starts a collective on one buffer.
    #[track_caller]
    pub fn icollective_in_place<B: OwnedMut>(
        &self,
        mut buffer: B,
        layouts: MemoryLayouts,
        describe: impl FnOnce(RecvBuf<'_>) -> Collective<'_, 'static, 'static>,
        call: Call,
    ) -> Result<Request<B>> {
        // SAFETY: as in `icollective`.
        let mut collective = describe(unsafe { buffer.recv_buf().extend() });
        let applied = layouts.apply(&mut collective, self.rank());
        Request::owning(applied.and_then(|()| self.start_collective(collective, call)), buffer)
    }
}
