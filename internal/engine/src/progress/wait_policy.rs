//! Whether a waiting thread should spin, yield or sleep, learnt from how each has been going.

use std::time::{Duration, Instant};

use rankwire_device::Segment;
use rankwire_sys::affinity::{CpuMask, cpus_in_current_core};

use super::core_spreader::{CoreSpreader, LONE_YIELD};
use super::cpu_ledger::CpuLedger;
use crate::buffer::HeldBuffer;
use crate::status::Status;
use crate::transport::{Endpoint, Expected};

/// Polls before the first yield: a few microseconds.
const SPIN_POLLS: u32 = 200;
/// After this many spins in a row that found nothing, the peer probably needs this core, and spinning stops.
const FRUITLESS_SPINS: u32 = 3;
/// While spinning is stopped, it is tried again in one wait of this many.
const SPIN_RETRY_PERIOD: u32 = 64;
/// A loop of tests yields after this many, once it has spun and found that another thread wants the core.
const SHARED_CORE_POLLS: u32 = 8;
/// About as long as another core takes to give one or two more ranks their turn.
const STRAGGLER_POLLS: u32 = 150;
/// Once a wait has moved this much, the peers' turns are long, and polling for them slows an all-to-all by a third.
const STRAGGLER_WORK: u64 = 32 << 10;
/// Waking a sleeper takes 30 to 100 us, which is negligible only after a wait this long.
const YIELD_TIME: Duration = Duration::from_micros(4_400);
/// A yield that takes this long gave a whole time slice to a thread that computes. Beside such a thread every yield
/// is slow, whereas a sleeping thread is woken at once. Time that went to the job's own ranks is not lost, though.
const SLOW_YIELD: Duration = Duration::from_micros(1_500);
const MIN_YIELD_BAN: Duration = Duration::from_millis(32);
const MAX_YIELD_BAN: Duration = Duration::from_millis(256);
/// While it may not yield, a rank spins for about what a sleep would cost it.
const BANNED_SPIN_TIME: Duration = Duration::from_micros(100);

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Pause {
    Spin,
    Yield,
    Sleep,
}

#[derive(Default)]
pub(crate) struct WaitPolicy {
    /// Whether this node's ranks outnumber its cores, so that spinning would only delay a peer.
    is_crowded: bool,
    /// Whether the node's daemon has work, and no core of its own.
    lacks_core_for_daemon: bool,
    core_spreader: CoreSpreader,
    spins: SpinRecord,
    /// Of the spins that take the place of banned yields.
    banned_spins: SpinRecord,
    fruitless_polls: u32,
    yield_ban: YieldBan,
    /// Only on a crowded node.
    cpu_ledger: Option<CpuLedger>,
}

impl WaitPolicy {
    pub fn new(segment: &Segment, rank: u32) -> Self {
        let (ranks, cpus) = (segment.ranks().len(), shared_cpus());
        let is_crowded = ranks > cpus;
        let lacks_core_for_daemon = ranks >= cpus && ranks < segment.placement().size() as usize;
        let (core_spreader, cpu_ledger) =
            (CoreSpreader::new(segment, rank), is_crowded.then(|| CpuLedger::new(segment)));
        Self { is_crowded, lacks_core_for_daemon, core_spreader, cpu_ledger, ..Self::default() }
    }

    pub fn is_crowded(&self) -> bool {
        self.is_crowded
    }

    /// Whether spinning would keep the core from the daemon, which carries all of the rank's messages to other nodes.
    #[inline(always)]
    pub fn delays_daemon(&self, endpoint: &Endpoint) -> bool {
        self.lacks_core_for_daemon && !endpoint.has_loans()
    }

    /// How often the short cut of a blocking receive may poll for its message.
    #[inline(always)]
    pub fn direct_polls(&self, endpoint: &Endpoint) -> u32 {
        let may_spin = !self.is_crowded && !self.delays_daemon(endpoint) && self.spins.pays();
        if may_spin { SPIN_POLLS } else { 0 }
    }

    /// The short cut of a collective's receive, which may spin briefly for its message.
    #[inline(always)]
    pub fn try_receive(
        &mut self,
        endpoint: &mut Endpoint,
        expected: Expected,
        buffer: &mut HeldBuffer,
    ) -> Option<Status> {
        let allowance = self.direct_polls(endpoint) / 2;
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
        self.fruitless_polls > SPIN_POLLS
    }

