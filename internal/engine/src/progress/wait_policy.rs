//! Whether a waiting thread should spin, yield or sleep, learnt from how each has been going.

use std::time::{Duration, Instant};

use rankwire_device::Segment;
use rankwire_device::join::SHARED_CPUS_VARIABLE;
use rankwire_sys::affinity::{CpuMask, cpus_in_current_core};

use super::core_spreader::CoreSpreader;
use crate::buffer::HeldBuffer;
use crate::status::Status;
use crate::transport::{Endpoint, Expected};

/// Polls before the first yield: a few microseconds.
const SPIN_POLLS: u32 = 200;
/// After this many spins in a row that found nothing, the peer probably needs this core, and spinning stops.
const FRUITLESS_SPINS: u32 = 3;
/// While spinning is stopped, it is tried again in one wait of this many.
const SPIN_RETRY_PERIOD: u32 = 64;
/// Waking a sleeper takes 30 to 100 us, which is negligible only after a wait this long.
const YIELD_TIME: Duration = Duration::from_micros(4_200);
/// A yield that takes this long gave a whole time slice to a thread that computes. Beside such a thread every yield
/// is slow, whereas a sleeping thread is woken at once. So repeated slow yields stop yielding for longer and longer.
const SLOW_YIELD: Duration = Duration::from_micros(1_500);
const MAX_YIELD_BAN: Duration = Duration::from_millis(200);

#[derive(Default)]
pub(crate) struct WaitPolicy {
    /// Whether this node's ranks outnumber its cores, so that spinning would only delay a peer.
    is_crowded: bool,
    core_spreader: CoreSpreader,
    fruitless_spins: u32,
    fruitless_polls: u32,
    quick_yields: u32,
    yield_ban: Duration,
    banned_until: Option<Instant>,
}

impl WaitPolicy {
    pub fn new(segment: &Segment, rank: u32) -> Self {
        let is_crowded = segment.ranks().len() > shared_cpus();
        Self { is_crowded, core_spreader: CoreSpreader::new(segment, rank), ..Self::default() }
    }

    pub fn is_crowded(&self) -> bool {
        self.is_crowded
    }

    /// The short cut of a blocking receive, which may spin briefly for its message.
    #[inline(always)]
    pub fn try_receive(
        &mut self,
        endpoint: &mut Endpoint,
        expected: Expected,
        buffer: &mut HeldBuffer,
    ) -> Option<Status> {
        let may_spin = !self.is_crowded && self.fruitless_spins < FRUITLESS_SPINS;
        let allowance = if may_spin { SPIN_POLLS / 2 } else { 0 };
        let mut polls = allowance;
        let status = endpoint.try_receive(expected, buffer, &mut polls)?;
        if polls < allowance {
            self.note_spin(true);
        }
        Some(status)
    }

    /// A program that tests in a loop would otherwise keep the core from the rank that it waits for.
    pub fn should_yield_after_poll(&mut self, moved: bool) -> bool {
        self.fruitless_polls = if moved { 0 } else { self.fruitless_polls.saturating_add(1) };
        self.fruitless_polls > SPIN_POLLS && self.fruitless_polls.is_multiple_of(8)
    }

    /// How often to poll before the first yield.
    #[inline]
    pub fn spin_polls(&mut self) -> u32 {
        if self.is_crowded {
            return 0;
        }
        if self.fruitless_spins >= FRUITLESS_SPINS {
            self.fruitless_spins += 1;
            if !self.fruitless_spins.is_multiple_of(SPIN_RETRY_PERIOD) {
                return 0;
            }
            self.fruitless_spins = FRUITLESS_SPINS;
        }
        SPIN_POLLS
    }

    #[inline]
    pub fn note_spin(&mut self, paid: bool) {
        self.fruitless_spins = if paid { 0 } else { self.fruitless_spins + 1 };
    }

    pub fn may_yield(&self, idle_since: Instant, now: Instant) -> bool {
        now - idle_since < YIELD_TIME && self.banned_until.is_none_or(|end| now >= end)
    }

    pub fn note_yield(&mut self, start: Instant, end: Instant) {
        if end - start < SLOW_YIELD {
            self.quick_yields = self.quick_yields.saturating_add(1);
            return self.core_spreader.note_yield(end - start, end);
        }
        let again = std::mem::take(&mut self.quick_yields) < 16 && self.banned_until.is_some();
        self.yield_ban = if again {
            (self.yield_ban * 2).clamp(SLOW_YIELD, MAX_YIELD_BAN)
        } else {
            Duration::ZERO
        };
        self.banned_until = Some(end + self.yield_ban);
    }
}

/// How many CPUs this node's ranks share.
fn shared_cpus() -> usize {
    let told = std::env::var(SHARED_CPUS_VARIABLE).ok().and_then(|count| count.parse().ok());
    told.unwrap_or_else(|| {
        let count = |mask: std::io::Result<CpuMask>| mask.map_or(1, |mask| mask.count());
        let own = count(CpuMask::of_this_thread());
        // A rank that a wrapper such as `taskset` bound to one core has been given its share of its parent's CPUs.
        if own <= cpus_in_current_core() { count(CpuMask::of_parent_process()) } else { own }
    })
}
