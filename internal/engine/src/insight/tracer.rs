//! Writes a rank's calls and messages to its trace ring.

use std::time::Duration;

use parking_lot::Mutex;
use rankwire_device::{Envelope, Segment};
use rankwire_report::trace::{
    MAX_TEXT_BYTES, TraceEvent, TraceRecord, TraceRing, TracedMessage, clock_nanos,
};

use super::ThreadMark;
use crate::progress::Engine;
use crate::raw::Call;

const PAUSE: Duration = Duration::from_millis(1);
/// A full ring holds its rank up, so that the trace has no gaps, but only for this many pauses in a row.
const MOST_PAUSES: u32 = 10_000;

pub(crate) struct Tracer {
    segment: Segment,
    local_index: usize,
    /// The threads that have made calls, by number. The lock also makes the ring's writers one.
    threads: Mutex<Vec<ThreadMark>>,
}

impl Tracer {
    /// `None` unless the job is traced.
    pub fn new(segment: &Segment, rank: u32) -> Option<Self> {
        let local_index = segment.placement().local_index(rank);
        segment.trace_words(local_index)?;
        Some(Self { segment: segment.clone(), local_index, threads: Mutex::default() })
    }

    #[cold]
    pub fn sent(&self, dest: u32, envelope: &Envelope, bytes: u64) {
        self.write(TraceEvent::Sent(TracedMessage {
            peer: dest,
            context: envelope.context,
            tag: envelope.tag,
            bytes,
        }));
    }

    #[cold]
    pub fn matched(&self, source: u32, envelope: &Envelope, bytes: u64) {
        self.write(TraceEvent::Matched(TracedMessage {
            peer: source,
            context: envelope.context,
            tag: envelope.tag,
            bytes,
        }));
    }

    #[cold]
    fn enter(&self, call: Call) {
        let location = call.location.map(|location| (tail(location.file()), location.line()));
        self.write(TraceEvent::Enter { name: tail(call.name), location });
    }

    #[cold]
    fn leave(&self) {
        self.write(TraceEvent::Leave);
    }

    fn write(&self, event: TraceEvent<'_>) {
        let Some(ring) = self.segment.trace_words(self.local_index).map(TraceRing::new) else {
            return;
        };
        let (mut threads, mark) = (self.threads.lock(), ThreadMark::current());
        let thread = match threads.iter().position(|&known| known == mark) {
            Some(known) => known,
            None if matches!(event, TraceEvent::Enter { .. }) => {
                threads.push(mark);
                threads.len() - 1
            }
            // What the helper does is drawn on the rank's own track.
            None => 0,
        };
        let record = TraceRecord { at_nanos: clock_nanos(), thread: thread as u32, event };
        for _ in 0..MOST_PAUSES {
            if ring.is_abandoned() || ring.push(&record) {
                return;
            }
            std::thread::sleep(PAUSE);
        }
        ring.abandon();
    }
}

/// The end of a text, which for a path is the telling part.
pub(super) fn tail(text: &str) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(MAX_TEXT_BYTES))..]
}

/// A call, which the trace shows as lasting until this is dropped.
#[must_use]
pub(crate) struct Slice<'a>(Option<&'a Tracer>);

impl Engine {
    #[inline]
    pub fn slice(&self, call: Call) -> Slice<'_> {
        Slice(
            self.tracer
                .as_deref()
                .filter(|_| !self.is_forked())
                .inspect(|tracer| tracer.enter(call)),
        )
    }
}

impl Drop for Slice<'_> {
    #[inline]
    fn drop(&mut self) {
        if let Some(tracer) = self.0 {
            tracer.leave();
        }
    }
}
