//! The arithmetic of Cartesian grids. Ranks are numbered in row-major order.

use crate::{Error, ErrorKind, PROC_NULL, Result};

/// A grid's shape, without its communicator.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Geometry {
    dims: Vec<usize>,
    periodic: Vec<bool>,
}

fn invalid<T>(message: String) -> Result<T> {
    Err(Error::new(ErrorKind::InvalidArgument, message))
}

impl Geometry {
    pub fn new(dims: &[usize], periodic: &[bool]) -> Result<Self> {
        let geometry = Self { dims: dims.to_vec(), periodic: periodic.to_vec() };
        geometry.check_entries("grid", "periodic", periodic.len())?;
        match dims.iter().try_fold(1usize, |product, &dim| product.checked_mul(dim)) {
            Some(0) => {
                invalid(format!("grid: dims {dims:?} has a zero; `dims_create` fills those in"))
            }
            Some(size) if isize::try_from(size).is_ok() => Ok(geometry),
            _ => invalid(format!("grid: dims {dims:?} make more cells than can be counted")),
        }
    }

    pub fn size(&self) -> usize {
        self.dims.iter().product()
    }

    pub fn dims(&self) -> &[usize] {
        &self.dims
    }

    pub fn periodic(&self) -> &[bool] {
        &self.periodic
    }

    pub fn coords_of(&self, rank: usize) -> Result<Vec<usize>> {
        if rank >= self.size() {
            let message = format!("rank {rank} is out of range for a grid of {}", self.size());
            return Err(Error::new(ErrorKind::InvalidRank, message));
        }
        Ok((0..self.dims.len()).map(|dim| rank / self.stride(dim) % self.dims[dim]).collect())
    }

    pub fn rank_at(&self, coords: &[isize]) -> Result<usize> {
        self.check_entries("rank_at", "coords", coords.len())?;
        coords.iter().enumerate().try_fold(0, |rank, (dim, &coord)| {
            let len = self.dims[dim];
            match self.wrap(dim, coord as i128) {
                Some(wrapped) => Ok(rank * len + wrapped),
                None => invalid(format!("rank_at: {coord} is outside dimension {dim}, which has {len} cells and is not periodic")),
            }
        })
    }

    /// The ranks `by` cells before and after `rank` along `dim`, or `PROC_NULL` beyond an edge.
    pub fn shift(&self, rank: usize, dim: usize, by: isize) -> Result<(usize, usize)> {
        let Some(&here) = self.coords_of(rank)?.get(dim) else {
            let count = self.dims.len();
            return invalid(format!(
                "shift: dim {dim} is out of range for a grid of {count} dimensions"
            ));
        };
        let stride = self.stride(dim);
        let moved = |by: i128| {
            self.wrap(dim, here as i128 + by).map(|there| rank - here * stride + there * stride)
        };
        Ok((moved(-(by as i128)).unwrap_or(PROC_NULL), moved(by as i128).unwrap_or(PROC_NULL)))
    }

    /// The grid of the dimensions to `keep`, and a number shared by the ranks in `rank`'s copy of it.
    pub fn sub(&self, rank: usize, keep: &[bool]) -> Result<(Geometry, usize)> {
        self.check_entries("subgrid", "keep", keep.len())?;
        let coords = self.coords_of(rank)?;
        let (kept, dropped): (Vec<usize>, Vec<usize>) = (0..keep.len()).partition(|&dim| keep[dim]);
        let (dims, periodic) = kept.iter().map(|&dim| (self.dims[dim], self.periodic[dim])).unzip();
        let color = dropped.iter().map(|&dim| coords[dim] * self.stride(dim)).sum();
        Ok((Self { dims, periodic }, color))
    }

    fn stride(&self, dim: usize) -> usize {
        self.dims[dim + 1..].iter().product()
    }

    fn wrap(&self, dim: usize, coord: i128) -> Option<usize> {
        let wrapped = coord.rem_euclid(self.dims[dim] as i128);
        (self.periodic[dim] || wrapped == coord).then_some(wrapped as usize)
    }

    fn check_entries(&self, call: &str, name: &str, entries: usize) -> Result<()> {
        if entries == self.dims.len() {
            return Ok(());
        }
        invalid(format!("{call}: {name} has {entries} entries for {} dimensions", self.dims.len()))
    }
}

