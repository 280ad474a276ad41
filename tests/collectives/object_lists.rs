//! Long lists as objects, whose items leave out what they have in common.

use std::cell::Cell;
use std::num::NonZeroU8;

use rankwire::ErrorKind::Serialization;
use serde::de::{SeqAccess, Visitor};
use serde::ser::SerializeTuple;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Value, json};

use crate::object_types::alone;
use crate::{assert_error, threads};

const LEN: usize = 40;

macro_rules! types {
    ($($item:item)*) => { $(#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)] $item)* };
}

types! {
    struct Vector { x: f64, y: f64, z: f64 }
    struct Particle { position: Vector, colour: [u8; 3], spin: (i8, f32) }
    struct Sparse {
        #[serde(default, skip_serializing_if = "Option::is_none")] left: Option<f64>,
        #[serde(default, skip_serializing_if = "Option::is_none")] right: Option<f64>,
        below: Vec<Sparse>,
    }
    enum Base { A, C, G, T, Other(String) }
    #[serde(untagged)]
    enum Either<L, R> { Left(L), Right(R) }
}

fn list<T>(item: impl FnMut(usize) -> T) -> Vec<T> {
    (0..LEN).map(item).collect()
}

fn vector(n: usize) -> Vector {
    Vector { x: n as f64, y: 0.5, z: -(n as f64) }
}

fn base(n: usize) -> Base {
    [Base::A, Base::C, Base::G, Base::T][n * n / 3 % 4].clone()
}

#[test]
fn an_item_takes_no_more_than_its_numbers() {
    let particle = |n| Particle { position: vector(n), colour: [n as u8; 3], spin: (-1, 0.5) };
    alone(move |it| {
        let (particles, bases) = (list(particle), list(base));
        assert_eq!(
            it.bytes_of(&&particles[..]).len() - it.bytes_of(&&particles[..20]).len(),
            20 * 32
        );
        assert_eq!(it.bytes_of(&&bases[..]).len() - it.bytes_of(&&bases[..20]).len(), 20);
        it.keeps(particles);
        it.keeps(list(|_| ([0.5; 0], [(); 0])));
        it.keeps(bases);
    });
}

#[test]
fn any_item_may_have_another_shape() {
    let leaf = |left, right| Sparse { left, right, below: Vec::new() };
    alone(move |it| {
        for odd in 0..300 {
            it.keeps(Vec::from_iter(
                (0..300).map(|n| if n == odd { Base::Other("N".into()) } else { base(n) }),
            ));
        }
        for odd in [0, 1, 2, 20, LEN - 1] {
            // Only a name tells these two apart.
            let sparse = |n| if n == odd { leaf(None, Some(2.0)) } else { leaf(Some(1.0), None) };
            it.keeps(list(sparse));
            it.keeps(list(|n| Sparse { below: list(sparse), ..sparse(n) }));
            it.keeps(list(|n| if n == odd { Either::Left(7u32) } else { Either::Right(base(n)) }));
            let pair =
                |n| if n == odd { Either::Left((1u8, 2u8)) } else { Either::Right((0.5, 2u8)) };
            it.keeps::<Vec<Either<_, (f64, _)>>>(list(pair));
        }
    });
}

#[test]
fn a_type_that_describes_nothing_gets_every_name() {
    alone(|it| {
        let sent =
            list(|n| (vector(n), list(vector), list(base), Some("text"), -300, [0.5f32; 20]));
        assert_eq!(it.carry::<Value>(&sent).unwrap(), json!(sent));
    });
}

/// A variant with any index and name, as a hand-written `Serialize` may give.
struct AnyVariant(u32, &'static str);

impl Serialize for AnyVariant {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_unit_variant("Any", self.0, self.1)
    }
}

#[test]
fn variants_keep_their_names_however_many_they_are_and_whatever_their_indexes() {
    alone(|it| {
        for (count, indexes) in [(5, 1), (100, 100), (700, 700)] {
            let names = Vec::from_iter((0..count).map(|n| &*format!("name{n}").leak()));
            let order = || (0..4 * count).map(|n| n * 7 % count);
            let sent = Vec::from_iter(order().map(|n| AnyVariant((n % indexes) as u32, names[n])));
            assert_eq!(
                it.carry::<Value>(&sent).unwrap(),
                Value::from_iter(order().map(|n| names[n]))
            );
        }
    });
}

#[test]
fn a_receivers_own_code_never_sees_another_fields_bytes() {
    #[derive(Deserialize)]
    struct Backwards {
        z: f64,
        #[serde(deserialize_with = "a_half")]
        x: f64,
        y: f64,
    }
    fn a_half<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
        f64::deserialize(deserializer).inspect(|&value| assert_eq!(value, 0.5))
    }
    alone(|it| {
        let arrived = it.carry::<Vec<Backwards>>(&list(|n| Vector { x: 0.5, y: 1.0, z: n as f64 }));
        let fields = arrived.unwrap().into_iter().map(|it| (it.x, it.y, it.z));
        assert!(fields.eq(list(|n| (0.5, 1.0, n as f64))));
    });
}

#[test]
fn a_receiver_that_asks_for_another_type_midway_is_refused() {
    /// A pair whose first item says what the second is.
    #[derive(Debug)]
    struct Chooser;
    impl<'de> Deserialize<'de> for Chooser {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            deserializer.deserialize_tuple(2, Chooser)
        }
    }
    impl<'de> Visitor<'de> for Chooser {
        type Value = Self;
        fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
            f.write_str("a pair")
        }
        fn visit_seq<A: SeqAccess<'de>>(self, mut pair: A) -> Result<Self, A::Error> {
            match pair.next_element()? {
                Some(true) => pair.next_element::<[f32; 2]>().map(|_| self),
                _ => pair.next_element::<f64>().map(|_| self),
            }
        }
    }
    alone(|it| {
        assert_eq!(it.carry::<Vec<Chooser>>(&list(|_| (false, 0.5))).unwrap().len(), LEN);
        let sent = list(|n| (n == 30, 0.5));
        assert_error(it.carry::<Vec<Chooser>>(&sent), Serialization, &["found an f64"]);
    });
}

