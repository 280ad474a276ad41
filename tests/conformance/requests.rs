//! Waiting for, testing and cancelling requests, alone and in groups.

use std::time::{Duration, Instant};

use rankwire::{ANY_SOURCE, Comm, ErrorKind, Pending, Request, RequestSet, Result, Status, Waited};

use crate::suite::*;
use crate::support::{DEADLINE, assert_error};

suite! { requests_complete_once_and_in_order:
    testing_alone_completes_a_transfer,
    a_wait_that_times_out_gives_the_request_back,
    a_cancelled_receive_takes_no_message,
    a_receive_that_has_matched_is_not_cancelled,
    a_cancelled_send_arrives_whole_or_not_at_all,
    an_offered_send_is_cancelled_unless_a_probe_has_claimed_it,
    waitany_serves_in_completion_order,
    waitany_takes_mixed_types,
    waitsome_and_waitall_report_what_is_complete,
    lists_with_no_request_return_at_once,
    a_request_set_serves_in_completion_order,
    a_request_set_reports_a_failure_under_its_key,
}

const ARRIVAL_ORDER: [usize; 6] = [4, 1, 5, 0, 3, 2];

type Receive = Request<(Vec<u64>, Status)>;

/// One receive a tag, from the rank before this one.
fn post_receives(world: &Comm, count: i32) -> Result<Vec<Option<Receive>>> {
    (0..count).map(|tag| world.irecv(vec![0], neighbours(world).0, tag).map(Some)).collect()
}

fn send_tags(world: &Comm, tags: &[usize]) -> Result<()> {
    tags.iter().try_for_each(|&tag| world.send(&[tag as u64], neighbours(world).1, tag as i32))
}

/// Returns once the messages for these receives have arrived, in this order, and before any later ones.
fn complete(world: &Comm, tags: &[usize]) -> Result<()> {
    let (before, after) = neighbours(world);
    world.barrier()?;
    send_tags(world, tags)?;
    give_turn(world, after)?;
    await_turn(world, before)
}

fn testing_alone_completes_a_transfer(world: &Comm) -> Result<()> {
    let (before, after) = neighbours(world);
    let receive = world.irecv(vec![0u8; LARGE], before, 1)?;
    assert!(!receive.test());
    world.barrier()?;
    let send = world.isend(pattern(LARGE, 1), after, 1)?;
    poll(|| Result::<_>::Ok((receive.test() && send.test()).then_some(())));
    assert_pattern(&receive.wait()?.0, LARGE, 1);
    send.wait().map(drop)
}

fn a_wait_that_times_out_gives_the_request_back(world: &Comm) -> Result<()> {
    let (before, after) = neighbours(world);
    let mut receive = world.irecv(vec![0u8], before, 1)?;
    for limit in [Duration::ZERO, Duration::from_millis(20)] {
        let start = Instant::now();
        let Waited::TimedOut(unfinished) = receive.wait_timeout(limit)? else {
            panic!("nothing was sent")
        };
        assert!(start.elapsed() >= limit);
        receive = unfinished;
    }
    world.barrier()?;
    world.send(&[7u8], after, 1)?;
    world.send(&[8u8], after, 1)?;
    let second = world.irecv(vec![0u8], before, 1)?;
    for (receive, limit, value) in [(receive, DEADLINE, 7), (second, Duration::MAX, 8)] {
        let Waited::Complete(finished) = receive.wait_timeout(limit)? else {
            panic!("the message was sent")
        };
        assert_eq!(finished.0, [value]);
    }
    Ok(())
}

fn a_cancelled_receive_takes_no_message(world: &Comm) -> Result<()> {
    let (before, after) = neighbours(world);
    for source in [before, ANY_SOURCE] {
        let (first, second) =
            (world.irecv(vec![0u8], source, 1)?, world.irecv(vec![0u8], source, 1)?);
        first.cancel();
        first.cancel();
        assert!(first.test());
        world.barrier()?;
        world.send(&[7u8], after, 1)?;
        assert_eq!(second.wait()?.0, [7]);
        assert_error(first.wait(), ErrorKind::Cancelled, &[]);
    }
    Ok(())
}

fn a_receive_that_has_matched_is_not_cancelled(world: &Comm) -> Result<()> {
    let (before, after) = neighbours(world);
    for len in [8, LARGE] {
        let send = world.isend(pattern(len, 1), after, 1)?;
        world.probe(before, 1)?;
        let receive = world.irecv(vec![0u8; len], before, 1)?;
        receive.cancel();
        assert_pattern(&receive.wait()?.0, len, 1);
        send.wait()?;
    }
    Ok(())
}

fn a_cancelled_send_arrives_whole_or_not_at_all(world: &Comm) -> Result<()> {
    let (before, after) = neighbours(world);
    for len in [8, LARGE] {
        let send = world.isend(pattern(len, 1), after, 1)?;
        send.cancel();
        let receive = world.irecv(vec![0u8; len], before, 1)?;
        let sent =
            send.wait().inspect_err(|error| assert_eq!(error.kind(), ErrorKind::Cancelled)).is_ok();
        let mut was_sent = [0u8];
        world.sendrecv(&[u8::from(sent)], after, 2, &mut was_sent, before, 2)?;
        if was_sent == [1] {
            assert_pattern(&receive.wait()?.0, len, 1);
        } else {
            receive.cancel();
            assert_error(receive.wait(), ErrorKind::Cancelled, &[]);
        }
        world.barrier()?;
    }
    Ok(())
}

