//! Collectives, and the calls that make communicators.
//!
//! A call is described once ([`Collective`]), and is checked and turned into this rank's [`Schedule`](schedule::Schedule)
//! ([`plan`], [`algorithm`]). A [`run`] follows the schedule as one of the engine's tasks ([`execute`]), blocking or not.

mod alarm;
mod algorithm;
mod area;
pub mod construct;
mod description;
mod execute;
mod failure;
mod multigather;
mod object;
mod plan;
mod repeat;
mod request;
mod run;
mod schedule;
mod short_blocks;
mod stage;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::Mutex;

pub(crate) use alarm::{decode_error, encode_error, is_disagreement};
pub use description::{Blocks, Collective, ROOT};
pub use multigather::PendingGather;
pub use plan::Algorithm;
#[cfg(fuzzing)]
pub use {alarm::fuzz_alarm, object::fuzz_bundle};

use crate::buffer::Element;
use crate::call::Call;
use crate::comm::Locality;
use crate::protocol::fingerprint::Fingerprint;
use crate::protocol::tag::TagClass;
use crate::request::Handle;
use crate::{Comm, Result};
use execute::{Executor, SpawnedRun};
use plan::{Forcing, Planner};
use repeat::Arguments;
use run::Prepared;

/// Where a non-blocking schedule leaves its blobs when it succeeds.
#[derive(Clone, Default)]
struct BlobOutput(Arc<Mutex<Vec<Vec<u8>>>>);

impl BlobOutput {
    fn put(&self, blobs: Vec<Vec<u8>>) {
        *self.0.lock() = blobs;
    }

    fn take(&self) -> Vec<Vec<u8>> {
        std::mem::take(&mut self.0.lock())
    }
}

impl Comm {
    /// Returns when this rank has done its part.
    #[inline(always)]
    pub fn run_collective(&self, collective: Collective, call: Call) -> Result<()> {
        let arguments = Arguments::of(&collective, self.collectives().serial.load(Relaxed));
        let mut plan = match arguments.as_ref().and_then(Arguments::take_kept) {
            Some(prepared) => PlannedCall { comm: self, prepared, call },
            None => self.plan_collective(&collective, arguments, call)?,
        };
        let result = plan.execute(collective.element());
        match arguments {
            Some(arguments) if result.is_ok() => arguments.keep(plan.prepared),
            _ => plan.end(),
        }
        result
    }

    /// The collective goes on even if its handle is dropped.
    pub fn start_collective(
        &self,
        collective: Collective<'static, 'static, '_>,
        call: Call,
    ) -> Result<Handle> {
        let arguments = Arguments::of(&collective, self.collectives().serial.load(Relaxed));
        let plan = match arguments.as_ref().and_then(Arguments::share_kept) {
            Some(schedule) => {
                PlannedCall { comm: self, prepared: Prepared::following(schedule, call)?, call }
            }
            None => self.plan_collective(&collective, None, call)?,
        };
        // SAFETY: the borrow of the buffers has no end, and the collective is used up.
        unsafe { plan.start(collective.element(), None) }
    }

    /// Makes this communicator use `algorithm` wherever it applies. Every rank must do the same.
    pub fn force(&self, algorithm: Option<Algorithm>) {
        self.collectives().force(algorithm.map_or(u8::MAX, |algorithm| algorithm as u8));
    }

    /// Lets this rank's gathers, scatters and all-to-alls, on all its communicators, give a block more room than is
    /// sent. It must come before the first of them.
    pub fn allow_short_blocks(&self) {
        self.engine().collectives.allows_short_blocks.store(true, Relaxed);
    }

