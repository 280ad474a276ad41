//! `irecv_vec`.

use bytemuck::{Pod, Zeroable};
use rankwire::ErrorKind::{Truncated, TypeMismatch};
use rankwire::{ANY_SOURCE, ANY_TAG, PROC_NULL};

use crate::LARGE;
use crate::executor::block_on;
use crate::support::{Placement, assert_error, program};

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
struct CacheLine([u64; 8]);

#[test]
fn any_length_arrives_whether_the_message_or_the_receive_is_first() {
    let ranks = program(|world| {
        let (rank, size) = (world.rank(), world.size());
        let (next, previous) = ((rank + 1) % size, (rank + size - 1) % size);
        let lines = |len: u64| Vec::from_iter((0..len).map(|index| CacheLine([index; 8])));
        for (len, is_posted_first) in
            [0, 1, 1_000, 9_000].into_iter().flat_map(|it| [(it, true), (it, false)])
        {
            let early = is_posted_first.then(|| world.irecv_vec::<CacheLine>(previous, 7));
            world.barrier()?;
            let send = world.isend(lines(len), next, 7)?;
            let late = || world.probe(previous, 7).and(world.irecv_vec(ANY_SOURCE, 7));
            let request = early.unwrap_or_else(late)?;
            let (got, status) = if len % 2 == 0 { request.wait()? } else { block_on(request)? };
            assert!(got == lines(len) && got.as_ptr().is_aligned());
            assert_eq!((status.source(), status.count::<CacheLine>()), (previous, len as usize));
            send.wait()?;
        }
        Ok(())
    });
    ranks.passes(1, Placement::Threads);
    ranks.passes(3, Placement::Threads);
    ranks.passes(3, Placement::Nodes(2));
}

#[test]
fn it_matches_in_the_order_posted_among_other_receives() {
    let ranks = program(|world| {
        let peer = 1 - world.rank();
        let requests = [
            world.irecv_vec::<u64>(ANY_SOURCE, ANY_TAG)?,
            world.irecv(vec![0; 1], peer, 7)?,
            world.irecv_vec(peer, 7)?,
            world.irecv_vec(ANY_SOURCE, 7)?,
        ];
        let messages = [vec![1; LARGE], vec![2], vec![3; 5], vec![4; LARGE]];
        messages.iter().try_for_each(|message| world.send(message, peer, 7))?;
        for (request, message) in requests.into_iter().zip(messages).rev() {
            assert!(block_on(request)?.0 == message);
        }
        Ok(())
    });
    ranks.passes_everywhere(2);
}

#[test]
fn it_refuses_what_recv_vec_refuses() {
    let ranks = program(|world| {
        world.send(&[1u32, 2], 0, 1)?;
        assert_error(world.irecv_vec::<f64>(0, 1)?.wait(), TypeMismatch, &["u32", "f64"]);
        world.send(&[1u8; 9], 0, 1)?;
        assert_error(world.irecv_vec::<f64>(0, 1)?.wait(), TypeMismatch, &["whole number"]);
        world.send(&[1u8], 0, 1)?;
        assert_error(world.irecv_vec::<()>(0, 1)?.wait(), Truncated, &[]);
        let (nothing, status) = world.irecv_vec::<f64>(PROC_NULL, 1)?.wait()?;
        assert!(nothing.is_empty() && status.source() == PROC_NULL);
        // A dropped receive takes nothing.
        drop(world.irecv_vec::<u8>(0, 1)?);
        world.send(&[5u8], 0, 1)?;
        assert_eq!(world.irecv_vec::<u8>(0, 1)?.wait()?.0, [5]);
        Ok(())
    });
    ranks.passes(1, Placement::Threads);
}
