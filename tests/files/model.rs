//! Random views, sizes and hints against a serial model, byte for byte.

use rankwire::{Comm, Result};
use rankwire_engine::{self as engine, At, Call, File, Layout, RecvBuf, SendBuf};

use crate::support::{Placement, engine_program};
use crate::{contents, fill, with_path};

const CASES: u64 = 20;
const UNTOUCHED: u8 = 0xff;

const CALL: Call = Call::named("test");

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Read,
    Write,
}

struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 31).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        (mixed ^ mixed >> 29) as usize % bound
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }
}

/// One rank's transfer, and the byte of the file that each byte of its buffer stands for.
struct Access {
    displacement: usize,
    layout: Layout,
    offset: usize,
    places: Vec<usize>,
}

/// `shared_block`, if any, makes the ranks' views tile the file.
fn access(
    random: &mut Random,
    rank: usize,
    size: usize,
    shared_block: Option<usize>,
) -> Result<Access> {
    let byte = Layout::of::<u8>();
    let block = shared_block.unwrap_or_else(|| random.pick(&[1, 3, 8, 36, 70, 300]));
    let shape = shared_block.map_or(random.below(6), |_| 6);
    let (layout, starts, extent): (Layout, Vec<(usize, usize)>, usize) = match shape {
        0 => (Layout::contiguous(0, &byte)?, vec![], 1),
        1 => (byte.clone(), vec![(0, 1)], 1),
        2 => {
            let (count, stride) = (1 + random.below(9), block + random.pick(&[0, 1, 50, 6000]));
            let starts = (0..count).map(|n| (n * stride, block)).collect();
            (Layout::strided(count, block, stride as isize, &byte)?, starts, count * stride)
        }
        3 => {
            let (rows, left) = (1 + random.below(4), random.below(40));
            let starts = (1..=rows).map(|row| (row * (block + 40) + left, block)).collect();
            let layout = Layout::subarray(&[6, block + 40], &[rows, block], &[1, left], &byte)?;
            (layout, starts, 6 * (block + 40))
        }
        4 | 5 => {
            let mut end = 0;
            let mut next = |_| {
                let (start, len) = (end + random.pick(&[0, 0, 1, 9, 200]), random.below(block + 1));
                end = start + len;
                (start, len)
            };
            let mut starts: Vec<_> = (0..7).map(&mut next).collect();
            if shape == 5 {
                starts.swap(1, 5);
            }
            let layout =
                Layout::indexed(starts.iter().map(|&(at, len)| (at as isize, len)), &byte)?;
            (layout, starts, end + 1)
        }
        _ => {
            let layout = Layout::indexed([((rank * block) as isize, block)], &byte)?;
            (layout, vec![(rank * block, block)], size * block)
        }
    };
    let tile: Vec<usize> = starts.iter().flat_map(|&(at, len)| at..at + len).collect();
    let (displacement, offset) =
        if shared_block.is_some() { (17, 5) } else { (random.below(500), random.below(90)) };
    let is_empty = tile.is_empty() || random.below(6) == 0;
    let len = if is_empty { 0 } else { random.below(tile.len().min(100) * 12) };
    let place = |at: usize| displacement + at / tile.len() * extent + tile[at % tile.len()];
    let places = (offset..offset + len).map(place).collect();
    Ok(Access { displacement, layout: layout.resized(0, extent as isize)?, offset, places })
}

/// Moves the packed bytes through memory that has `gap` unused bytes after each of them.
fn transfer(
    file: &File,
    direction: Direction,
    at: At,
    packed: &mut [u8],
    gap: usize,
) -> Result<usize> {
    let mut memory = vec![UNTOUCHED; packed.len() * (1 + gap)];
    memory.iter_mut().step_by(1 + gap).zip(&*packed).for_each(|(place, byte)| *place = *byte);
    let layout = Layout::strided(packed.len(), 1, 1 + gap as isize, &Layout::of::<u8>())?;
    let moved = match direction {
        Direction::Read => file.transfer(RecvBuf::of(&mut memory).select(Some(&layout))?, at, CALL),
        Direction::Write => file.transfer(SendBuf::of(&memory).select(Some(&layout))?, at, CALL),
    }?;
    for (byte, item) in packed.iter_mut().zip(memory.chunks(1 + gap)) {
        *byte = item[0];
        assert!(item[1..].iter().all(|&unused| unused == UNTOUCHED));
    }
    Ok(moved)
}

