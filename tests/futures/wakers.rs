//! Wakers that call the library, or panic. Under the engine's lock the first would hang, and the second close the engine.

use std::mem::ManuallyDrop;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, Mutex, mpsc};
use std::task::{RawWaker, RawWakerVTable, Wake, Waker};

use rankwire::{Comm, OpenOptions, RequestSet};

use crate::executor::{Task, poll_with};
use crate::support::{DEADLINE, Placement, program, wait_until};
use crate::{await_turn, give_turn};

struct OnWake<F>(F);

impl<F: Fn()> Wake for OnWake<F> {
    fn wake(self: Arc<Self>) {
        self.0();
    }
}

pub fn on_wake(action: impl Fn() + Send + Sync + 'static) -> Waker {
    Arc::new(OnWake(action)).into()
}

/// What a waker points to that takes the engine's lock whenever it is cloned, woken or dropped.
struct Meddler {
    world: Comm,
    wakes: AtomicUsize,
}

impl Meddler {
    const TABLE: RawWakerVTable = RawWakerVTable::new(
        |data| Self::raw(Arc::clone(&Self::enter(data))),
        |data| _ = ManuallyDrop::into_inner(Self::enter(data)).wakes.fetch_add(1, SeqCst),
        |data| _ = Self::enter(data).wakes.fetch_add(1, SeqCst),
        |data| drop(ManuallyDrop::into_inner(Self::enter(data))),
    );

    fn raw(this: Arc<Self>) -> RawWaker {
        RawWaker::new(Arc::into_raw(this).cast(), &Self::TABLE)
    }

    fn enter(data: *const ()) -> ManuallyDrop<Arc<Self>> {
        // SAFETY: only the table calls this, with a pointer from `raw` whose count its waker still holds.
        let this = ManuallyDrop::new(unsafe { Arc::from_raw(data.cast::<Self>()) });
        assert!(this.world.iprobe(0, 99).unwrap().is_none());
        this
    }
}

#[test]
fn a_waker_is_cloned_woken_and_dropped_outside_the_lock() {
    let ranks = program(|world| {
        if world.rank() == 1 {
            await_turn(&world, 0).and(world.send(&[7u8], 0, 1))?;
            return await_turn(&world, 0);
        }
        let meddler = Arc::new(Meddler { world: world.clone(), wakes: AtomicUsize::new(0) });
        // SAFETY: the table's functions keep the count of the `Arc`, and `Meddler` is `Send` and `Sync`.
        let waker = unsafe { Waker::from_raw(Meddler::raw(meddler.clone())) };
        let pending = |tag| {
            let mut request = world.irecv(vec![0u8], 1, tag).unwrap();
            assert!((0..2).all(|_| poll_with(&waker, &mut request).is_pending()));
            request
        };
        let mut request = pending(1);
        give_turn(&world, 1)?;
        wait_until("the waker is woken", || meddler.wakes.load(SeqCst) > 0);
        assert!(poll_with(&waker, &mut request).is_ready());
        drop(pending(2));
        drop(RequestSet::from_iter([((), pending(3))]));
        drop(waker);
        wait_until("every clone is dropped", || Arc::strong_count(&meddler) == 1);
        give_turn(&world, 1)
    });
    ranks.passes_everywhere(2);
}

#[test]
fn a_waker_that_panics_harms_no_other_task() {
    let ranks = program(|world| {
        if world.rank() == 1 {
            await_turn(&world, 0)?;
            return [1, 2].into_iter().try_for_each(|tag| world.send(&[7u8], 0, tag));
        }
        let panicking = on_wake(|| std::panic::resume_unwind(Box::new("on purpose")));
        let (mut first, mut second) =
            (world.irecv(vec![0u8], 1, 1)?, world.irecv(vec![0u8], 1, 2)?);
        assert!(poll_with(&panicking, &mut first).is_pending());
        let task = Task::pending(&mut second);
        give_turn(&world, 1)?;
        assert_eq!(task.finish(second)?.0, [7]);
        assert_eq!(first.wait()?.0, [7]);

        // Here the waker runs inside an unrelated call of this thread.
        let mut own = world.irecv(vec![0u8], 0, 3)?;
        assert!(poll_with(&panicking, &mut own).is_pending());
        catch_unwind(AssertUnwindSafe(|| world.send(&[8u8], 0, 3))).unwrap()?;
        assert_eq!(own.wait()?.0, [8]);
        Ok(())
    });
    ranks.passes_everywhere(2);
}

#[test]
fn a_waker_that_runs_inside_a_file_call_may_start_another() {
    let ranks = program(|world| {
        let folder = tempfile::tempdir().unwrap();
        let file =
            OpenOptions::new().write(true).create(true).open(&world, folder.path().join("f"));
        let (file, (started, starts)) = (Arc::new(file?), mpsc::channel());
        let own = file.clone();
        let waker = on_wake(move || _ = started.send(own.iwrite_at(vec![1u8], 0)));
        world.scope(|scope| {
            // The waker of a scope's request that is dropped runs in the next call, whichever that is.
            assert!(poll_with(&waker, &mut scope.issend(&[0u8], 0, 1)?).is_pending());
            file.iwrite_at(vec![2u8], 1)?.wait()?;
            world.recv(&mut [0u8], 0, 1)
        })?;
        starts.recv_timeout(DEADLINE).unwrap()?.wait()?;
        assert_eq!(std::fs::read(file.path())?, [1, 2]);
        Ok(())
    });
    ranks.passes(1, Placement::Threads);
}

#[test]
fn a_waker_may_drop_the_file_on_whose_thread_it_runs() {
    let ranks = program(|world| {
        let folder = tempfile::tempdir().unwrap();
        let file = rankwire::File::create(&world, folder.path().join("f"))?;
        let (file, (dropped, drops)) = (Arc::new(Mutex::new(Some(file))), mpsc::channel());
        let own = file.clone();
        let waker = on_wake(move || {
            drop(own.lock().unwrap().take());
            _ = dropped.send(());
        });
        let start = || file.lock().unwrap().as_ref().unwrap().iwrite_at(vec![1u8; 1 << 20], 0);
        let mut write = start()?;
        while poll_with(&waker, &mut write).is_ready() {
            write = start()?;
        }
        drop(waker);
        drops.recv_timeout(DEADLINE).expect("the waker returns");
        write.wait().map(drop)
    });
    ranks.passes(1, Placement::Threads);
}
