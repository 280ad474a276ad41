//! Keyed requests that come back in order of completion.

use std::fmt;
use std::panic::Location;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use futures_core::{FusedStream, Stream};
use rankwire_engine::{self as engine, Call, CompletedList};
use slab::Slab;

use crate::{Error, Request, Result};

/// Requests with a key each, which come back in order of completion, in the same time however many there are.
///
/// Use [`Request::map`] to put requests of different kinds in one set. Dropping the set drops its requests. In async
/// code the set is a [`Stream`].
///
/// ```
/// # rankwire::local(4, |world| {
/// if world.rank() == 0 {
///     let mut answers = rankwire::RequestSet::new();
///     for worker in 1..world.size() {
///         answers.insert(worker, world.irecv(vec![0u64], worker, 0)?);
///     }
///     while let Some((worker, answer)) = answers.wait_next() {
///         assert_eq!(answer?.0, [worker as u64]);
///     }
/// } else {
///     world.send(&[world.rank() as u64], 0, 0)?;
/// }
/// # Ok(()) }).unwrap();
/// ```
pub struct RequestSet<K, T> {
    requests: Slab<(K, Request<T>)>,
    /// Made for the first request's rank.
    list: Option<CompletedList>,
    /// Requests that the list will not give, and why.
    refused: Vec<(usize, engine::Error)>,
    /// The stream has given `None`, and nothing has been inserted since.
    has_ended: bool,
}

impl<K, T> RequestSet<K, T> {
    /// An empty set.
    pub fn new() -> Self {
        Self { requests: Slab::new(), list: None, refused: Vec::new(), has_ended: false }
    }

    /// Adds a request. Keys need not be unique.
    pub fn insert(&mut self, key: K, request: Request<T>) {
        let slot = self.requests.vacant_key();
        if let Err(error) = self.enlist(&request, slot) {
            self.refused.push((slot, error));
        }
        self.requests.insert((key, request));
        self.has_ended = false;
    }

    fn enlist(&mut self, request: &Request<T>, slot: usize) -> engine::Result<()> {
        let list = match &mut self.list {
            Some(list) => list,
            none => none.insert(CompletedList::new(request.0.handle().comm())?),
        };
        list.add(request.0.handle(), slot)
    }

    /// Blocks until a request is complete, and gives its key and its result; `None` if the set is empty.
    #[track_caller]
    pub fn wait_next(&mut self) -> Option<(K, Result<T>)> {
        self.take_next(true, Call::here("wait_next"))
    }

    /// As [`wait_next`](Self::wait_next), but gives `None` at once if no request is complete.
    #[track_caller]
    pub fn test_next(&mut self) -> Option<(K, Result<T>)> {
        self.take_next(false, Call::here("test_next"))
    }

    #[track_caller]
    fn take_next(&mut self, block: bool, call: Call) -> Option<(K, Result<T>)> {
        let caller = Location::caller();
        loop {
            if let Some(refused) = self.take_refused(Some(caller)) {
                return Some(refused);
            }
            match self.list_to_await()?.next(block.then_some(call)) {
                Ok(slot) => {
                    let Some((key, request)) = self.requests.try_remove(slot?) else { continue };
                    let outcome = request.0.wait(call);
                    return Some((key, outcome.map_err(|error| Error(error.returned_at(caller)))));
                }
                Err(error) => self.refuse_all(&error),
            }
        }
    }

    fn list_to_await(&mut self) -> Option<&mut CompletedList> {
        self.list.as_mut().filter(|_| !self.requests.is_empty())
    }

    /// Without a `caller`, the error names the line that started the request.
    #[inline]
    fn take_refused(
        &mut self,
        caller: Option<&'static Location<'static>>,
    ) -> Option<(K, Result<T>)> {
        let (slot, error) = self.refused.pop()?;
        let (key, Request(mut request)) = self.requests.remove(slot);
        let error = error.returned_at(caller.unwrap_or(request.started_at()));
        Some((key, request.fail(error).map_err(Error)))
    }

    /// The list cannot be waited for, so each request in turn ends with the reason.
    #[cold]
    fn refuse_all(&mut self, error: &engine::Error) {
        // The keys that it still holds would name the slots of later requests.
        self.list = None;
        self.refused.extend(self.requests.iter().rev().map(|(slot, _)| (slot, error.clone())));
    }

    /// The number of requests that have not come back.
    pub fn len(&self) -> usize {
        self.requests.len()
    }

    /// Whether every request has come back.
    pub fn is_empty(&self) -> bool {
        self.requests.is_empty()
    }

    /// The keys and requests that have not come back, in no particular order; for example, to cancel some.
    pub fn iter(&self) -> impl Iterator<Item = (&K, &Request<T>)> {
        self.requests.iter().map(|(_, (key, request))| (key, request))
    }
}

impl<K, T> Unpin for RequestSet<K, T> {}

/// Gives what [`wait_next`](RequestSet::wait_next) would. An error names the line that started its request.
///
/// The stream ends whenever the set is empty, and goes on once more is inserted. Requests may also be inserted while it
/// is pending, and a poll that loses a `select!` loses no result.
///
/// ```
/// use futures_util::StreamExt;
///
/// # fn block_on<F: Future>(future: F) -> F::Output {
/// #     tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(future)
/// # }
/// # rankwire::local(3, |world| block_on(async {
/// let mut greetings = rankwire::RequestSet::new();
/// for rank in 0..world.size() {
///     greetings.insert(rank, world.irecv_object::<usize>(rank, 0)?);
///     world.isend_object(&world.rank(), rank, 0)?.await?;
/// }
/// while let Some((rank, greeting)) = greetings.next().await {
///     assert_eq!(greeting?.0, rank);
/// }
/// # Ok(()) })).unwrap();
/// ```
impl<K, T> Stream for RequestSet<K, T> {
    type Item = (K, Result<T>);

    fn poll_next(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Self::Item>> {
        loop {
            if let Some(refused) = self.take_refused(None) {
                return Poll::Ready(Some(refused));
            }
            let Some(list) = self.list_to_await() else {
                self.has_ended = true;
                return Poll::Ready(None);
            };
            match ready!(list.poll_next(context.waker(), Call::named("a RequestSet"))) {
                Ok(slot) => {
                    let Some((key, mut request)) = self.requests.try_remove(slot) else { continue };
                    match Pin::new(&mut request).poll(context) {
                        Poll::Ready(result) => return Poll::Ready(Some((key, result))),
                        // A wildcard receive that a death had interrupted has been acknowledged, or matched, since.
                        Poll::Pending => self.insert(key, request),
                    }
                }
                Err(error) => self.refuse_all(&error),
            }
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.len(), Some(self.len()))
    }
}

impl<K, T> FusedStream for RequestSet<K, T> {
    fn is_terminated(&self) -> bool {
        self.has_ended
    }
}

impl<K, T> Default for RequestSet<K, T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<K, T> Extend<(K, Request<T>)> for RequestSet<K, T> {
    fn extend<I: IntoIterator<Item = (K, Request<T>)>>(&mut self, requests: I) {
        requests.into_iter().for_each(|(key, request)| self.insert(key, request));
    }
}

impl<K, T> FromIterator<(K, Request<T>)> for RequestSet<K, T> {
    fn from_iter<I: IntoIterator<Item = (K, Request<T>)>>(requests: I) -> Self {
        let mut set = Self::new();
        set.extend(requests);
        set
    }
}

impl<K: fmt::Debug, T> fmt::Debug for RequestSet<K, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}
