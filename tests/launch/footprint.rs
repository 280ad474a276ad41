//! The manual's table of a node's shared memory is what a job takes.

use std::os::unix::fs::MetadataExt;

use rankwire_device::{JobShape, Segment, Settings};

use crate::support::{Run, program};

const MIB: f64 = (1 << 20) as f64;
const PAGE: &str = include_str!("../../docs/containers.md");

struct Row {
    ranks: usize,
    file: f64,
    idle: Option<f64>,
    all_talk: f64,
}

fn table() -> Vec<Row> {
    let row = |line: &str| {
        let cells = line.split('|').map(|cell| cell.trim().replace(',', "").parse::<f64>().ok());
        let [_, ranks, file, idle, _, _, all_talk, _, _] = cells.collect::<Vec<_>>()[..] else {
            return None;
        };
        Some(Row { ranks: ranks? as usize, file: file?, idle, all_talk: all_talk? })
    };
    PAGE.lines().filter_map(row).collect()
}

fn resident_mib() -> f64 {
    let mut descriptors = std::fs::read_dir("/proc/self/fd").unwrap().map(|it| it.unwrap().path());
    let memory = descriptors
        .find(|it| it.read_link().is_ok_and(|it| it.to_string_lossy().contains("memfd:rankwire")));
    memory.unwrap().metadata().unwrap().blocks() as f64 * 512.0 / MIB
}

#[test]
fn the_file_has_the_size_that_the_manual_gives() {
    let file_mib = |row: &Row| {
        let shape = JobShape {
            id: uuid::Uuid::nil(),
            node_names: vec!["a".into()],
            node_of_rank: vec![0; row.ranks],
            settings: Settings::default(),
        };
        let segment = Segment::create(&shape, 0).unwrap();
        (rustix::fs::fstat(segment.fd()).unwrap().st_size as f64 / MIB).ceil()
    };
    let rows = table();
    assert_eq!(rows.len(), 11);
    assert_eq!(
        Vec::from_iter(rows.iter().map(file_mib)),
        Vec::from_iter(rows.iter().map(|it| it.file))
    );
}

#[test]
fn as_much_is_resident_as_the_manual_gives() {
    let ranks = program(|world| {
        let (rank, size) = (world.rank(), world.size());
        let row = table().into_iter().find(|row| row.ranks == size).unwrap();
        let measure = || {
            world.barrier()?;
            let resident = resident_mib();
            world.barrier().map(|()| resident)
        };
        let idle = measure()?;
        for distance in (1..size).flat_map(|distance| [distance; 32]) {
            let (to, from) = ((rank + distance) % size, (rank + size - distance) % size);
            world.sendrecv(&[0u8; 4096], to, 0, &mut [0u8; 4096], from, 0)?;
        }
        let all_talk = measure()?;
        assert!(idle <= row.idle.unwrap() + 0.1, "{idle}");
        assert!((0.95..1.05).contains(&(all_talk / row.all_talk)), "{all_talk}");
        Ok(())
    });
    let huge_pages = std::fs::read_to_string("/sys/kernel/mm/transparent_hugepage/shmem_enabled");
    let has_huge_pages =
        huge_pages.is_ok_and(|it| !it.contains("[never]") && !it.contains("[advise]"));
    // The table holds only for pages of this size.
    if rankwire_sys::memory::page_size() == 4096 && !has_huge_pages {
        ranks.run("-n 8").succeeds();
    }
}
