//! Checks of a call's arguments, which all come before anything is sent.

use super::Planner;
use crate::ErrorKind::{InvalidArgument, InvalidCount, InvalidRank};
use crate::Result;
use crate::buffer::{Buffer, RecvBuf, Reduction, SendBuf};
use crate::collective::description::Blocks;
use crate::collective::schedule::{Area, Slots};

/// The name of the argument that receives, or of the one that sends.
fn name_of(receives: bool) -> &'static str {
    if receives { "recv" } else { "send" }
}

impl Planner<'_> {
    #[inline]
    pub(crate) fn check_rank(&self, name: &str, rank: usize, size: usize) -> Result<()> {
        if rank < size {
            return Ok(());
        }
        let last = size - 1;
        let problem = format_args!("{name} {rank} is out of range: the ranks are 0 to {last}");
        Err(self.call.error(InvalidRank, problem))
    }

    #[inline]
    pub fn check_length(&self, name: &str, bytes: usize, needed: usize, why: &str) -> Result<()> {
        if bytes == needed {
            return Ok(());
        }
        let problem = format_args!("{name} has {bytes} bytes, but needs {needed}, {why}");
        Err(self.call.error(InvalidCount, problem))
    }

    /// One slot for each of `ranks`.
    #[inline]
    pub(super) fn blocks<const R: bool>(
        &mut self,
        blocks: &Blocks<Buffer<R>>,
        ranks: usize,
    ) -> Result<Slots> {
        let name = name_of(R);
        match *blocks {
            Blocks::Even(ref whole) => {
                let (item_bytes, whole) = (whole.element().size().max(1), self.s.adopt(whole));
                self.even(name, whole, ranks, item_bytes)
            }
            Blocks::Each(ref buffers) => {
                self.check_count(name, buffers.len(), ranks)?;
                Ok(self.s.adopt_each(buffers))
            }
            Blocks::Counted(ref whole, counts) => {
                let (item_bytes, whole) = (whole.element().size(), self.s.adopt(whole));
                self.counted(name, whole, counts, ranks, item_bytes)
            }
        }
    }

    #[inline]
    fn even(&self, name: &str, whole: Area, ranks: usize, item_bytes: usize) -> Result<Slots> {
        if whole.len().is_multiple_of(ranks * item_bytes) {
            return Ok(Slots::Even { whole, block_bytes: whole.len() / ranks });
        }
        let (count, unit) =
            (whole.len() / item_bytes, if item_bytes == 1 { "bytes" } else { "items" });
        let problem =
            format_args!("{name} has {count} {unit}, which do not make {ranks} equal blocks");
        Err(self.call.error(InvalidCount, problem))
    }

    fn counted(
        &mut self,
        name: &str,
        whole: Area,
        counts: &[usize],
        ranks: usize,
        item_bytes: usize,
    ) -> Result<Slots> {
        self.check_count(name, counts.len(), ranks)?;
        let total: u128 = counts.iter().map(|&count| count as u128).sum();
        if total.saturating_mul(item_bytes as u128) > whole.len() as u128 {
            let items = whole.len() / item_bytes;
            let problem = format_args!(
                "the counts for {name} add up to {total} items, but {name} has only {items}"
            );
            return Err(self.call.error(InvalidCount, problem));
        }
        Ok(self.s.cut(whole, counts.iter().map(|count| count * item_bytes)))
    }

    fn check_count(&self, name: &str, counts: usize, ranks: usize) -> Result<()> {
        if counts == ranks {
            return Ok(());
        }
        let problem = format_args!("{name} has {counts} counts for {ranks} ranks");
        Err(self.call.error(InvalidCount, problem))
    }

    /// Every rank's block, and this rank's separate one: in place, that is its block among them.
    /// The separate one is cut to the length of what is sent.
    pub(super) fn own_block<const OWN: bool, const ALL: bool>(
        &mut self,
        mine: &Option<Buffer<OWN>>,
        all: &Blocks<Buffer<ALL>>,
    ) -> Result<(Area, Slots)> {
        let (team, my_name, all_name) = (self.locality.everybody(), name_of(OWN), name_of(ALL));
        if let (Some(block), Blocks::Even(whole)) = (mine, all) {
            let needed = block.len().saturating_mul(team.size());
            if !self.is_allowed_short_own(OWN, needed, whole.len()) {
                self.check_length(all_name, whole.len(), needed, "a block for each rank")?;
            }
        }
        let blocks = self.blocks(all, team.size())?;
        let among_all = self.s.slot(blocks, team.me);
        let block = mine.as_ref().map_or(among_all, |block| self.s.adopt(block));
        if !self.is_allowed_short_own(OWN, block.len(), among_all.len()) {
            self.check_length(my_name, block.len(), among_all.len(), "as this rank's count says")?;
        }
        Ok((block.slice(0, block.len().min(among_all.len())), blocks))
    }

    fn is_allowed_short_own(&self, is_received: bool, separate: usize, among_all: usize) -> bool {
        match is_received {
            false => self.is_allowed_short(separate, among_all),
            true => self.is_allowed_short(among_all, separate),
        }
    }

    /// [`own_block`](Self::own_block) at the root. Elsewhere the slots have only the right form.
    pub(super) fn rooted_blocks<const OWN: bool, const ALL: bool>(
        &mut self,
        mine: &Option<Buffer<OWN>>,
        all: &Blocks<Buffer<ALL>>,
        root: usize,
    ) -> Result<(Area, Slots)> {
        let team = self.locality.everybody();
        self.check_rank("root", root, team.size())?;
        if team.me == root {
            return self.own_block(mine, all);
        }
        let block = self.required(mine)?;
        let even = Slots::Even { whole: Area::EMPTY, block_bytes: block.len() };
        Ok((block, if all.is_even() { even } else { Slots::Listed { first: 0, whole: None } }))
    }

    /// A buffer that cannot be in place here.
    pub(super) fn required<const R: bool>(&mut self, buffer: &Option<Buffer<R>>) -> Result<Area> {
        let Some(buffer) = buffer else {
            let problem = format_args!("{} cannot be in place on this rank", name_of(R));
            return Err(self.call.error(InvalidArgument, problem));
        };
        Ok(self.s.adopt(buffer))
    }

    /// The input of a reduction with `op`, which becomes the schedule's operation.
    #[inline]
    pub(super) fn operand(
        &mut self,
        send: &Option<SendBuf>,
        recv: &RecvBuf,
        op: &Reduction,
    ) -> Result<Area> {
        let source = if let Some(send) = send { self.s.adopt(send) } else { self.s.adopt(recv) };
        let (bytes, item_bytes) = (source.len(), op.item_bytes());
        // Most sizes are powers of two, which spares small reductions a division.
        let is_whole = match item_bytes.is_power_of_two() {
            true => bytes & (item_bytes - 1) == 0,
            false => bytes.is_multiple_of(item_bytes),
        };
        if !is_whole {
            let problem = format_args!(
                "{bytes} bytes are not a whole number of the operation's {item_bytes}-byte items"
            );
            return Err(self.call.error(InvalidCount, problem));
        }
        // SAFETY: a blocking call drops or recycles its schedule before it returns, and keeps none that has a closure.
        // The operation of a non-blocking call borrows nothing.
        self.s.reduction = Some(unsafe { op.extend() });
        Ok(source)
    }

    /// For a reduce-scatter: the packed input, each rank's share of it, and where this rank's goes.
    pub(super) fn shares(
        &mut self,
        send: &Option<SendBuf>,
        recv: &RecvBuf,
        counts: Option<&[usize]>,
        op: &Reduction,
    ) -> Result<(Area, Slots, Area)> {
        let team = self.locality.everybody();
        let source = self.operand(send, recv, op)?;
        let packed = if source.is_contiguous() { source } else { self.s.duplicate(source) };
        let blocks = match counts {
            Some(counts) => self.counted("send", packed, counts, team.size(), op.item_bytes())?,
            None => self.even("send", packed, team.size(), op.item_bytes())?,
        };
        let (share_bytes, result) = (self.s.slot(blocks, team.me).len(), self.s.adopt(recv));
        if send.is_some() {
            self.check_length("recv", result.len(), share_bytes, "this rank's block of send")?;
        }
        Ok((blocks.whole().unwrap_or(packed), blocks, result.slice(0, share_bytes)))
    }
}