fn check(world: &Comm, raw: &engine::Comm, path: &std::path::Path, seed: u64) -> Result<()> {
    let (rank, size) = (world.rank(), world.size());
    let random = &mut Random(seed << 32 | size as u64);
    let mut model: Vec<u8> = (0..random.below(4000)).map(|at| (at % 97) as u8).collect();
    fill(world, path, &model)?;
    let hints = [
        ("cb_buffer_size", random.pick(&[600, 5000, 16777216])),
        ("striping_unit", random.pick(&[61, 256, 1000, 1048576])),
        ("cb_nodes", 1 + random.below(size + 1)),
    ];
    let mut hints = hints.map(|(key, value)| (key.to_owned(), value.to_string())).to_vec();
    for key in ["romio_cb_read", "romio_cb_write", "romio_ds_read"] {
        let value =
            random.pick(&["automatic", "automatic", "automatic", "enable", "enable", "disable"]);
        hints.push((key.to_owned(), value.to_owned()));
    }
    let modes = engine::Access { read: true, write: true, ..Default::default() };
    let file = File::open(raw, path, modes, &hints, CALL)?;

    for direction in [Direction::Write, Direction::Read] {
        let shared_block = random.pick(&[None, None, None, Some(1), Some(36), Some(100)]);
        let all = (0..size)
            .map(|rank| access(random, rank, size, shared_block))
            .collect::<Result<Vec<_>>>()?;
        let Access { displacement, layout, offset, places } = &all[rank];
        file.set_view(Some(*displacement as u64), &Layout::of::<u8>(), layout, 0, false, CALL)?;
        let form = if random.below(5) == 0 { At::Offset } else { At::OffsetAll };
        let at = form(*offset as u64);
        let gap = (random.below(3) + rank) % 3;

        if direction == Direction::Write {
            // A byte's value depends only on its place, so ranks that overlap agree on it.
            let value = |place: usize| 100 + (place % 151) as u8;
            let values: Vec<u8> = places.iter().map(|&place| value(place)).collect();
            let mut data = values.clone();
            let moved = transfer(&file, direction, at, &mut data, gap)?;
            assert_eq!(moved, places.len(), "seed {seed}");
            assert!(data == values, "seed {seed} changed the buffer");
            for &place in all.iter().flat_map(|access| &access.places) {
                model.resize(model.len().max(place + 1), 0);
                model[place] = value(place);
            }
            let written = contents(world, path)?;
            assert!(written == model, "seed {seed} wrote other bytes than the model");
            if random.below(2) == 0 {
                model.truncate(random.below(model.len().min(3000) + 1));
                file.set_size(model.len() as u64, CALL)?;
            }
        } else {
            let mut expected: Vec<u8> =
                places.iter().map_while(|&place| model.get(place).copied()).collect();
            let mut data = vec![UNTOUCHED; places.len()];
            let moved = transfer(&file, direction, at, &mut data, gap)?;
            assert_eq!(moved, expected.len(), "seed {seed}");
            expected.resize(places.len(), UNTOUCHED);
            assert!(data == expected, "seed {seed} read other bytes than the model");
        }
    }
    Ok(file.close(CALL)?)
}

fn check_all(world: Comm, raw: engine::Comm) -> Result<()> {
    let cases = std::env::var("FILE_CASES")
        .map_or(CASES, |cases| cases.parse().expect("FILE_CASES is a number"));
    with_path(&world, |path| (0..cases).try_for_each(|seed| check(&world, &raw, path, seed)))
}

#[test]
fn random_transfers_match_the_model_on_one_node() {
    let ranks = engine_program(check_all);
    for size in [1, 2, 3, 7] {
        ranks.passes(size, Placement::Threads);
    }
    ranks.passes(4, Placement::Nodes(1));
}

#[test]
fn random_transfers_match_the_model_over_several_nodes() {
    let ranks = engine_program(check_all);
    ranks.passes(2, Placement::Nodes(2));
    ranks.passes(5, Placement::Dealt(3));
}
