//! The hosts of a job, and the options that settle the node of each rank beforehand.

use std::ffi::OsString;
use std::path::PathBuf;

use rankwire_daemon::cluster::ListedHost;
use rankwire_daemon::process::Unit;
use rankwire_device::limits::{MAX_LOCAL_RANKS, MAX_RANKS};

use super::command_line::CommandLine;
use super::mapping::Policy;
use super::parse::apply_form;
use super::rank_file::{self, HostName};
use super::values::refusal;
use crate::failure::{Result, bail};
use crate::remote::{choose_hosts, listen_addresses};
use crate::run::binding::CpuBinding;
use crate::run::{ProgramArgs, placement};

/// What `-host` and `-hostfile` say.
#[derive(Default)]
pub struct HostChoice {
    words: Vec<String>,
    pub file: Option<PathBuf>,
}

impl HostChoice {
    pub fn is_empty(&self) -> bool {
        self.words.is_empty() && self.file.is_none()
    }

    fn read(&self) -> Result<Vec<ListedHost>> {
        Ok(choose_hosts(&self.words, self.file.as_ref())?.unwrap_or_default())
    }
}

pub fn add(request: &mut CommandLine, value: &str) -> Result<()> {
    request.section.hosts.words.push(value.into());
    Ok(())
}

/// Hydra's way to start processes on other hosts, or to learn which hosts a job has.
pub fn launcher(request: &mut CommandLine, value: &str) -> Result<()> {
    let instead = match value.to_ascii_lowercase().as_str() {
        // A scheduler is used wherever it has made an allocation.
        "slurm" | "pbs" | "sge" | "lsf" | "user" => return Ok(()),
        "ssh" => {
            request.parameters.prefer_ssh();
            return Ok(());
        }
        "rsh" => return apply_form(request, "--ssh {}", "rsh"),
        "fork" => {
            request.extras.simulates_hosts = true;
            return Ok(());
        }
        "manual" | "persist" => {
            "start one command a node with --join, or standing daemons with `rankwire up`"
        }
        _ => "pass the scheduler's hosts with --hostfile, as in --hostfile $COBALT_NODEFILE",
    };
    Err(refusal(instead))
}

/// Hydra's list of each rank's node, by the nodes' indices.
pub fn rank_map(request: &mut CommandLine, value: &str) -> Result<()> {
    let nodes: Option<Vec<u32>> = value.split(',').map(|node| node.trim().parse().ok()).collect();
    if nodes.as_ref().is_none_or(|nodes| nodes.len() > MAX_RANKS) {
        bail!("write the index of each rank's node, as in 0,1,1,0, for at most {MAX_RANKS} ranks");
    }
    request.extras.node_of_rank = nodes;
    Ok(())
}

/// Hands `run` the job's hosts, and gives each of several programs its number of ranks.
pub fn place_ranks(request: &mut CommandLine, programs: &mut [ProgramArgs]) -> Result<()> {
    // The first line of a file may name the whole job's hosts, as the start of a command line does.
    if let [first, others @ ..] = &mut request.sections[..]
        && request.hosts.is_empty()
        && others.iter().all(|other| other.hosts.is_empty())
    {
        request.hosts = std::mem::take(&mut first.hosts);
    }
    if request.hosts.is_empty() {
        request.hosts.file = request.default_hostfile.take();
    }
    let has_own_hosts = request.sections.iter().any(|section| !section.hosts.is_empty());
    let has_file = matches!(request.mapping.policy, Some(Policy::RankFile | Policy::Sequential));
    let has_rank_map = request.extras.node_of_rank.is_some();
    let ways = [has_own_hosts, has_file, has_rank_map, request.extras.skips_launch_node];
    if ways.into_iter().filter(|&given| given).count() > 1 {
        bail!(
            "a program's own hosts, a rank file, -rankmap and -nolocal each settle where ranks run; give only one"
        );
    }
    if has_own_hosts {
        return place_programs(request, programs);
    }
    // As in Hydra. Where ranks are counted by the node, one rank is surely not what was meant.
    let counts_by_node = request.mapping.ranks_per_node.is_some()
        || matches!(request.mapping.policy, Some(Policy::RanksPerUnit(..)));
    if programs.len() > 1 && !counts_by_node {
        programs.iter_mut().for_each(|program| program.ranks = program.ranks.or(Some(1)));
    }
    if has_file {
        return place_by_file(request, programs);
    }
    pass_on_hosts(request);
    Ok(())
}

fn pass_on_hosts(request: &mut CommandLine) {
    let HostChoice { words, file } = std::mem::take(&mut request.hosts);
    request.run_words.extend(words.iter().map(|word| format!("--host={word}").into()));
    let file = file.map(|file| OsString::from_iter(["--hostfile=".as_ref(), file.as_os_str()]));
    request.run_words.extend(file);
}

