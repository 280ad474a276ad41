//! Numbers, lists of ranks and users' text, as people read them.

use std::fmt::Alignment;
use std::time::Duration;

/// `text` with everything that could steer a terminal, or reorder a line, written as an escape.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        let steers_layout = matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if c.is_control() || steers_layout {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}

/// "rank 3", "ranks 0-2, 5" or "ranks 0, 2, ... 126", from ranks in rising order.
pub fn ranks(ranks: &[u32]) -> String {
    let mut parts = Vec::new();
    let mut rest = ranks;
    while let [first, tail @ ..] = rest {
        let step = tail.first().map_or(1, |second| second - first);
        let run = 1 + rest.windows(2).take_while(|pair| pair[1] - pair[0] == step).count();
        let (part, taken) = match (step, run) {
            (1, 2..) => (format!("{first}-{}", rest[run - 1]), run),
            (_, 5..) => (format!("{first}, {}, ... {}", rest[1], rest[run - 1]), run),
            _ => (first.to_string(), 1),
        };
        parts.push(part);
        rest = &rest[taken..];
    }
    format!("{} {}", if ranks.len() == 1 { "rank" } else { "ranks" }, parts.join(", "))
}

/// Rows of cells as lines of [`printable`] text, in columns that are two spaces apart.
pub fn columns(rows: &[impl AsRef<[String]>], alignment: Alignment) -> String {
    let mut lines = vec![String::new(); rows.len()];
    for column in 0..rows.first().map_or(0, |row| row.as_ref().len()) {
        let cells =
            rows.iter().map(|row| printable(row.as_ref().get(column).map_or("", |cell| cell)));
        let width = cells.clone().map(|cell| cell.chars().count()).max().unwrap_or(0);
        for (line, cell) in lines.iter_mut().zip(cells) {
            *line += &match alignment {
                Alignment::Right => format!("{cell:>width$}  "),
                _ => format!("{cell:width$}  "),
            };
        }
    }
    lines.iter().flat_map(|line| [line.trim_end(), "\n"]).collect()
}

/// "1 message" or "3 messages".
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// "12 B", "128 KiB" or "1.5 GiB".
pub fn bytes(bytes: u64) -> String {
    scaled(bytes as f64, 1024.0, [" B", " KiB", " MiB", " GiB", " TiB"])
}

/// "12", "3.4k" or "15M".
pub fn amount(count: u64) -> String {
    scaled(count as f64, 1000.0, ["", "k", "M", "G", "T"])
}

fn scaled(mut value: f64, base: f64, units: [&str; 5]) -> String {
    let mut unit = 0;
    while value >= 999.5 && unit + 1 < units.len() {
        value /= base;
        unit += 1;
    }
    let decimals = usize::from(value < 9.95 && value.fract() != 0.0);
    format!("{value:.decimals$}{}", units[unit])
}

/// "40 ms", "1.2 s", "3 min 5 s" or "2 h 10 min".
pub fn duration(time: Duration) -> String {
    match time.as_secs() {
        0 if time.as_millis() == 0 => format!("{} us", time.as_micros()),
        0 => format!("{} ms", time.as_millis()),
        1..60 => format!("{:.1} s", time.as_secs_f64()),
        seconds @ 60..3600 => format!("{} min {} s", seconds / 60, seconds % 60),
        seconds => format!("{} h {} min", seconds / 3600, seconds % 3600 / 60),
    }
}

/// `part` as a percentage of `whole`.
pub fn share(part: Duration, whole: Duration) -> String {
    if whole.is_zero() {
        return "-".to_owned();
    }
    format!("{:.0}%", 100.0 * part.div_duration_f64(whole).min(1.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_fold_into_ranges_and_strides() {
        assert_eq!(ranks(&[3]), "rank 3");
        assert_eq!(ranks(&[0, 1, 2, 5, 7, 8]), "ranks 0-2, 5, 7-8");
        assert_eq!(ranks(&[0, 2, 4]), "ranks 0, 2, 4");
        assert_eq!(ranks(&[1, 3, 5, 7, 9, 20]), "ranks 1, 3, ... 9, 20");
    }

    #[test]
    fn quantities_stay_short() {
        assert_eq!([0, 999, 131_072, 3 << 29].map(bytes), ["0 B", "999 B", "128 KiB", "1.5 GiB"]);
        assert_eq!([12, 3400, 999_999].map(amount), ["12", "3.4k", "1.0M"]);
        assert_eq!(duration(Duration::from_secs(185)), "3 min 5 s");
    }

    #[test]
    fn control_characters_become_escapes() {
        assert_eq!(printable("é\x1b[2J\n\u{202e}\"x"), "é\\u{1b}[2J\\n\\u{202e}\"x");
    }
}