#[test]
fn a_receiver_that_skips_bad_items_comes_to_the_end() {
    struct Good(Vec<(u8, u8)>);
    impl<'de> Deserialize<'de> for Good {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            deserializer.deserialize_seq(Good(Vec::new()))
        }
    }
    impl<'de> Visitor<'de> for Good {
        type Value = Self;
        fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
            f.write_str("a list")
        }
        fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self, A::Error> {
            Ok(Good(std::iter::from_fn(|| list.next_element().transpose()).flatten().collect()))
        }
    }
    alone(|it| {
        let sent =
            list(|n| if n == 5 { Either::Left((1u8, 300)) } else { Either::Right((1u8, 2u8)) });
        assert_eq!(it.carry::<Good>(&sent).unwrap().0, [(1, 2); LEN - 1]);
    });
}

#[test]
fn a_receiver_that_keeps_an_errors_text_gets_the_real_one() {
    #[derive(Debug, PartialEq)]
    struct Outcome(Result<NonZeroU8, String>);
    impl<'de> Deserialize<'de> for Outcome {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            Ok(Self(NonZeroU8::deserialize(deserializer).map_err(|error| error.to_string())))
        }
    }
    alone(|it| {
        let arrived = it.carry::<Vec<(Outcome, u8)>>(&list(|n| (u8::from(n != 30), 1u8))).unwrap();
        assert_eq!(arrived[30].0, it.carry(&0u8).unwrap());
    });
}

#[test]
fn a_list_ends_where_its_iterator_first_does() {
    struct Resuming;
    impl Serialize for Resuming {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            let resuming = [None, Some(Base::C)].into_iter().map_while(|item| item);
            serializer.collect_seq(list(base).into_iter().chain(resuming))
        }
    }
    alone(|it| assert_eq!(it.carry::<Vec<Base>>(&Resuming).unwrap(), list(base)));
}

/// Gives its items only once, and announces 30 of them.
struct Stream<T>(Cell<Vec<T>>);

struct Boastful<T>(std::vec::IntoIter<T>);

impl<T> Iterator for Boastful<T> {
    type Item = T;
    fn next(&mut self) -> Option<T> {
        self.0.next()
    }
    fn size_hint(&self) -> (usize, Option<usize>) {
        (30, Some(30))
    }
}

impl<T: Serialize> Serialize for Stream<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(Boastful(self.0.take().into_iter()))
    }
}

