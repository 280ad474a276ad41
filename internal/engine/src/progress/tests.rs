use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use rankwire_device::{Departure, Envelope, JobShape, Segment, Settings};

use super::*;
use crate::call::Call;
use crate::error::ErrorKind;

struct Alone;

impl Supervisor for Alone {
    fn is_threads(&self) -> bool {
        true
    }
    fn announce_departure(&self, _: u32, _: Departure) {}
    fn abort(&self, _: u32, _: i32, _: Option<String>) {}
}

/// A job of one rank, with no helper and nobody to read its trace.
fn engine(trace: bool) -> Engine {
    let settings = Settings { trace, ..Settings::default() };
    let node_names = vec!["a".to_owned()];
    let shape = JobShape { id: uuid::Uuid::nil(), node_of_rank: vec![0], node_names, settings };
    Engine::new(Segment::create(&shape, 0).unwrap(), 0, Host::Process(Arc::new(Alone)), true)
}

/// Receives a message from the rank itself, and panics at its second step.
struct Faulty(u32);

impl Task for Faulty {
    fn advance(&mut self, port: &mut TaskPort<'_>) -> Step {
        self.0 += 1;
        assert!(self.0 < 2, "a fault in the library");
        port.recv_vec(0, Envelope::default(), false);
        port.notify(0, Envelope::default(), Vec::new());
        Step::NeedsCaller
    }

    fn number(&self) -> Option<u32> {
        None
    }
}

#[test]
fn a_panic_under_the_lock_closes_the_engine() {
    let (blocking, polled) = (engine(false), engine(false));
    let run = || blocking.enter()?.run_task(&mut Faulty(0), Call::named("test"));
    let poll = || {
        let id = polled.enter()?.spawn_task(Box::new(Faulty(0)), 0)?;
        polled.enter()?.wait_for(id, Call::named("test"), None)
    };
    assert!(
        catch_unwind(AssertUnwindSafe(run)).is_err()
            && catch_unwind(AssertUnwindSafe(poll)).is_err()
    );
    for engine in [blocking, polled] {
        let error = engine.finalize(Call::named("test")).unwrap_err();
        assert!(error.kind() == ErrorKind::Closed && error.to_string().contains("panicked"));
    }
}

#[test]
fn a_full_trace_ring_is_not_waited_for_under_the_lock() {
    let engine = engine(true);
    let (guard, tracer) = (engine.enter().unwrap(), engine.tracer.as_ref().unwrap());
    let ring = rankwire_report::trace::TraceRing::new(engine.segment.trace_words(0).unwrap());
    let mut calls = 0;
    while !tracer.is_backed_up() {
        drop(engine.slice(Call::named("test")));
        calls += 1;
        assert!(!ring.is_abandoned());
    }
    let first = ring.take();
    drop(guard);
    assert_eq!(rankwire_report::trace::records(&[first, ring.take()].concat()).count(), 2 * calls);
}
