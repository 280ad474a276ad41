//! The requests, replies, orders and events between a command and a daemon.

#![no_main]

use rankwire_daemon::protocol::{Event, Order, Reply, Request};
use rankwire_device::Placement;
use rankwire_link::Hello;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let Ok(Request::Launch(launch)) = postcard::from_bytes(input) {
        let _ = Placement::new(launch.shape);
    }
    let _ = postcard::from_bytes::<Reply>(input);
    let _ = postcard::from_bytes::<Order>(input);
    let _ = postcard::from_bytes::<Event>(input);
    let _ = postcard::from_bytes::<Hello>(input);
});
