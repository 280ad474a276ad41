//! No message is lost or doubled when senders, cancels and threads race.

use std::thread;

use rankwire::{ANY_SOURCE, ANY_TAG, Comm, ErrorKind, LocalJob, Result};

use crate::suite::*;
use crate::support::{program, within_deadline};

const THREADS: usize = 3;

const CHECKS: &[(&str, Check)] = named![
    wildcard_receives_race_senders_and_cancels,
    threads_converse_on_tags_of_their_own,
    threads_share_one_stream_of_messages,
    a_thread_wakes_another_that_waits_on_the_same_rank,
    a_request_finishes_on_another_thread,
    a_long_wait_takes_only_its_own_message,
];

#[test]
fn races_lose_and_double_nothing() {
    passes_as_processes(&program(|world| run(&world, CHECKS)), RANKS);
}

/// The second job's budget holds only a few messages, so its senders keep running out of credit.
#[test]
fn races_among_ranks_that_are_threads_lose_and_double_nothing() {
    let job = rankwire_engine::LocalJob::new(RANKS).multithreaded(true);
    for job in [job.clone(), job.limits(100, 4096)].map(LocalJob::from) {
        within_deadline(move || job.run(|world| run(&world, CHECKS))).unwrap();
    }
}

/// Mostly eager, with a rendezvous now and then. The first item is the message's number, and so is the last.
fn numbered(number: u32) -> Vec<u32> {
    vec![number; if number % 50 == 7 { LARGE / 4 } else { 1 + number as usize % 40 }]
}

fn on_threads<T: Send>(work: impl Fn(usize) -> Result<T> + Sync) -> Result<Vec<T>> {
    let work = &work;
    thread::scope(|threads| {
        let running: Vec<_> =
            (0..THREADS).map(|index| threads.spawn(move || work(index))).collect();
        running.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}

fn wildcard_receives_race_senders_and_cancels(world: &Comm) -> Result<()> {
    const EACH: u32 = 400;
    let mut random = fastrand::Rng::with_seed(world.rank() as u64);
    if world.rank() != 0 {
        for number in 0..EACH {
            // Now and then the receiver catches up, so that its receives are posted before their messages come.
            let send = if random.bool() { Comm::ssend } else { Comm::send };
            send(world, &numbered(number), 0, 1)?;
        }
        return Ok(());
    }
    let mut next = vec![0; world.size()];
    while next[1..].iter().any(|&number| number < EACH) {
        let post = |_| world.irecv(vec![0u32; LARGE / 4], ANY_SOURCE, ANY_TAG);
        let receives = (0..random.usize(1..4)).map(post).collect::<Result<Vec<_>>>()?;
        match random.u8(..4) {
            0 => drop(rankwire::waitany(&receives)?),
            1 => drop(receives[0].test()),
            2 => thread::yield_now(),
            _ => {}
        }
        let first = random.usize(..receives.len());
        receives[first..].iter().chain(&receives[..first]).for_each(|receive| receive.cancel());
        for receive in receives {
            match receive.wait() {
                Ok((items, status)) => {
                    assert!(items[..status.count::<u32>()] == numbered(next[status.source()]));
                    next[status.source()] += 1;
                }
                Err(error) => assert_eq!(error.kind(), ErrorKind::Cancelled, "{error}"),
            }
        }
    }
    Ok(())
}

fn threads_converse_on_tags_of_their_own(world: &Comm) -> Result<()> {
    let (before, after) = neighbours(world);
    on_threads(|index| {
        for number in (0..60).map(|step| step + 100 * index as u32) {
            let (tag, mut items) = (index as i32, vec![0; numbered(number).len()]);
            world.sendrecv(&numbered(number), after, tag, &mut items, before, tag)?;
            assert!(items == numbered(number));
        }
        Ok(())
    })
    .map(drop)
}

/// A receive that sizes its own buffer must take the very message that it measured.
fn threads_share_one_stream_of_messages(world: &Comm) -> Result<()> {
    const EACH: u32 = 100;
    if world.rank() != 0 {
        let first = |index| ((world.rank() - 1) * THREADS + index) as u32 * EACH;
        return on_threads(|index| {
            (first(index)..first(index) + EACH).try_for_each(|n| world.send(&numbered(n), 0, 1))
        })
        .map(drop);
    }
    let take = |index| {
        let (items, _) = match index {
            0 => world.mprobe(ANY_SOURCE, 1)?.recv_vec::<u32>()?,
            _ => world.recv_vec(ANY_SOURCE, 1)?,
        };
        assert!(items == numbered(items[0]));
        Ok(items[0])
    };
    let share = (world.size() as u32 - 1) * EACH;
    let mut numbers =
        on_threads(|index| (0..share).map(|_| take(index)).collect::<Result<Vec<_>>>())?.concat();
    numbers.sort_unstable();
    assert!(numbers.into_iter().eq(0..share * THREADS as u32));
    Ok(())
}

fn a_thread_wakes_another_that_waits_on_the_same_rank(world: &Comm) -> Result<()> {
    let me = world.rank();
    thread::scope(|threads| {
        threads.spawn(|| {
            // The pause only makes it likely that the waiter is asleep by then.
            thread::sleep(std::time::Duration::from_millis(10));
            world.ssend(&[7u8], me, 1).unwrap();
        });
        assert_eq!(world.recv_vec::<u8>(me, 1)?.0, [7]);
        Ok(())
    })
}

fn a_request_finishes_on_another_thread(world: &Comm) -> Result<()> {
    let (before, after) = neighbours(world);
    let receive = world.irecv(vec![0u8; LARGE], before, 1)?;
    let waiter = thread::spawn(move || receive.wait());
    world.send(&pattern(LARGE, 1), after, 1)?;
    assert_pattern(&waiter.join().unwrap()?.0, LARGE, 1);
    Ok(())
}

/// The pauses fall before, in and after the time for which a blocking receive polls without being posted.
fn a_long_wait_takes_only_its_own_message(world: &Comm) -> Result<()> {
    let rounds =
        || (0..6u32).flat_map(|millis| [0, 7].map(|number| (millis, 50 * millis + number)));
    let sender = |peer| {
        rounds().try_for_each(|(millis, number)| {
            thread::sleep(std::time::Duration::from_millis(millis.into()));
            if millis % 2 == 1 {
                world.send(&[number], peer, 2)?;
            }
            world.send(&numbered(number), peer, 1)
        })
    };
    let receiver = |peer| {
        rounds().try_for_each(|(millis, number)| {
            let mut items = vec![0u32; LARGE / 4];
            let status = world.recv(&mut items, peer, 1)?;
            assert!(items[..status.count::<u32>()] == numbered(number));
            if millis % 2 == 1 {
                assert_eq!(world.recv_vec::<u32>(peer, 2)?.0, [number]);
            }
            Ok(())
        })
    };
    pairs(world, sender, receiver)
}
