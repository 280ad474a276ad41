//! Layouts against MPI's own definition: a plain list of bytes and bound markers.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

#[derive(Clone, Debug, Default)]
struct Model {
    bytes: Vec<isize>,
    natural: Vec<(isize, isize)>,
    markers: Vec<(isize, isize)>,
    alignment: isize,
}

impl Model {
    fn bounds(&self) -> (isize, isize) {
        let pairs = if self.markers.is_empty() { &self.natural } else { &self.markers };
        (
            pairs.iter().map(|pair| pair.0).min().unwrap_or(0),
            pairs.iter().map(|pair| pair.1).max().unwrap_or(0),
        )
    }

    fn extent(&self) -> isize {
        self.bounds().1 - self.bounds().0
    }

    fn of<'a>(blocks: impl IntoIterator<Item = (isize, usize, &'a Self)>) -> Self {
        let mut whole = Self::default();
        for (displacement, count, item) in blocks {
            let extent = item.extent();
            for at in (0..count as isize).map(|n| displacement + n * extent) {
                whole.bytes.extend(item.bytes.iter().map(|byte| byte + at));
                whole.natural.extend(item.natural.iter().map(|(low, high)| (low + at, high + at)));
                whole.markers.extend(item.markers.iter().map(|(low, high)| (low + at, high + at)));
                whole.alignment = whole.alignment.max(item.alignment);
            }
        }
        whole
    }
}

fn layouts() -> impl Strategy<Value = (Layout, Model)> {
    let leaf = prop_oneof![
        Just((1, 1)),
        Just((2, 2)),
        Just((4, 4)),
        Just((8, 8)),
        (1..140usize, Just(1usize))
    ];
    let leaf = leaf.prop_map(|(size, alignment)| {
        let (bytes, natural) = ((0..size as isize).collect(), vec![(0, size as isize)]);
        (
            Layout::primitive(size, alignment),
            Model { bytes, natural, markers: vec![], alignment: alignment as isize },
        )
    });
    leaf.prop_recursive(3, 24, 3, |item| {
        let strided = (0..5usize, 0..4usize, -4..7isize, item.clone()).prop_map(
            |(count, len, stride, (item, model))| {
                let blocks =
                    (0..count as isize).map(|n| (n * stride * model.extent(), len, &model));
                (Layout::strided(count, len, stride, &item).unwrap(), Model::of(blocks))
            },
        );
        let indexed = (vec((-3..12isize, 0..3usize), 0..5), item.clone()).prop_map(
            |(blocks, (item, model))| {
                let placed = blocks.iter().map(|&(at, len)| (at * model.extent(), len, &model));
                (Layout::indexed(blocks.clone(), &item).unwrap(), Model::of(placed))
            },
        );
        let structure = vec((-40..300isize, 0..3usize, item.clone()), 0..4).prop_map(|fields| {
            let mut model =
                Model::of(fields.iter().map(|(at, count, item)| (*at, *count, &item.1)));
            if model.markers.is_empty() && !model.natural.is_empty() {
                let (low, high) = model.bounds();
                model.natural.push((low, high + (low - high).rem_euclid(model.alignment)));
            }
            (
                Layout::structure(fields.iter().map(|(at, count, item)| (*at, *count, &item.0)))
                    .unwrap(),
                model,
            )
        });
        let axis = || (0..2usize, 0..3usize, 0..2usize);
        let subarray = (axis(), axis(), item.clone()).prop_map(|(rows, columns, (item, model))| {
            let whole = [rows.0 + rows.1 + rows.2, columns.0 + columns.1 + columns.2];
            let starts = (rows.0..rows.0 + rows.1)
                .map(|row| (row * whole[1] + columns.0) as isize * model.extent());
            let mut expected = Model::of(starts.map(|at| (at, columns.1, &model)));
            expected.markers = vec![(0, (whole[0] * whole[1]) as isize * model.extent())];
            expected.alignment = model.alignment;
            (
                Layout::subarray(&whole, &[rows.1, columns.1], &[rows.0, columns.0], &item)
                    .unwrap(),
                expected,
            )
        });
        let resized =
            (-9..9isize, -9..200isize, item).prop_map(|(lower, extent, (item, model))| {
                (
                    item.resized(lower, extent).unwrap(),
                    Model { markers: vec![(lower, lower + extent)], ..model },
                )
            });
        prop_oneof![strided, indexed, structure, subarray, resized]
    })
}

fn bytes_of(footprint: &Footprint) -> Vec<isize> {
    let mut bytes = Vec::new();
    footprint.for_each_block(0..footprint.size(), |at, len| bytes.extend(at..at + len as isize));
    bytes
}

