//! A task farm: one rank deals tasks, and every rank works on them.
//!
//! A worker talks only to the root, so a farm needs no rank but the root. It says that it is ready, answers each batch
//! of tasks, and is told when the farm has ended. The root says so only when it has every answer, so no message is left
//! for the next farm to find.

mod batch;
mod dealer;
mod message;
mod pace;
mod worker;

use rankwire_engine::{Call, Error, ErrorKind};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Comm, Result};
use message::Channel;

impl Comm {
    /// Calls `work` on each of the root's `tasks`, on whichever rank is free, and gives the root the results in the
    /// order of the tasks. Other ranks pass `None`, and get `None`. Every rank calls it.
    ///
    /// ```
    /// # rankwire::local(3, |world| {
    /// let tasks = (world.rank() == 0).then(|| 0..1000u64);
    /// if let Some(squares) = world.farm(0, tasks, |n: u64| n * n)? {
    ///     assert_eq!((squares.len(), squares[12]), (1000, 144));
    /// }
    /// # Ok(()) }).unwrap();
    /// ```
    ///
    /// Tasks and results travel as [objects](Self::send_object). Tasks are taken from the iterator as they are dealt:
    /// long ones one at a time, and short ones in batches, with at most 512 in flight for each rank. The root works too,
    /// on a second thread, so that a long task does not keep it from dealing.
    ///
    /// If the job [outlives its ranks](Self#recovering-from-lost-ranks), the tasks of a lost worker are dealt again, so
    /// a task may run more than once.
    ///
    /// # Errors
    /// If a task panics, or it or its result cannot be carried, no more are dealt. Once those in flight have ended,
    /// every rank gets the same error, which names the task by its place, counted from 0. The communicator stays usable.
    /// The loss of the root is [`RankLost`](crate::ErrorKind::RankLost).
    ///
    /// # Panics
    /// On the root, if the iterator does. The other ranks then get an error.
    #[track_caller]
    pub fn farm<T, R>(
        &self,
        root: usize,
        tasks: Option<impl IntoIterator<Item = T>>,
        mut work: impl FnMut(T) -> R + Send,
    ) -> Result<Option<Vec<R>>>
    where
        T: Serialize + DeserializeOwned,
        R: Serialize + DeserializeOwned,
    {
        let call = Call::here("farm");
        let _span = self.0.trace(call);
        let channel = Channel { comm: self.0.begin_farm(root, call)?, call };
        if self.rank() != root {
            worker::serve(&channel, root, &mut work)?;
            return Ok(None);
        }
        let no_tasks = || Error::new(ErrorKind::InvalidArgument, "farm: tasks is None at the root");
        let results = match tasks.ok_or_else(no_tasks) {
            Ok(tasks) if self.size() == 1 => {
                let numbered = tasks.into_iter().enumerate();
                numbered
                    .map(|(number, task)| worker::run_task(&channel, &mut work, number, task))
                    .collect()
            }
            tasks => dealer::run(&channel, tasks, work),
        };
        Ok(Some(results?))
    }
}
