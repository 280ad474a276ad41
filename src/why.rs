//! `rankwire why`: what each rank of a job waits for.

use std::process::ExitCode;
use std::time::Duration;

use rankwire_report::{RankState, Verdict, explain, judge, text};

use crate::failure::{Failure, Result};
use crate::fleet::print;
use crate::insight::{Directory, Probe, Sample, Sources, Target};
use crate::parallel::side_by_side;

const RANK_PATIENCE: Duration = Duration::from_secs(1);
/// With more ranks at work than this, none of them stands out as the one to attach a debugger to.
const MOST_PROCESSES_NAMED: usize = 4;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  rankwire why\n  rankwire why --config cluster.toml 3f2a")]
pub struct Args {
    #[command(flatten)]
    sources: Sources,
}

pub fn main(args: Args) -> Result<ExitCode> {
    let mut directory = Directory::open(&args.sources)?;
    let jobs = directory.jobs();
    for (node, _) in directory.nodes().into_iter().filter(|(_, answering)| !answering) {
        eprintln!("warning: node {node} does not answer");
    }
    if jobs.is_empty() {
        let failure = Failure::new("no job is running");
        return Err(match directory.nodes().is_empty() {
            true => failure.hint(
                "for jobs launched from another machine, pass the cluster file with --config",
            ),
            false => failure,
        });
    }
    print(&(side_by_side(jobs, account).join("\n\n") + "\n"))?;
    Ok(ExitCode::SUCCESS)
}

fn account(target: Target) -> String {
    let mut probe = Probe::new(target);
    let mut sample = probe.sample(RANK_PATIENCE);
    let mut verdict = Verdict::Undecided;
    if sample.sweep.is_still() {
        let first = std::mem::replace(&mut sample, probe.sample(RANK_PATIENCE));
        verdict = judge(&first.sweep, &sample.sweep);
    }
    let target = &probe.target;
    let mut lines = vec![target.headline(), explain(&sample.sweep, &target.shape.settings)];
    lines.extend(processes(target, &sample));
    lines.extend(match verdict {
        Verdict::Deadlock => Some("  deadlock: no rank can ever continue".to_owned()),
        Verdict::Stalled => {
            Some("  nothing is in flight: only another thread can still send".into())
        }
        Verdict::Undecided => None,
    });
    lines.join("\n")
}

/// Where to find the few ranks that do not wait, since the others probably wait for them.
fn processes(target: &Target, sample: &Sample) -> Vec<String> {
    let waits = |state: &RankState| state.report().is_some_and(|report| !report.calls.is_empty());
    let ranks = (0..).zip(sample.sweep.ranks.iter().zip(&sample.pids));
    let line = |(rank, (state, pid)): (u32, (&RankState, &Option<u32>))| {
        let (pid, node) = (pid.filter(|_| !waits(state))?, text::printable(target.node_of(rank)));
        Some(format!("  note: rank {rank} is process {pid} on node {node}"))
    };
    let lines: Vec<String> = ranks.filter_map(line).collect();
    if lines.len() <= MOST_PROCESSES_NAMED { lines } else { Vec::new() }
}
