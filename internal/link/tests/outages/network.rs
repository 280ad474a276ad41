//! A path between two ends, with one outage, and when Linux's TCP gets something across it.

use std::time::Duration;

use rankwire_link::Time;

const FIRST_DATA_PAUSE: Duration = Duration::from_millis(200);
const FIRST_SYN_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(120);
/// How long the kernel asks for a neighbour's address before it fails a dial.
const NEIGHBOUR_TIME: Duration = Duration::from_secs(3);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    Drop,
    /// Only what this end sends is dropped.
    DropFrom(usize),
    /// Every packet is answered with a reset.
    Reject,
    /// Packets are dropped, and dials fail with "no route to host".
    Unplugged,
}

#[derive(Clone, Copy, Debug)]
pub struct Path {
    pub one_way: Duration,
    pub fault: Fault,
    pub start: Time,
    pub length: Duration,
}

/// When something arrives, or else when its sender gets an error.
pub type Fate = Result<Time, Time>;

impl Path {
    pub fn end(&self) -> Time {
        self.start + self.length
    }

    fn is_cut(&self, from: usize, at: Time) -> bool {
        (self.start..self.end()).contains(&at) && self.fault != Fault::DropFrom(1 - from)
    }

    pub fn send(&self, from: usize, at: Time) -> Fate {
        self.transmit(from, at, FIRST_DATA_PAUSE + 2 * self.one_way)
    }

    /// When what is sent now stops holding up later bytes: at the first try that can be acknowledged too.
    pub fn cleared_at(&self, from: usize, at: Time) -> Fate {
        let both_ways = if self.fault == Fault::Reject { Fault::Reject } else { Fault::Drop };
        Ok(Path { fault: both_ways, ..*self }.send(from, at)? - self.one_way)
    }

    fn transmit(&self, from: usize, mut at: Time, mut pause: Duration) -> Fate {
        while self.is_cut(from, at) {
            if self.fault == Fault::Reject {
                return Err(at + self.one_way);
            }
            at += pause;
            pause = LONGEST_PAUSE.min(2 * pause);
        }
        Ok(at + self.one_way)
    }

    /// When the dialler has its connection, after TCP's handshake and this many more round trips.
    pub fn dial(&self, from: usize, at: Time, round_trips: u32) -> Fate {
        let syn = self.transmit(from, at, FIRST_SYN_PAUSE)?;
        if self.fault == Fault::Unplugged && syn > at + NEIGHBOUR_TIME {
            return Err(at + NEIGHBOUR_TIME);
        }
        let connected = self.transmit(1 - from, syn, FIRST_SYN_PAUSE)?;
        (0..round_trips).try_fold(connected, |at, _| self.send(1 - from, self.send(from, at)?))
    }
}
