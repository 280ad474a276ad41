//! Which links between a job's nodes are silent. A node that is cut off finds all its peers silent, so one node's
//! report does not say which end of a link is at fault.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use rankwire_link::SilenceLimits;

/// One node's word that another is silent.
pub struct Report {
    /// As the node had measured it.
    silence: Duration,
    arrived_at: Instant,
    /// When the user is warned, unless the report has been withdrawn.
    trusted_at: Instant,
}

impl Report {
    /// A node that the launcher could not hear until `recovered_at` may be telling of an outage that is over. So its
    /// links first get the time that they need to come back.
    pub fn new(silence: Duration, recovered_at: Option<Instant>, now: Instant) -> Report {
        let trusted_at = recovered_at.map_or(now, |at| at + SilenceLimits::MARGIN);
        Report { silence, arrived_at: now, trusted_at }
    }
}

/// By the silent node and the node that reported it.
#[derive(Default)]
pub struct SilentLinks(BTreeMap<(u32, u32), Report>);

impl SilentLinks {
    pub fn insert(&mut self, subject: u32, reporter: u32, report: Report) {
        self.0.insert((subject, reporter), report);
    }

    pub fn remove(&mut self, subject: u32, reporter: u32) {
        self.0.remove(&(subject, reporter));
    }

    /// The link has died, so its report was not out of date.
    pub fn confirm(&mut self, subject: u32, reporter: u32, now: Instant) {
        self.0.entry((subject, reporter)).and_modify(|report| report.trusted_at = now);
    }

    /// Drops the links of a dead node, which say nothing of their other ends.
    pub fn forget(&mut self, node: u32) {
        self.0.retain(|&(subject, reporter), _| subject != node && reporter != node);
    }

    pub fn contains(&self, subject: u32, reporter: u32) -> bool {
        self.0.contains_key(&(subject, reporter))
    }

    fn reports_on(&self, subject: u32) -> impl Iterator<Item = (u32, &Report)> {
        let reports = self.0.range((subject, 0)..=(subject, u32::MAX));
        reports.map(|(&(_, reporter), report)| (reporter, report))
    }

    /// Whether any node finds this one silent.
    pub fn is_reported(&self, subject: u32) -> bool {
        self.reports_on(subject).next().is_some()
    }

    /// A node whose report on `subject` is worth a warning, and the least that the silence has lasted.
    pub fn trusted_report(&self, subject: u32, now: Instant) -> Option<(u32, Duration)> {
        let (reporter, report) = self.reports_on(subject).find(|(_, it)| it.trusted_at <= now)?;
        Some((reporter, report.silence + (now - report.arrived_at)))
    }

    /// When one more report becomes worth a warning.
    pub fn deadline(&self, now: Instant) -> Option<Instant> {
        self.0.values().map(|report| report.trusted_at).filter(|&at| at > now).min()
    }

    /// How many of a node's links are silent, whichever end said so.
    pub fn count(&self, node: u32) -> usize {
        let both_ways = self.0.keys().flat_map(|&(one, other)| [(one, other), (other, one)]);
        both_ways.filter(|&(near, _)| near == node).collect::<BTreeSet<_>>().len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SILENCE: Duration = Duration::from_secs(5);

    #[test]
    fn a_cut_off_node_has_the_most_silent_links_until_it_is_forgotten() {
        let mut links = SilentLinks::default();
        for (subject, reporter) in [(0, 2), (1, 2), (2, 0)] {
            links.insert(subject, reporter, Report::new(SILENCE, None, Instant::now()));
        }
        assert_eq!([0, 1, 2].map(|node| links.count(node)), [1, 1, 2]);
        links.remove(1, 2);
        assert!(!links.is_reported(1) && links.is_reported(2));
        links.forget(2);
        assert_eq!([0, 1, 2].map(|node| links.count(node)), [0, 0, 0]);
    }

    #[test]
    fn a_report_from_a_node_that_was_just_cut_off_waits_until_its_links_could_be_back() {
        let (mut links, now) = (SilentLinks::default(), Instant::now());
        links.insert(0, 2, Report::new(SILENCE, Some(now), now));
        links.insert(2, 0, Report::new(SILENCE, None, now));
        assert_eq!([0, 2].map(|node| links.trusted_report(node, now)), [None, Some((0, SILENCE))]);
        let later = links.deadline(now).unwrap();
        assert_eq!(links.trusted_report(0, later), Some((2, SILENCE + SilenceLimits::MARGIN)));
        assert_eq!(links.deadline(later), None);
    }
}
