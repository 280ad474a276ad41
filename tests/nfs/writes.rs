//! Nodes that write different bytes of one page keep each other's.

use std::collections::BTreeMap;
use std::io::ErrorKind::StorageFull;
use std::os::fd::AsRawFd;
use std::os::unix::fs::FileExt;

use rankwire::{ErrorKind, Layout};

use crate::support::assert_error;
use crate::*;

const BLOCK: usize = 100;

/// Every rank writes `blocks_each` blocks of its letter over an old file, in the way that `write` has.
fn neighbours_survive(blocks_each: usize, write: fn(&File, Vec<u8>) -> Result<()>) {
    let program = nfs_program(|world, path| {
        let expected = dealt(BLOCK, blocks_each);
        fill(world, 0, path, &vec![b'.'; expected.len()])?;
        let file = open_to_update(world, path)?;
        // This puts the old page in each node's cache before any rank has changed it.
        file.read_at(&mut vec![0u8; expected.len()], 0)?;
        world.barrier()?;
        write(&file, vec![letter(world.rank()); BLOCK * blocks_each])?;
        file.close()?;
        check_server(world, path, &expected)
    });
    assert_eq!(
        program.passes_on_every_kind_of_mount().unguarded_writes,
        1,
        "only `fill` has no lock"
    );
    program.fails_without_precautions(V3, PLAIN, LOST);
}

fn own_offset(file: &File) -> u64 {
    (file.comm().rank() * BLOCK) as u64
}

#[test]
fn independent_writes() {
    neighbours_survive(1, |file, data| file.write_at(&data, own_offset(file)));
}

#[test]
fn scattered_writes_from_scattered_memory() {
    neighbours_survive(30, |file, data| {
        deal(file, BLOCK)?;
        file.set_hints([("striping_unit", "256")])?;
        let every_other = Layout::strided(data.len(), 1, 2, &Layout::of::<u8>())?;
        file.with_layout(&every_other).write(&data.repeat(2))
    });
}

#[test]
fn non_blocking_writes() {
    neighbours_survive(5, |file, data| {
        deal(file, BLOCK)?;
        let alone = file.iwrite(data[..BLOCK * 2].to_vec())?;
        file.iwrite_all(data[BLOCK * 2..].to_vec())?.wait().and(alone.wait()).map(drop)
    });
}

#[test]
fn writes_at_the_shared_pointer() {
    neighbours_survive(1, |file, data| {
        (0..RANKS).try_for_each(|rank| on_rank(file.comm(), rank, || file.write_shared(&data)))
    });
}

#[test]
fn ordered_writes() {
    neighbours_survive(2, |file, data| {
        data.chunks(BLOCK).try_for_each(|it| file.write_ordered(it))
    });
}

#[test]
fn collective_writes_that_go_straight_to_the_file() {
    neighbours_survive(1, |file, data| file.write_at_all(&data, own_offset(file)));
}

#[test]
fn collective_writes_through_aggregators() {
    neighbours_survive(200, |file, data| {
        file.set_hints([("striping_unit", "1000")])?;
        deal(file, BLOCK)?;
        file.write_all(&data)
    });
}

#[test]
fn threads_that_share_a_handle() {
    neighbours_survive(24, |file, data| {
        deal(file, BLOCK)?;
        // All the threads write the same bytes, so each one's unlock would release the others' lock.
        let write_and_read = || {
            (0..data.len()).step_by(BLOCK * 4).try_for_each(|at| {
                file.write_at(&data[..BLOCK * 4], at as u64)?;
                file.read_at(&mut [0u8], 0).map(drop)
            })
        };
        std::thread::scope(|scope| {
            let threads = [(); 3].map(|()| scope.spawn(write_and_read));
            threads.into_iter().try_for_each(|thread| thread.join().unwrap())
        })
    });
}

#[test]
fn ranks_that_open_the_file_each_for_itself_and_twice() {
    let program = nfs_program(|world, path| {
        fill(world, 0, path, b"........")?;
        let alone = world.split(Some(world.rank() as _), 0)?.unwrap();
        let files = [open_to_update(&alone, path)?, open_to_update(&alone, path)?];
        files[0].read_at(&mut [0u8], 0)?;
        world.barrier()?;
        for (index, file) in files.into_iter().enumerate() {
            file.write_at(&[letter(world.rank())], (index * RANKS + world.rank()) as u64)?;
            file.close()?;
        }
        check_server(world, path, b"abcdabcd")
    });
    program.passes_on_every_kind_of_mount();
    program.fails_without_precautions(V3, PLAIN, LOST);
}

#[test]
fn a_write_only_file_gets_no_zeros_in_front_of_a_write() {
    let program = nfs_program(|world, path| {
        let file = OpenOptions::new().write(true).create(true).open(world, path)?;
        on_rank(world, 1, || file.write_at(b"b", 1))?;
        on_rank(world, 0, || file.write_at(b"a", 0))?;
        // Node 0 sends its page first, and then node 1, if they still have them.
        on_rank(world, 0, || Ok(path.metadata().map(drop)?))?;
        file.close()?;
        check_server(world, path, b"ab")
    });
    program.passes_on_every_kind_of_mount();
    program.fails_without_precautions(V3, PLAIN, LOST);
}

