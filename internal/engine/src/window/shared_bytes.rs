//! Memory that one rank of each node fills, and that the node's ranks then only read.

use std::marker::PhantomData;
use std::ops::Deref;

use bytemuck::Pod;
use rankwire_sys::memory::page_size;

use super::create::{map_on_node, neighbours};
use crate::access::NodeMemory;
use crate::call::Call;
use crate::collective::Agreement;
use crate::protocol::fingerprint::{CallKind, Fingerprint};
use crate::{Comm, ErrorKind, Result};

pub struct SharedBytes<T> {
    memory: NodeMemory,
    len: usize,
    items: PhantomData<T>,
}

impl<T: Pod> SharedBytes<T> {
    /// Collective. An error of `fill` on any node is the result on every rank.
    pub fn create(
        comm: &Comm,
        len: usize,
        fill: impl FnOnce(&mut [T]) -> Result<()>,
        call: Call,
    ) -> Result<Self> {
        // The items begin on a page, and no page is smaller than this.
        const { assert!(align_of::<T>() <= 4096) };
        let _slice = comm.trace(call);
        let ranks = Agreement::new(comm.dup_for_library(call)?, &[]);
        let (step, bytes) =
            (Fingerprint::of(CallKind::SharedSlice), len.saturating_mul(size_of::<T>()));
        // A rank with another size would map memory that is not this slice's, so a checksum will not do.
        let sizes = ranks.exchange(step, Ok(bytes), call)?;
        if let Some(rank) = sizes.iter().position(|&other| other != sizes[0]) {
            let problem = format!(
                "rank 0 asked for {} bytes and rank {rank} for {}; all must ask for the same",
                sizes[0], sizes[rank]
            );
            return Err(call.error(ErrorKind::CollectiveMismatch, problem));
        }
        let mapped = map_on_node(&ranks, bytes.saturating_add(page_size()), step, call)?;
        let filled = mapped.and_then(|memory| {
            let shared = Self { memory, len, items: PhantomData };
            if comm.rank() == neighbours(comm)[0] {
                // SAFETY: as in `deref`, and no other rank looks at the items before the exchange below has ended.
                fill(unsafe { std::slice::from_raw_parts_mut(shared.start(), len) })?;
            }
            Ok(shared)
        });
        ranks.confirm(step, filled, call)
    }

    fn start(&self) -> *mut T {
        self.memory.mapping.span(page_size(), self.len * size_of::<T>()).as_ptr().cast()
    }
}

impl<T: Pod> Deref for SharedBytes<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        // SAFETY: the items are mapped and aligned, and any bytes are a `T`. No rank writes them once they are filled,
        // and the memory is given back only when the last rank has dropped it.
        unsafe { std::slice::from_raw_parts(self.start(), self.len) }
    }
}