    /// The schedule may be run again for the same `arguments`, if there are any.
    #[inline(never)]
    fn plan_collective(
        &self,
        collective: &Collective,
        arguments: Option<Arguments>,
        call: Call,
    ) -> Result<PlannedCall<'_>> {
        let mut plan = self.plan(call, |planner| {
            let remote = self.remote_group();
            planner.s.direct_from_bytes = planner.direct_from_bytes(collective, remote.is_some());
            match remote {
                None => planner.plan(collective),
                Some(remote) => planner.plan_inter(collective, remote),
            }
        })?;
        if arguments.is_some() {
            plan.prepared.arguments = arguments;
            plan.prepared.trim();
        }
        Ok(plan)
    }

    #[inline]
    fn plan(
        &self,
        call: Call,
        build: impl FnOnce(&mut Planner) -> Result<Fingerprint>,
    ) -> Result<PlannedCall<'_>> {
        self.plan_among(None, call, build)
    }

    /// Plans among other ranks than the local group's, if `locality` is given.
    #[inline]
    fn plan_among(
        &self,
        locality: Option<&Locality>,
        call: Call,
        build: impl FnOnce(&mut Planner) -> Result<Fingerprint>,
    ) -> Result<PlannedCall<'_>> {
        let (shared, engine, mut blobs) = (self.collectives(), self.engine(), Vec::new());
        let locality = locality.unwrap_or(&shared.locality);
        let forcing =
            Forcing(Algorithm::ALL.get(usize::from(shared.forced.load(Relaxed))).copied());
        let mut prepared = Prepared::planning(call, |s| {
            let (blobs, call, may_stage) = (&mut blobs, call.name, true);
            let mut planner = Planner { s, blobs, locality, engine, forcing, may_stage, call };
            let fingerprint = build(&mut planner)?;
            s.seal(self.collective_context(), fingerprint.0);
            Ok(())
        })?;
        prepared.run.blobs = blobs;
        Ok(PlannedCall { comm: self, prepared, call })
    }

    /// Runs a schedule that works only on its own blobs, and returns them.
    fn run_on_blobs(
        &self,
        call: Call,
        build: impl FnOnce(&mut Planner) -> Result<Fingerprint>,
    ) -> Result<Vec<Vec<u8>>> {
        self.plan(call, build)?.run_on_blobs()
    }
}

/// A schedule that is ready to run.
struct PlannedCall<'a> {
    comm: &'a Comm,
    prepared: Box<Prepared>,
    call: Call,
}

impl PlannedCall<'_> {
    /// Recycles the schedule, and lets a panic of its closure go on.
    fn end(mut self) {
        let panic = self.prepared.run.panic.take();
        self.prepared.recycle();
        if let Some(panic) = panic {
            std::panic::resume_unwind(panic);
        }
    }

    /// Runs the schedule while its buffers are still borrowed, and returns the run's blobs.
    fn run_on_blobs(mut self) -> Result<Vec<Vec<u8>>> {
        let result = self.execute(Element::BYTES);
        let blobs = std::mem::take(&mut self.prepared.run.blobs);
        self.end();
        result.map(|()| blobs)
    }

    /// For a schedule that adopted no buffer.
    fn start_on_blobs(self) -> Result<(Handle, BlobOutput)> {
        let output = BlobOutput::default();
        // SAFETY: the task owns all the memory that it uses.
        Ok((unsafe { self.start(Element::BYTES, Some(output.clone())) }?, output))
    }

    /// For a call in which only some ranks take part.
    fn with_tags(mut self, tag_class: TagClass) -> Self {
        self.prepared.run.tag_class = tag_class;
        self
    }

    /// # Safety
    /// The buffers that the schedule adopted are valid, and nothing else uses them, until the handle completes.
    unsafe fn start(mut self, element: Element, output: Option<BlobOutput>) -> Result<Handle> {
        self.prepared.run.envelope.element = element.code();
        let (prepared, state) = (Some(self.prepared), self.comm.collectives().clone());
        self.comm.spawn_task(Box::new(SpawnedRun { prepared, state, output }))
    }

    #[inline(never)]
    fn execute(&mut self, element: Element) -> Result<()> {
        let (schedule, run) = self.prepared.parts();
        run.envelope.element = element.code();
        self.comm
            .run_task(&mut Executor { schedule, run, state: self.comm.collectives() }, self.call)
    }
}
