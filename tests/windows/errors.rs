//! A wrong access fails at its origin, says where it went, and changes nothing.

use rankwire::{Comm, ErrorKind, Result, op};
use rankwire_engine::ErrorKind::{Epoch, OutOfWindow};
use rankwire_engine::{self as engine, Group, Layout, LockKind, SendBuf, Target};

use crate::contents;
use crate::raw::{CALL, Memory, RawWindow};
use crate::suite::{LARGE, neighbours, suite};
use crate::support::{assert_error, assert_mentions, engine_program};

suite!(
    mistakes_are_refused_and_harm_nothing: every_call_checks_its_bounds,
    a_rank_that_the_window_lacks_is_refused,
    a_part_too_large_for_one_rank_fails_on_all,
);

fn every_call_checks_its_bounds(world: &Comm) -> Result<()> {
    let window = world.window::<u32>(10 + world.rank())?;
    for rank in 0..world.size() {
        let (end, part) = (10 + rank, format!("rank {rank}'s part"));
        let refused = |result, bytes: usize, offset: usize| {
            let place = format!("{bytes} bytes at offset {offset}");
            assert_error(result, ErrorKind::OutOfWindow, &[&part, &place]);
        };
        refused(window.put(&[1, 1], rank, end - 1), 8, end - 1);
        refused(window.get(&mut [0; 2], rank, end - 1), 8, end - 1);
        refused(window.accumulate(&vec![1; LARGE], rank, 0, op::Sum), 4 * LARGE, 0);
        refused(window.fetch_accumulate(&mut [1; 3], rank, end - 2, op::Max), 12, end - 2);
        refused(window.fetch_add(1, rank, end).map(drop), 4, end);
        refused(window.swap(1, rank, end).map(drop), 4, end);
        refused(window.load(rank, end).map(drop), 4, end);
        refused(window.compare_and_swap(0, 1, rank, end).map(drop), 4, end);
        refused(window.iput(vec![1; 2], rank, end - 1).map(drop), 8, end - 1);
        refused(window.iget(vec![0], rank, end).map(drop), 4, end);
        refused(window.iaccumulate(&[1], rank, end, op::Sum).map(drop), 4, end);
        // In bytes, these offsets would wrap around to the part's start or to just before it.
        for offset in [1 << 62, 1 << 63, usize::MAX] {
            assert_error(window.put(&[1], rank, offset), ErrorKind::OutOfWindow, &[&part]);
            assert_error(window.fetch_add(1, rank, offset), ErrorKind::OutOfWindow, &[&part]);
        }
        window.put(&[], rank, end)?;
    }
    window.fence()?;
    assert_eq!(contents(&window, world.rank())?, vec![0; 10 + world.rank()]);
    Ok(())
}

fn a_rank_that_the_window_lacks_is_refused(world: &Comm) -> Result<()> {
    let window = world.window::<u8>(1)?;
    let calls = [window.put(&[1], 3, 0), window.len_at(3).map(drop), window.lock(3).map(drop)];
    calls.into_iter().for_each(|result| assert_error(result, ErrorKind::InvalidRank, &["3"]));
    Ok(())
}

fn a_part_too_large_for_one_rank_fails_on_all(world: &Comm) -> Result<()> {
    for len in [1 << 50, usize::MAX] {
        let window = world.window::<u64>(if world.rank() == 2 { len } else { 1 });
        assert_error(window, ErrorKind::LimitExceeded, &["cannot allocate"]);
    }
    world.window::<u64>(1)?.fence()
}

#[track_caller]
fn assert_refused(result: engine::Result<()>, kind: engine::ErrorKind, phrases: &[&str]) {
    let error = result.expect_err("the call succeeded");
    assert_eq!(error.kind(), kind, "{error}");
    assert_mentions(&error.to_string(), phrases);
}

fn ones(bytes: usize) -> SendBuf<'static> {
    static ONES: [u8; LARGE] = [1; LARGE];
    SendBuf::of(&ONES[..bytes])
}

