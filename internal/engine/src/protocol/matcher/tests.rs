use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

#[derive(Clone, Debug)]
enum Step {
    Arrive(Pattern),
    Receive(Pattern),
    Probe(Pattern),
    Cancel(usize),
}

fn step() -> impl Strategy<Value = Step> {
    // The tags lie in two of the runs that the hash keeps together.
    let exact = (0..2u64, 0..3u32, 6..9i32).prop_map(|(context, source, tag)| Pattern {
        context,
        source,
        tag,
    });
    let wild = (exact.clone(), 0..WILDCARD_FORMS)
        .prop_map(|(pattern, bits)| pattern.widened(Wildcards(bits)));
    prop_oneof![
        4 => exact.prop_map(Step::Arrive),
        4 => wild.clone().prop_map(Step::Receive),
        1 => wild.prop_map(Step::Probe),
        1 => any::<usize>().prop_map(Step::Cancel),
    ]
}

/// The standard's rule, written apart from `Pattern::fits`.
fn selects(wanted: Pattern, message: Pattern) -> bool {
    wanted.context == message.context
        && [ANY_PEER, message.source].contains(&wanted.source)
        && [ANY_TAG, message.tag].contains(&wanted.tag)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn matches_as_a_scan_of_two_lists_does(steps in prop::collection::vec(step(), 0..200)) {
        let mut matcher = Matcher::default();
        let (mut receives, mut arrivals) = (Vec::<(Pattern, u32)>::new(), Vec::<(Pattern, u32)>::new());
        for step in steps {
            // The lowest free number, so that entries take the places of earlier ones.
            let id = (0..).find(|&id| !receives.iter().chain(&arrivals).any(|queued| queued.1 == id)).unwrap();
            match step {
                Step::Arrive(message) => {
                    let first = receives.iter().position(|receive| selects(receive.0, message));
                    prop_assert_eq!(matcher.take_receive(message), first.map(|at| receives.remove(at).1));
                    if first.is_none() {
                        matcher.hold(message, id);
                        arrivals.push((message, id));
                    }
                }
                Step::Receive(wanted) => {
                    let first = arrivals.iter().position(|arrival| selects(wanted, arrival.0));
                    prop_assert_eq!(matcher.take_arrival(wanted), first.map(|at| arrivals.remove(at).1));
                    if first.is_none() {
                        matcher.post(wanted, id);
                        receives.push((wanted, id));
                    }
                }
                Step::Probe(wanted) => {
                    let all: Vec<u32> = arrivals.iter().filter(|each| selects(wanted, each.0)).map(|each| each.1).collect();
                    prop_assert_eq!(matcher.find_arrival(wanted), all.first().copied());
                    prop_assert_eq!(matcher.arrivals_fitting(wanted).collect::<Vec<_>>(), all);
                }
                Step::Cancel(at) if !receives.is_empty() => matcher.unpost(receives.remove(at % receives.len()).1),
                Step::Cancel(_) => {}
            }
        }
        prop_assert_eq!(matcher.arrivals().collect::<Vec<_>>(), arrivals);
        prop_assert_eq!(matcher.receives().collect::<Vec<_>>(), receives);
    }
}
