//! Communicators: a `Comm` of the engine, with what C attaches to it.

pub mod derive;
pub mod dynamic;
pub mod recovery;
pub mod rust;

use std::sync::atomic::{AtomicI64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use rankwire_engine::{Call, Comm, Group};

use crate::abi::abi;
use crate::args::Ptr;
use crate::attribute::{self, Labelled, Labels, PredefinedValue};
use crate::collective::{self, Invocation};
use crate::errhandler::{HandlerOwner, HandlerSetting};
use crate::error::{Result, error};
use crate::info::{self, Info};
use crate::object::{Handle, HandlePtr, Object, ObjectEntry, Ref, handle_kind, table};
use crate::topology::Neighborhood;
use crate::{buffer, codes, environment, group};

/// Every tag that an `int` can hold is allowed.
const TAG_UPPER_BOUND: i32 = i32::MAX;

#[derive(Default)]
pub struct Communicator {
    /// Unset until the request of `MPI_Comm_idup` or `MPIX_Comm_ishrink` completes.
    pub(crate) raw: OnceLock<Comm>,
    pub(crate) topology: Option<Arc<Neighborhood>>,
    pub(crate) errhandler: HandlerSetting,
    pub(crate) buffer: buffer::Attached,
    hints: Info,
    labels: Labels,
}

handle_kind!(Communicator, "communicator", Comm, comm_null);

impl Object for Communicator {
    table!(Communicator, Comm);

    #[inline]
    fn predefined(handle: u32) -> Option<&'static ObjectEntry<Self>> {
        environment::process()?.predefined_comm(handle)
    }
}

impl Labelled for Communicator {
    const NULL_NAME: &str = "MPI_COMM_NULL";

    fn labels(&self) -> &Labels {
        &self.labels
    }

    /// Every communicator has the predefined attributes, not only `MPI_COMM_WORLD`.
    fn predefined_attribute(&self, keyval: i32) -> Option<PredefinedValue<'_>> {
        static CELLS: [AtomicI64; 7] = [const { AtomicI64::new(0) }; 7];
        let (abi, world) = (abi(), &environment::running().world);
        let is = |key: i32| attribute::is_predefined_key(keyval, key);
        let (cell, number) = match () {
            () if is(abi.tag_ub) => (0, TAG_UPPER_BOUND),
            () if is(abi.host) => (1, abi.proc_null),
            () if is(abi.io) => (2, abi.any_source),
            () if is(abi.wtime_is_global) => (3, 0),
            () if is(abi.appnum) => (4, world.program_index() as i32),
            () if is(abi.universe_size) => (5, world.universe_size() as i32),
            () if is(abi.lastusedcode) => (6, codes::last_class()),
            () => return None,
        };
        CELLS[cell].store(number.into(), Relaxed);
        Some(PredefinedValue::Number(&CELLS[cell]))
    }

    fn owner(comm: &Ref<Self>) -> HandlerOwner {
        HandlerOwner::Comm(comm.clone())
    }
}

impl Communicator {
    pub(crate) fn named(handle: u32, name: &str, raw: Comm) -> ObjectEntry<Self> {
        let comm = Self { raw: raw.into(), labels: Labels::named(name), ..Self::default() };
        ObjectEntry::predefined(handle, comm)
    }

    #[inline]
    pub(crate) fn raw(&self) -> Result<&Comm> {
        self.raw.get().ok_or_else(|| {
            error!(Comm, "the request that makes the communicator has not completed")
        })
    }

    /// The communicator for non-blocking collectives. MPI has all ranks start those and the blocking ones in one order,
    /// but MPICH keeps two, and programs such as mpi4py's tests rely on that.
    #[inline]
    pub(crate) fn for_nonblocking(&self) -> Result<&Comm> {
        let raw = self.raw()?;
        Ok(if raw.is_strict() { raw } else { raw.twin() })
    }

    pub(crate) fn intra(&self) -> Result<&Comm> {
        let intra = Some(self.raw()?).filter(|raw| !is_inter(raw));
        intra.ok_or_else(|| error!(Comm, "the call does not take an intercommunicator"))
    }

    fn remote_group(&self) -> Result<&Group> {
        let remote = self.raw()?.remote_group();
        remote.ok_or_else(|| error!(Comm, "the call needs an intercommunicator"))
    }

    /// Publishes a communicator made from `self`, whose error handler the new one inherits.
    pub(crate) fn publish_child(
        &self,
        raw: Option<Comm>,
        topology: Option<Neighborhood>,
        new: HandlePtr<Self>,
    ) -> Result {
        let Some(raw) = raw else { return new.clear() };
        let (topology, errhandler) =
            (topology.map(Arc::new), HandlerSetting::new(self.errhandler.get()));
        new.create(Self { raw: raw.into(), topology, errhandler, ..Self::default() })
    }

    /// Keeps the hints that the standard defines for communicators. None changes what the library does.
    fn take_hints(&self, info: Handle<Info>) -> Result {
        for (key, value) in info::pairs(info)? {
            if key.starts_with(b"mpi_assert_") {
                self.hints.insert(&key, &value);
            }
        }
        Ok(())
    }
}

#[inline]
pub fn is_inter(comm: &Comm) -> bool {
    comm.remote_group().is_some()
}

pub fn spans_nodes(comm: &Comm) -> bool {
    let node = comm.node_of(comm.world_rank());
    comm.group().world_ranks().any(|rank| comm.node_of(rank) != node)
}

/// The number of ranks that a message or a block may go to.
#[inline]
pub fn peers(comm: &Comm) -> usize {
    comm.remote_group().map_or(comm.size(), Group::size)
}

pub fn size(comm: Handle<Communicator>, size: Ptr<i32>) -> Result {
    size.set_len(comm.get()?.raw()?.size())
}

pub fn rank(comm: Handle<Communicator>, rank: Ptr<i32>) -> Result {
    rank.set_len(comm.get()?.raw()?.rank())
}

pub fn group(comm: Handle<Communicator>, group: HandlePtr<Group>) -> Result {
    group::publish(comm.get()?.raw()?.group().clone(), group)
}

pub fn compare(one: Handle<Communicator>, other: Handle<Communicator>, result: Ptr<i32>) -> Result {
    result.set(group::comparison(one.get()?.raw()?.compare(other.get()?.raw()?)))
}

pub fn test_inter(comm: Handle<Communicator>, flag: Ptr<i32>) -> Result {
    flag.set_flag(is_inter(comm.get()?.raw()?))
}

pub fn remote_size(comm: Handle<Communicator>, size: Ptr<i32>) -> Result {
    size.set_len(comm.get()?.remote_group()?.size())
}

pub fn remote_group(comm: Handle<Communicator>, group: HandlePtr<Group>) -> Result {
    group::publish(comm.get()?.remote_group()?.clone(), group)
}

pub fn set_info(comm: Handle<Communicator>, info: Handle<Info>) -> Result {
    comm.get()?.take_hints(info)
}

pub fn get_info(comm: Handle<Communicator>, info: HandlePtr<Info>) -> Result {
    info.create(comm.get()?.hints.clone())
}

pub fn disconnect(call: Call, comm: HandlePtr<Communicator>) -> Result {
    let object = comm.read()?.get()?;
    let on = Invocation::new(call, None, object.handle())?;
    let synchronized = object.holders().and_then(|_| collective::barrier(on));
    synchronized.map_err(|error| error.owned_by(HandlerOwner::Comm(object)))?;
    attribute::free_owner(comm)
}
