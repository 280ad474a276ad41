//! Under `run --keep-going`, a call that needs a dead rank fails and names it, and the survivors go on.

use rankwire::{ANY_SOURCE, Comm, Result};
use rankwire_engine::{Call, RecvBuf};

use crate::suite::*;
use crate::support::{Lending, Ranks, Run, assert_lost, die, engine_program, program};

/// A survivor that panicked would count as one more loss, so each says that it reached its end.
fn survive(world: &Comm) -> Result<()> {
    println!("survivor {}", world.rank());
    Ok(())
}

fn leaves_survivors(ranks: &Ranks, size: &str, survivors: usize) {
    for (nodes, lending) in
        Lending::ALL.map(|it| (2, it)).into_iter().chain([(1, Lending::Default)])
    {
        let flags = format!("-n {size} --keep-going --local-nodes {nodes} --map-by node");
        let finished = lending.apply(&mut ranks.run(&flags)).succeeds();
        assert_eq!(finished.stdout.matches("survivor").count(), survivors, "{finished:?}");
        assert!(finished.stderr.contains("rank 2"), "{finished:?}");
    }
}

#[test]
fn calls_that_need_a_dead_rank_name_it() {
    let ranks = program(|world| {
        if world.rank() == 2 {
            for peer in 0..2 {
                await_turn(&world, peer)?;
                world.send(&[7u8], peer, 5)?;
                std::mem::forget(world.isend(pattern(LARGE, 1), peer, 6)?);
            }
            die();
        }
        let (receive, object) = (world.irecv(vec![0u8], 2, 1)?, world.irecv_object::<u8>(2, 1)?);
        let (large, synchronous) =
            (world.isend(pattern(LARGE, 1), 2, 1)?, world.issend(vec![0u8], 2, 1)?);
        give_turn(&world, 2)?;
        assert_lost(world.probe(2, 1), 2);
        assert_lost(receive.wait(), 2);
        assert_lost(object.wait(), 2);
        assert_lost(large.wait(), 2);
        assert_lost(synchronous.wait(), 2);

        assert_eq!(world.recv_vec::<u8>(2, 5)?.0, [7], "what it sent before it died still arrives");
        assert_lost(world.recv_vec::<u8>(2, 6), 2);
        assert_lost(world.recv(&mut [0u8], 2, 5), 2);
        assert_lost(world.send(&[0u8], 2, 1), 2);
        assert_lost(world.iprobe(2, 1), 2);
        assert_lost(world.isend(vec![0u8], 2, 1).and_then(|send| send.wait()), 2);

        let (peer, mut bytes) = (1 - world.rank(), vec![0u8; LARGE]);
        world.sendrecv(&pattern(LARGE, 3), peer, 1, &mut bytes, peer, 1)?;
        assert_pattern(&bytes, LARGE, 3);
        survive(&world)
    });
    leaves_survivors(&ranks, "3", 2);
}

#[test]
fn a_wildcard_receive_reports_each_death_once() {
    let ranks = program(|world| {
        if world.rank() != 0 {
            await_turn(&world, 0)?;
            if world.rank() > 1 {
                die();
            }
            world.send(&[7u8], 0, 1)?;
            return survive(&world);
        }
        // One death finds the receive posted, and the other is already known when it is.
        let posted = world.irecv(vec![0u8], ANY_SOURCE, 1)?;
        give_turn(&world, 2)?;
        assert_lost(posted.wait(), 2);
        give_turn(&world, 3)?;
        assert_lost(world.recv(&mut [0u8], 3, 1), 3);
        assert_lost(world.recv(&mut [0u8], ANY_SOURCE, 1), 3);

        let posted = world.irecv(vec![0u8], ANY_SOURCE, 1)?;
        give_turn(&world, 1)?;
        assert_eq!(posted.wait()?.0, [7]);
        survive(&world)
    });
    leaves_survivors(&ranks, "4", 2);
}

#[test]
fn a_death_is_reported_once_also_by_a_wildcard_receive_that_matched_the_dead_ranks_offer() {
    let ranks = engine_program(|world, raw| {
        match world.rank() {
            0 => {}
            1 => return await_turn(&world, 0).and(world.send(&[7u8], 0, 1)).and(survive(&world)),
            _ => {
                let _offers = [1, 1].map(|tag| world.isend(pattern(LARGE, 1), 0, tag));
                die();
            }
        }
        assert_lost(world.probe(2, 5), 2);
        let outcome =
            raw.recv(RecvBuf::of(&mut [0u8; LARGE]), ANY_SOURCE, 1, Call::named("recv"))?;
        assert_eq!((outcome.status.source, outcome.error.unwrap().world_rank()), (2, Some(2)));
        let next = world.irecv(vec![0u8], ANY_SOURCE, 1)?;
        give_turn(&world, 1)?;
        assert_eq!(next.wait()?.0, [7]);
        survive(&world)
    });
    leaves_survivors(&ranks, "3", 2);
}

#[test]
fn a_rank_that_is_killed_in_full_flow_has_delivered_every_send_that_returned() {
    const LENGTHS: [usize; 5] = [8, 3_000, 70_000, 8, LARGE];
    let ranks = program(|world| {
        let folder = std::path::PathBuf::from(std::env::var_os("SENT_COUNTS").unwrap());
        let length = |number: usize| LENGTHS[number % LENGTHS.len()];
        if world.rank() == 2 {
            // A second thread kills the rank wherever its first is, once that has reached this message.
            let (fatal, (reached, is_reached)) =
                (fastrand::usize(200..400), std::sync::mpsc::channel());
            std::thread::spawn(move || is_reached.recv().map(|()| die()));
            let count = std::fs::File::create(folder.join("count")).unwrap();
            for number in 0.. {
                world.send(&pattern(length(number), number), 1, 0)?;
                std::os::unix::fs::FileExt::write_all_at(&count, &(number + 1).to_le_bytes(), 0)
                    .unwrap();
                if number == fatal {
                    reached.send(()).unwrap();
                }
            }
        }
        for number in (0..).take_while(|_| world.rank() == 1) {
            let Ok((bytes, _)) = world.recv_vec::<u8>(2, 0) else {
                let sent = std::fs::read(folder.join("count")).unwrap().try_into().unwrap();
                assert!(number >= usize::from_le_bytes(sent), "message {number} is lost");
                break;
            };
            assert_pattern(&bytes, length(number), number);
        }
        survive(&world)
    });
    let folder = tempfile::tempdir().unwrap();
    for lending in Lending::ALL {
        let mut job = ranks.run("-n 3 --keep-going --local-nodes 3");
        let finished = lending.apply(&mut job).env("SENT_COUNTS", folder.path()).succeeds();
        assert_eq!(finished.stdout.matches("survivor").count(), 2, "{finished:?}");
    }
}
