//! MPI's rules for the lower bound and the extent of a layout. Every `None` is an overflow.

/// Where bounds came from. When layouts are joined, only those of the highest kind count.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Basis {
    /// A layout with no data that was never resized: it has no bounds to contribute.
    Nothing,
    Data,
    Resizing,
}

/// `upper - lower` never overflows. It is negative only after resizing.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    lower: isize,
    upper: isize,
    alignment: usize,
    basis: Basis,
}

impl Bounds {
    pub const NONE: Self = Self { lower: 0, upper: 0, alignment: 1, basis: Basis::Nothing };

    pub fn primitive(size: usize, alignment: usize) -> Self {
        if size == 0 {
            return Self::NONE;
        }
        Self { lower: 0, upper: size as isize, alignment: alignment.max(1), basis: Basis::Data }
    }

    pub fn lower(&self) -> isize {
        self.lower
    }

    #[inline]
    pub fn extent(&self) -> isize {
        self.upper - self.lower
    }

    pub fn resized(self, lower: isize, extent: isize) -> Option<Self> {
        Self { basis: Basis::Resizing, ..self }.between(lower, lower.checked_add(extent)?)
    }

    pub fn shifted(self, by: isize) -> Option<Self> {
        if self.basis == Basis::Nothing {
            return Some(self);
        }
        self.between(self.lower.checked_add(by)?, self.upper.checked_add(by)?)
    }

    pub fn repeated(self, count: usize, stride: isize) -> Option<Self> {
        if count == 0 || self.basis == Basis::Nothing {
            return Some(Self::NONE);
        }
        let last = isize::try_from(count - 1).ok()?.checked_mul(stride)?;
        self.between(self.lower.checked_add(last.min(0))?, self.upper.checked_add(last.max(0))?)
    }

    pub fn union(self, other: Self) -> Option<Self> {
        let alignment = self.alignment.max(other.alignment);
        if self.basis != other.basis {
            return Some(Self { alignment, ..if self.basis > other.basis { self } else { other } });
        }
        Self { alignment, ..self }.between(self.lower.min(other.lower), self.upper.max(other.upper))
    }

    /// With the extent rounded up to the alignment, as C pads a struct.
    pub fn padded(self) -> Option<Self> {
        if self.basis != Basis::Data {
            return Some(self);
        }
        let extent = (self.extent() as usize).checked_next_multiple_of(self.alignment)?;
        self.between(self.lower, self.lower.checked_add_unsigned(extent)?)
    }

    fn between(self, lower: isize, upper: isize) -> Option<Self> {
        upper.checked_sub(lower)?;
        Some(Self { lower, upper, ..self })
    }
}
