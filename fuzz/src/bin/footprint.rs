//! The file layouts that ranks send each other in collective I/O.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| rankwire_engine::fuzz_footprint(input));
