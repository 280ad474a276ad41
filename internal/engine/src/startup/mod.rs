//! How a program becomes a rank: through a launcher, on its own, or as a thread.

mod backtrace;
mod deadlock_watcher;
mod in_process_job;
mod interfaces;
mod local;
mod panic;
mod pmi;
mod srun;
mod thread_rank;

use std::io;
use std::sync::{Arc, Once, OnceLock};

use in_process_job::InProcessJob;
pub use interfaces::{Interface, init_beside_rust};
pub use local::LocalJob;
use rankwire_device::join::{self, Joined, Welcome};
use rankwire_device::{Departure, Placement, Segment, Settings};
use rankwire_sys::process;
use srun::SrunTask;

use crate::progress::{Engine, Host};
use crate::{Comm, Error, ErrorKind, Result};

static WORLD: OnceLock<Result<Comm>> = OnceLock::new();

/// Variables that hold the number of processes that another launcher started, that launcher's name, and a second remedy.
const FOREIGN_LAUNCHERS: [(&str, &str, &str); 3] = [
    ("OMPI_COMM_WORLD_SIZE", "Open MPI's mpiexec", ""),
    ("PMI_SIZE", "another library's mpiexec", ""),
    ("SLURM_STEP_NUM_TASKS", "srun without PMI-2", ", or with `srun --mpi=pmi2`"),
];

/// Registers the exit handler that makes this process leave its job, if it has joined one and not finalized.
/// Handlers run in reverse order, so those that were registered earlier can no longer communicate.
pub fn leave_at_exit() {
    process::on_exit(|code| {
        panic::report_if_fatal(code);
        // MPI registers this handler once more, to run after the exit handlers that may still call MPI.
        if !Interface::Mpi.keeps_rank_open() {
            with_engine(|engine| {
                engine.quit((code == 0).then_some(Departure::Finished));
                // The process may be killed while it waits for the others.
                if engine.is_adopted() {
                    process::flush_c_streams();
                }
                match engine.end_adoption(code) {
                    of_job if of_job != code => process::change_exit_code(of_job),
                    _ => {}
                }
            })
        }
    });
}

/// Joins the job, and gives the communicator of all its ranks. The caller chooses when to call [`leave_at_exit`].
///
/// `single_caller` promises that only one thread calls the library, which lets a deadlock be proved.
pub fn init(single_caller: bool) -> Result<Comm> {
    let world = WORLD.get_or_init(|| {
        let failure = |message: String| Error::new(ErrorKind::Startup, message);
        let joined = join::join().map_err(|error| failure(error.to_string()))?;
        let engine = match (joined, SrunTask::of_this_process()) {
            (Some(joined), _) => start_launched(joined, single_caller, false)?,
            (None, Some(task)) => {
                start_launched(task.join().map_err(failure)?, single_caller, true)?
            }
            (None, None) => start_alone(single_caller)?,
        };
        Ok(Comm::world(engine))
    });
    let world = world.as_ref().map_err(Error::clone)?;
    world.engine().enter_from_any_thread()?.operations.check_open()?;
    world.note_lasting();
    Ok(world.clone())
}

impl Comm {
    /// As [`init`], for the Rust API: a rank of a [`LocalJob`] gets its own world, and a process leaves at exit.
    pub fn of_caller() -> Result<Self> {
        static EXIT_HANDLER: Once = Once::new();
        if let Some(world) = thread_rank::world()? {
            world.engine().enter_from_any_thread()?.operations.check_open()?;
            return Ok(world);
        }
        let world = init(false)?;
        EXIT_HANDLER.call_once(leave_at_exit);
        Ok(world)
    }

    /// Refuses the rank's calls from every thread but this one, which must be the one that joined.
    pub fn funnel(&self) -> Result<()> {
        self.engine().funnel()
    }

    pub fn is_funneled(&self) -> bool {
        self.engine().is_funneled()
    }
}

/// The job's size and this rank's node, as text, for a process that may not have joined yet.
pub fn size_and_node() -> (String, String) {
    let of_launcher = |name| std::env::var_os(join::SOCKET_VARIABLE).and(std::env::var(name).ok());
    let task = SrunTask::of_this_process();
    let node_of_task = task.as_ref().and_then(|_| std::env::var("SLURMD_NODENAME").ok());
    (
        of_launcher("RANKWIRE_SIZE")
            .unwrap_or_else(|| task.map_or(1, |task| task.size).to_string()),
        of_launcher("RANKWIRE_NODE").or(node_of_task).unwrap_or_else(process::host_name),
    )
}

fn with_engine(run: impl FnOnce(&Engine)) {
    if let Some(Ok(world)) = WORLD.get() {
        run(world.engine());
    }
}

fn start_launched(joined: Joined, single_caller: bool, is_task: bool) -> Result<Arc<Engine>> {
    let Joined { welcome, rank, memory, daemon_bell, control_socket, is_contained } = joined;
    let Welcome { shape, origin, traits, program_index, other_nodes } = welcome;
    let segment =
        Placement::of_world(origin, shape).map_err(io::Error::other).and_then(|placement| {
            other_nodes.into_iter().for_each(|node| placement.meet(&node.into()));
            let node = placement.node_of(rank);
            Segment::open(memory, placement, node).map(|segment| segment.for_process_of(rank))
        });
    let segment = segment.map_err(|error| {
        let message = format!("rank {rank} cannot map the job's shared memory: {error}");
        Error::new(ErrorKind::Startup, message)
    })?;
    panic::wrap_hook();
    backtrace::print_after_crash(rank);
    rankwire_sys::namespace::exit_on_fatal_signals();
    rankwire_sys::checkers::load_memcheck_suppressions();
    let host =
        Host::Launcher { control_socket: Arc::new(control_socket), program_index, traits, is_task };
    segment.set_daemon_bell(daemon_bell);
    let engine = Engine::start(segment, rank, host, single_caller)?;
    if is_task {
        engine.exit_with_job()?;
    } else if is_contained {
        engine.exit_with_daemon()?;
    }
    Ok(engine)
}

fn start_alone(single_caller: bool) -> Result<Arc<Engine>> {
    // Only Rankwire's own `mpiexec` sets both libraries' variables. A program that one of its ranks
    // starts outside the job runs alone.
    let [open_mpi, hydra, _] = FOREIGN_LAUNCHERS.map(|launcher| std::env::var_os(launcher.0));
    let own_variables = if open_mpi.is_some() && open_mpi == hydra { 2 } else { 0 };
    let launchers = FOREIGN_LAUNCHERS[own_variables..].iter();
    for (variable, launcher, other_way) in launchers.filter(|it| !srun::describes_shell(it.0)) {
        if let Some(size @ 2..) =
            std::env::var(variable).ok().and_then(|size| size.trim().parse::<u64>().ok())
        {
            let message = format!(
                "this program was started as one of {size} by {launcher} ({variable}={size}), which cannot connect \
                 Rankwire's ranks\n  start it with `rankwire run -n {size} PROGRAM` instead, also inside sbatch or salloc{other_way}"
            );
            return Err(Error::new(ErrorKind::Startup, message));
        }
    }
    backtrace::print_after_crash(0);
    InProcessJob::new(1, None, Settings::default(), false)?.start_rank(0, single_caller)
}
