//! A node reads what others have written, and not what it had cached.

use crate::*;

const STALE: &str = "a read gave old bytes";

#[track_caller]
fn check_reads(file: &File, expected: &[u8]) -> Result<()> {
    let mut data = vec![0u8; expected.len() + 2];
    let count = file.read_at(&mut data, 0)?;
    assert!(data[..count] == *expected, "{STALE}: {:?}", String::from_utf8_lossy(&data[..count]));
    // A read of larger items asks for the size first.
    let count = file.read_at(&mut vec![0u16; expected.len()], 0)?;
    assert!(count == expected.len() / 2, "{STALE}: {count} items");
    Ok(())
}

/// Changes what the readers have cached, and then makes the file longer.
const VERSIONS: [&[u8]; 3] = [b"first!", b"second", b"and a longer third"];

#[test]
fn a_write_is_seen_through_the_same_handle_after_a_barrier() {
    let program = nfs_program(|world, path| {
        let file = File::create(world, path)?;
        for (writer, version) in VERSIONS.into_iter().enumerate() {
            on_rank(world, writer, || file.write_at(version, 0))?;
            check_reads(&file, version)?;
        }
        file.close()
    });
    program.passes_on_every_kind_of_mount();
    program.fails_without_precautions(V3, PLAIN, STALE);
}

#[test]
fn a_write_is_seen_through_a_read_only_handle_after_sync_barrier_sync() {
    let program = nfs_program(|world, path| {
        let (writer, reader) = (File::create(world, path)?, File::open(world, path)?);
        for version in VERSIONS {
            on_rank(world, 1, || writer.write_at(version, 0))?;
            writer.sync()?;
            world.barrier()?;
            reader.sync()?;
            check_reads(&reader, version)?;
        }
        writer.close().and(reader.close())
    });
    program.passes_on_every_kind_of_mount();
    program.fails_without_precautions(V3, PLAIN, STALE);
}

#[test]
fn a_write_is_seen_after_close_and_open_even_if_the_files_time_is_the_same() {
    let program = nfs_program(|world, path| {
        for version in VERSIONS {
            fill(world, 1, path, version)?;
            check_reads(&File::open(world, path)?, version)?;
        }
        Ok(())
    });
    program.passes_on_every_kind_of_mount();
    program.fails_without_precautions(COARSE, PLAIN, STALE);
    program.fails_without_precautions(V3, NOCTO, STALE);
}

#[test]
fn a_rank_reads_its_own_bytes_back_whichever_node_wrote_or_reads_them() {
    let program = nfs_program(|world, path| {
        let file = File::create(world, path)?;
        file.set_hints([("cb_nodes", "1")])?;
        deal(&file, 10)?;
        let mut back = [0u8; 50];
        for turn in 0..2 {
            let data = [letter(world.rank() + turn); 50];
            file.write_at_all(&data, 0)?;
            assert!((file.read_at(&mut back, 0)?, back) == (50, data), "{STALE}");
            world.barrier()?;
            let data = data.map(|byte| byte.to_ascii_uppercase());
            file.write_at(&data, 0)?;
            assert!((file.read_at_all(&mut back, 0)?, back) == (50, data), "{STALE}");
        }
        file.close()
    });
    program.passes_on_every_kind_of_mount();
    program.fails_without_precautions(V3, PLAIN, STALE);
}

#[test]
fn a_read_only_file_is_read_from_the_cache_with_no_locks() {
    let program = nfs_program(|world, path| {
        fill(world, 0, path, b"input!")?;
        let file = File::open(world, path)?;
        (0..10).try_for_each(|_| check_reads(&file, b"input!"))
    });
    let traffic = program.passes(V3, &[PLAIN; 2]);
    // Each rank's lock is that of its `open`, and each node reads the page once.
    assert_eq!((traffic.locks, traffic.reads), (RANKS, 2));
}
