//! The calls that return their results, together in one funneled program, with types left to inference where a user
//! would leave them.

use rankwire::{ANY_SOURCE, Init, LocalJob, Result, op};

async fn program() -> Result<()> {
    let world = Init::new().funneled(true).join()?;
    let rank = world.rank();
    let norm: f64 = world.allreduce_value(1.5, op::Sum)?;
    let done: bool = world.allreduce_value(true, op::And)?;
    let force: [f64; 3] = world.allreduce_value([1.0, 0.0, 2.0], op::Sum)?;
    assert_eq!((norm, done, force), (4.5, true, [3.0, 0.0, 6.0]));

    let merged: Vec<usize> = world.allreduce_object(vec![rank], |mut a: Vec<usize>, b| {
        a.extend(b);
        a
    })?;
    assert_eq!(merged, [0, 1, 2]);

    let (all, counts): (Vec<u32>, Vec<usize>) = world.allgather_vec(&vec![7; rank])?;
    let (mine, counts) = world.alltoall_vec(&all, &counts)?;
    assert_eq!((mine, counts), (vec![7; 3 * rank], vec![rank; 3]));

    let squares: Option<Vec<u64>> =
        world.farm(0, (rank == 0).then_some(0..1000u64), |n: u64| n * n)?;
    assert_eq!(squares.map(|squares| squares[999]), (rank == 0).then_some(998_001));

    world.send(&[norm], (rank + 1) % 3, 7)?;
    let (values, status) = world.irecv_vec::<f64>(ANY_SOURCE, 7)?.await?;
    assert_eq!((values, status.source()), (vec![4.5], (rank + 2) % 3));
    Ok(())
}

#[test]
fn a_funneled_rank_reduces_gathers_farms_and_awaits() {
    let run = |_| tokio::runtime::Builder::new_current_thread().build()?.block_on(program());
    let results = crate::run_each(LocalJob::new(3), run);
    assert!(results.iter().all(Result::is_ok), "{results:?}");
}
