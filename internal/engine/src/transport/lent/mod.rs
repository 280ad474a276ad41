//! The transport to a rank of another node with which this one keeps talking: a connection that the daemons lend.
//!
//! | step | what keeps the pair's messages in order |
//! |---|---|
//! | `Lent` | the rank takes the connection, and leaves it unread |
//! | `LoanStarts` | it goes through the daemons behind a rank's earlier messages, and lets the peer read |
//! | the seal | the daemon resends the log before it reads anything that the sealed log refused |
//! | `LoanEnds` | it follows the resent frames. The daemon then adopts the transfers that had begun on the loan |

mod burst;
mod lifecycle;
mod loan;
mod serve;
mod waiting;
mod watch;

use std::collections::VecDeque;
use std::io;
use std::os::fd::OwnedFd;
use std::sync::Arc;

use loan::Loan;
use rankwire_device::join::ControlSocket;
use rankwire_device::{Header, Kind};
use rankwire_link::loan::{LoanTerms, Refusal};
use rankwire_link::stream::LinkStream;
use rankwire_sys::descriptor::move_high;
use rankwire_sys::socket::Socket;
use rustix::event::PollFlags;
use slab::Slab;
use watch::WatchRequests;
pub(crate) use watch::{Alert, Watch};

use crate::protocol::Unsent;

/// A rank that only sends looks for acknowledgements after this much, which keeps its log short and in the cache.
const UNPOLLED_BYTES: usize = 512 << 10;

/// What a rank that a launcher started has for its loans.
struct Host {
    control_socket: Arc<ControlSocket>,
    watcher: WatchRequests,
}

#[derive(Default)]
pub(super) struct Loans {
    table: Slab<Loan>,
    host: Option<Host>,
    /// Until there is a host, the descriptors of a loan are taken from here and closed.
    pub declined_through: Option<Arc<ControlSocket>>,
    /// In the simulator, the loans whose `Lent` events are on their way.
    handed: VecDeque<Loan>,
    /// Frames with no payload that found their loan full, sealed or not started. Credit bounds their number.
    waiting: VecDeque<Header>,
    /// Whether a frame has been logged that must be written before the lock is let go.
    has_due_writes: bool,
    /// Whether a rendezvous may need this rank's answer while the application computes.
    pub expects_rendezvous: bool,
    /// A bit for the key of each loan whose cipher holds input that polling would not show.
    holding_input: u128,
    /// Rounds in a row that have served a ring, and left the sockets unread.
    skipped_polls: u32,
}

impl Loans {
    pub fn host(&mut self, control_socket: Arc<ControlSocket>, watch: Arc<Watch>) {
        self.host = Some(Host { control_socket, watcher: WatchRequests::new(watch) });
    }

    pub fn has_host(&self) -> bool {
        self.host.is_some()
    }

    /// The simulator's way to hand a loan over.
    pub fn hand(
        &mut self,
        peer: u32,
        stream: impl LinkStream + Send + 'static,
        memory: OwnedFd,
        terms: LoanTerms,
    ) -> io::Result<()> {
        Loan::new(peer, stream, memory, terms).map(|loan| self.handed.push_back(loan))
    }

    fn receive(&mut self, peer: u32) -> io::Result<Loan> {
        let Some(host) = &self.host else {
            self.declined_through
                .as_ref()
                .map(|socket| socket.receive::<LoanTerms>())
                .transpose()?;
            return self.handed.pop_front().ok_or(io::ErrorKind::NotFound.into());
        };
        let (terms, [connection, memory]) = host.control_socket.receive()?;
        let socket = Socket::from(move_high(connection));
        let mut loan = Loan::new(peer, socket.clone(), memory, terms)?;
        loan.socket = Some(socket);
        Ok(loan)
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.table.is_empty()
    }

    pub fn key_of(&self, peer: u32) -> Option<usize> {
        self.table.iter().find(|(_, loan)| loan.peer == peer).map(|(key, _)| key)
    }

    #[inline(always)]
    pub fn is_backed_up(&self) -> bool {
        !self.waiting.is_empty()
    }

    #[inline(always)]
    pub fn holds_input(&self) -> bool {
        self.holding_input != 0
    }

    pub fn has_writes(&self) -> bool {
        self.table.iter().any(|(_, loan)| loan.has_writes())
    }

    #[inline]
    pub fn needs_poll(&self, key: usize) -> bool {
        self.table[key].unpolled_bytes >= UNPOLLED_BYTES
    }

    /// As the sender's `Write`. `Endpoint::write_due_loans` follows.
    #[inline]
    pub fn log(
        &mut self,
        key: usize,
        record: Header,
        unsent: Unsent<'_>,
    ) -> Result<Header, Refusal> {
        let (loan, Unsent(buffer, at)) = (&mut self.table[key], unsent);
        let record = match record.kind() {
            Some(Kind::Borrowed) => loan.log_data(record, unsent)?,
            _ => loan.end.log(record, |place| buffer.copy_out(at, place)).map(|()| record)?,
        };
        let is_eager = record.kind() == Some(Kind::Eager);
        loan.unpolled_bytes += record.payload_len() + size_of::<Header>();
        self.expects_rendezvous |= !is_eager;
        if is_eager
            && let Some(Host { watcher, .. }) = &mut self.host
            && let Some(longest) = loan.hold(record.len)
        {
            watcher.hold_writes(longest);
        } else {
            self.has_due_writes = true;
        }
        Ok(record)
    }

    /// Logs a frame that has no payload, and says whether its loan took it.
    pub fn try_send_control(&mut self, frame: Header) -> bool {
        let Some(loan) = self.key_of(frame.peer).map(|key| &mut self.table[key]) else {
            return false;
        };
        let is_logged = loan.is_started && loan.end.log(frame, |_| {}).is_ok();
        if is_logged && frame.kind() == Some(Kind::ClearToSend) {
            loan.due_bytes += frame.len;
        }
        self.expects_rendezvous = true;
        self.has_due_writes |= is_logged;
        is_logged
    }

    /// Logs a frame that has no payload, now or as soon as its loan takes it.
    pub fn send_control(&mut self, frame: Header) {
        if !self.try_send_control(frame) && self.key_of(frame.peer).is_some() {
            self.waiting.push_back(frame);
        }
    }

    /// Says whether any frame was logged.
    #[inline]
    fn log_waiting(&mut self) -> bool {
        let before = self.waiting.len();
        for _ in 0..before {
            self.waiting.pop_front().into_iter().for_each(|frame| self.send_control(frame));
        }
        self.waiting.len() < before
    }

    /// Whether a socket has refused bytes that are still to be written.
    fn is_blocked(&self) -> bool {
        self.table.iter().any(|(_, loan)| loan.events().contains(PollFlags::OUT))
    }

    /// Tells the watcher which sockets are worth its while.
    fn list_sockets(&self) {
        let Some(host) = &self.host else { return };
        let entry = |(_, loan): (usize, &Loan)| {
            Some((loan.socket.clone()?, Some(loan.events()).filter(|events| !events.is_empty())?))
        };
        host.watcher.set_sockets(self.table.iter().filter_map(entry).collect());
    }

    fn watcher(&mut self) -> Option<&mut WatchRequests> {
        self.host.as_mut().filter(|_| !self.table.is_empty()).map(|host| &mut host.watcher)
    }
}
