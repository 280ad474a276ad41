//! Hostile input for a real router, from its peer and from its ranks. The targets in `fuzz/` call this.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::io;
use std::net::SocketAddr;
use std::os::fd::OwnedFd;
use std::rc::Rc;
use std::time::Duration;

use bytemuck::Zeroable;
use rankwire_device::{
    Departure, HEADER_BYTES, Header, Inbox, JobShape, RingWriter, Segment, Settings, Span, Urgency,
};
use rankwire_link::stream::{LinkStream, SendSlice, scatter};
use rankwire_link::wire::{FRAME, FrameHead, HEAD_BYTES, Preamble, RESUME, RESUME_BYTES, Resume};
use rankwire_link::{SilenceLimits, Time};
use uuid::Uuid;

use super::NodeIdentity;
use super::peer::PeerKey;
use super::router::{Router, RouterAction};

const JOB: Uuid = Uuid::nil();
const PEER: Uuid = Uuid::from_u128(2);
/// Bells, counters and the daemon's rings all lie in this much of the segment.
const SCRIBBLED_BYTES: u64 = 6 << 20;

/// Gives what it was fed, and swallows what it is sent.
struct FedStream(Rc<RefCell<VecDeque<u8>>>);

impl LinkStream for FedStream {
    fn send(&mut self, sources: &[SendSlice<'_>]) -> io::Result<usize> {
        Ok(sources.iter().map(SendSlice::len).sum())
    }

    fn receive(&mut self, piece: Span<'_>, buffer: &mut [u8]) -> io::Result<usize> {
        let mut fed = self.0.borrow_mut();
        let count = scatter(fed.make_contiguous(), 0, piece, buffer);
        fed.drain(..count);
        if count == 0 { Err(io::ErrorKind::WouldBlock.into()) } else { Ok(count) }
    }
}

/// Node 0 of a job, with ranks 0 and 1. Ranks 2 and 3 are behind the [`FedStream`].
struct FuzzedNode {
    router: Router,
    segment: Segment,
    ranks: Vec<(RingWriter, Inbox)>,
    fed: Rc<RefCell<VecDeque<u8>>>,
    /// The memory of the newest loan. Its ranks never take it, so it holds only what the input writes there.
    loan_memory: Option<OwnedFd>,
    key: PeerKey,
    epoch: u64,
    sequence: u64,
    now: Time,
}

impl FuzzedNode {
    fn new() -> Self {
        let settings = Settings { unmatched_budget: 2 << 20, ..Settings::default() };
        let (node_of_rank, node_names) = (vec![0, 0, 1, 1], vec![String::new(); 2]);
        let shape = JobShape { id: JOB, node_of_rank, node_names, settings };
        let segment = Segment::create(&shape, 0).expect("shared memory can be had");
        let address = SocketAddr::from(([127, 0, 0, 1], 0));
        let identity = |incarnation| NodeIdentity { name: String::new(), address, incarnation };
        let nodes = [Uuid::from_u128(1), PEER].map(identity);
        let [warn_after, dead_after] = [1, 3].map(Duration::from_secs);
        let mut router =
            Router::new(nodes[0].incarnation, SilenceLimits { warn_after, dead_after });
        router.add_job(segment.clone(), nodes.into()).expect("the job is sound");
        let ranks = (0..2)
            .map(|local| (segment.writer(local, segment.daemon()), segment.inbox(local)))
            .collect();
        let (fed, now) = (Rc::default(), Time::ZERO);
        Self { router, segment, ranks, fed, loan_memory: None, key: 0, epoch: 0, sequence: 0, now }
    }

    fn connect(&mut self) {
        self.fed = Rc::default();
        self.router.accepted(PEER, "", |key| {
            self.key = key;
            Ok(Box::new(FedStream(self.fed.clone())))
        });
    }

    fn connect_and_resume(&mut self) {
        self.connect();
        (self.epoch, self.sequence) = (self.epoch + 1, 0);
        self.feed(bytemuck::bytes_of(&Preamble::new(RESUME, RESUME_BYTES, 0)));
        let resume = Resume { epoch: self.epoch, ..Zeroable::zeroed() };
        self.feed(bytemuck::bytes_of(&resume));
    }

    fn feed(&mut self, bytes: &[u8]) {
        self.fed.borrow_mut().extend(bytes);
        self.router.readable(self.key, false);
    }

    /// A frame that the link accepts, whatever the job makes of it.
    fn feed_frame(&mut self, source: u32, header: Header, acknowledged: u8) {
        let length = header.check().map_or(0, |_| header.payload_len());
        let mut preamble = Preamble::new(FRAME, HEAD_BYTES + length, self.sequence);
        preamble.acknowledge(acknowledged.into(), false);
        self.sequence += 1;
        self.feed(bytemuck::bytes_of(&preamble));
        let head = FrameHead { job: JOB.into_bytes(), source, replayed: 0, header };
        self.feed(bytemuck::bytes_of(&head));
        self.feed(&vec![0; length]);
    }

