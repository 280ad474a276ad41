//! Parallel files on NFS: real ranks on several nodes, and a [`model`] of each node's caches.

#[path = "../support/mod.rs"]
mod support;

mod atomic;
mod hints;
mod model;
mod names;
mod reads;
mod sizes;
mod writes;

use std::path::Path;

use rankwire::{Comm, File, Layout, OpenOptions, Result};

use model::{Export, Locking, Mount, Traffic};
use support::{Finished, Program, assert_mentions, raw_program};

const PLAIN: Mount = Mount {
    page_bytes: 4096,
    locking: Locking::OnServer,
    revalidates_at_open: true,
    is_server: false,
    is_disguised: false,
};
const LARGE_PAGES: Mount = Mount { page_bytes: 64 << 10, ..PLAIN };
const NOLOCK: Mount = Mount { locking: Locking::Local, ..PLAIN };
const NO_LOCK_SERVICE: Mount = Mount { locking: Locking::Refused, ..PLAIN };
const NOCTO: Mount = Mount { revalidates_at_open: false, ..PLAIN };
const SERVER: Mount = Mount { is_server: true, ..PLAIN };

const V3: Export =
    Export { has_coarse_clock: false, can_allocate: false, delegates: false, max_file_bytes: None };
const V4_2: Export = Export { can_allocate: true, delegates: true, ..V3 };
const COARSE: Export = Export { has_coarse_clock: true, ..V3 };

/// Ranks are dealt to the nodes in turn, so with two nodes each has neighbours in the file on the other.
const RANKS: usize = 4;

/// What a failed [`check_server`] says.
const LOST: &str = "the server has other bytes";

struct NfsProgram(Program);

/// Defines a program whose ranks run `body` with the path of a file on NFS that does not exist yet.
fn nfs_program(body: impl FnOnce(&Comm, &Path) -> Result<()>) -> NfsProgram {
    NfsProgram(raw_program(|| {
        let world = rankwire::init().unwrap();
        let nodes = world.allgather_object(&world.node().to_owned()).unwrap();
        model::mount(nodes.iter().position(|node| node == world.node()).unwrap());
        body(&world, &Path::new(model::ROOT).join("data")).unwrap();
    }))
}

impl NfsProgram {
    fn run(&self, export: Export, mounts: &[Mount]) -> (Finished, Traffic) {
        let flags = format!("-n {RANKS} --local-nodes {} --map-by node", mounts.len());
        model::serve(&mut self.0.run(&flags), export, mounts)
    }

    #[track_caller]
    fn passes(&self, export: Export, mounts: &[Mount]) -> Traffic {
        let (finished, traffic) = self.run(export, mounts);
        assert!(finished.code == 0, "failed on {export:?} and {mounts:?} with {finished:?}");
        traffic
    }

    /// Gives the traffic of the plainest kind.
    #[track_caller]
    fn passes_on_every_kind_of_mount(&self) -> Traffic {
        self.passes(V4_2, &[PLAIN, LARGE_PAGES, PLAIN]);
        self.passes(COARSE, &[NOLOCK, NOCTO]);
        self.passes(COARSE, &[NO_LOCK_SERVICE, NO_LOCK_SERVICE, NOLOCK]);
        self.passes(V3, &[SERVER, PLAIN]);
        self.passes(V3, &[PLAIN, PLAIN])
    }

    /// Asserts that the program goes wrong in this way if the library takes the file system for a local one.
    #[track_caller]
    fn fails_without_precautions(&self, export: Export, mount: Mount, phrase: &str) {
        let (finished, _) = self.run(export, &[Mount { is_disguised: true, ..mount }; 2]);
        assert!(finished.code != 0, "the model let it pass: {finished:?}");
        assert_mentions(&finished.stderr, &[phrase]);
    }
}

fn open_to_update(comm: &Comm, path: &Path) -> Result<File> {
    OpenOptions::new().read(true).write(true).open(comm, path)
}

/// Has one rank act, after all have got here and before any goes on.
fn on_rank(world: &Comm, rank: usize, act: impl FnOnce() -> Result<()>) -> Result<()> {
    world.barrier()?;
    if world.rank() == rank {
        act()?;
    }
    world.barrier()
}

/// Has one rank make the file hold these bytes, by other means than those under test.
fn fill(world: &Comm, rank: usize, path: &Path, bytes: &[u8]) -> Result<()> {
    use std::os::unix::fs::FileExt;
    on_rank(world, rank, || Ok(std::fs::File::create(path)?.write_all_at(bytes, 0)?))
}

#[track_caller]
fn check_server(world: &Comm, path: &Path, expected: &[u8]) -> Result<()> {
    world.barrier()?;
    let found = model::on_server(path).expect("the file exists");
    let first = found.iter().zip(expected).position(|(found, expected)| found != expected);
    let lengths = (found.len(), expected.len());
    assert!(found == expected, "{LOST}: the first is {first:?}, and the lengths are {lengths:?}");
    world.barrier()
}

/// Deals blocks of this many bytes to the ranks in turn.
fn deal(file: &File, block: usize) -> Result<()> {
    let mine =
        Layout::contiguous(block, &Layout::of::<u8>())?.resized(0, (block * RANKS) as isize)?;
    file.set_view::<u8>((file.comm().rank() * block) as u64, &mine)
}

fn letter(rank: usize) -> u8 {
    b'a' + rank as u8
}

/// A file in which each rank has filled its blocks with its letter.
fn dealt(block: usize, blocks_each: usize) -> Vec<u8> {
    (0..RANKS * blocks_each).flat_map(|index| vec![letter(index % RANKS); block]).collect()
}
