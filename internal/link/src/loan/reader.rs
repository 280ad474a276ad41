//! Cuts a loan's bytes into records. A long part of a transfer is read straight into the buffer of its receive.

use std::io;

use rankwire_device::{Header, Kind, Span};

use super::{HEAD_BYTES, MAX_RECORD_BYTES, RecordHead};
use crate::ReadBuffer;
use crate::stream::LinkStream;

/// Behind a payload this long, a read stops at the next head, so that the next payload need not be moved.
const LONG_PAYLOAD_BYTES: usize = 32 << 10;
/// What is read blindly while a transfer's data is due, since any of that data in it is copied once more.
const CAUTIOUS_READ_BYTES: usize = 4 << 10;

/// A frame that has come whole.
pub struct Frame<'a> {
    pub header: Header,
    pub payload: FramePayload<'a>,
}

pub enum FramePayload<'a> {
    Buffered(Span<'a>),
    /// It has been read to the place that was given for it.
    Placed,
}

pub(super) struct RecordReader {
    buffer: ReadBuffer,
    start: usize,
    end: usize,
    /// The record whose payload is being read to its place, and how much of that has come.
    placing: Option<(RecordHead, usize)>,
}

impl Default for RecordReader {
    fn default() -> Self {
        let buffer = ReadBuffer::new(MAX_RECORD_BYTES + LONG_PAYLOAD_BYTES + 2 * HEAD_BYTES);
        Self { buffer, start: 0, end: 0, placing: None }
    }
}

impl RecordReader {
    /// Reads once, and gives the count. [`RecordReader::next`] must have given `None` since the last call.
    ///
    /// `place` says where the payload of a part of a transfer belongs, if it can go straight there.
    #[inline]
    pub fn fill<'a>(
        &mut self,
        stream: &mut dyn LinkStream,
        expects_data: bool,
        place: impl Fn(&Header) -> Option<Span<'a>>,
    ) -> io::Result<usize> {
        let mut wanted = if expects_data { CAUTIOUS_READ_BYTES } else { MAX_RECORD_BYTES };
        if let Some(head) = self.head() {
            let is_data = matches!(head.header.kind(), Some(Kind::Data | Kind::Borrowed));
            let begun = &self.buffer[self.start + HEAD_BYTES..self.end];
            let missing = head.payload_bytes() - begun.len();
            if let Some(place) = is_data.then(|| place(&head.header)).flatten() {
                place.write(begun);
                (self.placing, self.start) = (Some((head, begun.len())), self.end);
            } else if head.payload_bytes() >= LONG_PAYLOAD_BYTES {
                wanted = missing + HEAD_BYTES;
            }
        }
        if self.start > 0 {
            self.buffer.copy_within(self.start..self.end, 0);
            (self.start, self.end) = (0, self.end - self.start);
        }
        let Some((head, filled)) = &mut self.placing else {
            let until = self.buffer.len().min(self.end + wanted);
            let count = stream.receive(Span::EMPTY, &mut self.buffer[self.end..until])?;
            self.end += count;
            return Ok(count);
        };
        let missing = head.payload_bytes() - *filled;
        // The place is gone if its receive has been given up. The rest of the payload is then dropped.
        let count = match place(&head.header) {
            Some(place) => {
                stream.receive(place.slice(*filled, missing), &mut self.buffer[..HEAD_BYTES])?
            }
            None => stream.receive(Span::EMPTY, &mut self.buffer[..missing])?,
        };
        *filled += count.min(missing);
        self.end = count.saturating_sub(missing);
        Ok(count)
    }

    #[inline]
    fn head(&self) -> Option<RecordHead> {
        self.buffer[self.start..self.end].get(..HEAD_BYTES).map(bytemuck::pod_read_unaligned)
    }

    /// The next record that has come whole.
    #[inline]
    pub fn next(&mut self) -> io::Result<Option<(RecordHead, FramePayload<'_>)>> {
        if let Some((head, filled)) = self.placing {
            let whole = self.placing.take_if(|_| filled == head.payload_bytes());
            return Ok(whole.map(|_| (head, FramePayload::Placed)));
        }
        let Some(head) = self.head() else { return Ok(None) };
        if !head.is_well_formed() {
            return Err(io::Error::other("a record is malformed"));
        }
        let payload = self.start + HEAD_BYTES..self.start + HEAD_BYTES + head.payload_bytes();
        if payload.end > self.end {
            return Ok(None);
        }
        self.start = payload.end;
        Ok(Some((head, FramePayload::Buffered(Span::of(&mut self.buffer[payload])))))
    }
}
