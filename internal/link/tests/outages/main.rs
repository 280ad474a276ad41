//! The promise about outages, on a virtual clock: any that is 5 s shorter than `dead_after` is survived, and one that
//! is longer than `dead_after` is not.

mod network;
mod run;

use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use rankwire_link::SilenceLimits;

use crate::network::{Fault, Path};
use crate::run::{Plan, run};

const FAULTS: [Fault; 5] =
    [Fault::Drop, Fault::DropFrom(0), Fault::DropFrom(1), Fault::Reject, Fault::Unplugged];
const DEFAULTS: SilenceLimits =
    SilenceLimits { warn_after: Duration::from_secs(5), dead_after: Duration::from_secs(60) };
/// The longest that a healthy link is silent.
const IDLE_SILENCE: Duration = Duration::from_millis(1500);
/// The rest of the margin.
const RECOVERY_TIME: Duration = SilenceLimits::MARGIN.saturating_sub(IDLE_SILENCE);

fn millis(range: std::ops::RangeInclusive<u64>) -> impl Strategy<Value = Duration> {
    range.prop_map(Duration::from_millis)
}

/// Plans whose outages are a `shortfall` less than the longest that must be survived, or have no length.
fn plans(shortfall: impl Strategy<Value = Duration>) -> impl Strategy<Value = Plan> {
    let limits =
        (millis(5_100..=130_000), 0.0..=1f64).prop_map(|(dead_after, share)| SilenceLimits {
            warn_after: dead_after.mul_f64(share.powi(3)).max(Duration::from_millis(400)),
            dead_after,
        });
    let one_way = prop_oneof![Just(Duration::from_micros(50)), millis(1..=100)];
    let path = (one_way, prop::sample::select(&FAULTS[..]), millis(2_000..=9_000), shortfall);
    let period = || prop::option::of(millis(300..=7_000));
    (limits, path, any::<bool>(), [period(), period()], millis(0..=1_000)).prop_map(
        |(limits, (one_way, fault, start, shortfall), is_launcher, periods, stagger)| {
            let length = (limits.dead_after - SilenceLimits::MARGIN).saturating_sub(shortfall);
            let path = Path { one_way, fault, start, length };
            Plan { limits, path, is_launcher, periods, stagger }
        },
    )
}

/// The seed is fixed. `PROPTEST_CASES` sets how many plans are drawn from it.
fn for_each(plans: impl Strategy<Value = Plan>, check: fn(Plan)) {
    let config = Config { failure_persistence: None, max_shrink_iters: 0, ..Config::default() };
    let rng = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    let passed = TestRunner::new_with_rng(config, rng).run(&plans, |plan| {
        check(plan);
        Ok(())
    });
    passed.unwrap();
}

fn assert_survived(plan: Plan) {
    let (ends, recovered_by) = (run(plan), plan.path.end() + RECOVERY_TIME);
    for (end, peer) in [(&ends[0], &ends[1]), (&ends[1], &ends[0])] {
        let holds = end.dead_at.is_none()
            && end.received == peer.sent
            && end.heard_again_at.is_some_and(|at| at <= recovered_by)
            && end.warned_at.is_none_or(|at| at <= recovered_by);
        assert!(holds, "{plan:?}\n{ends:?}");
    }
}

#[test]
fn with_the_default_limits_every_length_is_survived_in_every_phase() {
    for (tenths, fault) in (0..=550).zip(FAULTS.into_iter().cycle()) {
        for (phase, is_launcher) in [0, 250, 500, 750].into_iter().zip([true, false, false, true]) {
            let path = Path {
                one_way: Duration::from_millis(10),
                fault,
                start: Duration::from_millis(3_000 + phase + tenths * 7 % 250),
                length: Duration::from_millis(100 * tenths),
            };
            let (periods, stagger) = ([None; 2], Duration::from_millis(tenths * 13 % 1_000));
            assert_survived(Plan { limits: DEFAULTS, path, is_launcher, periods, stagger });
        }
    }
}

#[test]
fn with_any_limits_the_longest_outage_is_survived() {
    for_each(plans(Just(Duration::ZERO)), assert_survived);
}

#[test]
fn with_any_limits_a_shorter_outage_is_survived() {
    for_each(plans(millis(0..=60_000)), assert_survived);
}

#[test]
fn an_outage_longer_than_dead_after_is_death_on_time() {
    for_each(plans(Just(Duration::ZERO)), |mut plan| {
        let in_flight = plan.path.one_way;
        plan.path.length = plan.limits.dead_after + in_flight + Duration::from_millis(1);
        let (ends, due) = (run(plan), plan.path.start + plan.limits.dead_after);
        let on_time = due - IDLE_SILENCE - 2 * in_flight..=due + in_flight;
        for side in (0..2).filter(|&side| plan.path.fault != Fault::DropFrom(side)) {
            assert!(ends[side].dead_at.is_some_and(|at| on_time.contains(&at)), "{ends:?}");
        }
    });
}

#[test]
fn a_healthy_link_is_never_dialled_again_or_reported() {
    for_each(plans(Just(Duration::MAX)), |plan| {
        let ends = run(plan);
        assert!(ends.iter().all(|end| end.dials == 0 && end.warned_at.is_none()), "{ends:?}");
    });
}
