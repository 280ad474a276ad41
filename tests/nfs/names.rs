//! All ranks open the file that has the name now, whatever their nodes remember.

use std::fs;
use std::io::ErrorKind::{NotFound, StaleNetworkFileHandle};

use rankwire::ErrorKind::Io;

use crate::support::assert_error;
use crate::*;

fn write_letters(world: &Comm, path: &Path, letters: &[u8; RANKS]) -> Result<()> {
    let file = File::create(world, path)?;
    file.write_ordered(&[letters[world.rank()]])?;
    file.close()
}

/// Has every node learn that the path names nothing.
fn miss(world: &Comm, path: &Path) -> Result<()> {
    assert!(!path.exists());
    world.barrier()
}

#[test]
fn a_new_file_is_found_by_nodes_that_looked_for_it_before() {
    let program = nfs_program(|world, path| {
        miss(world, path)?;
        write_letters(world, path, b"abcd")?;
        check_server(world, path, b"abcd")
    });
    program.passes_on_every_kind_of_mount();
    program.fails_without_precautions(COARSE, PLAIN, "No such file");
}

#[test]
fn the_model_hides_a_new_file_from_a_node_that_looked_for_it_before() {
    let program = nfs_program(|world, path| {
        miss(world, path)?;
        fill(world, 0, path, b"")?;
        assert_eq!(path.exists(), world.rank() % 2 == 0);
        Ok(())
    });
    program.passes(V3, &[PLAIN; 2]);
}

#[test]
fn a_file_is_found_in_new_folders_and_through_a_link() {
    let program = nfs_program(|world, outer| {
        miss(world, outer)?;
        on_rank(world, 1, || Ok(fs::create_dir_all(outer.join("inner"))?))?;
        write_letters(world, &outer.join("inner/data"), b"abcd")?;

        let (path, local) = (outer.join("linked"), tempfile::tempdir()?);
        let link = local.path().join("link");
        std::os::unix::fs::symlink(&path, &link)?;
        miss(world, &path)?;
        fill(world, 1, &path, b"seen")?;
        assert_eq!(File::open(world, &link)?.size()?, 4);
        Ok(())
    });
    program.passes(V3, &[PLAIN; 2]);
}

#[test]
fn a_new_checkpoint_is_not_written_into_the_one_that_was_renamed() {
    let program = nfs_program(|world, path| {
        let saved = path.with_extension("saved");
        write_letters(world, path, b"old!")?;
        on_rank(world, 0, || Ok(fs::rename(path, &saved)?))?;
        write_letters(world, path, b"NEW?")?;
        check_server(world, &saved, b"old!")?;
        check_server(world, path, b"NEW?")
    });
    program.passes_on_every_kind_of_mount();
    program.fails_without_precautions(V3, PLAIN, LOST);
}

#[test]
fn rank_zero_does_not_empty_a_file_in_a_folder_that_another_node_has_renamed() {
    let program = nfs_program(|world, folder| {
        let (path, saved) = (folder.join("data"), folder.with_extension("saved"));
        on_rank(world, 0, || Ok(fs::create_dir(folder)?))?;
        write_letters(world, &path, b"old!")?;
        on_rank(world, 1, || Ok(fs::rename(folder, &saved).and(fs::create_dir(folder))?))?;
        let created = File::create(world, &path);
        check_server(world, &saved.join("data"), b"old!")?;
        created?.close()?;
        check_server(world, &path, b"")
    });
    program.passes(V3, &[PLAIN; 2]);
    program.fails_without_precautions(V3, PLAIN, LOST);
}

#[test]
fn a_file_is_deleted_and_made_again_from_any_node() {
    let program = nfs_program(|world, path| {
        for rank in 0..RANKS {
            let letters = [letter(rank); RANKS];
            write_letters(world, path, &letters)?;
            check_server(world, path, &letters)?;
            on_rank(world, rank, || File::delete(path))?;
            assert_error(File::open(world, path), Io(NotFound), &["rank 0"]);
        }
        // Rank 0's node remembers that there is no such file.
        fill(world, 1, path, b"")?;
        on_rank(world, 0, || File::delete(path))?;
        let mut options = OpenOptions::new();
        options.write(true).create_new(true).delete_on_close(true);
        (0..2).try_for_each(|_| options.open(world, path)?.close())?;
        assert_eq!(model::on_server(path), None);
        Ok(())
    });
    program.passes(V3, &[PLAIN; 2]);
    program.passes(V4_2, &[NOCTO; 2]);
}

#[test]
fn a_file_that_another_node_deletes_while_it_is_open_says_so() {
    let program = nfs_program(|world, path| {
        let second_node = world.split((world.rank() % 2 == 1).then_some(0), 0)?;
        let file = second_node.map(|ranks| File::create(&ranks, path)).transpose()?;
        on_rank(world, 0, || File::delete(path))?;
        let (Some(file), stale) = (file, Io(StaleNetworkFileHandle)) else { return Ok(()) };
        assert_error(file.write_ordered(b"lost"), stale, &["/data", "deleted or replaced"]);
        assert_error(file.close(), stale, &["rank 1", "an earlier write was lost"]);
        Ok(())
    });
    program.passes(V3, &[PLAIN; 2]);
}

#[test]
fn a_file_that_never_appears_on_a_node_is_an_error_and_is_not_left_behind() {
    let program = nfs_program(|world, path| {
        let other = path.with_extension("other");
        let outcome = File::create(world, if world.rank() == 3 { &other } else { path });
        assert_error(outcome, Io(NotFound), &["rank 3", "all the nodes share"]);
        world.barrier()?;
        assert_eq!((model::on_server(path), model::on_server(&other)), (None, None));
        Ok(())
    });
    program.passes(V3, &[PLAIN; 2]);
}

#[test]
fn a_node_that_has_another_file_under_the_name_is_an_error() {
    let program = nfs_program(|world, path| {
        let other = path.with_extension("other");
        fill(world, 1, &other, b"kept")?;
        let outcome = File::create(world, if world.rank() == 3 { &other } else { path });
        assert_error(outcome, Io(StaleNetworkFileHandle), &["rank 3", "another file"]);
        check_server(world, &other, b"kept")
    });
    program.passes(V3, &[PLAIN, SERVER]);
}
