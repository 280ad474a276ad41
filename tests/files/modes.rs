//! Access modes, sizes and hints.

use std::os::unix::fs::MetadataExt;

use rankwire::{File, OpenOptions};
use rankwire_engine::{self as engine, Access, At, Call, SendBuf};

use crate::support::Placement;
use crate::{contents, file_program, fill, with_path};

#[test]
fn append_starts_both_pointers_at_the_end_and_create_empties() {
    file_program(|world, path| {
        fill(&world, path, b"old")?;
        let file = OpenOptions::new().write(true).create(true).append(true).open(&world, path)?;
        assert!(file.options().appends() && file.options().writes() && !file.options().reads());
        assert_eq!((file.comm().size(), file.position()), (2, 3));
        file.write_ordered(&[b'0' + world.rank() as u8])?;
        file.close()?;
        assert_eq!(contents(&world, path)?, b"old01");
        assert_eq!(File::create(&world, path)?.size()?, 0);
        Ok(())
    })
    .passes_everywhere(2);
}

#[test]
fn delete_on_close_removes_the_file_also_when_it_is_dropped() {
    file_program(|world, path| {
        let mut options = OpenOptions::new();
        options.write(true).create_new(true).delete_on_close(true);
        let file = options.open(&world, path)?;
        assert!(path.exists());
        file.close()?;
        assert!(!path.exists());
        drop(options.open(&world, path)?);
        world.barrier()?;
        assert!(!path.exists());
        Ok(())
    })
    .passes(3, Placement::Dealt(2));
}

#[test]
fn set_size_cuts_and_extends_and_preallocate_never_cuts() {
    file_program(|world, path| {
        fill(&world, path, b"abcdef")?;
        let file = OpenOptions::new().write(true).open(&world, path)?;
        file.set_size(2)?;
        file.set_size(4)?;
        file.preallocate(1)?;
        file.sync()?;
        assert_eq!((file.size()?, contents(&world, path)?), (4, b"ab\0\0".to_vec()));
        file.preallocate(1 << 20)?;
        assert_eq!(file.size()?, 1 << 20);
        assert!(path.metadata()?.blocks() > 0 && contents(&world, path)?.starts_with(b"ab\0"));
        file.close()
    })
    .passes(2, Placement::Threads);
}

#[test]
fn hints_read_back_as_rank_zero_set_them() {
    file_program(|world, path| {
        let nodes = (world.rank() + 1).to_string();
        let mut options = OpenOptions::new();
        options.write(true).create(true).hint("cb_nodes", nodes).hint("color", "red");
        let file = options.open(&world, path)?;
        let hint = |key: &str| file.hints()[key].clone();
        assert_eq!(["cb_nodes", "cb_buffer_size"].map(hint), ["1", "16777216"]);
        assert!(!file.hints().contains_key("color"));
        file.set_hints([("Collective_Buffering", " FALSE\r\n")])?;
        assert_eq!(["cb_nodes", "collective_buffering"].map(hint), ["1", "false"]);
        file.set_hints([("romio_cb_write", "ENABLE "), ("romio_ds_read", "disable")])?;
        // As in ROMIO, a value that it does not know changes nothing.
        file.set_hints([("romio_cb_write", "off"), ("romio_ds_write", "enable")])?;
        let switches = ["romio_cb_write", "romio_cb_read", "romio_ds_write", "romio_ds_read"];
        assert_eq!(switches.map(hint), ["enable", "automatic", "disable", "disable"]);
        file.close()
    })
    .passes(2, Placement::Threads);
}

#[test]
fn sequential_mode_allows_only_the_shared_pointer_and_views_that_begin_at_it() {
    crate::support::engine_program(|world, raw| {
        with_path(&world, |path| {
            let access =
                Access { write: true, create: true, sequential: true, ..Access::default() };
            let call = Call::named("test");
            let file = engine::File::open(&raw, path, access, &[], call)?;
            let refused = file.transfer(SendBuf::of(b"x"), At::Offset(0), call).unwrap_err();
            assert_eq!(refused.kind(), engine::ErrorKind::Io(std::io::ErrorKind::Unsupported));
            file.transfer(SendBuf::of(b"ab"), At::Ordered, call)?;
            let byte = engine::Layout::of::<u8>();
            file.set_view(None, &byte, &byte.resized(0, 2)?, 0, false, call)?;
            assert_eq!((file.view().0, file.byte_offset(3)?), (4, 10));
            file.transfer(SendBuf::of(b"c"), At::Ordered, call)?;
            assert_eq!(contents(&world, path)?, b"ababc\0c");
            Ok(file.close(call)?)
        })
    })
    .passes(2, Placement::Threads);
}

#[test]
fn dropped_files_give_their_shared_pointers_back() {
    file_program(|world, path| {
        let kept = File::create(&world, path)?;
        kept.write_ordered(b"x")?;
        for _ in 0..rankwire_device::limits::COUNTERS_PER_RANK + 1 {
            drop(File::open(&world, path)?);
        }
        assert_eq!(kept.shared_position()?, 1);
        kept.close()
    })
    .passes(1, Placement::Threads);
}

#[test]
fn the_shared_pointer_outlives_rank_zeros_handle() {
    file_program(|world, path| {
        let first = Some(File::create(&world, path)?).filter(|_| world.rank() != 0);
        let second = File::open(&world, path)?;
        first.iter().try_for_each(|file| file.write_shared(b"ab"))?;
        assert_eq!((contents(&world, path)?, second.shared_position()?), (b"abab".to_vec(), 0));
        second.close()
    })
    .passes(3, Placement::Threads);
}

#[test]
fn create_and_create_new_do_not_change_each_other() {
    file_program(|world, path| {
        let mut options = OpenOptions::new();
        assert!(options.write(true).create_new(true).create_new(false).open(&world, path).is_err());
        options.create_new(true).create(false).open(&world, path)?.close()
    })
    .passes(2, Placement::Threads);
}
