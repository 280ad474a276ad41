//! A rank's end of a loan: it numbers, logs, writes and acknowledges frames.
//!
//! To write, call [`LoanEnd::log`] or [`LoanEnd::log_borrowed`], and later [`LoanEnd::write`]. To read, call
//! [`LoanEnd::read`], and then [`LoanEnd::take`] until it gives `None`. After an error the daemon must end the loan.

use std::collections::VecDeque;
use std::io;

use rankwire_device::limits::{NEAR_WINDOW_BYTES, grant_bytes};
use rankwire_device::{Credit, Header, Kind, Span, credit_cost};

use super::log::{Log, RESERVED_BYTES, acknowledgement_bytes};
use super::memory::{FrameCount, LoanMemory, Taken};
use super::reader::{Frame, RecordReader};
use super::{ACK_REQUESTED, HEAD_BYTES, RecordHead};
use crate::stream::{LinkStream, MAX_SOURCES, SendSlice};

/// A read of this much shows that the peer sends in bulk, and may soon need all of its window.
const BULK_READ_BYTES: usize = 64 << 10;

/// Why a frame was not logged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// An acknowledgement will make room.
    Full,
    /// The loan is over, and all that was logged will arrive before anything that is now given to the daemon.
    Sealed,
}

/// Bytes that the connection has yet to take.
#[derive(Clone, Copy)]
struct Run {
    /// The transfer in whose buffer they lie. `None` for the log.
    transfer: Option<u32>,
    offset: usize,
    len: usize,
}

pub struct LoanEnd {
    stream: Box<dyn LinkStream + Send>,
    memory: LoanMemory,
    log: Log,
    unwritten: VecDeque<Run>,
    unwritten_bytes: usize,
    is_blocked: bool,
    /// The transfers whose buffers are needed until this many frames are acknowledged.
    borrowed: VecDeque<(FrameCount, u32)>,
    acknowledged: FrameCount,
    reader: RecordReader,
    taken: Taken,
    /// What had been taken when the daemon was last asked to look.
    reported: Taken,
    has_read_bulk: bool,
    /// How much of the log no acknowledgement has been asked for.
    unasked_bytes: usize,
    /// Whether the peer has asked for an acknowledgement, and no frame has been logged since.
    owes_acknowledgement: bool,
}

/// Writing.
impl LoanEnd {
    pub fn new(stream: Box<dyn LinkStream + Send>, memory: LoanMemory) -> Self {
        Self {
            stream,
            memory,
            log: Log::default(),
            unwritten: VecDeque::new(),
            unwritten_bytes: 0,
            is_blocked: false,
            borrowed: VecDeque::new(),
            acknowledged: FrameCount::default(),
            reader: RecordReader::default(),
            taken: Taken::default(),
            reported: Taken::default(),
            has_read_bulk: false,
            unasked_bytes: 0,
            owes_acknowledgement: false,
        }
    }

    #[inline]
    pub fn is_sealed(&self) -> bool {
        self.memory.is_sealed()
    }

