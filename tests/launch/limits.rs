//! Ranks have the launcher's limits on core files and stacks.

use std::process::Command;

use rustix::process::{Resource, getrlimit};

use crate::fixtures::{TestCluster, limited, listening};
use crate::support::{Run, grown_by, raw_program};

const CORE_BYTES: u64 = 1 << 20;
const STACK_BYTES: u64 = 5 << 20;

fn with_limits(command: &mut Command) -> &mut Command {
    limited(limited(command, Resource::Core, CORE_BYTES), Resource::Stack, STACK_BYTES)
}

#[test]
fn ranks_and_spawned_ranks_of_standing_daemons_have_the_launchers_limits() {
    let program = raw_program(|| {
        let world = rankwire::init().unwrap();
        let limits = [Resource::Core, Resource::Stack].map(|resource| getrlimit(resource).current);
        assert_eq!(limits, [Some(CORE_BYTES), Some(STACK_BYTES)]);
        println!("checked");
        grown_by(&world, 2).unwrap().barrier().unwrap();
    });
    let (cluster, [_a, _b]) = TestCluster::running();
    let job =
        with_limits(&mut program.run(&format!("-n 3 --config '{}'", cluster.config))).succeeds();
    assert_eq!((job.stdout.matches("checked").count(), &*job.stderr), (5, ""));
}

#[test]
fn a_node_with_a_lower_hard_limit_gives_that_and_is_named_once() {
    let cluster = TestCluster::new(1, "");
    let _a = listening(limited(&mut cluster.daemon_command("a"), Resource::Stack, 4 << 20));
    let job = with_limits(&mut cluster.shell("-n 2", "ulimit -s")).succeeds();
    assert_eq!(job.stdout, "4096\n4096\n");
    assert_eq!(
        job.stderr,
        "warning: node a limits stacks to 4096 KiB, and the launcher's limit is 5120 KiB\n  \
         raise the hard limit (`ulimit -Hs`) where its daemon starts\n"
    );
}
