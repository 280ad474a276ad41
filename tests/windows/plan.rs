//! Draws the accesses of an epoch from a seed, and applies them to a serial model. Every rank draws the same.

use std::ops::Range;

use fastrand::Rng;
use rankwire::Result;
use rankwire_device::limits::ACCESS_PIECE_BYTES as PIECE;
use rankwire_engine::{Action, Layout, Number, Operator, Update};

use crate::suite::{EAGER, pattern};

pub const PART_BYTES: usize = 3 * EAGER;
const SIZES: [usize; 12] =
    [0, 1, 1, 16, 48, 48, 1000, 5000, PIECE, PIECE + 16, 40_000, EAGER + 128];
const NUMBERS: [(Number, usize); 5] =
    [(Number::U8, 1), (Number::U16, 2), (Number::U32, 4), (Number::U64, 8), (Number::U128, 16)];
const OPERATORS: [Operator; 10] = {
    use Operator::*;
    [Sum, Product, Min, Max, And, Or, Xor, BitAnd, BitOr, BitXor]
};

pub fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

/// Where packed bytes lie, said twice: by a layout for the engine, and by a list of blocks for the model.
#[derive(Clone)]
pub struct Shape {
    layout: Option<(Layout, usize)>,
    blocks: Vec<Range<usize>>,
    pub span: usize,
}

impl Shape {
    fn draw(rng: &mut Rng, items: usize, item_bytes: usize) -> Result<Shape> {
        let item = Layout::primitive(item_bytes, 1);
        let counts = Vec::from_iter((1..=50).filter(|&count| items.is_multiple_of(count)));
        let block = (items / pick(rng, &counts)).max(1);
        let (count, stride) = (items / block, block + 1);
        let mut starts = Vec::from_iter((0..count).map(|index| index * stride));
        let layout = match rng.usize(..6) {
            0 => (Layout::strided(count, block, stride as isize, &item)?, 1),
            1 => {
                let extent = (stride * item_bytes) as isize;
                (Layout::contiguous(block, &item)?.resized(0, extent)?, count)
            }
            2 => {
                rng.shuffle(&mut starts);
                (Layout::indexed(starts.iter().map(|&start| (start as isize, block)), &item)?, 1)
            }
            _ => return Ok(Shape::contiguous(items * item_bytes)),
        };
        let blocks = starts.iter().map(|start| start * item_bytes..(start + block) * item_bytes);
        let span = count * stride * item_bytes;
        Ok(Shape { layout: Some(layout), blocks: blocks.collect(), span })
    }

    fn contiguous(span: usize) -> Shape {
        Shape { layout: None, blocks: std::iter::once(0..span).collect(), span }
    }

    pub fn instances(&self) -> Option<(&Layout, usize)> {
        self.layout.as_ref().map(|(layout, count)| (layout, *count))
    }

    fn pack(&self, memory: &[u8]) -> Vec<u8> {
        Vec::from_iter(self.blocks.iter().map(|block| &memory[block.clone()])).concat()
    }

    fn unpack(&self, mut packed: &[u8], memory: &mut [u8]) {
        for block in &self.blocks {
            memory[block.clone()].copy_from_slice(packed.split_off(..block.len()).unwrap());
        }
    }

