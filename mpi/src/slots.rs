//! An array that grows without moving, so that finding a handle's slot takes no lock.

use std::sync::OnceLock;

use parking_lot::Mutex;

use crate::error::{Result, ensure};

/// A handle that is not predefined is a prefix in the top byte, and its slot's index below.
pub const INDEX_BITS: u32 = 24;
/// Chunk `k` has `FIRST_CHUNK << k` slots.
const FIRST_CHUNK: usize = 64;
const CHUNKS: usize = (INDEX_BITS - FIRST_CHUNK.ilog2() + 1) as usize;

/// The kinds of handle. Neither ABI has a predefined handle with one of these top bytes.
#[derive(Clone, Copy)]
pub enum HandlePrefix {
    Comm = 0x70,
    Datatype,
    Errhandler,
    File,
    Group,
    Info,
    Key,
    Message,
    Op,
    Request,
    /// The one handle that all requests share which were complete from the start.
    DoneRequest,
}

pub struct HandleSlots<S> {
    prefix: HandlePrefix,
    chunks: [OnceLock<Box<[S]>>; CHUNKS],
    vacancies: Mutex<Vacancies>,
}

struct Vacancies {
    released: Vec<u32>,
    never_used: u32,
}

impl<S: Default> HandleSlots<S> {
    pub const fn new(prefix: HandlePrefix) -> Self {
        let vacancies = Mutex::new(Vacancies { released: Vec::new(), never_used: 0 });
        Self { prefix, chunks: [const { OnceLock::new() }; CHUNKS], vacancies }
    }

    #[inline]
    pub fn get(&self, handle: u32) -> Option<&S> {
        if handle >> INDEX_BITS != self.prefix as u32 {
            return None;
        }
        let (chunk, offset) = locate(handle);
        self.chunks[chunk].get()?.get(offset)
    }

    /// The handle of an unused slot, which is the caller's until `release`.
    pub fn reserve(&self) -> Result<u32> {
        let mut vacancies = self.vacancies.lock();
        if let Some(handle) = vacancies.released.pop() {
            return Ok(handle);
        }
        let index = vacancies.never_used;
        ensure!(index >> INDEX_BITS == 0, NoMem, "{index} handles of this kind are in use");
        vacancies.never_used += 1;
        let (chunk, _) = locate(index);
        self.chunks[chunk]
            .get_or_init(|| (0..FIRST_CHUNK << chunk).map(|_| S::default()).collect());
        Ok((self.prefix as u32) << INDEX_BITS | index)
    }

    pub fn release(&self, handles: &[u32]) {
        self.vacancies.lock().released.extend_from_slice(handles);
    }
}

#[inline]
fn locate(handle: u32) -> (usize, usize) {
    let position = (handle & ((1 << INDEX_BITS) - 1)) as usize + FIRST_CHUNK;
    let chunk = (position.ilog2() - FIRST_CHUNK.ilog2()) as usize;
    (chunk, position - (FIRST_CHUNK << chunk))
}