    /// Logs a frame, whose payload `fill` writes. From then on it arrives even if the rank dies.
    #[inline]
    pub fn log(&mut self, header: Header, fill: impl FnOnce(Span<'_>)) -> Result<(), Refusal> {
        // To run out of credit empties the path for a round trip, whereas a full log only waits for the next
        // acknowledgement. So messages may fill just so much of the log that credit comes back in time.
        if header.kind() == Some(Kind::Eager)
            && self.log.bytes() > self.memory.log_bytes() / 16 * 13
        {
            return Err(if self.is_sealed() { Refusal::Sealed } else { Refusal::Full });
        }
        self.append(header, false, RESERVED_BYTES, fill)
    }

    /// Logs a `Borrowed` frame, whose payload stays in its transfer's buffer at `offset`. After the transfer's last
    /// such frame, [`LoanEnd::poll_returned`] says when that buffer is no longer needed.
    pub fn log_borrowed(
        &mut self,
        header: Header,
        offset: usize,
        is_last: bool,
    ) -> Result<(), Refusal> {
        self.append(header, is_last, RESERVED_BYTES, |_| {})?;
        self.queue(Run { transfer: Some(header.transfer), offset, len: header.len as usize });
        self.borrowed.extend(is_last.then_some((self.log.next(), header.transfer)));
        Ok(())
    }

    #[inline]
    fn append(
        &mut self,
        header: Header,
        must_ask: bool,
        spare: usize,
        fill: impl FnOnce(Span<'_>),
    ) -> Result<(), Refusal> {
        let (number, acknowledged) = (self.log.next(), self.taken.frames());
        let len = HEAD_BYTES + header.payload_len();
        let unasked_bytes = self.unasked_bytes.min(self.log.bytes()) + len;
        let asks = must_ask || unasked_bytes >= acknowledgement_bytes(&self.memory);
        let flags = if asks { ACK_REQUESTED } else { 0 };
        let head = RecordHead { number, acknowledged, flags, reserved: 0, header };
        let offset = self.log.append(&self.memory, &head, spare, fill)?;
        self.queue(Run { transfer: None, offset, len });
        (self.unasked_bytes, self.owes_acknowledgement) =
            (if asks { 0 } else { unasked_bytes }, false);
        Ok(())
    }

    #[inline]
    fn queue(&mut self, run: Run) {
        self.unwritten_bytes += run.len;
        match self.unwritten.back_mut() {
            Some(last) if last.transfer == run.transfer && last.offset + last.len == run.offset => {
                last.len += run.len
            }
            _ => self.unwritten.push_back(run),
        }
    }

    #[inline]
    pub fn unwritten_bytes(&self) -> usize {
        self.unwritten_bytes
    }

    /// How much of the log the peer has yet to acknowledge.
    #[inline]
    pub fn logged_bytes(&self) -> usize {
        self.log.bytes()
    }

    /// Whether the last write ended because the connection took no more.
    #[inline]
    pub fn is_blocked(&self) -> bool {
        self.is_blocked
    }

    #[inline]
    pub fn has_writes(&self) -> bool {
        self.unwritten_bytes > 0 || self.is_blocked || self.owes_acknowledgement
    }

    /// Writes what the connection takes, and gives the count. `buffer` gives a transfer's bytes at an offset.
    #[inline]
    pub fn write<'a>(
        &mut self,
        buffer: impl Fn(u32, usize, usize) -> Option<Span<'a>>,
    ) -> io::Result<usize> {
        if self.owes_acknowledgement {
            self.append(Header::new(Kind::Acknowledgement, 0, 0, 0), false, 0, |_| {})
                .map_err(|_| io::Error::other("an acknowledgement cannot be logged"))?;
        }
        let before = self.unwritten_bytes;
        let outcome = self.write_runs(buffer).and_then(|()| self.stream.flush());
        self.memory.add_sent(before - self.unwritten_bytes);
        self.is_blocked = outcome.as_ref().is_err_and(|it| it.kind() == io::ErrorKind::WouldBlock);
        if !self.is_blocked {
            outcome?;
        }
        Ok(before - self.unwritten_bytes)
    }

    #[inline]
    fn write_runs<'a>(
        &mut self,
        buffer: impl Fn(u32, usize, usize) -> Option<Span<'a>>,
    ) -> io::Result<()> {
        while !self.unwritten.is_empty() {
            let mut sources = [SendSlice::Private(&[]); MAX_SOURCES];
            for (source, &Run { transfer, offset, len }) in sources.iter_mut().zip(&self.unwritten)
            {
                *source = SendSlice::Shared(match transfer {
                    None => self.memory.log(offset, len),
                    Some(transfer) => buffer(transfer, offset, len)
                        .ok_or_else(|| io::Error::other("a transfer has ended elsewhere"))?,
                });
            }
            let mut sent = self.stream.send(&sources[..self.unwritten.len().min(MAX_SOURCES)])?;
            self.unwritten_bytes -= sent;
            while let Some(run) = self.unwritten.pop_front_if(|run| run.len <= sent) {
                sent -= run.len;
            }
            if let Some(run) = self.unwritten.front_mut() {
                (run.offset, run.len) = (run.offset + sent, run.len - sent);
            }
        }
        Ok(())
    }

