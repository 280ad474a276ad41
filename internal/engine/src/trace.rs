//! Writes a rank's calls and messages to its trace ring.
//!
//! Writing never waits, since it may happen under the engine's lock. Records that find the ring full are queued, and
//! the application waits for room once it has let go of the lock, so that the trace has no gaps.

use std::collections::VecDeque;
use std::time::Duration;

use parking_lot::Mutex;
use rankwire_device::{Envelope, Segment, is_window_context};
use rankwire_report::trace::{
    MAX_TEXT_BYTES, TraceEvent, TraceRecord, TraceRing, TracedMessage, clock_nanos,
};
use rankwire_sys::thread::ThreadMark;

use crate::call::Call;

const PAUSE: Duration = Duration::from_millis(1);
/// The trace is given up after this many pauses in a row, or once this many records are queued.
const MAX_PAUSES: u32 = 10_000;
const MAX_QUEUED_RECORDS: usize = 1 << 18;

pub(crate) struct Tracer {
    segment: Segment,
    local_index: usize,
    /// The lock also makes the ring's writers one.
    writer: Mutex<Writer>,
}

#[derive(Default)]
struct Writer {
    /// The threads that have made calls, by number.
    threads: Vec<ThreadMark>,
    queued: VecDeque<TraceRecord<'static>>,
}

impl Tracer {
    /// `None` unless the job is traced.
    pub fn new(segment: &Segment, rank: u32) -> Option<Self> {
        let local_index = segment.placement().local_index(rank);
        segment.trace_words(local_index)?;
        Some(Self { segment: segment.clone(), local_index, writer: Mutex::default() })
    }

    #[cold]
    pub fn sent(&self, peer: u32, &Envelope { context, tag, .. }: &Envelope, bytes: u64) {
        if !is_window_context(context) {
            self.write(TraceEvent::Sent(TracedMessage { peer, context, tag, bytes }));
        }
    }

    #[cold]
    pub fn matched(&self, peer: u32, &Envelope { context, tag, .. }: &Envelope, bytes: u64) {
        if !is_window_context(context) {
            self.write(TraceEvent::Matched(TracedMessage { peer, context, tag, bytes }));
        }
    }

    /// The trace shows this, and not the messages that carry the access.
    #[cold]
    pub fn accessed(&self, target: u32, offset: i64, bytes: u64) {
        self.write(TraceEvent::Accessed { target, offset, bytes });
    }

    #[cold]
    fn write(&self, event: TraceEvent<'static>) {
        let (mut writer, mark) = (self.writer.lock(), ThreadMark::current());
        if matches!(event, TraceEvent::Enter { .. }) && !writer.threads.contains(&mark) {
            writer.threads.push(mark);
        }
        // What the helper does is drawn on the rank's own track.
        let thread = writer.threads.iter().position(|&known| known == mark).unwrap_or(0) as u32;
        writer.queued.push_back(TraceRecord { at_nanos: clock_nanos(), thread, event });
        if self.flush(&mut writer) > MAX_QUEUED_RECORDS {
            self.ring().abandon();
        }
    }

    fn ring(&self) -> TraceRing<'_> {
        TraceRing::new(self.segment.trace_words(self.local_index).expect("the job is traced"))
    }

    /// Gives the number of records that are left.
    fn flush(&self, writer: &mut Writer) -> usize {
        let ring = self.ring();
        while writer
            .queued
            .pop_front_if(|record| ring.is_abandoned() || ring.push(record))
            .is_some()
        {}
        writer.queued.len()
    }

    pub fn is_backed_up(&self) -> bool {
        self.flush(&mut self.writer.lock()) > 0
    }

    pub fn wait_for_room(&self) {
        for _ in 0..MAX_PAUSES {
            if !self.is_backed_up() {
                return;
            }
            std::thread::sleep(PAUSE);
        }
        self.ring().abandon();
    }
}

/// The end of a text, which for a path is the telling part.
pub(crate) fn tail(text: &str) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(MAX_TEXT_BYTES))..]
}

/// A call, which the trace shows as lasting until this is dropped.
#[must_use]
pub(crate) struct Slice<'a>(Option<&'a Tracer>);

impl<'a> Slice<'a> {
    #[inline(always)]
    pub fn begin(tracer: Option<&'a Tracer>, call: Call) -> Self {
        #[cold]
        fn enter(tracer: &Tracer, call: Call) {
            let location = call.location.map(|location| (tail(location.file()), location.line()));
            tracer.write(TraceEvent::Enter { name: tail(call.name), location });
        }
        Self(tracer.inspect(|tracer| enter(tracer, call)))
    }
}

impl Drop for Slice<'_> {
    #[inline]
    fn drop(&mut self) {
        if let Some(tracer) = self.0 {
            tracer.write(TraceEvent::Leave);
        }
    }
}
