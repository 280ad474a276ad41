//! What the operations compute, and what bad arguments get.

use rankwire::ErrorKind::{InvalidArgument, InvalidCount, InvalidRank};
use rankwire::op::{self, Located, Op};
use rankwire::{Comm, Result};

use crate::{assert_error, threads};

/// Reduces `inputs[rank]`, repeated past a cache line so that both loops of a kernel run.
fn reduced<T: bytemuck::Pod>(world: &Comm, inputs: [T; 3], op: impl Op<T>) -> Result<T> {
    let mut items = [inputs[world.rank()]; 67];
    world.allreduce(&mut items, op)?;
    assert!(items.iter().all(|item| bytemuck::bytes_of(item) == bytemuck::bytes_of(&items[0])));
    Ok(items[0])
}

#[test]
fn built_in_operations_compute_what_they_say() {
    threads(3, |world| {
        assert_eq!(reduced(&world, [3, -5, 7i32], op::Product)?, -105);
        assert_eq!(reduced(&world, [3, -5, 7i8], op::Min)?, -5);
        assert_eq!(reduced(&world, [3, 1 << 100, 7u128], op::Max)?, 1 << 100);
        assert_eq!(reduced(&world, [0.5, 2.0, 0.25f32], op::Sum)?, 2.75);
        assert_eq!(reduced(&world, [0b0111, 0b1110, 0b0110u16], op::BitAnd)?, 0b0110);
        assert_eq!(reduced(&world, [0b0001, 0b1000, 0b0001u16], op::BitOr)?, 0b1001);
        assert_eq!(reduced(&world, [0b0111, 0b1110, 0b0110usize], op::BitXor)?, 0b1111);
        assert_eq!(reduced(&world, [1, 2, 4u8], op::And)?, 1);
        assert_eq!(reduced(&world, [1, 0, 4u8], op::And)?, 0);
        assert_eq!(reduced(&world, [0, 2, 0u8], op::Or)?, 1);
        assert_eq!(reduced(&world, [0, 0, 0u8], op::Or)?, 0);
        assert_eq!(reduced(&world, [1, 2, 4u8], op::Xor)?, 1);
        assert_eq!(reduced(&world, [1, 0, 4u8], op::Xor)?, 0);
        Ok(())
    });
}

#[test]
fn integers_wrap() {
    threads(3, |world| {
        assert_eq!(reduced(&world, [i64::MAX, 1, 1], op::Sum)?, i64::MIN + 1);
        assert_eq!(reduced(&world, [16, 16, 3u8], op::Product)?, 0);
        Ok(())
    });
}

#[test]
fn a_nan_loses_to_any_number() {
    threads(3, |world| {
        for inputs in [[f64::NAN, 1.0, 2.0], [1.0, f64::NAN, 2.0], [1.0, 2.0, f64::NAN]] {
            let extremes = [reduced(&world, inputs, op::Min)?, reduced(&world, inputs, op::Max)?];
            assert_eq!(extremes, [1.0, 2.0]);
            let located = inputs.map(|value| Located::new(value, 0));
            assert_eq!(reduced(&world, located, op::MinLoc)?.value(), 1.0);
        }
        Ok(())
    });
}

#[test]
fn among_equal_values_the_lowest_index_wins() {
    threads(3, |world| {
        let inputs = [Located::new(1.5f32, 9), Located::new(1.5, 4), Located::new(2.5, 7)];
        assert_eq!(reduced(&world, inputs, op::MinLoc)?, Located::new(1.5, 4));
        let inputs = [Located::new(8i64, 2), Located::new(-1, 0), Located::new(8, 5)];
        assert_eq!(reduced(&world, inputs, op::MaxLoc)?, Located::new(8, 2));
        Ok(())
    });
}

#[test]
fn a_closure_may_borrow_and_take_any_plain_type() {
    threads(3, |world| {
        let modulus = &Box::new(7);
        let add = |a: [u16; 3], b: [u16; 3]| [0, 1, 2].map(|at| (a[at] + b[at]) % **modulus);
        assert_eq!(reduced(&world, [[1, 2, 3], [4, 5, 6], [6, 6, 6]], add)?, [4, 6, 1]);
        world.allreduce(&mut [(); 4], |(), ()| ())
    });
}

fn pass_bad_arguments(world: &Comm) {
    let (two, mut five) = ([1u32; 2], [0u32; 5]);
    let [bad_rank, bad_count, bad_other] = [InvalidRank, InvalidCount, InvalidArgument]
        .map(|kind| move |result: Result<()>, phrase: &str| assert_error(result, kind, &[phrase]));
    bad_rank(world.bcast(&mut five, 3), "bcast: root 3 is out of range");
    bad_rank(world.reduce(&mut five, op::Sum, usize::MAX), "reduce: root");
    bad_rank(world.ibcast(vec![1], 9).map(drop), "ibcast: root 9");
    bad_count(world.gather(&two, &mut five, 1), "recv has 20 bytes, but needs 24");
    bad_count(world.scatter(&two, &mut five, 1), "send has 8 bytes, but needs 60");
    bad_count(world.gatherv(&two, &mut five, &[2, 2], 1), "recv has 2 counts for 3 ranks");
    bad_count(world.allgatherv(&two, &mut five, &[2; 3]), "add up to 6 items, but recv has only 5");
    bad_count(world.allgatherv(&two, &mut five, &[usize::MAX, 2, 1]), "counts for recv");
    bad_count(world.allgatherv(&two, &mut five, &[2, 1, 2]), "send has 8 bytes, but needs 4");
    bad_count(world.alltoall(&[[0u8; 3]; 2], &mut [[0; 3]; 2]), "send has 2 items");
    bad_count(world.alltoall(&[0u8; 3], &mut [0; 6]), "recv");
    bad_count(world.alltoallv(&two, &[1, 1, 1], &mut five, &[1; 3]), "counts for send");
    bad_count(world.allreduce_into(&two, &mut five, op::Sum), "recv has 20 bytes");
    bad_count(world.reduce_scatter(&two, &mut five, op::Sum), "3 equal blocks");
    bad_other(world.bcast_object::<()>(None, 1), "value is None at the root");
    bad_rank(world.gather_object(&1, 3).map(drop), "gather_object: root 3");
    bad_count(world.scatter_object(Some(&[(); 2]), 1), "values has 2 entries for 3 ranks");
    bad_count(world.alltoall_bytes(vec![]).map(drop), "blocks has 0 entries");
    bad_rank(world.multi_gather().start(&two, &[0, 5], 1), "source 5");
    bad_rank(world.multi_gather().start(&two, &[0, 2, 0], 1), "source 0 is listed twice");
    bad_other(world.grid(&[2, 2], &[false; 2]).map(drop), "4 cells for 3 ranks");
    bad_other(world.grid(&[3], &[]).map(drop), "periodic has 0 entries");
}

#[test]
fn bad_arguments_are_named_before_anything_is_sent() {
    threads(3, |world| {
        if world.rank() == 1 {
            pass_bad_arguments(&world);
        }
        assert_eq!(reduced(&world, [1, 2, 3], op::Sum)?, 6);
        Ok(())
    });
}
