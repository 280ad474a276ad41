//! A round of progress on an endpoint's loans: writing and reading them.

use std::io;
use std::time::Instant;

use rankwire_device::{Checked, Header, Kind};
use rankwire_link::loan::{Frame, FramePayload};
use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::Loans;
use super::watch::SOON;
use crate::peers::{Address, Peer};
use crate::transport::endpoint::{Endpoint, RECORD_WORK};

/// While rings have records, the sockets are read in one round of this many, since that takes a system call.
const ROUNDS_PER_POLL: u32 = 8;
/// Beyond this many sockets, asking which are ready is quicker than reading each.
const DIRECTLY_READ_SOCKETS: usize = 2;
/// A turn goes on while a cipher holds bytes that the socket no longer shows, but for no more than this.
const DECRYPTING_TURN_BYTES: u64 = 1 << 20;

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
                watcher.watch_within(SOON);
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
        if loan.end.is_report_due(loan.is_near()) {
            let source = Peer { id: loan.peer, address: Address::Remote };
            self.protocol.receiver.budget.report_spending(source);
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
        self.host.iter_mut().for_each(|host| host.watcher.note_poll());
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
