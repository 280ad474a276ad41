//! What objects cost beside postcard, a format that describes and checks nothing, sent as plain bytes.
//!
//! ```sh
//! cargo bench --bench objects
//! cargo bench --bench objects -- --local-nodes 2
//! ```

use std::collections::{BTreeMap, HashMap};
use std::env;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use rankwire::{Comm, op};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// The two formats take turns this often.
const PASSES: usize = 21;
const PASS_TIME: Duration = Duration::from_millis(10);

macro_rules! types {
    ($($item:item)*) => { $(#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)] $item)* };
}

types! {
    struct Vector { x: f64, y: f64, z: f64 }
    struct Body { position: Vector, velocity: Vector, mass: f64 }
    struct Particle { id: u64, position: [f64; 3], mass: f64, is_alive: bool }
    struct Edge { from: u32, to: u32, weight: f32 }
    struct Atom { kind: Base, position: [f32; 3], velocity: [f32; 3], charge: Option<f32> }
    enum Order { Wait, Push(u32), Move { x: i32, y: i32 } }
    enum Shape { Point(Vector), Sphere { centre: Vector, radius: f64 }, Segment(Vector, Vector) }
    enum Base { A, C, G, T }
    enum Residue { A, C, D, E, F, G, H, I, K, L, M, N, P, Q, R, S, T, V, W, Y }
}

#[derive(PartialEq, Serialize, Deserialize)]
struct Tree {
    centre: Vector,
    mass: f64,
    children: Vec<Tree>,
}

fn main() -> Result<()> {
    if env::args().nth(1).as_deref() == Some("rank") {
        return compare_all(&rankwire::init()?);
    }
    let flags = env::args().skip(1).filter(|flag| flag != "--bench");
    let mut job = Command::new(env!("CARGO_BIN_EXE_rankwire"));
    job.args(["run", "-n", "2"]).args(flags).arg(env::current_exe()?).arg("rank");
    ensure!(job.status()?.success(), "the job failed");
    Ok(())
}

fn list<T>(len: u32, item: impl Fn(u32) -> T) -> Vec<T> {
    (0..len).map(item).collect()
}

/// Both ranks make the same values.
fn random(n: u32) -> u32 {
    fastrand::Rng::with_seed(n.into()).u32(..)
}

fn vector(n: u32) -> Vector {
    Vector { x: n.into(), y: 1.0, z: 2.0 }
}

fn tree(depth: u32) -> Tree {
    let children = list(if depth == 0 { 0 } else { 4 }, |_| tree(depth - 1));
    Tree { centre: vector(depth), mass: 1.0, children }
}

fn compare_all(world: &Comm) -> Result<()> {
    let word = |n| format!("word{}", random(n) % 10_000_000);
    let base = |n| [Base::A, Base::C, Base::G, Base::T][random(n) as usize % 4];
    let residue = |n| {
        use Residue::*;
        [A, C, D, E, F, G, H, I, K, L, M, N, P, Q, R, S, T, V, W, Y][random(n) as usize % 20]
    };
    let body = |n| Body { position: vector(n), velocity: vector(n + 1), mass: 1.0 };
    let particle =
        |n: u32| Particle { id: n.into(), position: [n.into(); 3], mass: 1.5, is_alive: true };
    let edge = |n| Edge { from: n, to: random(n) % 10_000, weight: 0.5 };
    let atom = |n| Atom {
        kind: base(n),
        position: [n as f32; 3],
        velocity: [0.5; 3],
        charge: (n % 4 == 0).then_some(1.0),
    };
    let order = |n| {
        [Order::Wait, Order::Push(n), Order::Move { x: n as i32, y: -5 }][random(n) as usize % 3]
    };
    let shape = |n| match random(n) % 3 {
        0 => Shape::Point(vector(n)),
        1 => Shape::Sphere { centre: vector(n), radius: 1.0 },
        _ => Shape::Segment(vector(n), vector(n + 1)),
    };

    if world.rank() == 0 {
        println!("{:32} {:>12} {:>12} {:>6}", "one way", "postcard, us", "object, us", "ratio");
    }
    compare(world, "a u64", 7u64)?;
    compare(world, "a short string", word(1))?;
    compare(world, "a struct", particle(1000))?;
    compare(world, "an enum with fields", Order::Move { x: 5, y: -300 })?;
    compare(world, "a string of 1 MiB", "x".repeat(1 << 20))?;
    compare(world, "1,000,000 u8", list(1_000_000, |n| random(n) as u8))?;
    compare(world, "10,000 f64", list(10_000, f64::from))?;
    compare(world, "1,000,000 f64", list(1_000_000, f64::from))?;
    compare(world, "100,000 small u32", list(100_000, |n| n % 100))?;
    compare(world, "100,000 u32", list(100_000, |n| n * 7))?;
    compare(world, "100,000 i64", list(100_000, |n| (i64::from(n) - 50_000) * 1000))?;
    compare(world, "100,000 bool", list(100_000, |n| random(n).is_multiple_of(2)))?;
    compare(world, "100,000 Option<f64>", list(100_000, |n| (n % 4 != 0).then_some(f64::from(n))))?;
    compare(world, "100,000 (u32, f64)", list(100_000, |n| (n, f64::from(n))))?;
    compare(world, "10,000 [f64; 3]", list(10_000, |n| [f64::from(n); 3]))?;
    compare(world, "10,000 Vec of 5 f64", list(10_000, |n| vec![f64::from(n); 5]))?;
    compare(world, "10,000 strings", list(10_000, word))?;
    compare(world, "10 vectors", list(10, vector))?;
    compare(world, "100 vectors", list(100, vector))?;
    compare(world, "10,000 vectors", list(10_000, vector))?;
    compare(world, "10,000 bodies", list(10_000, body))?;
    compare(world, "10,000 particles", list(10_000, particle))?;
    compare(world, "10,000 edges", list(10_000, edge))?;
    compare(world, "10,000 atoms", list(10_000, atom))?;
    compare(world, "10,000 enums with data", list(10_000, order))?;
    compare(world, "10,000 enums of vectors", list(10_000, shape))?;
    compare(world, "100,000 enums of 4 variants", list(100_000, base))?;
    compare(world, "100,000 enums of 20 variants", list(100_000, residue))?;
    compare(world, "10,000 Option of a vector", list(10_000, |n| Some(vector(n))))?;
    compare(world, "3,000 Vec of 3 vectors", list(3000, |n| vec![vector(n); 3]))?;
    compare(world, "a tree of 5,461 nodes", tree(6))?;
    let particles = HashMap::<_, _>::from_iter(list(10_000, |n| (n, particle(n))));
    compare(world, "a HashMap of 10,000 particles", particles)?;
    compare(
        world,
        "a HashMap of 10,000",
        HashMap::<_, _>::from_iter(list(10_000, |n| (word(n), n))),
    )?;
    compare(world, "a BTreeMap of 10,000", BTreeMap::from_iter(list(10_000, |n| (n, f64::from(n)))))
}

fn compare<T: Serialize + DeserializeOwned + PartialEq>(
    world: &Comm,
    name: &str,
    value: T,
) -> Result<()> {
    let peer = 1 - world.rank();
    let with_postcard = || {
        let send = |value: &T| Ok(world.send(&postcard::to_stdvec(value)?, peer, 0)?);
        round_trip(world, &value, send, || Ok(postcard::from_bytes(&world.recv_vec(peer, 0)?.0)?))
    };
    let as_object = || {
        let send = |value: &T| Ok(world.send_object(value, peer, 0)?);
        round_trip(world, &value, send, || Ok(world.recv_object(peer, 0)?.0))
    };
    ensure!(with_postcard()? == value && as_object()? == value, "{name} has changed on its way");
    let once = world.allreduce_value(seconds_each(20, as_object)?, op::Max)?;
    let trips = (PASS_TIME.as_secs_f64() / once).ceil() as u32;
    let mut passes = Vec::new();
    for _ in 0..PASSES {
        passes.push([seconds_each(trips, with_postcard)?, seconds_each(trips, as_object)?]);
    }
    let median = |figure: fn(&[f64; 2]) -> f64| {
        let mut figures = Vec::from_iter(passes.iter().map(figure));
        figures.sort_by(f64::total_cmp);
        figures[PASSES / 2]
    };
    let [plain, object] = [median(|it| it[0]), median(|it| it[1])].map(|trip| trip / 2.0 * 1e6);
    if world.rank() == 0 {
        println!("{name:32} {plain:12.2} {object:12.2} {:6.2}", median(|it| it[1] / it[0]));
    }
    Ok(())
}

/// Rank 1 sends back what it has received.
fn round_trip<T>(
    world: &Comm,
    value: &T,
    send: impl Fn(&T) -> Result<()>,
    receive: impl Fn() -> Result<T>,
) -> Result<T> {
    if world.rank() == 0 {
        send(value)?;
        return receive();
    }
    let received = receive()?;
    send(&received).map(|()| received)
}

fn seconds_each<T>(count: u32, call: impl Fn() -> Result<T>) -> Result<f64> {
    let start = Instant::now();
    (0..count).try_for_each(|_| call().map(drop))?;
    Ok(start.elapsed().as_secs_f64() / f64::from(count))
}
