//! Scopes, drops and progress: what becomes of a transfer that nobody is waiting for.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::PathBuf;

use rankwire::{ANY_SOURCE, Comm, ErrorKind, Result};

use crate::suite::*;
use crate::support::{assert_error, wait_until};

suite! { transfers_outlive_their_calls_safely:
    a_scope_waits_for_its_requests,
    a_scope_reports_a_failure_that_nobody_waited_for,
    a_scope_left_early_cancels_receives_and_copies_sends,
    a_scope_left_during_a_transfer_never_writes_again,
    a_dropped_or_forgotten_send_continues,
    a_dropped_receive_is_cancelled,
    a_receive_dropped_after_its_match_lets_the_sender_finish,
    a_receive_advances_while_its_rank_is_outside_the_library,
    a_receiver_that_leaves_a_stream_to_compute_holds_up_no_sender,
    sends_advance_while_their_rank_is_outside_the_library,
}

/// More than rings, pools and windows hold together, so it cannot pass without both sides' work.
const HUGE: usize = 12 << 20;

fn a_scope_waits_for_its_requests(world: &Comm) -> Result<()> {
    let (before, after) = neighbours(world);
    let (outgoing, mut incoming) = (pattern(LARGE + 8, 1), vec![0u8; LARGE + 8]);
    let (small, large) = incoming.split_at_mut(8);
    let first_status = world.scope(|scope| {
        let first = scope.irecv(small, before, 1)?;
        // Even this does not let the borrow end early.
        std::mem::forget(scope.irecv(large, before, 1)?);
        _ = scope.isend(&outgoing[..8], after, 1)?;
        _ = scope.isend(&outgoing[8..], after, 1)?;
        Ok(first.wait()?.1)
    })?;
    assert_eq!((first_status.source(), first_status.bytes()), (before, 8));
    assert_pattern(&incoming, LARGE + 8, 1);
    Ok(())
}

fn a_scope_reports_a_failure_that_nobody_waited_for(world: &Comm) -> Result<()> {
    let (before, after) = neighbours(world);
    let mut cramped = [0u8];
    world.send(&[1u8, 2], after, 1)?;
    let outcome = world.scope(|scope| scope.irecv(&mut cramped, before, 1).map(drop));
    assert_error(outcome, ErrorKind::Truncated, &[]);
    Ok(())
}

fn a_scope_left_early_cancels_receives_and_copies_sends(world: &Comm) -> Result<()> {
    let (before, after) = neighbours(world);
    for by_panic in [false, true] {
        let (mut outgoing, mut incoming) = (pattern(LARGE, 1), [0u8]);
        let left = catch_unwind(AssertUnwindSafe(|| {
            world.scope(|scope| {
                _ = scope.irecv(&mut incoming, ANY_SOURCE, 2)?;
                _ = scope.isend(&outgoing, after, 1)?;
                if by_panic { resume_unwind(Box::new(())) } else { world.send(&[0u8], 99, 1) }
            })
        }));
        let kind = left.ok().map(|result| result.unwrap_err().kind());
        assert_eq!(kind, (!by_panic).then_some(ErrorKind::InvalidRank));
        outgoing.fill(0);
        world.barrier()?;
        assert_pattern(&world.recv_vec(before, 1)?.0, LARGE, 1);
        world.send(&[7u8], after, 2)?;
        assert_eq!((world.recv_vec::<u8>(before, 2)?.0, incoming), (vec![7], [0]));
        world.barrier()?;
    }
    Ok(())
}

fn a_scope_left_during_a_transfer_never_writes_again(world: &Comm) -> Result<()> {
    let sender = |peer| {
        world.send(&pattern(HUGE, 1), peer, 1)?;
        give_turn(world, peer)
    };
    let receiver = |peer| {
        let mut incoming = vec![0u8; HUGE];
        world.probe(peer, 1)?;
        let left = world.scope(|scope| {
            scope.irecv(&mut incoming, peer, 1).and_then(|_| world.send(&[0u8], 99, 1))
        });
        assert_error(left, ErrorKind::InvalidRank, &[]);
        let as_left = incoming.clone();
        await_turn(world, peer)?;
        assert!(incoming == as_left, "the buffer changed after its scope had ended");
        Ok(())
    };
    pairs(world, sender, receiver)
}

