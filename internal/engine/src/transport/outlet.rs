//! The writing end of a ring, with the records that found it full.

use std::collections::VecDeque;

use rankwire_device::{Header, RingWriter};

pub(super) struct Outlet {
    pub ring: RingWriter,
    /// These have no payload. Credit bounds their number.
    waiting: VecDeque<Header>,
}

impl Outlet {
    pub fn new(ring: RingWriter) -> Self {
        Self { ring, waiting: VecDeque::new() }
    }

    /// Writes a record that has no payload, now or in a later [`Outlet::flush`].
    pub fn send(&mut self, record: Header) {
        self.waiting.push_back(record);
        self.flush();
    }

    #[inline(always)]
    pub fn is_backed_up(&self) -> bool {
        !self.waiting.is_empty()
    }

    /// Writes the records that there is room for, and says whether there was any.
    pub fn flush(&mut self) -> bool {
        let mut urgency = None;
        while let Some(record) = self.waiting.pop_front_if(|record| self.ring.push(record, &[])) {
            urgency = urgency.max(Some(record.urgency()));
        }
        urgency.map(|urgency| self.ring.notify(urgency)).is_some()
    }

    pub fn clear(&mut self) {
        self.waiting.clear();
    }
}
