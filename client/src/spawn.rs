//! Adding ranks to a job that runs.

use std::ffi::OsStr;
use std::sync::OnceLock;

use rankwire_engine::{Call, Family, SpawnedProgram};

use crate::{Comm, Result};

impl Comm {
    /// Starts `ranks` more ranks of `program`, and gives a communicator of this one's ranks and then the new.
    ///
    /// Every rank calls it, but only rank 0's arguments count. The new ranks get the same communicator from [`parent`],
    /// and one of themselves alone from [`init`](crate::init). They fill the free slots of the job's nodes, start in rank
    /// 0's working directory, and belong to the job in every way: their output is shown, and their failure is the job's.
    ///
    /// ```no_run
    /// let world = rankwire::init()?;
    /// let all = match rankwire::parent()? {
    ///     Some(all) => all,
    ///     None => world.spawn(std::env::current_exe()?, ["--as-worker"], 3)?,
    /// };
    /// println!("rank {} of {}", all.rank(), all.size());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// [`ErrorKind::Startup`](crate::ErrorKind::Startup) on every rank if the program cannot be started, or if the ranks
    /// are the threads of [`local`](crate::local). The job then goes on as it was.
    #[track_caller]
    pub fn spawn(
        &self,
        program: impl AsRef<OsStr>,
        args: impl IntoIterator<Item: AsRef<OsStr>>,
        ranks: usize,
    ) -> Result<Comm> {
        let programs = || {
            Ok(vec![SpawnedProgram {
                command: program.as_ref().into(),
                arguments: args.into_iter().map(|argument| argument.as_ref().into()).collect(),
                ranks: ranks.try_into().unwrap_or(u32::MAX),
                ..SpawnedProgram::default()
            }])
        };
        Ok(Comm(self.0.spawn(0, programs, Call::here("spawn"))?.into_one()))
    }
}

/// In a rank that [`Comm::spawn`] started, the communicator that this call gave: the ranks that spawned, and then the new.
/// In any other rank, `None`. Every call gives the same communicator.
///
/// # Errors
/// Those of [`init`](crate::init), which this calls.
#[track_caller]
pub fn parent() -> Result<Option<Comm>> {
    static PARENT: OnceLock<Option<Comm>> = OnceLock::new();
    let world = crate::init()?;
    if !world.0.is_process_rank() {
        return Ok(None);
    }
    Ok(PARENT.get_or_init(|| world.0.family().map(Family::into_one).map(Comm)).clone())
}
