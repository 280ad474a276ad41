//! The server's files and folders.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::ops::Range;
use std::path::Path;

use super::{Export, Outcome};

pub const ROOT_INODE: usize = 1;

/// What the nodes have done.
#[derive(Debug, Default)]
pub struct Traffic {
    pub reads: usize,
    pub locks: usize,
    /// Writes into a page cache that no lock kept from being widened.
    pub unguarded_writes: usize,
    /// Each with its node.
    pub writes: Vec<(usize, Range<usize>)>,
}

#[derive(Default)]
pub struct Inode {
    pub is_folder: bool,
    pub bytes: Vec<u8>,
    pub entries: BTreeMap<OsString, usize>,
    /// When it last changed.
    pub time: u64,
}

pub struct Server {
    pub export: Export,
    pub traffic: Traffic,
    inodes: BTreeMap<usize, Inode>,
    last_inode: usize,
    clock: u64,
}

impl Server {
    pub fn new(export: Export) -> Self {
        let inodes = BTreeMap::from([(ROOT_INODE, Inode { is_folder: true, ..Inode::default() })]);
        Self { export, traffic: Traffic::default(), inodes, last_inode: ROOT_INODE, clock: 0 }
    }

    /// The server does not know who has a file open, so the handle of a deleted one is stale.
    pub fn get(&self, inode: usize) -> Outcome<&Inode> {
        self.inodes.get(&inode).ok_or(libc::ESTALE)
    }

    pub fn change(&mut self, inode: usize) -> Outcome<&mut Inode> {
        self.clock += u64::from(!self.export.has_coarse_clock);
        let changed = self.inodes.get_mut(&inode).ok_or(libc::ESTALE)?;
        changed.time = self.clock;
        Ok(changed)
    }

    pub fn touch(&mut self, inode: usize) -> Outcome<()> {
        self.clock += 1;
        self.change(inode).map(drop)
    }

    pub fn look_up(&self, folder: usize, name: &OsStr) -> Outcome<Option<usize>> {
        Ok(self.get(folder)?.entries.get(name).copied())
    }

    pub fn resolve(&self, path: &Path) -> Outcome<usize> {
        path.iter()
            .try_fold(ROOT_INODE, |folder, name| self.look_up(folder, name)?.ok_or(libc::ENOENT))
    }

    pub fn new_inode(&mut self, is_folder: bool) -> usize {
        self.last_inode += 1;
        self.inodes
            .insert(self.last_inode, Inode { is_folder, time: self.clock, ..Inode::default() });
        self.last_inode
    }

    pub fn delete(&mut self, inode: usize) {
        self.inodes.remove(&inode);
    }

    pub fn read(&mut self, inode: usize, span: Range<usize>) -> Outcome<Vec<u8>> {
        self.traffic.reads += 1;
        let bytes = &self.get(inode)?.bytes;
        Ok(bytes[span.start.min(bytes.len())..span.end.min(bytes.len())].to_vec())
    }

    pub fn write(&mut self, node: usize, inode: usize, offset: usize, data: &[u8]) -> Outcome<()> {
        let span = offset..offset + data.len();
        if self.export.max_file_bytes.is_some_and(|most| span.end > most) {
            return Err(libc::ENOSPC);
        }
        let bytes = &mut self.change(inode)?.bytes;
        bytes.resize(bytes.len().max(span.end), 0);
        bytes[span.clone()].copy_from_slice(data);
        self.traffic.writes.push((node, span));
        Ok(())
    }
}
