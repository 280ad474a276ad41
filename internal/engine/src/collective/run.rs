//! One run of a schedule: its tag, its progress and its working memory.

use std::any::Any;

use rankwire_device::Envelope;

use super::blob::Blob;
use super::schedule::CacheLine;
use crate::Error;
use crate::progress::Ticket;
use crate::protocol::tag::TagClass;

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
    pub scratch: Vec<CacheLine>,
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
