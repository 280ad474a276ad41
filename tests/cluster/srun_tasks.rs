//! Programs that `srun --mpi=pmi2` starts, with a PMI-2 server in place of Slurm. `.ci/slurm` has the real one.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::fd::AsRawFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::{Arc, Barrier};

use parking_lot::Mutex;
use rustix::io::{FdFlags, fcntl_setfd};
use rustix::process::Signal;

use crate::fixtures::{pids, wait_until_gone};
use crate::support::{
    Finished, Program, RANKWIRE, Run, Running, assert_mentions, die, grown_by, raw_program, signal,
    wait_for_the_test,
};

/// The node of each task, as `srun --distribution=cyclic` would have it.
const NODES: [usize; 3] = [0, 1, 0];

struct Server {
    values: Mutex<HashMap<String, String>>,
    fence: Barrier,
}

impl Server {
    fn serve(&self, mut socket: &UnixStream, node: usize) -> io::Result<()> {
        let (mut input, mut greeting) = (BufReader::new(socket), String::new());
        input.read_line(&mut greeting)?;
        socket.write_all(b"cmd=response_to_init rc=0 pmi_version=2 pmi_subversion=0\n")?;
        loop {
            let mut prefix = [0; 6];
            input.read_exact(&mut prefix)?;
            let mut body = vec![0; str::from_utf8(&prefix).unwrap().trim().parse().unwrap()];
            input.read_exact(&mut body)?;
            let pairs = str::from_utf8(&body).unwrap().split(';');
            let fields: HashMap<_, _> = pairs.filter_map(|pair| pair.split_once('=')).collect();
            let (command, mut answer) = (fields["cmd"], "cmd=response;rc=0;".to_owned());
            let key = || match command.ends_with("nodeattr") {
                true => format!("{node}/{}", fields["key"]),
                false => fields["key"].into(),
            };
            match command {
                "kvs-put" | "info-putnodeattr" => {
                    self.values.lock().insert(key(), fields["value"].into());
                }
                "kvs-get" | "info-getnodeattr" => {
                    answer.extend(self.values.lock().get(&key()).map(|it| format!("value={it};")))
                }
                "kvs-fence" => _ = self.fence.wait(),
                _ => {}
            }
            write!(socket, "{:<6}{answer}", answer.len())?;
            if command == "finalize" {
                return Ok(());
            }
        }
    }
}

/// Starts the tasks, each after `adjust` has seen its rank and its command.
fn srun_with(program: &Program, adjust: impl Fn(usize, &mut Command)) -> Vec<Running> {
    let server = Arc::new(Server { values: Mutex::default(), fence: Barrier::new(NODES.len()) });
    let start = |(rank, node): (usize, usize)| {
        let (ours, theirs) = UnixStream::pair().unwrap();
        let neighbours = (0..NODES.len()).filter(|&other| NODES[other] == node);
        let mut command = program.alone();
        command.envs([
            ("PMI_FD", theirs.as_raw_fd().to_string()),
            ("PMI_JOBID", "7.0".into()),
            ("PMI_RANK", rank.to_string()),
            ("PMI_SIZE", NODES.len().to_string()),
            ("SLURM_JOB_ID", "7".into()),
            ("SLURM_GTIDS", Vec::from_iter(neighbours.map(|it| it.to_string())).join(",")),
            ("SLURMD_NODENAME", format!("n{node}")),
            ("RANKWIRE_INTERFACE", "lo".into()),
            ("RANKWIRE_COMMAND", RANKWIRE.into()),
        ]);
        // SAFETY: `fcntl` is one system call, which is safe to make between fork and exec.
        unsafe { command.pre_exec(move || Ok(fcntl_setfd(&theirs, FdFlags::empty())?)) };
        adjust(rank, &mut command);
        let server = server.clone();
        std::thread::spawn(move || server.serve(&ours, node));
        command.start()
    };
    NODES.into_iter().enumerate().map(start).collect()
}

fn srun(program: &Program) -> Vec<Running> {
    srun_with(program, |_, _| {})
}

/// The daemons and the launcher have their tasks' standard error, so this also waits until they have gone.
fn finish(tasks: Vec<Running>, codes: [i32; 3]) -> Vec<Finished> {
    tasks.into_iter().zip(codes).map(|(task, code)| task.exits_with(code)).collect()
}

