//! What can be done with a request that has lost a `select!`, and with one that has won.

use std::task::{Poll, Waker};
use std::time::Duration;

use rankwire::ErrorKind::{Cancelled, InvalidArgument};
use rankwire::{Request, RequestSet, Result, Status, Waited};

use crate::executor::{Task, block_on, poll_with};
use crate::support::{Placement, assert_error, program};
use crate::{LARGE, await_turn, give_turn};

type Receive = Request<(Vec<u64>, Status)>;

/// Ends a request in one of the ways that there are.
fn finish(mut request: Receive, way: usize) -> Result<Vec<u64>> {
    let (values, _) = match way {
        0 => block_on(request)?,
        1 => request.wait()?,
        2 => {
            while !request.test() {}
            block_on(&mut request)?
        }
        3 => RequestSet::from_iter([((), request)]).wait_next().unwrap().1?,
        4 => block_on(request.map(|result| result))?,
        _ => match request.wait_timeout(Duration::from_micros(20))? {
            Waited::Complete(result) => result,
            Waited::TimedOut(request) => block_on(request)?,
        },
    };
    Ok(values)
}

#[test]
fn a_request_that_was_polled_in_vain_loses_no_message() {
    const MESSAGES: u64 = 200;
    let ranks = program(|world| {
        let len_of = |index| if index % 16 == 0 { LARGE } else { 1 };
        let mut random = fastrand::Rng::with_seed(17);
        for index in 0..MESSAGES {
            if world.rank() == 1 {
                await_turn(&world, 0).and(world.send(&vec![index; len_of(index)], 0, 1))?;
                continue;
            }
            let mut request = world.irecv_vec::<u64>(1, 1)?;
            Task::pending(&mut request);
            give_turn(&world, 1)?;
            // The message races these polls, and the cancelling.
            let mut polls = (0..random.usize(..40)).map(|_| poll_with(Waker::noop(), &mut request));
            let values = match polls.find(Poll::is_ready) {
                Some(Poll::Ready(result)) => result?.0,
                _ => {
                    if random.bool() {
                        request.cancel();
                    }
                    match finish(request, random.usize(..6)) {
                        Err(error) if error.kind() == Cancelled => world.recv_vec(1, 1)?.0,
                        result => result?,
                    }
                }
            };
            assert!(values == vec![index; len_of(index)], "message {index}");
        }
        Ok(())
    });
    ranks.passes_everywhere(2);
}

#[test]
fn only_the_last_task_to_poll_is_woken() {
    let ranks = program(|world| {
        let mut request = world.irecv(vec![0u8], 0, 1)?;
        let [first, second] = [(); 2].map(|()| Task::pending(&mut request));
        assert_eq!(std::sync::Arc::strong_count(&first), 1);
        request.cancel();
        assert_error(second.finish(request), Cancelled, &["cancelled"]);
        assert_eq!(first.wakes(), 0);
        Ok(())
    });
    ranks.passes(1, Placement::Threads);
}

#[test]
fn a_request_that_has_given_its_result_says_so() {
    let ranks = program(|world| {
        for (way, fails) in (0..6).flat_map(|way| [(way, false), (way, true)]) {
            let mut request = world.irecv(vec![0u64], 0, 1)?;
            if fails {
                request.cancel()
            } else {
                world.send(&[5u64], 0, 1)?
            }
            assert_eq!(block_on(&mut request).is_err(), fails);
            request.cancel();
            assert_eq!(rankwire::waitany(&[&request])?, Some(0));
            assert_error(finish(request, way), InvalidArgument, &["already given its result"]);
        }
        Ok(())
    });
    ranks.passes(1, Placement::Threads);
}

#[test]
fn an_error_names_the_line_that_started_the_request() {
    let ranks = program(|world| {
        let place = |line: u32| format!("(at {}:{line})", file!());
        let (request, line) = (world.irecv(vec![0u8], 0, 1)?, line!());
        request.cancel();
        assert_error(block_on(request.map(drop)), Cancelled, &[&place(line)]);
        world.revoke()?;
        let (request, line) = (world.iallreduce(vec![1], rankwire::op::Sum)?, line!());
        assert_error(block_on(request), rankwire::ErrorKind::Revoked, &[&place(line)]);
        Ok(())
    });
    ranks.passes(1, Placement::Threads);
}
