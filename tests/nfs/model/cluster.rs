//! What each system call does to the caches of its node, and to the server.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use super::dentries::Dentries;
use super::locks::{Lock, Locks};
use super::page_cache::PageCache;
use super::server::{Server, Traffic};
use super::{Answer, Call, Export, Locking, Mount, Outcome, Target};

struct Description {
    node: usize,
    inode: usize,
    flags: i32,
    descriptors: usize,
    errors_seen: usize,
}

impl Description {
    fn allows(&self, mode: i32) -> bool {
        [mode, libc::O_RDWR].contains(&(self.flags & libc::O_ACCMODE))
    }
}

pub struct Cluster {
    server: Server,
    mounts: Vec<Mount>,
    dentries: Vec<Dentries>,
    /// By node and inode.
    caches: BTreeMap<(usize, usize), PageCache>,
    descriptions: Vec<Description>,
    locks: Locks,
    /// For an inode, the node that has its write delegation.
    delegations: BTreeMap<usize, usize>,
    /// Nodes, and files that they have deleted while they had them open.
    deferred_deletes: Vec<(usize, usize)>,
}

impl Cluster {
    pub fn new(export: Export, mounts: &[Mount]) -> Self {
        let (server, mounts) = (Server::new(export), mounts.to_vec());
        let dentries = mounts.iter().map(|_| Dentries::default()).collect();
        let (caches, descriptions, locks, delegations, deferred_deletes) = Default::default();
        Self {
            server,
            mounts,
            dentries,
            caches,
            descriptions,
            locks,
            delegations,
            deferred_deletes,
        }
    }

    pub fn into_traffic(self) -> Traffic {
        self.server.traffic
    }

    pub fn handle(&mut self, node: usize, call: Call, data: &[u8]) -> Outcome<Answer> {
        let mount = self.mounts[node];
        if mount.is_server {
            // This node is never behind the server, nor ahead of it.
            self.dentries[node] = Dentries::default();
            self.caches.retain(|&(holder, _), _| holder != node);
        }
        let mut answer = Answer::default();
        match call {
            Call::Open { path, flags } => answer.number = self.open(node, &path, flags)?,
            Call::Duplicate(open) => self.descriptions[open].descriptors += 1,
            Call::Close(open) => self.close(open)?,
            Call::SetFlags(open, new) => {
                let flags = &mut self.descriptions[open].flags;
                *flags = *flags & libc::O_ACCMODE | new;
            }
            Call::Read(open, span) => answer.data = self.read(open, span)?,
            Call::Write(open, offset) => self.write(open, offset, data)?,
            Call::Sync(open) => self.sync(open)?,
            Call::Truncate(open, size) => self.truncate(open, size)?,
            Call::Allocate(open, size) => self.allocate(open, size)?,
            Call::Lock(open, span, kind) => self.lock(open, span, kind)?,
            Call::TestLock(open, span) => {
                answer.number = self.locks.conflicts(&self.wanted_lock(open, span, true)?).into();
            }
            Call::Stat { target, wants_times, is_forced } => {
                let inode = self.inode_of(node, target)?;
                return self.stat(node, inode, wants_times, is_forced);
            }
            Call::FileSystem(target) => {
                let inode = self.inode_of(node, target)?;
                self.server.get(inode)?;
                let is_nfs = !mount.is_server && !mount.is_disguised;
                answer.number = if is_nfs { libc::NFS_SUPER_MAGIC } else { libc::TMPFS_MAGIC } as _;
            }
            Call::MakeFolder(path) => _ = self.create(node, &path, true)?,
            Call::Unlink(path) => {
                let inode = self.unbind(node, &path)?;
                self.delete(node, inode);
            }
            Call::Rename(from, to) => {
                let inode = self.unbind(node, &from)?;
                let place = self.dentries[node].place(&self.server, &to)?;
                if let Some(old) = self.dentries[node].bind(&mut self.server, place, Some(inode))? {
                    self.delete(node, old);
                }
            }
            Call::Touch(path) => {
                let folder = self.inode_of(node, Target::Path(path))?;
                self.dentries[node].touch(&mut self.server, folder)?;
            }
            Call::ReadOnServer(path) => {
                answer.data = self.server.get(self.server.resolve(&path)?)?.bytes.clone();
            }
            Call::Stop => unreachable!("it is not passed on"),
        }
        Ok(answer)
    }

    fn cache(&mut self, node: usize, inode: usize) -> (&mut PageCache, &mut Server) {
        let empty = || PageCache::new(node, inode, self.mounts[node].page_bytes);
        (self.caches.entry((node, inode)).or_insert_with(empty), &mut self.server)
    }

