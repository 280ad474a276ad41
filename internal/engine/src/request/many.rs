//! Waiting for any, some or all of a slice of requests.

use super::{Handle, Request};
use crate::progress::{Awaited, EngineGuard, OperationId, State, Wait};
use crate::raw::Call;
use crate::{Error, ErrorKind, Result};

mod sealed {
    pub trait Sealed {}
}

/// Something that [`waitany`] and its relatives can wait for.
///
/// They take a slice of [`Request`]s, of `Option`s of them (where `None` is skipped), or of `&dyn Pending` for requests
/// of different types. They leave the requests in place; [`Request::wait`] on a complete one returns at once.
pub trait Pending: sealed::Sealed {
    #[doc(hidden)]
    fn handle(&self) -> Option<&Handle>;
}

impl sealed::Sealed for Handle {}
impl Pending for Handle {
    #[inline]
    fn handle(&self) -> Option<&Handle> {
        Some(self)
    }
}

impl<T> sealed::Sealed for Request<T> {}
impl<T> Pending for Request<T> {
    #[inline]
    fn handle(&self) -> Option<&Handle> {
        Some(&self.handle)
    }
}

impl<R: Pending> sealed::Sealed for Option<R> {}
impl<R: Pending> Pending for Option<R> {
    #[inline]
    fn handle(&self) -> Option<&Handle> {
        self.as_ref()?.handle()
    }
}

impl<R: Pending + ?Sized> sealed::Sealed for &R {}
impl<R: Pending + ?Sized> Pending for &R {
    #[inline]
    fn handle(&self) -> Option<&Handle> {
        (**self).handle()
    }
}

/// Blocks until a request is complete, and gives the index of the one that completed first; `None` if there is none to
/// wait for.
///
/// Each call looks at the whole slice. For thousands of requests, [`RequestSet`](crate::RequestSet) is faster.
///
/// ```
/// # rankwire::local(3, |world| {
/// if world.rank() == 0 {
///     let mut answers = vec![world.irecv(vec![0u64], 1, 0)?, world.irecv(vec![0u64], 2, 0)?];
///     while let Some(index) = rankwire::waitany(&answers)? {
///         let (answer, status) = answers.swap_remove(index).wait()?;
///         assert_eq!(answer[0], status.source() as u64);
///     }
/// } else {
///     world.send(&[world.rank() as u64], 0, 0)?;
/// }
/// # Ok(()) }).unwrap();
/// ```
#[track_caller]
pub fn waitany<R: Pending>(requests: &[R]) -> Result<Option<usize>> {
    wait_any_as(handles(requests), Some(Call::here("waitany")))
}

/// As [`waitany`], but gives `None` at once if no request is complete.
pub fn testany<R: Pending>(requests: &[R]) -> Result<Option<usize>> {
    wait_any_as(handles(requests), None)
}

/// Blocks until a request is complete, and gives the indexes of all that are, in order of completion; none if there is
/// none to wait for.
#[track_caller]
pub fn waitsome<R: Pending>(requests: &[R]) -> Result<Vec<usize>> {
    wait_some_as(handles(requests), Some(Call::here("waitsome")))
}

/// As [`waitsome`], but never blocks.
pub fn testsome<R: Pending>(requests: &[R]) -> Result<Vec<usize>> {
    wait_some_as(handles(requests), None)
}

/// Blocks until every request is complete.
///
/// # Errors
/// The error of the first request in the slice that failed. Each request still gives its own result.
#[track_caller]
pub fn waitall<R: Pending>(requests: &[R]) -> Result<()> {
    all_succeeded(requests, Some(Call::here("waitall"))).map(drop)
}

/// As [`waitall`], but gives `false` at once if some request is not complete.
pub fn testall<R: Pending>(requests: &[R]) -> Result<bool> {
    all_succeeded(requests, None)
}

fn all_succeeded<R: Pending>(requests: &[R], block: Option<Call>) -> Result<bool> {
    let Some(mut state) = enter(handles(requests))? else { return Ok(true) };
    if !all_complete(&mut state, handles(requests), block)? {
        return Ok(false);
    }
    let mut ids = handles(requests).filter_map(|(_, handle)| handle.id());
    ids.find_map(|id| state.operation(id).error.clone()).map_or(Ok(true), Err)
}

#[inline]
fn handles<R: Pending>(requests: &[R]) -> impl Iterator<Item = (usize, &Handle)> + Clone {
    requests.iter().enumerate().filter_map(|(index, request)| Some((index, request.handle()?)))
}

