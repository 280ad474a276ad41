//! One rank's part in the rounds: as a client of the aggregators, and as an aggregator itself.
//!
//! Data goes between the user's memory and its place in the aggregator's buffer with no copy in between.
//! A rank that fails keeps to the protocol, without touching the file, so that nobody waits for it in vain.

use std::ops::Range;

use super::Share;
use super::coverage::Coverage;
use super::domains::Domains;
use crate::buffer::{Footprint, RecvBuf, Region, SendBuf};
use crate::file::independent::{self, BounceBuffer};
use crate::file::participants::{DATA_TAG, PLACE_TAG};
use crate::file::shared::FileTransfer;
use crate::file::{Direction, OpenFile};
use crate::protocol::Mode;
use crate::request::{Handle, wait_any};
use crate::{ANY_SOURCE, Comm, Error, ErrorKind, Layout, Result};

/// No message has this tag.
const UNUSED_TAG: i32 = 2;

pub(super) struct Rounds<'a> {
    pub file: &'a OpenFile,
    pub transfer: &'a FileTransfer,
    pub mine: &'a Footprint,
    pub domains: &'a Domains<'a>,
    comm: &'a Comm,
    /// Made when this rank first has a domain.
    bounce: Option<BounceBuffer>,
    coverage: Coverage,
    bytes_read: usize,
    failure: Option<Error>,
}

/// A domain of the file, in memory.
struct DomainBuffer {
    domain: Range<isize>,
    memory: *mut u8,
    /// Those of this rank's own packed bytes that lie in the domain.
    own: Option<Range<usize>>,
}

impl DomainBuffer {
    fn holds(&self, place: &Footprint) -> bool {
        let (span, domain) = (place.span(), &self.domain);
        let is_inside = domain.start <= span.start && span.end <= domain.end;
        place.size() > 0 && place.is_ascending() && is_inside
    }

    fn at(&self, offset: isize) -> *mut u8 {
        self.memory.wrapping_offset(offset - self.domain.start)
    }

    fn region(&self, place: &Footprint) -> Region {
        Region::with_layout(self.at(0), &Layout::from_footprint(place.clone()), 1)
    }
}

impl<'a> Rounds<'a> {
    /// # Safety
    /// The transfer's memory must be valid for its direction while this lives, and as large as `mine`.
    pub unsafe fn new(
        file: &'a OpenFile,
        transfer: &'a FileTransfer,
        mine: &'a Footprint,
        domains: &'a Domains<'a>,
    ) -> Self {
        let (bounce, coverage, bytes_read, failure) = Default::default();
        let comm = &file.ranks.comm;
        Self { file, transfer, mine, domains, comm, bounce, coverage, bytes_read, failure }
    }

    pub fn has_failed(&self) -> bool {
        self.failure.is_some()
    }

    pub fn outcome(self) -> Result<usize> {
        let moved = match self.transfer.direction {
            Direction::Read => self.bytes_read,
            Direction::Write => self.mine.size(),
        };
        self.failure.map_or(Ok(moved), Err)
    }

    /// Moves this rank's `shares` of the round, and serves the ranks that have data in its own domain.
    pub fn run(&mut self, round: usize, shares: &[Share], clients: &[usize]) {
        let rank = self.comm.rank();
        let others = || shares.iter().filter(|share| share.aggregator != rank);
        let places: Vec<Vec<u8>> =
            others().map(|share| self.mine.clip(share.packed.clone()).encode()).collect();
        let (mut sends, mut receives) = (Vec::new(), Vec::new());
        for (share, place) in others().zip(&places) {
            let (aggregator, memory) = (share.aggregator, self.memory_of(&share.packed));
            // SAFETY: `places` and the user's memory outlive the waits below.
            unsafe {
                // A synchronous send keeps a rank from running rounds ahead and filling the aggregator's memory.
                let place = Region::of(place);
                sends.extend(self.send(place, aggregator, PLACE_TAG, Mode::Synchronous));
                match self.transfer.direction {
                    Direction::Read => receives.extend(self.receive(memory, aggregator)),
                    Direction::Write => {
                        sends.extend(self.send(memory, aggregator, DATA_TAG, Mode::Standard))
                    }
                }
            }
        }

        if !clients.is_empty() {
            let own = shares.iter().find(|share| share.aggregator == rank);
            let buffer = self.domain_buffer(round, own.map(|share| share.packed.clone()));
            let clients = clients.iter().copied().filter(|&client| client != rank);
            match self.transfer.direction {
                Direction::Read => self.serve_reads(&buffer, clients),
                Direction::Write => self.serve_writes(&buffer, clients, &mut sends),
            }
        }
        self.bytes_read += self.wait_for_data(receives);
        self.wait(&mut sends);
    }

