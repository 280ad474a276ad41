//! The ranks' final reports, and the mistakes that show only once all of them have arrived.

use std::collections::BTreeMap;

use rankwire_engine::{Ledger, audit};
use rankwire_report::{FinalReport, Totals, never_received};

use crate::failure::Failure;

#[derive(Default)]
pub(super) struct FinalReports(BTreeMap<u32, FinalReport>);

impl FinalReports {
    pub fn add(&mut self, rank: u32, final_report: FinalReport) {
        self.0.insert(rank, final_report);
    }

    pub fn totals(&self, rank: u32) -> Option<&Totals> {
        Some(&self.0.get(&rank)?.totals)
    }

    /// A disagreement that no call could see, such as two roots of a last broadcast.
    pub fn collective_mismatch(&self) -> Option<Failure> {
        let decode = |final_report: &FinalReport| {
            postcard::from_bytes::<Vec<Ledger>>(&final_report.ledgers).ok()
        };
        let ledgers: Vec<Ledger> = self.0.values().filter_map(decode).flatten().collect();
        audit(&ledgers).map(Failure::from)
    }

    /// The messages of a strict job that were sent and never received.
    pub fn never_received(&self) -> Option<Failure> {
        never_received(&self.0).map(Failure::new)
    }
}
