//! Backtraces of Rust ranks. `.ci/debugging` has those of C, Fortran and Python, and the core files.

use std::ffi::{c_int, c_void};
use std::hint::black_box;
use std::process::Command;
use std::sync::Barrier;

use rustix::process::Resource;

use crate::fixtures::limited;
use crate::support::{Finished, Program, Run, raw_program};

#[inline(never)]
fn write_to_nowhere() {
    // SAFETY: none is needed. The process is meant to die here.
    unsafe { black_box(std::ptr::without_provenance_mut::<u64>(8)).write_volatile(1) };
}

#[inline(never)]
fn recurse(depth: u64) -> u64 {
    if black_box(true) { black_box(recurse(depth + 1)) + 1 } else { depth }
}

/// Rank 1 runs `crash` while rank 0 waits for it.
fn crashing(crash: impl FnOnce()) -> Program {
    raw_program(|| {
        let world = rankwire::init().unwrap();
        if world.rank() == 1 {
            crash();
        }
        world.barrier().unwrap();
    })
}

fn dies_of(signal: c_int, mut command: Command) -> Finished {
    limited(&mut command, Resource::Core, 0).exits_with(128 + signal)
}

fn catch(signal: c_int, handler: extern "C" fn(c_int, *mut libc::siginfo_t, *mut c_void)) {
    // SAFETY: all zeroes is a valid `sigaction`, and the handler has the form that the flag names.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        // The flags of Rust's own handler.
        (action.sa_sigaction, action.sa_flags) =
            (handler as usize, libc::SA_SIGINFO | libc::SA_ONSTACK);
        libc::sigaction(signal, &action, std::ptr::null_mut());
    }
}

#[test]
fn a_fault_names_its_functions_and_the_rank_still_dies_of_it() {
    let job = dies_of(libc::SIGSEGV, crashing(write_to_nowhere).run("-n 2 --local-nodes 2"));
    job.fails_saying(&[
        "rank 1 (pid ",
        "got SIGSEGV",
        ": nothing is mapped at 0x8\n  #0 ",
        " launch::crashes::write_to_nowhere ",
        " launch::crashes::crashing::",
        "was killed by SIGSEGV",
    ]);
}

#[test]
fn each_of_the_four_signals_kills_also_when_it_is_sent() {
    let program = crashing(|| {
        // SAFETY: the call takes only a number.
        unsafe { libc::raise(std::env::var("SIGNAL").unwrap().parse().unwrap()) };
    });
    use libc::{SIGBUS, SIGFPE, SIGILL, SIGSEGV};
    for (signal, name) in
        [(SIGSEGV, "SIGSEGV"), (SIGBUS, "SIGBUS"), (SIGFPE, "SIGFPE"), (SIGILL, "SIGILL")]
    {
        let job = dies_of(signal, program.run(&format!("-n 2 -x SIGNAL={signal}")));
        job.fails_saying(&[
            &format!("got {name}"),
            "which was sent to it",
            "launch::crashes::crashing",
        ]);
    }
}

#[test]
fn threads_that_crash_together_print_one_backtrace_and_no_other_thread_gets_to_exit() {
    let program = crashing(|| {
        static START: Barrier = Barrier::new(5);
        for _ in 0..4 {
            let crash = || (START.wait(), write_to_nowhere());
            std::thread::Builder::new().name("solver".into()).spawn(crash).unwrap();
        }
        START.wait();
        let children = || {
            let threads = std::fs::read_dir("/proc/self/task").unwrap().flatten();
            String::from_iter(
                threads.flat_map(|thread| std::fs::read_to_string(thread.path().join("children"))),
            )
        };
        // The first child is the process that looks up the names.
        while children().is_empty() {}
        std::process::exit(0);
    });
    let job = dies_of(libc::SIGSEGV, program.run("-n 2"));
    let job = job.fails_saying(&["got SIGSEGV in thread \"solver\"", "write_to_nowhere"]);
    assert_eq!(job.stderr.matches("got SIGSEGV").count(), 1);
}