fn a_dropped_or_forgotten_send_continues(world: &Comm) -> Result<()> {
    let (before, after) = neighbours(world);
    drop(world.issend(pattern(8, 1), after, 1)?);
    drop(world.isend(pattern(LARGE, 2), after, 1)?);
    std::mem::forget(world.isend(pattern(LARGE, 3), after, 1)?);
    // Memory that was freed too early would now be used again.
    let scribble = std::hint::black_box(vec![0xEE_u8; LARGE]);
    world.barrier()?;
    for (len, salt) in [(8, 1), (LARGE, 2), (LARGE, 3)] {
        assert_pattern(&world.recv_vec(before, 1)?.0, len, salt);
    }
    drop(scribble);
    Ok(())
}

fn a_dropped_receive_is_cancelled(world: &Comm) -> Result<()> {
    let (before, after) = neighbours(world);
    drop(world.irecv(vec![0u8], before, 1)?);
    drop(world.irecv_object::<u8>(ANY_SOURCE, 1)?);
    let mut set = rankwire::RequestSet::new();
    set.insert((), world.irecv(vec![0u8], before, 1)?);
    drop(set);
    world.barrier()?;
    world.send(&[7u8], after, 1)?;
    assert_eq!(world.recv_vec::<u8>(before, 1)?.0, [7]);
    Ok(())
}

fn a_receive_dropped_after_its_match_lets_the_sender_finish(world: &Comm) -> Result<()> {
    let sender = |peer| (1..=3).try_for_each(|salt| world.send(&pattern(LARGE, salt), peer, 1));
    let receiver = |peer| {
        world.probe(peer, 1)?;
        drop(world.irecv(vec![0u8; LARGE], peer, 1)?);
        drop(world.mprobe(peer, 1)?);
        assert_pattern(&world.recv_vec(peer, 1)?.0, LARGE, 3);
        Ok(())
    };
    pairs(world, sender, receiver)
}

/// Runs `check` with the name of a file, by which one rank can signal another without the library.
fn with_signal(
    world: &Comm,
    check: impl FnOnce(&dyn Fn(usize) -> PathBuf) -> Result<()>,
) -> Result<()> {
    let folder = (world.rank() == 0).then(tempfile::tempdir).transpose()?;
    let path: PathBuf =
        world.bcast_object(folder.as_ref().map(|folder| folder.path().to_owned()).as_ref(), 0)?;
    check(&|peer| path.join(world.rank().max(peer).to_string()))
}

fn a_receive_advances_while_its_rank_is_outside_the_library(world: &Comm) -> Result<()> {
    with_signal(world, |signal| {
        let sender = |peer| {
            await_turn(world, peer)?;
            world.ssend(&[7u8], peer, 1)?;
            world.send(&pattern(HUGE, 1), peer, 1)?;
            Ok(std::fs::write(signal(peer), "")?)
        };
        let receiver = |peer| {
            let (small, huge) =
                (world.irecv(vec![0u8], peer, 1)?, world.irecv(vec![0u8; HUGE], peer, 1)?);
            give_turn(world, peer)?;
            wait_until("the sender has finished", || signal(peer).exists());
            assert_eq!(small.wait()?.0, [7]);
            assert_pattern(&huge.wait()?.0, HUGE, 1);
            Ok(())
        };
        pairs(world, sender, receiver)
    })
}

fn a_receiver_that_leaves_a_stream_to_compute_holds_up_no_sender(world: &Comm) -> Result<()> {
    // Many times what a ring holds, and within the budget.
    const MESSAGES: u32 = 500;
    with_signal(world, |signal| {
        let sender = |peer| {
            (0..MESSAGES).try_for_each(|number| world.send(&[number; 1000], peer, 1))?;
            Ok(std::fs::write(signal(peer), "")?)
        };
        let receiver = |peer| {
            let mut message = [0u32; 1000];
            for number in 0..MESSAGES {
                if number == MESSAGES / 10 {
                    wait_until("the sender has finished", || signal(peer).exists());
                }
                world.recv(&mut message, peer, 1)?;
                assert_eq!(message, [number; 1000]);
            }
            Ok(())
        };
        pairs(world, sender, receiver)
    })
}

fn sends_advance_while_their_rank_is_outside_the_library(world: &Comm) -> Result<()> {
    let lens = || std::iter::repeat_n(30_000, 200).chain([HUGE]);
    with_signal(world, |signal| {
        let sender = |peer| {
            let send = |len| world.isend(pattern(len, 1), peer, 1);
            let sends = lens().map(send).collect::<Result<Vec<_>>>()?;
            wait_until("the receiver has finished", || signal(peer).exists());
            sends.into_iter().try_for_each(|send| send.wait().map(drop))
        };
        let receiver = |peer| {
            for len in lens() {
                assert_pattern(&world.recv_vec(peer, 1)?.0, len, 1);
            }
            Ok(std::fs::write(signal(peer), "")?)
        };
        pairs(world, sender, receiver)
    })
}
