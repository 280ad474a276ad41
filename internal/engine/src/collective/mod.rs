//! Collectives, and the calls that make communicators.
//!
//! A call is described once ([`Collective`]), and is checked and turned into this rank's
//! [`Schedule`](schedule::Schedule) ([`plan`], [`algorithm`]). A [`run`] follows the schedule as one of the engine's
//! tasks ([`execute`]), blocking or not.

mod agreement;
mod alarm;
mod algorithm;
mod area;
mod blob;
pub mod construct;
mod description;
mod execute;
mod failure;
mod farm;
mod fold_blobs;
mod memory_layouts;
mod multigather;
mod object;
mod persistent;
mod plan;
mod recovery;
mod repeat;
mod request;
mod run;
mod schedule;
mod short_blocks;
mod stage;
#[cfg(test)]
mod tests;
mod vectors;

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

pub(crate) use agreement::Agreement;
pub use alarm::{decode_error, encode_error};
pub use description::{Blocks, Collective, ROOT};
pub use fold_blobs::BlobFold;
pub use memory_layouts::MemoryLayouts;
pub use multigather::PendingGather;
pub use persistent::PersistentCollective;
pub use plan::Algorithm;
pub use recovery::{Agreed, PendingAgreement};
#[cfg(fuzzing)]
pub use {alarm::fuzz_alarm, blob::fuzz_bundle};

use crate::buffer::Element;
use crate::call::Call;
use crate::comm::Locality;
use crate::protocol::fingerprint::Fingerprint;
use crate::protocol::tag::TagClass;
use crate::request::Handle;
use crate::{Comm, Result};
use blob::{Blob, BlobOutput};
use execute::{Executor, SpawnedRun};
use plan::{Forcing, Planner};
use repeat::{Arguments, Prepared};

impl Comm {
    /// Returns when this rank has done its part.
    #[inline(always)]
    pub fn run_collective(&self, collective: Collective, call: Call) -> Result<()> {
        let arguments = Arguments::of(&collective, self.collectives().serial.load(Relaxed));
        let mut plan = match arguments.as_ref().and_then(Arguments::take_kept) {
            Some(prepared) => Plan { comm: self, prepared, call },
            None => self.plan_collective(&collective, call)?.kept_for(arguments),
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
            Some(kept) => Plan { comm: self, prepared: Prepared::following(kept, call)?, call },
            None => self.plan_collective(&collective, call)?,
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

    #[inline(never)]
    fn plan_collective(&self, collective: &Collective, call: Call) -> Result<Plan<'_>> {
        self.plan(call, |planner| {
            let remote = self.remote_group();
            planner.s.direct_from_bytes = planner.direct_from_bytes(collective, remote.is_some());
            match remote {
                None => planner.plan(collective),
                Some(remote) => planner.plan_inter(collective, remote),
            }
        })
    }

    #[inline]
    fn plan(
        &self,
        call: Call,
        build: impl FnOnce(&mut Planner) -> Result<Fingerprint>,
    ) -> Result<Plan<'_>> {
        self.plan_among(None, call, build)
    }

    /// Plans among other ranks than the local group's, if `locality` is given.
    #[inline]
    fn plan_among(
        &self,
        locality: Option<&Locality>,
        call: Call,
        build: impl FnOnce(&mut Planner) -> Result<Fingerprint>,
    ) -> Result<Plan<'_>> {
        let (state, engine) = (self.collectives(), self.engine());
        let locality = locality.unwrap_or(&state.locality);
        let forcing = Forcing(Algorithm::ALL.get(usize::from(state.forced.load(Relaxed))).copied());
        let mut prepared = Prepared::spare();
        let s = Arc::get_mut(&mut prepared.schedule).expect("a spare schedule is not shared");
        let mut planner = Planner { s, locality, engine, forcing, may_stage: true, call };
        let fingerprint = build(&mut planner)?;
        s.seal(self.collective_context(), fingerprint.0);
        Ok(Plan { comm: self, prepared: prepared.fit_run(call)?, call })
    }
}

/// A schedule that is ready to run.
struct Plan<'a> {
    comm: &'a Comm,
    prepared: Box<Prepared>,
    call: Call,
}

impl Plan<'_> {
    /// Lets the schedule be run again for the same `arguments`, if there are any.
    #[inline(never)]
    fn kept_for(mut self, arguments: Option<Arguments>) -> Self {
        if arguments.is_some() {
            self.prepared.arguments = arguments;
            self.prepared.trim();
        }
        self
    }

    /// Recycles the schedule, and lets a panic of its closure go on.
    fn end(mut self) {
        let panic = self.prepared.run.panic.take();
        self.prepared.recycle();
        if let Some(panic) = panic {
            std::panic::resume_unwind(panic);
        }
    }

    /// Runs the schedule while its buffers are still borrowed, and returns what has become of `blobs`.
    fn run_on_blobs(mut self, blobs: Vec<Blob>) -> Result<Vec<Blob>> {
        self.prepared.run.blobs = blobs;
        let result = self.execute(Element::BYTES);
        let blobs = std::mem::take(&mut self.prepared.run.blobs);
        self.end();
        result.map(|()| blobs)
    }

    fn run_on_blob(self, blob: Blob) -> Result<Blob> {
        Ok(self.run_on_blobs(vec![blob])?.swap_remove(0))
    }

    /// For a schedule that adopted no buffer.
    fn start_on_blobs(mut self, blobs: Vec<Blob>) -> Result<(Handle, BlobOutput)> {
        self.prepared.run.blobs = blobs;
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
        let state = self.comm.collectives();
        self.comm.run_task(&mut Executor { schedule, run, state }, self.call)
    }
}
