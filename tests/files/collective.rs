//! What the two-phase method must save, and what it must not break.

use std::os::unix::fs::FileExt;
use std::sync::atomic::Ordering::Relaxed;

use rankwire::{File, Layout, OpenOptions};

use crate::support::Placement;
use crate::support::allocator::{Counting, HELD, PEAK};
use crate::{contents, deal, file_program, fill, with_path};

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// A count of the kernel's for this thread, such as `syscw` (calls that write) or `wchar` (their bytes).
fn io_count(name: &str) -> usize {
    let counts = std::fs::read_to_string("/proc/thread-self/io").unwrap();
    let count = counts.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": "));
    count.unwrap().parse().unwrap()
}

#[test]
fn small_interleaved_blocks_become_a_few_large_accesses() {
    file_program(|world, path| {
        let file = File::create(&world, path)?;
        deal(&file, 5, 36)?;
        let mine = vec![world.rank() as u8 + 1; 36 * 30_000];
        let mut back = vec![0; mine.len()];
        let before = [io_count("syscw"), io_count("syscr")];
        file.write_all(&mine)?;
        assert_eq!(file.read_at_all(&mut back, 0)?, mine.len());
        assert!(io_count("syscw") - before[0] < 10 && io_count("syscr") - before[1] < 20);
        assert!(back == mine);
        let bytes = contents(&world, path)?;
        let mut blocks = bytes[5..].chunks(36).enumerate();
        assert!(blocks.all(|(block, bytes)| bytes == [(block % 3) as u8 + 1; 36]));
        file.close()
    })
    .passes(3, Placement::Threads);
}

#[test]
fn ranks_that_do_not_interleave_write_their_own_bytes() {
    file_program(|world, path| {
        let file =
            OpenOptions::new().write(true).create(true).hint("cb_nodes", "1").open(&world, path)?;
        let before = io_count("wchar");
        file.write_at_all(&[7u8; 1000], (world.size() - world.rank()) as u64 * 1000)?;
        assert_eq!(io_count("wchar") - before, 1000);
        file.close()
    })
    .passes(3, Placement::Threads);
}

#[test]
fn extra_memory_stays_within_the_hint() {
    let ranks = file_program(|world, path| {
        let file = File::create(&world, path)?;
        file.set_hints([("cb_buffer_size", "600000"), ("cb_nodes", "1")])?;
        let mut data = vec![1u8; 2 << 20];
        let irregular =
            (0..20_000).map(|n| ((n * 3 + world.rank() as isize) * 16, 1 + n as usize % 16));
        for layout in [
            Layout::strided(2 << 10, 1024, 3 * 1024, &Layout::of::<u8>())?,
            Layout::indexed(irregular, &Layout::of::<u8>())?,
        ] {
            file.set_view::<u8>(world.rank() as u64 * 1024, &layout)?;
            let before = HELD.load(Relaxed);
            PEAK.store(before, Relaxed);
            file.write_all(&data[..layout.size()])?;
            assert_eq!(file.read_at_all(&mut data[..layout.size()], 0)?, layout.size());
            let extra = PEAK.load(Relaxed) - before;
            assert!(extra < 600_000, "{extra} bytes for {layout:?}");
        }
        file.close()
    });
    ranks.passes(3, Placement::Dealt(2));
}

#[test]
fn holes_keep_what_another_process_writes_there_meanwhile() {
    file_program(|world, path| {
        const CELLS: usize = 300;
        fill(&world, path, &[0; 3 * 8 * CELLS])?;
        let Some(pair) = world.split((world.rank() < 2).then_some(0), 0)? else {
            let file = std::fs::File::options().read(true).write(true).open(path)?;
            let mut generation = 0u64;
            while world.iprobe(0, 0)?.is_none() {
                for hole in (0..CELLS as u64).map(|cell| cell * 24 + 16) {
                    let mut found = [0; 8];
                    file.read_exact_at(&mut found, hole)?;
                    assert_eq!(found, generation.to_ne_bytes(), "a write to a hole was undone");
                    file.write_all_at(&(generation + 1).to_ne_bytes(), hole)?;
                }
                generation += 1;
                if generation == 1 {
                    world.send(&[0u8], 0, 0)?;
                }
            }
            return world.recv(&mut [0u8], 0, 0).map(drop);
        };
        let file = OpenOptions::new().read(true).write(true).open(&pair, path)?;
        if pair.rank() == 0 {
            world.recv(&mut [0u8], 2, 0)?;
        }
        file.set_view::<u64>(pair.rank() as u64 * 8, &Layout::of::<u64>().resized(0, 24)?)?;
        for round in 0..60 {
            file.write_at_all(&[round as u64; CELLS], 0)?;
        }
        file.close()?;
        if pair.rank() == 0 { world.send(&[0u8], 2, 0) } else { Ok(()) }
    })
    .passes(3, Placement::Nodes(1));
}