fn an_offered_send_is_cancelled_unless_a_probe_has_claimed_it(world: &Comm) -> Result<()> {
    let (before, after) = neighbours(world);
    let claimed = world.isend(pattern(LARGE, 1), after, 1)?;
    let message = world.mprobe(before, 1)?;
    world.barrier()?;
    claimed.cancel();
    // More than a peer is asked about at a time.
    let mut sends = vec![world.isend(pattern(LARGE, 2), after, 1)?];
    for peer in [after; 1_100].into_iter().chain([world.rank()]) {
        sends.push(world.issend(vec![], peer, 1)?);
    }
    world.barrier()?;
    sends.iter().for_each(Request::cancel);
    sends.into_iter().for_each(|send| assert_error(send.wait(), ErrorKind::Cancelled, &[]));
    assert_pattern(&message.recv_vec()?.0, LARGE, 1);
    claimed.wait().map(drop)
}

fn waitany_serves_in_completion_order(world: &Comm) -> Result<()> {
    let mut receives = post_receives(world, 6)?;
    assert_eq!(rankwire::testany(&receives)?, None);
    complete(world, &ARRIVAL_ORDER)?;
    for expected in ARRIVAL_ORDER {
        assert_eq!(rankwire::testany(&receives)?, Some(expected));
        assert_eq!(rankwire::waitany(&receives)?, Some(expected));
        assert_eq!(receives[expected].take().unwrap().wait()?.0, [expected as u64]);
    }
    assert_eq!(rankwire::waitany(&receives)?, None);
    Ok(())
}

fn waitany_takes_mixed_types(world: &Comm) -> Result<()> {
    let (before, after) = neighbours(world);
    let (numbers, text) =
        (world.irecv(vec![0.0f32], before, 1)?, world.irecv_object::<String>(before, 2)?);
    let send = world.issend(vec![1.5f32], after, 3)?;
    world.send_object("first", after, 2)?;
    assert_eq!(rankwire::waitany(&[&numbers as &dyn Pending, &send, &text])?, Some(2));
    assert_eq!(text.wait()?.0, "first");
    world.barrier()?;
    let forwarded = world.recv_vec::<f32>(before, 3)?.0;
    assert_eq!(rankwire::waitany(&[&numbers as &dyn Pending, &send])?, Some(1));
    world.barrier()?;
    world.send(&forwarded, after, 1)?;
    assert_eq!(numbers.wait()?.0, send.wait()?);
    Ok(())
}

fn waitsome_and_waitall_report_what_is_complete(world: &Comm) -> Result<()> {
    let receives = post_receives(world, 6)?;
    assert_eq!(rankwire::testsome(&receives)?, []);
    complete(world, &ARRIVAL_ORDER[..3])?;
    assert_eq!(rankwire::waitsome(&receives)?, ARRIVAL_ORDER[..3]);
    assert_eq!(rankwire::testsome(&receives)?, ARRIVAL_ORDER[..3]);
    assert!(!rankwire::testall(&receives)?);
    world.barrier()?;
    send_tags(world, &ARRIVAL_ORDER[3..])?;
    rankwire::waitall(&receives)?;
    assert!(rankwire::testall(&receives)?);
    for (tag, receive) in (0..).zip(receives.into_iter().flatten()) {
        assert_eq!(receive.wait()?.0, [tag]);
    }
    Ok(())
}

fn lists_with_no_request_return_at_once(_: &Comm) -> Result<()> {
    for list in [&[] as &[Option<Receive>], &[None, None]] {
        assert_eq!((rankwire::waitany(list)?, rankwire::waitsome(list)?), (None, vec![]));
        rankwire::waitall(list)?;
        assert!(rankwire::testall(list)?);
    }
    assert!(RequestSet::<u8, ()>::new().wait_next().is_none());
    Ok(())
}

fn a_request_set_serves_in_completion_order(world: &Comm) -> Result<()> {
    let mut set = RequestSet::new();
    let order: Vec<usize> = (0..1000).map(|number| number * 7919 % 1000).collect();
    let receives = post_receives(world, 1000)?;
    // Some are complete before they join the set.
    complete(world, &order[..10])?;
    receives.into_iter().flatten().enumerate().for_each(|(tag, receive)| set.insert(tag, receive));
    complete(world, &order[10..])?;
    assert_eq!(set.len(), 1000);
    let mut served = Vec::new();
    while let Some((tag, received)) = set.wait_next() {
        assert_eq!(received?.0, [tag as u64]);
        served.push(tag);
    }
    assert_eq!(served[10..], order[10..]);
    assert!(served.len() == 1000 && order[..10].iter().all(|tag| served[..10].contains(tag)));
    Ok(())
}

fn a_request_set_reports_a_failure_under_its_key(world: &Comm) -> Result<()> {
    let (before, after) = neighbours(world);
    let mut set = RequestSet::new();
    set.insert("roomy", world.irecv(vec![0u8; 2], before, 2)?.map(|(bytes, _)| bytes));
    set.insert("cramped", world.irecv(vec![0u8; 1], before, 1)?.map(|(bytes, _)| bytes));
    world.barrier()?;
    world.send(&[1u8, 2], after, 1)?;
    world.send(&[3u8, 4], after, 2)?;
    let (first, second) = (set.wait_next().unwrap(), set.wait_next().unwrap());
    assert_eq!((first.0, second.0, second.1?), ("cramped", "roomy", vec![3, 4]));
    assert_error(first.1, ErrorKind::Truncated, &[]);
    Ok(())
}
