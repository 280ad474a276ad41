//! Reads the nucleotides of a FASTA file.

use std::path::Path;

use anyhow::{Result, bail, ensure};

/// Stands where no k-mer may cross: before each record, and for a gap or an unknown base.
pub const BREAK: u8 = 4;

const NOT_FASTA: &str = "it is not FASTA, which is plain text that begins with a `>` line";

/// All the records in a row, with 0 to 3 for A, C, G and T or U.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    let (bytes, mut bases) = (std::fs::read(path)?, Vec::new());
    // Names may be in any encoding, and are not used.
    let text = String::from_utf8_lossy(&bytes).replace("\r\n", "\n");
    for (number, line) in (1..).zip(text.split(['\n', '\r'])) {
        let line = line.trim_start_matches('\u{feff}').trim();
        if line.starts_with('>') {
            bases.push(BREAK);
        } else if !line.is_empty() && !line.starts_with(';') {
            ensure!(!bases.is_empty(), "line {number}: {NOT_FASTA}");
            for letter in line.chars().filter(|letter| !letter.is_whitespace()) {
                bases.push(match letter.to_ascii_uppercase() {
                    'A' => 0,
                    'C' => 1,
                    'G' => 2,
                    'T' | 'U' => 3,
                    other if "NRYSWKMBDHVX-.".contains(other) => BREAK,
                    _ => bail!("line {number}: {letter:?} is not a base of DNA or RNA"),
                });
            }
        }
    }
    ensure!(!bases.is_empty(), NOT_FASTA);
    Ok(bases)
}
