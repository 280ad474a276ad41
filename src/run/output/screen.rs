//! Shows the pseudo-terminals of any number of ranks on the launcher's one terminal. No I/O and no clock.
//!
//! A rank that alone gets the keys is shown as it is, so that a debugger can draw what it likes. The others' lines
//! get a label. At most one unfinished line, usually a prompt, is on the screen: whatever else is written goes above it.

use std::collections::BTreeMap;

/// An unfinished line of this length is no prompt, so it is not kept to be drawn again.
const MAX_LINE_BYTES: usize = 4 << 10;
const ERASE_LINE: &[u8] = b"\r\x1b[K";
/// Moves the cursor down and not to the left, which a line feed cannot do on the launcher's terminal.
const CURSOR_DOWN: &[u8] = b"\x1bD";

#[derive(Default)]
pub struct Screen {
    /// What each rank has written since its last line ended.
    unfinished: BTreeMap<u32, Vec<u8>>,
    /// The ranks that get the keys. Only their unfinished lines are shown.
    selected: Vec<u32>,
    /// The rank in whose line the cursor is.
    shown: Option<u32>,
    /// Whether the start of that line is no longer kept.
    is_cut: bool,
    /// Whether the cursor is in a line that [`Screen::interject`] left unfinished.
    is_in_other_line: bool,
}

impl Screen {
    /// What to write for a piece of a rank's terminal. An empty piece is its end.
    pub fn show(&mut self, rank: u32, bytes: &[u8]) -> Vec<u8> {
        let mut text = Vec::new();
        for part in bytes.split_inclusive(|&byte| byte == b'\n') {
            let line = self.unfinished.entry(rank).or_default();
            let start = line.len();
            line.extend_from_slice(part);
            let (ends, is_long) = (line.ends_with(b"\r\n"), line.len() > MAX_LINE_BYTES);
            if self.shown == Some(rank) {
                self.draw(rank, start, &mut text);
            } else if ends || is_long {
                self.move_to(rank, &mut text);
            }
            if ends || is_long {
                self.unfinished.remove(&rank);
                (self.shown, self.is_cut) = ((!ends).then_some(rank), !ends);
            }
        }
        if bytes.is_empty() {
            if self.shown != Some(rank) && self.has_prompt(rank) {
                self.move_to(rank, &mut text);
            }
            if self.shown.take_if(|shown| *shown == rank).is_some() {
                text.push(b'\n');
            }
            self.unfinished.remove(&rank);
        }
        self.show_prompt(&mut text);
        text
    }

    pub fn select(&mut self, ranks: &[u32]) -> Vec<u8> {
        let mut text = Vec::new();
        self.leave_line(&mut text);
        self.selected = ranks.into();
        self.show_prompt(&mut text);
        text
    }

    /// What to write for text that comes from no pseudo-terminal.
    pub fn interject(&mut self, other: Vec<u8>) -> Vec<u8> {
        self.is_in_other_line = !other.ends_with(b"\n");
        if self.unfinished.is_empty() && self.shown.is_none() {
            return other;
        }
        let mut text = Vec::new();
        self.leave_line(&mut text);
        text.extend(other);
        if !self.is_in_other_line {
            self.show_prompt(&mut text);
        }
        text
    }

    fn has_prompt(&self, rank: u32) -> bool {
        self.unfinished.contains_key(&rank)
    }

    fn show_prompt(&mut self, text: &mut Vec<u8>) {
        let is_visible = |rank: &u32| self.unfinished.get(rank).is_some_and(|line| has_glyph(line));
        let next = match self.selected[..] {
            [only] => Some(only).filter(|&rank| self.has_prompt(rank)),
            _ if self.shown.is_some_and(|rank| self.is_cut || is_visible(&rank)) => None,
            _ => self.selected.iter().copied().find(is_visible),
        };
        if let Some(rank) = next.filter(|&rank| self.shown != Some(rank)) {
            self.move_to(rank, text);
        }
    }

    /// Takes the unfinished line off the screen, or ends it if it could not be drawn again.
    fn leave_line(&mut self, text: &mut Vec<u8>) {
        if self.shown.take().is_some() {
            text.extend(if std::mem::take(&mut self.is_cut) { b"\n" } else { ERASE_LINE });
        }
    }

