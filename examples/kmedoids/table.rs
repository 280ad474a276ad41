//! Reads the rows of numbers in a CSV file.
//!
//! Cells are separated by commas, semicolons, tabs or bars. Lines above the first number are headings. Columns of
//! labels, and columns whose heading is blank (an exported index), take no part in the distance.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use csv::StringRecord;
use serde::{Deserialize, Serialize};

/// Beyond this, the square of a difference could overflow.
const LARGEST_VALUE: f64 = 1e150;

#[derive(Clone, Serialize, Deserialize)]
pub struct Row {
    /// The place among the data rows, from 0.
    pub index: usize,
    values: Vec<f64>,
}

impl Row {
    pub fn distance(&self, other: &Row) -> f64 {
        self.values.iter().zip(&other.values).map(|(a, b)| (a - b) * (a - b)).sum::<f64>().sqrt()
    }
}

pub fn read(path: &Path) -> Result<Vec<Row>> {
    let text = fs::read_to_string(path)?;
    let lines = split(&text)?;
    let first = lines.iter().position(|line| line.iter().any(|cell| number(cell).is_some()));
    let (headings, data) = lines.split_at(first.context("it has no row of numbers")?);
    let heading = headings.last().filter(|heading| heading.len() == data[0].len());

    let mut columns = Vec::new();
    for column in 0..data.iter().map(StringRecord::len).max().unwrap_or(0) {
        let cells = data.iter().filter_map(|line| line.get(column));
        let mut cells = cells.filter(|cell| !cell.is_empty()).peekable();
        let lacks_heading = heading.is_some_and(|heading| {
            heading.get(column) == Some("") && heading.iter().skip(1).all(|name| !name.is_empty())
        });
        let leave_out =
            |why: &str| eprintln!("kmedoids: leaving out column {}, which {why}", column + 1);
        match cells.peek().copied() {
            None => leave_out("is empty"),
            Some(_) if lacks_heading => leave_out("has no heading"),
            Some(_) if cells.any(|cell| number(cell).is_some()) => columns.push(column),
            Some(sample) => leave_out(&format!("holds text such as {sample:?}")),
        }
    }
    ensure!(!columns.is_empty(), "it has no column of numbers");

    let row = |(index, line): (usize, &StringRecord)| {
        let line_number = line.position().map_or(0, csv::Position::line);
        let value = |&column: &usize| {
            value(line.get(column).unwrap_or_default())
                .with_context(|| format!("line {line_number}, column {}", column + 1))
        };
        Ok(Row { index, values: columns.iter().map(value).collect::<Result<_>>()? })
    };
    data.iter().enumerate().map(row).collect()
}

/// The lines that are not blank or comments, split at the separator that the last of them uses.
fn split(text: &str) -> Result<Vec<StringRecord>> {
    let last =
        text.lines().rfind(|line| line.contains(|c: char| c.is_ascii_digit()) && !is_comment(line));
    // Commas come last, since beside another separator they are decimal commas.
    let separator = [b'\t', b';', b'|']
        .into_iter()
        .find(|byte| last.is_some_and(|line| line.trim().as_bytes().contains(byte)));
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(separator.unwrap_or(b','))
        .has_headers(false)
        .flexible(true)
        .trim(csv::Trim::All)
        .from_reader(text.as_bytes());
    let mut lines: Vec<StringRecord> = reader.records().collect::<Result<_, _>>()?;
    lines.retain(|line| line.iter().any(|cell| !cell.is_empty()) && !is_comment(&line[0]));
    Ok(lines)
}

/// A spreadsheet's error values, such as `#N/A`, are not comments: their rows must not vanish.
fn is_comment(text: &str) -> bool {
    text.strip_prefix('#').is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_uppercase()))
}

fn number(cell: &str) -> Option<f64> {
    let value: f64 = cell.replace(',', ".").replace('\u{2212}', "-").parse().ok()?;
    value.is_finite().then_some(value)
}

fn value(cell: &str) -> Result<f64> {
    if let Some((whole, fraction)) = cell.split_once(',')
        && fraction.len() == 3
        && (1..1000).contains(&whole.parse::<i64>().unwrap_or(0).unsigned_abs())
    {
        bail!(
            "the comma in {cell:?} could mark decimals or thousands; write decimals with a point, and no separator"
        );
    }
    match number(cell) {
        Some(value) if value.abs() <= LARGEST_VALUE => Ok(value),
        Some(_) => bail!("{cell} is beyond {LARGEST_VALUE:e}"),
        None if cell.is_empty() => bail!("the value is missing; fill it in or remove the row"),
        None => bail!("{cell:?} is not a number"),
    }
}
