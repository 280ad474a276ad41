//! The alarms and the bundles of objects that ranks send each other in collectives.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    rankwire_engine::fuzz_alarm(input);
    rankwire_engine::fuzz_bundle(input);
});
