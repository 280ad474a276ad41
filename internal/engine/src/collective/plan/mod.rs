//! Turns a call into a schedule: checks its arguments, fingerprints it and picks algorithms.

mod arguments;
mod choice;
mod inter;
mod nodes;
mod short_blocks;
mod team;

pub use choice::{Algorithm, Forcing};

use super::description::Collective;
use super::schedule::{Area, Schedule, Slots};
use crate::buffer::{Buffer, RecvBuf, Reduction, SendBuf};
use crate::call::Call;
use crate::comm::Locality;
use crate::progress::Engine;
use crate::protocol::fingerprint::{CallKind, Fingerprint};
use crate::{PROC_NULL, Result};

pub(crate) struct Planner<'a> {
    pub s: &'a mut Schedule,
    /// On an intercommunicator, that of the local group.
    pub locality: &'a Locality,
    pub engine: &'a Engine,
    pub forcing: Forcing,
    /// The messages of staged data are empty, so only a size in the fingerprint can show that ranks agree on it.
    pub may_stage: bool,
    pub call: Call,
}

impl Planner<'_> {
    /// Plans a collective on an intracommunicator.
    #[inline]
    pub(super) fn plan(&mut self, collective: &Collective) -> Result<Fingerprint> {
        let team = self.locality.everybody();
        let (me, size) = (team.me, team.size());
        Ok(match *collective {
            Collective::Barrier => {
                self.barrier();
                Fingerprint::of(CallKind::Barrier)
            }
            Collective::Bcast { ref buffer, root } => {
                self.check_rank("root", root, size)?;
                let data = self.s.adopt(buffer);
                self.bcast(root, data.into());
                Fingerprint::of(CallKind::Bcast).root(root).bytes(data.len())
            }
            Collective::Gather { ref send, ref recv, root } => {
                let (mine, blocks) = self.rooted_blocks(send, recv, root)?;
                self.gather_on(team, root, mine, blocks);
                even_or_varying(blocks, mine.len(), CallKind::Gather, CallKind::Gatherv).root(root)
            }
            Collective::Scatter { ref send, ref recv, root } => {
                let (mine, blocks) = self.rooted_blocks(recv, send, root)?;
                self.scatter_on(team, root, blocks, mine);
                even_or_varying(blocks, mine.len(), CallKind::Scatter, CallKind::Scatterv)
                    .root(root)
            }
            Collective::Allgather { ref send, ref recv } => {
                let (mine, blocks) = self.own_block(send, recv)?;
                let mine = self.padded_for_allgather(mine, blocks);
                self.allgather(mine, blocks);
                let room = self.s.slot(blocks, me).len();
                let fingerprint =
                    even_or_varying(blocks, room, CallKind::Allgather, CallKind::Allgatherv);
                if recv.is_even() { fingerprint } else { self.with_lengths(fingerprint, blocks) }
            }
            Collective::Alltoall { ref send, ref recv } => {
                let outgoing = send.as_ref().map(|send| self.blocks(send, size)).transpose()?;
                let incoming = self.blocks(recv, size)?;
                let sent = self.s.slot(outgoing.unwrap_or(incoming), me).len();
                let room = self.s.slot(incoming, me).len();
                if !self.is_allowed_short(sent, room) {
                    self.check_length("the block for this rank in recv", room, sent, "as in send")?;
                }
                self.alltoall_on(team, outgoing, incoming);
                let (even, varying) = match outgoing {
                    Some(_) => (CallKind::Alltoall, CallKind::Alltoallv),
                    None => (CallKind::AlltoallInPlace, CallKind::AlltoallInPlace),
                };
                even_or_varying(incoming, sent, even, varying)
            }
            Collective::Reduce { ref send, ref recv, ref op, root } => {
                self.check_rank("root", root, size)?;
                let operands = self.operands(send, recv, op, me == root)?;
                self.reduce(root, operands.input, operands.output);
                self.deliver(operands, CallKind::Reduce).root(root)
            }
            Collective::Allreduce { ref send, ref recv, ref op } => {
                let operands = self.operands(send, recv, op, true)?;
                self.allreduce(operands.input, operands.output);
                self.deliver(operands, CallKind::Allreduce)
            }
            Collective::Scan { ref send, ref recv, ref op } => {
                let operands = self.operands(send, recv, op, true)?;
                self.scan_on(team, operands.input, operands.output, true);
                self.deliver(operands, CallKind::Scan)
            }
            Collective::Exscan { ref send, ref recv, ref op } => {
                let operands = self.operands(send, recv, op, me > 0)?;
                self.scan_on(team, operands.input, operands.output, false);
                self.deliver(operands, CallKind::Exscan)
            }
            Collective::ReduceScatter { ref send, ref recv, counts, ref op } => {
                let (input, blocks, result) = self.shares(send, recv, counts, op)?;
                let is_direct = send.is_some() && result.is_contiguous();
                let output = if is_direct { result } else { self.s.scratch(result.len()) };
                self.reduce_scatter(input, blocks, output);
                self.s.wait_all();
                self.s.copy(output, result);
                let fingerprint = Fingerprint::of(CallKind::ReduceScatter).operation(op);
                match counts {
                    Some(_) => self.with_lengths(fingerprint, blocks),
                    None => fingerprint.bytes(input.len()),
                }
            }
            Collective::Neighbors { ref sends, ref recvs } => {
                self.neighbors(sends)?;
                self.neighbors(recvs)?;
                Fingerprint::of(CallKind::Neighbors)
            }
        })
    }

    fn neighbors<const R: bool>(&mut self, blocks: &[(usize, Buffer<R>)]) -> Result<()> {
        let team = self.locality.everybody();
        for (rank, buffer) in blocks.iter().filter(|(rank, _)| *rank != PROC_NULL) {
            self.check_rank("neighbour", *rank, team.size())?;
            let block = self.s.adopt(buffer);
            self.s.transfer::<R>(team.peer(*rank), block);
        }
        Ok(())
    }

    fn with_lengths(&self, fingerprint: Fingerprint, blocks: Slots) -> Fingerprint {
        let ranks = 0..self.locality.everybody().size();
        fingerprint.list(ranks.map(|rank| self.s.slot(blocks, rank).len()))
    }

    /// Checks a reduction's buffers, and packs them if they are scattered.
    #[inline]
    fn operands(
        &mut self,
        send: &Option<SendBuf>,
        recv: &RecvBuf,
        op: &Reduction,
        gets_result: bool,
    ) -> Result<Operands> {
        let source = self.operand(send, recv, op)?;
        let result = if gets_result { self.s.adopt(recv) } else { Area::EMPTY };
        if gets_result {
            self.check_length("recv", result.len(), source.len(), "as send has")?;
        }
        let output = if result.is_contiguous() { result } else { self.s.scratch(result.len()) };
        let input = if source.is_contiguous() {
            source
        } else if gets_result {
            self.s.copy(source, output);
            output
        } else {
            self.s.duplicate(source)
        };
        Ok(Operands { input, output, result })
    }

    /// Unpacks a reduction's result if need be, and fingerprints the call.
    #[inline]
    fn deliver(&mut self, operands: Operands, kind: CallKind) -> Fingerprint {
        let Operands { input, output, result } = operands;
        self.s.copy(output, result);
        Fingerprint::of(kind).operation(self.s.reduction()).bytes(input.len())
    }
}

/// The memory of a reduction. Algorithms see `input` and `output`, which are contiguous.
#[derive(Clone, Copy)]
struct Operands {
    input: Area,
    output: Area,
    /// The caller's buffer for `output`; empty on a rank that gets no result.
    result: Area,
}

/// The fingerprint of a call with equal blocks of `bytes`, or else that of its varying form.
#[inline]
fn even_or_varying(blocks: Slots, bytes: usize, even: CallKind, varying: CallKind) -> Fingerprint {
    match blocks {
        Slots::Even { .. } => Fingerprint::of(even).bytes(bytes),
        Slots::Listed { .. } => Fingerprint::of(varying),
    }
}
