//! `rankwire why`: what each rank of a job waits for.

use std::time::Duration;

use rankwire_report::{RankState, Verdict, explain, judge, text};

use crate::cluster_client::print;
use crate::failure::{Result, failure};
use crate::insight::{JobDirectory, JobFilter, JobInfo, JobInspector, Sample};
use crate::parallel::parallel_map;

const RANK_TIMEOUT: Duration = Duration::from_secs(1);
/// With more ranks at work than this, none of them stands out as the one to attach a debugger to.
const MOST_PROCESSES_NAMED: usize = 4;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  rankwire why\n  rankwire why --config cluster.toml 3f2a")]
pub struct Args {
    #[command(flatten)]
    sources: JobFilter,
}

pub fn main(args: Args) -> Result<()> {
    let mut directory = JobDirectory::open(&args.sources)?;
    let jobs = directory.jobs();
    for (node, _) in directory.nodes().into_iter().filter(|(_, answering)| !answering) {
        eprintln!("warning: node {node} does not answer");
    }
    if jobs.is_empty() {
        let failure = failure!("no job is running");
        let hint = "for jobs launched from another machine, pass the cluster file with --config";
        return Err(if directory.nodes().is_empty() { failure.hint(hint) } else { failure });
    }
    print(&(parallel_map(jobs, describe_job).join("\n\n") + "\n"))
}

fn describe_job(target: JobInfo) -> String {
    let mut inspector = JobInspector::new(target);
    let mut sample = inspector.sample(RANK_TIMEOUT);
    let mut verdict = Verdict::Undecided;
    if sample.snapshot.is_still() {
        let first = std::mem::replace(&mut sample, inspector.sample(RANK_TIMEOUT));
        verdict = judge(&first.snapshot, &sample.snapshot);
    }
    let target = &inspector.target;
    let mut lines = vec![target.headline(), explain(&sample.snapshot, &target.shape.settings)];
    lines.extend(processes(target, &sample));
    let conclusion = match verdict {
        Verdict::Deadlock => "\n  deadlock: no rank can ever continue",
        Verdict::Stalled => "\n  nothing is in flight: only another thread can still send",
        Verdict::Undecided => "",
    };
    lines.join("\n") + conclusion
}

/// Where to find the few ranks that do not wait, since the others probably wait for them.
fn processes(target: &JobInfo, sample: &Sample) -> Vec<String> {
    let waits = |state: &RankState| state.report().is_some_and(|report| !report.calls.is_empty());
    let ranks = (0..).zip(sample.snapshot.ranks.iter().zip(&sample.pids));
    let line = |(rank, (state, pid)): (u32, (&RankState, &Option<u32>))| {
        let (pid, node) =
            (pid.filter(|_| !waits(state))?, text::printable(target.shape.node_name_of(rank)));
        Some(format!("  note: rank {rank} is process {pid} on node {node}"))
    };
    let lines: Vec<String> = ranks.filter_map(line).collect();
    if lines.len() <= MOST_PROCESSES_NAMED { lines } else { Vec::new() }
}
