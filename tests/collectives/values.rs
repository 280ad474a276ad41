//! Collectives that return their result: `allreduce_value`, `allgather_vec` and `alltoall_vec`.

use num_complex::{Complex32, Complex64};
use rankwire::{ErrorKind, Pod, Zeroable, op};

use crate::support::program;
use crate::{assert_error, threads};

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[bytemuck(crate = "rankwire")]
#[repr(C)]
struct Particle {
    from: u32,
    to: u32,
    number: u64,
}

#[test]
fn allreduce_value_takes_numbers_truth_values_arrays_and_closures() {
    let ranks = program(|world| {
        let rank = world.rank();
        assert_eq!(world.allreduce_value(1.5, op::Sum)?, 4.5);
        assert_eq!(world.allreduce_value(2, op::Product)?, 8);
        assert_eq!(world.allreduce_value([[rank, 1], [7 - rank, 0]], op::Min)?, [[0, 1], [5, 0]]);
        assert_eq!(world.allreduce_value([1u8; 100], op::Sum)?, [3; 100]);
        assert_eq!(world.allreduce_value([0f32; 0], op::Sum)?, [0f32; 0]);

        let votes = [true, false, rank == 1, rank != 1];
        assert_eq!(world.allreduce_value(votes, op::And)?, [true, false, false, false]);
        assert_eq!(world.allreduce_value(votes, op::Or)?, [true, false, true, true]);
        assert_eq!(world.allreduce_value(votes, op::Xor)?, [true, false, true, false]);

        let least = world
            .allreduce_value(op::Located::new([2.5, 0.5, 1.5][rank], rank as u64), op::MinLoc)?;
        assert_eq!(least, op::Located::new(0.5, 1));
        let ends = |a: [usize; 2], b: [usize; 2]| [a[0], b[1]];
        assert_eq!(world.allreduce_value([rank, rank], ends)?, [0, 2]);
        assert_eq!(world.allreduce_value(rank, op::Commutative(usize::max))?, 2);
        Ok(())
    });
    ranks.passes_everywhere(3);
}

#[test]
fn complex_numbers_are_added_and_multiplied_in_reductions_and_windows() {
    let ranks = program(|world| {
        assert_eq!(
            world.allreduce_value(Complex64::new(1.0, 1.0), op::Product)?,
            Complex64::new(-2.0, 2.0)
        );
        let mut many = vec![Complex32::new(world.rank() as f32, 1.0); 50_000];
        world.allreduce(&mut many, op::Sum)?;
        assert!(many.iter().all(|&sum| sum == Complex32::new(3.0, 3.0)));

        let window = world.window::<Complex64>(1)?;
        window.accumulate(&[Complex64::new(0.5, -1.0)], 0, 0, op::Sum)?;
        window.fence()?;
        assert_eq!(window.load(0, 0)?, Complex64::new(1.5, -3.0));
        window.fence()
    });
    ranks.passes_everywhere(3);
}

#[test]
fn vectors_of_any_lengths_are_gathered_and_exchanged() {
    let ranks = program(|world| {
        let (me, size) = (world.rank(), world.size());
        for seed in 0..12 {
            let block = |from: usize, to: usize| {
                let mut random = fastrand::Rng::with_seed((seed * 100 + from * 10 + to) as u64);
                let len = [0, random.u64(0..5), random.u64(0..12_000)][random.usize(..=seed % 3)];
                Vec::from_iter((0..len).map(|number| Particle {
                    from: from as u32,
                    to: to as u32,
                    number,
                }))
            };
            let joined = |block_of: &dyn Fn(usize) -> Vec<Particle>| {
                let blocks = Vec::from_iter((0..size).map(block_of));
                (blocks.concat(), Vec::from_iter(blocks.iter().map(Vec::len)))
            };
            assert!(world.allgather_vec(&block(me, 0))? == joined(&|from| block(from, 0)));
            let (outgoing, counts) = joined(&|to| block(me, to));
            assert!(world.alltoall_vec(&outgoing, &counts)? == joined(&|from| block(from, me)));
        }
        Ok(())
    });
    ranks.passes_everywhere(1);
    ranks.passes_everywhere(5);
}

#[test]
fn wrong_counts_types_and_calls_are_errors() {
    use ErrorKind::*;
    threads(2, |world| {
        assert_error(world.alltoall_vec(&[1, 2], &[2]), InvalidCount, &["1 entries for 2 ranks"]);
        assert_error(
            world.alltoall_vec(&[1, 2, 3], &[1, 1]),
            InvalidCount,
            &["add up to 2", "there are 3"],
        );
        assert_error(world.alltoall_vec(&[1], &[usize::MAX, 2]), InvalidCount, &["there are 1"]);

        let (gathered, exchanged, other_call) = if world.rank() == 0 {
            let gathered = world.allgather_vec(&[1.5f64]).map(drop);
            let exchanged = world.alltoall_vec(&[1.5f64; 2], &[1, 1]).map(drop);
            (gathered, exchanged, world.allgather_vec(&[1usize]).map(drop))
        } else {
            let gathered = world.allgather_vec(&[1u64]).map(drop);
            let exchanged = world.alltoall_vec(&[1u64; 2], &[1, 1]).map(drop);
            (gathered, exchanged, world.allgather(&[1usize], &mut [0; 2]))
        };
        assert_error(gathered, TypeMismatch, &["f64", "u64"]);
        assert_error(exchanged, TypeMismatch, &["f64", "u64"]);
        assert_error(other_call, CollectiveMismatch, &["allgather_vec"]);
        assert_eq!(world.allgather_vec(&[world.rank()])?.0, [0, 1]);
        Ok(())
    });
}
