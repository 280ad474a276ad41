//! The hints that tune collective transfers, under the keys that MPI reserves for them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Error, ErrorKind, Result};

/// The same on every rank.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Hints {
    pub buffer_bytes: usize,
    pub domain_bytes: usize,
    pub aggregators: usize,
    pub two_phase: bool,
}

impl Hints {
    pub fn new(aggregators: usize) -> Self {
        // A domain of 1 MiB is still in the processor's cache when the kernel copies it. With 16 MiB
        // or with 64 KiB, writing to the page cache is a fifth slower.
        Self { buffer_bytes: 16 << 20, domain_bytes: 1 << 20, aggregators, two_phase: true }
    }

    pub fn changed(mut self, changes: &[(String, String)]) -> Result<Self> {
        for (key, value) in changes {
            let (key, value) = (key.trim().to_ascii_lowercase(), value.trim().to_ascii_lowercase());
            let refuse = |wanted: &str| {
                let message = format!("the hint {key} must be {wanted}, not {value:?}");
                Error::new(ErrorKind::InvalidArgument, message)
            };
            let number = || match value.parse::<isize>() {
                Ok(number @ 1..) => Ok(number as usize),
                _ => Err(refuse("a whole number above zero, in digits")),
            };
            match key.as_str() {
                "cb_buffer_size" => self.buffer_bytes = number()?,
                "striping_unit" => self.domain_bytes = number()?,
                "cb_nodes" => self.aggregators = number()?,
                "collective_buffering" => {
                    self.two_phase = value.parse().map_err(|_| refuse("true or false"))?
                }
                _ => log::debug!("ignoring the file hint {key:?}"),
            }
        }
        Ok(self)
    }

    pub fn listed(self) -> BTreeMap<String, String> {
        BTreeMap::from([
            ("cb_buffer_size".into(), self.buffer_bytes.to_string()),
            ("striping_unit".into(), self.domain_bytes.to_string()),
            ("cb_nodes".into(), self.aggregators.to_string()),
            ("collective_buffering".into(), self.two_phase.to_string()),
        ])
    }

    /// The size of the buffer through which a rank that works alone passes scattered data.
    pub fn bounce_bytes(self) -> usize {
        self.domain_bytes.min(self.buffer_bytes / 2).max(1)
    }
}
