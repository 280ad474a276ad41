//! What a device has for its host to carry.

use std::collections::VecDeque;

use crate::Header;

#[derive(Default)]
pub(super) struct DeviceOutput {
    /// What peers sent, in order, each with whether taking it reopens the bulk window.
    pub arrivals: VecDeque<(Header, bool)>,
    /// What lets the rank's sends and requests complete. These need not wait behind arrivals.
    pub completions: VecDeque<Header>,
    /// Clear-to-send and credit.
    pub frames: VecDeque<Header>,
}

impl DeviceOutput {
    #[inline]
    pub fn arrive(&mut self, event: Header) {
        self.arrivals.push_back((event, false));
    }
}
