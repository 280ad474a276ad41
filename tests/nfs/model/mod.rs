//! A model of an NFS server and of Linux's client on each node, after `fs/nfs` of Linux 6.12 and nfs(5).
//!
//! The model runs on a thread of the test. This binary, which is also every rank, defines some of libc's functions
//! itself (`libc_calls`), and they pass each call on a path under [`ROOT`] to the model, through a socket. So the library
//! runs unchanged.
//!
//! Where the client has a choice, the model makes the one that is worst for its user: nothing that is cached expires, and
//! no page is written back before it must be.

mod cluster;
mod dentries;
mod libc_calls;
mod locks;
mod page_cache;
mod server;

use std::io::{Read, Write};
use std::net::Shutdown;
use std::ops::Range;
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use crate::support::{Finished, Run};
use cluster::Cluster;
pub use server::Traffic;

/// Where every node has mounted the server. No real folder has this name.
pub const ROOT: &str = "/modelled-nfs";
const SOCKET_VARIABLE: &str = "NFS_MODEL_SOCKET";

/// In a rank, its node and the model's socket.
static MOUNTED: OnceLock<(usize, PathBuf)> = OnceLock::new();

/// An `errno`.
type Outcome<T> = Result<T, i32>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Locking {
    OnServer,
    /// `nolock` or `local_lock=posix`: locks are granted, and hold on this node only.
    Local,
    /// The lock service is down: `ENOLCK`.
    Refused,
}

#[derive(Clone, Copy, Debug)]
pub struct Mount {
    pub page_bytes: usize,
    pub locking: Locking,
    /// False with `nocto`.
    pub revalidates_at_open: bool,
    /// The node is the server, and has the files on its own disk.
    pub is_server: bool,
    /// `statfs` does not say NFS, which turns the library's precautions off.
    pub is_disguised: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Export {
    /// All changes fall within one tick of the server's clock, until someone touches a folder.
    pub has_coarse_clock: bool,
    /// NFS 4.2.
    pub can_allocate: bool,
    /// NFS 4: a node that alone has a file open may treat it as its own.
    pub delegates: bool,
    pub max_file_bytes: Option<usize>,
}

/// An open file description, or a path below the root.
#[derive(Serialize, Deserialize)]
enum Target {
    Open(usize),
    Path(PathBuf),
}

/// The data of a write follows its call on the socket, and that of a read its answer.
#[derive(Serialize, Deserialize)]
enum Call {
    Open { path: PathBuf, flags: i32 },
    Duplicate(usize),
    Close(usize),
    SetFlags(usize, i32),
    Read(usize, Range<usize>),
    Write(usize, usize),
    Sync(usize),
    Truncate(usize, usize),
    Allocate(usize, usize),
    Lock(usize, Range<usize>, i32),
    TestLock(usize, Range<usize>),
    Stat { target: Target, wants_times: bool, is_forced: bool },
    FileSystem(Target),
    MakeFolder(PathBuf),
    Unlink(PathBuf),
    Rename(PathBuf, PathBuf),
    Touch(PathBuf),
    ReadOnServer(PathBuf),
    Stop,
}

#[derive(Default, Serialize, Deserialize)]
struct Answer {
    /// A description, an inode, a file system's type, or whether a lock is in the way.
    number: usize,
    size: usize,
    is_folder: bool,
    #[serde(skip)]
    data: Vec<u8>,
}

/// Runs a job whose nodes have these mounts of an empty server.
pub fn serve(job: &mut Command, export: Export, mounts: &[Mount]) -> (Finished, Traffic) {
    let folder = tempfile::tempdir().unwrap();
    let socket = folder.path().join("socket");
    let listener = UnixListener::bind(&socket).unwrap();
    let mut cluster = Cluster::new(export, mounts);
    let model = std::thread::spawn(move || {
        for stream in listener.incoming() {
            // The job's end may kill a rank in the middle of a call.
            let (mut stream, mut request) = (stream.unwrap(), Vec::new());
            let _ = stream.read_to_end(&mut request);
            match postcard::take_from_bytes(&request) {
                Ok(((_, Call::Stop), _)) => break,
                Ok(((node, call), data)) => {
                    let answer = cluster.handle(node, call, data);
                    let header = postcard::to_stdvec(&answer).unwrap();
                    let _ = stream.write_all(&[header, answer.unwrap_or_default().data].concat());
                }
                Err(_) => {}
            }
        }
        cluster.into_traffic()
    });
    let finished = job.env(SOCKET_VARIABLE, &socket).finish();
    exchange(&socket, 0, Call::Stop, &[]);
    (finished, model.join().unwrap())
}

/// Makes this process a part of the node with this index.
pub fn mount(node: usize) {
    MOUNTED.set((node, std::env::var_os(SOCKET_VARIABLE).unwrap().into())).unwrap();
}

/// What the server has of a file, whatever any node has cached.
pub fn on_server(path: &Path) -> Option<Vec<u8>> {
    let path = path.strip_prefix(ROOT).unwrap().to_owned();
    ask(Call::ReadOnServer(path), &[]).ok().map(|answer| answer.data)
}

fn ask(call: Call, data: &[u8]) -> Outcome<Answer> {
    let (node, socket) = MOUNTED.get().expect("this process is a rank");
    let reply = exchange(socket, *node, call, data);
    let (answer, data): (Outcome<Answer>, _) = postcard::take_from_bytes(&reply).unwrap();
    answer.map(|answer| Answer { data: data.to_vec(), ..answer })
}

fn exchange(socket: &Path, node: usize, call: Call, data: &[u8]) -> Vec<u8> {
    let (mut stream, mut reply) = (UnixStream::connect(socket).unwrap(), Vec::new());
    stream.write_all(&[&postcard::to_stdvec(&(node, call)).unwrap(), data].concat()).unwrap();
    stream.shutdown(Shutdown::Write).unwrap();
    stream.read_to_end(&mut reply).unwrap();
    reply
}