    fn cache_of(&mut self, open: usize) -> (&mut PageCache, &mut Server) {
        self.cache(self.descriptions[open].node, self.descriptions[open].inode)
    }

    fn inode_of(&mut self, node: usize, target: Target) -> Outcome<usize> {
        match target {
            Target::Open(open) => Ok(self.descriptions[open].inode),
            Target::Path(path) => self.dentries[node].resolve(&self.server, &path),
        }
    }

    fn unbind(&mut self, node: usize, path: &Path) -> Outcome<usize> {
        self.dentries[node].resolve(&self.server, path)?;
        let place = self.dentries[node].place(&self.server, path)?;
        self.dentries[node].bind(&mut self.server, place, None)?.ok_or(libc::ENOENT)
    }

    /// `nfs_sillyrename`: a node keeps a file under a hidden name for as long as that node itself has it open.
    fn delete(&mut self, node: usize, inode: usize) {
        let is_open = |it: &Description| (it.node, it.inode) == (node, inode) && it.descriptors > 0;
        match self.descriptions.iter().any(is_open) {
            true => self.deferred_deletes.push((node, inode)),
            false => self.server.delete(inode),
        }
    }

    /// An exclusive creation, which the server decides.
    fn create(&mut self, node: usize, path: &Path, is_folder: bool) -> Outcome<usize> {
        let place = self.dentries[node].place(&self.server, path)?;
        if self.server.look_up(place.0, place.1)?.is_some() {
            self.dentries[node].forget(place);
            return Err(libc::EEXIST);
        }
        let inode = self.server.new_inode(is_folder);
        self.dentries[node].bind(&mut self.server, place, Some(inode)).map(|_| inode)
    }

    fn find_or_create(&mut self, node: usize, path: &Path, flags: i32) -> Outcome<usize> {
        if flags & libc::O_EXCL != 0 {
            return self.create(node, path, false);
        }
        match self.dentries[node].resolve(&self.server, path) {
            Err(libc::ENOENT) if flags & libc::O_CREAT != 0 => match self.create(node, path, false)
            {
                Err(libc::EEXIST) => self.dentries[node].resolve(&self.server, path),
                created => created,
            },
            // The check at open finds a stale handle, and the kernel then looks the name up again. It does not find
            // that a file has been renamed.
            Ok(inode)
                if self.mounts[node].revalidates_at_open && self.server.get(inode).is_err() =>
            {
                let place = self.dentries[node].place(&self.server, path)?;
                self.dentries[node].forget(place);
                self.find_or_create(node, path, flags)
            }
            found => found,
        }
    }

    fn open(&mut self, node: usize, path: &Path, flags: i32) -> Outcome<usize> {
        let inode = self.find_or_create(node, path, flags)?;
        let errors_seen = self.cache(node, inode).0.errors.len();
        let description = Description { node, inode, flags, descriptors: 1, errors_seen };
        let is_elsewhere =
            |it: &Description| it.inode == inode && it.node != node && it.descriptors > 0;
        if let Some(holder) = self.delegations.remove(&inode).filter(|&holder| holder != node) {
            let (cache, server) = self.cache(holder, inode);
            cache.flush(server);
        }
        if self.server.export.delegates
            && description.allows(libc::O_WRONLY)
            && !self.descriptions.iter().any(is_elsewhere)
        {
            self.delegations.insert(inode, node);
            let (cache, server) = self.cache(node, inode);
            cache.invalidate(server);
        }
        let revalidates = self.mounts[node].revalidates_at_open;
        let (cache, server) = self.cache(node, inode);
        if revalidates { cache.revalidate(server) } else { cache.revalidate_if_invalid(server) }?;
        if flags & libc::O_TRUNC != 0 {
            cache.truncate(server, 0)?;
        }
        self.descriptions.push(description);
        Ok(self.descriptions.len() - 1)
    }

    fn close(&mut self, open: usize) -> Outcome<()> {
        self.descriptions[open].errors_seen = self.cache_of(open).0.errors_reported;
        let flushed =
            if self.descriptions[open].allows(libc::O_WRONLY) { self.sync(open) } else { Ok(()) };
        self.descriptions[open].descriptors -= 1;
        if self.descriptions[open].descriptors == 0 {
            self.locks.release(open, &(0..usize::MAX));
            for (node, inode) in std::mem::take(&mut self.deferred_deletes) {
                self.delete(node, inode);
            }
        }
        flushed
    }

