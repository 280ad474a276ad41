//! Puts, gets and accumulates: their checks, and then the copy or the messages.

use std::ops::Range;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::compiler_fence;

use rankwire_device::limits::ACCESS_PIECE_BYTES;

use super::{Part, Window, finish};
use crate::access::{Accumulator, Action, Piece, Place, Update};
use crate::buffer::{Footprint, HeldBuffer, Layout, RecvBuf, Region, SendBuf};
use crate::call::Call;
use crate::progress::EngineGuard;
use crate::{Error, ErrorKind, Result};

/// Blocks that take more entries than this to describe travel in pieces, so that no description is very long.
const MAX_BULK_ENTRIES: usize = 1 << 14;

/// Where in a window an access goes.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub rank: usize,
    /// In the displacement units of that rank's part.
    pub displacement: i64,
    /// The packed size of the items there. A put or an accumulate may bring less.
    pub bytes: usize,
    /// The layout of an item, unless the bytes are one block.
    pub layout: Option<&'a Layout>,
}

/// An access that has passed its checks.
struct Checked<'a> {
    /// It is held only for an access that travels as messages.
    guard: Option<EngineGuard<'a>>,
    peer: u32,
    base: *mut u8,
    blocks: Footprint,
}

impl Checked<'_> {
    fn place(&self) -> Place<'_> {
        Place { base: self.base, blocks: &self.blocks }
    }
}

/// Copies to or from memory that other ranks may be writing. The fences keep the compiler from reading the window again
/// in place of the copy, so a race decides only which bytes are copied.
///
/// # Safety
/// `src` must be valid for reads, and `dst` for writes.
#[inline(always)]
pub(super) unsafe fn copy_block_racing(src: *const u8, dst: *mut u8, len: usize) {
    compiler_fence(SeqCst);
    // SAFETY: the caller vouches for both, and the second copy is made only if they lie apart.
    unsafe {
        // A rank may name its own part as the buffer too.
        match src.addr().abs_diff(dst.addr()) < len {
            true => dst.copy_from(src, len),
            false => rankwire_sys::copy::copy(src, dst, len),
        }
    }
    compiler_fence(SeqCst);
}

/// # Safety
/// As for [`copy_block_racing`].
unsafe fn copy_racing(from: &Region, to: &Region) {
    // SAFETY: the contract is the same. Only C has layouts, and there a race is the program's fault.
    unsafe {
        match (from.as_contiguous(), to.as_contiguous()) {
            (Some(src), Some(dst)) => copy_block_racing(src, dst, from.len().min(to.len())),
            _ => from.copy_to(to),
        }
    }
}

/// A part of a buffer that is lent with no end.
fn hold(buffer: &Region, packed: Range<usize>) -> HeldBuffer {
    // SAFETY: each caller passes a `'static` buffer, or one that `Windows::access` copies before it returns.
    unsafe { HeldBuffer::new(buffer.slice(packed.start, packed.len())) }
}

impl Window {
    /// Starts a put. It is complete after a flush, or at the end of its epoch.
    pub fn put(&self, data: SendBuf<'static>, target: Target, call: Call) -> Result<()> {
        let _slice = self.comm.trace(call);
        let Some(mut access) = self.check("put", &target, data.len(), target.bytes)? else {
            return Ok(());
        };
        if access.guard.is_none() {
            // SAFETY: the buffer is valid, and the place lies in a part that this rank has mapped.
            unsafe { copy_racing(&data, &access.place().region()) };
            return Ok(());
        }
        let (piece, piece_bytes) = match is_bulk(&access.blocks) {
            true => (Piece::BulkPut as fn(_) -> _, data.len()),
            false => (Piece::Put as fn(_) -> _, ACCESS_PIECE_BYTES),
        };
        self.send_pieces(&mut access, piece_bytes, |packed| piece(hold(&data, packed)), call)
    }