/// Replaces the zeros in `dims` by numbers as close to each other as can be, so that their product is `size`.
pub fn dims_create(size: usize, dims: &mut [usize]) -> Result<()> {
    if size == 0 || u32::try_from(size).is_err() {
        return invalid(format!("dims_create: size {size} is not between 1 and {}", u32::MAX));
    }
    let fixed = dims.iter().map(|&dim| dim.max(1)).fold(1, usize::saturating_mul);
    let free = dims.iter().filter(|&&dim| dim == 0).count();
    if !size.is_multiple_of(fixed) || (free == 0 && fixed != size) {
        return invalid(format!("dims_create: no grid of {size} ranks has the dims {dims:?}"));
    }
    let rest = size / fixed;
    let low_divisors = (1..=rest.isqrt()).filter(|&low| rest.is_multiple_of(low));
    let mut divisors: Vec<usize> = low_divisors.flat_map(|low| [low, rest / low]).collect();
    divisors.sort_unstable();
    divisors.dedup();
    // A number has fewer prime factors than bits, so any further dimensions are 1.
    let mut search =
        Search { divisors, factors: vec![1; free.min(rest.ilog2() as usize)], best: None };
    search.extend(0, rest, rest);
    let factors = search.best.unwrap_or_default().into_iter().chain(std::iter::repeat(1));
    dims.iter_mut().filter(|dim| **dim == 0).zip(factors).for_each(|(dim, factor)| *dim = factor);
    Ok(())
}

/// Looks for the descending factors whose first and last are closest.
struct Search {
    divisors: Vec<usize>,
    factors: Vec<usize>,
    best: Option<Vec<usize>>,
}

impl Search {
    fn extend(&mut self, index: usize, rest: usize, limit: usize) {
        let spread = |factors: &[usize]| {
            factors.first().map_or(0, |largest| largest - factors[factors.len() - 1])
        };
        let left = (self.factors.len() - index) as u32;
        if left == 0 {
            if self.best.as_deref().is_none_or(|best| spread(&self.factors) < spread(best)) {
                self.best = Some(self.factors.clone());
            }
            return;
        }
        for at in 0..self.divisors.partition_point(|&divisor| divisor <= limit.min(rest)) {
            let factor = self.divisors[at];
            // The factors that follow are no larger, so this one must be large enough for them.
            if rest.is_multiple_of(factor) && factor.saturating_pow(left) >= rest {
                self.factors[index] = factor;
                self.extend(index + 1, rest / factor, factor);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn filled(size: usize, dims: &[usize]) -> Result<Vec<usize>> {
        let mut dims = dims.to_vec();
        dims_create(size, &mut dims).map(|()| dims)
    }

    #[test]
    fn free_dimensions_come_out_balanced_and_descending() {
        assert_eq!(filled(7, &[0, 0]).unwrap(), [7, 1]);
        assert_eq!(filled(6, &[0, 3, 0]).unwrap(), [2, 3, 1]);
        assert_eq!(filled(72, &[0, 0]).unwrap(), [9, 8]);
        assert_eq!(filled(360, &[0, 0, 0]).unwrap(), [9, 8, 5]);
        assert_eq!(filled(12, &[0; 5]).unwrap(), [3, 2, 2, 1, 1]);
        assert_eq!(filled(1, &[0, 0]).unwrap(), [1, 1]);
        assert_eq!(filled(1, &[]).unwrap(), [0usize; 0]);
    }

    #[test]
    fn dimensions_that_cannot_make_the_size_are_refused() {
        for (size, dims) in
            [(7, &[0, 3, 0][..]), (6, &[3]), (0, &[0]), (2, &[]), (8, &[usize::MAX, 2, 0])]
        {
            assert_eq!(
                filled(size, dims).unwrap_err().kind(),
                ErrorKind::InvalidArgument,
                "{size} {dims:?}"
            );
        }
    }

    #[test]
    fn shifts_wrap_only_where_periodic() {
        let grid = Geometry::new(&[2, 3], &[false, true]).unwrap();
        assert_eq!(grid.shift(2, 0, 1).unwrap(), (PROC_NULL, 5));
        assert_eq!(grid.shift(2, 1, 1).unwrap(), (1, 0));
        assert_eq!(grid.shift(3, 1, -4).unwrap(), (4, 5));
        assert_eq!(grid.shift(0, 0, isize::MIN).unwrap(), (PROC_NULL, PROC_NULL));
        assert_eq!(grid.rank_at(&[1, -1]).unwrap(), 5);
        assert!(
            grid.rank_at(&[2, 0]).is_err()
                && grid.shift(0, 2, 1).is_err()
                && grid.coords_of(6).is_err()
        );
    }
}