fn some_range(len: usize, ends: (usize, usize)) -> Range<usize> {
    let (a, b) = (ends.0 % (len + 1), ends.1 % (len + 1));
    a.min(b)..a.max(b)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 600, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn size_bounds_and_span_follow_the_type_map((layout, model) in layouts(), count in 0..4usize) {
        prop_assert_eq!(layout.size(), model.bytes.len());
        prop_assert_eq!((layout.lower_bound(), layout.extent()), (model.bounds().0, model.extent()));
        let bytes = Model::of([(0, count, &model)]).bytes;
        let span = bytes.iter().min().map_or(0..0, |&low| low..bytes.iter().max().unwrap() + 1);
        prop_assert_eq!(layout.span(count), Some(span));
        let contiguous = bytes.windows(2).all(|pair| pair[1] == pair[0] + 1);
        prop_assert_eq!(layout.contiguous_offset(count), contiguous.then(|| bytes.first().copied().unwrap_or(0)));
    }

    #[test]
    fn any_packed_range_moves_exactly_its_bytes((layout, model) in layouts(), ends: (usize, usize)) {
        let bytes = Model::of([(0, 3, &model)]).bytes;
        let (range, span) = (some_range(bytes.len(), ends), layout.span(3).unwrap());
        let places: Vec<usize> = bytes[range.clone()].iter().map(|at| (at - span.start) as usize).collect();
        let memory: Vec<u8> = (0..span.len()).map(|at| (at % 251) as u8).collect();
        let mut packed = vec![0; range.len()];
        // SAFETY: `memory` holds the whole span, and `packed` the range.
        unsafe { layout.pack(memory.as_ptr().wrapping_offset(-span.start), range.start as u64, packed.as_mut_ptr(), range.len()) };
        prop_assert!(packed.iter().eq(places.iter().map(|&at| &memory[at])));

        let (mut unpacked, mut expected) = (vec![255; span.len()], vec![255; span.len()]);
        places.iter().for_each(|&at| expected[at] = memory[at]);
        // SAFETY: as above.
        unsafe { layout.unpack(unpacked.as_mut_ptr().wrapping_offset(-span.start), range.start as u64, packed.as_ptr(), range.len()) };
        prop_assert_eq!(unpacked, expected);
    }

    #[test]
    fn footprints_survive_clipping_and_the_wire((layout, model) in layouts(), outer: (usize, usize), inner: (usize, usize)) {
        let bytes = Model::of([(0, 3, &model)]).bytes;
        let outer = some_range(bytes.len(), outer);
        let inner = some_range(outer.len(), inner);
        let footprint = layout.footprint(outer.start, outer.len()).unwrap().clip(inner.clone());
        let footprint = Footprint::decode(&footprint.encode()).unwrap();
        let bytes = &bytes[outer][inner];
        prop_assert_eq!(bytes_of(&footprint), bytes);
        prop_assert_eq!(footprint.is_ascending(), bytes.is_sorted_by(|a, b| a < b));
        if footprint.is_ascending() {
            for at in footprint.span().start - 2..footprint.span().end.min(3000) + 2 {
                prop_assert_eq!(footprint.bytes_below(at), bytes.partition_point(|&byte| byte < at));
            }
        }
    }

    #[test]
    fn decoding_noise_never_panics(bytes in vec(prop_oneof![0..4u8, any::<u8>()], 0..40)) {
        if let Some(footprint) = Footprint::decode(&bytes) {
            prop_assert!(footprint.span().start <= footprint.span().end);
        }
    }
}

#[test]
fn a_regular_layout_of_a_trillion_blocks_takes_a_few_bytes() {
    let cube = Layout::subarray(
        &[1 << 20, 1 << 21, 4],
        &[1 << 20, 1 << 20, 3],
        &[0, 5, 1],
        &Layout::of::<f32>(),
    )
    .unwrap();
    assert_eq!(cube.size(), 12 << 40);
    assert!(cube.footprint(7, cube.size()).unwrap().encode().len() < 200);
}

#[test]
fn absolute_addresses_work_from_a_null_base() {
    let (a, b) = (7u32, Box::new(9u32));
    let addresses =
        [&raw const *b, &raw const a].map(|value| (value.expose_provenance() as isize, 1));
    let layout = Layout::indexed_bytes(addresses, &Layout::of::<u32>()).unwrap();
    let mut packed = [0u32; 2];
    // SAFETY: the blocks are `b` and `a`, and `packed` has their size.
    unsafe { layout.pack(std::ptr::null(), 0, packed.as_mut_ptr().cast(), 8) };
    assert_eq!(packed, [9, 7]);
}

#[test]
fn very_deep_nesting_does_not_overflow_the_stack() {
    let byte = Layout::of::<u8>();
    let mut layout = byte.clone();
    for n in 1..1500 {
        layout = Layout::structure([(0, 1, &layout), (n * n, 1, &byte)]).unwrap();
    }
    assert!(layout.data.tree.summary().depth < 20);
    assert!(bytes_of(&layout.data).into_iter().eq((0..1500).map(|n| n * n)));
}

#[test]
fn overflow_and_bad_shapes_are_errors() {
    let word = Layout::of::<u64>();
    let results = [
        Layout::contiguous(1 << 60, &word),
        Layout::strided(2, 1, isize::MAX / 4, &word),
        Layout::strided_bytes(usize::MAX, 1, 0, &word),
        Layout::indexed_bytes([(isize::MAX - 3, 1)], &word),
        Layout::indexed_bytes([(isize::MIN, 1), (0, 1)], &word),
        Layout::subarray(&[1 << 40, 1 << 40], &[1, 1], &[0, 0], &word),
        word.resized(isize::MAX, 1),
    ];
    for result in results {
        assert_eq!(result.unwrap_err().kind(), ErrorKind::InvalidCount);
    }
    assert_eq!(word.span(usize::MAX), None);
    let error = Layout::subarray(&[4, 4], &[2, 3], &[0, 2], &word).unwrap_err();
    assert_eq!(error.to_string(), "subarray: 3 items from 2 do not fit the 4 of dimension 1");
}
