//! Waiting for any, some or all of many handles.
//!
//! Each handle comes with its index. A function blocks if it is given a call to name in reports, or else polls once.

use std::sync::Arc;

use super::Handle;
use crate::call::Call;
use crate::progress::{Awaited, Describe, EngineGuard, Wait};
use crate::protocol::{OperationId, Protocol};
use crate::{Error, ErrorKind, Result};

/// The index of the handle that completed first.
pub fn wait_any<'a>(
    handles: impl Iterator<Item = (usize, &'a Handle)> + Clone,
    block: Option<Call>,
) -> Result<Option<usize>> {
    let Some(mut guard) = enter(handles.clone())? else { return Ok(None) };
    let first = |protocol: &mut Protocol| {
        completed(protocol, handles.clone()).min().map(|(_, index)| index)
    };
    until(&mut guard, block, &|ids| Awaited::Any(with_ids(ids, handles.clone())), first)
}

/// The first index, in the order given, whose handles are all complete.
///
/// The search stops there, which keeps `MPI_Waitany` quick on a long array.
pub fn wait_first<'a, H: Iterator<Item = &'a Handle>>(
    comm: &crate::Comm,
    groups: impl Iterator<Item = (usize, H)> + Clone,
    block: Option<Call>,
) -> Result<Option<usize>> {
    let first = |protocol: &mut Protocol| {
        let is_complete = |handle: &Handle| handle.order(protocol).is_some();
        groups.clone().find_map(|(index, mut handles)| handles.all(is_complete).then_some(index))
    };
    let awaited = |ids: &mut Vec<OperationId>| {
        ids.extend(groups.clone().flat_map(|(_, handles)| handles).filter_map(Handle::id));
        Awaited::Any(std::mem::take(ids))
    };
    until(&mut comm.engine().enter()?, block, &awaited, first)
}

/// The indexes of the complete handles, in order of completion.
pub fn wait_some<'a>(
    handles: impl Iterator<Item = (usize, &'a Handle)> + Clone,
    block: Option<Call>,
) -> Result<Vec<usize>> {
    let Some(mut guard) = enter(handles.clone())? else { return Ok(Vec::new()) };
    guard.catch_up();
    let all = |protocol: &mut Protocol| {
        Some(completed(protocol, handles.clone()).collect::<Vec<_>>()).filter(|all| !all.is_empty())
    };
    let mut found =
        until(&mut guard, block, &|ids| Awaited::Any(with_ids(ids, handles.clone())), all)?
            .unwrap_or_default();
    found.sort_unstable();
    Ok(found.into_iter().map(|(_, index)| index).collect())
}

/// Whether all handles are complete, with an error or not.
pub fn wait_all<'a>(
    handles: impl Iterator<Item = (usize, &'a Handle)> + Clone,
    block: Option<Call>,
) -> Result<bool> {
    let Some(mut guard) = enter(handles.clone())? else { return Ok(true) };
    all_complete(&mut guard, handles, block)
}

/// As [`wait_all`], but fails with the error of the first handle that has failed.
pub fn all_succeeded<'a>(
    handles: impl Iterator<Item = (usize, &'a Handle)> + Clone,
    block: Option<Call>,
) -> Result<bool> {
    let Some(mut guard) = enter(handles.clone())? else { return Ok(true) };
    let ids = || handles.clone().filter_map(|(_, handle)| handle.id());
    while all_complete(&mut guard, handles.clone(), block)? {
        let error =
            |id| guard.check_not_interrupted(id).err().or(guard.operations[id].error.clone());
        ids().find_map(error).map_or(Ok(()), Err)?;
        // A wildcard receive that a death had interrupted may have begun to take a message since.
        if ids().all(|id| guard.operations.is_complete(id)) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn all_complete<'a>(
    guard: &mut EngineGuard<'_>,
    handles: impl Iterator<Item = (usize, &'a Handle)> + Clone,
    block: Option<Call>,
) -> Result<bool> {
    // A complete handle stays complete, so each poll resumes at the first that was not.
    // `Peekable` would do, but its optimised code branches on unset memory, which Memcheck reports.
    let mut rest = handles.clone().map(|(_, handle)| handle);
    let mut next = rest.next();
    let all = |protocol: &mut Protocol| {
        while next.is_some_and(|handle| handle.order(protocol).is_some()) {
            next = rest.next();
        }
        next.is_none().then_some(())
    };
    Ok(until(guard, block, &|ids| Awaited::All(with_ids(ids, handles.clone())), all)?.is_some())
}

/// Blocks until `ready` gives a value if a call is named, and else polls once.
pub(super) fn until<T>(
    guard: &mut EngineGuard<'_>,
    block: Option<Call>,
    awaited: Describe<'_>,
    mut ready: impl FnMut(&mut Protocol) -> Option<T>,
) -> Result<Option<T>> {
    if let Some(call) = block {
        let _slice = guard.engine.slice(call);
        return guard.block(Wait::new(call, awaited), ready).map(Some);
    }
    if let Some(value) = ready(guard) {
        return Ok(Some(value));
    }
    guard.poll(None);
    ready(guard)
        .map_or_else(|| guard.operations.check_open().map(|()| None), |value| Ok(Some(value)))
}

/// Locks the engine that all the handles belong to; none if there are no handles.
fn enter<'a>(
    mut handles: impl Iterator<Item = (usize, &'a Handle)>,
) -> Result<Option<EngineGuard<'a>>> {
    let Some(engine) = handles.next().map(|(_, handle)| handle.comm().engine()) else {
        return Ok(None);
    };
    if handles.any(|(_, handle)| !Arc::ptr_eq(handle.comm().engine(), engine)) {
        return Err(different_ranks());
    }
    engine.enter().map(Some)
}

pub(super) fn different_ranks() -> Error {
    Error::new(
        ErrorKind::InvalidArgument,
        "requests of different ranks cannot be waited for together",
    )
}

fn completed<'a>(
    protocol: &Protocol,
    handles: impl Iterator<Item = (usize, &'a Handle)>,
) -> impl Iterator<Item = (u64, usize)> {
    handles.filter_map(|(index, handle)| Some((handle.order(protocol)?, index)))
}

fn with_ids<'a>(
    ids: &mut Vec<OperationId>,
    handles: impl Iterator<Item = (usize, &'a Handle)>,
) -> Vec<OperationId> {
    ids.extend(handles.filter_map(|(_, handle)| handle.id()));
    std::mem::take(ids)
}
