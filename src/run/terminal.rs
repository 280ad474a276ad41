//! The launcher's terminal while wrapped ranks have it: its modes, and the keys that are meant for the launcher.

use std::io;

use rankwire_daemon::protocol::TerminalSize;
use rustix::termios::{OptionalActions, Termios, tcgetattr, tcgetwinsize, tcsetattr};

use super::input::is_in_background;

/// Ctrl-], as in telnet. Neither gdb nor a shell has much use for it.
const ESCAPE_KEY: u8 = 0x1d;

pub fn size() -> TerminalSize {
    let size = tcgetwinsize(io::stdin());
    size.map(|size| TerminalSize { rows: size.ws_row, columns: size.ws_col }).unwrap_or_default()
}

/// While it lives, every key arrives as it is typed, with no echo and no signal. The ranks' terminals see to those.
pub struct RawMode {
    before: Termios,
}

impl RawMode {
    /// `None` if the launcher is in the background, where the terminal is another program's.
    pub fn enter() -> Option<RawMode> {
        let mode = RawMode { before: tcgetattr(io::stdin()).ok()? };
        mode.apply().then_some(mode)
    }

    /// Sets the modes, as is needed again after a shell has had the terminal. Says whether it could.
    pub fn apply(&self) -> bool {
        let mut raw = self.before.clone();
        raw.make_raw();
        // The other ranks' lines, and those of a `tee` behind the launcher, still need their carriage returns.
        raw.output_modes = self.before.output_modes;
        set_modes(&raw)
    }
}

impl Drop for RawMode {
    fn drop(&mut self) {
        set_modes(&self.before);
    }
}

fn set_modes(modes: &Termios) -> bool {
    !is_in_background(&io::stdin()) && tcsetattr(io::stdin(), OptionalActions::Now, modes).is_ok()
}

/// What the user has typed.
#[derive(Debug, PartialEq, Eq)]
pub enum Typed {
    /// Keys for the selected ranks.
    Keys(Vec<u8>),
    Select(u32),
    SelectNext,
    SelectAll,
    Quit,
    /// An escape that means nothing.
    Unknown,
}

/// Picks out the escapes, which may arrive in any number of pieces.
#[derive(Default)]
pub enum KeyParser {
    #[default]
    Plain,
    Escaped,
    /// Within the digits of a rank.
    Number(u32),
}

impl KeyParser {
    pub fn parse(&mut self, piece: &[u8]) -> Vec<Typed> {
        let mut typed = Vec::new();
        for &key in piece {
            match (typed.last_mut(), self.take(key)) {
                (Some(Typed::Keys(earlier)), Some(Typed::Keys(keys))) => earlier.extend(keys),
                (_, next) => typed.extend(next),
            }
        }
        typed
    }

    fn take(&mut self, key: u8) -> Option<Typed> {
        let digit = u32::from(key.wrapping_sub(b'0'));
        match (std::mem::take(self), key) {
            (Self::Plain, ESCAPE_KEY) => *self = Self::Escaped,
            (Self::Escaped, b'0'..=b'9') => *self = Self::Number(digit),
            (Self::Number(rank), b'0'..=b'9') => {
                *self = Self::Number(rank.saturating_mul(10).saturating_add(digit))
            }
            (Self::Plain, _) | (Self::Escaped, ESCAPE_KEY) => return Some(Typed::Keys(vec![key])),
            (Self::Number(rank), b'\r' | b'\n') => return Some(Typed::Select(rank)),
            (Self::Escaped, b'n') => return Some(Typed::SelectNext),
            (Self::Escaped, b'a') => return Some(Typed::SelectAll),
            (Self::Escaped, b'q') => return Some(Typed::Quit),
            _ => return Some(Typed::Unknown),
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::Typed::*;
    use super::*;

    #[test]
    fn escapes_are_picked_out_wherever_the_input_is_cut() {
        let input = b"r\x1d12\r\x1d\x1d\x1dn\x03\x1da\x1d7x\x1dq";
        for cut in 0..input.len() {
            let mut parser = KeyParser::default();
            let mut typed = parser.parse(&input[..cut]);
            typed.extend(parser.parse(&input[cut..]));
            let key = |key| Keys(vec![key]);
            assert_eq!(
                typed,
                [key(b'r'), Select(12), key(0x1d), SelectNext, key(3), SelectAll, Unknown, Quit]
            );
        }
    }
}