    fn serve_writes(
        &mut self,
        buffer: &DomainBuffer,
        clients: impl Iterator<Item = usize>,
        sends: &mut Vec<Handle>,
    ) {
        self.coverage.reset(buffer.domain.len());
        if let Some(packed) = buffer.own.clone().filter(|_| !self.has_failed()) {
            let place = self.mine.clip(packed.clone());
            // SAFETY: these blocks were cut to this domain, and nothing else uses the buffer yet.
            unsafe { self.memory_of(&packed).copy_to(&buffer.region(&place)) };
            self.cover(buffer, &place);
        }
        let (mut receives, mut expected) = (Vec::new(), 0);
        for client in clients {
            let place = self.receive_place(buffer, client);
            // SAFETY: the place lies in the buffer, which outlives the wait below.
            receives.extend(unsafe { self.receive(buffer.region(&place), client) });
            self.cover(buffer, &place);
            expected += place.size();
        }
        if self.wait_for_data(receives) != expected {
            let problem = "a rank sent less data for the file than it had announced";
            self.fail(Error::new(ErrorKind::Protocol, problem));
        }
        // A send left unfinished would need the helper thread for as long as the write takes.
        self.wait(sends);
        if !self.has_failed() {
            let written = self.access(buffer, || {
                self.coverage.runs().try_for_each(|run| {
                    let offset = buffer.domain.start + run.start as isize;
                    // SAFETY: every covered byte is in the buffer, and has been filled.
                    unsafe { self.file.disk.write(offset, buffer.at(offset), run.len()) }
                })
            });
            self.note(written);
        }
    }

    fn serve_reads(&mut self, buffer: &DomainBuffer, clients: impl Iterator<Item = usize>) {
        let places: Vec<(usize, Footprint)> =
            clients.map(|client| (client, self.receive_place(buffer, client))).collect();
        let own = buffer.own.clone().map(|packed| (self.mine.clip(packed.clone()), packed));
        let wanted =
            places.iter().map(|(_, place)| place).chain(own.iter().map(|(place, _)| place));
        let filled =
            (!self.has_failed()).then(|| self.access(buffer, || self.fill(buffer, wanted)));
        let end = filled.and_then(|end| self.note(end));
        let present =
            |place: &Footprint| place.clip(0..end.map_or(0, |end| place.bytes_below(end)));

        let mut sends = Vec::new();
        for (client, place) in &places {
            let region = buffer.region(&present(place));
            // SAFETY: these bytes of the buffer have been read, and it outlives the wait below.
            sends.extend(unsafe { self.send(region, *client, DATA_TAG, Mode::Standard) });
        }
        if let Some((place, packed)) = own {
            let place = present(&place);
            let memory = self.memory_of(&(packed.start..packed.start + place.size()));
            // SAFETY: these bytes of the buffer have been read, and the user's memory has room for them.
            unsafe { buffer.region(&place).copy_to(&memory) };
            self.bytes_read += place.size();
        }
        self.wait(&mut sends);
    }

    fn access<T>(&self, buffer: &DomainBuffer, transfer: impl FnOnce() -> Result<T>) -> Result<T> {
        self.file.disk.access(buffer.domain.clone(), self.transfer.direction, false, transfer)
    }

