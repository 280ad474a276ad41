//! A funneled rank beside rayon's pool: its deadlocks are proved, and the pool's calls are refused.

use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use rankwire::ErrorKind::{Deadlock, InvalidArgument};
use rankwire::{Comm, File, Init, LocalJob, Result, Stencil, op};
use rayon::prelude::*;

/// Runs two ranks that are not taken to be funneled unless they say so.
fn two_ranks<T: Send + 'static>(body: fn(Comm) -> Result<T>) -> Result<Vec<T>> {
    let (done, outcome) = mpsc::channel();
    thread::spawn(move || done.send(LocalJob::new(2).multithreaded(true).run(body)));
    outcome.recv_timeout(Duration::from_secs(60)).expect("the ranks neither panic nor hang")
}

fn funneled() -> Result<Comm> {
    Init::new().funneled(true).join()
}

fn on_pool<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let builder = rayon::ThreadPoolBuilder::new().thread_name(|_| "worker".into());
    builder.num_threads(1).build().unwrap().install(work)
}

#[track_caller]
fn assert_refused<T>(result: Result<T>, phrase: &str) {
    let error = result.err().expect("the call is refused");
    assert!(error.kind() == InvalidArgument && error.to_string().contains(phrase), "{error}");
}

#[test]
fn a_deadlock_is_proved_beside_rayons_threads() {
    let error = two_ranks(|_| {
        let world = funneled()?;
        let sum: u64 = (0..1000u64).into_par_iter().sum();
        world.recv(&mut [sum], 1 - world.rank(), 7)
    })
    .unwrap_err();
    assert_eq!(error.kind(), Deadlock, "{error}");
}

#[test]
fn every_kind_of_call_from_the_pool_is_refused_and_changes_nothing() {
    two_ranks(|_| {
        let (world, folder) = (funneled()?, tempfile::tempdir()?);
        let path = world.allgather_object(&folder.path().join("file"))?.swap_remove(0);
        let (file, window) = (File::create(&world, path)?, world.window::<u8>(1)?);
        let (rank, other) = (world.rank(), 1 - world.rank());
        let (waited, dropped) = (world.irecv(vec![0], other, 1)?, world.irecv(vec![0], other, 1)?);
        // By now the lock is biased, and the short cuts are taken.
        (0..300).try_for_each(|_| world.sendrecv(&[0], rank, 0, &mut [0], rank, 0).map(drop))?;
        let results = on_pool(|| {
            drop(dropped);
            [
                world.send(&[1], other, 1),
                world.recv(&mut [0], other, 1).map(drop),
                world.isend(vec![1], other, 1).map(drop),
                world.irecv(vec![0], other, 1).map(drop),
                world.iprobe(other, 1).map(drop),
                waited.wait().map(drop),
                world.allreduce(&mut [1], op::Sum),
                world.ibarrier().map(drop),
                world.dup().map(drop),
                world.allgather_object(&1).map(drop),
                window.put(&[1], other, 0),
                window.fence(),
                file.write_all(b"x"),
                file.write(b"x"),
                world.finalize(),
            ]
        });
        for result in results {
            assert_refused(
                result,
                "only the thread that joined may call the library, and not the thread 'worker'",
            );
        }
        window.fence()?;
        let mut got = [0];
        world.sendrecv(&[2], other, 1, &mut got, other, 1)?;
        assert_eq!((got, window.load(rank, 0)?, file.position()), ([2], 0, 0));
        // The library's own threads are not refused.
        file.iwrite_ordered(vec![b'x'])?.wait()?;
        assert_eq!(file.size()?, 2);
        file.close()
    })
    .unwrap();
}

#[test]
fn a_halo_and_its_grid_serve_the_main_thread_after_the_pool_was_refused() {
    two_ranks(|_| {
        let (grid, refusal) = (funneled()?.grid(&[2], &[true])?, "is funneled");
        let (me, make) = (grid.rank(), || grid.halo(&[3], &[1], Stencil::Star));
        if me == 0 {
            assert_refused(on_pool(make), refusal);
        }
        let (mut halo, mut cells) = (make()?, [9, me, 9]);
        assert_refused(on_pool(|| halo.start(&cells).map(drop)), refusal);
        let exchange = halo.start(&cells)?;
        assert_refused(on_pool(|| exchange.finish(&mut cells)), refusal);
        halo.start(&cells)?.finish(&mut cells)?;
        assert_eq!(cells, [1 - me, me, 1 - me]);
        Ok(())
    })
    .unwrap();
}

#[test]
fn a_rank_that_another_thread_has_used_cannot_be_funneled() {
    two_ranks(|world| {
        on_pool(|| world.barrier())?;
        assert_refused(funneled(), "another thread has already called the library");
        on_pool(|| world.barrier())
    })
    .unwrap();
}

#[test]
fn a_funneled_thread_that_is_parked_in_an_executor_is_not_deadlocked() {
    let heard = two_ranks(|_| {
        let world = funneled()?;
        let (other, is_late) = (1 - world.rank(), world.rank() == 0);
        let mut receive = world.irecv(vec![0], other, 0)?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
        runtime.block_on(async {
            if is_late {
                // A proof takes two looks, 50 ms apart.
                let pause = Duration::from_millis(500);
                assert!(tokio::time::timeout(pause, &mut receive).await.is_err());
                world.send(&[1], other, 0)?;
                return Ok(receive.await?.0);
            }
            let (heard, _) = receive.wait()?;
            world.send(&[2], other, 0).map(|()| heard)
        })
    });
    assert_eq!(heard.unwrap(), [[2], [1]]);
}
