//! Transfers that advance on a worker thread.

use rankwire::{ErrorKind, File, Pending, waitany};

use crate::support::{Placement, wait_until};
use crate::{contents, deal, file_program};

#[test]
fn file_requests_and_messages_share_a_waitany() {
    file_program(|world, path| {
        let file = File::create(&world, path)?;
        let receive = world.irecv(vec![0u8], world.rank(), 0)?;
        let write = file.iwrite_at(vec![world.rank() as u32; 2], 8 * world.rank() as u64)?;
        assert_eq!(waitany(&[&receive as &dyn Pending, &write])?, Some(1));
        assert_eq!(write.wait()?, [world.rank() as u32; 2]);
        world.barrier()?;
        assert_eq!(file.iread(vec![9u32; 5])?.wait()?, (vec![0, 0, 1, 1, 9], 4));
        file.close()
    })
    .passes_everywhere(2);
}

#[test]
fn collective_transfers_advance_in_order_while_the_ranks_compute() {
    file_program(|world, path| {
        let file = File::create(&world, path)?;
        deal(&file, 0, 1)?;
        let letter = |first: u8| vec![first + world.rank() as u8; 2];
        let writes = [file.iwrite_all(letter(b'a'))?, file.iwrite_all(letter(b'A'))?];
        wait_until("both writes are in the file", || {
            std::fs::read(path).unwrap() == b"abcabcABCABC"
        });
        let read = file.iread_at_all(vec![0u8; 2], 2)?;
        // A blocking call takes its turn behind those that were started.
        file.write_at_all(&letter(b'x'), 2)?;
        assert_eq!(read.wait()?, (letter(b'A'), 2));
        writes.into_iter().try_for_each(|write| write.wait().map(drop))?;
        assert_eq!(contents(&world, path)?, b"abcabcxyzxyz");
        file.close()
    })
    .passes_everywhere(3);
}

#[test]
fn a_ranks_own_transfer_does_not_wait_behind_a_collective_one() {
    file_program(|world, path| {
        let file = File::create(&world, path)?;
        if world.rank() == 1 {
            world.recv(&mut [0u8], 0, 0)?;
        }
        let ordered = file.iwrite_ordered(vec![b'0' + world.rank() as u8])?;
        if world.rank() == 0 {
            file.iwrite_at(b"!".to_vec(), 2)?.wait()?;
            world.send(&[0u8], 1, 0)?;
        }
        ordered.wait()?;
        assert_eq!(contents(&world, path)?, b"01!");
        file.close()
    })
    .passes(2, Placement::Threads);
}

#[test]
fn dropped_writes_reach_the_file_in_the_order_started() {
    file_program(|world, path| {
        let file = File::create(&world, path)?;
        for n in 0..200u8 {
            drop(file.iwrite_shared(vec![n])?);
        }
        drop(file);
        assert!(std::fs::read(path)?.into_iter().eq(0..200));
        Ok(())
    })
    .passes(1, Placement::Threads);
}

#[test]
fn a_collective_transfer_that_one_rank_never_starts_is_a_reported_deadlock() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("data");
    let outcome = crate::support::within_deadline(move || {
        rankwire::local(2, |world| {
            let file = File::create(&world, &path)?;
            if world.rank() == 0 {
                file.iwrite_all(vec![0u8])?.wait().map(drop)
            } else {
                world.recv(&mut [0u8], 0, 0).map(drop)
            }
        })
    });
    crate::support::assert_error(outcome, ErrorKind::Deadlock, &["iwrite_all"]);
}

#[test]
fn closing_a_file_ends_its_threads() {
    file_program(|world, path| {
        let threads = || std::fs::read_dir("/proc/self/task").map(Iterator::count);
        let before = threads()?;
        for _ in 0..100 {
            let file = File::create(&world, path)?;
            file.iwrite(vec![1u8])?.wait()?;
            file.iwrite_all(vec![2u8])?.wait()?;
            file.close()?;
            // The kernel lists a thread for a moment after it has been joined.
            assert!(threads()? < before + 10);
        }
        Ok(())
    })
    .passes(1, Placement::Nodes(1));
}
