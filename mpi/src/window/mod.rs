//! Windows: a `Window` of the engine, with what C attaches to it.
//!
//! The engine checks ranks, epochs and bounds. This layer checks what only MPI's interfaces have: handles, flavours,
//! assertions, and operations against datatypes.

pub mod access;
pub mod create;
pub mod epoch;
pub mod fast_path;
mod hints;

use std::sync::atomic::AtomicI64;

use rankwire_engine::{self as engine, Call, ErrorKind, Group, PROC_NULL, RecvBuf, Region};

use crate::abi::{Class, abi};
use crate::args::{Counts, VoidPtr};
use crate::attribute::{self, Labelled, Labels, PredefinedValue};
use crate::datatype::lend;
use crate::errhandler::{HandlerOwner, HandlerSetting};
use crate::error::{Error, Result, ensure, error};
use crate::group;
use crate::info::Info;
use crate::object::{Handle, HandlePtr, Object, handle_kind, table};

pub struct Window {
    raw: engine::Window,
    flavor: Flavor,
    base: VoidPtr,
    /// The size, the displacement unit, the flavour and the memory model, to which C gets pointers.
    numbers: [AtomicI64; 4],
    hints: Info,
    labels: Labels,
    pub(crate) errhandler: HandlerSetting,
}

/// Which call made a window.
#[derive(Clone, Copy, PartialEq)]
pub enum Flavor {
    Created,
    Allocated,
    Shared,
    Dynamic,
}

handle_kind!(Window, "window", Win, win_null);

impl Object for Window {
    table!(Window, Window);
}

impl Labelled for Window {
    const NULL_NAME: &str = "MPI_WIN_NULL";

    fn labels(&self) -> &Labels {
        &self.labels
    }

    fn predefined_attribute(&self, keyval: i32) -> Option<PredefinedValue<'_>> {
        let (abi, is_wanted) = (abi(), |key: i32| attribute::is_predefined_key(keyval, key));
        if is_wanted(abi.win_base) {
            return Some(PredefinedValue::Address(self.base));
        }
        let keys = [abi.win_size, abi.win_disp_unit, abi.win_create_flavor, abi.win_model];
        Some(PredefinedValue::Number(&self.numbers[keys.into_iter().position(is_wanted)?]))
    }
}

impl Handle<Window> {
    /// The window, for the length of a call. Counting it would cost more than an access to a neighbour does.
    #[inline(always)]
    fn borrow(&self) -> Option<&Window> {
        // SAFETY: the slot points into a live `Arc`, of which the program's handle owns a count. MPI forbids freeing a
        // window that another thread is using, and no user of the reference runs a callback that could free it.
        self.address().map(|entry| &**unsafe { entry.as_ref() })
    }

    #[inline]
    fn window(&self) -> Result<&Window> {
        self.borrow().ok_or_else(|| self.invalid())
    }

    #[inline]
    pub(crate) fn raw(&self) -> Result<&engine::Window> {
        Ok(&self.window()?.raw)
    }
}

impl Window {
    /// A rank as the engine takes it.
    #[inline]
    fn peer(&self, rank: i32) -> Result<usize> {
        if rank == abi().proc_null {
            return Ok(PROC_NULL);
        }
        group::member(rank, self.raw.comm().size())
    }

    fn require_dynamic(&self) -> Result<&engine::Window> {
        let is_dynamic = self.flavor == Flavor::Dynamic;
        ensure!(is_dynamic, RmaFlavor, "the window was not made by MPI_Win_create_dynamic");
        Ok(&self.raw)
    }
}

fn checked_size(size: i64) -> Result<usize> {
    usize::try_from(size).map_err(|_| error!(Size, "the size {size} is negative"))
}

/// Memory of the program's, for other ranks to access.
fn exposed(base: VoidPtr, size: i64) -> Result<RecvBuf<'static>> {
    let bytes = checked_size(size)?;
    ensure!(base.is_address() || bytes == 0, Base, "the memory of {bytes} bytes has no address");
    Ok(lend(Region::contiguous(base.pointer(), bytes)))
}

pub fn free(call: Call, handle: HandlePtr<Window>) -> Result {
    let window = handle.read()?.get()?;
    let free = || {
        window.holders()?;
        attribute::delete_all(&window)?;
        let freed = window.raw.free(call);
        // Only an open epoch leaves the window usable.
        if !freed.as_ref().is_err_and(|error| error.kind() == ErrorKind::Epoch) {
            window.withdraw()?;
            handle.clear()?;
        }
        Ok(freed?)
    };
    free().map_err(|error: Error| error.owned_by(HandlerOwner::Window(window)))
}

pub fn attach(window: Handle<Window>, base: VoidPtr, size: i64) -> Result {
    let raw = window.window()?.require_dynamic()?;
    raw.attach(exposed(base, size)?).map_err(Error::of_class(Class::RmaAttach))
}

pub fn detach(window: Handle<Window>, base: VoidPtr) -> Result {
    window.window()?.require_dynamic()?.detach(base.pointer()).map_err(Error::of_class(Class::Base))
}

pub fn shared_query(
    window: Handle<Window>,
    rank: i32,
    size: Counts,
    unit: Counts,
    base: VoidPtr,
) -> Result {
    let window = window.window()?;
    ensure!(window.flavor != Flavor::Dynamic, RmaFlavor, "a dynamic window has no parts to share");
    let has_memory = |&rank: &usize| window.raw.part(rank).is_ok_and(|part| part.bytes > 0);
    let part = window.raw.part(match window.peer(rank)? {
        PROC_NULL => (0..window.raw.comm().size()).find(has_memory).unwrap_or(0),
        rank => rank,
    })?;
    // A part that this rank cannot load and store counts as empty.
    size.set(if part.base.is_null() { 0 } else { part.bytes as i64 })?;
    unit.set(part.displacement_unit as i64)?;
    base.pointee().set(VoidPtr::new(part.base))
}

pub fn get_group(window: Handle<Window>, group: HandlePtr<Group>) -> Result {
    group::publish(window.raw()?.comm().group().clone(), group)
}

pub fn set_info(window: Handle<Window>, info: Handle<Info>) -> Result {
    hints::update(&window.window()?.hints, info)
}

pub fn get_info(window: Handle<Window>, info: HandlePtr<Info>) -> Result {
    info.create(window.window()?.hints.clone())
}