    fn sync(&mut self, open: usize) -> Outcome<()> {
        let (cache, server) = self.cache_of(open);
        cache.flush(server);
        let errors = cache.errors.clone();
        cache.errors_reported = errors.len();
        let seen = std::mem::replace(&mut self.descriptions[open].errors_seen, errors.len());
        errors[seen..].last().copied().map_or(Ok(()), Err)
    }

    fn stat(
        &mut self,
        node: usize,
        inode: usize,
        wants_times: bool,
        is_forced: bool,
    ) -> Outcome<Answer> {
        if self.server.get(inode).is_ok_and(|found| found.is_folder) {
            if is_forced {
                self.dentries[node].revalidate(&self.server, inode)?;
            }
            return Ok(Answer { number: inode, is_folder: true, ..Answer::default() });
        }
        let (cache, server) = self.cache(node, inode);
        if wants_times {
            cache.flush(server);
        }
        if is_forced { cache.revalidate(server) } else { cache.revalidate_if_invalid(server) }?;
        Ok(Answer { number: inode, size: cache.size, ..Answer::default() })
    }

    fn is_direct(&self, open: usize) -> bool {
        let Description { node, flags, .. } = self.descriptions[open];
        flags & libc::O_DIRECT != 0 || self.mounts[node].is_server
    }

    fn check_mode(&self, open: usize, mode: i32) -> Outcome<()> {
        self.descriptions[open].allows(mode).then_some(()).ok_or(libc::EBADF)
    }

    fn read(&mut self, open: usize, span: Range<usize>) -> Outcome<Vec<u8>> {
        self.check_mode(open, libc::O_RDONLY)?;
        let (is_direct, inode) = (self.is_direct(open), self.descriptions[open].inode);
        let (cache, server) = self.cache_of(open);
        if !is_direct {
            return cache.read(server, span);
        }
        cache.flush(server);
        server.read(inode, span)
    }

    fn write(&mut self, open: usize, offset: usize, data: &[u8]) -> Outcome<()> {
        self.check_mode(open, libc::O_WRONLY)?;
        let Description { node, inode, .. } = self.descriptions[open];
        let may_extend =
            self.delegations.get(&inode) == Some(&node) || self.locks.allow_extending(node, inode);
        let (is_direct, is_readable) =
            (self.is_direct(open), self.descriptions[open].allows(libc::O_RDONLY));
        let (cache, server) = self.cache_of(open);
        server.traffic.unguarded_writes += usize::from(may_extend && !is_direct);
        match is_direct {
            true => cache.write_direct(server, offset, data),
            false => cache.write(server, offset, data, is_readable, may_extend),
        }
    }

    fn truncate(&mut self, open: usize, size: usize) -> Outcome<()> {
        let (cache, server) = self.cache_of(open);
        cache.revalidate_if_invalid(server)?;
        cache.truncate(server, size)
    }

    fn allocate(&mut self, open: usize, size: usize) -> Outcome<()> {
        if !self.server.export.can_allocate {
            return Err(libc::EOPNOTSUPP);
        }
        let inode = self.descriptions[open].inode;
        let (cache, server) = self.cache_of(open);
        cache.flush(server);
        let bytes = &mut server.change(inode)?.bytes;
        bytes.resize(bytes.len().max(size), 0);
        cache.revalidate(server)
    }

    fn wanted_lock(&self, owner: usize, span: Range<usize>, is_exclusive: bool) -> Outcome<Lock> {
        let Description { node, inode, .. } = self.descriptions[owner];
        match self.mounts[node].locking {
            Locking::Refused => Err(libc::ENOLCK),
            locking => {
                let is_on_server = locking == Locking::OnServer;
                Ok(Lock { owner, node, inode, span, is_exclusive, is_on_server })
            }
        }
    }

    /// `do_setlk` and `do_unlk`. Both write dirty pages back first, and neither reports that the server refused them.
    fn lock(&mut self, open: usize, span: Range<usize>, kind: i32) -> Outcome<()> {
        let (cache, server) = self.cache_of(open);
        cache.flush(server);
        if kind == libc::F_UNLCK {
            self.locks.release(open, &span);
            return Ok(());
        }
        self.server.traffic.locks += 1;
        let lock = self.wanted_lock(open, span, kind == libc::F_WRLCK)?;
        self.check_mode(open, if lock.is_exclusive { libc::O_WRONLY } else { libc::O_RDONLY })?;
        if self.locks.conflicts(&lock) {
            return Err(libc::EAGAIN);
        }
        if self.delegations.get(&lock.inode) != Some(&lock.node) {
            let (cache, server) = self.cache_of(open);
            cache.invalidate(server);
        }
        self.locks.take(lock);
        Ok(())
    }
}
