//! An endpoint's work on its loans: reading and writing them, and their beginning and end.

use std::collections::VecDeque;
use std::io;
use std::time::{Duration, Instant};

use rankwire_device::{Checked, Header, Kind, Urgency};
use rankwire_link::loan::{Frame, FrameCount, FramePayload};
use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::Loans;
use crate::peers::{Address, Peer};
use crate::transport::endpoint::{Endpoint, RECORD_WORK};

/// While rings have records, the sockets are read in one round of this many, since that takes a system call.
const ROUNDS_PER_POLL: u32 = 8;
/// Beyond this many sockets, asking which are ready is quicker than reading each.
const DIRECTLY_READ_SOCKETS: usize = 2;
/// A turn goes on while a cipher holds bytes that the socket no longer shows, but for no more than this.
const DECRYPTING_TURN_BYTES: u64 = 1 << 20;

/// Rounds of progress.
impl Endpoint {
    /// Gives each loan a turn, and says whether anything moved.
    #[inline(never)]
    pub(in crate::transport) fn serve_loans(&mut self, has_read_ring: bool) -> Checked<bool> {
        let mut moved = self.start_loans();
        let loans = &mut self.transports.loans;
        moved |= loans.log_waiting();
        loans.table.iter_mut().for_each(|(_, loan)| loan.burst.end(Instant::now));
        moved |= self.write_loans();
        let loans = &mut self.transports.loans;
        loans.skipped_polls =
            if has_read_ring { (loans.skipped_polls + 1) % ROUNDS_PER_POLL } else { 0 };
        if loans.skipped_polls > 0 {
            return Ok(moved);
        }
        let mut ready = loans.poll_sockets();
        while ready != 0 {
            moved |= self.read_loan(ready.trailing_zeros() as usize)?;
            ready &= ready - 1;
        }
        // What was read may have made room in a log, and the caller may not come for another round.
        self.transports.loans.log_waiting();
        self.write_due_loans();
        Ok(moved)
    }

    #[inline(always)]
    pub(in crate::transport) fn write_due_loans(&mut self) {
        if self.transports.loans.has_due_writes {
            self.write_loans();
        }
    }

    /// For the watcher, when no call has followed the messages that were held back.
    pub fn write_held_messages(&mut self) {
        let loans = self.transports.loans.table.iter_mut();
        loans.for_each(|(_, loan)| loan.burst.end(Instant::now));
        if self.protocol.operations.failure().is_none() {
            self.write_loans();
        }
    }

    /// Says whether any socket took anything.
    #[inline(never)]
    fn write_loans(&mut self) -> bool {
        let (protocol, loans) = (&self.protocol, &mut self.transports.loans);
        let (mut written, mut has_changed, mut failures) = (0, false, Vec::new());
        for (key, loan) in loans.table.iter_mut().filter(|(_, loan)| loan.has_writes()) {
            let was_blocked = loan.end.is_blocked();
            let buffer = |transfer, at, len| {
                protocol.sender.offered_buffer(&protocol.operations, transfer)?.span(at, len)
            };
            match loan.end.write(buffer) {
                Ok(bytes) => {
                    written += bytes as u64;
                    loan.note_moved(bytes);
                }
                Err(error) => failures.push((key, error)),
            }
            loan.burst.note_write(Instant::now);
            has_changed |= loan.end.is_blocked() != was_blocked;
        }
        loans.has_due_writes = false;
        loans.host.iter().for_each(|host| host.watcher.note_written());
        if has_changed {
            loans.list_sockets();
            // A short cut leaves the library with no further word to the watcher.
            if loans.is_blocked()
                && let Some(watcher) = loans.watcher()
            {
                watcher.watch_soon();
            }
        }
        if written > 0 {
            self.protocol.sender.retry_backlog();
        }
        failures.into_iter().for_each(|(key, error)| self.break_loan(key, &error));
        self.work += written;
        written > 0
    }

    /// Reads once, and handles every frame that has come whole, since nobody would be woken for one that was left.
    fn read_loan(&mut self, key: usize) -> Checked<bool> {
        let work = self.work;
        if let Err(error) = self.take_frames(key)? {
            self.break_loan(key, &error);
        }
        if self.work == work {
            return Ok(false);
        }
        let loans = &mut self.transports.loans;
        let loan = &mut loans.table[key];
        while let Some(transfer) = loan.end.poll_returned() {
            self.protocol.sender.return_borrowed(&mut self.protocol.operations, transfer);
        }
        loans.has_due_writes |= loan.has_writes();
        loans.holding_input |= u128::from(loan.end.holds_input() && loan.is_readable()) << key;
        if loan.end.is_report_due() {
            self.transports.uplink.outlet.send(Header::new(Kind::Spent, loan.peer, 0, 0));
        }
        self.flush();
        Ok(true)
    }

