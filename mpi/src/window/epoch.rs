//! The calls that open and close a window's epochs, and complete the accesses in them.

use rankwire_engine::{Call, Group, LockKind};

use super::Window;
use crate::abi::abi;
use crate::args::Ptr;
use crate::error::{Result, ensure, error};
use crate::object::{Handle, Ref};

fn check_assertions(given: i32, allowed: i32) -> Result {
    let others = given & !allowed;
    ensure!(others == 0, Assert, "the call does not take the assertion {others:#x}");
    Ok(())
}

/// Whether the program has asserted `MPI_MODE_NOCHECK`, in a call that takes nothing else.
fn asserts_no_check(given: i32) -> Result<bool> {
    check_assertions(given, abi().mode_nocheck).map(|()| given != 0)
}

fn subgroup(window: Handle<Window>, group: Handle<Group>) -> Result<Ref<Group>> {
    crate::comm::derive::subgroup(window.raw()?.comm(), group)
}

pub fn fence(call: Call, assertions: i32, window: Handle<Window>) -> Result {
    let (abi, raw) = (abi(), window.raw()?);
    let allowed = abi.mode_nostore | abi.mode_noput | abi.mode_noprecede | abi.mode_nosucceed;
    check_assertions(assertions, allowed)?;
    Ok(raw.fence(assertions & abi.mode_nosucceed == 0, call)?)
}

pub fn post(call: Call, origins: Handle<Group>, assertions: i32, window: Handle<Window>) -> Result {
    let (abi, origins) = (abi(), subgroup(window, origins)?);
    check_assertions(assertions, abi.mode_nocheck | abi.mode_nostore | abi.mode_noput)?;
    Ok(window.raw()?.post(&origins, call)?)
}

pub fn start(
    call: Call,
    targets: Handle<Group>,
    assertions: i32,
    window: Handle<Window>,
) -> Result {
    let targets = subgroup(window, targets)?;
    check_assertions(assertions, abi().mode_nocheck)?;
    Ok(window.raw()?.start(&targets, call)?)
}

pub fn test(call: Call, window: Handle<Window>, flag: Ptr<i32>) -> Result {
    let raw = window.raw()?;
    flag.require()?;
    flag.set_flag(raw.test(call)?)
}

pub fn lock(call: Call, kind: i32, rank: i32, assertions: i32, window: Handle<Window>) -> Result {
    let window = window.window()?;
    let kind = match kind {
        _ if kind == abi().lock_shared => LockKind::Shared,
        _ if kind == abi().lock_exclusive => LockKind::Exclusive,
        _ => return Err(error!(Locktype, "{kind} is neither MPI_LOCK_SHARED nor _EXCLUSIVE")),
    };
    Ok(window.raw.lock(window.peer(rank)?, kind, asserts_no_check(assertions)?, call)?)
}

pub fn unlock(call: Call, rank: i32, window: Handle<Window>) -> Result {
    let window = window.window()?;
    Ok(window.raw.unlock(window.peer(rank)?, call)?)
}

pub fn lock_all(call: Call, assertions: i32, window: Handle<Window>) -> Result {
    Ok(window.raw()?.lock_all(asserts_no_check(assertions)?, call)?)
}

pub fn flush(call: Call, rank: i32, window: Handle<Window>) -> Result {
    let window = window.window()?;
    Ok(window.raw.flush(window.peer(rank)?, call)?)
}

pub fn flush_local(call: Call, rank: i32, window: Handle<Window>) -> Result {
    let window = window.window()?;
    Ok(window.raw.flush_local(window.peer(rank)?, call)?)
}
