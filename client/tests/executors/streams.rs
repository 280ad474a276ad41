//! A `RequestSet` as a stream.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;
use std::task::{Context, Poll, Wake, Waker};

use futures_core::FusedStream;
use futures_util::StreamExt;
use rankwire::ErrorKind::{Closed, InvalidArgument, RankLost};
use rankwire::{Comm, LocalJob, RequestSet, Result};

use crate::{passes, run_each};

pub async fn every_rank_hears_from_all(world: &Comm) -> Result<()> {
    let mut set = RequestSet::new();
    for (peer, tag) in (0..world.size()).flat_map(|peer| (0..300).map(move |tag| (peer, tag))) {
        set.insert(Some((peer, tag)), world.irecv_vec::<i32>(peer, tag)?.map(|(values, _)| values));
        set.insert(None, world.issend(vec![tag], peer, tag)?);
    }
    set.insert(None, world.iallreduce(vec![1], |a: i32, b: i32| a + b)?);
    let results = tokio::spawn(set.collect::<Vec<_>>()).await.unwrap();
    assert_eq!(results.len(), 600 * world.size() + 1);
    let mut next_tags = vec![0; world.size()];
    for (key, result) in results {
        let values = result?;
        if let Some((peer, tag)) = key {
            assert_eq!((values[0], next_tags[peer]), (tag, tag));
            next_tags[peer] += 1;
        }
    }
    Ok(())
}

#[test]
fn results_come_in_order_of_completion() {
    passes(3, every_rank_hears_from_all);
}

#[derive(Default)]
struct Counter(AtomicUsize);

impl Wake for Counter {
    fn wake(self: Arc<Self>) {
        self.0.fetch_add(1, SeqCst);
    }
}

/// Asserts that the set is pending, and that `change` wakes its task once and makes an item ready.
#[track_caller]
fn item_after<T>(
    set: &mut RequestSet<i32, T>,
    change: impl FnOnce(&mut RequestSet<i32, T>),
) -> (i32, Result<T>) {
    let counter = Arc::new(Counter::default());
    let waker = Waker::from(counter.clone());
    let context = &mut Context::from_waker(&waker);
    assert!(set.poll_next_unpin(context).is_pending());
    change(set);
    assert_eq!(counter.0.load(SeqCst), 1);
    let Poll::Ready(Some(item)) = set.poll_next_unpin(context) else { panic!("no item is ready") };
    item
}

#[test]
fn a_request_that_is_inserted_while_the_set_is_pending_wakes_its_task() {
    let of_other_job = || rankwire::local(1, |other| Ok(other.isend(vec![7u8], 0, 0)?.map(drop)));
    let results = run_each(LocalJob::new(1), move |world| {
        let receive = |tag| world.irecv(vec![0u8], 0, tag).unwrap().map(drop);
        let send = |tag| world.isend(vec![0u8], 0, tag).unwrap().map(drop);
        let mut set = RequestSet::from_iter((0..10_000).map(|tag| (tag, receive(tag))));
        for tag in (0..10_000).rev().take(5_000) {
            assert_eq!(item_after(&mut set, |_| drop(send(tag))).0, tag);
        }
        assert_eq!(item_after(&mut set, |set| set.insert(-1, send(20_000))).0, -1);
        let late = |set: &mut RequestSet<_, _>| {
            set.insert(-2, receive(20_001));
            drop(send(20_001));
        };
        assert_eq!(item_after(&mut set, late).0, -2);
        let foreign = of_other_job()?.remove(0);
        let error = item_after(&mut set, |set| set.insert(-3, foreign)).1.unwrap_err();
        assert_eq!((error.kind(), error.take_buffer()), (InvalidArgument, Some(vec![7u8])));
        let (_, closed) = item_after(&mut set, |_| world.finalize().unwrap());
        assert_eq!((closed.unwrap_err().kind(), set.len()), (Closed, 4_999));
        Ok(())
    });
    assert!(results[0].is_ok(), "{results:?}");
}

#[test]
fn an_empty_set_ends_the_stream_until_more_is_inserted() {
    passes(1, async |world| {
        let mut set = RequestSet::new();
        for key in 0..2 {
            assert!(set.next().await.is_none() && set.is_terminated());
            set.insert(key, world.ibarrier()?);
            assert!(!set.is_terminated());
            assert_eq!(set.next().await.unwrap().0, key);
        }
        Ok(())
    });
}

#[test]
fn the_requests_that_need_a_finished_rank_fail_and_the_others_go_on() {
    let rank_0 = async |world: &Comm| {
        let mut set = RequestSet::new();
        set.insert("own", world.irecv(vec![0u8], 0, 1)?.map(drop));
        set.insert("early", world.irecv(vec![0u8], 1, 1)?.map(drop));
        set.insert("barrier", world.ibarrier()?);
        world.send(&[0u8], 1, 0)?;
        for late in [false, false, true] {
            set.extend(late.then(|| ("late", world.irecv(vec![0u8], 1, 1).unwrap().map(drop))));
            let (key, result) = set.next().await.unwrap();
            assert!(key != "own" && result.unwrap_err().kind() == RankLost);
        }
        world.send(&[0u8], 0, 1)?;
        set.next().await.unwrap().1
    };
    let results = run_each(LocalJob::new(2), move |world| match world.rank() {
        0 => tokio::runtime::Builder::new_current_thread().build()?.block_on(rank_0(&world)),
        _ => world.recv(&mut [0u8], 0, 0).map(drop),
    });
    assert!(results.iter().all(Result::is_ok), "{results:?}");
}
