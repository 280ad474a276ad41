//! An error names the line of the call that returned it.

use std::fs;
use std::path::Path;
use std::time::{Duration, UNIX_EPOCH};

use rankwire::{Comm, ErrorKind, File, Layout, RequestSet, Result, Stencil, op};

#[track_caller]
fn assert_from_this_line<T>(result: Result<T>) {
    let (here, text) = (std::panic::Location::caller(), result.err().unwrap().to_string());
    assert!(text.ends_with(&format!("(at {}:{})", here.file(), here.line())), "{text}");
}

#[test]
fn every_kind_of_call_names_its_caller() {
    rankwire::local(1, |world| {
        assert_from_this_line(world.send(&[1], 5, 0));
        assert_from_this_line(world.irecv(vec![1], 5, 0));
        assert_from_this_line(world.recv_vec::<u8>(5, 0));
        assert_from_this_line(world.send_object("text", 5, 0));
        assert_from_this_line(world.bcast(&mut [1], 5));
        assert_from_this_line(world.ireduce(vec![1], op::Sum, 5));
        assert_from_this_line(world.alltoall_vec(&[1], &[2]));
        assert_from_this_line(world.bcast_object::<u8>(None, 0));
        let unserialisable = UNIX_EPOCH - Duration::from_secs(1);
        assert_from_this_line(world.allgather_object(&unserialisable));
        assert_from_this_line(world.group().include(&[5]));
        assert_from_this_line(world.grid(&[1], &[true])?.halo::<u8>(&[1], &[1], Stencil::Box));
        assert_from_this_line(world.window::<u8>(1)?.load(0, 5));
        assert_from_this_line(Layout::contiguous(usize::MAX, &Layout::of::<u8>()));
        assert_from_this_line(File::open(&world, "/dev/null/absent"));

        let too_long = || world.bsend(&[1, 2], 0, 0).and_then(|()| world.irecv(vec![0], 0, 0));
        assert_from_this_line(too_long()?.wait());
        assert_from_this_line(rankwire::waitall(&[too_long()?]));
        assert_from_this_line(RequestSet::from_iter([((), too_long()?)]).wait_next().unwrap().1);
        Ok(())
    })
    .unwrap();
}

#[test]
fn an_error_keeps_its_line_through_closures_and_the_applications_own_has_none() {
    let (send, line) = (|world: &Comm| world.send(&[1], 5, 0), line!());
    let text = rankwire::local(1, |world| world.scope(|_| send(&world))).unwrap_err().to_string();
    assert_eq!(text.matches("(at ").count(), 1, "{text}");
    assert!(text.ends_with(&format!(":{line})")), "{text}");

    let own = rankwire::local(1, |_| Err::<(), _>(rankwire::Error::other("my own"))).unwrap_err();
    assert_eq!((own.kind(), own.to_string().as_str()), (ErrorKind::Other, "my own"));
}

/// Without the attribute, a function's errors would name a line of the library.
#[test]
fn every_public_function_that_can_fail_tracks_its_caller() {
    fn check(path: &Path, checked: &mut usize) {
        if path.is_dir() {
            return fs::read_dir(path)
                .unwrap()
                .for_each(|entry| check(&entry.unwrap().path(), checked));
        }
        let source = fs::read_to_string(path).unwrap();
        for (at, _) in source.match_indices("pub fn ") {
            let signature = source[at..].split('{').next().unwrap();
            if signature.contains("-> Result<") && is_exported(&source[..at], signature) {
                let before = source[..at].trim_end().lines().rev();
                let mut attributes =
                    before.map(str::trim).take_while(|line| line.starts_with("#["));
                assert!(attributes.any(|line| line == "#[track_caller]"), "{path:?}: {signature}");
                *checked += 1;
            }
        }
    }
    let mut checked = 0;
    check(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &mut checked);
    assert!(checked > 100, "{checked}");
}

/// Whether the crate's root exports the function with this signature, or the type of the `impl` that `before` ends in.
fn is_exported(before: &str, signature: &str) -> bool {
    let name = if before.ends_with('\n') {
        signature.trim_start_matches("pub fn ")
    } else if let Some(header) = before.lines().rfind(|line| line.starts_with("impl")) {
        let header = header.trim_end_matches(" {");
        header.rsplit_once("> ").or(header.split_once(' ')).unwrap().1
    } else {
        // The methods in a macro come before any `impl`.
        return true;
    };
    let name = name.split(['<', '(']).next().unwrap();
    let exports = include_str!("../src/lib.rs").split("pub use ").skip(1);
    let mut words =
        exports.flat_map(|it| it.split(';').next().unwrap().split([' ', '{', '}', ',', ':']));
    words.any(|word| word == name)
}
