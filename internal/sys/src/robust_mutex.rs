//! A lock in shared memory that the kernel frees when its holder dies.

use std::mem::MaybeUninit;

use crate::memory::{SharedMemory, Span};

/// The room that one lock takes, which keeps two of them off one cache line.
pub const ROBUST_MUTEX_BYTES: usize = 128;

pub struct RobustMutex<'a>(Span<'a>);

impl<'a> RobustMutex<'a> {
    /// The lock at `offset`, which some process must [`initialise`](Self::initialise) before any uses it.
    pub fn at(memory: &'a SharedMemory, offset: usize) -> Self {
        const { assert!(size_of::<libc::pthread_mutex_t>() <= ROBUST_MUTEX_BYTES) };
        assert!(offset.is_multiple_of(align_of::<libc::pthread_mutex_t>()));
        Self(memory.span(offset, ROBUST_MUTEX_BYTES))
    }

    fn raw(&self) -> *mut libc::pthread_mutex_t {
        self.0.as_ptr().cast()
    }

    pub fn initialise(&self) {
        let mut attributes = MaybeUninit::uninit();
        // SAFETY: the first call initialises the attributes, and the mutex's memory is mapped, aligned and large
        // enough. None of the calls can fail with these arguments.
        unsafe {
            libc::pthread_mutexattr_init(attributes.as_mut_ptr());
            libc::pthread_mutexattr_setpshared(
                attributes.as_mut_ptr(),
                libc::PTHREAD_PROCESS_SHARED,
            );
            libc::pthread_mutexattr_setrobust(attributes.as_mut_ptr(), libc::PTHREAD_MUTEX_ROBUST);
            libc::pthread_mutex_init(self.raw(), attributes.as_ptr());
        }
    }

    /// Calls `run`, which must not panic, under the lock. What a dead holder left half done stays so.
    pub fn hold<T>(&self, run: impl FnOnce() -> T) -> T {
        // SAFETY: the mutex is initialised, and stays mapped until this thread has unlocked it.
        unsafe {
            if libc::pthread_mutex_lock(self.raw()) == libc::EOWNERDEAD {
                libc::pthread_mutex_consistent(self.raw());
            }
        }
        let result = run();
        // SAFETY: as above.
        unsafe { libc::pthread_mutex_unlock(self.raw()) };
        result
    }
}

#[cfg(test)]
mod tests {
    use std::os::fd::AsFd;
    use std::sync::mpsc;
    use std::time::Duration;

    use super::*;
    use crate::memory::create_sealed_file;

    #[test]
    fn a_lock_whose_holder_has_ended_can_be_taken_again_and_again() {
        let memory = SharedMemory::map(create_sealed_file(4096).unwrap().as_fd(), 4096).unwrap();
        let (taken, takings) = mpsc::channel();
        RobustMutex::at(&memory, 0).initialise();
        // SAFETY: the mutex is initialised, and outlives the thread.
        let lock_and_end =
            || unsafe { libc::pthread_mutex_lock(RobustMutex::at(&memory, 0).raw()) };
        assert_eq!(std::thread::scope(|scope| scope.spawn(lock_and_end).join().unwrap()), 0);
        std::thread::spawn(move || {
            (0..2).try_for_each(|turn| RobustMutex::at(&memory, 0).hold(|| taken.send(turn)))
        });
        for turn in 0..2 {
            assert_eq!(takings.recv_timeout(Duration::from_secs(60)), Ok(turn));
        }
    }
}
