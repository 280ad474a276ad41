//! Has a rank that is a process print a backtrace if it crashes.

use rankwire_device::join::NO_BACKTRACE_VARIABLE;

use crate::growth::find_command;

pub(super) fn print_after_crash(rank: u32) {
    if std::env::var_os(NO_BACKTRACE_VARIABLE).is_none_or(|value| value != "1") {
        rankwire_sys::crash::print_backtraces(rank, &find_command());
    }
}
