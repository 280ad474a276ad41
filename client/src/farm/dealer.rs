//! The root's part: it deals tasks, puts results in order, and ends the farm.

use std::collections::{BTreeMap, VecDeque};
use std::iter::Fuse;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::time::Duration;

use rankwire_engine::{self as engine, CompletedList, ErrorKind, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;
use slab::Slab;

use super::batch::{Awaited, OwnWorker};
use super::message::{Channel, Failure, Kind, Listed};
use super::pace::Pace;
use super::worker;

/// Runs a farm as its root. Without tasks, it only passes the error on to the workers.
pub(super) fn run<T, R>(
    channel: &Channel,
    tasks: Result<impl IntoIterator<Item = T>>,
    mut work: impl FnMut(T) -> R + Send,
) -> Result<Vec<R>>
where
    T: Serialize + DeserializeOwned,
    R: Serialize + DeserializeOwned,
{
    let root = channel.comm.rank();
    let mut dealer = Dealer::new(channel)?;
    let (outcome, panic) = std::thread::scope(|scope| {
        let answer = |first, tasks: &[u8]| worker::answer(channel, root, &mut work, first, tasks);
        let deal = || {
            let tasks = Tasks { fresh: tasks?.into_iter().fuse(), taken: 0 };
            dealer.deal_all(tasks, &OwnWorker::spawn(scope, answer)?)
        };
        match catch_unwind(AssertUnwindSafe(deal)) {
            Ok(outcome) => (outcome, None),
            Err(panic) => (Err(channel.panicked("dealing the tasks", &*panic).into()), Some(panic)),
        }
    });
    let outcome = dealer.end(outcome);
    panic.map_or(outcome, |panic| resume_unwind(panic))
}

struct Tasks<I> {
    fresh: Fuse<I>,
    /// How many the iterator has given.
    taken: usize,
}

/// Tasks that have been dealt. The root keeps them, in case they come back undone.
struct Batch<T> {
    rank: usize,
    /// The number of the first task.
    first: usize,
    tasks: Vec<T>,
    bytes: usize,
    answer: Awaited,
}

#[derive(Clone)]
struct Worker {
    pace: Pace,
    /// How many answers it owes.
    owed: usize,
    is_lost: bool,
}

struct Dealer<'a, T> {
    channel: &'a Channel,
    workers: Vec<Worker>,
    /// The ranks that owe nothing, in the order in which they came free.
    free: VecDeque<usize>,
    batches: Slab<Batch<T>>,
    answered: CompletedList,
    /// Tasks that came back undone, by their numbers. They may be long, so each is dealt alone, to a free worker.
    returned: BTreeMap<usize, T>,
}

impl<'a, T: Serialize> Dealer<'a, T> {
    fn new(channel: &'a Channel) -> Result<Self> {
        let (root, size) = (channel.comm.rank(), channel.comm.size());
        let mut dealer = Self {
            channel,
            workers: vec![Worker { pace: Pace::FIRST, owed: 0, is_lost: false }; size],
            free: VecDeque::from([root]),
            batches: Slab::new(),
            answered: CompletedList::new(&channel.comm)?,
            returned: BTreeMap::new(),
        };
        for rank in (0..size).filter(|&rank| rank != root) {
            let answer = Awaited::readiness(channel, rank)?;
            dealer.await_answer(Batch { rank, first: 0, tasks: Vec::new(), bytes: 0, answer })?;
        }
        Ok(dealer)
    }

    fn await_answer(&mut self, batch: Batch<T>) -> Result<()> {
        self.answered.add(&batch.answer.handle, self.batches.vacant_key())?;
        self.workers[batch.rank].owed += 1;
        self.batches.insert(batch);
        Ok(())
    }

    /// Waits for one of the batches in flight to be answered.
    fn next_answered(&mut self) -> Result<Batch<T>> {
        let key = self.answered.next(Some(self.channel.call))?;
        Ok(self.batches.remove(key.expect("a blocking wait gives a key")))
    }

    fn deal_all<R: DeserializeOwned>(
        &mut self,
        mut tasks: Tasks<impl Iterator<Item = T>>,
        own: &OwnWorker,
    ) -> Result<Vec<R>, Failure> {
        let mut results = Results { in_order: Vec::new(), early: BTreeMap::new() };
        let mut latest = self.channel.comm.rank();
        loop {
            while let Some(&rank) = self.free.front()
                && self.deal(rank, &mut tasks, own)?
            {
                self.free.pop_front();
            }
            let Worker { pace, owed, is_lost } = self.workers[latest];
            if (1..pace.batches).contains(&owed) && !is_lost && self.returned.is_empty() {
                self.deal(latest, &mut tasks, own)?;
            }
            // Any rank that has yet to begin is waited for later, when no idle thread can spoil the proof of a deadlock.
            if results.in_order.len() == tasks.taken {
                return Ok(results.in_order);
            }
            let batch = self.next_answered()?;
            latest = batch.rank;
            self.take_answer(batch, &mut results)?;
        }
    }

