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
        assert_eq!(
            [reduced(&world, [1, 2, 4u8], op::And)?, reduced(&world, [1, 0, 4u8], op::And)?],
            [1, 0]
        );
        assert_eq!(
            [reduced(&world, [0, 2, 0u8], op::Or)?, reduced(&world, [0, 0, 0u8], op::Or)?],
            [1, 0]
        );
        assert_eq!(
            [reduced(&world, [1, 2, 4u8], op::Xor)?, reduced(&world, [1, 0, 4u8], op::Xor)?],
            [1, 0]
        );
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
            assert_eq!(
                [reduced(&world, inputs, op::Min)?, reduced(&world, inputs, op::Max)?],
                [1.0, 2.0]
            );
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

#[test]
fn bad_arguments_are_named_before_anything_is_sent() {
    threads(3, |world| {
        let (two, mut five) = ([1u32; 2], [0u32; 5]);
        if world.rank() == 1 {
            assert_error(
                world.bcast(&mut five, 3),
                InvalidRank,
                &["bcast: root 3 is out of range"],
            );
            assert_error(
                world.reduce(&mut five, op::Sum, usize::MAX),
                InvalidRank,
                &["reduce: root"],
            );
            assert_error(world.ibcast(vec![1], 9).map(drop), InvalidRank, &["ibcast: root 9"]);
            assert_error(
                world.gather(&two, &mut five, 1),
                InvalidCount,
                &["recv has 20 bytes, but needs 24"],
            );
            assert_error(
                world.scatter(&two, &mut five, 1),
                InvalidCount,
                &["send has 8 bytes, but needs 60"],
            );
            assert_error(
                world.gatherv(&two, &mut five, &[2, 2], 1),
                InvalidCount,
                &["recv has 2 counts for 3 ranks"],
            );
            assert_error(
                world.allgatherv(&two, &mut five, &[2, 2, 2]),
                InvalidCount,
                &["add up to 6 items", "only 5"],
            );
            assert_error(
                world.allgatherv(&two, &mut five, &[usize::MAX, 2, 1]),
                InvalidCount,
                &["counts for recv"],
            );
            assert_error(
                world.allgatherv(&two, &mut five, &[2, 1, 2]),
                InvalidCount,
                &["send has 8 bytes, but needs 4"],
            );
            assert_error(
                world.alltoall(&[[0u8; 3]; 2], &mut [[0; 3]; 2]),
                InvalidCount,
                &["send has 2 items"],
            );
            assert_error(world.alltoall(&[0u8; 3], &mut [0; 6]), InvalidCount, &["recv"]);
            assert_error(
                world.alltoallv(&two, &[1, 1, 1], &mut five, &[1; 3]),
                InvalidCount,
                &["counts for send"],
            );
            assert_error(
                world.allreduce_into(&two, &mut five, op::Sum),
                InvalidCount,
                &["recv has 20 bytes"],
            );
            assert_error(
                world.reduce_scatter(&two, &mut five, op::Sum),
                InvalidCount,
                &["3 equal blocks"],
            );
            // The six bytes would make three equal blocks, but only by cutting the items.
            assert_error(
                world.alltoall(&[[0u8; 3]; 2], &mut [[0u8; 3]; 2]),
                InvalidCount,
                &["2 items"],
            );
            assert_error(
                world.bcast_object::<u8>(None, 1),
                InvalidArgument,
                &["value is None at the root"],
            );
            assert_error(world.gather_object(&1, 3), InvalidRank, &["gather_object: root 3"]);
            assert_error(
                world.scatter_object(Some(&two[..]), 1),
                InvalidCount,
                &["values has 2 entries for 3 ranks"],
            );
            assert_error(world.alltoall_bytes(vec![]), InvalidCount, &["blocks has 0 entries"]);
            assert_error(world.multi_gather().start(&two, &[0, 5], 1), InvalidRank, &["source 5"]);
            assert_error(
                world.multi_gather().start(&two, &[0, 2, 0], 1),
                InvalidRank,
                &["source 0 is listed twice"],
            );
            assert_error(
                world.grid(&[2, 2], &[false; 2]),
                InvalidArgument,
                &["4 cells for 3 ranks"],
            );
            assert_error(world.grid(&[3], &[]), InvalidArgument, &["periodic has 0 entries"]);
        }
        assert_eq!(reduced(&world, [1, 2, 3], op::Sum)?, 6);
        Ok(())
    });
}
