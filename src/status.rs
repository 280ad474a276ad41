//! `rankwire status`: the nodes, their jobs and their links, as tables or as JSON.

use std::fmt::Alignment;
use std::process::ExitCode;
use std::time::Duration;

use rankwire_daemon::cluster::NodeConfig;
use rankwire_daemon::network::LinkStatus;
use rankwire_daemon::protocol::{JobStatus, NodeStatus};
use rankwire_report::text::columns;
use serde_json::{Value, json};

use crate::cluster_client::{ClusterFile, print_results};
use crate::failure::Result;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  rankwire status --json")]
pub struct Args {
    #[command(flatten)]
    file: ClusterFile,
    /// Print one JSON object instead of tables
    #[arg(long)]
    json: bool,
}

/// Each node, and its state unless it could not be reached.
type NodeStatuses<'a> = [(&'a NodeConfig, Result<NodeStatus>)];

/// A job, and each node's part of it.
type JobParts<'a> = Vec<(&'a str, &'a JobStatus)>;

pub fn main(args: Args) -> Result<ExitCode> {
    let client = args.file.open()?;
    let survey: Vec<_> = client.cluster.nodes.iter().zip(client.statuses()).collect();
    let text = if args.json { format!("{:#}\n", as_json(&survey)) } else { as_tables(&survey) };
    let failures = survey.into_iter().filter_map(|(_, status)| status.err()).map(Err);
    print_results([Ok(text)].into_iter().chain(failures))
}

fn reached<'a>(survey: &'a NodeStatuses) -> impl Iterator<Item = &'a NodeStatus> {
    survey.iter().flat_map(|(_, status)| status)
}

/// The jobs, oldest first.
fn jobs<'a>(survey: &'a NodeStatuses) -> Vec<JobParts<'a>> {
    let mut jobs: Vec<JobParts> = Vec::new();
    let parts = reached(survey).flat_map(|node| node.jobs.iter().map(|job| (&*node.name, job)));
    for part in parts {
        match jobs.iter_mut().find(|job| job[0].1.id == part.1.id) {
            Some(job) => job.push(part),
            None => jobs.push(vec![part]),
        }
    }
    jobs.sort_by_key(|job| std::cmp::Reverse(job[0].1.age));
    jobs
}

/// The field names here are public, so they are spelt out instead of following the daemon's types.
fn as_json(survey: &NodeStatuses) -> Value {
    let link = |link: &LinkStatus| {
        json!({
            "peer": link.node, "address": link.address, "state": link.state.to_string(), "encrypted": link.encrypted,
            "bytes_sent": link.bytes_sent, "bytes_received": link.bytes_received,
            "unacknowledged_frames": link.unacknowledged_frames, "reconnects": link.reconnects,
            "lent_connections": link.loans,
        })
    };
    let node = |(node, status): &(&NodeConfig, Result<NodeStatus>)| match status {
        Ok(status) => json!({
            "name": node.name, "address": node.address.to_string(), "state": "up", "version": status.release,
            "pid": status.pid, "uptime_seconds": status.uptime.as_secs(), "slots": node.slots.unwrap_or(status.cores),
            "descriptor_limit": status.descriptor_limit, "links": status.links.iter().map(link).collect::<Value>(),
        }),
        Err(failure) => json!({
            "name": node.name, "address": node.address.to_string(), "state": "down",
            "error": failure.to_string().lines().next(),
        }),
    };
    let job = |parts: &JobParts| {
        let ranks = (parts.iter()).flat_map(|(node, part)| {
            part.ranks.iter().map(move |it| json!({ "rank": it.rank, "node": node, "pid": it.pid }))
        });
        let job = parts[0].1;
        json!({
            "id": job.id, "command": job.command, "size": job.size, "age_seconds": job.age.as_secs(),
            "ranks": ranks.collect::<Value>(),
        })
    };
    json!({ "nodes": survey.iter().map(node).collect::<Value>(), "jobs": jobs(survey).iter().map(job).collect::<Value>() })
}

fn as_tables(survey: &NodeStatuses) -> String {
    let nodes = survey.iter().map(|(node, status)| {
        let mut row = vec![node.name.clone(), node.address.to_string()];
        match status {
            Ok(status) => row.extend([
                "up".into(),
                status.release.clone(),
                status.pid.to_string(),
                clock(status.uptime),
                node.slots.unwrap_or(status.cores).to_string(),
                status.jobs.iter().map(|job| job.ranks.len()).sum::<usize>().to_string(),
            ]),
            Err(_) => row.push("down".into()),
        }
        row
    });
    let jobs = jobs(survey).into_iter().map(|parts| {
        let job = parts[0].1;
        vec![
            format!("{:.8}", job.id.to_string()),
            job.size.to_string(),
            parts.len().to_string(),
            clock(job.age),
            job.command.clone(),
        ]
    });
    let links = reached(survey).flat_map(|node| {
        let mut links: Vec<_> = node.links.iter().collect();
        links.sort_by_key(|link| &link.node);
        links.into_iter().map(|link| {
            vec![
                node.name.clone(),
                link.node.clone(),
                format!("{}{}", link.state, if link.encrypted { ", encrypted" } else { "" }),
                link.bytes_sent.to_string(),
                link.bytes_received.to_string(),
                link.unacknowledged_frames.to_string(),
                link.reconnects.to_string(),
                link.loans.to_string(),
            ]
        })
    });
    let tables = [
        table("NODE,ADDRESS,STATE,VERSION,PID,UPTIME,SLOTS,RANKS", nodes),
        table("JOB,RANKS,NODES,AGE,COMMAND", jobs),
        table("FROM,TO,LINK,BYTES OUT,BYTES IN,UNACKED,RECONNECTS,LENT", links),
    ];
    tables.into_iter().flatten().collect::<Vec<_>>().join("\n")
}

/// Aligned columns under the `headings`, which have commas between them. `None` if there is no row.
fn table(headings: &str, rows: impl Iterator<Item = Vec<String>>) -> Option<String> {
    let mut lines = vec![headings.split(',').map(String::from).collect()];
    lines.extend(rows);
    (lines.len() > 1).then(|| columns(&lines, Alignment::Left))
}

fn clock(time: Duration) -> String {
    let seconds = time.as_secs();
    format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}
