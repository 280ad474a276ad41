//! The hints that tune transfers, under the keys that MPI reserves for them and those that ROMIO has made common.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Direction;
use crate::{Error, ErrorKind, Result};

/// Whether to use an optimisation, in ROMIO's words.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) enum Switch {
    Automatic,
    Enable,
    Disable,
}

impl Switch {
    pub fn decide(self, would_pay: bool) -> bool {
        match self {
            Self::Automatic => would_pay,
            Self::Enable => true,
            Self::Disable => false,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Automatic => "automatic",
            Self::Enable => "enable",
            Self::Disable => "disable",
        }
    }

    /// ROMIO ignores any other value, so programs that run with it may well pass one.
    fn set(&mut self, key: &str, value: &str) {
        match [Self::Automatic, Self::Enable, Self::Disable]
            .into_iter()
            .find(|it| it.name() == value)
        {
            Some(switch) => *self = switch,
            None => log::warn!(
                "ignoring the hint {key}: it must be enable, disable or automatic, not {value:?}"
            ),
        }
    }
}

/// The same on every rank.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Hints {
    pub buffer_bytes: usize,
    pub domain_bytes: usize,
    pub aggregators: usize,
    two_phase: bool,
    read_pooling: Switch,
    write_pooling: Switch,
    pub read_sieving: Switch,
}

impl Hints {
    pub fn new(aggregators: usize) -> Self {
        // A domain of 1 MiB is still in the processor's cache when the kernel copies it. With 16 MiB
        // or with 64 KiB, writing to the page cache is a fifth slower.
        Self {
            buffer_bytes: 16 << 20,
            domain_bytes: 1 << 20,
            aggregators,
            two_phase: true,
            read_pooling: Switch::Automatic,
            write_pooling: Switch::Automatic,
            read_sieving: Switch::Automatic,
        }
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
                "romio_cb_read" => self.read_pooling.set(&key, &value),
                "romio_cb_write" => self.write_pooling.set(&key, &value),
                "romio_ds_read" => self.read_sieving.set(&key, &value),
                _ => log::debug!("ignoring the file hint {key:?}"),
            }
        }
        Ok(self)
    }

    pub fn listed(self, involves_nfs: bool) -> BTreeMap<String, String> {
        BTreeMap::from([
            ("cb_buffer_size".into(), self.buffer_bytes.to_string()),
            ("striping_unit".into(), self.domain_bytes.to_string()),
            ("cb_nodes".into(), self.aggregators.to_string()),
            ("collective_buffering".into(), self.two_phase.to_string()),
            ("romio_cb_read".into(), self.read_pooling.name().into()),
            ("romio_cb_write".into(), self.write_pooling.name().into()),
            ("romio_ds_read".into(), self.read_sieving.name().into()),
            ("romio_ds_write".into(), Switch::Disable.name().into()),
            ("romio_filesystem_type".into(), if involves_nfs { "NFS" } else { "UFS" }.into()),
        ])
    }

    /// Whether a collective transfer goes through aggregators.
    pub fn pooling(self, direction: Direction) -> Switch {
        match direction {
            _ if !self.two_phase => Switch::Disable,
            Direction::Read => self.read_pooling,
            Direction::Write => self.write_pooling,
        }
    }

    /// The size of the buffer through which a rank that works alone passes scattered data.
    pub fn bounce_bytes(self) -> usize {
        self.domain_bytes.min(self.buffer_bytes / 2).max(1)
    }
}