#[test]
fn a_later_collective_write_is_not_undone_by_an_earlier_independent_one() {
    let program = nfs_program(|world, path| {
        let file = File::create(world, path)?;
        file.set_hints([("cb_nodes", "1")])?;
        deal(&file, BLOCK)?;
        file.write_at(&[b'.'; BLOCK * 2], 0)?;
        file.write_at_all(&[letter(world.rank()); BLOCK * 2], 0)?;
        on_rank(world, 0, || Ok(path.metadata().map(drop)?))?;
        file.close()?;
        check_server(world, path, &dealt(BLOCK, 2))
    });
    program.passes_on_every_kind_of_mount();
    program.fails_without_precautions(V3, PLAIN, LOST);
}

#[test]
fn no_page_of_any_node_has_two_aggregators() {
    let program = nfs_program(|world, path| {
        let file = File::create(world, path)?;
        assert_eq!(file.hints()["romio_filesystem_type"], "NFS");
        file.set_hints([("striping_unit", "100000"), ("cb_nodes", "2")])?;
        deal(&file, 1000)?;
        file.write_all(&vec![letter(world.rank()); 60_000])?;
        file.close()?;
        check_server(world, path, &dealt(1000, 60))
    });
    for mounts in [[PLAIN, LARGE_PAGES], [SERVER, LARGE_PAGES]] {
        let traffic = program.passes(V3, &mounts);
        let mut writers = BTreeMap::new();
        for (node, span) in traffic.writes {
            for page in [span.start, span.end - 1].map(|byte| byte / LARGE_PAGES.page_bytes) {
                assert_eq!(*writers.entry(page).or_insert(node), node, "page {page}");
            }
        }
        assert!(writers.into_values().eq([0, 1, 0, 1]));
        assert_eq!(traffic.reads, 0);
    }
}

#[test]
fn a_scattered_write_takes_one_lock_and_a_dead_lock_service_is_asked_once() {
    let program = nfs_program(|world, path| {
        let file = File::create(world, path)?;
        deal(&file, 10)?;
        (0..3).try_for_each(|_| file.write(&[letter(world.rank()); 50]))?;
        check_server(world, path, &dealt(10, 15))
    });
    assert_eq!(program.passes(V3, &[PLAIN; 2]).locks, 3 * RANKS);
    assert_eq!(program.passes(V3, &[NO_LOCK_SERVICE; 2]).locks, RANKS);
}

/// Locks the whole file for writing, as HDF5 and `flock` do.
fn lock_whole(path: &Path) -> Result<std::fs::File> {
    let file = std::fs::OpenOptions::new().read(true).write(true).open(path)?;
    let lock =
        libc::flock { l_type: libc::F_WRLCK as _, l_whence: 0, l_start: 0, l_len: 0, l_pid: 0 };
    // SAFETY: the command takes a pointer to a `flock`, which outlives the call.
    assert_eq!(unsafe { libc::fcntl(file.as_raw_fd(), libc::F_OFD_SETLK, &lock) }, 0);
    Ok(file)
}

#[test]
fn the_programs_own_lock_on_the_whole_file_neither_blocks_nor_widens_writes() {
    let program = nfs_program(|world, path| {
        fill(world, 0, path, b"....")?;
        let _held = (world.rank() == 0).then(|| lock_whole(path)).transpose()?;
        let file = open_to_update(world, path)?;
        file.read_at_all(&mut [0u8], 0)?;
        file.write_ordered(&[letter(world.rank())])?;
        file.close()?;
        check_server(world, path, b"abcd")?;
        let mut all = [0u8; 4];
        File::open(world, path)?.read_at(&mut all, 0)?;
        assert_eq!(&all, b"abcd");
        Ok(())
    });
    program.passes(V3, &[PLAIN; 2]);
    program.passes(COARSE, &[NOLOCK; 2]);
    program.fails_without_precautions(V3, PLAIN, LOST);
}

#[test]
fn the_model_widens_a_write_under_a_lock_on_the_whole_file() {
    let program = nfs_program(|world, path| {
        fill(world, 0, path, b"....")?;
        on_rank(world, 1, || {
            let file = lock_whole(path)?;
            file.metadata()?;
            Ok(file.write_all_at(b"b", 1)?)
        })
    });
    assert_eq!(program.passes(V3, &[PLAIN; 2]).writes, [(0, 0..4), (1, 0..4)]);
}

#[test]
fn a_write_that_the_server_refuses_fails_at_once_and_again_at_close() {
    let program = nfs_program(|world, path| {
        let (file, full) = (File::create(world, path)?, ErrorKind::Io(StorageFull));
        assert_error(file.write_ordered(&[1u8; BLOCK]), full, &["rank 3", "No space left"]);
        assert_error(file.close(), full, &["rank 3", "an earlier write was lost"]);
        Ok(())
    });
    let nearly_full = Export { max_file_bytes: Some(BLOCK * 3), ..V3 };
    program.passes(nearly_full, &[PLAIN; RANKS]);
    program.passes(nearly_full, &[NO_LOCK_SERVICE; RANKS]);
    program.fails_without_precautions(nearly_full, PLAIN, "the call succeeded");
}
