//! Counts the k-mers of a FASTA file in a hash table that is spread over the ranks.
//!
//!     rankwire run -n 4 --example kmers -- --k 12 examples/data/synthetic.fasta
//!
//! Rank 0 reads the sequences into a window. Each rank then draws the number of a piece from a shared counter, gets that
//! piece, and adds its k-mers to the table. No rank answers a request, and the output is the same on any number of ranks.

mod fasta;
mod table;

use std::cmp::Reverse;
use std::collections::HashMap;
use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Parser;
use rankwire::op;

use table::Table;

/// The rank that reads the file, holds the counter and prints.
const ROOT: usize = 0;
const PIECE_BASES: usize = 4096;

/// Prints the most frequent k-mers of DNA or RNA. A k-mer with an unknown base, such as N, is not counted.
#[derive(Parser)]
struct Args {
    /// The length of a k-mer, from 1 to 31
    #[arg(long, short, value_parser = clap::value_parser!(u8).range(1..=31))]
    k: u8,
    /// How many k-mers to print
    #[arg(long, value_name = "N", default_value_t = 10)]
    top: usize,
    /// The table's size over all ranks, at 16 bytes a slot [default: enough for any file of this length]
    #[arg(long, value_name = "N")]
    slots: Option<NonZeroUsize>,
    /// An uncompressed FASTA file
    file: PathBuf,
}

fn main() {
    if let Err(error) = run() {
        eprintln!("error: {error:#}");
        std::process::exit(1);
    }
}

fn run() -> Result<()> {
    let world = rankwire::init()?;
    let (mut settings, mut bases) = (None, Vec::new());
    if world.rank() == ROOT {
        let Args { k, top, slots, file } = Args::parse();
        bases = fasta::read(&file).with_context(|| format!("cannot use {}", file.display()))?;
        let most_distinct = bases.len().min(1 << (2 * k));
        settings = Some((usize::from(k), top, slots.map_or(2 * most_distinct, usize::from)));
    }
    let (k, top, slots) = world.bcast_object(settings.as_ref(), ROOT)?;
    let (table, next_piece) = (Table::new(&world, slots)?, world.window::<usize>(1)?);
    let sequence = world.window::<u8>(bases.len())?;
    sequence.put(&bases, world.rank(), 0)?;
    drop(bases);
    sequence.fence()?;

    let len = sequence.len_at(ROOT)?;
    while let start = next_piece.fetch_add(PIECE_BASES, ROOT, 0)?
        && start < len
    {
        // A piece overlaps the next, so that it holds every k-mer that begins in it.
        let mut piece = vec![0; (PIECE_BASES + k - 1).min(len - start)];
        sequence.get(&mut piece, ROOT, start)?;
        table.add(count_kmers(&piece, k))?;
    }

    let mine = table.into_own_entries()?;
    let mut totals = [mine.iter().map(|&(_, count)| count).sum(), mine.len() as u64];
    world.allreduce(&mut totals, op::Sum)?;
    if let Some(candidates) = world.gather_object(&most_frequent(mine, top), ROOT)? {
        let mut out = std::io::stdout().lock();
        writeln!(out, "{} {k}-mers, {} distinct", totals[0], totals[1])?;
        for (kmer, count) in most_frequent(candidates.concat(), top) {
            writeln!(out, "{count} {}", spell(kmer, k))?;
        }
    }
    Ok(())
}

/// A k-mer has two bits for each base, with the first base highest, so k-mers sort as their letters do.
fn count_kmers(bases: &[u8], k: usize) -> HashMap<u64, u64> {
    let mut counts = HashMap::new();
    for known in bases.split(|&base| base == fasta::BREAK) {
        let mut kmer = 0;
        for (index, &base) in known.iter().enumerate() {
            kmer = (kmer << 2 | u64::from(base)) & ((1 << (2 * k)) - 1);
            if index + 1 >= k {
                *counts.entry(kmer).or_default() += 1;
            }
        }
    }
    counts
}

fn spell(kmer: u64, k: usize) -> String {
    (0..k).rev().map(|place| ['A', 'C', 'G', 'T'][(kmer >> (2 * place) & 3) as usize]).collect()
}

fn most_frequent(mut entries: Vec<(u64, u64)>, top: usize) -> Vec<(u64, u64)> {
    entries.sort_unstable_by_key(|&(kmer, count)| (Reverse(count), kmer));
    entries.truncate(top);
    entries
}
