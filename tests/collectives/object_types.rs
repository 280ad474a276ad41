//! Which types an object arrives as, and which refuse it.

use std::any::type_name;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ffi::CString;
use std::fmt::Debug;
use std::marker::PhantomData;
use std::net::SocketAddr;
use std::time::Duration;

use rankwire::ErrorKind::{Serialization, TypeMismatch};
use rankwire::{Comm, PROC_NULL, Result};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{assert_error, threads};

/// A rank that sends to itself.
pub struct Carrier(Comm);

impl Carrier {
    pub fn carry<R: DeserializeOwned>(&self, value: &(impl Serialize + ?Sized)) -> Result<R> {
        self.0.send_object(value, 0, 0)?;
        Ok(self.0.recv_object(0, 0)?.0)
    }

    #[track_caller]
    fn arrives<R: DeserializeOwned + PartialEq + Debug>(&self, value: impl Serialize, expected: R) {
        assert_eq!(self.carry::<R>(&value).unwrap(), expected);
        self.treats_long_lists_as_short_ones::<R>(&value);
    }

    /// The items of a long list are written and read in another way.
    #[track_caller]
    fn treats_long_lists_as_short_ones<R: DeserializeOwned + PartialEq + Debug>(
        &self,
        value: &impl Serialize,
    ) {
        let last_of = |len| match self.carry::<Vec<(R, f32)>>(&vec![(value, 0.5f32); len]) {
            Ok(mut list) => Ok((len - list.len(), list.pop())),
            Err(error) => Err(error.to_string().split_once("sent as").unwrap().1.to_owned()),
        };
        assert_eq!(last_of(20), last_of(2));
    }

    #[track_caller]
    pub fn keeps<T: Serialize + DeserializeOwned + PartialEq + Debug>(&self, value: T) {
        assert_eq!(self.carry::<T>(&value).unwrap(), value);
    }

    /// Asserts an error that names both types, and the `reason`.
    #[track_caller]
    fn refuses<S: Serialize, R: DeserializeOwned + PartialEq + Debug>(
        &self,
        value: S,
        _: R,
        reason: &str,
    ) {
        let (sent, wanted) =
            (format!("sent as {}:", type_name::<S>()), format!("a {} from", type_name::<R>()));
        assert_error(self.carry::<R>(&value), Serialization, &[&sent, &wanted, reason]);
        self.treats_long_lists_as_short_ones::<R>(&value);
    }

    pub fn bytes_of(&self, value: &impl Serialize) -> Vec<u8> {
        self.0.send_object(value, 0, 0).unwrap();
        self.0.recv_vec(0, 0).unwrap().0
    }

    pub fn read<R: DeserializeOwned>(&self, bytes: &[u8]) -> Result<R> {
        self.0.send(bytes, 0, 0)?;
        Ok(self.0.recv_object(0, 0)?.0)
    }
}

pub fn alone(test: impl Fn(&Carrier) + Send + Sync + 'static) {
    threads(1, move |world| {
        test(&Carrier(world));
        Ok(())
    });
}

