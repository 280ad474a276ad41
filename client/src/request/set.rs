//! Keyed requests that come back in order of completion.

use std::fmt;
use std::panic::Location;

use rankwire_engine::{Call, CompletedList};
use slab::Slab;

use crate::{Error, Request, Result};

/// Requests with a key each, which come back in order of completion, in the same time however many there are.
///
/// Use [`Request::map`] to put requests of different kinds in one set. Dropping the set drops its requests.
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
    /// Requests that could not be put on the list, and why.
    refused: Vec<(usize, Error)>,
}

impl<K, T> RequestSet<K, T> {
    /// An empty set.
    pub fn new() -> Self {
        Self { requests: Slab::new(), list: None, refused: Vec::new() }
    }

    /// Adds a request. Keys need not be unique.
    pub fn insert(&mut self, key: K, request: Request<T>) {
        let slot = self.requests.vacant_key();
        if let Err(error) = self.enlist(&request, slot) {
            self.refused.push((slot, error));
        }
        self.requests.insert((key, request));
    }

    #[track_caller]
    fn enlist(&mut self, request: &Request<T>, slot: usize) -> Result<()> {
        let list = match &mut self.list {
            Some(list) => list,
            none => none.insert(CompletedList::new(request.0.handle().comm())?),
        };
        Ok(list.add(request.0.handle(), slot)?)
    }

    /// Blocks until a request is complete, and gives its key and its result; `None` if the set is empty.
    #[track_caller]
    pub fn wait_next(&mut self) -> Option<(K, Result<T>)> {
        self.next(true, Call::here("wait_next"))
    }

    /// As [`wait_next`](Self::wait_next), but gives `None` at once if no request is complete.
    #[track_caller]
    pub fn test_next(&mut self) -> Option<(K, Result<T>)> {
        self.next(false, Call::here("test_next"))
    }

    #[track_caller]
    fn next(&mut self, block: bool, call: Call) -> Option<(K, Result<T>)> {
        if let Some((slot, error)) = self.refused.pop() {
            return Some((self.requests.remove(slot).0, Err(error)));
        }
        let caller = Location::caller();
        let list = self.list.as_mut().filter(|_| !self.requests.is_empty())?;
        match list.next(block.then_some(call)) {
            Ok(slot) => {
                let (key, request) = self.requests.try_remove(slot?)?;
                let outcome = request.0.wait(call);
                Some((key, outcome.map_err(|error| Error(error.returned_at(caller)))))
            }
            // Nothing will complete any more, so each request in turn ends with the reason.
            Err(error) => {
                let slot = self.requests.iter().next()?.0;
                Some((self.requests.remove(slot).0, Err(error.into())))
            }
        }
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
