//! The one path that every read and write takes, blocking or not.

use std::sync::Arc;

use super::conversion::{Conversion, Pieces};
use super::shared::{FileTransfer, OpenFile};
use super::{Direction, File, FileView, independent, two_phase};
use crate::buffer::{Buffer, Element, Layout, Owned, OwnedMut, Region};
use crate::call::Call;
use crate::protocol::fingerprint::{CallKind, Fingerprint};
use crate::request::{Handle, Request};
use crate::status::Status;
use crate::{ErrorKind, Result};

/// Where in the view a transfer begins. The last three are collective.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum At {
    Offset(u64),
    Own,
    Shared,
    OffsetAll(u64),
    OwnAll,
    Ordered,
}

impl At {
    fn is_collective(self) -> bool {
        matches!(self, Self::OffsetAll(_) | Self::OwnAll | Self::Ordered)
    }
}

/// Where a transfer begins, and how it treats its buffer.
#[derive(Clone, Copy, Debug)]
pub struct TransferOptions<'a> {
    pub at: At,
    /// The parts of the buffer that move, if not all of it.
    pub layout: Option<&'a Layout>,
    /// Whether a read that meets the end of the file fails.
    pub is_exact: bool,
}

impl From<At> for TransferOptions<'_> {
    fn from(at: At) -> Self {
        Self { at, layout: None, is_exact: false }
    }
}

/// Where a transfer starts. In a collective one, a rank's bad argument is kept for all ranks to hear of.
enum Start {
    Independent(u64),
    Collective(Result<u64>),
    Ordered(Result<u64>),
}

/// The caller's side of a transfer.
struct Memory {
    direction: Direction,
    region: Region,
    element: Element,
    file_bytes: usize,
    is_exact: bool,
    /// Why the layout does not fit the buffer. A collective transfer must still tell the other ranks.
    fits: Result<()>,
}

impl Memory {
    fn of<const READS: bool>(mut buffer: Buffer<READS>, options: TransferOptions) -> Self {
        let direction = if READS { Direction::Read } else { Direction::Write };
        let fits = buffer.narrow(options.layout);
        let (region, element) = (Region::clone(&buffer), buffer.element());
        let (file_bytes, is_exact) = (region.len(), options.is_exact);
        Self { direction, region, element, file_bytes, is_exact, fits }
    }

    /// Only the conversion touches the items.
    fn behind<const READS: bool>(conversion: &dyn Conversion) -> Self {
        let direction = if READS { Direction::Read } else { Direction::Write };
        Self {
            direction,
            region: Region::empty(),
            element: Element::BYTES,
            file_bytes: conversion.file_bytes(),
            is_exact: false,
            fits: Ok(()),
        }
    }
}

