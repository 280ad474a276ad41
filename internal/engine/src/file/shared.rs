//! What a transfer works with, on whichever thread it runs.

use std::io;

use super::disk::{Direction, Disk};
use super::hints::Hints;
use super::participants::Participants;
use super::view::FileView;
use crate::buffer::{Footprint, Region};
use crate::call::Call;
use crate::progress::Counter;
use crate::{ErrorKind, Result};

pub(super) struct OpenFile {
    pub ranks: Participants,
    pub disk: Disk,
    /// The shared pointer, which lives with rank 0.
    pub pointer: Counter,
    /// Whether any rank reaches the file over NFS.
    pub involves_nfs: bool,
}

impl OpenFile {
    /// Adds to the shared pointer, wrapping, and returns where it was.
    pub fn advance(&self, elements: u64) -> Result<u64> {
        self.ranks.comm.counter_add(self.pointer, elements as i64).map(|old| old as u64)
    }
}

/// A transfer with the settings that held when it was asked for.
pub(super) struct FileTransfer {
    pub direction: Direction,
    pub memory: Region,
    pub hints: Hints,
    pub atomic: bool,
    pub call: Call,
    /// A read that meets the end of the file delivers only whole items of this size.
    pub item_bytes: usize,
    /// Whether a read that meets the end of the file fails.
    pub is_exact: bool,
    pub view: FileView,
}

impl FileTransfer {
    /// The bytes of the file to move, from element `offset` of the view on.
    pub fn locate(&self, file: &OpenFile, offset: u64) -> Result<Footprint> {
        let wanted = self.locate_bytes(file, offset, self.memory.len())?;
        if self.direction == Direction::Write || self.item_bytes <= 1 {
            return Ok(wanted);
        }
        let present =
            file.disk.end()?.map_or(wanted.size(), |end| wanted.bytes_before_reaching(end));
        Ok(wanted.clip(0..present - present % self.item_bytes))
    }

    pub fn locate_bytes(&self, file: &OpenFile, offset: u64, bytes: usize) -> Result<Footprint> {
        let located = self.view.locate(offset, bytes);
        located.map_err(|cause| file.disk.error(ErrorKind::InvalidArgument, cause))
    }

    /// Passes on the number of bytes that moved, unless an exact read has got too few.
    pub fn check_complete(&self, file: &OpenFile, moved: usize) -> Result<usize> {
        let wanted = self.memory.len();
        if !self.is_exact || moved >= wanted {
            return Ok(moved);
        }
        let (rank, size) = (file.ranks.comm.world_rank(), file.disk.size()?);
        let cause = format!(
            "the file ends after {size} bytes, so rank {rank} got only {moved} of the {wanted} bytes that it asked for"
        );
        Err(file.disk.error(ErrorKind::Io(io::ErrorKind::UnexpectedEof), cause))
    }

    /// The transfer of one piece of this one, for which the caller holds any lock that atomic mode needs.
    pub fn through(&self, memory: Region) -> Self {
        Self { memory, atomic: false, view: self.view.clone(), ..*self }
    }
}
