//! Atomic mode and converted transfers, which only the C interface has, through the engine.

use std::io::ErrorKind::Unsupported;

use rankwire_engine::{self as engine, Access, At, Call, Conversion, RecvBuf, SendBuf};

use crate::*;

const CALL: Call = Call::named("test");
const BYTES: usize = 10_000;

/// Stores each byte as it is.
struct Unchanged(Vec<u8>);

impl Conversion for Unchanged {
    fn file_bytes(&self) -> usize {
        self.0.len()
    }

    fn largest_item_bytes(&self) -> usize {
        1
    }

    fn item_start(&self, offset: usize) -> (usize, usize) {
        (offset, offset)
    }

    fn encode(&mut self, offset: usize, piece: &mut [u8]) -> engine::Result<()> {
        piece.copy_from_slice(&self.0[offset..][..piece.len()]);
        Ok(())
    }

    fn decode(&mut self, offset: usize, piece: &mut [u8]) -> engine::Result<()> {
        self.0[offset..][..piece.len()].copy_from_slice(piece);
        Ok(())
    }
}

/// Opens a file of dots, with hints that make a converted transfer take several pieces.
fn open_dots(world: &Comm, path: &Path, bytes: usize) -> Result<engine::File> {
    fill(world, 0, path, &vec![b'.'; bytes])?;
    let access = Access { read: true, write: true, ..Access::default() };
    let hints = [("striping_unit".into(), "3000".into())];
    let file = engine::File::open(&engine::init(false)?, path, access, &hints, CALL)?;
    file.transfer(RecvBuf::of(&mut vec![0u8; bytes]), At::OffsetAll(0), CALL)?;
    Ok(file)
}

#[test]
fn converted_writes_keep_their_neighbours() {
    let program = nfs_program(|world, path| {
        let file = open_dots(world, path, BYTES * RANKS * 2)?;
        let mut data = Unchanged(vec![letter(world.rank()); BYTES]);
        let offset = |turn| ((turn * RANKS + world.rank()) * BYTES) as u64;
        file.transfer_converted::<false>(&mut data, At::Offset(offset(0)), CALL)?;
        file.transfer_converted::<false>(&mut data, At::OffsetAll(offset(1)), CALL)?;
        file.close(CALL)?;
        check_server(world, path, &dealt(BYTES, 2))
    });
    program.passes_on_every_kind_of_mount();
    program.fails_without_precautions(V3, PLAIN, LOST);
}

#[test]
fn a_read_sees_all_of_one_write_and_nothing_of_another() {
    let program = nfs_program(|world, path| {
        let file = open_dots(world, path, BYTES)?;
        file.set_atomic(true, CALL)?;
        for _ in 0..5 {
            let mut data = Unchanged(vec![letter(world.rank()); BYTES]);
            file.transfer(SendBuf::of(&data.0), At::Offset(0), CALL)?;
            file.transfer_converted::<false>(&mut data, At::Offset(0), CALL)?;
            file.transfer_converted::<true>(&mut data, At::Offset(0), CALL)?;
            assert!(data.0 == [data.0[0]; BYTES] && data.0[0] != b'.', "a read is torn");
        }
        // A rank that knows that a write has ended sees it, with no sync.
        for rank in 0..RANKS {
            let (data, mut seen) = ([letter(rank)], [0u8]);
            on_rank(world, rank, || {
                Ok(file.transfer(SendBuf::of(&data), At::Offset(7), CALL).map(drop)?)
            })?;
            file.transfer(RecvBuf::of(&mut seen), At::Offset(7), CALL)?;
            assert_eq!(seen, data);
        }
        Ok(file.close(CALL)?)
    });
    program.passes(COARSE, &[PLAIN, LARGE_PAGES]);
    program.passes(V4_2, &[SERVER, PLAIN]);
    // Locks that hold on one node are enough for ranks on one node.
    program.passes(V3, &[NOLOCK]);
}

fn is_refused(world: &Comm, path: &Path, phrases: &[&str]) -> Result<engine::ErrorKind> {
    let file = open_dots(world, path, RANKS)?;
    let error = file.set_atomic(true, CALL).expect_err("atomic mode was granted");
    assert_mentions(&error.to_string(), phrases);
    assert!(!file.is_atomic());
    file.transfer(SendBuf::of(&[letter(world.rank())]), At::Ordered, CALL)?;
    file.close(CALL)?;
    check_server(world, path, b"abcd").map(|()| error.kind())
}

#[test]
fn atomic_mode_is_refused_where_locks_hold_on_one_node_only() {
    let program = nfs_program(|world, path| {
        let kind = is_refused(world, path, &["rank 1", "/data", "between nodes", "nolock"])?;
        assert_eq!(kind, engine::ErrorKind::Io(Unsupported));
        Ok(())
    });
    for mounts in [[NOLOCK, PLAIN], [PLAIN, NOLOCK], [SERVER, NOLOCK]] {
        program.passes(V3, &mounts);
    }
    program.fails_without_precautions(V3, NOLOCK, "atomic mode was granted");
}

#[test]
fn atomic_mode_is_refused_where_there_are_no_locks() {
    let program = nfs_program(|world, path| {
        is_refused(world, path, &["atomic mode", "/data", "No locks available"]).map(drop)
    });
    program.passes(V3, &[NO_LOCK_SERVICE, PLAIN]);
    program.passes(V3, &[PLAIN, NO_LOCK_SERVICE]);
}
