//! Byte-range locks, which belong to open file descriptions.

use std::ops::Range;

#[derive(Clone)]
pub struct Lock {
    pub owner: usize,
    pub node: usize,
    pub inode: usize,
    /// It ends at `usize::MAX` if it has no end.
    pub span: Range<usize>,
    pub is_exclusive: bool,
    /// Otherwise only its own node knows of it.
    pub is_on_server: bool,
}

#[derive(Default)]
pub struct Locks(Vec<Lock>);

impl Locks {
    pub fn conflicts(&self, wanted: &Lock) -> bool {
        self.0.iter().any(|held| {
            let is_seen = held.node == wanted.node || (held.is_on_server && wanted.is_on_server);
            let overlaps = held.span.start < wanted.span.end && wanted.span.start < held.span.end;
            let is_rival = held.inode == wanted.inode && held.owner != wanted.owner;
            is_seen && overlaps && is_rival && (held.is_exclusive || wanted.is_exclusive)
        })
    }

    /// A new lock replaces what its owner held of those bytes, so one unlock undoes any number of locks.
    pub fn take(&mut self, lock: Lock) {
        self.release(lock.owner, &lock.span);
        self.0.push(lock);
    }

    pub fn release(&mut self, owner: usize, span: &Range<usize>) {
        for held in Vec::from_iter(self.0.extract_if(.., |held| held.owner == owner)) {
            let Range { start, end } = held.span;
            let rest = [start..end.min(span.start), start.max(span.end)..end];
            let rest = rest.into_iter().filter(|span| !span.is_empty());
            self.0.extend(rest.map(|span| Lock { span, ..held.clone() }));
        }
    }

    /// `nfs_can_extend_write`: the node holds no lock on the file, or a write lock on all of it.
    pub fn allow_extending(&self, node: usize, inode: usize) -> bool {
        let first = self.0.iter().find(|held| (held.node, held.inode) == (node, inode));
        first.is_none_or(|held| held.is_exclusive && held.span == (0..usize::MAX))
    }
}
