//! Merges many streams into one, so that lines stay whole and prompts still show. No I/O and no clock.
//!
//! Whole lines pass at once. The start of a line is held for a moment, in case the rest follows. After that it is
//! shown as the open line: other streams wait until that line ends, or until it expires.

use std::collections::{BTreeMap, VecDeque};
use std::time::{Duration, Instant};

/// How long the start of a line is held.
const HOLD: Duration = Duration::from_millis(50);
/// An open line expires after this long without output, as a prompt does.
const MAX_PAUSE: Duration = Duration::from_secs(2);
/// An open line also expires after this long without [`BULK_BYTES`] more, as a row of dots does.
const MAX_TRICKLE: Duration = Duration::from_secs(10);
const BULK_BYTES: usize = 8 << 10;

/// Who wrote something: a rank's stream or the launcher, numbered by the caller.
pub type SourceId = usize;

/// Bytes to write.
#[derive(Debug, PartialEq, Eq)]
pub struct OutputChunk {
    pub source: SourceId,
    pub text: Vec<u8>,
    /// How many of the source's own bytes it holds.
    pub own_bytes: usize,
}

/// How one source's lines are formatted.
#[derive(Clone, Default)]
pub struct LineStyle {
    pub label: String,
    /// Whether a newline may be added to end another source's line first. Without it, bytes are never changed.
    pub fresh_line: bool,
}

#[derive(Default)]
pub struct Lines {
    /// An unfinished line of this length is shown without delay, since its writer may be out of credit.
    max_held_bytes: usize,
    held: BTreeMap<SourceId, Held>,
    /// The sources in `held`, oldest first.
    order: VecDeque<SourceId>,
    open_line: Option<OpenLine>,
    /// The source whose unfinished line is the last thing shown.
    unfinished: Option<SourceId>,
}

struct Held {
    bytes: Vec<u8>,
    /// How many of them are whole lines.
    whole: usize,
    /// When the unfinished line at their end began.
    since: Instant,
    style: LineStyle,
}

struct OpenLine {
    source: SourceId,
    unwritten: usize,
    last_written: Instant,
    bulk: usize,
    last_bulk: Instant,
}

impl Lines {
    pub fn new(max_held_bytes: usize) -> Lines {
        Lines { max_held_bytes, ..Lines::default() }
    }

    pub fn push(&mut self, source: SourceId, bytes: &[u8], style: LineStyle, now: Instant) {
        let held = self.held.entry(source).or_insert_with(|| {
            self.order.push_back(source);
            Held { bytes: Vec::new(), whole: 0, since: now, style }
        });
        if let Some(last) = bytes.iter().rposition(|&byte| byte == b'\n') {
            (held.whole, held.since) = (held.bytes.len() + last + 1, now);
        }
        held.bytes.extend_from_slice(bytes);
    }

    /// Notes that a piece of `source` has been written. A slow reader must not count as a pause of the writer.
    pub fn written(&mut self, source: SourceId, own_bytes: usize, now: Instant) {
        let Some(line) = self.open_line.as_mut().filter(|line| line.source == source) else {
            return;
        };
        (line.unwritten, line.last_written) = (line.unwritten.saturating_sub(own_bytes), now);
        line.bulk += own_bytes;
        if line.bulk >= BULK_BYTES {
            (line.bulk, line.last_bulk) = (0, now);
        }
    }

    /// The next piece to write. `is_closed` says of a source that no more will come, and `flush_all` says so of all.
    pub fn pop(
        &mut self,
        now: Instant,
        flush_all: bool,
        is_closed: impl Fn(SourceId) -> bool,
    ) -> Option<OutputChunk> {
        if let Some(open_line) = &self.open_line {
            let source = open_line.source;
            let has_expired = open_line.expiry().is_some_and(|expiry| expiry <= now);
            match self.held.get(&source) {
                Some(held) if held.whole > 0 => return Some(self.show(source, held.whole, now)),
                Some(held) => return Some(self.show(source, held.bytes.len(), now)),
                None if flush_all || is_closed(source) => self.open_line = None,
                None if self.order.is_empty() || !has_expired => return None,
                None => self.open_line = None,
            }
        }
        let mut waiting = self.order.iter().map(|source| (*source, &self.held[source]));
        if let Some((source, held)) = waiting.clone().find(|(_, held)| held.whole > 0) {
            return Some(self.show(source, held.whole, now));
        }
        let (source, held) = waiting.find(|(_, held)| {
            flush_all || held.since + HOLD <= now || held.bytes.len() >= self.max_held_bytes
        })?;
        Some(self.show(source, held.bytes.len(), now))
    }

    /// Whether nothing is held back.
    pub fn is_empty(&self) -> bool {
        self.held.is_empty()
    }

