//! Connections that delay, split, stall and lose their bytes. They report readiness on edges, as `epoll` does.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use fastrand::Rng;
use parking_lot::Mutex;
use rankwire_device::Span;
use rankwire_link::Time;
use rankwire_link::stream::{LinkStream, SendSlice, scatter};

use crate::network::peer::PeerKey;
use crate::network::router::Router;

/// One direction of a connection.
#[derive(Default)]
struct Pipe {
    bytes: Vec<u8>,
    /// The bytes before `read` have been read, and those from `arrived` on are still on their way.
    read: usize,
    arrived: usize,
    writer_blocked: bool,
    writer_gone: bool,
    reader_gone: bool,
    /// The reader has been told of the stream's end.
    ended: bool,
    /// The reader's end has been reset, so that side can neither read nor write.
    reset: bool,
}

struct Shared {
    /// Indexed by the side that reads.
    pipes: [Pipe; 2],
    capacity: usize,
    rng: Rng,
}

/// One side of a wire.
pub struct End {
    shared: Arc<Mutex<Shared>>,
    side: usize,
    round_trip: Duration,
}

impl LinkStream for End {
    fn send(&mut self, sources: &[SendSlice<'_>]) -> io::Result<usize> {
        let Shared { pipes, capacity, rng } = &mut *self.shared.lock();
        if pipes[self.side].reset {
            return Err(io::ErrorKind::BrokenPipe.into());
        }
        let pipe = &mut pipes[1 - self.side];
        let room = *capacity - (pipe.bytes.len() - pipe.read);
        if room == 0 {
            pipe.writer_blocked = true;
            return Err(io::ErrorKind::WouldBlock.into());
        }
        let offered: usize = sources.iter().map(SendSlice::len).sum();
        assert!(offered > 0, "an empty write");
        let end =
            pipe.bytes.len() + room.min(if rng.bool() { offered } else { rng.usize(1..=offered) });
        let start = pipe.bytes.len();
        for source in sources {
            source.append_to(source.len().min(end - pipe.bytes.len()), &mut pipe.bytes);
        }
        Ok(end - start)
    }

    fn receive(&mut self, piece: Span<'_>, buffer: &mut [u8]) -> io::Result<usize> {
        let pipe = &mut self.shared.lock().pipes[self.side];
        if pipe.reset {
            return Err(io::ErrorKind::ConnectionReset.into());
        }
        if pipe.read == pipe.arrived && !pipe.ended {
            return Err(io::ErrorKind::WouldBlock.into());
        }
        let count = scatter(&pipe.bytes[pipe.read..pipe.arrived], 0, piece, buffer);
        pipe.read += count;
        if pipe.read > pipe.bytes.len() / 2 {
            pipe.bytes.drain(..pipe.read);
            pipe.arrived -= std::mem::take(&mut pipe.read);
        }
        Ok(count)
    }

    fn round_trip(&self) -> Duration {
        self.round_trip
    }
}

impl Drop for End {
    fn drop(&mut self) {
        let pipes = &mut self.shared.lock().pipes;
        (pipes[self.side].reader_gone, pipes[1 - self.side].writer_gone) = (true, true);
    }
}

/// The events that `epoll` would report to one side.
#[derive(Clone, Copy, Default)]
pub struct Readiness {
    readable: bool,
    closing: bool,
    writable: bool,
}

impl Readiness {
    pub const NEW: Self = Self { readable: true, closing: false, writable: true };

    pub fn tell(self, router: &mut Router, key: PeerKey) -> bool {
        if self.readable {
            router.readable(key, self.closing);
        }
        if self.writable {
            router.writable(key);
        }
        self.readable || self.writable
    }
}

/// The network's view of a connection.
pub struct Wire {
    shared: Arc<Mutex<Shared>>,
    pub nodes: [usize; 2],
    /// Each side's key, once that side's router has taken the connection.
    pub keys: [Option<PeerKey>; 2],
    /// Ranks hold its ends, and poll them in each of their steps.
    pub is_lent: bool,
    pub stalled_until: Time,
}

impl Wire {
    pub fn new(nodes: [usize; 2], capacity: usize, mut rng: Rng) -> (Wire, [End; 2]) {
        // It decides only what is copied and how wide windows grow. The wire's delays are random.
        let round_trip = Duration::from_micros([0, 0, 40, 1_000][rng.usize(..4)]);
        let shared = Arc::new(Mutex::new(Shared { pipes: Default::default(), capacity, rng }));
        let ends = [0, 1].map(|side| End { shared: shared.clone(), side, round_trip });
        (Wire { shared, nodes, keys: [None; 2], is_lent: false, stalled_until: Time::ZERO }, ends)
    }

    pub fn is_abandoned(&self) -> bool {
        self.shared.lock().pipes.iter().all(|pipe| pipe.reader_gone)
    }

    /// Resets the given sides. A side that is not reset only sees the wire fall silent.
    pub fn reset(&mut self, sides: [bool; 2]) {
        self.stalled_until = Time::MAX;
        for (pipe, reset) in self.shared.lock().pipes.iter_mut().zip(sides) {
            pipe.reset |= reset;
        }
    }

    /// Lets some bytes reach `side`, and gives that side's events. `None` if there is no event and no byte on its way.
    pub fn advance(&mut self, side: usize, now: Time) -> Option<Readiness> {
        let Shared { pipes, capacity, rng } = &mut *self.shared.lock();
        let [pipe, back] = pipes.get_disjoint_mut([side, 1 - side]).unwrap();
        if pipe.reader_gone || (self.keys[side].is_none() && !self.is_lent) {
            return None;
        }
        let mut ready = Readiness::default();
        if back.writer_blocked && back.bytes.len() - back.read < *capacity {
            (back.writer_blocked, ready.writable) = (false, true);
        }
        let travelling = pipe.bytes.len() - pipe.arrived;
        if !pipe.reset && now < self.stalled_until {
            return ready.writable.then_some(ready);
        }
        if !pipe.reset && travelling > 0 {
            let step = [0, rng.usize(..=travelling.min(100)), rng.usize(..=travelling), travelling]
                [rng.usize(..4)];
            pipe.arrived += step;
            ready.readable = step > 0;
        }
        if !pipe.ended && (pipe.reset || (pipe.writer_gone && pipe.arrived == pipe.bytes.len())) {
            (pipe.ended, ready.readable, ready.closing) = (true, true, true);
        }
        ((travelling > 0 && !pipe.reset) || ready.readable || ready.writable).then_some(ready)
    }
}
