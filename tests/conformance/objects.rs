//! Serde values as messages.

use std::collections::BTreeMap;

use rankwire::{ANY_SOURCE, ANY_TAG, Comm, ErrorKind, Result};
use serde::{Deserialize, Serialize};

use crate::suite::*;
use crate::support::assert_error;

suite! { objects_travel_with_no_size_known_in_advance:
    objects_of_any_size_keep_their_order,
    a_posted_receive_takes_an_object_of_any_size,
    a_receive_of_an_object_can_be_cancelled,
    a_value_that_fails_to_serialise_sends_nothing,
    bytes_that_fail_to_deserialise_are_consumed,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
enum Job {
    Rest,
    Work { text: String, weights: BTreeMap<u8, Option<f64>> },
}

fn job(len: usize) -> Job {
    if len == 0 {
        Job::Rest
    } else {
        Job::Work { text: "é".repeat(len), weights: [(1, None), (2, Some(0.5))].into() }
    }
}

const LENS: [usize; 4] = [3, LARGE, 0, 1000];

fn objects_of_any_size_keep_their_order(world: &Comm) -> Result<()> {
    let sender = |peer| {
        world.send_object(&(), peer, 2)?;
        LENS.into_iter().try_for_each(|len| world.send_object(&job(len), peer, 1))
    };
    let receiver = |peer| {
        world.recv_object::<()>(peer, 2)?;
        for len in LENS {
            let (got, status) = world.recv_object::<Job>(ANY_SOURCE, ANY_TAG)?;
            assert!(got == job(len) && (status.source(), status.tag()) == (peer, 1));
        }
        Ok(())
    };
    pairs(world, sender, receiver)
}

fn a_posted_receive_takes_an_object_of_any_size(world: &Comm) -> Result<()> {
    let (before, after) = neighbours(world);
    let receives = LENS.map(|_| world.irecv_object::<Job>(before, 1));
    world.barrier()?;
    for len in LENS {
        world.isend_object(&job(len), after, 1)?.wait()?;
    }
    for (len, receive) in LENS.into_iter().zip(receives) {
        assert!(receive?.wait()?.0 == job(len));
    }
    Ok(())
}

fn a_receive_of_an_object_can_be_cancelled(world: &Comm) -> Result<()> {
    let receive = world.irecv_object::<Job>(ANY_SOURCE, 1)?;
    receive.cancel();
    assert_error(receive.wait(), ErrorKind::Cancelled, &[]);
    Ok(())
}

struct Secret;

impl Serialize for Secret {
    fn serialize<S: serde::Serializer>(&self, _: S) -> Result<S::Ok, S::Error> {
        Err(serde::ser::Error::custom("it is a secret"))
    }
}

fn a_value_that_fails_to_serialise_sends_nothing(world: &Comm) -> Result<()> {
    let (_, after) = neighbours(world);
    assert_error(world.send_object(&Secret, after, 1), ErrorKind::Serialization, &["Secret"]);
    assert_error(world.isend_object(&Secret, after, 1), ErrorKind::Serialization, &["Secret"]);
    Ok(())
}

fn bytes_that_fail_to_deserialise_are_consumed(world: &Comm) -> Result<()> {
    let (before, after) = neighbours(world);
    world.send_object(&"no such variant", after, 1)?;
    world.send_object(&(1u8, 2u8), after, 1)?;
    world.send_object(&job(3), after, 1)?;
    let sender = format!("rank {before}");
    assert_error(world.recv_object::<Job>(before, 1), ErrorKind::Serialization, &[&sender, "Job"]);
    assert_error(world.irecv_object::<u8>(before, 1)?.wait(), ErrorKind::Serialization, &[&sender]);
    assert_eq!(world.recv_object::<Job>(before, 1)?.0, job(3));
    Ok(())
}
