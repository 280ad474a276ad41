//! Host files, host lists and addresses.

#![no_main]

use std::path::Path;

use rankwire_daemon::cluster::{NodeAddress, parse_host_counts, parse_host_file, parse_host_list};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let file = parse_host_file(text, Path::new("hosts")).ok();
    let lists = [file, parse_host_list(text).ok(), parse_host_counts(text).ok()];
    for hosts in lists.into_iter().flatten() {
        assert!(!hosts.is_empty() && hosts.iter().all(|host| host.entry.slots != Some(0)));
    }
    if let Ok(address) = text.parse::<NodeAddress>() {
        assert_eq!(address.to_string().parse().ok(), Some(address));
    }
});