#[test]
fn a_gap_of_a_terabyte_is_passed_over() {
    file_program(|world, path| {
        const FAR: u64 = (1 << 40) + 12;
        let file = File::create(&world, path)?;
        // Walking the gap would take 2^33 rounds.
        file.set_hints([("striping_unit", "64")])?;
        let cluster = Layout::strided(50, 1, 2, &Layout::of::<u32>())?;
        file.set_view::<u32>(4 * world.rank() as u64, &cluster.resized(0, FAR as isize)?)?;
        let mine: Vec<u32> = (0..100).map(|n| 2 * n + world.rank() as u32).collect();
        file.write_all(&mine)?;
        assert_eq!(file.size()?, FAR + 400);
        let mut back = vec![0u32; 100];
        assert_eq!((file.read_at_all(&mut back, 0)?, &back), (100, &mine));
        std::fs::File::open(path)?.read_exact_at(bytemuck::cast_slice_mut(&mut back), FAR)?;
        assert!(back.into_iter().eq(100..200));
        file.close()
    })
    .passes_everywhere(2);
}

#[test]
fn a_read_past_the_end_counts_whole_values_and_leaves_the_rest() {
    file_program(|world, path| {
        // Seven values and half of an eighth.
        fill(&world, path, &bytemuck::cast_slice(&[0u32, 1, 2, 3, 4, 5, 6, 7])[..30])?;
        let file = File::open(&world, path)?;
        file.set_view::<u32>(4 * world.rank() as u64, &Layout::of::<u32>().resized(0, 12)?)?;
        let expected = [(3, [0, 3, 6, !0]), (2, [1, 4, !0, !0]), (2, [2, 5, !0, !0])][world.rank()];
        let (mut together, mut alone) = ([!0u32; 4], [!0u32; 4]);
        assert_eq!((file.read_all(&mut together)?, together), expected);
        assert_eq!((file.read_at(&mut alone, 0)?, alone), expected);
        assert_eq!(file.read_all(&mut together)?, 0);
        file.close()
    })
    .passes_everywhere(3);
}

#[test]
fn a_view_may_read_the_same_bytes_twice() {
    file_program(|world, path| {
        fill(&world, path, b"abcdefgh")?;
        let file = File::open(&world, path)?;
        let (block, step) = [(3, 2), (2, 3), (2, 3)][world.rank()];
        file.set_view::<u8>(0, &Layout::strided(3, block, step, &Layout::of::<u8>())?)?;
        let mut got = [0u8; 6];
        file.read_all(&mut got)?;
        assert_eq!(&got, [b"abccde", b"abdegh", b"abdegh"][world.rank()]);
        file.close()
    })
    .passes(3, Placement::Threads);
}

#[test]
fn in_atomic_mode_overlapping_transfers_never_mix() {
    use rankwire_engine::{Access, At, Call, File, Layout, RecvBuf, SendBuf};

    crate::support::engine_program(|world, raw| {
        with_path(&world, |path| {
            let call = Call::named("test");
            let access = Access { read: true, write: true, create: true, ..Access::default() };
            let file = File::open(&raw, path, access, &[], call)?;
            file.set_atomic(true, call)?;
            let item = Layout::of::<u16>();
            file.set_view(Some(0), &item, &item.resized(0, 4)?, 0, false, call)?;
            for round in 0..20 {
                let mut values = [round * 3 + world.rank() as u16; 200];
                let at = if round % 2 == 0 { At::OffsetAll(0) } else { At::Offset(0) };
                file.transfer(SendBuf::of(&values), at, call)?;
                file.transfer(RecvBuf::of(&mut values), At::Offset(0), call)?;
                assert!(values.iter().all(|&value| value == values[0]), "{values:?}");
            }
            Ok(file.close(call)?)
        })
    })
    .passes(3, Placement::Nodes(1));
}

#[test]
#[ignore = "needs 5 GB of memory and 2 GB of disk; .ci/large-files runs it"]
fn one_call_moves_more_than_two_gibibytes() {
    file_program(|world, path| {
        const BLOCKS: usize = (1 << 15) + 1;
        const BLOCK: usize = 1 << 13;
        // Rank 0 has the large blocks, and rank 1 a word after each.
        let (block, rank) = ([BLOCK, 1][world.rank()], world.rank());
        let word = Layout::of::<u64>();
        let interleaved = Layout::strided(BLOCKS, block, BLOCK as isize + 1, &word)?;
        let views = [(rank * BLOCKS * BLOCK, word), (rank * BLOCK, interleaved)];
        let file = File::create(&world, path)?;
        let mut data = vec![0u64; BLOCKS * block];
        let marks = || (0..BLOCKS * block).rev().step_by(1009);
        for (pass, (start, layout)) in views.into_iter().enumerate() {
            let value = |at: usize| (at * 4 + pass * 2 + rank + 1) as u64;
            file.set_view::<u64>(8 * start as u64, &layout)?;
            marks().for_each(|at| data[at] = value(at));
            file.write_all(&data)?;
            marks().for_each(|at| data[at] = 0);
            assert_eq!(file.read_at_all(&mut data, 0)?, data.len());
            assert!(marks().all(|at| data[at] == value(at)));
            assert_eq!(file.size()?, (8 * BLOCKS * (BLOCK + 1)) as u64);
        }
        file.close()
    })
    .passes(2, Placement::Nodes(1));
}
