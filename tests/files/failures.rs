//! A failure on one rank is an error on all, with its cause, and never a hang.

use std::io::ErrorKind::*;
use std::time::Duration;

use rankwire::ErrorKind::{InvalidArgument, InvalidCount, Io};
use rankwire::{Comm, Error, ErrorKind, File, Layout, OpenOptions, Result, Seek};
use rustix::process::{Resource, Rlimit, setrlimit};

use crate::support::{Placement, Program, Run, assert_error, assert_lost, die, program};
use crate::{contents, deal, file_program, fill, with_path};

#[track_caller]
fn fails<T>(outcome: Result<T>, kind: ErrorKind, phrases: &[&str]) -> Error {
    let outcome = outcome.map(drop);
    assert_error(outcome.clone(), kind, phrases);
    outcome.unwrap_err()
}

fn limit(resource: Resource, bytes: u64) {
    setrlimit(resource, Rlimit { current: Some(bytes), maximum: Some(bytes) }).unwrap();
}

fn is_the_same_everywhere(world: &Comm, error: &Error) -> Result<bool> {
    Ok(world.allgather_object(&error.to_string())?.iter().all(|text| *text == error.to_string()))
}

#[test]
fn a_full_disk_fails_the_write_and_the_close_on_every_rank() {
    program(|world| {
        let full = Io(StorageFull);
        let mut options = OpenOptions::new();
        options.write(true).hint("cb_nodes", "1").hint("striping_unit", "16");
        let file = options.open(&world, "/dev/full")?;
        let only_last = if world.rank() == 2 { &[1u8; 4][..] } else { &[] };
        let error = fails(file.write_ordered(only_last), full, &["/dev/full", "No space left"]);
        assert_eq!(error.world_rank(), Some(2));
        deal(&file, 0, 4)?;
        let error =
            fails(file.write_all(&[1u8; 4000]), full, &["write_all", "/dev/full", "No space left"]);
        assert!(is_the_same_everywhere(&world, &error)?);
        fails(file.iwrite_all(vec![1u8; 40])?.wait(), full, &["/dev/full"]);
        fails(file.close(), full, &["close", "/dev/full", "No space left"]);
        Ok(())
    })
    .passes_everywhere(3);
}

#[test]
fn a_failed_write_that_nobody_waited_for_fails_the_close() {
    program(|world| {
        let file = OpenOptions::new().write(true).open(&world, "/dev/full")?;
        if world.rank() == 1 {
            drop(file.iwrite_at(vec![1u8], 0)?);
        }
        fails(file.close(), Io(StorageFull), &["rank 1", "/dev/full"]);
        Ok(())
    })
    .passes(2, Placement::Threads);
}

#[test]
fn one_aggregator_failing_part_way_stops_all() {
    file_program(|world, path| {
        if world.rank() == 1 {
            limit(Resource::Fsize, 10_010);
        }
        let file = File::create(&world, path)?;
        file.set_hints([("striping_unit", "100")])?;
        deal(&file, 0, 10)?;
        let too_large = Io(FileTooLarge);
        fails(
            file.write_all(&[1u8; 50_000]),
            too_large,
            &["rank 1", path.to_str().unwrap(), "(`ulimit -f`) is 9 KiB"],
        );
        let mut back = [0u8; 1000];
        assert_eq!((file.read_at_all(&mut back, 0)?, back), (1000, [1; 1000]));
        fails(file.close(), too_large, &["rank 1"]);
        Ok(())
    })
    .passes(3, Placement::Dealt(2));
}

#[test]
fn a_file_may_reach_the_limit_on_sizes_and_each_call_that_would_pass_it_says_by_how_much() {
    file_program(|world, path| {
        let file = File::create(&world, path)?;
        file.set_size(3 << 20)?;
        limit(Resource::Fsize, 1 << 20);
        let refused = |outcome: Result<()>, needed| {
            fails(outcome, Io(FileTooLarge), &[needed, "(`ulimit -f`) is 1024 KiB"])
        };
        file.set_size(2 << 20)?;
        refused(file.set_size(4 << 20), "4096 KiB");
        refused(file.preallocate(5 << 20), "5120 KiB");
        file.write_at(&[1u8], (1 << 20) - 1)?;
        refused(file.write_at(&[1u8], 1 << 20).map(drop), "1025 KiB");
        refused(file.write_at(&vec![1u8; 6 << 20], 0).map(drop), "6144 KiB");
        refused(file.iwrite_at(vec![1u8; 1024], 7 << 20)?.wait().map(drop), "7169 KiB");
        refused(file.close(), "1025 KiB");
        let device = OpenOptions::new().write(true).open(&world, "/dev/null")?;
        device.write_at(&[1u8], 8 << 20)?;
        device.close()
    })
    .passes(1, Placement::Nodes(1));
}