    fn command(&mut self, local: usize, header: Header) {
        let ring = &mut self.ranks[local].0;
        if header.inline_len() <= ring.max_inline() && ring.reserve(header.inline_len()).is_some() {
            ring.commit(&header);
            ring.notify(Urgency::Routine);
        }
    }

    /// The router must come to rest, and hold no more than credit allows.
    fn settle(&mut self) {
        self.router.set_time(self.now);
        assert!((0..10_000).any(|_| !self.router.round()), "the router does not come to rest");
        while let Some(action) = self.router.poll_action() {
            if let RouterAction::DialLoan(id, _) = action
                && let Some((memory, _)) = self.router.loan_connected(id, PEER, Duration::ZERO)
            {
                self.loan_memory = Some(memory);
                self.router.loan_passed(id);
            }
        }
        assert!(self.router.traffic(JOB).is_none_or(|traffic| traffic.held_bytes < 64 << 20));
    }
}

fn take<const N: usize>(input: &mut &[u8]) -> Option<[u8; N]> {
    input.split_off(..N)?.try_into().ok()
}

/// A whole header, or one whose fields are small enough to mean something.
fn header(input: &mut &[u8], whole: bool) -> Option<Header> {
    if whole {
        return take::<HEADER_BYTES>(input).map(|bytes| bytemuck::pod_read_unaligned(&bytes));
    }
    let [kind, piece, peer, tag, transfer, context, len, shift] = take(input)?;
    let mut header =
        Header::default().with_piece(piece.checked_sub(128).map(usize::from)).with_tag(tag.into());
    bytemuck::bytes_of_mut(&mut header)[0] = kind % 32;
    (header.peer, header.transfer) = ((peer % 5).into(), (transfer % 8).into());
    (header.context, header.len) =
        (u64::from(context) << (shift % 64), u64::from(len) << (shift % 64));
    Some(header)
}

/// `input` is the bytes of connections, in runs that each start with a length and a way to feed them.
pub fn link_records(mut input: &[u8]) -> Option<()> {
    let mut bench = FuzzedNode::new();
    bench.connect_and_resume();
    loop {
        let [action, length] = take(&mut input)?;
        match action % 8 {
            0 => bench.connect(),
            1 => bench.feed(&vec![0; usize::from(length) << 9]),
            2 => bench.command(0, header(&mut input, false)?),
            _ => bench.feed(input.split_off(..length.into())?),
        }
        bench.settle();
    }
}

/// `input` is a series of commands, frames, departures and stray writes to shared memory.
pub fn rings_and_devices(mut input: &[u8]) -> Option<()> {
    let mut bench = FuzzedNode::new();
    bench.connect_and_resume();
    loop {
        let [action, argument] = take(&mut input)?;
        let (local, whole, repeats) =
            (usize::from(argument & 1), argument & 2 != 0, 1 + usize::from(action >> 6) * 5);
        match action % 16 {
            0..5 => std::iter::repeat_n(header(&mut input, whole)?, repeats)
                .for_each(|it| bench.command(local, it)),
            5..10 => {
                let frames = std::iter::repeat_n(header(&mut input, whole)?, repeats);
                frames.for_each(|frame| bench.feed_frame(2 + local as u32, frame, argument >> 2));
            }
            10 => {
                let ring = bench.ranks[local].1.reader(bench.segment.daemon());
                while let Ok(Some(_)) = ring.peek() {
                    ring.consume();
                }
            }
            11 => {
                // Rings start on pages, and their words matter most near their start.
                let [low, high, word] = take(&mut input)?;
                let offset = (u64::from(u16::from_le_bytes([low, high])) << 16) % SCRIBBLED_BYTES
                    + u64::from(word) * 8;
                rustix::io::pwrite(bench.segment.fd(), &take::<8>(&mut input)?, offset).ok()?;
            }
            12 => bench.router.rank_departed(JOB, (argument % 5).into(), Departure::Lost),
            13 => bench.connect_and_resume(),
            14 if argument == 0 => bench.router.remove_job(JOB),
            15 if bench.loan_memory.is_some() => {
                let memory = bench.loan_memory.as_ref()?;
                rustix::io::pwrite(memory, &take::<8>(&mut input)?, u64::from(argument) * 8)
                    .ok()?;
            }
            _ => bench.now += Duration::from_millis(argument.into()) * 2,
        }
        bench.settle();
    }
}

#[test]
fn random_input_neither_panics_nor_hangs_a_router() {
    let mut rng = fastrand::Rng::with_seed(0);
    for _ in 0..100 {
        let input: Vec<u8> = (0..400).map(|_| rng.u8(..) >> rng.u8(..8)).collect();
        link_records(&input);
        rings_and_devices(&input);
    }
}
