//! Seeded random traffic between ranks that are threads, with limits small enough to run out of credit and room.

use std::sync::mpsc;
use std::time::Duration;

use rankwire::{ANY_SOURCE, ANY_TAG, Comm, ErrorKind, LocalJob, Result};

fn within_deadline(test: impl FnOnce() + Send + 'static) {
    let (done, finished) = mpsc::channel();
    std::thread::spawn(move || {
        test();
        done.send(()).unwrap();
    });
    finished.recv_timeout(Duration::from_secs(120)).expect("the test failed or hung");
}

struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % bound
    }
}

const MESSAGES: usize = 60;

/// Message number `index` from one rank to another, which both can work out.
fn message(seed: u64, from: usize, to: usize, index: usize) -> Vec<u8> {
    let mut random = Random(seed ^ ((from * 31 + to) * 1_000_003 + index) as u64);
    let bound = [1, 100, 5_000, 40_000, 400_000][random.below(5)];
    let len = random.below(bound);
    let period: Vec<u8> = (0..251).map(|_| random.below(256) as u8).collect();
    let mut bytes = period.repeat(len / period.len() + 1);
    bytes.truncate(len);
    bytes
}

fn exchange(world: &Comm, seed: u64) -> Result<()> {
    let (rank, size) = (world.rank(), world.size());
    let mut random = Random(seed + rank as u64);
    let (mut sends, mut next) = (Vec::new(), vec![0; size]);
    for index in 0..MESSAGES {
        for to in 0..size {
            let (bytes, tag) = (message(seed, rank, to, index), index as i32);
            sends.push(match random.below(8) {
                0 => world.issend(bytes, to, tag)?,
                1 => world.ibsend(bytes, to, tag)?,
                _ => world.isend(bytes, to, tag)?,
            });
        }
    }
    for _ in 0..MESSAGES * size {
        let source =
            Some(random.below(size * 2)).filter(|&from| from < size && next[from] < MESSAGES);
        let source = source.unwrap_or(ANY_SOURCE);
        let (bytes, status) = match random.below(3) {
            0 => world.recv_vec(source, ANY_TAG)?,
            1 => world.irecv(vec![0; 400_000], source, ANY_TAG)?.wait()?,
            _ => {
                let status = world.probe(source, ANY_TAG)?;
                let mut bytes = vec![0; status.bytes()];
                world
                    .recv(&mut bytes, status.source(), status.tag())
                    .map(|status| (bytes, status))?
            }
        };
        let from = status.source();
        assert_eq!(status.tag() as usize, next[from], "seed {seed}: out of order");
        assert!(
            bytes[..status.bytes()] == message(seed, from, rank, next[from]),
            "seed {seed}: wrong data"
        );
        next[from] += 1;
    }
    rankwire::waitall(&sends)
}

fn limited(ranks: usize, eager_limit: u64, unmatched_budget: u64) -> LocalJob {
    rankwire_engine::LocalJob::new(ranks).limits(eager_limit, unmatched_budget).into()
}

#[test]
fn every_message_arrives_whole_and_in_order_under_any_limits() {
    within_deadline(|| {
        let limits = [
            (128 << 10, 64 << 20),
            (128 << 10, 300 << 10),
            (1 << 10, 8 << 10),
            (0, 0),
            (1 << 20, 4 << 20),
        ];
        for (seed, (eager_limit, budget)) in (0..).zip(limits) {
            for ranks in [1, 2, 5] {
                limited(ranks, eager_limit, budget).run(|world| exchange(&world, seed)).unwrap();
            }
        }
    });
}

#[test]
fn a_waiting_receiver_takes_envelopes_up_to_the_limit_and_then_names_their_sender() {
    within_deadline(|| {
        let flood = |count: i32| {
            limited(2, 0, 0).run(|world| {
                if world.rank() == 0 {
                    let sends = (0..count)
                        .map(|_| world.isend(vec![1u8], 1, 0))
                        .collect::<Result<Vec<_>>>()?;
                    world.send(&[2u8], 1, 1)?;
                    return rankwire::waitall(&sends);
                }
                world.recv(&mut [0u8], 0, 1)?;
                (0..count).try_for_each(|_| world.recv(&mut [0u8], 0, 0).map(drop))
            })
        };
        flood(70_000).unwrap();
        let error = flood(530_000).unwrap_err();
        assert_eq!(
            (error.kind(), error.world_rank()),
            (ErrorKind::LimitExceeded, Some(0)),
            "{error}"
        );
    });
}

#[test]
fn a_dropped_requests_destructor_that_panics_unwinds_no_later_call() {
    struct Bomb;
    impl Drop for Bomb {
        fn drop(&mut self) {
            panic!("a destructor's own panic");
        }
    }
    within_deadline(|| {
        let job = rankwire::local(1, |world| {
            let bomb = Bomb;
            drop(world.issend(vec![1u8], 0, 0)?.map(move |_| drop(bomb)));
            // Starting this receive completes the send, and so drops the closure.
            Ok(world.irecv(vec![0u8], 0, 0)?.wait()?.0)
        });
        assert_eq!(job.unwrap(), [[1]]);
    });
}

#[test]
fn finalize_takes_the_rest_of_a_dropped_receive_so_that_its_sender_finishes() {
    within_deadline(|| {
        let job = rankwire::local(2, |world| {
            if world.rank() == 0 {
                return world.send(&vec![0u8; 64 << 20], 1, 0);
            }
            world.mprobe(0, 0)?.irecv(vec![0u8; 64 << 20]).map(drop)
        });
        job.unwrap();
    });
}

#[test]
fn a_failed_send_that_outlives_its_scope_fails_no_later_scope() {
    within_deadline(|| {
        let later_scope = std::sync::OnceLock::new();
        let job = rankwire::local(2, |world| {
            if world.rank() == 1 {
                return Err(std::io::Error::other("lost on purpose").into());
            }
            assert_eq!(world.recv(&mut [0u8], 1, 0).unwrap_err().kind(), ErrorKind::RankLost);
            let failed = world.scope(|scope| scope.issend(&[1u8], 1, 0))?;
            let drop_it = world.scope(|_| {
                drop(failed);
                Ok(())
            });
            later_scope.get_or_init(|| drop_it);
            Ok(())
        });
        assert_eq!(job.unwrap_err().to_string(), "lost on purpose");
        later_scope.into_inner().unwrap().unwrap();
    });
}

#[test]
fn finalize_waits_for_a_dropped_collective_write() {
    within_deadline(|| {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out");
        let job = rankwire::local(3, |world| {
            let file = rankwire::OpenOptions::new().write(true).create(true).open(&world, &path)?;
            file.iwrite_at_all(vec![world.rank() as u8; 2], 2 * world.rank() as u64).map(drop)
        });
        job.unwrap();
        assert_eq!(std::fs::read(path).unwrap(), [0, 0, 1, 1, 2, 2]);
    });
}