    /// When [`Lines::pop`] may have more, if nothing else happens.
    pub fn deadline(&self) -> Option<Instant> {
        match &self.open_line {
            Some(open_line) => open_line.expiry().filter(|_| !self.order.is_empty()),
            None => self.held.values().map(|held| held.since + HOLD).min(),
        }
    }

    fn show(&mut self, source: SourceId, own_bytes: usize, now: Instant) -> OutputChunk {
        let mut held = self.held.remove(&source).expect("only held bytes are shown");
        self.order.retain(|&other| other != source);
        let mut text = Vec::with_capacity(own_bytes);
        if held.style.fresh_line && self.unfinished.is_some_and(|other| other != source) {
            text.push(b'\n');
        }
        if held.style.label.is_empty() {
            text.extend_from_slice(&held.bytes[..own_bytes]);
        } else {
            let lines = held.bytes[..own_bytes].split_inclusive(|&byte| byte == b'\n');
            for (index, line) in lines.enumerate() {
                if index > 0 || self.unfinished != Some(source) {
                    text.extend_from_slice(held.style.label.as_bytes());
                }
                text.extend_from_slice(line);
            }
        }
        self.unfinished = (text.last() != Some(&b'\n')).then_some(source);
        if self.unfinished.is_some() {
            let fresh =
                OpenLine { source, unwritten: 0, last_written: now, bulk: 0, last_bulk: now };
            self.open_line.get_or_insert(fresh).unwritten += own_bytes;
        } else {
            self.open_line = None;
        }
        if own_bytes < held.bytes.len() {
            held.bytes.drain(..own_bytes);
            self.held.insert(source, Held { whole: 0, ..held });
            self.order.push_back(source);
        }
        OutputChunk { source, text, own_bytes }
    }
}

impl OpenLine {
    fn expiry(&self) -> Option<Instant> {
        (self.unwritten == 0)
            .then(|| (self.last_written + MAX_PAUSE).min(self.last_bulk + MAX_TRICKLE))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(lines: &mut Lines, now: Instant) -> String {
        let mut text = Vec::new();
        while let Some(piece) = lines.pop(now, false, |_| false) {
            lines.written(piece.source, piece.own_bytes, now);
            text.extend(piece.text);
        }
        String::from_utf8(text).unwrap()
    }

    fn labelled(source: SourceId) -> LineStyle {
        LineStyle { label: format!("[{source}] "), fresh_line: true }
    }

    #[test]
    fn whole_lines_overtake_the_start_of_one() {
        let (mut lines, now) = (Lines::new(100), Instant::now());
        lines.push(0, b"one\ntw", LineStyle::default(), now);
        lines.push(1, b"three\n", LineStyle::default(), now);
        assert_eq!(shown(&mut lines, now), "one\nthree\n");
        lines.push(0, b"o\n", LineStyle::default(), now);
        assert_eq!(shown(&mut lines, now), "two\n");
        assert_eq!(lines.deadline(), None);
    }

    #[test]
    fn a_prompt_shows_and_keeps_others_waiting_only_for_a_while() {
        let (mut lines, now) = (Lines::new(100), Instant::now());
        lines.push(0, b"name? ", labelled(0), now);
        assert_eq!(shown(&mut lines, now + HOLD), "[0] name? ");
        lines.push(1, b"news\n", labelled(1), now + HOLD);
        assert_eq!(shown(&mut lines, now + MAX_PAUSE), "");
        assert_eq!(lines.deadline(), Some(now + HOLD + MAX_PAUSE));
        assert_eq!(shown(&mut lines, now + HOLD + MAX_PAUSE), "\n[1] news\n");
    }

    #[test]
    fn a_row_of_dots_cannot_hold_other_streams_back_for_ever() {
        let (mut lines, start) = (Lines::new(1), Instant::now());
        lines.push(0, b".", LineStyle::default(), start);
        let mut text = shown(&mut lines, start);
        lines.push(1, b"news\n", LineStyle::default(), start);
        for second in 1..=MAX_TRICKLE.as_secs() {
            lines.push(0, b".", LineStyle::default(), start + Duration::from_secs(second));
            text += &shown(&mut lines, start + Duration::from_secs(second));
        }
        assert_eq!(text, "...........news\n");
    }

    #[test]
    fn a_stalled_reader_does_not_make_an_open_line_expire() {
        let (mut lines, now) = (Lines::new(4), Instant::now());
        lines.push(0, b"long", LineStyle::default(), now);
        assert!(lines.pop(now, false, |_| false).is_some());
        lines.push(1, b"news\n", LineStyle::default(), now);
        assert_eq!(lines.pop(now + 9 * MAX_TRICKLE, false, |_| false), None);
    }
}
