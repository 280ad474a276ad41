//! Collectives on slices and on owned buffers.

mod blocking;
mod nonblocking;

use rankwire_engine::{Blocks, Error, ErrorKind};

use crate::{Comm, Result};

/// Blocks of `counts` items of type `T`.
fn counted<T, B>(whole: B, counts: &[usize]) -> Blocks<'_, B> {
    Blocks::Counted { whole, counts, item_bytes: size_of::<T>() }
}

impl Comm {
    /// Checks the items of an all-to-all, since the engine's equal blocks of bytes could cut an item in two.
    #[inline]
    fn check_whole_blocks(&self, call: &str, items: usize) -> Result<()> {
        let size = self.size();
        if items.is_multiple_of(size) {
            return Ok(());
        }
        let message =
            format!("{call}: send has {items} items, which do not make {size} equal blocks");
        Err(Error::new(ErrorKind::InvalidCount, message).into())
    }
}
