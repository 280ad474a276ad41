//! Waiting for any, some or all of a slice of requests.

use rankwire_engine::{self as engine, Call, Handle};

use crate::{Request, Result};

mod sealed {
    pub trait Sealed {
        fn handle(&self) -> Option<&super::Handle>;
    }
}

/// Something that [`waitany`] and its relatives can wait for.
///
/// They take a slice of [`Request`]s, of `Option`s of them (where `None` is skipped), or of `&dyn Pending` for requests
/// of different types. They leave the requests in place; [`Request::wait`] on a complete one returns at once.
pub trait Pending: sealed::Sealed {}

impl<T> Pending for Request<T> {}
impl<T> sealed::Sealed for Request<T> {
    #[inline]
    fn handle(&self) -> Option<&Handle> {
        Some(self.0.handle())
    }
}

impl<R: Pending> Pending for Option<R> {}
impl<R: Pending> sealed::Sealed for Option<R> {
    #[inline]
    fn handle(&self) -> Option<&Handle> {
        self.as_ref()?.handle()
    }
}

impl<R: Pending + ?Sized> Pending for &R {}
impl<R: Pending + ?Sized> sealed::Sealed for &R {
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
    Ok(engine::wait_any(handles(requests), Some(Call::here("waitany")))?)
}

/// As [`waitany`], but gives `None` at once if no request is complete.
#[track_caller]
pub fn testany<R: Pending>(requests: &[R]) -> Result<Option<usize>> {
    Ok(engine::wait_any(handles(requests), None)?)
}

/// Blocks until a request is complete, and gives the indexes of all that are, in order of completion; none if there is
/// none to wait for.
#[track_caller]
pub fn waitsome<R: Pending>(requests: &[R]) -> Result<Vec<usize>> {
    Ok(engine::wait_some(handles(requests), Some(Call::here("waitsome")))?)
}

/// As [`waitsome`], but never blocks.
#[track_caller]
pub fn testsome<R: Pending>(requests: &[R]) -> Result<Vec<usize>> {
    Ok(engine::wait_some(handles(requests), None)?)
}

/// Blocks until every request is complete.
///
/// # Errors
/// The error of the first request in the slice that failed. Each request still gives its own result.
#[track_caller]
pub fn waitall<R: Pending>(requests: &[R]) -> Result<()> {
    Ok(engine::all_succeeded(handles(requests), Some(Call::here("waitall"))).map(drop)?)
}

/// As [`waitall`], but gives `false` at once if some request is not complete.
#[track_caller]
pub fn testall<R: Pending>(requests: &[R]) -> Result<bool> {
    Ok(engine::all_succeeded(handles(requests), None)?)
}

#[inline]
fn handles<R: Pending>(requests: &[R]) -> impl Iterator<Item = (usize, &Handle)> + Clone {
    requests.iter().enumerate().filter_map(|(index, request)| Some((index, request.handle()?)))
}