    /// Reads the places into the buffer, and returns the offset below which all their bytes were there.
    fn fill<'p>(
        &self,
        buffer: &DomainBuffer,
        places: impl Iterator<Item = &'p Footprint> + Clone,
    ) -> Result<isize> {
        // SAFETY: it is called only for bytes between the lowest and the highest place, all in the buffer.
        let read = |offset, len| unsafe { self.file.disk.read(offset, buffer.at(offset), len) };
        let spans = places.clone().map(Footprint::span);
        let span = spans.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or_default();
        if independent::is_dense(places.clone().map(Footprint::block_count).sum(), &span)
            || places.clone().map(Footprint::size).sum::<usize>() >= span.len() / 2
        {
            return Ok(span.start + read(span.start, span.len())? as isize);
        }
        let mut end = span.end;
        for place in places {
            let present = independent::for_each_run(place, 0..place.size(), |offset, _, len| {
                read(offset, len)
            })?;
            if present < place.size() {
                end = end.min(place.displacement_of(present));
            }
        }
        Ok(end)
    }

    /// After a failure the buffer may have no memory, and must not be used.
    fn domain_buffer(&mut self, round: usize, own: Option<Range<usize>>) -> DomainBuffer {
        if self.bounce.is_none() {
            self.bounce = self.note(BounceBuffer::new(self.domains.buffer_bytes()));
        }
        let memory = self.bounce.as_mut().map_or(std::ptr::null_mut(), BounceBuffer::start);
        DomainBuffer { domain: self.domains.domain_of(self.comm.rank(), round), memory, own }
    }

    /// Where in the buffer the client's data lies; after any failure, nowhere.
    fn receive_place(&mut self, buffer: &DomainBuffer, client: usize) -> Footprint {
        let received = self.comm.start_recv_bytes(client, PLACE_TAG).and_then(|handle| {
            let (outcome, bytes) = self.completed(handle)?.finish_vec(self.transfer.call)?;
            outcome.into_result()?;
            Footprint::decode(&bytes).filter(|place| buffer.holds(place)).ok_or_else(|| {
                let message = format!("rank {client} sent blocks outside this rank's file domain");
                Error::new(ErrorKind::Protocol, message)
            })
        });
        self.note(received).filter(|_| !self.has_failed()).unwrap_or(Footprint::EMPTY)
    }

    fn cover(&mut self, buffer: &DomainBuffer, place: &Footprint) {
        place.for_each_block(0..place.size(), |at, len| {
            self.coverage.mark((at - buffer.domain.start) as usize, len)
        });
    }

    fn memory_of(&self, packed: &Range<usize>) -> Region {
        self.transfer.memory.slice(packed.start, packed.len())
    }

    /// # Safety
    /// The region must stay readable until the handle has been waited for.
    unsafe fn send(&mut self, region: Region, dest: usize, tag: i32, mode: Mode) -> Option<Handle> {
        // SAFETY: the caller vouches for the region.
        self.note(self.comm.start_send(unsafe { SendBuf::from_region(region) }, dest, tag, mode))
    }

    /// # Safety
    /// The region must stay writable until the handle has been waited for.
    unsafe fn receive(&mut self, region: Region, source: usize) -> Option<Handle> {
        // SAFETY: the caller vouches for the region.
        self.note(self.comm.start_recv(unsafe { RecvBuf::from_region(region) }, source, DATA_TAG))
    }

    /// Waits for every send, whatever becomes of the others. A rank that has given up discards what it is sent.
    fn wait(&mut self, sends: &mut Vec<Handle>) {
        sends.drain(..).for_each(|send| _ = self.note(send.wait(self.transfer.call)));
    }

    /// Waits for every receive, whatever becomes of the others, and returns the bytes that came.
    fn wait_for_data(&mut self, receives: Vec<Handle>) -> usize {
        let call = self.transfer.call;
        let bytes = |receive| self.note(self.completed(receive).and_then(|done| done.wait(call)));
        receives.into_iter().filter_map(bytes).map(|status| status.bytes).sum()
    }

    /// Waits for a receive, or drops it once any rank of the file has died. The sender may then have failed the
    /// collective that announced these rounds, and would never send.
    fn completed(&self, receive: Handle) -> Result<Handle> {
        let (ranks, call) = (&self.file.ranks, self.transfer.call);
        ranks.check_usable()?;
        if !receive.test() {
            // A receive from any source fails when a member dies.
            let watch = self.comm.start_recv_bytes(ANY_SOURCE, UNUSED_TAG)?;
            wait_any([&receive, &watch].into_iter().enumerate(), Some(call))?;
            watch.cancel();
            if let Err(death) = watch.wait(call)
                && death.kind() != ErrorKind::Cancelled
            {
                ranks.give_up(&death);
                return Err(death);
            }
        }
        Ok(receive)
    }

    fn note<T>(&mut self, outcome: Result<T>) -> Option<T> {
        outcome.map_err(|error| self.fail(error)).ok()
    }

    fn fail(&mut self, error: Error) {
        self.failure.get_or_insert(error);
    }
}
