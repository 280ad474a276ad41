//! The data loop's thread: it gives the router sockets and time, and waits as [`Idling`] says.

use std::collections::VecDeque;
use std::io;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use crossbeam::channel::{Receiver, TryRecvError};
use mio::net::TcpStream;
use mio::{Events, Interest, Poll, Registry, Token};
use rankwire_device::SleepTicket;
use rankwire_link::stream::LinkStream;
use rankwire_link::{EncryptedStream, Handshake, Hello, Session, Time, describe};
use rankwire_sys::socket::Socket;
use rustc_hash::FxHashMap;
use slab::Slab;
use uuid::Uuid;

use super::idling::{Idle, Idling};
use super::loan_dials::{FIRST_TOKEN, Handover, LoanDial};
use super::peer::PeerKey;
use super::router::{Router, RouterAction};
use super::{NetworkCommand, NetworkConfig, NetworkEvent};
use crate::mailbox::Mailbox;

/// The eventfd through which ranks and the control loop wake this loop. It is never read, since each write is an edge.
pub const BELL: Token = Token(usize::MAX);
pub const BOTH: Interest = Interest::READABLE.add(Interest::WRITABLE);

/// Set in a daemon's environment, this has it lend at the first message and take loans back all the time, for tests.
const CHURN_VARIABLE: &str = "RANKWIRE_CHURN_LOANS";
/// While one connection is read directly, how long the other connections may go without an `epoll_wait`.
const READINESS_INTERVAL: Duration = Duration::from_micros(50);
/// How soon a report that found its channel full is tried again.
const REPORT_RETRY: Duration = Duration::from_millis(10);

fn link_token(key: PeerKey) -> Token {
    Token(2 * key)
}

fn dial_token(key: PeerKey) -> Token {
    Token(2 * key + 1)
}

pub struct DataLoop {
    pub config: NetworkConfig,
    pub router: Router,
    pub poll: Poll,
    pub loan_dials: Slab<LoanDial>,
    pub handovers: Mailbox<Box<Handover>>,
    events: Events,
    dials: FxHashMap<PeerKey, (TcpStream, Handshake)>,
    commands: Receiver<NetworkCommand>,
    reports: Mailbox<(Uuid, NetworkEvent)>,
    unsent_reports: VecDeque<(Uuid, NetworkEvent)>,
    started: Instant,
    asked_at: Time,
    tickets: Vec<SleepTicket>,
    stopped: bool,
}

impl DataLoop {
    pub fn new(
        config: NetworkConfig,
        poll: Poll,
        commands: Receiver<NetworkCommand>,
        reports: Mailbox<(Uuid, NetworkEvent)>,
        handovers: Mailbox<Box<Handover>>,
    ) -> Self {
        let mut router = Router::new(config.hello.incarnation, config.tuning.silence_limits());
        if std::env::var_os(CHURN_VARIABLE).is_some() {
            router.churn_loans();
        }
        Self {
            router,
            loan_dials: Slab::new(),
            handovers,
            config,
            poll,
            events: Events::with_capacity(256),
            dials: FxHashMap::default(),
            commands,
            reports,
            unsent_reports: VecDeque::new(),
            started: Instant::now(),
            asked_at: Time::ZERO,
            tickets: Vec::new(),
            stopped: false,
        }
    }

    pub fn run(mut self) -> io::Result<()> {
        rankwire_sys::thread::preempt_promptly();
        let cpus = std::thread::available_parallelism().map_or(1, usize::from);
        let mut idling = Idling::default();
        self.update_time();
        while !self.stopped {
            let has_moved = self.router.round();
            self.carry_out_actions();
            let (start, has_spare_core) = (self.update_time(), cpus > self.router.rank_count());
            let idle = idling.choose(has_moved, has_spare_core, start);
            match idle {
                Idle::Yield => self.poll_once()?,
                Idle::Sleep => self.sleep()?,
            }
            idling.note(idle, start, self.update_time());
            self.handle_events();
        }
        Ok(())
    }

    fn poll_once(&mut self) -> io::Result<()> {
        std::thread::yield_now();
        match self.router.only_active_peer() {
            Some(key) if self.started.elapsed() < self.asked_at + READINESS_INTERVAL => {
                self.router.readable(key, false);
                Ok(())
            }
            _ => self.wait(Some(Duration::ZERO)),
        }
    }

    fn update_time(&mut self) -> Time {
        let now = self.started.elapsed();
        self.router.set_time(now);
        now
    }

    /// Only looks at the sockets if there is work.
    fn sleep(&mut self) -> io::Result<()> {
        self.tickets.clear();
        self.tickets.extend(self.router.bells().map(|bell| bell.announce_sleep()));
        let has_work = self.router.send_round();
        self.carry_out_actions();
        let at_once = (has_work || self.router.has_backlog()).then_some(Duration::ZERO);
        let retry = (!self.unsent_reports.is_empty()).then_some(REPORT_RETRY);
        let now = self.started.elapsed();
        let until_timer = self.router.deadline().map(|deadline| deadline.saturating_sub(now));
        self.wait([at_once, retry, until_timer].into_iter().flatten().min())?;
        self.router.cancel_sleep(&self.tickets);
        Ok(())
    }