    pub fn acknowledged(&self) -> FrameCount {
        self.acknowledged
    }

    /// The peer took this many frames before the loan ended.
    pub fn acknowledge_finally(&mut self, count: FrameCount) {
        self.acknowledged = count;
    }

    /// The next transfer of which the peer has all the borrowed data.
    #[inline]
    pub fn poll_returned(&mut self) -> Option<u32> {
        let is_acknowledged = |it: &mut (FrameCount, u32)| self.acknowledged.since(it.0).is_some();
        self.borrowed.pop_front_if(is_acknowledged).map(|(_, transfer)| transfer)
    }
}

/// Reading.
impl LoanEnd {
    /// Reads once, and gives the count. `place` says where a part of a transfer belongs, if it can go straight there.
    #[inline]
    pub fn read<'a>(
        &mut self,
        expects_data: bool,
        place: impl Fn(&Header) -> Option<Span<'a>>,
    ) -> io::Result<usize> {
        match self.reader.fill(&mut *self.stream, expects_data, place) {
            Ok(0) => Err(io::ErrorKind::UnexpectedEof.into()),
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => Ok(0),
            read => read.inspect(|&count| {
                self.memory.add_received(count);
                self.has_read_bulk |= count >= BULK_READ_BYTES;
            }),
        }
    }

    /// Whether a read would give bytes that the socket no longer shows.
    #[inline]
    pub fn holds_input(&self) -> bool {
        self.stream.holds_input()
    }

    /// The next frame, which now counts as received and must be handled.
    #[inline]
    pub fn take(&mut self) -> io::Result<Option<Frame<'_>>> {
        let Some((head, payload)) = self.reader.next()? else { return Ok(None) };
        let header = head.header;
        if head.number != self.taken.frames()
            || !self.log.acknowledge(&self.memory, head.acknowledged)
        {
            return Err(io::Error::other("a record is out of sequence"));
        }
        self.acknowledged = head.acknowledged;
        let taken = self.taken.with_frame(match header.kind() {
            Some(Kind::Eager) => Credit { bytes: credit_cost(header.len), envelopes: 0 },
            Some(Kind::Offer | Kind::SmallOffer) => Credit { bytes: 0, envelopes: 1 },
            _ => Credit::default(),
        });
        if !self.memory.commit_taken(self.taken, taken) {
            return Err(io::Error::other("the daemon has ended the loan"));
        }
        self.taken = taken;
        self.owes_acknowledgement |= head.flags == ACK_REQUESTED;
        Ok(Some(Frame { header, payload }))
    }

    /// Whether the peer has spent so much since the last such answer that the daemon should lend it more.
    ///
    /// That has both daemons interrupt their ranks, so a near peer that sends little at a time may use up more first.
    /// Half is the most that is safe: the last report may have left the peer short by almost a grant.
    #[inline]
    pub fn is_report_due(&mut self, is_near: bool) -> bool {
        let (spent, window) = (self.taken.spent_since(self.reported), self.memory.window());
        let is_ample = is_near && !self.has_read_bulk && window.bytes >= NEAR_WINDOW_BYTES;
        let due_bytes = if is_ample { window.bytes / 2 } else { grant_bytes(window.bytes) };
        let is_due = spent.bytes > due_bytes || spent.envelopes >= (window.envelopes / 4).max(1);
        if is_due {
            (self.reported, self.has_read_bulk) = (self.taken, false);
        }
        is_due
    }
}