    /// The inner error is the connection's, which the pair outlives.
    #[inline]
    fn take_frames(&mut self, key: usize) -> Checked<io::Result<()>> {
        let (protocol, loan) = (&mut self.protocol, &mut self.transports.loans.table[key]);
        let source = Peer { id: loan.peer, address: Address::Remote };
        let limit = self.work + DECRYPTING_TURN_BYTES;
        loop {
            let place =
                |part: &Header| protocol.receiver.place(&protocol.operations, source.id, part);
            match loan.end.read(loan.due_bytes > 0, place) {
                Ok(0) => return Ok(Ok(())),
                Ok(bytes) => {
                    self.work += bytes as u64;
                    loan.note_moved(bytes);
                }
                Err(error) => return Ok(Err(error)),
            }
            while protocol.operations.failure().is_none() {
                let Frame { header, payload } = match loan.end.take() {
                    Ok(Some(frame)) => frame,
                    Ok(None) => break,
                    Err(error) => return Ok(Err(error)),
                };
                let payload = match payload {
                    FramePayload::Buffered(bytes) => Some(bytes),
                    FramePayload::Placed => None,
                };
                protocol.handle_lent(source, &header.with_peer(source.id), payload)?;
                if matches!(header.kind(), Some(Kind::Data | Kind::Borrowed)) {
                    loan.due_bytes = loan.due_bytes.saturating_sub(header.len);
                }
                self.work += RECORD_WORK;
            }
            if !loan.end.holds_input()
                || self.work >= limit
                || protocol.operations.failure().is_some()
            {
                return Ok(Ok(()));
            }
        }
    }
}

impl Loans {
    /// A bit for the key of each loan that is worth reading.
    #[inline]
    fn poll_sockets(&mut self) -> u128 {
        self.host.iter().for_each(|host| host.watcher.note_poll());
        self.table.iter_mut().for_each(|(_, loan)| loan.unpolled_bytes = 0);
        let holding_input = std::mem::take(&mut self.holding_input);
        let readable = || self.table.iter().filter(|(_, loan)| loan.is_readable());
        if self.table.len() <= DIRECTLY_READ_SOCKETS || self.host.is_none() {
            return readable().map(|(key, _)| 1 << key).sum();
        }
        let sockets = readable().filter_map(|(_, loan)| loan.socket.as_ref());
        let mut polled: Vec<_> = sockets.map(|it| PollFd::new(it, PollFlags::IN)).collect();
        // A round that finds nothing must have seen every socket empty.
        let has_failed = poll(&mut polled, Some(&Timespec::default())).is_err();
        let ready =
            readable().zip(&polled).filter(|(_, it)| has_failed || !it.revents().is_empty());
        ready.map(|((key, _), _)| 1 << key).sum::<u128>() | holding_input
    }
}

/// The beginning and the end of a loan.
impl Endpoint {
    /// Takes a `Lent`, `LoanStarts` or `LoanEnds` event.
    pub(in crate::transport) fn handle_loan_event(&mut self, event: &Header) {
        let loans = &mut self.transports.loans;
        let key = loans.key_of(event.peer).filter(|&key| loans.table[key].serial == event.transfer);
        match (event.kind(), key) {
            (Some(Kind::Lent), _) => self.take_loan(event),
            (Some(Kind::LoanStarts), Some(key)) => {
                loans.table[key].is_peer_started = true;
                loans.list_sockets();
            }
            (Some(Kind::LoanEnds), Some(key)) => self.end_loan(key, FrameCount::new(event.len)),
            _ => {}
        }
    }

    fn take_loan(&mut self, event: &Header) {
        let (loans, &Header { peer, transfer: serial, .. }) = (&mut self.transports.loans, event);
        let has_room =
            loans.key_of(peer).is_none() && loans.table.vacant_key() < u128::BITS as usize;
        match loans.receive(peer) {
            // The loan may have ended while it was handed over, and no further event would say so.
            Ok(loan) if loan.end.is_sealed() => {}
            Ok(loan) if loan.serial == serial && has_room => _ = loans.table.insert(loan),
            refused => {
                log::debug!("cannot take a connection to rank {peer}: {:?}", refused.err());
                self.transports.uplink.outlet.send(Header::new(Kind::LoanEnds, peer, serial, 0));
            }
        }
    }

