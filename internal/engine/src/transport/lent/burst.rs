//! Whether a small message leaves at once, or is held back to share a system call with those that follow.
//!
//! A burst is a run of sends to one peer with no wait and no pause between them. Its first messages leave at once. The
//! rest leave with the rank's next round of progress, or else when the watcher's timer is due.

use std::time::{Duration, Instant};

/// A longer gap between two sends ends a burst. A system call for each message is then no great cost.
const PAUSE: Duration = Duration::from_micros(5);
/// How many messages of a burst leave at once, until the rank's bursts have shown what suits them.
const FIRST_PROMPT: u32 = 2;
/// A burst longer than this is a stream, which gains more from batching than its last messages lose. After one, only
/// the first message of a burst leaves at once.
const MOST_PROMPT: u32 = 32;

pub(super) struct Burst {
    messages: u32,
    prompt: u32,
    last_sent: Option<Instant>,
}

impl Default for Burst {
    fn default() -> Self {
        Self { messages: 0, prompt: FIRST_PROMPT, last_sent: None }
    }
}

impl Burst {
    /// Counts a message, and says whether to hold it back. `clock` is read only if that depends on it.
    #[inline]
    pub fn holds(&mut self, clock: impl FnOnce() -> Instant) -> bool {
        self.messages = self.messages.saturating_add(1);
        if self.messages <= self.prompt {
            return false;
        }
        let now = clock();
        if self.last_sent.replace(now).is_none_or(|last| now - last > PAUSE) {
            self.messages = 1;
        } else if self.messages > MOST_PROMPT {
            self.prompt = 1;
        }
        self.messages > 1
    }

    /// A system call has just sent the burst so far. The time that it took is no pause.
    #[inline]
    pub fn note_write(&mut self, clock: impl FnOnce() -> Instant) {
        if self.messages >= self.prompt {
            self.last_sent = Some(clock());
        }
    }

    /// What was held back is about to be written. If that has had to wait for computing, the next burst of this length
    /// is not held back.
    #[inline]
    pub fn end(&mut self, clock: impl FnOnce() -> Instant) {
        let messages = std::mem::take(&mut self.messages);
        if (self.prompt + 1..=MOST_PROMPT).contains(&messages)
            && self.last_sent.is_some_and(|last| clock() - last > PAUSE)
        {
            self.prompt = messages;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many of `count` messages, `gap` apart, leave at once. The rank then waits after `computing`.
    fn prompt_of(burst: &mut Burst, count: u32, gap: Duration, computing: Duration) -> usize {
        let start = Instant::now();
        let leaves = |index: &u32| {
            let clock = || start + gap * *index;
            let leaves = !burst.holds(clock);
            if leaves {
                burst.note_write(clock);
            }
            leaves
        };
        let prompt = (0..count).filter(leaves).count();
        burst.end(|| start + gap * count + computing);
        prompt
    }

    #[test]
    fn only_the_first_messages_of_a_burst_leave_at_once() {
        let mut burst = Burst::default();
        for count in [20, 20, 64] {
            assert_eq!(prompt_of(&mut burst, count, PAUSE / 10, Duration::ZERO), 2);
        }
        assert_eq!(prompt_of(&mut burst, 64, PAUSE * 2, Duration::ZERO), 64);
    }

    #[test]
    fn a_short_burst_that_ends_in_computing_is_not_held_back_again() {
        let mut burst = Burst::default();
        let prompt =
            [26, 26, 1_000, 1_000].map(|count| prompt_of(&mut burst, count, PAUSE / 10, PAUSE * 4));
        assert_eq!(prompt, [2, 26, 26, 1]);
    }
}
