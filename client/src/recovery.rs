//! Going on after ranks have died.

use rankwire_engine::Call;

use crate::{Comm, Result};

/// # Recovering from lost ranks
///
/// Under `rankwire run --keep-going`, a call that needs a dead rank fails, on some survivors and perhaps not on others.
/// These calls bring them together again.
///
/// ```
/// use rankwire::{Error, LocalJob, op};
///
/// let counts = LocalJob::new(4).keep_going(true).run(|mut comm| {
///     if comm.rank() == 0 {
///         return Err(Error::other("rank 0 is lost"));
///     }
///     loop {
///         let mut count = [1];
///         let result = comm.allreduce(&mut count, op::Sum);
///         if result.is_err() {
///             comm.revoke()?;
///         }
///         if comm.agree(result.is_ok())? {
///             return Ok(count[0]);
///         }
///         comm = comm.shrink()?;
///     }
/// })?;
/// assert_eq!(counts, [3, 3, 3]);
/// # Ok::<(), Error>(())
/// ```
impl Comm {
    /// Ends every wait on this communicator, on all its ranks, and fails all later calls on it, with
    /// [`ErrorKind::Revoked`](crate::ErrorKind::Revoked). The messages that nobody has received are thrown away.
    ///
    /// Any rank may call this alone, and it returns at once. The other calls of this section still work,
    /// and so do the communicators, files and windows that were made from this one.
    #[track_caller]
    pub fn revoke(&self) -> Result<()> {
        Ok(self.0.revoke()?)
    }

    /// Whether this rank has heard that the communicator is revoked.
    pub fn is_revoked(&self) -> bool {
        self.0.is_revoked()
    }

    /// Whether every rank that is left passed `true`. All get the same answer, whoever dies during the call.
    ///
    /// Every rank calls it, in the same order with [`shrink`](Self::shrink). A death is no error here. A rank whose
    /// vote is missing has finished, or is among the [`lost_ranks`](Self::lost_ranks) afterwards.
    #[track_caller]
    pub fn agree(&self, vote: bool) -> Result<bool> {
        Ok(self.0.agree(vote.into(), Call::here("agree"))?.flags != 0)
    }

    /// A new communicator of the ranks that are left, in their order here. All get the same group.
    ///
    /// Every rank calls it. One that dies during the call may still be in the group, and then a later call fails.
    #[track_caller]
    pub fn shrink(&self) -> Result<Comm> {
        let alone = || {
            let message = "shrink: every rank of the other group has left";
            rankwire_engine::Error::new(rankwire_engine::ErrorKind::RankLost, message)
        };
        Ok(Self(self.0.shrink(Call::here("shrink"))?.ok_or_else(alone)?))
    }

    /// The ranks of this communicator that this rank knows to have died, in rising order. This involves no other rank,
    /// so the others may know more or less.
    pub fn lost_ranks(&self) -> Vec<usize> {
        self.0.lost_ranks().map_or_else(|_| Vec::new(), |lost| self.ranks_of(&lost))
    }

    /// As [`lost_ranks`](Self::lost_ranks), and no wildcard receive or probe fails because of those deaths from now on.
    ///
    /// Without this, a wildcard call reports each death once. Under `--with-ft ulfm` they all fail until this is called.
    pub fn acknowledge_lost_ranks(&self) -> Vec<usize> {
        self.0.acknowledge_losses(usize::MAX).map_or_else(|_| Vec::new(), |it| self.ranks_of(&it))
    }

    fn ranks_of(&self, group: &rankwire_engine::Group) -> Vec<usize> {
        let ranks = group.world_ranks().filter_map(|member| self.0.group().rank_of(member));
        let mut ranks = Vec::from_iter(ranks);
        ranks.sort_unstable();
        ranks
    }
}