    /// A buffer that holds `packed` in this shape, and a pattern in its gaps.
    fn buffer_of(&self, packed: &[u8]) -> Vec<u8> {
        let mut buffer = pattern(self.span, 0);
        self.unpack(packed, &mut buffer);
        buffer
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Verb {
    Put,
    Get,
    Accumulate { update: Update, fetches: bool },
}

pub struct Access {
    pub origin: usize,
    pub target: usize,
    pub verb: Verb,
    /// The byte of the target's part from which `at_target` counts.
    pub start: usize,
    pub bytes: usize,
    pub at_target: Shape,
    pub at_origin: Shape,
    pub operand: Vec<u8>,
    /// A buffer like `expected`, but for what the access fetches.
    pub result: Vec<u8>,
    pub expected: Vec<u8>,
}

/// Accesses that MPI allows in one epoch, in the order in which each origin makes them. They are applied to `parts`.
pub fn draw_epoch(rng: &mut Rng, parts: &mut [Vec<u8>], units: &[usize]) -> Result<Vec<Access>> {
    let (size, mut accesses) = (parts.len(), Vec::new());
    let mut free_from = Vec::from_iter((0..size).map(|_| rng.usize(..1000)));
    for _ in 0..rng.usize(..12) {
        let (target, bytes) = (rng.usize(..size), pick(rng, &SIZES));
        // Very many narrow items would take an unoptimised build most of the test's time.
        let numbers = Vec::from_iter(NUMBERS.into_iter().filter(|it| bytes / it.1 < 10_000));
        let (number, item_bytes) = pick(rng, &numbers);
        let items = bytes.div_ceil(item_bytes);
        let at_target = Shape::draw(rng, items, item_bytes)?;
        let alignment = units[target].max(pick(rng, &[1, item_bytes]));
        let start = free_from[target].next_multiple_of(alignment);
        let Some(memory) = parts[target].get_mut(start..start + at_target.span) else { continue };
        free_from[target] = start + at_target.span;

        for (origin, verb) in draw_verbs(rng, size, (number, item_bytes), items) {
            let (old, bytes) = (at_target.pack(memory), items * item_bytes);
            let mut at_origin = Shape::draw(rng, items, item_bytes)?;
            let values = pattern(bytes, rng.usize(..));
            let mut operand = at_origin.buffer_of(&values);
            let new = match verb {
                Verb::Put => values,
                Verb::Get => old.clone(),
                Verb::Accumulate { update, .. } if update.action == Action::CompareAndSwap => {
                    let guess = if rng.bool() { old.clone() } else { pattern(bytes, 1) };
                    (at_origin, operand) =
                        (Shape::contiguous(bytes), [&values[..], &guess].concat());
                    if guess == old { values } else { old.clone() }
                }
                Verb::Accumulate { update, .. } => accumulated(update, &old, &values),
            };
            at_target.unpack(&new, memory);
            let (result, expected) = (pattern(at_origin.span, 0), at_origin.buffer_of(&old));
            let at_target = at_target.clone();
            accesses.push(Access {
                origin,
                target,
                verb,
                start,
                bytes,
                at_target,
                at_origin,
                operand,
                result,
                expected,
            });
        }
    }
    Ok(accesses)
}

/// What happens to one place: a put, gets from all, sums from all, or one origin's accumulates, which keep their order.
fn draw_verbs(
    rng: &mut Rng,
    size: usize,
    (number, item_bytes): (Number, usize),
    items: usize,
) -> Vec<(usize, Verb)> {
    let accumulate = |action, fetches| {
        // Any rule will do that gives one type one method.
        let prefers_lock = (number as u8).is_multiple_of(2);
        let update = Update { action, item_bytes: item_bytes as u8, prefers_lock };
        Verb::Accumulate { update, fetches }
    };
    let (origin, reduce) = (rng.usize(..size), |operator| Action::Reduce(operator, number as u8));
    match rng.usize(..6) {
        0 | 1 => vec![(origin, Verb::Put)],
        2 => (0..size).map(|origin| (origin, Verb::Get)).collect(),
        3 => (0..size).map(|origin| (origin, accumulate(reduce(Operator::Sum), false))).collect(),
        _ => Vec::from_iter((0..3).map(|_| {
            let verb = match rng.usize(..6) {
                0 => accumulate(Action::Fetch, true),
                1 => accumulate(Action::Replace, rng.bool()),
                2 | 3 if items == 1 => accumulate(Action::CompareAndSwap, true),
                _ => accumulate(reduce(pick(rng, &OPERATORS)), rng.bool()),
            };
            (origin, verb)
        })),
    }
}

fn accumulated(Update { action, item_bytes, .. }: Update, old: &[u8], operands: &[u8]) -> Vec<u8> {
    let operator = match action {
        Action::Reduce(operator, _) => operator,
        Action::Replace => return operands.to_vec(),
        _ => return old.to_vec(),
    };
    let widened = |item: &[u8]| {
        let mut wide = [0; 16];
        wide[..item.len()].copy_from_slice(item);
        u128::from_le_bytes(wide)
    };
    let (item_bytes, mut new) = (usize::from(item_bytes), old.to_vec());
    for (item, operand) in new.chunks_mut(item_bytes).zip(operands.chunks(item_bytes)) {
        let (a, b) = (widened(item), widened(operand));
        let value = match operator {
            Operator::Sum => a.wrapping_add(b),
            Operator::Product => a.wrapping_mul(b),
            Operator::Min => a.min(b),
            Operator::Max => a.max(b),
            Operator::And => u128::from(a != 0 && b != 0),
            Operator::Or => u128::from(a != 0 || b != 0),
            Operator::Xor => u128::from((a != 0) != (b != 0)),
            Operator::BitAnd => a & b,
            Operator::BitOr => a | b,
            Operator::BitXor => a ^ b,
            Operator::MinLoc | Operator::MaxLoc => unreachable!("they are not drawn"),
        };
        item.copy_from_slice(&value.to_le_bytes()[..item_bytes]);
    }
    new
}