fn fail_on_error() {
    if let Err(error) = rankwire::init() {
        eprintln!("{error}");
        std::process::exit(9);
    }
}

#[test]
fn tasks_become_one_job_that_can_spawn_and_takes_options() {
    let ranks = raw_program(|| {
        let world = rankwire::init().unwrap();
        let all = grown_by(&world, 1).unwrap();
        let nodes = all.allgather_object(&all.node().to_owned()).unwrap();
        println!("rank {} sees {:?} of {}", all.rank(), &nodes[..3], nodes.len());
    });
    let options =
        |_, task: &mut Command| _ = task.env("RANKWIRE_SRUN_OPTIONS", "--encrypt --stats");
    let tasks = finish(srun_with(&ranks, options), [0; 3]);
    for (rank, task) in [0, 1, 2, 0].into_iter().enumerate() {
        assert_mentions(
            &tasks[task].stdout,
            &[&format!(r#"rank {rank} sees ["n0", "n1", "n0"] of 4"#)],
        );
    }
    assert_mentions(&tasks[0].stderr, &["sent  bytes  received"]);
}

#[test]
fn a_failure_is_explained_and_every_task_exits_with_its_code() {
    let ending = |end: fn(&rankwire::Comm)| {
        raw_program(move || {
            let world = rankwire::init().unwrap();
            match world.rank() {
                1 => end(&world),
                0 => _ = world.recv(&mut [0u8], 1, 5),
                _ => loop {
                    std::thread::park()
                },
            }
        })
    };
    let exits = ending(|_| std::process::exit(3));
    let panics = ending(|_| panic!("no input"));
    let aborts = ending(|world| world.abort(4));
    let dies = ending(|_| die());
    let aborts_with_0 = ending(|world| world.abort(0));
    let said = |program, codes| finish(srun(program), codes).remove(0).stderr;
    assert_mentions(&said(&exits, [3; 3]), &["error: rank 1 (node n1, pid ", "exited with code 3"]);
    assert_mentions(&said(&panics, [101; 3]), &["error: rank 1 ", "panicked", "no input"]);
    assert_mentions(&said(&aborts, [4; 3]), &["error: rank 1 ", "called abort with code 4"]);
    assert_mentions(&said(&aborts_with_0, [1; 3]), &["error: rank 1 ", "called abort with code 0"]);
    assert_mentions(&said(&dies, [1, -9, 1]), &["error: rank 1 ", "ended abruptly", "srun's own"]);
}

#[test]
fn a_task_that_waits_for_the_job_has_written_its_streams_and_shares_no_pipe_with_its_daemon() {
    let ranks = raw_program(|| {
        let (mut reader, writer) = io::pipe().unwrap();
        fcntl_setfd(&writer, FdFlags::empty()).unwrap();
        let world = rankwire::init().unwrap();
        drop(writer);
        reader.read_to_end(&mut Vec::new()).unwrap();
        match world.rank() {
            // SAFETY: the argument is a C string.
            1 => _ = unsafe { libc::puts(c"buffered".as_ptr()) },
            _ => wait_for_the_test(),
        }
    });
    let mut tasks = srun(&ranks);
    tasks[1].stdout_until(|text| text.contains("buffered"));
    tasks.iter_mut().for_each(|task| drop(task.stdin()));
    finish(tasks, [0; 3]);
}

#[test]
fn a_deadlock_is_proved() {
    let ranks = raw_program(|| {
        let world = rankwire::Init::new().funneled(true).join().unwrap();
        world.recv(&mut [0u8], (world.rank() + 1) % 3, 5).unwrap();
    });
    let tasks = finish(srun(&ranks), [1; 3]);
    assert_mentions(&tasks[0].stderr, &["deadlock: no rank can ever continue", "0 -> 1 -> 2 -> 0"]);
}

#[test]
fn a_task_that_dies_behind_its_child_is_still_noticed() {
    let ranks = raw_program(|| {
        let world = rankwire::init().unwrap();
        // SAFETY: the child only makes system calls. It keeps the rank's sockets open until the test closes its input.
        if world.rank() == 1 && unsafe { libc::fork() } == 0 {
            let _ = rustix::io::read(io::stdin(), &mut [0]);
            die();
        } else if world.rank() == 1 {
            die();
        }
        world.barrier().unwrap();
    });
    let tasks = srun(&ranks);
    // Slurm reaps a task at once.
    let pid = rustix::process::Pid::from_raw(tasks[1].pid() as i32);
    rustix::process::waitpid(pid, rustix::process::WaitOptions::empty()).unwrap();
    tasks[0].stderr_until(|text| text.contains("error: rank 1 ") && text.contains("abruptly"));
}

#[test]
fn the_loss_of_the_launcher_or_a_daemon_ends_every_task_with_a_reason() {
    let ranks = raw_program(|| {
        let world = rankwire::init().unwrap();
        world.barrier().unwrap();
        println!("pid {}", std::process::id());
        loop {
            std::thread::park()
        }
    });
    let kill_helper = |task: usize, role: &str| {
        let tasks = srun(&ranks);
        let parent = Vec::from_iter(tasks.iter().map(|task| pids(task, 1)[0]))[task];
        let threads = std::fs::read_dir(format!("/proc/{parent}/task")).unwrap();
        let list =
            |thread: std::fs::DirEntry| std::fs::read_to_string(thread.path().join("children"));
        let children: String = threads.flatten().flat_map(list).collect();
        let has_role = |pid: &&str| {
            std::fs::read_to_string(format!("/proc/{pid}/cmdline"))
                .unwrap()
                .contains(&format!("\0{role}\0"))
        };
        let helper = children.split_whitespace().find(has_role).unwrap().parse().unwrap();
        signal(helper, Signal::KILL);
        wait_until_gone(&[helper]);
        finish(tasks, [1; 3])
    };
    let tasks = kill_helper(0, "launcher");
    assert_mentions(&tasks[1].stderr, &["node n1 ends its ranks", "lost the job's launcher"]);
    let tasks = kill_helper(1, "daemon");
    assert_mentions(&tasks[0].stderr, &["node n1 is dead: its daemon died"]);
    assert_mentions(&tasks[1].stderr, &["rank 1 has lost its daemon"]);
}

#[test]
fn what_keeps_one_node_from_starting_is_told_to_every_task() {
    let ranks = raw_program(fail_on_error);
    let all_say = |variable: &str, value: &str, phrases: &[&str]| {
        let on_second_node =
            |rank, task: &mut Command| _ = task.envs((rank == 1).then_some((variable, value)));
        for task in finish(srun_with(&ranks, on_second_node), [9; 3]) {
            assert_mentions(&task.stderr, phrases);
        }
    };
    all_say(
        "RANKWIRE_COMMAND",
        "/nowhere/rankwire",
        &["cannot run /nowhere/rankwire", "put it in PATH"],
    );
    all_say("RANKWIRE_COMMAND", "false", &["did not start the job", "same release"]);
    all_say("RANKWIRE_INTERFACE", "nothing0", &["node n1 has no network interface"]);
    all_say("RANKWIRE_SRUN_OPTIONS", "--label", &["has --label", "it takes --encrypt"]);
    let no_trace =
        |_, task: &mut Command| _ = task.env("RANKWIRE_SRUN_OPTIONS", "--trace /nowhere/trace");
    assert_mentions(&finish(srun_with(&ranks, no_trace), [9; 3])[2].stderr, &["/nowhere/trace"]);
    all_say("RANKWIRE_SRUN_OPTIONS", "encrypt", &["a word that is no option"]);
    all_say("RANKWIRE_SRUN_OPTIONS", "--port x", &["RANKWIRE_SRUN_OPTIONS is wrong", "--port"]);
}

#[test]
fn a_task_that_cannot_meet_the_others_is_not_waited_for_without_limit() {
    let ranks = raw_program(fail_on_error);
    let tasks = srun_with(&ranks, |rank, task| {
        task.env("RANKWIRE_JOIN_TIMEOUT", "1").envs((rank == 2).then_some(("PMI_FD", "999")));
    });
    let tasks = finish(tasks, [9; 3]);
    assert_mentions(&tasks[0].stderr, &["not all of the 3 tasks of srun have joined in 1 s"]);
    assert_mentions(&tasks[2].stderr, &["task 2 cannot use the PMI-2 connection", "PMI_FD=999"]);
}
