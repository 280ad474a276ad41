//! Requests in tokio's tasks and in its `select!`.

use std::process::Command;
use std::time::Duration;

use futures_core::FusedFuture;
use futures_util::FutureExt;
use rankwire::{ANY_SOURCE, Comm, ErrorKind, Request, RequestSet, Result, op};
use tokio::task::JoinSet;

use crate::streams::every_rank_hears_from_all;
use crate::{DEADLINE, on_both_runtimes, passes};

/// Each of many tasks passes its own messages round the ring, while another reduces with a closure.
async fn many_tasks(world: &Comm) -> Result<()> {
    let (rank, size) = (world.rank(), world.size());
    let (next, previous) = ((rank + 1) % size, (rank + size - 1) % size);
    let sum = tokio::spawn(world.iallreduce(vec![1usize], |a: usize, b: usize| a + b)?);
    let mut tasks = JoinSet::new();
    for tag in 0..20 {
        let world = world.clone();
        tasks.spawn(async move {
            for len in [0, 1, 500, 40_000] {
                let send = world.isend(vec![tag; len], next, tag)?;
                let recv = world.irecv_vec::<i32>(previous, tag)?;
                let (sent, (received, _)) = tokio::try_join!(send, recv)?;
                assert!(sent == received);
            }
            Ok(())
        });
    }
    tasks.join_all().await.into_iter().collect::<Result<()>>()?;
    assert_eq!(sum.await.unwrap()?, [size]);
    Ok(())
}

/// Rank 0's receive races a branch that is ready at once, one that is ready at the next poll, and a timer.
async fn lost_races(world: &Comm) -> Result<()> {
    const MESSAGES: usize = 100;
    if world.rank() > 0 {
        for index in 0..MESSAGES {
            world.issend(vec![index], 0, 1)?.await?;
        }
        return Ok(());
    }
    let (mut counts, mut losses) = (vec![0; world.size()], 0);
    for _ in 0..MESSAGES * (world.size() - 1) {
        let mut request = world.irecv_vec::<usize>(ANY_SOURCE, 1)?;
        let (values, status) = loop {
            tokio::select! {
                result = &mut request => break result?,
                () = async {}, if losses % 4 == 0 => losses += 1,
                () = tokio::task::yield_now(), if losses % 4 < 3 => losses += 1,
                () = tokio::time::sleep(Duration::from_millis(1)) => losses += 1,
            }
        };
        assert_eq!(values, [counts[status.source()]]);
        counts[status.source()] += 1;
    }
    assert!(losses > 0);
    Ok(())
}

#[test]
fn spawned_tasks_each_get_their_own_messages() {
    passes(3, many_tasks);
}

#[test]
fn losing_a_select_loses_no_message() {
    passes(3, lost_races);
}

#[test]
#[ignore = "needs the command, which this package does not build; .ci/tokio runs it"]
fn processes_on_two_nodes_do_the_same() -> Result<()> {
    if std::env::var_os("RANKWIRE_JOB").is_some() {
        let world = rankwire::init()?;
        on_both_runtimes(&world, many_tasks)?;
        on_both_runtimes(&world, lost_races)?;
        return on_both_runtimes(&world, every_rank_hears_from_all);
    }
    let mut job = Command::new(std::env::var_os("RANKWIRE").expect("RANKWIRE names the command"));
    job.args([
        "run",
        "-n",
        "3",
        "--local-nodes",
        "2",
        "--timeout",
        &DEADLINE.as_secs().to_string(),
    ]);
    job.arg(std::env::current_exe()?).args([
        "--ignored",
        "--exact",
        std::thread::current().name().unwrap(),
    ]);
    let output = job.output()?;
    let text = String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && text.matches("ok. 1 passed").count() == 3, "{text}");
    Ok(())
}

#[test]
fn an_aborted_task_cancels_its_receive() {
    passes(1, async |world| {
        let task = tokio::spawn(world.irecv(vec![0u8], 0, 1)?);
        tokio::task::yield_now().await;
        task.abort();
        assert!(task.await.unwrap_err().is_cancelled());
        world.send(&[7u8], 0, 1)?;
        assert_eq!(world.irecv(vec![0u8], 0, 1)?.await?.0, [7]);
        Ok(())
    });
}

#[test]
fn the_requests_own_map_comes_before_that_of_any_future() {
    passes(1, async |world| {
        let mut own: Request<u64> = world.iallreduce(vec![4u64], op::Sum)?.map(|sums| sums[0]);
        assert!(!own.is_terminated());
        assert_eq!((&mut own).await?, 4);
        assert!(own.is_terminated());
        let again = FutureExt::map(own, |result| result.unwrap_err().kind());
        assert_eq!(again.await, ErrorKind::InvalidArgument);
        Ok(())
    });
}

/// This needs only to compile.
fn _are_unpin_whatever_they_hold<K, T>(request: Request<T>, set: RequestSet<K, T>) -> impl Unpin {
    (request, set)
}
