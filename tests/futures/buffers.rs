//! The error of a request gives its buffer back.

use std::sync::Arc;

use rankwire::ErrorKind::{self, Cancelled, Closed, InvalidRank, OutOfWindow, RankLost, Revoked};
use rankwire::{Error, File, Request, RequestSet, Result, op};

use crate::executor::block_on;
use crate::support::{Placement, Run, die, program};
use crate::{LARGE, await_turn, give_turn};

/// Asserts that the request fails, at its start or later, and that the very buffer comes back, once.
#[track_caller]
fn gives_back<T>(kind: Option<ErrorKind>, start: impl FnOnce(Vec<u64>) -> Result<Request<T>>) {
    let buffer = vec![3; LARGE];
    let address = buffer.as_ptr();
    let error = failure(start(buffer).and_then(block_on));
    assert!(kind.is_none_or(|kind| kind == error.kind()), "{error}");
    assert_eq!(error.take_buffer::<Vec<u32>>(), None);
    let buffer = error.clone().take_buffer::<Vec<u64>>().expect("the error has the buffer");
    assert_eq!((buffer.as_ptr(), buffer.len()), (address, LARGE));
    assert_eq!(error.take_buffer::<Vec<u64>>(), None);
}

#[track_caller]
fn failure<T>(result: Result<T>) -> Error {
    result.map(drop).unwrap_err()
}

fn cancelled<T>(request: Result<Request<T>>) -> Result<Request<T>> {
    request.inspect(Request::cancel)
}

#[test]
fn sends_receives_and_collectives_give_their_buffers_back() {
    let ranks = program(|world| {
        let peer = 1 - world.rank();
        gives_back(Some(Cancelled), |buffer| cancelled(world.isend(buffer, peer, 1)));
        gives_back(Some(Cancelled), |buffer| cancelled(world.irecv(buffer, peer, 2)));
        gives_back(Some(Cancelled), |it| cancelled(Ok(world.irecv(it, peer, 2)?.map(drop))));
        gives_back(Some(InvalidRank), |buffer| world.isend(buffer, 2, 1));
        gives_back(Some(InvalidRank), |buffer| world.irecv(buffer, 2, 1));

        world.send(&[1u8, 2, 3], peer, 3)?;
        let truncated = failure(world.irecv(vec![0u8; 2], peer, 3)?.wait());
        assert_eq!(truncated.take_buffer(), Some(vec![1u8, 2]));

        let shared = Arc::<[u8]>::from([1, 2]);
        let mut set =
            RequestSet::from_iter([((), cancelled(world.issend(shared.clone(), peer, 4))?)]);
        let back: Arc<[u8]> = failure(set.wait_next().unwrap().1).take_buffer().unwrap();
        assert!(Arc::ptr_eq(&back, &shared));

        let comm = world.dup()?;
        world.barrier()?;
        comm.revoke()?;
        gives_back(Some(Revoked), |buffer| comm.iallreduce(buffer, op::Sum));
        let gather = comm.iallgather(vec![1u8], vec![2u8; 2]).and_then(Request::wait);
        assert_eq!(failure(gather).take_buffer(), Some((vec![1u8], vec![2u8; 2])));
        gives_back(Some(InvalidRank), |buffer| world.ibcast(buffer, 2));
        Ok(())
    });
    ranks.passes_everywhere(2);
}

#[test]
fn files_give_their_buffers_back() {
    let ranks = program(|world| {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        File::create(&world, &path)?.close()?;
        let file = File::open(&world, &path)?;
        gives_back(None, |buffer| file.iwrite_at(buffer, 0));
        gives_back(None, |buffer| file.iwrite_at_all(buffer, 0));
        gives_back(None, |buffer| file.iread_at(buffer, u64::MAX));
        file.close()
    });
    ranks.passes(1, Placement::Threads);
}

#[test]
fn windows_give_their_buffers_back() {
    let ranks = program(|world| {
        let window = world.window::<u64>(LARGE)?;
        if world.rank() == 1 {
            await_turn(&world, 0)?;
            die();
        }
        gives_back(Some(OutOfWindow), |buffer| window.iput(buffer, 1, 1));
        give_turn(&world, 1)?;
        gives_back(Some(RankLost), |buffer| world.irecv(buffer, 1, 1));
        gives_back(Some(RankLost), |buffer| window.iput(buffer, 1, 0));
        gives_back(Some(RankLost), |buffer| window.iget(buffer, 1, 0));
        Ok(())
    });
    let finished = ranks.run("-n 2 --local-nodes 2 --keep-going").succeeds();
    assert!(finished.stderr.ends_with("the job lost rank 1\n"), "{finished:?}");
}

#[test]
fn requests_that_one_error_ends_each_give_their_own_buffer() {
    let body = |world: rankwire::Comm| {
        if world.rank() == 1 {
            return await_turn(&world, 0).and(Err(Error::other("on purpose")));
        }
        let mut set = RequestSet::new();
        set.insert(1u8, world.irecv(vec![1u8], 0, 1)?.map(drop));
        set.insert(2, world.issend(vec![2u8], 0, 2)?.map(drop));
        set.insert(3, world.iallreduce(vec![3u8], op::Sum)?.map(drop));
        give_turn(&world, 1)?;
        let errors = Vec::from_iter(std::iter::from_fn(|| set.wait_next()));
        assert_eq!(errors.len(), 3);
        for (key, error) in errors.into_iter().map(|(key, result)| (key, failure(result))) {
            assert_eq!((error.kind(), error.take_buffer()), (Closed, Some(vec![key])));
        }
        Err::<(), _>(Error::other("all came back"))
    };
    let results =
        crate::support::within_deadline(move || rankwire::LocalJob::new(2).run_each(body));
    assert_eq!(failure(results.unwrap().remove(0)).to_string(), "all came back");
}
