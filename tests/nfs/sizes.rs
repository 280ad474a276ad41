//! Calls that use the file's size get the server's, and not the one that their node has cached.

use rankwire::Seek;

use crate::*;

const OLD_SIZE: &str = "the size is an old one";

#[test]
fn size_and_seeks_to_the_end_follow_other_nodes() {
    let program = nfs_program(|world, path| {
        let (file, reader) = (File::create(world, path)?, File::open(world, path)?);
        let grow = |size: u64| on_rank(world, 1, || file.write_at(b"x", size - 1)).and(file.sync());
        grow(10)?;
        assert_eq!(file.size()?, 10, "{OLD_SIZE}");
        grow(20)?;
        assert_eq!(file.seek(Seek::End(0))?, 20, "{OLD_SIZE}");
        grow(30)?;
        assert_eq!(file.seek_shared(Seek::End(0))?, 30, "{OLD_SIZE}");
        grow(40)?;
        assert_eq!(reader.size()?, 40, "{OLD_SIZE}");
        file.set_size(5)?;
        assert_eq!((file.size()?, file.read_at(&mut [0u8; 9], 0)?), (5, 5), "{OLD_SIZE}");
        file.close()
    });
    program.passes_on_every_kind_of_mount();
    program.fails_without_precautions(V3, PLAIN, OLD_SIZE);
}

#[test]
fn set_size_cuts_what_rank_zero_has_never_seen() {
    let program = nfs_program(|world, path| {
        let file = File::create(world, path)?;
        on_rank(world, 1, || file.write_at(b"to be cut", 0))?;
        file.set_size(0)?;
        on_rank(world, 1, || file.write_at(b"!", 2))?;
        file.close()?;
        check_server(world, path, b"\0\0!")
    });
    program.passes_on_every_kind_of_mount();
    program.fails_without_precautions(V3, PLAIN, LOST);
}

#[test]
fn preallocate_keeps_what_other_nodes_have_written() {
    let program = nfs_program(|world, path| {
        let mut expected = [vec![b'x'; 5000], vec![0; 9000]].concat();
        for reads in [true, false] {
            let file = OpenOptions::new()
                .read(reads)
                .write(true)
                .create(true)
                .truncate(true)
                .open(world, path)?;
            on_rank(world, 1, || file.write_at(&expected[..5000], 0))?;
            file.sync()?;
            file.preallocate(expected.len() as u64)?;
            file.preallocate(1)?;
            assert_eq!(file.size()?, expected.len() as u64, "{LOST}");
            file.close()?;
            check_server(world, path, &expected)?;
            expected.resize(1_100_000, 0);
        }
        Ok(())
    });
    program.passes(V3, &[PLAIN; 2]);
    program.passes(V3, &[NO_LOCK_SERVICE; 2]);
    program.passes(V4_2, &[PLAIN; 2]);
    program.fails_without_precautions(V3, PLAIN, LOST);
}

#[test]
fn preallocate_fails_on_a_full_server_and_the_file_still_closes() {
    let program = nfs_program(|world, path| {
        let file = File::create(world, path)?;
        let full = rankwire::ErrorKind::Io(std::io::ErrorKind::StorageFull);
        support::assert_error(file.preallocate(9000), full, &["cannot preallocate"]);
        file.close()
    });
    program.passes(Export { max_file_bytes: Some(5000), ..V3 }, &[PLAIN; 2]);
}

#[test]
fn append_starts_at_the_end_that_another_node_made() {
    let program = nfs_program(|world, path| {
        fill(world, 0, path, b"")?;
        fill(world, 1, path, b"old")?;
        let file = OpenOptions::new().write(true).append(true).open(world, path)?;
        assert_eq!(file.position(), 3, "{OLD_SIZE}");
        file.write_ordered(&[letter(world.rank())])?;
        file.close()?;
        check_server(world, path, b"oldabcd")
    });
    program.passes(V3, &[NOCTO; 2]);
    program.fails_without_precautions(V3, NOCTO, OLD_SIZE);
}

#[test]
fn create_empties_a_file_that_rank_zero_last_saw_empty() {
    let program = nfs_program(|world, path| {
        fill(world, 0, path, b"")?;
        fill(world, 1, path, b"old")?;
        File::create(world, path)?.close()?;
        check_server(world, path, b"")
    });
    program.passes(V3, &[NOCTO; 2]);
    program.fails_without_precautions(V3, NOCTO, LOST);
}
