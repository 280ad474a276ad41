//! The rank's own pointer, the shared one, and ordered access.

use rankwire::{File, Layout, Seek};

use crate::support::wait_until;
use crate::{contents, file_program, fill};

#[test]
fn the_two_pointers_count_in_the_view_and_are_independent() {
    file_program(|world, path| {
        let values: Vec<u16> = (0..21).collect();
        fill(&world, path, bytemuck::cast_slice(&values))?;
        let file = File::open(&world, path)?;
        // Values 2, 3, 7, 8, 12, 13, 17, 18, and then 22, which is past the end.
        let view = Layout::contiguous(2, &Layout::of::<u16>())?.resized(0, 10)?;
        file.set_view::<u16>(4, &view)?;
        let mut got = [0u16; 3];
        assert_eq!((file.read(&mut got)?, got, file.position()), (3, [2, 3, 7], 3));
        assert_eq!((file.read_at(&mut got, 5)?, got, file.position()), (3, [13, 17, 18], 3));
        assert_eq!((file.seek(Seek::Current(-2))?, file.seek(Seek::Start(50))?), (1, 50));
        assert_eq!((file.seek(Seek::End(-2))?, file.read(&mut got)?, got), (6, 2, [17, 18, 18]));

        assert_eq!(file.shared_position()?, 0);
        assert_eq!(file.seek_shared(Seek::End(-1))?, 7);
        assert_eq!(file.seek_shared(Seek::Current(-5))?, 2);
        file.read_ordered(&mut got[..2])?;
        assert_eq!(got[..2], [[7, 8], [12, 13]][world.rank()]);
        assert_eq!((file.shared_position()?, file.position()), (6, 9));

        file.set_view::<u16>(0, &view)?;
        assert_eq!((file.shared_position()?, file.position()), (0, 0));
        file.close()
    })
    .passes_everywhere(2);
}

#[test]
fn shared_transfers_take_each_place_once_while_rank_zero_computes() {
    file_program(|world, path| {
        let file = File::create(&world, path)?;
        if world.rank() == 0 {
            wait_until("the others have written", || {
                path.metadata().unwrap().len() == 2 * 100 * 12
            });
        } else {
            (0..100).try_for_each(|n| file.write_shared(&[world.rank() as u32 * 100 + n; 3]))?;
        }
        file.seek_shared(Seek::Start(0))?;
        let (mut mine, mut record) = (Vec::new(), [0u32; 3]);
        while file.read_shared(&mut record)? == 3 {
            assert_eq!(record, [record[0]; 3]);
            mine.push(record[0]);
        }
        let mut all = world.allgather_object(&mine)?.concat();
        all.sort_unstable();
        assert!(all.into_iter().eq(100..300));
        assert_eq!(path.parent().unwrap().read_dir()?.count(), 1, "there is a side file");
        file.close()
    })
    .passes_everywhere(3);
}

#[test]
fn ordered_transfers_follow_rank_order_with_uneven_and_empty_parts() {
    file_program(|world, path| {
        let file = File::create(&world, path)?;
        for parts in [["", "bbb", "", "d"], ["", "", "", ""], ["A", "", "CC", "DDD"]] {
            file.write_ordered(parts[world.rank()].as_bytes())?;
        }
        assert_eq!(file.shared_position()?, 10);
        assert_eq!(contents(&world, path)?, b"bbbdACCDDD");
        file.seek_shared(Seek::Start(1))?;
        let mut got = vec![b'.'; [4, 0, 7, 2][world.rank()]];
        let count = file.read_ordered(&mut got)?;
        let expected = [(4, "bbdA"), (0, ""), (5, "CCDDD.."), (0, "..")][world.rank()];
        assert_eq!((count, &*String::from_utf8_lossy(&got)), expected);
        file.close()
    })
    .passes_everywhere(4);
}
