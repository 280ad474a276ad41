//! `run --trace`: pulls the ranks' records from the daemons and writes them out as they come.

mod clock;
mod json;
mod timeline;

use std::collections::BTreeSet;
use std::convert::Infallible;
use std::fs::File;
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use crossbeam::channel::{self, Receiver, RecvTimeoutError, Sender};
use rankwire_daemon::inspect::{InspectQuery, InspectReply};
use rankwire_device::limits::TRACE_RING_BYTES;
use rankwire_report::text;
use rankwire_report::trace::{self, clock_nanos};
use rankwire_sys::limits::{CountedFile, spawn_thread};

use self::clock::Offset;
use self::timeline::Timeline;
use super::{JobInfo, JobInspector};
use crate::failure::{ErrorContext, Result};

/// The pause after a pull that brought little.
const PAUSE: Duration = Duration::from_millis(10);
/// How many empty pulls set the clocks before the first rank starts.
const CLOCK_ROUNDS: usize = 8;

/// A trace that is being written.
pub(super) struct Recording {
    path: PathBuf,
    stop: Sender<Infallible>,
    thread: JoinHandle<io::Result<Vec<String>>>,
}

impl Recording {
    pub fn start(path: &Path, target: &JobInfo) -> Result<Self> {
        let attempt = || format!("cannot write the trace {}", path.display());
        let file = CountedFile::new(File::create(path).context(attempt())?);
        let file = BufWriter::with_capacity(1 << 18, file);
        let mut puller = Puller {
            timeline: Ok(Timeline::new(file, target, clock_nanos()).context(attempt())?),
            nodes: vec![NodeTrace::default(); target.addresses.len()],
            inspector: JobInspector::new(target.clone()),
            cut_short: BTreeSet::new(),
        };
        for _ in 0..CLOCK_ROUNDS {
            puller.pull();
        }
        let (stop, stopped) = channel::bounded(0);
        let thread = spawn_thread("trace", move || puller.run(&stopped)).context(attempt())?;
        Ok(Self { path: path.to_owned(), stop, thread })
    }

    /// Takes what is left in the daemons, closes the file, and says what the trace lacks.
    pub fn finish(self) -> Result<Vec<String>> {
        drop(self.stop);
        let written = self.thread.join().expect("the trace's thread does not panic");
        written.context(format!("cannot write the trace {}", self.path.display()))
    }
}

#[derive(Clone, Default)]
struct NodeTrace {
    next_batch: u64,
    offset: Offset,
    answered: bool,
}

struct Puller {
    inspector: JobInspector,
    nodes: Vec<NodeTrace>,
    /// After an error the pulling goes on, so that a full disk holds up no rank.
    timeline: io::Result<Timeline<BufWriter<CountedFile>>>,
    cut_short: BTreeSet<u32>,
}

impl Puller {
    /// Returns warnings about what the trace lacks.
    fn run(mut self, stop: &Receiver<Infallible>) -> io::Result<Vec<String>> {
        loop {
            let pause = if self.pull() > TRACE_RING_BYTES / 8 { Duration::ZERO } else { PAUSE };
            if stop.recv_timeout(pause) == Err(RecvTimeoutError::Disconnected) {
                break;
            }
        }
        // The job may have ended in the moment after an outage, and there is no later chance.
        self.inspector.redial_at_once();
        // Each pull empties at least one ring of each node, and the ranks have ended.
        for _ in 0..=self.inspector.target.shape.node_of_rank.len() {
            if self.pull() == 0 {
                break;
            }
        }
        let JobInfo { shape, addresses, .. } = &self.inspector.target;
        let is_unreachable = |node: usize| {
            addresses.get(node).is_some_and(Option::is_some) && !self.nodes[node].answered
        };
        let unreachable =
            (0..).zip(&shape.node_of_rank).filter(|(_, node)| is_unreachable(**node as usize));
        self.cut_short.extend(unreachable.map(|(rank, _)| rank));
        let mut warnings = Vec::new();
        if !self.cut_short.is_empty() {
            let ranks = text::ranks(&Vec::from_iter(self.cut_short));
            warnings.push(format!("the trace of {ranks} ends early: it could not be fetched"));
        }
        if !self.timeline?.finish(clock_nanos())? {
            warnings
                .push("the trace's arrows end early: too many messages were on their way".into());
        }
        Ok(warnings)
    }

    /// Returns how many bytes of records came.
    fn pull(&mut self) -> usize {
        for node in self.inspector.follow_growth() {
            self.write(|timeline| {
                timeline.add_node(node.number, &node.name, node.ranks.iter().copied())
            });
        }
        self.nodes.resize(self.inspector.target.addresses.len(), NodeTrace::default());
        let (asked, asked_nanos) = (Instant::now(), clock_nanos());
        let query = |node: usize| Some(InspectQuery::Trace { batch: self.nodes[node].next_batch });
        let answers = self.inspector.ask(query);
        let mut pulled = 0;
        for (index, answer) in answers.into_iter().enumerate() {
            let node = &mut self.nodes[index];
            node.answered = answer.is_some();
            let Some((InspectReply::Trace { now_nanos, batch }, answered)) = answer else {
                continue;
            };
            node.next_batch += 1;
            node.offset.observe(asked_nanos, now_nanos, answered - asked);
            let offset = node.offset.clone();
            self.cut_short.extend(batch.abandoned);
            for (rank, bytes) in &batch.records {
                pulled += bytes.len();
                self.write(|timeline| {
                    trace::records(bytes).try_for_each(|record| {
                        timeline.add(*rank, offset.to_local(record.at_nanos), &record)
                    })
                });
            }
        }
        pulled
    }

    fn write(
        &mut self,
        write: impl FnOnce(&mut Timeline<BufWriter<CountedFile>>) -> io::Result<()>,
    ) {
        if let Ok(Err(error)) = self.timeline.as_mut().map(write) {
            self.timeline = Err(error);
        }
    }
}
