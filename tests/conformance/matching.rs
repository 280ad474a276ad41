//! Which receive gets which message.

use rankwire::{ANY_SOURCE, ANY_TAG, Comm, Result};

use crate::suite::*;

suite! { messages_match_in_order:
    tags_select_among_waiting_messages,
    sources_select_among_waiting_messages,
    wildcards_keep_each_senders_order_across_protocols,
    a_wildcard_receive_takes_the_oldest_arrival,
    receives_match_in_the_order_posted,
    a_small_message_passes_a_large_one_that_nobody_wants_yet,
    communicators_keep_their_messages_apart,
    ranks_are_those_of_the_communicator,
    a_probe_describes_a_message_and_leaves_it,
    a_matched_probe_takes_its_message_out_of_the_queue,
}

/// Eager and rendezvous messages in no regular order.
fn mixed_len(number: usize) -> usize {
    [8, LARGE, 0, EAGER, EAGER + 1, 1000, 1][number * number % 13 % 7]
}

fn tags_select_among_waiting_messages(world: &Comm) -> Result<()> {
    let (before, after) = neighbours(world);
    let tags = || (0..500).chain([i32::MAX]);
    for tag in tags() {
        world.send(&[tag], after, tag)?;
    }
    for tag in tags().rev() {
        let (got, status) =
            world.recv_vec::<i32>(if tag % 2 == 0 { before } else { ANY_SOURCE }, tag)?;
        assert_eq!((got, status.source(), status.tag()), (vec![tag], before, tag));
    }
    Ok(())
}

fn sources_select_among_waiting_messages(world: &Comm) -> Result<()> {
    for dest in 0..world.size() {
        world.send(&[world.rank() as u64], dest, 1)?;
    }
    world.barrier()?;
    for source in (0..world.size()).rev() {
        assert_eq!(world.recv_vec::<u64>(source, ANY_TAG)?.0, [source as u64]);
    }
    Ok(())
}

fn wildcards_keep_each_senders_order_across_protocols(world: &Comm) -> Result<()> {
    const EACH: usize = 40;
    for posted_first in [false, true] {
        let post = || world.irecv(vec![0u8; LARGE], ANY_SOURCE, ANY_TAG);
        let early = if posted_first && world.rank() == 0 { EACH * world.size() } else { 0 };
        let mut posted = (0..early).map(|_| post()).collect::<Result<Vec<_>>>()?.into_iter();
        world.barrier()?;
        let send = |number| world.isend(pattern(mixed_len(number), number), 0, (number % 3) as i32);
        let sends = (0..EACH).map(send).collect::<Result<Vec<_>>>()?;
        if world.rank() == 0 {
            let mut next = vec![0; world.size()];
            for _ in 0..EACH * world.size() {
                let (bytes, status) = posted.next().map_or_else(post, Ok)?.wait()?;
                let number = &mut next[status.source()];
                assert_eq!(status.tag(), (*number % 3) as i32);
                assert_pattern(&bytes[..status.bytes()], mixed_len(*number), *number);
                *number += 1;
            }
        }
        sends.into_iter().try_for_each(|send| send.wait().map(drop))?;
        world.barrier()?;
    }
    Ok(())
}

fn a_wildcard_receive_takes_the_oldest_arrival(world: &Comm) -> Result<()> {
    let order = [2, 1, 2, 1, 1];
    for (tag, source) in (0..).zip(order) {
        if world.rank() == source {
            world.send(&[0u8], 0, tag)?;
        } else if world.rank() == 0 {
            world.probe(source, tag)?;
        }
        world.barrier()?;
    }
    for (tag, source) in (0..).zip(order).filter(|_| world.rank() == 0) {
        let status = world.recv(&mut [0u8], ANY_SOURCE, ANY_TAG)?;
        assert_eq!((status.source(), status.tag()), (source, tag));
    }
    Ok(())
}