impl File {
    /// Reads into a `RecvBuf` or writes from a `SendBuf`, and returns the number of bytes moved.
    pub fn transfer<'a, const READS: bool>(
        &self,
        buffer: Buffer<READS>,
        options: impl Into<TransferOptions<'a>>,
        call: Call,
    ) -> Result<usize> {
        let options = options.into();
        // SAFETY: the buffer is borrowed during the call.
        unsafe { self.run_now(Memory::of(buffer, options), None, options.at, call) }
    }

    /// Starts a [`transfer`](Self::transfer). The handle's status has the number of bytes moved.
    pub fn start_transfer<'a, const READS: bool>(
        &self,
        buffer: Buffer<'static, READS>,
        options: impl Into<TransferOptions<'a>>,
        call: Call,
    ) -> Result<Handle> {
        let options = options.into();
        // SAFETY: the buffer's borrow has no end.
        unsafe { self.run_later(Memory::of(buffer, options), None, options.at, call) }
    }

    /// As [`transfer`](Self::transfer), of the items that `conversion` holds. It counts their bytes in memory. A
    /// collective transfer is converted on all ranks or on none.
    pub fn transfer_converted<const READS: bool>(
        &self,
        conversion: &mut dyn Conversion,
        at: At,
        call: Call,
    ) -> Result<usize> {
        // SAFETY: the memory is empty.
        unsafe { self.run_now(Memory::behind::<READS>(conversion), Some(conversion), at, call) }
    }

    /// Starts a [`transfer_converted`](Self::transfer_converted).
    pub fn start_converted<const READS: bool>(
        &self,
        conversion: Box<dyn Conversion>,
        at: At,
        call: Call,
    ) -> Result<Handle> {
        // SAFETY: the memory is empty.
        unsafe { self.run_later(Memory::behind::<READS>(&*conversion), Some(conversion), at, call) }
    }

    /// # Safety
    /// The memory must be valid for its direction during the call.
    unsafe fn run_now(
        &self,
        memory: Memory,
        conversion: Option<&mut dyn Conversion>,
        at: At,
        call: Call,
    ) -> Result<usize> {
        let _slice = self.shared.ranks.comm.engine().slice(call);
        if at.is_collective() {
            self.after_collective_calls(call)?;
        }
        let (transfer, start) = self.prepare(memory, at, call)?;
        // SAFETY: the caller vouches for the memory.
        unsafe { transfer.run(&self.shared, start, conversion) }
    }

    /// # Safety
    /// The memory must be valid for its direction until the handle completes.
    unsafe fn run_later(
        &self,
        memory: Memory,
        mut conversion: Option<Box<dyn Conversion>>,
        at: At,
        call: Call,
    ) -> Result<Handle> {
        let (transfer, start) = self.prepare(memory, at, call)?;
        let shared = Arc::clone(&self.shared);
        let queue =
            if at.is_collective() { &self.collective_calls } else { &self.independent_calls };
        let work = move || {
            let conversion = conversion.as_mut().map(|it| &mut **it as &mut dyn Conversion);
            // SAFETY: the caller vouches for the memory.
            unsafe { transfer.run(&shared, start, conversion) }
        };
        queue.start(&self.shared.ranks.comm, Box::new(work))
    }

    /// Starts a read whose request owns the buffer.
    #[track_caller]
    pub fn iread<B: OwnedMut, S: From<Status> + Send + 'static>(
        &self,
        mut buffer: B,
        options: TransferOptions,
        call: Call,
    ) -> Result<Request<(B, S)>> {
        // SAFETY: the request keeps the buffer until the operation ends.
        let started = self.start_transfer(unsafe { buffer.recv_buf().extend() }, options, call);
        Request::with_status(started, buffer)
    }

    /// Starts a write whose request owns the buffer.
    #[track_caller]
    pub fn iwrite<B: Owned>(
        &self,
        buffer: B,
        options: TransferOptions,
        call: Call,
    ) -> Result<Request<B>> {
        // SAFETY: the request keeps the buffer until the operation ends.
        let started = self.start_transfer(unsafe { buffer.send_buf().extend() }, options, call);
        Request::owning(started, buffer)
    }

    /// Checks the arguments and moves the pointer, so that calls take their places in the order made.
    fn prepare(&self, memory: Memory, at: At, call: Call) -> Result<(FileTransfer, Start)> {
        let Memory { direction, region: memory, element, file_bytes, is_exact, fits } = memory;
        self.check_open()?;
        let mut state = self.state.lock();
        let elements = self
            .check_permits(direction)
            .and_then(|()| fits.map_err(|error| self.error(error.kind(), error)))
            .and_then(|()| self.check_type(element, file_bytes, &state.view))
            .and_then(|()| self.count_elements(at, file_bytes, state.view.element_bytes));
        let own = state.position;
        if let (At::Own | At::OwnAll, Ok(elements)) = (at, &elements) {
            state.position = own.saturating_add(*elements);
        }
        let (hints, atomic, view) = (state.hints, state.atomic, state.view.clone());
        drop(state);
        let start = match at {
            At::Offset(offset) => Start::Independent(elements.map(|_| offset)?),
            At::Own => Start::Independent(elements.map(|_| own)?),
            At::Shared => Start::Independent(self.shared.advance(elements?)?),
            At::OffsetAll(offset) => Start::Collective(elements.map(|_| offset)),
            At::OwnAll => Start::Collective(elements.map(|_| own)),
            At::Ordered => Start::Ordered(elements),
        };
        let item_bytes = element.size();
        let transfer =
            FileTransfer { direction, memory, hints, atomic, call, item_bytes, is_exact, view };
        Ok((transfer, start))
    }

    fn check_type(&self, element: Element, bytes: usize, view: &FileView) -> Result<()> {
        if bytes > 0 && element.conflicts_with(view.primitive) {
            let (viewed, held) = (view.primitive.name(), element.name());
            let cause = format!("the view is of {viewed}, but the buffer holds {held}");
            return Err(self.error(ErrorKind::TypeMismatch, cause));
        }
        Ok(())
    }

    fn count_elements(&self, at: At, bytes: usize, element_bytes: usize) -> Result<u64> {
        if !matches!(at, At::Shared | At::Ordered) {
            self.check_random_access()?;
        }
        if !bytes.is_multiple_of(element_bytes) {
            let cause = format!(
                "a buffer of {bytes} bytes does not hold whole {element_bytes}-byte elements of the view"
            );
            return Err(self.error(ErrorKind::InvalidCount, cause));
        }
        Ok((bytes / element_bytes) as u64)
    }
}

impl FileTransfer {
    /// # Safety
    /// The memory must be valid for the direction.
    unsafe fn run(
        &self,
        file: &OpenFile,
        start: Start,
        conversion: Option<&mut dyn Conversion>,
    ) -> Result<usize> {
        let alone = |offset, conversion: Option<&mut dyn Conversion>| match conversion {
            Some(conversion) => Pieces::new(file, self, conversion, offset)?.move_alone(),
            None => {
                let footprint = self.locate(file, offset)?;
                // SAFETY: the caller vouches for the memory, and the footprint is no larger.
                let moved = unsafe { independent::transfer(&file.disk, self, &footprint) }?;
                self.check_complete(file, moved)
            }
        };
        let kind = |read, write| if self.direction == Direction::Read { read } else { write };
        match start {
            Start::Independent(offset) => alone(offset, conversion),
            Start::Collective(offset) => {
                let step = Fingerprint::of(kind(CallKind::ReadAll, CallKind::WriteAll));
                if let Some(conversion) = conversion {
                    let pieces = offset.and_then(|at| Pieces::new(file, self, conversion, at));
                    return Pieces::move_together(pieces, file, self, step);
                }
                let footprint = offset.and_then(|offset| self.locate(file, offset));
                // SAFETY: as above.
                unsafe { two_phase::transfer(file, self, footprint, step) }
            }
            Start::Ordered(elements) => {
                let kind = kind(CallKind::ReadOrdered, CallKind::WriteOrdered);
                let counts = file.ranks.exchange(Fingerprint::of(kind), elements, self.call)?;
                let sum = |counts: &[u64]| counts.iter().copied().fold(0, u64::saturating_add);
                let first = file.ranks.on_leader(kind, self.call, || file.advance(sum(&counts)))?;
                let offset = first.saturating_add(sum(&counts[..file.ranks.comm.rank()]));
                let moved = alone(offset, conversion);
                file.ranks.confirm(Fingerprint::of(kind), moved, self.call)
            }
        }
    }
}
