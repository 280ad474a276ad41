//! Options, enums and short lists inside the items of long lists, whose shapes differ from one item to the next.

use std::cell::Cell;
use std::fmt::Debug;

use fastrand::Rng;
use rankwire::ErrorKind::Serialization;
use serde::de::{DeserializeOwned, EnumAccess, VariantAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Value, json};

use crate::assert_error;
use crate::object_types::{Carrier, alone};

const LEN: usize = 60;

thread_local! {
    static WRITES: Cell<usize> = const { Cell::new(0) };
    static READS: Cell<usize> = const { Cell::new(0) };
}

/// A number that counts how often it is written and read.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Counted(f64);

impl Serialize for Counted {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        WRITES.set(WRITES.get() + 1);
        self.0.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Counted {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        READS.set(READS.get() + 1);
        f64::deserialize(deserializer).map(Self)
    }
}

macro_rules! types {
    ($($item:item)*) => { $(#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)] $item)* };
}

types! {
    struct Point { x: Counted, y: f64 }
    struct Aliased { #[serde(alias = "across")] x: Counted, y: f64 }
    struct Node { centre: Point, children: Vec<Node> }
    enum Shape { Nothing, Dot(Point), Line(Point, Point), Disc { centre: Point, radius: Option<f32> } }
    struct Sparse {
        #[serde(default, skip_serializing_if = "Option::is_none")] left: Option<Counted>,
        #[serde(default, skip_serializing_if = "Option::is_none")] right: Option<Counted>,
    }
    enum Holder {
        Whole(Sparse),
        Maybe(Option<Sparse>),
        Inline { #[serde(default, skip_serializing_if = "Vec::is_empty")] below: Vec<Holder>, mass: f32 },
    }
}

fn list<T>(item: impl FnMut(usize) -> T) -> Vec<T> {
    (0..LEN).map(item).collect()
}

fn point(n: usize) -> Point {
    Point { x: Counted(n as f64), y: 0.5 }
}

fn shape(n: usize) -> Shape {
    match n * n / 3 % 4 {
        0 => Shape::Nothing,
        1 => Shape::Dot(point(n)),
        2 => Shape::Line(point(n), point(n + 1)),
        _ => Shape::Disc { centre: point(n), radius: n.is_multiple_of(2).then_some(2.0) },
    }
}

fn node(depth: usize) -> Node {
    Node { centre: point(depth), children: (0..depth).map(node).collect() }
}

/// Asserts that `value` arrives, and that none of its parts is written or read a second time.
#[track_caller]
fn takes_one_pass<T: Serialize + DeserializeOwned + PartialEq + Debug>(it: &Carrier, value: T) {
    let parts = format!("{value:?}").matches("Counted").count();
    WRITES.set(0);
    READS.set(0);
    it.keeps(value);
    assert_eq!([WRITES.get(), READS.get()], [parts; 2]);
}

#[test]
fn the_usual_shapes_are_written_and_read_once() {
    alone(|it| {
        takes_one_pass(it, list(shape));
        takes_one_pass(it, list(|n| (shape(n), Some(Some(shape(n + 1))))));
        takes_one_pass(it, list(|n| (n % 3 == 2).then(|| point(n))));
        takes_one_pass(it, list(|n| vec![point(n); n % 4]));
        takes_one_pass(it, list(|n| Aliased { x: Counted(n as f64), y: 0.5 }));
        takes_one_pass(it, node(7));
    });
}

#[test]
fn an_option_or_a_variant_takes_four_bytes_beside_its_numbers() {
    fn bytes_each(it: &Carrier, item: impl Serialize + Clone) -> usize {
        let len = |items| it.bytes_of(&vec![item.clone(); items]).len();
        (len(60) - len(40)) / 20
    }
    alone(|it| {
        assert_eq!(bytes_each(it, Some(point(1))), 4 + 16);
        assert_eq!(bytes_each(it, Shape::Line(point(1), point(2))), 4 + 32);
        assert_eq!(bytes_each(it, vec![point(1); 3]), 6 + 48);
    });
}

#[test]
fn a_list_may_begin_with_any_number_of_items_that_hold_nothing() {
    alone(|it| {
        for empty in 0..=LEN {
            takes_one_pass(it, list(|n| (n >= empty).then(|| point(n))));
            takes_one_pass(it, list(|n| if n < empty { Shape::Nothing } else { shape(n) }));
        }
    });
}

fn holder(rng: &mut Rng, depth: u32) -> Holder {
    let mut part = || (rng.u8(..8) > 0).then(|| Counted(rng.f64()));
    let sparse = Sparse { left: part(), right: part() };
    match rng.u8(..if depth == 0 { 2 } else { 3 }) {
        0 => Holder::Whole(sparse),
        1 => Holder::Maybe(rng.bool().then_some(sparse)),
        _ => {
            let below = (0..rng.u8(..4)).map(|_| holder(rng, depth - 1)).collect();
            Holder::Inline { below, mass: 0.5 }
        }
    }
}

#[test]
fn one_variant_may_have_several_shapes() {
    alone(|it| {
        for seed in 0..200 {
            let rng = &mut Rng::with_seed(seed);
            let sent = list(|_| holder(rng, 3));
            assert_eq!(it.carry::<Value>(&sent).unwrap(), json!(sent), "seed {seed}");
            it.keeps(sent);
        }
    });
}

#[test]
fn a_shape_costs_a_second_serialisation_only_where_it_is_new() {
    let sparse = |n: usize| {
        let part = |bit: usize| (n & bit != 0).then_some(Counted(0.5));
        Some(Sparse { left: part(1), right: part(2) })
    };
    alone(move |it| {
        WRITES.set(0);
        it.keeps(list(sparse));
        assert!(WRITES.get() <= LEN + 4, "{}", WRITES.get());
    });
}

#[test]
fn variants_and_their_fields_go_by_name_in_a_long_list_too() {
    types! {
        struct Backwards { y: f64, x: f64 }
        enum Reordered {
            Disc { radius: Option<f64>, centre: Backwards }, Line((f64, f64), Point), Dot(Backwards), Nothing,
        }
        #[serde(rename = "Shape")]
        enum Shrunken { Nothing, Dot(Point), Line(Point, Point) }
    }
    alone(|it| {
        let one_by_one = list(|n| it.carry::<Reordered>(&shape(n)).unwrap());
        assert_eq!(it.carry::<Vec<Reordered>>(&list(shape)).unwrap(), one_by_one);
        let late_disc = list(|n| shape(if n == 50 { 3 } else { 2 }));
        assert_error(it.carry::<Vec<Shrunken>>(&late_disc), Serialization, &["Disc"]);
    });
}

#[test]
fn lists_of_one_shape_may_be_read_as_different_types() {
    types! { struct Backwards { y: f64, x: f64 } }
    let backwards = |n| Backwards { y: 0.5, x: n as f64 };
    alone(move |it| {
        let arrived = it.carry::<(Vec<Point>, Vec<Backwards>)>(&(list(point), list(point)));
        assert_eq!(arrived.unwrap(), (list(point), list(backwards)));
        let sent = list(|n| (Some(point(n)), Some(point(n))));
        let arrived = it.carry::<Vec<(Option<Point>, Option<Backwards>)>>(&sent);
        assert_eq!(arrived.unwrap(), list(|n| (Some(point(n)), Some(backwards(n)))));
        assert_error(
            it.carry::<Vec<(Option<Point>, Option<(u64, u64)>)>>(&sent),
            Serialization,
            &["found an f64"],
        );
    });
}

#[test]
fn an_item_that_is_nested_too_deeply_gives_an_error() {
    /// A `Some` of a pair of a float and itself, without end.
    struct Endless;
    impl Serialize for Endless {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            // An optimiser that knew there is no end would make this a loop, which takes no stack.
            std::hint::black_box(true).then_some((0.5, Endless)).serialize(serializer)
        }
    }
    #[derive(Serialize)]
    enum Item {
        Flat(f64),
        Deep(Endless),
    }
    crate::threads(1, |world| {
        let sent = list(|n| if n == 40 { Item::Deep(Endless) } else { Item::Flat(0.5) });
        assert_error(world.send_object(&sent, 0, 0), Serialization, &["nested too deeply"]);
        Ok(())
    });
}

#[test]
fn damaged_bytes_of_such_lists_give_a_value_or_an_error() {
    alone(|it| {
        let rng = &mut Rng::with_seed(1);
        let whole = it.bytes_of(&(list(shape), node(5), list(|_| holder(rng, 1))));
        let errors = (0..whole.len()).filter(|&at| {
            let mut bytes = whole.clone();
            bytes[at] = if rng.bool() { rng.u8(0xC6..) } else { bytes[at] ^ 1 << rng.u8(..8) };
            let outcome = it.read::<(Vec<Shape>, Node, Vec<Holder>)>(&bytes);
            outcome.is_err_and(|error| error.kind() == Serialization)
        });
        assert!(errors.count() > whole.len() / 4);
    });
}

#[test]
fn one_shape_may_come_from_several_types() {
    /// Is another type each time, as one type may seem to be in an optimised build.
    struct Alternating(Sparse, Cell<bool>);
    impl Serialize for Alternating {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            if self.1.replace(!self.1.get()) {
                serializer.serialize_some(&self.0)
            } else {
                serializer.serialize_some(&Box::new(&self.0))
            }
        }
    }
    let sparse = |n| Sparse { left: (n == 50).then_some(Counted(1.0)), right: Some(Counted(2.0)) };
    alone(move |it| {
        let sent = list(|n| Alternating(sparse(n), n.is_multiple_of(2).into()));
        assert_eq!(it.carry::<Vec<Option<Sparse>>>(&sent).unwrap(), list(|n| Some(sparse(n))));
    });
}

#[test]
fn variants_without_data_never_become_the_levels_of_a_recursive_type() {
    types! {
        enum Flat { Leaf(u8), Minus }
        enum Recursive { Leaf(u8), Minus(Box<Recursive>) }
    }
    alone(|it| {
        let sent = [vec![Flat::Leaf(1); LEN], vec![Flat::Minus; 1_000_000]].concat();
        let bytes = it.bytes_of(&sent);
        // The second time, the thread remembers the names.
        for _ in 0..2 {
            assert_error(it.read::<Vec<Recursive>>(&bytes), Serialization, &["found ()"]);
        }
    });
}

/// The index of a variant without data. Its names are statics, as a derived enum's are only in an optimised build.
#[derive(Clone, Debug, PartialEq, Serialize)]
struct Index(u32);

impl<'de> Deserialize<'de> for Index {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        static NAMES: [&str; 3] = ["Index", "Zero", "One"];
        deserializer.deserialize_enum(NAMES[0], &NAMES[1..], Index(0))
    }
}

impl<'de> Visitor<'de> for Index {
    type Value = Self;
    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("an enum")
    }
    fn visit_enum<A: EnumAccess<'de>>(self, access: A) -> Result<Self, A::Error> {
        let (index, content) = access.variant()?;
        content.unit_variant().map(|()| Index(index))
    }
}

#[test]
fn a_content_that_the_receiver_does_not_want_never_becomes_the_next_value() {
    types! {
        enum Maybe<T> { Full(T), Empty }
        enum Sent { Pair(Maybe<u8>, ()), Nothing }
        enum Received { Nothing, Pair(Index, u8) }
    }
    alone(|it| {
        let sent = list(|n| (1u8, if n == LEN - 1 { Maybe::Full(()) } else { Maybe::Empty }));
        let expected = list(|n| (1u8, Index((n != LEN - 1).into())));
        assert_eq!(it.carry::<Vec<(u8, Index)>>(&sent).unwrap(), expected);
        let last = Sent::Pair(Maybe::Full(7), ());
        let sent = list(|n| (1u8, if n == LEN - 1 { last.clone() } else { Sent::Nothing }));
        assert_error(it.carry::<Vec<(u8, Received)>>(&sent), Serialization, &["expected no data"]);
    });
}
