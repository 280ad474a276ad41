//! Random values, damaged bytes and deep nesting as objects. `OBJECT_SEEDS` sets the number of random cases.

use std::collections::BTreeMap;
use std::ops::Range;

use fastrand::Rng;
use rankwire::ErrorKind::Serialization;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::ser::SerializeSeq;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::assert_error;
use crate::object_types::{Carrier, alone};

fn seeds() -> Range<u64> {
    0..std::env::var("OBJECT_SEEDS").map_or(400, |count| count.parse().unwrap())
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
enum Tree {
    Leaf,
    Integers(u8, i8, u16, i32, u64, i64),
    Floats(Vec<f64>, Box<[f32; 17]>),
    Text {
        text: String,
        letter: char,
        bytes: Vec<u8>,
    },
    Records(Vec<Record>),
    Maybe(Option<Box<Tree>>),
    List(Vec<Tree>),
    Map(BTreeMap<String, Tree>),
    Sparse {
        #[serde(skip_serializing_if = "Option::is_none")]
        left: Option<Box<Tree>>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        flags: Vec<bool>,
    },
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Record {
    place: (f32, i8),
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    trees: Vec<Tree>,
    count: u64,
}

/// Of any number of bits, and often at the edge of that.
fn integer(rng: &mut Rng) -> i128 {
    let edge = [rng.i128(..), i128::MAX, i128::MIN][rng.usize(..3)] >> rng.u32(..128);
    edge.wrapping_add(rng.i128(-1..=1))
}

fn several<T, C: FromIterator<T>>(rng: &mut Rng, most: usize, item: impl Fn(&mut Rng) -> T) -> C {
    (0..rng.usize(..=most)).map(|_| item(rng)).collect()
}

fn tree(rng: &mut Rng, depth: u32) -> Tree {
    let text = |rng: &mut Rng| several(rng, 20, |rng| rng.char(..));
    let maybe = |rng: &mut Rng| rng.bool().then(|| tree(rng, depth - 1).into());
    match rng.u8(..if depth == 0 { 4 } else { 12 }) {
        0 => Tree::Leaf,
        1 => {
            let [a, b, c, d, e, f] = [(); 6].map(|()| integer(rng));
            Tree::Integers(a as u8, b as i8, c as u16, d as i32, e as u64, f as i64)
        }
        2 => Tree::Floats(several(rng, 3, Rng::f64), [rng.f32(); 17].into()),
        3 => Tree::Text {
            text: text(rng),
            letter: rng.char(..),
            bytes: several(rng, 140, |it| it.u8(..)),
        },
        4 => Tree::Maybe(maybe(rng)),
        5 => Tree::Sparse { left: maybe(rng), flags: several(rng, 1, Rng::bool) },
        10 => Tree::Records(several(rng, 40, |rng| Record {
            place: (rng.f32(), rng.i8(..)),
            trees: Vec::from_iter((rng.u8(..30) == 0).then(|| tree(rng, depth - 1))),
            count: integer(rng) as u64,
        })),
        11 => {
            Tree::List(several(
                rng,
                40,
                |rng| if rng.u8(..30) == 0 { tree(rng, 0) } else { Tree::Leaf },
            ))
        }
        6 | 7 => Tree::List(several(rng, 4, |rng| tree(rng, depth - 1))),
        _ => Tree::Map(several(rng, 4, |rng| (text(rng), tree(rng, depth - 1)))),
    }
}

/// Makes serde buffer the tree, which it then reads through `deserialize_any`.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum Buffered {
    Tree(Tree),
}

#[test]
fn random_values_arrive_unchanged() {
    alone(|it| {
        for seed in seeds() {
            it.keeps(tree(&mut Rng::with_seed(seed), 3));
            it.keeps(Buffered::Tree(tree(&mut Rng::with_seed(seed), 3)));
        }
    });
}

#[test]
fn a_random_integer_arrives_as_exactly_the_types_that_hold_it() {
    fn check<T: DeserializeOwned + TryFrom<i128> + PartialEq>(it: &Carrier, value: i128) {
        assert!(it.carry::<T>(&value).ok() == T::try_from(value).ok(), "{value}");
    }
    alone(|it| {
        let signed = [check::<i8>, check::<i16>, check::<i32>, check::<i64>, check::<i128>];
        let unsigned = [check::<u8>, check::<u16>, check::<u32>, check::<u64>, check::<u128>];
        for value in seeds().map(|seed| integer(&mut Rng::with_seed(seed))).chain(-40..140) {
            signed.iter().chain(&unsigned).for_each(|check| check(it, value));
        }
    });
}

#[derive(Serialize)]
#[serde(untagged)]
enum Item {
    Byte(u8),
    Float(f64),
    List(Unmeasured),
}

/// A sequence that gives no length, or a wrong one.
struct Unmeasured(Option<usize>, Vec<Item>);

impl Serialize for Unmeasured {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut sequence = serializer.serialize_seq(self.0)?;
        self.1.iter().try_for_each(|item| sequence.serialize_element(item))?;
        sequence.end()
    }
}

