//! Tells the launcher which panic ended a rank.

use std::panic::{PanicHookInfo, set_hook, take_hook};

use parking_lot::Mutex;
use rankwire_device::join::RankMessage;

/// The exit code of a Rust program whose main thread panicked.
const PANIC_CODE: i32 = 101;
const MAX_TEXT_CHARS: usize = 1_000;

/// The place and text of the latest panic, which the program may yet catch.
static LATEST: Mutex<Option<String>> = Mutex::new(None);

/// Lives in the library's hook. `set_hook` drops the hook that it replaces, and so the library can wrap the new hook.
struct RewrapOnDrop;

impl Drop for RewrapOnDrop {
    fn drop(&mut self) {
        if std::thread::panicking() {
            // The program had taken the hook and kept it. A thread that unwinds cannot set a hook.
            *LATEST.lock() = Some("its own panic hook has the message".into());
        } else {
            wrap_hook();
        }
    }
}

/// Records each panic before the program's hook runs, also if the program sets its hook later.
pub(super) fn wrap_hook() {
    let (programs_hook, rewrap) = (take_hook(), RewrapOnDrop);
    set_hook(Box::new(move |panic| {
        let _owned_by_the_hook = &rewrap;
        record(panic);
        programs_hook(panic);
    }));
}

fn record(panic: &PanicHookInfo<'_>) {
    let place = panic.location().map(|place| format!("{}:{}: ", place.file(), place.line()));
    let text = panic.payload_as_str().unwrap_or("a panic with no text");
    *LATEST.lock() = Some(format!("{}{text:.MAX_TEXT_CHARS$}", place.unwrap_or_default()));
    // An abort runs no exit handler. Only the debug form says whether a panic can unwind; the method is unstable.
    if cfg!(panic = "abort") || format!("{panic:?}").contains("can_unwind: false") {
        report_if_fatal(PANIC_CODE);
    }
}

/// Reports the latest panic if the process is exiting with the code that a panic gives.
pub(super) fn report_if_fatal(exit_code: i32) {
    if exit_code == PANIC_CODE
        && let Some(message) = LATEST.lock().take()
    {
        super::with_engine(|engine| engine.tell_launcher(&RankMessage::Panicked { message }));
    }
}
