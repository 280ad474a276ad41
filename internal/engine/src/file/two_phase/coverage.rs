//! Which bytes of a domain some rank wrote. Sizes cannot tell, since blocks of different ranks may overlap.

use std::ops::Range;

const WORD: usize = u64::BITS as usize;

/// One bit a byte.
#[derive(Default)]
pub(super) struct Coverage(Vec<u64>);

impl Coverage {
    pub fn reset(&mut self, bytes: usize) {
        self.0.clear();
        // The last word stays clear, and so ends every run.
        self.0.resize(bytes.div_ceil(WORD) + 1, 0);
    }

    /// Marks `len` bytes, at least one, from `start`.
    #[inline]
    pub fn mark(&mut self, start: usize, len: usize) {
        let last = start + len - 1;
        let (first_word, last_word) = (start / WORD, last / WORD);
        let (from_start, up_to_last) =
            (u64::MAX << (start % WORD), u64::MAX >> (WORD - 1 - last % WORD));
        if len <= WORD {
            // Without a branch on whether the block straddles two words, which cannot be predicted.
            let bits = u128::from(u64::MAX >> (WORD - len)) << (start % WORD);
            self.0[first_word] |= bits as u64;
            self.0[first_word + 1] |= (bits >> WORD) as u64;
        } else {
            self.0[first_word] |= from_start;
            self.0[first_word + 1..last_word].fill(u64::MAX);
            self.0[last_word] |= up_to_last;
        }
    }

    /// The longest stretches of marked bytes, in order.
    pub fn runs(&self) -> impl Iterator<Item = Range<usize>> {
        let mut at = 0;
        std::iter::from_fn(move || {
            let start = self.next_unlike(at, 0)?;
            at = self.next_unlike(start, u64::MAX)?;
            Some(start..at)
        })
    }

    /// The first bit from `at` on that differs from the bits of `skipped`.
    fn next_unlike(&self, at: usize, skipped: u64) -> Option<usize> {
        let rest_of_word = (self.0[at / WORD] ^ skipped) >> (at % WORD);
        if rest_of_word != 0 {
            return Some(at + rest_of_word.trailing_zeros() as usize);
        }
        let next = at / WORD + 1;
        let word = next + self.0[next..].iter().position(|&word| word != skipped)?;
        Some(word * WORD + (self.0[word] ^ skipped).trailing_zeros() as usize)
    }
}
