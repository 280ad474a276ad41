//! A rank whose program closes the library's descriptors fails, says why, and leaves the program's files alone.

use std::fs::{self, File};
use std::os::fd::{AsRawFd, BorrowedFd, RawFd};
use std::path::Path;
use std::process::Command;

use rankwire::{Comm, Result};

use crate::fixtures::shell;
use crate::support::{
    Finished, Lending, Run, assert_lost, borrow_connection, grown_by, program, raw_program,
};

const CAUSE: &str = "closed a file descriptor that belongs to the library";
const CONTENTS: &str = "the program's own data";

/// The descriptors above the standard streams whose links contain `kind`.
fn open_descriptors(kind: &str) -> Vec<RawFd> {
    let entries =
        Vec::from_iter(fs::read_dir("/proc/self/fd").unwrap().map(|it| it.unwrap().path()));
    let is_of_kind = |entry: &&std::path::PathBuf| {
        entry.read_link().is_ok_and(|link| link.to_string_lossy().contains(kind))
    };
    let number = |entry: &std::path::PathBuf| entry.file_name()?.to_str()?.parse().ok();
    entries.iter().filter(is_of_kind).filter_map(number).filter(|&number| number > 2).collect()
}

/// Closes those of the kind in `KIND`, or gives their numbers to the file in `REUSE`.
fn take_descriptors() {
    let numbers = open_descriptors(&std::env::var("KIND").unwrap_or_default());
    assert!(!numbers.is_empty());
    let open = |path| File::options().read(true).write(true).open(path).unwrap();
    let file = std::env::var_os("REUSE").map(open);
    for number in numbers {
        // SAFETY: these descriptors belong to the library, whose answer to their loss is what is tested.
        unsafe {
            match &file {
                Some(file) => libc::dup2(file.as_raw_fd(), number),
                None => libc::close(number),
            }
        };
    }
}

/// Runs a job in which descriptors are closed, and again with their numbers given to a file, which must not change.
fn closed_and_reused(command: impl Fn() -> Command, check: impl Fn(Finished)) {
    check(command().finish());
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, CONTENTS).unwrap();
    check(command().env("REUSE", file.path()).finish());
    assert_eq!(fs::read(&file).unwrap(), CONTENTS.as_bytes());
}

fn blames_rank_1(job: Finished) {
    job.exits_with(1).fails_saying(&["error: rank 1 (", CAUSE, "\n  close descriptors"]);
}

fn exchange(world: &Comm) -> Result<()> {
    let other = 1 - world.rank();
    world.sendrecv(&[0u8; 100], other, 0, &mut [0u8; 100], other, 0).map(drop)
}

#[test]
fn a_rank_that_closes_them_all_fails_whatever_it_does_next() {
    let ranks = program(|world| {
        if std::env::var_os("LENT").is_some() {
            borrow_connection(&world, 1 - world.rank())?;
        }
        exchange(&world)?;
        if world.rank() == 1 {
            take_descriptors();
        }
        match &*std::env::var("NEXT").unwrap() {
            "exit" => Ok(()),
            "window" => world.window::<u8>(1 << 20).map(drop),
            "compute" => loop {
                std::thread::park()
            },
            _ => loop {
                exchange(&world)?
            },
        }
    });
    for next in ["exit", "window", "compute", "exchange"] {
        let job = |flags: &str| ranks.run(&format!("-n 2 -x NEXT={next} {flags}"));
        closed_and_reused(|| job(""), blames_rank_1);
        closed_and_reused(|| job("--local-nodes 2 -x LENT=1"), blames_rank_1);
        closed_and_reused(|| job("--local-nodes 2"), blames_rank_1);
    }
    // The wrapper outlasts its program.
    let mut wrapped = shell("-n 2 -x NEXT=exchange", "\"$0\" \"$@\"; sleep 60");
    blames_rank_1(wrapped.args(ranks.words()).finish());
}

#[test]
fn a_rank_that_closes_only_some_fails_when_it_needs_them() {
    let ranks = program(|world| {
        if world.rank() == 1 {
            take_descriptors();
        }
        let _window = world.window::<u8>(1)?;
        loop {
            // The daemon falls asleep meanwhile, and the watcher's timers run out.
            std::thread::sleep(std::time::Duration::from_millis(15));
            exchange(&world)?
        }
    });
    for (kind, lending) in [
        ("eventfd", Lending::Off),
        ("timerfd", Lending::Default),
        ("socket", Lending::Default),
        ("memfd", Lending::Default),
    ] {
        let job = || {
            let nodes = if kind == "memfd" { 1 } else { 2 };
            let mut job = ranks.run(&format!("-n 2 --local-nodes {nodes} -x KIND={kind}"));
            lending.apply(&mut job);
            job
        };
        closed_and_reused(job, blames_rank_1);
    }
}