    fn wait(&mut self, timeout: Option<Duration>) -> io::Result<()> {
        match self.poll.poll(&mut self.events, timeout) {
            Err(error) if error.kind() != io::ErrorKind::Interrupted => return Err(error),
            _ => self.asked_at = self.update_time(),
        }
        Ok(())
    }

    fn handle_events(&mut self) {
        let (mut rung, mut dials, mut loan_dials) = (false, Vec::new(), Vec::new());
        for event in &self.events {
            let key = event.token().0 / 2;
            if event.token() == BELL {
                rung = true;
            } else if let Some(key) = event.token().0.checked_sub(FIRST_TOKEN) {
                loan_dials.push(key);
            } else if event.token() == dial_token(key) {
                dials.push(key);
            } else {
                let closing = event.is_read_closed() || event.is_error();
                if event.is_readable() || closing {
                    self.router.readable(key, closing);
                }
                if event.is_writable() {
                    self.router.writable(key);
                }
            }
        }
        self.events.clear();
        dials.into_iter().for_each(|key| self.advance_dial(key));
        loan_dials.into_iter().for_each(|key| self.advance_loan_dial(key));
        if rung {
            self.take_commands();
        }
    }

    fn take_commands(&mut self) {
        loop {
            match self.commands.try_recv() {
                Ok(command) => command(self),
                Err(error) => return self.stopped = error == TryRecvError::Disconnected,
            }
        }
    }

    /// Takes a connection that another daemon has dialled.
    pub fn adopt(&mut self, stream: std::net::TcpStream, session: Session, hello: &Hello) {
        let session = self.config.tuning.encrypt.then_some(session);
        self.router.accepted(hello.incarnation, &hello.node_name, |key| {
            stream.set_nonblocking(true)?;
            open(TcpStream::from_std(stream), key, session, self.poll.registry())
        })
    }

    fn carry_out_actions(&mut self) {
        let mut failed = Vec::new();
        while let Some(action) = self.router.poll_action() {
            match action {
                RouterAction::Dial(key, address) => {
                    failed.extend(self.dial(key, address).err().map(|error| (key, error)))
                }
                RouterAction::Abandon(key) => {
                    self.dials.remove(&key);
                    failed.retain(|(failed, _)| *failed != key);
                }
                RouterAction::DialLoan(id, address) => self.dial_loan(id, address),
                RouterAction::Report(job, event) => self.unsent_reports.push_back((job, event)),
            }
        }
        failed.into_iter().for_each(|(key, error)| self.router.dial_failed(key, describe(&error)));
        self.abandon_needless_loan_dials();
        while let Some(report) = self.unsent_reports.pop_front() {
            if let Err(report) = self.reports.try_send(report) {
                return self.unsent_reports.push_front(report);
            }
        }
    }

    fn dial(&mut self, key: PeerKey, address: SocketAddr) -> io::Result<()> {
        let mut stream = TcpStream::connect(address)?;
        stream.set_nodelay(true)?;
        self.poll.registry().register(&mut stream, dial_token(key), BOTH)?;
        let hello = self.config.hello.clone();
        self.dials.insert(key, (stream, Handshake::initiate(&self.config.key, hello)));
        Ok(())
    }

    /// Until the connection is made, the handshake's first write would block, or fails as the connection did.
    fn advance_dial(&mut self, key: PeerKey) {
        self.carry_out_actions();
        let Some((stream, handshake)) = self.dials.get_mut(&key) else { return };
        let Some(outcome) = handshake.drive(stream).transpose() else { return };
        let Some((mut stream, _)) = self.dials.remove(&key) else { return };
        let opened = outcome.map_err(io::Error::from).and_then(|(session, hello)| {
            self.poll.registry().deregister(&mut stream)?;
            let session = self.config.tuning.encrypt.then_some(session);
            Ok((open(stream, key, session, self.poll.registry())?, hello))
        });
        match opened {
            Ok((stream, hello)) => self.router.dialled(key, hello.incarnation, stream),
            Err(error) => self.router.dial_failed(key, describe(&error)),
        }
    }
}

/// Makes a connection whose handshake is done into the stream of a link. With a session it is encrypted.
fn open(
    mut stream: TcpStream,
    key: PeerKey,
    session: Option<Session>,
    registry: &Registry,
) -> io::Result<Box<dyn LinkStream>> {
    registry.register(&mut stream, link_token(key), BOTH)?;
    let socket = Socket::new(stream.into())?;
    Ok(match session {
        Some(session) => Box::new(EncryptedStream::new(socket, session.into_keys())),
        None => Box::new(socket),
    })
}