    /// Starts a get.
    pub fn get(&self, result: RecvBuf<'static>, target: Target, call: Call) -> Result<()> {
        let _slice = self.comm.trace(call);
        let Some(mut access) = self.check("get", &target, target.bytes, result.len())? else {
            return Ok(());
        };
        if access.guard.is_none() {
            // SAFETY: as in `put`.
            unsafe { copy_racing(&access.place().region(), &result) };
            return Ok(());
        }
        let (piece, piece_bytes) = match is_bulk(&access.blocks) {
            true => (Piece::BulkGet as fn(_) -> _, target.bytes),
            false => (Piece::Get as fn(_) -> _, ACCESS_PIECE_BYTES),
        };
        self.send_pieces(&mut access, piece_bytes, |packed| piece(hold(&result, packed)), call)
    }

    /// Starts an accumulate, whose operand is copied before this returns. `result` gets all that the target held.
    pub fn accumulate(
        &self,
        update: Update,
        operand: SendBuf<'_>,
        result: Option<RecvBuf<'static>>,
        target: Target,
        call: Call,
    ) -> Result<()> {
        let _slice = self.comm.trace(call);
        let updated = match update.action {
            Action::Fetch | Action::CompareAndSwap => target.bytes,
            _ => operand.len(),
        };
        let operand = if update.action == Action::Fetch { &Region::empty() } else { &*operand };
        // The target's items beyond the operand are only fetched.
        let (bytes, room) = match &result {
            Some(result) if updated <= target.bytes => (target.bytes, result.len()),
            _ => (updated, target.bytes),
        };
        let fetch = Update { action: Action::Fetch, ..update };
        let is_whole = |update: Update, bytes, operand| {
            bytes == 0 || update.operand_bytes(bytes) == Some(operand)
        };
        let accumulator = Accumulator::new(update, self.resolver);
        if bytes > 0
            && (accumulator.is_none()
                || !is_whole(update, updated, operand.len())
                || !is_whole(fetch, bytes, 0))
        {
            let message = format!("cannot apply {update:?} to {updated} bytes");
            return Err(Error::new(ErrorKind::InvalidArgument, message));
        }
        let Some(mut access) = self.check("accumulate", &target, bytes, room)? else {
            return Ok(());
        };
        let result = result.as_deref();
        if updated == bytes {
            return self.update(&mut access, update, operand, result, call);
        }
        let blocks = access.blocks.clone();
        for (update, operand, packed) in
            [(update, operand, 0..updated), (fetch, &Region::empty(), updated..bytes)]
        {
            let result = result.map(|result| result.slice(packed.start, packed.len()));
            access.blocks = blocks.clip(packed);
            self.update(&mut access, update, operand, result.as_ref(), call)?;
        }
        Ok(())
    }

    /// The operand is as long as the update needs, and the result, which is lent with no end, as long as the blocks.
    fn update(
        &self,
        access: &mut Checked<'_>,
        update: Update,
        operand: &Region,
        result: Option<&Region>,
        call: Call,
    ) -> Result<()> {
        if access.guard.is_none() {
            let accumulator = Accumulator::new(update, self.resolver).expect("it has been checked");
            let owner = (&self.engine.segment, access.peer);
            // SAFETY: as in `put`, and the caller has checked the lengths.
            unsafe { accumulator.apply(&access.place(), operand, result, owner) };
            return Ok(());
        }
        let piece = |packed: Range<usize>| {
            let operand = match update.action {
                Action::Fetch | Action::CompareAndSwap => hold(operand, 0..operand.len()),
                _ => hold(operand, packed.clone()),
            };
            Piece::Accumulate { update, operand, result: result.map(|result| hold(result, packed)) }
        };
        let piece_bytes = ACCESS_PIECE_BYTES - ACCESS_PIECE_BYTES % usize::from(update.item_bytes);
        self.send_pieces(access, piece_bytes, piece, call)
    }

