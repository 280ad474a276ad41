//! What one node remembers of the names in folders: `dir.c`.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::Path;

use super::Outcome;
use super::server::{ROOT_INODE, Server};

#[derive(Default)]
struct Folder {
    time: u64,
    /// `None` is a name that did not exist.
    names: BTreeMap<OsString, Option<usize>>,
}

#[derive(Default)]
pub struct Dentries(BTreeMap<usize, Folder>);

impl Dentries {
    pub fn resolve(&mut self, server: &Server, path: &Path) -> Outcome<usize> {
        path.iter().try_fold(ROOT_INODE, |folder, name| {
            let time = server.get(folder)?.time;
            let names =
                &mut self.0.entry(folder).or_insert(Folder { time, ..Folder::default() }).names;
            names
                .entry(name.to_owned())
                .or_insert(server.look_up(folder, name)?)
                .ok_or(libc::ENOENT)
        })
    }

    /// The folder that holds `path`, and the name in it.
    pub fn place<'a>(&mut self, server: &Server, path: &'a Path) -> Outcome<(usize, &'a OsStr)> {
        Ok((self.resolve(server, path.parent().unwrap())?, path.file_name().unwrap()))
    }

    /// Forgets the folder's names if its time has changed.
    pub fn revalidate(&mut self, server: &Server, folder: usize) -> Outcome<()> {
        let time = server.get(folder)?.time;
        self.0.retain(|&inode, cached| inode != folder || cached.time == time);
        Ok(())
    }

    /// Makes a name stand for this inode or for none, on the server and here. Returns what it stood for.
    pub fn bind(
        &mut self,
        server: &mut Server,
        (folder, name): (usize, &OsStr),
        inode: Option<usize>,
    ) -> Outcome<Option<usize>> {
        // The server's answer has the folder's time before the change, and after it.
        self.revalidate(server, folder)?;
        let changed = server.change(folder)?;
        let cached = self.0.entry(folder).or_default();
        cached.time = changed.time;
        cached.names.insert(name.to_owned(), inode);
        Ok(match inode {
            Some(inode) => changed.entries.insert(name.to_owned(), inode),
            None => changed.entries.remove(name),
        })
    }

    pub fn forget(&mut self, (folder, name): (usize, &OsStr)) {
        self.0.entry(folder).and_modify(|cached| _ = cached.names.remove(name));
    }

    /// A node's own change never makes it doubt its names.
    pub fn touch(&mut self, server: &mut Server, folder: usize) -> Outcome<()> {
        self.revalidate(server, folder)?;
        server.touch(folder)?;
        self.0.entry(folder).or_default().time = server.get(folder)?.time;
        Ok(())
    }
}
