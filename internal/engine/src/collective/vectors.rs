//! Collectives on typed values whose numbers only the senders know. The ranks first exchange those counts, so that the
//! data goes straight to its place in the result.

use bytemuck::Pod;
use bytemuck::allocation::try_zeroed_vec;

use super::Blocks::{Counted, Even};
use super::Collective::{self, Allgather, Alltoall};
use crate::buffer::{RecvBuf, SendBuf};
use crate::call::Call;
use crate::protocol::fingerprint::{CallKind, Fingerprint};
use crate::{Comm, ErrorKind, Result, out_of_memory};

impl Comm {
    /// Gives the values of all ranks, one after another, and how many came from each.
    pub fn allgather_vec<T: Pod>(&self, mine: &[T], call: Call) -> Result<(Vec<T>, Vec<usize>)> {
        let counts =
            self.allgather_records(mine.len(), Fingerprint::of(CallKind::AllgatherVec), call);
        let (mut all, counts) = self.room_for(counts, call)?;
        let (send, recv) = (Some(SendBuf::of(mine)), Counted(RecvBuf::of(&mut all), &counts));
        self.run_collective(Allgather { send, recv }, call)?;
        Ok((all, counts))
    }

    /// Sends each rank its count of `values`. Gives what all sent to this one, and how much came from each.
    pub fn alltoall_vec<T: Pod>(
        &self,
        values: &[T],
        counts: &[usize],
        call: Call,
    ) -> Result<(Vec<T>, Vec<usize>)> {
        self.check_one_each("counts", counts.len(), call)?;
        let (total, len) = (counts.iter().map(|&count| count as u128).sum::<u128>(), values.len());
        if total != len as u128 {
            let problem = format!("the counts add up to {total} items, but there are {len}");
            return Err(call.error(ErrorKind::InvalidCount, problem));
        }
        let (mut received, received_counts) =
            self.room_for(self.alltoall_counts(counts, call), call)?;
        let send = Some(Counted(SendBuf::of(values), counts));
        let recv = Counted(RecvBuf::of(&mut received), &received_counts);
        self.run_collective(Alltoall { send, recv }, call)?;
        Ok((received, received_counts))
    }

    fn alltoall_counts(&self, counts: &[usize], call: Call) -> Result<Vec<usize>> {
        let mut received = vec![0usize; self.size()];
        let (send, recv) = (Some(Even(SendBuf::of(counts))), Even(RecvBuf::of(&mut received)));
        self.run_as(CallKind::AlltoallVec, &Alltoall { send, recv }, call)?;
        Ok(received)
    }

    /// Runs a collective of a fixed size under another name, so that it matches no call of the application's.
    pub(crate) fn run_as(&self, kind: CallKind, collective: &Collective, call: Call) -> Result<()> {
        let plan =
            self.plan(call, |planner| planner.plan(collective).map(|_| Fingerprint::of(kind)))?;
        plan.run_on_blobs(Vec::new()).map(drop)
    }

    /// Memory for the values that `counts` announce. If this rank has none, or has no counts, the others are told.
    fn room_for<T: Pod>(
        &self,
        counts: Result<Vec<usize>>,
        call: Call,
    ) -> Result<(Vec<T>, Vec<usize>)> {
        self.or_give_up_next(counts.and_then(|counts| {
            let total = counts.iter().fold(0usize, |total, &count| total.saturating_add(count));
            let values = try_zeroed_vec(total).map_err(|()| {
                let (rank, bytes) = (self.world_rank(), total.saturating_mul(size_of::<T>()));
                out_of_memory(&format!("rank {rank}'s result of {}", call.name), bytes as u64)
                    .blaming(rank)
            })?;
            Ok((values, counts))
        }))
    }
}