#[test]
fn a_file_that_one_node_cannot_see_names_that_node_and_is_not_left_behind() {
    file_program(|world, path| {
        let elsewhere = path.with_file_name("on-another-disk");
        let outcome = File::create(&world, if world.rank() == 2 { &elsewhere } else { path });
        let node = world.bcast_object(Some(&world.node().to_owned()), 2)?;
        let node = format!("rank 2 (node {node})");
        fails(outcome, Io(NotFound), &[&node, "on-another-disk", "all the nodes share"]);
        world.barrier()?;
        assert!(!path.exists() && !elsewhere.exists());
        Ok(())
    })
    .passes(3, Placement::Nodes(3));
}

#[test]
fn one_ranks_bad_argument_is_every_ranks_error_and_the_file_stays_usable() {
    file_program(|world, path| {
        let is_odd = world.rank() == 1;
        let file = File::create(&world, path)?;
        let (byte, word) = (Layout::of::<u8>(), Layout::of::<u32>());
        let layout = if is_odd { &byte } else { &word };
        fails(file.set_view::<u32>(0, layout), InvalidCount, &["rank 1", "whole 4-byte elements"]);
        let before_the_start = Layout::indexed([(-isize::from(is_odd), 1)], &word)?;
        fails(file.set_view::<u32>(0, &before_the_start), InvalidArgument, &["byte -4"]);
        let hint = [("cb_nodes", if is_odd { "many" } else { "1" })];
        fails(file.set_hints(hint), InvalidArgument, &["cb_nodes", "\"many\""]);

        file.set_view::<u32>(0, &word)?;
        let ragged = &[9u8; 4][usize::from(is_odd)..];
        fails(file.write_all(ragged), InvalidCount, &["rank 1", "3 bytes"]);
        let offset = if is_odd { u64::MAX / 4 } else { 0 };
        fails(file.write_at_all(&[9u32], offset), InvalidArgument, &["outside any possible file"]);
        fails(file.seek(Seek::End(-1)), InvalidArgument, &["-1"]);
        file.set_view::<u32>(0, &Layout::contiguous(usize::from(!is_odd), &word)?)?;
        fails(file.write_all(&[9u32]), InvalidArgument, &["rank 1", "view is empty"]);
        assert_eq!(contents(&world, path)?, []);

        deal(&file, 0, 1)?;
        file.write_all(&[world.rank() as u8; 2])?;
        assert_eq!(contents(&world, path)?, [0, 1, 2, 0, 1, 2]);
        file.close()
    })
    .passes(3, Placement::Threads);
}

#[test]
fn ranks_that_disagree_are_told_so() {
    file_program(|world, path| {
        let (is_odd, mismatch) = (world.rank() == 1, ErrorKind::CollectiveMismatch);
        fill(&world, path, b"kept")?;
        let outcome = OpenOptions::new().read(true).write(is_odd).open(&world, path);
        fails(outcome, mismatch, &["access mode"]);
        let file = OpenOptions::new().read(true).write(true).open(&world, path)?;
        fails(file.set_size(world.rank() as u64), mismatch, &["same size", "rank 1"]);
        fails(file.seek_shared(Seek::Start(world.rank() as u64)), mismatch, &["same offset"]);
        let outcome =
            if is_odd { file.write_all(b"lost") } else { file.read_all(&mut [0u8; 4]).map(drop) };
        fails(outcome, mismatch, &["rank 0 called read_all", "rank 1 called write_all"]);
        assert_eq!(contents(&world, path)?, b"kept");
        file.close()
    })
    .passes(2, Placement::Threads);
}

#[test]
fn opening_and_using_a_file_against_its_mode_are_errors() {
    file_program(|world, path| {
        let name = path.to_str().unwrap();
        fails(File::open(&world, path), Io(NotFound), &[name]);
        fails(File::delete(path), Io(NotFound), &[name]);
        fails(File::open(&world, path.parent().unwrap()), Io(IsADirectory), &[]);
        fails(OpenOptions::new().open(&world, path), Io(InvalidInput), &["neither"]);
        let read_only = OpenOptions::new().read(true).create(true).open(&world, path);
        fails(read_only, Io(InvalidInput), &["write"]);

        let mut exclusive = OpenOptions::new();
        let file = exclusive.write(true).create_new(true).open(&world, path)?;
        fails(file.read_all(&mut [0u8]), Io(PermissionDenied), &["not open for reading"]);
        file.close()?;
        fails(exclusive.open(&world, path), Io(AlreadyExists), &[name]);

        let file = File::open(&world, path)?;
        fails(file.write(&[0u8]), Io(ReadOnlyFilesystem), &["not open for writing"]);
        fails(file.set_size(1), Io(ReadOnlyFilesystem), &[name]);
        assert_eq!(file.position(), 0);
        file.close()
    })
    .passes(2, Placement::Threads);
}

