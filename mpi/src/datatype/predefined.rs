//! The predefined datatypes, and the calls that choose among them.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use parking_lot::Mutex;

use super::Datatype;
use super::decode::Construction;
use super::item::Item;
use super::primitive::{Float, Int, LONG_DOUBLE, Primitive};
use super::signature::Signature;
use crate::abi::abi;
use crate::attribute::Labels;
use crate::error::{Result, ensure, error};
use crate::object::{Handle, HandlePtr, ObjectEntry, Ref};

static NAMED: OnceLock<[Option<Box<ObjectEntry<Datatype>>>; 256]> = OnceLock::new();
/// For each named type with no gaps, its size above its handle. Every send and receive looks here, and one load answers.
static DENSE_SIZES: [AtomicU64; 256] = [const { AtomicU64::new(0) }; 256];
/// Likewise for accumulates, with the type's `Item` above its handle.
static DENSE_ITEMS: [AtomicU64; 256] = [const { AtomicU64::new(0) }; 256];

/// A handle's low byte tells the named types apart, except MPICH's pair types, whose handles have the top bit set.
#[inline]
pub fn index(handle: u32) -> usize {
    usize::from(handle as u8 | (handle >> 31 << 7) as u8)
}

pub fn install() {
    NAMED.get_or_init(|| {
        let mut named = [const { None }; 256];
        for &(handle, name, primitive) in abi().datatypes {
            let construction = Construction::new(abi().combiner_named, false);
            let datatype =
                Datatype { labels: Labels::named(name), ..committed(primitive, construction) };
            if datatype.dense {
                let entry = (datatype.size as u64) << 32 | u64::from(handle);
                DENSE_SIZES[index(handle)].store(entry, Relaxed);
                let entry = u64::from(Item::of(primitive).to_bits()) << 32 | u64::from(handle);
                DENSE_ITEMS[index(handle)].store(entry, Relaxed);
            }
            named[index(handle)] = Some(Box::new(ObjectEntry::predefined(handle, datatype)));
        }
        named
    });
}

#[inline]
pub fn find(handle: u32) -> Option<&'static ObjectEntry<Datatype>> {
    NAMED.get()?[index(handle)].as_deref().filter(|entry| entry.handle().value() == handle)
}

/// The size of a named type with no gaps, or else 0.
#[inline(always)]
pub fn dense_size(handle: u32) -> u32 {
    let entry = DENSE_SIZES[index(handle)].load(Relaxed);
    if entry as u32 == handle { (entry >> 32) as u32 } else { 0 }
}

/// The item of a named type with no gaps.
#[inline(always)]
pub fn dense_item(handle: u32) -> Option<Item> {
    let entry = DENSE_ITEMS[index(handle)].load(Relaxed);
    (entry as u32 == handle).then(|| Item::from_bits((entry >> 32) as u32))
}

fn committed(primitive: Primitive, construction: Construction) -> Datatype {
    let datatype = Datatype::new(primitive.layout(), Signature::of(primitive), construction);
    Datatype { committed: AtomicBool::new(true), ..datatype }
}

fn first_named(wanted: impl Fn(&str, Primitive) -> bool) -> Option<Handle<Datatype>> {
    let row = abi().datatypes.iter().find(|(_, name, primitive)| wanted(name, *primitive));
    row.map(|(handle, ..)| Handle::new(*handle))
}

pub fn byte() -> Result<Ref<Datatype>> {
    first_named(|name, _| name == "MPI_BYTE").expect("both ABIs have MPI_BYTE").get()
}

pub fn match_size(class: i32, size: i32, datatype: HandlePtr<Datatype>) -> Result {
    let abi = abi();
    let families = [
        (abi.typeclass_integer, "INTEGER"),
        (abi.typeclass_real, "REAL"),
        (abi.typeclass_complex, "COMPLEX"),
    ];
    let family = families.into_iter().find(|family| family.0 == class);
    let (_, family) = family.ok_or_else(|| error!(Arg, "{class} is not a class of types"))?;
    let wanted = format!("MPI_{family}{size}");
    let found = first_named(|name, _| name == wanted);
    datatype.write(found.ok_or_else(|| error!(Arg, "there is no {wanted}"))?)
}

pub fn value_index(
    value: Handle<Datatype>,
    index: Handle<Datatype>,
    pair: HandlePtr<Datatype>,
) -> Result {
    let name_of = |datatype: Handle<Datatype>| -> Result<&str> {
        datatype.get()?;
        let row = abi().datatypes.iter().find(|row| row.0 == datatype.value());
        Ok(row.map_or("", |row| row.1.trim_start_matches("MPI_")))
    };
    let wanted = match (name_of(value)?, name_of(index)?) {
        (value, index) if value == index => format!("MPI_2{value}"),
        (value, index) => format!("MPI_{value}_{index}"),
    };
    let found =
        first_named(|name, primitive| name == wanted && matches!(primitive, Primitive::Pair(..)));
    found.map_or_else(|| pair.clear(), |found| pair.write(found))
}

pub fn f90_integer(range: i32, new: HandlePtr<Datatype>) -> Result {
    let digits = [(2, Int::I8), (4, Int::I16), (9, Int::I32), (18, Int::I64), (38, Int::I128)];
    let fit = digits.into_iter().find(|&(digits, _)| range <= digits);
    let (_, int) = fit.ok_or_else(|| error!(Arg, "no integer has {range} digits"))?;
    let construction = Construction::new(abi().combiner_f90_integer, false).integers(&[range]);
    f90_type(Primitive::Integer(int), construction, new)
}

pub fn f90_float(complex: bool, precision: i32, range: i32, new: HandlePtr<Datatype>) -> Result {
    let undefined = abi().undefined;
    ensure!(precision != undefined || range != undefined, Arg, "give a precision or a range");
    let limits = [
        (6, 37, Float::F32),
        (15, 307, Float::F64),
        (18, 4931, LONG_DOUBLE),
        (33, 4931, Float::F128),
    ];
    // MPI_UNDEFINED is negative, so every type satisfies it.
    let fit = limits.into_iter().find(|limit| precision <= limit.0 && range <= limit.1);
    let (.., float) =
        fit.ok_or_else(|| error!(Arg, "no real has precision {precision} and range {range}"))?;
    let (primitive, combiner) = match complex {
        true => (Primitive::Complex(float), abi().combiner_f90_complex),
        false => (Primitive::Real(float), abi().combiner_f90_real),
    };
    f90_type(primitive, Construction::new(combiner, false).integers(&[precision, range]), new)
}

/// The types of `MPI_Type_create_f90_*` count as predefined: equal arguments give one handle, which is never freed.
fn f90_type(primitive: Primitive, construction: Construction, new: HandlePtr<Datatype>) -> Result {
    static MADE: Mutex<Vec<Ref<Datatype>>> = Mutex::new(Vec::new());
    let mut made = MADE.lock();
    if let Some(known) = made.iter().find(|it| it.construction.has_numbers_of(&construction)) {
        return new.write(known.handle());
    }
    let datatype = Ref::new(committed(primitive, construction))?;
    made.push(datatype.clone());
    new.write(datatype.handle())
}
