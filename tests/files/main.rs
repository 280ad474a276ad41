//! Parallel files, with real processes and real files.

#[path = "../support/mod.rs"]
mod support;

mod collective;
mod failures;
mod memory_layouts;
mod model;
mod modes;
mod nonblocking;
mod pointers;

use std::path::{Path, PathBuf};

use rankwire::{Comm, File, Layout, Result};

/// Defines a program whose ranks run `body` [`with_path`].
fn file_program(body: fn(Comm, &Path) -> Result<()>) -> support::Ranks {
    support::program(move |world| with_path(&world, |path| body(world.clone(), path)))
}

/// Runs `body` with the path of a file that does not exist yet, in a folder that is removed afterwards.
fn with_path(world: &Comm, body: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
    let folder = (world.rank() == 0).then(tempfile::tempdir).transpose()?;
    let path: PathBuf =
        world.bcast_object(folder.as_ref().map(|folder| folder.path().join("data")).as_ref(), 0)?;
    body(&path)?;
    world.barrier()
}

/// Makes the file hold these bytes, by other means than those under test.
fn fill(world: &Comm, path: &Path, bytes: &[u8]) -> Result<()> {
    world.barrier()?;
    if world.rank() == 0 {
        std::fs::write(path, bytes)?;
    }
    world.barrier()
}

/// The file's bytes, once every rank has got here and before any goes on.
fn contents(world: &Comm, path: &Path) -> Result<Vec<u8>> {
    world.barrier()?;
    let bytes = std::fs::read(path)?;
    world.barrier()?;
    Ok(bytes)
}

/// Deals blocks of this many bytes to the ranks in turn, from byte `start` on.
fn deal(file: &File, start: usize, block: usize) -> Result<()> {
    let comm = file.comm();
    let mine = Layout::contiguous(block, &Layout::of::<u8>())?
        .resized(0, (block * comm.size()) as isize)?;
    file.set_view::<u8>((start + comm.rank() * block) as u64, &mine)
}