#[test]
fn a_list_is_walked_once_and_may_be_wrong_about_its_lengths() {
    /// A tuple that announces no items.
    struct Modest(Vec<f64>);
    impl Serialize for Modest {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            let mut tuple = serializer.serialize_tuple(0)?;
            self.0.iter().try_for_each(|item| tuple.serialize_element(item))?;
            tuple.end()
        }
    }
    alone(|it| {
        for (len, long) in [(1, 9), (2, 9), (2, 1), (200, 200), (200, 1), (200, 50)] {
            let row = |n| vec![n as f64; if n >= long { 20 } else { 3 }];
            let stream = Stream(Vec::from_iter((0..len).map(row).map(Modest)).into());
            assert!(it.carry::<Vec<Vec<f64>>>(&stream).unwrap().into_iter().eq((0..len).map(row)));
        }
    });
}

#[test]
fn an_item_of_another_shape_keeps_what_it_gave_the_first_time() {
    #[derive(Serialize)]
    struct Sent {
        #[serde(skip_serializing_if = "Option::is_none")]
        left: Option<f64>,
        below: Stream<Sparse>,
    }
    let leaf = || Sparse { left: None, right: None, below: Vec::new() };
    let left = |n| (n == 5).then_some(1.0);
    alone(move |it| {
        let sent = list(|n| Sent { left: left(n), below: Stream(vec![leaf()].into()) });
        let expected = list(|n| Sparse { left: left(n), right: None, below: vec![leaf()] });
        assert_eq!(it.carry::<Vec<Sparse>>(&sent).unwrap(), expected);
    });
}

#[test]
fn structs_of_one_name_keep_their_own_orders_of_fields() {
    types! {
        #[serde(rename = "Vector")]
        struct Backwards { z: f64, y: f64, x: f64 }
        #[serde(tag = "kind", content = "value")]
        enum Tagged<B> { A(Vector), B(B) }
    }
    fn tagged<B: Clone>(odd: B) -> Vec<Tagged<B>> {
        list(|n| if n == 5 { Tagged::B(odd.clone()) } else { Tagged::A(vector(n)) })
    }
    alone(|it| {
        let arrived = it.carry::<Vec<Tagged<Backwards>>>(&tagged(vector(1))).unwrap();
        assert_eq!(arrived, tagged(Backwards { z: -1.0, y: 0.5, x: 1.0 }));
    });
}

#[test]
fn odd_items_inside_each_other_are_serialised_at_most_twice() {
    thread_local!(static CALLS: Cell<usize> = const { Cell::new(0) });
    #[derive(Serialize)]
    struct Counted {
        #[serde(skip_serializing_if = "Option::is_none")]
        mark: Option<()>,
        #[serde(serialize_with = "count")]
        below: Vec<Counted>,
    }
    fn count<S: Serializer>(below: &[Counted], serializer: S) -> Result<S::Ok, S::Error> {
        CALLS.set(CALLS.get() + 1);
        below.serialize(serializer)
    }
    alone(|it| {
        let leaf = || Counted { mark: None, below: Vec::new() };
        let nest = |inner, _| Counted {
            mark: Some(()),
            below: list(|_| leaf()).into_iter().chain([inner]).collect(),
        };
        it.bytes_of(&(0..10).fold(leaf(), nest));
        assert!(CALLS.get() <= 1 + 10 * (LEN + 2), "{}", CALLS.get());
    });
}

#[test]
fn the_same_bytes_are_matched_anew_for_each_type() {
    types! {
        struct Backwards { z: f64, y: f64, x: f64 }
        enum Complement { T, G, C, A }
    }
    alone(|it| {
        for _ in 0..3 {
            it.keeps((vector(1), Base::A));
            let (backwards, base) =
                it.carry::<(Backwards, Complement)>(&(vector(1), Base::A)).unwrap();
            assert_eq!((backwards.x, backwards.z, base), (1.0, -1.0, Complement::A));
        }
    });
}

#[test]
fn a_buffer_that_is_used_again_keeps_nothing_of_the_last_object() {
    threads(2, |world| {
        for (round, len) in [300_000, 0, 700, 299_999, 600_000, 5, 40_000].into_iter().enumerate() {
            let text = round.to_string().repeat(len);
            if world.rank() == round % 2 {
                world.send_object(&text, 1 - world.rank(), 0)?;
                world.send_object(&(), 1 - world.rank(), 0)?;
            } else {
                assert!(world.recv_object::<String>(1 - world.rank(), 0)?.0 == text);
                assert_eq!(world.recv_object::<()>(1 - world.rank(), 0)?.1.count::<u8>(), 0);
            }
        }
        Ok(())
    });
}
