//! Where requests live. Making, finding and retiring a request takes no lock and no atomic instruction.
//!
//! There are two ways to a request. MPI lets only one thread at a time complete, start or free a request. That thread
//! holds a [`Claim`], with which it may take the request out of its slot. Any other thread may cancel the request or
//! ask for its status, and does so inside [`visit`].
//!
//! The taker marks the slot `TAKEN` and then waits until `visitors` is 0. A visitor raises `visitors` and then checks
//! the mark. Each needs a fence between its store and its load. Few programs visit from a second thread, so takers
//! skip the fence until the first such visitor sets `HAS_VISITORS` and has the kernel run a barrier on every core.

use std::cell::{RefCell, UnsafeCell};
use std::mem::{MaybeUninit, replace};
use std::ops::Range;
use std::sync::Once;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU32, compiler_fence, fence};

use rankwire_engine as engine;
use rankwire_sys::sync::{process_barrier, register_process_barrier};

use super::Request;
use crate::environment;
use crate::error::Result;
use crate::object::{Handle, HandlePtr};
use crate::slots::{HandlePrefix, HandleSlot, HandleSlots};
use crate::status::Status;

/// How many vacant slots a thread keeps for itself before it gives half of them back.
const MAX_SPARES: usize = 1 << 15;

const FULL: u32 = 1;
const TAKEN: u32 = 2;

struct Slot {
    /// Initialised while `state` is `FULL`.
    request: UnsafeCell<MaybeUninit<Request>>,
    /// `FULL` or `TAKEN`. A vacant slot has the next handle of the list that starts at `FIRST_SPARE`, or 0.
    state: AtomicU32,
    visitors: AtomicU32,
}

impl HandleSlot for Slot {
    const UNUSED: Self = Self {
        request: UnsafeCell::new(MaybeUninit::uninit()),
        state: AtomicU32::new(0),
        visitors: AtomicU32::new(0),
    };
}

// SAFETY: a request is changed only while its slot is not `FULL` and has no visitor; see the module's comment.
unsafe impl Sync for Slot {}

static SLOTS: HandleSlots<Slot> = HandleSlots::new(HandlePrefix::Request);
static HAS_VISITORS: AtomicBool = AtomicBool::new(false);

/// The vacant slots of a program whose threads take turns, and so need no lists of their own. 0 ends the list.
static FIRST_SPARE: AtomicU32 = AtomicU32::new(0);

struct Spares(Vec<u32>);

impl Drop for Spares {
    fn drop(&mut self) {
        SLOTS.release(&self.0);
    }
}

thread_local! {
    static SPARES: RefCell<Spares> = const { RefCell::new(Spares(Vec::new())) };
}

/// An empty slot that no other thread can fill or release.
#[must_use]
pub struct Vacancy {
    handle: u32,
    slot: &'static Slot,
}

impl Vacancy {
    #[inline(always)]
    pub fn reserve() -> Result<Self> {
        let handle = FIRST_SPARE.load(Relaxed);
        // A session that opens after `MPI_Init` may find slots in the list, which then stay there.
        let Some(slot) = SLOTS.get(handle).filter(|_| !environment::has_concurrent_callers())
        else {
            rankwire_sys::processor::cold_path();
            return Self::reserve_for_thread();
        };
        FIRST_SPARE.store(slot.state.load(Relaxed), Relaxed);
        Ok(Self { handle, slot })
    }

    #[inline(never)]
    fn reserve_for_thread() -> Result<Self> {
        let spare = SPARES.try_with(|spares| spares.borrow_mut().0.pop()).ok().flatten();
        let handle = spare.map_or_else(|| SLOTS.reserve(), Ok)?;
        Ok(Self { handle, slot: SLOTS.get(handle).expect("the slot was reserved") })
    }

    #[inline(always)]
    pub fn fill(self, request: Request) -> Handle<Request> {
        // SAFETY: the slot is not `FULL`, so no other thread looks inside.
        unsafe { (*self.slot.request.get()).write(request) };
        self.slot.state.store(FULL, Release);
        Handle::new(self.handle)
    }

