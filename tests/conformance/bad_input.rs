//! A wrong call is an error that names its cause, and the messages after it still arrive.

use rankwire::ErrorKind::{InvalidCount, InvalidRank, InvalidTag, Truncated, TypeMismatch};
use rankwire::{ANY_SOURCE, ANY_TAG, Comm, Layout, Result};

use crate::suite::*;
use crate::support::assert_error;

suite! { wrong_calls_name_their_cause:
    a_rank_out_of_range_is_refused,
    a_negative_tag_is_refused,
    a_sendrecv_with_one_bad_half_does_neither,
    a_layout_that_leaves_its_buffer_is_refused,
    a_long_message_writes_nothing_past_its_buffer,
    one_primitive_is_not_received_as_another,
    bytes_and_compound_types_match_what_they_divide,
}

fn a_rank_out_of_range_is_refused(world: &Comm) -> Result<()> {
    // The last would be rank 1 if it were cut to 32 bits.
    for rank in [world.size(), 1 << 20, (1 << 32) + 1] {
        for result in [
            world.send(&[0u8], rank, 1),
            world.ssend(&[0u8], rank, 1),
            world.bsend(&[0u8], rank, 1),
            world.isend(vec![0u8], rank, 1).map(drop),
            world.send_object(&0, rank, 1),
            world.recv(&mut [0u8], rank, 1).map(drop),
            world.irecv(vec![0u8], rank, 1).map(drop),
            world.recv_object::<u8>(rank, 1).map(drop),
            world.probe(rank, 1).map(drop),
            world.improbe(rank, 1).map(drop),
        ] {
            assert_error(result, InvalidRank, &[&rank.to_string(), &world.size().to_string()]);
        }
    }
    assert_error(world.send(&[0u8], ANY_SOURCE, 1), InvalidRank, &["ANY_SOURCE"]);
    Ok(())
}

fn a_negative_tag_is_refused(world: &Comm) -> Result<()> {
    assert_error(world.send(&[0u8], 0, -77), InvalidTag, &["-77"]);
    assert_error(world.recv(&mut [0u8], 0, -77), InvalidTag, &["-77"]);
    assert_error(world.iprobe(0, -77), InvalidTag, &["-77"]);
    assert_error(world.isend(vec![0u8], 0, ANY_TAG), InvalidTag, &["ANY_TAG"]);
    Ok(())
}

fn a_sendrecv_with_one_bad_half_does_neither(world: &Comm) -> Result<()> {
    let (before, after) = neighbours(world);
    world.send(&[5u8], after, 1)?;
    world.probe(before, 1)?;
    assert_error(world.sendrecv(&[0u8], after, 1, &mut [0u8], 99, 1), InvalidRank, &["99"]);
    assert_error(world.sendrecv(&[0u8], 99, 1, &mut [0u8], before, 1), InvalidRank, &["99"]);
    assert!(world.iprobe(before, 1)?.is_some(), "a call that failed took a message");
    assert_eq!(world.recv_vec::<u8>(before, 1)?.0, [5]);
    Ok(())
}

fn a_layout_that_leaves_its_buffer_is_refused(world: &Comm) -> Result<()> {
    for stride in [4, -1] {
        let layout = Layout::strided(2, 1, stride, &Layout::of::<u32>())?;
        assert_error(world.send_layout(&[0u32; 4], &layout, 0, 1), InvalidCount, &[]);
        assert_error(world.recv_layout(&mut [0u32; 4], &layout, 0, 1), InvalidCount, &[]);
    }
    Ok(())
}

fn a_long_message_writes_nothing_past_its_buffer(world: &Comm) -> Result<()> {
    let (before, after) = neighbours(world);
    for (len, room) in
        [(1, 0), (100, 99), (EAGER, 70_000), (LARGE, 0), (LARGE, 10), (LARGE, LARGE - 1)]
    {
        for posted_first in [false, true] {
            let mut memory = vec![0xEE_u8; len + 64];
            let send = || world.isend(pattern(len, 1), after, 37);
            let (result, sent);
            if posted_first {
                let mut started = None;
                result = world.scope(|scope| {
                    let receive = scope.irecv(&mut memory[..room], before, 37)?;
                    world.barrier()?;
                    started = Some(send()?);
                    Ok(receive.wait()?.1)
                });
                sent = started.unwrap();
            } else {
                sent = send()?;
                world.probe(before, 37)?;
                result = world.recv(&mut memory[..room], before, 37);
            }
            let (sender, sent_len) = (format!("rank {before}"), len.to_string());
            assert_error(result, Truncated, &[&sender, "37", &sent_len, &room.to_string()]);
            let is_intact = memory[room..] == vec![0xEE; len + 64 - room];
            assert!(is_intact, "{len} bytes overran a buffer of {room}");
            sent.wait()?;

            let mut later = vec![0u8; len];
            world.sendrecv(&pattern(len, 2), after, 37, &mut later, before, 37)?;
            assert_pattern(&later, len, 2);
        }
    }
    Ok(())
}

fn one_primitive_is_not_received_as_another(world: &Comm) -> Result<()> {
    let (before, after) = neighbours(world);
    for count in [1, LARGE] {
        let posted = world.irecv(vec![0i64; count], before, 1)?;
        world.barrier()?;
        let send = |_| world.isend(vec![1.5f64; count], after, 1);
        let sends = (0..4).map(send).collect::<Result<Vec<_>>>()?;
        assert_error(posted.wait(), TypeMismatch, &["f64", "i64", &format!("rank {before}")]);
        let mut untouched = vec![0f32; 2 * count];
        assert_error(world.recv(&mut untouched, before, 1), TypeMismatch, &["f64", "f32"]);
        assert!(bytemuck::cast_slice::<f32, u8>(&untouched) == vec![0; 8 * count]);
        assert_error(world.recv_vec::<u64>(before, 1), TypeMismatch, &["f64", "u64"]);
        assert_eq!(world.recv_vec::<f64>(before, 1)?.0[count - 1], 1.5);
        sends.into_iter().try_for_each(|send| send.wait().map(drop))?;
    }
    Ok(())
}

fn bytes_and_compound_types_match_what_they_divide(world: &Comm) -> Result<()> {
    let (before, after) = neighbours(world);
    let mut bytes = [0u8; 16];
    world.sendrecv(&[1.0f64, 2.0], after, 1, &mut bytes, before, 1)?;
    let mut pair = [[0.0f64; 2]];
    world.sendrecv(&bytes, after, 1, &mut pair, before, 1)?;
    let mut numbers = [0.0f64; 2];
    world.sendrecv(&pair, after, 1, &mut numbers, before, 1)?;
    assert_eq!(numbers, [1.0, 2.0]);

    let ragged = world.sendrecv(&bytes[..11], after, 1, &mut numbers, before, 1);
    assert_error(ragged, TypeMismatch, &["11"]);
    world.send(&[1.0f64; 3], after, 1)?;
    assert_error(world.recv_vec::<[f64; 2]>(before, 1), TypeMismatch, &["24"]);
    Ok(())
}
