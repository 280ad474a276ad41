//! A cluster whose links pass through relays, and the programs that several tests run on it.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, LazyLock};

use rankwire::{Comm, Result};

use crate::fixtures::{TestCluster, listening};
use crate::relay::{LinkFaults, relay};
use crate::support::{Lending, Program, Run, Running, wait_for_the_test};

const LENGTHS: [usize; 8] = [0, 8, 1_000, 5_000, 20_000, 128 << 10, (128 << 10) + 1, 700_000];

pub struct RelayedCluster {
    pub cluster: TestCluster,
    pub daemons: Vec<Running>,
    pub faults: Arc<LinkFaults>,
    relayed_config: String,
    lending: Lending,
}

impl RelayedCluster {
    pub fn new(nodes: usize, settings: &str) -> RelayedCluster {
        RelayedCluster::lending(nodes, settings, Lending::Default)
    }

    pub fn lending(nodes: usize, settings: &str, lending: Lending) -> RelayedCluster {
        let (cluster, faults) = (TestCluster::new(nodes, settings), Arc::<LinkFaults>::default());
        let start =
            |name: char| listening(lending.apply(&mut cluster.daemon_command(&name.to_string())));
        let daemons = ('a'..).take(nodes).map(start).collect();
        let relays: Vec<String> =
            cluster.addresses.iter().map(|real| relay(real.clone(), faults.clone())).collect();
        let relayed_config = cluster.write("relayed.toml", &relays, settings);
        RelayedCluster { cluster, daemons, faults, relayed_config, lending }
    }

    /// They deal the ranks to the nodes in turn. Only one job may go through the relays.
    pub fn relayed_flags(&self, ranks: usize) -> String {
        dealt(ranks, &self.relayed_config)
    }

    pub fn start_relayed(&self, program: &Program, ranks: usize) -> Running {
        self.lending.apply(&mut program.run(&self.relayed_flags(ranks))).start()
    }

    /// The same, straight to the daemons.
    pub fn start(&self, program: &Program, ranks: usize) -> Running {
        self.lending.apply(&mut program.run(&dealt(ranks, &self.cluster.config))).start()
    }
}

fn dealt(ranks: usize, config: &str) -> String {
    format!("-n {ranks} --map-by node --config '{config}'")
}

/// What `source` sends as its message `number`.
pub fn message(source: usize, number: usize) -> &'static [u8] {
    static NOISE: LazyLock<Vec<u8>> = LazyLock::new(|| {
        let mut noise = vec![0; 1 << 20];
        fastrand::Rng::with_seed(1).fill(&mut noise);
        noise
    });
    &NOISE[(number * 31 + source * 7) % 100_000..][..LENGTHS[number % LENGTHS.len()]]
}

/// Each rank sends messages of every protocol to the next, and checks every byte from the one before, until the test
/// closes the job's input.
pub fn exchange_in_ring(world: Comm) -> Result<()> {
    static STDIN_CLOSED: AtomicBool = AtomicBool::new(false);
    let (rank, size) = (world.rank(), world.size());
    let (next, before) = ((rank + 1) % size, (rank + size - 1) % size);
    if rank == 0 {
        std::thread::spawn(|| {
            wait_for_the_test();
            STDIN_CLOSED.store(true, SeqCst);
        });
    }
    for round in 0.. {
        let numbers = round * LENGTHS.len()..(round + 1) * LENGTHS.len();
        let send = |number| world.isend(message(rank, number).to_vec(), next, 0);
        let sends = numbers.clone().map(send).collect::<Result<Vec<_>>>()?;
        for number in numbers {
            let (received, _) = world.recv_vec::<u8>(before, 0)?;
            assert!(received == message(before, number), "message {number} is damaged");
        }
        sends.into_iter().try_for_each(|send| send.wait().map(drop))?;
        let mut stop = [u8::from(STDIN_CLOSED.load(SeqCst))];
        if rank == 0 {
            println!("round {round}");
            (1..size).try_for_each(|other| world.send(&stop, other, 1))?;
        } else {
            world.recv(&mut stop, 0, 1)?;
        }
        if stop == [1] {
            break;
        }
    }
    Ok(())
}

/// Waits until a job that runs [`exchange_in_ring`] has finished two more rounds than it had printed.
#[track_caller]
pub fn assert_progresses(job: &Running) {
    let rounds = job.stdout_until(|_| true).matches("round").count();
    job.stdout_until(|text| text.matches("round").count() >= rounds + 2);
}