    /// Lets the handle be used again.
    #[inline(always)]
    pub fn release(self) {
        if environment::has_concurrent_callers() {
            return self.release_for_thread();
        }
        self.slot.state.store(FIRST_SPARE.load(Relaxed), Relaxed);
        FIRST_SPARE.store(self.handle, Relaxed);
    }

    #[inline(never)]
    fn release_for_thread(self) {
        self.slot.state.store(0, Relaxed);
        let kept = SPARES.try_with(|spares| {
            let spares = &mut spares.borrow_mut().0;
            spares.push(self.handle);
            if spares.len() > MAX_SPARES {
                SLOTS.release(&spares.split_off(MAX_SPARES / 2));
            }
        });
        // A program may call MPI from an exit handler, when the thread's storage is gone.
        kept.unwrap_or_else(|_| SLOTS.release(&[self.handle]));
    }
}

/// The right to retire requests. A reference from `get` borrows the claim, and so cannot outlive a `take`.
pub struct Claim(());

impl Claim {
    /// # Safety
    /// While the claim lives, no other thread may complete, start or free a request that it is used on. The caller's
    /// contract promises this to the calls that themselves complete, start or free the request.
    #[inline(always)]
    pub unsafe fn new() -> Self {
        Self(())
    }

    #[inline]
    pub fn get(&self, handle: Handle<Request>) -> Option<&Request> {
        // SAFETY: the slot is `FULL`, and only this claim can empty it.
        full_slot(handle).map(|slot| unsafe { (*slot.request.get()).assume_init_ref() })
    }

    #[inline]
    pub fn take(&mut self, handle: Handle<Request>) -> Result<(Request, Vacancy)> {
        let vacancy = self.close(handle).ok_or_else(|| handle.invalid())?;
        // SAFETY: the slot was `FULL`, and `close` has left no reference to the request.
        Ok((unsafe { (*vacancy.slot.request.get()).assume_init_read() }, vacancy))
    }

    /// Retires a plain send or receive that has succeeded, without moving the request, and gives its status.
    #[inline(always)]
    pub fn finish_directly(&mut self, handle: Handle<Request>) -> Option<Status> {
        let vacancy = self.close(handle)?;
        // SAFETY: as in `take`.
        let request = unsafe { (*vacancy.slot.request.get()).assume_init_mut() };
        let Some(done) = request.plain_transfer().and_then(engine::Handle::finish_directly) else {
            vacancy.slot.state.store(FULL, Release);
            return None;
        };
        let status = request.plain_status(&done);
        // A drop would check each field.
        if !request.is_of_world(environment::running()) {
            // SAFETY: the slot is not `FULL`, so the request is not used again.
            unsafe { std::ptr::drop_in_place(request) };
        }
        vacancy.release();
        Some(status)
    }

    /// As [`Claim::finish_directly`] for each handle in `range`, under one hold of the engine's lock. It stops at the
    /// first handle that needs more, and gives that index. `report` gets each index and status.
    ///
    /// # Safety
    /// No other thread may be in the library, since this does not look for visitors.
    #[inline(always)]
    pub unsafe fn finish_run(
        &mut self,
        handles: HandlePtr<Request>,
        range: Range<usize>,
        mut report: Option<impl FnMut(usize, Status)>,
    ) -> usize {
        let (process, start) = (environment::running(), range.start);
        let (mut end, mut needs_drops) = (start, false);
        process.world.finish_run(
            #[inline(always)]
            |run| {
                let (mut first_spare, mut next) = (FIRST_SPARE.load(Relaxed), range.end);
                for (index, handle) in handles.read_each(range) {
                    if Request::is_done(handle) {
                        report.iter_mut().for_each(|report| report(index, Status::empty()));
                        continue;
                    }
                    let Some(slot) = full_slot(handle) else {
                        next = index;
                        break;
                    };
                    // SAFETY: the slot is `FULL`, and no other thread can look inside.
                    let request = unsafe { (*slot.request.get()).assume_init_mut() };
                    let is_of_world = request.is_of_world(process);
                    let finished = match (request.plain_transfer(), &mut report) {
                        (None, _) => None,
                        (Some(transfer), None) => run.free(transfer),
                        (Some(transfer), Some(report)) => run
                            .finish(transfer)
                            .map(|done| report(index, request.plain_status(&done))),
                    };
                    match finished {
                        None => {
                            next = index;
                            break;
                        }
                        Some(()) if is_of_world => {
                            slot.state.store(replace(&mut first_spare, handle.value()), Relaxed)
                        }
                        Some(()) => needs_drops = true,
                    }
                }
                FIRST_SPARE.store(first_spare, Relaxed);
                end = next;
            },
        );
        if needs_drops {
            self.drop_finished(handles, start..end);
        }
        handles.clear_all(start..end);
        end
    }