fn unmeasured(rng: &mut Rng, depth: u32) -> Unmeasured {
    let (usual, most) = (rng.u8(..2), if depth == 0 { 150 } else { 5 });
    let item = |rng: &mut Rng| match if rng.usize(..most) == 0 { rng.u8(..3) } else { usual } {
        2 if depth > 0 => Item::List(unmeasured(rng, depth - 1)),
        0 => Item::Byte(rng.u8(..)),
        _ => Item::Float(rng.f64()),
    };
    Unmeasured(
        [None, Some(3), Some(200), Some(usize::MAX)][rng.usize(..4)],
        several(rng, most, item),
    )
}

#[test]
fn a_sequence_may_change_its_type_midway_and_need_not_know_its_length() {
    fn as_json(list: &Unmeasured) -> Value {
        let item = |item: &Item| match item {
            Item::Byte(byte) => Value::from(*byte),
            Item::Float(float) => Value::from(*float),
            Item::List(list) => as_json(list),
        };
        list.1.iter().map(item).collect()
    }
    alone(|it| {
        for seed in seeds() {
            let list = unmeasured(&mut Rng::with_seed(seed), seed as u32 % 3);
            assert_eq!(it.carry::<Value>(&list).unwrap(), as_json(&list), "seed {seed}");
        }
    });
}

#[test]
fn damaged_bytes_give_a_value_or_an_error() {
    alone(|it| {
        let mut errors = 0;
        for seed in seeds() {
            let rng = &mut Rng::with_seed(seed);
            let whole = it.bytes_of(&tree(rng, 2));
            assert!(it.read::<Tree>(&whole[..rng.usize(..whole.len())]).is_err());
            for _ in 0..4 {
                let (mut bytes, at) = (whole.clone(), rng.usize(..whole.len()));
                match rng.u8(..4) {
                    0 => _ = bytes.remove(at),
                    1 => bytes.insert(at, rng.u8(0xC8..)),
                    2 => bytes[at] = rng.u8(0xC8..),
                    _ => bytes[at] ^= 1 << rng.u8(..8),
                }
                let results = [
                    it.read::<Tree>(&bytes).map(drop),
                    it.read::<Buffered>(&bytes).map(drop),
                    it.read::<Value>(&bytes).map(drop),
                    it.read::<(BTreeMap<u8, u8>,)>(&bytes).map(drop),
                ];
                errors += usize::from(results[0].is_err());
                results
                    .into_iter()
                    .filter_map(Result::err)
                    .for_each(|it| assert_eq!(it.kind(), Serialization));
            }
        }
        assert!(errors > seeds().count());
    });
}

/// The bytes of `value`, with `prefix` in front of them `times` times.
fn prefixed(it: &Carrier, prefix: &[u8], times: usize, value: &impl Serialize) -> Vec<u8> {
    [prefix.repeat(times), it.bytes_of(value)].concat()
}

