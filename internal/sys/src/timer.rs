//! A timer that one thread sets and another polls. Setting it wakes nobody before it is due.

use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::time::Duration;

use rustix::time::{
    Itimerspec, TimerfdClockId, TimerfdFlags, TimerfdTimerFlags, Timespec, timerfd_create,
    timerfd_settime,
};

use crate::descriptor::CheckedFd;

/// Its descriptor is readable from when it is due until [`Timer::take`].
pub struct Timer(CheckedFd);

impl Timer {
    pub fn new() -> io::Result<Self> {
        let flags = TimerfdFlags::CLOEXEC | TimerfdFlags::NONBLOCK;
        Ok(Self(CheckedFd::high(timerfd_create(TimerfdClockId::Monotonic, flags)?)))
    }

    /// Replaces any earlier setting.
    pub fn set(&self, delay: Duration) {
        self.replace(delay.max(Duration::from_nanos(1)));
    }

    pub fn cancel(&self) {
        self.replace(Duration::ZERO);
    }

    fn replace(&self, delay: Duration) {
        let it_value =
            Timespec { tv_sec: delay.as_secs() as _, tv_nsec: delay.subsec_nanos() as _ };
        let setting = Itimerspec { it_interval: Timespec::default(), it_value };
        // The call fails only for a bad descriptor or time.
        let _ = timerfd_settime(self.0.unchecked(), TimerfdTimerFlags::empty(), &setting);
    }

    /// Whether the timer has fallen due since the last call.
    pub fn take(&self) -> io::Result<bool> {
        Ok(rustix::io::read(self.0.get()?, &mut [0; 8]).is_ok())
    }
}

impl AsFd for Timer {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.unchecked().as_fd()
    }
}
