//! Reads and writes.

use bytemuck::Pod;
use rankwire_engine::{At, Call, RecvBuf, SendBuf};

use crate::{File, RecvBuffer, Request, Result, SendBuffer, Status};

/// # Reading
/// A read returns the number of values that it stored. That is less than the buffer holds only at the end
/// of the file, and the rest of the buffer is then left alone. A pointer moves on by the whole buffer.
impl File {
    /// Reads at element `offset` of the view.
    #[track_caller]
    pub fn read_at<T: Pod>(&self, buffer: &mut [T], offset: u64) -> Result<usize> {
        self.read_slice(buffer, At::Offset(offset), Call::here("read_at"))
    }

    /// Reads at this rank's own pointer, and moves it on.
    #[track_caller]
    pub fn read<T: Pod>(&self, buffer: &mut [T]) -> Result<usize> {
        self.read_slice(buffer, At::Own, Call::here("read"))
    }

    /// Reads at the shared pointer, and moves it on, in whatever order the ranks arrive.
    #[track_caller]
    pub fn read_shared<T: Pod>(&self, buffer: &mut [T]) -> Result<usize> {
        self.read_slice(buffer, At::Shared, Call::here("read_shared"))
    }

    /// Reads at element `offset` of the view, pooling the ranks' blocks into large accesses. Collective.
    #[track_caller]
    pub fn read_at_all<T: Pod>(&self, buffer: &mut [T], offset: u64) -> Result<usize> {
        self.read_slice(buffer, At::OffsetAll(offset), Call::here("read_at_all"))
    }

    /// Reads at this rank's own pointer, pooling the ranks' blocks into large accesses. Collective.
    #[track_caller]
    pub fn read_all<T: Pod>(&self, buffer: &mut [T]) -> Result<usize> {
        self.read_slice(buffer, At::OwnAll, Call::here("read_all"))
    }

    /// Reads at the shared pointer in rank order, and moves it past all the ranks' buffers. Collective.
    #[track_caller]
    pub fn read_ordered<T: Pod>(&self, buffer: &mut [T]) -> Result<usize> {
        self.read_slice(buffer, At::Ordered, Call::here("read_ordered"))
    }
}

/// # Writing
/// A write stores the whole buffer or fails. It changes no byte of the file outside its blocks.
impl File {
    /// Writes at element `offset` of the view.
    #[track_caller]
    pub fn write_at<T: Pod>(&self, buffer: &[T], offset: u64) -> Result<()> {
        self.write_slice(buffer, At::Offset(offset), Call::here("write_at"))
    }

    /// Writes at this rank's own pointer, and moves it on.
    #[track_caller]
    pub fn write<T: Pod>(&self, buffer: &[T]) -> Result<()> {
        self.write_slice(buffer, At::Own, Call::here("write"))
    }

    /// Writes at the shared pointer, and moves it on, in whatever order the ranks arrive.
    #[track_caller]
    pub fn write_shared<T: Pod>(&self, buffer: &[T]) -> Result<()> {
        self.write_slice(buffer, At::Shared, Call::here("write_shared"))
    }

    /// Writes at element `offset` of the view, pooling the ranks' blocks into large accesses. Collective.
    #[track_caller]
    pub fn write_at_all<T: Pod>(&self, buffer: &[T], offset: u64) -> Result<()> {
        self.write_slice(buffer, At::OffsetAll(offset), Call::here("write_at_all"))
    }

    /// Writes at this rank's own pointer, pooling the ranks' blocks into large accesses. Collective.
    #[track_caller]
    pub fn write_all<T: Pod>(&self, buffer: &[T]) -> Result<()> {
        self.write_slice(buffer, At::OwnAll, Call::here("write_all"))
    }

    /// Writes at the shared pointer in rank order, and moves it past all the ranks' buffers. Collective.
    #[track_caller]
    pub fn write_ordered<T: Pod>(&self, buffer: &[T]) -> Result<()> {
        self.write_slice(buffer, At::Ordered, Call::here("write_ordered"))
    }
}

/// # Without blocking
/// These own their buffer and give it back, a read with its count. They advance on a thread of their own,
/// cannot be cancelled, and continue if the request is dropped. A pointer moves when the call starts.
impl File {
    /// Starts a [`read_at`](Self::read_at).
    #[track_caller]
    pub fn iread_at<B: RecvBuffer>(&self, buffer: B, offset: u64) -> Result<Request<(B, usize)>> {
        self.start_read(buffer, At::Offset(offset), Call::here("iread_at"))
    }

