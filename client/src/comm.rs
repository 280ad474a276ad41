//! The communicator, and the calls that make one out of another.

use bytemuck::TransparentWrapper;
use rankwire_engine::{self as engine, Call, construct};

use crate::{Comparison, Group, Result};

/// A group of ranks that exchange messages. A message is only ever received through the communicator that it was sent
/// through.
///
/// [`init`](crate::init) gives the communicator of all ranks. A clone is the same communicator, and any number of
/// threads may use it at once.
#[derive(Clone)]
pub struct Comm(pub(crate) engine::Comm);

impl From<Comm> for engine::Comm {
    fn from(comm: Comm) -> Self {
        comm.0
    }
}

impl Comm {
    /// This rank's number, from 0 to `size() - 1`.
    #[inline]
    pub fn rank(&self) -> usize {
        self.0.rank()
    }

    /// The number of ranks.
    #[inline]
    pub fn size(&self) -> usize {
        self.0.size()
    }

    /// The ranks, in order.
    #[inline]
    pub fn group(&self) -> &Group {
        Group::wrap_ref(self.0.group())
    }

    /// The name of the node that this rank runs on.
    pub fn node(&self) -> &str {
        self.0.node()
    }

    /// Waits until this rank's sends, collectives and file calls are complete, even dropped ones, and leaves the job.
    ///
    /// It does not wait for the other ranks otherwise. Afterwards every call on any communicator fails with
    /// [`ErrorKind::Closed`](crate::ErrorKind::Closed). A program that has waited for its own sends need not call it.
    ///
    /// If a C library in the process has called `MPI_Init`, this returns at once, and `MPI_Finalize` does the rest.
    #[track_caller]
    pub fn finalize(&self) -> Result<()> {
        if engine::Interface::Rust.finish(&self.0) {
            self.0.finalize(Call::here("finalize"))?;
        }
        Ok(())
    }

    /// Ends the whole job at once. `rankwire run` names this rank and exits with `code`.
    ///
    /// Under [`local`](crate::local) it unwinds the calling thread instead, and `local` returns an error.
    pub fn abort(&self, code: i32) -> ! {
        self.0.abort(code, None)
    }
}

/// # Making communicators
///
/// These calls are collective, and return only when every rank has made them. Messages on the new communicator never
/// match those on any other.
/// Threads may make communicators at the same time, each from a different parent.
impl Comm {
    /// A communicator with the same ranks.
    #[track_caller]
    pub fn dup(&self) -> Result<Comm> {
        Ok(Self(construct::dup(&self.0, Call::here("dup"))?))
    }

    /// A communicator of the ranks that pass the same `color`, ordered by `key` and then by their
    /// rank here. A rank that passes `None` joins none.
    #[track_caller]
    pub fn split(&self, color: Option<usize>, key: i64) -> Result<Option<Comm>> {
        Ok(construct::split(&self.0, color, key, Call::here("split"))?.map(Self))
    }

    /// A communicator of the ranks on this rank's node, in their order here.
    #[track_caller]
    pub fn split_by_node(&self) -> Result<Comm> {
        Ok(Self(construct::split_by_node(&self.0, Call::here("split_by_node"))?))
    }

    /// A communicator of `group`, or `None` on a rank outside it. Every rank calls it: a member
    /// with the same group as the other members, any other rank with any group that it is not in.
    #[track_caller]
    pub fn create(&self, group: &Group) -> Result<Option<Comm>> {
        Ok(construct::create(&self.0, &group.0, Call::here("create"))?.map(Self))
    }

    /// As [`create`](Self::create), but only the members of `group` call it, so it works while other ranks are dead or
    /// busy. `tag` tells apart calls that are made at the same time. A rank outside the group gets `None` at once.
    #[track_caller]
    pub fn create_group(&self, group: &Group, tag: i32) -> Result<Option<Comm>> {
        Ok(construct::create_group(&self.0, &group.0, tag, Call::here("create_group"))?.map(Self))
    }

    /// How alike two communicators are. This involves no other rank.
    pub fn compare(&self, other: &Comm) -> Comparison {
        Comparison::of(self.0.compare(&other.0))
    }
}