    /// Hands an access to the engine, and waits meanwhile if too many are unfinished. It fails only if the engine is
    /// closed or the window freed.
    fn send_pieces(
        &self,
        Checked { guard, peer, blocks, .. }: &mut Checked<'_>,
        piece_bytes: usize,
        piece: impl Fn(Range<usize>) -> Piece,
        call: Call,
    ) -> Result<()> {
        let (guard, to) =
            (guard.as_mut().expect("the access is not direct"), (self.number(), *peer));
        for at in (0..blocks.size()).step_by(piece_bytes) {
            while let (windows, endpoint) = guard.windows()
                && let Some(id) = windows.wait_for_room(endpoint, to)
            {
                finish(guard, id, call)?;
            }
            let packed = at..blocks.size().min(at + piece_bytes);
            let (windows, endpoint) = guard.windows();
            windows.access(endpoint, to, &blocks.clip(packed.clone()), piece(packed))?;
        }
        Ok(())
    }

    /// Checks and counts an access that moves `bytes` to where there is `room`. `None` if there is nothing to do.
    fn check(
        &self,
        verb: &str,
        target: &Target,
        bytes: usize,
        room: usize,
    ) -> Result<Option<Checked<'_>>> {
        let &Target { rank, displacement, layout, .. } = target;
        let Some(peer) = self.peer(rank)? else { return Ok(None) };
        let refusal = |kind, cause: &str| {
            let own = self.comm.rank();
            let access = format!("{verb} {bytes} bytes at offset {displacement}");
            Error::new(
                kind,
                format!("rank {own} cannot {access} of rank {rank}'s part of the window: {cause}"),
            )
        };
        if !self.epochs.allows_access(rank) {
            let cause = "no epoch is open to that rank; call MPI_Win_fence, MPI_Win_lock or MPI_Win_start first";
            return Err(refusal(ErrorKind::Epoch, cause));
        }
        if bytes > room {
            return Err(refusal(ErrorKind::Truncated, &format!("there is room for only {room}")));
        }
        if bytes == 0 {
            return Ok(None);
        }
        let Part { base, bytes: part_bytes, displacement_unit } = self.parts[rank];
        let locate = || {
            let start = isize::try_from(displacement)
                .ok()?
                .checked_mul(displacement_unit.try_into().ok()?)?;
            match layout {
                Some(layout) => layout.footprint(0, bytes)?.shifted(start),
                None => Footprint::checked_run(start, bytes),
            }
        };
        let blocks = locate().ok_or_else(|| {
            refusal(ErrorKind::OutOfWindow, &format!("that is far beyond its {part_bytes} bytes"))
        })?;
        let Range { start, end } = blocks.span();
        if !self.is_dynamic && (start < 0 || end as usize > part_bytes) {
            let cause =
                format!("that reaches bytes {start} to {end}, and the part has {part_bytes}");
            return Err(refusal(ErrorKind::OutOfWindow, &cause));
        }

        let mut guard = self.enter_for(peer)?;
        let (windows, endpoint) = guard.windows();
        windows.count_access(bytes);
        endpoint
            .tracer
            .as_ref()
            .inspect(|tracer| tracer.accessed(peer, displacement, bytes as u64));
        Ok(Some(Checked { guard: base.is_null().then_some(guard), peer, base, blocks }))
    }

    /// Takes the engine's lock for a call that needs `peer`, and makes progress if that is due.
    pub(super) fn enter_for(&self, peer: u32) -> Result<EngineGuard<'_>> {
        let mut guard = self.enter()?;
        if guard.windows().0.is_poll_due() {
            guard.poll(None);
            guard.operations.check_open()?;
        }
        if guard.is_gone(peer) {
            return Err(guard.peers().lost("access the window of", peer));
        }
        Ok(guard)
    }
}

fn is_bulk(blocks: &Footprint) -> bool {
    blocks.size() > ACCESS_PIECE_BYTES && blocks.entry_count() <= MAX_BULK_ENTRIES
}
