//! Messages of any length on a [`Link`], for the connections that carry a job's commands and not its frames.
//!
//! A message goes in numbered parts, and ends with the first part that is not full.

use std::collections::VecDeque;

use crate::secure::MAX_MESSAGE_BYTES;
use crate::wire::{LinkResult, LinkViolation, PART_BYTES};
use crate::{Decoded, Link, Time, WritePart};

/// One end of such a link. Its user bounds what it sends.
pub struct MessageLink {
    pub link: Link,
    /// The parts so far of a message whose end has not come.
    partial: Vec<u8>,
    arrived: VecDeque<Vec<u8>>,
}

impl Default for MessageLink {
    /// Neither end ever forgets the link and starts again, so there is only one epoch.
    fn default() -> Self {
        Self { link: Link::new(1), partial: Vec::new(), arrived: VecDeque::new() }
    }
}

impl MessageLink {
    pub fn send(&mut self, message: &[u8]) {
        let (full, rest) = message.as_chunks::<PART_BYTES>();
        full.iter().for_each(|part| self.link.queue.push_part(part));
        self.link.queue.push_part(rest);
    }

    /// Up to `limit` bytes for the connection, which must take them all or be given up. `None` if there are none.
    pub fn poll_output(&mut self, limit: usize, now: Time) -> Option<Vec<u8>> {
        let mut output = self.link.prepare(now).then(Vec::new)?;
        self.link.gather(|part| {
            let WritePart::Bytes(bytes) = part else { unreachable!("no message is in a pool") };
            output.extend_from_slice(&bytes[..bytes.len().min(limit - output.len())]);
            output.len() < limit
        });
        self.link.wrote(output.len());
        Some(output)
    }

    /// Removes the whole records from the front of `input`, and says whether there was more than a resume record.
    pub fn take_input(&mut self, input: &mut Vec<u8>, now: Time) -> LinkResult<bool> {
        let (mut rest, mut heard) = (&input[..], false);
        while let Some(record) = self.link.decode(&mut rest, now, &mut Vec::new())? {
            heard |= !matches!(record, Decoded::Resumed);
            match record {
                Decoded::Resumed | Decoded::Heartbeat => {}
                Decoded::Part(part) => self.take_part(part)?,
                Decoded::Frame(..) | Decoded::Begun(..) => return Err(LinkViolation::Misplaced),
            }
        }
        input.drain(..input.len() - rest.len());
        Ok(heard)
    }

    fn take_part(&mut self, part: &[u8]) -> LinkResult {
        // No later part is taken either, so that the rest of the message cannot pass for a new one.
        if self.partial.len() > MAX_MESSAGE_BYTES {
            return Err(LinkViolation::LongMessage);
        }
        self.partial.extend_from_slice(part);
        if part.len() < PART_BYTES {
            self.arrived.push_back(std::mem::take(&mut self.partial));
        }
        Ok(())
    }

    pub fn has_message(&self) -> bool {
        !self.arrived.is_empty()
    }

    pub fn poll_message(&mut self) -> Option<Vec<u8>> {
        self.arrived.pop_front()
    }
}
