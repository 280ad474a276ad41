//! No update is lost, whoever makes it and however it travels.

use std::fmt::Debug;
use std::ops::Add;
use std::time::Duration;

use bytemuck::Pod;
use rankwire::op::{self, Accumulate};
use rankwire::{Comm, LocalJob, Result, Window};
use rankwire_engine::{Action, Number, Operator, SendBuf, Update};

use crate::contents;
use crate::raw::{CALL, Memory, RawWindow};
use crate::suite::{passes_as_processes, passes_both_ways};
use crate::support::{engine_program, program, within_deadline};

const THREADS: usize = 2;
const ROUNDS: usize = 4;
const SINGLES: usize = 5;
/// More than one piece of a message holds.
const LARGE_BYTES: usize = 20_000;

trait Count: Pod + Send + Sync + Debug + PartialEq + From<u32> + Add<Output = Self> {}
impl<T: Pod + Send + Sync + Debug + PartialEq + From<u32> + Add<Output = T>> Count for T {}

/// Adds to the items of rank 0. Gives what it has added to every item, and what to the first one besides.
///
/// It goes on until every thread has had its rounds, or the near ones would end before the far ones began.
fn add_in_every_way<T: Count>(window: &Window<T>, unfinished: &Window<i32>) -> Result<[u32; 2]>
where
    op::Sum: Accumulate<T>,
{
    let (one, [mut to_all, mut to_first]) = (T::from(1), [0; 2]);
    let ones = vec![one; window.len_at(0)?];
    loop {
        drop(window.iaccumulate(&ones, 0, 0, op::Sum)?);
        to_all += 1;
        for _ in 0..SINGLES {
            drop(window.iaccumulate(&[one], 0, 0, op::Sum)?);
            let guess = window.fetch_add(one, 0, 0)? + one;
            to_first += 2 + u32::from(window.compare_and_swap(guess, guess + one, 0, 0)? == guess);
        }
        if unfinished.fetch_add(-i32::from(to_all as usize == ROUNDS), 0, 0)? == 0 {
            return Ok([to_all, to_first]);
        }
        // On few cores, threads that never wait would leave the daemons little time.
        std::thread::sleep(Duration::from_micros(200));
    }
}

fn counts_every_update<T: Count>(world: &Comm) -> Result<()>
where
    op::Sum: Accumulate<T>,
{
    let (window, unfinished) =
        (world.window::<T>(LARGE_BYTES / size_of::<T>())?, world.window::<i32>(1)?);
    unfinished.fetch_add(THREADS as i32, 0, 0)?;
    unfinished.fence()?;
    let added = std::thread::scope(|scope| {
        let threads =
            [(); THREADS].map(|()| scope.spawn(|| add_in_every_way(&window, &unfinished)));
        threads.map(|thread| thread.join().unwrap().unwrap())
    });
    let mut added = [0, 1].map(|index| added.iter().map(|it| it[index]).sum::<u32>());
    world.allreduce(&mut added, op::Sum)?;
    window.fence()?;
    let ([to_all, to_first], items) = (added, contents(&window, 0)?);
    assert_eq!(items[0], T::from(to_all + to_first));
    assert_eq!(items[1..].iter().find(|&&item| item != T::from(to_all)), None, "of {to_all}");
    window.fence()
}

fn counts_updates_of_each_type(world: Comm) -> Result<()> {
    counts_every_update::<u64>(&world)?;
    counts_every_update::<f64>(&world)?;
    counts_every_update::<u128>(&world)
}

#[test]
fn large_and_small_updates_from_threads_near_and_far_are_all_counted() {
    passes_as_processes(&program(counts_updates_of_each_type), 3);
    within_deadline(|| LocalJob::new(3).multithreaded(true).run(counts_updates_of_each_type))
        .unwrap();
}

#[test]
fn sums_on_unaligned_items_are_all_counted_in_every_kind_of_memory() {
    const ITEMS: usize = 2100;
    const SUMS: usize = 300;
    let ranks = engine_program(|world, raw| {
        let update = Update {
            action: Action::Reduce(Operator::Sum, Number::U64 as u8),
            item_bytes: 8,
            prefers_lock: false,
        };
        let ones = [1u64; ITEMS];
        for memory in Memory::ALL {
            // The first item lies across two cache lines, if the part begins on one.
            let window = RawWindow::new(&raw, memory, &[0; 61 + 8 * ITEMS], 1)?;
            window.fence(true, CALL)?;
            for sum in 0..SUMS {
                let operand = SendBuf::of(&ones[..if sum % 30 == 0 { ITEMS } else { 1 }]);
                let target = window.at(0, 61, operand.len());
                window.accumulate(update, operand, None, target, CALL)?;
            }
            window.fence(false, CALL)?;
            if world.rank() == 0 {
                let mut expected = vec![(world.size() * SUMS / 30) as u64; ITEMS];
                expected[0] *= 30;
                assert!(window.own_part()[61..] == *bytemuck::cast_slice(&expected), "{memory:?}");
            }
            window.free(CALL)?;
        }
        Ok(())
    });
    passes_both_ways(&ranks);
}