#[test]
fn an_access_or_a_synchronisation_outside_its_epoch_is_refused() {
    let ranks = engine_program(|world, raw| {
        let (before, next) = neighbours(&world);
        for memory in Memory::ALL {
            let window = RawWindow::new(&raw, memory, &[0; 16], 1)?;
            let put_is_refused = || {
                let result = window.put(ones(8), window.at(next, 0, 8), CALL);
                let phrases = ["8 bytes at offset", &format!("rank {next}'s"), "no epoch"];
                assert_refused(result, Epoch, &phrases);
            };
            put_is_refused();
            assert_refused(window.unlock(next, CALL), Epoch, &["MPI_Win_lock"]);
            assert_refused(window.flush(next, CALL), Epoch, &["MPI_Win_lock"]);
            assert_refused(window.complete(CALL), Epoch, &["MPI_Win_start"]);
            assert_refused(window.wait(CALL), Epoch, &["MPI_Win_post"]);

            window.lock(before, LockKind::Shared, false, CALL)?;
            put_is_refused();
            assert_refused(window.free(CALL), Epoch, &["MPI_Win_unlock"]);
            window.unlock(before, CALL)?;

            window.post(&Group::from_world_ranks([next]), CALL)?;
            window.start(&Group::from_world_ranks([before]), CALL)?;
            put_is_refused();
            window.complete(CALL)?;
            window.wait(CALL)?;

            window.fence(true, CALL)?;
            window.fence(false, CALL)?;
            put_is_refused();
            world.barrier()?;
            assert_eq!(window.own_part(), [0; 16]);
            window.free(CALL)?;
        }
        Ok(())
    });
    ranks.passes_everywhere(3);
}

#[test]
fn an_access_that_is_partly_outside_the_memory_changes_none_of_it() {
    const BYTES: usize = LARGE - 1;
    let ranks = engine_program(|world, raw| {
        let two_blocks = Layout::indexed([(0, 4), (BYTES as isize - 3, 4)], &Layout::of::<u8>())?;
        for memory in Memory::ALL {
            let window = RawWindow::new(&raw, memory, &vec![0; BYTES], 1)?;
            for rank in 0..world.size() {
                let scattered = Target { layout: Some(&two_blocks), ..window.at(rank, 0, 8) };
                for target in [window.at(rank, BYTES - 7, 8), window.at(rank, 0, LARGE), scattered]
                {
                    window.lock(rank, LockKind::Shared, false, CALL)?;
                    let begun = window.put(ones(target.bytes), target, CALL);
                    let completed = window.unlock(rank, CALL);
                    // Only the target knows what is attached to a dynamic window.
                    let (refused, other) = if memory == Memory::Dynamic {
                        (completed, begun)
                    } else {
                        (begun, completed)
                    };
                    other?;
                    let place = format!("{} bytes at offset {}", target.bytes, target.displacement);
                    let phrases = [&place[..], &format!("rank {rank}'s part")];
                    assert_refused(refused, OutOfWindow, &phrases);
                }
            }
            world.barrier()?;
            assert!(window.own_part() == vec![0; BYTES], "{memory:?}");
            window.free(CALL)?;
        }
        Ok(())
    });
    ranks.passes_everywhere(3);
}

#[test]
fn detached_memory_is_out_of_reach() {
    let ranks = engine_program(|world, raw| {
        let (window, (_, next)) =
            (RawWindow::new(&raw, Memory::Dynamic, &[0; 8], 1)?, neighbours(&world));
        window.detach(window.base)?;
        window.fence(true, CALL)?;
        window.put(ones(8), window.at(next, 0, 8), CALL)?;
        assert_refused(window.fence(false, CALL), OutOfWindow, &["not attached"]);
        assert_eq!(window.own_part(), [0; 8]);
        Ok(window.free(CALL)?)
    });
    ranks.passes_everywhere(3);
}