#[test]
fn a_stack_overflow_is_still_reported_by_rust() {
    let job = dies_of(libc::SIGABRT, crashing(|| _ = recurse(0)).run("-n 2"));
    job.fails_saying(&["crashes::recurse", "the same call, ", "has overflowed its stack"]);
}

#[test]
fn a_programs_own_handler_is_left_to_recover_or_to_give_up() {
    extern "C" fn permit(_: c_int, info: *mut libc::siginfo_t, _: *mut c_void) {
        // SAFETY: the kernel passes a valid `info`. The address is the start of the test's page, or else not mapped.
        unsafe {
            if libc::mprotect((*info).si_addr(), 1, libc::PROT_WRITE) != 0 {
                libc::signal(libc::SIGSEGV, libc::SIG_DFL);
            }
        }
    }
    let programs = [true, false].map(|is_set_first| {
        raw_program(move || {
            let set = || [libc::SIGSEGV, libc::SIGBUS].map(|signal| catch(signal, permit));
            is_set_first.then(set);
            let _world = rankwire::init().unwrap();
            (!is_set_first).then(set);
            for _ in 0..2 {
                let page = memmap2::MmapMut::map_anon(1).unwrap().make_read_only().unwrap();
                // SAFETY: the handler makes the page writable, and nothing else uses it.
                unsafe { page.as_ptr().cast_mut().write_volatile(1) };
            }
            eprintln!("recovered");
            write_to_nowhere();
        })
    });
    for program in programs {
        let job = dies_of(libc::SIGSEGV, program.run("-n 1"));
        assert!(job.stderr.starts_with("recovered\nerror: rank 0 "), "{job:?}");
    }
}

#[test]
fn a_lock_that_the_unwinder_may_need_does_not_keep_the_rank_alive() {
    static HELD: Barrier = Barrier::new(2);
    extern "C" fn hold(_: *mut libc::dl_phdr_info, _: usize, _: *mut c_void) -> c_int {
        HELD.wait();
        loop {
            std::thread::park();
        }
    }
    let program = crashing(|| {
        // SAFETY: the callback uses none of its arguments. It runs under the loader's lock.
        std::thread::spawn(|| unsafe { libc::dl_iterate_phdr(Some(hold), std::ptr::null_mut()) });
        HELD.wait();
        let _locked = std::io::stderr().lock();
        write_to_nowhere();
    });
    dies_of(libc::SIGSEGV, program.run("-n 2")).fails_saying(&["got SIGSEGV", "  #0 "]);
}

#[test]
fn a_program_on_its_own_prints_names_or_with_no_command_offsets_or_on_request_nothing() {
    let program = raw_program(|| {
        let _world = rankwire::init().unwrap();
        write_to_nowhere();
    });
    let crash = |name: &str, value: &str| {
        limited(program.alone().env(name, value), Resource::Core, 0).exits_with(-libc::SIGSEGV)
    };
    crash("RANKWIRE_COMMAND", "").fails_saying(&["rank 0 (pid ", "crashes::write_to_nowhere"]);
    crash("RANKWIRE_COMMAND", "/nowhere")
        .fails_saying(&["got SIGSEGV", &format!("{}(", program.words()[0])]);
    assert_eq!(crash("RANKWIRE_NO_BACKTRACE", "1").stderr, "");
}

#[test]
fn a_search_for_names_that_never_ends_does_not_outlive_the_program() {
    let program = raw_program(|| {
        let _world = rankwire::init().unwrap();
        write_to_nowhere();
    });
    // `sh` takes the subcommand for a script, which keeps the program's output open past the test's deadline.
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("backtrace"), "exec /bin/sleep 300").unwrap();
    let mut alone = program.alone();
    limited(alone.env("RANKWIRE_COMMAND", "/bin/sh").current_dir(&folder), Resource::Core, 0)
        .exits_with(-libc::SIGSEGV)
        .fails_saying(&["got SIGSEGV"]);
}
