//! Cartesian grids.

use rankwire_engine::{self as engine, Call, Comm, Geometry, construct};

use super::{Neighborhood, TopologyKind, c_rank, first_ranks, write_up_to};
use crate::abi::Class;
use crate::args::Ptr;
use crate::comm::{Communicator, derive::New};
use crate::error::{Error, Result, ensure, error};
use crate::group;
use crate::object::Handle;

fn geometry(comm: &Communicator) -> Result<&Geometry> {
    match &Neighborhood::of(comm)?.kind {
        TopologyKind::Cartesian(geometry) => Ok(geometry),
        _ => Err(error!(Topology, "the communicator's topology is not Cartesian")),
    }
}

fn read_dims(ndims: i32, dims: Ptr<i32>) -> Result<Vec<usize>> {
    ensure!(ndims >= 0, Dims, "a grid cannot have {ndims} dimensions");
    let dims = dims.to_vec(ndims as usize)?;
    ensure!(dims.iter().all(|&len| len >= 0), Dims, "one of the dimensions {dims:?} is negative");
    Ok(dims.into_iter().map(|len| len as usize).collect())
}

fn read_flags(flags: Ptr<i32>, len: usize) -> Result<Vec<bool>> {
    Ok(flags.to_vec(len)?.into_iter().map(|flag| flag != 0).collect())
}

pub fn read(ndims: i32, dims: Ptr<i32>, periods: Ptr<i32>) -> Result<Geometry> {
    let dims = read_dims(ndims, dims)?;
    Geometry::new(&dims, &read_flags(periods, dims.len())?).map_err(Error::of_class(Class::Dims))
}

fn publish(parent: &Communicator, raw: Option<Comm>, geometry: Geometry, new: New) -> Result {
    let Some(raw) = raw else { return new.clear() };
    let mut sources = Vec::new();
    for dim in 0..geometry.dims().len() {
        let (below, above) = geometry.shift(raw.rank(), dim, 1)?;
        sources.extend([below, above]);
    }
    let kind = TopologyKind::Cartesian(geometry);
    let topology = Neighborhood { destinations: sources.clone(), sources, kind };
    parent.publish_child(Some(raw), Some(topology), new)
}

pub fn dims_create(ranks: i32, ndims: i32, dims: Ptr<i32>) -> Result {
    ensure!(ranks > 0, Arg, "a grid cannot have {ranks} ranks");
    let mut chosen = read_dims(ndims, dims)?;
    engine::dims_create(ranks as usize, &mut chosen).map_err(Error::of_class(Class::Dims))?;
    write_up_to(dims, ndims, &chosen)
}

pub fn create(call: Call, comm: Handle<Communicator>, geometry: Geometry, new: New) -> Result {
    let comm = comm.get()?;
    publish(&comm, first_ranks(comm.intra()?, geometry.size(), call)?, geometry, new)
}

pub fn sub(call: Call, comm: Handle<Communicator>, keep: Ptr<i32>, new: New) -> Result {
    let comm = comm.get()?;
    let (raw, whole) = (comm.raw()?, geometry(&comm)?);
    let (part, color) = whole.sub(raw.rank(), &read_flags(keep, whole.dims().len())?)?;
    publish(&comm, construct::split(raw, Some(color), 0, call)?, part, new)
}

pub fn dimensions(comm: Handle<Communicator>, ndims: Ptr<i32>) -> Result {
    ndims.set_len(geometry(&*comm.get()?)?.dims().len())
}

pub fn get(
    handle: Handle<Communicator>,
    capacity: i32,
    dims: Ptr<i32>,
    periods: Ptr<i32>,
    own_coords: Ptr<i32>,
) -> Result {
    let comm = handle.get()?;
    let geometry = geometry(&comm)?;
    coords(handle, comm.raw()?.rank() as i32, capacity, own_coords)?;
    write_up_to(dims, capacity, geometry.dims())?;
    periods.fill(geometry.periodic().iter().map(|&periodic| periodic.into()))
}

pub fn rank(comm: Handle<Communicator>, coords: Ptr<i32>, rank: Ptr<i32>) -> Result {
    let comm = comm.get()?;
    let geometry = geometry(&comm)?;
    let coords: Vec<isize> =
        coords.to_vec(geometry.dims().len())?.iter().map(|&at| at as isize).collect();
    rank.set_len(geometry.rank_at(&coords).map_err(Error::of_class(Class::Arg))?)
}

pub fn coords(comm: Handle<Communicator>, rank: i32, capacity: i32, coords: Ptr<i32>) -> Result {
    let comm = comm.get()?;
    let geometry = geometry(&comm)?;
    let ndims = geometry.dims().len();
    ensure!(capacity >= ndims as i32, Arg, "the grid has {ndims} dimensions, not {capacity}");
    write_up_to(coords, capacity, &geometry.coords_of(group::member(rank, geometry.size())?)?)
}

pub fn shift(
    comm: Handle<Communicator>,
    dim: i32,
    by: i32,
    source: Ptr<i32>,
    destination: Ptr<i32>,
) -> Result {
    let comm = comm.get()?;
    let geometry = geometry(&comm)?;
    let ndims = geometry.dims().len() as i32;
    ensure!((0..ndims).contains(&dim), Arg, "the grid has no dimension {dim}");
    let (from, to) = geometry.shift(comm.raw()?.rank(), dim as usize, by as isize)?;
    source.set(c_rank(from))?;
    destination.set(c_rank(to))
}