#[test]
fn a_rank_that_closes_only_a_lent_connection_goes_on_without_it() {
    let ranks = program(|world| {
        borrow_connection(&world, 1 - world.rank())?;
        let is_tcp = |&number: &RawFd| {
            // SAFETY: the library closes no socket while this thread is outside it.
            let socket = unsafe { BorrowedFd::borrow_raw(number) };
            rustix::net::sockopt::tcp_nodelay(socket).is_ok()
        };
        let lent = open_descriptors("socket").into_iter().find(is_tcp).unwrap();
        exchange(&world)?;
        let file = tempfile::tempfile().unwrap();
        if world.rank() == 1 {
            // SAFETY: the descriptor belongs to the library, whose answer to its loss is what is tested.
            unsafe { libc::dup2(file.as_raw_fd(), lent) };
        }
        (0..100).try_for_each(|_| exchange(&world))?;
        assert_eq!(file.metadata().unwrap().len(), 0);
        assert!(world.rank() == 0 || open_descriptors("(deleted)").contains(&lent));
        Ok(())
    });
    ranks.run("-n 2 --local-nodes 2").succeeds();
}

#[test]
fn a_job_that_keeps_going_loses_only_that_rank() {
    let ranks = program(|world| {
        if world.rank() == 1 {
            take_descriptors();
        }
        assert_lost(world.recv(&mut [0u8], 1 - world.rank(), 0), 1);
        println!("survived");
        Ok(())
    });
    let job = ranks.run("-n 2 --keep-going").finish().fails_saying(&["warning: rank 1 has", CAUSE]);
    assert_eq!(job.stdout.matches("survived").count(), 1);
}

#[test]
fn a_rank_may_close_them_before_it_joins_and_after_it_leaves() {
    let ranks = raw_program(|| {
        take_descriptors();
        let world = rankwire::init().unwrap();
        borrow_connection(&world, 1 - world.rank()).unwrap();
        world.finalize().unwrap();
        take_descriptors();
    });
    closed_and_reused(|| ranks.run("-n 2 --local-nodes 2"), |job| drop(job.succeeds()));
}

#[test]
fn the_library_leaves_the_low_numbers_to_the_program() {
    let ranks = raw_program(|| {
        let before = open_descriptors("");
        let world = rankwire::init().unwrap();
        borrow_connection(&world, 1 - world.rank()).unwrap();
        let mut added = open_descriptors("");
        // A rank that left would end the loan before the other had looked.
        world.barrier().unwrap();
        added.retain(|number| !before.contains(number));
        assert!(added.len() >= 7 && added.iter().all(|&number| number >= 192), "{added:?}");
    });
    ranks.run("-n 2 --local-nodes 2").succeeds();
}

#[test]
fn a_program_on_its_own_gets_errors_from_the_calls_that_need_them() {
    let alone = raw_program(|| {
        let world = rankwire::init().unwrap();
        let path = std::env::var_os("OUTPUT").unwrap();
        let file = rankwire::File::create(&world, Path::new(&path)).unwrap();
        take_descriptors();
        world.barrier().unwrap();
        let window = world.window::<u8>(1 << 20).map(drop);
        for result in [window, file.write_at(b"lost", 0).map(drop), grown_by(&world, 1).map(drop)] {
            assert!(result.unwrap_err().to_string().contains(CAUSE));
        }
    });
    let output = tempfile::NamedTempFile::new().unwrap();
    let job = || {
        let mut job = alone.alone();
        job.env("OUTPUT", output.path());
        job
    };
    closed_and_reused(job, |job| drop(job.succeeds()));
}

#[test]
fn a_program_that_has_spawned_ranks_fails() {
    let alone = raw_program(|| {
        let world = rankwire::init().unwrap();
        let all = grown_by(&world, 1).unwrap();
        if all.rank() == 0 {
            take_descriptors();
        }
        all.recv(&mut [0u8], 1 - all.rank(), 0).unwrap();
    });
    closed_and_reused(|| alone.alone(), |job| drop(job.exits_with(1).fails_saying(&[CAUSE])));
}