    pub fn end_yield_after_poll(&mut self, took: Duration) {
        let is_lone = took <= LONE_YIELD && !self.is_crowded;
        self.fruitless_polls = if is_lone { 0 } else { SPIN_POLLS + 1 - SHARED_CORE_POLLS };
    }

    /// How often to poll before the first yield.
    #[inline]
    pub fn spin_polls(&mut self) -> u32 {
        if !self.is_crowded && self.spins.is_worth_a_try() { SPIN_POLLS } else { 0 }
    }

    /// How often to poll on a crowded node, once this many rounds have found work since a yield, and the wait has
    /// done this much `work` in all.
    ///
    /// The yield gave every rank on this core a turn. If several peers have answered meanwhile, those still missing
    /// probably run on other cores, and will answer before this core has gone round its ranks again.
    #[inline]
    pub fn polls_for_stragglers(&self, moves: u32, work: u64) -> Option<u32> {
        let polls = if moves >= 2 && work < STRAGGLER_WORK { STRAGGLER_POLLS } else { 0 };
        self.is_crowded.then_some(polls)
    }

    #[inline]
    pub fn note_spin(&mut self, paid: bool) {
        self.spins.note(paid);
    }

    pub fn note_banned_spin(&mut self, paid: bool) {
        self.banned_spins.note(paid);
    }

    /// What a thread that has found nothing to do since `idle_since` does next.
    pub fn pause(&mut self, idle_since: Instant, now: Instant) -> Pause {
        let idled = now - idle_since;
        match self.yield_ban.is_in_force(now) {
            false if idled < YIELD_TIME => Pause::Yield,
            true if idled < BANNED_SPIN_TIME
                && !self.is_crowded
                && self.banned_spins.is_worth_a_try() =>
            {
                Pause::Spin
            }
            _ => Pause::Sleep,
        }
    }

    /// The thread is about to give up its core.
    pub fn begin_pause(&mut self, now: Instant) {
        self.cpu_ledger.iter_mut().for_each(|ledger| ledger.stop_running(now));
    }

    pub fn end_sleep(&mut self) {
        self.cpu_ledger.iter_mut().for_each(|ledger| _ = ledger.start_running(Instant::now()));
    }

    /// Says how often to poll before the next yield. Where nobody wanted the core, a poll answers sooner than a yield.
    pub fn end_yield(&mut self, start: Instant, end: Instant) -> u32 {
        let ranks_ran = self.cpu_ledger.as_mut().map(|ledger| ledger.start_running(end));
        if end - start < SLOW_YIELD {
            self.core_spreader.note_yield(end - start, end);
        } else if ranks_ran.is_none_or(|ran| ran < (end - start) / 2) {
            self.yield_ban.note_slow_yield(start, end);
        }
        if end - start > LONE_YIELD || self.is_crowded {
            return 0;
        }
        self.spins.note(true);
        SPIN_POLLS
    }
}

/// Stops a kind of spin that keeps finding nothing, and tries it again now and then.
#[derive(Default)]
struct SpinRecord {
    /// Spins in a row that found nothing, and then the waits that have gone without one.
    fruitless: u32,
}

impl SpinRecord {
    #[inline(always)]
    fn pays(&self) -> bool {
        self.fruitless < FRUITLESS_SPINS
    }

    /// Once true, this stays true until the spin is noted.
    #[inline]
    fn is_worth_a_try(&mut self) -> bool {
        if !self.pays() {
            self.fruitless += 1;
            if self.fruitless == SPIN_RETRY_PERIOD {
                self.fruitless = FRUITLESS_SPINS - 1;
            }
        }
        self.pays()
    }

    #[inline]
    fn note(&mut self, paid: bool) {
        self.fruitless = if paid { 0 } else { FRUITLESS_SPINS.min(self.fruitless + 1) };
    }
}

/// Stops yielding, for longer and longer, while slow yields take much of the time in which it is allowed.
#[derive(Default)]
struct YieldBan {
    length: Duration,
    until: Option<Instant>,
}

impl YieldBan {
    fn is_in_force(&self, now: Instant) -> bool {
        self.until.is_some_and(|until| now < until)
    }

    fn note_slow_yield(&mut self, start: Instant, end: Instant) {
        let is_repeated = self.until.is_some_and(|until| end - until < 4 * (end - start));
        let longer = (4 * self.length).clamp(MIN_YIELD_BAN, MAX_YIELD_BAN);
        self.length = if is_repeated { longer } else { Duration::ZERO };
        self.until = Some(end + self.length);
    }
}

