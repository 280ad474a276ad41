//! The messages of a strict job that were sent and never received, which show only once every rank has ended.

use std::collections::BTreeMap;

use crate::{FinalReport, text};

const MAX_LINES: usize = 20;

/// Lists those messages, if the ranks' final reports show any.
pub fn never_received(final_reports: &BTreeMap<u32, FinalReport>) -> Option<String> {
    let mut missing = BTreeMap::new();
    let is_audited = |rank: &u32| final_reports.get(rank).is_some_and(|theirs| theirs.audited);
    for (&source, final_report) in final_reports {
        let known = final_report.sent_to.iter().filter(|(dest, _)| is_audited(dest));
        missing.extend(known.map(|&(dest, count)| ((source, dest), count)));
    }
    let mut settle = |pair, count| {
        missing.entry(pair).and_modify(|left: &mut u64| *left = left.saturating_sub(count));
    };
    let mut lines = Vec::new();
    for (&dest, final_report) in final_reports {
        for &(source, count) in &final_report.received_from {
            settle((source, dest), count);
        }
        for message in &final_report.unmatched {
            settle((message.source, dest), message.count);
            let label = match &message.collective {
                Some(call) => format!("of {}", call.numbered(&call.description)),
                None => format!("with tag {}", message.tag),
            };
            let detail = format!(" {label} ({})", text::bytes(message.bytes));
            lines.push((message.source, dest, message.count, text::printable(&detail)));
        }
    }
    let unseen = missing.into_iter().filter(|(_, count)| *count > 0);
    lines.extend(unseen.map(|((source, dest), count)| (source, dest, count, String::new())));
    lines.sort();
    let total = lines.iter().map(|line| line.2).reduce(u64::saturating_add)?;
    let verb = if total == 1 { "was" } else { "were" };
    let mut report = format!("{} {verb} never received", text::counted(total, "message"));
    for (source, dest, count, detail) in lines.iter().take(MAX_LINES) {
        let messages = text::counted(*count, "message");
        report += &format!("\n  rank {source} sent {messages}{detail} to rank {dest}");
    }
    if lines.len() > MAX_LINES {
        report += &format!("\n  and {} more lines like these", lines.len() - MAX_LINES);
    }
    Some(report)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::UnmatchedMessages;

    #[test]
    fn messages_that_came_too_late_to_be_seen_are_counted() {
        let seen = UnmatchedMessages {
            source: 0,
            tag: 8,
            context: 0,
            collective: None,
            count: 2,
            bytes: 16,
        };
        let after_ten_sends = |received, unmatched| {
            let sender = FinalReport { sent_to: vec![(1, 10)], ..<_>::default() };
            let received_from = vec![(0, received)];
            let receiver =
                FinalReport { audited: true, received_from, unmatched, ..<_>::default() };
            never_received(&[(0, sender), (1, receiver)].into())
        };
        assert!(after_ten_sends(10, Vec::new()).is_none());
        assert_eq!(
            after_ten_sends(7, vec![seen]).unwrap(),
            "3 messages were never received\n  \
             rank 0 sent 1 message to rank 1\n  \
             rank 0 sent 2 messages with tag 8 (16 B) to rank 1"
        );
    }
}
