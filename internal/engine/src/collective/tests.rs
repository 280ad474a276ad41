//! What no public call shows: that runs share a schedule, and that a faulty step is refused.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::area::StageSlot;
use super::repeat::Prepared;
use super::schedule::{Action, Area, Schedule};
use super::{Algorithm, Collective, Plan};
use crate::buffer::{Element, Number, Operator, RecvBuf, Reduction, SendBuf, Side};
use crate::call::Call;
use crate::startup::LocalJob;

#[test]
fn one_schedule_runs_many_times_on_different_data() {
    for size in [1, 2, 3, 5, 8] {
        let job = LocalJob::new(size).run(|comm| {
            let (comm, call, mut data) = (&comm, Call::named("test"), [0i64; 29]);
            for algorithm in Algorithm::ALL {
                comm.force(Some(algorithm));
                let op = Reduction::builtin(Operator::Sum, Number::I64).unwrap();
                let sum = Collective::Allreduce { send: None, recv: RecvBuf::of(&mut data), op };
                let schedule = comm.plan_collective(&sum, call)?.prepared.schedule.clone();
                drop(sum);
                for round in 1..=3 {
                    data.fill(round * (comm.rank() as i64 + 1));
                    // A schedule reaches its buffer through the borrow that was exposed last.
                    data.as_mut_ptr().expose_provenance();
                    let prepared = Prepared::following(schedule.clone(), call)?;
                    Plan { comm, prepared, call }.execute(Element::BYTES)?;
                    assert_eq!(data, [round * (size * (size + 1) / 2) as i64; 29], "{algorithm:?}");
                    comm.run_collective(Collective::Barrier, call)?;
                }
            }
            Ok(())
        });
        job.unwrap();
    }
}

#[test]
fn a_step_that_could_corrupt_memory_is_refused_as_it_is_planned() {
    let refused = |reason: &str, slip: fn(&mut Schedule, Area, Area)| {
        let s = &mut Schedule::default();
        let areas = (s.adopt(&SendBuf::of(&[0u8; 8])), s.adopt(&RecvBuf::of(&mut [0u8; 8])));
        let panic = catch_unwind(AssertUnwindSafe(|| slip(s, areas.0, areas.1))).unwrap_err();
        assert!(panic.downcast_ref::<&str>().unwrap().contains(reason), "{reason}");
    };
    refused("beyond", |_, _, recv| _ = recv.slice(1, 8));
    refused("beyond", |_, _, recv| _ = recv.slice(usize::MAX, 2));
    refused("beyond", |s, send, recv| s.copy(send, recv.slice(0, 4)));
    refused("beyond", |s, send, recv| s.fold(send.slice(0, 4), Side::Left, recv, recv));
    refused("beyond", |_, _, _| _ = StageSlot::new(0, 0, 2, usize::MAX));
    refused("send buffer", |s, send, _| _ = s.recv(0, send));
    refused("send buffer", |s, send, recv| s.copy(recv, send));
    refused("send buffer", |s, send, recv| s.fold(recv, Side::Left, send, send));
    refused("overlap", |s, _, recv| s.copy(recv.slice(0, 5), recv.slice(3, 5)));
    refused("overlap", |s, send, recv| s.fold(recv, Side::Left, send, recv.slice(1, 7)));
    refused("in transit", |s, send, _| {
        s.send(0, send);
        s.push(Action::Bundle);
    });
}