fn receives_match_in_the_order_posted(world: &Comm) -> Result<()> {
    let (before, after) = neighbours(world);
    let forms = [(before, 1), (ANY_SOURCE, ANY_TAG), (before, ANY_TAG), (ANY_SOURCE, 1)];
    let post = |number: usize| {
        let (source, tag) = forms[number * number % 7 % 4];
        world.irecv(vec![0u8; LARGE], source, tag)
    };
    let receives = (0..28).map(post).collect::<Result<Vec<_>>>()?;
    world.barrier()?;
    for number in 0..receives.len() {
        world.send(&pattern(mixed_len(number), number), after, 1)?;
    }
    for (number, receive) in receives.into_iter().enumerate().rev() {
        let (bytes, status) = receive.wait()?;
        assert_pattern(&bytes[..status.bytes()], mixed_len(number), number);
    }
    Ok(())
}

fn a_small_message_passes_a_large_one_that_nobody_wants_yet(world: &Comm) -> Result<()> {
    let (before, after) = neighbours(world);
    let large = world.isend(pattern(LARGE, 1), after, 1)?;
    world.sendrecv(&[1u8], after, 2, &mut [0u8], before, 2)?;
    assert_pattern(&world.recv_vec(before, 1)?.0, LARGE, 1);
    large.wait().map(drop)
}

fn communicators_keep_their_messages_apart(world: &Comm) -> Result<()> {
    let (before, after) = neighbours(world);
    let twin = world.dup()?;
    let on_world = world.irecv(vec![0u8], ANY_SOURCE, ANY_TAG)?;
    twin.sendrecv(&[1u8], after, 1, &mut [0u8], before, 1)?;
    let is_taken = on_world.test();
    assert!(!is_taken, "a receive took a message of another communicator, or of a collective");
    world.barrier()?;
    world.send(&[2u8], after, 1)?;
    assert_eq!(on_world.wait()?.0, [2]);
    Ok(())
}

fn ranks_are_those_of_the_communicator(world: &Comm) -> Result<()> {
    let reversed = world.split(Some(0), -(world.rank() as i64))?.unwrap();
    let (before, after) = neighbours(&reversed);
    reversed.send(&[world.rank() as u64], after, 1)?;
    assert_eq!(reversed.probe(ANY_SOURCE, 1)?.source(), before);
    let (got, status) = reversed.recv_vec::<u64>(ANY_SOURCE, 1)?;
    assert_eq!((got, status.source()), (vec![(world.size() - 1 - before) as u64], before));
    Ok(())
}

fn a_probe_describes_a_message_and_leaves_it(world: &Comm) -> Result<()> {
    let (before, after) = neighbours(world);
    for count in [0, 5, LARGE] {
        let send = world.isend(vec![9i16; count], after, 3)?;
        let polled = poll(|| world.iprobe(before, ANY_TAG));
        for status in [polled, world.probe(ANY_SOURCE, 3)?, world.probe(before, 3)?] {
            assert_eq!((status.source(), status.tag(), status.count::<i16>()), (before, 3, count));
        }
        assert!(world.iprobe(before, 4)?.is_none() && world.iprobe(after, 3)?.is_none());
        assert!(world.recv_vec::<i16>(before, 3)?.0 == send.wait()?);
    }
    Ok(())
}

fn a_matched_probe_takes_its_message_out_of_the_queue(world: &Comm) -> Result<()> {
    let (before, after) = neighbours(world);
    for len in [8, LARGE] {
        let send = |salt| world.isend(pattern(len, salt), after, 1);
        let sends = (0..4).map(send).collect::<Result<Vec<_>>>()?;
        let (first, second) =
            (world.mprobe(ANY_SOURCE, 1)?, poll(|| world.improbe(before, ANY_TAG)));
        let third = world.mprobe(before, 1)?;
        assert_eq!((first.status().source(), first.status().bytes()), (before, len));
        assert_pattern(&world.recv_vec(before, 1)?.0, len, 3);
        assert_pattern(&third.irecv(vec![0u8; len])?.wait()?.0, len, 2);
        assert_pattern(&second.recv_vec()?.0, len, 1);
        let mut bytes = vec![0u8; len];
        first.recv(&mut bytes)?;
        assert_pattern(&bytes, len, 0);
        sends.into_iter().try_for_each(|send| send.wait().map(drop))?;
    }
    assert!(world.improbe(ANY_SOURCE, ANY_TAG)?.is_none());
    Ok(())
}
