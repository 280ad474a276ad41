//! Node 0's connections to the other commands while the job runs. A thread keeps them, and takes their new dials.

use std::io;
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use crossbeam::channel::Receiver;
use mio::{Events, Interest, Poll, Token, Waker};
use rankwire_daemon::channel::SecureChannel;
use rankwire_daemon::mailbox::{Mailbox, poll_until};
use rankwire_daemon::protocol::{AcceptingEnd, DaemonReply, DaemonRequest, JobConnection};
use rankwire_link::{ClusterKey, Hello, Purpose};
use rankwire_sys::limits::spawn_thread;
use uuid::Uuid;

use super::{HANDSHAKE_TIMEOUT, JobCode, JobCodeTaken, MAX_HANDSHAKES, silence_limits};

const WAKER: Token = Token(usize::MAX - 1);
const LISTENER: Token = Token(usize::MAX - 2);
/// How long node 0 waits for the others to take the code of a job that has failed. One that misses it fails too.
const FAILURE_DELIVERY_TIME: Duration = Duration::from_secs(2);
/// How long it waits for them to take that of a job that has succeeded before it says so.
const DELIVERY_NOTICE_DELAY: Duration = Duration::from_secs(3);

/// A follower's channel, with the name of the connection that it is for.
struct FollowerChannel {
    name: Uuid,
    is_idle: bool,
    channel: SecureChannel,
}

enum FollowerEvent {
    /// A handshake is over. If it went well, it has given a new channel.
    Dialled(Option<Box<FollowerChannel>>),
    JobEnded(u8),
}

/// The commands on the other nodes of a job that has started. The default has none.
#[derive(Default)]
pub struct Followers {
    keeper: Option<(Mailbox<FollowerEvent>, JoinHandle<io::Result<()>>)>,
    /// While this is set, SIGINT and SIGTERM end the process.
    pub(super) exits_on_signal: Arc<AtomicBool>,
}

impl Followers {
    /// Takes each follower's channel, with the name by which that follower will ask to resume.
    pub(super) fn keep(
        channels: Vec<(Uuid, SecureChannel)>,
        listener: TcpListener,
        key: ClusterKey,
        incarnation: Uuid,
    ) -> io::Result<Followers> {
        let poll = Poll::new()?;
        let (mailbox, inbox) = Mailbox::new(Arc::new(Waker::new(poll.registry(), WAKER)?));
        listener.set_nonblocking(true)?;
        let mut listener = mio::net::TcpListener::from_std(listener);
        poll.registry().register(&mut listener, LISTENER, Interest::READABLE)?;
        let follower = |&(name, _): &(Uuid, SecureChannel)| Follower {
            name,
            connection: JobConnection::default(),
            end: Some(AcceptingEnd::new(silence_limits(), Instant::now())),
        };
        let mut keeper = FollowerLoop {
            followers: channels.iter().map(follower).collect(),
            poll,
            listener,
            key,
            hello: Hello::new(Purpose::Command, "", incarnation),
            handshakes: 0,
            mailbox: mailbox.clone(),
        };
        for (name, channel) in channels {
            keeper.attach(FollowerChannel { name, is_idle: false, channel })?;
        }
        let thread = spawn_thread("followers", move || keeper.run(&inbox))?;
        Ok(Followers { keeper: Some((mailbox, thread)), ..Followers::default() })
    }

    /// Has them exit with `code`, and waits until each has heard or has gone.
    pub fn send_exit(&mut self, code: u8) {
        let Some((mailbox, thread)) = self.keeper.take() else { return };
        self.exits_on_signal.store(true, Ordering::SeqCst);
        mailbox.send(FollowerEvent::JobEnded(code));
        if let Ok(Err(error)) = thread.join() {
            eprintln!("warning: cannot tell the other nodes that the job has ended: {error}");
        }
    }
}

struct Follower {
    name: Uuid,
    connection: JobConnection,
    /// `None` once it has taken the exit code, or has gone.
    end: Option<AcceptingEnd>,
}

impl Follower {
    /// Says when it next needs a turn, unless it has left.
    fn advance(&mut self, now: Instant) -> Option<Instant> {
        let end = self.end.as_mut()?;
        let has_code = self.connection.receive::<JobCodeTaken>(now).is_some();
        if has_code || end.has_gone(&mut self.connection, now) {
            (self.end, self.connection) = Default::default();
            return None;
        }
        self.connection.flush();
        Some(end.deadline(&self.connection))
    }
}

