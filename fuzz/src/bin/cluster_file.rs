//! Cluster files and key files. A cluster that is accepted must read the same once it is written out.

#![no_main]

use std::path::Path;

use rankwire_daemon::cluster::Cluster;
use rankwire_link::ClusterKey;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (path, _) = (Path::new("cluster.toml"), ClusterKey::from_hex(text));
    match Cluster::parse(text, path) {
        Ok(cluster) => {
            let again = Cluster::parse(&cluster.to_string(), path).unwrap();
            assert_eq!((cluster.nodes, cluster.tuning), (again.nodes, again.tuning));
        }
        Err(error) => drop(error.to_string()),
    }
});