/// Places each program on its own hosts, in the slots that the earlier programs left free.
fn place_programs(request: &mut CommandLine, programs: &mut [ProgramArgs]) -> Result<()> {
    if matches!(request.mapping.policy, Some(Policy::RanksPerUnit(_, unit)) if unit != Unit::Machine)
    {
        bail!(
            "where programs have their own hosts, ppr can count only by the node; give each its -n"
        );
    }
    let own: Vec<Vec<ListedHost>> =
        request.sections.iter().map(|section| section.hosts.read()).collect::<Result<_>>()?;
    let mut shared = request.hosts.read()?;
    let mut placed = PlacedRanks::default();
    if shared.is_empty() {
        own.iter().flatten().for_each(|host| _ = placed.index_of(host));
        shared = placed.hosts.clone();
    }
    for (program, own) in programs.iter_mut().zip(&own) {
        let hosts = if own.is_empty() { &shared } else { own };
        let slots = |host: &ListedHost| {
            request.mapping.slots_of_every_node().or(host.entry.slots).unwrap_or(1)
        };
        let all: Vec<u32> = hosts.iter().map(slots).collect();
        let nodes: Vec<u32> = hosts.iter().map(|host| placed.index_of(host)).collect();
        let left = |(all, &node): (&u32, &u32)| all.saturating_sub(placed.counts[node as usize]);
        let free: Vec<u32> = all.iter().zip(&nodes).map(left).collect();
        let ranks = *program.ranks.get_or_insert(all.iter().sum());
        let room = if free.iter().sum::<u32>() >= ranks { &free } else { &all };
        for index in placement::place(Some(ranks), room, request.mapping.across_nodes())? {
            placed.push(nodes[index as usize])?;
        }
    }
    placed.pass_to_run(request);
    Ok(())
}

fn place_by_file(request: &mut CommandLine, programs: &[ProgramArgs]) -> Result<()> {
    let is_sequential = request.mapping.policy == Some(Policy::Sequential);
    let host_file = || request.hosts.file.take_if(|_| is_sequential);
    let Some(path) = request.mapping.file.clone().or_else(host_file) else {
        bail!("--map-by needs the file, as in --map-by rankfile:file=ranks.txt");
    };
    let lines =
        if is_sequential { rank_file::read_sequential(&path)? } else { rank_file::read(&path)? };
    let size: usize =
        programs.iter().filter_map(|program| program.ranks).map(|ranks| ranks as usize).sum();
    if size > lines.len() {
        bail!("the job has {size} ranks, but {} places only {}", path.display(), lines.len());
    }
    if !is_sequential {
        request.extras.binding =
            Some(CpuBinding::Cores(lines.iter().map(|line| line.cores.clone()).collect()));
    }
    let indices = lines.iter().map(|line| match line.host {
        HostName::Relative(index) => Some(index),
        HostName::Absolute(_) => None,
    });
    // Indices alone may also mean the nodes of a cluster file or an allocation, which only `run` knows.
    if let Some(indices) = indices.collect() {
        request.extras.node_of_rank = Some(indices);
        pass_on_hosts(request);
        return Ok(());
    }
    let (listed, mut placed) = (request.hosts.read()?, PlacedRanks::default());
    listed.iter().for_each(|host| _ = placed.index_of(host));
    for line in &lines {
        let node = match &line.host {
            HostName::Absolute(host) => placed.index_of(host),
            HostName::Relative(index) if (*index as usize) < listed.len() => *index,
            HostName::Relative(index) => bail!(
                "{} has both names and +n{index}, so --host or --hostfile must list that many hosts",
                path.display()
            ),
        };
        placed.push(node)?;
    }
    placed.pass_to_run(request);
    Ok(())
}

/// The ranks that have a node so far.
#[derive(Default)]
struct PlacedRanks {
    hosts: Vec<ListedHost>,
    /// How many ranks each of `hosts` has.
    counts: Vec<u32>,
    node_of_rank: Vec<u32>,
}

impl PlacedRanks {
    fn index_of(&mut self, host: &ListedHost) -> u32 {
        let known = self.hosts.iter().position(|known| known.entry.name == host.entry.name);
        let index = known.unwrap_or_else(|| {
            self.hosts.push(host.clone());
            self.counts.push(0);
            self.hosts.len() - 1
        });
        let listen_at = &mut self.hosts[index].listen_at;
        *listen_at = listen_at.take().or_else(|| host.listen_at.clone());
        index as u32
    }

    fn push(&mut self, node: u32) -> Result<()> {
        if self.node_of_rank.len() == MAX_RANKS {
            bail!("the job is over the limit of {MAX_RANKS} ranks");
        }
        self.counts[node as usize] += 1;
        self.node_of_rank.push(node);
        Ok(())
    }

    fn pass_to_run(self, request: &mut CommandLine) {
        let word = |(ListedHost { entry, spelling: name, .. }, &count): (&ListedHost, &u32)| {
            let user = entry.user.as_ref().map_or(String::new(), |user| format!("{user}@"));
            let name = if name.contains(':') { &format!("[{name}]") } else { name };
            format!("{user}{name}:{}", count.clamp(1, MAX_LOCAL_RANKS as u32))
        };
        let words: Vec<String> = self.hosts.iter().zip(&self.counts).map(word).collect();
        request.run_words.push(format!("--host={}", words.join(",")).into());
        request.extras.node_of_rank = Some(self.node_of_rank);
        request.listen_at = listen_addresses(&self.hosts);
    }
}
