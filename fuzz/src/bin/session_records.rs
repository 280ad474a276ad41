//! Forged records, and genuine ones whose contents are anything at all.

#![no_main]

use rankwire_daemon::protocol::DaemonRequest;
use rankwire_fuzz::{Trickle, connection};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&record_bytes, input)) = input.split_first() else { return };
    let [(_, sender), (_, mut receiver)] = connection();
    if record_bytes == 0 {
        return assert!(receiver.receive::<DaemonRequest>(&mut Trickle(input)).is_err());
    }
    let ((mut sealer, _), mut sealed) = (sender.into_ciphers(), Vec::new());
    input.chunks(record_bytes.into()).for_each(|plain| sealer.seal(plain, &mut sealed));
    let mut stream = Trickle(&sealed);
    while let Ok(Some(_)) = receiver.receive::<DaemonRequest>(&mut stream) {}
});