    /// Starts a [`write_at`](Self::write_at).
    #[track_caller]
    pub fn iwrite_at<B: SendBuffer>(&self, buffer: B, offset: u64) -> Result<Request<B>> {
        self.start_write(buffer, At::Offset(offset), Call::here("iwrite_at"))
    }

    /// Starts a [`read`](Self::read).
    #[track_caller]
    pub fn iread<B: RecvBuffer>(&self, buffer: B) -> Result<Request<(B, usize)>> {
        self.start_read(buffer, At::Own, Call::here("iread"))
    }

    /// Starts a [`write`](Self::write).
    #[track_caller]
    pub fn iwrite<B: SendBuffer>(&self, buffer: B) -> Result<Request<B>> {
        self.start_write(buffer, At::Own, Call::here("iwrite"))
    }

    /// Starts a [`read_shared`](Self::read_shared).
    #[track_caller]
    pub fn iread_shared<B: RecvBuffer>(&self, buffer: B) -> Result<Request<(B, usize)>> {
        self.start_read(buffer, At::Shared, Call::here("iread_shared"))
    }

    /// Starts a [`write_shared`](Self::write_shared).
    #[track_caller]
    pub fn iwrite_shared<B: SendBuffer>(&self, buffer: B) -> Result<Request<B>> {
        self.start_write(buffer, At::Shared, Call::here("iwrite_shared"))
    }

    /// Starts a [`read_at_all`](Self::read_at_all). Collective.
    #[track_caller]
    pub fn iread_at_all<B: RecvBuffer>(
        &self,
        buffer: B,
        offset: u64,
    ) -> Result<Request<(B, usize)>> {
        self.start_read(buffer, At::OffsetAll(offset), Call::here("iread_at_all"))
    }

    /// Starts a [`write_at_all`](Self::write_at_all). Collective.
    #[track_caller]
    pub fn iwrite_at_all<B: SendBuffer>(&self, buffer: B, offset: u64) -> Result<Request<B>> {
        self.start_write(buffer, At::OffsetAll(offset), Call::here("iwrite_at_all"))
    }

    /// Starts a [`read_all`](Self::read_all). Collective.
    #[track_caller]
    pub fn iread_all<B: RecvBuffer>(&self, buffer: B) -> Result<Request<(B, usize)>> {
        self.start_read(buffer, At::OwnAll, Call::here("iread_all"))
    }

    /// Starts a [`write_all`](Self::write_all). Collective.
    #[track_caller]
    pub fn iwrite_all<B: SendBuffer>(&self, buffer: B) -> Result<Request<B>> {
        self.start_write(buffer, At::OwnAll, Call::here("iwrite_all"))
    }

    /// Starts a [`read_ordered`](Self::read_ordered), which moves the pointer once all ranks have started it. Collective.
    #[track_caller]
    pub fn iread_ordered<B: RecvBuffer>(&self, buffer: B) -> Result<Request<(B, usize)>> {
        self.start_read(buffer, At::Ordered, Call::here("iread_ordered"))
    }

    /// Starts a [`write_ordered`](Self::write_ordered), which moves the pointer once all ranks have started it. Collective.
    #[track_caller]
    pub fn iwrite_ordered<B: SendBuffer>(&self, buffer: B) -> Result<Request<B>> {
        self.start_write(buffer, At::Ordered, Call::here("iwrite_ordered"))
    }
}

impl File {
    fn read_slice<T: Pod>(&self, buffer: &mut [T], at: At, call: Call) -> Result<usize> {
        Ok(self.inner.transfer(RecvBuf::of(buffer), at, call)? / size_of::<T>().max(1))
    }

    fn write_slice<T: Pod>(&self, buffer: &[T], at: At, call: Call) -> Result<()> {
        Ok(self.inner.transfer(SendBuf::of(buffer), at, call).map(drop)?)
    }

    fn start_read<B: RecvBuffer>(
        &self,
        buffer: B,
        at: At,
        call: Call,
    ) -> Result<Request<(B, usize)>> {
        let read = Request(self.inner.iread(buffer, at, call)?);
        Ok(read.map(|(buffer, status): (B, Status)| (buffer, status.count::<B::Item>())))
    }

    fn start_write<B: SendBuffer>(&self, buffer: B, at: At, call: Call) -> Result<Request<B>> {
        Ok(Request(self.inner.iwrite(buffer, at, call)?))
    }
}
