//! ROMIO's hints, by what they make the server see.

use crate::*;

const BLOCK: usize = 100;

/// Each rank writes `blocks` blocks in a collective call, and rank 0 is the only aggregator.
fn write_with(value: &'static str, blocks: usize) -> NfsProgram {
    nfs_program(move |world, path| {
        let file = File::create(world, path)?;
        file.set_hints([("romio_cb_write", value), ("cb_nodes", "1")])?;
        deal(&file, BLOCK)?;
        file.write_all::<u8>(&[])?;
        file.write_all(&vec![letter(world.rank()); BLOCK * blocks])?;
        check_server(world, path, &dealt(BLOCK, blocks))
    })
}

#[test]
fn romio_cb_write_decides_whether_aggregators_write() {
    let cases =
        [("automatic", 1, RANKS), ("enable", 1, 1), ("automatic", 2, 1), ("disable", 2, 2 * RANKS)];
    for (program, writes) in
        cases.map(|(value, blocks, writes)| (write_with(value, blocks), writes))
    {
        assert_eq!(program.passes(V3, &[PLAIN; 2]).writes.len(), writes);
    }
}

/// Each rank reads two blocks in a collective call.
fn read_with(pooling: &'static str, sieving: &'static str, block: usize) -> NfsProgram {
    nfs_program(move |world, path| {
        fill(world, 0, path, &dealt(block, 2))?;
        let file = open_to_update(world, path)?;
        file.set_hints([
            ("romio_cb_read", pooling),
            ("romio_ds_read", sieving),
            ("cb_nodes", "1"),
        ])?;
        deal(&file, block)?;
        let mut data = vec![0u8; block * 2];
        file.read_all(&mut data)?;
        assert!(data == vec![letter(world.rank()); block * 2]);
        Ok(())
    })
}

#[test]
fn romio_cb_read_and_romio_ds_read_decide_how_many_reads_there_are() {
    let cases = [
        (read_with("automatic", "automatic", BLOCK), 1),
        (read_with("disable", "automatic", BLOCK), RANKS),
        (read_with("disable", "disable", BLOCK), 2 * RANKS),
        (read_with("disable", "automatic", 5000), 2 * RANKS),
        (read_with("disable", "enable", 5000), RANKS),
    ];
    for (program, reads) in cases {
        assert_eq!(program.passes(V3, &[PLAIN; 2]).reads, reads);
    }
}