    fn move_to(&mut self, rank: u32, text: &mut Vec<u8>) {
        self.leave_line(text);
        text.extend(std::mem::take(&mut self.is_in_other_line).then_some(b'\n'));
        text.extend(self.label(rank).bytes());
        (self.shown, self.is_cut) = (Some(rank), false);
        self.draw(rank, 0, text);
    }

    /// Writes the rank's line from `start` on, for a terminal that puts a carriage return before each line feed.
    fn draw(&self, rank: u32, start: usize, text: &mut Vec<u8>) {
        let (line, label) = (&self.unfinished[&rank], self.label(rank));
        for at in start..line.len() {
            match (at.checked_sub(1).map(|before| line[before]), line[at], line.get(at + 1)) {
                (_, b'\r', Some(b'\n')) => {}
                (_, b'\r', _) => text.extend([b"\r", label.as_bytes()].concat()),
                (Some(b'\r'), b'\n', _) => text.push(b'\n'),
                (_, b'\n', _) => text.extend(CURSOR_DOWN),
                (_, byte, _) => text.push(byte),
            }
        }
    }

    fn label(&self, rank: u32) -> String {
        if self.selected == [rank] { String::new() } else { format!("[{rank}] ") }
    }
}

/// Whether a line shows anything. After a command, a line editor leaves one that only sets the terminal's modes.
fn has_glyph(line: &[u8]) -> bool {
    let mut parts = line.split(|&byte| byte == 0x1b);
    let before_escapes = parts.next().unwrap_or_default().iter();
    // A control sequence ends with its first letter.
    let after_escapes =
        parts.flat_map(|part| part.iter().skip_while(|byte| !byte.is_ascii_alphabetic()).skip(1));
    before_escapes.chain(after_escapes).any(|byte| !byte.is_ascii_control())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn screen(selected: &[u32]) -> Screen {
        Screen { selected: selected.into(), ..Screen::default() }
    }

    fn show(screen: &mut Screen, rank: u32, bytes: &str) -> String {
        String::from_utf8(screen.show(rank, bytes.as_bytes())).unwrap()
    }

    #[test]
    fn the_only_selected_rank_is_shown_at_once_and_without_a_label() {
        let mut screen = screen(&[3]);
        assert_eq!(show(&mut screen, 3, "one\r\n(gdb) "), "one\n(gdb) ");
        assert_eq!(show(&mut screen, 3, "r\x08\nx\r"), "r\x08\x1bDx\r");
        assert_eq!(show(&mut screen, 3, "\n"), "\n");
    }

    #[test]
    fn other_output_goes_above_the_prompt() {
        let mut screen = screen(&[0]);
        show(&mut screen, 0, "(gdb) b");
        assert_eq!(show(&mut screen, 1, "stop"), "");
        assert_eq!(show(&mut screen, 1, "ped\r\n(gdb) "), "\r\x1b[K[1] stopped\n(gdb) b");
        assert_eq!(screen.interject(b"news\n".into()), b"\r\x1b[Knews\n(gdb) b");
        assert_eq!(screen.select(&[1]), b"\r\x1b[K(gdb) ");
    }

    #[test]
    fn of_several_selected_ranks_one_that_has_a_prompt_shows_it() {
        let mut screen = screen(&[0, 1]);
        assert_eq!(show(&mut screen, 0, "run\r\n\x1b[?2004l\r"), "[0] run\n");
        assert_eq!(show(&mut screen, 1, "(gdb) "), "[1] (gdb) ");
        assert_eq!(show(&mut screen, 0, "(gdb) "), "");
        assert_eq!(show(&mut screen, 1, "\rx"), "\r[1] x");
    }

    #[test]
    fn a_line_that_is_long_or_last_is_not_held_back() {
        let mut screen = screen(&[0]);
        let long = "x".repeat(MAX_LINE_BYTES + 1);
        assert_eq!(show(&mut screen, 1, &long), format!("[1] {long}"));
        assert_eq!(show(&mut screen, 2, "last"), "");
        assert_eq!(show(&mut screen, 2, ""), "\n[2] last\n");
        assert!(screen.unfinished.is_empty());
    }
}
