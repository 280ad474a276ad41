//! `rankwire run`: starts a job, and stays with it until it ends.
//!
//! A launch has two phases. Every node first prepares the job, and only then does any start a rank, so no message
//! reaches a node that does not know its job.

mod args;
pub mod binding;
mod cargo;
mod dial;
mod embedded;
mod exit;
pub mod extras;
mod growth;
mod input;
mod job;
mod launch;
mod libraries;
mod linkage;
pub mod output;
pub mod placement;
mod programs;
mod reports;
mod site;
mod slots;
mod terminal;
mod wrappers;

use std::process::ExitCode;

use rankwire_daemon::cluster::NodeConfig;
use rankwire_daemon::process::raise_descriptor_limit;
use rankwire_daemon::protocol::{Adopted, InputReaders, ProgramSpec, join_socket_name};
use rankwire_device::tasks::{self, Answer};
use rankwire_device::{JobShape, Settings, WorldOrigin};
use rankwire_link::ClusterKey;
use uuid::Uuid;

use self::args::FaultTolerance;
pub use self::args::{Args, COLON_HINT, MapBy, ProgramArgs, long_option, respell};
pub use self::extras::Adoption;
use self::job::Launcher;
use self::launch::{NodeCpus, WorldLaunch};
use self::site::{RunningDaemons, Site};
use self::slots::ReachedNode;
use self::wrappers::WrappedRanks;
use crate::cluster_client::print;
use crate::failure::{Result, bail};
use crate::remote::LaunchRole;

pub fn main(args: Args) -> Result<ExitCode> {
    let programs = args.programs().unwrap_or_else(|error| error.exit());
    start(args, programs)
}

/// Runs `programs` as one job. Of `args`, only what holds for the whole job counts.
pub fn start(mut args: Args, mut programs: Vec<ProgramArgs>) -> Result<ExitCode> {
    let size = programs::requested_size(&programs)?;
    let site = Site::choose(&mut args, size)?;
    if args.dry_run {
        return print_placement(&site, &args, size);
    }
    if args.wrap.has_debugger() {
        for program in &mut programs {
            program.build.profile.get_or_insert_with(|| "dev".into());
        }
    }
    let prepare = |program| args.preparation().prepare(program, "".as_ref());
    let specs = programs.iter().map(prepare).collect::<Result<_>>()?;
    let mut daemons = match site.open(&args, size)? {
        LaunchRole::Leader(daemons) => daemons,
        LaunchRole::Follower(code) => return Ok(code.into()),
    };
    // Not earlier: the daemons inherit this process's limit, and give that limit to the ranks.
    raise_descriptor_limit();
    let code = launch(&args, size, specs, &programs[0], &mut daemons)?;
    daemons.finish(code);
    Ok(code.into())
}

/// Sees a job to its end whose ranks `srun` has started, and whose daemons those have started.
pub fn watch_tasks(mut args: Args, key: ClusterKey, nodes: Vec<NodeConfig>) -> Result<ExitCode> {
    args.extras.is_under_scheduler = true;
    let spec = args.preparation().prepare(&args.first, "".as_ref())?;
    let mut daemons = RunningDaemons::of_tasks(&args, key, nodes)?;
    raise_descriptor_limit();
    Ok(launch(&args, None, vec![spec], &args.first, &mut daemons)?.into())
}

fn print_placement(site: &Site, args: &Args, size: Option<u32>) -> Result<ExitCode> {
    let (names, node_of_rank) = site.preview(args, size)?;
    let line = |(rank, &node): (usize, &u32)| format!("{rank} {}\n", names[node as usize]);
    print(&node_of_rank.iter().enumerate().map(line).collect::<String>())?;
    Ok(ExitCode::SUCCESS)
}

/// Runs the job on daemons that are up, and gives its exit code.
fn launch(
    args: &Args,
    size: Option<u32>,
    mut programs: Vec<ProgramSpec>,
    first_program: &ProgramArgs,
    daemons: &mut RunningDaemons,
) -> Result<u8> {
    let (node_of_rank, mut nodes) = daemons.reach(args, size)?;
    let last = node_of_rank.len() as u32 - 1;
    if let InputReaders::One(rank) = args.extras.readers
        && rank > last
    {
        bail!("standard input cannot go to rank {rank}: the job's last rank is {last}");
    }
    if let Some(rank) = args.require.iter().map(|ranks| *ranks.end()).find(|&rank| rank > last) {
        bail!("--require names rank {rank}, but the job's last rank is {last}");
    }
    let wrapped = WrappedRanks::new(args, last)?;
    let cpus = binding::cpus_by_node(args, &node_of_rank, &mut nodes)?;
    reports::print(args, &node_of_rank, &mut nodes, &cpus)?;
    let cpus_of =
        |(of_ranks, node): (_, &ReachedNode)| NodeCpus { of_ranks, of_job: node.known_cpus() };
    let cpus = Vec::from_iter(cpus.into_iter().zip(&nodes).map(cpus_of));
    let site = daemons.growth_site(args, &nodes, node_of_rank.len() as u32, first_program);
    let reached: Vec<_> = nodes.into_iter().map(|node| node.daemon).collect();
    if let [only] = &mut programs[..] {
        only.ranks = node_of_rank.len() as u32;
    }
    let tuning = daemons.tuning;
    let settings = Settings {
        eager_limit: tuning.eager_limit,
        unmatched_budget: tuning.unmatched_budget,
        lent_connections: tuning.lent_connections,
        strict: args.strict,
        keep_going: args.keeps_going(),
        ulfm: args.with_ft == Some(FaultTolerance::Ulfm),
        trace: args.monitor.trace.is_some(),
    };
    let node_names = reached.iter().map(|daemon| daemon.contact.identity.name.clone()).collect();
    let adoption = args.extras.adoption;
    let id = adoption.map_or_else(Uuid::new_v4, |adoption| adoption.job);
    let shape = JobShape { id, node_of_rank, node_names, settings };
    let launch = WorldLaunch {
        shape: &shape,
        origin: WorldOrigin::of_launch(id),
        traits: site.terms.traits.clone(),
        programs: &programs,
        cpus: &cpus,
        readers: wrapped.readers,
        wrappers: &wrapped.wrappers,
        adopted: adoption.map(|adoption| adoption.ranks),
    };
    let connections = launch.send(&site.terms, reached)?;
    let (adopted, socket) =
        (launch.adopted, join_socket_name(connections[0].0.identity.incarnation));

    let mut job = Launcher::new(args, shape, programs, tuning, connections, site, wrapped)?;
    // Standard input is a socket, at whose other end rank 0 waits to hear what it can join.
    match adopted {
        Some(Adopted::Program { .. }) => {
            rustix::io::write(std::io::stdin(), format!("{socket}\n").as_bytes())?;
        }
        Some(Adopted::Tasks) => tasks::send(std::io::stdin(), &Answer::Ok(id))?,
        None => {}
    }
    job.run()?;
    job.finish_monitoring();
    if args.extras.watches_tasks() {
        // Slurm kills this process once the tasks have gone, so its last words come first.
        let code = job.conclude()?;
        job.end_tasks(code)?;
        job.release();
        return Ok(code);
    }
    let failed = job.release();
    daemons.embedded.kill_failed(&failed);
    Ok(job.conclude()?)
}