/// How many CPUs this node's ranks share.
fn shared_cpus() -> usize {
    super::node_cpus::shared_count().unwrap_or_else(|| {
        let count = |mask: std::io::Result<CpuMask>| mask.map_or(1, |mask| mask.count());
        let own = count(CpuMask::of_this_thread());
        // A rank that a wrapper such as `taskset` bound to one core has been given its share of its parent's CPUs.
        if own <= cpus_in_current_core() { count(CpuMask::of_parent_process()) } else { own }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const SLICE: Duration = Duration::from_millis(3);

    #[test]
    fn a_wait_answers_at_once_for_four_milliseconds_and_then_sleeps() {
        let (mut policy, start) = (WaitPolicy::default(), Instant::now());
        let after = |millis| policy.pause(start, start + Duration::from_millis(millis));
        assert_eq!([0, 4, 5].map(after), [Pause::Yield, Pause::Yield, Pause::Sleep]);
    }

    #[test]
    fn a_crowded_rank_polls_for_stragglers_only_after_several_short_answers() {
        let crowded = WaitPolicy { is_crowded: true, ..WaitPolicy::default() };
        let polls = [(1, 600), (2, 1_200), (2, 1 << 20)]
            .map(|(moves, work)| crowded.polls_for_stragglers(moves, work));
        assert_eq!(polls, [0, STRAGGLER_POLLS, 0].map(Some));
        assert_eq!(WaitPolicy::default().polls_for_stragglers(2, 1_200), None);
    }

    #[test]
    fn spins_that_find_nothing_become_rare_until_one_pays() {
        let mut policy = WaitPolicy::default();
        let mut spins_in = |waits, pays| {
            let mut wait = || (policy.spin_polls() > 0).then(|| policy.note_spin(pays));
            (0..waits).filter_map(|_| wait()).count() as u32
        };
        assert_eq!(spins_in(10, false), FRUITLESS_SPINS);
        assert_eq!(spins_in(5 * SPIN_RETRY_PERIOD, false), 5);
        assert!(spins_in(SPIN_RETRY_PERIOD, true) > 0);
        assert_eq!(spins_in(10, true), 10);
    }

    #[test]
    fn a_rank_that_may_not_yield_sleeps_at_once_if_its_spins_find_nothing() {
        let (mut policy, start) = (WaitPolicy::default(), Instant::now());
        let now = start + 2 * SLICE;
        policy.end_yield(start, start + SLICE);
        policy.end_yield(start + SLICE, now);
        for _ in 0..FRUITLESS_SPINS {
            assert_eq!(policy.pause(now, now), Pause::Spin);
            policy.note_banned_spin(false);
        }
        assert_eq!(policy.pause(now, now), Pause::Sleep);
    }

    #[test]
    fn only_slow_yields_that_come_close_together_stop_the_yielding() {
        let (mut policy, mut now) = (WaitPolicy::default(), Instant::now());
        let pauses = [100, 100, 1].map(|gap| {
            let start = now + gap * SLICE;
            now = start + SLICE;
            policy.end_yield(start, now);
            policy.pause(now, now)
        });
        assert_eq!(pauses, [Pause::Yield, Pause::Yield, Pause::Spin]);
        assert_eq!(policy.pause(now, now + BANNED_SPIN_TIME), Pause::Sleep);
        assert_eq!(policy.pause(now + MIN_YIELD_BAN, now + MIN_YIELD_BAN), Pause::Yield);
    }

    #[test]
    fn a_slow_yield_to_the_jobs_own_rank_does_not_stop_the_yielding() {
        let shape = rankwire_device::JobShape {
            id: uuid::Uuid::nil(),
            node_of_rank: vec![0],
            node_names: vec!["a".into()],
            settings: Default::default(),
        };
        let (segment, mut now) = (Segment::create(&shape, 0).unwrap(), Instant::now());
        let [mut waiting, mut other] = [(); 2].map(|()| WaitPolicy {
            is_crowded: true,
            cpu_ledger: Some(CpuLedger::new(&segment)),
            ..WaitPolicy::default()
        });
        let pauses = [true, true, true, false, false].map(|is_own_rank| {
            let start = now;
            now += SLICE;
            waiting.begin_pause(start);
            if is_own_rank {
                other.cpu_ledger.as_mut().unwrap().start_running(start);
                other.begin_pause(now);
            }
            waiting.end_yield(start, now);
            waiting.pause(now, now)
        });
        assert_eq!(pauses, [Pause::Yield, Pause::Yield, Pause::Yield, Pause::Yield, Pause::Sleep]);
    }
}
