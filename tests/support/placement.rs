//! Runs one closure as the ranks of a job, in each of the ways that ranks can be placed.

use std::sync::Arc;

use rankwire::{Comm, ErrorKind, Result};
use rankwire_engine as engine;

use super::{DEADLINE, Program, Run, assert_mentions, raw_program};

/// Where a job's ranks run.
#[derive(Clone, Copy, Debug)]
pub enum Placement {
    /// As threads of the test process.
    Threads,
    /// As processes in this many even blocks, each with a daemon. Blocks differ by one rank where they must.
    Nodes(usize),
    /// As processes dealt to this many daemons in turn, so that a node's ranks are not consecutive.
    Dealt(usize),
}

/// A closure that can run as ranks in any placement.
pub struct Ranks {
    /// Runs the closure as this many threads.
    as_threads: Arc<dyn Fn(usize) -> Result<Vec<()>> + Send + Sync>,
    program: Program,
}

/// Defines a program whose ranks join, run `body`, and fail if it does. See [`raw_program`] for the rules.
pub fn program(body: impl Fn(Comm) -> Result<()> + Copy + Send + Sync + 'static) -> Ranks {
    Ranks { as_threads: Arc::new(move |size| rankwire::local(size, body)), program: joining(body) }
}

/// As [`program`], for a test that also needs the engine's side of the world communicator.
pub fn engine_program(body: fn(Comm, engine::Comm) -> Result<()>) -> Ranks {
    let program = joining(|world| body(world, engine::init(false)?));
    Ranks { as_threads: Arc::new(move |size| engine_local(size, body)), program }
}

/// As [`rankwire::local`], with the engine's side of the world communicator too.
pub fn engine_local<T: Send>(
    size: usize,
    body: impl Fn(Comm, engine::Comm) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    Ok(engine::LocalJob::new(size).run(|raw| Ok(body(raw.clone().into(), raw)?))?)
}

/// Runs a job of ranks that are threads.
#[track_caller]
pub fn within_deadline<T: Send + 'static>(job: impl FnOnce() -> T + Send + 'static) -> T {
    let (done, outcome) = std::sync::mpsc::channel();
    std::thread::spawn(move || done.send(job()));
    outcome.recv_timeout(DEADLINE).expect("the ranks neither panic nor hang")
}

/// Asserts that a call failed with this kind of error and all these phrases.
#[track_caller]
pub fn assert_error<T>(result: Result<T>, kind: ErrorKind, phrases: &[&str]) {
    let Err(error) = result else { panic!("the call succeeded") };
    assert_eq!(error.kind(), kind, "{error}");
    // A `main` that returns the error prints its `Debug` form.
    for text in [error.to_string(), format!("{error:?}")] {
        assert_mentions(&text, phrases);
    }
}

/// Asserts that a call failed because this rank is lost, and says so.
#[track_caller]
pub fn assert_lost<T>(result: Result<T>, rank: usize) {
    let result = result.map(drop);
    assert_error(result.clone(), ErrorKind::RankLost, &[&format!("rank {rank}")]);
    assert_eq!(result.unwrap_err().world_rank(), Some(rank));
}

fn joining(body: impl FnOnce(Comm) -> Result<()>) -> Program {
    raw_program(|| {
        if let Err(error) = rankwire::init().and_then(body) {
            eprintln!("Error: {error:?}");
            std::process::exit(1);
        }
    })
}

impl Ranks {
    /// Asserts that a job of `size` ranks succeeds.
    #[track_caller]
    pub fn passes(&self, size: usize, placement: Placement) {
        let (nodes, mapping) = match placement {
            Placement::Threads => return self.passes_as_threads(size),
            Placement::Nodes(nodes) => (nodes, "slot"),
            Placement::Dealt(nodes) => (nodes, "node"),
        };
        let nodes = nodes.min(size);
        let flags = format!("-n {size} --local-nodes {nodes} --map-by {mapping}");
        let finished = self.run(&flags).finish();
        assert!(finished.code == 0, "{size} ranks failed in {placement:?} with {finished:?}");
    }

    /// Asserts that it succeeds as threads, on one node, on a node a rank, and mixed over two nodes.
    #[track_caller]
    pub fn passes_everywhere(&self, size: usize) {
        self.passes(size, Placement::Threads);
        self.passes(size, Placement::Nodes(1));
        if size > 1 {
            self.passes(size, Placement::Nodes(size));
        }
        if size > 2 {
            self.passes(size, Placement::Dealt(2));
        }
    }

    #[track_caller]
    fn passes_as_threads(&self, size: usize) {
        let as_threads = self.as_threads.clone();
        if let Err(error) = within_deadline(move || as_threads(size)) {
            panic!("{size} ranks failed as threads: {error}");
        }
    }
}

impl std::ops::Deref for Ranks {
    type Target = Program;

    fn deref(&self) -> &Program {
        &self.program
    }
}