    /// Moves the rank's messages to each new loan, as soon as none is partly written. Says whether any was started.
    #[inline]
    fn start_loans(&mut self) -> bool {
        let (sender, uplink) = (&self.protocol.sender, &mut self.transports.uplink.outlet.ring);
        let started = self.transports.loans.table.iter_mut().find(|(_, loan)| {
            !loan.is_started
                && !loan.is_broken
                && !sender.is_streaming(&self.protocol.operations, loan.peer)
                && uplink.push(&Header::new(Kind::LoanStarts, loan.peer, loan.serial, 0), &[])
        });
        let Some((key, loan)) = started else { return false };
        uplink.notify(Urgency::Routine);
        loan.is_started = true;
        let peer = loan.peer;
        self.transports.route(peer, Some(key));
        self.protocol.begin_loan(peer);
        true
    }

    #[cold]
    fn break_loan(&mut self, key: usize, error: &io::Error) {
        let loan = &mut self.transports.loans.table[key];
        log::debug!("the connection to rank {} is given back: {error}", loan.peer);
        loan.is_broken = true;
        self.transports.uplink.outlet.send(Header::new(Kind::LoanEnds, loan.peer, loan.serial, 0));
        self.transports.loans.list_sockets();
    }

    /// The peer has taken `acknowledged` frames, and all else that either rank logged has gone through the daemons.
    fn end_loan(&mut self, key: usize, acknowledged: FrameCount) {
        self.flush();
        let mut loan = self.transports.loans.table.remove(key);
        self.transports.loans.holding_input &= !(1 << key);
        self.transports.loans.list_sockets();
        self.transports.route(loan.peer, None);
        loan.end.acknowledge_finally(acknowledged);
        while let Some(transfer) = loan.end.poll_returned() {
            self.protocol.sender.return_borrowed(&mut self.protocol.operations, transfer);
        }
        let (ended, others) = std::mem::take(&mut self.transports.loans.waiting)
            .into_iter()
            .partition::<VecDeque<_>, _>(|frame| frame.peer == loan.peer);
        self.transports.loans.waiting = others;
        // The daemon clears the transfers afresh, once it has adopted them.
        for request in ended.into_iter().filter(|frame| frame.kind() != Some(Kind::ClearToSend)) {
            self.transports.uplink.outlet.send(request);
        }
        self.protocol.end_loan(loan.peer);
    }

    /// A peer whose node has died leaves with no word about its loan.
    pub(in crate::transport) fn drop_loan_of(&mut self, peer: u32) {
        if let Some(key) = self.transports.loans.key_of(peer) {
            self.end_loan(key, self.transports.loans.table[key].end.acknowledged());
        }
    }

    /// Closes the sockets, and ends the watcher. The daemon delivers what is still in the logs.
    pub fn close_loans(&mut self) {
        for (_, loan) in std::mem::take(&mut self.transports.loans).table {
            self.transports.route(loan.peer, None);
        }
    }
}

/// What the threads that make progress ask of the watcher.
impl Endpoint {
    #[inline(always)]
    pub fn has_loans(&self) -> bool {
        !self.transports.loans.is_empty()
    }

    /// Whether a frame may come on a loan that must be answered although no thread waits.
    fn needs_watcher(&mut self) -> bool {
        let (loans, operations) = (&mut self.transports.loans, &self.protocol.operations);
        loans.expects_rendezvous &= operations.unfinished() > 0;
        loans.expects_rendezvous
            || loans.is_backed_up()
            || loans.is_blocked()
            || operations.are_watched()
            || self.protocol.sender.has_backlog()
    }

    /// The last thread has left the library.
    #[inline(never)]
    pub fn note_unattended(&mut self) {
        if self.needs_watcher()
            && let Some(watcher) = self.transports.loans.watcher()
        {
            watcher.watch_soon();
        }
    }

    /// A thread has announced its sleep. The helper's matters only if an answer may be needed.
    pub fn note_sleep(&mut self, is_helper: bool) {
        if (!is_helper || self.needs_watcher())
            && let Some(watcher) = self.transports.loans.watcher()
        {
            watcher.watch_now();
        }
    }

    /// How long a wait may leave the sockets alone, if the rank's loans all stream over long paths. To poll them
    /// sooner would take a core, and gain nothing that shows beside a round trip.
    pub fn slack(&self, now: Instant) -> Option<Duration> {
        self.transports.loans.table.iter().map(|(_, loan)| loan.slack(now)).min()?
    }

    /// A thread waits, and has found nothing to do.
    pub fn note_idle(&mut self, now: Instant) {
        if let Some(watcher) = self.transports.loans.watcher() {
            watcher.withdraw(now);
        }
    }
}