    /// Dropping a request may drop its communicator, which takes the engine's lock.
    #[inline(never)]
    fn drop_finished(&mut self, handles: HandlePtr<Request>, range: Range<usize>) {
        for (_, handle) in handles.read_each(range) {
            if let Some(vacancy) = self.close(handle) {
                // SAFETY: the slot was `FULL` and no longer is, so the request is not used again.
                unsafe { (*vacancy.slot.request.get()).assume_init_drop() };
                vacancy.release();
            }
        }
    }

    /// Keeps new visitors out of a slot that is `FULL`, and waits for the others to go.
    #[inline(always)]
    fn close(&mut self, handle: Handle<Request>) -> Option<Vacancy> {
        let slot = full_slot(handle)?;
        slot.state.store(TAKEN, Relaxed);
        compiler_fence(SeqCst);
        if HAS_VISITORS.load(Relaxed) {
            wait_for_visitors(slot);
        }
        Some(Vacancy { handle: handle.value(), slot })
    }
}

#[inline(always)]
fn full_slot(handle: Handle<Request>) -> Option<&'static Slot> {
    SLOTS.get(handle.value()).filter(|slot| slot.state.load(Acquire) == FULL)
}

#[cold]
fn wait_for_visitors(slot: &Slot) {
    fence(SeqCst);
    while slot.visitors.load(Acquire) != 0 {
        std::thread::yield_now();
    }
}

/// Counts as a visitor of the slot until it is dropped, which a panic does too.
struct VisitGuard(&'static Slot);

impl Drop for VisitGuard {
    fn drop(&mut self) {
        self.0.visitors.fetch_sub(1, Release);
    }
}

/// Looks at a request that another thread may wait for. `look` holds that thread up, so must not call the program.
///
/// Gives `None` for a request that is inactive, or that another thread is just retiring or starting.
pub fn visit<T>(handle: Handle<Request>, look: impl FnOnce(&Request) -> T) -> Result<Option<T>> {
    static FIRST_VISIT: Once = Once::new();
    if environment::has_concurrent_callers() {
        FIRST_VISIT.call_once(|| {
            if !HAS_VISITORS.swap(true, SeqCst) {
                process_barrier();
            }
        });
    }
    let slot = SLOTS.get(handle.value()).ok_or_else(|| handle.invalid())?;
    slot.visitors.fetch_add(1, SeqCst);
    let _visitor = VisitGuard(slot);
    match slot.state.load(SeqCst) {
        FULL => {
            // SAFETY: the slot is `FULL`, and a taker waits for this visitor.
            let request = unsafe { (*slot.request.get()).assume_init_ref() };
            Ok(request.is_active().then(|| look(request)))
        }
        TAKEN => Ok(None),
        _ => Err(handle.invalid()),
    }
}

/// Where the kernel refuses the barrier, takers must use the fence from the start.
pub fn prepare_for_concurrent_callers() {
    HAS_VISITORS.store(!register_process_barrier(), Relaxed);
}
