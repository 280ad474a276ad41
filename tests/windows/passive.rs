//! Accesses and locks need nothing of an application that is busy. Files tell the ranks of each other's steps, so
//! the busy rank makes no call meanwhile.

use std::path::{Path, PathBuf};
use std::time::Duration;

use rankwire::{Comm, Result, op};
use rankwire_engine::{LockKind, RecvBuf, SendBuf};
use tempfile::TempDir;

use crate::raw::{CALL, Memory, RawWindow};
use crate::suite::{LARGE, assert_pattern, await_turn, give_turn, passes_both_ways, pattern};
use crate::support::{engine_program, program, wait_until};

/// A folder that lasts while rank 0 keeps the first value.
fn common_folder(world: &Comm) -> Result<(TempDir, PathBuf)> {
    let folder = tempfile::tempdir()?;
    let path = world.allgather_object(&folder.path().to_owned())?.swap_remove(0);
    Ok((folder, path))
}

fn await_file(path: &Path, computes: bool) {
    while computes && !path.exists() {
        std::hint::spin_loop();
    }
    wait_until("another rank has made a file", || path.exists());
}

/// Rank 1 writes under a lock for which rank 2 waits, and rank 2 reads what it wrote.
fn write_then_read(world: &Comm, window: &RawWindow) -> Result<()> {
    let start = window.at(0, 0, 0).displacement;
    if world.rank() == 1 {
        window.lock(0, LockKind::Exclusive, false, CALL)?;
        give_turn(world, 2)?;
        await_turn(world, 2)?;
        // The outcome does not depend on this, which lets the other request reach the queue.
        std::thread::sleep(Duration::from_millis(5));
        window.put_now(SendBuf::of(&pattern(LARGE, 1)), 0, start, CALL)?;
    } else {
        await_turn(world, 1)?;
        give_turn(world, 1)?;
        window.lock(0, LockKind::Shared, false, CALL)?;
        let mut seen = vec![0u8; LARGE];
        window.get_now(RecvBuf::of(&mut seen), 0, start, CALL)?;
        assert_pattern(&seen, LARGE, 1);
    }
    Ok(window.unlock(0, CALL)?)
}

#[test]
fn accesses_and_a_contended_lock_complete_while_the_target_computes_or_sleeps() {
    let ranks = engine_program(|world, raw| {
        let (_folder, shared) = common_folder(&world)?;
        for (memory, computes) in Memory::ALL.into_iter().flat_map(|it| [(it, true), (it, false)]) {
            let window = RawWindow::new(&raw, memory, &vec![0; LARGE], 1)?;
            let step_of = |rank: usize| shared.join(format!("{memory:?}-{computes}-{rank}"));
            if world.rank() == 0 {
                std::fs::write(step_of(0), "")?;
                (1..3).for_each(|origin| await_file(&step_of(origin), computes));
                assert_pattern(&window.own_part(), LARGE, 1);
            } else {
                await_file(&step_of(0), false);
                write_then_read(&world, &window)?;
                std::fs::write(step_of(world.rank()), "")?;
            }
            window.free(CALL)?;
        }
        Ok(())
    });
    passes_both_ways(&ranks);
}

#[test]
fn dropped_requests_and_a_dropped_lock_take_effect_while_their_origin_sleeps() {
    let ranks = program(|world| {
        let ((_folder, shared), window) = (common_folder(&world)?, world.window::<u8>(LARGE)?);
        for origin in 1..3 {
            let seen = shared.join(format!("seen-{origin}"));
            if world.rank() == origin {
                let lock = window.lock(0)?;
                give_turn(&world, 0)?;
                drop(window.iget(vec![0; LARGE - 1], 0, 1)?);
                for _ in 0..100 {
                    drop(window.iaccumulate(&[1], 0, 0, op::Sum)?);
                }
                drop(lock);
                await_file(&seen, false);
            } else if world.rank() == 0 {
                await_turn(&world, origin)?;
                let _lock = window.lock(0)?;
                assert_eq!(window.swap(0, 0, 0)?, 100);
                std::fs::write(seen, "")?;
            }
            world.barrier()?;
        }
        Ok(())
    });
    passes_both_ways(&ranks);
}