struct FollowerLoop {
    /// Each one's index is its token, and one less than its node rank.
    followers: Vec<Follower>,
    poll: Poll,
    listener: mio::net::TcpListener,
    key: ClusterKey,
    hello: Hello,
    handshakes: usize,
    mailbox: Mailbox<FollowerEvent>,
}

impl FollowerLoop {
    fn run(mut self, inbox: &Receiver<FollowerEvent>) -> io::Result<()> {
        let (mut events, mut leave_at, mut notice_at) = (Events::with_capacity(256), None, None);
        loop {
            let now = Instant::now();
            for event in inbox.try_iter() {
                if let Some(time) = self.take_event(event) {
                    (leave_at, notice_at) = (Some(now + time), Some(now + DELIVERY_NOTICE_DELAY));
                }
            }
            self.accept();
            let due = self.followers.iter_mut().filter_map(|follower| follower.advance(now)).min();
            if leave_at.is_some_and(|at| at <= now || due.is_none()) {
                return Ok(());
            }
            if notice_at.take_if(|at| *at <= now).is_some() {
                for (rank, _) in (1..).zip(&self.followers).filter(|(_, it)| it.end.is_some()) {
                    eprintln!(
                        "rankwire: still waiting for node {rank} to take the job's exit code"
                    );
                }
            }
            let deadline = [due, leave_at, notice_at].into_iter().flatten().min();
            poll_until(&mut self.poll, &mut events, deadline)?;
            for event in &events {
                let follower = self.followers.get_mut(event.token().0);
                follower.into_iter().for_each(|follower| follower.connection.wake());
            }
        }
    }

    /// At the job's end, says how long the followers have to take its code.
    fn take_event(&mut self, event: FollowerEvent) -> Option<Duration> {
        match event {
            FollowerEvent::Dialled(outcome) => {
                self.handshakes -= 1;
                // A follower whose new connection cannot be used dials again.
                let _ = outcome.map(|dialled| self.attach(*dialled));
                None
            }
            FollowerEvent::JobEnded(code) => {
                self.followers.iter_mut().for_each(|it| it.connection.send(&JobCode(code)));
                Some(if code == 0 { silence_limits().dead_after } else { FAILURE_DELIVERY_TIME })
            }
        }
    }

    fn attach(&mut self, dialled: FollowerChannel) -> io::Result<()> {
        let FollowerChannel { name, is_idle, channel } = dialled;
        let found = self.followers.iter_mut().enumerate().find(|(_, it)| it.name == name);
        if let Some((index, Follower { connection, end: Some(end), .. })) = found {
            let (stream, session) = channel.register(self.poll.registry(), Token(index))?;
            match is_idle {
                true => connection.attach_idle(stream),
                false => end.attach(connection, stream, session),
            }
        }
        Ok(())
    }

    fn accept(&mut self) {
        while self.handshakes < MAX_HANDSHAKES
            && let Ok((stream, _)) = self.listener.accept()
        {
            let (key, hello, mailbox) =
                (self.key.clone(), self.hello.clone(), self.mailbox.clone());
            let greet =
                move || mailbox.send(FollowerEvent::Dialled(greet(stream.into(), &key, hello)));
            self.handshakes += usize::from(spawn_thread("greeting", greet).is_ok());
        }
    }
}

fn greet(stream: TcpStream, key: &ClusterKey, hello: Hello) -> Option<Box<FollowerChannel>> {
    stream.set_nonblocking(false).ok()?;
    let mut channel = SecureChannel::accept(stream, key, hello, HANDSHAKE_TIMEOUT).ok()?;
    channel.set_timeout(Some(HANDSHAKE_TIMEOUT)).ok()?;
    let (name, is_idle) = match channel.recv().ok()? {
        DaemonRequest::Resume { job } => (job, false),
        DaemonRequest::StayIdle { job } => (job, true),
        _ => return None,
    };
    channel.send(&DaemonReply::Attached).ok()?;
    Some(Box::new(FollowerChannel { name, is_idle, channel }))
}
