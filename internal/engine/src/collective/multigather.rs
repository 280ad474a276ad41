//! Many gathers at once, each from some ranks to one.

use std::fmt;
use std::marker::PhantomData;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Outbox;
use super::object::seal;
use super::schedule::Payload;
use crate::protocol::fingerprint::{Fingerprint, Kind};
use crate::protocol::tag::Lane;
use crate::raw::Call;
use crate::{Comm, ErrorKind, Request, Result};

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
    started: Vec<Gather>,
    items: PhantomData<fn(T) -> T>,
}

struct Gather {
    request: Request<()>,
    /// One blob for each of `senders`.
    blobs: Outbox,
    /// At the root, the sources; elsewhere this rank.
    senders: Vec<usize>,
    is_root: bool,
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
        self.started.extend(Gather::start(&self.comm, mine, sources, root, Call::here(NAME))?);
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
        let mut outcomes = Vec::new();
        for gather in self.started.drain(..) {
            outcomes.push(
                gather
                    .request
                    .wait()
                    .map(|()| (gather.blobs.take(), gather.senders, gather.is_root)),
            );
        }
        let mut results = Vec::new();
        for outcome in outcomes {
            let (blobs, senders, is_root) = outcome?;
            let mut items = Vec::new();
            for (blob, sender) in blobs.iter().zip(senders) {
                let origin = self.comm.origin(call, sender);
                if is_root {
                    items.extend(origin.open::<Vec<T>>(blob)?);
                } else {
                    origin.check(blob)?;
                }
            }
            results.extend(is_root.then_some(items));
        }
        Ok(results)
    }
}

impl Gather {
    fn start(
        comm: &Comm,
        mine: Option<Vec<u8>>,
        sources: &[usize],
        root: usize,
        call: Call,
    ) -> Result<Option<Self>> {
        let (me, is_source) = (comm.rank(), mine.is_some());
        let plan = comm.plan(call, |planner| {
            let team = planner.placement.everybody();
            planner.check_rank("root", root, team.size())?;
            sources
                .iter()
                .try_for_each(|&source| planner.check_rank("source", source, team.size()))?;
            let mut sorted = sources.to_vec();
            sorted.sort_unstable();
            if let Some(pair) = sorted.windows(2).find(|pair| pair[0] == pair[1]) {
                return Err(planner.refuse(
                    ErrorKind::InvalidRank,
                    format_args!("source {} is listed twice", pair[0]),
                ));
            }
            if me == root {
                let mut mine = mine;
                for (index, &source) in sources.iter().enumerate() {
                    planner.s.blobs.push(mine.take_if(|_| source == me).unwrap_or_default());
                    if source != me {
                        planner.s.recv(team.peer(source), Payload::Blob(index));
                    }
                }
            } else if let Some(mine) = mine {
                planner.s.blobs.push(mine);
                planner.s.send(team.peer(root), Payload::Blob(0));
            }
            Ok(Fingerprint::of(Kind::MultiGather).root(root).list(sources.iter().copied()))
        })?;
        if me != root && !is_source {
            return Ok(None);
        }
        let (handle, blobs) = plan.start_on_blobs(Lane::MultiGather)?;
        let senders = if me == root { sources.to_vec() } else { vec![me] };
        Ok(Some(Self {
            request: Request::holding(handle, ()),
            blobs,
            senders,
            is_root: me == root,
        }))
    }
}

impl<T> fmt::Debug for MultiGather<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MultiGather").field("started", &self.started.len()).finish_non_exhaustive()
    }
}