/// The index of the handle that completed first. It blocks if a call is named.
pub fn wait_any_as<'a>(
    handles: impl Iterator<Item = (usize, &'a Handle)> + Clone,
    block: Option<Call>,
) -> Result<Option<usize>> {
    let Some(mut state) = enter(handles.clone())? else { return Ok(None) };
    let first = |state: &mut State| completed(state, handles.clone()).min().map(|(_, index)| index);
    until(&mut state, block, &|ids| Awaited::Any(with_ids(ids, handles.clone())), first)
}

/// The first index, in the order given, whose handles are all complete. It blocks if a call is named.
///
/// It looks no further than that, which keeps `MPI_Waitany` quick on a long array.
pub fn wait_first_as<'a, H: Iterator<Item = &'a Handle>>(
    comm: &crate::Comm,
    groups: impl Iterator<Item = (usize, H)> + Clone,
    block: Option<Call>,
) -> Result<Option<usize>> {
    let first = |state: &mut State| {
        let is_complete = |handle: &Handle| handle.order(state).is_some();
        groups.clone().find_map(|(index, mut handles)| handles.all(is_complete).then_some(index))
    };
    let awaited = |mut ids: Vec<OperationId>| {
        ids.extend(groups.clone().flat_map(|(_, handles)| handles).filter_map(Handle::id));
        Awaited::Any(ids)
    };
    until(&mut comm.engine().enter()?, block, &awaited, first)
}

/// The indexes of the complete handles, in order of completion. It blocks for the first if a call is named.
pub fn wait_some_as<'a>(
    handles: impl Iterator<Item = (usize, &'a Handle)> + Clone,
    block: Option<Call>,
) -> Result<Vec<usize>> {
    let Some(mut state) = enter(handles.clone())? else { return Ok(Vec::new()) };
    state.catch_up();
    let all = |state: &mut State| {
        Some(completed(state, handles.clone()).collect::<Vec<_>>()).filter(|all| !all.is_empty())
    };
    let mut found =
        until(&mut state, block, &|ids| Awaited::Any(with_ids(ids, handles.clone())), all)?
            .unwrap_or_default();
    found.sort_unstable();
    Ok(found.into_iter().map(|(_, index)| index).collect())
}

/// Whether all handles are complete, with an error or not. It blocks until they are if a call is named.
pub fn wait_all_as<'a>(
    handles: impl Iterator<Item = (usize, &'a Handle)> + Clone,
    block: Option<Call>,
) -> Result<bool> {
    let Some(mut state) = enter(handles.clone())? else { return Ok(true) };
    all_complete(&mut state, handles, block)
}

fn all_complete<'a>(
    state: &mut EngineGuard<'_>,
    handles: impl Iterator<Item = (usize, &'a Handle)> + Clone,
    block: Option<Call>,
) -> Result<bool> {
    // What is complete stays so, and is not looked at again.
    let mut rest = handles.clone().peekable();
    let all = |state: &mut State| {
        while rest.next_if(|(_, handle)| handle.order(state).is_some()).is_some() {}
        rest.peek().is_none().then_some(())
    };
    Ok(until(state, block, &|ids| Awaited::All(with_ids(ids, handles.clone())), all)?.is_some())
}

/// Blocks until `ready` gives a value if a call is named, and else polls once.
pub(super) fn until<T>(
    state: &mut EngineGuard<'_>,
    block: Option<Call>,
    awaited: &dyn Fn(Vec<OperationId>) -> Awaited,
    mut ready: impl FnMut(&mut State) -> Option<T>,
) -> Result<Option<T>> {
    if let Some(call) = block {
        let _slice = state.engine.slice(call);
        return state.block(Wait::new(call, awaited), ready).map(Some);
    }
    if let Some(value) = ready(state) {
        return Ok(Some(value));
    }
    state.poll(None);
    ready(state).map_or_else(|| state.check_open().map(|()| None), |value| Ok(Some(value)))
}

/// Locks the engine that all the handles belong to; none if there are no handles.
fn enter<'a>(
    mut handles: impl Iterator<Item = (usize, &'a Handle)>,
) -> Result<Option<EngineGuard<'a>>> {
    let Some(engine) = handles.next().map(|(_, handle)| handle.comm().engine()) else {
        return Ok(None);
    };
    if handles.any(|(_, handle)| !std::ptr::eq(handle.comm().engine(), engine)) {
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
    state: &State,
    handles: impl Iterator<Item = (usize, &'a Handle)>,
) -> impl Iterator<Item = (u64, usize)> {
    handles.filter_map(|(index, handle)| Some((handle.order(state)?, index)))
}

fn with_ids<'a>(
    mut ids: Vec<OperationId>,
    handles: impl Iterator<Item = (usize, &'a Handle)>,
) -> Vec<OperationId> {
    ids.extend(handles.filter_map(|(_, handle)| handle.id()));
    ids
}
