//! Making communicators out of others.
//!
//! Any rank can coin a context that is unique in the job, so a new communicator's first member
//! supplies it, and there is nothing to negotiate or to run out of.

use bytemuck::{Pod, Zeroable};

use super::object::seal;
use super::placement::Placement;
use super::schedule::{Payload, Slots, Span};
use super::{Outbox, Plan};
use crate::protocol::fingerprint::{Fingerprint, Kind};
use crate::protocol::tag::Lane;
use crate::raw::{Call, Element, Handle, Region};
use crate::{Comm, Comparison, Error, ErrorKind, Group, Result};

/// # Making communicators
///
/// These calls are collective, and return only when every rank has made them. Messages on the new communicator never
/// match those on any other.
/// Threads may make communicators at the same time, each from a different parent.
impl Comm {
    /// A communicator with the same ranks.
    #[track_caller]
    pub fn dup(&self) -> Result<Comm> {
        dup(self, Call::here("dup"))
    }

    /// A communicator of the ranks that pass the same `color`, ordered by `key` and then by their
    /// rank here. A rank that passes `None` joins none.
    #[track_caller]
    pub fn split(&self, color: Option<usize>, key: i64) -> Result<Option<Comm>> {
        split(self, color, key, Call::here("split"))
    }

    /// A communicator of the ranks on this rank's node, in their order here.
    #[track_caller]
    pub fn split_by_node(&self) -> Result<Comm> {
        let node = self.node_of(self.world_rank()) as usize;
        self.split_all(node, Fingerprint::of(Kind::Split), Call::here("split_by_node"))
    }

    /// A communicator of `group`, or `None` on a rank outside it. Every rank calls it: a member
    /// with the same group as the other members, any other rank with any group that it is not in.
    #[track_caller]
    pub fn create(&self, group: &Group) -> Result<Option<Comm>> {
        create(self, group, Call::here("create"))
    }

    /// How alike two communicators are. This involves no other rank.
    pub fn compare(&self, other: &Comm) -> Comparison {
        let local = self.group().compare(other.group());
        let remote = match (self.remote_group(), other.remote_group()) {
            (Some(ours), Some(theirs)) => ours.compare(theirs),
            (None, None) => Comparison::Identical,
            _ => Comparison::Unequal,
        };
        match (local, remote) {
            (Comparison::Unequal, _) | (_, Comparison::Unequal) => Comparison::Unequal,
            (Comparison::Similar, _) | (_, Comparison::Similar) => Comparison::Similar,
            _ if self.context() == other.context() => Comparison::Identical,
            _ => Comparison::Congruent,
        }
    }

    /// A split of an intracommunicator in which every rank has a colour and keeps its order.
    pub(crate) fn split_all(
        &self,
        color: usize,
        fingerprint: Fingerprint,
        call: Call,
    ) -> Result<Comm> {
        let comm = split_as(self, Some(color), 0, fingerprint, call)?;
        Ok(comm.expect("a rank with a colour gets a communicator"))
    }

    /// For an intercommunicator, both groups as one, in an order on which they agree.
    fn both_groups(&self) -> Option<Placement> {
        let (local, remote) = (self.group(), self.remote_group()?);
        let both = if local.world_rank(0) < remote.world_rank(0) {
            local.union(remote)
        } else {
            remote.union(local)
        };
        Some(self.placement_of(&both))
    }

    fn with_context(&self, context: u64) -> Comm {
        match self.remote_group() {
            Some(remote) => self.derive_inter(context, self.group().clone(), remote.clone()),
            None => self.derive(context, self.group().clone()),
        }
    }
}

/// A duplicate whose context is on its way.
#[doc(hidden)]
pub struct PendingComm {
    parent: Comm,
    context: Outbox,
}

impl PendingComm {
    /// The new communicator. The handle that came with this must have completed without error.
    pub fn finish(self) -> Comm {
        self.parent.with_context(context_in(&self.context.take()))
    }
}

fn context_in(blobs: &[Vec<u8>]) -> u64 {
    let bytes = blobs.first().and_then(|blob| blob.first_chunk());
    u64::from_le_bytes(*bytes.expect("a completed broadcast has delivered the context"))
}

