//! Many gathers at once, each from some ranks to one.

use std::fmt;
use std::marker::PhantomData;

use rankwire_engine::{Call, PendingGather};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::collective::seal;
use crate::{Comm, Result};

const NAME: &str = "multi_gather";

/// An asynchronous some-to-some gather, made by [`Comm::multi_gather`].
///
/// Each [`start`](Self::start) begins one gather, and [`finish`](Self::finish) waits for them all.
/// A gather involves only its sources and its root, who must start the gathers that they share in
/// the same order. Items travel as in the [object collectives](Comm#object-collectives).
///
/// ```
/// rankwire::local(3, |world| {
///     let mut gathers = world.multi_gather();
///     gathers.start(&[world.rank()], &[2, 1], 0)?;
///     gathers.start(&[world.rank(), 9], &[0], 1)?;
///     let expected = [vec![vec![2, 1]], vec![vec![0, 9]], vec![]];
///     assert_eq!(gathers.finish()?, expected[world.rank()]);
///     Ok(())
/// })?;
/// # Ok::<(), rankwire::Error>(())
/// ```
#[must_use = "only `finish` gives the gathered items"]
pub struct MultiGather<T> {
    comm: Comm,
    /// Each gather, with its sources if this rank is the root.
    started: Vec<(PendingGather, Option<Vec<usize>>)>,
    items: PhantomData<fn(T) -> T>,
}

impl Comm {
    /// A [`MultiGather`] on this communicator. Making one involves no other rank.
    ///
    /// Threads that gather at the same time each need a communicator of their own.
    pub fn multi_gather<T: Serialize + DeserializeOwned>(&self) -> MultiGather<T> {
        MultiGather { comm: self.clone(), started: Vec::new(), items: PhantomData }
    }
}

impl<T: Serialize + DeserializeOwned> MultiGather<T> {
    /// Begins to gather the `items` of the ranks in `sources` at `root`, without waiting.
    ///
    /// `items` is ignored on a rank that is not a source. A rank that is not the root either does
    /// nothing, and may leave the call out.
    #[track_caller]
    pub fn start(&mut self, items: &[T], sources: &[usize], root: usize) -> Result<()> {
        let mine = sources.contains(&self.comm.rank()).then(|| seal(items));
        let gather = self.comm.0.start_gather(mine, sources, root, Call::here(NAME))?;
        let sources = (self.comm.rank() == root).then(|| sources.to_vec());
        self.started.extend(gather.map(|gather| (gather, sources)));
        Ok(())
    }

    /// Waits for this rank's part in every gather started, after which more may be started.
    ///
    /// Returns one list for each gather whose root is this rank, in the order they were started.
    /// A list has the items of each source in turn, in the order of `sources`.
    #[track_caller]
    pub fn finish(&mut self) -> Result<Vec<Vec<T>>> {
        let call = Call::here(NAME);
        // An error in one gather must not leave the others unfinished.
        let finished: Vec<_> = self
            .started
            .drain(..)
            .map(|(gather, sources)| (gather.finish(call), sources))
            .collect();
        let mut results = Vec::new();
        for (blobs, sources) in finished {
            let Some(sources) = sources else {
                self.comm.origin(call, self.comm.rank()).check(&blobs?[0])?;
                continue;
            };
            let mut items = Vec::new();
            for (blob, source) in blobs?.iter().zip(sources) {
                items.extend(self.comm.origin(call, source).open::<Vec<T>>(blob)?);
            }
            results.push(items);
        }
        Ok(results)
    }
}

impl<T> fmt::Debug for MultiGather<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MultiGather").field("started", &self.started.len()).finish_non_exhaustive()
    }
}
