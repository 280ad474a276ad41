//! What one node has cached of one file: `file.c`, `write.c` and `inode.c`.

use std::collections::BTreeMap;
use std::ops::Range;

use super::Outcome;
use super::server::Server;

struct Page {
    bytes: Vec<u8>,
    /// The node believes all the bytes, and not only the dirty ones.
    is_up_to_date: bool,
    dirty: Option<Range<usize>>,
}

pub struct PageCache {
    node: usize,
    inode: usize,
    page_bytes: usize,
    /// By the offset at which they begin.
    pages: BTreeMap<usize, Page>,
    pub size: usize,
    /// The file's time when the node last heard it, or `None` if the node must ask before it uses the size.
    time: Option<u64>,
    /// Writes that failed on their way to the server. `fsync` reports them once to each description.
    pub errors: Vec<i32>,
    /// How many of them any description has heard of. `close` reports only the others.
    pub errors_reported: usize,
}

impl PageCache {
    pub fn new(node: usize, inode: usize, page_bytes: usize) -> Self {
        Self {
            node,
            inode,
            page_bytes,
            pages: BTreeMap::new(),
            size: 0,
            time: None,
            errors: Vec::new(),
            errors_reported: 0,
        }
    }

    /// `nfs_zap_caches`.
    pub fn invalidate(&mut self, server: &mut Server) {
        self.flush(server);
        self.pages.clear();
        self.time = None;
    }

    /// `GETATTR`. Pages stay if the time is the same, and a node with dirty pages trusts its own larger size.
    pub fn revalidate(&mut self, server: &Server) -> Outcome<()> {
        let file = server.get(self.inode)?;
        if self.time != Some(file.time) || self.size != file.bytes.len() {
            self.pages.retain(|_, page| page.dirty.is_some());
        }
        let is_dirty = self.pages.values().any(|page| page.dirty.is_some());
        self.size = file.bytes.len().max(if is_dirty { self.size } else { 0 });
        self.time = Some(file.time);
        Ok(())
    }

    pub fn revalidate_if_invalid(&mut self, server: &Server) -> Outcome<()> {
        if self.time.is_none() { self.revalidate(server) } else { Ok(()) }
    }

    pub fn flush(&mut self, server: &mut Server) {
        for start in Vec::from_iter(self.pages.keys().copied()) {
            self.flush_page(server, start);
        }
    }

    pub fn read(&mut self, server: &mut Server, span: Range<usize>) -> Outcome<Vec<u8>> {
        self.revalidate_if_invalid(server)?;
        let mut data = Vec::new();
        for (start, part) in self.parts(span.start..span.end.min(self.size)) {
            if !self.page(start).is_up_to_date {
                self.fill(server, start)?;
            }
            data.extend(&self.page(start).bytes[part]);
        }
        Ok(data)
    }

    /// `may_extend` is what `nfs_can_extend_write` makes of the node's locks and delegation.
    pub fn write(
        &mut self,
        server: &mut Server,
        offset: usize,
        mut data: &[u8],
        is_readable: bool,
        may_extend: bool,
    ) -> Outcome<()> {
        if offset > self.size {
            self.revalidate_if_invalid(server)?;
        }
        for (start, mut part) in self.parts(offset..offset + data.len()) {
            let valid = self.size.saturating_sub(start).min(self.page_bytes);
            // A page past the end that the node knows of is taken to be zeros.
            let is_replaced = valid == 0 || (part.start == 0 && part.end >= valid);
            let page = self.page(start);
            // `nfs_want_read_modify_write`.
            if is_readable && !is_replaced && !page.is_up_to_date && page.dirty.is_none() {
                self.fill(server, start)?;
            }
            let trusts_size = self.time.is_some();
            let page = self.page(start);
            page.is_up_to_date |= is_replaced;
            page.bytes[part.clone()].copy_from_slice(data.split_off(..part.len()).unwrap());
            if may_extend && page.is_up_to_date && trusts_size {
                part = 0..part.end.max(valid);
            }
            // `nfs_try_to_update_request`: a page has one dirty range, which never spans a gap.
            match page.dirty.clone() {
                Some(old) if part.start <= old.end && old.start <= part.end => {
                    part = part.start.min(old.start)..part.end.max(old.end);
                }
                _ => self.flush_page(server, start),
            }
            self.size = self.size.max(start + part.end);
            self.page(start).dirty = Some(part);
        }
        Ok(())
    }

    /// `nfs_file_direct_write`.
    pub fn write_direct(&mut self, server: &mut Server, offset: usize, data: &[u8]) -> Outcome<()> {
        self.flush(server);
        server.write(self.node, self.inode, offset, data)?;
        for (start, _) in self.parts(offset..offset + data.len()) {
            self.pages.remove(&start);
        }
        self.size = self.size.max(offset + data.len());
        Ok(())
    }

    /// `nfs_setattr`, which sends nothing if the cached size is the one asked for.
    pub fn truncate(&mut self, server: &mut Server, size: usize) -> Outcome<()> {
        if size != self.size {
            self.invalidate(server);
            server.change(self.inode)?.bytes.resize(size, 0);
            self.revalidate(server)?;
        }
        Ok(())
    }

    /// The pages that `span` touches, and its part of each.
    fn parts(&self, span: Range<usize>) -> Vec<(usize, Range<usize>)> {
        let starts = (span.start - span.start % self.page_bytes..span.end).step_by(self.page_bytes);
        let part =
            |start| span.start.saturating_sub(start)..(span.end - start).min(self.page_bytes);
        starts.map(|start| (start, part(start))).filter(|(_, part)| !part.is_empty()).collect()
    }

    fn page(&mut self, start: usize) -> &mut Page {
        let empty = || Page { bytes: vec![0; self.page_bytes], is_up_to_date: false, dirty: None };
        self.pages.entry(start).or_insert_with(empty)
    }

    fn fill(&mut self, server: &mut Server, start: usize) -> Outcome<()> {
        self.flush_page(server, start);
        let mut bytes = server.read(self.inode, start..start + self.page_bytes)?;
        bytes.resize(self.page_bytes, 0);
        self.pages.insert(start, Page { bytes, is_up_to_date: true, dirty: None });
        Ok(())
    }

    fn flush_page(&mut self, server: &mut Server, start: usize) {
        let page = self.pages.get_mut(&start).unwrap();
        let Some(dirty) = page.dirty.take() else { return };
        match server.write(self.node, self.inode, start + dirty.start, &page.bytes[dirty]) {
            // `nfs_post_op_update_inode_force_wcc`: the node takes the new time for its own doing.
            Ok(()) => self.time = self.time.and(server.get(self.inode).ok().map(|file| file.time)),
            Err(error) => self.errors.push(error),
        }
    }
}