fn plan_dup(comm: &Comm, call: Call) -> Result<Plan<'_>> {
    comm.plan_among(comm.both_groups().as_ref(), call, |planner| {
        planner.s.blobs = vec![comm.new_context().to_le_bytes().to_vec()];
        // MPI does not promise that making a communicator waits for every member, but other libraries do wait, and
        // programs such as FEniCSx rely on that to keep two rounds of wildcard receives apart.
        planner.barrier();
        planner.bcast(0, Payload::Blob(0));
        Ok(Fingerprint::of(Kind::Dup))
    })
}

#[doc(hidden)]
pub fn dup(comm: &Comm, call: Call) -> Result<Comm> {
    Ok(comm.with_context(context_in(&plan_dup(comm, call)?.run_on_blobs(Lane::Counted)?)))
}

#[doc(hidden)]
pub fn start_dup(comm: &Comm, call: Call) -> Result<(Handle, PendingComm)> {
    let (handle, context) = plan_dup(comm, call)?.start_on_blobs(Lane::Counted)?;
    Ok((handle, PendingComm { parent: comm.clone(), context }))
}

/// What a rank tells all others when a communicator is split or merged.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Application {
    color: u64,
    key: i64,
    /// The new context, if this rank turns out to be the first.
    context: u64,
    world_rank: u32,
    has_color: u32,
}

/// Everybody's application: of both groups, for an intercommunicator.
fn applications(
    comm: &Comm,
    color: Option<usize>,
    key: i64,
    fingerprint: Fingerprint,
    call: Call,
) -> Result<Vec<Application>> {
    let mine = Application {
        color: color.unwrap_or(0) as u64,
        key,
        context: comm.new_context(),
        world_rank: comm.world_rank() as u32,
        has_color: color.is_some().into(),
    };
    let mut all = vec![mine; comm.group().size() + comm.remote_group().map_or(0, Group::size)];
    let region = Region::of_mut(&mut all);
    let plan = comm.plan_among(comm.both_groups().as_ref(), call, |planner| {
        let blocks =
            Slots::Even { whole: planner.s.adopt(&region), block_bytes: size_of::<Application>() };
        planner.allgather(planner.s.slot(blocks, planner.placement.everybody().me), blocks);
        Ok(fingerprint)
    })?;
    // SAFETY: `all` is not touched until the run is over.
    unsafe { plan.run(Element::BYTES) }?;
    Ok(all)
}

#[doc(hidden)]
pub fn split(comm: &Comm, color: Option<usize>, key: i64, call: Call) -> Result<Option<Comm>> {
    split_as(comm, color, key, Fingerprint::of(Kind::Split), call)
}

fn split_as(
    comm: &Comm,
    color: Option<usize>,
    key: i64,
    fingerprint: Fingerprint,
    call: Call,
) -> Result<Option<Comm>> {
    let mut fellows = applications(comm, color, key, fingerprint, call)?;
    let Some(color) = color else { return Ok(None) };
    fellows.retain(|other| other.has_color != 0 && other.color == color as u64);
    fellows.sort_by_key(|fellow| fellow.key);
    let from = |group: &Group| {
        let world_ranks = fellows.iter().map(|fellow| fellow.world_rank as usize);
        Group::from_world_ranks(world_ranks.filter(|&member| group.rank_of(member).is_some()))
    };
    let (context, local) = (fellows[0].context, from(comm.group()));
    Ok(match comm.remote_group().map(from) {
        None => Some(comm.derive(context, local)),
        Some(remote) if remote.size() == 0 => None,
        Some(remote) => Some(comm.derive_inter(context, local, remote)),
    })
}

/// This rank's place in `group`, which must lie within `comm`'s.
fn place_in(comm: &Comm, group: &Group, call: Call) -> Result<Option<usize>> {
    match group.world_ranks().find(|&member| comm.group().rank_of(member).is_none()) {
        None => Ok(group.rank_of(comm.world_rank())),
        Some(stranger) => {
            let message = format!(
                "{}: group has world rank {stranger}, which is not in the communicator",
                call.name
            );
            Err(Error::new(ErrorKind::InvalidArgument, message))
        }
    }
}