#[test]
fn lengths_that_the_message_cannot_hold_are_refused_before_they_are_used() {
    alone(|it| {
        let sequence = it.bytes_of(&vec![()])[0];
        let endless = [&[sequence][..], &it.bytes_of(&u64::MAX)[..9]].concat();
        assert_error(
            it.read::<Vec<()>>(&prefixed(it, &endless, 1, &0)),
            Serialization,
            &["damaged"],
        );
        // Each level alone could be that long, but not all of them.
        let long = [&[sequence][..], &it.bytes_of(&30_000)[..3]].concat();
        assert_error(
            it.read::<Value>(&prefixed(it, &long, 20_000, &0)),
            Serialization,
            &["damaged"],
        );
    });
}

#[derive(Serialize, Deserialize)]
struct Chain(Option<Box<Chain>>);

#[derive(Serialize, Deserialize)]
enum List {
    End,
    Link(u32, Box<List>),
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Nest {
    Number(#[expect(dead_code, reason = "only the nesting matters")] u8),
    List(#[expect(dead_code, reason = "only the nesting matters")] Vec<Nest>),
}

#[test]
fn nesting_of_any_depth_gives_a_value_or_an_error() {
    fn deepest<T: DeserializeOwned>(it: &Carrier, level: &[u8], end: &impl Serialize) -> usize {
        let depths = std::iter::successors(Some(128), |depth| Some(depth * 3 / 2));
        let reads = |&depth: &usize| match it.read::<T>(&prefixed(it, level, depth, end)) {
            Ok(_) => true,
            failure => {
                assert_error(failure, Serialization, &["nested too deeply"]);
                false
            }
        };
        depths.take_while(reads).last().unwrap_or(0)
    }
    let check = |it: &Carrier| {
        let (some, list) = (&it.bytes_of(&Some(0))[..1], &it.bytes_of(&vec![0])[..2]);
        assert!(deepest::<Chain>(it, some, &None::<u8>) > 2000);
        assert!(deepest::<Value>(it, list, &0) > 256);
        assert!(deepest::<Nest>(it, list, &0) > 256);
        assert!(deepest::<IgnoredAny>(it, some, &0) > 256);
    };
    // An untagged enum takes a time that grows with the square of its depth, so the stack is small.
    alone(move |it| {
        std::thread::scope(|scope| {
            let thread = std::thread::Builder::new().stack_size(1 << 20);
            thread.spawn_scoped(scope, || check(it)).unwrap().join().unwrap();
        });
    });
}

#[test]
fn a_value_may_be_as_deep_as_a_format_that_checks_nothing_would_allow() {
    fn list(len: usize) -> List {
        (0..len).fold(List::End, |rest, _| List::Link(7, rest.into()))
    }
    /// Notes how far the stack reaches at the end of a list.
    #[derive(Deserialize)]
    enum Probe {
        #[serde(deserialize_with = "note_stack")]
        End,
        Link(
            #[expect(dead_code, reason = "it only takes room")] u32,
            #[expect(dead_code, reason = "the same")] Box<Probe>,
        ),
    }
    thread_local!(static DEEPEST: std::cell::Cell<usize> = const { std::cell::Cell::new(0) });
    fn note_stack<'de, D: serde::Deserializer<'de>>(_: D) -> Result<(), D::Error> {
        DEEPEST.set(rankwire_sys::stack::pointer());
        Ok(())
    }
    alone(|it| {
        let top = rankwire_sys::stack::pointer();
        postcard::from_bytes::<Probe>(&postcard::to_stdvec(&list(100)).unwrap()).unwrap();
        let levels =
            (top - rankwire_sys::stack::bounds().unwrap().start) * 100 / (top - DEEPEST.get());
        let mut rest = it.carry::<List>(&list(levels)).unwrap();
        for _ in 0..levels {
            let List::Link(7, next) = rest else { panic!("the list has changed") };
            rest = *next;
        }
        assert!(matches!(rest, List::End));
    });
}
