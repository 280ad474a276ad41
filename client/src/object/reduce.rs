//! The reduction of serde values by a closure.

use rankwire_engine::{self as engine, BlobFold, Call};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::collective::seal;
use crate::{Comm, Result};

impl Comm {
    /// Combines the `value` of every rank, and gives all ranks the same result.
    ///
    /// `combine` gets the values of lower ranks on its left, so it need not commute. It must be associative, since the
    /// ranks combine along a tree. Values travel as in the [object collectives](Comm#object-collectives).
    ///
    /// ```
    /// # rankwire::local(3, |world| {
    /// let digits = world.allreduce_object(world.rank().to_string(), |left, right| left + &right)?;
    /// assert_eq!(digits, "012");
    /// # Ok(()) }).unwrap();
    /// ```
    ///
    /// # Panics
    /// If `combine` does on this rank. The other ranks then get an error, and the communicator stays usable.
    #[track_caller]
    pub fn allreduce_object<T: Serialize + DeserializeOwned>(
        &self,
        value: T,
        combine: impl FnMut(T, T) -> T,
    ) -> Result<T> {
        let call = Call::here("allreduce_object");
        let mut fold = Fold { comm: self, call, so_far: Some(value), combine };
        // Rank 0 reads its own result back, so that it has just what the others have.
        self.origin(call, 0).open(&self.0.allreduce_object(&mut fold, call)?)
    }
}

struct Fold<'a, T, F> {
    comm: &'a Comm,
    call: Call,
    /// `None` once `combine` has panicked, or the fold is finished.
    so_far: Option<T>,
    combine: F,
}

impl<T: Serialize + DeserializeOwned, F: FnMut(T, T) -> T> BlobFold for Fold<'_, T, F> {
    fn add(&mut self, sender: usize, blob: &[u8]) -> engine::Result<()> {
        let right = self.comm.origin(self.call, sender).open(blob)?;
        self.so_far = self.so_far.take().map(|left| (self.combine)(left, right));
        Ok(())
    }

    fn finish(&mut self) -> engine::Result<Vec<u8>> {
        let sealed = seal(&self.so_far.take().expect("a fold ends at its first failure"));
        self.comm.origin(self.call, self.comm.rank()).check(&sealed)?;
        Ok(sealed)
    }
}