#[test]
fn a_named_pipe_is_refused_without_waiting_for_its_other_end() {
    file_program(|world, path| {
        rustix::fs::mkfifoat(rustix::fs::CWD, path, rustix::fs::Mode::RWXU).unwrap();
        fails(File::open(&world, path), Io(NotSeekable), &[]);
        Ok(())
    })
    .passes(1, Placement::Threads);
}

/// Survivors have no barrier to end with, so their file has no name to clean up.
fn unlinked_file(world: &Comm) -> Result<File> {
    let mut file = None;
    with_path(world, |path| File::create(world, path).map(|created| file = Some(created)))?;
    Ok(file.unwrap())
}

#[track_caller]
fn three_survive(ranks: &Program, nodes: &str) {
    let finished = ranks.run(&format!("-n 4 --local-nodes {nodes} --keep-going")).succeeds();
    assert_eq!(finished.stdout.matches("survived").count(), 3, "{finished:?}");
    assert!(!finished.stderr.contains("deadlock"), "{finished:?}");
}

#[test]
fn survivors_of_a_rank_that_dies_in_a_collective_write_get_its_name() {
    let ranks = program(|world| {
        let file = unlinked_file(&world)?;
        file.set_hints([("striping_unit", "100")])?;
        deal(&file, 0, 10)?;
        let page = rankwire_sys::memory::page_size();
        let data = vec![1u8; 8 * page].leak();
        if world.rank() == 1 {
            // SIGSEGV kills it when the write has come this far.
            limit(Resource::Core, 0);
            let trap = data[4 * page..].as_mut_ptr().map_addr(|it| it.next_multiple_of(page));
            // SAFETY: the page lies within `data`, which only the write reads. The default action is no handler.
            unsafe {
                libc::signal(libc::SIGSEGV, libc::SIG_DFL);
                assert_eq!(libc::mprotect(trap.cast(), page, libc::PROT_NONE), 0);
            }
        }
        assert_lost(file.write_all(&*data), 1);
        assert_lost(file.close(), 1);
        println!("survived");
        Ok(())
    });
    three_survive(&ranks, "2");
}

#[test]
fn survivors_that_wait_to_agree_with_a_rank_that_dies_get_its_name() {
    let ranks = program(|world| {
        let file = unlinked_file(&world)?;
        if world.rank() == 1 {
            for _ in 1..world.size() {
                world.recv::<u8>(&mut [], rankwire::ANY_SOURCE, 0)?;
            }
            die();
        }
        world.send::<u8>(&[], 1, 0)?;
        let outcomes = [
            file.sync(),
            deal(&file, 0, 10),
            file.write_all(&[1u8; 100]).map(drop),
            file.write_ordered(&[1u8]).map(drop),
            file.set_size(0),
            file.close(),
        ];
        outcomes.into_iter().for_each(|outcome| assert_lost(outcome, 1));
        println!("survived");
        Ok(())
    });
    three_survive(&ranks, "2");
}

/// Rank 1 dies inside `call`, and only then does rank 2 begin it. So rank 1's messages complete the call's first
/// collective on some ranks, while a rank that has yet to send to rank 1 fails that collective.
fn die_inside(world: &Comm, call: impl Fn(&File) -> Result<()>) -> Result<()> {
    let file = unlinked_file(world)?;
    deal(&file, 0, 10)?;
    if world.rank() == 1 {
        std::thread::spawn(|| {
            std::thread::sleep(Duration::from_millis(200));
            die();
        });
    } else if world.rank() == 2 {
        assert_lost(world.recv::<u8>(&mut [], 1, 0), 1);
    }
    assert_lost(call(&file), 1);
    assert_lost(call(&file), 1);
    assert_lost(file.close(), 1);
    println!("survived");
    // No survivor leaves before the others are done, since leaving would end their waits.
    for other in (0..world.size()).filter(|&other| other != 1) {
        world.isend(vec![0u8], other, 0).and_then(|_| world.recv(&mut [0u8], other, 0))?;
    }
    Ok(())
}

#[test]
fn a_death_that_fails_part_of_a_call_on_some_ranks_fails_the_call_on_all() {
    let programs = [
        program(|world| die_inside(&world, |file| file.write_all(&[1u8; 100]))),
        program(|world| die_inside(&world, |file| file.set_size(0))),
        program(|world| die_inside(&world, |_| File::open(&world, "/dev/null").map(drop))),
    ];
    for ranks in &programs {
        three_survive(ranks, "1");
        three_survive(ranks, "2");
    }
}
