//! One run of a schedule: its tag, its progress and its working memory.

use std::any::Any;
use std::cell::Cell;
use std::sync::Arc;

use rankwire_device::Envelope;

use super::Blob;
use super::repeat::Arguments;
use super::schedule::{CacheLine, Schedule};
use crate::call::Call;
use crate::progress::Ticket;
use crate::protocol::tag::TagClass;
use crate::{Error, ErrorKind, Result};

/// A thread keeps this much memory between calls, since fresh pages cost more to touch than a collective costs to run.
const KEPT_BYTES: usize = 16 << 20;

/// All that changes while a schedule is followed.
#[derive(Default)]
pub(super) struct Run {
    /// The tag is set when the run begins.
    pub envelope: Envelope,
    pub tag_class: TagClass,
    pub has_begun: bool,
    pub next_step: usize,
    /// For each transfer posted, its step and its ticket; `None` once it is complete.
    pub posted: Vec<Option<(usize, Ticket)>>,
    /// Every transfer before this one is complete.
    pub oldest_open: usize,
    pub holds_stage: bool,
    /// Whether the result of the last `CopyToStage` or `RecvFoldStaged` is in a stage.
    pub is_staged: bool,
    /// A failure that the remaining steps do not depend on.
    pub deferred: Option<Error>,
    /// The receive of another rank's alarm.
    pub alarm: Option<Ticket>,
    pub panic: Option<Box<dyn Any + Send>>,
    pub blobs: Vec<Blob>,
    /// Blobs that a receive has replaced, which an open send may still be reading.
    pub replaced_blobs: Vec<Blob>,
    /// Only its capacity is used.
    scratch: Vec<CacheLine>,
}

impl Run {
    /// Records the transfer that the next step has posted.
    #[inline(always)]
    pub fn open(&mut self, ticket: Ticket) {
        self.posted.push((!matches!(ticket, Ticket::Done)).then_some((self.next_step, ticket)));
    }

    /// Makes a run that has succeeded ready to follow its schedule again.
    #[inline(always)]
    pub fn rewind(&mut self) {
        self.posted.clear();
        (self.has_begun, self.next_step, self.oldest_open) = (false, 0, 0);
    }

    #[inline(always)]
    pub fn scratch(&mut self) -> *mut u8 {
        self.scratch.as_mut_ptr().cast()
    }
}

/// A schedule, and a run that has the memory to follow it.
#[derive(Default)]
pub(super) struct Prepared {
    pub schedule: Arc<Schedule>,
    pub run: Run,
    /// The call that the schedule was planned for, if the thread is to keep it.
    pub arguments: Option<Arguments>,
}

thread_local! {
    /// The thread's last schedule and run, emptied, so that the next call allocates nothing.
    static SPARE: Cell<Option<Box<Prepared>>> = const { Cell::new(None) };
}

impl Prepared {
    /// A further run of a schedule.
    pub fn following(schedule: Arc<Schedule>, call: Call) -> Result<Box<Self>> {
        let mut this = Self::spare();
        this.schedule = schedule;
        this.fit_run(call)
    }

    /// An empty schedule, to be filled, sealed and then given a run with [`fit_run`](Self::fit_run).
    #[inline]
    pub fn spare() -> Box<Self> {
        SPARE.try_with(Cell::take).ok().flatten().unwrap_or_default()
    }

    #[inline]
    pub fn fit_run(mut self: Box<Self>, call: Call) -> Result<Box<Self>> {
        (self.run.envelope, self.run.tag_class) = (self.schedule.envelope, TagClass::Counted);
        let lines = self.schedule.scratch_lines();
        if lines > self.run.scratch.capacity() {
            self.run.scratch = Vec::new();
            self.run.scratch.try_reserve_exact(lines).map_err(|_| {
                let bytes = lines.saturating_mul(size_of::<CacheLine>());
                let problem = format_args!("cannot allocate {bytes} bytes of working memory");
                call.error(ErrorKind::LimitExceeded, problem)
            })?;
        }
        Ok(self)
    }

    #[inline(always)]
    pub fn parts(&mut self) -> (&Schedule, &mut Run) {
        (&self.schedule, &mut self.run)
    }

    /// Frees the scratch memory that earlier runs left, if this one needs much less.
    pub fn trim(&mut self) {
        self.run.scratch.shrink_to(self.schedule.scratch_lines().max(1024));
    }

    pub fn recycle(mut self: Box<Self>) {
        let run = &mut self.run;
        let step_bytes = size_of_val(self.schedule.steps());
        if size_of_val(run.scratch.spare_capacity_mut()) + step_bytes > KEPT_BYTES {
            return;
        }
        run.rewind();
        run.blobs.clear();
        run.replaced_blobs.clear();
        (run.deferred, run.alarm, run.panic, run.holds_stage) = (None, None, None, false);
        self.arguments = None;
        match Arc::get_mut(&mut self.schedule) {
            Some(schedule) => schedule.clear(),
            None => self.schedule = Arc::default(),
        }
        // A thread that is ending has no further use for it.
        let _ = SPARE.try_with(|spare| spare.set(Some(self)));
    }
}