#[doc(hidden)]
pub fn create(comm: &Comm, group: &Group, call: Call) -> Result<Option<Comm>> {
    let place = place_in(comm, group, call)?;
    let color = place.map(|_| if comm.remote_group().is_some() { 0 } else { group.world_rank(0) });
    match split_as(comm, color, place.unwrap_or(0) as i64, Fingerprint::of(Kind::Create), call)? {
        Some(made) if made.group() != group => {
            let message =
                format!("{}: not every member of {group:?} passed that same group", call.name);
            Err(Error::new(ErrorKind::CollectiveMismatch, message))
        }
        made => Ok(made),
    }
}

/// Like [`create`], but only the members take part. `tag` tells concurrent calls apart.
pub fn create_group(comm: &Comm, group: &Group, tag: i32, call: Call) -> Result<Option<Comm>> {
    let Some(place) = place_in(comm, group, call)? else { return Ok(None) };
    let plan = comm.plan(call, |planner| {
        planner.s.blobs = vec![comm.new_context().to_le_bytes().to_vec()];
        if place == 0 {
            // The members report first, for the reason that `plan_dup` gives.
            let others = || group.world_ranks().skip(1);
            others().for_each(|member| _ = planner.s.recv(member, Span::EMPTY));
            planner.s.wait_all();
            others().for_each(|member| _ = planner.s.send(member, Payload::Blob(0)));
        } else {
            planner.s.send(group.world_rank(0), Span::EMPTY);
            planner.s.recv(group.world_rank(0), Payload::Blob(0));
        }
        Ok(Fingerprint::of(Kind::CreateGroup).list(group.world_ranks()))
    })?;
    Ok(Some(comm.derive(context_in(&plan.run_on_blobs(Lane::CreateGroup(tag))?), group.clone())))
}

/// A context, and the world ranks of a group.
type Introduction = (u64, Vec<usize>);

/// Joins the groups of two communicators, whose leaders meet on `peer` with `tag`.
pub fn intercomm_create(
    local: &Comm,
    local_leader: usize,
    peer: Option<&Comm>,
    remote_leader: usize,
    tag: i32,
    call: Call,
) -> Result<Comm> {
    // A leader that fails must still tell its group, which is waiting for it.
    let met = (local.rank() == local_leader).then(|| meet(local, peer, remote_leader, tag, call));
    let news = met.as_ref().map(|met| seal(&met.as_ref().map_err(Error::to_string)));
    let news =
        local.bcast_blob(news.unwrap_or_default(), local_leader, Kind::IntercommCreate, call)?;
    let (context, remote) = match met {
        Some(met) => met?,
        None => (local.origin(call, local_leader).open::<Result<Introduction, String>>(&news)?)
            .map_err(|message| Error::new(ErrorKind::InvalidArgument, message))?,
    };
    Ok(local.derive_inter(context, local.group().clone(), Group::from_world_ranks(remote)))
}

fn meet(
    local: &Comm,
    peer: Option<&Comm>,
    remote_leader: usize,
    tag: i32,
    call: Call,
) -> Result<Introduction> {
    let invalid = |problem: String| {
        Error::new(ErrorKind::InvalidArgument, format!("{}: {problem}", call.name))
    };
    let peer = peer.ok_or_else(|| invalid("the leader has no peer communicator".to_owned()))?;
    let ours: Introduction = (local.new_context(), local.group().world_ranks().collect());
    let sent = peer.isend_object(&ours, remote_leader, tag)?;
    let ((context, remote), _): (Introduction, _) = peer.recv_object(remote_leader, tag)?;
    sent.wait()?;
    match remote.iter().find(|&&member| local.group().rank_of(member).is_some()) {
        Some(shared) => Err(invalid(format!("world rank {shared} is in both groups"))),
        None => Ok((context.min(ours.0), remote)),
    }
}

/// Both groups of an intercommunicator as one, with the group that passes `high` last.
pub fn intercomm_merge(comm: &Comm, high: bool, call: Call) -> Result<Comm> {
    let mut all =
        applications(comm, None, high.into(), Fingerprint::of(Kind::IntercommMerge), call)?;
    all.sort_by_key(|member| member.key);
    Ok(comm.derive(
        all[0].context,
        Group::from_world_ranks(all.iter().map(|member| member.world_rank as usize)),
    ))
}
