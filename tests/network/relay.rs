//! Stands between daemons on loopback, and does to their links what networks do.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::thread;
use std::time::Duration;

use parking_lot::Mutex;
use socket2::SockRef;

/// What the relays of one cluster do to links, and what they have seen.
#[derive(Default)]
pub struct LinkFaults {
    /// The launcher's first connection counts as a link too.
    pub includes_launcher: AtomicBool,
    /// Each link is reset after a number of bytes up to this. Zero means never.
    pub longest_life_bytes: AtomicU64,
    /// Bytes are held back, and none is lost.
    pub silent: AtomicBool,
    /// New links are closed at once.
    pub refusing: AtomicBool,
    /// Links with a number below this swallow all that is sent.
    pub swallowing_below: AtomicU64,
    /// One more than the number of a single connection that does so.
    swallowing: AtomicU64,
    pub links: AtomicU64,
    pub resets: AtomicU64,
    /// The first bytes that links carried.
    pub captured: Mutex<Vec<u8>>,
}

impl LinkFaults {
    /// Has the newest connection swallow all that is sent, and gives the number of connections so far.
    pub fn swallow_newest(&self) -> u64 {
        self.swallowing.store(self.links.load(SeqCst), SeqCst);
        self.swallowing.load(SeqCst)
    }
}

/// Listens for `target`, and gives its own address. The first connection is the launcher's, and by default gets no faults.
pub fn relay(target: String, faults: Arc<LinkFaults>) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    thread::spawn(move || {
        for (index, near) in listener.incoming().flatten().enumerate() {
            let is_spared = index == 0 && !faults.includes_launcher.load(SeqCst);
            let faults = if is_spared { Arc::default() } else { faults.clone() };
            let number = faults.links.fetch_add(1, SeqCst);
            if !faults.refusing.load(SeqCst)
                && let Ok(far) = TcpStream::connect(&target)
            {
                let link = Arc::new(RelayedLink::new([near, far], number, faults));
                for (side, link) in [link.clone(), link].into_iter().enumerate() {
                    thread::spawn(move || link.carry(side));
                }
            }
        }
    });
    address
}

struct RelayedLink {
    streams: [TcpStream; 2],
    number: u64,
    carried_bytes: AtomicU64,
    life_bytes: u64,
    faults: Arc<LinkFaults>,
}

impl RelayedLink {
    fn new(streams: [TcpStream; 2], number: u64, faults: Arc<LinkFaults>) -> RelayedLink {
        streams.iter().for_each(|stream| stream.set_nodelay(true).unwrap());
        // Lives of every order of size, so that handshakes, headers and pieces are all cut.
        let mut rng = fastrand::Rng::with_seed(number);
        let life_bytes = match faults.longest_life_bytes.load(SeqCst) {
            0 => u64::MAX,
            longest => rng.u64(..longest) >> [0, 0, 0, 4, 9][rng.usize(..5)],
        };
        RelayedLink { streams, number, carried_bytes: AtomicU64::new(0), life_bytes, faults }
    }

    fn carry(&self, side: usize) {
        let (mut from, mut to, mut buffer) =
            (&self.streams[side], &self.streams[1 - side], vec![0; 64 << 10]);
        while let Ok(count @ 1..) = from.read(&mut buffer) {
            while self.faults.silent.load(SeqCst) {
                thread::sleep(Duration::from_millis(5));
            }
            if self.number < self.faults.swallowing_below.load(SeqCst)
                || self.number + 1 == self.faults.swallowing.load(SeqCst)
            {
                continue;
            }
            let carried = self.carried_bytes.fetch_add(count as u64, SeqCst);
            let Some(left) = self.life_bytes.checked_sub(carried) else { break };
            let bytes = &buffer[..left.min(count as u64) as usize];
            if self.faults.captured.lock().len() < 1 << 16 {
                self.faults.captured.lock().extend(bytes);
            }
            if to.write_all(bytes).is_err() {
                break;
            }
            if bytes.len() < count {
                self.faults.resets.fetch_add(1, SeqCst);
                break;
            }
        }
        // Once both threads have let go, each socket closes with a reset, and drops what it holds.
        for stream in &self.streams {
            let _ = SockRef::from(stream).set_linger(Some(Duration::ZERO));
            let _ = stream.shutdown(Shutdown::Read);
        }
    }
}