macro_rules! types {
    ($($item:item)*) => { $(#[derive(Debug, PartialEq, Serialize, Deserialize)] $item)* };
}

types! {
    struct Point { x: u32, y: u32 }
    struct Size { width: u64, height: u64 }
    struct Swapped { y: u32, x: u32 }
    struct Shifted { y: u32, z: u32 }
    struct Aliased { #[serde(alias = "across")] x: u32, y: u32 }
    struct Marked { x: u32, y: u32, marker: PhantomData<u8> }
    struct Wrapper<T> { inner: T }
    struct Defaulted { #[serde(default)] a: u32, #[serde(default)] b: u32 }
    struct Metres(u32);
    struct Nothing;
    enum Shape { Empty, Circle(u32), Box { x: u32, y: u32 } }
    enum Figure { Blank, Disc(u64), Rectangle(u32, u32) }
    enum Reordered { Circle(u32), Empty }
    #[serde(rename = "Shape")]
    enum Shrunken { Empty, Ring(u32) }
    #[serde(rename_all(serialize = "snake_case"))]
    enum Spelling { NotFound, #[serde(rename(serialize = "ok"))] Fine }
}

const POINT: Point = Point { x: 1, y: 2 };

#[test]
fn a_number_arrives_as_any_type_that_holds_it() {
    alone(|it| {
        it.arrives(5, 5u64);
        it.arrives(vec![1, 2, 3], vec![1usize, 2, 3]);
        it.arrives(vec![200u8, 7], vec![200i16, 7]);
        it.arrives(-5i8, -5i128);
        it.arrives(0.1f32, f64::from(0.1f32));
        it.keeps((u128::MAX, i128::MIN, i128::MAX, i64::MIN, u64::MAX));
        it.refuses(-5, 0u64, "-5 is out of the range of u64");
        it.refuses(300u32, 0u8, "300 is out of the range of u8");
        it.refuses(u128::MAX, 0i128, "out of the range");
        it.refuses(1.5, 0u64, "found an f64");
        it.refuses(0.1, 0f32, "found an f64");
        it.refuses(5u64, 0f64, "found an integer");
        it.arrives([true, false], [1u8, 0]);
        it.arrives(true, 1i64);
        it.refuses(true, 0f64, "found a bool");
        it.refuses(1u8, false, "found an integer");
    });
}

#[test]
fn sequences_strings_and_maps_arrive_as_their_kin() {
    alone(|it| {
        it.arrives([2u32, 7, 9], vec![2u32, 7, 9]);
        it.arrives([1.5; 20], vec![1.5; 20]);
        it.arrives(&[1.5, 2.5][..], [1.5, 2.5]);
        it.arrives((1, 2, 3), [1, 2, 3]);
        it.arrives(BTreeSet::from([2, 1]), vec![1, 2]);
        it.arrives("é", 'é');
        it.arrives('é', "é".to_owned());
        it.arrives("text", b"text".to_vec());
        it.arrives(b"text".to_vec(), "text".to_owned());
        it.arrives(Vec::<u8>::new(), String::new());
        it.arrives(c"bytes", b"bytes".to_vec());
        it.arrives(b"bytes".to_vec(), CString::from(c"bytes"));
        it.arrives(BTreeMap::from([(1, 0.5), (2, 1.5)]), vec![(1, 0.5), (2, 1.5)]);
        it.arrives(BTreeMap::from([(1, 2)]), vec![POINT]);
        it.arrives(vec![(0u8, 1u8)], HashMap::from([(0, 1)]));
        it.arrives([(1, 2)], HashMap::from([(1, 2)]));
        it.arrives(vec![POINT], HashMap::from([(1, 2)]));
        it.refuses(vec![1, 2, 3], [0, 0], "1 of its items would be left over");
        it.refuses((vec![1, 2, 3], 4), ([0, 0], 0), "1 of its items would be left over");
        it.refuses(vec![1, 2], (0, 0, 0), "too few items");
        it.refuses("ab", 'a', "expected a char");
        it.refuses("ab", vec![0u32], "found a string");
        it.refuses(vec![0xFFu8], String::new(), "not UTF-8");
        it.refuses(vec![1], 0, "found a sequence");
        it.refuses(vec![1, 2], HashMap::from([(0, 0)]), "a key and its value");
        it.refuses(Some(1), vec![0], "found an Option");
        it.refuses(0, Some(0), "expected an Option");
        it.refuses(((1, 2), 3), (0, 0, 0), "found a tuple");
    });
}

#[test]
fn fields_go_by_name_where_they_can_and_else_by_position() {
    alone(|it| {
        it.arrives(POINT, (1, 2));
        it.arrives((1, 2), POINT);
        it.arrives(POINT, Size { width: 1, height: 2 });
        it.arrives([POINT, POINT], [Swapped { x: 1, y: 2 }, Swapped { x: 1, y: 2 }]);
        it.arrives((POINT, POINT, POINT), (POINT, Swapped { x: 1, y: 2 }, POINT));
        it.arrives(POINT, Aliased { x: 1, y: 2 });
        it.arrives(Marked { x: 1, y: 2, marker: PhantomData }, POINT);
        it.arrives(json!({"y": 2, "x": 1}), POINT);
        it.arrives(POINT, json!({"x": 1, "y": 2}));
        it.arrives(Metres(3), 3);
        it.arrives(3, Metres(3));
        it.arrives(Wrapper { inner: 3 }, 3);
        it.arrives(0, Wrapper { inner: 0 });
        it.arrives(vec![3], Wrapper { inner: vec![3] });
        it.arrives(POINT, Wrapper { inner: POINT });
        it.arrives(Wrapper { inner: POINT }, POINT);
        it.arrives(Nothing, ());
        it.arrives((), Nothing);
        it.arrives([0u8; 0], ());
        it.refuses(POINT, Shifted { y: 0, z: 0 }, "no field `x`");
        it.refuses(json!({"x": 1, "y": 2, "z": 3}), POINT, "no field `z`");
        it.arrives((1, 2), Aliased { x: 1, y: 2 });
        it.arrives(json!({"b": 2}), Defaulted { a: 0, b: 2 });
        it.refuses(Wrapper { inner: 2 }, Defaulted { a: 0, b: 0 }, "too few items");
        it.refuses((1, 2, 3), POINT, "left over");
        it.refuses(POINT, 0, "found a struct");
        it.refuses(0, (), "found an integer");
        it.refuses((), 0, "found ()");
    });
}

#[test]
fn variants_go_by_name_where_they_can_and_else_by_index() {
    alone(|it| {
        let shapes = [Shape::Empty, Shape::Circle(3), Shape::Box { x: 1, y: 2 }];
        it.arrives(&shapes, [Figure::Blank, Figure::Disc(3), Figure::Rectangle(1, 2)]);
        it.arrives(&shapes[..2], [Reordered::Empty, Reordered::Circle(3)]);
        it.arrives(
            &[Spelling::NotFound, Spelling::Fine][..],
            vec![Spelling::NotFound, Spelling::Fine],
        );
        it.arrives(Ok::<_, ()>(Some(None::<u8>)), Ok::<_, String>(Some(None::<u64>)));
        it.refuses(Shape::Circle(3), Shrunken::Empty, "unknown variant `Circle`");
        it.refuses(Shape::Box { x: 1, y: 2 }, Reordered::Empty, "unknown variant `Box`");
        it.refuses(Figure::Disc(3), Reordered::Empty, "expected no data");
        it.refuses(Figure::Blank, Reordered::Empty, "found ()");
        it.refuses(1, Shape::Empty, "expected an enum");
        it.refuses(Shape::Empty, 0, "variant");
        it.keeps(shapes);
    });
}

types! {
    struct Flat { id: u8, #[serde(flatten)] point: Point, #[serde(flatten)] rest: BTreeMap<String, Shape> }
    #[serde(untagged)]
    enum Loose { Count(u64), Ratio(f64), Point(Point), Many(Vec<Loose>), Text(Option<String>) }
    #[serde(tag = "kind")]
    enum Inside { Stop, Go { speed: f32 }, To(Point) }
    #[serde(tag = "kind", content = "data")]
    enum Beside { Stop, Go { speed: f32 }, By(u8, u8) }
    #[serde(tag = "kind")]
    struct Labelled { x: u8 }
    struct Sparse {
        #[serde(skip_serializing_if = "Option::is_none")] a: Option<u8>,
        #[serde(skip_serializing_if = "Option::is_none")] b: Option<u8>,
    }
}

#[test]
fn the_format_describes_itself() {
    alone(|it| {
        let rest = [("a", Shape::Empty), ("b", Shape::Circle(1)), ("c", Shape::Box { x: 1, y: 2 })];
        it.keeps(Flat { id: 7, point: POINT, rest: rest.map(|(key, it)| (key.into(), it)).into() });
        let texts = Loose::Many(vec![Loose::Text(None), Loose::Text(Some("a".into()))]);
        it.keeps(vec![
            Loose::Ratio(0.5),
            Loose::Ratio(2.0),
            Loose::Count(2),
            Loose::Point(POINT),
            texts,
        ]);
        it.keeps([Inside::Stop, Inside::Go { speed: 1.5 }, Inside::To(POINT)]);
        it.keeps([Beside::Stop, Beside::Go { speed: 1.5 }, Beside::By(1, 2)]);
        it.keeps(Labelled { x: 1 });
        it.keeps(
            [0, 1, 2, 3, 1]
                .map(|n| Sparse { a: (n & 1 != 0).then_some(1), b: (n > 1).then_some(2) }),
        );
        it.keeps(json!({"list": [1.5, 2.5, 3, -4, null], "map": {"yes": true}, "big": u64::MAX}));
        it.keeps(("[::1]:80".parse::<SocketAddr>().unwrap(), Duration::from_millis(1500), 1..5));
        it.arrives(std::net::Ipv4Addr::LOCALHOST, [127, 0, 0, 1]);
        it.carry::<IgnoredAny>(&(Shape::Circle(1), POINT, u128::MAX, c"bytes")).unwrap();
    });
}

#[test]
fn objects_and_slices_of_numbers_do_not_match() {
    alone(|it| {
        let world = &it.0;
        world.send_object(&vec![1.5], 0, 0).unwrap();
        assert_error(
            world.recv_vec::<f64>(0, 0),
            TypeMismatch,
            &["sent as an object and received as f64"],
        );
        let padded =
            (0..2).map(|len| "x".repeat(len)).find(|text| it.bytes_of(text).len() % 2 == 0);
        world.send_object(&padded.unwrap(), 0, 0).unwrap();
        assert_error(world.recv(&mut [[0u8; 2]; 99], 0, 0), TypeMismatch, &["sent as an object"]);
        for _ in 0..2 {
            world.send(&[1.5], 0, 0).unwrap();
        }
        let phrase = ["sent as f64 and received as an object"];
        assert_error(world.recv_object::<f64>(0, 0), TypeMismatch, &phrase);
        assert_error(world.irecv_object::<f64>(0, 0).unwrap().wait(), TypeMismatch, &phrase);
        assert_error(it.read::<u8>(&[5]), Serialization, &["not sent as an object"]);
        // Bytes can pass an object on, and no bytes at all are `()`.
        assert_eq!(it.read::<Point>(&it.bytes_of(&POINT)).unwrap(), POINT);
        assert_eq!(it.bytes_of(&()), [0u8; 0]);
        assert_eq!(world.recv_object::<()>(PROC_NULL, 0).unwrap().1.source(), PROC_NULL);
    });
}

#[test]
fn a_variant_is_itself_among_skipped_ones_and_aliases() {
    types! {
        enum Uneven { #[serde(skip)] _Skipped, #[serde(alias = "a")] A, B, C }
    }
    alone(|it| it.keeps([Uneven::B, Uneven::A, Uneven::B, Uneven::C, Uneven::C]));
}

#[test]
fn a_content_that_nobody_wants_is_never_dropped_unless_it_is_nothing() {
    types! {
        enum Sent<T> { Red(T), Blue }
        enum Colour { Red, Blue }
    }
    alone(|it| {
        it.arrives(
            [Sent::Red(()), Sent::Red(()), Sent::Blue],
            [Colour::Red, Colour::Red, Colour::Blue],
        );
        it.refuses((Sent::Red(()), Sent::Red(7)), (Colour::Red, Colour::Red), "expected no data");
    });
}

#[test]
fn an_earlier_message_changes_nothing_for_a_later_one() {
    types! {
        #[serde(rename = "Colour")]
        enum Sent { Red, Teal, Grey }
        enum Colour { Red, Blue }
        enum Paint { Red, Blue }
        enum Short { #[serde(alias = "a")] A, B }
    }
    alone(|it| {
        for _ in 0..2 {
            let (teal, none) = (Some(Sent::Teal), None::<Sent>);
            it.arrives((&none, &teal), (None::<Colour>, Some(Paint::Blue)));
            it.refuses((&teal, &none), (None::<Colour>, None::<Paint>), "unknown variant `Teal`");
            it.refuses(Sent::Grey, Short::A, "variant index");
        }
    });
}

#[test]
fn a_receiver_that_ignores_errors_gets_no_wrong_value() {
    #[derive(Debug, PartialEq)]
    struct Lenient<T>(std::result::Result<T, String>);
    impl<'de, T: Deserialize<'de>> Deserialize<'de> for Lenient<T> {
        fn deserialize<D: serde::Deserializer<'de>>(
            from: D,
        ) -> std::result::Result<Self, D::Error> {
            Ok(Self(T::deserialize(from).map_err(|error| error.to_string())))
        }
    }
    alone(|it| {
        let too_large = Lenient::<u16>(Err("70000 is out of the range of u16".into()));
        it.arrives((70_000, 5), (too_large, 5));
        // Each first value is left half read, and its rest could pass for the second.
        it.refuses((f32::from_bits(0x3F80_00DB), 5), (Lenient(Ok(0u32)), 0u32), "found an f32");
        let keys = (Lenient(Ok(BTreeMap::<u8, u32>::new())), 0u32);
        it.refuses((BTreeMap::from([(300, 7)]), ()), keys, "out of the range of u8");
    });
}
