//! The requests, replies, orders and events between a command and a daemon.

#![no_main]

use rankwire_daemon::protocol::{DaemonReply, DaemonRequest, JobCommand, JobEvent};
use rankwire_device::Placement;
use rankwire_link::Hello;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let Ok(DaemonRequest::Launch(launch)) = postcard::from_bytes(input) {
        let _ = Placement::new(launch.shape);
    }
    let _ = postcard::from_bytes::<DaemonReply>(input);
    let _ = postcard::from_bytes::<JobCommand>(input);
    let _ = postcard::from_bytes::<JobEvent>(input);
    let _ = postcard::from_bytes::<Hello>(input);
});