    /// Gives `rank` a batch, and says whether there were tasks for it.
    fn deal(
        &mut self,
        rank: usize,
        source: &mut Tasks<impl Iterator<Item = T>>,
        own: &OwnWorker,
    ) -> Result<bool, Failure> {
        let (first, tasks) = match self.returned.pop_first() {
            Some((number, task)) => (number, vec![task]),
            None => {
                let (first, count) = (source.taken, self.workers[rank].pace.batch_tasks);
                let tasks = Vec::from_iter(source.fresh.by_ref().take(count));
                source.taken += tasks.len();
                (first, tasks)
            }
        };
        if tasks.is_empty() {
            return Ok(false);
        }
        let encoded = self.channel.encode(Listed::Tasks, first, &tasks)?;
        let bytes = encoded.len();
        let answer = match rank == self.channel.comm.rank() {
            true => own.start(self.channel, first, encoded)?,
            false => Awaited::from_rank(self.channel, rank, first, encoded)?,
        };
        self.await_answer(Batch { rank, first, tasks, bytes, answer })?;
        Ok(true)
    }

    fn take_answer<R: DeserializeOwned>(
        &mut self,
        batch: Batch<T>,
        results: &mut Results<R>,
    ) -> Result<(), Failure> {
        let Batch { rank, first, tasks, bytes, answer } = batch;
        let worker = &mut self.workers[rank];
        worker.owed -= 1;
        let mut done = 0;
        match answer.finish(self.channel) {
            Err(error) if error.kind() == ErrorKind::RankLost => worker.is_lost = true,
            Err(error) => return Err(error.into()),
            Ok(message) => match Kind::split(&message) {
                Some((Kind::Ready, ..)) if tasks.is_empty() => {}
                Some((Kind::Results, nanos, body)) => {
                    let list = self.channel.decode(Listed::Results, first, body, rank)?;
                    done = list.len();
                    worker.pace.update(done, Duration::from_nanos(nanos), bytes + body.len());
                    results.add(first, list);
                }
                _ => {
                    return Err(failure_in(&message)
                        .unwrap_or_else(|| self.channel.unexpected(rank).into()));
                }
            },
        }
        if worker.owed == 0 && !worker.is_lost {
            self.free.push_back(rank);
        }
        if done < tasks.len() {
            self.returned.extend((first..).zip(tasks).skip(done));
        }
        Ok(())
    }

    /// Takes the answers that are still owed, and tells every worker how the farm has ended.
    fn end<R>(mut self, mut outcome: Result<Vec<R>, Failure>) -> Result<Vec<R>> {
        while !self.batches.is_empty() {
            let batch = self.next_answered()?;
            let other = batch.answer.finish(self.channel).ok().and_then(|it| failure_in(&it));
            // Of several failures, the earliest task's is the one that a single rank would have met.
            if let (Err(failure), Some(other)) = (&mut outcome, other)
                && other.task < failure.task
            {
                *failure = other;
            }
        }
        let message = match &outcome {
            Ok(_) => Kind::End.message(0, Vec::new()),
            Err(failure) => failure.message(),
        };
        for (rank, worker) in self.workers.iter().enumerate() {
            if rank != self.channel.comm.rank() && !worker.is_lost {
                // A worker that cannot be told is lost, or learns of the same trouble from its own receive.
                _ = self.channel.send(&message, rank);
            }
        }
        outcome.map_err(|failure| failure.error)
    }
}

fn failure_in(message: &[u8]) -> Option<Failure> {
    let (kind, task, error) = Kind::split(message)?;
    (kind == Kind::Failure)
        .then(|| Failure { task: task as usize, error: engine::decode_error(error) })
}

struct Results<R> {
    in_order: Vec<R>,
    /// Those that wait for the result of an earlier task, by the number of their first.
    early: BTreeMap<usize, Vec<R>>,
}

impl<R> Results<R> {
    fn add(&mut self, first: usize, list: Vec<R>) {
        self.early.insert(first, list);
        while let Some(list) = self.early.remove(&self.in_order.len()) {
            self.in_order.extend(list);
        }
    }
}
