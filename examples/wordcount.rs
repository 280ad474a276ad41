//! Counts words: rank 0 deals pieces of text to whichever worker is free.
//!
//!     rankwire run -n 4 --example wordcount -- README.md
//!
//! Rank 0 keeps each piece until its counts are back, so under `run --keep-going` the answer is right even if
//! workers are killed.

use std::borrow::Cow;
use std::collections::{HashMap, VecDeque};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Parser;
use rankwire::{Comm, ErrorKind};
use unicode_normalization::{UnicodeNormalization, is_nfc};

const DEALER: usize = 0;
const PIECE: i32 = 1;
const COUNTS: i32 = 2;
const PIECE_BYTES: u64 = 256 << 10;

type Counts = HashMap<String, u64>;

/// Prints the most frequent words of UTF-8 text files.
#[derive(Parser)]
struct Args {
    /// How many words to print
    #[arg(long, value_name = "N", default_value_t = 10)]
    top: usize,
    /// The files to read
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
}

fn main() {
    if let Err(error) = run() {
        eprintln!("error: {error:#}");
        std::process::exit(1);
    }
}

fn run() -> Result<()> {
    let world = rankwire::init()?;
    if world.rank() != DEALER {
        return work(&world);
    }
    let args = Args::parse();
    let mut ranking: Vec<_> = deal(&world, Pieces::of(args.files))?.into_iter().collect();
    ranking.sort_unstable_by(|a, b| b.1.cmp(&a.1).then_with(|| a.0.cmp(&b.0)));
    let mut out = io::stdout().lock();
    for (word, count) in ranking.iter().take(args.top) {
        writeln!(out, "{count} {word}")?;
    }
    Ok(())
}

fn count(text: &str, counts: &mut Counts) {
    // An accent stored apart from its letter is not alphanumeric, and would split the word.
    let text: Cow<str> = if is_nfc(text) { text.into() } else { text.nfc().collect() };
    for word in text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()) {
        *counts.entry(word.to_lowercase()).or_default() += 1;
    }
}

/// Answers pieces until `None` comes.
fn work(world: &Comm) -> Result<()> {
    while let (Some(piece), _) = world.recv_object::<Option<String>>(DEALER, PIECE)? {
        let mut counts = Counts::new();
        count(&piece, &mut counts);
        world.send_object(&counts, DEALER, COUNTS)?;
    }
    Ok(())
}

fn deal(world: &Comm, mut pieces: Pieces) -> Result<Counts> {
    let mut total = Counts::new();
    let mut free: VecDeque<usize> = (1..world.size()).collect();
    // The same index in both: the answer awaited, and who works on which piece.
    let (mut answers, mut dealt) = (Vec::new(), Vec::new());
    loop {
        while let Some(&worker) = free.front()
            && let Some(piece) = pieces.next()?
        {
            free.pop_front();
            // A send that is dropped goes on by itself, and the answer will show that it arrived.
            let sent = world.isend_object(&Some(&piece), worker, PIECE);
            match unless_lost(sent.and_then(|_| world.irecv_object::<Counts>(worker, COUNTS)))? {
                Some(answer) => {
                    answers.push(answer);
                    dealt.push((worker, piece));
                }
                None => pieces.put_back(piece),
            }
        }
        let Some(index) = rankwire::waitany(&answers)? else { break };
        let (worker, piece) = dealt.swap_remove(index);
        match unless_lost(answers.swap_remove(index).wait())? {
            Some((counts, _)) => {
                for (word, count) in counts {
                    *total.entry(word).or_default() += count;
                }
                free.push_back(worker);
            }
            None => pieces.put_back(piece),
        }
    }
    for worker in free {
        unless_lost(world.send_object(&None::<String>, worker, PIECE))?;
    }
    // Pieces remain only if there is no worker, or none is left.
    while let Some(piece) = pieces.next()? {
        count(&piece, &mut total);
    }
    Ok(total)
}

/// Turns the loss of the peer into `None`.
fn unless_lost<T>(result: rankwire::Result<T>) -> rankwire::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::RankLost => Ok(None),
        other => other.map(Some),
    }
}

/// The text of the files, cut between words.
struct Pieces {
    unopened: std::vec::IntoIter<PathBuf>,
    open: Option<(PathBuf, BufReader<File>)>,
    returned: Vec<String>,
}

impl Pieces {
    fn of(files: Vec<PathBuf>) -> Self {
        Self { unopened: files.into_iter(), open: None, returned: Vec::new() }
    }

    fn put_back(&mut self, piece: String) {
        self.returned.push(piece);
    }

    fn next(&mut self) -> Result<Option<String>> {
        if let Some(piece) = self.returned.pop() {
            return Ok(Some(piece));
        }
        loop {
            if let Some((path, file)) = &mut self.open {
                let piece =
                    read_piece(file).with_context(|| format!("cannot read {}", path.display()))?;
                if !piece.is_empty() {
                    return Ok(Some(piece));
                }
            }
            let Some(path) = self.unopened.next() else {
                self.open = None;
                return Ok(None);
            };
            let file =
                File::open(&path).with_context(|| format!("cannot open {}", path.display()))?;
            self.open = Some((path, BufReader::new(file)));
        }
    }
}

fn read_piece(file: &mut impl BufRead) -> Result<String> {
    let mut bytes = Vec::new();
    file.take(PIECE_BYTES).read_to_end(&mut bytes)?;
    // An ASCII byte is never inside another character, so a cut here splits neither a word nor a character.
    for byte in file.bytes() {
        let byte = byte?;
        bytes.push(byte);
        if byte.is_ascii() && !byte.is_ascii_alphanumeric() {
            break;
        }
    }
    String::from_utf8(bytes).ok().context("it is not UTF-8 text; convert it with iconv")
}
